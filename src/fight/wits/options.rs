//! Lists the few things that a player can pick in a turn, and carries one out. The token walks to
//! wherever that takes it.

use serde::{Deserialize, Serialize};

use super::aid::heals;
use super::appraisal::StrikePlan;
use super::vantage::Outlook;
use crate::fight::sight::NEXT_TO;
use crate::fight::{ActionKind, BadMove, Battle, CombatAction, PieceKey, Stunt, Wounds};
use crate::model::character::{ActionTarget, Knack, Resource};
use crate::model::effect::Check;
use crate::model::roll::Die;

/// A player is offered no more options than this, and no more targets for each.
const MOST_OPTIONS: usize = 8;
const MOST_TARGETS: usize = 5;

/// One kind of thing that a player can do in a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tactic {
    /// The action of the character's class that has this id.
    Action(u8),
    Piece(PieceKey),
    /// A healing potion, for the character or a friend.
    Potion,
    /// The leader's weakness, which the party has learnt.
    Weakness,
    /// An escape from a hold, or from flames.
    BreakFree,
    /// A Dash at foes who are out of reach.
    Advance,
    /// A Disengage that takes a Bonus Action, and a walk out of reach.
    SlipAway,
    Dodge,
    EndTurn,
}

/// A tactic that is open to a character now, and whom it can be used on.
#[derive(Debug, Clone, PartialEq)]
pub struct TurnOption {
    pub tactic: Tactic,
    /// The name of the action, the piece or the potion. Any other tactic has none.
    pub name: String,
    /// Whether it leaves the character's action unspent, as a Bonus Action does.
    pub keeps_action: bool,
    /// How often it can still be used, if there is a limit.
    pub uses_left: Option<u8>,
    /// Whether those uses are spell slots, which other spells spend too.
    pub spends_slot: bool,
    /// Its sensible targets, the best first. It is empty if it needs none.
    pub targets: Vec<TurnTarget>,
    /// How the piece would be used, if the tactic is to use one.
    pub stunt: Option<Stunt>,
    /// The check that the character must pass, as it must to hide.
    pub check: Option<Check>,
}

/// Somebody on whom a tactic can be used.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TurnTarget {
    pub label: String,
    /// The labels of all whom it would catch, which for an area may include friends.
    pub caught: Vec<String>,
    pub has_sneak_attack: bool,
    /// Whether getting at it would give a foe an Opportunity Attack.
    pub draws_attack: bool,
}

impl TurnOption {
    fn bare(tactic: Tactic) -> Self {
        Self {
            tactic,
            name: String::new(),
            keeps_action: false,
            uses_left: None,
            spends_slot: false,
            targets: Vec::new(),
            stunt: None,
            check: None,
        }
    }
}

