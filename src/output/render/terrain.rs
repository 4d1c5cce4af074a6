//! Paints what lies across the floor: water, chasms, burrows, rockfalls, rails, steps and ledges.
//!
//! The first four are areas. An area's squares are given a rough outline, which is cut off at the
//! walls, and the paving inside it is tinted with another material. The others, and bridges, are
//! one sprite on each square.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::painter::Painter;
use super::palette::INK_BITS;
use crate::content::Material;
use crate::model::dungeon::TerrainKind;
use crate::output::scene::noise::{self, salt};
use crate::output::scene::{
    Scene, TerrainPart, Walls, from_overlay_shapes, rough_outline, to_overlay_rings,
};
use crate::util::geometry::{Point, Square, outline};
use crate::view::FloorView;

// These are the widths of the lines round areas, in squares.
const EDGE_WIDTH: f32 = 0.045;
const CHASM_EDGE_WIDTH: f32 = 0.09;

/// One square of water in this many has a ripple.
const RIPPLE_RARITY: u32 = 3;
/// The grid and the shadows show through water and earth, but no darker than this.
const MAX_INK_SHOWING_THROUGH: u8 = 6;
const CHASM_INK: u8 = 13;
/// Where terrain runs on through the rock, it is no darker than this.
const MAX_BURIED_INK: u8 = 9;

/// How an area of terrain is coloured.
#[derive(Clone, Copy)]
struct TerrainTint {
    material: Material,
    /// Every pixel of the area has at least this much ink.
    min_ink: u8,
}

impl TerrainTint {
    fn of(kind: TerrainKind) -> Self {
        let material = match kind {
            TerrainKind::Stream => Material::Water,
            TerrainKind::Burrow => Material::Darkwood,
            _ => Material::Rock,
        };
        let min_ink = if kind == TerrainKind::Chasm {
            CHASM_INK
        } else {
            0
        };
        Self { material, min_ink }
    }
}

impl Painter<'_> {
    /// Paints the course that a stream, chasm or the like takes through solid rock, as a hint for
    /// the GM. It must be painted first, so that the rock and the paving cover its ends.
    pub fn paint_buried_terrain(&mut self, floor: &FloorView) {
        for terrain in floor
            .terrain
            .iter()
            .filter(|terrain| !terrain.buried.is_empty())
        {
            let mut tint = TerrainTint::of(terrain.kind);
            tint.min_ink = tint.min_ink.min(MAX_BURIED_INK);
            let whole_course = [terrain.buried.as_slice(), &terrain.squares].concat();
            let rings = rough_outline(&whole_course);
            self.tint_inside(&rings, tint);
            self.draw_outline(&rings, EDGE_WIDTH);
        }
    }

    /// Paints all the terrain of a scene.
    pub fn paint_terrain(&mut self, scene: &Scene) {
        for part in &scene.terrain {
            match part {
                TerrainPart::Area(area) => {
                    let rings = cut_off_at_walls(&area.edge, &scene.walls);
                    self.paint_area(area.kind, &area.squares, &rings);
                }
                TerrainPart::Steps { squares, downward } => {
                    for at in squares {
                        self.draw_marker_facing("treads", at.centre(), *downward);
                    }
                }
                TerrainPart::Ledge { brinks, .. } => {
                    for &(at, side) in brinks {
                        self.draw_marker_facing("brink", at.step(side).centre(), side);
                    }
                }
                TerrainPart::Fixture {
                    fixture,
                    at,
                    facing,
                } => {
                    self.draw_marker_facing(fixture.into(), at.centre(), *facing);
                }
            }
        }
    }

    /// Paints an area of water, chasm, burrow or fallen rock. It tints the inside of `rings`, draws
    /// their edge, and scatters ripples or debris over `squares`.
    fn paint_area(&mut self, kind: TerrainKind, squares: &[Square], rings: &[Vec<Point>]) {
        self.tint_inside(rings, TerrainTint::of(kind));
        match kind {
            TerrainKind::Collapse => {}
            TerrainKind::Chasm => self.draw_outline(rings, CHASM_EDGE_WIDTH),
            _ => self.draw_outline(rings, EDGE_WIDTH),
        }
        for &at in squares {
            match kind {
                TerrainKind::Stream if at.noise(salt::RIPPLE).is_multiple_of(RIPPLE_RARITY) => {
                    self.draw_marker("ripple", at.centre(), 1.0);
                }
                TerrainKind::Collapse => {
                    self.draw_marker_facing("fallen-rock", at.centre(), noise::facing_for(at));
                }
                TerrainKind::Burrow => {
                    self.draw_marker_facing("grit", at.centre(), noise::facing_for(at));
                }
                _ => {}
            }
        }
    }

    /// Changes the material of every pixel inside some closed loops. The ink that is already there,
    /// such as the grid, still shows faintly.
    fn tint_inside(&mut self, rings: &[Vec<Point>], tint: TerrainTint) {
        let inside = self.pixels_inside(rings);
        for y in inside.rows() {
            for run in inside.in_row(y) {
                for pixel in self.canvas.clipped_row(y, run).pixels {
                    let old_ink = (*pixel & INK_BITS).min(MAX_INK_SHOWING_THROUGH);
                    *pixel = tint.material.inked(old_ink.max(tint.min_ink));
                }
            }
        }
    }

    /// Draws a line of ink, `width` squares thick, round each of some closed loops.
    fn draw_outline(&mut self, rings: &[Vec<Point>], width: f32) {
        for side in rings.iter().flat_map(|ring| outline::sides(ring)) {
            self.draw_line(side, width);
        }
    }
}

/// Returns the part of the inside of some closed loops that is also within the walls.
fn cut_off_at_walls(rings: &[Vec<Point>], walls: &Walls) -> Vec<Vec<Point>> {
    let terrain_area = to_overlay_rings(rings);
    let floor_area = to_overlay_rings(&walls.rings);
    let in_both = terrain_area.overlay(&floor_area, OverlayRule::Intersect, FillRule::NonZero);
    from_overlay_shapes(in_both)
}
