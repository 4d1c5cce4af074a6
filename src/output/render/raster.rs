//! Draws a sprite with imageproc, several times too large, and reduces it to a figure, of which stamps are made.

use glam::UVec2;
use image::{GrayAlphaImage, LumaA, imageops};
use imageproc::drawing;

use super::budget::MAP_SCALE;
use super::cache::Weigh;
use super::palette::{INK, OPACITY};
use super::pose::SpritePose;
use super::stamp::Stamp;
use crate::content::Sprite;
use crate::util::geometry::{Point, Size, outline, point};

/// In the large drawing a pixel is a material, or this for none, and an opacity of ink.
const NO_MATERIAL: u8 = 16;
const SHADOW_INK: u8 = 5;
/// In squares.
const SHADOW_OFFSET: f32 = 0.06;
const BLEED: f32 = 0.12;
/// At a map's scale or less, lines as fine as a close-up's would fade.
const MAP_BOLDNESS: f32 = 1.2;

/// A sprite with no shadow, centred. Its two channels are a stamp's `pixels` and `through`.
pub struct Figure(GrayAlphaImage);

impl Weigh for Figure {
    fn bytes(&self) -> usize {
        self.0.len() + size_of::<Self>()
    }
}

impl Figure {
    /// Turned clockwise by so many quarters. `sprite` and `scale` are those that it was drawn from.
    pub fn stamp(&self, sprite: &Sprite, scale: i32, quarters: i32) -> Stamp {
        let turned = match quarters {
            1 => imageops::rotate90(&self.0),
            2 => imageops::rotate180(&self.0),
            3 => imageops::rotate270(&self.0),
            _ => self.0.clone(),
        };
        let (pixels, through) = turned
            .pixels()
            .map(|&LumaA([pixel, through])| (pixel, through))
            .unzip();
        let offset = -UVec2::from(turned.dimensions()).as_ivec2() / 2;
        let mut stamp = Stamp {
            offset,
            width: turned.width() as usize,
            pixels,
            through,
        };
        if sprite.shadow {
            cast_shadow(
                &mut stamp,
                (SHADOW_OFFSET * scale.min(100) as f32).round() as usize,
            );
        }
        stamp.trimmed()
    }
}

pub fn draw(sprite: &Sprite, pose: SpritePose) -> Figure {
    let extent = pose.size.map_or(sprite.size, Size::vector);
    let tiles = if sprite.tiled {
        (extent.y / sprite.size.y).round().max(1.0)
    } else {
        1.0
    };
    let stretch = extent / sprite.size / point(1.0, tiles);
    let turn = Point::from_angle((pose.degrees as f32).to_radians());
    let reach = (turn.abs() * extent.x + turn.perp().abs() * extent.y) / 2.0;
    let half = ((reach + BLEED) * pose.scale as f32).ceil().as_uvec2() + 1;
    let zoom = zoom_for(pose.scale as f32 * extent.element_product().sqrt().min(2.0));
    let unit = (pose.scale * zoom as i32) as f32;
    let boldness = if pose.scale <= MAP_SCALE {
        MAP_BOLDNESS
    } else {
        1.0
    };

    let mut large = GrayAlphaImage::from_pixel(
        2 * half.x * zoom,
        2 * half.y * zoom,
        LumaA([NO_MATERIAL, 0]),
    );
    for shape in &sprite.shapes {
        let copies = shape.copies(sprite.size.x);
        for (tile, copy) in itertools::iproduct!(0..tiles as usize, &copies) {
            let start = point(0.0, tile as f32 * sprite.size.y);
            let centred = copy.iter().map(|at| (start + at) * stretch - extent / 2.0);
            let points: Vec<Point> = centred
                .map(|at| turn.rotate(at) * unit + (half * zoom).as_vec2())
                .collect();
            if let Some((material, ink)) = shape.paint(pose.accent).filter(|_| shape.is_closed()) {
                polygon(
                    &mut large,
                    &points,
                    LumaA([material as u8, OPACITY[usize::from(ink)]]),
                );
            }
            let (pen, ink) = shape.pen();
            if pen > 0.0 {
                for side in outline::sides(&points)
                    .take(points.len().saturating_sub(usize::from(!shape.is_closed())))
                {
                    Pen(&mut large).line(side, pen * unit * boldness, OPACITY[usize::from(ink)]);
                }
            }
        }
    }
    reduce(&large, zoom as usize)
}

