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
        Self {
            bounds,
            cells: vec![T::default(); bounds.size().area() as usize],
        }
    }

    fn index(&self, at: Square) -> Option<usize> {
        let Rect { x, y, w, .. } = self.bounds;
        self.bounds
            .contains(at)
            .then(|| ((at.y - y) * w + at.x - x) as usize)
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn get(&self, at: Square) -> T {
        self.index(at)
            .map_or_else(T::default, |index| self.cells[index])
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

/// The squares in groups that can be walked round, in order of their first squares.
pub fn pieces_of(squares: &[Square]) -> Vec<Vec<Square>> {
    let mut left = Grid::of(squares);
    squares
        .iter()
        .map(|&start| left.drain_from([start]))
        .filter(|piece| !piece.is_empty())
        .collect()
}

/// How far each of some squares is from the nearest of some starts, walking only on those squares.
pub struct Walk(Grid<Option<i32>>);

impl Walk {
    pub fn new(squares: &[Square], starts: &[Square]) -> Self {
        let mut steps: Grid<Option<i32>> = Grid::new(Rect::around(squares.iter().copied()));
        for at in Grid::of(squares).drain_from(starts.iter().copied()) {
            let nearest = at
                .neighbours()
                .into_iter()
                .filter_map(|next| steps.get(next))
                .min();
            steps.set(
                at,
                if starts.contains(&at) {
                    Some(0)
                } else {
                    nearest.map(|steps| steps + 1)
                },
            );
        }
        Self(steps)
    }

    pub fn steps_to(&self, at: Square) -> Option<i32> {
        self.0.get(at)
    }

    /// A shortest way from a start to the nearest of `ends`; nothing if there is none.
    pub fn path_to(&self, ends: &[Square]) -> Vec<Square> {
        let mut path = Vec::from_iter(self.nearest(ends));
        while let Some(&last) = path.last().filter(|&&last| self.steps_to(last) > Some(0)) {
            path.extend(self.nearest(&last.neighbours()));
        }
        path.reverse();
        path
    }

    fn nearest(&self, squares: &[Square]) -> Option<Square> {
        squares
            .iter()
            .filter_map(|&at| Some((self.steps_to(at)?, at)))
            .min()
            .map(|(_, at)| at)
    }
}
