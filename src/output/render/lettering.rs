//! Draws single lines of text on a picture, caching both the shaped text and each glyph's pixels.

use std::sync::Arc;

use glam::IVec2;

use super::canvas::Canvas;
use super::palette::INK;
use super::stamp::Stamp;
use crate::output::cache::{Cache, Weigh};
use crate::output::typeset::{self, CAP_HEIGHT, Face, Glyph, ParagraphFormat};
use crate::util::geometry::Point;
use crate::util::text;

/// The pixels of each glyph, by its face, its id and the font size.
static GLYPH_STAMPS: Cache<(Face, u32, i32), Stamp> = Cache::named("glyph stamps");
/// The glyphs of each text. They are measured in ems, so one entry serves every font size.
static SHAPED_TEXTS: Cache<(Face, String), Vec<Glyph>> = Cache::named("shaped texts");

impl Weigh for Vec<Glyph> {
    fn bytes(&self) -> usize {
        size_of_val(self.as_slice())
    }
}

/// Returns the glyphs of `text` as one line, measured in ems, from the cache if they are there.
fn cached_glyphs(face: Face, text: &str) -> Arc<Vec<Glyph>> {
    SHAPED_TEXTS.get(&(face, text.to_owned()), || shape_trimmed(face, text))
}

/// Shapes `text` as one line, measured in ems, without the spaces at either end. An emoji that the
/// font lacks can leave such a space behind, which would push the label off centre.
fn shape_trimmed(face: Face, text: &str) -> Vec<Glyph> {
    let paragraph = typeset::lay_out(&[(face, text)], ParagraphFormat::one_line(1.0));
    let leading_spaces_end = paragraph.text.len() - paragraph.text.trim_start().len();
    let trailing_spaces_start = paragraph.text.trim_end().len();
    let runs = paragraph.lines.into_iter().flatten();
    runs.flat_map(|run| run.glyphs)
        .filter(|glyph| glyph.text_range.end > leading_spaces_end)
        .filter(|glyph| glyph.text_range.start < trailing_spaces_start)
        .collect()
}

/// Returns one glyph as pixels of ink, at `font_size` pixels to the em. A glyph with no outline,
/// such as a space, gives an empty stamp.
fn rasterise_glyph(face: Face, glyph_id: u32, font_size: i32) -> Stamp {
    let Some(outline) = face.outline(glyph_id, font_size as f32, Point::ZERO) else {
        return Stamp::default();
    };
    let bounds = outline.px_bounds();
    let corner = IVec2::new(bounds.min.x as i32, bounds.min.y as i32);
    let mut stamp = Stamp::clear(corner, bounds.width() as usize, bounds.height() as usize);
    outline.draw(|x, y, coverage| {
        let index = y as usize * stamp.width + x as usize;
        stamp.pixels[index] = INK[usize::from((coverage * 255.0) as u8)];
    });
    stamp
}

/// One line of text, ready to be drawn on a picture.
pub struct Label {
    text: String,
    glyphs: Arc<Vec<Glyph>>,
    face: Face,
    /// The font size, in pixels to the em.
    font_size: i32,
    is_white: bool,
}

impl Label {
    /// Returns a label in dark ink. `font_size` is in pixels to the em, and is rounded down.
    pub fn new(text: &str, face: Face, font_size: f32) -> Self {
        Self {
            text: text.to_owned(),
            glyphs: cached_glyphs(face, text),
            face,
            font_size: font_size as i32,
            is_white: false,
        }
    }

    /// Returns this label in white, for drawing on something dark.
    pub fn white(self) -> Self {
        Self {
            is_white: true,
            ..self
        }
    }

    fn width_in_ems(&self) -> f32 {
        typeset::width_of(&self.glyphs)
    }

    /// Returns the label's width in pixels.
    pub fn width(&self) -> f32 {
        self.width_in_ems() * self.font_size as f32
    }

    /// Returns this label made to fit `max_width` pixels. The font shrinks first, to half its size
    /// at the least. If that is not enough, the text is cut short with an ellipsis.
    pub fn within(mut self, max_width: f32) -> Self {
        // An empty label has no width to divide by.
        const LEAST_EMS: f32 = 0.1;
        let fitting_size = (max_width / self.width_in_ems().max(LEAST_EMS)) as i32;
        self.font_size = fitting_size.clamp(self.font_size / 2, self.font_size);

        while self.width() > max_width && text::length(&self.text) > 1 {
            let length = text::length(&self.text);
            let fitting_length = (length as f32 * max_width / self.width()) as usize;
            self.text = text::clip(&self.text, fitting_length.clamp(1, length - 1));
            self.glyphs = cached_glyphs(self.face, &self.text);
        }
        self
    }

    /// Draws the label with its middle at the pixel `centre`.
    pub fn draw_centred(&self, canvas: &mut Canvas, centre: Point) {
        self.draw(canvas, centre.with_x(centre.x - self.width() / 2.0));
    }

    /// Draws the label rightward from the pixel `start`, which is level with the middle of its
    /// capitals.
    pub fn draw(&self, canvas: &mut Canvas, start: Point) {
        let pixels_per_em = self.font_size as f32;
        // The pen runs along the baseline.
        let mut pen = start + Point::Y * CAP_HEIGHT * pixels_per_em / 2.0;
        for glyph in self.glyphs.iter() {
            let stamp = GLYPH_STAMPS.get(&(self.face, glyph.id, self.font_size), || {
                rasterise_glyph(self.face, glyph.id, self.font_size)
            });
            let pixel = (pen + glyph.offset * pixels_per_em).round().as_ivec2();
            if self.is_white {
                canvas.stamp_in_white(&stamp, pixel);
            } else {
                canvas.stamp(&stamp, pixel);
            }
            pen.x += glyph.advance * pixels_per_em;
        }
    }
}
