//! Arranges furniture away from the walls: at the centre, in ranks, in a colonnade, down an aisle or
//! scattered about.

use itertools::iproduct;

use super::furnisher::Furnisher;
use super::room_shape::Spot;
use super::task::PlacementTask;
use crate::util::geometry::{Direction, Rect, Size, Square, size, square};

/// A long piece in the centre is turned to lie along its room if the two are this much at odds. The
/// measure is how much wider than deep one is, times how much deeper than wide the other is.
const LEAST_MISMATCH_TO_TURN: i32 = 4;

/// The most rows, and the most columns, in a block of ranks.
const MOST_RANKS: i32 = 5;
/// A block of ranks scores this for each piece in it, and loses this for each that does not fit.
const SCORE_PER_PIECE: i32 = 6;
const PENALTY_PER_HOLE: i32 = 2;
/// What a block loses for facing across the room. Pews must look toward its head, but tables and
/// things with no front may lie either way.
const SIDEWAYS_PEWS_PENALTY: i32 = 9;
const SIDEWAYS_PENALTY: i32 = 1;
/// The squares left between tables: one between their ends, and two rows of seats and a gangway
/// between their sides.
const GAPS_BETWEEN_TABLES: Size = size(1, 3);

/// The distances from the side walls at which a colonnade is tried, best first.
const COLONNADE_INSETS: [i32; 3] = [2, 1, 3];
/// The gaps between one pair of a colonnade and the next that are tried, best first.
const COLONNADE_GAPS: [i32; 2] = [2, 1];
/// The fewest squares between the two rows of a colonnade.
const NARROWEST_AISLE: i32 = 3;
/// A runner that would cover fewer squares than this is left out.
const SHORTEST_RUNNER: usize = 3;

/// The cost for a scattered piece that touches a wall or anything else.
const CROWDED_COST: i32 = 10;
/// A random amount below this is added to the cost of each spot for a scattered piece.
const SCATTER_JITTER: u32 = 16;

/// Puts one piece as near to the room's centre as it can go, clear of the walls. It faces the way in,
/// unless it is long and would then lie across a narrow room.
pub fn put_at_centre(furnisher: &mut Furnisher, task: PlacementTask) {
    let heading = furnisher.shape.heading;
    let toward_door = heading.opposite();
    let room_size = furnisher.shape.body.size().facing(toward_door);
    let piece_size = task.piece.size;
    let mismatch = (room_size.h - room_size.w) * (piece_size.w - piece_size.h);
    let facing = if mismatch >= LEAST_MISMATCH_TO_TURN {
        toward_door.right()
    } else {
        toward_door
    };

    let mut spots = furnisher.spots_facing(task, facing);
    spots.retain(|spot| !furnisher.shape.touches_wall(spot.rect));
    furnisher.put_on_cheapest(task, &spots, None, |furnisher, spot| {
        let offset = furnisher.shape.offset_from_middle(spot.rect, heading);
        // Being to one side shows more than being too near or too far.
        2 * offset.sideways.pow(2) + offset.ahead.pow(2)
    });
}

/// Puts up to `count` pieces in the fullest regular block that fits in the middle of the room, like
/// pews or dining tables. If they `have_seats` round them, it leaves space for those. If no block
/// fits, it puts one piece at the centre.
pub fn put_in_ranks(
    furnisher: &mut Furnisher,
    task: PlacementTask,
    count: usize,
    have_seats: bool,
) {
    let block = best_block(furnisher, task, count, have_seats);
    if block.is_empty() {
        put_at_centre(furnisher, task);
    }
    for spot in block {
        furnisher.try_put(task, spot, None);
    }
}

/// Tries blocks of every number of rows and columns, facing both along the room and across it, and
/// returns the spots of the best one that has at most `most_pieces`. Returns none if none is good.
fn best_block(
    furnisher: &Furnisher,
    task: PlacementTask,
    most_pieces: usize,
    have_seats: bool,
) -> Vec<Spot> {
    let heading = furnisher.shape.heading;
    let is_like_pew = task.piece.size.w > 1 && !have_seats;
    let sideways_penalty = if is_like_pew {
        SIDEWAYS_PEWS_PENALTY
    } else {
        SIDEWAYS_PENALTY
    };
    let mut best = Vec::new();
    let mut best_score = 0;
    for facing in [heading, heading.right()] {
        let facing_penalty = if facing == heading {
            0
        } else {
            sideways_penalty
        };
        let gaps = if have_seats {
            GAPS_BETWEEN_TABLES.facing(facing)
        } else {
            size(1, 1)
        };
        for (columns, rows) in iproduct!(1..=MOST_RANKS, 1..=MOST_RANKS) {
            let spots = block_spots(furnisher, task, facing, gaps, size(columns, rows));
            let piece_count = spots.len() as i32;
            let hole_count = columns * rows - piece_count;
            let score =
                SCORE_PER_PIECE * piece_count - PENALTY_PER_HOLE * hole_count - facing_penalty;
            if spots.len() <= most_pieces && score > best_score {
                best = spots;
                best_score = score;
            }
        }
    }
    best
}

/// Returns the spots of a block that is centred in the room, with `ranks` columns and rows and `gaps`
/// between them. It leaves out any spot that is taken or touches a wall.
fn block_spots(
    furnisher: &Furnisher,
    task: PlacementTask,
    facing: Direction,
    gaps: Size,
    ranks: Size,
) -> Vec<Spot> {
    let clear_of_walls = furnisher.shape.body.grown(-1);
    let footprint = task.piece.size.facing(facing);
    let mut spots = Vec::new();
    for y in centred_positions(clear_of_walls.h, footprint.h, gaps.h, ranks.h) {
        for x in centred_positions(clear_of_walls.w, footprint.w, gaps.w, ranks.w) {
            let rect = Rect::new(clear_of_walls.at() + square(x, y), footprint);
            let spot = Spot { rect, facing };
            if furnisher.fits(task, spot) && !furnisher.shape.touches_wall(rect) {
                spots.push(spot);
            }
        }
    }
    spots
}

