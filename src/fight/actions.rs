//! Lists what a fighter can do with its stat block or its class, and to whom.

use super::Battle;
use super::paths::{Paths, Stop};
use super::sight::{Blast, NEXT_TO, feet_between};
use crate::model::character::{ActionCost, ActionTarget, CharacterAction, Knack, Resource};
use crate::model::creature::{CombatRole, CreatureRule, UseLimit};
use crate::model::dungeon::StatBlock;
use crate::model::effect::{AreaShape, Circumstance, Condition, Damage, Effect};
use crate::util::geometry::Rect;

/// Something that a creature or a character can do, and that can be rolled.
#[derive(Debug, Clone)]
pub struct CombatAction {
    /// Its place among the rules of the stat block, or among the actions of the class.
    pub id: u8,
    pub name: String,
    pub kind: ActionKind,
    pub target: ActionTarget,
    /// Whether it can be used now: it has recharged, and what it spends is left.
    pub is_ready: bool,
    /// What is played, in order. Each step is one of a few strikes, whichever reaches its target.
    pub(super) steps: Vec<Vec<Strike>>,
    pub(super) limit: Option<UseLimit>,
    pub(super) spends: Option<Resource>,
    pub(super) sneak_attack: Option<Damage>,
    pub(super) knack: Option<Knack>,
}

/// The part of a round that an action takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ActionKind {
    Action,
    BonusAction,
    Reaction,
    Legendary,
    /// It takes none, as an aura does.
    Free,
}

/// One attack, or one effect that forces a save.
#[derive(Debug, Clone)]
pub(super) struct Strike {
    pub name: String,
    /// Its rule, in words.
    pub text: String,
    pub effect: Effect,
    /// Its own word for a type of damage that the SRD does not have.
    pub unusual_damage_type: Option<String>,
    /// The id of the rule that it is, if that has a limit on its use.
    pub limited_rule: Option<u8>,
}

/// An action that a fighter can aim at somebody in this turn.
#[derive(Debug, Clone, PartialEq)]
pub struct AttackOption {
    /// The id and the name of the action.
    pub action: u8,
    pub name: String,
    /// How many attacks it makes.
    pub attacks: usize,
    /// The label of the fighter that it is aimed at.
    pub target: String,
    /// The labels of all whom it would catch, which for an area may include friends. It is empty if
    /// the fighter cannot tell.
    pub caught: Vec<String>,
    /// Whether it is for a friend, or for the fighter itself in a friend's place.
    pub is_healing: bool,
    /// How far the fighter would walk first.
    pub feet: u16,
}

impl CombatAction {
    /// Returns the effects that it may play.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        self.steps.iter().flatten().map(|strike| &strike.effect)
    }

    /// Returns whether it is several attacks, as a Multiattack is.
    pub fn is_routine(&self) -> bool {
        self.steps.len() > 1
    }

    /// Returns the ranges from which to use it, the best first: its reach if its user `closes_in`, then
    /// that at which all of a routine reaches, and long range as the last resort.
    pub(super) fn ranges_to_try(&self, closes_in: bool) -> Vec<u16> {
        let mut ranges = Vec::new();
        if closes_in {
            let reaches = self.effects().filter_map(|effect| effect.reach);
            ranges.extend(reaches.min().map(|reach| reach.max(NEXT_TO)));
        }
        let step_ranges = self.steps.iter().filter_map(|choices| {
            let ranges = choices.iter().map(|strike| usual_range(&strike.effect));
            ranges.max()
        });
        ranges.extend(step_ranges.clone().min());
        ranges.extend(step_ranges.max());
        ranges.extend(self.effects().filter_map(|effect| effect.long_range).max());
        ranges.dedup();
        ranges
    }

    fn is_death_burst(&self) -> bool {
        self.effects()
            .any(|effect| effect.when == Some(Circumstance::SourceDies))
    }

    /// Returns whether only its words say whom it catches, as for a charge that tramples.
    pub(super) fn needs_gm_to_aim(&self) -> bool {
        self.effects().all(|effect| {
            let has_distance = effect.reach.or(effect.range).is_some() || effect.area.is_some();
            effect.needs_gm && !has_distance && effect.when.is_none()
        })
    }

    pub fn is_limited(&self) -> bool {
        self.limit.is_some() || self.spends.is_some()
    }

    /// Returns whether it is rolled to hit, and so can have Advantage.
    pub fn is_attack(&self) -> bool {
        self.effects().any(|effect| effect.attack_bonus.is_some())
    }
}

