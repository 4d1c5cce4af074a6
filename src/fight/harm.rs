//! Applies damage, healing and conditions to fighters.

use super::ground::Footing;
use super::state::{Affliction, Timer, TurnMoment};
use super::{BadMove, Battle, Blow, Happening, Wounds};
use crate::model::character::{Health, Knack};
use crate::model::effect::{Condition, DamageType, Effect, Expiry, Movement, MovementKind, Rider};
use crate::model::resolve::{Impact, Source, Target, resolve};
use crate::model::roll::Die;
use crate::model::rules::FEET_PER_SQUARE;
use crate::util::geometry::{Rect, square};

const ROUNDS_IN_A_MINUTE: u32 = 10;
/// The DC to keep Concentration is half the damage, within these bounds.
const LEAST_CONCENTRATION_DC: u32 = 10;
const MOST_CONCENTRATION_DC: u32 = 30;

/// A change of hit points that somebody typed or pressed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HpChange {
    /// Damage, which meets a creature's defences if it has a type.
    Damage(u16, Option<DamageType>),
    /// Healing, which is a user's own word and so raises even the dead.
    Healing(u16),
    Temporary(u16),
}

impl HpChange {
    /// Makes this change to a character's health.
    pub fn apply_to(self, health: &mut Health) {
        match self {
            Self::Damage(amount, _) => health.take_damage(amount.into(), false),
            Self::Healing(amount) => health.set_hp(health.hp.saturating_add(amount)),
            Self::Temporary(amount) => health.gain_temp_hp(amount),
        }
    }
}

/// Where an effect came from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cause {
    /// The index of the fighter who brought it about.
    pub fighter: usize,
    /// The space from which it pushes, and to which it pulls.
    pub origin: Rect,
    /// The rule of a class that comes with it.
    pub knack: Option<Knack>,
}

/// Returns a target of whom nothing is known. It fails every save, so that what is rolled is what a
/// failure would bring.
pub(super) fn unknown_target() -> Target<'static> {
    Target {
        saves: [i8::MIN; 6],
        ..Target::default()
    }
}

impl<'a> Battle<'a> {
    /// Returns the cause of an effect that comes from a fighter itself.
    pub(super) fn cause(&self, index: usize) -> Cause {
        Cause {
            fighter: index,
            origin: self.fighter(index).rect(),
            knack: None,
        }
    }

    /// Plays on a fighter an effect that nobody aimed, and logs what `happening` makes of the blow.
    pub(super) fn suffer(
        &mut self,
        index: usize,
        effect: &Effect,
        happening: impl Fn(Blow) -> Happening,
        die: &mut impl Die,
    ) {
        let target = self.as_target(index);
        for impact in resolve(effect, &Source::default(), &[target], die).impacts {
            let damage = impact.total_damage();
            let blow = self.apply(self.cause(index), Some(index), impact);
            self.tell_of(index, happening(blow));
            self.remind_of_concentration(index, damage);
        }
    }

