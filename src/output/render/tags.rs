//! Chooses where each kind of furniture gets its lettered tag on a close-up.
//!
//! Every square that touches a piece of that kind is a possible place, and is given a cost for what
//! a tag there would hide and for how easily it could be misread. The kinds choose in turn, and
//! each takes its cheapest place, counting also how close that is to the tags already placed.

use super::clutter::{Clutter, clutter_in};
use crate::content::{Art, PieceBody};
use crate::model::dungeon::{Furniture, FurnitureGroup};
use crate::util::geometry::{Direction, Grid, Point, Square};
use crate::view::RoomView;

/// How far a tag is moved from the middle of its square toward its piece, in squares.
const USUAL_SHIFT: f32 = 0.38;
/// A tag goes further toward a large rug, because a rug can be written on.
const SHIFT_TO_RUG: f32 = 0.6;
/// What hangs on a wall fills only the back of its square, so its tag can go in the front of it.
const SHIFT_TO_HANGING: f32 = 0.8;
/// A rug of up to this many squares is too small to be written on.
const SMALL_RUG_AREA: i32 = 2;

/// The cost of lying right on another tag. It falls to nothing at a distance of one square.
const CROWDING_COST: f32 = 40.0;
/// The cost of each object beside a tag's square, since the tag could be taken to mean any of them.
const AMBIGUITY_COST: i32 = 2;
const NOT_IN_FRONT_COST: i32 = 1;

/// The letters of one kind of furniture, and where they go.
pub struct FurnitureTag {
    pub letters: String,
    /// The middle of the tag, in squares.
    pub at: Point,
}

/// A place where a tag could go.
struct TagPlace {
    /// The middle of the tag, in squares.
    at: Point,
    /// How bad the place is, leaving other tags aside.
    cost: i32,
}

/// Returns a tag for each kind of furniture in a room. Each touches one piece of its kind, where it
/// hides little and keeps clear of the other tags.
pub fn place_tags(art: &Art, room: &RoomView) -> Vec<FurnitureTag> {
    let clutter = clutter_in(room);
    let mut tags = Vec::new();
    for group in FurnitureGroup::all(&room.furniture) {
        let mut places = Vec::new();
        for piece in &group.pieces {
            for side in Direction::ALL {
                for beside in piece.rect().beyond(side).squares() {
                    places.push(rate_tag_place(art, &clutter, piece, side, beside));
                }
            }
        }
        let best = places
            .iter()
            .min_by_key(|place| place.cost + crowding_cost(&tags, place.at));
        if let Some(best) = best {
            tags.push(FurnitureTag {
                letters: group.tag,
                at: best.at,
            });
        }
    }
    tags
}

/// Returns exactly where a piece's tag would be drawn from the square `beside`, which touches one
/// `side` of the piece, and how bad a place that is.
fn rate_tag_place(
    art: &Art,
    clutter: &Grid<Clutter>,
    piece: &Furniture,
    side: Direction,
    beside: Square,
) -> TagPlace {
    let is_in_front = side == piece.facing;
    let body = art.pieces.get(&piece.kind).map(|kind| kind.body);
    let (shift, hidden) = match body {
        Some(PieceBody::Hung) if is_in_front => (SHIFT_TO_HANGING, Clutter::BareFloor),
        Some(PieceBody::Flat) if piece.size.area() > SMALL_RUG_AREA => {
            // The tag lies across the rug's edge, so it hides what stands on either side of that.
            let on_rug = beside.step(side.opposite());
            (SHIFT_TO_RUG, clutter.get(beside).max(clutter.get(on_rug)))
        }
        _ => (USUAL_SHIFT, clutter.get(beside)),
    };

    let neighbours = beside.neighbours().into_iter();
    let objects_nearby = neighbours
        .filter(|&at| clutter.get(at) == Clutter::Object)
        .count();
    let mut cost = hiding_cost(hidden) + AMBIGUITY_COST * objects_nearby as i32;
    if !is_in_front {
        cost += NOT_IN_FRONT_COST;
    }

    // A piece may be drawn a little off its squares, and its tag follows it.
    let nudge = piece.centre() - piece.rect().centre();
    TagPlace {
        at: beside.centre() + nudge - side.vector() * shift,
        cost,
    }
}

/// Returns how bad it is for a furniture tag to hide what is on a square.
fn hiding_cost(hidden: Clutter) -> i32 {
    match hidden {
        Clutter::BareFloor => 0,
        Clutter::Flat => 3,
        Clutter::Wall => 12,
        Clutter::Object => 20,
    }
}

/// Returns how bad it is to put a tag at `at`, given the tags already placed. Each one that is less
/// than a square away adds to the cost, and the nearer it is, the more.
fn crowding_cost(placed: &[FurnitureTag], at: Point) -> i32 {
    let overlap: f32 = placed
        .iter()
        .map(|tag| (1.0 - tag.at.distance(at)).max(0.0))
        .sum();
    (CROWDING_COST * overlap) as i32
}
