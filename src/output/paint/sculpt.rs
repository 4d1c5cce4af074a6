//! Turns a sprite's flat shapes into a small relief, with materials, heights and contact shadows.
//!
//! Everything comes from each pixel's distance to a shape's edge: its smooth outline, its bevel or
//! dome, and the shadow round its foot.

use glam::{Vec4, vec4};

use super::field::{box_blur, distances_to, negate_outside};
use super::grain;
use super::maths::{positive, ramp, saturate};
use super::relief::{ReliefPose, SpriteRelief};
use super::surface::Texel;
use crate::content::{Art, FULL_INK, Grain, Relief, Shape, Sprite, Substance, Technique};
use crate::model::dungeon::LightKind;
use crate::util::geometry::{Point, outline, point};

// These are in squares.
/// The width of the shadow round the foot of a shape that stands on another.
const CONTACT_SHADOW: f32 = 0.075;
/// How far a shape stands above what is under it, unless it has a height of its own.
const LAYER_THICKNESS: f32 = 0.025;
/// How far past a flame's own shape it glows.
const FLAME_HALO: f32 = 0.09;
/// The room that is left round a shape for its shadow or its halo.
const MARGIN: f32 = 0.1;

/// Returns the relief of a sprite in a pose.
pub fn sculpt(art: &Art, sprite: &Sprite, pose: ReliefPose) -> SpriteRelief {
    let scale = pose.scale as f32;
    let turn = Point::from_angle((pose.degrees as f32).to_radians());
    let mut outlines = Vec::new();
    for shape in sprite.shapes_for(Technique::Painted) {
        for mut points in shape.copies(sprite.size.x) {
            let size = bounds_of(&points).size();
            let grain = if size.y > 1.2 * size.x {
                turn.perp()
            } else {
                turn
            };
            for at in &mut points {
                *at = turn.rotate(*at - sprite.size / 2.0) * scale;
            }
            outlines.push(ShapeOutline {
                shape,
                points,
                grain,
            });
        }
    }
    let all_points: Vec<Point> = outlines
        .iter()
        .flat_map(|outline| outline.points.iter().copied())
        .collect();
    let bounds = bounds_of(&all_points).grown(MARGIN * scale + 2.0);
    let size = bounds.size().as_uvec2();
    let mut sculptor = Sculptor {
        art,
        pose,
        scale,
        body_height: sprite.height.unwrap_or(pose.height()),
        corner: bounds.min,
        width: size.x as usize,
        pixels: vec![SculptedPixel::default(); (size.x * size.y) as usize],
    };
    for outline in &outlines {
        sculptor.add(outline);
    }
    SpriteRelief::pack(&sculptor.pixels, bounds.min.as_ivec2(), sculptor.width)
}

/// One pixel of a sprite while it is being sculpted.
#[derive(Clone, Copy, Default)]
pub struct SculptedPixel {
    pub texel: Texel,
    /// The share of the pixel that the sprite covers.
    pub cover: f32,
    /// How much the floor is darkened where it shows.
    pub shadow: f32,
}

impl SculptedPixel {
    /// Paints `over` on the share `cover` of this pixel.
    #[inline(always)]
    fn cover_with(&mut self, over: Texel, cover: f32) {
        self.cover += cover * (1.0 - self.cover);
        self.texel.cover_with(over, cover / self.cover);
    }

    /// Darkens both the sprite and the floor at this pixel by a share of their light.
    #[inline(always)]
    fn darken(&mut self, share: f32) {
        self.texel.colour *= 1.0 - share * (1.0 - self.texel.glow());
        self.shadow += share * (1.0 - self.shadow);
    }
}

/// One copy of a shape, in pixels from the middle of the sprite.
struct ShapeOutline<'s> {
    shape: &'s Shape,
    points: Vec<Point>,
    /// The way that its grain runs, which is along its longer side.
    grain: Point,
}

/// The top left and bottom right corners of a rectangle.
#[derive(Clone, Copy)]
struct Bounds {
    min: Point,
    max: Point,
}

