//! Sprites as data: lists of shapes, and the loops of points that they come to.

use std::f32::consts::TAU;
use std::sync::atomic::{AtomicU32, Ordering};

use itertools::Itertools;
use serde::Deserialize;

use super::look::Material;
use crate::util::geometry::{Point, outline, point};

pub const FULL_INK: u8 = 15;
const IRON_INK: u8 = 8;
/// In squares.
const USUAL_PEN: f32 = 0.035;
/// A circle one square in radius has so many sides, and others by the root of their radius.
const SIDES_OF_CIRCLE: f32 = 44.0;
const FEWEST_SIDES: f32 = 8.0;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sprite {
    /// No two sprites in a process share one, whichever content they came from, so drawings are cached by it.
    #[serde(skip, default = "next_serial")]
    pub serial: u32,
    pub size: Point,
    #[serde(default = "yes")]
    pub shadow: bool,
    #[serde(default)]
    pub tiled: bool,
    pub shapes: Vec<Shape>,
}

fn next_serial() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

fn yes() -> bool {
    true
}

impl Sprite {
    pub fn has_cloth(&self) -> bool {
        self.shapes
            .iter()
            .any(|shape| shape.fill == Some(Fill::Accent))
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Shape {
    rect: Option<[f32; 4]>,
    circle: Option<[f32; 3]>,
    ellipse: Option<[f32; 4]>,
    star: Option<[f32; 5]>,
    poly: Option<Vec<f32>>,
    line: Option<Vec<f32>>,
    round: f32,
    smooth: bool,
    fill: Option<Fill>,
    shade: u8,
    pen: Option<f32>,
    tone: Option<u8>,
    turn: f32,
    repeat: Option<[f32; 3]>,
    spin: Option<[f32; 3]>,
    mirror: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Fill {
    Iron,
    Black,
    Accent,
    #[serde(untagged)]
    Plain(Material),
}

fn rotated(point: Point, hub: Point, radians: f32) -> Point {
    hub + Point::from_angle(radians).rotate(point - hub)
}

/// `count` versions of each copy, the nth of them `moved` so many times.
fn multiplied(
    copies: &[Vec<Point>],
    count: f32,
    moved: impl Fn(Point, f32) -> Point,
) -> Vec<Vec<Point>> {
    let versions = (0..count as usize).cartesian_product(copies);
    versions
        .map(|(nth, copy)| copy.iter().map(|&point| moved(point, nth as f32)).collect())
        .collect()
}

impl Shape {
    pub fn is_closed(&self) -> bool {
        self.line.is_none()
    }

    /// The material and ink of its inside.
    pub fn paint(&self, accent: Material) -> Option<(Material, u8)> {
        let (material, ink) = match self.fill? {
            Fill::Iron => (Material::Stone, IRON_INK),
            Fill::Black => (Material::White, FULL_INK),
            Fill::Accent => (accent, 0),
            Fill::Plain(material) => (material, 0),
        };
        Some((material, (ink + self.shade).min(FULL_INK)))
    }

    /// The width and ink of its outline.
    pub fn pen(&self) -> (f32, u8) {
        (
            self.pen.unwrap_or(USUAL_PEN),
            self.tone.unwrap_or(FULL_INK).min(FULL_INK),
        )
    }

    /// The points of each of its copies, in a sprite `width` squares wide.
    pub fn copies(&self, width: f32) -> Vec<Vec<Point>> {
        let points = self.points();
        let least = points.iter().copied().fold(Point::MAX, Point::min);
        let middle = least.midpoint(points.iter().copied().fold(Point::MIN, Point::max));
        let mut copies = vec![
            points
                .into_iter()
                .map(|at| rotated(at, middle, self.turn.to_radians()))
                .collect(),
        ];
        if let Some([count, dx, dy]) = self.repeat {
            copies = multiplied(&copies, count, |at, nth| at + nth * point(dx, dy));
        }
        if let Some([count, x, y]) = self.spin {
            copies = multiplied(&copies, count, |at, nth| {
                rotated(at, point(x, y), TAU * nth / count)
            });
        }
        if self.mirror {
            copies = multiplied(&copies, 2.0, |at, nth| {
                if nth == 0.0 {
                    at
                } else {
                    at.with_x(width - at.x)
                }
            });
        }
        copies
    }

    fn points(&self) -> Vec<Point> {
        if let Some(rect) = self.rect {
            return self.rectangle(rect);
        }
        if let Some([x, y, rx, ry]) = self
            .ellipse
            .or(self.circle.map(|[x, y, radius]| [x, y, radius, radius]))
        {
            let sides = (rx.max(ry).sqrt() * SIDES_OF_CIRCLE).max(FEWEST_SIDES) as i32;
            let circle = outline::arc(Point::ZERO, 1.0, 0.0, 1.0, sides);
            return circle
                .map(|spoke| point(x, y) + spoke * point(rx, ry))
                .collect();
        }
        let points: Vec<Point> = if let Some([x, y, outer, inner, tips]) = self.star {
            let spokes = outline::arc(Point::ZERO, 1.0, -0.25, 1.0, 2 * tips as i32);
            spokes
                .zip([outer, inner].into_iter().cycle())
                .map(|(spoke, radius)| point(x, y) + spoke * radius)
                .collect()
        } else {
            self.poly
                .iter()
                .chain(&self.line)
                .flatten()
                .tuples()
                .map(|(&x, &y)| point(x, y))
                .collect()
        };
        if self.smooth {
            self.smoothed(&self.smoothed(&points))
        } else {
            points
        }
    }

    fn rectangle(&self, [x, y, w, h]: [f32; 4]) -> Vec<Point> {
        let radius = self.round.min(w.min(h) / 2.0);
        let (left, top, right, bottom) = (x + radius, y + radius, x + w - radius, y + h - radius);
        let hubs = [
            point(right, bottom),
            point(left, bottom),
            point(left, top),
            point(right, top),
        ];
        let steps = if radius > 0.0 { 4 } else { 1 };
        let mut points = Vec::new();
        for (quarter, hub) in hubs.into_iter().enumerate() {
            // Four steps of a third of a turn end on the quarter.
            points.extend(outline::arc(
                hub,
                radius,
                quarter as f32 / 4.0,
                1.0 / 3.0,
                steps,
            ));
        }
        points
    }

    fn smoothed(&self, points: &[Point]) -> Vec<Point> {
        let mut cut = outline::rounded(points);
        if let (false, [first, .., last]) = (self.is_closed(), points) {
            // An open line keeps its ends in place of the side that would close it.
            cut.truncate(cut.len() - 2);
            cut.insert(0, *first);
            cut.push(*last);
        }
        cut
    }
}
