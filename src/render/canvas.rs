//! The picture as palette indices, and the few ways of marking it.

use std::ops::Range;

use image::{GrayImage, Luma};

use super::cache::Weigh;
use super::palette::{FULL_INK, Material};
use crate::geometry::Point;

/// Pixels blended at once: the width of the vector registers that every 64-bit processor has.
const LANES: usize = 16;

/// A small picture to be copied onto a canvas many times.
#[derive(Debug, Clone, Default)]
pub struct Stamp {
    /// From the point that it is stamped at to its top left pixel.
    pub offset: [i32; 2],
    pub width: usize,
    pub pixels: Vec<u8>,
    /// All ones where the canvas shows through and only takes ink; zero where it is replaced.
    pub through: Vec<u8>,
}

impl Weigh for Stamp {
    fn bytes(&self) -> usize {
        2 * self.pixels.len() + size_of::<Self>()
    }
}

impl Stamp {
    pub fn clear(offset: [i32; 2], width: usize, height: usize) -> Self {
        Self { offset, width, pixels: vec![0; width * height], through: vec![0xFF; width * height] }
    }

    /// Without the clear rows and columns at its edges, but for padding to a whole number of lanes.
    pub fn trimmed(self) -> Self {
        let rows = self.pixels.chunks(self.width.max(1)).zip(self.through.chunks(self.width.max(1)));
        let marked = rows.enumerate().filter_map(|(y, (pixels, through))| {
            let is_marked = |&x: &usize| pixels[x] != 0 || through[x] == 0;
            Some([(0..self.width).find(is_marked)?, (0..self.width).rfind(is_marked)?, y, y])
        });
        let widen = |a: [usize; 4], b: [usize; 4]| [a[0].min(b[0]), a[1].max(b[1]), a[2], b[3]];
        let Some([left, right, top, bottom]) = marked.reduce(widen) else { return Self::default() };
        let offset = [self.offset[0] + left as i32, self.offset[1] + top as i32];
        let mut trimmed = Self::clear(offset, (right + 1 - left).next_multiple_of(LANES), bottom + 1 - top);
        for y in top..=bottom {
            let (from, to) = (y * self.width + left..=y * self.width + right, (y - top) * trimmed.width);
            trimmed.pixels[to..=to + right - left].copy_from_slice(&self.pixels[from.clone()]);
            trimmed.through[to..=to + right - left].copy_from_slice(&self.through[from]);
        }
        trimmed
    }
}

pub struct Canvas(GrayImage);

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        const { assert!(Material::Paper.inked(0) == 0, "a zeroed canvas is blank paper") };
        Self(GrayImage::new(width, height))
    }

    pub fn width(&self) -> u32 {
        self.0.width()
    }

    pub fn height(&self) -> u32 {
        self.0.height()
    }

    pub fn pixels(&self) -> &[u8] {
        &self.0
    }

    /// The part of a run of pixels that is on the canvas, and how many were lost from its start.
    pub fn row(&mut self, y: i32, columns: Range<i32>) -> (&mut [u8], usize) {
        let width = self.width() as i32;
        let (start, end) = (columns.start.max(0), columns.end.min(width));
        if y < 0 || y >= self.height() as i32 || start >= end {
            return (&mut [], 0);
        }
        let pixels: &mut [u8] = &mut self.0;
        (&mut pixels[(y * width) as usize..][start as usize..end as usize], (start - columns.start) as usize)
    }

    pub fn fill_rect(&mut self, [x, y]: [i32; 2], [width, height]: [i32; 2], pixel: u8) {
        let rect = imageproc::rect::Rect::at(x, y).of_size(width.max(1) as u32, height.max(1) as u32);
        imageproc::drawing::draw_filled_rect_mut(&mut self.0, rect, Luma([pixel]));
    }

    pub fn stamp(&mut self, stamp: &Stamp, at: [i32; 2]) {
        self.blend(stamp, at, |old, new, through| {
            let old = old & through;
            (old | new) & 0xF0 | (old & 0x0F).max(new & 0x0F)
        });
    }

    /// Lifts ink, and turns whatever is well covered white: light lettering on a dark ground.
    pub fn stamp_in_white(&mut self, stamp: &Stamp, at: [i32; 2]) {
        self.blend(stamp, at, |old, new, _| match (old & 0x0F, new & 0x0F) {
            (0, 10..) => Material::White.inked(0),
            (ink, lifted) => old & 0xF0 | ink.min(FULL_INK - lifted),
        });
    }

    /// Rows are too short for the compiler's own vectorising to pay, so they are cut into lanes here.
    fn blend(&mut self, stamp: &Stamp, at: [i32; 2], blend: impl Fn(u8, u8, u8) -> u8) {
        let [left, top] = [at[0] + stamp.offset[0], at[1] + stamp.offset[1]];
        let width = stamp.width.max(1);
        for (y, (pixels, through)) in
            (top..).zip(stamp.pixels.chunks_exact(width).zip(stamp.through.chunks_exact(width)))
        {
            let (row, lost) = self.row(y, left..left + width as i32);
            let (pixels, through) = (&pixels[lost..][..row.len()], &through[lost..][..row.len()]);
            let ((old, old_rest), (new, new_rest), (kept, kept_rest)) =
                (row.as_chunks_mut::<LANES>(), pixels.as_chunks::<LANES>(), through.as_chunks::<LANES>());
            for ((old, new), through) in old.iter_mut().zip(new).zip(kept) {
                *old = std::array::from_fn(|lane| blend(old[lane], new[lane], through[lane]));
            }
            for ((old, &new), &through) in old_rest.iter_mut().zip(new_rest).zip(kept_rest) {
                *old = blend(*old, new, through);
            }
        }
    }

    /// A smooth line of ink with round ends. It visits its whole bounding box, so keep slanted lines short.
    pub fn stroke(&mut self, [from, to]: [Point; 2], width: f32) {
        let reach = width / 2.0 + 0.5;
        let span =
            |axis: usize| (from[axis].min(to[axis]) - reach) as i32..(from[axis].max(to[axis]) + reach) as i32 + 1;
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        let per_length = 1.0 / (dx * dx + dy * dy).max(1e-6);
        // Working in squared distances spares a root for each pixel; it is exact enough across one pixel of edge.
        let (outer, per_edge) = (reach * reach, f32::from(FULL_INK) / (2.0 * reach - 1.0).max(1.0));
        let columns = span(0);
        for y in span(1) {
            let (row, lost) = self.row(y, columns.clone());
            let (left, py) = ((columns.start + lost as i32) as f32 + 0.5 - from[0], y as f32 + 0.5 - from[1]);
            for (x, pixel) in (0_i32..).zip(row) {
                let px = left + x as f32;
                let along = ((px * dx + py * dy) * per_length).clamp(0.0, 1.0);
                let (ex, ey) = (px - along * dx, py - along * dy);
                let ink = ((outer - ex * ex - ey * ey) * per_edge).clamp(0.0, 15.0) as u8;
                *pixel = *pixel & 0xF0 | (*pixel & 0x0F).max(ink);
            }
        }
    }
}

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
            for [a, b] in crate::outline::sides(&ring) {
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
