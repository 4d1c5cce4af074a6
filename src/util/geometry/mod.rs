//! Describes positions and directions on a map's grid of five-foot squares.

mod grid;
pub mod outline;
mod rect;

use serde::{Deserialize, Serialize};

pub use self::grid::{Grid, Walk, pieces_of};
pub use self::rect::{Rect, Size, size};

/// A position measured in squares, in which whole numbers are the corners of squares.
pub type Point = glam::Vec2;

#[inline]
pub const fn point(x: f32, y: f32) -> Point {
    Point::new(x, y)
}

/// One square of the grid, counted from the top left. Squares sort in reading order. The same type
/// also serves for an offset, and for the grid corner at a square's top left.
///
/// In a file it is `[x, y]`. Each is read as 16 bits, so that sums of them cannot overflow.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(from = "[i16; 2]", into = "[i32; 2]")]
pub struct Square {
    pub y: i32,
    pub x: i32,
}

#[inline]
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
    /// Returns the square that a point lies in.
    #[inline]
    pub fn holding(point: Point) -> Self {
        square(round_down(point.x), round_down(point.y))
    }

    /// Returns the adjacent square in a direction.
    pub fn step(self, toward: Direction) -> Self {
        self.steps(toward, 1)
    }

    /// Returns the square that is `count` squares away in a direction.
    pub fn steps(self, toward: Direction, count: i32) -> Self {
        let unit = toward.unit();
        square(self.x + unit.x * count, self.y + unit.y * count)
    }

    /// Returns the squares to the north, east, south and west, in that order.
    pub fn neighbours(self) -> [Self; 4] {
        Direction::ALL.map(|toward| self.step(toward))
    }

    /// Returns this square and the eight round it, in reading order.
    pub fn surroundings(self) -> impl Iterator<Item = Self> + Clone {
        Rect::of(self).grown(1).squares()
    }

    /// Returns the number of steps between two squares, without diagonal moves.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    /// Returns the point at the square's top left corner.
    pub fn corner(self) -> Point {
        point(self.x as f32, self.y as f32)
    }

    pub fn centre(self) -> Point {
        self.corner() + 0.5
    }

    /// Returns the grid corners at the two ends of one side of the square, in clockwise order.
    pub fn edge(self, side: Direction) -> [Self; 2] {
        let corners = Rect::of(self).corners();
        [corners[side as usize], corners[side.right() as usize]]
    }

    /// Hashes the square's position and `salt` to bits that look random.
    ///
    /// This gives variety without a random stream, so a square always gets the same decoration
    /// whatever else is drawn. Each use passes its own `salt`, to be independent of the others.
    #[inline]
    pub fn noise(self, salt: u32) -> u32 {
        let mut bits = (self.x as u32).wrapping_mul(0x9E37_79B1)
            ^ (self.y as u32).wrapping_mul(0x85EB_CA77)
            ^ salt.wrapping_mul(0xC2B2_AE3D);
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x2C1B_3C6D);
        bits = (bits ^ (bits >> 12)).wrapping_mul(0x297A_2D39);
        bits ^ (bits >> 15)
    }

    /// Returns a number from 0 up to 1 that looks random, but depends only on the square's position
    /// and `salt`. See [`Self::noise`].
    pub fn fraction(self, salt: u32) -> f32 {
        let top_16_bits = self.noise(salt) >> 16;
        top_16_bits as f32 / 65536.0
    }
}

/// Returns `value.floor() as i32`. It avoids `floor` itself, which would be a call into libm in the
/// innermost loops of the generator and the painter.
#[inline]
fn round_down(value: f32) -> i32 {
    let truncated = value as i32;
    // Truncation rounds towards zero, which is upwards for a negative fraction.
    let was_rounded_up = value < truncated as f32;
    truncated.saturating_sub(i32::from(was_rounded_up))
}

/// A compass direction on the map, on which north is up.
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
    /// The four directions in clockwise order, which is also the order of their discriminants.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// Returns the offset of one step in this direction. North is towards smaller `y`.
    pub fn unit(self) -> Square {
        match self {
            Self::North => square(0, -1),
            Self::East => square(1, 0),
            Self::South => square(0, 1),
            Self::West => square(-1, 0),
        }
    }

    /// Returns a vector of length 1 that points in this direction.
    pub fn vector(self) -> Point {
        self.unit().corner()
    }

    /// Returns the direction a quarter turn clockwise from this one.
    pub fn right(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub fn opposite(self) -> Self {
        self.right().right()
    }

    /// Returns the direction a quarter turn anticlockwise from this one.
    pub fn left(self) -> Self {
        self.opposite().right()
    }

    pub fn is_vertical(self) -> bool {
        matches!(self, Self::North | Self::South)
    }

    /// Returns the direction in which an offset mostly points. An exact diagonal counts as north or
    /// south.
    pub fn of(offset: Square) -> Self {
        let is_horizontal = offset.x.abs() > offset.y.abs();
        if is_horizontal {
            if offset.x > 0 { Self::East } else { Self::West }
        } else if offset.y < 0 {
            Self::North
        } else {
            Self::South
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_lies_in_the_square_that_rounding_down_gives() {
        let values = [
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
        ];
        for value in values {
            assert_eq!(
                Square::holding(point(value, -value)),
                square(value.floor() as i32, (-value).floor() as i32)
            );
        }
    }
}
