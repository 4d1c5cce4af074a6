//! One floor: its tiles, stairs, doors and passages.

use serde::{Deserialize, Serialize};

use super::{Id, Room, RoomNumber, Terrain, Trap};
use crate::model::effect::{Check, CheckKind, Skill, Tool};
use crate::util::geometry::{Direction, Rect, Size, Square, size};

/// One level of a dungeon.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Floor {
    /// The map as rows of text, in which `#` is rock, `.` is floor and `+` is a doorway.
    pub tiles: Vec<String>,
    /// The square on which the party arrives.
    pub entrance: Square,
    /// The square from which stairs lead down. The last floor has none.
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
    /// For a layout with slots, the board on which its rooms were laid out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub debug: Option<SlotBoard>,
}

/// What one square of the map is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tile {
    Rock,
    Floor,
    Doorway,
}

impl Floor {
    /// Returns a copy of the floor without its rooms, which are stored and edited one by one.
    pub fn without_rooms(&self) -> Self {
        Self {
            rooms: Vec::new(),
            ..self.clone()
        }
    }

    /// Returns what a square is. Every square off the map is rock.
    pub fn tile(&self, at: Square) -> Tile {
        // A negative coordinate becomes a huge index, which is off the map too.
        let Some(row) = self.tiles.get(at.y as usize) else {
            return Tile::Rock;
        };
        match row.as_bytes().get(at.x as usize) {
            Some(b'.') => Tile::Floor,
            Some(b'+') => Tile::Doorway,
            _ => Tile::Rock,
        }
    }

    /// Returns whether a square has been dug out: it is floor or a doorway, whatever its door.
    pub fn is_open(&self, at: Square) -> bool {
        self.tile(at) != Tile::Rock
    }

    /// Returns the index in `rooms` of the room with this number, which must be on this floor.
    pub fn index_of(&self, number: RoomNumber) -> usize {
        usize::from(number - self.rooms[0].number)
    }

    /// Returns the number of the room in which the party arrives on this floor.
    pub fn entrance_room(&self) -> Option<RoomNumber> {
        self.room_at(self.entrance).map(|room| room.number)
    }

    /// Returns the indices in `rooms` of those that can be entered from outside or from the floor
    /// above.
    pub fn ways_in(&self) -> Vec<usize> {
        let mut indices = Vec::new();
        for stairs in &self.stairs {
            if stairs.leads != Leads::Down
                && let Some(room) = self.room_at(stairs.at)
            {
                indices.push(self.index_of(room.number));
            }
        }
        indices
    }

    /// Returns the number of the room with the stairs down, or `None` on the last floor.
    pub fn exit_room(&self) -> Option<RoomNumber> {
        self.room_at(self.exit?).map(|room| room.number)
    }

    pub fn has_secret_door_at(&self, at: Square) -> bool {
        self.door_at(at)
            .is_some_and(|door| door.kind == DoorKind::Secret)
    }

    /// Adds a door to the floor, and turns the tile under it into a doorway.
    pub fn add_door(&mut self, door: Door) {
        let x = door.at.x as usize;
        self.tiles[door.at.y as usize].replace_range(x..=x, "+");
        self.doors.push(door);
    }

    pub fn door_at(&self, at: Square) -> Option<&Door> {
        self.doors.iter().find(|door| door.at == at)
    }

    /// Returns the ids of a door and of any door next to it, since both leaves of a double door open
    /// together.
    pub fn ids_of_leaves(&self, door: &Door) -> Vec<Id> {
        let leaves = self
            .doors
            .iter()
            .filter(|other| other.at.distance(door.at) <= 1);
        leaves.map(|leaf| leaf.id).collect()
    }

    /// Returns the doors that stand on any of `squares`, in the order of those squares.
    pub fn doors_on<'a>(&'a self, squares: &'a [Square]) -> impl Iterator<Item = &'a Door> {
        let doorways = squares.iter().filter(|&&at| self.tile(at) == Tile::Doorway);
        doorways.filter_map(|&at| self.door_at(at))
    }

    /// Returns whether a door is one leaf of a double door: another stands beside it in the same
    /// wall, rather than ahead of it or behind it.
    pub fn is_double(&self, door: &Door) -> bool {
        let along_the_wall = if self.is_crossed_vertically(door.at) {
            [Direction::East, Direction::West]
        } else {
            [Direction::North, Direction::South]
        };
        along_the_wall
            .into_iter()
            .any(|side| self.tile(door.at.step(side)) == Tile::Doorway)
    }

