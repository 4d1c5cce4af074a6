//! Describes the colours and textures in which a theme's maps are drawn.

use serde::{Deserialize, Serialize};

use super::materials::ThemeMaterials;

/// The colours and textures of one theme. Each colour is `0xRRGGBB`.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Look {
    pub paper_colour: u32,
    pub floor_colour: u32,
    pub rock_colour: u32,
    /// The colours that cloth may have. All the cloth in one room has the same one.
    pub cloths: [Material; 4],
    pub paving: Paving,
    pub rock: Rock,
    /// What takes the place of `paving` in caves, which nobody paves.
    pub cave_paving: Paving,
    /// What takes the place of `rock` in caves.
    pub cave_rock: Rock,
    /// What the place is built of, for paintings.
    #[serde(default)]
    pub materials: ThemeMaterials,
}

/// What a pixel shows, which decides its colour. There are sixteen materials, so that one fits in
/// half of a pixel's byte.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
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
    /// The floor has no grid at all, for a virtual tabletop that draws its own.
    Gridless,
    /// The floor has a dotted grid and nothing more.
    Bare,
    /// The floor is bare, with a patch of flagstones here and there.
    Flagged,
    Gravel,
    Slabs,
    Chequered,
    Bricks,
    /// The floor has a diamond at each corner of each square.
    Inlaid,
}

/// How the rock along a wall is drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rock {
    /// Each patch has parallel strokes, at a different angle from its neighbours'.
    Hatched,
    /// The strokes all lean one way, like an engraving.
    Engraved,
    Stippled,
    Rubble,
    Blocks,
}
