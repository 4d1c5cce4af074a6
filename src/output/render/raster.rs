//! Turns a sprite's list of shapes into pixels.
//!
//! imageproc fills polygons with hard edges, so the sprite is drawn two to four times too large and
//! then reduced, which smooths its lines. The result is a `SpriteImage`. A stamp is made from that
//! by turning it through quarter turns and then adding its shadow, which must always fall the same
//! way.

use glam::UVec2;
use image::{GrayAlphaImage, LumaA, imageops};
use imageproc::drawing;

use super::budget::MAP_SCALE;
use super::palette::{INK, MATERIAL_SHIFT, OPACITY};
use super::pose::SpritePose;
use super::stamp::{OPAQUE, SEE_THROUGH, Stamp};
use crate::content::{Sprite, Technique};
use crate::output::cache::Weigh;
use crate::util::geometry::{Point, Size, outline, point};

/// A pixel of the enlarged drawing has two channels: the number of a material, and the opacity of
/// its ink. This stands in for the material where there is none.
const NO_MATERIAL: u8 = 16;
const SHADOW_INK: u8 = 5;
/// How far a sprite's shadow falls, both rightward and downward, in squares.
const SHADOW_LENGTH: f32 = 0.06;
/// A shadow grows no longer past this scale.
const MAX_SHADOW_SCALE: i32 = 100;
/// The space left round a sprite for its outline and its shadow, in squares.
const MARGIN: f32 = 0.12;
/// At a map's scale or less, lines are this many times thicker, or they would fade away.
const MAP_BOLDNESS: f32 = 1.2;

/// A sprite drawn in the middle of an image, with no shadow. The image's two channels are a stamp's
/// `pixels` and `see_through`.
pub struct SpriteImage(GrayAlphaImage);

impl Weigh for SpriteImage {
    fn bytes(&self) -> usize {
        self.0.len() + size_of::<Self>()
    }
}

impl SpriteImage {
    /// Returns a stamp of this image turned clockwise by `quarter_turns`, with a shadow if the
    /// sprite casts one. `sprite` and `scale` are those that the image was drawn from.
    ///
    /// The stamp is centred on the point that it is stamped at.
    pub fn to_stamp(&self, sprite: &Sprite, scale: i32, quarter_turns: i32) -> Stamp {
        let turned = match quarter_turns {
            1 => imageops::rotate90(&self.0),
            2 => imageops::rotate180(&self.0),
            3 => imageops::rotate270(&self.0),
            _ => self.0.clone(),
        };
        let (pixels, see_through) = turned
            .pixels()
            .map(|&LumaA([pixel, mask])| (pixel, mask))
            .unzip();
        let size = UVec2::from(turned.dimensions()).as_ivec2();
        let mut stamp = Stamp {
            offset: -size / 2,
            width: size.x as usize,
            pixels,
            see_through,
        };
        if sprite.shadow {
            let length = SHADOW_LENGTH * scale.min(MAX_SHADOW_SCALE) as f32;
            cast_shadow(&mut stamp, length.round() as usize);
        }
        stamp.trimmed()
    }
}

/// How a sprite in some pose is placed on the enlarged image that it is first drawn on.
struct Enlargement {
    /// The size that the sprite must fill before it is turned, in squares.
    size: Point,
    /// How many times the sprite is repeated from top to bottom to fill that size.
    repeats: usize,
    /// The height of one repeat before it is stretched, in squares.
    repeat_height: f32,
    /// How much each repeat is stretched on each axis.
    stretch: Point,
    /// The sprite's angle, as a vector of length one.
    rotation: Point,
    /// How many times too wide and too high the image is.
    zoom: u32,
    pixels_per_square: f32,
    /// The middle of the image, in pixels. The image's size is twice this.
    centre: UVec2,
}

