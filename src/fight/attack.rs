//! One attack, rolled.

use crate::model::dungeon::Attack;
use crate::model::roll::{Die, Expression};

const CRITICAL: u32 = 20;

/// What everyone may see of it: totals, and no bonus or DC.
#[derive(Debug, PartialEq)]
pub struct AttackRoll {
    pub name: String,
    pub to_hit: i32,
    /// For Advantage or Disadvantage.
    pub second_roll: i32,
    pub is_critical: bool,
    /// Each amount, with its type.
    pub damage: Vec<(i32, String)>,
}

impl AttackRoll {
    pub fn roll(attack: &Attack, die: &mut impl Die) -> Self {
        let [first, second] = [die(20), die(20)];
        let mut damage = Vec::new();
        for (dice, kind) in attack
            .damage
            .iter()
            .filter_map(|(dice, kind)| Some((dice.parse::<Expression>().ok()?, kind)))
        {
            let dice = if first == CRITICAL {
                dice.with_dice_doubled()
            } else {
                dice
            };
            damage.push((dice.roll(die).total.max(0), (*kind).to_owned()));
        }
        let total = |face: u32| face as i32 + attack.bonus;
        Self {
            name: attack.name.to_owned(),
            to_hit: total(first),
            second_roll: total(second),
            is_critical: first == CRITICAL,
            damage,
        }
    }
}