    /// Returns a fighter's figures and state as a target, leaving out all that depends on the source.
    pub(super) fn as_target(&self, index: usize) -> Target<'a> {
        let mut target = unknown_target();
        if let Some(block) = self.block(index) {
            target = Target::creature(block);
        } else if let Some(character) = self.character(index) {
            target.ac = Some(character.figures.ac);
            target.saves = character.figures.saves;
        }
        target.conditions.extend(self.conditions(index));
        let wounds = self.wounds(index).unwrap_or(Wounds::Unhurt);
        if wounds == Wounds::Down {
            target.conditions.push(Condition::Unconscious);
        }
        target.is_hurt = wounds != Wounds::Unhurt;
        target.is_bloodied = matches!(wounds, Wounds::Bloodied | Wounds::Down);
        target.is_dodging = self.fighter(index).is_dodging && self.can_act(index);
        target
    }

    /// Makes a change of hit points that somebody typed or pressed.
    pub(super) fn change_hp(&mut self, index: usize, change: HpChange) -> Result<(), BadMove> {
        if self.is_guest(index) {
            let name = self.fighter(index).name.clone();
            return Err(BadMove::HpNotKept { name });
        }
        if let HpChange::Damage(amount, kind) = change {
            let taken = match (self.block(index), kind) {
                (Some(block), Some(kind)) => block.damage_taken(amount.into(), kind),
                _ => amount.into(),
            };
            if self.hurt(index, taken, false) {
                let who = self.label(index);
                self.tell_of(index, Happening::WentDown { who });
            }
            self.remind_of_concentration(index, taken);
        } else if let Some(character) = self.character_mut(index) {
            change.apply_to(&mut character.health);
        } else if let Some(foe) = &mut self.fight.fighters[index].foe {
            let was_down = foe.hp == 0;
            match change {
                HpChange::Temporary(amount) => foe.temp_hp = foe.temp_hp.max(amount),
                HpChange::Healing(amount) | HpChange::Damage(amount, _) => {
                    foe.hp = foe.hp.saturating_add(amount).min(foe.most_hp);
                }
            }
            if was_down {
                self.find_room_to_rise(index);
            }
        }
        Ok(())
    }

    /// Moves a creature that is back in the fight aside, if somebody has stepped on its squares.
    pub(super) fn find_room_to_rise(&mut self, index: usize) {
        let fighter = self.fighter(index);
        if fighter.is_on_floor() {
            self.put(
                index,
                self.space_near(fighter.at, fighter.space, Some(index)),
            );
        }
    }

    /// Takes hit points from a fighter, temporary ones first. Returns whether that left it down.
    fn hurt(&mut self, index: usize, amount: u32, is_critical: bool) -> bool {
        let was_down = self.wounds(index) == Some(Wounds::Down);
        if let Some(character) = self.character_mut(index) {
            character.health.take_damage(amount, is_critical);
        } else if let Some(foe) = &mut self.fight.fighters[index].foe {
            let amount = u16::try_from(amount).unwrap_or(u16::MAX);
            let absorbed = amount.min(foe.temp_hp);
            foe.temp_hp -= absorbed;
            foe.hp = foe.hp.saturating_sub(amount - absorbed);
        }
        if amount > 0 {
            self.fight.last_harm_round = self.fight.round;
            self.note_drop(index, self.fighter(index).at);
            self.end_afflictions(index, |affliction| affliction.ends_on_damage);
        }
        let is_felled = !was_down && self.wounds(index) == Some(Wounds::Down);
        if is_felled {
            self.take_out(index);
            self.just_fallen.push(self.label(index));
        }
        is_felled
    }

    /// Ends all that a fighter was keeping up, now that it is down or has given up.
    pub(super) fn take_out(&mut self, index: usize) {
        let fighter = &mut self.fight.fighters[index];
        fighter.is_concentrating = false;
        fighter.is_dodging = false;
        fighter.is_burning = false;
        self.let_go(index);
    }

    /// Logs the save that a fighter must make to keep its Concentration after taking damage.
    pub(super) fn remind_of_concentration(&mut self, index: usize, damage: u32) {
        if damage == 0 || !self.fighter(index).is_concentrating {
            return;
        }
        let due = Happening::ConcentrationDue {
            who: self.label(index),
            dc: (damage / 2).clamp(LEAST_CONCENTRATION_DC, MOST_CONCENTRATION_DC),
        };
        if self.fighter(index).is_character() {
            self.tell(due);
        } else {
            self.whisper(due);
        }
    }

    /// Applies what the resolver says of one target, and returns that for the log. With no target,
    /// or a guest, nothing is applied.
    pub(super) fn apply(
        &mut self,
        cause: Cause,
        target: Option<usize>,
        mut impact: Impact,
    ) -> Blow {
        if let Some(index) = target
            && let Some(attack) = impact.attack
        {
            let marks = attack.hits && cause.knack == Some(Knack::MarksTarget);
            self.fight.fighters[index].is_marked = marks;
            if attack.hits && self.spend_uncanny_dodge(index) {
                for damage in &mut impact.damage {
                    damage.taken /= 2;
                }
            }
        }
        let mut blow = Blow {
            target: target.map(|index| self.label(index)),
            attack: impact.attack,
            save: impact.save.or(impact.rider_saves.first().copied()),
            is_unjudged: target.is_none_or(|index| self.is_guest(index)),
            damage: impact.damage.clone(),
            healing: impact.healing,
            conditions: impact.conditions().collect(),
            ..Blow::default()
        };
        for rider in &impact.riders {
            blow.is_set_alight |= rider.burning;
            blow.is_trapped |= rider.trapped;
            blow.forced_move = blow.forced_move.or(rider.movement.map(|moved| moved.kind));
        }
        let Some(index) = target.filter(|_| !blow.is_unjudged) else {
            blow.save = None;
            return blow;
        };

        blow.is_felling = self.hurt(index, impact.total_damage(), impact.is_critical());
        if let Some(character) = self.character_mut(index) {
            character.health.heal(impact.healing);
        } else if impact.healing > 0 && self.is_standing(index) {
            let healing = HpChange::Healing(u16::try_from(impact.healing).unwrap_or(u16::MAX));
            _ = self.change_hp(index, healing);
        }
        if self.is_standing(index) {
            for rider in &impact.riders {
                self.apply_rider(cause, index, rider);
            }
        }
        blow
    }

    /// Spends a character's reaction on halving the damage of a hit, if its class lets it. Returns
    /// whether it did. A fight does not pause for reactions, so this is the first hit of a round.
    fn spend_uncanny_dodge(&mut self, index: usize) -> bool {
        let can_halve = self.character(index).is_some_and(|character| {
            let mut actions = self.content.actions_of(character).into_iter();
            actions.any(|action| action.knack == Some(Knack::HalveDamage))
        });
        can_halve
            && self.can_act(index)
            && !std::mem::replace(&mut self.fight.fighters[index].spent.reaction, true)
    }

    fn apply_rider(&mut self, cause: Cause, index: usize, rider: &Rider) {
        self.fight.fighters[index].is_burning |= rider.burning;
        if let Some(movement) = rider.movement {
            self.force_move(index, cause.origin, movement);
        }
        self.conditions_mut(index).extend(&rider.conditions);
        // Prone ends when the fighter stands up, whatever becomes of the rest.
        let mut conditions = rider.conditions.clone();
        conditions.retain(|&condition| condition != Condition::Prone);
        if conditions.is_empty() && !rider.trapped {
            return;
        }
        let affliction = Affliction {
            conditions,
            is_trapped: rider.trapped,
            source: self.label(cause.fighter),
            timer: rider
                .lasts
                .and_then(|lasts| self.timer(lasts, cause.fighter, index)),
            save: rider.save.filter(|_| rider.repeats_save),
            escape: rider.escape.clone(),
            ends_by_action: rider.lasts == Some(Expiry::TargetAction),
            ends_on_damage: matches!(cause.knack, Some(Knack::EndsOnDamage | Knack::Sleep)),
            ends_on_attack: false,
            deepens_to_sleep: cause.knack == Some(Knack::Sleep),
        };
        let afflictions = &mut self.fight.fighters[index].afflictions;
        afflictions.retain(|old| {
            old.source != affliction.source || old.conditions != affliction.conditions
        });
        afflictions.push(affliction);
    }

    /// Returns the timer that runs out when `lasts` says, if that depends on turns.
    fn timer(&self, lasts: Expiry, source: usize, target: usize) -> Option<Timer> {
        let (whose, moment, turns) = match lasts {
            Expiry::Minutes(minutes) => {
                let rounds = minutes.0.saturating_mul(ROUNDS_IN_A_MINUTE);
                (source, TurnMoment::Start, rounds)
            }
            Expiry::Rounds(rounds) => (source, TurnMoment::Start, rounds.into()),
            Expiry::TargetTurnStart => (target, TurnMoment::Start, 1),
            Expiry::TargetTurnEnd => (target, TurnMoment::End, 1),
            Expiry::SourceTurnStart => (source, TurnMoment::Start, 1),
            Expiry::SourceTurnEnd => (source, TurnMoment::End, 1),
            Expiry::TargetAction => return None,
        };
        // The end of the turn that is under way is not the end of the next.
        let is_under_way = moment == TurnMoment::End && self.has_turn(whose);
        Some(Timer {
            whose: self.label(whose),
            moment,
            left: turns + u32::from(is_under_way),
        })
    }

    /// Ends those of a fighter's afflictions that `is_over` picks, and returns the conditions that
    /// it is rid of. One that another affliction also gives stays.
    pub(super) fn end_afflictions(
        &mut self,
        index: usize,
        is_over: impl Fn(&Affliction) -> bool,
    ) -> Vec<Condition> {
        let afflictions = &mut self.fight.fighters[index].afflictions;
        let over = afflictions.extract_if(.., |affliction| is_over(affliction));
        let mut ended: Vec<Condition> = over.flat_map(|one| one.conditions).collect();
        ended.retain(|one| {
            afflictions
                .iter()
                .all(|left| !left.conditions.contains(one))
        });
        let conditions = self.conditions_mut(index);
        ended.retain(|condition| conditions.remove(condition));
        ended
    }

    /// Pushes a fighter away from `origin`, or pulls it closer, until something is in the way.
    fn force_move(&mut self, index: usize, origin: Rect, movement: Movement) {
        let away = self.fighter(index).rect().twice_centre() - origin.twice_centre();
        let step = match movement.kind {
            MovementKind::Push => square(away.x.signum(), away.y.signum()),
            MovementKind::Pull => square(-away.x.signum(), -away.y.signum()),
            MovementKind::Fall => return,
        };
        let taken = self.taken_spaces(Some(index), false);
        for _ in 0..i32::from(movement.feet) / FEET_PER_SQUARE {
            let from = self.fighter(index).at;
            let next = self.fighter(index).rect().moved(step);
            let is_open = next.squares().all(|at| {
                let patch = self.ground.at(at);
                patch.footing <= Footing::Difficult && patch.is_known
            });
            if !is_open {
                self.note_drop(index, next.at());
                break;
            }
            let is_at_edge = self.ground.is_edge_between(from, next.at());
            let is_against_ledge = is_at_edge && !self.ground.at(from).is_raised;
            if is_against_ledge || taken.iter().any(|other| other.overlaps(next)) {
                break;
            }
            self.put(index, next.at());
            if is_at_edge {
                self.note_fall_from_ledge(index, from);
                break;
            }
            self.note_landing(index);
        }
    }
}
