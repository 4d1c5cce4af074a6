//! A theme: what a place was built for, its rooms, and how they are furnished.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::look::Look;
use super::motif::{Masonry, Motif};
use super::toned::Toned;
use crate::model::dungeon::{DoorKind, TerrainKind};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    /// Words in a map's title that suggest it.
    #[serde(default)]
    pub also: Vec<String>,
    pub required: Vec<String>,
    pub entrance: String,
    pub screen: String,
    pub support: String,
    pub fillers: Vec<String>,
    pub titles: Vec<String>,
    pub epithets: Vec<String>,
    pub keys: Vec<String>,
    pub senses: Vec<Toned>,
    pub origins: Vec<ThemeOrigin>,
    look: Look,
    pub doors: DoorWeights,
    /// It runs from the entrance to the goal, and to each room whose furniture has its piece.
    pub track: Option<TerrainKind>,
    #[serde(default)]
    pub masonry: Masonry,
    #[serde(default, rename = "motif")]
    pub motifs: Vec<Motif>,
    pub words: BTreeMap<String, Vec<String>>,
    #[serde(rename = "function")]
    pub functions: Vec<Function>,
}

/// How often a doorway has each kind of ordinary door, or none.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DoorWeights {
    none: u32,
    arch: u32,
    door: u32,
    stuck: u32,
    portcullis: u32,
}

impl DoorWeights {
    pub fn by_kind(&self) -> [(Option<DoorKind>, u32); 5] {
        [
            (None, self.none),
            (Some(DoorKind::Arch), self.arch),
            (Some(DoorKind::Door), self.door),
            (Some(DoorKind::Stuck), self.stuck),
            (Some(DoorKind::Portcullis), self.portcullis),
        ]
    }
}

impl Theme {
    pub fn look(&self, is_natural: bool) -> Look {
        let look = self.look;
        if is_natural {
            Look {
                paving: look.cave_paving,
                rock: look.cave_rock,
                ..look
            }
        } else {
            look
        }
    }

    pub fn function(&self, id: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.id == id)
    }

    pub fn is_guarded(&self, function: &str) -> bool {
        self.function(function)
            .is_some_and(|function| function.guarded)
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThemeOrigin {
    pub tagline: Toned,
    pub hook: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Function {
    pub id: String,
    pub names: Vec<String>,
    pub weight: u32,
    pub cap: usize,
    pub size: Option<RoomSize>,
    pub depth: Option<Depth>,
    pub beside: Option<String>,
    #[serde(default)]
    pub guarded: bool,
    pub openers: Vec<Toned>,
    pub senses: Vec<Toned>,
    /// What is heard or smelt of it from the next room.
    #[serde(default)]
    pub signs: Vec<String>,
    pub furniture: Vec<FurnitureRule>,
}

impl Function {
    /// Nobody walks through it to get somewhere else.
    pub fn is_private(&self) -> bool {
        self.guarded || self.depth == Some(Depth::DeadEnd)
    }

    /// Whether another rule arranges something in this way by the piece that `rule` places.
    pub fn attends(&self, rule: &FurnitureRule, arrangement: Arrangement) -> bool {
        self.furniture
            .iter()
            .any(|other| other.place == arrangement && other.of.as_ref() == Some(&rule.piece))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RoomSize {
    Small,
    Medium,
    Large,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Depth {
    Near,
    Deep,
    DeadEnd,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FurnitureRule {
    pub piece: String,
    pub place: Arrangement,
    pub of: Option<String>,
    #[serde(default = "FurnitureRule::just_one")]
    pub count: [usize; 2],
    #[serde(default)]
    pub gap: i32,
    pub chance: Option<u32>,
    /// The least size of room that it applies to.
    #[serde(default)]
    pub from_squares: usize,
    /// It is skipped if the room has any of these pieces already.
    #[serde(default)]
    pub unless: Vec<String>,
    #[serde(default)]
    pub signature: bool,
}

impl FurnitureRule {
    fn just_one() -> [usize; 2] {
        [1, 1]
    }

    pub fn new(piece: &str, place: Arrangement, count: [usize; 2]) -> Self {
        Self {
            piece: piece.to_owned(),
            place,
            of: None,
            count,
            gap: 0,
            chance: None,
            from_squares: 0,
            unless: Vec::new(),
            signature: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arrangement {
    Head,
    Wall,
    Row,
    Corners,
    Heap,
    Centre,
    Ranks,
    Colonnade,
    Aisle,
    Scatter,
    Around,
    Front,
    Flank,
    Beside,
    Under,
}
