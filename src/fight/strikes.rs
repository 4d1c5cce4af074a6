//! Plays a fighter's action: it walks into reach, rolls, and applies what comes of it.

use super::actions::{Strike, legendary_cost, longest_range, usual_range};
use super::harm::{Cause, unknown_target};
use super::sight::NEXT_TO;
use super::state::Affliction;
use super::{ActionKind, BadMove, Battle, Blow, CombatAction, Goal, Happening, Wounds};
use crate::model::character::{ActionTarget, Knack, Resource};
use crate::model::dungeon::StatBlock;
use crate::model::effect::{Circumstance, Condition, Effect, Rider};
use crate::model::resolve::{Edge, Source, Target, TestResult, resolve};
use crate::model::roll::Die;

/// Whom an action is played on.
#[derive(Debug, Clone, PartialEq)]
pub enum Aim {
    /// It is only rolled.
    Nobody,
    /// The fighter with this label, and with an area whoever else is in it. In its own turn, the
    /// one who acts first walks into reach if it can.
    At(String),
    /// Just the fighters with these labels, wherever they stand.
    Chosen(Vec<String>),
}

/// The fighters on whom an action is played, once its user stands where it will.
pub(super) struct Targeting {
    pub targets: Vec<usize>,
    /// Whether there is one target, round whom an area catches others.
    pub is_aimed: bool,
    /// How far the user has just walked at them.
    pub charged_feet: u16,
}

/// What came of playing one effect.
pub(super) struct Played {
    pub check: Option<TestResult>,
    pub blows: Vec<Blow>,
}

impl<'a> Battle<'a> {
    /// Plays the action with this id. It is rolled even if the target is out of reach or the turn is
    /// spent, which is the GM's to judge. `edge` is any Advantage that the fight does not know of.
    pub(super) fn act(
        &mut self,
        index: usize,
        id: u8,
        aim: &Aim,
        edge: Edge,
        die: &mut impl Die,
    ) -> Result<(), BadMove> {
        let mut actions = self.actions(index).into_iter();
        let action = actions.find(|action| action.id == id);
        let action = action.ok_or(BadMove::NoLongerPossible)?;
        if !action.is_ready {
            return Err(BadMove::NotRecharged);
        }
        let mut targets = Vec::new();
        let mut charged_feet = 0;
        match aim {
            Aim::Nobody => {}
            Aim::Chosen(labels) => {
                for label in labels {
                    targets.push(self.index_of(label)?);
                }
            }
            Aim::At(label) => {
                let target = self.index_of(label)?;
                targets.push(target);
                charged_feet = self.close_in(index, &action, target);
            }
        }

        let targeting = Targeting {
            targets,
            is_aimed: matches!(aim, Aim::At(_)),
            charged_feet,
        };
        self.play_action(index, &action, targeting, edge, die);
        Ok(())
    }

    /// Pays for an action, and plays each of its steps from where the fighter stands.
    pub(super) fn play_action(
        &mut self,
        index: usize,
        action: &CombatAction,
        targeting: Targeting,
        edge: Edge,
        die: &mut impl Die,
    ) {
        let Targeting {
            mut targets,
            is_aimed,
            charged_feet,
        } = targeting;
        let mut source = Source {
            charged_feet,
            ..self.as_source(index)
        };
        source.edge = source.edge.and(edge);
        if action.target != ActionTarget::Oneself {
            self.give_oneself_away(index);
        }
        self.pay_for(index, action);
        for choices in &action.steps {
            let feet = targets
                .first()
                .map_or(0, |&one| self.feet_apart(index, one));
            let strike = strike_for(choices, feet);
            if is_aimed && is_left_out(action, strike, feet) {
                continue;
            }
            let mut victims = targets.clone();
            if is_aimed {
                let from = self.fighter(index).rect();
                victims = self.caught_by(index, from, &strike.effect, targets[0]);
            }
            if action.target == ActionTarget::Undead {
                victims.retain(|&victim| self.is_undead(victim));
            }
            self.play_strike(index, action, strike, &source, &victims, die);
            self.play_hazards(die);
            // Only the first blow comes from hiding, from a run-up or with careful aim.
            source = Source {
                edge,
                ..self.as_source(index)
            };
            if is_aimed && action.target == ActionTarget::Foe && !self.is_standing(targets[0]) {
                let Some(next) = self.next_in_reach(index, action) else {
                    break;
                };
                targets[0] = next;
            }
        }
        self.rouse_room_of(index, die);
    }

