//! A creature's figures and rules.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::model::creature::{CreatureKind, CreatureRule, Defences, LegendaryUses, RuleId, Speeds};
use crate::model::effect::{Ability, Condition, Damage, DamageType, Effect};
use crate::model::english::Worded;

/// The names of the abilities, in the order of a block's scores and saves.
pub const ABILITIES: [&str; 6] = ["Str", "Dex", "Con", "Int", "Wis", "Cha"];

/// A creature's stat block. Each of its traits and actions is one line, "Name (limit): text".
///
/// A [`Worded`] field is saved as its words alone, and gives their meaning through `data()`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StatBlock {
    pub plural: String,
    /// Its size and type.
    pub kind: Worded<CreatureKind>,
    /// The side of the space that it fills, in squares.
    pub space: u8,
    pub cr: String,
    pub xp: u32,
    pub ac: u8,
    pub hp: u16,
    pub hit_dice: String,
    pub initiative: i8,
    pub speed: Worded<Speeds>,
    /// Its passive Perception.
    pub perception: u8,
    /// Its scores, in the order of [`ABILITIES`]. All are zero if they are not known.
    pub abilities: [u8; 6],
    pub saves: [i8; 6],
    #[serde(skip_serializing_if = "is_default")]
    pub skills: String,
    #[serde(skip_serializing_if = "is_default")]
    pub senses: String,
    #[serde(skip_serializing_if = "is_default")]
    pub languages: String,
    #[serde(skip_serializing_if = "is_default")]
    pub vulnerable: Worded<Defences>,
    #[serde(skip_serializing_if = "is_default")]
    pub resistant: Worded<Defences>,
    #[serde(skip_serializing_if = "is_default")]
    pub immune: Worded<Defences>,
    #[serde(skip_serializing_if = "is_default")]
    pub gear: String,
    pub traits: Vec<Worded<CreatureRule>>,
    pub actions: Vec<Worded<CreatureRule>>,
    #[serde(skip_serializing_if = "is_default")]
    pub bonus_actions: Vec<Worded<CreatureRule>>,
    #[serde(skip_serializing_if = "is_default")]
    pub reactions: Vec<Worded<CreatureRule>>,
    #[serde(skip_serializing_if = "is_default")]
    pub legendary_uses: Worded<LegendaryUses>,
    #[serde(skip_serializing_if = "is_default")]
    pub legendary_actions: Vec<Worded<CreatureRule>>,
}

/// An action that is rolled to hit.
#[derive(Debug, Clone, PartialEq)]
pub struct Attack<'a> {
    /// Its name, with any terms in brackets: "Bite (wolf form only)".
    pub title: &'a str,
    pub bonus: i32,
    pub effect: &'a Effect,
    unusual_damage_type: Option<&'a str>,
}

impl<'a> Attack<'a> {
    /// Returns a rule as an attack, or `None` if it is not rolled to hit.
    fn of(rule: &'a CreatureRule) -> Option<Self> {
        let effect = rule.effect.as_ref()?;
        Some(Self {
            title: &rule.title,
            bonus: effect.attack_bonus?.into(),
            effect,
            unusual_damage_type: rule.unusual_damage_type.as_deref(),
        })
    }

    /// Returns the name of the type of some of this attack's damage. For a type that the SRD does
    /// not have, that is the attack's own word.
    pub fn name_of_type(&self, damage: &Damage) -> &'a str {
        match damage.kind {
            Some(kind) => kind.into(),
            None => self.unusual_damage_type.unwrap_or("damage"),
        }
    }
}

impl StatBlock {
    /// Returns its traits and all its kinds of action, in the order in which they are printed.
    pub fn rules(&self) -> impl Iterator<Item = &Worded<CreatureRule>> {
        [
            &self.traits,
            &self.actions,
            &self.bonus_actions,
            &self.reactions,
            &self.legendary_actions,
        ]
        .into_iter()
        .flatten()
    }

    /// Returns those of its rules that are rolled to hit.
    pub fn attacks(&self) -> impl Iterator<Item = Attack<'_>> {
        self.rules().filter_map(|rule| Attack::of(rule.data()))
    }

    pub fn multiattack(&self) -> Option<&CreatureRule> {
        let mut actions = self.actions.iter().map(Worded::data);
        actions.find(|action| action.multiattack_summary.is_some())
    }

    /// Returns what it adds to a Stealth check, or 0 if its skills do not list one.
    pub fn stealth_bonus(&self) -> i8 {
        let mut skills = self.skills.split(',');
        let bonus = skills.find_map(|skill| skill.trim().strip_prefix("Stealth "));
        bonus.and_then(|bonus| bonus.parse().ok()).unwrap_or(0)
    }

    /// Returns the passive Perception that notices it where it lurks.
    pub fn passive_stealth(&self) -> u8 {
        10_u8.saturating_add_signed(self.stealth_bonus()).max(1)
    }

    /// Returns its type without its size or tags: "Undead" for "Medium Undead (Cleric)".
    pub fn creature_type(&self) -> &str {
        &self.kind.data().type_name
    }

    /// Returns the rule that a step of a routine names, if the creature has it.
    pub fn rule(&self, id: &RuleId) -> Option<&CreatureRule> {
        self.rules().map(Worded::data).find(|rule| rule.id == *id)
    }

    /// Returns what it adds to a saving throw.
    pub fn save_bonus(&self, ability: Ability) -> i8 {
        self.saves[ability as usize]
    }

    pub fn is_immune_to(&self, condition: Condition) -> bool {
        self.immune.data().conditions.contains(&condition)
    }

    /// Returns how much of some damage this creature takes, after its immunity, resistance and
    /// vulnerability.
    pub fn damage_taken(&self, amount: u32, kind: DamageType) -> u32 {
        if self.immune.data().damage.contains(&kind) {
            return 0;
        }
        let mut taken = amount;
        if self.resistant.data().damage.contains(&kind) {
            taken /= 2;
        }
        if self.vulnerable.data().damage.contains(&kind) {
            taken = taken.saturating_mul(2);
        }
        taken
    }
}
