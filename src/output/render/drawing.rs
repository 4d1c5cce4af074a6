//! A finished picture, before it is given colours.

use super::canvas::Canvas;
use super::palette::{self, Style};
use crate::content::Look;

/// Deflate's levels. The quick one takes a third less time, and makes a file a third larger.
const QUICK: u8 = 1;
const COMPACT: u8 = 2;
/// From this scale up, a picture is for print or a tabletop, where its size matters more than the wait.
const LEAST_COMPACT_SCALE: i32 = 70;

pub struct Drawing {
    pub(super) canvas: Canvas,
    pub(super) look: Look,
    /// Its paper is transparent.
    pub(super) is_clear: bool,
    /// Pixels to a square.
    pub scale: i32,
}

impl Drawing {
    pub fn size(&self) -> [u32; 2] {
        [self.canvas.width(), self.canvas.height()]
    }

    /// The pixels are written as they are, as indices into the style's palette.
    pub fn png(&self, style: Style) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.canvas.pixels().len() / 6);
        let mut encoder = png::Encoder::new(&mut bytes, self.canvas.width(), self.canvas.height());
        encoder.set_color(png::ColorType::Indexed);
        let mut colours = palette::palette(&self.look, style);
        if self.is_clear {
            // Paper comes first. What is drawn on it becomes pure ink, as opaque as it was dark.
            colours[..3 * palette::OPACITY.len()].fill(0);
            encoder.set_trns(palette::OPACITY.to_vec());
        }
        encoder.set_palette(colours);
        encoder.set_filter(png::Filter::NoFilter);
        let level = if self.scale < LEAST_COMPACT_SCALE {
            QUICK
        } else {
            COMPACT
        };
        encoder.set_deflate_compression(png::DeflateCompression::Level(level));
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(self.canvas.pixels()));
        written.expect("a canvas is a valid image, and memory can be written to");
        bytes
    }
}