/// Small sprites need the most oversampling, and large ones cost the most.
fn zoom_for(pixels_across: f32) -> u32 {
    match pixels_across {
        ..=50.0 => 4,
        ..=90.0 => 3,
        _ => 2,
    }
}

fn polygon<C: drawing::Canvas>(canvas: &mut C, points: &[Point], colour: C::Pixel) {
    let mut corners: Vec<_> = points
        .iter()
        .map(|at| imageproc::point::Point::new(at.x as i32, at.y as i32))
        .collect();
    corners.dedup();
    // imageproc panics on a loop that is closed already.
    while corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    if corners.len() > 1 {
        drawing::draw_polygon_mut(canvas, &corners, colour);
    }
}

/// Adds ink and leaves the material under it.
struct Pen<'a>(&'a mut GrayAlphaImage);

impl drawing::Canvas for Pen<'_> {
    type Pixel = LumaA<u8>;

    fn dimensions(&self) -> (u32, u32) {
        self.0.dimensions()
    }

    fn get_pixel(&self, x: u32, y: u32) -> Self::Pixel {
        self.0[(x, y)]
    }

    fn draw_pixel(&mut self, x: u32, y: u32, LumaA([_, opacity]): Self::Pixel) {
        let ink = &mut self.0[(x, y)].0[1];
        *ink = opacity.max(*ink);
    }
}

impl Pen<'_> {
    /// imageproc has no thick lines: this is a quad with a disc at each end.
    fn line(&mut self, [from, to]: [Point; 2], width: f32, opacity: u8) {
        // Its polygons include their edges, which adds a pixel.
        let radius = (width - 1.0).max(0.0) / 2.0;
        let aside = (to - from).normalize_or_zero().perp() * radius;
        let quad = [from + aside, to + aside, to - aside, from - aside];
        let ink = LumaA([NO_MATERIAL, opacity]);
        polygon(self, &quad, ink);
        for end in [from, to] {
            drawing::draw_filled_circle_mut(self, end.as_ivec2().into(), radius as i32, ink);
        }
    }
}

/// Each block of pixels becomes one, of the mean ink and the commonest material.
fn reduce(large: &GrayAlphaImage, zoom: usize) -> Figure {
    let (columns, rows) = large.dimensions();
    let samples: &[[u8; 2]] = large.as_raw().as_chunks().0;
    Figure(GrayAlphaImage::from_fn(
        columns / zoom as u32,
        rows / zoom as u32,
        |x, y| {
            let (x, y) = (x as usize, y as usize);
            // Boyer and Moore's vote finds a majority in one pass. Where there is none, ink hides the edge anyway.
            let (mut opacity, mut winner, mut lead) = (0, NO_MATERIAL, 0);
            for row in y * zoom..(y + 1) * zoom {
                for &[material, ink] in &samples[row * columns as usize + x * zoom..][..zoom] {
                    opacity += usize::from(ink);
                    winner = if lead == 0 { material } else { winner };
                    lead += if material == winner { 1 } else { -1 };
                }
            }
            let ink = INK[opacity / (zoom * zoom)];
            LumaA(if winner == NO_MATERIAL {
                [ink, 0xFF]
            } else {
                [winner << 4 | ink, 0]
            })
        },
    ))
}

fn cast_shadow(stamp: &mut Stamp, offset: usize) {
    let back = offset * stamp.width + offset;
    for index in back..stamp.pixels.len() {
        if stamp.through[index] != 0 && stamp.through[index - back] == 0 {
            stamp.pixels[index] = stamp.pixels[index].max(SHADOW_INK);
        }
    }
}
