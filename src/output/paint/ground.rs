//! Weathers the floor with dirt, pebbles and moss, and rules the grid over it.

use glam::{Vec4, vec4};

use super::field::{RowReader, mix};
use super::lanes::{self, Coat, LANES, Lanes};
use super::maths::{Luck, ramp, salt, saturate};
use super::rock::{Crown, PaintedRock};
use super::site::{LEDGE_HEIGHT, SIGHT, Site};
use super::surface::{Surface, Texel, slope_of};
use super::textures::TEXTURES;
use crate::util::geometry::Point;

// The floor fades into bedrock between these two distances from the line of the wall, which hides
// the join.
const BEDROCK_START: f32 = -0.06;
const BEDROCK_END: f32 = -0.22;

// A texel with less green than the first of these is taken for a joint or a crack, and the more surely
// the darker it is, at the second rate.
const JOINT_GREEN: f32 = 0.12;
const JOINT_DARKNESS: f32 = 10.0;

/// Spreads dirt over the paving. `ground` has the value of [`Site::ground`] for each texel.
pub fn paint_dirt(site: &Site, surface: &mut Surface, ground: &[Vec4]) {
    use lanes::saturate;

    let tile = &TEXTURES.earth;
    let pixels = surface.pixels.clone();
    for y in pixels.rows {
        let (ground, _) = ground[surface.span(y, &pixels.columns)].as_chunks::<LANES>();
        for (index, (x, texels)) in surface.groups(y, &pixels.columns).enumerate() {
            let [clearance, dirt, _, brightness] = lanes::transposed(ground[index]);
            if clearance.cmplt(Lanes::splat(BEDROCK_END)).all() {
                continue;
            }
            // Dirt fills the joints first. It is a stain at its edge, and a layer further in.
            let [grit, slope_x, slope_y, fringe] = tile.lanes_at(x, y);
            let [a, b, c, d] = &*texels;
            let in_joint = saturate(
                JOINT_DARKNESS
                    * (JOINT_GREEN - vec4(a.colour.y, b.colour.y, c.colour.y, d.colour.y)),
            );
            let depth = dirt + 0.4 * fringe + 0.6 * in_joint;
            let coat = Coat {
                colour: site.colours.earth,
                brightness: brightness
                    * (0.74 + 0.2 * saturate(dirt - 1.0) + 1.3 * grit + 0.05 * fringe),
                slope_x: slope_x * 1.3,
                slope_y: slope_y * 1.3,
                height: lanes::heights(texels),
                cover: 0.45 * saturate(0.75 * depth + 0.1) + 0.55 * saturate(4.0 * (depth - 1.35)),
                dimming: brightness,
            };
            coat.apply(texels);
        }
    }
}

/// Paints dark bedrock wherever there is no floor. `ground` is as for the dirt.
pub fn paint_bedrock(site: &Site, surface: &mut Surface, ground: &[Vec4]) {
    let colour = site.colours.rock * 0.08;
    for (texel, ground) in surface.texels.iter_mut().zip(ground) {
        let clearance = ground.x;
        if clearance < BEDROCK_START && clearance > -SIGHT {
            let bedrock = Texel::new(colour, Point::ZERO, saturate(-clearance) * 0.8);
            if clearance < BEDROCK_END {
                *texel = bedrock;
            } else {
                texel.cover_with(bedrock, ramp(BEDROCK_START, BEDROCK_END, clearance));
            }
        }
    }
}

/// Scatters pebbles, most thickly where dirt gathers.
pub fn paint_pebbles(site: &Site, surface: &mut Surface) {
    const SPACING: f32 = 0.25;
    /// At a smaller scale than this, pebbles would be specks.
    const LEAST_SCALE: f32 = 24.0;

    if surface.scale < LEAST_SCALE {
        return;
    }
    for cell in surface.cells_near(SPACING, 0.15).squares() {
        let mut luck = Luck::of_square(cell, salt::PEBBLES);
        let roll = luck.fraction();
        if roll > 0.3 {
            continue;
        }
        let centre = (cell.centre() + luck.offset(0.5)) * SPACING;
        let [clearance, dirt, ..] = site.ground.at(centre).to_array();
        if clearance < 0.0 || roll > 0.006 + 0.29 * ramp(0.3, 3.2, dirt) {
            continue;
        }
        let pebble = PaintedRock {
            centre,
            radius: 0.025 + 0.085 * luck.fraction().powi(4),
            base: site.floor_height(centre) + 0.01,
            crown: Crown::Rounded,
            colour: mix(site.colours.rock, site.colours.earth, 0.25) * 1.05,
        };
        pebble.paint(surface, luck);
    }
}

