//! Turns sets of squares into the lines that walls follow.

use std::f32::consts::TAU;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::float::simplify::SimplifyShape;

use super::{Direction, Grid, Point, Rect, Square, square};

/// How far a rough wall stands out from its squares, at the least and at the most.
const LEAST_BULGE: f32 = 0.06;
const MOST_BULGE: f32 = 0.44;

/// The boundaries of some squares as loops of corners, one a square's side, with the squares on
/// the right hand. The outer boundary of the topmost square comes first.
pub fn boundaries(squares: &[Square]) -> Vec<Vec<Square>> {
    let inside = Grid::of(squares);
    let bounds = Rect::around(squares.iter().copied());
    let mut walked = Grid::<u8>::new(bounds);
    let mut loops = Vec::new();
    for start in bounds
        .squares()
        .filter(|&at| inside.get(at) && !inside.get(at.step(Direction::North)))
    {
        let (mut at, mut side) = (start, Direction::North);
        let mut corners = Vec::new();
        while walked.get(at) & 1 << side as u8 == 0 {
            walked.set(at, walked.get(at) | 1 << side as u8);
            corners.push(at.edge(side)[0]);
            let ahead = at.step(side.right());
            (at, side) = match (inside.get(ahead), inside.get(ahead.step(side))) {
                (false, _) => (at, side.right()),
                (true, false) => (ahead, side),
                (true, true) => (ahead.step(side), side.left()),
            };
        }
        if !corners.is_empty() {
            loops.push(corners);
        }
    }
    loops
}

/// Each item of a closed loop, between the ones before and after it.
fn with_neighbours<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 3]> + '_ {
    let last = ring.len().saturating_sub(1);
    (0..ring.len()).map(move |i| {
        [
            ring[if i == 0 { last } else { i - 1 }],
            ring[i],
            ring[if i == last { 0 } else { i + 1 }],
        ]
    })
}

/// Each side of a closed loop.
pub fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 2]> + '_ {
    with_neighbours(ring).map(|[_, from, to]| [from, to])
}

/// The built wall along a boundary. It cuts diagonally across each rock square that `is_sliver`.
pub fn built(boundary: &[Square], is_sliver: impl Fn(Square) -> bool) -> Vec<Point> {
    let cut_off = |[before, corner, after]: [Square; 3]| {
        let turns_left = Direction::of(after - corner) == Direction::of(corner - before).left();
        turns_left && is_sliver(square(before.x.min(after.x), before.y.min(after.y)))
    };
    let kept: Vec<Square> = with_neighbours(boundary)
        .filter(|&three| !cut_off(three))
        .map(|three| three[1])
        .collect();
    with_neighbours(&kept)
        .filter(|&[a, b, c]| b - a != c - b)
        .map(|[_, corner, _]| corner.corner())
        .collect()
}

/// A rough, rounded wall along a boundary. It strays less than half a square outward, so the
/// caves on either side of one square of rock never meet.
pub fn natural(boundary: &[Square]) -> Vec<Point> {
    let mut rough = Vec::with_capacity(boundary.len());
    for [from, to] in sides(boundary) {
        let outward = Direction::of(to - from).left().vector();
        let bulge = LEAST_BULGE + (MOST_BULGE - LEAST_BULGE) * (from + to).fraction(1);
        let near_middle = from
            .corner()
            .lerp(to.corner(), 0.3 + 0.4 * (from + to).fraction(2));
        rough.push(near_middle + outward * bulge);
    }
    rounded(&rough).into_iter().map(hundredths).collect()
}

