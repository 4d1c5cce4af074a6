//! Builds walls: a leaning face of small courses, which catches the firelight, under a coping.
//!
//! The line of a wall is cut into short spans. Each paints the wedge behind it, between the lines
//! that halve its two corners, so the wedges meet in mitres. Where two walls stand back to back,
//! each pixel goes to the nearer.

use glam::Vec4;

use super::maths::{length, positive, salt, saturate};
use super::surface::{Surface, Texel, slope_of};
use super::textures::TEXTURES;
use crate::util::geometry::{Point, Square, outline, point, square};

/// A wall that turns by more than about 35 degrees has a corner, at which its courses start afresh.
const LEAST_COSINE_OF_CURVE: f32 = 0.82;
/// The longest span, in squares. A long slanted one would have a large bounding box.
const MAX_SPAN_LENGTH: f32 = 1.0;
// These three are in squares.
pub const COURSE_WIDTH: f32 = 0.11;
const FACE_STONE_LENGTH: f32 = 0.42;
const COPING_STONE_LENGTH: f32 = 0.72;
/// A very sharp corner's mitre is cut off at this many times the wall's thickness.
const MAX_MITRE: f32 = 2.0;

/// A short, straight length of wall. Lengths are in squares.
pub struct WallSpan {
    from: Point,
    /// The way that it runs. The wall is on the left of that, and the floor on the right.
    along: Point,
    length: f32,
    /// How far the wedge reaches past each end, for each square behind the wall's foot.
    mitres: [f32; 2],
    /// Whether each end is a corner, and not a slight bend or a mere cut.
    is_corner: [bool; 2],
    /// The stretch of wall from one corner to the next, of which this is a part.
    stretch: Stretch,
    /// How far along that stretch this span starts.
    offset: f32,
}

/// A stretch of wall from one corner to the next.
#[derive(Clone, Copy, Default)]
struct Stretch {
    face_stones: StoneRow,
    coping_stones: StoneRow,
    /// Numbers that stand for its two corners, from which its stones get their tones.
    corner_ids: [u32; 2],
}

/// A whole number of equal stones that fill a stretch of wall.
#[derive(Clone, Copy, Default)]
struct StoneRow {
    count: i32,
    /// The length of each, in squares.
    length: f32,
    per_square: f32,
}

impl StoneRow {
    /// Returns the row that is `length` squares long, whose stones are nearest to `usual_length`.
    fn filling(length: f32, usual_length: f32) -> Self {
        let count = (length / usual_length).round().max(1.0);
        Self {
            count: count as i32,
            length: length / count,
            per_square: count / length,
        }
    }
}

/// The cross-section of a wall. Lengths are in squares.
pub struct WallProfile {
    pub colour: Vec4,
    pub height: f32,
    /// How bright the top of the face is beside the coping.
    pub face_tone: f32,
    /// How far the face leans back, which is its width in the picture. It is a whole number of
    /// courses.
    pub face_width: f32,
    /// The width of the face and the coping together.
    pub width: f32,
}

/// Cuts closed loops, which have the floor on their right, into spans of wall.
pub fn spans_along(rings: &[Vec<Point>]) -> Vec<WallSpan> {
    let mut spans = Vec::new();
    for ring in rings {
        let mut ring_spans = cut_into_spans(ring);
        let first_corner = ring_spans.iter().position(|span| span.is_corner[0]);
        ring_spans.rotate_left(first_corner.unwrap_or(0));
        for parts in ring_spans.split_inclusive_mut(|span| span.is_corner[1]) {
            let last = &parts[parts.len() - 1];
            let ends = [parts[0].from, last.from + last.along * last.length];
            let length = parts.iter().map(|span| span.length).sum();
            let stretch = Stretch {
                face_stones: StoneRow::filling(length, FACE_STONE_LENGTH),
                coping_stones: StoneRow::filling(length, COPING_STONE_LENGTH),
                corner_ids: ends.map(|end| Square::holding(end * 8.0 + 0.5).noise(salt::MASONRY)),
            };
            let mut offset = 0.0;
            for span in parts {
                span.stretch = stretch;
                span.offset = offset;
                offset += span.length;
            }
        }
        spans.extend(ring_spans);
    }
    spans
}

