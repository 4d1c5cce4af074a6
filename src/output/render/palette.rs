//! Defines what a pixel's byte means, and gives each of its 256 values a colour.
//!
//! The high four bits are one of sixteen materials, and the low four are an amount of ink laid over
//! it, from none to solid. Nothing is drawn in colours, so a style or a theme's colouring is only
//! another palette for the same pixels.

use strum::VariantArray;

use crate::content::{FULL_INK, Look, Material};
use crate::util::choices::choices;

choices! {
    /// How a picture is coloured.
    Style { #[default] Parchment, Print, Painted }
}

/// The bits of a pixel that hold its material.
pub const MATERIAL_BITS: u8 = 0xF0;
/// The bits of a pixel that hold its amount of ink.
pub const INK_BITS: u8 = 0x0F;
/// How far a material's number is shifted left in a pixel.
pub const MATERIAL_SHIFT: u8 = 4;

/// The opacity of each amount of ink. The steps are finest where shadows and floor patterns lie.
pub const OPACITY: [u8; 16] = [
    0, 8, 15, 24, 33, 43, 55, 72, 92, 115, 138, 161, 186, 209, 232, 255,
];

/// The amount of ink that is nearest to each opacity. It is the inverse of [`OPACITY`].
pub const INK: [u8; 256] = {
    let mut table = [0; 256];
    let mut ink = 0;
    let mut opacity = 0;
    while opacity < table.len() {
        // The next amount of ink takes over once the opacity is past half way to it.
        if ink < FULL_INK as usize
            && 2 * opacity > OPACITY[ink] as usize + OPACITY[ink + 1] as usize
        {
            ink += 1;
        }
        table[opacity] = ink as u8;
        opacity += 1;
    }
    table
};

const PARCHMENT_INK_COLOUR: u32 = 0x231B19;
const PRINT_INK_COLOUR: u32 = 0x000000;

impl Material {
    /// Returns the pixel that shows this material under an amount of ink from 0 to 15.
    pub const fn inked(self, ink: u8) -> u8 {
        ((self as u8) << MATERIAL_SHIFT) | ink
    }

    /// Returns the material's colour in the parchment style, as `0xRRGGBB`. The theme's look
    /// chooses the colours of paper, floor and rock.
    fn parchment_colour(self, look: &Look) -> u32 {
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

    /// Returns the material's grey in the print style, as `0xRRGGBB`. Most are white, to save a
    /// printer's ink.
    fn print_colour(self) -> u32 {
        match self {
            Self::Marker => 0x303030,
            Self::Water | Self::Darkwood | Self::Fire => 0xE2E2E2,
            Self::Red | Self::Blue | Self::Green | Self::Violet => 0xF0F0F0,
            _ => 0xFFFFFF,
        }
    }
}

/// Returns the palette for a PNG: a red, a green and a blue byte for each of a pixel's 256 values.
pub fn rgb_palette(look: &Look, style: Style) -> Vec<u8> {
    let mut palette = Vec::new();
    for material in Material::VARIANTS {
        let (material_colour, ink_colour) = match style {
            Style::Parchment | Style::Painted => {
                (material.parchment_colour(look), PARCHMENT_INK_COLOUR)
            }
            Style::Print => (material.print_colour(), PRINT_INK_COLOUR),
        };
        for opacity in OPACITY {
            palette.extend(mix_colours(material_colour, ink_colour, opacity));
        }
    }
    palette
}

/// Returns the red, green, blue and opacity of each of a pixel's 256 values, when it is laid over a
/// painting. Paper is clear, and ink on it is pale so that lettering shows against the dark. Only the
/// faint ink of shadows stays dark.
pub fn over_painting(look: &Look) -> Vec<[u8; 4]> {
    const PALE_INK: [u8; 3] = [0xEE, 0xE2, 0xC4];
    const DARKEST_SHADOW: u8 = 43;

    let opaque = rgb_palette(look, Style::Painted);
    let (opaque, _) = opaque.as_chunks::<3>();
    let mut colours: Vec<[u8; 4]> = opaque
        .iter()
        .map(|&[red, green, blue]| [red, green, blue, 255])
        .collect();
    for (colour, opacity) in colours.iter_mut().zip(OPACITY) {
        let [red, green, blue] = if opacity > DARKEST_SHADOW {
            PALE_INK
        } else {
            [0; 3]
        };
        *colour = [red, green, blue, opacity];
    }
    colours
}

/// Returns the red, green and blue that result from laying the colour `over` on the colour `under`
/// at an opacity out of 255. Both colours are `0xRRGGBB`.
fn mix_colours(under: u32, over: u32, opacity: u8) -> [u8; 3] {
    let [_, under @ ..] = under.to_be_bytes();
    let [_, over @ ..] = over.to_be_bytes();
    let opacity = u32::from(opacity);
    std::array::from_fn(|channel| {
        let from_under = u32::from(under[channel]) * (255 - opacity);
        let from_over = u32::from(over[channel]) * opacity;
        ((from_under + from_over) / 255) as u8
    })
}
