//! Paints the lowest layers of a map: the rock behind the walls, and the paving between them.
//!
//! Neither is worked out pixel by pixel. The rock is a band of ready-made cells from the `Texture`,
//! stamped wherever a wall passes near one. The paving is copied row by row from one of two
//! ready-made tiles, one lit and one in shadow.

use std::ops::Range;

use super::painter::Painter;
use super::rock;
use super::texture::{PavingTile, Texture};
use crate::content::Paving;
use crate::output::scene::Walls;
use crate::output::scene::noise::{self, salt};
use crate::util::geometry::{Grid, Point};
use crate::view::{FloorView, RoomView};

// These are in squares.
/// How far the shadow of a wall falls across the floor, both rightward and downward.
const SHADOW_LENGTH: f32 = 0.3;
/// The furthest behind a wall that the middle of a cell of rock may be for it to be drawn.
const ROCK_DEPTH: f32 = 0.8;
/// The radius of the circle behind each segment of wall that is searched for such cells.
const ROCK_SEARCH_RADIUS: f32 = 0.52;
/// How far behind a wall a loose stone lies.
const LOOSE_STONE_DEPTH: f32 = 0.65;
/// No cell of rock is drawn further than this outside the floor's bounds.
const ROCK_MARGIN: i32 = 4;

/// One cell of rock in this many has a loose stone.
const LOOSE_STONE_RARITY: u32 = 70;

impl Painter<'_> {
    /// Paints a ragged band of rock behind the walls, with a few loose stones on it.
    ///
    /// Behind each segment of wall, it stamps the cells of the rock's pattern whose middles lie in
    /// a small circle, unless an earlier segment has stamped them.
    pub fn paint_rock(
        &mut self,
        floor: &FloorView,
        wall_segments: &[[Point; 2]],
        texture: &Texture,
    ) {
        let pattern = self.view.look.rock;
        let all_cells = rock::cells_covering(pattern, floor.bounds().grown(ROCK_MARGIN));
        let mut is_stamped = Grid::<bool>::new(all_cells);
        let mut loose_stones = Vec::new();
        for &[from, to] in wall_segments {
            let on_wall = from.midpoint(to);
            let into_rock = (from - to).normalize_or_zero().perp();
            let search_centre = on_wall + into_rock * (ROCK_DEPTH - ROCK_SEARCH_RADIUS);
            for cell in rock::cells_near(pattern, search_centre, ROCK_SEARCH_RADIUS).squares() {
                if is_stamped.get(cell) {
                    continue;
                }
                if rock::cell_middle(pattern, cell).distance(search_centre) >= ROCK_SEARCH_RADIUS {
                    continue;
                }
                is_stamped.set(cell, true);
                let tile_corner = self.nearest_pixel(rock::tile_corner(pattern, cell));
                self.canvas.stamp(texture.rock_stamp(cell), tile_corner);
                if cell
                    .noise(salt::LOOSE_STONE)
                    .is_multiple_of(LOOSE_STONE_RARITY)
                {
                    let at = on_wall + into_rock * LOOSE_STONE_DEPTH;
                    loose_stones.push((at, noise::facing_for(cell)));
                }
            }
        }
        // The stones are drawn last, so that no cell covers one.
        for (at, facing) in loose_stones {
            self.draw_marker_facing("stone", at, facing);
        }
    }

    /// Fills everything inside the walls with paving, with a shadow along the top and left walls.
    ///
    /// Light comes from the top left. A pixel is lit if no wall is within a shadow's length to its
    /// left, and the pixel that far up and to the left of it is floor too.
    pub fn paint_paving(&mut self, walls: &Walls, texture: &Texture) {
        let floor_pixels = self.pixels_inside(&walls.rings);
        let shadow = (SHADOW_LENGTH * self.scale as f32) as i32;
        let lit_tile = &texture.paving.lit;
        let shaded_tile = &texture.paving.shaded;
        for y in floor_pixels.rows() {
            for run in floor_pixels.in_row(y) {
                let mut painted_to = run.start;
                for run_above in floor_pixels.in_row(y - shadow) {
                    let lit_start = (run_above.start.max(run.start) + shadow).max(painted_to);
                    let lit_end = (run_above.end + shadow).min(run.end);
                    if lit_start < lit_end {
                        self.copy_paving(y, painted_to..lit_start, shaded_tile);
                        self.copy_paving(y, lit_start..lit_end, lit_tile);
                        painted_to = lit_end;
                    }
                }
                self.copy_paving(y, painted_to..run.end, shaded_tile);
            }
        }
    }

    /// Fills some columns of the canvas's row `y` from a tile of paving. The tile repeats in both
    /// directions from the dungeon's origin, so its pattern lines up with the squares.
    fn copy_paving(&mut self, y: i32, columns: Range<i32>, tile: &PavingTile) {
        let tile_row = tile.row((y - self.origin.y).rem_euclid(tile.side));
        let first_x = columns.start.max(0);
        let mut tile_x = (first_x - self.origin.x).rem_euclid(tile.side) as usize;
        let mut unfilled = self.canvas.clipped_row(y, columns).pixels;
        while !unfilled.is_empty() {
            let length = unfilled.len().min(tile_row.len() - tile_x);
            let (part, rest) = unfilled.split_at_mut(length);
            part.copy_from_slice(&tile_row[tile_x..][..length]);
            unfilled = rest;
            tile_x = 0;
        }
    }

    /// Scatters cracks, grit and patches of flagstones over a few of a room's squares, so that its
    /// floor looks worn.
    pub fn paint_wear(&mut self, room: &RoomView) {
        /// Each square rolls a die with this many sides, and only the lowest rolls leave a mark.
        const DIE_SIDES: u32 = 40;

        for &at in &room.squares {
            let marker_name = match at.noise(salt::WEAR) % DIE_SIDES {
                0..=2 if self.view.look.paving == Paving::Flagged => "flagstones",
                1..=2 if self.view.is_natural => "grit",
                3 => "grit",
                4 => "crack",
                _ => continue,
            };
            let mut facing = noise::facing_for(at);
            // The courses of flagstones must all run the same way.
            if marker_name == "flagstones" && !facing.is_vertical() {
                facing = facing.right();
            }
            self.draw_marker_facing(marker_name, at.centre(), facing);
        }
    }
}
