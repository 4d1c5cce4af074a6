//! Describes a theme: what a place was built for, which rooms it has, and how they are furnished.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::look::Look;
use super::motif::{Masonry, Motif};
use super::toned::Toned;
use crate::model::dungeon::{DoorKind, Room, TerrainKind};

/// What a place was built for, such as a crypt or a mine. It is read from a file in
/// `assets/themes/`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Theme {
    /// Words that suggest this theme when they are in the title of an imported map.
    #[serde(default)]
    pub also: Vec<String>,
    /// The functions that every such dungeon should have: first that of the leader's room, and then
    /// the others by importance.
    pub required: Vec<String>,
    /// Every required function has a room, even if that must be a set piece. Otherwise set pieces
    /// take the place of the leader's room, and of the least important when rooms are few.
    #[serde(default)]
    pub keeps_required: bool,
    /// The function of room 1, if there are rooms to spare.
    pub entrance: String,
    /// A hanging piece, such as a tapestry, that may cover a secret door.
    pub screen: String,
    /// A piece, such as a pillar, that holds up the roof of a large and bare room.
    pub support: String,
    /// Small pieces to add to any room that is still bare.
    pub fillers: Vec<String>,
    /// Templates for the dungeon's name, which are filled from `words`.
    pub titles: Vec<String>,
    /// Adjectives that tell rooms apart once a function's names have run out.
    pub epithets: Vec<String>,
    /// Names for the keys of locked doors.
    pub keys: Vec<String>,
    /// Clauses about a sound or a smell that suit any of its rooms.
    pub senses: Vec<Toned>,
    pub origins: Vec<ThemeOrigin>,
    look: Look,
    pub doors: DoorWeights,
    /// Terrain, such as rails, that runs from the entrance to the leader's room, and to each room
    /// whose furniture includes that terrain's piece.
    pub track: Option<TerrainKind>,
    #[serde(default)]
    pub masonry: Masonry,
    #[serde(default, rename = "motif")]
    pub motifs: Vec<Motif>,
    /// The choices for each placeholder in `titles`.
    pub words: BTreeMap<String, Vec<String>>,
    #[serde(rename = "function")]
    pub functions: Vec<Function>,
}

/// The relative chances that a doorway has each kind of ordinary door, or none.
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
    /// Returns each kind of door with its weight, for a random draw. `None` is an open doorway.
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
    /// Returns the colours and textures in which to draw this theme. If the layout `is_natural`,
    /// the floor and the rock have the theme's textures for caves.
    pub fn look(&self, is_natural: bool) -> Look {
        let mut look = self.look;
        if is_natural {
            look.paving = look.cave_paving;
            look.rock = look.cave_rock;
        }
        look
    }

    /// Looks up one of the theme's kinds of room by its id, such as `kitchen`. Every theme also
    /// knows the function of a set piece.
    pub fn function(&self, id: &str) -> Option<&Function> {
        if id == Function::SET_PIECE_ID {
            return Some(Function::set_piece());
        }
        self.own_function(id)
    }

    /// Returns the function by which a room is furnished, or `None` if the theme lacks the room's own.
    /// A set piece that counts as a lair's throne room has its own props, and gets no throne.
    pub fn furnishing_of(&self, room: &Room) -> Option<&Function> {
        let is_great_room = self.keeps_required && self.required.first() == Some(&room.function);
        if is_great_room && room.set_piece.is_some() {
            return Some(Function::set_piece());
        }
        self.function(&room.function)
    }

    /// Looks up one of the kinds of room that the theme's file lists, which a GM may ask for.
    pub fn own_function(&self, id: &str) -> Option<&Function> {
        self.functions.iter().find(|function| function.id == id)
    }

    /// Returns whether a kind of room deserves a lock, a secret door and treasure. One that the
    /// theme does not know does not.
    pub fn is_guarded(&self, function_id: &str) -> bool {
        self.function(function_id)
            .is_some_and(|function| function.guarded)
    }
}

/// One possible history of a place, from before its present occupants came.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThemeOrigin {
    /// A phrase for beneath the map's title, such as "A toll fort under the pass".
    pub tagline: Toned,
    /// The history, in whole sentences.
    pub hook: String,
}

