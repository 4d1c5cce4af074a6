//! Arranges furniture with its back to the walls: at the room's head, spread out, in rows, in the
//! corners or in a heap.

use std::cmp::Reverse;

use super::furnisher::Furnisher;
use super::room_shape::{RoomShape, Spot};
use super::task::PlacementTask;
use crate::content::PieceBody;
use crate::util::geometry::{Direction, Rect, Square};
use crate::util::grouping::grouped;

// The piece at a room's head belongs in the middle of the far wall. Each square off the middle is a
// little worse than using a side wall, and the wall that has the way in is worst.
const COST_PER_SQUARE_OFF_MIDDLE: i32 = 14;
const SIDE_WALL_COST: i32 = 10;
const NEAR_WALL_COST: i32 = 30;
/// A room with at least this many squares can spare a row behind the piece on its dais.
const LEAST_AREA_FOR_DAIS: usize = 55;

// Pieces along the walls spread out, and keep their fronts and sides clear.
const BONUS_PER_SQUARE_APART: i32 = 2;
const MOST_SQUARES_APART_REWARDED: i32 = 5;
const BLOCKED_SIDE_COST: i32 = 2;
const BLOCKED_FRONT_COST: i32 = 8;
/// The cost of the spot that mirrors the last piece, which beats any other.
const MIRROR_IMAGE_COST: i32 = -100;
/// A random amount below this is added to the cost of each spot along a wall.
const WALL_JITTER: u32 = 5;

/// The most squares that a piece in a corner may be from the corner itself.
const CORNER_REACH: i32 = 3;
/// The most half squares that a piece in a heap may be from the heap's corner.
const HEAP_REACH: i32 = 7;
/// A random amount below this is added to the cost of each spot in a heap.
const HEAP_JITTER: u32 = 3;

/// Puts one piece at the head of the room, facing the way in, as a throne or an altar stands. If it
/// `is_on_dais` and the room is large, it stands a square out from the wall.
pub fn put_at_head(furnisher: &mut Furnisher, task: PlacementTask, is_on_dais: bool) {
    let mut spots = furnisher.wall_spots(task);
    if is_on_dais && furnisher.shape.area() >= LEAST_AREA_FOR_DAIS {
        for spot in &mut spots {
            spot.rect = spot.rect.shifted(spot.facing, 1);
        }
    }
    // The rest of the room lines up on this piece, even if a door pushed it to another wall.
    if let Some(spot) = furnisher.put_on_cheapest(task, &spots, None, head_cost) {
        furnisher.shape.heading = spot.facing.opposite();
    }
}

/// Returns how badly a spot suits the piece at a room's head. It is lowest in the very middle of the
/// wall that faces the way in.
fn head_cost(furnisher: &Furnisher, spot: Spot) -> i32 {
    let shape = &furnisher.shape;
    let wall_cost = if spot.facing == shape.heading.opposite() {
        0
    } else if spot.facing == shape.heading {
        NEAR_WALL_COST
    } else {
        SIDE_WALL_COST
    };
    let offset = shape.offset_from_middle(spot.rect, spot.facing);
    let off_middle_cost = COST_PER_SQUARE_OFF_MIDDLE * (offset.sideways / 2) + offset.sideways;
    // This is measured from the room's bounds, so that a long room's ends are not favoured.
    let distance_from_back = shape.body.size().facing(spot.facing).h + offset.ahead;
    wall_cost + off_middle_cost + distance_from_back
}

/// Puts up to `count` pieces against the walls, spread round the room and in mirrored pairs where
/// there is space for that.
pub fn put_along_walls(furnisher: &mut Furnisher, task: PlacementTask, count: usize) {
    // The salt is drawn even for no pieces. Skipping it would change every seed's dungeon.
    let jitter_salt = furnisher.rng.bits();
    if count == 0 {
        return;
    }
    let spots = furnisher.wall_spots(task);
    let mut used: Vec<Spot> = Vec::new();
    while used.len() < count {
        let cost =
            |furnisher: &Furnisher, spot| along_wall_cost(furnisher, spot, &used, jitter_salt);
        match furnisher.put_on_cheapest(task, &spots, None, cost) {
            Some(spot) => used.push(spot),
            None => break,
        }
    }
}

/// Returns how badly a spot against a wall suits the next piece of a kind, given the spots that
/// are already `used` by that kind. Every second piece prefers to mirror the one before it.
fn along_wall_cost(furnisher: &Furnisher, spot: Spot, used: &[Spot], jitter_salt: u32) -> i32 {
    let is_second_of_pair = used.len() % 2 == 1;
    if is_second_of_pair && spot == furnisher.shape.mirrored(used[used.len() - 1]) {
        return MIRROR_IMAGE_COST;
    }
    let distances = used
        .iter()
        .map(|other| other.rect.at().distance(spot.rect.at()));
    let squares_apart = distances
        .min()
        .unwrap_or(0)
        .min(MOST_SQUARES_APART_REWARDED);
    let mut cost = spot.jitter(jitter_salt, WALL_JITTER) - BONUS_PER_SQUARE_APART * squares_apart;

    let free = &furnisher.occupancy.free;
    if !free.covers(spot.front()) {
        cost += BLOCKED_FRONT_COST;
    }
    for side in [spot.facing.left(), spot.facing.right()] {
        if !free.covers(spot.rect.beyond(side)) {
            cost += BLOCKED_SIDE_COST;
        }
    }
    cost
}

