//! Set pieces: the rooms that a story orders. `docs/content.md` explains each field.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Content;
use super::blueprint::{Drawing, GroundKind, PropRule};
use crate::model::dungeon::{Person, Room};

/// One entry of the stock of set pieces, such as the bath house. It is read from a file in
/// `assets/set-pieces/`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetPieceStock {
    /// The sentence that opens its read-aloud text, unless a story has its own.
    pub sight: String,
    /// The words of `sight` that are set in bold.
    pub noun: String,
    /// What is heard or smelt of it from the next room.
    pub sign: String,
    /// What the GM needs in order to play it, unless a story has its own words.
    pub text: String,
    /// The kinds of furniture that it has in every layout. The first is its centrepiece.
    pub promises: Vec<String>,
    /// Small pieces that are scattered in it, in place of the theme's fillers.
    pub clutter: Vec<String>,
    /// Its walls are uneven, like a cave's.
    #[serde(default)]
    pub rough: bool,
    /// It deserves a lock and treasure.
    #[serde(default)]
    pub guarded: bool,
    /// The forms that it may take. The first fits a slot of a board.
    pub plans: Vec<Drawing>,
    /// What each letter of the plans stands for.
    pub props: BTreeMap<String, PropRule>,
}

impl Content {
    /// Returns the entry of the stock that a room was built from. Returns `None` for an ordinary
    /// room, and for a set piece that a file names but this content lacks.
    pub fn stock_of(&self, room: &Room) -> Option<&SetPieceStock> {
        let stock = self.set_pieces.get(&room.set_piece.as_ref()?.stock)?;
        Some(stock)
    }
}

impl SetPieceStock {
    /// Returns the kind of furniture that the room is arranged round.
    pub fn centrepiece(&self) -> &str {
        &self.promises[0]
    }

    /// Returns whether a kind of furniture is a prop in some of its plans, but not one that is promised.
    pub fn is_minor_prop(&self, kind: &String) -> bool {
        !self.promises.contains(kind) && self.props.values().any(|prop| prop.piece == *kind)
    }

    /// Returns the kinds of terrain that every one of its plans has, and a story may so speak of.
    pub fn promised_ground(&self) -> Vec<GroundKind> {
        let mut kinds = GroundKind::PROMISED.to_vec();
        kinds.retain(|&kind| self.plans.iter().all(|plan| plan.has(kind)));
        kinds
    }
}

/// A story's order for one room, which it takes from the stock and dresses in its own words.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetPieceOrder {
    /// The story's own handle for the room, as in `{bath.room}`.
    pub id: String,
    /// The id of the entry of the stock that gives the room its form, terrain and props.
    pub stock: String,
    /// The room's name.
    pub name: String,
    /// The name takes no "the" in a clue, as "Clara's Room" takes none.
    #[serde(default, rename = "proper_name")]
    pub has_proper_name: bool,
    /// Its fires and candles are out, whoever lives in the dungeon.
    #[serde(default, rename = "cold")]
    pub is_cold: bool,
    /// The parts of the people and things that are in the room, such as `leader` or `prize`.
    #[serde(default)]
    pub holds: Vec<String>,
    /// The sentence that opens the room's read-aloud text. If it is empty, the stock's is used.
    #[serde(default)]
    pub sight: String,
    /// The words of `sight` that are set in bold.
    #[serde(default)]
    pub noun: String,
    /// What the GM needs in order to play the room. If it is empty, the stock's is used.
    #[serde(default)]
    pub text: String,
}

impl SetPieceOrder {
    /// Returns whether the leader is in this room, which makes it the dungeon's goal.
    pub fn is_goal(&self) -> bool {
        self.is_holding(Person::LEADER)
    }

    /// Returns whether the person or thing that plays a `part` in the story is in this room.
    pub fn is_holding(&self, part: &str) -> bool {
        self.holds.iter().any(|held| held == part)
    }
}
