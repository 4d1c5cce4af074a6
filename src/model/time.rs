//! Lengths of time in the game's world.

use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A length of time, for the story's clock, rests and conditions.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Minutes(pub u32);

impl Minutes {
    pub const ZERO: Self = Self(0);

    pub const fn from_hours(hours: u32) -> Self {
        Self(hours.saturating_mul(60))
    }

    pub const fn from_days(days: u32) -> Self {
        Self::from_hours(days.saturating_mul(24))
    }
}

impl Add for Minutes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Minutes {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}