impl Bounds {
    fn size(self) -> Point {
        self.max - self.min
    }

    /// Returns the bounds with `margin` added on each side, and rounded out to whole numbers.
    fn grown(self, margin: f32) -> Self {
        Self {
            min: (self.min - margin).floor(),
            max: (self.max + margin).ceil(),
        }
    }
}

/// Returns the smallest rectangle that holds some points.
fn bounds_of(points: &[Point]) -> Bounds {
    let first = points.first().copied().unwrap_or_default();
    Bounds {
        min: points.iter().copied().fold(first, Point::min),
        max: points.iter().copied().fold(first, Point::max),
    }
}

/// The distance from each pixel round a shape to its edge, in squares. It is positive inside.
struct Depths {
    /// The top left pixel, measured from the middle of the sprite.
    corner: Point,
    width: usize,
    values: Vec<f32>,
}

impl Depths {
    /// Returns the greatest depth, and the index of a pixel that has it.
    fn deepest(&self) -> (f32, usize) {
        let mut deepest = (f32::MIN, 0);
        for (index, &depth) in self.values.iter().enumerate() {
            if depth > deepest.0 {
                deepest = (depth, index);
            }
        }
        deepest
    }
}

/// Adds the shapes of one sprite to its relief, one after another.
struct Sculptor<'a> {
    art: &'a Art,
    pose: ReliefPose,
    scale: f32,
    /// The height of the shapes that stand on the floor.
    body_height: f32,
    /// The top left pixel, measured from the middle of the sprite.
    corner: Point,
    width: usize,
    pixels: Vec<SculptedPixel>,
}