impl Battle<'_> {
    /// Returns what the character whose turn it is can pick. The last is to Dodge, or to end the turn
    /// if its action is spent. It is empty in a creature's turn.
    pub fn turn_options(&self) -> Vec<TurnOption> {
        let acting = self.fight.acting_index();
        let Some(index) = acting.filter(|&index| self.fighter(index).is_character()) else {
            return Vec::new();
        };
        let mut options = self.all_options(index);
        if options.len() > MOST_OPTIONS {
            options.drain(MOST_OPTIONS - 1..options.len() - 1);
        }
        options
    }

    /// Returns every option of a character, the most telling first.
    fn all_options(&self, index: usize) -> Vec<TurnOption> {
        let has_action = self.has_action(index);
        let mut options = Vec::from_iter(self.weakness_option(index));
        if has_action && self.can_break_free(index) {
            options.push(TurnOption::bare(Tactic::BreakFree));
        }

        let actions = self.actions(index);
        let outlook = self.outlook(index, self.temper(index, &actions));
        let mut can_attack = false;
        for action in actions.iter().filter(|one| self.may_take(index, one)) {
            if let Some(option) = self.action_option(index, &outlook, action) {
                can_attack |= action.target == ActionTarget::Foe;
                options.push(option);
            }
        }
        if has_action && !can_attack && self.speed(index) > 0 && !outlook.opponents.is_empty() {
            options.push(TurnOption::bare(Tactic::Advance));
        }
        if self.is_engaged(index) && self.way_clear(index, outlook.temper).is_some() {
            options.push(TurnOption {
                keeps_action: true,
                ..TurnOption::bare(Tactic::SlipAway)
            });
        }
        options.extend(self.potion_option(index));
        if has_action {
            options.extend(self.piece_option(index));
            options.push(TurnOption::bare(Tactic::Dodge));
        } else {
            options.push(TurnOption::bare(Tactic::EndTurn));
        }
        options
    }

    fn lone_target(&self, index: usize) -> TurnTarget {
        TurnTarget {
            label: self.label(index),
            caught: vec![self.label(index)],
            ..TurnTarget::default()
        }
    }

    /// Returns the option of using the leader's weakness, if a character can.
    pub fn weakness_option(&self, index: usize) -> Option<TurnOption> {
        let (leader, _) = self.open_weakness(index)?;
        Some(TurnOption {
            targets: vec![self.lone_target(leader)],
            ..TurnOption::bare(Tactic::Weakness)
        })
    }

    /// Returns the option of using a potion, if a character has one and can reach somebody who is
    /// Bloodied or down.
    pub fn potion_option(&self, index: usize) -> Option<TurnOption> {
        let potions = self.potions_to_hand(index);
        let name = potions.first()?.name.clone();
        let mut patients = self.patients();
        patients.retain(|&one| self.is_badly_hurt(one) && self.can_tend(index, one, NEXT_TO));
        patients.truncate(MOST_TARGETS);
        (!patients.is_empty()).then(|| TurnOption {
            name,
            keeps_action: true,
            uses_left: Some(u8::try_from(potions.len()).unwrap_or(u8::MAX)),
            targets: patients.iter().map(|&one| self.lone_target(one)).collect(),
            ..TurnOption::bare(Tactic::Potion)
        })
    }

    fn is_badly_hurt(&self, index: usize) -> bool {
        matches!(self.wounds(index), Some(Wounds::Bloodied | Wounds::Down))
    }

    /// Returns the option of the best use of the furniture, if any would catch a foe.
    fn piece_option(&self, index: usize) -> Option<TurnOption> {
        let mut stunts = self.stunts(index);
        stunts.retain(|stunt| stunt.worth > 0 && !stunt.needs_gm);
        let stunt = stunts.into_iter().min_by_key(|stunt| !stunt.is_showy())?;
        let target = TurnTarget {
            label: stunt.caught.first()?.clone(),
            caught: stunt.caught.clone(),
            ..TurnTarget::default()
        };
        let tactic = Tactic::Piece(stunt.piece);
        Some(TurnOption {
            name: stunt.name.clone(),
            targets: vec![target],
            check: stunt.does.check,
            stunt: Some(stunt),
            ..TurnOption::bare(tactic)
        })
    }

    /// Returns the option of one of a character's actions, or `None` if there is nobody to use it on.
    fn action_option(
        &self,
        index: usize,
        outlook: &Outlook,
        action: &CombatAction,
    ) -> Option<TurnOption> {
        let mut targets = Vec::new();
        if heals(action) {
            let mut patients = self.patients();
            patients.retain(|&patient| self.can_heal(index, action, patient));
            if patients.is_empty() {
                return None;
            }
            if action.target == ActionTarget::Ally {
                targets.extend(patients.iter().map(|&one| self.lone_target(one)));
            }
        } else if action.target != ActionTarget::Oneself {
            let mut plans = self.strike_plans(index, outlook, action);
            for plan in &mut plans {
                plan.worth *= self.appeal(index, outlook, plan);
            }
            targets = self.sensible_targets(index, plans);
            if targets.is_empty() {
                return None;
            }
        }
        targets.truncate(MOST_TARGETS);
        let resources = &self.character(index)?.resources;
        Some(TurnOption {
            name: action.name.clone(),
            keeps_action: action.kind != ActionKind::Action,
            uses_left: action.spends.map(|needed| resources.uses_left(needed)),
            spends_slot: action.spends.and_then(Resource::slot_level).is_some(),
            targets,
            check: action.effects().find_map(|effect| effect.check),
            ..TurnOption::bare(Tactic::Action(action.id))
        })
    }

    /// Returns the targets of some plans, the best first. A plan is left out if it would do the party
    /// more harm than good, or would catch the same fighters as a better one.
    fn sensible_targets(&self, index: usize, mut plans: Vec<StrikePlan>) -> Vec<TurnTarget> {
        plans.retain(|plan| plan.worth >= 0.0 && !plan.caught.is_empty());
        plans.sort_by(|one, other| {
            let by_exposure = one.vantage.leaves_melee.cmp(&other.vantage.leaves_melee);
            by_exposure.then(other.worth.total_cmp(&one.worth))
        });
        let mut targets: Vec<TurnTarget> = Vec::new();
        for mut plan in plans {
            plan.caught.sort_unstable();
            let caught: Vec<String> = plan.caught.iter().map(|&one| self.label(one)).collect();
            if targets.iter().all(|known| known.caught != caught) {
                targets.push(TurnTarget {
                    label: self.label(plan.target),
                    caught,
                    has_sneak_attack: plan.action.sneak_attack.is_some()
                        && self.is_open_to_sneak_attack(index, plan.target),
                    draws_attack: plan.vantage.leaves_melee && !self.slips_away(index),
                });
            }
        }
        targets
    }

    /// Carries out a tactic on the fighter labelled `target`, or else on its best target. It refuses
    /// whatever is not on offer, whoever asks.
    pub(in crate::fight) fn use_tactic(
        &mut self,
        index: usize,
        tactic: Tactic,
        target: Option<&String>,
        die: &mut impl Die,
    ) -> Result<(), BadMove> {
        if !self.has_turn(index) {
            return Err(BadMove::OutOfTurn);
        }
        let mut label = None;
        if tactic != Tactic::EndTurn {
            let mut options = self.all_options(index).into_iter();
            let option = options.find(|option| option.tactic == tactic);
            let targets = option.ok_or(BadMove::NoLongerPossible)?.targets;
            let mut labels = targets.into_iter().map(|one| one.label);
            label = match target {
                Some(wanted) => Some(
                    labels
                        .find(|one| one == wanted)
                        .ok_or(BadMove::OutOfReach)?,
                ),
                None => labels.next(),
            };
        }
        let target = match &label {
            Some(label) => self.index_of(label)?,
            None => index,
        };
        match tactic {
            Tactic::Action(id) => self.use_action(index, id, target, die),
            Tactic::Piece(piece) => self.use_piece(index, piece, label.as_ref(), die),
            Tactic::Potion => {
                self.walk_to_friend(index, target, NEXT_TO);
                self.give_potion(index, target, die)
            }
            Tactic::Weakness => self.use_weakness(index, die),
            Tactic::BreakFree => self.break_free(index, die),
            Tactic::Advance => self.advance(index, die),
            Tactic::SlipAway => {
                self.get_clear(index);
                Ok(())
            }
            Tactic::Dodge => {
                self.stand_on_guard(index);
                Ok(())
            }
            Tactic::EndTurn => {
                self.hide_if_it_is_free(index, die);
                self.close_turn(die)
            }
        }
    }

    /// Plays the action with this id on a target, from the best square that reaches it.
    fn use_action(
        &mut self,
        index: usize,
        id: u8,
        target: usize,
        die: &mut impl Die,
    ) -> Result<(), BadMove> {
        let actions = self.actions(index);
        let action = actions.iter().find(|action| action.id == id);
        let action = action.ok_or(BadMove::NoLongerPossible)?;
        if !self.are_opposed(index, target) {
            self.act_on_friend(index, action, target, die);
            return Ok(());
        }
        let temper = self.temper(index, &actions);
        let plans = self.strike_plans(index, &self.outlook(index, temper), action);
        let plan = plans.iter().find(|plan| plan.target == target);
        self.carry_out_strike(index, temper, plan.ok_or(BadMove::OutOfReach)?, die);
        Ok(())
    }

    /// Has a rogue hide with a Bonus Action that would otherwise be lost. That is never the wrong
    /// thing to do, so it is not worth a player's press.
    fn hide_if_it_is_free(&mut self, index: usize, die: &mut impl Die) {
        for action in self.actions(index) {
            if action.knack == Some(Knack::CunningAction) && self.may_take(index, &action) {
                self.act_on_friend(index, &action, index, die);
                return;
            }
        }
    }

    /// Returns whether enough is left of a character's turn to ask its player again: an action, Action
    /// Surge with a foe at hand, or a way to heal somebody who is failing.
    pub(super) fn has_more_to_choose(&self, index: usize) -> bool {
        if self.is_won() || !self.can_act(index) {
            return false;
        }
        if self.has_action(index) {
            return true;
        }
        let mut patients = self.patients();
        patients.retain(|&patient| self.is_failing(patient));
        let mut actions = self.actions(index);
        actions.retain(|action| self.may_take(index, action));
        for action in &actions {
            let can_surge = action.knack == Some(Knack::ExtraAction) && self.has_foe_at_hand(index);
            let is_helped = |&patient: &usize| self.can_heal(index, action, patient);
            if can_surge || (heals(action) && patients.iter().any(is_helped)) {
                return true;
            }
        }
        !self.potions_to_hand(index).is_empty()
            && patients
                .iter()
                .any(|&one| self.can_tend(index, one, NEXT_TO))
    }
}
