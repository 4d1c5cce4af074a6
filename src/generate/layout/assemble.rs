//! Turns plans into a dungeon's floors: moves them onto the map, one beneath another, and gives
//! their rooms numbers and walls.

use super::ground::{Chamber, Ground, WallStyle};
use super::survey::{Survey, Tunnel};
use super::{BareFloor, FloorPlan};
use crate::model::dungeon::{
    Door, DoorKind, Floor, Leads, Passage, Room, RoomNumber, Stairs, Terrain,
};
use crate::util::geometry::{Rect, Square, outline, size, square};

/// The number of squares of rock round the edge of a floor's map.
const MAP_MARGIN: i32 = 2;
/// The ids of each floor's passages start this much higher than those of the floor above.
const PASSAGE_IDS_PER_FLOOR: u32 = 1000;

/// Returns the floors that `plans` describe, from the top down. Each is moved so that its stairs
/// up lie beneath the stairs down of the floor above, and so that no coordinate is negative.
pub(super) fn stack_floors(plans: Vec<FloorPlan>, rooms_per_floor: u16) -> Vec<BareFloor> {
    let offsets = offsets_to_align_stairs(&plans);
    let mut top_left_corners = Vec::new();
    for (plan, &offset) in plans.iter().zip(&offsets) {
        top_left_corners.push(Rect::around(plan.ground.open_squares()).at() + offset);
    }
    let onto_map = square(MAP_MARGIN, MAP_MARGIN) - Rect::around(top_left_corners).at();

    let mut floors = Vec::new();
    for (index, plan) in plans.into_iter().enumerate() {
        let offset = offsets[index] + onto_map;
        floors.push(finish_floor(plan, offset, index as u16, rooms_per_floor));
    }
    floors
}

/// Returns how far to move each plan so that the stairs between floors line up. The top one stays.
fn offsets_to_align_stairs(plans: &[FloorPlan]) -> Vec<Square> {
    let mut offset = Square::default();
    let mut offsets = vec![offset];
    for (upper, lower) in plans.iter().zip(&plans[1..]) {
        let stairs_down =
            stairs_down(&upper.ground).expect("a floor with another beneath it has stairs down");
        let stairs_up = lower.ground.stairs[0].at;
        offset = offset + stairs_down - stairs_up;
        offsets.push(offset);
    }
    offsets
}

/// Returns the top left square of the stairs to the floor below, if there are any.
fn stairs_down(ground: &Ground) -> Option<Square> {
    let stairs = ground
        .stairs
        .iter()
        .find(|stairs| stairs.leads == Leads::Down)?;
    Some(stairs.at)
}

/// Turns one plan into a floor, in which everything is moved by `offset` and rooms are known by
/// their numbers instead of their indices.
fn finish_floor(
    plan: FloorPlan,
    offset: Square,
    floor_index: u16,
    rooms_per_floor: u16,
) -> BareFloor {
    let FloorPlan {
        ground,
        end_room,
        mut board,
    } = plan;
    let survey = Survey::of(&ground);
    let numbers = number_rooms(&survey, floor_index * rooms_per_floor + 1);
    if let Some(board) = &mut board {
        for room in &mut board.path {
            *room = numbers[usize::from(*room)];
        }
    }

    let extent = Rect::around(ground.open_squares())
        .moved(offset)
        .grown(MAP_MARGIN);
    let map = Rect::new(Square::default(), size(extent.right(), extent.bottom()));
    let mut floor = Floor {
        tiles: draw_tiles(&ground, offset, map),
        entrance: arrival_square(ground.stairs[0]) + offset,
        exit: stairs_down(&ground).map(|at| at + offset),
        debug: board,
        ..Floor::default()
    };
    for &stairs in &ground.stairs {
        floor.stairs.push(Stairs {
            at: stairs.at + offset,
            ..stairs
        });
    }
    let first_passage_id = u32::from(floor_index) * PASSAGE_IDS_PER_FLOOR + 1;
    for (id, tunnel) in (first_passage_id..).zip(&survey.tunnels) {
        floor
            .passages
            .push(finish_passage(id, tunnel, &numbers, offset));
    }
    for terrain in &ground.terrain {
        floor
            .terrain
            .push(finish_terrain(terrain, &ground, offset, map));
    }
    for (chamber, &number) in ground.chambers.into_iter().zip(&numbers) {
        for &at in &chamber.cell_doors {
            floor.add_door(Door::new(at + offset, DoorKind::Portcullis));
        }
        floor.rooms.push(finish_room(chamber, number, offset));
    }
    floor.rooms.sort_by_key(|room| room.number);
    BareFloor {
        floor,
        end_room: numbers[end_room],
    }
}

