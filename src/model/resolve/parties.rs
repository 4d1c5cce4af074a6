//! The figures of an effect's source and of its targets, and what conditions do to their rolls.

use super::Edge;
use crate::model::dungeon::StatBlock;
use crate::model::effect::{
    Ability, Condition, CoverDegree, CreatureSize, DamageType, Effect, SparedKind,
};

/// The conditions that give a creature Disadvantage on its attacks.
const SPOILS_ATTACKS: [Condition; 5] = [
    Condition::Blinded,
    Condition::Frightened,
    Condition::Poisoned,
    Condition::Prone,
    Condition::Restrained,
];
/// The conditions that make a creature fail its Strength and Dexterity saves.
const IMMOBILE: [Condition; 4] = [
    Condition::Paralyzed,
    Condition::Petrified,
    Condition::Stunned,
    Condition::Unconscious,
];

/// Whoever or whatever plays an effect. The default is a trap, which has no figures.
#[derive(Debug, Clone, Default)]
pub struct Source {
    /// What it adds to the effect's `check`.
    pub check_bonus: i8,
    /// What it adds to an attack with a piece of furniture that is a `weapon`.
    pub weapon_bonus: i8,
    pub conditions: Vec<Condition>,
    /// Any edge on its attacks that its conditions do not give, such as one that the GM chose.
    pub edge: Edge,
    pub is_bloodied: bool,
    /// How far it has just moved straight at its target.
    pub charged_feet: u16,
}

/// A creature or a character on whom an effect is played. The default is one of whom nothing is
/// known, against whom an attack is simply rolled.
#[derive(Debug, Clone, Default)]
pub struct Target<'a> {
    pub ac: Option<u8>,
    /// What it adds to each saving throw, in the order of [`Ability`].
    pub saves: [i8; 6],
    /// A creature's stat block, for its size, type and defences. A character is Medium and has none.
    pub block: Option<&'a StatBlock>,
    pub conditions: Vec<Condition>,
    pub is_hurt: bool,
    pub is_bloodied: bool,
    /// Whether it has taken the Dodge action.
    pub is_dodging: bool,
    /// Whether the source has it Grappled.
    pub is_held_by_source: bool,
    /// Whether it is within 5 feet of the source.
    pub is_near: bool,
    /// The cover that it has from the source.
    pub cover: Option<CoverDegree>,
    /// Any edge on an attack against it that its conditions do not give, such as that of long range.
    pub edge: Edge,
}

impl Source {
    /// Returns what it adds to the effect's attack roll, or `None` if the effect is no attack.
    pub(super) fn attack_bonus_with(&self, effect: &Effect) -> Option<i8> {
        if effect.weapon {
            return Some(self.weapon_bonus);
        }
        effect.attack_bonus
    }

    pub(super) fn edge_on_attacks(&self) -> Edge {
        self.edge.and(Edge {
            advantage: self.conditions.contains(&Condition::Invisible),
            disadvantage: has_any(&self.conditions, &SPOILS_ATTACKS),
        })
    }

    /// Returns the edge that its conditions give it on an ability check.
    pub fn edge_on_checks(&self) -> Edge {
        let spoilers = [Condition::Frightened, Condition::Poisoned];
        Edge {
            advantage: false,
            disadvantage: has_any(&self.conditions, &spoilers),
        }
    }
}

impl<'a> Target<'a> {
    /// Returns an unhurt creature with the figures of its stat block.
    pub fn creature(block: &'a StatBlock) -> Self {
        Self {
            ac: Some(block.ac),
            saves: block.saves,
            block: Some(block),
            ..Self::default()
        }
    }

    pub(super) fn has(&self, condition: Condition) -> bool {
        self.conditions.contains(&condition)
    }

    /// Returns its AC with its cover added, if its AC is known.
    pub(super) fn covered_ac(&self) -> Option<i32> {
        Some(i32::from(self.ac?) + i32::from(self.cover_bonus()))
    }

    /// Returns what its cover adds to its AC and its Dexterity saves. One who has total cover and
    /// is made a target all the same counts as having three-quarters.
    fn cover_bonus(&self) -> i8 {
        match self.cover {
            None => 0,
            Some(CoverDegree::Half) => 2,
            Some(CoverDegree::ThreeQuarters | CoverDegree::Total) => 5,
        }
    }

    /// Returns the edge that it gives to whoever attacks it.
    pub(super) fn edge_given(&self) -> Edge {
        let is_open = has_any(&self.conditions, &IMMOBILE)
            || self.has(Condition::Blinded)
            || self.has(Condition::Restrained);
        let is_prone = self.has(Condition::Prone);
        let is_elusive = self.is_dodging || self.has(Condition::Invisible);
        self.edge.and(Edge {
            advantage: is_open || (is_prone && self.is_near),
            disadvantage: is_elusive || (is_prone && !self.is_near),
        })
    }

    /// Returns whether every hit on it is a critical one.
    pub(super) fn is_helpless_and_near(&self) -> bool {
        self.is_near && (self.has(Condition::Paralyzed) || self.has(Condition::Unconscious))
    }

    pub(super) fn always_fails(&self, ability: Ability) -> bool {
        matches!(ability, Ability::Strength | Ability::Dexterity)
            && has_any(&self.conditions, &IMMOBILE)
    }

    pub(super) fn save_bonus(&self, ability: Ability) -> i8 {
        let own = self.saves[ability as usize];
        if ability == Ability::Dexterity {
            return own.saturating_add(self.cover_bonus());
        }
        own
    }

    pub(super) fn edge_on_save(&self, ability: Ability) -> Edge {
        if ability != Ability::Dexterity {
            return Edge::NONE;
        }
        Edge {
            advantage: self.is_dodging,
            disadvantage: self.has(Condition::Restrained),
        }
    }

    /// Returns whether it is larger than `limit`. Nothing is if there is no limit.
    pub(super) fn is_larger_than(&self, limit: Option<CreatureSize>) -> bool {
        let size = self.block.and_then(|block| block.kind.data().size);
        limit.is_some_and(|limit| size.unwrap_or(CreatureSize::Medium) > limit)
    }

    /// Returns whether it is of a kind that a rider spares. Nobody is known to be an elf.
    pub(super) fn is_of(&self, kind: SparedKind) -> bool {
        let creature_type = self.block.map(StatBlock::creature_type);
        kind == SparedKind::Undead && creature_type == Some("Undead")
    }

    pub(super) fn is_immune_to(&self, condition: Condition) -> bool {
        self.block
            .is_some_and(|block| block.is_immune_to(condition))
    }

    /// Returns how much it takes of an amount of damage.
    pub(super) fn damage_taken(&self, amount: u32, kind: Option<DamageType>) -> u32 {
        let taken = match (self.block, kind) {
            (Some(block), Some(kind)) => block.damage_taken(amount, kind),
            _ => amount,
        };
        // Petrified is a resistance to everything, and two resistances count as one.
        if self.has(Condition::Petrified) && taken >= amount {
            return taken / 2;
        }
        taken
    }
}

fn has_any(conditions: &[Condition], wanted: &[Condition]) -> bool {
    wanted.iter().any(|one| conditions.contains(one))
}
