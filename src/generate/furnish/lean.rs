//! Furniture against a wall that does not follow the grid.

use super::TURN_STEP;
use crate::dungeon::Furniture;
use crate::geometry::Point;
use crate::outline;

/// Turns and slides a piece so that its back follows a curved, slanted or rough wall.
pub fn lean_on_wall(piece: &mut Furniture, wall: &[Point]) {
    let (rect, back) = (piece.rect(), piece.facing.opposite());
    let corners = [back, back.right()].map(|side| rect.corners()[side as usize].corner());
    let inward = piece.facing.unit().corner();
    let nearest = |share: f32| {
        let along = outline::between(corners[0], corners[1], share);
        let is_near = |[from, to]: &[Point; 2]| {
            (0..2).all(|axis| {
                from[axis].min(to[axis]) < along[axis] + 1.0 && from[axis].max(to[axis]) > along[axis] - 1.0
            })
        };
        let points = outline::sides(wall).filter(is_near).map(|side| outline::nearest_on(side, along));
        points.map(|point| (outline::distance(point, along), point)).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let (Some((left_gap, left)), Some((right_gap, right))) = (nearest(0.15), nearest(0.85)) else { return };
    let span = outline::distance(left, right);
    // A wall of the room's own inside, such as a screen, is no part of its outline.
    if left_gap.max(right_gap) > 0.9 || span < 0.2 {
        return;
    }
    let normal = [(left[1] - right[1]) / span, (right[0] - left[0]) / span];
    let angle =
        libm::atan2f(inward[0] * normal[1] - inward[1] * normal[0], inward[0] * normal[0] + inward[1] * normal[1]);
    let (middle, centre) = (outline::between(left, right, 0.5), rect.centre());
    piece.turn = ((angle.to_degrees() / TURN_STEP).round().clamp(-5.0, 5.0) * TURN_STEP) as i8;
    piece.nudge = [0, 1]
        .map(|axis| ((middle[axis] + normal[axis] / 2.0 - centre[axis]) * 100.0).round().clamp(-60.0, 60.0) as i8);
}
