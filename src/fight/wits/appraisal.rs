//! Judges what an action would be worth, in hit points of damage.
//!
//! Nobody is taken to know a foe's AC or saves, so every attack and every save has the same odds.

use super::temper::Prey;
use super::vantage::{Outlook, Vantage};
use crate::fight::actions::usual_range;
use crate::fight::battle::INCAPACITATING;
use crate::fight::sight::feet_between;
use crate::fight::strikes::{is_left_out, strike_for};
use crate::fight::{ActionKind, Battle, CombatAction, Happening};
use crate::model::character::{ActionTarget, Knack, Resource};
use crate::model::effect::{Circumstance, Condition, Effect};

const HIT_CHANCE: f32 = 0.6;
const FAILED_SAVE_CHANCE: f32 = 0.5;
/// What a condition is worth, in turns of its victim's damage.
const DISABLED_TURNS: f32 = 2.0;
const HINDERED_TURNS: f32 = 0.5;
/// What felling a foe is worth beyond the damage, likewise.
const FELLED_TURNS: f32 = 1.0;
/// Harm to a friend weighs this many times as much as harm to a foe.
const FRIEND_WEIGHT: f32 = 2.0;
/// A character deals about this much in a turn, and this much more for each level.
const BASE_DAMAGE: f32 = 7.0;
const DAMAGE_PER_LEVEL: f32 = 2.0;
/// With no danger, a spell must be worth this much more than a cantrip to be cast, and as much again
/// for each level of its slot.
const SLOT_PRICE: f32 = 6.0;
/// Danger is never taken to be greater than this, so that no slot is spent for nothing.
const GRAVEST_DANGER: f32 = 0.9;
/// A foe this many feet away is half as tempting to one who attacks the nearest.
const TEMPTING_FEET: f32 = 15.0;
/// A foe that a blow would wake is this much as tempting.
const SLEEPER_APPEAL: f32 = 0.2;
/// A blade is this much as tempting to an archer, and a bow to a brute.
const UNSUITED_APPEAL: f32 = 0.7;
/// An attack that carries no further than this is made hand to hand.
const LONGEST_REACH: u16 = 15;
/// A cone or a line is tried from every so-manyth square that reaches, and from so many at most.
const BLAST_STRIDE: usize = 3;
const MOST_BLAST_TRIES: usize = 12;

/// One way to use an action on a foe in this turn.
pub(super) struct StrikePlan<'c> {
    pub action: &'c CombatAction,
    pub target: usize,
    pub vantage: Vantage,
    /// All whom it would catch, as far as its user knows.
    pub caught: Vec<usize>,
    pub worth: f32,
}

