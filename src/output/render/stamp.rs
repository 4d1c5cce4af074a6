//! Holds a sprite, a glyph or a cell of rock once it is drawn, ready to be copied onto a canvas.
//!
//! A stamp has a mask beside its pixels, so that copying it needs no branch for each pixel. Its
//! rows are usually padded to a multiple of `LANES`, so that they can be copied a vector at a time.

use glam::{IVec2, Vec2};

use crate::output::cache::Weigh;

/// The number of pixels that are blended at once. It is the width in bytes of the vector registers
/// that every 64-bit processor has.
pub const LANES: usize = 16;
/// The mask of a pixel that only adds ink to the canvas.
pub const SEE_THROUGH: u8 = 0xFF;
/// The mask of a pixel that replaces the canvas's.
pub const OPAQUE: u8 = 0;

/// A small picture to be copied onto a canvas many times.
#[derive(Debug, Clone, Default)]
pub struct Stamp {
    /// The offset from the point that it is stamped at to its top left pixel.
    pub offset: IVec2,
    pub width: usize,
    /// The pixels, row by row. One that is see-through has ink but no material.
    pub pixels: Vec<u8>,
    /// A mask for each pixel, which is [`SEE_THROUGH`] or [`OPAQUE`].
    pub see_through: Vec<u8>,
}

impl Weigh for Stamp {
    fn bytes(&self) -> usize {
        self.pixels.len() + self.see_through.len() + size_of::<Self>()
    }
}

/// A rectangle of a stamp's pixels. All four edges are inclusive.
struct PixelBounds {
    left: usize,
    right: usize,
    top: usize,
    bottom: usize,
}

impl Stamp {
    /// Returns a stamp of this size that is wholly see-through and has no ink, ready to draw on.
    pub fn clear(offset: IVec2, width: usize, height: usize) -> Self {
        Self {
            offset,
            width,
            pixels: vec![0; width * height],
            see_through: vec![SEE_THROUGH; width * height],
        }
    }

    fn height(&self) -> usize {
        self.pixels.len() / self.width.max(1)
    }

    /// Returns a copy that is scaled by a factor on each axis. Each pixel is copied from the
    /// nearest, which looks coarse but costs no more than stamping does.
    pub fn stretched(&self, factors: Vec2) -> Self {
        let old_height = self.height();
        let width = (self.width as f32 * factors.x) as usize;
        let height = (old_height as f32 * factors.y) as usize;
        let offset = (self.offset.as_vec2() * factors).as_ivec2();
        let mut stretched = Self::clear(offset, width.next_multiple_of(LANES), height);

        let old_columns: Vec<usize> = (0..width).map(|x| x * self.width / width).collect();
        for y in 0..height {
            let old_y = y * old_height / height;
            let old_row_start = old_y * self.width;
            let row_start = y * stretched.width;
            for (x, old_x) in old_columns.iter().enumerate() {
                stretched.pixels[row_start + x] = self.pixels[old_row_start + old_x];
                stretched.see_through[row_start + x] = self.see_through[old_row_start + old_x];
            }
        }
        stretched
    }

    /// Returns the stamp without the empty rows and columns at its edges, so that it is quicker to
    /// copy. Its rows are then padded on the right to a multiple of [`LANES`].
    pub fn trimmed(self) -> Self {
        let Some(PixelBounds {
            left,
            right,
            top,
            bottom,
        }) = self.marked_bounds()
        else {
            return Self::default();
        };
        let width = right + 1 - left;
        let height = bottom + 1 - top;
        let offset = self.offset + IVec2::new(left as i32, top as i32);
        let mut trimmed = Self::clear(offset, width.next_multiple_of(LANES), height);
        for y in 0..height {
            let from = (top + y) * self.width + left;
            let to = y * trimmed.width;
            trimmed.pixels[to..][..width].copy_from_slice(&self.pixels[from..][..width]);
            trimmed.see_through[to..][..width].copy_from_slice(&self.see_through[from..][..width]);
        }
        trimmed
    }

    /// Returns the smallest rectangle that holds every pixel that would change a canvas, or `None`
    /// if the stamp is empty.
    fn marked_bounds(&self) -> Option<PixelBounds> {
        let mut bounds: Option<PixelBounds> = None;
        for y in 0..self.height() {
            let row_start = y * self.width;
            let mut marked_columns = (0..self.width).filter(|x| self.is_marked(row_start + x));
            let Some(left) = marked_columns.next() else {
                continue;
            };
            let right = marked_columns.next_back().unwrap_or(left);
            let so_far = bounds.get_or_insert(PixelBounds {
                left,
                right,
                top: y,
                bottom: y,
            });
            so_far.left = so_far.left.min(left);
            so_far.right = so_far.right.max(right);
            so_far.bottom = y;
        }
        bounds
    }

    /// Returns whether the pixel at `index` would change a canvas, by having ink or being opaque.
    fn is_marked(&self, index: usize) -> bool {
        self.pixels[index] != 0 || self.see_through[index] == OPAQUE
    }
}
