//! How a theme is drawn.

use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Look {
    /// Each is `0xRRGGBB`.
    pub paper_colour: u32,
    pub floor_colour: u32,
    pub rock_colour: u32,
    /// All the cloth in one room is of one of these.
    pub cloths: [Material; 4],
    pub paving: Paving,
    pub rock: Rock,
    /// What takes their place in caves, which nobody paves.
    pub cave_paving: Paving,
    pub cave_rock: Rock,
}

/// There are sixteen, so that one fits half a pixel's byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, strum::VariantArray)]
#[serde(rename_all = "lowercase")]
pub enum Material {
    Paper,
    Floor,
    Rock,
    Wood,
    Darkwood,
    Stone,
    Straw,
    Red,
    Blue,
    Green,
    Violet,
    Gold,
    Fire,
    Water,
    White,
    Marker,
}

/// The pattern of a floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Paving {
    /// No grid at all, for a tabletop that draws its own.
    Gridless,
    /// A dotted grid and nothing more.
    Bare,
    /// Bare, with a patch of flagstones here and there.
    Flagged,
    Gravel,
    Slabs,
    Chequered,
    Bricks,
    /// A diamond at each corner.
    Inlaid,
}

/// How the rock along a wall is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rock {
    /// Parallel strokes, at an angle unlike the neighbours'.
    Hatched,
    /// Strokes that all lean one way, like an engraving.
    Engraved,
    Stippled,
    Rubble,
    Blocks,
}
