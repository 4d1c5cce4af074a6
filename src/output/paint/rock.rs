//! Paints faceted rocks, of any size from a pebble to a boulder.
//!
//! A few shapes of rock are carved once, as maps of height and slope. Each rock is one of them,
//! flipped, stretched and tinted. It is hidden wherever something higher has been painted, so rocks
//! can be heaped in any order.

use std::sync::LazyLock;

use glam::{Vec4, vec4};

use super::maths::{Luck, ROUNDER, from_bytes, heading, salt, saturate, to_bytes};
use super::slab::Planes;
use super::surface::{Surface, Texel, slope_of};
use super::textures::TEXTURES;
use crate::util::geometry::{Point, point, square};

/// A rock with its shadow reaches this many times its radius from its centre.
pub const ROCK_REACH: f32 = 1.2;
/// The slope of a rock's flanks.
const FLANK_SLOPE: f32 = 1.7;
/// The shadow round a rock ends where its flanks, continued down, are this many radii deep.
const SHADOW_DEPTH: f32 = 0.3;
/// The width and height of a carving, in pixels.
const SIDE: usize = 128;
/// The number of a carving's pixels in the rock's radius.
const PIXELS_PER_RADIUS: f32 = SIDE as f32 / (2.0 * ROCK_REACH);

/// What a byte of 1 stands for in each lane of a carving's pixel.
const CARVING_UNIT: Vec4 = vec4(0.01, 0.02, 0.02, 0.015);

static LUMPS: LazyLock<Vec<Carving>> = LazyLock::new(|| carve_several(9, 0.55));
static SLABS: LazyLock<Vec<Carving>> = LazyLock::new(|| carve_several(2, 0.25));
static SPIRES: LazyLock<Vec<Carving>> = LazyLock::new(|| carve_several(2, 1.9));

/// The kind of top that a rock has.
#[derive(Clone, Copy)]
pub enum Crown {
    Rounded,
    /// It is flat enough to stand on.
    Flat,
    Pointed,
}

/// One rock. Lengths are in squares.
#[derive(Clone, Copy)]
pub struct PaintedRock {
    pub centre: Point,
    pub radius: f32,
    /// The height of what it stands on.
    pub base: f32,
    pub crown: Crown,
    pub colour: Vec4,
}

impl PaintedRock {
    /// Paints the rock, with a shape and a tone that `luck` decides.
    pub fn paint(&self, surface: &mut Surface, mut luck: Luck) {
        const SMALLEST_RADIUS_IN_PIXELS: f32 = 0.8;

        let scale = surface.scale;
        let radii = self.radius * point(luck.between(0.86, 1.0), luck.between(0.86, 1.0));
        let reach = radii * ROCK_REACH;
        let Some(window) = surface.window(self.centre - reach, self.centre + reach) else {
            return;
        };
        if self.radius * scale < SMALLEST_RADIUS_IN_PIXELS {
            return;
        }
        let carvings = match self.crown {
            Crown::Rounded => &*LUMPS,
            Crown::Flat => &*SLABS,
            Crown::Pointed => &*SPIRES,
        };
        let carving = &carvings[(luck.fraction() * carvings.len() as f32) as usize];
        let flips = luck.offset(1.0).signum();
        let warmth = luck.between(-0.07, 0.07);
        let tint = vec4(1.0 + warmth, 1.0, 1.0 - warmth, 0.0);
        let colour = (self.colour * tint * luck.between(0.72, 1.2)).with_w(0.12);
        let shift = luck.offset(128.0).as_ivec2();

        let stone = &TEXTURES.stone;
        let zoom = flips * PIXELS_PER_RADIUS / radii;
        let step = zoom.x / scale;
        let pixels_per_column = 1.0 / step;
        let per_radius = 1.0 / self.radius;
        let edge_sharpness = self.radius * scale / FLANK_SLOPE;
        for y in window.rows {
            let start = (surface.position(0, y) - self.centre) * zoom + SIDE as f32 / 2.0;
            let (row, down) = split(start.y);
            let carved_row = &carving.pixels[row];
            let [first, last] =
                carving.extents[row].map(|column| (column - start.x) * pixels_per_column);
            let left = window.columns.start.max(first.min(last) as i32);
            let right = window.columns.end.min(first.max(last) as i32 + 1);
            if left >= right {
                continue;
            }
            for (x, texel) in surface.row(y, &(left..right)) {
                let (column, across) = split(start.x + x as f32 * step);
                let carved = from_bytes(carved_row[column]) * CARVING_UNIT;
                // The slope carries the height from the carving's pixel to this one, so that the
                // edge of a large rock is not jagged.
                let top =
                    carved.x + (carved.y * across + carved.z * down) * (1.0 / PIXELS_PER_RADIUS);
                let clearance = top + (self.base - texel.height()) * per_radius;
                let exposed = if top < clearance { top } else { clearance };
                if exposed < -SHADOW_DEPTH {
                    continue;
                }
                let cover = exposed * edge_sharpness + 0.5;
                if cover < 1.0 {
                    let nearness = saturate(1.0 + exposed * (1.0 / SHADOW_DEPTH));
                    texel.colour *= 1.0 - 0.65 * nearness * nearness;
                    if cover <= 0.0 {
                        continue;
                    }
                }
                let texture = stone.at(x + shift.x, y + shift.y);
                let foot = 0.5 + 0.5 * saturate(exposed * 3.0);
                let brightness = (carved.w + 1.3 * texture.x) * foot;
                let slope = slope_of(carved) * flips + slope_of(texture) * 1.5;
                let over = Texel::new(colour * brightness, slope, self.base + top * self.radius);
                texel.cover_with(over, saturate(cover));
            }
        }
    }
}

