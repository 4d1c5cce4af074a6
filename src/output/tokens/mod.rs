//! Draws tokens: a portrait on a disc, with a ring for its side, a label, and badges for its state.
//!
//! Portraits, rings and badges are all emblems in `assets/emblems`. Lengths here are in an emblem's
//! units, measured from the middle of the token.

mod canvas;
mod label;
mod mask;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::Vec3;
use image::RgbaImage;

use self::canvas::{INK, TokenCanvas};
use super::cache::{Cache, Weigh};
use crate::content::{Content, PortraitId};
use crate::util::geometry::{Point, point};
use crate::view::Health;

/// Finished tokens, by their face and diameter. About 200 of the usual size fit.
static TOKENS: Cache<(TokenFace, u32), TokenImage> = Cache::named("tokens");

const PORTRAIT_RADIUS: f32 = 50.0;
/// The outer edge of a ring, which is what a token's diameter measures.
const RING_RADIUS: f32 = 61.0;
/// A token's shadow, glow, spikes and label all lie within this distance across or down.
const IMAGE_RADIUS: f32 = 80.0;

/// Whom a creature fights for. Each side's ring has its own shape as well as its own colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TokenSide {
    Party,
    Foes,
    Neutral,
}

impl TokenSide {
    /// Returns the name of the emblem that is this side's ring.
    fn ring(self) -> &'static str {
        match self {
            Self::Party => "party-ring",
            Self::Foes => "foes-ring",
            Self::Neutral => "neutral-ring",
        }
    }
}

/// Returns the name of the emblem that marks a state of health, if it has one.
fn badge_for(health: Health) -> Option<&'static str> {
    match health {
        Health::Unhurt => None,
        Health::Bloodied => Some("bloodied-badge"),
        Health::Down => Some("down-badge"),
        Health::Dead => Some("dead-badge"),
    }
}

/// Everything that a token shows.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TokenFace {
    pub portrait: PortraitId,
    pub side: TokenSide,
    /// A few characters, such as "G2". It may be empty.
    pub label: String,
    pub health: Health,
    pub has_turn: bool,
}

/// A finished token, in the middle of a square that also holds its shadow and its glow.
pub struct TokenImage {
    /// The colours are premultiplied by their opacity.
    pub pixels: RgbaImage,
}

impl Weigh for TokenImage {
    fn bytes(&self) -> usize {
        self.pixels.len()
    }
}

impl TokenImage {
    /// Paints this token on a picture, with its middle at the pixel `centre`. The picture has three
    /// bytes to a pixel and is `width` pixels wide. Whatever falls outside it is left out.
    pub fn paint_onto(&self, rgb: &mut [u8], width: usize, centre: (i32, i32)) {
        let (picture, _) = rgb.as_chunks_mut::<3>();
        let half_side = self.pixels.width() as i32 / 2;
        for (token_x, token_y, pixel) in self.pixels.enumerate_pixels() {
            let [red, green, blue, opacity] = pixel.0;
            let x = centre.0 - half_side + token_x as i32;
            let y = centre.1 - half_side + token_y as i32;
            if opacity == 0 || y < 0 || !(0..width as i32).contains(&x) {
                continue;
            }
            let Some(under) = picture.get_mut(y as usize * width + x as usize) else {
                // This row and all later ones are below the picture.
                return;
            };
            for (level, added) in under.iter_mut().zip([red, green, blue]) {
                let showing_through = u16::from(*level) * u16::from(255 - opacity) / 255;
                *level = added.saturating_add(showing_through as u8);
            }
        }
    }
}

/// Returns a token whose ring is `diameter` pixels across, from the cache if it is there.
pub fn draw_token(content: &Content, face: &TokenFace, diameter: u32) -> Arc<TokenImage> {
    TOKENS.get(&(face.clone(), diameter), || {
        paint_token(content, face, diameter)
    })
}

