//! Plays turns with no GM: a creature's or a companion's whole turn, or the one thing that a player
//! has picked.
//!
//! A turn is a few steps, each of which spends a part of it, so it cannot loop. Whoever is played
//! here never walks out of a foe's reach to attack unless a rule lets it slip away.

mod aid;
mod appraisal;
mod deeds;
mod nerve;
mod options;
mod ploys;
mod temper;
mod vantage;

pub use self::options::{Tactic, TurnOption, TurnTarget};
use super::{ActionKind, BadMove, Battle, CombatAction, Command, LogEntry};
use crate::model::roll::Die;

/// No turn takes more steps than this. The longest is a death save that wakes a fighter, a Bonus
/// Action, an action, Action Surge and another action.
const MOST_STEPS: usize = 6;
/// A fight whose danger is below this can be left to the bot.
const TRIFLING_DANGER: f32 = 0.12;

impl Battle<'_> {
    /// Plays the whole turn of whoever has it and passes it on, or begins the first turn if nobody
    /// has. Returns what the players saw of that.
    pub fn play_turn(&mut self, die: &mut impl Die) -> Result<Vec<LogEntry>, BadMove> {
        let command = match self.fight.turn.clone() {
            Some(who) => Command::PlayTurn { who },
            None => Command::NextTurn,
        };
        let step = self.fight.steps;
        self.perform(&command, die)?;
        Ok(self.seen_since(step))
    }

    /// Carries out one of [`Self::turn_options`] on a `target`, or with none on the best. It ends the
    /// turn if nothing worthwhile is left of it, and returns what the players saw.
    pub fn choose(
        &mut self,
        tactic: Tactic,
        target: Option<&str>,
        die: &mut impl Die,
    ) -> Result<Vec<LogEntry>, BadMove> {
        let who = self.fight.turn.clone().ok_or(BadMove::OutOfTurn)?;
        let command = |tactic, target: Option<&str>| Command::Choose {
            who: who.clone(),
            tactic,
            target: target.map(str::to_owned),
        };
        let step = self.fight.steps;
        self.perform(&command(tactic, target), die)?;
        if tactic != Tactic::EndTurn && !self.has_more_to_choose(self.index_of(&who)?) {
            self.perform(&command(Tactic::EndTurn, None), die)?;
        }
        Ok(self.seen_since(step))
    }

    /// Has everyone make the Opportunity Attacks that they have been left. Returns what the players saw.
    pub fn take_opportunities(&mut self, die: &mut impl Die) -> Result<Vec<LogEntry>, BadMove> {
        let step = self.fight.steps;
        while let Some(index) = self.everyone().find(|&one| self.opportunity(one).is_some()) {
            let who = self.label(index);
            self.perform(&Command::OpportunityAttack { who }, die)?;
        }
        Ok(self.seen_since(step))
    }

    /// Returns the log's public entries that came after the command with this number.
    fn seen_since(&self, step: u32) -> Vec<LogEntry> {
        let entries = self.fight.log.iter();
        let seen = entries.filter(|entry| entry.step > step && !entry.is_secret);
        seen.cloned().collect()
    }

    /// Returns whether it is the turn of a character who can act and knows of a foe. Any other turn
    /// has nothing in it for a player to decide.
    pub fn has_choice(&self) -> bool {
        self.fight.acting_index().is_some_and(|index| {
            self.character(index).is_some()
                && self.can_act(index)
                && !self.opponents(index).is_empty()
        })
    }

    /// Returns whether no character is left standing.
    pub fn is_lost(&self) -> bool {
        let is_hope = |index| self.fighter(index).is_character() && self.is_standing(index);
        !self.everyone().any(is_hope)
    }

    /// Returns whether nobody is dying, and the foes who are left can do the party little harm.
    pub fn is_as_good_as_won(&self) -> bool {
        let is_anyone_dying = self.everyone().any(|index| self.is_dying(index));
        !is_anyone_dying && self.fight.help.is_empty() && self.danger() < TRIFLING_DANGER
    }

    /// Returns everyone who stands against the party, whether it knows of them or not.
    pub(super) fn enemies_of_party(&self) -> Vec<usize> {
        let is_enemy =
            |&index: &usize| !self.fighter(index).is_on_party_side() && self.is_standing(index);
        self.everyone().filter(is_enemy).collect()
    }

    /// Plays what is left of a fighter's turn by its wits, and passes the turn on.
    pub(super) fn play_rest_of_turn(
        &mut self,
        who: &str,
        die: &mut impl Die,
    ) -> Result<(), BadMove> {
        let index = self.index_of(who)?;
        if !self.has_turn(index) {
            return Err(BadMove::OutOfTurn);
        }
        self.heed_nerve(index)?;
        for _ in 0..MOST_STEPS {
            // A step may draw others into the fight, which changes every index.
            let has_stepped = self.take_next_step(self.index_of(who)?, die)?;
            self.heed_collapse()?;
            if !has_stepped {
                break;
            }
        }
        self.close_turn(die)
    }

    /// Does the most pressing thing that a fighter has left of its turn. Returns false if there is
    /// nothing.
    fn take_next_step(&mut self, index: usize, die: &mut impl Die) -> Result<bool, BadMove> {
        if self.owes_death_save(index) {
            self.make_death_save(index, None, die)?;
            return Ok(true);
        }
        if !self.can_act(index) || self.is_guest(index) {
            return Ok(false);
        }
        let actions = self.playable_actions(index);
        if self.give_aid(index, &actions, die)? {
            return Ok(true);
        }
        if self.is_won() || self.is_lost() {
            return Ok(false);
        }
        if self.use_knack(index, &actions, die) {
            return Ok(true);
        }
        if self.has_action(index) {
            self.take_main_action(index, &actions, die)?;
            return Ok(true);
        }
        Ok(self.strike_if_able(index, &actions, ActionKind::BonusAction, die))
    }

    /// Returns the actions that a fighter may take now. Where there is no GM, they are without any
    /// attack or save that would need one.
    fn playable_actions(&self, index: usize) -> Vec<CombatAction> {
        let mut actions = self.actions(index);
        actions.retain(|action| self.may_take(index, action) && !action.needs_gm_to_aim());
        if self.dungeon.options.wishes.data_only && !self.fighter(index).is_character() {
            for action in &mut actions {
                for choices in &mut action.steps {
                    choices.retain(|strike| !strike.effect.needs_gm);
                }
                action.steps.retain(|choices| !choices.is_empty());
            }
            actions.retain(|action| !action.steps.is_empty());
        }
        actions
    }

    /// Has a character fall back if it should, and each creature that has a legendary action take one.
    /// Then it passes the turn on.
    fn close_turn(&mut self, die: &mut impl Die) -> Result<(), BadMove> {
        if let Some(acting) = self.fight.acting_index() {
            self.fall_back(acting);
        }
        for index in self.enemies_of_party() {
            if self.legendary_left(index) > 0 {
                let actions = self.playable_actions(index);
                self.strike_if_able(index, &actions, ActionKind::Legendary, die);
            }
        }
        self.next_turn(die);
        Ok(())
    }
}
