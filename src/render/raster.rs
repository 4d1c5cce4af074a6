//! Draws a sprite with imageproc, several times too large, and reduces it to a stamp.

use image::{GrayAlphaImage, LumaA};
use imageproc::drawing;

use super::palette::{INK, OPACITY};
use super::shape::{Sprite, rotated};
use super::sprites::Pose;
use super::stamp::Stamp;
use crate::geometry::Point;
use crate::outline;

/// In the large drawing a pixel is a material, or this for none, and an opacity of ink.
const NO_MATERIAL: u8 = 16;
const SHADOW_INK: u8 = 5;
/// In squares.
const SHADOW_OFFSET: f32 = 0.06;
const BLEED: f32 = 0.12;

pub fn draw(sprite: &Sprite, pose: Pose) -> Stamp {
    let [width, depth] = pose.size.map_or(sprite.size, |size| [size.w as f32, size.h as f32]);
    let tiles = if sprite.tiled { (depth / sprite.size[1]).round().max(1.0) } else { 1.0 };
    let stretch = [width / sprite.size[0], depth / tiles / sprite.size[1]];
    let radians = (pose.degrees as f32).to_radians();
    let (along, across) = (rotated([1.0, 0.0], [0.0; 2], radians), rotated([0.0, 1.0], [0.0; 2], radians));
    let half = [0, 1].map(|axis| {
        let reach = (along[axis].abs() * width + across[axis].abs() * depth) / 2.0;
        ((reach + BLEED) * pose.scale as f32).ceil() as u32 + 1
    });
    // Small sprites need the most oversampling, and large ones cost the most.
    let zoom = match pose.scale as f32 * (width * depth).sqrt().min(2.0) {
        ..=50.0 => 4,
        ..=90.0 => 3,
        _ => 2,
    };
    let unit = (pose.scale * zoom as i32) as f32;

    // On a map, lines as fine as a close-up's would fade.
    let boldness = if pose.scale <= 40 { 1.2 } else { 1.0 };

    let mut large = GrayAlphaImage::from_pixel(2 * half[0] * zoom, 2 * half[1] * zoom, LumaA([NO_MATERIAL, 0]));
    for shape in &sprite.shapes {
        let copies = shape.copies(sprite.size[0]);
        for (tile, copy) in (0..tiles as usize).flat_map(|tile| copies.iter().map(move |copy| (tile as f32, copy))) {
            let place = |&[x, y]: &Point| {
                let (x, y) = (x * stretch[0] - width / 2.0, (y + tile * sprite.size[1]) * stretch[1] - depth / 2.0);
                [0, 1].map(|axis| (x * along[axis] + y * across[axis]) * unit + (half[axis] * zoom) as f32)
            };
            let points: Vec<Point> = copy.iter().map(place).collect();
            if let Some((material, ink)) = shape.paint(pose.accent).filter(|_| shape.is_closed()) {
                polygon(&mut large, &points, LumaA([material as u8, OPACITY[usize::from(ink)]]));
            }
            let (pen, ink) = shape.pen();
            if pen > 0.0 {
                let sides = outline::sides(&points).take(points.len().saturating_sub(usize::from(!shape.is_closed())));
                sides.for_each(|side| Pen(&mut large).line(side, pen * unit * boldness, OPACITY[usize::from(ink)]));
            }
        }
    }
    let mut stamp = reduce(&large, zoom as usize, half.map(|pixels| -(pixels as i32)));
    if sprite.shadow {
        cast_shadow(&mut stamp, (SHADOW_OFFSET * pose.scale.min(100) as f32).round() as usize);
    }
    stamp.trimmed()
}

fn polygon<C: drawing::Canvas>(canvas: &mut C, points: &[Point], colour: C::Pixel) {
    let mut corners: Vec<_> = points.iter().map(|&[x, y]| imageproc::point::Point::new(x as i32, y as i32)).collect();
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
        let share = radius / outline::distance(from, to).max(1e-3);
        let (dx, dy) = ((from[1] - to[1]) * share, (to[0] - from[0]) * share);
        let quad = [
            [from[0] + dx, from[1] + dy],
            [to[0] + dx, to[1] + dy],
            [to[0] - dx, to[1] - dy],
            [from[0] - dx, from[1] - dy],
        ];
        let ink = LumaA([NO_MATERIAL, opacity]);
        polygon(self, &quad, ink);
        for [x, y] in [from, to] {
            drawing::draw_filled_circle_mut(self, (x as i32, y as i32), radius as i32, ink);
        }
    }
}

/// Each block of pixels becomes one, of the mean ink and the commonest material.
fn reduce(large: &GrayAlphaImage, zoom: usize, offset: [i32; 2]) -> Stamp {
    let (columns, rows) = large.dimensions();
    let (width, height) = (columns as usize / zoom, rows as usize / zoom);
    let samples: &[[u8; 2]] = large.as_raw().as_chunks().0;
    let mut stamp = Stamp::clear(offset, width, height);
    for (y, x) in (0..height).flat_map(|y| (0..width).map(move |x| (y, x))) {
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
        let index = y * width + x;
        (stamp.pixels[index], stamp.through[index]) =
            if winner == NO_MATERIAL { (ink, 0xFF) } else { (winner << 4 | ink, 0) };
    }
    stamp
}

fn cast_shadow(stamp: &mut Stamp, offset: usize) {
    let back = offset * stamp.width + offset;
    for index in back..stamp.pixels.len() {
        if stamp.through[index] != 0 && stamp.through[index - back] == 0 {
            stamp.pixels[index] = stamp.pixels[index].max(SHADOW_INK);
        }
    }
}