    /// Plays the burst of a creature that has just died, if it has one and anybody is in it.
    pub(super) fn play_death_burst(&mut self, index: usize, die: &mut impl Die) {
        let Some(action) = self.death_burst(index) else {
            return;
        };
        let strike = &action.steps[0][0];
        let (space, feet) = (self.fighter(index).rect(), usual_range(&strike.effect));
        let victims = self.others_where(index, |other| self.reaches(space, other, feet));
        if !victims.is_empty() {
            self.give_oneself_away(index);
            self.play_strike(index, &action, strike, &Source::default(), &victims, die);
        }
    }

    /// Makes a character Invisible until it attacks.
    fn hide(&mut self, index: usize) {
        self.conditions_mut(index).insert(Condition::Invisible);
        self.fight.fighters[index].afflictions.push(Affliction {
            conditions: vec![Condition::Invisible],
            ends_on_attack: true,
            ..Affliction::default()
        });
    }

    /// Ends the hiding of a creature or a character who has just attacked.
    pub(super) fn give_oneself_away(&mut self, index: usize) {
        self.come_out_of_hiding(index);
        self.end_afflictions(index, |affliction| affliction.ends_on_attack);
    }

    pub(super) fn never_sleeps(&self, index: usize) -> bool {
        self.block(index)
            .is_some_and(|block| block.is_immune_to(Condition::Exhaustion))
    }

    /// Walks a fighter to where its action reaches the target, if it can get there in this turn.
    /// Returns how far it walked.
    fn close_in(&mut self, index: usize, action: &CombatAction, target: usize) -> u16 {
        let paths = self.paths(index, self.feet_left(index));
        let stop = self.stop_to_strike(index, action, target, &paths);
        // One that stays where it is still stands up.
        let stop = stop.unwrap_or(paths.stops[0]);
        if stop.feet == 0 {
            self.walk(index, stop);
        } else {
            self.walk_and_tell(index, stop, Goal::Square, true);
        }
        stop.feet
    }

    /// Returns another opponent that the rest of a routine can be turned on without moving.
    fn next_in_reach(&self, index: usize, action: &CombatAction) -> Option<usize> {
        let range = action.effects().map(usual_range).max()?;
        let from = self.fighter(index).rect();
        let mut opponents = self.opponents(index).into_iter();
        opponents.find(|&other| self.reaches(from, self.fighter(other).rect(), range))
    }

    /// Spends the part of the round and the resource that an action takes, and plays its knack.
    fn pay_for(&mut self, index: usize, action: &CombatAction) {
        if let Some(resource) = action.spends
            && let Some(character) = self.character_mut(index)
        {
            character.resources.pay(resource);
        }
        let speed = self.speed(index);
        let has_turn = self.has_turn(index);
        let fighter = &mut self.fight.fighters[index];
        if let Some(foe) = &mut fighter.foe {
            if action.kind == ActionKind::Legendary {
                foe.legendary_spent += legendary_cost(action.limit);
            }
            // A rule that is a strike itself is counted when that is played.
            let mut strikes = action.steps.iter().flatten();
            if action.limit.is_some() && strikes.all(|one| one.limited_rule != Some(action.id)) {
                *foe.uses.entry(action.id).or_default() += 1;
            }
        }
        let spent = &mut fighter.spent;
        spent.action |= has_turn && action.kind == ActionKind::Action;
        spent.bonus_action |= has_turn && action.kind == ActionKind::BonusAction;
        spent.slot |= has_turn && action.spends.and_then(Resource::slot_level).is_some();
        spent.is_aiming = false;
        match action.knack {
            Some(Knack::ExtraAction) => spent.action = false,
            Some(Knack::SteadyAim) => {
                spent.is_aiming = true;
                spent.feet = speed;
            }
            _ => {}
        }
    }

