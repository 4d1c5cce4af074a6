//! Pools.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;

use super::painter::Painter;
use super::palette::Material;
use super::walls::clockwise;
use crate::dungeon::view::RoomView;
use crate::geometry::{Grid, Point, Rect};
use crate::outline;

impl Painter {
    pub fn flood(&mut self, room: &RoomView) {
        let shores = shores(room);
        if shores.is_empty() {
            return;
        }
        let runs = self.runs(&shores);
        for y in 0..self.canvas.height() as i32 {
            for run in runs.in_row(y) {
                // The grid and the shadow show through the water.
                for pixel in self.canvas.row(y, run).0 {
                    *pixel = Material::Water.inked((*pixel & 0x0F).min(6));
                }
            }
        }
        for side in shores.iter().flat_map(|shore| outline::sides(shore)) {
            let line = side.map(|end| self.place(end));
            self.canvas.stroke(line, 0.045 * self.scale as f32);
        }
        for at in room.water.iter().filter(|at| at.noise(12).is_multiple_of(3)) {
            self.mark("ripple", at.centre(), 1.0);
        }
    }
}

/// The edges of a room's pools, which run up to its walls.
fn shores(room: &RoomView) -> Vec<Vec<Point>> {
    if room.water.is_empty() {
        return Vec::new();
    }
    let (dry, wet) = (Grid::of(&room.squares), Grid::of(&room.water));
    let lapped = Rect::around(room.water.iter().copied()).grown(1).squares();
    let lapped =
        lapped.filter(|&at| wet.get(at) || !dry.get(at) && at.neighbours().into_iter().any(|near| wet.get(near)));
    let pools: Vec<Vec<Point>> = outline::boundaries(&lapped.collect::<Vec<_>>())
        .iter()
        .map(|edge| outline::rounded(&outline::natural(edge)))
        .collect();
    pools.overlay(&clockwise(room), OverlayRule::Intersect, FillRule::NonZero).into_iter().flatten().collect()
}
