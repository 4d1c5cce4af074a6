//! Turns sets of squares into the lines that walls follow.

use crate::geometry::{Direction, Grid, Point, Rect, Square, square};

/// The boundaries of some squares as loops of corners, one a square's side, with the squares on
/// the right hand. The outer boundary of the topmost square comes first.
pub fn boundaries(squares: &[Square]) -> Vec<Vec<Square>> {
    let inside = Grid::of(squares);
    let bounds = Rect::around(squares.iter().copied());
    let mut walked = Grid::<u8>::new(bounds);
    let mut loops = Vec::new();
    for start in bounds.squares().filter(|&at| inside.get(at) && !inside.get(at.step(Direction::North))) {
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
    (0..ring.len())
        .map(move |i| [ring[if i == 0 { last } else { i - 1 }], ring[i], ring[if i == last { 0 } else { i + 1 }]])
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
    let kept: Vec<Square> = with_neighbours(boundary).filter(|&three| !cut_off(three)).map(|three| three[1]).collect();
    with_neighbours(&kept).filter(|&[a, b, c]| b - a != c - b).map(|[_, corner, _]| corner.corner()).collect()
}

/// A rough, rounded wall along a boundary. It strays less than half a square outward, so the
/// caves on either side of one square of rock never meet.
pub fn natural(boundary: &[Square]) -> Vec<Point> {
    let rough: Vec<Point> = sides(boundary)
        .map(|[from, to]| {
            let outward = Direction::of(to - from).left().unit().corner();
            let bulge = 0.06 + 0.38 * (from + to).fraction(1);
            let middle = between(from.corner(), to.corner(), 0.3 + 0.4 * (from + to).fraction(2));
            [middle[0] + outward[0] * bulge, middle[1] + outward[1] * bulge]
        })
        .collect();
    rounded(&rough).into_iter().map(hundredths).collect()
}

/// Cuts every corner of a closed loop once (Chaikin's method).
pub fn rounded(ring: &[Point]) -> Vec<Point> {
    sides(ring).flat_map(|[from, to]| [between(from, to, 0.25), between(from, to, 0.75)]).collect()
}

/// Points along a circle, clockwise from `start` through `sweep`, both in turns from the east.
pub fn arc([x, y]: Point, radius: f32, start: f32, sweep: f32, steps: i32) -> impl Iterator<Item = Point> {
    (0..steps).map(move |step| {
        // libm gives the same bits on every platform, which the standard library does not promise.
        let (sin, cos) = libm::sincosf((start + sweep * step as f32 / steps as f32) * std::f32::consts::TAU);
        [x + radius * cos, y + radius * sin]
    })
}

pub fn hundredths(point: Point) -> Point {
    // Adding zero turns a negative zero into the plain one.
    point.map(|value| (value * 100.0).round() / 100.0 + 0.0)
}

pub fn between(from: Point, to: Point, share: f32) -> Point {
    [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share]
}

pub fn distance(a: Point, b: Point) -> f32 {
    let (x, y) = (a[0] - b[0], a[1] - b[1]);
    (x * x + y * y).sqrt()
}

/// The point of a segment that is nearest to `point`.
pub fn nearest_on([from, to]: [Point; 2], point: Point) -> Point {
    let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
    let share = ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) / (dx * dx + dy * dy).max(1e-9);
    between(from, to, share.clamp(0.0, 1.0))
}

/// Whether a loop runs clockwise on the page.
pub fn is_clockwise(ring: &[Point]) -> bool {
    sides(ring).map(|[a, b]| f64::from(a[0]) * f64::from(b[1]) - f64::from(b[0]) * f64::from(a[1])).sum::<f64>() > 0.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::size;

    #[test]
    fn a_ring_of_squares_has_an_outer_wall_and_a_hole() {
        let ring: Vec<Square> =
            Rect::new(square(0, 0), size(3, 3)).squares().filter(|&at| at != square(1, 1)).collect();
        let walls: Vec<_> = boundaries(&ring).iter().map(|boundary| built(boundary, |_| false)).collect();
        assert_eq!(walls[0], [[0.0, 0.0], [3.0, 0.0], [3.0, 3.0], [0.0, 3.0]]);
        assert_eq!(walls.iter().map(|wall| is_clockwise(wall)).collect::<Vec<_>>(), [true, false]);
    }

    #[test]
    fn a_sliver_is_cut_across() {
        let corner = [square(1, 0), square(0, 1), square(1, 1)];
        let wall = built(&boundaries(&corner)[0], |at| at == square(0, 0));
        assert_eq!(wall, [[1.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0], [0.0, 1.0]]);
    }
}
