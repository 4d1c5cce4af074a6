//! Squares, directions and rectangles on the five-foot grid.

use serde::{Deserialize, Serialize};

pub const FEET_PER_SQUARE: i32 = 5;

/// A position in squares, where whole numbers are the corners of squares.
pub type Point = [f32; 2];

/// `[x, y]` from the top left. Sixteen bits in a file, so that sums of them cannot overflow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

    /// Steps between two squares, without diagonals.
    pub fn distance(self, other: Self) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }

    pub fn corner(self) -> Point {
        [self.x as f32, self.y as f32]
    }

    pub fn centre(self) -> Point {
        [self.x as f32 + 0.5, self.y as f32 + 0.5]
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn unit(self) -> Square {
        [square(0, -1), square(1, 0), square(0, 1), square(-1, 0)][self as usize]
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

/// Width and height in squares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

    /// Swaps the sides for something that faces east or west. Its own inverse.
    pub fn facing(self, facing: Direction) -> Self {
        if facing.is_vertical() { self } else { size(self.h, self.w) }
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
        Self { x: at.x, y: at.y, w: size.w, h: size.h }
    }

    pub fn of(at: Square) -> Self {
        Self::new(at, size(1, 1))
    }

    pub fn spanning(a: Square, b: Square) -> Self {
        Self::of(a).union(Self::of(b))
    }

    /// The smallest rectangle that holds the squares; the origin's square if there are none.
    pub fn around(squares: impl IntoIterator<Item = Square>) -> Self {
        squares.into_iter().map(Self::of).reduce(Self::union).unwrap_or(Self::of(square(0, 0)))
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
        [self.x as f32 + self.w as f32 / 2.0, self.y as f32 + self.h as f32 / 2.0]
    }

    /// The centre in half squares, which keeps it whole.
    pub fn twice_centre(self) -> Square {
        square(2 * self.x + self.w, 2 * self.y + self.h)
    }

    /// Clockwise from the top left.
    pub fn corners(self) -> [Square; 4] {
        let (right, bottom) = (self.right(), self.bottom());
        [self.at(), square(right, self.y), square(right, bottom), square(self.x, bottom)]
    }

    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self { x, y, w: self.right().max(other.right()) - x, h: self.bottom().max(other.bottom()) - y }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { x: self.x - by, y: self.y - by, w: self.w + 2 * by, h: self.h + 2 * by }
    }

    pub fn moved(self, by: Square) -> Self {
        Self::new(self.at() + by, self.size())
    }

    pub fn contains(self, at: Square) -> bool {
        (self.x..self.right()).contains(&at.x) && (self.y..self.bottom()).contains(&at.y)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    /// The line of squares just outside one side.
    pub fn beyond(self, side: Direction) -> Self {
        match side {
            Direction::North => Self { y: self.y - 1, h: 1, ..self },
            Direction::East => Self { x: self.right(), w: 1, ..self },
            Direction::South => Self { y: self.bottom(), h: 1, ..self },
            Direction::West => Self { x: self.x - 1, w: 1, ..self },
        }
    }

    /// A rectangle of `size` that touches one side, centred on it.
    pub fn adjoining(self, side: Direction, size: Size) -> Self {
        let centred = square(self.x + (self.w - size.w).div_euclid(2), self.y + (self.h - size.h).div_euclid(2));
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

/// A value for each square of a rectangle; everything outside reads as the default.
#[derive(Debug, Clone)]
pub struct Grid<T> {
    bounds: Rect,
    cells: Vec<T>,
}

impl<T: Copy + Default> Grid<T> {
    pub fn new(bounds: Rect) -> Self {
        Self { bounds, cells: vec![T::default(); bounds.size().area() as usize] }
    }

    fn index(&self, at: Square) -> Option<usize> {
        let Rect { x, y, w, .. } = self.bounds;
        self.bounds.contains(at).then(|| ((at.y - y) * w + at.x - x) as usize)
    }

    pub fn get(&self, at: Square) -> T {
        self.index(at).map_or_else(T::default, |index| self.cells[index])
    }

    pub fn set(&mut self, at: Square, value: T) {
        if let Some(index) = self.index(at) {
            self.cells[index] = value;
        }
    }
}

impl Grid<bool> {
    pub fn of(squares: &[Square]) -> Self {
        let mut grid = Self::new(Rect::around(squares.iter().copied()));
        squares.iter().for_each(|&at| grid.set(at, true));
        grid
    }

    /// Unsets the squares that can be walked to from `starts`, and gives them nearest first.
    pub fn drain_from(&mut self, starts: impl IntoIterator<Item = Square>) -> Vec<Square> {
        let mut found = Vec::new();
        let mut visit = |at: Square, found: &mut Vec<Square>| {
            if self.get(at) {
                self.set(at, false);
                found.push(at);
            }
        };
        starts.into_iter().for_each(|at| visit(at, &mut found));
        let mut next = 0;
        while let Some(&here) = found.get(next) {
            here.neighbours().into_iter().for_each(|at| visit(at, &mut found));
            next += 1;
        }
        found
    }
}
