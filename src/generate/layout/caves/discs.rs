//! Turns the discs from which a cave is made into squares of the grid, with a rough edge.

use crate::util::geometry::{Grid, Point, Rect, Square};

/// The most squares by which a cave's wall strays in or out from its disc.
const ROUGHNESS: f32 = 0.95;
/// About how many squares one bulge of a cave's wall spans.
const BULGE_LENGTH: f32 = 2.6;
/// A disc with a smaller radius than this is roughened less, so that it stays open.
const FULLY_ROUGH_RADIUS: f32 = 3.0;

/// A circle of open floor, measured in squares.
#[derive(Clone, Copy)]
pub struct Disc {
    pub centre: Point,
    pub radius: f32,
}

impl Disc {
    /// Returns the thickness of the rock between two discs, which is negative if they overlap.
    pub fn gap_to(self, other: Self) -> f32 {
        self.centre.distance(other.centre) - self.radius - other.radius
    }

    /// Returns a rectangle that holds the whole disc, however its edge is roughened.
    fn bounds(self) -> Rect {
        Rect::of(Square::holding(self.centre)).grown(self.radius as i32 + 2)
    }

    /// Returns whether a point is inside the disc, once its edge has been roughened. The roughness
    /// depends only on position and `wall_salt`, so discs that overlap share one smooth wall.
    fn roughly_contains(self, point: Point, wall_salt: u32) -> bool {
        let distance = self.centre.distance(point);
        let is_near_edge = (distance - self.radius).abs() <= ROUGHNESS;
        if !is_near_edge {
            return distance <= self.radius;
        }
        let bulge = ROUGHNESS * smooth_noise(point / BULGE_LENGTH, wall_salt);
        let share_of_bulge = (self.radius / FULLY_ROUGH_RADIUS).min(1.0);
        distance <= self.radius + bulge * share_of_bulge
    }
}

/// Returns the squares whose centres are inside any of the roughened `discs`, in reading order.
pub fn squares_under(discs: &[Disc], wall_salt: u32) -> Vec<Square> {
    let Some(bounds) = discs.iter().map(|disc| disc.bounds()).reduce(Rect::union) else {
        return Vec::new();
    };
    let mut is_covered = Grid::new(bounds);
    for disc in discs {
        for at in disc.bounds().squares() {
            if disc.roughly_contains(at.centre(), wall_salt) {
                is_covered.set(at, true);
            }
        }
    }
    bounds.squares().filter(|&at| is_covered.get(at)).collect()
}

/// Returns a random-looking number from -1 to 1 that changes smoothly from point to point. It blends
/// the values at the four nearest whole coordinates, which is known as value noise.
fn smooth_noise(point: Point, salt: u32) -> f32 {
    let cell = Square::holding(point);
    let within_cell = point - cell.corner();
    let corners = Rect::of(cell).corners();
    let [top_left, top_right, bottom_right, bottom_left] =
        corners.map(|corner| 2.0 * corner.fraction(salt) - 1.0);
    let top = blend(top_left, top_right, within_cell.x);
    let bottom = blend(bottom_left, bottom_right, within_cell.x);
    blend(top, bottom, within_cell.y)
}

/// Returns the number that is a `share`, from 0 to 1, of the way between two others.
fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
