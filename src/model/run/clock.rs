//! Time passing, and the wandering monsters that come by meanwhile. The SRD has no odds for
//! wanderers, so these are the project's own.

use crate::model::roll::Die;
use crate::model::time::Minutes;
use crate::util::choices::choices;

/// Wanderers are first noticed at 2d6 times this many feet.
const FEET_PER_PIP: u32 = 10;

choices! {
    /// How long the party stops.
    Pause { #[default] Turn, ShortRest, LongRest }
}

impl Pause {
    /// Returns how long the pause lasts.
    pub fn minutes(self) -> Minutes {
        match self {
            Self::Turn => Minutes(10),
            Self::ShortRest => Minutes::from_hours(1),
            Self::LongRest => Minutes::from_hours(8),
        }
    }

    /// Returns the chances in six that wanderers come by during the pause.
    pub fn odds_of_wanderers(self) -> u32 {
        match self {
            Self::Turn => 1,
            Self::ShortRest => 2,
            Self::LongRest => 3,
        }
    }

    /// Returns what the GM's button for this pause says.
    pub fn label(self) -> &'static str {
        match self {
            Self::Turn => "Wait a turn (10 minutes)",
            Self::ShortRest => "Short rest",
            Self::LongRest => "Long rest",
        }
    }
}

/// A meeting with wandering monsters.
pub struct Meeting {
    /// Which entry of the wandering table they are, from 0.
    pub face: u8,
    /// How far away they are when they are noticed.
    pub feet: u32,
    /// How they feel about the party.
    pub mood: &'static str,
}

impl Meeting {
    /// Rolls which wanderers the party meets, in what mood and how far off. `faces` is the number
    /// of entries in the wandering table, and an empty table gives `None`.
    pub fn roll(faces: usize, die: &mut impl Die) -> Option<Self> {
        if faces == 0 {
            return None;
        }
        let face = (die(faces as u32) - 1) as u8;
        let mood = match die(6) + die(6) {
            ..=5 => "Hostile",
            6..=9 => "Indifferent",
            _ => "Friendly",
        };
        let feet = (die(6) + die(6)) * FEET_PER_PIP;
        Some(Self { face, feet, mood })
    }
}
