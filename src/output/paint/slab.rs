//! Paints one flat stone or board, with its own tone, grain and chipped edge.
//!
//! A slab is a convex polygon. A pixel's distances from all its sides are worked out at once, in
//! two vectors of four, and they give its smooth edge, its rounded corners and its bevel.

use glam::{IVec2, Vec4};

use super::maths::{Luck, length, saturate};
use super::surface::{Surface, Texel, slope_of};
use super::textures::{TEXTURES, TextureTile};
use crate::util::geometry::{Point, outline, point};

/// A polygon's sides after this many are ignored.
const MAX_SIDES: usize = 8;

/// Eight planes. The height of each at a point is `base + slope_x * x + slope_y * y`.
#[derive(Clone, Copy)]
pub struct Planes {
    base: [Vec4; 2],
    slope_x: [Vec4; 2],
    slope_y: [Vec4; 2],
}

impl Planes {
    /// Planes that are all too high ever to be the lowest.
    pub const UNUSED: Self = Self {
        base: [Vec4::splat(1e3); 2],
        slope_x: [Vec4::ZERO; 2],
        slope_y: [Vec4::ZERO; 2],
    };

    pub fn set(&mut self, index: usize, base: f32, slope: Point) {
        self.base[index / 4][index % 4] = base;
        self.slope_x[index / 4][index % 4] = slope.x;
        self.slope_y[index / 4][index % 4] = slope.y;
    }

    /// Returns the height of each plane at a point.
    #[inline(always)]
    pub fn heights(&self, at: Point) -> [Vec4; 2] {
        let half = |i: usize| self.base[i] + self.slope_x[i] * at.x + self.slope_y[i] * at.y;
        [half(0), half(1)]
    }

    /// Returns the sum of the planes' slopes, each multiplied by its weight.
    #[inline(always)]
    pub fn weighted_slope(&self, [first, second]: [Vec4; 2]) -> Point {
        let x = self.slope_x[0] * first + self.slope_x[1] * second;
        let y = self.slope_y[0] * first + self.slope_y[1] * second;
        point(x.element_sum(), y.element_sum())
    }
}

/// How a slab looks. Lengths are in squares.
#[derive(Clone, Copy)]
pub struct Slab {
    pub colour: Vec4,
    pub texture: &'static TextureTile,
    pub height: f32,
    /// The width of its rounded edge.
    pub bevel: f32,
    /// How far it falls short of its polygon, which is half the width of a joint.
    pub gap: f32,
    /// How battered it is. At 1 its edges are chipped and it lies a little unevenly.
    pub wear: f32,
    /// How much lighter it gets for each square along each axis.
    pub shading: Point,
    /// Only the part of it between these two corners is painted.
    pub within: Option<[Point; 2]>,
}

impl Slab {
    /// Returns an ordinary flagstone of this colour.
    pub fn of_stone(colour: Vec4) -> Self {
        Self {
            colour: colour.with_w(0.12),
            texture: &TEXTURES.stone,
            height: 0.0,
            bevel: 0.05,
            gap: 0.004,
            wear: 1.0,
            shading: Point::ZERO,
            within: None,
        }
    }

    /// Paints the slab as a rectangle from `min` to `max`.
    pub fn paint_rect(&self, surface: &mut Surface, min: Point, max: Point, luck: &mut Luck) {
        self.paint(surface, &rectangle(min, max), luck);
    }

