//! Decides when a creature stops fighting: its morale breaks, or the fight has stalled.

use crate::content::Wits;
use crate::fight::{BadMove, Battle, Reminder, Wounds};
use crate::model::dungeon::Rout;
use crate::model::run::Retreat;

/// A creature that can get at nobody gives up after this many rounds in which nobody was hurt.
const PATIENT_ROUNDS: u32 = 4;
/// Any creature gives up after this many such rounds.
const LONGEST_LULL: u32 = 10;
/// Any creature gives up on a fight that has lasted this many rounds.
const MOST_ROUNDS: u32 = 20;

impl Battle<'_> {
    /// Has a creature flee, yield or call for help as its turn starts, if it has cause to.
    pub(super) fn heed_nerve(&mut self, index: usize) -> Result<(), BadMove> {
        if self.fighter(index).is_on_party_side() || !self.is_standing(index) || self.is_lost() {
            return Ok(());
        }
        if self.quiet_rounds() > LONGEST_LULL || self.fight.round > MOST_ROUNDS {
            return self.withdraw(&[index]);
        }
        if !self.can_act(index) {
            return Ok(());
        }
        if self.wounds(index) == Some(Wounds::Bloodied)
            && self.speed(index) > 0
            && self.can_break_off(index)
        {
            return self.withdraw(&[index]);
        }
        let label = self.label(index);
        if self.is_cornered_lieutenant(index) {
            return self.retreat(&[label], Retreat::Yielded);
        }
        for reminder in self.reminders() {
            if let Reminder::MoraleBroken { who, then } = reminder
                && who.contains(&label)
            {
                return self.rout(index, &who, then);
            }
        }
        Ok(())
    }

    /// Plays the rout of the creatures with these `labels`, on the turn of the one at `index`.
    fn rout(&mut self, index: usize, labels: &[String], then: Rout) -> Result<(), BadMove> {
        match then {
            Rout::Yield => return self.retreat(labels, Retreat::Yielded),
            Rout::FetchHelp(room) => {
                if self.call_for_help(Some(room)).is_ok() {
                    self.fight.fighters[index].spent.action = true;
                    return Ok(());
                }
            }
            Rout::Flee => {}
        }
        let mut routed = Vec::new();
        for label in labels {
            routed.push(self.index_of(label)?);
        }
        self.withdraw(&routed)
    }

    /// Takes creatures out of the fight. Those who can run flee, and the others yield.
    pub(super) fn withdraw(&mut self, creatures: &[usize]) -> Result<(), BadMove> {
        let mut runners = Vec::new();
        let mut captives = Vec::new();
        for &index in creatures {
            if self.can_act(index) && self.speed(index) > 0 {
                runners.push(self.label(index));
            } else {
                captives.push(self.label(index));
            }
        }
        self.retreat(&runners, Retreat::Fled)?;
        self.retreat(&captives, Retreat::Yielded)
    }

    /// Returns whether a creature is one of the story's people other than its leader, and is alone,
    /// nearly dead and able to see that.
    fn is_cornered_lieutenant(&self, index: usize) -> bool {
        let foe = self.fighter(index).foe.as_ref();
        self.is_failing(index)
            && foe.is_some_and(|foe| foe.person(self.dungeon).is_some())
            && self.standing_leader().is_none()
            && self.enemies_of_party() == [index]
            && self.wits(index) == Wits::Cunning
    }

    /// Returns whether an enemy of the party has waited long enough for a way to get at it.
    pub(super) fn is_out_of_patience(&self, index: usize) -> bool {
        !self.fighter(index).is_on_party_side() && self.quiet_rounds() > PATIENT_ROUNDS
    }

    /// Returns how many rounds have begun since anybody was last hurt.
    fn quiet_rounds(&self) -> u32 {
        self.fight.round.saturating_sub(self.fight.last_harm_round)
    }
}
