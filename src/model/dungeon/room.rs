//! A room and what is in it.

use serde::{Deserialize, Serialize};

use super::{Furniture, Glimpse, Id, RoomNumber, Text, Trap, is_default, letters};
use crate::model::money::Money;
use crate::model::rules::Grade;
use crate::util::geometry::{Point, Rect, Square};
use crate::util::text;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Room {
    pub number: RoomNumber,
    #[serde(default)]
    pub function: String,
    pub name: Text,
    /// The read-aloud text.
    #[serde(default)]
    pub description: Text,
    /// What is heard or smelt of it from the next room.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sign: String,
    /// In a large dungeon, the part of it that the room is in.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub district: String,
    pub squares: Vec<Square>,
    #[serde(default)]
    pub outline: Vec<Point>,
    #[serde(default)]
    pub water: Vec<Square>,
    #[serde(default)]
    pub furniture: Vec<Furniture>,
    #[serde(default)]
    pub traps: Vec<Trap>,
    #[serde(default)]
    pub monsters: Vec<Monster>,
    pub encounter: Option<Grade>,
    /// What the monsters are doing.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub activity: Text,
    #[serde(default)]
    pub treasure: Vec<Treasure>,
    pub oddity: Option<Oddity>,
    /// What this room's text counts on finding in others.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refers_to: Vec<Reference>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub restocks: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub debug: Option<Slot>,
    /// A file keeps these two under `play`.
    #[serde(skip)]
    pub notes: Text,
    #[serde(skip)]
    pub pins: Pins,
}

/// Which of a room's texts the GM wrote. A restock keeps those.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pins {
    pub name: bool,
    pub description: bool,
}

impl Room {
    pub fn bounds(&self) -> Rect {
        Rect::around(self.squares.iter().copied())
    }

    pub fn leader(&self) -> Option<&Monster> {
        self.monsters.iter().find(|monster| monster.leader)
    }

    pub fn letters(&self) -> Vec<char> {
        letters(&self.monsters)
    }

    pub fn has(&self, referent: Referent) -> bool {
        match referent {
            Referent::Monsters => !self.monsters.is_empty(),
            Referent::Traps => !self.traps.is_empty(),
            Referent::Oddity => self.oddity.is_some(),
            Referent::Treasure => self.treasure.iter().any(Treasure::is_loot),
        }
    }
}

/// A room's place on the board of a `warren` or a `descent`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Slot {
    pub slot: Square,
    /// The patterns of walls, floor traps, wall traps and enemies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<[u8; 4]>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Monster {
    #[serde(default)]
    pub id: Id,
    pub stat_block: String,
    pub at: Square,
    #[serde(default, skip_serializing_if = "is_default")]
    pub leader: bool,
    /// The id of the story's person that it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<String>,
    /// It belongs to neither side.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stray: bool,
}

impl Monster {
    pub fn new(stat_block: &str, at: Square) -> Self {
        Self {
            id: Id::NONE,
            stat_block: stat_block.to_owned(),
            at,
            leader: false,
            person: None,
            stray: false,
        }
    }

    /// Whether it is somebody, whom a restock must keep.
    pub fn is_named(&self) -> bool {
        self.leader || self.person.is_some()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Treasure {
    #[serde(default)]
    pub id: Id,
    pub item: Text,
    #[serde(default, rename = "copper", skip_serializing_if = "is_default")]
    pub worth: Money,
    /// Where it is: "at the bottom of the barrel".
    #[serde(default)]
    pub place: String,
    /// The furniture that `place` speaks of, if the treasure is in any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stash: Option<Stash>,
    /// For a key, the room whose door it opens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opens: Option<RoomNumber>,
    /// For a handout, what it says.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub reads: Text,
}

impl Treasure {
    /// Returns whether it is only a prize. Keys and handouts are more, and outlast a restock.
    pub fn is_loot(&self) -> bool {
        self.opens.is_none() && !self.is_handout()
    }

    pub fn is_handout(&self) -> bool {
        !self.reads.is_empty()
    }

    pub fn is_in_trapped_furniture(&self) -> bool {
        self.stash.as_ref().is_some_and(|stash| stash.is_trapped)
    }

    /// Leaves it with no place, so that it will be given a new one.
    pub fn take_from_place(&mut self) {
        self.place.clear();
        self.stash = None;
    }
}

/// The furniture in which a treasure is kept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stash {
    pub kind: String,
    /// It is the piece of this kind that has a trap on it.
    #[serde(default, rename = "trapped", skip_serializing_if = "is_default")]
    pub is_trapped: bool,
}

impl Stash {
    /// Fills the article into a template such as "under {a} bed". `is_alone` says that the room has
    /// no other piece of this kind.
    pub fn describe(&self, template: &str, is_alone: bool) -> String {
        let article = match (self.is_trapped, is_alone) {
            (true, _) => "the trapped",
            (false, true) => "the",
            (false, false) => "one",
        };
        text::fill(template, |_| Some(article.to_owned()))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Oddity {
    pub name: String,
    /// What the GM needs to run it.
    pub text: Text,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    /// It is somebody, and no piece of furniture.
    #[serde(skip_serializing_if = "is_default")]
    pub person: bool,
    /// Its square.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Square>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    pub room: RoomNumber,
    pub to: Referent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Referent {
    Monsters,
    Traps,
    Treasure,
    Oddity,
}