/// Puts about `count` pieces in mirrored pairs down the length of the room, with an aisle between
/// them, as pillars stand. It uses whichever spacing fits the most pairs.
pub fn put_in_colonnade(furnisher: &mut Furnisher, task: PlacementTask, count: usize) {
    let most_pairs = (count as i32 / 2).max(1);
    let mut best = Vec::new();
    for (inset, pair_count, gap) in iproduct!(COLONNADE_INSETS, 1..=most_pairs, COLONNADE_GAPS) {
        let pairs = colonnade_pairs(furnisher, task, inset, pair_count, gap);
        if pairs.len() > best.len() {
            best = pairs;
        }
    }
    for pair in best {
        furnisher.try_put_pair(task, pair, None);
    }
}

/// Returns the pairs of spots that are free in a colonnade of `pair_count` pairs, which are `inset`
/// squares from the side walls and `gap` apart. Returns none if its aisle would be too narrow.
fn colonnade_pairs(
    furnisher: &Furnisher,
    task: PlacementTask,
    inset: i32,
    pair_count: i32,
    gap: i32,
) -> Vec<[Spot; 2]> {
    let shape = &furnisher.shape;
    let runs_north_south = shape.heading.is_vertical();
    // The first of each pair is on the west or north side, and faces its twin across the aisle.
    let facing = if runs_north_south {
        Direction::East
    } else {
        Direction::South
    };
    let footprint = task.piece.size.facing(facing);
    // These two sizes are as seen from the way in, so `w` is across the room and `h` is along it.
    let room_size = shape.body.size().facing(shape.heading);
    let piece_size = footprint.facing(shape.heading);

    let mut pairs = Vec::new();
    let aisle_width = room_size.w - 2 * (inset + piece_size.w);
    if aisle_width < NARROWEST_AISLE {
        return pairs;
    }
    // One square stays clear at each end of the room.
    for position in centred_positions(room_size.h - 2, piece_size.h, gap, pair_count) {
        let along = position + 1;
        let offset = if runs_north_south {
            square(inset, along)
        } else {
            square(along, inset)
        };
        let spot = Spot {
            rect: Rect::new(shape.body.at() + offset, footprint),
            facing,
        };
        let twin = shape.mirrored(spot);
        if furnisher.fits(task, spot) && furnisher.fits(task, twin) {
            pairs.push([spot, twin]);
        }
    }
    pairs
}

/// Lays a runner from the head of the room toward the way in, as far as it can go in one length. It
/// lays none if that would be very short, or would point at a secret door.
pub fn put_down_aisle(furnisher: &mut Furnisher, task: PlacementTask) {
    let heading = furnisher.shape.heading;
    let toward_door = heading.opposite();
    let body = furnisher.shape.body;
    let head = furnisher.head_piece().map_or(body, |piece| piece.rect());
    let behind_head = head.adjoining(heading, size(1, 1)).at();

    let room_length = body.size().facing(heading).h;
    let centre_line = (1..=room_length).map(|count| behind_head.steps(toward_door, count));
    let runner: Vec<Square> = centre_line
        .skip_while(|&at| !furnisher.occupancy.is_empty(at))
        .take_while(|&at| furnisher.occupancy.is_empty(at))
        .collect();
    let points_at_secret_door = furnisher
        .shape
        .points_at_secret_door(Rect::of(behind_head), heading);
    if runner.len() >= SHORTEST_RUNNER && !points_at_secret_door {
        let spot = Spot {
            rect: Rect::around(runner),
            facing: toward_door,
        };
        furnisher.put(task, spot, None);
    }
}

/// Puts up to `count` pieces at random about the room, facing random ways. They prefer spots that
/// have free floor on every side.
pub fn put_scattered(furnisher: &mut Furnisher, task: PlacementTask, count: usize) {
    for _ in 0..count {
        let facing = *furnisher.rng.pick(&Direction::ALL);
        let jitter_salt = furnisher.rng.bits();
        // A long piece may fit only when it is turned.
        let mut spots = furnisher.spots_facing(task, facing);
        spots.extend(furnisher.spots_facing(task, facing.right()));
        furnisher.put_on_cheapest(task, &spots, None, |furnisher, spot| {
            let is_free_on = |side| furnisher.occupancy.free.covers(spot.rect.beyond(side));
            let stands_clear = Direction::ALL.into_iter().all(is_free_on);
            let crowding_cost = if stands_clear { 0 } else { CROWDED_COST };
            spot.jitter(jitter_salt, SCATTER_JITTER) + crowding_cost
        });
    }
}

/// Returns where each of `count` things starts, when they are `gap` apart and centred in a line of
/// `length` squares. Returns no positions if they do not fit.
fn centred_positions(
    length: i32,
    thing_length: i32,
    gap: i32,
    count: i32,
) -> impl Iterator<Item = i32> {
    let slack = length - count * thing_length - (count - 1) * gap;
    let fitting_count = if slack >= 0 { count } else { 0 };
    // If there is a gap in the very middle, it takes any odd square, which keeps the row symmetrical.
    let extra_in_middle = if count % 2 == 0 { slack % 2 } else { 0 };
    (0..fitting_count).map(move |index| {
        let position = slack / 2 + index * (thing_length + gap);
        let is_past_middle = index >= count / 2;
        if is_past_middle {
            position + extra_in_middle
        } else {
            position
        }
    })
}
