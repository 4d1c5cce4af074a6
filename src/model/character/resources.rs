//! What a character uses up, such as hit dice and spell slots, and the rests that bring it back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Character, Vitality};
use crate::model::effect::{Ability, Condition};
use crate::model::roll::Die;
use crate::util::choices::choices;

choices! {
    /// Something of which a character has so many uses between rests.
    Resource {
        #[default] HitDice, SecondWind, ActionSurge, ChannelDivinity, ArcaneRecovery,
        FirstLevelSlots, SecondLevelSlots, ThirdLevelSlots,
    }
}

/// Each kind of spell slot with its level, the highest first.
const SLOTS: [(Resource, u8); 3] = [
    (Resource::ThirdLevelSlots, 3),
    (Resource::SecondLevelSlots, 2),
    (Resource::FirstLevelSlots, 1),
];
/// A short rest gives back one use of each of these, and every use of Action Surge.
const BACK_AFTER_SHORT_REST: [Resource; 2] = [Resource::SecondWind, Resource::ChannelDivinity];
/// The conditions that no rest ends.
const LASTING_CONDITIONS: [Condition; 1] = [Condition::Petrified];

/// How many uses of each resource a character has, and how many of those it has spent.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Resources {
    pub most: BTreeMap<Resource, u8>,
    spent: BTreeMap<Resource, u8>,
}

impl Resource {
    /// Returns the level of a spell slot, or `None` for any other resource.
    pub fn slot_level(self) -> Option<u8> {
        let found = SLOTS.iter().find(|&&(slot, _)| slot == self);
        found.map(|&(_, level)| level)
    }
}

impl Resources {
    /// Returns how many spell slots are left, of all levels.
    pub fn slots_left(&self) -> u8 {
        self.uses_left(Resource::FirstLevelSlots)
    }

    /// Returns how often something that spends `needed` can still be used. A spell can be cast with
    /// the slots above its own too.
    pub fn uses_left(&self, needed: Resource) -> u8 {
        let Some(lowest) = needed.slot_level() else {
            return self.left(needed);
        };
        let high_enough = SLOTS.iter().filter(|&&(_, level)| level >= lowest);
        high_enough.map(|&(slot, _)| self.left(slot)).sum()
    }

    /// Returns how many uses of a resource are left.
    pub fn left(&self, resource: Resource) -> u8 {
        let most = self.most.get(&resource).copied().unwrap_or(0);
        let spent = self.spent.get(&resource).copied().unwrap_or(0);
        most.saturating_sub(spent)
    }

    /// Returns the resource from which a use of `needed` can be paid, if any is left. A spell whose
    /// own slots are gone takes the lowest slot above them.
    pub fn able_to_pay(&self, needed: Resource) -> Option<Resource> {
        if self.left(needed) > 0 {
            return Some(needed);
        }
        let position = SLOTS.iter().position(|&(slot, _)| slot == needed)?;
        let higher_slots = SLOTS[..position].iter().map(|&(slot, _)| slot);
        higher_slots.rev().find(|&slot| self.left(slot) > 0)
    }

    /// Spends what a use of `needed` costs. Returns false, and changes nothing, if nothing can pay.
    pub fn pay(&mut self, needed: Resource) -> bool {
        self.able_to_pay(needed)
            .is_some_and(|resource| self.spend(resource))
    }

    /// Spends one use of a resource. Returns false, and changes nothing, if none is left.
    pub fn spend(&mut self, resource: Resource) -> bool {
        if self.left(resource) == 0 {
            return false;
        }
        *self.spent.entry(resource).or_default() += 1;
        true
    }

    /// Gives back one spent use of a resource. Returns false if none was spent.
    fn regain(&mut self, resource: Resource) -> bool {
        match self.spent.get_mut(&resource) {
            Some(spent) if *spent > 0 => {
                *spent -= 1;
                true
            }
            _ => false,
        }
    }
}

/// What one character got from a rest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Recovery {
    pub hp: u16,
    pub hit_dice_spent: u8,
}

impl Character {
    /// Takes a short rest. The character spends hit dice for as long as most of an average roll
    /// would be used, or it is Bloodied. One who is at 0 hit points is tended first, and wakes with 1.
    pub fn take_short_rest(&mut self, die: &mut impl Die) -> Recovery {
        let mut recovery = Recovery::default();
        if self.is_dead() {
            return recovery;
        }
        self.health.conditions.retain(|condition| {
            *condition == Condition::Exhaustion || LASTING_CONDITIONS.contains(condition)
        });
        if self.health.vitality() != Vitality::Conscious {
            recovery.hp = self.health.heal(1);
        }

        let sides = u32::from(self.figures.hit_die);
        let constitution = i32::from(self.figures.modifier(Ability::Constitution));
        let average = (sides / 2 + 1).saturating_add_signed(constitution);
        loop {
            let wounds = u32::from(self.health.most_hp - self.health.hp);
            let is_worth_a_die = 2 * wounds > average || self.health.is_bloodied();
            if !is_worth_a_die || !self.resources.spend(Resource::HitDice) {
                break;
            }
            let rolled = die(sides).saturating_add_signed(constitution);
            recovery.hp += self.health.heal(rolled.max(1));
            recovery.hit_dice_spent += 1;
        }

        for resource in BACK_AFTER_SHORT_REST {
            self.resources.regain(resource);
        }
        self.resources.spent.remove(&Resource::ActionSurge);
        self.use_arcane_recovery();
        recovery
    }

    /// Gives a wizard back spent spell slots whose levels add up to half its own, the highest
    /// first. The day's one use is spent only if some slot comes back.
    fn use_arcane_recovery(&mut self) {
        if self.resources.left(Resource::ArcaneRecovery) == 0 {
            return;
        }
        let allowed = self.level.div_ceil(2);
        let mut recovered = 0;
        for (slot, level) in SLOTS {
            while recovered + level <= allowed && self.resources.regain(slot) {
                recovered += level;
            }
        }
        if recovered > 0 {
            self.resources.spend(Resource::ArcaneRecovery);
        }
    }

    /// Takes a long rest, which gives the living back all their hit points and resources.
    pub fn take_long_rest(&mut self) -> Recovery {
        if self.is_dead() {
            return Recovery::default();
        }
        self.resources.spent.clear();
        self.health.temp_hp = 0;
        self.health
            .conditions
            .retain(|condition| LASTING_CONDITIONS.contains(condition));
        Recovery {
            hp: self.health.heal(self.health.most_hp.into()),
            hit_dice_spent: 0,
        }
    }
}
