//! Paints a token's label, such as "G2", on a dark plate at its lower right.

use glam::{IVec2, Vec3};

use super::canvas::{INK, TokenCanvas};
use super::mask::Mask;
use crate::output::typeset::{self, CAP_HEIGHT, Face, Glyph, ParagraphFormat};
use crate::util::geometry::{Point, point};
use crate::util::text;

/// A longer label is cut short, because it would be too small to read.
const MOST_CHARACTERS: usize = 5;
/// The size of the font, in an emblem's units to the em.
const FONT_SIZE: f32 = 42.0;
/// Past this many pixels to the em, a label grows more slowly than its token, so that it hides
/// less of a large creature.
const AMPLE_FONT_PIXELS: f32 = 32.0;
/// The widest that the text may be, in an emblem's units.
const MAX_WIDTH: f32 = 96.0;
/// The plate's bottom right corner, in an emblem's units.
const PLATE_CORNER: Point = point(63.0, 63.0);

// These are in ems.
const PLATE_HEIGHT: f32 = 0.9;
const PLATE_PADDING: f32 = 0.17;
const RIM_WIDTH: f32 = 0.05;
/// Each letter is drawn again this far to each side and above, which thickens its hairlines.
const EMBOLDENING: f32 = 0.016;

/// Paints `label` in white, on a plate whose rim has the colour of the token's side. A label with
/// nothing to print gets no plate.
pub fn paint_label(canvas: &mut TokenCanvas, label: &str, rim_colour: Vec3) {
    let label = text::excerpt(label, MOST_CHARACTERS);
    let paragraph = typeset::lay_out(&[(Face::Bold, &label)], ParagraphFormat::one_line(1.0));
    if paragraph.text.trim().is_empty() {
        return;
    }
    let runs = paragraph.lines.into_iter().flatten();
    let glyphs: Vec<Glyph> = runs.flat_map(|run| run.glyphs).collect();
    let width_in_ems = typeset::width_of(&glyphs);
    let em = pixels_per_em(canvas.scale, width_in_ems);

    // The plate is a thick line with round ends.
    let height = PLATE_HEIGHT * em;
    let width = ((width_in_ems + 2.0 * PLATE_PADDING) * em).max(height);
    let middle = canvas.to_pixels(PLATE_CORNER) - point(width, height) / 2.0;
    let half_spine = Point::X * (width - height) / 2.0;
    let spine = [vec![middle - half_spine, middle + half_spine]];
    let rim = Mask::stroked(&spine, [height + 2.0 * RIM_WIDTH * em; 2]);
    canvas.paint(&rim, |_| rim_colour);
    canvas.paint(&Mask::stroked(&spine, [height; 2]), |_| INK);

    // A baseline on a whole pixel keeps the feet of the letters sharp.
    let start = (middle + point(-width_in_ems, CAP_HEIGHT) * em / 2.0).round();
    let mut letters = Mask::around([start, start + Point::X * width], em);
    for nudge in [Point::X, Point::NEG_X, Point::NEG_Y] {
        cover_glyphs(&mut letters, &glyphs, start + nudge * EMBOLDENING * em, em);
    }
    canvas.paint(&letters, |_| Vec3::ONE);
}

/// Returns the font size for a label, on a token that has `scale` pixels to an emblem's unit.
fn pixels_per_em(scale: f32, width_in_ems: f32) -> f32 {
    let proportional = FONT_SIZE * scale;
    let slowed = (proportional * AMPLE_FONT_PIXELS).sqrt();
    let fitting = MAX_WIDTH * scale / width_in_ems;
    proportional.min(slowed).min(fitting)
}

/// Adds glyphs to a mask along the baseline that begins at `start`, at `em` pixels to the em.
fn cover_glyphs(mask: &mut Mask, glyphs: &[Glyph], start: Point, em: f32) {
    let mut pen = start;
    for glyph in glyphs {
        let at = pen + glyph.offset * em;
        pen.x += glyph.advance * em;
        let Some(outline) = Face::Bold.outline(glyph.id, em, at) else {
            continue;
        };
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, covered| {
            let pixel = IVec2::new(corner.x as i32 + x as i32, corner.y as i32 + y as i32);
            mask.cover(pixel, covered);
        });
    }
}
