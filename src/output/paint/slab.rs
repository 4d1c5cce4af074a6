//! Paints one flat stone or board, with its own tone, grain and chipped edge.
//!
//! A slab is a convex polygon. A pixel's distances from its sides give its smooth edge, its rounded
//! corners and its bevel.

use glam::{IVec2, Vec4};

use super::lanes::{Coat, Lanes, OFFSETS, positive, roots, saturate};
use super::maths::{Luck, length};
use super::surface::Surface;
use super::textures::{TEXTURES, TextureTile};
use crate::util::geometry::{Point, outline, point};

/// A sloping plane, whose height at a point is `base + slope.dot(point)`.
#[derive(Clone, Copy)]
pub struct Plane {
    pub base: f32,
    pub slope: Point,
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

        let columns = surface.whole_groups(&window.columns);
        let (left, right) = (window.columns.start as f32, window.columns.end as f32);
        for y in window.rows {
            let start = surface.position(0, y) - middle;
            for (x, texels) in surface.groups(y, &columns) {
                let column = x as f32 + OFFSETS;
                let across = start.x + column * pixel;
                let [grain, grain_x, grain_y, chips] =
                    self.texture.lanes_at(x + shift.x, y + shift.y);
                let mut slope_x = tilt.x + grain_x * roughness;
                let mut slope_y = tilt.y + grain_y * roughness;

                // Each side's share is 0 on the flat top, and reaches 1 at the edge.
                let mut edge_squared = Lanes::ZERO;
                for side in &sides {
                    let inside = side.base + side.slope.y * start.y + side.slope.x * across;
                    let share = positive(chips * chip_depth - inside);
                    let squared = share * share;
                    edge_squared += squared;
                    slope_x += squared * (side.slope.x * bevel);
                    slope_y += squared * (side.slope.y * bevel);
                }
                let edge = roots(edge_squared);
                let is_in_window = saturate((column - left + 1.0).min(right - column));
                // The shoulder of the edge is worn pale, and its foot is dirty.
                let wear = 1.0 + edge * (0.7 - 1.15 * saturate(edge_squared));
                let coat = Coat {
                    colour: self.colour,
                    brightness: tone
                        * wear
                        * (1.0 + shading.y * start.y + shading.x * across + grain),
                    slope_x,
                    slope_y,
                    height: Lanes::splat(self.height),
                    cover: saturate((1.0 - edge) * (bevel * scale) + 0.5) * is_in_window,
                    dimming: Lanes::ONE,
                };
                coat.apply(texels);
            }
        }
    }

    /// Returns a plane for each side of a polygon, measured from `middle`. A plane is 0 where the
    /// flat top ends, and falls to -1 at the edge.
    fn sides(&self, corners: &[Point], middle: Point, bevel: f32) -> Vec<Plane> {
        const SHORTEST_SIDE: f32 = 0.02;
        let mut planes = Vec::with_capacity(corners.len());
        for [from, to] in outline::sides(corners) {
            let side_length = length(to - from);
            if side_length > SHORTEST_SIDE {
                let inward = (to - from).perp() / side_length;
                let depth_of_middle = inward.dot(middle - from) - self.gap;
                planes.push(Plane {
                    base: depth_of_middle / bevel - 1.0,
                    slope: inward / bevel,
                });
            }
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