/// Returns the number for each room of a floor, by its index. They count up from `first_number`
/// outward from the way in, so that the key lists rooms roughly as the party meets them.
fn number_rooms(survey: &Survey, first_number: RoomNumber) -> Vec<RoomNumber> {
    let mut numbers = vec![0; survey.depths.len()];
    for (number, visit) in (first_number..).zip(survey.graph.walk(0)) {
        numbers[visit.room] = number;
    }
    numbers
}

/// Returns a line of text for each row of the `map`, with `.` for open floor and `#` for rock.
/// `offset` is how far the ground is moved to lie on the map.
fn draw_tiles(ground: &Ground, offset: Square, map: Rect) -> Vec<String> {
    let mut rows = Vec::new();
    for y in 0..map.h {
        let mut row = String::with_capacity(map.w as usize);
        for x in 0..map.w {
            let is_open = ground.is_open(square(x, y) - offset);
            row.push(if is_open { '.' } else { '#' });
        }
        rows.push(row);
    }
    rows
}

/// Returns the square on which someone arrives by these stairs: the middle of the outermost step of
/// a straight flight, or the top left square of a spiral.
fn arrival_square(stairs: Stairs) -> Square {
    let Some(outward) = stairs.toward else {
        return stairs.at;
    };
    let just_outside = stairs.rect().adjoining(outward, size(1, 1)).at();
    just_outside.step(outward.opposite())
}

/// Returns `squares` moved by an offset and sorted into reading order, as a dungeon stores them.
fn moved_and_sorted(squares: &[Square], offset: Square) -> Vec<Square> {
    let mut moved: Vec<Square> = squares.iter().map(|&at| at + offset).collect();
    moved.sort();
    moved
}

/// Returns the passage that a tunnel becomes on the map. `numbers` has each room's number.
fn finish_passage(id: u32, tunnel: &Tunnel, numbers: &[RoomNumber], offset: Square) -> Passage {
    let mut rooms: Vec<RoomNumber> = tunnel.rooms.iter().map(|&room| numbers[room]).collect();
    rooms.sort_unstable();
    Passage {
        id,
        rooms,
        squares: moved_and_sorted(&tunnel.squares, offset),
        traps: Vec::new(),
    }
}

/// Returns terrain moved onto the `map`. Of the squares where it runs through rock, it keeps only
/// those that are on the map and have not been dug out since it was laid.
fn finish_terrain(terrain: &Terrain, ground: &Ground, offset: Square, map: Rect) -> Terrain {
    let mut buried = moved_and_sorted(&terrain.buried, offset);
    buried.retain(|&at| map.contains(at) && !ground.is_open(at - offset));
    Terrain {
        squares: moved_and_sorted(&terrain.squares, offset),
        crossings: moved_and_sorted(&terrain.crossings, offset),
        buried,
        ..terrain.clone()
    }
}

/// Returns the room that a chamber becomes on the map, with its number and the line of its wall.
fn finish_room(chamber: Chamber, number: RoomNumber, offset: Square) -> Room {
    let mut room = chamber.room;
    room.number = number;
    room.squares = moved_and_sorted(&room.squares, offset);
    room.water = moved_and_sorted(&room.water, offset);
    for piece in &mut room.furniture {
        piece.at = piece.at + offset;
    }

    let boundary = &outline::boundaries(&room.squares)[0];
    let is_sliver = |at: Square| chamber.slivers.contains(&(at - offset));
    room.outline = match chamber.wall_style {
        WallStyle::Straight => outline::built(boundary, is_sliver),
        WallStyle::Curved => outline::curved(&outline::built(boundary, is_sliver)),
        WallStyle::Rough => outline::natural(boundary),
    };
    room
}