    /// Plays one strike of an action on some victims, and logs it.
    fn play_strike(
        &mut self,
        index: usize,
        action: &CombatAction,
        strike: &Strike,
        source: &Source,
        victims: &[usize],
        die: &mut impl Die,
    ) {
        if let Some(id) = strike.limited_rule
            && let Some(foe) = &mut self.fight.fighters[index].foe
        {
            let uses = foe.uses.entry(id).or_default();
            *uses = uses.saturating_add(1);
        }
        let mut effect = strike.effect.clone();
        effect
            .riders
            .retain(|rider| self.can_hold_another(index, rider));
        if let Some(damage) = action.sneak_attack
            && let Some(&victim) = victims.first()
        {
            let has_opening = self.is_beside_ally_of(index, victim);
            effect.riders.push(Rider {
                when: (!has_opening).then_some(Circumstance::Advantage),
                damage: vec![damage],
                ..Rider::default()
            });
        }
        let cause = Cause {
            knack: action.knack,
            ..self.cause(index)
        };
        let is_spared =
            |&victim: &usize| action.knack == Some(Knack::Sleep) && self.never_sleeps(victim);
        let (spared, victims): (Vec<usize>, Vec<usize>) =
            victims.iter().copied().partition(is_spared);
        let mut played = self.play_effect(cause, &effect, source, &victims, die);
        if !spared.is_empty() || action.target == ActionTarget::Undead {
            played.blows.retain(|blow| blow.target.is_some());
        }
        played.blows.extend(spared.into_iter().map(|victim| Blow {
            target: Some(self.label(victim)),
            is_immune: true,
            ..Blow::default()
        }));
        for blow in &mut played.blows {
            blow.unusual_damage_type
                .clone_from(&strike.unusual_damage_type);
        }
        let is_hiding = matches!(action.knack, Some(Knack::Hide | Knack::CunningAction));
        if is_hiding && played.check.is_some_and(|check| check.passed) {
            self.hide(index);
        }
        let is_save_due = played.blows.iter().any(|blow| blow.save_due.is_some());
        let has_missed = |blow: &Blow| blow.attack.is_some_and(|attack| !attack.hits);
        let is_miss = played.blows.iter().all(has_missed);
        let who = self.label(index);
        self.tell_blows(played.blows, |blows| Happening::Acted {
            who: who.clone(),
            action: strike.name.clone(),
            check: played.check,
            blows,
        });
        if (effect.needs_gm || is_save_due) && !is_miss {
            self.leave_to_gm(index, &victims, &strike.name, &strike.text);
        }
    }

    /// Gives the GM the `words` of a rule that a fighter has used, and that was not played in full.
    pub(super) fn leave_to_gm(&mut self, index: usize, victims: &[usize], name: &str, words: &str) {
        self.whisper(Happening::RuleToRead {
            who: self.label(index),
            victims: victims.iter().map(|&victim| self.label(victim)).collect(),
            name: name.to_owned(),
            words: words.to_owned(),
        });
    }

    /// Logs what some blows did, in the entry that `happening` makes of them. Those on creatures
    /// that the players cannot see go into a secret entry of their own.
    pub(super) fn tell_blows(
        &mut self,
        blows: Vec<Blow>,
        happening: impl Fn(Vec<Blow>) -> Happening,
    ) {
        let mut wounded = Vec::new();
        let (mut seen, mut unseen) = (Vec::new(), Vec::new());
        for blow in blows {
            let target = blow.target.as_ref();
            let target = target.and_then(|label| self.fight.index_of(label));
            if let Some(index) = target.filter(|_| !blow.is_unjudged) {
                wounded.push((index, blow.damage.iter().map(|part| part.taken).sum()));
            }
            if target.is_none_or(|index| self.is_in_view(index)) {
                seen.push(blow);
            } else {
                unseen.push(blow);
            }
        }
        self.tell(happening(seen));
        if !unseen.is_empty() {
            self.whisper(happening(unseen));
        }
        for (index, damage) in wounded {
            self.remind_of_concentration(index, damage);
        }
    }