/// Cuts one closed loop into spans, which do not yet know their stretches.
fn cut_into_spans(ring: &[Point]) -> Vec<WallSpan> {
    const SHORTEST_SIDE: f32 = 0.005;

    let sides: Vec<[Point; 2]> = outline::sides(ring)
        .filter(|&[from, to]| length(to - from) > SHORTEST_SIDE)
        .collect();
    let directions: Vec<Point> = sides
        .iter()
        .map(|&[from, to]| (to - from) / length(to - from))
        .collect();
    let mut spans = Vec::new();
    for (index, &[from, to]) in sides.iter().enumerate() {
        let along = directions[index];
        let before = directions[(index + sides.len() - 1) % sides.len()];
        let after = directions[(index + 1) % sides.len()];
        let count = (length(to - from) / MAX_SPAN_LENGTH).ceil() as usize;
        for part in 0..count {
            let entering = if part == 0 { before } else { along };
            let leaving = if part == count - 1 { after } else { along };
            spans.push(WallSpan {
                from: from.lerp(to, part as f32 / count as f32),
                along,
                length: length(to - from) / count as f32,
                mitres: [mitre(entering, along), mitre(along, leaving)],
                is_corner: [entering, leaving]
                    .map(|other| other.dot(along) < LEAST_COSINE_OF_CURVE),
                stretch: Stretch::default(),
                offset: 0.0,
            });
        }
    }
    spans
}

/// Returns the tangent of half the angle by which a wall turns right, from one direction to another.
fn mitre(before: Point, after: Point) -> f32 {
    (before.perp_dot(after) / (1.0 + before.dot(after)).max(0.01)).clamp(-MAX_MITRE, MAX_MITRE)
}

/// Paints spans of wall. `nearest` holds, for each texel, how far it is behind the nearest span
/// painted so far. A texel that starts out negative is never painted.
pub fn paint(
    surface: &mut Surface,
    spans: &[WallSpan],
    profile: &WallProfile,
    nearest: &mut [f32],
) {
    for span in spans {
        span.paint(surface, profile, nearest);
    }
}

/// Where a pixel is within one stone of a wall.
struct PlaceInStone {
    /// A number that stands for the stone.
    id: u32,
    /// The distance to the stone's nearer end, and to its nearer long side.
    gaps: Point,
    /// For each of those, 1 if it is behind the pixel, and -1 if it is ahead.
    signs: Point,
}

impl WallSpan {
    /// Paints the wedge of wall behind this span.
    fn paint(&self, surface: &mut Surface, profile: &WallProfile, nearest: &mut [f32]) {
        /// Wedges overlap by this much, so that rounding leaves no pixel between them.
        const OVERLAP: f32 = 0.002;

        let scale = surface.scale;
        let pixel = 1.0 / scale;
        let stone = &TEXTURES.stone;
        let back = -self.along.perp();
        let to = self.from + self.along * self.length;
        let far_from = self.from + (back - self.along * self.mitres[0]) * profile.width;
        let far_to = to + (back + self.along * self.mitres[1]) * profile.width;
        let min = self.from.min(to).min(far_from.min(far_to)) - pixel;
        let max = self.from.max(to).max(far_from.max(far_to)) + pixel;
        let Some(window) = surface.window(min, max) else {
            return;
        };
        for y in window.rows {
            let start = surface.position(0, y) - self.from;
            let nearest = &mut nearest[surface.span(y, &window.columns)];
            for ((x, texel), nearest) in surface.row(y, &window.columns).zip(nearest) {
                let at = point(start.x + x as f32 * pixel, start.y);
                let depth = at.dot(back);
                if depth < -pixel || depth > profile.width || depth + pixel >= *nearest {
                    continue;
                }
                let along = at.dot(self.along);
                let is_before = along < -self.mitres[0] * depth - OVERLAP;
                let is_after = along > self.length + self.mitres[1] * depth + OVERLAP;
                if is_before || is_after {
                    continue;
                }
                *nearest = depth + pixel;
                let over = self.texel(profile, point(along, depth), stone.at(x, y), scale);
                let to_edge = depth.min(profile.width - depth - pixel);
                texel.cover_with(over, saturate(to_edge * scale + 0.5));
            }
        }
    }

