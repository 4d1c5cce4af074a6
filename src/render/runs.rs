//! Filling an outline, row by row.

use std::ops::Range;

use crate::geometry::Point;
use crate::outline;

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
                let (top, bottom) = if a[1] < b[1] { (a, b) } else { (b, a) };
                let slope = (bottom[0] - top[0]) / (bottom[1] - top[1]);
                let rows = (top[1] + 0.5) as u32..((bottom[1] + 0.5) as u32).min(height);
                found.extend(rows.map(|y| (y, (top[0] + (y as f32 + 0.5 - top[1]) * slope + 0.5) as i32)));
            }
        }
        let mut row_starts = vec![0; height as usize + 1];
        found.iter().for_each(|&(y, _)| row_starts[y as usize + 1] += 1);
        (1..row_starts.len()).for_each(|y| row_starts[y] += row_starts[y - 1]);
        let (mut crossings, mut next) = (vec![0; found.len()], row_starts.clone());
        for (y, x) in found {
            crossings[next[y as usize]] = x;
            next[y as usize] += 1;
        }
        row_starts.windows(2).for_each(|row| crossings[row[0]..row[1]].sort_unstable());
        Self { crossings, row_starts }
    }

    pub fn in_row(&self, y: i32) -> impl Iterator<Item = Range<i32>> {
        let bounds = usize::try_from(y).ok().and_then(|y| self.row_starts.get(y..y + 2));
        bounds.map_or(&[][..], |bounds| &self.crossings[bounds[0]..bounds[1]]).chunks_exact(2).map(|run| run[0]..run[1])
    }
}
