//! A pixel is a material in its high nibble and an amount of ink in its low one, so a style or a
//! theme's colouring is only another palette.

use crate::content::{Look, Material};
use crate::util::choices::choices;

choices! {
    /// How a picture is coloured.
    Style { #[default] Parchment, Print }
}

impl Material {
    pub const fn inked(self, ink: u8) -> u8 {
        (self as u8) << 4 | ink
    }

    fn colour(self, look: &Look, style: Style) -> u32 {
        if style == Style::Print {
            return match self {
                Self::Marker => 0x303030,
                Self::Water | Self::Darkwood | Self::Fire => 0xE2E2E2,
                Self::Red | Self::Blue | Self::Green | Self::Violet => 0xF0F0F0,
                _ => 0xFFFFFF,
            };
        }
        match self {
            Self::Paper => look.paper_colour,
            Self::Floor => look.floor_colour,
            Self::Rock => look.rock_colour,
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
pub const OPACITY: [u8; 16] = [
    0, 8, 15, 24, 33, 43, 55, 72, 92, 115, 138, 161, 186, 209, 232, 255,
];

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
pub fn palette(look: &Look, style: Style) -> Vec<u8> {
    let ink: [u32; 3] = if style == Style::Print {
        [0; 3]
    } else {
        [0x23, 0x1B, 0x19]
    };
    let mut colours = Vec::new();
    for material in <Material as strum::VariantArray>::VARIANTS {
        let [_, base @ ..] = material.colour(look, style).to_be_bytes().map(u32::from);
        for opacity in OPACITY.map(u32::from) {
            colours.extend(
                base.into_iter()
                    .zip(ink)
                    .map(|(base, ink)| ((base * (255 - opacity) + ink * opacity) / 255) as u8),
            );
        }
    }
    colours
}
