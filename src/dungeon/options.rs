//! What a dungeon was asked to be.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub const ROOMS: RangeInclusive<u16> = 3..=120;
pub const FLOORS: RangeInclusive<u8> = 1..=5;
pub const PARTY_LEVELS: RangeInclusive<u8> = 1..=20;
pub const PARTY_SIZES: RangeInclusive<u8> = 1..=8;

/// Declares an enum whose lower-case names are what files, flags and commands all use.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($(#[$attribute:meta])* $variant:ident),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize, clap::ValueEnum)]
        #[derive(strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[serde(rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($(#[$attribute])* $variant),+ }
    };
}
pub(crate) use choices;

choices! {
    /// How rooms are arranged.
    Layout { #[default] Halls, Warren, Descent, Caves }
}

choices! {
    /// What the place was built for.
    Theme { #[default] Lair, Crypt, Temple, Mine, Prison, Sanctum }
}

choices! {
    /// The SRD's grades of fight.
    Difficulty { Low, #[default] Moderate, High }
}

impl Difficulty {
    pub fn harder(self) -> Self {
        if self == Self::Low { Self::Moderate } else { Self::High }
    }

    pub fn easier(self) -> Self {
        if self == Self::High { Self::Moderate } else { Self::Low }
    }
}

/// The options with every default resolved.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub rooms: u16,
    pub floors: u8,
    pub layout: Layout,
    pub theme: Theme,
    pub faction: String,
    pub party_level: u8,
    pub party_size: u8,
    pub difficulty: Difficulty,
}

/// XP for each character at levels 1 to 20, by grade (SRD 5.2.1).
#[rustfmt::skip]
const XP_PER_CHARACTER: [[u32; 20]; 3] = [
    [50, 100, 150, 250, 500, 600, 750, 1000, 1300, 1600, 1900, 2200, 2600, 2900, 3300, 3800, 4500, 5000, 5500, 6400],
    [75, 150, 225, 375, 750, 1000, 1300, 1700, 2000, 2300, 2900, 3700, 4200, 4900, 5400, 6100, 7200, 8700, 10700, 13200],
    [100, 200, 400, 500, 1100, 1400, 1700, 2100, 2600, 3100, 4100, 4700, 5400, 6200, 7800, 9800, 11700, 14200, 17200, 22000],
];

impl Options {
    /// The most XP that a fight of this grade may be worth.
    pub fn budget(&self, grade: Difficulty) -> u32 {
        XP_PER_CHARACTER[grade as usize][usize::from(self.party_level) - 1] * u32::from(self.party_size)
    }

    /// 0 to 3, for levels 1-4, 5-10, 11-16 and 17-20.
    pub fn tier(&self) -> usize {
        [5, 11, 17].iter().filter(|&&first| self.party_level >= first).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn budgets_match_the_worked_examples_of_the_srd() {
        let budget = |party_size, party_level, difficulty| {
            let (layout, theme, faction) = Default::default();
            Options { rooms: 3, floors: 1, layout, theme, faction, party_level, party_size, difficulty }
                .budget(difficulty)
        };
        assert_eq!(budget(4, 1, Difficulty::Low), 200);
        assert_eq!(budget(5, 3, Difficulty::Moderate), 1125);
        assert_eq!(budget(6, 15, Difficulty::High), 46800);
    }
}