impl Battle<'_> {
    /// Returns the best use of one of the `actions` of this `kind`, or `None` if none is worth
    /// anything. It catches no friend, and nobody who is down or has yielded.
    pub(super) fn best_strike<'c>(
        &self,
        index: usize,
        outlook: &Outlook,
        actions: &'c [CombatAction],
        kind: ActionKind,
    ) -> Option<StrikePlan<'c>> {
        let mut best = None;
        let mut best_rank = 0.0;
        for action in actions.iter().filter(|action| action.kind == kind) {
            if self.holds_its_breath(index, action) {
                continue;
            }
            let Some(price) = self.price_of(index, action, actions) else {
                continue;
            };
            for plan in self.strike_plans(index, outlook, action) {
                let rank = (plan.worth - price) * self.appeal(index, outlook, &plan);
                if rank > best_rank && plan.caught.iter().all(|&one| self.is_fair_game(index, one))
                {
                    best_rank = rank;
                    best = Some(plan);
                }
            }
        }
        best
    }

    /// Returns whether a creature keeps a breath or the like for later, because one of its side has
    /// caught several foes in a blast in this round. Four at once can kill a party that has yet to act.
    fn holds_its_breath(&self, index: usize, action: &CombatAction) -> bool {
        let is_blast = action.is_limited() && action.effects().any(|effect| effect.area.is_some());
        if !is_blast || self.fighter(index).is_character() {
            return false;
        }
        self.fight.log.iter().any(|entry| {
            let Happening::Acted { who, blows, .. } = &entry.happening else {
                return false;
            };
            let is_friend = |other| other != index && !self.are_opposed(index, other);
            entry.round == self.fight.round
                && blows.len() > 1
                && self.fight.index_of(who).is_some_and(is_friend)
        })
    }

    /// Returns whether `other` is a standing foe of a fighter.
    pub(super) fn is_fair_game(&self, index: usize, other: usize) -> bool {
        self.are_opposed(index, other) && self.is_standing(other)
    }

    /// Returns the best way to use an action on each foe that it can reach in this turn.
    pub(super) fn strike_plans<'c>(
        &self,
        index: usize,
        outlook: &Outlook,
        action: &'c CombatAction,
    ) -> Vec<StrikePlan<'c>> {
        let ranges = action.ranges_to_try(!outlook.temper.keeps_back);
        let mut plans = Vec::new();
        for &target in &outlook.opponents {
            let is_target = match action.target {
                ActionTarget::Foe => true,
                ActionTarget::Undead => self.is_undead(target),
                ActionTarget::Ally | ActionTarget::Oneself => false,
            };
            if is_target {
                let plan_at =
                    |&range: &u16| self.plan_strike(index, outlook, action, target, range);
                plans.extend(ranges.iter().find_map(plan_at));
            }
        }
        plans
    }

    /// Returns the best way to use an action on a target from within `range` feet of it.
    fn plan_strike<'c>(
        &self,
        index: usize,
        outlook: &Outlook,
        action: &'c CombatAction,
        target: usize,
        range: u16,
    ) -> Option<StrikePlan<'c>> {
        let space = self.fighter(target).rect();
        let is_blast = action
            .effects()
            .any(|effect| effect.area.is_some() && effect.range.is_none());
        let mut vantages: Vec<&Vantage> = outlook.vantages.iter().collect();
        vantages.retain(|vantage| feet_between(vantage.space, space) <= range);
        // One who wants to be in the thick of it advances as it throws.
        if !outlook.temper.keeps_back && !is_blast && range > LONGEST_REACH {
            vantages.sort_by_key(|one| {
                let feet = feet_between(one.space, space);
                (one.leaves_melee, one.is_crowded, feet)
            });
        }
        let in_sight = vantages
            .into_iter()
            .filter(|vantage| self.ground.has_line_of_sight(vantage.space, space));
        let tries = if is_blast { MOST_BLAST_TRIES } else { 1 };

        let mut best: Option<StrikePlan<'c>> = None;
        for &vantage in in_sight.step_by(BLAST_STRIDE).take(tries) {
            let plan = self.appraise(index, action, target, vantage);
            if best.as_ref().is_none_or(|best| plan.worth > best.worth) {
                best = Some(plan);
            }
        }
        best
    }

    /// Works out whom an action would catch from a vantage, and what that is worth.
    fn appraise<'c>(
        &self,
        index: usize,
        action: &'c CombatAction,
        target: usize,
        vantage: Vantage,
    ) -> StrikePlan<'c> {
        let feet = feet_between(vantage.space, self.fighter(target).rect());
        let sneak_attack = action
            .sneak_attack
            .filter(|_| self.is_open_to_sneak_attack(index, target));
        let extra_damage = sneak_attack.map_or(0, |damage| damage.dice.average());

        let mut caught = Vec::new();
        let mut worth = 0.0;
        for choices in &action.steps {
            let strike = strike_for(choices, feet);
            if is_left_out(action, strike, feet) {
                continue;
            }
            let effect = &strike.effect;
            let is_shot = effect.attack_bonus.is_some()
                && effect.range.is_some()
                && effect.reach.is_none_or(|reach| feet > reach);
            let is_spoilt = is_shot && (vantage.is_crowded || feet > usual_range(effect));
            let odds = if is_spoilt { HIT_CHANCE } else { 1.0 };
            for victim in self.caught_by(index, vantage.space, effect, target) {
                let is_spared = (action.target == ActionTarget::Undead && !self.is_undead(victim))
                    || (action.knack == Some(Knack::Sleep) && self.never_sleeps(victim));
                if is_spared || !self.knows_of(index, victim) {
                    continue;
                }
                let harm = odds * self.worth_of(effect, victim, extra_damage);
                if self.is_fair_game(index, victim) {
                    worth += harm;
                } else {
                    worth -= FRIEND_WEIGHT * harm.max(self.usual_damage(victim));
                }
                if !caught.contains(&victim) {
                    caught.push(victim);
                }
            }
        }
        worth -= self.wasted_by_waking(index, action, &caught);
        StrikePlan {
            action,
            target,
            vantage,
            caught,
            worth,
        }
    }

    /// Returns whether a rogue would have Advantage on a target, or a friend beside it.
    pub(super) fn is_open_to_sneak_attack(&self, index: usize, target: usize) -> bool {
        self.fighter(index).spent.is_aiming
            || self.conditions(index).contains(&Condition::Invisible)
            || self.is_beside_ally_of(index, target)
    }

    /// Returns how much of an action's worth is lost because its hold ends with the first blow. If it
    /// leaves no other foe to strike, one of those `caught` will be woken at once.
    fn wasted_by_waking(&self, index: usize, action: &CombatAction, caught: &[usize]) -> f32 {
        let Some(effect) = action.effects().next() else {
            return 0.0;
        };
        let mut opponents = self.opponents(index).into_iter();
        if action.knack != Some(Knack::Sleep)
            || opponents.any(|other| self.can_act(other) && !caught.contains(&other))
        {
            return 0.0;
        }
        let worths = caught.iter().map(|&one| self.worth_of(effect, one, 0));
        worths.min_by(f32::total_cmp).unwrap_or(0.0)
    }

    /// Returns what an effect is likely to do to one victim. A hit deals `extra_damage` besides.
    pub(super) fn worth_of(&self, effect: &Effect, victim: usize, extra_damage: u32) -> f32 {
        let has = |condition| self.conditions(victim).contains(&condition);
        let applies = match effect.when {
            None | Some(Circumstance::TargetShoved) => true,
            Some(Circumstance::TargetProne) => has(Condition::Prone),
            Some(Circumstance::TargetGrappled) => has(Condition::Grappled),
            Some(_) => false,
        };
        if !applies {
            return 0.0;
        }

        let block = self.block(victim);
        let mut damage = effect.average_damage() + extra_damage;
        let kind = effect.damage.first().and_then(|part| part.kind);
        if let (Some(block), Some(kind)) = (block, kind) {
            damage = block.damage_taken(damage, kind);
        }
        let hp = self
            .hit_points(victim)
            .map_or(u32::MAX, |hp| hp.left.into());

        let mut turns_lost: f32 = 0.0;
        for rider in effect.riders.iter().filter(|rider| rider.when.is_none()) {
            for &condition in &rider.conditions {
                if has(condition) || block.is_some_and(|block| block.is_immune_to(condition)) {
                    continue;
                }
                let is_disabling = INCAPACITATING.contains(&condition);
                turns_lost = turns_lost.max(if is_disabling {
                    DISABLED_TURNS
                } else {
                    HINDERED_TURNS
                });
            }
        }
        if damage >= hp {
            turns_lost = FELLED_TURNS;
        }
        let mut worth = damage.min(hp) as f32;
        if turns_lost > 0.0 {
            worth += turns_lost * self.usual_damage(victim);
        }
        worth * chance_of(effect)
    }

    /// Returns about how much damage a fighter deals in a turn if everything hits.
    fn usual_damage(&self, index: usize) -> f32 {
        match self.block(index) {
            Some(block) => block.average_turn_damage() as f32,
            None => {
                let level = self.character(index).map_or(1, |one| one.level);
                BASE_DAMAGE + DAMAGE_PER_LEVEL * f32::from(level)
            }
        }
    }

    /// Returns the factor by which a fighter's temper makes a plan more or less tempting.
    pub(super) fn appeal(&self, index: usize, outlook: &Outlook, plan: &StrikePlan) -> f32 {
        let target = plan.target;
        let mut appeal = match outlook.temper.prey {
            Prey::Nearest => {
                let feet = f32::from(self.feet_apart(index, target));
                TEMPTING_FEET / (TEMPTING_FEET + feet)
            }
            Prey::Weakest => {
                let hp = self.hit_points(target).map_or(u16::MAX, |hp| hp.left);
                f32::from(hp.max(1)).powf(-0.25)
            }
        };
        let mut afflictions = self.fighter(target).afflictions.iter();
        if afflictions.any(|affliction| affliction.ends_on_damage) {
            appeal *= SLEEPER_APPEAL;
        }
        let is_hand_to_hand = plan.vantage.is_crowded;
        // A spell slot is not worth a wizard's walking up to a sword.
        let is_rash =
            is_hand_to_hand && plan.vantage.stop.feet > 0 && self.fighter(index).is_character();
        if is_hand_to_hand == outlook.temper.keeps_back && (!plan.action.is_limited() || is_rash) {
            appeal *= UNSUITED_APPEAL;
        }
        appeal
    }

    /// Returns how much an action must be worth to be used at all, which for a spell falls as the
    /// danger rises. It is `None` if a healer would have to spend its last slot.
    fn price_of(&self, index: usize, action: &CombatAction, all: &[CombatAction]) -> Option<f32> {
        let (Some(needed), Some(character)) = (action.spends, self.character(index)) else {
            return Some(0.0);
        };
        let slot_level = character.resources.able_to_pay(needed)?.slot_level();
        let is_healer = all.iter().any(|other| {
            other.target == ActionTarget::Ally
                && other.spends.and_then(Resource::slot_level).is_some()
        });
        if is_healer && slot_level.is_some() && character.resources.slots_left() <= 1 {
            return None;
        }
        let full_price = SLOT_PRICE * f32::from(1 + slot_level.unwrap_or(0));
        Some(full_price * (1.0 - self.danger()))
    }

    /// Returns the share of its hit points that the party is likely to lose before it wins, up to
    /// [`GRAVEST_DANGER`]. A fight with the story's leader is always as grave as that.
    pub(super) fn danger(&self) -> f32 {
        if self.standing_leader().is_some() {
            return GRAVEST_DANGER;
        }
        let mut party = Strength::default();
        let mut enemies = Strength::default();
        for index in self.everyone().filter(|&index| self.is_standing(index)) {
            let side = if self.fighter(index).is_on_party_side() {
                &mut party
            } else {
                &mut enemies
            };
            side.hp += self.hit_points(index).map_or(0.0, |hp| f32::from(hp.left));
            side.damage += HIT_CHANCE * self.usual_damage(index);
        }
        let rounds = enemies.hp / party.damage.max(1.0);
        (rounds * enemies.damage / party.hp.max(1.0)).min(GRAVEST_DANGER)
    }
}

/// The hit points that one side has left, and the damage that it deals in a round.
#[derive(Default)]
struct Strength {
    hp: f32,
    damage: f32,
}

/// Returns the share of an effect's harm that is likely to get through its check, attack and save.
fn chance_of(effect: &Effect) -> f32 {
    let mut chance = 1.0;
    if effect.check.is_some() {
        chance *= HIT_CHANCE;
    }
    if effect.attack_bonus.is_some() || effect.weapon {
        chance *= HIT_CHANCE;
    }
    match effect.save {
        Some(save) if save.half_on_success => chance * (1.0 + FAILED_SAVE_CHANCE) / 2.0,
        Some(_) => chance * FAILED_SAVE_CHANCE,
        None => chance,
    }
}
