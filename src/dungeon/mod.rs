//! A finished dungeon as plain data. These types are the public file format: a field may be added,
//! with a default, but never renamed or removed.

mod exits;
mod file;
pub mod options;
mod progress;
mod room;
mod validate;
pub mod view;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::exits::{Exit, Feature, Mouth, Way};
pub use self::file::{FileError, MAX_FILE_BYTES};
pub use self::options::{Difficulty, Layout, Options, Theme};
pub use self::progress::{Part, Progress, Spot};
pub use self::room::*;
pub use self::validate::MAX_ROOM_SIDE;
use crate::geometry::{Direction, Rect, Size, Square, size};

pub const FORMAT: u32 = 1;
pub const MAX_NAME: usize = 80;
pub const MAX_SEED: usize = 64;
pub const MAX_DESCRIPTION: usize = 1500;
pub const MAX_NOTES: usize = 4000;

/// Rooms count from 1, straight through the floors.
pub type RoomNumber = u16;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Dungeon {
    pub format: u32,
    pub generator: u32,
    pub name: String,
    pub seed: String,
    pub options: Options,
    pub goal: RoomNumber,
    /// The line under the map's title.
    #[serde(default)]
    pub tagline: String,
    #[serde(default)]
    pub hook: String,
    #[serde(default)]
    pub inhabitants: Option<Inhabitants>,
    /// One entry for each face of the die.
    #[serde(default)]
    pub wandering: Vec<Wanderers>,
    /// Figures for every creature, by its name in the SRD.
    #[serde(default)]
    pub stat_blocks: BTreeMap<String, StatBlock>,
    pub floors: Vec<Floor>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub play: Progress,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Inhabitants {
    pub faction: String,
    pub band: String,
    pub leader: String,
    pub title: String,
    pub want: String,
    pub weakness: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wanderers {
    /// One stat block's name for each creature.
    pub creatures: Vec<String>,
    pub doing: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StatBlock {
    pub plural: String,
    /// The side of the space that it fills, in squares.
    pub space: u8,
    pub cr: String,
    pub xp: u32,
    pub ac: u8,
    pub hp: u16,
    pub initiative: i8,
    pub speed: String,
    pub perception: u8,
    /// Str, Dex, Con, Int, Wis, Cha.
    pub saves: [i8; 6],
    pub actions: Vec<String>,
    pub traits: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Floor {
    pub tiles: Vec<String>,
    pub entrance: Square,
    pub exit: Option<Square>,
    /// How the entrance and the exit are drawn.
    #[serde(default)]
    pub stairs: Vec<Stairs>,
    pub doors: Vec<Door>,
    pub passages: Vec<Passage>,
    pub rooms: Vec<Room>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub debug: Option<Board>,
}

/// The slots behind a `warren` or a `descent`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Board {
    pub grid: [i32; 2],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<RoomNumber>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stairs {
    pub at: Square,
    pub size: Size,
    pub leads: Leads,
    /// The way that a straight flight leaves its room; none for a spiral.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toward: Option<Direction>,
}

impl Stairs {
    pub fn spiral(at: Square, side: i32, leads: Leads) -> Self {
        Self { at, size: size(side, side), leads, toward: None }
    }

    pub fn rect(&self) -> Rect {
        Rect::new(self.at, self.size)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Leads {
    Out,
    Up,
    Down,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Door {
    pub at: Square,
    pub kind: DoorKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key_room: Option<RoomNumber>,
    /// To pick, force, lift or find it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dc: Option<u8>,
    /// The key of a locked door, or how a secret one opens.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub opens_with: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DoorKind {
    Arch,
    Door,
    Stuck,
    Portcullis,
    Locked,
    Secret,
}

impl DoorKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Arch => "archway",
            Self::Door => "door",
            Self::Stuck => "stuck door",
            Self::Portcullis => "portcullis",
            Self::Locked => "locked door",
            Self::Secret => "secret door",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub id: u32,
    pub rooms: Vec<RoomNumber>,
    pub squares: Vec<Square>,
    pub traps: Vec<Trap>,
}

impl Floor {
    pub fn door_at(&self, at: Square) -> Option<&Door> {
        self.doors.iter().find(|door| door.at == at)
    }

    pub fn room_at(&self, at: Square) -> Option<&Room> {
        self.rooms.iter().find(|room| room.squares.contains(&at))
    }

    pub fn passages_of(&self, number: RoomNumber) -> impl Iterator<Item = &Passage> {
        self.passages.iter().filter(move |passage| passage.rooms.contains(&number))
    }

    pub fn stairs_in<'a>(&'a self, room: &'a Room) -> impl Iterator<Item = &'a Stairs> {
        self.stairs.iter().filter(|stairs| room.squares.contains(&stairs.at))
    }
}

impl Dungeon {
    pub fn rooms(&self) -> impl Iterator<Item = &Room> + Clone {
        self.floors.iter().flat_map(|floor| &floor.rooms)
    }

    pub fn room_count(&self) -> usize {
        self.floors.iter().map(|floor| floor.rooms.len()).sum()
    }

    /// A room, and the index of its floor.
    pub fn locate(&self, number: RoomNumber) -> Option<(usize, &Room)> {
        let mut floors = self.floors.iter().enumerate();
        floors.find_map(|(index, floor)| Some((index, floor.rooms.iter().find(|room| room.number == number)?)))
    }

    pub fn room(&self, number: RoomNumber) -> Option<&Room> {
        self.locate(number).map(|(_, room)| room)
    }

    pub fn room_mut(&mut self, number: RoomNumber) -> Option<&mut Room> {
        self.floors.iter_mut().flat_map(|floor| &mut floor.rooms).find(|room| room.number == number)
    }

    /// Every stat block's name that rooms and wanderers use, with repeats.
    pub fn creature_names(&self) -> impl Iterator<Item = &String> {
        let resident = self.rooms().flat_map(|room| &room.monsters).map(|monster| &monster.stat_block);
        resident.chain(self.wandering.iter().flat_map(|entry| &entry.creatures))
    }

    /// Whether, with `room` in its place, all that it says of others and they of it would be so.
    pub fn honours_references(&self, room: &Room) -> bool {
        let inward = self.rooms().flat_map(|other| &other.refers_to).filter(|reference| reference.room == room.number);
        let mut outward = room
            .refers_to
            .iter()
            .map(|reference| self.room(reference.room).is_some_and(|other| other.has(reference.to)));
        outward.all(|holds| holds) && inward.into_iter().all(|reference| room.has(reference.to))
    }

    /// The squares that a creature fills.
    pub fn space_of(&self, monster: &Monster) -> Rect {
        let side = self.stat_blocks.get(&monster.stat_block).map_or(1, |block| block.space.max(1).into());
        Rect::new(monster.at, size(side, side))
    }
}
