//! Surprise. Those who did not see a fight coming roll Initiative with Disadvantage.

use serde::{Deserialize, Serialize};

use super::{BadMove, Battle, Happening};
use crate::model::roll::Die;
use crate::util::grouping::grouped;

/// The side that did not see a fight coming.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Surprised {
    Party,
    Foes,
}

impl Battle<'_> {
    /// Surprises whoever the start of a fight catches out: a quarry that has been lured, or a party
    /// that has seen none of its foes.
    pub(super) fn spring_surprise(&mut self, die: &mut impl Die) -> Result<(), BadMove> {
        let foes = self.enemies_of_party();
        let side = if self.is_on_lured_ground() && self.standing_leader().is_some() {
            Surprised::Foes
        } else if foes.iter().all(|&foe| self.fighter(foe).is_hidden()) {
            Surprised::Party
        } else {
            return Ok(());
        };
        if self.can_surprise(side) {
            self.surprise(side, die)?;
        }
        Ok(())
    }

    /// Returns whether no turn has been taken, and anybody on a side has yet to be surprised.
    pub fn can_surprise(&self, side: Surprised) -> bool {
        self.fight.round == 0 && !self.open_to_surprise(side).is_empty()
    }

    /// Returns those on a side who could be surprised. One who lies in wait never is, and a guest's
    /// player rolls its Initiative.
    fn open_to_surprise(&self, side: Surprised) -> Vec<usize> {
        let mut open: Vec<usize> = self.everyone().collect();
        open.retain(|&index| {
            let fighter = self.fighter(index);
            fighter.is_on_party_side() == (side == Surprised::Party)
                && !fighter.is_surprised
                && !self.is_guest(index)
                && self.is_in_view(index)
        });
        open
    }

    /// Has a side roll Initiative again, and keep the worse roll. Creatures of one kind roll together.
    pub(super) fn surprise(&mut self, side: Surprised, die: &mut impl Die) -> Result<(), BadMove> {
        if !self.can_surprise(side) {
            return Err(BadMove::NoLongerPossible);
        }
        let surprised = self.open_to_surprise(side);
        for alike in grouped(surprised, |&index| self.fighter(index).name.clone()) {
            let bonus = match self.character(alike[0]) {
                Some(character) => character.figures.initiative,
                None => self.block(alike[0]).map_or(0, |block| block.initiative),
            };
            let second_roll = die(20) as i32 + i32::from(bonus);
            for index in alike {
                let fighter = &mut self.fight.fighters[index];
                fighter.initiative = fighter.initiative.min(second_roll);
                fighter.is_surprised = true;
            }
        }
        self.fight.sort_by_initiative();
        self.tell(Happening::Surprised { side });
        Ok(())
    }
}