/// Paints a token from the bottom up.
fn paint_token(content: &Content, face: &TokenFace, diameter: u32) -> TokenImage {
    let scale = diameter.max(1) as f32 / (2.0 * RING_RADIUS);
    let mut canvas = TokenCanvas::new(IMAGE_RADIUS, scale);
    let side_colour = content.main_colour_of(face.side.ring());

    paint_shadow(&mut canvas);
    if face.has_turn {
        paint_halo(&mut canvas);
    }
    canvas.paint_shapes(&content.emblem_shapes(face.side.ring()));
    paint_backdrop(&mut canvas, side_colour);
    canvas.clip_radius = PORTRAIT_RADIUS;
    canvas.paint_shapes(&content.portrait_shapes(face.portrait));
    canvas.clip_radius = f32::INFINITY;

    match face.health {
        Health::Unhurt => {}
        Health::Bloodied => paint_blood(&mut canvas),
        Health::Down => dim_portrait(&mut canvas),
        Health::Dead => canvas.drain_colour(),
    }
    if let Some(badge) = badge_for(face.health) {
        canvas.paint_shapes(&content.emblem_shapes(badge));
    }
    label::paint_label(&mut canvas, &face.label, side_colour);
    TokenImage {
        pixels: canvas.into_image(),
    }
}

/// Returns 1 where `value` is at most `start`, 0 where it is at least `end`, and a smooth slope
/// between the two.
fn fading(value: f32, start: f32, end: f32) -> f32 {
    let left = ((end - value) / (end - start)).clamp(0.0, 1.0);
    left * left * (3.0 - 2.0 * left)
}

/// Paints the soft shadow that lifts a token off the floor.
fn paint_shadow(canvas: &mut TokenCanvas) {
    const OFFSET: Point = point(3.0, 5.0);
    const BLUR: f32 = 11.0;
    const OPACITY: f32 = 0.75;
    canvas.wash(|_, at| {
        let shadow = fading(at.distance(OFFSET), RING_RADIUS - BLUR, RING_RADIUS + BLUR);
        Vec3::ZERO.extend(OPACITY * shadow)
    });
}

/// Paints the bright band and the glow round the token whose turn it is.
fn paint_halo(canvas: &mut TokenCanvas) {
    const GOLD: Vec3 = Vec3::new(1.0, 0.76, 0.1);
    const PALE_GOLD: Vec3 = Vec3::new(1.0, 0.97, 0.72);
    const BAND_RADIUS: f32 = 68.0;
    canvas.wash(|_, at| GOLD.extend(fading(at.length(), BAND_RADIUS, IMAGE_RADIUS)));
    canvas.wash(|canvas, at| PALE_GOLD.extend(canvas.disc_coverage(at, BAND_RADIUS)));
}

/// Paints the disc behind a portrait, in a dark shade of its side's colour. It is lightest in the
/// middle, so that a dark head stands out.
fn paint_backdrop(canvas: &mut TokenCanvas, side_colour: Vec3) {
    let middle_colour = INK.lerp(side_colour, 0.36);
    let edge_colour = INK.lerp(side_colour, 0.1);
    canvas.wash(|canvas, at| {
        let lightness = fading(at.length(), PORTRAIT_RADIUS / 3.0, PORTRAIT_RADIUS);
        let colour = edge_colour.lerp(middle_colour, lightness);
        colour.extend(canvas.disc_coverage(at, PORTRAIT_RADIUS))
    });
}

/// Stains the lower half of a portrait red.
fn paint_blood(canvas: &mut TokenCanvas) {
    const BLOOD: Vec3 = Vec3::new(0.75, 0.02, 0.05);
    const OPACITY: f32 = 0.7;
    canvas.wash(|canvas, at| {
        let stain = 1.0 - fading(at.y, -PORTRAIT_RADIUS / 3.0, PORTRAIT_RADIUS / 2.0);
        BLOOD.extend(OPACITY * stain * canvas.disc_coverage(at, PORTRAIT_RADIUS))
    });
}

/// Darkens a portrait, and leaves its ring bright.
fn dim_portrait(canvas: &mut TokenCanvas) {
    const OPACITY: f32 = 0.6;
    canvas.wash(|canvas, at| INK.extend(OPACITY * canvas.disc_coverage(at, PORTRAIT_RADIUS)));
}
