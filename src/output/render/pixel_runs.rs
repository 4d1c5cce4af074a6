//! Finds the pixels inside an outline, as horizontal runs that can each be filled at once.
//!
//! This is a scanline fill with the even-odd rule. It finds where the outline crosses the middle of
//! each row of pixels and sorts those crossings from left to right. The inside then runs from the
//! first crossing to the second, from the third to the fourth, and so on.

use std::ops::Range;

use crate::util::geometry::{Point, outline};

/// The pixels inside some closed loops, as ranges of columns in each row.
pub struct PixelRuns {
    /// The columns at which the loops cross each row, row after row, and sorted within a row.
    crossings: Vec<i32>,
    /// The index in `crossings` at which each row starts, and lastly the index at which all end.
    row_starts: Vec<usize>,
}

/// A place where an outline crosses the middle of a row of pixels.
struct RowCrossing {
    row: u32,
    column: i32,
}

impl PixelRuns {
    /// Finds the pixels inside some closed loops, whose points are in pixels, in the rows from zero
    /// up to `height`. A loop inside another makes a hole.
    pub fn inside(rings: impl Iterator<Item = Vec<Point>>, height: u32) -> Self {
        let unsorted = find_row_crossings(rings, height);

        // A counting sort groups the crossings by row, without a vector for each row.
        let mut row_starts = vec![0; height as usize + 1];
        for crossing in &unsorted {
            row_starts[crossing.row as usize + 1] += 1;
        }
        for row in 1..row_starts.len() {
            row_starts[row] += row_starts[row - 1];
        }
        let mut crossings = vec![0; unsorted.len()];
        let mut next_free = row_starts.clone();
        for RowCrossing { row, column } in unsorted {
            crossings[next_free[row as usize]] = column;
            next_free[row as usize] += 1;
        }

        for start_and_end in row_starts.windows(2) {
            crossings[start_and_end[0]..start_and_end[1]].sort_unstable();
        }
        Self {
            crossings,
            row_starts,
        }
    }

    /// Returns the range of all the canvas's rows, including those with no pixel inside the loops.
    pub fn rows(&self) -> Range<i32> {
        0..self.row_starts.len() as i32 - 1
    }

    /// Returns the ranges of columns that are inside the loops in row `y`, from left to right. A
    /// row that is off the canvas has none.
    pub fn in_row(&self, y: i32) -> impl Iterator<Item = Range<i32>> {
        let crossings: &[i32] = if self.rows().contains(&y) {
            let row = y as usize;
            &self.crossings[self.row_starts[row]..self.row_starts[row + 1]]
        } else {
            &[]
        };
        crossings.chunks_exact(2).map(|pair| pair[0]..pair[1])
    }
}

/// Returns every place where a side of some closed loops crosses the middle of a row of pixels, for
/// the rows from zero up to `height`.
fn find_row_crossings(rings: impl Iterator<Item = Vec<Point>>, height: u32) -> Vec<RowCrossing> {
    let mut crossings = Vec::new();
    for ring in rings {
        for [from, to] in outline::sides(&ring) {
            let (top, bottom) = if from.y < to.y {
                (from, to)
            } else {
                (to, from)
            };
            let x_per_row = (bottom.x - top.x) / (bottom.y - top.y);
            // Adding a half before a cast rounds to the nearest pixel. A level side spans no rows.
            let first_row = (top.y + 0.5) as u32;
            let end_row = ((bottom.y + 0.5) as u32).min(height);
            crossings.extend((first_row..end_row).map(|row| {
                let row_middle = row as f32 + 0.5;
                let x = top.x + (row_middle - top.y) * x_per_row;
                RowCrossing {
                    row,
                    column: (x + 0.5) as i32,
                }
            }));
        }
    }
    crossings
}
