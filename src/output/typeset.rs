//! Shapes text in Libertinus Serif and breaks it into lines, for pictures and PDFs alike. `parley` does the work, which
//! includes kerning, accents and right-to-left scripts.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontRef};
use parley::fontique::{Blob, FontInfoOverride};
use parley::{
    Alignment, FontContext, FontFamily, IndentOptions, LayoutContext, OverflowWrap, StyleProperty,
};

/// It stands for a letter that the font lacks.
pub const MISSING: char = '□';

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr)]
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

    pub fn font(self) -> &'static FontRef<'static> {
        static FONTS: LazyLock<[FontRef; 3]> = LazyLock::new(|| {
            Face::ALL.map(|face| {
                FontRef::try_from_slice(face.file()).expect("the build checked the font")
            })
        });
        &FONTS[self as usize]
    }

    fn has(self, letter: char) -> bool {
        self.font().glyph_id(letter).0 != 0
    }

    /// With curled quotation marks, no emoji, and a box for each letter that it lacks. `before` is the letter before it.
    fn printable(self, text: &str, mut before: char) -> String {
        let mut print = |letter: char| {
            let opens = std::mem::replace(&mut before, letter);
            let opens = opens.is_whitespace() || "([".contains(opens);
            match letter {
                '\'' => Some(if opens { '‘' } else { '’' }),
                '"' => Some(if opens { '“' } else { '”' }),
                _ if letter.is_whitespace() => Some(' '),
                _ if self.has(letter) && !letter.is_control() => Some(letter),
                _ => letter.is_alphanumeric().then_some(MISSING),
            }
        };
        text.chars().filter_map(&mut print).collect()
    }
}

/// Lengths are in the units of the size that it was set at.
#[derive(Debug, Clone)]
pub struct Glyph {
    pub id: u32,
    pub advance: f32,
    /// To the right, and down.
    pub offset: [f32; 2],
    /// The bytes of its paragraph's text that it stands for.
    pub letters: Range<usize>,
}

/// Glyphs from one span, from left to right.
#[derive(Debug, Clone)]
pub struct GlyphRun {
    /// The span's index.
    pub span: usize,
    pub x: f32,
    pub glyphs: Vec<Glyph>,
}

#[cfg(test)]
impl GlyphRun {
    pub fn width(&self) -> f32 {
        self.glyphs.iter().map(|glyph| glyph.advance).sum()
    }
}

pub struct Paragraph {
    pub text: Arc<str>,
    pub lines: Vec<Vec<GlyphRun>>,
}

#[derive(Clone, Copy)]
pub struct Measure {
    pub size: f32,
    /// None for one line of any length.
    pub width: Option<f32>,
    /// Lines after the first start so much further in.
    pub hang: f32,
    pub is_centred: bool,
}

thread_local! {
    static CONTEXTS: RefCell<(FontContext, LayoutContext<usize>)> = {
        let mut fonts = FontContext::new();
        for face in Face::ALL {
            // Each face is a family of its own, so that none is ever faked or stands in for another.
            let named = FontInfoOverride { family_name: Some(face.into()), ..FontInfoOverride::default() };
            fonts.collection.register_fonts(Blob::new(Arc::new(face.file())), Some(named));
        }
        RefCell::new((fonts, LayoutContext::new()))
    };
}

pub fn set(spans: &[(Face, &str)], measure: Measure) -> Paragraph {
    let (mut text, mut ranges) = (String::new(), Vec::new());
    for &(face, words) in spans {
        let start = text.len();
        text += &face.printable(words, text.chars().next_back().unwrap_or(' '));
        ranges.push((face, start..text.len()));
    }
    let mut layout = CONTEXTS.with_borrow_mut(|(fonts, context)| {
        let mut builder = context.ranged_builder(fonts, &text, 1.0, false);
        builder.push_default(StyleProperty::FontSize(measure.size));
        builder.push_default(StyleProperty::OverflowWrap(OverflowWrap::Anywhere));
        for (span, (face, range)) in ranges.into_iter().enumerate() {
            builder.push(
                StyleProperty::FontFamily(FontFamily::named(face.into())),
                range.clone(),
            );
            builder.push(StyleProperty::Brush(span), range);
        }
        builder.build(&text)
    });
    layout.set_text_indent(
        measure.hang,
        IndentOptions {
            hanging: true,
            each_line: false,
        },
    );
    layout.set_alignment(
        if measure.is_centred {
            Alignment::Center
        } else {
            Alignment::Start
        },
        Default::default(),
    );
    layout.break_all_lines(measure.width);
    let lines = layout
        .lines()
        .filter(|_| !text.is_empty())
        .map(|line| runs(&line))
        .collect();
    Paragraph {
        text: text.into(),
        lines,
    }
}

fn runs(line: &parley::Line<usize>) -> Vec<GlyphRun> {
    let (mut runs, mut x): (Vec<GlyphRun>, f32) = (Vec::new(), line.metrics().offset);
    for cluster in line.runs().flat_map(|run| run.visual_clusters()) {
        let (span, letters) = (cluster.style().brush, cluster.text_range());
        if runs.last().is_none_or(|run| run.span != span) {
            runs.push(GlyphRun {
                span,
                x,
                glyphs: Vec::new(),
            });
        }
        let glyphs = &mut runs.last_mut().expect("one was just added").glyphs;
        // The later letters of a ligature have no glyph of their own.
        if let Some(ligature) = glyphs
            .last_mut()
            .filter(|_| cluster.is_ligature_continuation() && !cluster.is_rtl())
        {
            ligature.letters.end = letters.end;
        }
        for glyph in cluster.glyphs() {
            x += glyph.advance;
            glyphs.push(Glyph {
                id: glyph.id,
                advance: glyph.advance,
                offset: [glyph.x, glyph.y],
                letters: letters.clone(),
            });
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONE_LINE: Measure = Measure {
        size: 10.0,
        width: None,
        hang: 0.0,
        is_centred: false,
    };

    /// From left to right.
    fn as_drawn(text: &str) -> String {
        let set = set(&[(Face::Regular, text)], ONE_LINE);
        set.lines[0]
            .iter()
            .flat_map(|run| &run.glyphs)
            .map(|glyph| &set.text[glyph.letters.clone()])
            .collect()
    }

    #[test]
    fn hebrew_runs_from_right_to_left_and_a_missing_letter_is_a_box() {
        assert_eq!(as_drawn("Room אבג 3"), "Room 3 גבא");
        assert_eq!(as_drawn("The \"龍\" office🐉"), "The “□” office");
    }

    #[test]
    fn no_line_is_wider_than_its_measure() {
        let words = format!("Some words, and {}", "m".repeat(200));
        let set = set(
            &[(Face::Bold, "Note: "), (Face::Regular, &words)],
            Measure {
                width: Some(100.0),
                hang: 8.0,
                ..ONE_LINE
            },
        );
        assert!(set.lines.len() > 10 && set.lines[1][0].x == 8.0);
        assert!(
            set.lines
                .iter()
                .flatten()
                .all(|run| run.x + run.width() <= 100.5)
        );
    }
}
