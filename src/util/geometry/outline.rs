//! Turns sets of squares into the lines that walls follow.

use std::f32::consts::TAU;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::{Direction, Grid, Point, Rect, Square, square};

/// How far a rough wall stands out from its squares, at the least and at the most.
const LEAST_BULGE: f32 = 0.06;
const MOST_BULGE: f32 = 0.44;
/// The salts that make a bulge's size and its position along its side vary independently.
const BULGE_SIZE_SALT: u32 = 1;
const BULGE_POSITION_SALT: u32 = 2;

/// Traces the edges of an area of squares. Returns a closed loop for the outside of each part of
/// it, and one for each hole. The first is the outside of the part that has the topmost square.
///
/// A loop lists every grid corner that it passes, one square apart, and has the area on its right.
pub fn boundaries(squares: &[Square]) -> Vec<Vec<Square>> {
    let inside = Grid::of(squares);
    let bounds = inside.bounds();
    let mut traced_sides = Grid::<u8>::new(bounds);
    let mut loops = Vec::new();
    for start in bounds.squares() {
        // Every loop runs along the north side of at least one square.
        let has_north_edge = inside.get(start) && !inside.get(start.step(Direction::North));
        if has_north_edge {
            let corners = trace_boundary(&inside, start, &mut traced_sides);
            if !corners.is_empty() {
                loops.push(corners);
            }
        }
    }
    loops
}

/// Follows the edge of the area `inside` all the way round from the north side of `start`, and
/// returns the corners that it passes. It returns none if that loop has been traced before.
///
/// `traced_sides` has a bit for each side of each square, which is set as that side is passed.
fn trace_boundary(inside: &Grid<bool>, start: Square, traced_sides: &mut Grid<u8>) -> Vec<Square> {
    let mut corners = Vec::new();
    let mut at = start;
    let mut side = Direction::North;
    loop {
        let side_bit = 1 << (side as u8);
        let traced = traced_sides.get(at);
        if traced & side_bit != 0 {
            return corners;
        }
        traced_sides.set(at, traced | side_bit);
        let [corner, _] = at.edge(side);
        corners.push(corner);

        let ahead = at.step(side.right());
        let ahead_and_outward = ahead.step(side);
        if !inside.get(ahead) {
            // The edge turns right, round the corner of this square.
            side = side.right();
        } else if inside.get(ahead_and_outward) {
            // The edge turns left, along the square that blocks its way.
            at = ahead_and_outward;
            side = side.left();
        } else {
            at = ahead;
        }
    }
}

/// Returns `[previous, item, next]` for each item of a closed loop, wrapping round at its ends.
fn with_neighbours<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 3]> + '_ {
    let last = ring.len().saturating_sub(1);
    (0..ring.len()).map(move |index| {
        let previous = if index == 0 { last } else { index - 1 };
        let next = if index == last { 0 } else { index + 1 };
        [ring[previous], ring[index], ring[next]]
    })
}

/// Returns the two ends of each side of a closed loop, ending with the side that closes it.
pub fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + '_ {
    with_neighbours(ring).map(|[_, from, to]| [from, to])
}

/// Returns the corners of a straight, built wall that follows one of the [`boundaries`] of an area.
///
/// Where the boundary bends round a square of rock for which `is_sliver` is true, the wall cuts
/// diagonally across that square instead.
pub fn built(boundary: &[Square], is_sliver: impl Fn(Square) -> bool) -> Vec<Point> {
    let mut uncut_corners = Vec::new();
    for [before, corner, after] in with_neighbours(boundary) {
        let turns_left = Direction::of(after - corner) == Direction::of(corner - before).left();
        let square_in_bend = square(before.x.min(after.x), before.y.min(after.y));
        let is_cut_off = turns_left && is_sliver(square_in_bend);
        if !is_cut_off {
            uncut_corners.push(corner);
        }
    }

    let mut wall = Vec::new();
    for [before, corner, after] in with_neighbours(&uncut_corners) {
        let runs_straight_on = corner - before == after - corner;
        if !runs_straight_on {
            wall.push(corner.corner());
        }
    }
    wall
}

/// Returns a rough, rounded cave wall that follows one of the [`boundaries`] of an area.
///
/// It bulges less than half a square outward, so the caves on either side of one square of rock
/// never meet. The bulges depend only on position, so the same wall is always drawn the same way.
pub fn natural(boundary: &[Square]) -> Vec<Point> {
    let mut rough = Vec::with_capacity(boundary.len());
    for [from, to] in sides(boundary) {
        // No two sides on the grid have the same sum of ends.
        let side_id = from + to;
        let bulge = LEAST_BULGE + (MOST_BULGE - LEAST_BULGE) * side_id.fraction(BULGE_SIZE_SALT);
        // The bulge peaks between 30% and 70% of the way along the side.
        let along = 0.3 + 0.4 * side_id.fraction(BULGE_POSITION_SALT);
        let foot = from.corner().lerp(to.corner(), along);
        let outward = Direction::of(to - from).left().vector();
        rough.push(foot + outward * bulge);
    }
    rounded(&rough).into_iter().map(hundredths).collect()
}

