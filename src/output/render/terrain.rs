//! Paints what lies across the floor: water, chasms, burrows, rockfalls, rails, steps and ledges.
//!
//! The first four are areas. An area's squares are given a rough outline, which is cut off at the
//! walls, and the paving inside it is tinted with another material. The others, and bridges, are
//! one sprite on each square.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::noise::{self, salt};
use super::painter::Painter;
use super::palette::INK_BITS;
use super::walls::{Walls, from_overlay_shapes, to_overlay_rings};
use crate::content::Material;
use crate::model::dungeon::{Terrain, TerrainKind};
use crate::util::geometry::{Direction, Grid, Point, Rect, Square, outline, pieces_of};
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

    /// Paints the pools in a floor's rooms, and then each piece of its terrain with its bridges.
    pub fn paint_terrain(&mut self, floor: &FloorView, walls: &Walls) {
        let is_floor = Grid::of(&Vec::from_iter(floor.squares()));
        for room in floor.rooms.iter().filter(|room| !room.water.is_empty()) {
            let shore = outline_up_to_walls(&room.water, &is_floor, walls);
            self.paint_area(TerrainKind::Stream, &room.water, &shore);
        }
        for terrain in &floor.terrain {
            match terrain.kind {
                TerrainKind::Rails => self.paint_rails(&terrain.squares),
                TerrainKind::Steps => self.paint_steps(terrain),
                TerrainKind::Ledge => self.paint_ledge(terrain, &is_floor),
                TerrainKind::Stream
                | TerrainKind::Chasm
                | TerrainKind::Burrow
                | TerrainKind::Collapse => {
                    let rings = outline_up_to_walls(&terrain.squares, &is_floor, walls);
                    self.paint_area(terrain.kind, &terrain.squares, &rings);
                }
            }
            self.paint_bridges(terrain, &is_floor);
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

    /// Paints the places where terrain can be crossed: planks if it blocks the way, and stepping
    /// stones if it does not.
    fn paint_bridges(&mut self, terrain: &Terrain, is_floor: &Grid<bool>) {
        let marker_name = if terrain.blocks {
            "plank-bridge"
        } else {
            "stepping-stones"
        };
        for bridge in pieces_of(&terrain.crossings) {
            let facing = bridge_direction(&bridge, terrain, is_floor);
            for at in bridge {
                self.draw_marker_facing(marker_name, at.centre(), facing);
            }
        }
    }

    /// Paints treads on each square of some steps, facing the way down.
    fn paint_steps(&mut self, steps: &Terrain) {
        let downward = steps.toward.unwrap_or(Direction::South);
        for at in &steps.squares {
            self.draw_marker_facing("treads", at.centre(), downward);
        }
    }

    /// Paints the drop at the edge of a raised ledge, on each square of lower floor beside it.
    fn paint_ledge(&mut self, ledge: &Terrain, is_floor: &Grid<bool>) {
        for at in &ledge.squares {
            for side in Direction::ALL {
                let below = at.step(side);
                if is_floor.get(below) && !ledge.squares.contains(&below) {
                    self.draw_marker_facing("brink", below.centre(), side);
                }
            }
        }
    }

    /// Paints a mine's track along some squares, joining each to its neighbours with straight rails
    /// or a bend.
    fn paint_rails(&mut self, squares: &[Square]) {
        let is_track = Grid::of(squares);
        for &at in squares {
            let joined_sides: Vec<Direction> = Direction::ALL
                .into_iter()
                .filter(|&side| is_track.get(at.step(side)))
                .collect();
            let is_end_of_line = joined_sides.len() == 1;
            for &side in &joined_sides {
                if is_end_of_line || joined_sides.contains(&side.opposite()) {
                    let along = if side.is_vertical() {
                        Direction::South
                    } else {
                        Direction::East
                    };
                    self.draw_marker_facing("track", at.centre(), along);
                } else if let Some(&other) = joined_sides.iter().find(|&&other| other != side) {
                    // The sprite joins the side that it faces to the next one clockwise.
                    let facing = if other == side.right() { side } else { other };
                    self.draw_marker_facing("track-bend", at.centre(), facing);
                }
            }
        }
    }
}

/// Returns `South` if a bridge over some terrain runs north to south, and `East` if it runs across.
///
/// A bridge runs along its longer side. If its sides are equal, it runs north to south when there
/// is clear floor to step onto at both of those ends.
fn bridge_direction(bridge: &[Square], terrain: &Terrain, is_floor: &Grid<bool>) -> Direction {
    let span = Rect::around(bridge.iter().copied());
    let is_bank = |at: Square| is_floor.get(at) && !terrain.squares.contains(&at);
    let runs_north_to_south = if span.h == span.w {
        is_bank(span.beyond(Direction::North).at()) && is_bank(span.beyond(Direction::South).at())
    } else {
        span.h > span.w
    };
    if runs_north_to_south {
        Direction::South
    } else {
        Direction::East
    }
}

/// Returns closed loops that run round some squares in an uneven, rounded line, like a shore.
fn rough_outline(squares: &[Square]) -> Vec<Vec<Point>> {
    outline::boundaries(squares)
        .iter()
        .map(|boundary| outline::rounded(&outline::natural(boundary)))
        .collect()
}

/// Returns an uneven outline of some squares of terrain that meets the walls exactly.
///
/// The terrain is first spread one square into any rock beside it, and then cut off at the walls.
/// Otherwise its rounded corners would leave slivers of dry floor along them.
fn outline_up_to_walls(
    squares: &[Square],
    is_floor: &Grid<bool>,
    walls: &Walls,
) -> Vec<Vec<Point>> {
    let neighbours = squares.iter().flat_map(|at| at.neighbours());
    let mut spread = squares.to_vec();
    spread.extend(neighbours.filter(|&at| !is_floor.get(at)));

    let terrain_area = to_overlay_rings(&rough_outline(&spread));
    let floor_area = to_overlay_rings(&walls.rings);
    let in_both = terrain_area.overlay(&floor_area, OverlayRule::Intersect, FillRule::NonZero);
    from_overlay_shapes(in_both)
}