impl Sculptor<'_> {
    /// Adds one shape: a flame, a solid, or a line that is cut into what is under it.
    fn add(&mut self, outline: &ShapeOutline) {
        let shape = outline.shape;
        let is_burning = matches!(self.pose.light, Some(LightKind::Fire | LightKind::Candle));
        let mut name = shape.material_name(self.pose.accent, is_burning);
        if self.pose.light == Some(LightKind::Glow) && name == Some("water") {
            name = Some("glow");
        }
        let Some(&substance) = name.and_then(|name| self.art.substances.get(name)) else {
            let depths = self.measure(outline, shape.pen().0);
            self.engrave(&depths, shape, 0.42);
            return;
        };

        let has_pen = shape.pen().0 > 0.0;
        let relief = shape
            .relief
            .unwrap_or(if has_pen { Relief::Bevel } else { Relief::Flat });
        let is_shallow =
            matches!(relief, Relief::Flat | Relief::Bevel) && substance.grain != Grain::Flame;
        let reach = if is_shallow {
            substance.bevel
        } else {
            bounds_of(&outline.points).size().min_element() / self.scale / 2.0
        };
        let mut depths = self.measure(outline, reach);
        if !shape.is_closed() {
            // A line with a material is a rope or a rod, as thick as its pen.
            for depth in &mut depths.values {
                *depth += shape.pen().0 / 2.0;
            }
        }

        let (_, deepest) = depths.deepest();
        let under = self.pixels[self.index_of(&depths, deepest)];
        if substance.grain == Grain::Flame {
            self.add_flame(outline, depths, under.texel.height());
        } else if !(is_burning && under.texel.glow() > 0.5) {
            // A shape on top of a flame is the heart that an ink map draws, and is left out.
            self.add_solid(outline, &depths, substance, relief, under);
            if shape.is_closed() && substance.grain != Grain::Glow {
                self.engrave(&depths, shape, 0.27);
            }
        }
    }

    /// Returns the depth of each pixel round a shape. Depths past `reach` squares are not exact.
    fn measure(&self, outline: &ShapeOutline, reach: f32) -> Depths {
        let bounds = bounds_of(&outline.points).grown(MARGIN * self.scale + 1.0);
        let size = bounds.size().as_uvec2();
        let width = size.x as usize;
        let points: Vec<Point> = outline
            .points
            .iter()
            .map(|&at| at - bounds.min - 0.5)
            .collect();
        let mut sides: Vec<[Point; 2]> = outline::sides(&points).collect();
        if !outline.shape.is_closed() {
            sides.pop();
        }
        let reach = reach.max(FLAME_HALO) * self.scale + 1.5;
        let mut values = distances_to(&sides, width, size.y as usize, reach);
        let enclosing = if outline.shape.is_closed() {
            sides.as_slice()
        } else {
            &[]
        };
        negate_outside(&mut values, enclosing, width);
        for value in &mut values {
            *value /= self.scale;
        }
        Depths {
            corner: bounds.min,
            width,
            values,
        }
    }

    /// Converts the index of one of a shape's depths to the index of that pixel in the sprite.
    fn index_of(&self, depths: &Depths, index: usize) -> usize {
        let offset = (depths.corner - self.corner).as_uvec2();
        (offset.y as usize + index / depths.width) * self.width
            + offset.x as usize
            + index % depths.width
    }

    /// Calls `paint` for each pixel round a shape but the outermost, with the index of its depth and
    /// its position in pixels from the middle of the sprite.
    fn for_each_pixel(
        &mut self,
        depths: &Depths,
        mut paint: impl FnMut(usize, Point, &mut SculptedPixel),
    ) {
        for y in 1..depths.values.len() / depths.width - 1 {
            let start = self.index_of(depths, y * depths.width);
            let row = &mut self.pixels[start..][..depths.width - 1];
            for (x, pixel) in row.iter_mut().enumerate().skip(1) {
                paint(
                    y * depths.width + x,
                    depths.corner + point(x as f32, y as f32),
                    pixel,
                );
            }
        }
    }

    /// Darkens a line along a shape's edge. It reaches this share of the shape's pen to each side.
    fn engrave(&mut self, depths: &Depths, shape: &Shape, share_of_pen: f32) {
        let (pen, ink) = shape.pen();
        let half_width = pen * share_of_pen * self.scale;
        let darkness = 0.78 * f32::from(ink) / f32::from(FULL_INK) * saturate(2.0 * half_width);
        let scale = self.scale;
        self.for_each_pixel(depths, |index, _, pixel| {
            let on_line = half_width.max(0.5) + 0.5 - depths.values[index].abs() * scale;
            if on_line > 0.0 {
                pixel.darken(darkness * saturate(on_line));
            }
        });
    }

    /// Adds a shape made of `substance`. `under` is what lies beneath its middle.
    fn add_solid(
        &mut self,
        outline: &ShapeOutline,
        depths: &Depths,
        substance: Substance,
        relief: Relief,
        under: SculptedPixel,
    ) {
        /// Each level of a shape's shade keeps this share of its light.
        const LIGHT_PER_SHADE: f32 = 0.89;

        let shape = outline.shape;
        let scale = self.scale;
        let is_rug = self.body_height == 0.0;
        let is_flat = relief == Relief::Flat;
        let thickness = if is_flat || is_rug {
            0.004
        } else {
            LAYER_THICKNESS
        };
        let resting_height = if under.cover > 0.5 {
            under.texel.height() + thickness
        } else {
            self.body_height * 0.85
        };
        let top = shape
            .height
            .unwrap_or(resting_height.min(self.body_height + 0.15));
        let bevel = if is_rug && substance.grain != Grain::Stone {
            substance.bevel.min(0.02)
        } else {
            substance.bevel
        };
        let rises = self.rises(depths, relief, bevel);
        let highest = rises.iter().copied().fold(0.0, f32::max);
        let shadow = if is_flat {
            0.0
        } else if is_rug {
            0.3
        } else {
            0.6
        };
        let colour = grain::aged(substance) * LIGHT_PER_SHADE.powi(shape.shade.into());
        let texture_shift = outline.points[0] * 3.7 + 500.0;

        self.for_each_pixel(depths, |index, at, pixel| {
            let depth = depths.values[index];
            if depth < -CONTACT_SHADOW {
                return;
            }
            let cover = saturate(depth * scale + 0.5);
            if cover < 1.0 {
                let nearness = saturate(1.0 + depth / CONTACT_SHADOW);
                pixel.darken(shadow * nearness * nearness);
            }
            if cover == 0.0 {
                return;
            }
            let across = rises[index + 1] - rises[index - 1];
            let down = rises[index + depths.width] - rises[index - depths.width];
            let mut slope = point(across, down) * (scale / 2.0);
            let mut height = top + rises[index] - highest;
            if is_flat && pixel.cover > 0.5 && shape.height.is_none() {
                slope = pixel.texel.slope();
                height = pixel.texel.height();
            }
            let mut over = grain::texel(substance, colour, at + texture_shift, outline.grain);
            if !is_flat {
                // Edges are worn pale.
                over.colour *= 1.0 + 0.3 * ramp(0.045, 0.012, depth);
            }
            over.form += vec4(slope.x, slope.y, positive(height), 0.0);
            pixel.cover_with(over, cover);
        });
    }

    /// Returns how far each pixel of a shape rises above its edge, in squares.
    fn rises(&self, depths: &Depths, relief: Relief, bevel: f32) -> Vec<f32> {
        let half_pixel = 0.5 / self.scale;
        let deepest = depths.deepest().0.max(half_pixel);
        // This is a quarter of a circle, which is steep at the edge and level `width` from it.
        let rounded = |depth: f32, width: f32| {
            let from_top = 1.0 - saturate((depth + half_pixel) / (width + half_pixel));
            width * (1.0 - from_top * from_top).sqrt()
        };
        let rise = |&depth: &f32| match relief {
            Relief::Flat => 0.0,
            Relief::Bevel => 0.7 * rounded(depth, bevel.min(deepest)),
            Relief::Dome => 0.8 * rounded(depth, deepest),
            Relief::Ridge => 0.7 * positive(depth),
            Relief::Hollow => -0.6 * rounded(depth, deepest),
        };
        let mut rises: Vec<f32> = depths.values.iter().map(rise).collect();
        if matches!(relief, Relief::Dome | Relief::Hollow) {
            // This smooths the crease that runs along the middle of any shape but a circle.
            box_blur(
                &mut rises,
                depths.width,
                (deepest * self.scale / 7.0) as usize,
            );
        }
        rises
    }

    /// Adds a flame, which is white at its heart and licks outward through yellow to red.
    fn add_flame(&mut self, outline: &ShapeOutline, mut depths: Depths, height: f32) {
        /// A flame that is thinner than this, in squares, is a candle's, and burns steadily.
        const CANDLE_DEPTH: f32 = 0.06;

        box_blur(
            &mut depths.values,
            depths.width,
            (0.03 * self.scale) as usize,
        );
        let deepest = depths.deepest().0.max(0.0);
        let bounds = bounds_of(&outline.points);
        let middle = bounds.min.midpoint(bounds.max);
        let is_candle = deepest < CANDLE_DEPTH;
        let (halo, flicker) = if is_candle {
            (0.55 * FLAME_HALO, 0.0)
        } else {
            (FLAME_HALO, 1.0)
        };
        let scale = self.scale;
        self.for_each_pixel(&depths, |index, at, pixel| {
            let closeness = saturate((depths.values[index] + halo) / (deepest + halo));
            let licks = grain::licks((at - middle) / scale) * flicker;
            let heat = saturate(
                closeness * (1.0 + licks * (1.3 - closeness)) * 0.88
                    + 0.12 * ramp(0.0, 0.3, closeness),
            );
            let cover = ramp(0.08, 0.5, heat);
            if cover > 0.0 {
                let flame = Texel {
                    colour: grain::colour_of_heat(heat),
                    form: Vec4::new(0.0, 0.0, height, 1.0),
                };
                pixel.cover_with(flame, cover);
            }
        });
    }
}
