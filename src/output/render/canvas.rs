//! Holds the pixels of a picture, and marks them with rectangles, stamps and lines.
//!
//! Each pixel is a material and an amount of ink (see `palette`). Marks combine without any sums on
//! colours: a material replaces the one under it, and of two amounts of ink the darker stays. So a
//! line can be drawn over itself without growing darker. All marks are clipped to the canvas.

use std::ops::Range;

use glam::{IVec2, UVec2};
use image::{GrayImage, Luma};

use super::palette::{INK_BITS, MATERIAL_BITS};
use super::stamp::{LANES, Stamp};
use crate::content::{FULL_INK, Material};
use crate::util::geometry::{Point, point};

/// In white lettering, a pixel that the glyph would give this much ink turns white.
const LEAST_INK_TO_WHITEN: u8 = 10;

/// A picture that is being drawn. The image's "grey levels" are indices into a palette.
pub struct Canvas(GrayImage);

/// The part of a stretch of one row that lies on the canvas.
pub struct ClippedRow<'a> {
    pub pixels: &'a mut [u8],
    /// How many pixels at the start of the stretch were off the canvas's left edge.
    pub skipped: usize,
}

impl Canvas {
    /// Returns blank paper of this width and height in pixels.
    pub fn new(size: UVec2) -> Self {
        const {
            assert!(
                Material::Paper.inked(0) == 0,
                "a zeroed canvas is blank paper"
            )
        };
        Self(GrayImage::new(size.x, size.y))
    }

    pub fn width(&self) -> u32 {
        self.0.width()
    }

    pub fn height(&self) -> u32 {
        self.0.height()
    }

    /// Returns all the pixels, row by row from the top left.
    pub fn pixels(&self) -> &[u8] {
        &self.0
    }

    /// Returns the pixels of row `y` in these columns, leaving out any that are off the canvas.
    pub fn clipped_row(&mut self, y: i32, columns: Range<i32>) -> ClippedRow<'_> {
        let width = self.width() as i32;
        let start = columns.start.max(0);
        let end = columns.end.min(width);
        if y < 0 || y >= self.height() as i32 || start >= end {
            return ClippedRow {
                pixels: &mut [],
                skipped: 0,
            };
        }
        let all_pixels: &mut [u8] = &mut self.0;
        let from_row_start = &mut all_pixels[(y * width) as usize..];
        ClippedRow {
            pixels: &mut from_row_start[start as usize..end as usize],
            skipped: (start - columns.start) as usize,
        }
    }

    /// Sets every pixel of a rectangle to `pixel`. The rectangle is made at least one pixel wide
    /// and high, so that thin lines still show at small scales.
    pub fn fill_rect(&mut self, top_left: IVec2, size: IVec2, pixel: u8) {
        let size = size.max(IVec2::ONE).as_uvec2();
        let rect = imageproc::rect::Rect::at(top_left.x, top_left.y).of_size(size.x, size.y);
        imageproc::drawing::draw_filled_rect_mut(&mut self.0, rect, Luma([pixel]));
    }

    /// Copies a stamp onto the canvas at the pixel `at`. Its opaque pixels replace the canvas's,
    /// and its see-through pixels only add ink.
    pub fn stamp(&mut self, stamp: &Stamp, at: IVec2) {
        self.blend(stamp, at, |old, new, see_through| {
            // The mask clears the old pixel wherever the stamp is opaque, without a branch.
            let old = old & see_through;
            let material = (old | new) & MATERIAL_BITS;
            let ink = (old & INK_BITS).max(new & INK_BITS);
            material | ink
        });
    }

    /// Draws a glyph's stamp in white, for lettering on a dark ground. The stamp's ink takes ink
    /// off the canvas, and pixels that it mostly covers turn white.
    pub fn stamp_in_white(&mut self, stamp: &Stamp, at: IVec2) {
        self.blend(stamp, at, |old, new, _see_through| {
            let glyph_ink = new & INK_BITS;
            let ink_left = (old & INK_BITS).min(FULL_INK - glyph_ink);
            if glyph_ink >= LEAST_INK_TO_WHITEN {
                Material::White.inked(ink_left)
            } else {
                (old & MATERIAL_BITS) | ink_left
            }
        });
    }

    /// Replaces each pixel under a stamp placed at `at` with the result of `blend_pixel`, which is
    /// given the canvas's pixel, the stamp's pixel and the stamp's see-through mask.
    fn blend(&mut self, stamp: &Stamp, at: IVec2, blend_pixel: impl Fn(u8, u8, u8) -> u8) {
        let IVec2 { x: left, y: top } = at + stamp.offset;
        let width = stamp.width.max(1);
        for stamp_y in 0..stamp.pixels.len() / width {
            let row = self.clipped_row(top + stamp_y as i32, left..left + width as i32);
            let start = stamp_y * width + row.skipped;
            let new_pixels = &stamp.pixels[start..][..row.pixels.len()];
            let masks = &stamp.see_through[start..][..row.pixels.len()];

            // Rows are too short for the compiler's own vectorising to pay, so they are cut into
            // chunks that each fill one vector register.
            let (old_chunks, old_rest) = row.pixels.as_chunks_mut::<LANES>();
            let (new_chunks, new_rest) = new_pixels.as_chunks::<LANES>();
            let (mask_chunks, mask_rest) = masks.as_chunks::<LANES>();
            for (index, old) in old_chunks.iter_mut().enumerate() {
                let (new, mask) = (&new_chunks[index], &mask_chunks[index]);
                *old = std::array::from_fn(|lane| blend_pixel(old[lane], new[lane], mask[lane]));
            }
            for (index, old) in old_rest.iter_mut().enumerate() {
                *old = blend_pixel(*old, new_rest[index], mask_rest[index]);
            }
        }
    }

    /// Draws an antialiased line of ink with round ends. Its ends and width are in pixels.
    ///
    /// Every pixel of the line's bounding box is inked by its distance from the line, so a long
    /// slanted line is slow, and should be cut into short ones.
    pub fn draw_line(&mut self, [from, to]: [Point; 2], width: f32) {
        // Ink fades to nothing over the last pixel of this distance from the line's middle.
        let reach = width / 2.0 + 0.5;
        let top_left = (from.min(to) - reach).as_ivec2();
        let bottom_right = (from.max(to) + reach).as_ivec2();
        let line = to - from;
        let inverse_length_squared = 1.0 / line.length_squared().max(1e-6);
        // Fading by squared distance spares a square root for each pixel, and is exact enough
        // across one pixel. Over that pixel, the squared distance changes by `2 * reach - 1`.
        let fade_rate = f32::from(FULL_INK) / (2.0 * reach - 1.0).max(1.0);

        for y in top_left.y..=bottom_right.y {
            let row = self.clipped_row(y, top_left.x..bottom_right.x + 1);
            let first_x = top_left.x + row.skipped as i32;
            for (x, pixel) in (first_x..).zip(row.pixels) {
                let from_start = point(x as f32, y as f32) + 0.5 - from;
                let share_along = (from_start.dot(line) * inverse_length_squared).clamp(0.0, 1.0);
                let distance_squared = (from_start - line * share_along).length_squared();
                let ink = (reach * reach - distance_squared) * fade_rate;
                let ink = ink.clamp(0.0, FULL_INK.into()) as u8;
                *pixel = (*pixel & MATERIAL_BITS) | (*pixel & INK_BITS).max(ink);
            }
        }
    }
}
