//! Filling an outline, row by row.

use std::ops::Range;

use crate::util::geometry::{Point, outline};

/// The pixels inside some loops, as runs.
pub struct Runs {
    /// Where the loops cross each row, sorted: a run goes from an even crossing to the next.
    crossings: Vec<i32>,
    row_starts: Vec<usize>,
}

impl Runs {
    pub fn inside(loops: impl Iterator<Item = Vec<Point>>, height: u32) -> Self {
        let mut found: Vec<(u32, i32)> = Vec::new();
        for ring in loops {
            for [a, b] in outline::sides(&ring) {
                let (top, bottom) = if a.y < b.y { (a, b) } else { (b, a) };
                let slope = (bottom.x - top.x) / (bottom.y - top.y);
                let rows = (top.y + 0.5) as u32..((bottom.y + 0.5) as u32).min(height);
                found.extend(
                    rows.map(|y| (y, (top.x + (y as f32 + 0.5 - top.y) * slope + 0.5) as i32)),
                );
            }
        }
        let mut row_starts = vec![0; height as usize + 1];
        for &(y, _) in &found {
            row_starts[y as usize + 1] += 1;
        }
        for y in 1..row_starts.len() {
            row_starts[y] += row_starts[y - 1];
        }
        let (mut crossings, mut next) = (vec![0; found.len()], row_starts.clone());
        for (y, x) in found {
            crossings[next[y as usize]] = x;
            next[y as usize] += 1;
        }
        for row in row_starts.windows(2) {
            crossings[row[0]..row[1]].sort_unstable();
        }
        Self {
            crossings,
            row_starts,
        }
    }

    pub fn rows(&self) -> Range<i32> {
        0..self.row_starts.len() as i32 - 1
    }

    pub fn in_row(&self, y: i32) -> impl Iterator<Item = Range<i32>> {
        let bounds = usize::try_from(y)
            .ok()
            .and_then(|y| self.row_starts.get(y..y + 2));
        bounds
            .map_or(&[][..], |bounds| &self.crossings[bounds[0]..bounds[1]])
            .chunks_exact(2)
            .map(|run| run[0]..run[1])
    }
}
