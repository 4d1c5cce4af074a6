//! Turns a paragraph's letters into glyphs with `rustybuzz`, which applies the font's kerning,
//! ligatures and accents.

use std::ops::Range;
use std::sync::OnceLock;

use rustybuzz::{BufferClusterLevel, Direction, GlyphBuffer, ShapePlan, UnicodeBuffer, script};
use unicode_bidi::{Level, ParagraphBidiInfo};

use super::{Face, Glyph};
use crate::util::geometry::point;

/// A glyph of a paragraph that has not yet been broken into lines.
pub struct ShapedGlyph {
    pub glyph: Glyph,
    /// The index of the span that the glyph comes from.
    pub span_index: usize,
    /// How deeply the glyph is nested in changes of direction. Odd levels run from right to left.
    pub level: Level,
}

/// Returns the glyphs of a paragraph in the order in which they are read. `spans` gives the face
/// for each range of the paragraph's bytes.
pub fn shape(
    paragraph: &ParagraphBidiInfo,
    spans: &[(Face, Range<usize>)],
    font_size: f32,
) -> Vec<ShapedGlyph> {
    let mut shaped = Vec::with_capacity(paragraph.text.len());
    for (span_index, (face, span)) in spans.iter().enumerate() {
        // There is a level for each byte. Each stretch that runs one way is shaped on its own.
        let mut start = span.start;
        for levels in paragraph.levels[span.clone()].chunk_by(|one, next| one == next) {
            let level = levels[0];
            let stretch = start..start + levels.len();
            start = stretch.end;
            for glyph in shape_stretch(paragraph.text, stretch, *face, level, font_size) {
                shaped.push(ShapedGlyph {
                    glyph,
                    span_index,
                    level,
                });
            }
        }
    }
    shaped
}

/// Returns the glyphs for the bytes `stretch` of `text`, which all have one face and one direction,
/// in the order in which they are read.
fn shape_stretch(
    text: &str,
    stretch: Range<usize>,
    face: Face,
    level: Level,
    font_size: f32,
) -> Vec<Glyph> {
    let output = run_shaper(&text[stretch.clone()], face, level);
    let scale = font_size / face.tables().units_per_em() as f32;
    let mut glyphs = Vec::with_capacity(output.len());
    for (info, position) in output.glyph_infos().iter().zip(output.glyph_positions()) {
        let start = stretch.start + info.cluster as usize;
        glyphs.push(Glyph {
            id: info.glyph_id,
            advance: position.x_advance as f32 * scale,
            // A font's y axis points up.
            offset: point(position.x_offset as f32, -position.y_offset as f32) * scale,
            text_range: start..start,
        });
    }
    if level.is_rtl() {
        glyphs.reverse();
    }

    // The shaper says only where each glyph's text starts. It ends where the next text starts.
    let mut end = stretch.end;
    let clusters = glyphs.chunk_by_mut(|one, next| one.text_range.start == next.text_range.start);
    for cluster in clusters.rev() {
        for glyph in cluster.iter_mut() {
            glyph.text_range.end = end;
        }
        end = cluster[0].text_range.start;
    }
    glyphs
}

/// Shapes `text`, and returns its glyphs from left to right in the font's own units.
fn run_shaper(text: &str, face: Face, level: Level) -> GlyphBuffer {
    let mut buffer = UnicodeBuffer::new();
    buffer.push_str(text);
    // This gives an accent a text range of its own, so that a PDF can say what each glyph means.
    buffer.set_cluster_level(BufferClusterLevel::MonotoneCharacters);
    buffer.set_direction(if level.is_rtl() {
        Direction::RightToLeft
    } else {
        Direction::LeftToRight
    });
    buffer.guess_segment_properties();

    // Figures and punctuation have no script of their own.
    let is_latin = matches!(buffer.script(), script::LATIN | script::UNKNOWN);
    if is_latin && level.is_ltr() {
        buffer.set_script(script::LATIN);
        return rustybuzz::shape_with_plan(face.tables(), latin_plan(face), buffer);
    }
    rustybuzz::shape(face.tables(), &[], buffer)
}

/// Returns the list of a face's rules that apply to Latin text. It is kept because nearly all text
/// is Latin, and making the list takes longer than shaping a label.
fn latin_plan(face: Face) -> &'static ShapePlan {
    static PLANS: [OnceLock<ShapePlan>; 3] = [const { OnceLock::new() }; 3];
    PLANS[face as usize].get_or_init(|| {
        ShapePlan::new(
            face.tables(),
            Direction::LeftToRight,
            Some(script::LATIN),
            None,
            &[],
        )
    })
}
