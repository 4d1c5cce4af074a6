//! A room and what is in it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{
    BattlePlan, Furniture, Glimpse, Id, Puzzle, RoomNumber, Text, Trap, is_default, letters,
};
use crate::model::creature::CombatRole;
use crate::model::effect::{Check, Condition};
use crate::model::money::Money;
use crate::model::rules::Grade;
use crate::util::geometry::{Point, Rect, Square};
use crate::util::text;

/// One numbered room, with its shape, its words and its contents.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Room {
    pub number: RoomNumber,
    /// The id of what the room is for, such as `kitchen`.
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
    /// What the story had built here, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set_piece: Option<SetPiece>,
    pub squares: Vec<Square>,
    /// The line of the walls, as the corners of a polygon.
    #[serde(default)]
    pub outline: Vec<Point>,
    /// The squares that are under water.
    #[serde(default)]
    pub water: Vec<Square>,
    #[serde(default)]
    pub furniture: Vec<Furniture>,
    #[serde(default)]
    pub traps: Vec<Trap>,
    #[serde(default)]
    pub monsters: Vec<Monster>,
    /// How hard the fight here is. A room without a fight has no grade.
    pub encounter: Option<Grade>,
    /// What the monsters are doing.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub activity: Text,
    /// How the monsters fight here, in one line for the GM.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub tactics: Text,
    /// What `tactics` says, and when the monsters break. A room from an earlier release has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plan: Option<BattlePlan>,
    #[serde(default)]
    pub treasure: Vec<Treasure>,
    pub oddity: Option<Oddity>,
    /// What this room's text expects to find in other rooms.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refers_to: Vec<Reference>,
    /// How often the room has been restocked. It seeds the next restock, so that each one differs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub restocks: u32,
    /// For a layout with slots, where the room lies on the board.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub debug: Option<Slot>,
    /// The GM's own notes. A file keeps these and the pins under `play`, not with the room.
    #[serde(skip)]
    pub notes: Text,
    #[serde(skip)]
    pub pins: Pins,
}

/// What makes a room one that its story ordered. Its props are the room's built-in furniture.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SetPiece {
    /// The story's own handle for the room, such as `bath`.
    pub id: String,
    /// The id of its entry in the stock of set pieces, such as `bath-house`.
    pub stock: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    /// What the GM needs to run it.
    pub text: Text,
}

/// Which of a room's texts the GM wrote. A restock keeps those.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Pins {
    pub name: bool,
    pub description: bool,
}

impl Room {
    /// Returns the smallest rectangle that holds all the room's squares.
    pub fn bounds(&self) -> Rect {
        Rect::around(self.squares.iter().copied())
    }

    /// Puts `new` in place of the sentence `old` in the read-aloud text, or at its end if the text has
    /// no such sentence. Either may be empty.
    pub fn replace_sentence(&mut self, old: &str, new: &str) {
        let words = if !old.is_empty() && self.description.contains(old) {
            self.description.replacen(old, new, 1)
        } else {
            format!("{} {new}", self.description)
        };
        self.description = text::tidy_lines(&words).into();
    }

    /// Returns the dungeon's leader, if it is among this room's monsters.
    pub fn leader(&self) -> Option<&Monster> {
        self.monsters.iter().find(|monster| monster.leader)
    }

    /// Returns the piece of furniture that one of the room's treasures is in, if it is in any.
    pub fn piece_holding(&self, treasure: &Treasure) -> Option<&Furniture> {
        let traps: Vec<Square> = self.traps.iter().map(|trap| trap.at).collect();
        let stash = treasure.stash.as_ref()?;
        stash.piece_among(&self.furniture, &traps)
    }

    /// Returns the letter on each monster's token, in the order of `monsters`.
    pub fn letters(&self) -> Vec<char> {
        letters(&self.monsters)
    }

    /// Returns whether the room has a kind of thing that another room's text may speak of. Keys and
    /// handouts do not count as treasure.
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
    /// The numbers of the patterns that were used for its walls, floor traps, wall traps and
    /// enemies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub values: Option<[u8; 4]>,
}

/// One creature that stands in a room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Monster {
    #[serde(default)]
    pub id: Id,
    /// The name of its stat block, such as "Ogre".
    pub stat_block: String,
    /// The top left square of the space that it fills.
    pub at: Square,
    #[serde(default, skip_serializing_if = "is_default")]
    pub leader: bool,
    /// If it is one of the story's people, that person's id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub person: Option<String>,
    /// It follows neither the leader nor the rival.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stray: bool,
    /// It lies hidden, so revealing its room does not show it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lurks: bool,
    /// Its part in this room's fight. `Content::role_of` gives one to a monster that has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<CombatRole>,
    /// The GM put it here, so casting the dungeon for another level keeps it.
    #[serde(default, rename = "added", skip_serializing_if = "is_default")]
    pub is_added: bool,
    /// Only a file has this: the name, such as "Orc Raider", under which its `stat_block` appears.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shown_as: Option<String>,
    #[serde(skip)]
    pub state: MonsterState,
}

