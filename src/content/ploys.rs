//! The shape of `ploys.toml`, from which lines of tactics are made, and how clever a creature is.

use serde::Deserialize;

use super::{Content, Faculty};
use crate::model::creature::CombatRole;
use crate::model::dungeon::{Dungeon, Ploy, TerrainKind};
use crate::model::effect::Ability;

/// A creature with no more Intelligence than this is an animal, whatever else it can do.
const ANIMAL_INTELLIGENCE: u8 = 4;

/// Everything that creatures may try in a fight.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ploys {
    pub ploy: Vec<PloyKind>,
    pub support: Vec<Support>,
}

/// One way to use a room in a fight, and the lines that describe it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PloyKind {
    pub ploy: Ploy,
    #[serde(default)]
    pub who: Troupe,
    #[serde(default)]
    pub prop: PropNeed,
    /// How many squares away the prop may be. 1 is beside it, and 0 is on it.
    #[serde(default)]
    pub reach: i32,
    /// Whether only one of the creatures does it.
    #[serde(default)]
    pub solo: bool,
    pub weight: u32,
    pub lines: Vec<String>,
}

/// Clauses that say what the other creatures do meanwhile.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Support {
    pub who: Troupe,
    pub lines: Vec<String>,
}

/// The sort of creature that some lines were written for. An empty list allows any.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Troupe {
    pub roles: Vec<CombatRole>,
    pub wits: Vec<Wits>,
    /// Whether they must have hands.
    pub hands: bool,
    /// Whether the lines are for creatures that are hidden, rather than for those in sight.
    pub hidden: bool,
}

/// The furniture or terrain that a ploy needs.
#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PropNeed {
    #[default]
    Nothing,
    /// Any piece that blocks its squares.
    Solid,
    /// A piece that blocks its squares, and that one can walk right round.
    Island,
    /// A piece that one can shoot from behind.
    Cover,
    /// A piece that can be brought down on a foe.
    Topples,
    /// A piece that harms whoever is pushed into it.
    Hazard,
    /// A piece of one of these kinds.
    Pieces(Vec<String>),
    Terrain(Vec<TerrainKind>),
}

/// How much thought a creature gives to a fight.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wits {
    /// It neither plots nor fears.
    Mindless,
    /// It hunts by instinct.
    Animal,
    Cunning,
}

impl Content {
    /// Returns how much thought the creature with this stat block gives to a fight. One whose figures
    /// are not known is taken to be cunning.
    pub fn wits_of(&self, dungeon: &Dungeon, creature: &str) -> Wits {
        let Some(block) = self.stat_block(dungeon, creature) else {
            return Wits::Cunning;
        };
        let intelligence = block.abilities[Ability::Intelligence as usize];
        let is_dim = (1..=ANIMAL_INTELLIGENCE).contains(&intelligence);
        let is_mute = is_dim || !self.is_able(creature, &[Faculty::Speech]);
        match block.creature_type() {
            "Construct" | "Ooze" | "Plant" | "Undead" if is_mute => Wits::Mindless,
            _ if is_dim || (is_mute && !self.is_able(creature, &[Faculty::Hands])) => Wits::Animal,
            _ => Wits::Cunning,
        }
    }
}
