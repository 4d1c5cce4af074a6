//! Keeps the books of one fight: who is in it, where they stand, whose turn it is and how they
//! fare. It judges no move, and who may make a change is for its caller to decide.

mod attack;
mod characters;
mod foes;
mod standing_room;
#[cfg(test)]
mod tests;
mod tokens;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use self::attack::AttackRoll;
use crate::model::dungeon::{Dungeon, Id, Person, Room, RoomNumber};
pub use crate::model::effect::Condition;
use crate::model::run::{Event, Wanderer};
use crate::util::geometry::{Rect, Square, size};

pub const MOST_CHARACTERS: usize = 12;
/// The most letters in a character's name.
pub const LONGEST_NAME: usize = 32;

/// Why a fight cannot be begun or changed as was asked.
#[derive(Debug, PartialEq)]
pub enum BadMove {
    NobodyToFight {
        room: RoomNumber,
    },
    RoomGone,
    /// A character's name is too long, or has no letter or digit.
    BadName,
    /// An initiative is neither a total nor a bonus.
    BadInitiative,
    TooManyCharacters,
    /// No fighter goes by what was typed. `labels` are those of all the fighters.
    NoSuchToken {
        typed: String,
        labels: Vec<String>,
    },
    /// A change of hit points is not a number with a sign.
    BadHpChange,
    /// Hit points are kept only for creatures, and a character was named.
    CharactersHp,
    /// What was typed is not a square of the room. `example` is one that is.
    NoSuchSquare {
        typed: String,
        example: String,
    },
    NoSuchAttack,
}

/// A fight in one room. Fights are stored until they end, so a new field needs a default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fight {
    pub room: RoomNumber,
    /// Everyone in the fight, in the order of their turns.
    pub fighters: Vec<Fighter>,
    /// The round, which is 0 until the first turn begins.
    pub round: u32,
    /// The label of the fighter whose turn it is.
    pub turn: Option<String>,
}

/// A creature or a character in a fight.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fighter {
    /// What is written on its token, such as "G1".
    pub label: String,
    /// What the players call it.
    pub name: String,
    pub initiative: i32,
    pub at: Square,
    /// How many squares wide it is.
    pub space: i32,
    pub conditions: BTreeSet<Condition>,
    /// A creature's figures. A character has none.
    pub foe: Option<Foe>,
    /// The id of the user who plays it. A creature has none, nor has a character that the GM added.
    pub player: Option<i64>,
}

/// What only the GM knows of a creature.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Foe {
    pub stat_block: String,
    pub hp: u16,
    pub most_hp: u16,
    origin: FoeOrigin,
}

/// Which of the dungeon's creatures a foe is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum FoeOrigin {
    /// One of the monsters in the fight's room.
    Resident(Id),
    Wanderer(Wanderer),
}

impl Foe {
    /// Returns the one word that players are told of the creature's hit points. The SRD calls a
    /// creature Bloodied when it has half of them or fewer.
    pub fn state(&self) -> &'static str {
        match self.hp {
            0 => "down",
            hp if hp <= self.most_hp / 2 => "Bloodied",
            _ => "unhurt",
        }
    }

    /// Returns the person of the story that this creature is, if it is one. The fight keeps no copy
    /// of their name, so that a rename reaches a fight that is under way.
    pub fn person<'a>(&self, dungeon: &'a Dungeon) -> Option<&'a Person> {
        let FoeOrigin::Resident(id) = self.origin else {
            return None;
        };
        let mut monsters = dungeon.rooms().flat_map(|room| &room.monsters);
        let monster = monsters.find(|monster| monster.id == id)?;
        dungeon.story().person(monster.person.as_ref()?)
    }
}

impl Fighter {
    pub fn is_character(&self) -> bool {
        self.foe.is_none()
    }

    /// Returns whether this is a creature with no hit points left. Characters are never down, since
    /// their players keep their hit points.
    pub fn is_down(&self) -> bool {
        self.foe.as_ref().is_some_and(|foe| foe.hp == 0)
    }

    /// Returns the squares that the fighter's token covers.
    pub fn rect(&self) -> Rect {
        Rect::new(self.at, size(self.space, self.space))
    }
}

impl Fight {
    /// Puts the fighters in the order of their turns. A character wins a tie with a creature.
    fn sort_by_initiative(&mut self) {
        self.fighters
            .sort_by_key(|fighter| (Reverse(fighter.initiative), fighter.foe.is_some()));
    }

    /// Returns the room in which the fight takes place.
    fn room_in<'a>(&self, dungeon: &'a Dungeon) -> Result<&'a Room, BadMove> {
        dungeon.room(self.room).ok_or(BadMove::RoomGone)
    }

    /// Returns the place in the turn order of the fighter whose turn it is.
    fn acting_index(&self) -> Option<usize> {
        let label = self.turn.as_ref()?;
        self.fighters
            .iter()
            .position(|fighter| fighter.label == *label)
    }

    /// Returns the fighter whose turn it is, or `None` before the first turn.
    pub fn acting(&self) -> Option<&Fighter> {
        self.acting_index().map(|index| &self.fighters[index])
    }

    /// Passes the turn to the next fighter who is not down, starting a new round after the last.
    pub fn next_turn(&mut self) {
        let is_standing = |fighter: &&Fighter| !fighter.is_down();
        let yet_to_act = match self.acting_index() {
            Some(index) => &self.fighters[index + 1..],
            None => &[],
        };
        let mut next = yet_to_act.iter().find(is_standing);
        if next.is_none() {
            self.round += 1;
            next = self.fighters.iter().find(is_standing);
        }
        self.turn = next.map(|fighter| fighter.label.clone());
    }

    /// Returns an event for each creature that is down, to be logged when the fight ends.
    pub fn deaths(&self) -> Vec<Event> {
        let mut events = Vec::new();
        for fighter in &self.fighters {
            if let Some(foe) = &fighter.foe
                && fighter.is_down()
            {
                events.push(match foe.origin {
                    FoeOrigin::Resident(id) => Event::Marked {
                        room: self.room,
                        id,
                        is_spent: true,
                    },
                    FoeOrigin::Wanderer(wanderer) => Event::Beaten(wanderer),
                });
            }
        }
        events
    }
}
