//! Sprites, glyphs and cells of rock, as they are kept once drawn.

use glam::{IVec2, Vec2};

use super::cache::Weigh;

/// Pixels blended at once: the width of the vector registers that every 64-bit processor has.
pub const LANES: usize = 16;

/// A small picture to be copied onto a canvas many times.
#[derive(Debug, Clone, Default)]
pub struct Stamp {
    /// From the point that it is stamped at to its top left pixel.
    pub offset: IVec2,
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
    pub fn clear(offset: IVec2, width: usize, height: usize) -> Self {
        Self {
            offset,
            width,
            pixels: vec![0; width * height],
            through: vec![0xFF; width * height],
        }
    }

    /// Each pixel is copied from the nearest, which is coarse but costs no more than stamping does.
    pub fn stretched(&self, by: Vec2) -> Self {
        let size = IVec2::new(
            self.width as i32,
            (self.pixels.len() / self.width.max(1)) as i32,
        );
        let [width, height] = (size.as_vec2() * by).to_array().map(|side| side as usize);
        let mut stretched = Self::clear(
            (self.offset.as_vec2() * by).as_ivec2(),
            width.next_multiple_of(LANES),
            height,
        );
        let columns: Vec<usize> = (0..width).map(|x| x * self.width / width).collect();
        for y in 0..height {
            let (from, to) = (
                y * size.y as usize / height * self.width,
                y * stretched.width,
            );
            for (x, column) in columns.iter().enumerate() {
                (stretched.pixels[to + x], stretched.through[to + x]) =
                    (self.pixels[from + column], self.through[from + column]);
            }
        }
        stretched
    }

    /// Without the clear rows and columns at its edges, but for padding to a whole number of lanes.
    pub fn trimmed(self) -> Self {
        let (mut left, mut right, mut top, mut bottom) = (usize::MAX, 0, usize::MAX, 0);
        for (y, row) in (0..self.pixels.len())
            .step_by(self.width.max(1))
            .enumerate()
        {
            let mut marked =
                (0..self.width).filter(|x| self.pixels[row + x] != 0 || self.through[row + x] == 0);
            if let Some(first) = marked.next() {
                (left, right) = (
                    left.min(first),
                    right.max(marked.next_back().unwrap_or(first)),
                );
                (top, bottom) = (top.min(y), y);
            }
        }
        if left > right {
            return Self::default();
        }
        let offset = self.offset + IVec2::new(left as i32, top as i32);
        let mut trimmed = Self::clear(
            offset,
            (right + 1 - left).next_multiple_of(LANES),
            bottom + 1 - top,
        );
        for y in top..=bottom {
            let (from, to) = (
                y * self.width + left..=y * self.width + right,
                (y - top) * trimmed.width,
            );
            trimmed.pixels[to..=to + right - left].copy_from_slice(&self.pixels[from.clone()]);
            trimmed.through[to..=to + right - left].copy_from_slice(&self.through[from]);
        }
        trimmed
    }
}