impl Enlargement {
    /// Works out how large an image a posed sprite needs, and how to stretch and turn it to fit.
    fn new(sprite: &Sprite, pose: SpritePose) -> Self {
        let size = pose.size.map_or(sprite.size, Size::vector);
        let repeats = if sprite.tiled {
            (size.y / sprite.size.y).round().max(1.0)
        } else {
            1.0
        };
        let rotation = Point::from_angle((pose.degrees as f32).to_radians());
        let turned_size = rotation.abs() * size.x + rotation.perp().abs() * size.y;
        let half_with_margin = turned_size / 2.0 + MARGIN;
        let half_in_pixels = (half_with_margin * pose.scale as f32).ceil().as_uvec2() + 1;
        let zoom = choose_zoom(size, pose.scale);
        Self {
            size,
            repeats: repeats as usize,
            repeat_height: sprite.size.y,
            stretch: size / sprite.size / point(1.0, repeats),
            rotation,
            zoom,
            pixels_per_square: (pose.scale * zoom as i32) as f32,
            centre: half_in_pixels * zoom,
        }
    }

    /// Converts a point of the sprite, in squares from its top left, to pixels of the enlarged
    /// image. `repeat` says which copy of a repeated sprite the point is in, from 0 at the top.
    fn to_image(&self, at: Point, repeat: usize) -> Point {
        let repeat_corner = point(0.0, repeat as f32 * self.repeat_height);
        let from_centre = (repeat_corner + at) * self.stretch - self.size / 2.0;
        self.rotation.rotate(from_centre) * self.pixels_per_square + self.centre.as_vec2()
    }
}

/// Returns how many times too large to draw a sprite of `size` squares before reducing it. Small
/// sprites need the most smoothing, and large ones cost the most to enlarge.
fn choose_zoom(size: Point, scale: i32) -> u32 {
    const MOST_SQUARES_COUNTED: f32 = 2.0;
    let squares_across = size.element_product().sqrt().min(MOST_SQUARES_COUNTED);
    let pixels_across = scale as f32 * squares_across;
    match pixels_across {
        ..=50.0 => 4,
        ..=90.0 => 3,
        _ => 2,
    }
}

/// Draws a sprite in a pose, with smooth lines and no shadow. This is slow, so the result should be
/// cached.
pub fn draw_sprite(sprite: &Sprite, pose: SpritePose) -> SpriteImage {
    let enlargement = Enlargement::new(sprite, pose);
    let boldness = if pose.scale <= MAP_SCALE {
        MAP_BOLDNESS
    } else {
        1.0
    };
    let image_size = 2 * enlargement.centre;
    let mut image = GrayAlphaImage::from_pixel(image_size.x, image_size.y, LumaA([NO_MATERIAL, 0]));

    for shape in sprite.shapes_for(Technique::Ink) {
        let copies = shape.copies(sprite.size.x);
        let (pen_width, pen_ink) = shape.pen();
        let line_width = pen_width * enlargement.pixels_per_square * boldness;
        for (repeat, copy) in itertools::iproduct!(0..enlargement.repeats, &copies) {
            let points: Vec<Point> = copy
                .iter()
                .map(|&at| enlargement.to_image(at, repeat))
                .collect();
            if shape.is_closed()
                && let Some((material, ink)) = shape.paint(pose.accent)
            {
                let fill = LumaA([material as u8, OPACITY[usize::from(ink)]]);
                fill_polygon(&mut image, &points, fill);
            }
            if pen_width > 0.0 {
                let opacity = OPACITY[usize::from(pen_ink)];
                SpritePen(&mut image).draw_path(&points, shape.is_closed(), line_width, opacity);
            }
        }
    }
    reduce(&image, enlargement.zoom as usize)
}

/// Fills the polygon with these corners, which are in pixels. It draws nothing if they all fall on
/// one pixel.
fn fill_polygon<C: drawing::Canvas>(canvas: &mut C, points: &[Point], colour: C::Pixel) {
    let mut corners: Vec<_> = points
        .iter()
        .map(|at| imageproc::point::Point::new(at.x as i32, at.y as i32))
        .collect();
    corners.dedup();
    // imageproc panics if the last corner repeats the first.
    while corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    if corners.len() > 1 {
        drawing::draw_polygon_mut(canvas, &corners, colour);
    }
}

