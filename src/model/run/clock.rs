//! Time passing, and who comes by meanwhile. The SRD has no odds for wanderers: these are the project's own.

use crate::model::roll::Die;
use crate::model::time::Minutes;
use crate::util::choices::choices;

const FEET_PER_PIP: u32 = 10;

choices! {
    /// How long the party stops.
    Pause { #[default] Turn, ShortRest, LongRest }
}

impl Pause {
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

    pub fn label(self) -> &'static str {
        match self {
            Self::Turn => "Wait a turn (10 minutes)",
            Self::ShortRest => "Short rest",
            Self::LongRest => "Long rest",
        }
    }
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
