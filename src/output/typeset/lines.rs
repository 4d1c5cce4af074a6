//! Breaks a paragraph's glyphs into lines, and places each line between the paragraph's edges.

use unicode_bidi::{Level, ParagraphBidiInfo};

use super::shaping::ShapedGlyph;
use super::{GlyphRun, ParagraphFormat};

/// Returns the lines that `glyphs` make, each from left to right. `glyphs` are those of `text`, in
/// the order in which they are read. A paragraph that runs from right to left is set flush right.
pub fn wrap(
    text: &str,
    glyphs: &[ShapedGlyph],
    format: ParagraphFormat,
    is_right_to_left: bool,
) -> Vec<Vec<GlyphRun>> {
    let Some(paragraph_width) = format.width else {
        if glyphs.is_empty() {
            return Vec::new();
        }
        return vec![runs_from_left_to_right(glyphs, 0.0)];
    };
    let break_offsets: Vec<usize> = unicode_linebreak::linebreaks(text)
        .map(|(offset, _)| offset)
        .collect();

    let mut lines = Vec::new();
    let mut rest = glyphs;
    while !rest.is_empty() {
        let indent = if lines.is_empty() {
            0.0
        } else {
            format.hanging_indent
        };
        let line_width = paragraph_width - indent;
        let length = length_of_first_line(text, rest, &break_offsets, line_width);
        let line = without_trailing_spaces(text, &rest[..length]);
        rest = &rest[length..];

        let used_width: f32 = line.iter().map(|shaped| shaped.glyph.advance).sum();
        let spare_width = line_width - used_width;
        let left = if format.is_centred {
            indent + spare_width / 2.0
        } else if is_right_to_left {
            spare_width
        } else {
            indent
        };
        lines.push(runs_from_left_to_right(line, left));
    }
    lines
}

/// Returns how many of `glyphs` go on a line that is `width` wide, which is at least one.
///
/// The line ends at the last of `break_offsets` that fits. Those are the byte offsets in `text` at
/// which a new line may start. A word that is wider than the whole line is cut where it must be.
fn length_of_first_line(
    text: &str,
    glyphs: &[ShapedGlyph],
    break_offsets: &[usize],
    width: f32,
) -> usize {
    let mut used_width = 0.0;
    let mut last_break = None;
    for (index, shaped) in glyphs.iter().enumerate() {
        let glyph = &shaped.glyph;
        used_width += glyph.advance;
        let starts_a_later_letter =
            index > 0 && glyphs[index - 1].glyph.text_range != glyph.text_range;
        if !starts_a_later_letter {
            continue;
        }
        if break_offsets.binary_search(&glyph.text_range.start).is_ok() {
            last_break = Some(index);
        }
        // A space may hang over the edge, and an accent has no width and stays with its letter.
        let needs_room = glyph.advance > 0.0 && !is_space(text, shaped);
        if needs_room && used_width > width {
            return last_break.unwrap_or(index);
        }
    }
    glyphs.len()
}

fn is_space(text: &str, shaped: &ShapedGlyph) -> bool {
    &text[shaped.glyph.text_range.clone()] == " "
}

fn without_trailing_spaces<'a>(text: &str, mut line: &'a [ShapedGlyph]) -> &'a [ShapedGlyph] {
    while let [before @ .., last] = line
        && is_space(text, last)
    {
        line = before;
    }
    line
}

/// Returns a line's glyphs from left to right, starting at `left`. There is a new run wherever the
/// span changes, so that each run can be drawn in one face and colour.
fn runs_from_left_to_right(line: &[ShapedGlyph], left: f32) -> Vec<GlyphRun> {
    let levels: Vec<Level> = line.iter().map(|shaped| shaped.level).collect();
    let mut runs: Vec<GlyphRun> = Vec::new();
    let mut x = left;
    for index in ParagraphBidiInfo::reorder_visual(&levels) {
        let ShapedGlyph {
            glyph, span_index, ..
        } = &line[index];
        match runs.last_mut() {
            Some(run) if run.span_index == *span_index => run.glyphs.push(glyph.clone()),
            _ => runs.push(GlyphRun {
                span_index: *span_index,
                x,
                glyphs: vec![glyph.clone()],
            }),
        }
        x += glyph.advance;
    }
    runs
}
