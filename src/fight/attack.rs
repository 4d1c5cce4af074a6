//! One attack, rolled.

use crate::model::dungeon::Attack;
use crate::model::roll::Die;

/// The face of the d20 that makes a hit critical.
const CRITICAL: u32 = 20;

/// What everyone may see of an attack that has been rolled: its totals, and no bonus or DC.
#[derive(Debug, PartialEq)]
pub struct AttackRoll {
    pub name: String,
    pub to_hit: i32,
    /// The total of a second d20, for the GM to use with Advantage or Disadvantage.
    pub second_roll: i32,
    /// Whether the first d20 was a critical hit.
    pub is_critical: bool,
    /// Each amount of damage, with the name of its type.
    pub damage: Vec<(u32, String)>,
}

impl AttackRoll {
    /// Rolls to hit, and rolls the damage that every hit deals. Riders are not rolled.
    pub fn roll(attack: &Attack, die: &mut impl Die) -> Self {
        let first_face = die(20);
        let second_face = die(20);
        let is_critical = first_face == CRITICAL;

        let mut damage = Vec::new();
        for part in &attack.effect.damage {
            let amount = if is_critical {
                part.dice.roll_critical(die)
            } else {
                part.dice.roll(die)
            };
            damage.push((amount, attack.name_of_type(part).to_owned()));
        }
        Self {
            name: attack.title.to_owned(),
            to_hit: first_face as i32 + attack.bonus,
            second_roll: second_face as i32 + attack.bonus,
            is_critical,
            damage,
        }
    }
}
