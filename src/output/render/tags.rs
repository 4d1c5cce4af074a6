//! Where each kind of furniture gets its letter on a close-up.

use super::cover::{Cover, cover};
use crate::content::{Art, PieceBody};
use crate::model::dungeon::{Furniture, FurnitureGroup};
use crate::util::geometry::{Direction, Grid, Point, Square};
use crate::view::RoomView;

/// How far a tag is drawn from the middle of its square toward its piece. What hangs on a wall fills
/// only the back of its own square, and a rug can be written on.
const REACH: f32 = 0.38;
const REACH_TO_RUG: f32 = 0.6;
const REACH_TO_HANGING: f32 = 0.8;

/// What a place costs: for what it hides, for touching another tag, for each other piece that it
/// could be taken to mean, and for not being in front.
const HIDING_COSTS: [i32; 4] = [0, 3, 12, 20];
const CROWDING_COST: f32 = 40.0;
const AMBIGUITY_COST: i32 = 2;
const SIDE_COST: i32 = 1;

/// Each tag touches a piece of its kind from a free square, as far from other tags as it can.
pub fn tags(art: &Art, room: &RoomView) -> Vec<(String, Point)> {
    let cover = cover(room);
    let mut tags: Vec<(String, Point)> = Vec::new();
    for group in FurnitureGroup::all(&room.furniture) {
        let mut candidates = Vec::new();
        for piece in &group.pieces {
            for side in Direction::ALL {
                candidates.extend(
                    piece
                        .rect()
                        .beyond(side)
                        .squares()
                        .map(|at| candidate(art, &cover, piece, side, at)),
                );
            }
        }
        let best = candidates
            .into_iter()
            .min_by_key(|&(cost, at)| cost + crowding(&tags, at));
        tags.extend(best.map(|(_, at)| (group.tag, at)));
    }
    tags
}

/// The cost and the point of a tag on the square `at`, which is to one `side` of a piece.
fn candidate(
    art: &Art,
    cover: &Grid<Cover>,
    piece: &Furniture,
    side: Direction,
    at: Square,
) -> (i32, Point) {
    let (reach, hidden) = match art.pieces.get(&piece.kind).map(|kind| kind.body) {
        Some(PieceBody::Hung) if side == piece.facing => (REACH_TO_HANGING, Cover::Nothing),
        Some(PieceBody::Flat) if piece.size.area() > 2 => (
            REACH_TO_RUG,
            cover.get(at).max(cover.get(at.step(side.opposite()))),
        ),
        _ => (REACH, cover.get(at)),
    };
    let rivals = at
        .neighbours()
        .into_iter()
        .filter(|&next| cover.get(next) == Cover::Something)
        .count() as i32;
    let cost = HIDING_COSTS[hidden as usize]
        + AMBIGUITY_COST * rivals
        + SIDE_COST * i32::from(side != piece.facing);
    let nudge = piece.centre() - piece.rect().centre();
    (cost, at.centre() + nudge - side.vector() * reach)
}

fn crowding(tags: &[(String, Point)], at: Point) -> i32 {
    let overlap: f32 = tags
        .iter()
        .map(|(_, other)| (1.0 - other.distance(at)).max(0.0))
        .sum();
    (CROWDING_COST * overlap) as i32
}
