//! One of a creature's traits or actions, as data.

use crate::model::effect::Effect;

/// What one trait or action does. A rule with no `effect` and no `routine` is for the GM alone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CreatureRule {
    pub id: RuleId,
    /// The words before the colon: "Fire Breath (recharge 5-6)". It is empty if there is no colon.
    pub title: String,
    /// The title without its brackets: "Fire Breath".
    pub name: String,
    /// The words after the colon, or all of them if there is none.
    pub text: String,
    pub limit: Option<UseLimit>,
    /// What it does to its targets, if it is an attack or forces a saving throw.
    pub effect: Option<Effect>,
    /// An attack's own word for a type of damage that the SRD does not have.
    pub unusual_damage_type: Option<String>,
    /// The other actions that it consists of, as a Multiattack and many legendary actions do.
    pub routine: Option<Routine>,
    /// If it is the Multiattack, its opening words: "3 Rends" of "3 Rends; one may be Roar instead".
    pub multiattack_summary: Option<String>,
    /// Whether it is a Spellcasting action with a save DC, which marks a true spellcaster.
    pub casts_spells_with_dc: bool,
}

/// What a routine calls a rule by. It is the same for "Claw", "claws" and "Claw (bear form only)".
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RuleId(pub String);

/// How often a creature can use an action.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UseLimit {
    /// Once used, it comes back when a d6 rolled as the creature's turn starts shows this or more.
    Recharge(u8),
    PerDay(u8),
    /// Once used, it comes back after a Short or Long Rest.
    OncePerRest,
    OncePerRound,
    /// It spends this many of the round's legendary actions, rather than one.
    LegendaryCost(u8),
}

/// Some actions that a creature takes together. If its words offer several ways, this is one of them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Routine {
    pub steps: Vec<RoutineStep>,
}

/// A number of uses of an action, as part of a routine.
#[derive(Debug, Clone, PartialEq)]
pub struct RoutineStep {
    pub uses: u8,
    /// The rules from which each use is chosen. If none is listed, any attack will do.
    pub choices: Vec<RuleId>,
}