/// What has befallen a monster in one run, outside any fight. Only a dungeon as a run has changed it
/// has monsters of whom this says anything.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct MonsterState {
    /// Its own room, if it has come from there to another.
    pub came_from: Option<RoomNumber>,
    /// The hit points that it has lost.
    pub damage: u32,
    pub conditions: BTreeSet<Condition>,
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
            lurks: false,
            state: MonsterState::default(),
            role: None,
            is_added: false,
            shown_as: None,
        }
    }

    /// Returns whether it is the leader or another of the story's people. A restock keeps those.
    pub fn is_named(&self) -> bool {
        self.leader || self.person.is_some()
    }
}

/// Something in a room that the party can take: loot, a key or a handout.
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
    /// The check to find it, if it is hidden.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub find: Option<Check>,
    /// For a key, the room whose door it opens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opens: Option<RoomNumber>,
    /// For a handout, what it says.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub reads: Text,
    /// Whether the GM put it here, so that a restock must keep it.
    #[serde(default, rename = "added", skip_serializing_if = "is_default")]
    pub is_added: bool,
}

impl Treasure {
    /// Returns whether it is mere loot, and neither a key nor a handout.
    pub fn is_loot(&self) -> bool {
        self.opens.is_none() && !self.is_handout()
    }

    /// Returns whether a restock leaves it in its room, as it does all but the loot that was rolled.
    pub fn outlasts_restock(&self) -> bool {
        self.is_added || !self.is_loot()
    }

    /// Returns whether it has words on it for the players to read, as a letter does.
    pub fn is_handout(&self) -> bool {
        !self.reads.is_empty()
    }

    pub fn is_in_trapped_furniture(&self) -> bool {
        self.stash.as_ref().is_some_and(|stash| stash.is_trapped)
    }

    /// Forgets where in the room the treasure is kept, so that it will be given a new place.
    pub fn take_from_place(&mut self) {
        self.place.clear();
        self.stash = None;
        self.find = None;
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
    /// Returns the piece of `furniture` that this is: the one of its kind with one of the `traps` on
    /// it if it is trapped, and otherwise the first of its kind.
    pub fn piece_among<'a>(
        &self,
        furniture: &'a [Furniture],
        traps: &[Square],
    ) -> Option<&'a Furniture> {
        let has_trap = |piece: &&Furniture| traps.iter().any(|&at| piece.rect().contains(at));
        let mut pieces = furniture.iter().filter(|piece| piece.kind == self.kind);
        let trapped = pieces.clone().find(has_trap).filter(|_| self.is_trapped);
        trapped.or_else(|| pieces.next())
    }

    /// Returns where the treasure is, by filling the article into a template such as "under {a}
    /// bed". `is_alone` says that the room has no other piece of this kind.
    pub fn describe(&self, template: &str, is_alone: bool) -> String {
        let article = match (self.is_trapped, is_alone) {
            (true, _) => "the trapped",
            (false, true) => "the",
            (false, false) => "one",
        };
        text::fill(template, |_| Some(article.to_owned()))
    }
}

/// A curious thing or stranger in a room, for the party to investigate.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Oddity {
    pub name: String,
    /// What the GM needs to run it.
    pub text: Text,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    /// The oddity is a person, so no piece of furniture stands for it.
    #[serde(skip_serializing_if = "is_default")]
    pub person: bool,
    /// The choice that it puts to the party, if it is the test of a puzzle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub puzzle: Option<Box<Puzzle>>,
    /// The square that it is on, if it is on one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Square>,
}

impl Oddity {
    /// Returns what a wrong answer to its puzzle sets off, if it has one that does harm. That trap has
    /// no id, as it is never spent.
    pub fn as_trap(&self) -> Option<Trap> {
        let penalty = &self.puzzle.as_ref()?.penalty;
        if is_default(penalty) {
            return None;
        }
        Some(Trap {
            // The oddity's own name could give the answer away.
            name: text::capitalised(&self.glimpse.noun),
            trigger: "a wrong answer, or a wrong move".to_owned(),
            does: penalty.clone(),
            ..Trap::default()
        })
    }
}

/// A record that one room's text speaks of something in another, such as guards who will come to
/// help. Edits use it to keep that text true.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    pub room: RoomNumber,
    pub to: Referent,
}

/// The kind of thing in another room that a [`Reference`] speaks of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Referent {
    Monsters,
    Traps,
    Treasure,
    Oddity,
}