/// Puts up to `count` pieces side by side along the walls, `gap` squares apart, as beds stand in a
/// barracks. It fills the wall with the most space first, and centres a row that is not full.
pub fn put_in_rows(furnisher: &mut Furnisher, task: PlacementTask, count: usize, gap: i32) {
    let mut walls = grouped(furnisher.wall_spots(task), |spot| {
        let row_or_column = if spot.facing.is_vertical() {
            spot.rect.y
        } else {
            spot.rect.x
        };
        (spot.facing, row_or_column)
    });
    // A gap in a row would give a secret door away.
    for threshold in &furnisher.shape.secret_thresholds {
        walls.retain(|wall| wall[0].facing != threshold.facing);
    }
    furnisher.rng.shuffle(&mut walls);
    walls.sort_by_key(|wall| Reverse(wall.len()));

    let mut pieces_left = count;
    for wall in walls {
        let row = spaced_row(furnisher, task, &wall, gap);
        let unused_at_each_end = row.len().saturating_sub(pieces_left) / 2;
        for spot in row.into_iter().skip(unused_at_each_end).take(pieces_left) {
            if furnisher.try_put(task, spot, None) {
                pieces_left -= 1;
            }
        }
    }
}

/// Returns as many of the spots along one `wall` as can be used together, with at least `gap` squares
/// between the pieces and a way to walk up to each.
fn spaced_row(furnisher: &Furnisher, task: PlacementTask, wall: &[Spot], gap: i32) -> Vec<Spot> {
    let spacing = task.piece.size.w + gap;
    let mut row: Vec<Spot> = Vec::new();
    for &spot in wall {
        let is_spaced = row
            .last()
            .is_none_or(|last| last.rect.at().distance(spot.rect.at()) >= spacing);
        if is_spaced
            && furnisher.fits(task, spot)
            && furnisher.occupancy.walkable.covers(spot.front())
        {
            row.push(spot);
        }
    }
    row
}

/// Puts up to `count` pieces in the room's corners, one in each. The two corners at the room's head
/// come first, so that a pair is symmetrical.
pub fn put_in_corners(furnisher: &mut Furnisher, task: PlacementTask, count: usize) {
    let mut spots = furnisher.wall_spots(task);
    if task.piece.body == PieceBody::Flat {
        // A flat piece, such as a cobweb, is drawn for the corner behind its right hand.
        spots.retain(|spot| furnisher.shape.has_wall(spot.rect, spot.facing.right()));
    }
    let heading = furnisher.shape.heading;
    let mut pieces_left = count;
    for wall in [heading, heading.right(), heading.opposite(), heading.left()] {
        if pieces_left == 0 {
            break;
        }
        let mut near_corner = spots.clone();
        near_corner
            .retain(|&spot| distance_to_corner(&furnisher.shape, spot, wall) <= CORNER_REACH);
        let cost = |furnisher: &Furnisher, spot: Spot| {
            // Between spots that are equally near, one that faces along the room wins.
            let faces_across = spot.facing.is_vertical() != heading.is_vertical();
            2 * distance_to_corner(&furnisher.shape, spot, wall) + i32::from(faces_across)
        };
        if furnisher
            .put_on_cheapest(task, &near_corner, None, cost)
            .is_some()
        {
            pieces_left -= 1;
        }
    }
}

/// Returns how many squares a spot is from the room's corner at the left end of a `wall`, as seen
/// from inside.
fn distance_to_corner(shape: &RoomShape, spot: Spot, wall: Direction) -> i32 {
    // Corners and directions are both listed clockwise, from the north wall's left end.
    let corner = wall as usize;
    spot.rect.corners()[corner].distance(shape.body.corners()[corner])
}

/// Piles up to `count` pieces together in whichever corner of the room has the most space.
pub fn put_in_heap(furnisher: &mut Furnisher, task: PlacementTask, count: usize) {
    let mut spots = furnisher.spots_facing(task, Direction::South);
    let jitter_salt = furnisher.rng.bits();
    let corner = roomiest_corner(&furnisher.shape, &spots, jitter_salt);
    spots.retain(|&spot| half_squares_between(spot, corner) <= HEAP_REACH);
    let cost = |_: &Furnisher, spot: Spot| {
        2 * half_squares_between(spot, corner) + spot.jitter(jitter_salt, HEAP_JITTER)
    };
    for _ in 0..count {
        if furnisher
            .put_on_cheapest(task, &spots, None, cost)
            .is_none()
        {
            break;
        }
    }
}

/// Returns the square in whichever corner of a room has the most free `spots` close to it.
fn roomiest_corner(shape: &RoomShape, spots: &[Spot], tie_break_salt: u32) -> Square {
    let corner_squares = shape
        .body
        .corners()
        .map(|corner| square_nearest_to(shape, corner));
    let roomiest = corner_squares.into_iter().max_by_key(|&corner| {
        let closeness = spots
            .iter()
            .map(|&spot| (HEAP_REACH - half_squares_between(spot, corner)).max(0));
        (closeness.sum::<i32>(), corner.noise(tie_break_salt))
    });
    roomiest.expect("a rectangle has corners")
}

/// Returns the room's square that is nearest to a `corner` of its bounds. In a round room or a cave,
/// that square stands in for the corner.
fn square_nearest_to(shape: &RoomShape, corner: Square) -> Square {
    let twice_corner = corner + corner;
    let nearest = shape.room.squares.iter().copied().min_by_key(|&at| {
        let offset = Rect::of(at).twice_centre() - twice_corner;
        offset.x * offset.x + offset.y * offset.y
    });
    nearest.unwrap_or(corner)
}

/// Returns the distance in half squares between the centres of a spot and a square.
fn half_squares_between(spot: Spot, at: Square) -> i32 {
    spot.rect
        .twice_centre()
        .distance(Rect::of(at).twice_centre())
}