    /// Returns whether one walks through a doorway northward or southward, rather than eastward or
    /// westward.
    pub fn is_crossed_vertically(&self, doorway: Square) -> bool {
        let [north, east, south, west] = doorway.neighbours().map(|next| self.tile(next));
        let has_floor_ahead_and_behind = north == Tile::Floor && south == Tile::Floor;
        let has_rock_on_both_sides = east == Tile::Rock && west == Tile::Rock;
        has_floor_ahead_and_behind || has_rock_on_both_sides
    }

    /// Returns the stretches of terrain that cover at least one of `squares`.
    pub fn terrain_in<'a>(&'a self, squares: &'a [Square]) -> impl Iterator<Item = &'a Terrain> {
        let bounds = Rect::around(squares.iter().copied());
        self.terrain.iter().filter(move |terrain| {
            // The test of the bounds is quick, and rules out most terrain.
            let is_near = terrain.squares.iter().any(|&at| bounds.contains(at));
            is_near && terrain.meets(squares)
        })
    }

    /// Returns every trap on this floor: those in its rooms, and then those in its passages.
    pub fn traps(&self) -> impl Iterator<Item = &Trap> {
        let in_rooms = self.rooms.iter().flat_map(|room| &room.traps);
        in_rooms.chain(self.passages.iter().flat_map(|passage| &passage.traps))
    }

    pub fn room_at(&self, at: Square) -> Option<&Room> {
        self.rooms.iter().find(|room| room.squares.contains(&at))
    }

    /// Returns the passages that lead to the room with this number.
    pub fn passages_of(&self, number: RoomNumber) -> impl Iterator<Item = &Passage> {
        self.passages
            .iter()
            .filter(move |passage| passage.rooms.contains(&number))
    }

    /// Returns the stairs that stand in a room.
    pub fn stairs_in<'a>(&'a self, room: &'a Room) -> impl Iterator<Item = &'a Stairs> {
        self.stairs
            .iter()
            .filter(|stairs| room.squares.contains(&stairs.at))
    }
}

/// The grid of slots on which a `warren` or a `descent` was laid out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SlotBoard {
    /// How many slots the board has across and down.
    pub grid: [i32; 2],
    /// The rooms on the main route, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<RoomNumber>,
}

/// A staircase into or out of a floor.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stairs {
    pub at: Square,
    pub size: Size,
    pub leads: Leads,
    /// The direction in which a straight flight leaves its room. A spiral has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub toward: Option<Direction>,
}

impl Stairs {
    /// Returns spiral stairs that are `side` squares wide, with their top left corner on `at`.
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

/// Returns the bounds of a room with these squares, leaving out any straight flights of stairs,
/// which stick out of the room proper.
pub fn bounds_without_stairs<'a>(
    squares: &[Square],
    stairs: impl IntoIterator<Item = &'a Stairs>,
) -> Rect {
    let straight = stairs.into_iter().filter(|stairs| stairs.toward.is_some());
    let flights: Vec<Rect> = straight.map(Stairs::rect).collect();
    let mut body = squares.to_vec();
    body.retain(|&at| !flights.iter().any(|flight| flight.contains(at)));
    // An imported room may be nothing but steps.
    if body.is_empty() {
        return Rect::around(squares.iter().copied());
    }
    Rect::around(body)
}

/// Where stairs go.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Leads {
    Out,
    Up,
    Down,
}

impl Leads {
    /// Returns what such stairs are called in a room's list of exits.
    pub fn name(self) -> &'static str {
        match self {
            Self::Out => "way out",
            Self::Up => "stairs up",
            Self::Down => "stairs down",
        }
    }
}

/// A door, or an archway, on one square. A double door is two of these side by side.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Door {
    #[serde(default)]
    pub id: Id,
    pub at: Square,
    pub kind: DoorKind,
    /// For a locked door, the room in which its key lies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key_room: Option<RoomNumber>,
    /// The DC to pick, force, lift or find the door, as its kind requires.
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

    /// Returns the check to pick a locked door, to find a secret one, or to force or lift any
    /// other. It is `None` for a door that has no DC.
    pub fn check(&self) -> Option<Check> {
        let kind = match self.kind {
            DoorKind::Locked => CheckKind::Tool(Tool::ThievesTools),
            DoorKind::Secret => CheckKind::Skill(Skill::Perception),
            _ => CheckKind::Skill(Skill::Athletics),
        };
        Some(Check { kind, dc: self.dc? })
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
    /// Returns what such a door is called in a room's list of exits.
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

/// A corridor that joins two or more rooms. Its squares include its doorways.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    pub id: u32,
    /// The rooms that it joins.
    pub rooms: Vec<RoomNumber>,
    pub squares: Vec<Square>,
    #[serde(default)]
    pub traps: Vec<Trap>,
}
