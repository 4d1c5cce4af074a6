//! The corridors of a packing.

use crate::geometry::{Direction, Rect, Square};

/// A corridor of one straight leg, or two.
pub struct Lane {
    pub rooms: [usize; 2],
    /// The first square, the bend and the last square. With no bend, the last comes twice.
    pub points: [Square; 3],
}

impl Lane {
    pub(super) fn legs(&self) -> [Rect; 2] {
        [Rect::spanning(self.points[0], self.points[1]), Rect::spanning(self.points[1], self.points[2])]
    }

    pub(super) fn length(&self) -> i32 {
        self.points[0].distance(self.points[2]) + 1
    }

    pub fn squares(&self) -> Vec<Square> {
        let mut squares = vec![self.points[0]];
        for leg in self.points.windows(2) {
            let toward = Direction::of(leg[1] - leg[0]);
            squares.extend((1..=leg[0].distance(leg[1])).map(|count| leg[0].steps(toward, count)));
        }
        squares
    }
}
