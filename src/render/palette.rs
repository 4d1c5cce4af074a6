//! A pixel is a material in its high nibble and an amount of ink in its low one, so a style or a
//! theme's colouring is only another palette.

use serde::Deserialize;

use crate::dungeon::Theme;
use crate::dungeon::options::choices;

choices! {
    /// How a picture is coloured.
    Style { #[default] Parchment, Print }
}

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

pub const FULL_INK: u8 = 15;

impl Material {
    pub const fn inked(self, ink: u8) -> u8 {
        (self as u8) << 4 | ink
    }

    fn colour(self, theme: Theme, style: Style) -> u32 {
        if style == Style::Print {
            return match self {
                Self::Marker => 0x303030,
                Self::Water | Self::Darkwood | Self::Fire => 0xE2E2E2,
                Self::Red | Self::Blue | Self::Green | Self::Violet => 0xF0F0F0,
                _ => 0xFFFFFF,
            };
        }
        let [paper, floor, rock] = match theme {
            Theme::Lair => [0xF2E9D3, 0xFFFDF4, 0xDDD2B4],
            Theme::Crypt => [0xE6E4D8, 0xF6F7F2, 0xBFC4B8],
            Theme::Temple => [0xF6E8CB, 0xFFFBEE, 0xE6C898],
            Theme::Mine => [0xEBDDC2, 0xF8EDD6, 0xC7AC86],
            Theme::Prison => [0xE8E3D6, 0xF4F3EE, 0xB7BCC0],
            Theme::Sanctum => [0xEDE6DC, 0xFBF8FF, 0xC9C0DA],
        };
        match self {
            Self::Paper => paper,
            Self::Floor => floor,
            Self::Rock => rock,
            Self::Wood => 0xDFB984,
            Self::Darkwood => 0xA97D50,
            Self::Stone => 0xCFD0CB,
            Self::Straw => 0xE8D8A0,
            Self::Red => 0xB95F56,
            Self::Blue => 0x7F9FC0,
            Self::Green => 0x94AA76,
            Self::Violet => 0x9C82B8,
            Self::Gold => 0xEFC24F,
            Self::Fire => 0xEE8A35,
            Self::Water => 0xA8CFD6,
            Self::White => 0xFFFFFF,
            Self::Marker => 0xD2281E,
        }
    }
}

/// The opacity of each amount of ink. The steps are finest where shadows and floor patterns lie.
pub const OPACITY: [u8; 16] = [0, 8, 15, 24, 33, 43, 55, 72, 92, 115, 138, 161, 186, 209, 232, 255];

/// The amount of ink nearest to each opacity.
pub const INK: [u8; 256] = {
    let (mut table, mut opacity, mut ink) = ([0; 256], 0, 0);
    while opacity < 256 {
        if ink < 15 && 2 * opacity > OPACITY[ink] as usize + OPACITY[ink + 1] as usize {
            ink += 1;
        }
        table[opacity] = ink as u8;
        opacity += 1;
    }
    table
};

/// Red, green and blue for all 256 pixels.
pub fn palette(theme: Theme, style: Style) -> Vec<u8> {
    let ink: [u32; 3] = if style == Style::Print { [0; 3] } else { [0x23, 0x1B, 0x19] };
    let shades = |material: &Material| {
        let [_, base @ ..] = material.colour(theme, style).to_be_bytes().map(u32::from);
        OPACITY
            .map(u32::from)
            .map(|opacity| [0, 1, 2].map(|i| ((base[i] * (255 - opacity) + ink[i] * opacity) / 255) as u8))
    };
    <Material as strum::VariantArray>::VARIANTS.iter().flat_map(shades).flatten().collect()
}
