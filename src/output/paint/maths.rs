//! Small sums that every part of the painter uses.
//!
//! A colour is a `Vec4` of linear red, green and blue, so that one vector instruction works on all
//! of it. Its fourth lane is the gloss of a surface, and is otherwise zero.

use glam::{Vec4, vec4};

use crate::util::geometry::{Point, Square};

/// The power that turns a colour's bytes into amounts of light.
pub const GAMMA: f32 = 2.2;

/// Adding this to a small positive number leaves it, rounded, in the low bits of the sum. That is
/// much quicker than a cast, which has to check its range.
pub const ROUNDER: f32 = 8_388_608.0;

/// Converts `0xRRGGBB` to a linear colour with no gloss.
pub fn linear(code: u32) -> Vec4 {
    let [_, red, green, blue] = code
        .to_be_bytes()
        .map(|byte| (f32::from(byte) / 255.0).powf(GAMMA));
    vec4(red, green, blue, 0.0)
}

/// Returns 0 when `value` is at `from`, 1 when it is at `to`, and a smooth step between them.
/// `from` may be the greater.
#[inline(always)]
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = saturate((value - from) * (1.0 / (to - from)));
    share * share * (3.0 - 2.0 * share)
}

/// Limits a number to the range from 0 to 1.
#[inline(always)]
pub fn saturate(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// Returns a number, or 0 if it is negative. Unlike `f32::max`, this is one instruction.
#[inline(always)]
pub fn positive(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// Returns the length of a vector. Unlike glam's own method, this makes no call into libm.
#[inline(always)]
pub fn length(vector: Point) -> f32 {
    vector.length_squared().sqrt()
}

/// Returns a vector of length 1 that is so many whole turns clockwise from the east.
pub fn heading(turns: f32) -> Point {
    Point::from_angle(turns * std::f32::consts::TAU)
}

/// A stream of numbers that look random, but depend only on a position and a salt.
///
/// Each stone has its own, so it looks the same in every picture and in every band of a picture.
pub struct Luck(u32);

impl Luck {
    #[inline]
    pub fn of_square(at: Square, salt: u32) -> Self {
        Self(at.noise(salt))
    }

    /// Returns the stream of a point. Points a sixteenth of a square apart have different ones.
    pub fn of_point(at: Point, salt: u32) -> Self {
        Self::of_square(Square::holding(at * 16.0 + 0.5), salt)
    }

    /// Returns the next number, from 0 up to 1.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        // This is the PCG generator with 32 bits of state.
        self.0 = self.0.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        let bits = ((self.0 >> ((self.0 >> 28) + 4)) ^ self.0).wrapping_mul(277_803_737);
        (bits >> 16) as f32 / 65536.0
    }

    #[inline]
    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.fraction()
    }

    /// Returns `true` in about `share` of all calls.
    #[inline]
    pub fn chance(&mut self, share: f32) -> bool {
        self.fraction() < share
    }

    /// Returns an offset of up to `reach` either way on each axis.
    #[inline]
    pub fn offset(&mut self, reach: f32) -> Point {
        Point::new(self.between(-reach, reach), self.between(-reach, reach))
    }
}

/// The salts of [`Luck`]. Each kind of choice has its own, so that two choices about one place are
/// unrelated.
pub mod salt {
    pub const PAVING: u32 = 101;
    pub const SLAB_SEED: u32 = 102;
    pub const PEBBLES: u32 = 103;
    pub const WALL_ROCKS: u32 = 104;
    pub const MASONRY: u32 = 105;
    pub const STAIRS: u32 = 106;
    pub const PIECE: u32 = 107;
    pub const TERRAIN: u32 = 108;
    pub const TEXTURE: u32 = 109;
    /// The layers of a heap of rocks use this and the numbers after it.
    pub const HEAP: u32 = 120;
}
