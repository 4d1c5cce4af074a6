//! Who holds whom, and when a hold ends by itself.

use super::actions::{CombatAction, longest_range};
use super::state::Affliction;
use super::{Battle, Happening};
use crate::model::effect::{Condition, Effect, Rider};

impl Affliction {
    fn is_grapple_by(&self, label: &str) -> bool {
        self.source == label && self.conditions.contains(&Condition::Grappled)
    }
}

impl Battle<'_> {
    /// Returns the fighter who has this one Grappled, if any has.
    pub(super) fn holder_of(&self, index: usize) -> Option<usize> {
        let mut afflictions = self.fighter(index).afflictions.iter();
        let hold = afflictions.find(|one| one.conditions.contains(&Condition::Grappled))?;
        self.fight.index_of(&hold.source)
    }

    /// Returns whether a fighter has a limb to spare for one more hold of the kind that `rider` gives.
    pub(super) fn can_hold_another(&self, index: usize, rider: &Rider) -> bool {
        let held = self
            .everyone()
            .filter(|&other| self.holder_of(other) == Some(index));
        rider
            .most_held
            .is_none_or(|most| held.count() < most.into())
    }

    /// Frees everybody whom a fighter holds.
    pub(super) fn let_go(&mut self, index: usize) {
        let label = self.label(index);
        for other in self.everyone() {
            self.end_afflictions(other, |affliction| affliction.is_grapple_by(&label));
        }
    }

    /// Ends each hold whose creature is Incapacitated, or is no longer in reach of its victim.
    pub(super) fn loosen_grapples(&mut self) {
        for victim in self.everyone() {
            let Some(holder) = self.holder_of(victim) else {
                continue;
            };
            // One who has no grappling attack has only used something that holds, such as a net.
            let Some(reach) = self.reach_of_grapple(holder) else {
                continue;
            };
            if self.can_act(holder) && self.feet_apart(holder, victim) <= reach {
                continue;
            }
            let label = self.label(holder);
            let freed = Happening::Recovery {
                who: self.label(victim),
                conditions: self.end_afflictions(victim, |one| one.is_grapple_by(&label)),
                test: None,
            };
            self.tell_of(victim, freed);
        }
    }

    /// Returns how many feet away a fighter can hold somebody, or `None` if no attack of its own does.
    fn reach_of_grapple(&self, index: usize) -> Option<u16> {
        let grapples = |effect: &&Effect| {
            let mut riders = effect.riders.iter();
            riders.any(|rider| rider.conditions.contains(&Condition::Grappled))
        };
        let actions = self.actions(index);
        let effects = actions.iter().flat_map(CombatAction::effects);
        effects.filter(grapples).map(longest_range).max()
    }
}
