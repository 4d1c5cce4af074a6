//! Time passing, and who comes by meanwhile. The SRD has no odds for wanderers: these are the project's own.

use crate::model::roll::Die;
use crate::util::choices::choices;

const MINUTES_PER_STEP: u32 = 8 * 60;
const FEET_PER_PIP: u32 = 10;

choices! {
    /// How long the party stops.
    Pause { #[default] Turn, ShortRest, LongRest }
}

impl Pause {
    pub fn minutes(self) -> u32 {
        [10, 60, MINUTES_PER_STEP][self as usize]
    }

    /// Out of six.
    pub fn odds_of_wanderers(self) -> u32 {
        [1, 2, 3][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Wait a turn (10 minutes)", "Short rest", "Long rest"][self as usize]
    }
}

/// How many steps of the story's clock have come: one for each long rest's worth of time.
pub fn clock_step(minutes: u32) -> usize {
    (minutes / MINUTES_PER_STEP) as usize
}

/// Wanderers, as they are met.
pub struct Meeting {
    /// Of the wandering table, from 0.
    pub face: u8,
    pub feet: u32,
    pub mood: &'static str,
}

impl Meeting {
    /// Nothing, if the table has no faces.
    pub fn roll(faces: usize, die: &mut impl Die) -> Option<Self> {
        let face = (faces > 0).then(|| die(faces as u32) - 1)? as u8;
        let mood = match die(6) + die(6) {
            ..=5 => "Hostile",
            6..=9 => "Indifferent",
            _ => "Friendly",
        };
        Some(Self {
            face,
            feet: (die(6) + die(6)) * FEET_PER_PIP,
            mood,
        })
    }
}
