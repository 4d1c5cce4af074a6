//! A value for each square.

use super::{Rect, Square};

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

    pub fn set_all(&mut self, squares: impl IntoIterator<Item = Square>, value: T) {
        for at in squares {
            self.set(at, value);
        }
    }
}

impl Grid<bool> {
    pub fn of(squares: &[Square]) -> Self {
        let mut grid = Self::new(Rect::around(squares.iter().copied()));
        grid.set_all(squares.iter().copied(), true);
        grid
    }

    /// Unsets the squares that can be walked to from `starts`, and gives them nearest first.
    pub fn drain_from(&mut self, starts: impl IntoIterator<Item = Square>) -> Vec<Square> {
        let mut found = Vec::new();
        self.drain_into(&mut found, starts);
        let mut next = 0;
        while let Some(&here) = found.get(next) {
            self.drain_into(&mut found, here.neighbours());
            next += 1;
        }
        found
    }

    fn drain_into(&mut self, found: &mut Vec<Square>, squares: impl IntoIterator<Item = Square>) {
        for at in squares {
            if self.get(at) {
                self.set(at, false);
                found.push(at);
            }
        }
    }
}
