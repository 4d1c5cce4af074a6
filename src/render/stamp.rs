//! Sprites, glyphs and cells of rock, as they are kept once drawn.

use super::cache::Weigh;

/// Pixels blended at once: the width of the vector registers that every 64-bit processor has.
pub const LANES: usize = 16;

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
