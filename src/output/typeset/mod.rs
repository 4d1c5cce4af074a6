//! Shapes text in Libertinus Serif and breaks it into lines, for pictures and PDFs alike.
//!
//! `shaping` turns letters into glyphs, with their kerning, ligatures and accents. `lines` wraps
//! those glyphs, and puts each line in the order in which it is seen.

mod lines;
mod shaping;

use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use ab_glyph::{Font, FontRef, GlyphId, OutlinedGlyph};
use unicode_bidi::ParagraphBidiInfo;

use crate::util::geometry::Point;

/// The box that is printed in place of a letter that the font lacks.
pub const MISSING_LETTER: char = '□';
/// A space at which no line is broken.
pub const NO_BREAK_SPACE: char = '\u{A0}';
/// The height of a capital or a digit, in ems.
pub const CAP_HEIGHT: f32 = 0.645;

/// One of the three faces of Libertinus Serif that the program embeds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr)]
pub enum Face {
    Regular,
    Bold,
    Italic,
}

impl Face {
    /// Every face, in the order in which `face as usize` indexes them.
    pub const ALL: [Self; 3] = [Self::Regular, Self::Bold, Self::Italic];

    /// Returns the bytes of this face's OpenType file, which `build.rs` put in place.
    pub fn file(self) -> &'static [u8] {
        match self {
            Self::Regular => include_bytes!(concat!(env!("OUT_DIR"), "/Regular.otf")),
            Self::Bold => include_bytes!(concat!(env!("OUT_DIR"), "/Bold.otf")),
            Self::Italic => include_bytes!(concat!(env!("OUT_DIR"), "/Italic.otf")),
        }
    }

    /// Returns this face's font, for looking up and drawing glyphs. It is parsed only once.
    fn font(self) -> &'static FontRef<'static> {
        static FONTS: LazyLock<[FontRef; 3]> = LazyLock::new(|| {
            Face::ALL.map(|face| {
                FontRef::try_from_slice(face.file()).expect("the build checked the font")
            })
        });
        &FONTS[self as usize]
    }

    /// Returns this face's OpenType tables, for shaping text and for embedding the face in a PDF.
    /// They are parsed only once.
    pub fn tables(self) -> &'static rustybuzz::Face<'static> {
        static TABLES: [OnceLock<rustybuzz::Face>; 3] = [const { OnceLock::new() }; 3];
        TABLES[self as usize].get_or_init(|| {
            rustybuzz::Face::from_slice(self.file(), 0).expect("the build checked the font")
        })
    }

    /// Returns the outline of a glyph whose pen is at the pixel `at`, at `em` pixels to the em. A
    /// glyph such as a space has none.
    pub fn outline(self, glyph_id: u32, em: f32, at: Point) -> Option<OutlinedGlyph> {
        let font = self.font();
        // `ab_glyph` takes a size as the height of a whole line, not of an em.
        let line_height = em * font.height_unscaled() / font.units_per_em().unwrap_or(1000.0);
        let glyph = GlyphId(glyph_id as u16).with_scale_and_position(line_height, (at.x, at.y));
        font.outline_glyph(glyph)
    }

    fn has_glyph_for(self, character: char) -> bool {
        // Every font keeps glyph 0 for the characters that it lacks.
        self.font().glyph_id(character).0 != 0
    }

    /// Returns `text` as this face can print it. Straight quotation marks are curled, a letter that
    /// the face lacks becomes a box, and any other missing character, such as an emoji, is dropped.
    ///
    /// `previous` is the character before `text`, which decides whether a quotation mark at the
    /// very start opens or closes.
    fn printable_text(self, text: &str, mut previous: char) -> String {
        let mut printable = String::with_capacity(text.len());
        for character in text.chars() {
            let opens_quotation = previous.is_whitespace() || matches!(previous, '(' | '[');
            match character {
                '\'' => printable.push(if opens_quotation { '‘' } else { '’' }),
                '"' => printable.push(if opens_quotation { '“' } else { '”' }),
                NO_BREAK_SPACE => printable.push(character),
                _ if character.is_whitespace() => printable.push(' '),
                _ if character.is_control() => {}
                _ if self.has_glyph_for(character) => printable.push(character),
                _ if character.is_alphanumeric() => printable.push(MISSING_LETTER),
                _ => {}
            }
            previous = character;
        }
        printable
    }
}

/// One glyph of shaped text. Its lengths are in the same unit as the font size.
#[derive(Debug, Clone)]
pub struct Glyph {
    pub id: u32,
    /// How far the pen moves to the right after this glyph.
    pub advance: f32,
    /// How far to the right of the pen, and below it, the glyph is drawn.
    pub offset: Point,
    /// The bytes of the paragraph's text that this glyph stands for.
    pub text_range: Range<usize>,
}

/// Returns how wide `glyphs` are when they are drawn in a row.
pub fn width_of(glyphs: &[Glyph]) -> f32 {
    glyphs.iter().map(|glyph| glyph.advance).sum()
}

/// Neighbouring glyphs on one line that all come from one span, from left to right.
#[derive(Debug, Clone)]
pub struct GlyphRun {
    /// The span's index among those given to [`lay_out`].
    pub span_index: usize,
    /// Where the run starts, from the paragraph's left edge.
    pub x: f32,
    pub glyphs: Vec<Glyph>,
}

/// Text that has been shaped and broken into lines.
pub struct ShapedParagraph {
    /// The text as it is printed, which the glyphs' ranges point into.
    pub text: Arc<str>,
    pub lines: Vec<Vec<GlyphRun>>,
}

