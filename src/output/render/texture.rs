//! The floor's pattern and the rock's hatching, as tiles that repeat every eight squares. Both
//! depend on position alone, so a players' map tells nothing of what lies beyond it.

use std::sync::Arc;

use super::cache::{Cache, Weigh};
use super::paving::floor_ink;
use super::rock::{self, TILE_SQUARES};
use super::stamp::Stamp;
use crate::content::{Look, Material, Paving, Rock};
use crate::util::geometry::{Point, Rect, Square, size, square};

const SHADOW_INK: u8 = 4;
/// How much darker a floor's pattern is in shadow.
const SHADED_PATTERN: u8 = 2;

static FLOORS: Cache<(Paving, i32), Vec<u8>> = Cache::new(6 << 20);
static ROCKS: Cache<(Rock, i32), Vec<Stamp>> = Cache::new(10 << 20);

pub struct Texture {
    /// The side of the tile in pixels.
    pub side: i32,
    /// The tile in the light, and then in shadow.
    floor: Arc<Vec<u8>>,
    rock: Rock,
    /// Each cell of the rock, row by row, placed from the tile's corner.
    cells: Arc<Vec<Stamp>>,
}

impl Weigh for Vec<u8> {
    fn bytes(&self) -> usize {
        self.len()
    }
}

impl Weigh for Vec<Stamp> {
    fn bytes(&self) -> usize {
        self.iter().map(Stamp::bytes).sum()
    }
}

impl Texture {
    pub fn get(&Look { paving, rock, .. }: &Look, scale: i32) -> Self {
        let side = TILE_SQUARES * scale;
        let floor = FLOORS.get(&(paving, scale), || {
            let pixels = Rect::new(square(0, 0), size(side, side)).squares();
            let lit: Vec<u8> = pixels
                .map(|at| Material::Floor.inked(floor_ink(paving, at, scale)))
                .collect();
            let shaded = lit
                .iter()
                .map(|&pixel| (pixel + SHADED_PATTERN).max(Material::Floor.inked(SHADOW_INK)))
                .collect();
            [lit, shaded].concat()
        });
        Self {
            side,
            floor,
            rock,
            cells: ROCKS.get(&(rock, scale), || rock::cells(rock, scale)),
        }
    }

    pub fn lit_floor(&self) -> &[u8] {
        &self.floor[..self.floor.len() / 2]
    }

    pub fn shaded_floor(&self) -> &[u8] {
        &self.floor[self.floor.len() / 2..]
    }

    /// The cells that could lie within `reach` of a point.
    pub fn cells_round(&self, point: Point, reach: f32) -> Rect {
        Rect::spanning(
            rock::cell_at(self.rock, point - reach),
            rock::cell_at(self.rock, point + reach),
        )
    }

    pub fn middle_of(&self, cell: Square) -> Point {
        rock::middle_of(self.rock, cell)
    }

    pub fn cells_within(&self, squares: Rect) -> Rect {
        let [top_left, _, bottom_right, _] = squares.corners();
        Rect::spanning(
            rock::cell_at(self.rock, top_left.corner()),
            rock::cell_at(self.rock, bottom_right.corner()),
        )
    }

    /// A cell's stamp, and the square at the corner of its tile.
    pub fn cell(&self, cell: Square) -> (&Stamp, Square) {
        let Square {
            x: columns,
            y: rows,
        } = rock::lattice(self.rock);
        let corner = square(
            cell.x.div_euclid(columns) * TILE_SQUARES,
            cell.y.div_euclid(rows) * TILE_SQUARES,
        );
        (
            &self.cells[(cell.y.rem_euclid(rows) * columns + cell.x.rem_euclid(columns)) as usize],
            corner,
        )
    }
}
