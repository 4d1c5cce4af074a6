//! Arrangements with their backs to the walls.

use std::cmp::Reverse;

use super::furnisher::Furnisher;
use super::space::Spot;
use super::task::Task;
use crate::content::PieceBody;
use crate::util::geometry::{Direction, Rect, Square};
use crate::util::grouping::grouped;

/// A head belongs in the middle of the far wall. A square off the middle is a little worse than a
/// side wall, and the wall with the way in is worst.
const OFF_MIDDLE_COST: i32 = 14;
const SIDE_WALL_COST: i32 = 10;
const NEAR_WALL_COST: i32 = 30;
/// A room of so many squares can spare a row behind its dais.
const ROOM_FOR_DAIS: usize = 55;

/// Pieces along the walls spread out, up to so many squares, and keep their fronts and sides clear.
const FAR_APART: i32 = 5;
const SPREAD_WORTH: i32 = 2;
const HEMMED_COST: i32 = 2;
const BLOCKED_FRONT_COST: i32 = 8;
/// Symmetry beats all else.
const TWIN_COST: i32 = -100;

/// How far from its corner a piece may be: in squares, and for a heap in half squares.
const CORNER_REACH: i32 = 3;
const HEAP_REACH: i32 = 7;

pub fn at_head(room: &mut Furnisher, task: Task, is_on_dais: bool) {
    let mut spots = room.wall_spots(task);
    if is_on_dais && room.space.area() >= ROOM_FOR_DAIS {
        for spot in &mut spots {
            spot.rect = spot.rect.moved(spot.facing.unit());
        }
    }
    // The rest of the room lines up on its head, even where a door pushed that to another wall.
    if let Some(spot) = room.put_best(task, &spots, None, head_cost) {
        room.space.heading = spot.facing.opposite();
    }
}

fn head_cost(room: &Furnisher, spot: Spot) -> i32 {
    let space = &room.space;
    let (across, along) = space.off_centre(spot.rect, spot.facing);
    let wall = match spot.facing {
        facing if facing == space.heading => NEAR_WALL_COST,
        facing if facing == space.heading.opposite() => 0,
        _ => SIDE_WALL_COST,
    };
    // Measured from the bounding box, so that a long room's ends are not favoured.
    let from_wall = space.body.size().facing(spot.facing).h + along;
    OFF_MIDDLE_COST * (across / 2) + across + wall + from_wall
}

pub fn along_walls(room: &mut Furnisher, task: Task, count: usize) {
    let salt = room.rng.bits();
    let spots = if count > 0 {
        room.wall_spots(task)
    } else {
        Vec::new()
    };
    let mut placed: Vec<Spot> = Vec::new();
    while placed.len() < count {
        let Some(spot) = room.put_best(task, &spots, None, |room, spot| {
            wall_cost(room, spot, &placed, salt)
        }) else {
            break;
        };
        placed.push(spot);
    }
}

fn wall_cost(room: &Furnisher, spot: Spot, placed: &[Spot], salt: u32) -> i32 {
    if placed.len() % 2 == 1 && spot == room.space.mirrored(placed[placed.len() - 1]) {
        return TWIN_COST;
    }
    let apart = placed
        .iter()
        .map(|other| other.rect.at().distance(spot.rect.at()))
        .min()
        .unwrap_or(0);
    let [front, left, right] = [spot.facing, spot.facing.left(), spot.facing.right()]
        .map(|side| i32::from(!room.grid.free.covers(spot.rect.beyond(side))));
    spot.whim(salt, 5) - SPREAD_WORTH * apart.min(FAR_APART)
        + HEMMED_COST * (left + right)
        + BLOCKED_FRONT_COST * front
}

/// Fills the longest stretch of wall evenly, then the next.
pub fn in_rows(room: &mut Furnisher, task: Task, mut count: usize, gap: i32) {
    let mut walls = grouped(room.wall_spots(task), |spot| {
        (
            spot.facing,
            if spot.facing.is_vertical() {
                spot.rect.y
            } else {
                spot.rect.x
            },
        )
    });
    // A gap in a row would give a secret door away.
    walls.retain(|wall| {
        room.space
            .secret_thresholds
            .iter()
            .all(|door| door.facing != wall[0].facing)
    });
    room.rng.shuffle(&mut walls);
    walls.sort_by_key(|wall| Reverse(wall.len()));
    for wall in walls {
        let mut row: Vec<Spot> = Vec::new();
        for spot in wall {
            let is_apart = row.last().is_none_or(|last| {
                last.rect.at().distance(spot.rect.at()) >= task.piece.size.w + gap
            });
            if is_apart
                && room.fits(task, spot)
                && room.grid.walkable.covers(spot.rect.beyond(spot.facing))
            {
                row.push(spot);
            }
        }
        let skipped = row.len().saturating_sub(count) / 2;
        for spot in row.into_iter().skip(skipped).take(count) {
            count -= usize::from(room.try_put(task, spot, None));
        }
    }
}

pub fn in_corners(room: &mut Furnisher, task: Task, mut count: usize) {
    let (spots, heading) = (room.wall_spots(task), room.space.heading);
    // The two corners at the head come first, so that a pair is symmetrical.
    for corner in [heading, heading.right(), heading.opposite(), heading.left()] {
        let mut near = spots.clone();
        near.retain(|&spot| from_corner(room, spot, corner) <= CORNER_REACH);
        // A flat piece, such as a cobweb, is drawn for the corner behind its right hand.
        near.retain(|spot| {
            task.piece.body != PieceBody::Flat
                || room.space.has_wall(spot.rect, spot.facing.right())
        });
        if count > 0 {
            let chosen = room.put_best(task, &near, None, |room, spot| {
                2 * from_corner(room, spot, corner)
                    + i32::from(spot.facing.is_vertical() != heading.is_vertical())
            });
            count -= usize::from(chosen.is_some());
        }
    }
}

/// Squares from the corner at the left end of one wall.
fn from_corner(room: &Furnisher, spot: Spot, wall: Direction) -> i32 {
    spot.rect.corners()[wall as usize].distance(room.space.body.corners()[wall as usize])
}

pub fn in_heap(room: &mut Furnisher, task: Task, count: usize) {
    let (mut spots, salt) = (room.spots(task, Direction::South), room.rng.bits());
    let corners = room
        .space
        .body
        .corners()
        .map(|corner| nearest_square(room, corner));
    let roomiest = corners.into_iter().max_by_key(|&corner| {
        let space: i32 = spots
            .iter()
            .map(|&spot| (HEAP_REACH - from_heap(spot, corner)).max(0))
            .sum();
        (space, corner.noise(salt))
    });
    let corner = roomiest.expect("a rectangle has corners");
    spots.retain(|&spot| from_heap(spot, corner) <= HEAP_REACH);
    for _ in 0..count {
        if room
            .put_best(task, &spots, None, |_, spot| {
                2 * from_heap(spot, corner) + spot.whim(salt, 3)
            })
            .is_none()
        {
            break;
        }
    }
}

/// A round room has no corners, so its nearest squares stand in for them.
fn nearest_square(room: &Furnisher, corner: Square) -> Square {
    let nearest = room.space.room.squares.iter().copied().min_by_key(|&at| {
        let offset = Rect::of(at).twice_centre() - (corner + corner);
        offset.x * offset.x + offset.y * offset.y
    });
    nearest.unwrap_or(corner)
}

fn from_heap(spot: Spot, heap: Square) -> i32 {
    spot.rect
        .twice_centre()
        .distance(Rect::of(heap).twice_centre())
}
