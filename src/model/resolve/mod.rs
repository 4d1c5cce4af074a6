//! Plays an [`Effect`] from a source on its targets: the check, the attack roll, the saves, the
//! damage and the riders.
//!
//! Traps, mechanisms, furniture and both sides' attacks all come here. [`resolve`] changes nothing
//! and knows nothing of squares: its caller picks the targets, and applies what it returns.

mod d20;
mod parties;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::d20::{D20Roll, Edge};
pub use self::parties::{Source, Target};
use super::effect::{Circumstance, Condition, Damage, DamageType, Effect, Rider, Save};
use super::roll::Die;

/// All that came of playing an effect once.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    /// The source's check, if the effect asks for one.
    pub check: Option<TestResult>,
    /// One impact for each target, in the order of the targets. It is empty if the check failed.
    pub impacts: Vec<Impact>,
}

/// A check or a saving throw, and how it went.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    /// This is `None` for a save that fails with no roll, as a Paralyzed creature's Dexterity does.
    pub roll: Option<D20Roll>,
    pub passed: bool,
}

/// An attack roll, and how it went.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct AttackResult {
    pub roll: D20Roll,
    /// Against a target of unknown AC, every roll but a natural 1 counts as a hit.
    pub hits: bool,
    pub is_critical: bool,
}

/// What an effect does to one target.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Impact {
    pub attack: Option<AttackResult>,
    pub save: Option<TestResult>,
    pub damage: Vec<DamageTaken>,
    pub healing: u32,
    /// The saves that the target made against single riders.
    pub rider_saves: Vec<TestResult>,
    /// The riders that take hold, without the conditions to which the target is immune. Their
    /// damage is in `damage` already. One that repeats its save has that save in its own `save`.
    pub riders: Vec<Rider>,
}

/// An amount of one type of damage, before and after the target's defences.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct DamageTaken {
    pub kind: Option<DamageType>,
    /// What was dealt, which a successful save has halved already.
    pub dealt: u32,
    /// What is left after immunity, resistance and vulnerability.
    pub taken: u32,
}

impl Resolution {
    /// Returns whether the source failed its check, so that nothing happened.
    pub fn is_failure(&self) -> bool {
        self.check.is_some_and(|check| !check.passed)
    }
}

impl Impact {
    /// Returns the hit points that the target loses.
    pub fn total_damage(&self) -> u32 {
        self.damage.iter().map(|damage| damage.taken).sum()
    }

    pub fn is_critical(&self) -> bool {
        self.attack.is_some_and(|attack| attack.is_critical)
    }

    /// Returns the conditions that the target gains.
    pub fn conditions(&self) -> impl Iterator<Item = Condition> {
        let riders = self.riders.iter();
        riders.flat_map(|rider| rider.conditions.iter().copied())
    }
}

/// Plays `effect` on each of `targets`, and returns what happens to them.
///
/// The caller decides whether the effect's own `when`, reach and area allow it. An effect that is
/// not an attack rolls its damage once for all its targets, as the rules say.
pub fn resolve(
    effect: &Effect,
    source: &Source,
    targets: &[Target],
    die: &mut impl Die,
) -> Resolution {
    let mut resolution = Resolution::default();
    if let Some(check) = effect.check {
        let roll = D20Roll::new(source.check_bonus, source.edge_on_checks(), die);
        resolution.check = Some(TestResult::against(check.dc, roll));
    }
    if resolution.is_failure() {
        return resolution;
    }

    let attack_bonus = source.attack_bonus_with(effect);
    let mut shared_damage = None;
    if attack_bonus.is_none() && !targets.is_empty() {
        shared_damage = Some(roll_main_damage(effect, false, die));
    }
    for target in targets {
        let play = Play {
            effect,
            source,
            target,
        };
        let attack = attack_bonus.map(|bonus| play.roll_attack(bonus, die));
        let impact = play.impact(attack, shared_damage.as_deref(), die);
        resolution.impacts.push(impact);
    }
    resolution
}

/// Rolls one saving throw, with all that the target's conditions and cover do to it.
pub fn roll_save(save: Save, target: &Target, die: &mut impl Die) -> TestResult {
    if target.always_fails(save.ability) {
        return TestResult {
            roll: None,
            passed: false,
        };
    }
    let edge = target.edge_on_save(save.ability);
    let roll = D20Roll::new(target.save_bonus(save.ability), edge, die);
    TestResult::against(save.dc, roll)
}

impl TestResult {
    /// Returns the result of a roll that must reach `dc`.
    pub fn against(dc: u8, roll: D20Roll) -> Self {
        Self {
            roll: Some(roll),
            passed: roll.total >= dc.into(),
        }
    }
}

/// An amount of damage that has been rolled, and has not met a target yet.
#[derive(Clone, Copy)]
struct DamageRoll {
    kind: Option<DamageType>,
    amount: u32,
}

/// An effect as it is played on one target.
struct Play<'a> {
    effect: &'a Effect,
    source: &'a Source,
    target: &'a Target<'a>,
}

