//! Ability checks and saving throws, each with its DC.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};

use super::is_default;
use super::notation::{BadNotation, saved_as_string};

const DCS: RangeInclusive<u8> = 1..=40;

/// The six abilities, in the order in which a stat block lists its scores and saves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Ability {
    #[strum(to_string = "Str", serialize = "Strength")]
    Strength,
    #[strum(to_string = "Dex", serialize = "Dexterity")]
    Dexterity,
    #[strum(to_string = "Con", serialize = "Constitution")]
    Constitution,
    #[strum(to_string = "Int", serialize = "Intelligence")]
    Intelligence,
    #[strum(to_string = "Wis", serialize = "Wisdom")]
    Wisdom,
    #[strum(to_string = "Cha", serialize = "Charisma")]
    Charisma,
}

saved_as_string!(Ability);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, VariantArray)]
#[strum(ascii_case_insensitive)]
pub enum Skill {
    Acrobatics,
    #[strum(to_string = "Animal Handling")]
    AnimalHandling,
    Arcana,
    Athletics,
    Deception,
    History,
    Insight,
    Intimidation,
    Investigation,
    Medicine,
    Nature,
    Perception,
    Performance,
    Persuasion,
    Religion,
    #[strum(to_string = "Sleight of Hand")]
    SleightOfHand,
    Stealth,
    Survival,
}

saved_as_string!(Skill);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Tool {
    #[strum(to_string = "Thieves' Tools")]
    ThievesTools,
}

/// What a check is rolled with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckKind {
    Ability(Ability),
    Skill(Skill),
    Tool(Tool),
}

impl CheckKind {
    /// Returns the ability, skill or tool that has this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        if let Ok(skill) = name.parse() {
            return Some(Self::Skill(skill));
        }
        if let Ok(ability) = name.parse() {
            return Some(Self::Ability(ability));
        }
        name.parse().ok().map(Self::Tool)
    }
}

impl fmt::Display for CheckKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ability(ability) => write!(f, "{ability}"),
            Self::Skill(skill) => write!(f, "{skill}"),
            Self::Tool(tool) => write!(f, "{tool}"),
        }
    }
}

/// An ability check, written "Athletics 15".
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Check {
    pub kind: CheckKind,
    pub dc: u8,
}

saved_as_string!(Check);

impl Check {
    pub fn of_skill(skill: Skill, dc: u8) -> Self {
        Self {
            kind: CheckKind::Skill(skill),
            dc,
        }
    }

    /// Parses a DC. Returns `None` if it is no number, or one that no rule would ask for.
    pub fn parse_dc(digits: &str) -> Option<u8> {
        digits.parse().ok().filter(|dc| DCS.contains(dc))
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.dc)
    }
}

impl FromStr for Check {
    type Err = BadNotation;

    fn from_str(written: &str) -> Result<Self, BadNotation> {
        if let Some((name, dc)) = written.rsplit_once(' ')
            && let Some(kind) = CheckKind::from_name(name)
            && let Some(dc) = Self::parse_dc(dc)
        {
            return Ok(Self { kind, dc });
        }
        Err(BadNotation::new(
            written,
            "a check such as \"Athletics 15\"",
        ))
    }
}

/// How a trap that has been found is made safe.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Disarm {
    /// This is `None` if knowing the way is enough, as when a plate need only be wedged.
    #[serde(skip_serializing_if = "is_default")]
    pub check: Option<Check>,
    #[serde(skip_serializing_if = "is_default")]
    pub springs_on_failure: bool,
}

/// A saving throw, written "Dex 12", or "Dex 12 half" if a success still takes half the damage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Save {
    pub ability: Ability,
    pub dc: u8,
    /// Whether a success takes half the damage. It always escapes everything else.
    pub half_on_success: bool,
}

saved_as_string!(Save);

impl Save {
    /// Returns a save whose success escapes everything.
    pub fn new(ability: Ability, dc: u8) -> Self {
        Self {
            ability,
            dc,
            half_on_success: false,
        }
    }
}

impl fmt::Display for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let half = if self.half_on_success { " half" } else { "" };
        write!(f, "{} {}{half}", self.ability, self.dc)
    }
}

impl FromStr for Save {
    type Err = BadNotation;

    fn from_str(written: &str) -> Result<Self, BadNotation> {
        let before_half = written.strip_suffix(" half");
        if let Some((ability, dc)) = before_half.unwrap_or(written).split_once(' ')
            && let Ok(ability) = ability.parse()
            && let Some(dc) = Check::parse_dc(dc)
        {
            return Ok(Self {
                ability,
                dc,
                half_on_success: before_half.is_some(),
            });
        }
        Err(BadNotation::new(written, "a save such as \"Dex 12\""))
    }
}
