//! Works out how much of each pixel a filled shape or a line covers. Lengths are in pixels.

use ab_glyph_rasterizer::Rasterizer;
use glam::IVec2;

use crate::util::geometry::{Point, outline};

/// How much of each pixel in a rectangle is covered, from 0 to 1. Nothing outside it is covered.
pub struct Mask {
    top_left: IVec2,
    size: IVec2,
    coverage: Vec<f32>,
}

impl Mask {
    /// Returns an empty mask that reaches at least `margin` beyond all the `points`.
    pub fn around(points: impl IntoIterator<Item = Point>, margin: f32) -> Self {
        let mut least = Point::MAX;
        let mut most = Point::MIN;
        for at in points {
            least = least.min(at);
            most = most.max(at);
        }
        let top_left = (least - margin).floor().as_ivec2();
        let size = (most + margin).ceil().as_ivec2() - top_left;
        Self {
            top_left,
            size,
            coverage: vec![0.0; size.element_product() as usize],
        }
    }

    /// Returns the mask of everything that is inside any of the closed `contours`.
    pub fn filled(contours: &[Vec<Point>]) -> Self {
        let mut mask = Self::around(contours.iter().flatten().copied(), 1.0);
        let mut rasterizer = Rasterizer::new(mask.size.x as usize, mask.size.y as usize);
        let origin = mask.top_left.as_vec2();
        for contour in contours {
            // Contours that ran opposite ways would cancel where they overlap.
            let is_clockwise = outline::is_clockwise(contour);
            for side in outline::sides(contour) {
                let [from, to] = side.map(|at| ab_glyph::point(at.x - origin.x, at.y - origin.y));
                if is_clockwise {
                    rasterizer.draw_line(from, to);
                } else {
                    rasterizer.draw_line(to, from);
                }
            }
        }
        rasterizer.for_each_pixel(|index, covered| mask.coverage[index] = covered.min(1.0));
        mask
    }

    /// Returns the mask of lines with round ends, each of which tapers from one width to the other.
    pub fn stroked(lines: &[Vec<Point>], [start_width, end_width]: [f32; 2]) -> Self {
        let margin = start_width.max(end_width) / 2.0 + 1.0;
        let mut mask = Self::around(lines.iter().flatten().copied(), margin);
        for line in lines {
            let length: f32 = line.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
            let widening = (end_width - start_width) / length.max(f32::EPSILON);
            let mut width = start_width;
            for ends in line.windows(2) {
                mask.add_segment([ends[0], ends[1]], width, widening);
                width += widening * ends[0].distance(ends[1]);
            }
        }
        mask
    }

    /// Covers a straight line that starts `width` wide, and grows by `widening` with each pixel.
    fn add_segment(&mut self, [from, to]: [Point; 2], width: f32, widening: f32) {
        let length = from.distance(to);
        let direction = (to - from).normalize_or_zero();
        let reach = width.max(width + widening * length) / 2.0 + 1.0;
        let first = (from.min(to) - reach).floor().as_ivec2();
        let last = (from.max(to) + reach).floor().as_ivec2();
        for y in first.y..=last.y {
            for x in first.x..=last.x {
                let pixel = IVec2::new(x, y);
                let middle = pixel.as_vec2() + 0.5;
                let along = (middle - from).dot(direction).clamp(0.0, length);
                let distance = middle.distance(from + direction * along);
                let width_here = width + widening * along;
                // A line that is thinner than a pixel cannot cover all of one.
                self.cover(pixel, (width_here / 2.0 - distance + 0.5).min(width_here));
            }
        }
    }

    /// Raises a pixel's coverage to `amount`, unless it is already higher or is outside the mask.
    pub fn cover(&mut self, pixel: IVec2, amount: f32) {
        if let Some(index) = self.index_of(pixel) {
            self.coverage[index] = self.coverage[index].max(amount.min(1.0));
        }
    }

    /// Returns how much of a pixel is covered.
    pub fn at(&self, pixel: IVec2) -> f32 {
        self.index_of(pixel)
            .map_or(0.0, |index| self.coverage[index])
    }

    /// Calls `visit` with each pixel that is covered at all, and its coverage.
    pub fn for_each_covered(&self, mut visit: impl FnMut(IVec2, f32)) {
        // The rasteriser's running sum leaves traces of this size outside a shape.
        const ROUNDING_ERROR: f32 = 0.002;
        for (y, row) in (0..).zip(self.coverage.chunks(self.size.x as usize)) {
            for (x, &covered) in (0..).zip(row) {
                if covered > ROUNDING_ERROR {
                    visit(self.top_left + IVec2::new(x, y), covered);
                }
            }
        }
    }

    fn index_of(&self, pixel: IVec2) -> Option<usize> {
        let IVec2 { x, y } = pixel - self.top_left;
        let is_inside = (0..self.size.x).contains(&x) && (0..self.size.y).contains(&y);
        is_inside.then(|| (y * self.size.x + x) as usize)
    }
}
