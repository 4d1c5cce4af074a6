//! A set of a room's squares as rows of bits, which makes fitting and flooding nearly free.

use itertools::Itertools;

use crate::model::dungeon::{MAX_ROOM_SIDE, Room};
use crate::util::geometry::{Rect, Square};

const MARGIN: i32 = 2;
const SIDE: usize = (MAX_ROOM_SIDE + 2 * MARGIN) as usize;

#[derive(Clone)]
pub struct SquareSet {
    frame: Rect,
    rows: [u64; SIDE],
}

impl SquareSet {
    /// An empty set that can hold a room's squares and the walls round them.
    pub fn new(room: Rect) -> Self {
        Self {
            frame: room.grown(MARGIN),
            rows: [0; SIDE],
        }
    }

    pub fn of(room: &Room) -> Self {
        let mut set = Self::new(room.bounds());
        for &at in &room.squares {
            set.insert(Rect::of(at));
        }
        set
    }

    fn rows(&self) -> &[u64] {
        &self.rows[..self.frame.h as usize]
    }

    /// The rows and the bits of a rectangle, if it lies within the frame.
    fn locate(&self, rect: Rect) -> Option<(std::ops::Range<usize>, u64)> {
        let (x, y) = (rect.x - self.frame.x, rect.y - self.frame.y);
        let is_inside = x >= 0
            && y >= 0
            && rect.w > 0
            && rect.h > 0
            && x + rect.w <= self.frame.w
            && y + rect.h <= self.frame.h;
        is_inside.then(|| {
            (
                y as usize..(y + rect.h) as usize,
                u64::MAX >> (64 - rect.w) << x,
            )
        })
    }

    pub fn insert(&mut self, rect: Rect) {
        if let Some((rows, bits)) = self.locate(rect) {
            self.rows[rows].iter_mut().for_each(|row| *row |= bits);
        }
    }

    pub fn remove(&mut self, rect: Rect) {
        if let Some((rows, bits)) = self.locate(rect) {
            self.rows[rows].iter_mut().for_each(|row| *row &= !bits);
        }
    }

    pub fn without(&self, rect: Rect) -> Self {
        let mut rest = self.clone();
        rest.remove(rect);
        rest
    }

    pub fn covers(&self, rect: Rect) -> bool {
        self.locate(rect)
            .is_some_and(|(rows, bits)| self.rows[rows].iter().all(|row| row & bits == bits))
    }

    pub fn touches(&self, rect: Rect) -> bool {
        self.locate(rect)
            .is_some_and(|(rows, bits)| self.rows[rows].iter().any(|row| row & bits != 0))
    }

    pub fn contains(&self, at: Square) -> bool {
        self.touches(Rect::of(at))
    }

    pub fn count(&self) -> usize {
        self.rows()
            .iter()
            .map(|row| row.count_ones() as usize)
            .sum()
    }

    pub fn has_two_by_two(&self) -> bool {
        self.has_two_by_two_in(self)
    }

    /// Among the squares that are in another set of the same room too.
    pub fn has_two_by_two_in(&self, other: &Self) -> bool {
        let both = self
            .rows()
            .iter()
            .zip(other.rows())
            .map(|(ours, theirs)| ours & theirs);
        both.tuple_windows()
            .map(|(upper, lower)| upper & lower)
            .any(|pair| pair & pair >> 1 != 0)
    }

    pub fn is_connected(&self) -> bool {
        let rows = self.rows();
        let Some(first) = rows.iter().position(|&row| row != 0) else {
            return true;
        };
        let mut reached = [0_u64; SIDE];
        reached[first] = 1 << rows[first].trailing_zeros();
        // Each pass reaches at least one more square, or is the last.
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for y in 1..rows.len() - 1 {
                let mut row = (reached[y - 1] | reached[y] | reached[y + 1]) & rows[y];
                for _ in 0..4 {
                    row = (row | row << 1 | row >> 1) & rows[y];
                }
                grew |= row != reached[y];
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
        let mut floor = SquareSet::new(room);
        floor.insert(room);
        assert!(
            floor
                .without(Rect::new(square(40, 20), size(1, 4)))
                .is_connected()
        );
        assert!(
            !floor
                .without(Rect::new(square(40, 20), size(1, 5)))
                .is_connected()
        );
    }
}