/// A built wall with each of its diagonals swept into a curve, which makes an octagon a circle.
pub fn curved(ring: &[Point]) -> Vec<Point> {
    const LONGEST_SWEEP: f32 = 2.5;
    const POINTS_IN_SWEEP: u8 = 5;
    let mut curve: Vec<Point> = Vec::new();
    for [before, corner, after] in with_neighbours(ring) {
        let arms = [before - corner, after - corner];
        if arms.iter().all(|arm| arm.x == 0.0 || arm.y == 0.0) {
            curve.push(corner);
            continue;
        }
        let [from, to] = arms.map(|arm| corner + (arm / 2.0).clamp_length_max(LONGEST_SWEEP));
        for step in 0..=POINTS_IN_SWEEP {
            let along = f32::from(step) / f32::from(POINTS_IN_SWEEP);
            curve.push(hundredths(
                from.lerp(corner, along).lerp(corner.lerp(to, along), along),
            ));
        }
    }
    curve.dedup();
    curve
}

/// The wall of a circular room, round whichever of its squares lie outside the circle's bounds too.
pub fn round(bounds: Rect, squares: &[Square]) -> Vec<Point> {
    const POINTS: i32 = 48;
    // It is a little too wide for its bounds and is flattened against them, so that a doorway meets it squarely.
    const HALF_FLAT: f32 = 0.6;
    let [near, _, far, _] = bounds.corners().map(Square::corner);
    let circle = arc(
        bounds.centre(),
        (bounds.w as f32 / 2.0).hypot(HALF_FLAT),
        0.0,
        1.0,
        POINTS,
    );
    let mut shapes = vec![
        circle
            .map(|at| at.clamp(near, far).to_array())
            .collect::<Vec<_>>(),
    ];
    let outside = squares.iter().filter(|&&at| !bounds.contains(at));
    shapes.extend(outside.map(|&at| {
        Rect::of(at)
            .corners()
            .map(|corner| corner.corner().to_array())
            .to_vec()
    }));
    let whole = shapes
        .simplify_shape(FillRule::NonZero)
        .into_iter()
        .flatten()
        .max_by_key(Vec::len);
    whole
        .into_iter()
        .flatten()
        .map(|at| hundredths(at.into()))
        .collect()
}

/// Cuts every corner of a closed loop once (Chaikin's method).
pub fn rounded(ring: &[Point]) -> Vec<Point> {
    sides(ring)
        .flat_map(|[from, to]| [from.lerp(to, 0.25), from.lerp(to, 0.75)])
        .collect()
}

/// Points along a circle, clockwise from `start` through `sweep`, both in turns from the east.
pub fn arc(
    centre: Point,
    radius: f32,
    start: f32,
    sweep: f32,
    steps: i32,
) -> impl Iterator<Item = Point> {
    (0..steps).map(move |step| {
        centre + radius * Point::from_angle((start + sweep * step as f32 / steps as f32) * TAU)
    })
}

pub fn hundredths(point: Point) -> Point {
    // Adding zero turns a negative zero into the plain one.
    (point * 100.0).round() / 100.0 + 0.0
}

/// The point of a segment that is nearest to `point`.
pub fn nearest_on([from, to]: [Point; 2], point: Point) -> Point {
    let along = to - from;
    let share = (point - from).dot(along) / along.length_squared().max(1e-9);
    from + along * share.clamp(0.0, 1.0)
}

/// Whether a loop runs clockwise on the page.
pub fn is_clockwise(ring: &[Point]) -> bool {
    sides(ring)
        .map(|[a, b]| a.as_dvec2().perp_dot(b.as_dvec2()))
        .sum::<f64>()
        > 0.0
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
        let walls: Vec<_> = boundaries(&ring)
            .iter()
            .map(|boundary| built(boundary, |_| false))
            .collect();
        assert_eq!(
            walls[0],
            [[0.0, 0.0], [3.0, 0.0], [3.0, 3.0], [0.0, 3.0]].map(Point::from)
        );
        assert_eq!(
            walls
                .iter()
                .map(|wall| is_clockwise(wall))
                .collect::<Vec<_>>(),
            [true, false]
        );
    }

    #[test]
    fn a_sliver_is_cut_across() {
        let corner = [square(1, 0), square(0, 1), square(1, 1)];
        let wall = built(&boundaries(&corner)[0], |at| at == square(0, 0));
        assert_eq!(
            wall,
            [[1.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0], [0.0, 1.0]].map(Point::from)
        );
    }
}
