//! The things that a ready-made character can do in a fight, as data.

use serde::Deserialize;

use super::{Character, Resource};
use crate::model::effect::{Damage, Effect};

/// One thing that a ready-made character can do, with its level's figures filled in.
#[derive(Debug, Clone, PartialEq)]
pub struct CharacterAction {
    pub name: String,
    /// One short sentence that tells a player what it does.
    pub text: String,
    pub cost: ActionCost,
    /// What each use spends one of. With `None` it can be used at will.
    pub spends: Option<Resource>,
    pub target: ActionTarget,
    /// How many times one use plays the effect, as for Extra Attack or Scorching Ray.
    pub repeats: u8,
    pub effect: Effect,
    /// What a hit adds once in a turn, if the attack had Advantage, or had no Disadvantage and an
    /// ally stands beside the target.
    pub sneak_attack: Option<Damage>,
    /// What it does that an [`Effect`] cannot say.
    pub knack: Option<Knack>,
}

/// The part of a turn that an action takes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ActionCost {
    #[default]
    Action,
    BonusAction,
    Reaction,
    Free,
}

/// Whom an action is aimed at. One whose effect has an area is aimed at them, and catches others.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ActionTarget {
    #[default]
    Foe,
    /// Only Undead foes are affected.
    Undead,
    /// The character, or one of its party.
    Ally,
    Oneself,
}

/// A rule of a class that changes how a turn goes, and that whoever runs the fight must apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Knack {
    /// The character takes one more action in this turn.
    ExtraAction,
    /// If the effect's check is passed, the character is unseen until it attacks.
    Hide,
    /// The character hides as for `Hide`, or moves away without drawing attacks, or moves twice as
    /// far. Only hiding needs the check.
    CunningAction,
    /// The character stays where it is, and its next attack in this turn has Advantage.
    SteadyAim,
    /// The character takes half the damage of one attack that has hit it.
    HalveDamage,
    /// The effect's conditions end on a target as soon as it takes damage.
    EndsOnDamage,
    /// The next attack on a target that was hit has Advantage.
    MarksTarget,
    /// A target that fails its repeated save is Unconscious, and saves no more. Damage wakes it, and
    /// one that is immune to Exhaustion is not affected at all.
    Sleep,
}

impl Character {
    /// Returns whether the character has a use of an action left.
    pub fn can_use(&self, action: &CharacterAction) -> bool {
        action
            .spends
            .is_none_or(|needed| self.resources.able_to_pay(needed).is_some())
    }

    /// Spends what one use of an action costs. Returns false, and changes nothing, if it cannot.
    pub fn pay_for(&mut self, action: &CharacterAction) -> bool {
        action
            .spends
            .is_none_or(|needed| self.resources.pay(needed))
    }
}
