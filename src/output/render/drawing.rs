//! Holds a finished picture, and writes it as a PNG.
//!
//! The canvas's bytes are already indices into a palette, so they go into an indexed PNG unchanged.
//! The style decides only which palette is written beside them.

use super::canvas::Canvas;
use super::painted::{PaintedLayers, PlacedToken};
use super::palette::{self, OPACITY, Style};
use crate::content::Look;
use crate::output::paint::Painting;

/// This level of deflate takes a third less time than the next, and makes a file a third larger.
const QUICK_DEFLATE_LEVEL: u8 = 1;
const COMPACT_DEFLATE_LEVEL: u8 = 2;
/// From this scale up, a picture is for print or a tabletop, where size matters more than the wait.
const LEAST_COMPACT_SCALE: i32 = 70;

/// A finished picture that has not yet been given colours.
pub struct Drawing {
    pub(super) canvas: Canvas,
    pub(super) look: Look,
    /// The floor in colour, if it is painted. The canvas then has only what goes over it.
    pub(super) painting: Option<Painting>,
    /// The tokens that stand on the painting.
    pub(super) tokens: Vec<PlacedToken>,
    /// Whether blank paper is transparent, so that the picture can be laid over another.
    pub(super) is_transparent: bool,
    /// The number of pixels along one side of a square.
    pub scale: i32,
}

impl Drawing {
    /// Returns the width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        [self.canvas.width(), self.canvas.height()]
    }

    /// Returns a byte for each pixel, row by row. Each is an index into [`Self::palette`].
    pub fn palette_indices(&self) -> &[u8] {
        self.canvas.pixels()
    }

    /// Returns the picture's colours in `style`, as three bytes each: red, green and blue.
    pub fn palette(&self, style: Style) -> Vec<u8> {
        palette::rgb_palette(&self.look, style)
    }

    /// Returns the layers of a painted picture, or `None` if it is drawn in ink.
    fn painted_layers(&self) -> Option<PaintedLayers<'_>> {
        Some(PaintedLayers {
            painting: self.painting.as_ref()?,
            tokens: &self.tokens,
            marks: &self.canvas,
            look: &self.look,
        })
    }

    /// Returns a painted picture as a JPEG file, or `None` if it is drawn in ink.
    pub fn jpeg(&self) -> Option<Vec<u8>> {
        Some(self.painted_layers()?.jpeg())
    }

    /// Returns the same picture as [`Self::jpeg`], but keeps the painting, so that the next picture
    /// of the same room costs only its tokens.
    pub fn jpeg_from_cache(&self) -> Option<Vec<u8>> {
        Some(self.painted_layers()?.jpeg_from_cache())
    }

    /// Returns the picture as a PNG file. One that is drawn in ink gets the colours of `style`.
    pub fn png(&self, style: Style) -> Vec<u8> {
        const USUAL_PIXELS_PER_BYTE: usize = 6;
        if let Some(layers) = self.painted_layers() {
            return layers.png();
        }
        let pixels = self.canvas.pixels();
        let mut file = Vec::with_capacity(pixels.len() / USUAL_PIXELS_PER_BYTE);
        let mut encoder = png::Encoder::new(&mut file, self.canvas.width(), self.canvas.height());
        encoder.set_color(png::ColorType::Indexed);

        let mut colours = self.palette(style);
        if self.is_transparent {
            // The palette starts with paper under each amount of ink, at three bytes a colour.
            // Those colours become black, and as opaque as they were dark.
            colours[..3 * OPACITY.len()].fill(0);
            encoder.set_trns(OPACITY.to_vec());
        }
        encoder.set_palette(colours);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_deflate_compression(png::DeflateCompression::Level(self.deflate_level()));

        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(pixels))
            .expect("a canvas is a valid image, and memory can be written to");
        file
    }

    /// Returns how hard to compress the PNG: quickly for a screen, and harder at large scales.
    fn deflate_level(&self) -> u8 {
        if self.scale < LEAST_COMPACT_SCALE {
            QUICK_DEFLATE_LEVEL
        } else {
            COMPACT_DEFLATE_LEVEL
        }
    }
}
