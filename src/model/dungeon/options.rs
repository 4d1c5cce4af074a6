//! What a dungeon was asked to be.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Tone, is_default};
use crate::model::rules::{Grade, Party};
use crate::util::choices::choices;

pub const ROOMS: RangeInclusive<u16> = 3..=120;
pub const FLOORS: RangeInclusive<u8> = 1..=5;

choices! {
    /// How rooms are arranged.
    Layout { #[default] Halls, Warren, Descent, Caves }
}

/// All that differs between layouts once a floor's plan is drawn.
pub struct LayoutTraits {
    pub usual_rooms: u16,
    /// Its walls are rough rock, and it has few doors.
    pub is_natural: bool,
    /// Its first room is safe, and traps are laid in whole patterns.
    pub is_layered: bool,
    /// Its rooms lie in slots, and are joined only as the board says.
    pub is_slotted: bool,
}

impl Layout {
    pub fn traits(self) -> LayoutTraits {
        let built = LayoutTraits {
            usual_rooms: 12,
            is_natural: false,
            is_layered: false,
            is_slotted: false,
        };
        match self {
            Self::Halls => built,
            Self::Warren => LayoutTraits {
                is_layered: true,
                is_slotted: true,
                ..built
            },
            // They fill a board of three by five.
            Self::Descent => LayoutTraits {
                usual_rooms: 11,
                is_slotted: true,
                ..built
            },
            Self::Caves => LayoutTraits {
                is_natural: true,
                ..built
            },
        }
    }
}

/// The options with every default resolved.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    pub rooms: u16,
    pub floors: u8,
    pub layout: Layout,
    pub theme: String,
    pub faction: String,
    pub party_level: u8,
    pub party_size: u8,
    pub difficulty: Grade,
    /// Only a dungeon with a story has these two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plot: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tone: Option<Tone>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wishes: Wishes,
}

/// What the GM brought to it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wishes {
    /// The leader's name, and its stat block's.
    pub leader: Option<String>,
    pub monster: Option<String>,
    pub objective: Option<String>,
    /// Words for creatures or their types.
    pub without: Vec<String>,
    /// Its plan came from a file.
    pub map: bool,
}

impl Options {
    pub fn party(&self) -> Party {
        Party {
            level: self.party_level,
            size: self.party_size,
        }
    }
}