    /// Paints the slab as a convex polygon whose `corners` run clockwise.
    pub fn paint(&self, surface: &mut Surface, corners: &[Point], luck: &mut Luck) {
        /// The deepest chip in the edge of a slab with a wear of 1.
        const CHIP_DEPTH: f32 = 0.035;

        // These are rolled even if the slab is out of sight, so that the next gets the same luck.
        let tone = 1.0 + luck.between(-0.2, 0.2) * (0.4 + 0.6 * self.wear.min(1.0));
        let tilt = luck.offset(0.07 * self.wear);
        let shading = self.shading + luck.offset(0.18 * self.wear);
        let shift: IVec2 = luck.offset(128.0).as_ivec2();

        let min = corners.iter().copied().fold(Point::MAX, Point::min);
        let max = corners.iter().copied().fold(Point::MIN, Point::max);
        let [first, last] = self.within.unwrap_or([min, max]);
        let Some(window) = surface.window(min.max(first), max.min(last)) else {
            return;
        };
        let middle = min.midpoint(max);
        let scale = surface.scale;
        let pixel = 1.0 / scale;
        // A bevel of under a pixel would leave the edge jagged.
        let bevel = self.bevel.max(1.2 / scale);
        let sides = self.sides(corners, middle, bevel);
        let chip_depth = CHIP_DEPTH * self.wear / bevel;
        let roughness = 0.45 + 0.55 * self.wear;

        for y in window.rows {
            let start = surface.position(0, y) - middle;
            for (x, texel) in surface.row(y, &window.columns) {
                let at = point(start.x + x as f32 * pixel, start.y);
                let texture = self.texture.at(x + shift.x, y + shift.y);
                let mut brightness = tone * (1.0 + texture.x + shading.dot(at));
                let mut slope = tilt + slope_of(texture) * roughness;

                let chip = Vec4::splat(texture.w * chip_depth);
                let [first, second] = sides.heights(at);
                if first.min(second).cmpge(chip).all() {
                    *texel = Texel::new(self.colour * brightness, slope, self.height);
                    continue;
                }
                // Each side's share is 0 on the flat top, and reaches 1 at the edge.
                let shares = [
                    (chip - first).max(Vec4::ZERO),
                    (chip - second).max(Vec4::ZERO),
                ];
                let squares = [shares[0] * shares[0], shares[1] * shares[1]];
                let edge_squared = (squares[0] + squares[1]).element_sum();
                let edge = edge_squared.sqrt();
                let cover = saturate((1.0 - edge) * bevel * scale + 0.5);
                if cover > 0.0 {
                    slope += sides.weighted_slope(squares) * (bevel * 1.1);
                    // The shoulder of the edge is worn pale, and its foot is dirty.
                    brightness *= 1.0 + edge * (0.7 - 1.15 * saturate(edge_squared));
                    let over = Texel::new(self.colour * brightness, slope, self.height);
                    texel.cover_with(over, cover);
                }
            }
        }
    }

    /// Returns a plane for each side of a polygon, measured from `middle`. A plane is 0 where the
    /// flat top ends, and falls to -1 at the edge.
    fn sides(&self, corners: &[Point], middle: Point, bevel: f32) -> Planes {
        const SHORTEST_SIDE: f32 = 0.02;
        let mut planes = Planes::UNUSED;
        let sides = outline::sides(corners).filter(|&[from, to]| length(to - from) > SHORTEST_SIDE);
        for (index, [from, to]) in sides.take(MAX_SIDES).enumerate() {
            let inward = (to - from).perp() / length(to - from);
            let depth_of_middle = inward.dot(middle - from) - self.gap;
            planes.set(index, depth_of_middle / bevel - 1.0, inward / bevel);
        }
        planes
    }
}

/// Returns the corners of the rectangle from `min` to `max`, clockwise.
pub fn rectangle(min: Point, max: Point) -> [Point; 4] {
    [min, point(max.x, min.y), max, point(min.x, max.y)]
}

/// Returns the part of a convex polygon that is behind a line. The line passes through `through`,
/// and `ahead` is at right angles to it.
pub fn clipped(corners: &[Point], through: Point, ahead: Point) -> Vec<Point> {
    let mut kept = Vec::with_capacity(corners.len() + 1);
    for [from, to] in outline::sides(corners) {
        let from_ahead = (from - through).dot(ahead);
        let to_ahead = (to - through).dot(ahead);
        if from_ahead <= 0.0 {
            kept.push(from);
        }
        if (from_ahead <= 0.0) != (to_ahead <= 0.0) {
            kept.push(from.lerp(to, from_ahead / (from_ahead - to_ahead)));
        }
    }
    kept
}
