//! Arrangements that stand clear of the walls.

use itertools::iproduct;

use super::furnisher::Furnisher;
use super::space::Spot;
use super::task::Task;
use crate::util::geometry::{Direction, Rect, Size, Square, size, square};

/// A block has up to so many ranks each way. Each piece in it counts for it, and each hole against.
const MOST_RANKS: i32 = 5;
const PIECE_WORTH: i32 = 6;
const HOLE_COST: i32 = 2;
/// Seats must look toward the head; things with no front may lie either way.
const TURNED_SEATS_COST: i32 = 9;
const TURNED_COST: i32 = 1;

/// Squares from the wall at which a colonnade is tried, best first, and the least width of its aisle.
const COLONNADE_INSETS: [i32; 3] = [2, 1, 3];
const NARROWEST_AISLE: i32 = 3;
const SHORTEST_RUNNER: usize = 3;
/// For a scattered piece that touches another.
const CROWDED_COST: i32 = 10;

pub fn at_centre(room: &mut Furnisher, task: Task) {
    let toward_door = room.space.heading.opposite();
    let (body, piece) = (room.space.body.size().facing(toward_door), task.piece.size);
    let would_lie_across = (body.w - body.h) * (piece.w - piece.h) < -3;
    let mut spots = room.spots(
        task,
        if would_lie_across {
            toward_door.right()
        } else {
            toward_door
        },
    );
    spots.retain(|spot| !room.space.touches_wall(spot.rect));
    room.put_best(task, &spots, None, |room, spot| {
        let (across, along) = room.space.off_centre(spot.rect, room.space.heading);
        // Being off the axis shows more than being off the middle of it.
        2 * across * across + along * along
    });
}

/// The fullest symmetrical block of at most `count` pieces.
pub fn in_ranks(room: &mut Furnisher, task: Task, count: usize, has_seats: bool) {
    let heading = room.space.heading;
    let turning = if task.piece.size.w > 1 && !has_seats {
        TURNED_SEATS_COST
    } else {
        TURNED_COST
    };
    let (mut best_score, mut best) = (0, Vec::new());
    for (facing, turn_cost) in [(heading, 0), (heading.right(), turning)] {
        // Seats on both sides of a table need a gangway between them.
        let aisles = if has_seats {
            size(1, 3).facing(facing)
        } else {
            size(1, 1)
        };
        for (columns, rows) in iproduct!(1..=MOST_RANKS, 1..=MOST_RANKS) {
            let spots = block(room, task, facing, aisles, size(columns, rows));
            let pieces = spots.len() as i32;
            let score = PIECE_WORTH * pieces - HOLE_COST * (columns * rows - pieces) - turn_cost;
            if spots.len() <= count && score > best_score {
                (best_score, best) = (score, spots);
            }
        }
    }
    if best.is_empty() {
        at_centre(room, task);
    }
    for spot in best {
        room.try_put(task, spot, None);
    }
}

/// The free spots of so many columns and rows, centred in the room.
fn block(room: &Furnisher, task: Task, facing: Direction, aisles: Size, ranks: Size) -> Vec<Spot> {
    let (inner, extent) = (room.space.body.grown(-1), task.piece.size.facing(facing));
    let xs = spread(inner.w, extent.w, aisles.w, ranks.w);
    let ys = spread(inner.h, extent.h, aisles.h, ranks.h);
    let spots = iproduct!(ys, xs).map(|(y, x)| Spot {
        rect: Rect::new(inner.at() + square(x, y), extent),
        facing,
    });
    spots
        .filter(|&spot| room.fits(task, spot) && !room.space.touches_wall(spot.rect))
        .collect()
}

pub fn in_colonnade(room: &mut Furnisher, task: Task, count: usize) {
    let (body, heading) = (room.space.body, room.space.heading);
    let facing = if heading.is_vertical() {
        Direction::East
    } else {
        Direction::South
    };
    let extent = task.piece.size.facing(facing);
    let (hall, piece) = (body.size().facing(heading), extent.facing(heading));
    let insets = COLONNADE_INSETS
        .into_iter()
        .filter(|inset| hall.w - 2 * (inset + piece.w) >= NARROWEST_AISLE);
    let mut best: Vec<[Spot; 2]> = Vec::new();
    for (inset, pairs, gap) in iproduct!(insets, 1..=(count as i32 / 2).max(1), [2, 1]) {
        let mut fitting = Vec::new();
        for along in spread(hall.h - 2, piece.h, gap, pairs) {
            let offset = if heading.is_vertical() {
                square(inset, along + 1)
            } else {
                square(along + 1, inset)
            };
            let spot = Spot {
                rect: Rect::new(body.at() + offset, extent),
                facing,
            };
            let twin = room.space.mirrored(spot);
            if room.fits(task, spot) && room.fits(task, twin) {
                fitting.push([spot, twin]);
            }
        }
        if fitting.len() > best.len() {
            best = fitting;
        }
    }
    for pair in best {
        room.try_pair(task, pair, None);
    }
}

/// A runner down the middle, as far as it can go in one length.
pub fn down_aisle(room: &mut Furnisher, task: Task) {
    let (body, heading) = (room.space.body, room.space.heading);
    let start = room
        .head()
        .map_or(body, |piece| piece.rect())
        .adjoining(heading, size(1, 1))
        .at();
    let line =
        (1..=body.size().facing(heading).h).map(|count| start.steps(heading.opposite(), count));
    let run: Vec<Square> = line
        .skip_while(|&at| !room.grid.is_empty(at))
        .take_while(|&at| room.grid.is_empty(at))
        .collect();
    if run.len() >= SHORTEST_RUNNER && !room.space.points_at_secret(Rect::of(start), heading) {
        room.put(
            task,
            Spot {
                rect: Rect::around(run),
                facing: heading.opposite(),
            },
            None,
        );
    }
}

pub fn scattered(room: &mut Furnisher, task: Task, count: usize) {
    for _ in 0..count {
        let (facing, salt) = (*room.rng.pick(&Direction::ALL), room.rng.bits());
        let mut spots = room.spots(task, facing);
        spots.extend(room.spots(task, facing.right()));
        room.put_best(task, &spots, None, |room, spot| {
            let is_crowded = Direction::ALL
                .into_iter()
                .any(|side| !room.grid.free.covers(spot.rect.beyond(side)));
            spot.whim(salt, 16) + CROWDED_COST * i32::from(is_crowded)
        });
    }
}

/// Where each of `count` things starts when they are centred in a length, `gap` apart; none if they
/// do not fit. The middle gap takes an odd square, which keeps the row symmetrical.
fn spread(length: i32, thing: i32, gap: i32, count: i32) -> impl Iterator<Item = i32> + Clone {
    let slack = length - count * thing - (count - 1) * gap;
    let odd_square = if count % 2 == 0 { slack % 2 } else { 0 };
    let fitting = if slack >= 0 { count } else { 0 };
    (0..fitting).map(move |index| {
        slack / 2 + index * (thing + gap) + if index >= count / 2 { odd_square } else { 0 }
    })
}