/// Wraps an enlarged image so that whatever imageproc draws on it only adds ink, and leaves the
/// material under the ink as it is.
struct SpritePen<'a>(&'a mut GrayAlphaImage);

impl drawing::Canvas for SpritePen<'_> {
    type Pixel = LumaA<u8>;

    fn dimensions(&self) -> (u32, u32) {
        self.0.dimensions()
    }

    fn get_pixel(&self, x: u32, y: u32) -> Self::Pixel {
        self.0[(x, y)]
    }

    /// Darkens a pixel's ink to the given opacity, and keeps its material.
    fn draw_pixel(&mut self, x: u32, y: u32, LumaA([_material, opacity]): Self::Pixel) {
        let LumaA([_, old_opacity]) = &mut self.0[(x, y)];
        *old_opacity = opacity.max(*old_opacity);
    }
}

impl SpritePen<'_> {
    /// Draws a line `width` pixels thick through some points, and back to the first if `is_closed`.
    fn draw_path(&mut self, points: &[Point], is_closed: bool, width: f32, opacity: u8) {
        let side_count = if is_closed {
            points.len()
        } else {
            points.len().saturating_sub(1)
        };
        for side in outline::sides(points).take(side_count) {
            self.draw_line(side, width, opacity);
        }
    }

    /// Draws a line `width` pixels thick with round ends. imageproc has no thick lines, so this
    /// fills a rectangle and a disc at each end.
    fn draw_line(&mut self, [from, to]: [Point; 2], width: f32, opacity: u8) {
        // imageproc's polygons include their edges, which adds a pixel to the width.
        let radius = (width - 1.0).max(0.0) / 2.0;
        let sideways = (to - from).normalize_or_zero().perp() * radius;
        let corners = [
            from + sideways,
            to + sideways,
            to - sideways,
            from - sideways,
        ];
        let ink = LumaA([NO_MATERIAL, opacity]);
        fill_polygon(self, &corners, ink);
        for end in [from, to] {
            drawing::draw_filled_circle_mut(self, end.as_ivec2().into(), radius as i32, ink);
        }
    }
}

/// Shrinks an enlarged drawing to its true size. Each block of `zoom` by `zoom` pixels becomes one
/// pixel, with the block's mean ink and the material that most of it has.
fn reduce(enlarged: &GrayAlphaImage, zoom: usize) -> SpriteImage {
    let samples: &[[u8; 2]] = enlarged.as_raw().as_chunks().0;
    let samples_per_row = enlarged.width() as usize;
    let width = enlarged.width() / zoom as u32;
    let height = enlarged.height() / zoom as u32;
    SpriteImage(GrayAlphaImage::from_fn(width, height, |x, y| {
        let left = x as usize * zoom;
        let top = y as usize * zoom;
        let mut total_opacity = 0;
        // Boyer and Moore's vote finds a majority in one pass. Where no material has one, the pixel
        // is on an edge that ink hides anyway.
        let mut winner = NO_MATERIAL;
        let mut lead = 0;
        for row in top..top + zoom {
            for &[material, opacity] in &samples[row * samples_per_row + left..][..zoom] {
                total_opacity += usize::from(opacity);
                winner = if lead == 0 { material } else { winner };
                lead += if material == winner { 1 } else { -1 };
            }
        }
        let ink = INK[total_opacity / (zoom * zoom)];
        if winner == NO_MATERIAL {
            LumaA([ink, SEE_THROUGH])
        } else {
            LumaA([(winner << MATERIAL_SHIFT) | ink, OPAQUE])
        }
    }))
}

/// Adds a drop shadow to a stamp, by inking each see-through pixel that is `length` pixels below
/// and to the right of an opaque one.
fn cast_shadow(stamp: &mut Stamp, length: usize) {
    let index_step = length * stamp.width + length;
    for index in index_step..stamp.pixels.len() {
        if stamp.see_through[index] != OPAQUE && stamp.see_through[index - index_step] == OPAQUE {
            stamp.pixels[index] = stamp.pixels[index].max(SHADOW_INK);
        }
    }
}