/// A kind of room, by what it is for, such as a kitchen.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Function {
    pub id: String,
    pub names: Vec<String>,
    /// Its relative chance of being chosen once the required functions have rooms.
    pub weight: u32,
    /// The most rooms in twelve that may have this function.
    pub cap: usize,
    pub size: Option<RoomSize>,
    pub depth: Option<Depth>,
    /// The id of a function that it likes to have next door.
    pub beside: Option<String>,
    /// Such a room deserves a lock, a secret door and treasure.
    #[serde(default)]
    pub guarded: bool,
    /// Sentences with which its read-aloud text may begin.
    pub openers: Vec<Toned>,
    /// Sentences that take the place of `openers` where nobody keeps house.
    #[serde(default)]
    pub disused: Vec<String>,
    /// Clauses about a sound or a smell in such a room.
    pub senses: Vec<Toned>,
    /// What is heard or smelt of such a room from the next one.
    #[serde(default)]
    pub signs: Vec<String>,
    /// The rules that furnish it, which run in order.
    pub furniture: Vec<FurnitureRule>,
}

impl Function {
    const SET_PIECE_ID: &str = "set-piece";

    /// Returns the function of a room that serves the story alone. It has no names, words or
    /// furniture, because the room's set piece brings those.
    pub fn set_piece() -> &'static Self {
        static FUNCTION: LazyLock<Function> = LazyLock::new(|| Function {
            id: Function::SET_PIECE_ID.to_owned(),
            ..Function::default()
        });
        &FUNCTION
    }

    /// Returns whether nobody would walk through such a room to get somewhere else, so that a
    /// layout should not make it a thoroughfare.
    pub fn is_private(&self) -> bool {
        self.guarded || self.depth == Some(Depth::DeadEnd)
    }

    /// Returns whether this kind of room has a rule that places something in `arrangement` relative
    /// to the piece that `rule` places, such as chairs around its table. That piece then needs
    /// space for them.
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

/// Where in a dungeon a kind of room prefers to be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Depth {
    /// The room is near the entrance.
    Near,
    /// The room is far from the entrance.
    Deep,
    DeadEnd,
}

/// An instruction to put some pieces of one kind in a room.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FurnitureRule {
    pub piece: String,
    pub place: Arrangement,
    /// The kind of piece that these are placed around, beside or under. The rule is skipped if the
    /// room has none.
    pub of: Option<String>,
    /// The least and the greatest number of pieces. A larger room gets more.
    #[serde(default = "FurnitureRule::default_count")]
    pub count: [usize; 2],
    /// How many squares are left between the pieces of a row.
    #[serde(default)]
    pub gap: i32,
    /// The percentage of rooms that the rule applies to, if not all of them.
    pub chance: Option<u32>,
    /// The rule is skipped in a room with fewer squares than this.
    #[serde(default)]
    pub from_squares: usize,
    /// The rule is skipped if the room has any of these pieces already.
    #[serde(default)]
    pub unless: Vec<String>,
    /// The piece marks out the room's function, as a throne does, and so is always placed.
    #[serde(default)]
    pub signature: bool,
}

impl FurnitureRule {
    /// Gives serde the `count` for a rule whose file does not set it, which is exactly one piece.
    fn default_count() -> [usize; 2] {
        [1, 1]
    }

    /// Returns a rule that applies to every room, and places from `count[0]` to `count[1]` pieces.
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

/// Where in a room the pieces of one rule go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Arrangement {
    /// In the middle of the wall that faces the way in.
    Head,
    /// Against the walls, spread round the room.
    Wall,
    /// Side by side along the walls.
    Row,
    /// One in each corner.
    Corners,
    /// Piled together in one corner.
    Heap,
    /// In the middle of the room.
    Centre,
    /// In a regular block with aisles, facing the head of the room.
    Ranks,
    /// In mirrored pairs down the room.
    Colonnade,
    /// Stretched along the floor from the way in to the head of the room.
    Aisle,
    /// Anywhere that is free.
    Scatter,
    /// On all sides of another piece, facing it.
    Around,
    /// In front of another piece.
    Front,
    /// To the left and the right of another piece.
    Flank,
    /// Next to another piece.
    Beside,
    /// Beneath another piece.
    Under,
}
