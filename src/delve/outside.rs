//! Outside the entrance, where a party that has fled or been thrown out can rest and try again.

use super::Referee;
use super::scene::{Choice, Offer};
use super::state::{Attempt, Stage};
use crate::content::Phrase;
use crate::output::key::Line;

/// A party that is beaten when it has been in no more rooms than this gets a second chance, once.
const ROOMS_OF_GRACE: usize = 2;

impl Referee<'_> {
    pub(super) fn is_outside(&self) -> bool {
        self.delve.stage == Stage::Outside
    }

    /// Takes the party out of the first room, and tells of that with a `phrase`.
    pub(super) fn step_out(&mut self, phrase: Phrase) {
        self.say(phrase, "");
        self.delve.stage = Stage::Outside;
        self.turn_page();
    }

    pub(super) fn go_in(&mut self) {
        self.delve.stage = Stage::Exploring;
        self.say(Phrase::GoneInAgain, "");
        self.enter(self.entrance());
        self.describe_room(false);
    }

    pub(super) fn offer_outside(&self, prompt: &mut Vec<Line>) -> Vec<Offer> {
        let mut offers = self.offer_pauses();
        offers.push(Offer::new(Choice::GoIn, "Go back in"));
        offers.extend(self.offer_leaving());
        prompt.push(self.job_line());
        if self.has_old_foe() {
            prompt.push(Line::of(self.wording(Phrase::GuardWillDrop, "", "")));
        }
        prompt.extend(self.pressures());
        offers
    }

    /// Ends the delve of a party that has all fallen. If that has happened almost at the door, and for
    /// the first time, the survivors come round outside instead.
    pub(super) fn be_beaten(&mut self) {
        for character in &mut self.delve.party {
            character.health.stabilise();
        }
        let is_spared = self.delve.visited.len() <= ROOMS_OF_GRACE
            && self.delve.party.iter().any(|one| !one.is_dead())
            && self.delve.tried.insert(Attempt::ThrownOut);
        if !is_spared {
            return self.lose(Phrase::Defeated);
        }
        for character in &mut self.delve.party {
            character.health.heal(1);
        }
        self.enter(self.entrance());
        self.step_out(Phrase::ThrownOut);
        self.tend_the_fallen();
    }
}
