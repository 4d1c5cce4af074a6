//! Defines the patterns of floors, as the amount of ink at each pixel.
//!
//! The patterns use only whole pixels, so their lines are sharp at every scale. Each also shows the
//! grid of squares, as solid or dotted lines along the top and left of every square. `texture`
//! calls this once for each pixel of a tile, and caches the tile.

use crate::content::Paving;
use crate::output::scene::noise::{self, salt};
use crate::util::geometry::{Square, square};

const GRID_INK: u8 = 6;
const DOT_INK: u8 = 10;
const FAINT_INK: u8 = 2;
const INLAY_INK: u8 = 5;
/// Each slab is shaded with one of these.
const SLAB_INKS: [u8; 4] = [0, 0, 1, 2];

const DOTS_PER_SQUARE: i32 = 5;
const BRICK_COURSES_PER_SQUARE: i32 = 3;
const BRICKS_PER_COURSE: i32 = 2;
/// One speck of gravel in this many is dark.
const GRAVEL_RARITY: u32 = 90;

/// Returns the amount of ink at one pixel of a floor's pattern, drawn at `scale` pixels to a
/// square. The pixel is counted from the top left corner of the pattern's tile.
pub fn paving_ink(paving: Paving, pixel: Square, scale: i32) -> u8 {
    let grid_square = square(pixel.x / scale, pixel.y / scale);
    // These two are the pixel's position within its square.
    let x = pixel.x % scale;
    let y = pixel.y % scale;
    // A line is a thirty-second of a square wide, to the nearest pixel.
    let line_width = (scale + 16) / 32;
    let is_on_left_line = x < line_width;
    let is_on_top_line = y < line_width;
    let is_on_grid = is_on_left_line || is_on_top_line;
    let is_on_dot = (is_on_left_line && is_dot(y, scale)) || (is_on_top_line && is_dot(x, scale));

    match paving {
        // Built floors have a solid grid, with their pattern between its lines.
        Paving::Slabs | Paving::Chequered | Paving::Bricks | Paving::Inlaid if is_on_grid => {
            GRID_INK
        }
        Paving::Slabs => noise::pick_for(grid_square, salt::SLAB_SHADE, &SLAB_INKS),
        Paving::Chequered if (grid_square.x + grid_square.y) % 2 == 1 => FAINT_INK,
        Paving::Bricks if is_mortar(x, y, line_width, scale) => FAINT_INK,
        Paving::Inlaid if is_inlay(x, y, scale) => INLAY_INK,
        // Rough floors have a dotted grid.
        Paving::Bare | Paving::Flagged | Paving::Gravel if is_on_dot => DOT_INK,
        Paving::Gravel if is_dark_gravel(pixel, line_width.max(2)) => GRID_INK,
        _ => 0,
    }
}

/// Returns whether a dotted grid line has a dot, and not a gap, `along` pixels from the corner of a
/// square that is `scale` pixels wide.
fn is_dot(along: i32, scale: i32) -> bool {
    // Both lengths are multiplied by the number of dots, to keep them whole. A dot is about a
    // twenty-fourth of a square long.
    let past_start_of_dot = (along * DOTS_PER_SQUARE) % scale;
    let dot_length = DOTS_PER_SQUARE * (scale + 10) / 24;
    past_start_of_dot < dot_length
}

/// Returns whether the pixel at `x` and `y` within a square of brick floor is on a joint between
/// bricks. The square is `scale` pixels wide, and a joint `joint_width`.
fn is_mortar(x: i32, y: i32, joint_width: i32, scale: i32) -> bool {
    let course = y * BRICK_COURSES_PER_SQUARE / scale;
    let half_brick = scale / (2 * BRICKS_PER_COURSE);
    let stagger = if course % 2 == 1 { half_brick } else { 0 };
    let is_between_courses =
        (y * BRICK_COURSES_PER_SQUARE) % scale < BRICK_COURSES_PER_SQUARE * joint_width;
    let is_between_bricks =
        ((x + stagger) * BRICKS_PER_COURSE) % scale < BRICKS_PER_COURSE * joint_width;
    is_between_courses || is_between_bricks
}

/// Returns whether the pixel at `x` and `y` within a square, `scale` pixels wide, is part of the
/// diamond that an inlaid floor has at each corner. A diamond reaches an eighth of a square.
fn is_inlay(x: i32, y: i32, scale: i32) -> bool {
    let steps_to_corner = x.min(scale - x) + y.min(scale - y);
    8 * steps_to_corner < scale
}

/// Returns whether a pixel of a gravel floor is in one of its few dark specks, which are
/// `speck_width` pixels wide.
fn is_dark_gravel(pixel: Square, speck_width: i32) -> bool {
    let speck = square(pixel.x / speck_width, pixel.y / speck_width);
    speck.noise(salt::GRAVEL).is_multiple_of(GRAVEL_RARITY)
}