impl Play<'_> {
    fn roll_attack(&self, bonus: i8, die: &mut impl Die) -> AttackResult {
        let mut edge = self.source.edge_on_attacks().and(self.target.edge_given());
        let advantage_when = self.effect.advantage_when;
        edge.advantage |= advantage_when.is_some_and(|when| self.is_so(when, None));
        let roll = D20Roll::new(bonus, edge, die);
        let reaches_ac = self.target.covered_ac().is_none_or(|ac| roll.total >= ac);
        let hits = roll.is_natural_20() || (reaches_ac && !roll.is_natural_1());
        AttackResult {
            roll,
            hits,
            is_critical: hits && (roll.is_natural_20() || self.target.is_helpless_and_near()),
        }
    }

    /// Returns what follows the attack roll, if there was one. `shared_damage` is what has been
    /// rolled for all targets alike.
    fn impact(
        &self,
        attack: Option<AttackResult>,
        shared_damage: Option<&[DamageRoll]>,
        die: &mut impl Die,
    ) -> Impact {
        let mut impact = Impact {
            attack,
            ..Impact::default()
        };
        let is_too_large = self.target.is_larger_than(self.effect.max_size);
        if is_too_large || attack.is_some_and(|attack| !attack.hits) {
            return impact;
        }
        let save = self.effect.save;
        impact.save = save.map(|save| roll_save(save, self.target, die));
        let has_saved = impact.save.is_some_and(|save| save.passed);
        if has_saved && !save.is_some_and(|save| save.half_on_success) {
            return impact;
        }

        let mut damage = match shared_damage {
            Some(shared) => shared.to_vec(),
            None => roll_main_damage(self.effect, impact.is_critical(), die),
        };
        if has_saved {
            halve(&mut damage);
        } else {
            for rider in &self.effect.riders {
                self.play_rider(rider, &mut damage, &mut impact, die);
            }
            impact.healing = self.effect.healing.map_or(0, |dice| dice.roll(die));
        }
        impact.damage = self.meet_defences(&damage);
        impact
    }

    /// Plays one rider if it applies. Its damage goes into `damage`, and the rest into `impact`.
    fn play_rider(
        &self,
        rider: &Rider,
        damage: &mut Vec<DamageRoll>,
        impact: &mut Impact,
        die: &mut impl Die,
    ) {
        let is_due = rider
            .when
            .is_none_or(|when| self.is_so(when, impact.attack));
        let is_spared = rider.spares.iter().any(|&kind| self.target.is_of(kind));
        if !is_due || is_spared || self.target.is_larger_than(rider.max_size) {
            return;
        }
        if let Some(save) = rider.save {
            let result = roll_save(save, self.target, die);
            impact.rider_saves.push(result);
            if result.passed {
                if save.half_on_success {
                    let mut extra = roll_damage(&rider.damage, false, die);
                    halve(&mut extra);
                    damage.extend(extra);
                }
                return;
            }
        }

        // Damage that has a save of its own is no part of the attack, so a critical hit leaves it be.
        let is_critical = impact.is_critical() && rider.save.is_none();
        let extra = roll_damage(&rider.damage, is_critical, die);
        if rider.replaces_damage {
            damage.retain(|old| extra.iter().all(|new| new.kind != old.kind));
        }
        damage.extend(extra);

        let mut held = rider.clone();
        held.damage.clear();
        held.conditions
            .retain(|&condition| !self.target.is_immune_to(condition));
        held.save = rider.save.or(self.effect.save);
        if !held.conditions.is_empty() || held.movement.is_some() || held.burning || held.trapped {
            impact.riders.push(held);
        }
    }

    /// Returns whether a circumstance holds. Those of the ground, such as a shove, never hold here:
    /// they say when a whole effect happens, which is for the caller to judge.
    fn is_so(&self, circumstance: Circumstance, attack: Option<AttackResult>) -> bool {
        match circumstance {
            Circumstance::Advantage => attack.is_some_and(|attack| attack.roll.had_advantage()),
            Circumstance::Charge(feet) => self.source.charged_feet >= feet,
            Circumstance::SourceBloodied => self.source.is_bloodied,
            Circumstance::TargetBloodied => self.target.is_bloodied,
            Circumstance::TargetHurt => self.target.is_hurt,
            Circumstance::TargetGrappled => self.target.is_held_by_source,
            Circumstance::TargetProne => self.target.has(Condition::Prone),
            Circumstance::SourceDies
            | Circumstance::SourceShaken
            | Circumstance::TargetShoved
            | Circumstance::TargetEnters
            | Circumstance::TargetStartsTurn
            | Circumstance::TargetTakesDamage => false,
        }
    }

    /// Adds up the damage of each type, and returns what the target takes of each. Resistance
    /// rounds down, so it must see a type's whole amount.
    fn meet_defences(&self, damage: &[DamageRoll]) -> Vec<DamageTaken> {
        let mut totals: Vec<DamageTaken> = Vec::new();
        for part in damage {
            match totals.iter_mut().find(|total| total.kind == part.kind) {
                Some(total) => total.dealt += part.amount,
                None => totals.push(DamageTaken {
                    kind: part.kind,
                    dealt: part.amount,
                    taken: 0,
                }),
            }
        }
        for total in &mut totals {
            total.taken = self.target.damage_taken(total.dealt, total.kind);
        }
        totals
    }
}

/// Rolls an effect's own damage, as many times over as it is dealt.
fn roll_main_damage(effect: &Effect, is_critical: bool, die: &mut impl Die) -> Vec<DamageRoll> {
    let times = effect.times.map_or(1, |times| times.roll(die));
    let mut rolls = Vec::new();
    for _ in 0..times {
        rolls.extend(roll_damage(&effect.damage, is_critical, die));
    }
    rolls
}

fn roll_damage(damage: &[Damage], is_critical: bool, die: &mut impl Die) -> Vec<DamageRoll> {
    let mut rolls = Vec::new();
    for part in damage {
        let amount = if is_critical {
            part.dice.roll_critical(die)
        } else {
            part.dice.roll(die)
        };
        rolls.push(DamageRoll {
            kind: part.kind,
            amount,
        });
    }
    rolls
}

fn halve(damage: &mut [DamageRoll]) {
    for part in damage {
        part.amount /= 2;
    }
}
