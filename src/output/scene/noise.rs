//! Gives decoration its variety from position alone, with no random generator.
//!
//! Each choice is a hash of a square's coordinates and a salt. So a square looks the same in every
//! picture, and a players' map cannot differ by what lies in the rooms that it leaves out.

use crate::util::geometry::{Direction, Point, Square, point};

/// The salts for [`Square::noise`] and [`Square::fraction`]. Each kind of choice has its own, so
/// that two choices about one square are unrelated.
pub mod salt {
    pub const OFFSET_X: u32 = 0;
    pub const OFFSET_Y: u32 = 1;
    pub const SPECK_SIZE: u32 = 2;
    pub const SLAB_SHADE: u32 = 4;
    pub const GRAVEL: u32 = 5;
    pub const HATCH_ANGLE: u32 = 6;
    pub const STONE_SHADE: u32 = 7;
    pub const LOOSE_STONE: u32 = 8;
    pub const WEAR: u32 = 10;
    pub const FACING: u32 = 11;
    pub const RIPPLE: u32 = 12;
    pub const CLOTH: u32 = 13;
    pub const FLOORING: u32 = 14;
}

/// Returns one of `choices`, which looks random but is always the same for one square and salt.
pub fn pick_for<T: Copy>(at: Square, salt: u32, choices: &[T]) -> T {
    choices[at.noise(salt) as usize % choices.len()]
}

/// Returns a direction that looks random but is always the same for one square, so that a sprite
/// that is repeated over many squares does not make a pattern.
pub fn facing_for(at: Square) -> Direction {
    pick_for(at, salt::FACING, &Direction::ALL)
}

/// Returns an offset from 0 to 1 on each axis, which looks random but is always the same for one
/// square.
pub fn offset_for(at: Square) -> Point {
    point(at.fraction(salt::OFFSET_X), at.fraction(salt::OFFSET_Y))
}
