//! Lights a surface, which turns its texels into the bytes of a picture.
//!
//! Every pixel passes through here, so four are lit at once. In this file a `Vec4` is usually one
//! quantity for four neighbouring pixels, and not the four quantities of one.

use std::sync::LazyLock;

use glam::{Mat4, Vec4, vec4};

use super::field::RowReader;
use super::light::LightMaps;
use super::maths::{GAMMA, ROUNDER};
use super::surface::{Surface, Texel};

/// The number of pixels that are lit at once. A surface's width must be a multiple of it.
pub const LANES: usize = 4;
/// The colour of the darkness round a painting.
pub const DARKNESS: [u8; 3] = [12, 12, 15];
/// How bright something is that shines by itself, as a multiple of its colour.
const GLOW_STRENGTH: f32 = 6.0;

const TONE_STEPS: usize = 4096;
/// For each channel, the byte for an amount of light `x`, at the index `TONE_STEPS * x / (1 + x)`.
/// Like film, the curve rolls off toward white, so that nothing is clipped.
static TONES: LazyLock<[[u8; TONE_STEPS]; 3]> = LazyLock::new(|| {
    const EXPOSURE: f32 = 1.85;
    const CONTRAST: f32 = 1.28;
    DARKNESS.map(|darkest| {
        std::array::from_fn(|index| {
            let share = index as f32 / TONE_STEPS as f32;
            let light = share / (1.0 - share);
            let shown = (1.0 - (-EXPOSURE * light).exp()).powf(CONTRAST / GAMMA);
            ((shown * 255.0).round() as u8).max(darkest)
        })
    })
});

/// The colours of the light that no lamp gives.
#[derive(Clone, Copy)]
pub struct Ambient {
    /// The light from all round.
    pub fill: Vec4,
    /// The light from the top left, which casts shadows and so shows heights.
    pub key: Vec4,
}

/// The values of the three [`LightMaps`] at one pixel.
#[derive(Clone, Copy)]
struct LightSample {
    shelter: Vec4,
    on_floor: Vec4,
    on_top: Vec4,
}

/// Lights a surface, and writes its pixels to `rows`, which may be a little narrower than it.
pub fn shade<'r>(
    surface: &Surface,
    maps: &LightMaps,
    ambient: Ambient,
    rows: impl Iterator<Item = &'r mut [[u8; 3]]>,
) {
    let tones = &*TONES;
    let columns = &surface.pixels.columns;
    // The light is read at the start of each group of pixels, and at the end of the last.
    let reader = |field| {
        RowReader::new(
            field,
            (columns.start..=columns.end).step_by(LANES),
            surface.scale,
        )
    };
    let mut shelter = reader(&maps.shelter);
    let mut on_floor = reader(&maps.on_floor);
    let mut on_top = reader(&maps.on_top);

    let mut samples = Vec::new();
    let mut row = vec![[DARKNESS; LANES]; columns.len() / LANES];
    for (y, output) in surface.pixels.rows.clone().zip(rows) {
        samples.clear();
        let lamps = on_floor.row(y).zip(on_top.row(y));
        samples.extend(
            shelter
                .row(y)
                .zip(lamps)
                .map(|(shelter, (on_floor, on_top))| LightSample {
                    shelter,
                    on_floor,
                    on_top,
                }),
        );

        let (groups, _) = surface.texels[surface.span(y, columns)].as_chunks::<LANES>();
        for ((pixels, texels), ends) in row.iter_mut().zip(groups).zip(samples.windows(2)) {
            let is_out_of_sight = ends[0].shelter.w + ends[1].shelter.w <= 0.0;
            if is_out_of_sight {
                *pixels = [DARKNESS; LANES];
                continue;
            }
            for (channel, light) in lit(texels, &ends[0], &ends[1], ambient)
                .into_iter()
                .enumerate()
            {
                for (pixel, step) in pixels.iter_mut().zip(tone_steps(light)) {
                    pixel[channel] = tones[channel][step];
                }
            }
        }
        output.copy_from_slice(&row.as_flattened()[..output.len()]);
    }
}

/// Returns the index in [`TONES`] of each of four amounts of light.
#[inline(always)]
fn tone_steps(light: Vec4) -> [usize; LANES] {
    let light = positive(light);
    let steps = light / (light + 1.0) * (TONE_STEPS - 1) as f32 + ROUNDER;
    steps
        .to_array()
        .map(|step| step.to_bits() as usize % TONE_STEPS)
}

