//! Text on a picture, from cached shapes and glyphs.

use std::sync::Arc;

use ab_glyph::{Font, GlyphId};
use glam::IVec2;

use super::cache::{Cache, Weigh};
use super::canvas::Canvas;
use super::palette::INK;
use super::stamp::Stamp;
use crate::output::typeset::{self, Face, Glyph, Measure};
use crate::util::geometry::Point;
use crate::util::text;

static GLYPHS: Cache<(Face, u32, i32), Stamp> = Cache::new(3 << 20);
/// At a size of one.
static SHAPES: Cache<(Face, String), Vec<Glyph>> = Cache::new(2 << 20);

/// The height of a capital or a digit, in ems.
const CAP_HEIGHT: f32 = 0.645;

impl Weigh for Vec<Glyph> {
    fn bytes(&self) -> usize {
        const ENTRY: usize = 200;
        ENTRY + size_of_val(self.as_slice())
    }
}

fn shape(face: Face, text: &str) -> Arc<Vec<Glyph>> {
    SHAPES.get(&(face, text.to_owned()), || {
        let line = typeset::set(
            &[(face, text)],
            Measure {
                size: 1.0,
                width: None,
                hang: 0.0,
                is_centred: false,
            },
        );
        let mut glyphs: Vec<Glyph> = line
            .lines
            .into_iter()
            .flatten()
            .flat_map(|run| run.glyphs)
            .collect();
        // An emoji that is left out may leave its space behind.
        glyphs.retain(|glyph| {
            !line.text[..glyph.letters.end].trim().is_empty()
                && !line.text[glyph.letters.start..].trim().is_empty()
        });
        glyphs
    })
}

fn rasterise(face: Face, glyph: u32, size: i32) -> Stamp {
    let font = face.font();
    let scale = size as f32 * font.height_unscaled() / font.units_per_em().unwrap_or(1000.0);
    let Some(outline) = font.outline_glyph(GlyphId(glyph as u16).with_scale(scale)) else {
        return Stamp::default();
    };
    let bounds = outline.px_bounds();
    let mut stamp = Stamp::clear(
        IVec2::new(bounds.min.x as i32, bounds.min.y as i32),
        bounds.width() as usize,
        bounds.height() as usize,
    );
    outline.draw(|x, y, cover| {
        stamp.pixels[y as usize * stamp.width + x as usize] =
            INK[usize::from((cover * 255.0) as u8)];
    });
    stamp
}

/// One line, ready to be drawn. Its `y` is the middle of its capitals.
pub struct Label {
    text: String,
    glyphs: Arc<Vec<Glyph>>,
    face: Face,
    /// Pixels to the em.
    size: i32,
    white: bool,
}

impl Label {
    pub fn new(text: &str, face: Face, size: f32) -> Self {
        Self {
            text: text.to_owned(),
            glyphs: shape(face, text),
            face,
            size: size as i32,
            white: false,
        }
    }

    pub fn white(self) -> Self {
        Self {
            white: true,
            ..self
        }
    }

    fn ems(&self) -> f32 {
        self.glyphs.iter().map(|glyph| glyph.advance).sum()
    }

    pub fn width(&self) -> f32 {
        self.ems() * self.size as f32
    }

    /// Smaller, to half its size at the least, and then shorter.
    pub fn within(mut self, width: f32) -> Self {
        self.size = ((width / self.ems().max(0.1)) as i32).clamp(self.size / 2, self.size);
        while self.width() > width && text::length(&self.text) > 1 {
            let fitting = (text::length(&self.text) as f32 * width / self.width()) as usize;
            self.text = text::clip(&self.text, fitting.clamp(1, text::length(&self.text) - 1));
            self.glyphs = shape(self.face, &self.text);
        }
        self
    }

    pub fn draw_centred(&self, canvas: &mut Canvas, at: Point) {
        self.draw(canvas, at.with_x(at.x - self.width() / 2.0));
    }

    pub fn draw(&self, canvas: &mut Canvas, at: Point) {
        let (face, size) = (self.face, self.size);
        let mut pen = at + Point::Y * CAP_HEIGHT * size as f32 / 2.0;
        for glyph in self.glyphs.iter() {
            let stamp = GLYPHS.get(&(face, glyph.id, size), || rasterise(face, glyph.id, size));
            let at = (pen + Point::from(glyph.offset) * size as f32)
                .round()
                .as_ivec2();
            if self.white {
                canvas.stamp_in_white(&stamp, at);
            } else {
                canvas.stamp(&stamp, at);
            }
            pen.x += glyph.advance * size as f32;
        }
    }
}
