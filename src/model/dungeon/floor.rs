//! One floor: its tiles, stairs, doors and passages.

use serde::{Deserialize, Serialize};

use super::{Id, Room, RoomNumber, Terrain, Trap};
use crate::util::geometry::{Direction, Rect, Size, Square, size};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Floor {
    /// Rows of `#` rock, `.` floor and `+` doorway.
    pub tiles: Vec<String>,
    pub entrance: Square,
    pub exit: Option<Square>,
    /// How the entrance and the exit are drawn.
    #[serde(default)]
    pub stairs: Vec<Stairs>,
    #[serde(default)]
    pub doors: Vec<Door>,
    #[serde(default)]
    pub passages: Vec<Passage>,
    pub rooms: Vec<Room>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terrain: Vec<Terrain>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub debug: Option<Board>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    Rock,
    Floor,
    Doorway,
}

impl Floor {
    /// All but its rooms.
    pub fn plan(&self) -> Self {
        Self {
            rooms: Vec::new(),
            ..self.clone()
        }
    }

    /// All that is off the map is rock.
    pub fn tile(&self, at: Square) -> Tile {
        match self
            .tiles
            .get(at.y as usize)
            .and_then(|row| row.as_bytes().get(at.x as usize))
        {
            Some(b'.') => Tile::Floor,
            Some(b'+') => Tile::Doorway,
            _ => Tile::Rock,
        }
    }

    pub fn is_open(&self, at: Square) -> bool {
        self.tile(at) != Tile::Rock
    }

    /// Where one of this floor's rooms is in its list.
    pub fn index_of(&self, number: RoomNumber) -> usize {
        usize::from(number - self.rooms[0].number)
    }

    pub fn entrance_room(&self) -> Option<RoomNumber> {
        self.room_at(self.entrance).map(|room| room.number)
    }

    /// The indices of the rooms that can be come into from outside or from above.
    pub fn ways_in(&self) -> Vec<usize> {
        let rooms = self
            .stairs
            .iter()
            .filter(|stairs| stairs.leads != Leads::Down)
            .filter_map(|stairs| self.room_at(stairs.at));
        rooms.map(|room| self.index_of(room.number)).collect()
    }

    pub fn exit_room(&self) -> Option<RoomNumber> {
        self.room_at(self.exit?).map(|room| room.number)
    }

    pub fn has_secret_door_at(&self, at: Square) -> bool {
        self.door_at(at)
            .is_some_and(|door| door.kind == DoorKind::Secret)
    }

    /// Adds a door, and makes a doorway of its square.
    pub fn hang(&mut self, door: Door) {
        let x = door.at.x as usize;
        self.tiles[door.at.y as usize].replace_range(x..=x, "+");
        self.doors.push(door);
    }

    pub fn door_at(&self, at: Square) -> Option<&Door> {
        self.doors.iter().find(|door| door.at == at)
    }

    pub fn doors_on<'a>(&'a self, squares: &'a [Square]) -> impl Iterator<Item = &'a Door> {
        let doorways = squares.iter().filter(|&&at| self.tile(at) == Tile::Doorway);
        doorways.filter_map(|&at| self.door_at(at))
    }

    /// Whether another door stands beside it in one doorway.
    pub fn is_double(&self, door: &Door) -> bool {
        door.at
            .neighbours()
            .into_iter()
            .any(|next| self.tile(next) == Tile::Doorway && self.is_beside(door.at, next))
    }

    fn is_beside(&self, door: Square, other: Square) -> bool {
        (other.y == door.y) == self.is_crossed_vertically(door)
    }

    /// Whether one walks through a doorway northward or southward.
    pub fn is_crossed_vertically(&self, doorway: Square) -> bool {
        let [north, east, south, west] = doorway.neighbours().map(|next| self.tile(next));
        north == Tile::Floor && south == Tile::Floor || east == Tile::Rock && west == Tile::Rock
    }

    pub fn terrain_in<'a>(&'a self, squares: &'a [Square]) -> impl Iterator<Item = &'a Terrain> {
        let bounds = Rect::around(squares.iter().copied());
        let near = self
            .terrain
            .iter()
            .filter(move |terrain| terrain.squares.iter().any(|&at| bounds.contains(at)));
        near.filter(|terrain| terrain.meets(squares))
    }

    /// Those in its rooms and in its passages.
    pub fn traps(&self) -> impl Iterator<Item = &Trap> {
        let in_rooms = self.rooms.iter().flat_map(|room| &room.traps);
        in_rooms.chain(self.passages.iter().flat_map(|passage| &passage.traps))
    }

    pub fn room_at(&self, at: Square) -> Option<&Room> {
        self.rooms.iter().find(|room| room.squares.contains(&at))
    }

    pub fn passages_of(&self, number: RoomNumber) -> impl Iterator<Item = &Passage> {
        self.passages
            .iter()
            .filter(move |passage| passage.rooms.contains(&number))
    }

    pub fn stairs_in<'a>(&'a self, room: &'a Room) -> impl Iterator<Item = &'a Stairs> {
        self.stairs
            .iter()
            .filter(|stairs| room.squares.contains(&stairs.at))
    }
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
        Self {
            at,
            size: size(side, side),
            leads,
            toward: None,
        }
    }

    pub fn rect(&self) -> Rect {
        Rect::new(self.at, self.size)
    }
}

/// The bounds of a room without the flights of steps that lead into it.
pub fn body_of<'a>(squares: &[Square], stairs: impl IntoIterator<Item = &'a Stairs>) -> Rect {
    let flights: Vec<Rect> = stairs
        .into_iter()
        .filter(|stairs| stairs.toward.is_some())
        .map(Stairs::rect)
        .collect();
    let mut rest = squares
        .iter()
        .copied()
        .filter(|&at| !flights.iter().any(|flight| flight.contains(at)))
        .peekable();
    // An imported room may be nothing but steps.
    if rest.peek().is_some() {
        Rect::around(rest)
    } else {
        Rect::around(squares.iter().copied())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Leads {
    Out,
    Up,
    Down,
}

impl Leads {
    pub fn name(self) -> &'static str {
        match self {
            Self::Out => "way out",
            Self::Up => "stairs up",
            Self::Down => "stairs down",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Door {
    #[serde(default)]
    pub id: Id,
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

impl Door {
    pub fn new(at: Square, kind: DoorKind) -> Self {
        Self {
            id: Id::NONE,
            at,
            kind,
            key_room: None,
            dc: None,
            opens_with: String::new(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum DoorKind {
    Arch,
    Door,
    Stuck,
    Locked,
    Portcullis,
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
    #[serde(default)]
    pub traps: Vec<Trap>,
}
