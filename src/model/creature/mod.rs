//! What the lines of a stat block mean, as data. `model::english` reads it from their words.

mod role;
mod rule;
mod threat;

pub use self::role::CombatRole;
pub use self::rule::{CreatureRule, Routine, RoutineStep, RuleId, UseLimit};
use super::effect::{Condition, CreatureSize, DamageType};

/// A creature's size and type.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CreatureKind {
    /// The first size that is named: Medium for "Medium or Small Humanoid".
    pub size: Option<CreatureSize>,
    /// The type without its tags: "Undead" for "Medium Undead (Cleric)".
    pub type_name: String,
}

/// How far a creature moves in a turn, in feet. A speed that it lacks is zero.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Speeds {
    pub walk: u16,
    pub climb: u16,
    pub fly: u16,
    pub swim: u16,
}

/// What a creature is vulnerable, resistant or immune to.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Defences {
    /// A defence against weapons that are not magical is here too, as no ready-made character has another.
    pub damage: Vec<DamageType>,
    pub conditions: Vec<Condition>,
}

/// How many legendary actions a creature may take each round, away from its lair.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LegendaryUses(pub u8);
