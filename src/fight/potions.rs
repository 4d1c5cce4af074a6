//! Drinks a healing potion in a fight, or gives one to a friend. Either takes a Bonus Action.

use super::{BadMove, Battle, Happening};
use crate::model::character::{Potion, potions_for, take_potion};
use crate::model::effect::Effect;
use crate::model::resolve::Source;
use crate::model::roll::Die;

impl Battle<'_> {
    /// Returns a fighter's index in `party`, or `None` for a creature or a guest.
    fn place_in_party(&self, index: usize) -> Option<usize> {
        let id = self.fighter(index).character?;
        self.party.iter().position(|character| character.id == id)
    }

    /// Returns the potions that a fighter could use now. There are none once its Bonus Action is spent.
    pub(super) fn potions_to_hand(&self, index: usize) -> Vec<Potion> {
        let is_free = self.can_act(index) && !self.fighter(index).spent.bonus_action;
        match self.place_in_party(index) {
            Some(place) if is_free => potions_for(&self.party, place),
            _ => Vec::new(),
        }
    }

    /// Heals a `patient` with the weakest potion that a fighter may use. It must be in reach already.
    pub(super) fn give_potion(
        &mut self,
        index: usize,
        patient: usize,
        die: &mut impl Die,
    ) -> Result<(), BadMove> {
        let place = self.place_in_party(index);
        let potion = place.and_then(|place| take_potion(&mut self.party, place));
        let potion = potion.ok_or(BadMove::NoLongerPossible)?;
        self.fight.fighters[index].spent.bonus_action = true;

        let effect = Effect {
            healing: Some(potion.healing),
            ..Effect::default()
        };
        let cause = self.cause(index);
        let played = self.play_effect(cause, &effect, &Source::default(), &[patient], die);
        self.tell(Happening::Acted {
            who: self.label(index),
            action: potion.name.clone(),
            check: None,
            blows: played.blows,
        });
        self.potions_drunk.push(potion);
        Ok(())
    }
}
