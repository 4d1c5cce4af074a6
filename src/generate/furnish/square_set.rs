//! Stores a set of one room's squares as rows of bits. Furnishing tests thousands of spots in each
//! room, and this makes each test take only a few instructions.

use std::ops::Range;

use crate::model::dungeon::{MAX_ROOM_SIDE, Room};
use crate::util::geometry::{Rect, Square};

/// A set can also hold this many squares beyond each side of its room.
const MARGIN: i32 = 2;
const MOST_ROWS: usize = (MAX_ROOM_SIDE + 2 * MARGIN) as usize;

/// A set of the squares in and just round one room. A rectangle that reaches any further out is
/// ignored when it is inserted or removed, and is never found in the set.
#[derive(Clone)]
pub struct SquareSet {
    /// The squares that the set can hold.
    frame: Rect,
    /// A word for each row of the frame, whose lowest bit is that row's westmost square.
    rows: [u64; MOST_ROWS],
}

/// Where the squares of a rectangle are in a [`SquareSet`].
struct RectBits {
    rows: Range<usize>,
    /// The bits that the rectangle covers in each of those rows.
    mask: u64,
}

impl SquareSet {
    /// Returns an empty set that can hold the squares of a room with these bounds, and its walls.
    pub fn empty(room_bounds: Rect) -> Self {
        Self {
            frame: room_bounds.grown(MARGIN),
            rows: [0; MOST_ROWS],
        }
    }

    /// Returns the set of all a room's squares.
    pub fn of(room: &Room) -> Self {
        let mut set = Self::empty(room.bounds());
        set.insert_squares(room.squares.iter().copied());
        set
    }

    /// Returns the rows that lie within the frame. The rest of the array is never used.
    fn used_rows(&self) -> &[u64] {
        &self.rows[..self.frame.h as usize]
    }

    /// Returns which rows and bits stand for a rectangle's squares, or `None` if the rectangle is
    /// empty or not wholly within the frame.
    fn bits_of(&self, rect: Rect) -> Option<RectBits> {
        let column = rect.x - self.frame.x;
        let row = rect.y - self.frame.y;
        let fits_across = rect.w > 0 && column >= 0 && column + rect.w <= self.frame.w;
        let fits_down = rect.h > 0 && row >= 0 && row + rect.h <= self.frame.h;
        if !fits_across || !fits_down {
            return None;
        }
        let one_bit_per_column = u64::MAX >> (64 - rect.w);
        Some(RectBits {
            rows: row as usize..(row + rect.h) as usize,
            mask: one_bit_per_column << column,
        })
    }

    /// Adds every square of a rectangle to the set.
    pub fn insert(&mut self, rect: Rect) {
        if let Some(bits) = self.bits_of(rect) {
            for row in &mut self.rows[bits.rows] {
                *row |= bits.mask;
            }
        }
    }

    /// Takes every square of a rectangle out of the set.
    pub fn remove(&mut self, rect: Rect) {
        if let Some(bits) = self.bits_of(rect) {
            for row in &mut self.rows[bits.rows] {
                *row &= !bits.mask;
            }
        }
    }

    pub fn insert_squares(&mut self, squares: impl IntoIterator<Item = Square>) {
        for at in squares {
            self.insert(Rect::of(at));
        }
    }

    pub fn remove_squares(&mut self, squares: impl IntoIterator<Item = Square>) {
        for at in squares {
            self.remove(Rect::of(at));
        }
    }

    /// Returns a copy of the set that lacks the squares of a rectangle.
    pub fn without(&self, rect: Rect) -> Self {
        let mut rest = self.clone();
        rest.remove(rect);
        rest
    }

    /// Returns whether every square of a rectangle is in the set.
    pub fn covers(&self, rect: Rect) -> bool {
        let Some(RectBits { rows, mask }) = self.bits_of(rect) else {
            return false;
        };
        self.rows[rows].iter().all(|row| row & mask == mask)
    }

    /// Returns whether any square of a rectangle is in the set.
    pub fn overlaps(&self, rect: Rect) -> bool {
        let Some(RectBits { rows, mask }) = self.bits_of(rect) else {
            return false;
        };
        self.rows[rows].iter().any(|row| row & mask != 0)
    }

    pub fn contains(&self, at: Square) -> bool {
        self.overlaps(Rect::of(at))
    }

    /// Returns the number of squares in the set.
    pub fn count(&self) -> usize {
        self.used_rows()
            .iter()
            .map(|row| row.count_ones() as usize)
            .sum()
    }

    /// Returns whether the set has a block of two squares by two, which a room's number needs.
    pub fn has_two_by_two(&self) -> bool {
        self.shares_two_by_two_with(self)
    }

    /// Returns whether some block of two squares by two is both in this set and in another of the
    /// same room.
    pub fn shares_two_by_two_with(&self, other: &Self) -> bool {
        let mut row_above = 0;
        for (ours, theirs) in self.used_rows().iter().zip(other.used_rows()) {
            let row = ours & theirs;
            let in_both_rows = row & row_above;
            let has_two_side_by_side = in_both_rows & (in_both_rows >> 1) != 0;
            if has_two_side_by_side {
                return true;
            }
            row_above = row;
        }
        false
    }

    /// Returns whether one can walk between all the set's squares without a diagonal move. It floods
    /// outward from one of them, a whole row of bits at a time.
    pub fn is_connected(&self) -> bool {
        /// Spreading along a row by several squares at once saves passes over the whole room.
        const SIDEWAYS_STEPS_PER_PASS: usize = 4;
        let rows = self.used_rows();
        let Some(first_row) = rows.iter().position(|&row| row != 0) else {
            return true;
        };
        let mut reached = [0_u64; MOST_ROWS];
        reached[first_row] = 1 << rows[first_row].trailing_zeros();
        // Each pass reaches at least one more square, or is the last.
        let mut has_spread = true;
        while has_spread {
            has_spread = false;
            // The first and last rows are margin, and so hold no floor.
            for y in 1..rows.len() - 1 {
                let mut row = (reached[y - 1] | reached[y] | reached[y + 1]) & rows[y];
                for _ in 0..SIDEWAYS_STEPS_PER_PASS {
                    row = (row | row << 1 | row >> 1) & rows[y];
                }
                has_spread |= row != reached[y];
                reached[y] = row;
            }
        }
        reached[..rows.len()] == *rows
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::util::geometry::{size, square};

    #[test]
    fn a_wall_across_a_room_disconnects_it_and_a_gap_does_not() {
        let room = Rect::new(square(10, 20), size(MAX_ROOM_SIDE, 5));
        let mut floor = SquareSet::empty(room);
        floor.insert(room);
        let wall_with_gap = Rect::new(square(40, 20), size(1, 4));
        let whole_wall = Rect::new(square(40, 20), size(1, 5));
        assert!(floor.without(wall_with_gap).is_connected());
        assert!(!floor.without(whole_wall).is_connected());
    }
}
