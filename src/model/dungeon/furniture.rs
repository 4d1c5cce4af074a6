//! Furniture as it stands in a room.

use serde::{Deserialize, Serialize};

use super::{column_name, is_default};
use crate::util::geometry::{Direction, Point, Rect, Size, Square};
use crate::util::grouping::grouped;

const HALF_SQUARE: u8 = 50;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Furniture {
    pub kind: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub plural: String,
    pub at: Square,
    /// A file that leaves it out means the usual piece of its kind.
    #[serde(default)]
    pub size: Size,
    #[serde(default)]
    pub facing: Direction,
    #[serde(default)]
    pub placement: Placement,
    #[serde(default)]
    pub blocks: bool,
    #[serde(default, rename = "use")]
    pub use_in_play: String,
    /// Other things may stand on it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flat: bool,
    /// It blocks sight.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tall: bool,
    /// It is part of the room's shape, and stays when the room is restocked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub built_in: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub light: Option<Light>,
    /// Degrees clockwise that the sprite is turned beyond its facing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn: i8,
    /// How far the sprite is moved, in hundredths of a square.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nudge: [i8; 2],
}

impl Furniture {
    /// Pieces are drawn turned by whole steps of so many degrees.
    pub const TURN_STEP: i8 = 9;

    pub fn rect(&self) -> Rect {
        Rect::new(self.at, self.size)
    }

    /// As a column where squares meet, it takes none of them.
    pub fn is_between_squares(&self) -> bool {
        self.built_in
            && !self.blocks
            && self.nudge.iter().any(|by| by.unsigned_abs() >= HALF_SQUARE)
    }

    /// Where the middle of its sprite is.
    pub fn centre(&self) -> Point {
        self.rect().centre() + Point::from(self.nudge.map(f32::from)) / 100.0
    }
}

/// All the pieces of one kind in a room, under the tag that they have in its picture and its key.
pub struct FurnitureGroup<'a> {
    pub tag: String,
    pub pieces: Vec<&'a Furniture>,
}

impl<'a> FurnitureGroup<'a> {
    pub fn all(furniture: &'a [Furniture]) -> Vec<Self> {
        let kinds = grouped(furniture, |piece| &piece.kind)
            .into_iter()
            .enumerate();
        kinds
            .map(|(index, pieces)| Self {
                tag: column_name(index).to_lowercase(),
                pieces,
            })
            .collect()
    }

    pub fn name(&self) -> &'a str {
        if self.pieces.len() == 1 {
            &self.pieces[0].name
        } else {
            &self.pieces[0].plural
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Placement {
    #[default]
    Middle,
    Side,
    Beside,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Light {
    pub kind: LightKind,
    /// The radius of bright light.
    pub feet: u8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LightKind {
    Fire,
    Candle,
    Glow,
}
