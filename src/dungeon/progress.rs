//! What has happened at the table: reveals, notes and edits.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{DoorKind, Dungeon, Feature, RoomNumber, Way};
use crate::geometry::Square;
use crate::text;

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

/// Something of a room's that is revealed by itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    kind: PartKind,
    spot: Spot,
    /// "Secret door, east"
    pub label: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum PartKind {
    Trap,
    Door,
    Passage,
}

impl Part {
    /// Names this part for good, whatever else in the room changes.
    pub fn id(&self) -> String {
        format!("{}.{}.{}", self.kind, self.spot.at.x, self.spot.at.y)
    }

    pub fn is_passage(&self) -> bool {
        self.kind == PartKind::Passage
    }
}

impl Progress {
    pub fn shows(&self, part: &Part) -> bool {
        match part.kind {
            PartKind::Trap => &self.found_traps,
            PartKind::Door => &self.found_doors,
            PartKind::Passage => &self.revealed_passages,
        }
        .contains(&part.spot)
    }

    pub fn show(&mut self, part: &Part, shown: bool) {
        let spots = match part.kind {
            PartKind::Trap => &mut self.found_traps,
            PartKind::Door => &mut self.found_doors,
            PartKind::Passage => &mut self.revealed_passages,
        };
        if shown {
            spots.insert(part.spot);
        } else {
            spots.remove(&part.spot);
        }
    }

    pub fn notes_on(&self, room: RoomNumber) -> &str {
        self.notes.get(&room).map_or("", String::as_str)
    }
}

impl Dungeon {
    /// A room's traps, secret doors and passages, each with a label of its own.
    pub fn parts(&self, number: RoomNumber) -> Vec<Part> {
        let Some((floor, room)) = self.locate(number) else { return Vec::new() };
        let mut parts: Vec<Part> = Vec::new();
        let mut add = |kind, at, label: String| {
            let spot = Spot::new(floor, at);
            let namesakes = parts.iter().filter(|part| part.label.starts_with(&label)).count();
            let label = if namesakes == 0 { label } else { format!("{label} ({})", namesakes + 1) };
            if !parts.iter().any(|part| (part.kind, part.spot) == (kind, spot)) {
                parts.push(Part { kind, spot, label });
            }
        };
        for trap in &room.traps {
            let at = super::view::square_name(room.bounds(), trap.at);
            add(PartKind::Trap, trap.at, format!("Trap: {} at {at}", text::clip(&trap.name, 50)));
        }
        for exit in self.exits(number) {
            let Way::Passage { passage, mouth, features } = exit.way else { continue };
            let side = mouth.side;
            for feature in features {
                match feature {
                    Feature::Door(door) if door.kind == DoorKind::Secret => {
                        let end = if mouth.outside.contains(&door.at) { "" } else { ", far end" };
                        add(PartKind::Door, door.at, format!("Secret door, {side}{end}"));
                    }
                    Feature::Trap(trap) => {
                        add(PartKind::Trap, trap.at, format!("Trap: {}, {side} passage", text::clip(&trap.name, 50)));
                    }
                    _ => {}
                }
            }
            add(PartKind::Passage, passage.squares[0], format!("Passage, {side}"));
        }
        parts
    }

    /// Makes a found trap unknown again once it is gone, so that a new one on its square is hidden.
    pub fn forget_found_traps(&mut self, floor_index: usize, gone: impl Iterator<Item = Square>) {
        for at in gone {
            self.play.found_traps.remove(&Spot::new(floor_index, at));
        }
    }
}
