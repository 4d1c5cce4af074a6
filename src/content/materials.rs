//! Describes what things are made of in paintings. Each colour is `0xRRGGBB`.

use serde::{Deserialize, Serialize};

/// What the floors, walls and rock of one theme are made of.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ThemeMaterials {
    /// Each built room has one of these floors. Passages have the first.
    pub floors: [Flooring; 4],
    /// The two colours of paving stones.
    pub paving: [u32; 2],
    pub wall: u32,
    pub rock: u32,
    pub earth: u32,
    pub moss: u32,
    /// The colour of the light where no flame reaches.
    pub ambient: u32,
    /// How much moss grows, from 0 to 1.
    pub damp: f32,
    /// How much earth and grit lies on the paving, from 0 to 1.
    pub dirt: f32,
    /// Even straight walls are bare rock, as in a mine.
    pub hewn: bool,
}

impl Default for ThemeMaterials {
    /// Returns grey stone, for a theme that names no materials.
    fn default() -> Self {
        Self {
            floors: [Flooring::Flags; 4],
            paving: [0x9A9282, 0x828482],
            wall: 0x8E8A84,
            rock: 0x84807C,
            earth: 0x86694A,
            moss: 0x5C7430,
            ambient: 0xB4C2E0,
            damp: 0.4,
            dirt: 0.4,
            hewn: false,
        }
    }
}

/// What a floor is laid with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Flooring {
    /// Each square has three or four stones of different sizes.
    #[default]
    Flags,
    /// Each square has one or two large stones.
    Slabs,
    /// Polished squares alternate between the two colours of paving.
    Chequer,
    /// Polished octagons have small diamonds between them.
    Inlaid,
    Bricks,
    Cobbles,
    Boards,
    /// Bare earth lies over cracked rock, as in every cave.
    Earth,
}

/// What a shape of a sprite is made of: an entry of `materials.toml`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Substance {
    pub colour: u32,
    pub grain: Grain,
    /// How much it glints, from 0 to 1.
    pub gloss: f32,
    /// The width of its rounded edge, in squares.
    pub bevel: f32,
}

/// The texture of a substance.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Grain {
    Wood,
    Stone,
    Marble,
    Metal,
    Cloth,
    Fur,
    Smooth,
    Water,
    Flame,
    Embers,
    /// It shines in its own colour.
    Glow,
}
