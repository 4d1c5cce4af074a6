//! Stores a value for each square of an area, and finds ways to walk across one.

use super::{Rect, Square};

/// A value for each square of a rectangle. Every square outside it reads as the default value.
#[derive(Debug, Clone)]
pub struct Grid<T> {
    bounds: Rect,
    cells: Vec<T>,
}

impl<T: Copy + Default> Grid<T> {
    /// Returns a grid in which every square of `bounds` has the default value.
    pub fn new(bounds: Rect) -> Self {
        Self {
            bounds,
            cells: vec![T::default(); bounds.size().area() as usize],
        }
    }

    /// Returns where a square's value is in `cells`, or `None` if the square is out of bounds.
    fn index(&self, at: Square) -> Option<usize> {
        if !self.bounds.contains(at) {
            return None;
        }
        let row = at.y - self.bounds.y;
        let column = at.x - self.bounds.x;
        Some((row * self.bounds.w + column) as usize)
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Returns a square's value, or the default value if the square is out of bounds.
    pub fn get(&self, at: Square) -> T {
        match self.index(at) {
            Some(index) => self.cells[index],
            None => T::default(),
        }
    }

    /// Sets a square's value. A square that is out of bounds is ignored.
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
    /// Returns a grid that is `true` on just these squares, as a set with fast look-ups.
    pub fn of(squares: &[Square]) -> Self {
        let mut grid = Self::new(Rect::around(squares.iter().copied()));
        grid.set_all(squares.iter().copied(), true);
        grid
    }

    /// Flood-fills from `starts` across the squares that are `true`, without diagonal moves.
    /// Returns the squares that it reached, nearest first, and leaves them `false`.
    pub fn drain_from(&mut self, starts: impl IntoIterator<Item = Square>) -> Vec<Square> {
        let mut found = Vec::new();
        self.drain_into(&mut found, starts);
        // `found` is also the queue of a breadth-first search, and `next` is its head.
        let mut next = 0;
        while let Some(&here) = found.get(next) {
            self.drain_into(&mut found, here.neighbours());
            next += 1;
        }
        found
    }

    /// Sets each of `squares` that is still `true` to `false`, and appends it to `found`.
    fn drain_into(&mut self, found: &mut Vec<Square>, squares: impl IntoIterator<Item = Square>) {
        for at in squares {
            if self.get(at) {
                self.set(at, false);
                found.push(at);
            }
        }
    }
}

/// Splits squares into connected groups, in which squares that touch only at a corner are not
/// connected. The groups are in the order in which `squares` first mentions them.
pub fn pieces_of(squares: &[Square]) -> Vec<Vec<Square>> {
    let mut ungrouped = Grid::of(squares);
    let mut groups = Vec::new();
    for &start in squares {
        if ungrouped.get(start) {
            groups.push(ungrouped.drain_from([start]));
        }
    }
    groups
}

/// The walking distance from a set of starting squares to each square of an area.
pub struct Walk {
    /// A square that cannot be reached has `None`.
    steps: Grid<Option<i32>>,
}

impl Walk {
    /// Measures how many steps each of `squares` is from the nearest of `starts`, for someone who
    /// walks only on those squares and never diagonally.
    pub fn new(squares: &[Square], starts: &[Square]) -> Self {
        let mut steps: Grid<Option<i32>> = Grid::new(Rect::around(squares.iter().copied()));
        let nearest_first = Grid::of(squares).drain_from(starts.iter().copied());
        for at in nearest_first {
            if starts.contains(&at) {
                steps.set(at, Some(0));
                continue;
            }
            let neighbours = at.neighbours().into_iter();
            let fewest_steps = neighbours.filter_map(|next| steps.get(next)).min();
            steps.set(at, fewest_steps.map(|count| count + 1));
        }
        Self { steps }
    }

    /// Returns how many steps a square is from the nearest start, or `None` if it is unreachable.
    pub fn steps_to(&self, at: Square) -> Option<i32> {
        self.steps.get(at)
    }

    /// Returns the squares of a shortest path from a start to the nearest of `ends`, including both
    /// of those. The path is empty if no end can be reached.
    pub fn path_to(&self, ends: &[Square]) -> Vec<Square> {
        // The path is traced backwards, by always stepping to the neighbour nearest to a start.
        let mut path = Vec::new();
        let mut next = self.nearest_to_start(ends);
        while let Some(at) = next {
            path.push(at);
            if self.steps_to(at) == Some(0) {
                break;
            }
            next = self.nearest_to_start(&at.neighbours());
        }
        path.reverse();
        path
    }

    /// Returns the one of `squares` that is fewest steps from a start, if any can be reached. A tie
    /// goes to the first in reading order.
    fn nearest_to_start(&self, squares: &[Square]) -> Option<Square> {
        let (_, nearest) = squares
            .iter()
            .filter_map(|&at| Some((self.steps_to(at)?, at)))
            .min()?;
        Some(nearest)
    }
}
