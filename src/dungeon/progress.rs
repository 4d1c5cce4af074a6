//! What has happened at the table: reveals, notes and edits.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{RoomNumber, Trap};
use crate::geometry::Square;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub revealed_rooms: BTreeSet<RoomNumber>,
    /// Each passage by its first square.
    pub revealed_passages: BTreeSet<Spot>,
    pub found_doors: BTreeSet<Spot>,
    pub found_traps: BTreeSet<Spot>,
    pub notes: BTreeMap<RoomNumber, String>,
    /// Rooms whose name the GM wrote, which a restock keeps.
    pub edited_names: BTreeSet<RoomNumber>,
    pub edited_descriptions: BTreeSet<RoomNumber>,
}

/// A square of a floor, which counts from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot {
    pub floor: u8,
    pub at: Square,
}

impl Spot {
    pub fn new(floor_index: usize, at: Square) -> Self {
        Self { floor: floor_index as u8 + 1, at }
    }
}

impl Progress {
    pub fn notes_on(&self, room: RoomNumber) -> &str {
        self.notes.get(&room).map_or("", String::as_str)
    }

    /// Makes a found trap unknown again once it is gone, so that a new one on its square is hidden.
    pub fn forget_traps<'a>(&mut self, floor_index: usize, gone: impl IntoIterator<Item = &'a Trap>) {
        for trap in gone {
            self.found_traps.remove(&Spot::new(floor_index, trap.at));
        }
    }
}