/// Splits a position in a carving into the nearest pixel and the distance past that pixel.
#[inline(always)]
fn split(position: f32) -> (usize, f32) {
    let position = position.clamp(0.0, (SIDE - 1) as f32);
    let sum = position + ROUNDER;
    (sum.to_bits() as usize % SIDE, position - (sum - ROUNDER))
}

/// The shape of a rock of radius 1.
struct Carving {
    /// Each pixel's height, which is negative outside the rock; its slope in x and y; and its
    /// brightness. They are in units of [`CARVING_UNIT`].
    pixels: Box<[[[i8; 4]; SIDE]; SIDE]>,
    /// For each row, the first and the last column that the rock or its shadow touches.
    extents: [[f32; 2]; SIDE],
}

/// Returns `count` different shapes of rock, whose crowns are about `peak` radii high.
fn carve_several(count: i32, peak: f32) -> Vec<Carving> {
    (0..count)
        .map(|index| {
            carve(
                peak,
                Luck::of_square(square(index, count), salt::WALL_ROCKS),
            )
        })
        .collect()
}

/// Returns one shape of rock. Its height at a point is that of the lowest of some planes: eight steep
/// ones for its flanks, and a few gentle ones for its crown.
fn carve(peak: f32, mut luck: Luck) -> Carving {
    /// Two planes are blended where their heights are closer than this many radii.
    const RIDGE_SOFTNESS: f32 = 0.05;
    const CROWN_FACETS: usize = 6;

    let first_turn = luck.fraction();
    let mut flanks = Planes::UNUSED;
    for index in 0..8 {
        let outward = heading(first_turn + (index as f32 + luck.between(-0.4, 0.4)) / 8.0);
        flanks.set(
            index,
            luck.between(0.74, 0.98) * FLANK_SLOPE,
            -outward * FLANK_SLOPE,
        );
    }
    let mut crown = Planes::UNUSED;
    for index in 0..CROWN_FACETS {
        let uphill = heading((index as f32 + luck.fraction()) / CROWN_FACETS as f32);
        crown.set(
            index,
            peak * luck.between(1.0, 1.3),
            uphill * peak * luck.between(0.35, 1.15),
        );
    }
    let shift = luck.offset(128.0).as_ivec2();

    let carve_pixel = |x: usize, y: usize| {
        let noise = TEXTURES.noise.at(x as i32 + shift.x, y as i32 + shift.y);
        let bend = point(noise.y + 0.3 * noise.z, noise.x - 0.3 * noise.z) * 0.022;
        let at = (point(x as f32, y as f32) - SIDE as f32 / 2.0) / PIXELS_PER_RADIUS + bend;
        let flank_heights = flanks.heights(at);
        let crown_heights = crown.heights(at);
        let lowest = |[first, second]: [Vec4; 2]| first.min(second).min_element();
        let top = lowest(flank_heights).min(lowest(crown_heights));

        let weigh = |heights: Vec4| (Vec4::ONE - (heights - top) / RIDGE_SOFTNESS).max(Vec4::ZERO);
        let flank_weights = flank_heights.map(weigh);
        let crown_weights = crown_heights.map(weigh);
        let total = (flank_weights[0] + flank_weights[1] + crown_weights[0] + crown_weights[1])
            .element_sum();
        let slope =
            (flanks.weighted_slope(flank_weights) + crown.weighted_slope(crown_weights)) / total;
        // Ridges, where more than one plane has weight, are worn pale.
        to_bytes(vec4(top, slope.x, slope.y, 0.68 + 0.34 * total) / CARVING_UNIT)
    };
    let rows: Box<[[[i8; 4]; SIDE]]> = (0..SIDE)
        .map(|y| std::array::from_fn(|x| carve_pixel(x, y)))
        .collect();
    let extents = std::array::from_fn(|y| {
        let is_touched = |&pixel: &[i8; 4]| from_bytes(pixel).x * CARVING_UNIT.x > -SHADOW_DEPTH;
        let ends = [
            rows[y].iter().position(is_touched),
            rows[y].iter().rposition(is_touched),
        ];
        ends.map(|column| column.unwrap_or(0) as f32)
    });
    let pixels = rows.try_into().expect("there are SIDE rows");
    Carving { pixels, extents }
}
