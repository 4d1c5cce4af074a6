//! Paints an emblem's shapes, and round washes of colour, on a token that is being made.

use glam::{IVec2, Vec3, Vec4};
use image::RgbaImage;

use super::mask::Mask;
use crate::content::EmblemShape;
use crate::util::geometry::{Point, point};

pub const INK: Vec3 = Vec3::new(0.08, 0.07, 0.1);
/// How far a shape's outline reaches beyond it, in an emblem's units.
const OUTLINE_WIDTH: f32 = 1.8;

/// A band of light or shadow along one side of a shape, which makes it look rounded.
struct EdgeShading {
    /// The band is what the shape would uncover if it moved this far, in an emblem's units.
    shift: Point,
    colour: Vec3,
    strength: f32,
}

const SHADOWED_EDGE: EdgeShading = EdgeShading {
    shift: point(-2.6, -2.4),
    colour: Vec3::new(0.13, 0.06, 0.19),
    strength: 0.3,
};
const LIT_EDGE: EdgeShading = EdgeShading {
    shift: point(1.0, 1.4),
    colour: Vec3::new(1.0, 0.98, 0.9),
    strength: 0.35,
};

/// A square of transparent pixels, with the token in its middle.
pub struct TokenCanvas {
    side: i32,
    /// The number of pixels in one of an emblem's units.
    pub scale: f32,
    /// Red, green, blue and opacity, from 0 to 1. The colours are premultiplied by the opacity.
    pixels: Vec<Vec4>,
    /// Shapes are cut off this many of an emblem's units from the middle.
    pub clip_radius: f32,
}

impl TokenCanvas {
    /// Returns a canvas that reaches `radius` units from its middle, at `scale` pixels to a unit.
    pub fn new(radius: f32, scale: f32) -> Self {
        let side = 2 * (radius * scale).ceil() as i32;
        Self {
            side,
            scale,
            pixels: vec![Vec4::ZERO; (side * side) as usize],
            clip_radius: f32::INFINITY,
        }
    }

    /// Converts a position in an emblem's units to pixels from the canvas's top left.
    pub fn to_pixels(&self, at: Point) -> Point {
        at * self.scale + self.side as f32 / 2.0
    }

    /// Returns the middle of a pixel in an emblem's units.
    fn to_units(&self, pixel: IVec2) -> Point {
        (pixel.as_vec2() + 0.5 - self.side as f32 / 2.0) / self.scale
    }

    /// Paints shapes in order. Each that is not flat gets an outline and shaded edges.
    pub fn paint_shapes(&mut self, shapes: &[EmblemShape]) {
        for shape in shapes {
            let body = self.mask_of(shape, Point::ZERO);
            if shape.is_flat {
                self.paint(&body, |_| shape.colour);
                continue;
            }
            self.paint(&self.outline_of(shape), |_| INK);
            let unshadowed = self.mask_of(shape, SHADOWED_EDGE.shift * shape.scale);
            let unlit = self.mask_of(shape, LIT_EDGE.shift * shape.scale);
            self.paint(&body, |pixel| {
                let shadow = SHADOWED_EDGE.strength * (1.0 - unshadowed.at(pixel));
                let light = LIT_EDGE.strength * (1.0 - unlit.at(pixel));
                let shadowed = shape.colour.lerp(SHADOWED_EDGE.colour, shadow);
                shadowed.lerp(LIT_EDGE.colour, light)
            });
        }
    }

    /// Returns the pixels that a shape covers once it is moved by `shift` units.
    fn mask_of(&self, shape: &EmblemShape, shift: Point) -> Mask {
        let contours = self.contours_in_pixels(shape, shift);
        match shape.line_widths {
            Some(widths) => Mask::stroked(&contours, widths.map(|width| width * self.scale)),
            None => Mask::filled(&contours),
        }
    }

    /// Returns the pixels of a shape's outline. It reaches under the shape, so no gap can show.
    fn outline_of(&self, shape: &EmblemShape) -> Mask {
        let inner_widths = shape.line_widths.unwrap_or_default();
        let widths = inner_widths.map(|width| (width + 2.0 * OUTLINE_WIDTH) * self.scale);
        Mask::stroked(&self.contours_in_pixels(shape, Point::ZERO), widths)
    }

    fn contours_in_pixels(&self, shape: &EmblemShape, shift: Point) -> Vec<Vec<Point>> {
        let mut contours = shape.contours.clone();
        for at in contours.iter_mut().flatten() {
            *at = self.to_pixels(*at + shift);
        }
        contours
    }

    /// Paints the pixels of a mask that are within the clip, each in the colour given for it.
    pub fn paint(&mut self, mask: &Mask, colour_at: impl Fn(IVec2) -> Vec3) {
        mask.for_each_covered(|pixel, covered| {
            if pixel.min_element() < 0 || pixel.max_element() >= self.side {
                return;
            }
            let unclipped = self.disc_coverage(self.to_units(pixel), self.clip_radius);
            let under = &mut self.pixels[(pixel.y * self.side + pixel.x) as usize];
            *under = under.lerp(colour_at(pixel).extend(1.0), covered * unclipped);
        });
    }

    /// Returns how much of the pixel at `at` lies within `radius` of the middle. Both are in units.
    pub fn disc_coverage(&self, at: Point, radius: f32) -> f32 {
        ((radius - at.length()) * self.scale + 0.5).clamp(0.0, 1.0)
    }

    /// Paints over the whole canvas. `paint_at` is given each pixel's position in units, and
    /// returns a colour that is not premultiplied, and its opacity.
    pub fn wash(&mut self, paint_at: impl Fn(&Self, Point) -> Vec4) {
        for y in 0..self.side {
            for x in 0..self.side {
                let paint = paint_at(self, self.to_units(IVec2::new(x, y)));
                let under = &mut self.pixels[(y * self.side + x) as usize];
                *under = under.lerp(paint.with_w(1.0), paint.w);
            }
        }
    }

    /// Turns all that has been painted so far to dim greys.
    pub fn drain_colour(&mut self) {
        const LUMINANCE: Vec3 = Vec3::new(0.3, 0.59, 0.11);
        const DIMMING: f32 = 0.75;
        for pixel in &mut self.pixels {
            let grey = pixel.truncate().dot(LUMINANCE) * DIMMING;
            *pixel = Vec3::splat(grey).extend(pixel.w);
        }
    }

    /// Returns the canvas as an image whose colours are premultiplied by their opacity.
    pub fn into_image(self) -> RgbaImage {
        let side = self.side as u32;
        let mut image = RgbaImage::new(side, side);
        for (target, pixel) in image.pixels_mut().zip(self.pixels) {
            target.0 = (pixel * 255.0 + 0.5).to_array().map(|level| level as u8);
        }
        image
    }
}
