//! The patterns of floors.

use crate::content::Paving;
use crate::util::geometry::{Square, square};

const GRID_INK: u8 = 6;
const DOT_INK: u8 = 10;
const FAINT_INK: u8 = 2;
const INLAY_INK: u8 = 5;
const SLAB_INKS: [u8; 4] = [0, 0, 1, 2];
const DOTS_PER_SQUARE: i32 = 5;
const BRICK_COURSES: i32 = 3;
/// One speck of gravel in so many is dark.
const GRAVEL_RARITY: u32 = 90;

/// The ink at one pixel of the tile.
pub fn floor_ink(paving: Paving, at: Square, scale: i32) -> u8 {
    let tile = square(at.x / scale, at.y / scale);
    let (x, y) = (at.x % scale, at.y % scale);
    let line = (scale + 16) / 32;
    let is_on_grid = x < line || y < line;
    let is_on_dot = x < line && is_dot(y, scale) || y < line && is_dot(x, scale);
    match paving {
        Paving::Slabs | Paving::Chequered | Paving::Bricks | Paving::Inlaid if is_on_grid => {
            GRID_INK
        }
        Paving::Slabs => SLAB_INKS[tile.noise(4) as usize % SLAB_INKS.len()],
        Paving::Chequered if (tile.x + tile.y) % 2 == 1 => FAINT_INK,
        Paving::Bricks if is_mortar(x, y, line, scale) => FAINT_INK,
        Paving::Inlaid if 8 * (x.min(scale - x) + y.min(scale - y)) < scale => INLAY_INK,
        Paving::Bare | Paving::Flagged | Paving::Gravel if is_on_dot => DOT_INK,
        Paving::Gravel if is_speck(at, line.max(2)) => GRID_INK,
        _ => 0,
    }
}

fn is_dot(along: i32, scale: i32) -> bool {
    along * DOTS_PER_SQUARE % scale < DOTS_PER_SQUARE * (scale + 10) / 24
}

fn is_mortar(x: i32, y: i32, line: i32, scale: i32) -> bool {
    let stagger = y * BRICK_COURSES / scale % 2 * scale / 4;
    y * BRICK_COURSES % scale < BRICK_COURSES * line || (x + stagger) * 2 % scale < 2 * line
}

fn is_speck(at: Square, side: i32) -> bool {
    square(at.x / side, at.y / side)
        .noise(5)
        .is_multiple_of(GRAVEL_RARITY)
}
