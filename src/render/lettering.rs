//! Text in Libertinus Serif, from cached glyphs.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId};
use glam::IVec2;

use super::cache::Cache;
use super::canvas::Canvas;
use super::palette::INK;
use super::stamp::Stamp;
use crate::geometry::Point;
use crate::text;

static GLYPHS: Cache<(Face, GlyphId, i32), Stamp> = Cache::new(3 << 20);

/// The height of a capital or a digit, in ems.
const CAP_HEIGHT: f32 = 0.645;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Face {
    Regular,
    Bold,
    Italic,
}

impl Face {
    pub const ALL: [Self; 3] = [Self::Regular, Self::Bold, Self::Italic];

    pub fn file(self) -> &'static [u8] {
        match self {
            Self::Regular => include_bytes!(concat!(env!("OUT_DIR"), "/Regular.otf")),
            Self::Bold => include_bytes!(concat!(env!("OUT_DIR"), "/Bold.otf")),
            Self::Italic => include_bytes!(concat!(env!("OUT_DIR"), "/Italic.otf")),
        }
    }

    fn font(self) -> &'static FontRef<'static> {
        static FONTS: LazyLock<[FontRef; 3]> = LazyLock::new(|| {
            Face::ALL.map(|face| FontRef::try_from_slice(face.file()).expect("the build checked the font"))
        });
        &FONTS[self as usize]
    }

    pub fn can_draw(self, letter: char) -> bool {
        self.font().glyph_id(letter).0 != 0
    }

    /// In ems.
    pub fn width(self, text: &str) -> f32 {
        text.chars().map(|letter| self.advance(self.font().glyph_id(letter))).sum()
    }

    fn advance(self, glyph: GlyphId) -> f32 {
        self.font().h_advance_unscaled(glyph) / self.font().units_per_em().unwrap_or(1000.0)
    }

    fn rasterise(self, glyph: GlyphId, size: i32) -> Stamp {
        let font = self.font();
        let scale = size as f32 * font.height_unscaled() / font.units_per_em().unwrap_or(1000.0);
        let Some(outline) = font.outline_glyph(glyph.with_scale(scale)) else { return Stamp::default() };
        let bounds = outline.px_bounds();
        let mut stamp = Stamp::clear(
            IVec2::new(bounds.min.x as i32, bounds.min.y as i32),
            bounds.width() as usize,
            bounds.height() as usize,
        );
        outline.draw(|x, y, cover| {
            stamp.pixels[y as usize * stamp.width + x as usize] = INK[usize::from((cover * 255.0) as u8)];
        });
        stamp
    }
}

/// One line, ready to be drawn. Its `y` is the middle of its capitals.
pub struct Label {
    text: String,
    face: Face,
    /// Pixels to the em.
    size: i32,
    white: bool,
}

impl Label {
    /// Emoji are left out, and words that the font cannot draw keep the whole text off the picture.
    pub fn new(text: &str, face: Face, size: f32) -> Self {
        let kept: String = text
            .chars()
            .filter(|&letter| letter.is_alphanumeric() || letter.is_whitespace() || face.can_draw(letter))
            .collect();
        let text = text::tidy_line(&kept).replace('\'', "’");
        let is_drawable = text.chars().all(|letter| face.can_draw(letter));
        Self { text: if is_drawable { text } else { String::new() }, face, size: size as i32, white: false }
    }

    pub fn white(self) -> Self {
        Self { white: true, ..self }
    }

    pub fn width(&self) -> f32 {
        self.face.width(&self.text) * self.size as f32
    }

    /// Smaller, to half its size at the least, and then shorter.
    pub fn within(mut self, width: f32) -> Self {
        let fitting = (width / self.face.width(&self.text).max(0.1)) as i32;
        self.size = fitting.clamp(self.size / 2, self.size);
        while self.width() > width && text::length(&self.text) > 1 {
            self.text = text::clip(&self.text, text::length(&self.text) - 1);
        }
        self
    }

    pub fn draw_centred(&self, canvas: &mut Canvas, at: Point) {
        self.draw(canvas, at.with_x(at.x - self.width() / 2.0));
    }

    pub fn draw(&self, canvas: &mut Canvas, Point { mut x, y }: Point) {
        let (face, size) = (self.face, self.size);
        let baseline = (y + CAP_HEIGHT * size as f32 / 2.0).round() as i32;
        for glyph in self.text.chars().map(|letter| face.font().glyph_id(letter)) {
            let stamp = GLYPHS.get(&(face, glyph, size), || face.rasterise(glyph, size));
            let at = IVec2::new(x.round() as i32, baseline);
            if self.white {
                canvas.stamp_in_white(&stamp, at);
            } else {
                canvas.stamp(&stamp, at);
            }
            x += face.advance(glyph) * size as f32;
        }
    }
}