/// Returns a wall in which each corner next to a diagonal is replaced by a curve, so that an
/// octagon becomes a circle. Corners between horizontal and vertical sides stay sharp.
pub fn curved(ring: &[Point]) -> Vec<Point> {
    /// A curve starts halfway along a side, but no more than this many squares from its corner.
    const LONGEST_REACH: f32 = 2.5;
    const SEGMENTS_IN_CURVE: u8 = 5;
    let is_diagonal = |side: Point| side.x != 0.0 && side.y != 0.0;

    let mut wall: Vec<Point> = Vec::new();
    for [before, corner, after] in with_neighbours(ring) {
        let backward = before - corner;
        let forward = after - corner;
        if !is_diagonal(backward) && !is_diagonal(forward) {
            wall.push(corner);
            continue;
        }
        let start = corner + (backward / 2.0).clamp_length_max(LONGEST_REACH);
        let end = corner + (forward / 2.0).clamp_length_max(LONGEST_REACH);
        for step in 0..=SEGMENTS_IN_CURVE {
            let along = f32::from(step) / f32::from(SEGMENTS_IN_CURVE);
            wall.push(hundredths(quadratic_bezier(start, corner, end, along)));
        }
    }
    wall.dedup();
    wall
}

/// Returns the point a fraction `along` the curve from `start` to `end` that bends to `control`.
fn quadratic_bezier(start: Point, control: Point, end: Point, along: f32) -> Point {
    let on_first_leg = start.lerp(control, along);
    let on_second_leg = control.lerp(end, along);
    on_first_leg.lerp(on_second_leg, along)
}

/// Returns the wall of a circular room that fills `bounds`. The wall also goes round any of the
/// room's `squares` that stick out of those bounds.
pub fn round(bounds: Rect, squares: &[Square]) -> Vec<Point> {
    let mut shapes = vec![flattened_circle(bounds)];
    for &at in squares {
        if !bounds.contains(at) {
            let corners = Rect::of(at).corners();
            shapes.push(corners.map(|corner| corner.corner().to_array()).to_vec());
        }
    }
    // The union may have holes and separate parts. The wall is its loop with the most points.
    let union = shapes.simplify_shape(FillRule::NonZero);
    let loops = union.into_iter().flatten();
    let wall = loops.max_by_key(Vec::len).unwrap_or_default();
    wall.into_iter().map(|at| hundredths(at.into())).collect()
}

/// Returns the points of a circle that is a little too wide for `bounds`, and is flattened where it
/// touches them. A doorway then meets the wall of a circular room squarely.
fn flattened_circle(bounds: Rect) -> Vec<[f32; 2]> {
    const POINTS_IN_CIRCLE: i32 = 48;
    /// Half the length of each flat stretch, in squares.
    const HALF_FLAT: f32 = 0.6;
    let [top_left, _, bottom_right, _] = bounds.corners().map(Square::corner);
    let radius = (bounds.w as f32 / 2.0).hypot(HALF_FLAT);
    arc(bounds.centre(), radius, 0.0, 1.0, POINTS_IN_CIRCLE)
        .map(|at| at.clamp(top_left, bottom_right).to_array())
        .collect()
}

/// Smooths a closed loop by cutting off each of its corners once, which is Chaikin's method.
pub fn rounded(ring: &[Point]) -> Vec<Point> {
    sides(ring)
        .flat_map(|[from, to]| [from.lerp(to, 0.25), from.lerp(to, 0.75)])
        .collect()
}

/// Returns `steps` evenly spaced points on an arc, leaving out the point at its very end.
///
/// The arc begins `start` turns clockwise from the east, and runs on clockwise for `sweep` turns.
pub fn arc(
    centre: Point,
    radius: f32,
    start: f32,
    sweep: f32,
    steps: i32,
) -> impl Iterator<Item = Point> {
    (0..steps).map(move |step| {
        let turns = start + sweep * step as f32 / steps as f32;
        centre + radius * Point::from_angle(turns * TAU)
    })
}

/// Rounds a point to the nearest hundredth of a square, which keeps its numbers short in a file.
pub fn hundredths(point: Point) -> Point {
    // Adding zero turns a negative zero into the plain one.
    (point * 100.0).round() / 100.0 + 0.0
}

/// Returns the point on a line segment that is nearest to `point`.
pub fn nearest_on([from, to]: [Point; 2], point: Point) -> Point {
    let segment = to - from;
    // The lower limit avoids a division by zero when the two ends are the same.
    let length_squared = segment.length_squared().max(1e-9);
    let along = (point - from).dot(segment) / length_squared;
    from + segment * along.clamp(0.0, 1.0)
}

/// Returns whether a closed loop runs clockwise as it is seen on the page, where `y` points down.
pub fn is_clockwise(ring: &[Point]) -> bool {
    // The sum of many large products needs more precision than a point has.
    let mut twice_signed_area = 0.0;
    for [from, to] in sides(ring) {
        twice_signed_area +=
            f64::from(from.x) * f64::from(to.y) - f64::from(from.y) * f64::from(to.x);
    }
    twice_signed_area > 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::geometry::size;

    #[test]
    fn a_ring_of_squares_has_an_outer_wall_and_a_hole() {
        let ring: Vec<Square> = Rect::new(square(0, 0), size(3, 3))
            .squares()
            .filter(|&at| at != square(1, 1))
            .collect();
        let walls: Vec<Vec<Point>> = boundaries(&ring)
            .iter()
            .map(|boundary| built(boundary, |_| false))
            .collect();

        let [outer_wall, hole] = &walls[..] else {
            panic!("expected two walls, not {walls:?}");
        };
        let outer_corners = [[0.0, 0.0], [3.0, 0.0], [3.0, 3.0], [0.0, 3.0]];
        assert_eq!(*outer_wall, outer_corners.map(Point::from));
        assert!(is_clockwise(outer_wall));
        assert!(!is_clockwise(hole));
    }

    #[test]
    fn a_sliver_is_cut_across() {
        let l_shape = [square(1, 0), square(0, 1), square(1, 1)];
        let wall = built(&boundaries(&l_shape)[0], |at| at == square(0, 0));
        assert_eq!(
            wall,
            [[1.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0], [0.0, 1.0]].map(Point::from)
        );
    }
}
