//! What a GM can record about a room: that it is cleared or looted, or that a door is open or a
//! trap sprung.

use itertools::Itertools;

use super::{Event, Retreat, Run};
use crate::model::dungeon::{Door, DoorKind, Dungeon, ExitNames, Feature, Id, Room, Way};
use crate::util::choices::choices;
use crate::util::grouping::grouped;
use crate::util::text::capitalised;

choices! {
    /// What has become of a whole room.
    Mark { #[default] PartyHere, Cleared, Spared, Looted, Untouched }
}

/// A door that the GM can mark as open, or a trap that the GM can mark as sprung.
pub struct DoorOrTrap {
    /// What the GM's menu calls it: "Stuck door, east" or "Trap: Hidden Pit".
    pub label: String,
    pub is_trap: bool,
    /// What it marks. There are several ids for a double door, or for a room's traps of one kind.
    pub ids: Vec<Id>,
}

impl Mark {
    /// Returns the events that record this mark for a room. `Cleared` marks its monsters as dead,
    /// `Spared` as having yielded, and `Looted` its treasure as taken. `Untouched` restores those
    /// and its doors and traps.
    pub fn events(self, dungeon: &Dungeon, room: &Room, run: &Run) -> Vec<Event> {
        let monsters = room.monsters.iter().map(|monster| monster.id);
        let treasure = room.treasure.iter().map(|treasure| treasure.id);
        let ids: Vec<Id> = match self {
            Self::PartyHere => return vec![Event::Moved(room.number)],
            Self::Cleared => monsters.collect(),
            Self::Spared => return events_of_sparing(room, run),
            Self::Looted => treasure.collect(),
            Self::Untouched => {
                let markable = doors_and_traps(dungeon, room);
                let others = markable.into_iter().flat_map(|one| one.ids);
                let people = dungeon.story().people_in(room.number);
                let others = others.chain(people.map(|person| person.serial));
                monsters.chain(treasure).chain(others).collect()
            }
        };
        let room = room.number;
        let is_spent = self != Self::Untouched;
        ids.into_iter()
            .map(|id| Event::Marked { room, id, is_spent })
            .collect()
    }
}

/// Returns the events of a room's monsters yielding. Those who are dead already stay so.
fn events_of_sparing(room: &Room, run: &Run) -> Vec<Event> {
    let mut events = Vec::new();
    for monster in &room.monsters {
        let (room, id) = (room.number, monster.id);
        if !run.has_spent(id) {
            events.push(Event::Marked {
                room,
                id,
                is_spent: true,
            });
            events.push(Event::Spared {
                room,
                id,
                how: Retreat::Yielded,
            });
        }
    }
    events
}

/// Returns the traps in a room, and the traps and hard-to-open doors in the passages out of it, for
/// the GM to mark as sprung or open.
pub fn doors_and_traps(dungeon: &Dungeon, room: &Room) -> Vec<DoorOrTrap> {
    let mut all = Vec::new();
    for traps in grouped(&room.traps, |trap| &trap.name) {
        all.push(DoorOrTrap {
            label: format!("Trap: {}", traps[0].name),
            is_trap: true,
            ids: traps.iter().map(|trap| trap.id).collect(),
        });
    }

    let floor = dungeon.floor_containing(room);
    let exits = dungeon.exits(room.number);
    let names = ExitNames::of(room, &exits);
    for exit in exits {
        let Way::Passage { mouth, routes, .. } = exit.way else {
            continue;
        };
        let exit = names.name(mouth.side, mouth.outside[0]);
        for feature in routes.into_iter().flat_map(|route| route.features) {
            match feature {
                Feature::Door(door) if is_hard_to_open(door) => {
                    let mut label = format!("{}, {exit}", capitalised(door.kind.name()));
                    if !mouth.outside.contains(&door.at) {
                        label += ", further along";
                    }
                    all.push(DoorOrTrap {
                        label,
                        is_trap: false,
                        ids: floor.ids_of_leaves(door),
                    });
                }
                Feature::Trap(trap) => all.push(DoorOrTrap {
                    label: format!("Trap: {}, {exit}", trap.name),
                    is_trap: true,
                    ids: vec![trap.id],
                }),
                _ => {}
            }
        }
    }
    // Several routes through a junction may pass the same door or trap.
    all.into_iter().unique_by(|one| one.ids[0]).collect()
}

/// Returns whether a door must be unlocked, forced or lifted before the party can pass.
pub(super) fn is_hard_to_open(door: &Door) -> bool {
    matches!(
        door.kind,
        DoorKind::Locked | DoorKind::Stuck | DoorKind::Portcullis
    )
}