/// Returns the red, the green and the blue light that leave four texels. `start` is the light at the
/// first of them, and `end` that just after the last.
#[inline(always)]
fn lit(
    texels: &[Texel; LANES],
    start: &LightSample,
    end: &LightSample,
    ambient: Ambient,
) -> [Vec4; 3] {
    /// A glint has this much white in it, as well as the colour of what glints.
    const SHEEN: f32 = 0.07;
    /// No hollow counts as deeper than this, so that the foot of a wall is never black.
    const DEEPEST_HOLLOW: f32 = 1.5;

    let [red, green, blue, gloss] = by_quantity(texels.map(|texel| texel.colour));
    let [slope_x, slope_y, height, glow] = by_quantity(texels.map(|texel| texel.form));
    let [shadow_height, close_height, wide_height, visibility] = spread(start.shelter, end.shelter);
    let on_floor = spread(start.on_floor, end.on_floor);
    let on_top = spread(start.on_top, end.on_top);
    let (to_lamps_x, to_lamps_y) = (on_floor[3], on_top[3]);

    // A place gets less light if it is steep, or lower than what is round it.
    let steepness = (1.0 + slope_x * slope_x + slope_y * slope_y).map(f32::sqrt);
    let hollow = 6.0 * positive(close_height - height) + 1.3 * positive(wide_height - height);
    let openness = 1.0 / (steepness * (1.0 + hollow.min(Vec4::splat(DEEPEST_HOLLOW))));
    // The key light's shadow falls on lamplight too, or nothing near a fire would seem to stand up.
    let key_reach = saturate((height - shadow_height) * 6.0 + 1.0);
    let lamp_reach = 0.48 + 0.52 * key_reach;
    let key_matte = positive(1.0 + 0.9 * (slope_x + slope_y)) * openness * key_reach;
    let lamp_matte =
        positive(1.0 - slope_x * to_lamps_x - slope_y * to_lamps_y) * openness * lamp_reach;
    let key_glint = glint(slope_x - 0.36, slope_y - 0.36) * gloss * key_reach * 2.2;
    let lamp_glint = glint(slope_x + to_lamps_x * 0.45, slope_y + to_lamps_y * 0.45) * gloss * 0.7;
    let is_raised = saturate((height - 0.1) * 7.0);

    let channel = |index: usize, colour: Vec4| {
        let lamplight = on_floor[index] + (on_top[index] - on_floor[index]) * is_raised;
        let matte = ambient.fill[index] * openness
            + ambient.key[index] * key_matte
            + lamplight * lamp_matte;
        let glints = ambient.key[index] * key_glint + lamplight * lamp_glint;
        let reflected = colour * matte + (colour + SHEEN) * glints;
        (reflected + (colour * GLOW_STRENGTH - reflected) * glow) * visibility
    };
    [channel(0, red), channel(1, green), channel(2, blue)]
}

/// Returns how brightly a surface glints, given how far its slope is from the one that would mirror
/// a light into the eye.
#[inline(always)]
fn glint(miss_x: Vec4, miss_y: Vec4) -> Vec4 {
    let closeness = positive(1.0 - 3.0 * (miss_x * miss_x + miss_y * miss_y));
    let squared = closeness * closeness;
    squared * squared
}

/// Turns the four quantities of each of four pixels into the four pixels of each quantity.
#[inline(always)]
fn by_quantity([first, second, third, fourth]: [Vec4; LANES]) -> [Vec4; 4] {
    let turned = Mat4::from_cols(first, second, third, fourth).transpose();
    [turned.x_axis, turned.y_axis, turned.z_axis, turned.w_axis]
}

/// Returns each of four quantities at four pixels, as it changes evenly from `start` toward `end`.
#[inline(always)]
fn spread(start: Vec4, end: Vec4) -> [Vec4; 4] {
    const SHARES: Vec4 = vec4(0.0, 0.25, 0.5, 0.75);
    let change = end - start;
    [
        start.x + change.x * SHARES,
        start.y + change.y * SHARES,
        start.z + change.z * SHARES,
        start.w + change.w * SHARES,
    ]
}

#[inline(always)]
fn positive(values: Vec4) -> Vec4 {
    values.max(Vec4::ZERO)
}

#[inline(always)]
fn saturate(values: Vec4) -> Vec4 {
    positive(values).min(Vec4::ONE)
}