/// The size and shape that a paragraph is to have.
#[derive(Clone, Copy)]
pub struct ParagraphFormat {
    pub font_size: f32,
    /// The width at which lines wrap, or `None` for one line of any length.
    pub width: Option<f32>,
    /// How much further in than the first line the other lines start.
    pub hanging_indent: f32,
    pub is_centred: bool,
}

impl ParagraphFormat {
    /// Returns the format for text that never wraps.
    pub const fn one_line(font_size: f32) -> Self {
        Self {
            font_size,
            width: None,
            hanging_indent: 0.0,
            is_centred: false,
        }
    }
}

/// Shapes `spans` as one paragraph, each span in its own face, and breaks it into lines. A
/// paragraph with nothing to print has no lines.
pub fn lay_out(spans: &[(Face, &str)], format: ParagraphFormat) -> ShapedParagraph {
    let mut text = String::new();
    let mut span_ranges = Vec::new();
    for &(face, span_text) in spans {
        let start = text.len();
        let previous = text.chars().next_back().unwrap_or(' ');
        text += &face.printable_text(span_text, previous);
        span_ranges.push((face, start..text.len()));
    }

    // This finds which way each letter is read. The first letter sets the paragraph's direction.
    let directions = ParagraphBidiInfo::new(&text, None);
    let glyphs = shaping::shape(&directions, &span_ranges, format.font_size);
    let is_right_to_left = directions.paragraph_level.is_rtl();
    let lines = lines::wrap(&text, &glyphs, format, is_right_to_left);
    ShapedParagraph {
        text: text.into(),
        lines,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE_LINE: ParagraphFormat = ParagraphFormat::one_line(10.0);

    /// Returns the characters that are printed for `text`, in the order of their glyphs from left
    /// to right.
    fn as_drawn(text: &str) -> String {
        let paragraph = lay_out(&[(Face::Regular, text)], ONE_LINE);
        paragraph.lines[0]
            .iter()
            .flat_map(|run| &run.glyphs)
            .map(|glyph| &paragraph.text[glyph.text_range.clone()])
            .collect()
    }

    #[test]
    fn hebrew_runs_from_right_to_left_and_a_missing_letter_is_a_box() {
        assert_eq!(as_drawn("Room אבג 3"), "Room 3 גבא");
        assert_eq!(as_drawn("The \"龍\" office🐉"), "The “□” office");
    }

    /// Returns the text of each line that `text` makes when it is wrapped to `width`.
    fn wrapped(text: &str, width: f32) -> Vec<String> {
        let format = ParagraphFormat {
            width: Some(width),
            ..ONE_LINE
        };
        let paragraph = lay_out(&[(Face::Regular, text)], format);
        let text_of_line = |runs: &Vec<GlyphRun>| -> String {
            let glyphs = runs.iter().flat_map(|run| &run.glyphs);
            glyphs
                .map(|glyph| &paragraph.text[glyph.text_range.clone()])
                .collect()
        };
        paragraph.lines.iter().map(text_of_line).collect()
    }

    fn glyphs_of(text: &str) -> Vec<Glyph> {
        let mut paragraph = lay_out(&[(Face::Regular, text)], ONE_LINE);
        paragraph.lines.remove(0).remove(0).glyphs
    }

    #[test]
    fn letters_are_kerned_joined_and_accented() {
        let apart = width_of(&glyphs_of("A")) + width_of(&glyphs_of("V"));
        assert!(width_of(&glyphs_of("AV")) < apart - 0.5);

        let ranges: Vec<_> = glyphs_of("office")
            .into_iter()
            .map(|glyph| glyph.text_range)
            .collect();
        assert_eq!(ranges, [0..1, 1..4, 4..5, 5..6]);

        assert_eq!(glyphs_of("e\u{301}")[0].id, glyphs_of("é")[0].id);
        // The font has no single glyph for this, so the accent is moved over the letter.
        let accent = &glyphs_of("Q\u{301}")[1];
        assert_eq!(accent.advance, 0.0);
        assert!(accent.offset.y < 0.0);
    }

    #[test]
    fn lines_break_after_spaces_and_hyphens_but_not_at_a_no_break_space() {
        assert_eq!(
            wrapped("an iron-bound door", 40.0),
            ["an iron-", "bound", "door"]
        );
        assert_eq!(wrapped("door A\u{A0}chest", 40.0), ["door", "A\u{A0}chest"]);
        assert_eq!(wrapped("mm", 1.0), ["m", "m"]);
        assert!(wrapped("🐉", 40.0).is_empty());
    }

    #[test]
    fn a_hebrew_paragraph_starts_at_the_top_right() {
        let text = "אבגד הוזח 12";
        assert_eq!(wrapped(text, 35.0), ["דגבא", "12 חזוה"]);
        let format = ParagraphFormat {
            width: Some(200.0),
            ..ONE_LINE
        };
        let run = &lay_out(&[(Face::Regular, text)], format).lines[0][0];
        assert!((run.x + width_of(&run.glyphs) - 200.0).abs() < 0.01);
    }

    #[test]
    fn no_line_is_wider_than_its_paragraph() {
        let words = format!("Some words, and {}", "m".repeat(200));
        let format = ParagraphFormat {
            width: Some(100.0),
            hanging_indent: 8.0,
            ..ONE_LINE
        };
        let paragraph = lay_out(&[(Face::Bold, "Note: "), (Face::Regular, &words)], format);
        assert!(paragraph.lines.len() > 10);
        assert_eq!(paragraph.lines[1][0].x, 8.0);
        for run in paragraph.lines.iter().flatten() {
            assert!(run.x + width_of(&run.glyphs) <= 100.5);
        }
    }
}
