//! Squares and directions on the five-foot grid.

mod grid;
pub mod outline;
mod rect;

use serde::{Deserialize, Serialize};

pub use self::grid::{Grid, Walk, pieces_of};
pub use self::rect::{Rect, Size, size};

/// A position in squares, where whole numbers are the corners of squares.
pub type Point = glam::Vec2;

pub const fn point(x: f32, y: f32) -> Point {
    Point::new(x, y)
}

/// `[x, y]` from the top left. Sixteen bits in a file, so that sums of them cannot overflow.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "[i16; 2]", into = "[i32; 2]")]
pub struct Square {
    pub y: i32,
    pub x: i32,
}

pub const fn square(x: i32, y: i32) -> Square {
    Square { x, y }
}

impl From<[i16; 2]> for Square {
    fn from([x, y]: [i16; 2]) -> Self {
        square(x.into(), y.into())
    }
}

impl From<Square> for [i32; 2] {
    fn from(at: Square) -> Self {
        [at.x, at.y]
    }
}

impl std::fmt::Display for Square {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

impl std::ops::Add for Square {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        square(self.x + other.x, self.y + other.y)
    }
}

impl std::ops::Sub for Square {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        square(self.x - other.x, self.y - other.y)
    }
}

impl Square {
    /// The square that a point lies in.
    pub fn holding(point: Point) -> Self {
        // `floor` would be a call into libm, in the generator's and the painter's innermost loops.
        let floor = |axis: f32| (axis as i32).saturating_sub(i32::from(axis < axis as i32 as f32));
        square(floor(point.x), floor(point.y))
    }

    pub fn step(self, toward: Direction) -> Self {
        self.steps(toward, 1)
    }

    pub fn steps(self, toward: Direction, count: i32) -> Self {
        let unit = toward.unit();
        square(self.x + unit.x * count, self.y + unit.y * count)
    }

    pub fn neighbours(self) -> [Self; 4] {
        Direction::ALL.map(|toward| self.step(toward))
    }

    /// Itself and the eight squares round it.
    pub fn surroundings(self) -> impl Iterator<Item = Self> + Clone {
        Rect::of(self).grown(1).squares()
    }

    /// Steps between two squares, without diagonals.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    pub fn corner(self) -> Point {
        point(self.x as f32, self.y as f32)
    }

    pub fn centre(self) -> Point {
        self.corner() + 0.5
    }

    /// The ends of one side, clockwise round the square.
    pub fn edge(self, side: Direction) -> [Self; 2] {
        let corners = Rect::of(self).corners();
        [corners[side as usize], corners[side.right() as usize]]
    }

    /// Scrambled bits that depend on nothing but the position and `salt`.
    pub fn noise(self, salt: u32) -> u32 {
        let mut bits = (self.x as u32).wrapping_mul(0x9E37_79B1)
            ^ (self.y as u32).wrapping_mul(0x85EB_CA77)
            ^ salt.wrapping_mul(0xC2B2_AE3D);
        bits = (bits ^ bits >> 15).wrapping_mul(0x2C1B_3C6D);
        bits = (bits ^ bits >> 12).wrapping_mul(0x297A_2D39);
        bits ^ bits >> 15
    }

    /// [`Self::noise`] as a fraction from 0 to 1.
    pub fn fraction(self, salt: u32) -> f32 {
        (self.noise(salt) >> 16) as f32 / 65536.0
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    North,
    East,
    #[default]
    South,
    West,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn unit(self) -> Square {
        [square(0, -1), square(1, 0), square(0, 1), square(-1, 0)][self as usize]
    }

    pub fn vector(self) -> Point {
        self.unit().corner()
    }

    pub fn right(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub fn opposite(self) -> Self {
        self.right().right()
    }

    pub fn left(self) -> Self {
        self.opposite().right()
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::North | Self::South)
    }

    /// The direction closest to an offset.
    pub fn of(offset: Square) -> Self {
        match (offset.x.abs() > offset.y.abs(), offset.x > 0, offset.y < 0) {
            (true, true, _) => Self::East,
            (true, false, _) => Self::West,
            (false, _, true) => Self::North,
            (false, _, false) => Self::South,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_lies_in_the_square_that_rounding_down_gives() {
        for axis in [
            0.0,
            -0.0,
            0.99,
            1.0,
            -0.01,
            -1.0,
            -1.5,
            1e20,
            -1e20,
            f32::NEG_INFINITY,
        ] {
            assert_eq!(
                Square::holding(point(axis, -axis)),
                square(axis.floor() as i32, (-axis).floor() as i32)
            );
        }
    }
}
