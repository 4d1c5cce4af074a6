//! Reads emblems, which are the vector drawings on tokens, and works out their coloured shapes.
//!
//! Lengths are measured from the middle of a token, whose picture has a radius of 50.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::Deserialize;

use super::emblem_path::EmblemPath;
use super::{Content, PortraitId};
use crate::util::geometry::{Point, point};

/// The colours of one emblem. Each key is a name that its layers use, such as `main`, and each
/// value is a name in the palette.
pub(super) type ColourScheme = BTreeMap<String, String>;

/// A drawing of a head, a ring or a badge, or of a piece that several of those include.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Emblem {
    #[serde(default)]
    pub(super) colours: ColourScheme,
    /// The layers, in the order in which they are painted.
    pub(super) layers: Vec<EmblemLayer>,
}

/// One layer of an emblem. It has either `include` and the three fields after it, or the rest.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct EmblemLayer {
    /// The name of another emblem, which is drawn here in this one's colours.
    pub(super) include: Option<String>,
    /// Where the middle of the included emblem goes.
    at: Point,
    scale: Option<f32>,
    /// The included emblem faces the other way.
    flip: bool,

    path: EmblemPath,
    /// A name in the emblem's colours, or else in the palette.
    fill: String,
    tone: Option<FillTone>,
    flat: bool,
    /// The path is also drawn reflected from left to right.
    mirror: bool,
    width: Option<[f32; 2]>,
}

/// A change to a layer's colour, which lets one tint recolour a whole head.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum FillTone {
    Light,
    Dark,
}

impl FillTone {
    fn applied_to(self, colour: Vec3) -> Vec3 {
        const WARM_WHITE: Vec3 = Vec3::new(1.0, 0.98, 0.9);
        match self {
            Self::Light => colour.lerp(WARM_WHITE, 0.45),
            Self::Dark => {
                // The strongest channel is dimmed least, so that skin darkens to brown, not grey.
                let strength = colour / colour.max_element().max(f32::EPSILON);
                colour * (0.48 + 0.24 * strength * strength)
            }
        }
    }
}

/// One layer of an emblem, in its final place and colour.
#[derive(Debug)]
pub struct EmblemShape {
    pub contours: Vec<Vec<Point>>,
    /// The contours are lines, which taper from the first width to the second. If this is `None`,
    /// they are filled.
    pub line_widths: Option<[f32; 2]>,
    /// Red, green and blue, from 0 to 1.
    pub colour: Vec3,
    /// The shape is a marking, which gets no outline and no shading.
    pub is_flat: bool,
    /// How much the shape was scaled by being included. Its shading is scaled to match.
    pub scale: f32,
}

impl EmblemShape {
    /// Scales, flips and moves this shape of an included emblem as the including `layer` asks.
    fn place_by(&mut self, layer: &EmblemLayer) {
        let scale = layer.scale.unwrap_or(1.0);
        let x_scale = if layer.flip { -scale } else { scale };
        for at in self.contours.iter_mut().flatten() {
            *at = layer.at + *at * point(x_scale, scale);
        }
        for width in self.line_widths.iter_mut().flatten() {
            *width *= scale;
        }
        self.scale *= scale;
    }
}

impl Content {
    /// Returns the shapes of a portrait, in the order in which they are painted.
    pub fn portrait_shapes(&self, id: PortraitId) -> Vec<EmblemShape> {
        let portrait = self.portraits.get(id);
        let emblem = &self.emblems[&portrait.emblem];
        let mut colours = emblem.colours.clone();
        colours.extend(portrait.colours.clone());
        self.shapes_in_colours(emblem, &colours)
    }

    /// Returns the shapes of an emblem in its own colours, in the order in which they are painted.
    pub fn emblem_shapes(&self, name: &str) -> Vec<EmblemShape> {
        let emblem = &self.emblems[name];
        self.shapes_in_colours(emblem, &emblem.colours)
    }

    /// Returns the colour that an emblem calls `main`.
    pub fn main_colour_of(&self, emblem: &str) -> Vec3 {
        self.portraits.colour(&self.emblems[emblem].colours["main"])
    }

    /// Returns the shapes of an emblem and of all that it includes, coloured by `colours`.
    fn shapes_in_colours(&self, emblem: &Emblem, colours: &ColourScheme) -> Vec<EmblemShape> {
        let mut shapes = Vec::new();
        for layer in &emblem.layers {
            let Some(included) = &layer.include else {
                shapes.push(self.shape_of_layer(layer, colours));
                continue;
            };
            for mut shape in self.shapes_in_colours(&self.emblems[included], colours) {
                shape.place_by(layer);
                shapes.push(shape);
            }
        }
        shapes
    }

    /// Returns the shape of a layer that has a path of its own.
    fn shape_of_layer(&self, layer: &EmblemLayer, colours: &ColourScheme) -> EmblemShape {
        let is_closed = layer.width.is_none();
        let mut contours = layer.path.flattened(is_closed);
        if layer.mirror {
            let mut reflections = contours.clone();
            for at in reflections.iter_mut().flatten() {
                at.x = -at.x;
            }
            contours.extend(reflections);
        }

        let palette_name = colours.get(&layer.fill).unwrap_or(&layer.fill);
        let mut colour = self.portraits.colour(palette_name);
        if let Some(tone) = layer.tone {
            colour = tone.applied_to(colour);
        }
        EmblemShape {
            contours,
            line_widths: layer.width,
            colour,
            is_flat: layer.flat,
            scale: 1.0,
        }
    }
}