/// Returns how many feet away the target of an effect can be without Disadvantage.
pub(super) fn usual_range(effect: &Effect) -> u16 {
    let area = effect.area.map(|area| area.feet);
    let furthest = effect.reach.max(effect.range).or(area);
    furthest.unwrap_or(NEXT_TO).max(NEXT_TO)
}

/// Returns how many feet away the target of an effect can be at all.
pub(super) fn longest_range(effect: &Effect) -> u16 {
    usual_range(effect).max(effect.long_range.unwrap_or(0))
}

impl Battle<'_> {
    /// Returns all that a fighter can roll, ready or not. A guest has nothing.
    pub fn actions(&self, index: usize) -> Vec<CombatAction> {
        if let Some(block) = self.block(index) {
            let mut actions = self.creature_actions(index, block);
            actions.retain(|action| !action.is_death_burst());
            return actions;
        }
        let Some(character) = self.character(index).filter(|one| one.class.is_some()) else {
            return Vec::new();
        };
        let mut actions = Vec::new();
        for (id, action) in (0..=u8::MAX).zip(self.content.actions_of(character)) {
            let is_ready = character.can_use(&action);
            // A reaction answers somebody else's roll, which a fight does not pause for.
            if action.cost != ActionCost::Reaction {
                actions.push(class_action(id, action, is_ready));
            }
        }
        actions
    }

    /// Returns what a creature does to those around it as it dies, if anything.
    pub(super) fn death_burst(&self, index: usize) -> Option<CombatAction> {
        let actions = self.creature_actions(index, self.block(index)?);
        actions.into_iter().find(CombatAction::is_death_burst)
    }

    fn creature_actions(&self, index: usize, block: &StatBlock) -> Vec<CombatAction> {
        let groups = [
            (ActionKind::Free, &block.traits),
            (ActionKind::Action, &block.actions),
            (ActionKind::BonusAction, &block.bonus_actions),
            (ActionKind::Reaction, &block.reactions),
            (ActionKind::Legendary, &block.legendary_actions),
        ];
        let rules = groups
            .into_iter()
            .flat_map(|(kind, rules)| rules.iter().map(move |rule| (kind, rule.data())));
        let mut actions = Vec::new();
        for (id, (kind, rule)) in (0..=u8::MAX).zip(rules) {
            let steps = self.steps_of(index, block, id, rule);
            if steps.is_empty() {
                continue;
            }
            let can_afford = kind != ActionKind::Legendary
                || self.legendary_left(index) >= legendary_cost(rule.limit);
            actions.push(CombatAction {
                id,
                name: rule.name.clone(),
                kind,
                target: ActionTarget::Foe,
                is_ready: can_afford && self.is_rule_ready(index, id, rule),
                steps,
                limit: rule.limit,
                spends: None,
                sneak_attack: None,
                knack: None,
            });
        }
        actions
    }

    /// Returns what one of a creature's rules plays: its own effect, or those of its routine.
    fn steps_of(
        &self,
        index: usize,
        block: &StatBlock,
        id: u8,
        rule: &CreatureRule,
    ) -> Vec<Vec<Strike>> {
        if let Some(strike) = strike_of(id, rule) {
            return vec![vec![strike]];
        }
        let mut steps = Vec::new();
        for step in rule.routine.iter().flat_map(|routine| &routine.steps) {
            let mut choices = Vec::new();
            for (id, other) in (0..=u8::MAX).zip(block.rules()) {
                let other = other.data();
                let effect = other.effect.as_ref();
                let is_attack = effect.is_some_and(|effect| effect.attack_bonus.is_some());
                let is_named = step.choices.contains(&other.id);
                if (is_named || (step.choices.is_empty() && is_attack))
                    && self.is_rule_ready(index, id, other)
                {
                    choices.extend(strike_of(id, other));
                }
            }
            if !choices.is_empty() {
                steps.extend(std::iter::repeat_n(choices, step.uses.into()));
            }
        }
        steps
    }

    /// Returns whether a creature has a use left of the rule with this id.
    fn is_rule_ready(&self, index: usize, id: u8, rule: &CreatureRule) -> bool {
        let foe = self.fighter(index).foe.as_ref();
        let used = foe.and_then(|foe| foe.uses.get(&id)).copied().unwrap_or(0);
        match rule.limit {
            None | Some(UseLimit::LegendaryCost(_)) => true,
            Some(UseLimit::PerDay(uses)) => used < uses,
            Some(UseLimit::Recharge(_) | UseLimit::OncePerRest | UseLimit::OncePerRound) => {
                used == 0
            }
        }
    }

    /// Returns how many legendary actions a creature can still take before its next turn.
    pub fn legendary_left(&self, index: usize) -> u8 {
        let most = self
            .block(index)
            .map_or(0, |block| block.legendary_uses.data().0);
        let foe = self.fighter(index).foe.as_ref();
        most.saturating_sub(foe.map_or(0, |foe| foe.legendary_spent))
    }

    /// Returns whether the rules let a fighter take an action now: it is ready, and the part of the
    /// round that it takes has come and is unspent.
    pub fn may_take(&self, index: usize, action: &CombatAction) -> bool {
        let spent = self.fighter(index).spent;
        let has_turn = self.has_turn(index);
        let is_time = match action.kind {
            ActionKind::Action => has_turn && !spent.action,
            ActionKind::BonusAction => has_turn && !spent.bonus_action,
            ActionKind::Free => has_turn,
            ActionKind::Reaction | ActionKind::Legendary => !has_turn,
        };
        let is_of_use = match action.knack {
            Some(Knack::ExtraAction) => spent.action,
            Some(Knack::SteadyAim) => spent.feet == 0 && !spent.action,
            Some(Knack::Hide | Knack::CunningAction) => self.could_hide(index),
            _ => true,
        };
        let is_second_spell = spent.slot && action.spends.and_then(Resource::slot_level).is_some();
        is_time && is_of_use && !is_second_spell && action.is_ready && self.can_act(index)
    }

    /// Returns whether a fighter is not yet hidden, and no opponent stands next to it.
    fn could_hide(&self, index: usize) -> bool {
        let nearest = self.opponents(index).first().copied();
        !self.conditions(index).contains(&Condition::Invisible)
            && nearest.is_some_and(|other| self.feet_apart(index, other) > NEXT_TO)
    }

    /// Returns every legal way for a fighter to use an action now, with any walk that it needs. For
    /// each action the nearest target comes first.
    pub fn attacks(&self, index: usize) -> Vec<AttackOption> {
        let paths = self.paths(index, self.feet_left(index));
        let mut options = Vec::new();
        for action in self.actions(index) {
            if !self.may_take(index, &action) {
                continue;
            }
            for target in self.targets_of(index, action.target) {
                let Some(stop) = self.stop_to_strike(index, &action, target, &paths) else {
                    continue;
                };
                let from = self.fighter(index).rect_at(stop.at);
                let effect = action.effects().next();
                let mut caught = match effect {
                    Some(effect) => self.caught_by(index, from, effect, target),
                    None => vec![target],
                };
                caught.retain(|&other| self.knows_of(index, other));
                // Naming whom it would catch would tell the players which foes are Undead.
                if action.target == ActionTarget::Undead {
                    caught.clear();
                }
                options.push(AttackOption {
                    action: action.id,
                    name: action.name.clone(),
                    attacks: action.steps.len(),
                    target: self.label(target),
                    caught: caught.into_iter().map(|other| self.label(other)).collect(),
                    is_healing: action.target == ActionTarget::Ally,
                    feet: stop.feet,
                });
            }
        }
        options
    }

    /// Returns those at whom an action could sensibly be aimed. Only the hurt are worth healing.
    fn targets_of(&self, index: usize, target: ActionTarget) -> Vec<usize> {
        match target {
            ActionTarget::Foe | ActionTarget::Undead => self.opponents(index),
            ActionTarget::Oneself => vec![index],
            ActionTarget::Ally => {
                let mut hurt: Vec<usize> = self.everyone().collect();
                hurt.retain(|&other| {
                    let is_alive = self.character(other).is_some_and(|one| !one.is_dead());
                    is_alive && self.hit_points(other).is_some_and(|hp| hp.left < hp.most)
                });
                hurt.sort_by_key(|&other| self.hit_points(other).map(|hp| hp.left));
                hurt
            }
        }
    }

    pub(super) fn is_undead(&self, index: usize) -> bool {
        self.block(index)
            .is_some_and(|block| block.creature_type() == "Undead")
    }

    /// Returns the nearest square of `paths` from which an action reaches its target, or `None` if
    /// there is none.
    pub(super) fn stop_to_strike(
        &self,
        index: usize,
        action: &CombatAction,
        target: usize,
        paths: &Paths,
    ) -> Option<Stop> {
        if index == target {
            return paths.stops.first().copied();
        }
        let fighter = self.fighter(index);
        let space = self.fighter(target).rect();
        let mut ranges = action
            .ranges_to_try(self.likes_melee(index) && action.is_routine())
            .into_iter();
        ranges.find_map(|range| paths.easiest(|at| self.reaches(fighter.rect_at(at), space, range)))
    }

    /// Returns whether a creature closes in when its routine lets it choose between blade and bow.
    fn likes_melee(&self, index: usize) -> bool {
        let role = self.block(index).map(CombatRole::in_the_ranks);
        !matches!(role, None | Some(CombatRole::Archer | CombatRole::Caster))
    }

    /// Returns whether one space is within `range` feet of another, and in its sight.
    pub(super) fn reaches(&self, from: Rect, to: Rect, range: u16) -> bool {
        feet_between(from, to) <= range && self.ground.has_line_of_sight(from, to)
    }

    /// Returns those whom an effect catches when a fighter in the space `from` aims it at `target`.
    /// Without an area that is the target alone.
    pub(super) fn caught_by(
        &self,
        index: usize,
        from: Rect,
        effect: &Effect,
        target: usize,
    ) -> Vec<usize> {
        let Some(shape) = effect.area else {
            return vec![target];
        };
        let blast = Blast {
            shape,
            source: from,
            aim: self.fighter(target).rect(),
            is_thrown: effect.range.is_some() && shape.shape != AreaShape::Emanation,
        };
        let mut caught = vec![target];
        for other in self
            .everyone()
            .filter(|&other| other != target && other != index)
        {
            let is_spared = effect.enemies_only && !self.are_opposed(index, other);
            if !is_spared
                && self.can_be_hurt(other)
                && self.ground.is_in_area(blast, self.fighter(other).rect())
            {
                caught.push(other);
            }
        }
        caught
    }

    /// Returns whether a fighter is still there to be caught by something, and alive.
    pub(super) fn can_be_hurt(&self, index: usize) -> bool {
        self.fighter(index).is_on_floor() && self.character(index).is_none_or(|one| !one.is_dead())
    }
}

