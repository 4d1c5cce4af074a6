//! What a floor must satisfy: its tiles, rooms, passages, doors, stairs and terrain agree.

use std::collections::BTreeSet;

use super::room::{check_room, check_traps};
use super::{
    DungeonSection, Flaw, MAX_PHRASE, MAX_SENTENCE, Validation, check_count, check_effect,
    check_length, is_piece_sized, require,
};
use crate::model::dungeon::{DoorKind, Dungeon, Floor, MAX_NAME, Passage, ROOMS, RoomNumber, Tile};
use crate::util::geometry::{Grid, Rect, Square, size, square};

/// The longest side of a floor's map, in squares.
const MAX_MAP_SIDE: usize = 800;
const MAX_PASSAGES: usize = 600;
const MAX_DOORS: usize = 2 * MAX_PASSAGES;
const MAX_PASSAGE_SQUARES: usize = 600;
/// The most passages that may lead to one room.
const MAX_EXITS: usize = 20;
const MAX_STAIRS: usize = 8;
const MAX_TERRAIN: usize = 100;
const MAX_TERRAIN_SQUARES: usize = 5000;

/// Checks one floor of a dungeon, with every room and passage on it.
pub fn check_floor(dungeon: &Dungeon, floor: &Floor) -> Validation {
    let map = check_tiles(floor)?;
    require(!floor.rooms.is_empty(), Flaw::NoRooms)?;
    check_count("rooms", floor.rooms.len(), usize::from(*ROOMS.end()))?;
    check_count("passages", floor.passages.len(), MAX_PASSAGES)?;

    let owners = SquareOwners::of(floor, map)?;
    check_doors(dungeon, floor, map)?;
    check_terrain(floor, map)?;
    check_stairs(floor, &owners)?;
    for passage in &floor.passages {
        check_passage(passage, &owners)
            .map_err(|flaw| flaw.within(DungeonSection::Passage(passage.id)))?;
    }
    for room in &floor.rooms {
        let exits = floor.passages_of(room.number).count();
        check_count("ways out of a room", exits, MAX_EXITS)?;
        check_room(room).map_err(|flaw| flaw.within(DungeonSection::Room(room.number)))?;
    }
    Ok(())
}

/// Checks that a floor's tiles are a rectangle of known characters that is not too large, and
/// returns that rectangle.
fn check_tiles(floor: &Floor) -> Result<Rect, Flaw> {
    let width = floor.tiles.first().map_or(0, String::len);
    let height = floor.tiles.len();
    check_count(
        "squares along a side of the map",
        width.max(height),
        MAX_MAP_SIDE,
    )?;
    for row in &floor.tiles {
        let has_only_known_tiles = row.bytes().all(|tile| b"#.+".contains(&tile));
        require(
            row.len() == width && has_only_known_tiles,
            Flaw::MalformedTiles,
        )?;
    }
    Ok(Rect::new(square(0, 0), size(width as i32, height as i32)))
}

/// Records which room each square of a floor is in, or that it is in a passage or in neither.
struct SquareOwners(Grid<RoomNumber>);

impl SquareOwners {
    /// No room has this number, so it marks a square that nothing has claimed.
    const NOBODY: RoomNumber = 0;
    /// No room has this number either, so it marks a square of any passage.
    const PASSAGE: RoomNumber = RoomNumber::MAX;

    /// Works out what each square of a floor belongs to. It fails unless every open square is in
    /// exactly one room or passage.
    fn of(floor: &Floor, map: Rect) -> Result<Self, Flaw> {
        let mut owners = Self(Grid::new(map));
        for room in &floor.rooms {
            owners.claim(floor, DungeonSection::Room(room.number), &room.squares)?;
        }
        for passage in &floor.passages {
            owners.claim(floor, DungeonSection::Passage(passage.id), &passage.squares)?;
        }
        for at in map.squares() {
            if floor.is_open(at) && owners.0.get(at) == Self::NOBODY {
                return Err(Flaw::SquareWithoutOwner(at));
            }
        }
        Ok(owners)
    }

    /// Records that `squares` belong to one room or passage. It fails unless they are open, clear
    /// of the map's edge, not yet claimed, and connected to each other.
    fn claim(&mut self, floor: &Floor, owner: DungeonSection, squares: &[Square]) -> Validation {
        let mark = match owner {
            DungeonSection::Room(number) => number,
            _ => Self::PASSAGE,
        };
        let interior = self.0.bounds().grown(-1);
        for &at in squares {
            if !interior.contains(at) {
                return Err(Flaw::OffTheMap(owner, at));
            }
            if !floor.is_open(at) {
                return Err(Flaw::InTheRock(owner, at));
            }
            if self.0.get(at) != Self::NOBODY {
                return Err(Flaw::Overlaps(owner, at));
            }
            self.0.set(at, mark);
        }
        require(are_connected(squares), Flaw::NotConnected(owner))
    }