/// Grows moss over whatever is damp, starting in the joints. `ground` is as for the dirt.
pub fn paint_moss(site: &Site, surface: &mut Surface, ground: &[Vec4]) {
    /// Where the ground is less damp than this, not even a joint is green.
    const LEAST_DAMP: f32 = 0.75;
    /// Stone near moss is stained by multiplying its colour by this.
    const STAIN: Vec4 = vec4(0.62, 0.74, 0.46, 1.0);

    let moss = site.colours.moss;
    let tile = &TEXTURES.earth;
    let pixels = surface.pixels.clone();
    for y in pixels.rows {
        let ground = &ground[surface.span(y, &pixels.columns)];
        for ((x, texel), ground) in surface.row(y, &pixels.columns).zip(ground) {
            let damp = ground.z;
            // Nothing grows on water, which is glossy, or down a chasm.
            if damp < LEAST_DAMP || texel.colour.w > 0.6 || texel.height() < -0.2 {
                continue;
            }
            let texture = tile.at(x + 101, y + 57);
            let in_joint = saturate(JOINT_DARKNESS * (JOINT_GREEN - texel.colour.y));
            let growth = damp + 0.36 * texture.w + 0.5 * in_joint * saturate(damp - LEAST_DAMP);
            let stain = saturate(growth - 0.9) * saturate(3.0 * (damp - LEAST_DAMP));
            texel.colour *= mix(Vec4::ONE, STAIN, stain);

            let thickness = growth - 1.75;
            if thickness > 0.0 {
                // Moss is darker over what is dark, so that the stones still show through it.
                let brightness =
                    (0.4 + 0.6 * saturate(thickness)) * (0.45 + saturate(4.0 * texel.colour.y));
                let colour = moss * brightness * (1.0 + 2.2 * texture.x);
                let slope = slope_of(texture) * 2.0 + texel.slope() * 0.8;
                texel.cover_with(
                    Texel::new(colour, slope, texel.height()),
                    0.92 * saturate(6.0 * thickness),
                );
            }
        }
    }
}

/// Rules the grid over the floor, as dark lines with a pale cross where they meet. The crosses show
/// where the lines do not, as over water.
pub fn paint_grid(surface: &mut Surface, ground: &[Vec4]) {
    const HALF_WIDTH: f32 = 0.017;
    const DARKENING: f32 = 0.6;
    const CROSS_REACH: f32 = 0.075;
    const CROSS_COLOUR: Vec4 = vec4(0.55, 0.5, 0.4, 0.0);

    let scale = surface.scale;
    let to_line = |pixel: i32| {
        let across = (pixel.rem_euclid(scale as i32) as f32 + 0.5) / scale;
        across.min(1.0 - across)
    };
    let is_on_line = |gap: f32| (HALF_WIDTH - gap) * scale + 0.5 > 0.0;
    let pixels = surface.pixels.clone();
    let all_columns: Vec<(usize, f32)> = pixels.columns.clone().map(to_line).enumerate().collect();
    let mut ruled_columns = all_columns.clone();
    ruled_columns.retain(|&(_, gap)| is_on_line(gap));
    for y in pixels.rows {
        let row_gap = to_line(y);
        let row_start = surface.span(y, &pixels.columns).start;
        for &(column, column_gap) in if is_on_line(row_gap) {
            &all_columns
        } else {
            &ruled_columns
        } {
            let texel = &mut surface.texels[row_start + column];
            if texel.height() > LEDGE_HEIGHT + 0.03 {
                continue;
            }
            let gaps = Point::new(column_gap, row_gap);
            let on_line = (HALF_WIDTH - gaps.min_element()) * scale + 0.5;
            let strength = saturate(on_line) * saturate(ground[row_start + column].x * 10.0);
            let on_cross = saturate((CROSS_REACH - gaps.max_element()) * scale);
            texel.colour *= 1.0 - DARKENING * strength;
            texel.colour = mix(texel.colour, CROSS_COLOUR, 0.3 * strength * on_cross);
        }
    }
}

/// Reads [`Site::ground`] at each texel of a surface into `values`.
pub fn read_ground(site: &Site, surface: &Surface, values: &mut Vec<Vec4>) {
    values.clear();
    let mut reader = RowReader::new(&site.ground, surface.pixels.columns.clone(), surface.scale);
    for y in surface.pixels.rows.clone() {
        values.extend_from_slice(reader.row(y));
    }
}
