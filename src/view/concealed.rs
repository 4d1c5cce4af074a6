//! What is still hidden in a room, and which characters notice it without searching.

use crate::content::Content;
use crate::model::character::Character;
use crate::model::dungeon::{DoorKind, Dungeon, Feature, Room, Trap, Way};
use crate::model::effect::{Check, CheckKind, Skill};
use crate::model::run::{Run, Secret};
use crate::util::geometry::Direction;

/// A passive score is this, plus the bonus that a roll would have.
const PASSIVE_BASE: i32 = 10;

/// Something in or beside a room that the party has not found. Only a GM may be told of one.
#[derive(Debug, Clone, PartialEq)]
pub struct Concealed {
    pub secret: Secret,
    pub kind: ConcealedKind,
    /// The check that finds it.
    pub check: Check,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ConcealedKind {
    Trap { name: String },
    SecretDoor { side: Direction },
    Treasure,
    Lurker { stat_block: String },
}

impl Concealed {
    /// Returns whether a character who is not searching finds this, by its passive score in the
    /// skill that the check asks for.
    pub fn is_noticed_by(&self, character: &Character) -> bool {
        let figures = &character.figures;
        let passive = match self.check.kind {
            CheckKind::Skill(Skill::Perception) => figures.passive_perception.into(),
            kind => PASSIVE_BASE + i32::from(figures.check_bonus(kind)),
        };
        character.is_conscious() && passive >= self.check.dc.into()
    }

    fn of_trap(trap: &Trap) -> Option<Self> {
        Some(Self {
            secret: Secret::Trap(trap.id),
            kind: ConcealedKind::Trap {
                name: trap.name.clone(),
            },
            check: trap.notice?,
        })
    }
}

/// Returns all in a room and its passages that a check would find, and that has not been shown,
/// sprung, taken or beaten.
pub fn concealed_in(
    content: &Content,
    dungeon: &Dungeon,
    room: &Room,
    run: &Run,
) -> Vec<Concealed> {
    let mut all = Vec::new();
    for monster in &room.monsters {
        if monster.lurks
            && !run.has_spent(monster.id)
            && let Some(block) = content.stat_block(dungeon, &monster.stat_block)
        {
            all.push(Concealed {
                secret: Secret::Creature(monster.id),
                kind: ConcealedKind::Lurker {
                    stat_block: monster.stat_block.clone(),
                },
                check: Check::of_skill(Skill::Perception, block.passive_stealth()),
            });
        }
    }
    for trap in room.traps.iter().filter(|trap| !run.has_spent(trap.id)) {
        all.extend(Concealed::of_trap(trap));
    }
    for treasure in &room.treasure {
        if let Some(check) = treasure.find
            && !run.has_spent(treasure.id)
        {
            all.push(Concealed {
                secret: Secret::Loot(treasure.id),
                kind: ConcealedKind::Treasure,
                check,
            });
        }
    }
    all.extend(concealed_in_passages(dungeon, room, run));
    all.retain(|concealed| !run.shows(concealed.secret));
    all
}

/// Returns the traps and secret doors on each way out of a room, as far as the first secret door
/// that has not been found.
fn concealed_in_passages(dungeon: &Dungeon, room: &Room, run: &Run) -> Vec<Concealed> {
    let mut all = Vec::new();
    for exit in dungeon.exits(room.number) {
        let Way::Passage { mouth, routes, .. } = exit.way else {
            continue;
        };
        for route in routes {
            for feature in route.features {
                match feature {
                    Feature::Trap(trap) if !run.has_spent(trap.id) => {
                        all.extend(Concealed::of_trap(trap));
                    }
                    Feature::Door(door)
                        if door.kind == DoorKind::Secret && !run.shows(Secret::Door(door.id)) =>
                    {
                        all.extend(door.dc.map(|dc| Concealed {
                            secret: Secret::Door(door.id),
                            kind: ConcealedKind::SecretDoor { side: mouth.side },
                            check: Check::of_skill(Skill::Perception, dc),
                        }));
                        break;
                    }
                    _ => {}
                }
            }
        }
    }
    all
}
