//! Sizes and rectangles, in whole squares.

use serde::{Deserialize, Serialize};

use super::{Direction, Point, Square, square};

/// Width and height in squares.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i16; 2]", into = "[i32; 2]")]
pub struct Size {
    pub w: i32,
    pub h: i32,
}

pub const fn size(w: i32, h: i32) -> Size {
    Size { w, h }
}

impl From<[i16; 2]> for Size {
    fn from([w, h]: [i16; 2]) -> Self {
        size(w.into(), h.into())
    }
}

impl From<Size> for [i32; 2] {
    fn from(size: Size) -> Self {
        [size.w, size.h]
    }
}

impl Size {
    pub fn area(self) -> i32 {
        self.w * self.h
    }

    pub fn vector(self) -> Point {
        square(self.w, self.h).corner()
    }

    /// Swaps the sides for something that faces east or west. Its own inverse.
    pub fn facing(self, facing: Direction) -> Self {
        if facing.is_vertical() {
            self
        } else {
            size(self.h, self.w)
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub w: i32,
    pub h: i32,
}

impl Rect {
    pub fn new(at: Square, size: Size) -> Self {
        Self {
            x: at.x,
            y: at.y,
            w: size.w,
            h: size.h,
        }
    }

    pub fn of(at: Square) -> Self {
        Self::new(at, size(1, 1))
    }

    pub fn spanning(a: Square, b: Square) -> Self {
        Self::of(a).union(Self::of(b))
    }

    /// The smallest rectangle that holds the squares; the origin's square if there are none.
    pub fn around(squares: impl IntoIterator<Item = Square>) -> Self {
        squares
            .into_iter()
            .map(Self::of)
            .reduce(Self::union)
            .unwrap_or(Self::of(square(0, 0)))
    }

    pub fn at(self) -> Square {
        square(self.x, self.y)
    }

    pub fn size(self) -> Size {
        size(self.w, self.h)
    }

    pub fn right(self) -> i32 {
        self.x + self.w
    }

    pub fn bottom(self) -> i32 {
        self.y + self.h
    }

    pub fn centre(self) -> Point {
        self.twice_centre().corner() / 2.0
    }

    /// The centre in half squares, which keeps it whole.
    pub fn twice_centre(self) -> Square {
        square(2 * self.x + self.w, 2 * self.y + self.h)
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Square; 4] {
        let (right, bottom) = (self.right(), self.bottom());
        [
            self.at(),
            square(right, self.y),
            square(right, bottom),
            square(self.x, bottom),
        ]
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self {
            x,
            y,
            w: self.right().max(other.right()) - x,
            h: self.bottom().max(other.bottom()) - y,
        }
    }

    pub fn grown(self, by: i32) -> Self {
        Self {
            x: self.x - by,
            y: self.y - by,
            w: self.w + 2 * by,
            h: self.h + 2 * by,
        }
    }

    pub fn moved(self, by: Square) -> Self {
        Self::new(self.at() + by, self.size())
    }

    pub fn shifted(self, toward: Direction, count: i32) -> Self {
        Self::new(self.at().steps(toward, count), self.size())
    }

    pub fn contains(self, at: Square) -> bool {
        (self.x..self.right()).contains(&at.x) && (self.y..self.bottom()).contains(&at.y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    /// The line of squares just outside one side.
    pub fn beyond(self, side: Direction) -> Self {
        match side {
            Direction::North => Self {
                y: self.y - 1,
                h: 1,
                ..self
            },
            Direction::East => Self {
                x: self.right(),
                w: 1,
                ..self
            },
            Direction::South => Self {
                y: self.bottom(),
                h: 1,
                ..self
            },
            Direction::West => Self {
                x: self.x - 1,
                w: 1,
                ..self
            },
        }
    }

    /// With so many more squares on both sides, for someone heading one way.
    pub fn widened(self, heading: Direction, by: i32) -> Self {
        self.shifted(heading.left(), by)
            .union(self.shifted(heading.right(), by))
    }

    /// A rectangle of `size` that touches one side, centred on it.
    pub fn adjoining(self, side: Direction, size: Size) -> Self {
        let centred = square(
            self.x + (self.w - size.w).div_euclid(2),
            self.y + (self.h - size.h).div_euclid(2),
        );
        let at = match side {
            Direction::North => square(centred.x, self.y - size.h),
            Direction::East => square(self.right(), centred.y),
            Direction::South => square(centred.x, self.bottom()),
            Direction::West => square(self.x - size.w, centred.y),
        };
        Self::new(at, size)
    }

    pub fn squares(self) -> impl Iterator<Item = Square> + Clone {
        (self.y..self.bottom()).flat_map(move |y| (self.x..self.right()).map(move |x| square(x, y)))
    }
}
