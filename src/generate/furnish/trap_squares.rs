//! Finds squares for a room's traps: on its floor, in its walls, or on a piece of its furniture.

use super::furnisher::Furnisher;
use crate::content::Pattern;
use crate::model::dungeon::Floor;
use crate::util::geometry::{Rect, Square};

/// Takes up to `most` free squares of dry floor for traps, each as near as it can be to a mark of the
/// `pattern`, and returns them.
pub fn floor_trap_squares(
    furnisher: &mut Furnisher,
    pattern: &Pattern,
    most: usize,
) -> Vec<Square> {
    let shape = &furnisher.shape;
    let occupancy = &mut furnisher.occupancy;
    occupancy
        .free
        .remove_squares(shape.room.water.iter().copied());
    let mut squares = Vec::new();
    for mark in pattern.over(shape.body).take(most) {
        if let Some(at) = occupancy.claim_nearest(shape, 1, Rect::of(mark).twice_centre()) {
            squares.push(at);
        }
    }
    squares
}

/// Returns up to `most` squares of wall for traps, each as near as it can be to a mark of the
/// `pattern`. Each has free floor of this room before it, and is the wall of nothing else.
pub fn wall_trap_squares(
    furnisher: &Furnisher,
    floor: &Floor,
    pattern: &Pattern,
    most: usize,
) -> Vec<Square> {
    let mut candidates = Vec::new();
    for &at in &furnisher.shape.room.squares {
        if furnisher.occupancy.free.contains(at) {
            let neighbours = at.neighbours().into_iter();
            candidates.extend(neighbours.filter(|&next| is_wall_with_one_face(floor, next)));
        }
    }
    let mut squares = Vec::new();
    for mark in pattern.over(furnisher.shape.body).take(most) {
        let nearest = (0..candidates.len()).min_by_key(|&index| candidates[index].distance(mark));
        if let Some(index) = nearest {
            squares.push(candidates.swap_remove(index));
        }
    }
    squares
}

/// Returns whether a square is rock with open floor on just one side, so that it is clear which way a
/// trap in it points.
fn is_wall_with_one_face(floor: &Floor, at: Square) -> bool {
    let open_sides = at
        .neighbours()
        .into_iter()
        .filter(|&next| floor.is_open(next));
    !floor.is_open(at) && open_sides.count() == 1
}

/// Returns the square of the piece of furniture that is most worth trapping: the first strongbox, or
/// else the first solid piece that could hold treasure. Returns `None` if the room has neither.
pub fn container_to_trap(furnisher: &Furnisher) -> Option<Square> {
    let mut first_container = None;
    for piece in furnisher
        .pieces()
        .filter(|piece| piece.blocks && !piece.built_in)
    {
        if let Some(kind) = furnisher.content.pieces.get(&piece.kind)
            && kind.stash.is_some()
        {
            if kind.strongbox {
                return Some(piece.at);
            }
            first_container.get_or_insert(piece.at);
        }
    }
    first_container
}