/// Returns how many of the round's legendary actions a rule with this limit spends.
pub(super) fn legendary_cost(limit: Option<UseLimit>) -> u8 {
    match limit {
        Some(UseLimit::LegendaryCost(cost)) => cost,
        _ => 1,
    }
}

/// Returns the rule with this id as a strike, if it has an effect of its own.
fn strike_of(id: u8, rule: &CreatureRule) -> Option<Strike> {
    Some(Strike {
        name: rule.name.clone(),
        text: rule.text.clone(),
        effect: rule.effect.clone()?,
        unusual_damage_type: rule.unusual_damage_type.clone(),
        limited_rule: rule.limit.map(|_| id),
    })
}

fn class_action(id: u8, action: CharacterAction, is_ready: bool) -> CombatAction {
    let strike = Strike {
        name: action.name.clone(),
        text: action.text,
        effect: action.effect,
        unusual_damage_type: None,
        limited_rule: None,
    };
    CombatAction {
        id,
        name: action.name,
        kind: match action.cost {
            ActionCost::Action => ActionKind::Action,
            ActionCost::BonusAction => ActionKind::BonusAction,
            ActionCost::Reaction => ActionKind::Reaction,
            ActionCost::Free => ActionKind::Free,
        },
        target: action.target,
        is_ready,
        steps: vec![vec![strike]; action.repeats.max(1).into()],
        limit: None,
        spends: action.spends,
        sneak_attack: action.sneak_attack,
        knack: action.knack,
    }
}