    /// Resolves an effect on some victims, and applies it. With none, an attack or a save is rolled
    /// once against nobody, for the table to judge.
    pub(super) fn play_effect(
        &mut self,
        cause: Cause,
        effect: &Effect,
        source: &Source,
        victims: &[usize],
        die: &mut impl Die,
    ) -> Played {
        let mut targets = Vec::new();
        for &victim in victims {
            targets.push(self.target_of(cause, effect, victim));
        }
        if victims.is_empty() {
            targets.push(unknown_target());
        }
        let resolution = resolve(effect, source, &targets, die);
        let rider_save = effect.riders.iter().find_map(|rider| rider.save);
        let mut blows = Vec::new();
        for (nth, impact) in resolution.impacts.into_iter().enumerate() {
            let mut blow = self.apply(cause, victims.get(nth).copied(), impact);
            if blow.is_unjudged {
                blow.save_due = effect.save.or(rider_save).map(|save| save.ability);
            }
            blows.push(blow);
        }
        Played {
            check: resolution.check,
            blows,
        }
    }

    /// Returns a fighter's state as the source of an effect.
    pub(super) fn as_source(&self, index: usize) -> Source {
        let fighter = self.fighter(index);
        Source {
            conditions: self.conditions(index).iter().copied().collect(),
            edge: Edge {
                advantage: fighter.is_hidden() || fighter.spent.is_aiming,
                disadvantage: false,
            },
            is_bloodied: self.wounds(index) == Some(Wounds::Bloodied),
            ..Source::default()
        }
    }

    /// Returns a victim as the target of an effect, with its cover, and any edge that comes of where
    /// everyone stands.
    fn target_of(&self, cause: Cause, effect: &Effect, victim: usize) -> Target<'a> {
        let index = cause.fighter;
        let feet = self.feet_apart(index, victim);
        let is_melee = effect.reach.is_some_and(|reach| feet <= reach.max(NEXT_TO));
        let is_ranged = effect.range.is_some() && !is_melee;
        let is_far = is_ranged && feet > usual_range(effect);
        let is_crowded = is_ranged
            && self
                .opponents(index)
                .into_iter()
                .any(|other| self.feet_apart(index, other) <= NEXT_TO && self.can_act(other));
        let has_pack = self.block(index).is_some_and(StatBlock::has_pack_tactics)
            && self.is_beside_ally_of(index, victim);
        let is_held_by_another = self.holder_of(index).is_some_and(|holder| holder != victim);
        let is_burst = effect.area.is_some() && effect.range.is_some();
        let from_origin = self
            .ground
            .cover_between(cause.origin, self.fighter(victim).rect());
        Target {
            is_held_by_source: self.holder_of(victim) == Some(index),
            is_near: feet <= NEXT_TO,
            cover: from_origin.filter(|_| !is_burst),
            edge: Edge {
                advantage: has_pack || self.fighter(victim).is_marked,
                disadvantage: is_far || is_crowded || is_held_by_another,
            },
            ..self.as_target(victim)
        }
    }

    /// Returns whether one of a fighter's friends is next to its victim, and able to act.
    pub(super) fn is_beside_ally_of(&self, index: usize, victim: usize) -> bool {
        self.everyone().any(|ally| {
            ally != index
                && ally != victim
                && !self.are_opposed(index, ally)
                && self.can_act(ally)
                && self.feet_apart(ally, victim) <= NEXT_TO
        })
    }
}

/// Returns whether a strike of a routine falls short of a target so many `feet` away, while another
/// of its strikes does not. A mummy that glares from afar does not also land its fists.
pub(super) fn is_left_out(action: &CombatAction, strike: &Strike, feet: u16) -> bool {
    let carries = |effect: &Effect| feet <= longest_range(effect);
    !carries(&strike.effect) && action.effects().any(carries)
}

/// Returns the one of some strikes that suits a target so many `feet` away: of those that reach it,
/// the one with the shortest range.
pub(super) fn strike_for(choices: &[Strike], feet: u16) -> &Strike {
    let best = choices.iter().min_by_key(|strike| {
        let range = usual_range(&strike.effect);
        let shortfall = feet.saturating_sub(range);
        (shortfall, strike.effect.reach.is_none(), range)
    });
    best.expect("a step has a strike")
}
