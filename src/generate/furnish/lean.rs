//! Furniture against a wall that does not follow the grid.

use crate::model::dungeon::Furniture;
use crate::util::geometry::{Point, outline};

const MOST_STEPS: f32 = 5.0;
/// In squares. At a half, a piece would count as standing between squares, and take none.
const MOST_NUDGE: f32 = 0.49;
/// A wall that is further off is one of the room's own inside, such as a screen, and no part of its outline.
const FURTHEST_WALL: f32 = 0.9;
/// Two points of wall that are closer than this give no direction.
const SHORTEST_SPAN: f32 = 0.2;
/// How far in from each end of its back a piece rests on the wall.
const FOOT: f32 = 0.15;

/// Turns and slides a piece so that its back follows a curved, slanted or rough wall.
pub fn lean_on_wall(piece: &mut Furniture, wall: &[Point]) {
    let (rect, back) = (piece.rect(), piece.facing.opposite());
    let [from, to] = [back, back.right()].map(|side| rect.corners()[side as usize].corner());
    let feet = [FOOT, 1.0 - FOOT].map(|share| nearest_wall(wall, from.lerp(to, share)));
    let [Some(left), Some(right)] = feet else {
        return;
    };
    if left.distance(right) < SHORTEST_SPAN {
        return;
    }
    let inward = (right - left).normalize().perp();
    let steps =
        piece.facing.vector().angle_to(inward).to_degrees() / f32::from(Furniture::TURN_STEP);
    piece.turn = steps.round().clamp(-MOST_STEPS, MOST_STEPS) as i8 * Furniture::TURN_STEP;
    let nudge = left.midpoint(right) + inward / 2.0 - rect.centre();
    piece.nudge = nudge
        .to_array()
        .map(|axis| (axis.clamp(-MOST_NUDGE, MOST_NUDGE) * 100.0).round() as i8);
}

fn nearest_wall(wall: &[Point], at: Point) -> Option<Point> {
    let near = outline::sides(wall)
        .filter(|&[from, to]| at.clamp(from.min(to), from.max(to)).distance_squared(at) < 1.0);
    let points = near.map(|side| outline::nearest_on(side, at));
    let nearest = points.min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)));
    nearest.filter(|point| point.distance(at) <= FURTHEST_WALL)
}
