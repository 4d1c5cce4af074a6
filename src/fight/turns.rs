//! Passes the turn on, and plays what happens as a turn starts and ends.

use super::state::{Affliction, TurnMoment, TurnSpent};
use super::{BadMove, Battle, Happening};
use crate::model::creature::UseLimit;
use crate::model::effect::{Condition, Damage, DamageType, Effect};
use crate::model::resolve::{D20Roll, Edge, TestResult, roll_save};
use crate::model::roll::Die;

/// The damage that a burning fighter takes as its turn starts.
const BURNING_DICE: &str = "1d4";

impl Battle<'_> {
    /// Ends the turn that is under way, and begins that of the next fighter who gets one. After the
    /// last, a new round begins.
    pub(super) fn next_turn(&mut self, die: &mut impl Die) {
        if let Some(index) = self.fight.acting_index() {
            self.end_turn(index, die);
        }
        self.fight.turn = None;
        self.fight.turn_serial += 1;
        if self.fight.round > 0 && self.begin_next_turn(die) {
            return;
        }
        self.fight.round += 1;
        self.fight.acted.clear();
        let last_round = self.fight.round - 1;
        self.fight.log.retain(|entry| entry.round >= last_round);
        self.let_help_arrive(die);
        self.begin_next_turn(die);
    }

    /// Gives the turn to the first fighter who is still to have one in this round. Returns false if
    /// nobody is. Time passes for those who are skipped, so that what they caused runs out.
    fn begin_next_turn(&mut self, die: &mut impl Die) -> bool {
        for index in self.everyone() {
            let label = self.label(index);
            if self.fight.acted.contains(&label) {
                continue;
            }
            self.fight.acted.push(label.clone());
            self.count_down(index, TurnMoment::Start);
            if self.gets_turn(index) {
                self.fight.turn = Some(label);
                self.start_turn(index, die);
            }
            // Fire may have felled a creature before it could act.
            if self.gets_turn(index) {
                return true;
            }
            self.fight.turn = None;
            self.count_down(index, TurnMoment::End);
        }
        false
    }

    fn gets_turn(&self, index: usize) -> bool {
        self.is_standing(index) || self.is_dying(index)
    }

    /// Hands the turn back to whoever had it before. What has been done since stays done.
    pub(super) fn previous_turn(&mut self) {
        self.fight.turn_serial += 1;
        if let Some(turn) = self.fight.turn.take() {
            self.fight.acted.retain(|label| *label != turn);
        }
        if self.give_turn_to_last_who_acted() || self.fight.round == 0 {
            return;
        }
        self.fight.round -= 1;
        if self.fight.round > 0 {
            self.fight.acted = self.everyone().map(|index| self.label(index)).collect();
            self.give_turn_to_last_who_acted();
        }
    }

    /// Gives the turn to the latest of those who have acted and can still take one. Returns false
    /// if there is nobody.
    fn give_turn_to_last_who_acted(&mut self) -> bool {
        while let Some(label) = self.fight.acted.last() {
            let index = self.fight.index_of(label);
            if index.is_some_and(|index| self.gets_turn(index)) {
                self.fight.turn = Some(label.clone());
                return true;
            }
            self.fight.acted.pop();
        }
        false
    }

    fn start_turn(&mut self, index: usize, die: &mut impl Die) {
        let fighter = &mut self.fight.fighters[index];
        fighter.spent = TurnSpent::default();
        fighter.is_dodging = false;
        if fighter.is_burning {
            self.burn(index, die);
        }
        self.recharge(index, die);
    }

    fn burn(&mut self, index: usize, die: &mut impl Die) {
        let flames = Effect {
            damage: vec![Damage {
                dice: BURNING_DICE.parse().expect("these are dice"),
                kind: Some(DamageType::Fire),
            }],
            ..Effect::default()
        };
        self.suffer(index, &flames, |blow| Happening::Burned { blow }, die);
    }

    /// Gives a creature back its legendary actions, and rolls for each action that recharges.
    fn recharge(&mut self, index: usize, die: &mut impl Die) {
        let Some(block) = self.block(index) else {
            return;
        };
        let mut recharged = Vec::new();
        if let Some(foe) = &mut self.fight.fighters[index].foe {
            foe.legendary_spent = 0;
            for (id, rule) in (0..=u8::MAX).zip(block.rules()) {
                if !foe.uses.contains_key(&id) {
                    continue;
                }
                match rule.data().limit {
                    Some(UseLimit::Recharge(least)) if die(6) >= least.into() => {
                        foe.uses.remove(&id);
                        recharged.push(rule.data().name.clone());
                    }
                    Some(UseLimit::OncePerRound) => _ = foe.uses.remove(&id),
                    _ => {}
                }
            }
        }
        for action in recharged {
            let who = self.label(index);
            self.whisper(Happening::Recharged { who, action });
        }
    }

    /// Rolls the saves that a fighter repeats, and counts its turn's end on every timer.
    fn end_turn(&mut self, index: usize, die: &mut impl Die) {
        for affliction in self.fighter(index).afflictions.clone() {
            if let Some(save) = affliction.save
                && self.is_standing(index)
            {
                let test = roll_save(save, &self.as_target(index), die);
                if affliction.deepens_to_sleep && !test.passed {
                    self.fall_asleep(index, &affliction);
                } else {
                    self.try_to_end(index, &affliction, Some(test));
                }
            }
        }
        self.count_down(index, TurnMoment::End);
        self.close_old_openings(index);
    }

    /// Makes one of a fighter's afflictions leave it Unconscious, with no more saves.
    fn fall_asleep(&mut self, index: usize, drowsiness: &Affliction) {
        let mut afflictions = self.fight.fighters[index].afflictions.iter_mut();
        if let Some(affliction) = afflictions.find(|other| **other == *drowsiness) {
            affliction.conditions.push(Condition::Unconscious);
            affliction.save = None;
        }
        self.conditions_mut(index)
            .extend([Condition::Unconscious, Condition::Prone]);
        let who = self.label(index);
        self.tell_of(index, Happening::FellAsleep { who });
    }

    /// Ends an affliction unless its `test` failed, and logs the attempt.
    fn try_to_end(&mut self, index: usize, affliction: &Affliction, test: Option<TestResult>) {
        if test.is_none_or(|test| test.passed) {
            self.end_afflictions(index, |other| other == affliction);
        }
        let recovery = Happening::Recovery {
            who: self.label(index),
            conditions: affliction.conditions.clone(),
            test,
        };
        self.tell_of(index, recovery);
    }

    /// Counts one moment of a fighter's turn on every timer that waits for it, and ends the
    /// afflictions whose time is up.
    fn count_down(&mut self, whose: usize, moment: TurnMoment) {
        let label = self.label(whose);
        for index in self.everyone() {
            for affliction in &mut self.fight.fighters[index].afflictions {
                if let Some(timer) = &mut affliction.timer
                    && timer.whose == label
                    && timer.moment == moment
                {
                    timer.left = timer.left.saturating_sub(1);
                }
            }
            let conditions = self.end_afflictions(index, |affliction| {
                affliction
                    .timer
                    .as_ref()
                    .is_some_and(|timer| timer.left == 0)
            });
            if !conditions.is_empty() && self.is_standing(index) {
                let recovery = Happening::Recovery {
                    who: self.label(index),
                    conditions,
                    test: None,
                };
                self.tell_of(index, recovery);
            }
        }
    }

    /// Returns whether a fighter is burning or held, in a way that its action can end.
    pub fn can_break_free(&self, index: usize) -> bool {
        self.fighter(index).is_burning || self.escapable(index).is_some()
    }

    fn escapable(&self, index: usize) -> Option<&Affliction> {
        let mut afflictions = self.fighter(index).afflictions.iter();
        afflictions.find(|affliction| affliction.ends_by_action || !affliction.escape.is_empty())
    }

    /// Spends a fighter's action on escaping, by the check at which it has the best odds. One who is
    /// only burning drops and rolls, which leaves it Prone.
    pub(super) fn break_free(&mut self, index: usize, die: &mut impl Die) -> Result<(), BadMove> {
        if let Some(affliction) = self.escapable(index).cloned() {
            let checks = affliction.escape.iter();
            let best = checks.min_by_key(|check| {
                i32::from(check.dc) - i32::from(self.check_bonus(index, check.kind))
            });
            let test = best.map(|check| {
                let roll = D20Roll::new(self.check_bonus(index, check.kind), Edge::NONE, die);
                TestResult::against(check.dc, roll)
            });
            self.try_to_end(index, &affliction, test);
        } else if self.fighter(index).is_burning {
            self.fight.fighters[index].is_burning = false;
            self.conditions_mut(index).insert(Condition::Prone);
            let who = self.label(index);
            self.tell_of(index, Happening::Doused { who });
        } else {
            return Err(BadMove::NoLongerPossible);
        }
        self.fight.fighters[index].spent.action = true;
        Ok(())
    }

    /// Returns whether a fighter is dying, and has yet to make this turn's death save.
    pub fn owes_death_save(&self, index: usize) -> bool {
        self.is_dying(index) && !self.fighter(index).spent.action
    }

    /// Rolls a death save, or counts the face that was rolled `at_the_table`.
    pub(super) fn make_death_save(
        &mut self,
        index: usize,
        at_the_table: Option<u32>,
        die: &mut impl Die,
    ) -> Result<(), BadMove> {
        let face = at_the_table.unwrap_or_else(|| die(20));
        let character = self.character_mut(index);
        let result = character.and_then(|character| character.health.make_death_save(face));
        let result = result.ok_or(BadMove::NoLongerPossible)?;
        // One who wakes on a 20 has the rest of the turn.
        self.fight.fighters[index].spent.action = !self.is_standing(index);
        let who = self.label(index);
        let roll = at_the_table.is_none().then_some(face);
        self.tell(Happening::DeathSave { who, result, roll });
        Ok(())
    }
}
