//! Shapes text in Libertinus Serif and breaks it into lines, for pictures and PDFs alike.
//!
//! `parley` does the work, which includes kerning, accents and right-to-left scripts.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontRef};
use parley::fontique::{Blob, FontInfoOverride};
use parley::{
    Alignment, FontContext, FontFamily, IndentOptions, Layout, LayoutContext, OverflowWrap,
    StyleProperty,
};

use crate::util::geometry::{Point, point};

/// The box that is printed in place of a letter that the font lacks.
pub const MISSING_LETTER: char = '□';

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
    pub fn font(self) -> &'static FontRef<'static> {
        static FONTS: LazyLock<[FontRef; 3]> = LazyLock::new(|| {
            Face::ALL.map(|face| {
                FontRef::try_from_slice(face.file()).expect("the build checked the font")
            })
        });
        &FONTS[self as usize]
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

    let mut lines = Vec::new();
    if !text.is_empty() {
        let mut layout =
            SHAPER.with_borrow_mut(|shaper| shaper.shape(&text, span_ranges, format.font_size));
        break_into_lines(&mut layout, format);
        lines.extend(layout.lines().map(|line| glyph_runs(&line)));
    }
    ShapedParagraph {
        text: text.into(),
        lines,
    }
}

thread_local! {
    static SHAPER: RefCell<Shaper> = RefCell::new(Shaper::new());
}

/// The fonts and the caches that `parley` reuses from one paragraph to the next.
struct Shaper {
    fonts: FontContext,
    /// The `usize` is what `parley` calls a brush. Here it is the index of a span.
    layouts: LayoutContext<usize>,
}

impl Shaper {
    /// Returns a shaper that knows the three embedded faces and no other font.
    fn new() -> Self {
        let mut fonts = FontContext::new();
        for face in Face::ALL {
            // Each face is a family of its own, so that none is faked or stands in for another.
            let own_family = FontInfoOverride {
                family_name: Some(face.into()),
                ..FontInfoOverride::default()
            };
            let file = Blob::new(Arc::new(face.file()));
            fonts.collection.register_fonts(file, Some(own_family));
        }
        Self {
            fonts,
            layouts: LayoutContext::new(),
        }
    }

    /// Turns `text` into glyphs, which are not yet broken into lines. `spans` gives the face for
    /// each range of its bytes.
    fn shape(
        &mut self,
        text: &str,
        spans: Vec<(Face, Range<usize>)>,
        font_size: f32,
    ) -> Layout<usize> {
        let display_scale = 1.0;
        let snap_to_pixels = false;
        let mut builder =
            self.layouts
                .ranged_builder(&mut self.fonts, text, display_scale, snap_to_pixels);
        builder.push_default(StyleProperty::FontSize(font_size));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
        for (span_index, (face, range)) in spans.into_iter().enumerate() {
            let family = FontFamily::named(face.into());
            builder.push(StyleProperty::FontFamily(family), range.clone());
            builder.push(StyleProperty::Brush(span_index), range);
        }
        builder.build(text)
    }
}

/// Wraps shaped text to the format's width, and indents or centres its lines.
fn break_into_lines(layout: &mut Layout<usize>, format: ParagraphFormat) {
    let all_but_first_line = IndentOptions {
        hanging: true,
        each_line: false,
    };
    layout.set_text_indent(format.hanging_indent, all_but_first_line);
    let alignment = if format.is_centred {
        Alignment::Center
    } else {
        Alignment::Start
    };
    layout.set_alignment(alignment, Default::default());
    layout.break_all_lines(format.width);
}

/// Returns a line's glyphs from left to right, with a new run wherever the span changes, so that
/// each run can be drawn in one face and colour.
fn glyph_runs(line: &parley::Line<usize>) -> Vec<GlyphRun> {
    let mut runs: Vec<GlyphRun> = Vec::new();
    let mut x = line.metrics().offset;
    for cluster in line.runs().flat_map(|run| run.visual_clusters()) {
        let span_index = cluster.style().brush;
        if runs.last().is_none_or(|run| run.span_index != span_index) {
            runs.push(GlyphRun {
                span_index,
                x,
                glyphs: Vec::new(),
            });
        }
        let glyphs = &mut runs.last_mut().expect("there is a run by now").glyphs;

        // The later letters of a ligature have no glyph of their own, so they join the first's.
        if cluster.is_ligature_continuation()
            && !cluster.is_rtl()
            && let Some(ligature) = glyphs.last_mut()
        {
            ligature.text_range.end = cluster.text_range().end;
        }
        for glyph in cluster.glyphs() {
            x += glyph.advance;
            glyphs.push(Glyph {
                id: glyph.id,
                advance: glyph.advance,
                offset: point(glyph.x, glyph.y),
                text_range: cluster.text_range(),
            });
        }
    }
    runs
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