    /// Returns the wall at a point that is `at.x` along this span and `at.y` behind its foot.
    #[inline]
    fn texel(&self, profile: &WallProfile, at: Point, texture: Vec4, scale: f32) -> Texel {
        const FACE_SLOPE: f32 = 1.0;

        let is_face = at.y < profile.face_width;
        let place = self.place_in_stone(profile, at, is_face);
        let luck = |shift: u32| f32::from((place.id >> shift) as u8) * (1.0 / 255.0) - 0.5;
        let (bevel, chip_depth) = if is_face {
            (0.03, 0.012)
        } else {
            (0.06, 0.045)
        };
        let gaps = place.gaps - texture.w * chip_depth;
        let shares = (1.0 - gaps / bevel).clamp(Point::ZERO, Point::ONE);
        let edge = saturate(length(shares));

        let mut slope = shares * shares * place.signs * 1.1 + point(luck(8), luck(16)) * 0.14;
        let mut brightness =
            (1.0 + 0.45 * luck(0) + 1.2 * texture.x) * (1.0 + edge * (0.75 - 1.2 * edge * edge));
        brightness *= 0.3 + 0.7 * saturate((1.0 - edge) * bevel * scale + 0.15);
        let rise = saturate(at.y / profile.face_width);
        if is_face {
            slope.y = 0.5 * slope.y + FACE_SLOPE;
            // The face is dark at its foot, which sets the wall apart from the floor.
            brightness *= profile.face_tone * (0.37 + 0.63 * rise);
        }
        let warmth = 0.14 * luck(24);
        let colour = profile.colour * Vec4::new(1.0 + warmth, 1.0, 1.0 - warmth, 0.0) * brightness;
        let slope = self.along * slope.x - self.along.perp() * slope.y + slope_of(texture) * 1.2;
        Texel::new(colour.with_w(0.08), slope, profile.height * rise)
    }

    /// Returns which stone a point is in, and where in it. The point is as for [`Self::texel`].
    #[inline]
    fn place_in_stone(&self, profile: &WallProfile, at: Point, is_face: bool) -> PlaceInStone {
        // Round a curve the back of a wall is longer than its foot, and the stones fan out.
        let fan = |end: usize| {
            if self.is_corner[end] {
                0.0
            } else {
                self.mitres[end] * at.y
            }
        };
        let share = (at.x + fan(0)) / (positive(self.length + fan(0) + fan(1)) + 0.001);
        let distance = self.offset + share * self.length;

        let (course, near_side, far_side, stones) = if is_face {
            let course = (at.y * (1.0 / COURSE_WIDTH)) as i32;
            let near_side = course as f32 * COURSE_WIDTH;
            (
                course + 1,
                near_side,
                near_side + COURSE_WIDTH,
                self.stretch.face_stones,
            )
        } else {
            (
                0,
                profile.face_width,
                profile.width,
                self.stretch.coping_stones,
            )
        };

        // In every other course the stones are staggered, so that one turns each corner.
        let is_staggered = course % 2 == 0;
        let last = if is_staggered {
            stones.count
        } else {
            stones.count - 1
        };
        let position = distance * stones.per_square + if is_staggered { 0.5 } else { 0.0 };
        let index = (position as i32).clamp(0, last);
        let from_start = if index == 0 {
            1.0
        } else {
            position - index as f32
        };
        let from_end = if index == last {
            1.0
        } else {
            index as f32 + 1.0 - position
        };
        let id = if index == last {
            square(0, course).noise(self.stretch.corner_ids[1])
        } else {
            square(index, course).noise(self.stretch.corner_ids[0])
        };

        let behind = point(from_start * stones.length, at.y - near_side);
        let ahead = point(from_end * stones.length, far_side - at.y);
        PlaceInStone {
            id,
            gaps: behind.min(ahead),
            signs: Point::select(behind.cmplt(ahead), Point::ONE, Point::NEG_ONE),
        }
    }
}
