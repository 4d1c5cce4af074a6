//! Lines furniture up with a wall that does not follow the grid.

use crate::model::dungeon::Furniture;
use crate::util::geometry::{Point, outline};

/// The most steps of [`Furniture::TURN_STEP`] by which a piece is turned.
const MOST_TURN_STEPS: f32 = 5.0;
/// The most that a piece slides along each axis, in squares. At a half, it would count as standing
/// between squares, and so as taking none.
const MOST_NUDGE: f32 = 0.49;
/// If the room's outline is more than this many squares away, the piece's wall is one inside the
/// room, such as a screen, and the piece is left as it is.
const FURTHEST_WALL: f32 = 0.9;
/// Two points on a wall that are closer together than this do not show which way it runs.
const SHORTEST_SPAN: f32 = 0.2;
/// A piece rests on the wall at two points, which are this share of its width in from its ends.
const CONTACT_INSET: f32 = 0.15;

/// Turns and slides a piece that is one square deep, so that its back follows a curved, slanted or
/// rough `wall`. This changes only how it is drawn, and not the squares that it takes.
pub fn align_with_wall(piece: &mut Furniture, wall: &[Point]) {
    let rect = piece.rect();
    let back = piece.facing.opposite();
    // Corners and directions are both listed clockwise, so these are the two ends of its back.
    let back_start = rect.corners()[back as usize].corner();
    let back_end = rect.corners()[back.right() as usize].corner();
    let first_contact = nearest_point_on_wall(wall, back_start.lerp(back_end, CONTACT_INSET));
    let second_contact =
        nearest_point_on_wall(wall, back_start.lerp(back_end, 1.0 - CONTACT_INSET));
    let (Some(first), Some(second)) = (first_contact, second_contact) else {
        return;
    };
    if first.distance(second) < SHORTEST_SPAN {
        return;
    }

    let into_room = (second - first).normalize().perp();
    let degrees = piece.facing.vector().angle_to(into_room).to_degrees();
    let turn_steps = (degrees / f32::from(Furniture::TURN_STEP)).round();
    piece.turn = turn_steps.clamp(-MOST_TURN_STEPS, MOST_TURN_STEPS) as i8 * Furniture::TURN_STEP;

    let wanted_centre = first.midpoint(second) + into_room / 2.0;
    let slide = wanted_centre - rect.centre();
    piece.nudge = [nudge_in_hundredths(slide.x), nudge_in_hundredths(slide.y)];
}

/// Returns a distance in squares as the hundredths of a square that a piece stores, limited so that
/// the piece stays on its own squares.
fn nudge_in_hundredths(squares: f32) -> i8 {
    (squares.clamp(-MOST_NUDGE, MOST_NUDGE) * 100.0).round() as i8
}

/// Returns the point on a room's `wall` that is nearest to `point`, or `None` if the wall is not close
/// by.
fn nearest_point_on_wall(wall: &[Point], point: Point) -> Option<Point> {
    // A cave's wall has hundreds of sides, and most are ruled out by their bounding boxes.
    let nearby_sides = outline::sides(wall).filter(|&[from, to]| {
        let nearest_in_box = point.clamp(from.min(to), from.max(to));
        nearest_in_box.distance_squared(point) < 1.0
    });
    let nearest = nearby_sides
        .map(|side| outline::nearest_on(side, point))
        .min_by(|a, b| {
            a.distance_squared(point)
                .total_cmp(&b.distance_squared(point))
        })?;
    (nearest.distance(point) <= FURTHEST_WALL).then_some(nearest)
}