    /// Returns the room that a square is in, or `None` if it is rock or part of a passage.
    fn room_at(&self, at: Square) -> Option<RoomNumber> {
        match self.0.get(at) {
            Self::NOBODY | Self::PASSAGE => None,
            number => Some(number),
        }
    }
}

/// Returns whether there is at least one square, and each can be reached from the first without
/// leaving them or moving diagonally.
fn are_connected(squares: &[Square]) -> bool {
    let Some(&first) = squares.first() else {
        return false;
    };
    let reached = Grid::of(squares).drain_from([first]);
    reached.len() == squares.len()
}

/// Checks that each doorway tile has exactly one door, that no door is anywhere else, and that the
/// key of each locked door is in a room that exists.
fn check_doors(dungeon: &Dungeon, floor: &Floor, map: Rect) -> Validation {
    let doorways: Vec<Square> = map
        .squares()
        .filter(|&at| floor.tile(at) == Tile::Doorway)
        .collect();
    check_count("doors", doorways.len(), MAX_DOORS)?;
    let mut door_squares: Vec<Square> = floor.doors.iter().map(|door| door.at).collect();
    door_squares.sort();
    require(door_squares == doorways, Flaw::DoorsDifferFromTiles)?;

    for door in &floor.doors {
        if door.kind == DoorKind::Locked
            && let Some(key_room) = door.key_room
        {
            require(
                dungeon.room(key_room).is_some(),
                Flaw::KeyInMissingRoom(door.at),
            )?;
        }
        check_length("what opens a door", &door.opens_with, MAX_PHRASE)?;
    }
    Ok(())
}

/// Checks that a floor's terrain is of a bounded size, and lies on open squares of the map.
fn check_terrain(floor: &Floor, map: Rect) -> Validation {
    check_count("stretches of terrain", floor.terrain.len(), MAX_TERRAIN)?;
    let mut square_count = 0;
    for terrain in &floor.terrain {
        square_count += terrain.squares.len() + terrain.crossings.len() + terrain.buried.len();
    }
    check_count("squares of terrain", square_count, MAX_TERRAIN_SQUARES)?;

    for terrain in &floor.terrain {
        check_length("the name of some terrain", &terrain.name, MAX_NAME)?;
        check_length("the rule of some terrain", &terrain.rule, MAX_SENTENCE)?;
        check_effect("some terrain", &terrain.does)?;
        for &at in &terrain.squares {
            require(floor.is_open(at), Flaw::TerrainInRock)?;
        }
        for &at in &terrain.buried {
            require(map.contains(at), Flaw::TerrainOffMap)?;
        }
        for at in &terrain.crossings {
            require(terrain.squares.contains(at), Flaw::CrossingOffTerrain)?;
        }
    }
    Ok(())
}

/// Checks that a floor's entrance, exit and stairs are all inside rooms.
fn check_stairs(floor: &Floor, owners: &SquareOwners) -> Validation {
    check_count("stairs", floor.stairs.len(), MAX_STAIRS)?;
    let is_in_room = |at: Square| owners.room_at(at).is_some();
    require(is_in_room(floor.entrance), Flaw::EntranceOrExitInNoRoom)?;
    require(
        floor.exit.is_none_or(is_in_room),
        Flaw::EntranceOrExitInNoRoom,
    )?;
    for stairs in &floor.stairs {
        require(is_piece_sized(stairs.rect()), Flaw::MisplacedStairs)?;
        require(
            stairs.rect().squares().all(is_in_room),
            Flaw::MisplacedStairs,
        )?;
    }
    Ok(())
}

/// Checks that a passage touches at least two rooms, that its list of rooms names exactly those,
/// and that its traps are valid.
fn check_passage(passage: &Passage, owners: &SquareOwners) -> Validation {
    check_count("squares", passage.squares.len(), MAX_PASSAGE_SQUARES)?;
    let neighbours = passage.squares.iter().flat_map(|at| at.neighbours());
    let touched: BTreeSet<RoomNumber> = neighbours.filter_map(|at| owners.room_at(at)).collect();
    let mut named = passage.rooms.clone();
    named.sort_unstable();
    let names_what_it_joins = touched.len() >= 2 && touched.iter().eq(&named);
    require(names_what_it_joins, Flaw::PassageNamesWrongRooms)?;
    check_traps(&passage.traps, &passage.squares)
}
