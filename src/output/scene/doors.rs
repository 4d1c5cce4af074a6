//! Finds the doors that can be seen, and which of them share a doorway.

use serde::Serialize;

use crate::model::dungeon::DoorKind;
use crate::util::geometry::{Direction, Square};
use crate::view::{DoorView, FloorView};

/// A door, an archway or a portcullis that fills one square.
#[derive(Serialize)]
pub struct SceneDoor {
    pub at: Square,
    pub kind: DoorKind,
    /// The way through it, which is south or east.
    pub facing: Direction,
    pub is_open: bool,
    /// The sides on which another door shares its doorway, and the kind of that door.
    pub neighbours: Vec<(Direction, DoorKind)>,
}

impl SceneDoor {
    pub fn has_neighbour_on(&self, side: Direction) -> bool {
        self.neighbours.iter().any(|&(toward, _)| toward == side)
    }
}

/// Returns all the doors of a floor but the secret ones, which look like the wall.
pub fn visible_on(floor: &FloorView) -> Vec<SceneDoor> {
    let visible: Vec<&DoorView> = floor
        .doors()
        .filter(|door| door.kind != DoorKind::Secret)
        .collect();
    let mut doors = Vec::new();
    for door in &visible {
        let [_, facing] = door.sides();
        let mut neighbours = Vec::new();
        for other in &visible {
            for side in [facing.left(), facing.right()] {
                if other.at == door.at.step(side) {
                    neighbours.push((side, other.kind));
                }
            }
        }
        doors.push(SceneDoor {
            at: door.at,
            kind: door.kind,
            facing,
            is_open: door.is_open,
            neighbours,
        });
    }
    doors
}
