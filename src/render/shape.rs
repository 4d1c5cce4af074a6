//! Sprites as data: lists of shapes, and the loops of points that they come to.

use std::f32::consts::TAU;

use serde::Deserialize;

use super::palette::{FULL_INK, Material};
use crate::geometry::Point;
use crate::outline;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sprite {
    pub size: [f32; 2],
    #[serde(default = "yes")]
    pub shadow: bool,
    #[serde(default)]
    pub tiled: bool,
    pub shapes: Vec<Shape>,
}

fn yes() -> bool {
    true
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
    pub fill: Option<Fill>,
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
pub enum Fill {
    Iron,
    Black,
    Accent,
    #[serde(untagged)]
    Plain(Material),
}

pub fn rotated([x, y]: Point, [hub_x, hub_y]: Point, radians: f32) -> Point {
    let (sin, cos) = libm::sincosf(radians);
    [hub_x + (x - hub_x) * cos - (y - hub_y) * sin, hub_y + (x - hub_x) * sin + (y - hub_y) * cos]
}

impl Shape {
    pub fn is_closed(&self) -> bool {
        self.line.is_none()
    }

    /// The material and ink of its inside.
    pub fn paint(&self, accent: Material) -> Option<(Material, u8)> {
        let (material, ink) = match self.fill? {
            Fill::Iron => (Material::Stone, 8),
            Fill::Black => (Material::White, FULL_INK),
            Fill::Accent => (accent, 0),
            Fill::Plain(material) => (material, 0),
        };
        Some((material, (ink + self.shade).min(FULL_INK)))
    }

    /// The width and ink of its outline.
    pub fn pen(&self) -> (f32, u8) {
        (self.pen.unwrap_or(0.035), self.tone.unwrap_or(FULL_INK).min(FULL_INK))
    }

    /// The points of each of its copies, in a sprite `width` squares wide.
    pub fn copies(&self, width: f32) -> Vec<Vec<Point>> {
        let mut points = self.points();
        let middle = [0, 1].map(|axis| {
            let values = points.iter().map(|point| point[axis]);
            (values.clone().fold(f32::MAX, f32::min) + values.fold(f32::MIN, f32::max)) / 2.0
        });
        points.iter_mut().for_each(|point| *point = rotated(*point, middle, self.turn.to_radians()));

        let multiply = |copies: Vec<Vec<Point>>, count: f32, moved: &dyn Fn(Point, f32) -> Point| -> Vec<Vec<Point>> {
            let nth = |nth: usize| {
                copies.iter().map(move |copy| copy.iter().map(|&point| moved(point, nth as f32)).collect())
            };
            (0..count as usize).flat_map(nth).collect()
        };
        let mut copies = vec![points];
        if let Some([count, dx, dy]) = self.repeat {
            copies = multiply(copies, count, &|[x, y], nth| [x + nth * dx, y + nth * dy]);
        }
        if let Some([count, x, y]) = self.spin {
            copies = multiply(copies, count, &|point, nth| rotated(point, [x, y], TAU * nth / count));
        }
        if self.mirror {
            copies = multiply(copies, 2.0, &|[x, y], nth| [if nth == 0.0 { x } else { width - x }, y]);
        }
        copies
    }

    fn points(&self) -> Vec<Point> {
        if let Some([x, y, w, h]) = self.rect {
            let radius = self.round.min(w.min(h) / 2.0);
            let (left, top, right, bottom) = (x + radius, y + radius, x + w - radius, y + h - radius);
            let hubs = [[right, bottom], [left, bottom], [left, top], [right, top]];
            let steps = if radius > 0.0 { 4 } else { 1 };
            let corner =
                |(hub, quarter): (Point, u8)| outline::arc(hub, radius, f32::from(quarter) / 4.0, 1.0 / 3.0, steps);
            return hubs.into_iter().zip(0..).flat_map(corner).collect();
        }
        if let Some([x, y, rx, ry]) = self.ellipse.or(self.circle.map(|[x, y, radius]| [x, y, radius, radius])) {
            let steps = (rx.max(ry).sqrt() * 44.0).max(8.0) as i32;
            return outline::arc([0.0, 0.0], 1.0, 0.0, 1.0, steps).map(|[dx, dy]| [x + dx * rx, y + dy * ry]).collect();
        }
        let points: Vec<Point> = match self.star {
            Some([x, y, outer, inner, tips]) => {
                let spokes =
                    outline::arc([0.0, 0.0], 1.0, -0.25, 1.0, 2 * tips as i32).zip([outer, inner].into_iter().cycle());
                spokes.map(|([dx, dy], radius)| [x + dx * radius, y + dy * radius]).collect()
            }
            None => self.poly.iter().chain(&self.line).flat_map(|numbers| numbers.as_chunks().0).copied().collect(),
        };
        if self.smooth { self.smoothed(&self.smoothed(&points)) } else { points }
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
