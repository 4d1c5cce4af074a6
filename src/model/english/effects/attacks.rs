//! Reads a creature's attack: "+4 to hit, reach 10 ft, 1d6+2 piercing. If Large or smaller: Prone",
//! or "Melee Attack Roll: +4, reach 10 ft. Hit: 5 (1d6 + 2) Piercing damage".

use super::attack_riders::add_riders;
use super::scanner::Scanner;
use crate::model::effect::{Circumstance, Damage, Effect};

/// The reach of a melee attack that states none, in feet.
const USUAL_REACH: u16 = 5;
const LARGEST_BONUS: i8 = 99;
/// A shorter word after some dice, such as "ft" or "or", is no type of damage.
const SHORTEST_DAMAGE_TYPE: usize = 4;
const BETWEEN_DAMAGE: [&str; 4] = [" + ", " plus ", ", plus ", " and "];

/// What was read from the text of an attack.
#[derive(Default)]
pub struct AttackReading {
    pub effect: Effect,
    /// The attack's own word for a type of damage that the SRD does not have.
    pub unusual_damage_type: Option<String>,
}

/// Reads an attack. Returns `None` if the text does not begin with a bonus to hit.
pub fn read_attack(text: &str) -> Option<AttackReading> {
    let mut scanner = Scanner::new(text);
    let mut attack = AttackReading::default();
    attack.effect.attack_bonus = Some(read_bonus(&mut scanner)?);
    attack.effect.advantage_when = scanner.attempt(read_advantage_in_brackets);
    attack.effect.reach = Some(USUAL_REACH);

    let after_bonus = scanner.unread();
    let riders;
    if let Some((terms, hit)) = after_bonus.split_once(" Hit: ") {
        attack.add_terms(terms.trim_end_matches(['.', ',']));
        let mut scanner = Scanner::new(hit);
        attack.add_damage_of_every_hit(&mut scanner);
        scanner.skip_any(&[". ", ", and ", " and ", ", ", " "]);
        riders = scanner.unread();
    } else {
        let (terms, later_sentences) = after_bonus.split_once('.').unwrap_or((after_bonus, ""));
        attack.add_terms(terms);
        riders = later_sentences.trim_start();
    }
    add_riders(riders, &mut attack.effect);

    let effect = &mut attack.effect;
    effect.needs_gm |= effect.damage.is_empty() && effect.riders.is_empty();
    Some(attack)
}

/// Reads "+4 to hit", "Melee Weapon Attack: +4 to hit" or "Ranged Attack Roll: +4".
fn read_bonus(scanner: &mut Scanner) -> Option<i8> {
    let has_label = scanner.attempt(read_attack_label).is_some();
    let sign = scanner.choose(&[("+", 1), ("-", -1)])?;
    scanner.skip(" ");
    let size: i8 = scanner.number().filter(|&size| size <= LARGEST_BONUS)?;
    let says_to_hit = scanner.skip(" to hit");
    (has_label || says_to_hit).then_some(sign * size)
}

/// Reads "Melee or Ranged Weapon Attack: " or the like.
fn read_attack_label(scanner: &mut Scanner) -> Option<()> {
    while scanner.skip_any(&["melee ", "or ", "ranged ", "weapon ", "spell "]) {}
    scanner.expect_any(&["attack roll: ", "attack: "])
}

/// Reads " (with Advantage if the target doesn't have all its Hit Points)" or the like.
fn read_advantage_in_brackets(scanner: &mut Scanner) -> Option<Circumstance> {
    scanner.expect(" (with Advantage if the target ")?;
    if scanner.skip("doesn't have all its Hit Points)") {
        return Some(Circumstance::TargetHurt);
    }
    scanner.expect("is Grappled by ")?;
    scanner.source_name()?;
    scanner.expect(")")?;
    Some(Circumstance::TargetGrappled)
}

/// Reads the whole of "reach 10 ft", "range 80/320 ft" or "melee or range 20/60 ft", into an effect
/// that has only those distances.
fn read_distances(text: &str) -> Option<Effect> {
    let mut scanner = Scanner::new(text);
    let mut effect = Effect::default();
    if scanner.skip("melee") {
        effect.reach = Some(USUAL_REACH);
    } else if scanner.skip("reach ") {
        effect.reach = Some(scanner.feet()?);
    }
    if effect.reach.is_some() && scanner.is_finished() {
        return Some(effect);
    }

    scanner.expect_any(&[" or range ", "range ", "ranged "])?;
    effect.range = Some(scanner.number()?);
    if scanner.skip_any(&["/", " ft./", " ft/"]) {
        effect.long_range = Some(scanner.number()?);
    }
    scanner.expect_any(&[" ft", " feet"])?;
    scanner.is_finished().then_some(effect)
}

impl AttackReading {
    /// Adds the list that follows the bonus: ", reach 10 ft, one target, 1d6+2 piercing".
    fn add_terms(&mut self, list: &str) {
        let mut terms = list.split(", ");
        // Words such as " (+6 with shillelagh)" may come before the first comma.
        self.effect.needs_gm |= terms.next() != Some("");
        for term in terms {
            if let Some(distances) = read_distances(term) {
                self.effect.reach = distances.reach;
                self.effect.range = distances.range;
                self.effect.long_range = distances.long_range;
            } else if !matches!(term, "one target" | "one creature") {
                let mut scanner = Scanner::new(term);
                self.add_damage_of_every_hit(&mut scanner);
                self.effect.needs_gm |= !scanner.is_finished();
            }
        }
    }

    /// Adds the damage that comes next: "1d6+2 piercing + 1d6 fire". It stops before any further
    /// damage that has a condition, as in " plus 1d4 slashing damage if it had Advantage".
    fn add_damage_of_every_hit(&mut self, scanner: &mut Scanner) {
        let mut next = scanner.attempt(read_written_damage);
        while let Some(written) = next {
            if written.damage.kind.is_none() {
                self.effect.needs_gm = true;
                self.unusual_damage_type = Some(written.type_name.to_lowercase());
            }
            self.effect.damage.push(written.damage);
            next = scanner.attempt(read_further_damage);
        }
    }
}

/// Some damage, and the word that was used for its type.
struct WrittenDamage<'a> {
    damage: Damage,
    type_name: &'a str,
}

/// Reads "1d6+2 piercing" or "5 (1d6 + 2) Piercing damage".
fn read_written_damage<'a>(scanner: &mut Scanner<'a>) -> Option<WrittenDamage<'a>> {
    let dice = scanner.dice()?;
    scanner.expect(" ")?;
    let type_name = scanner.word();
    let kind = type_name.parse().ok();
    // "2d6 sonic" is damage, but "1 target" is not.
    if kind.is_none() && (dice.is_fixed() || type_name.len() < SHORTEST_DAMAGE_TYPE) {
        return None;
    }
    scanner.skip(" damage");
    Some(WrittenDamage {
        damage: Damage { dice, kind },
        type_name,
    })
}

/// Reads " plus 3 (1d6) Fire damage", unless the words after it might limit it.
fn read_further_damage<'a>(scanner: &mut Scanner<'a>) -> Option<WrittenDamage<'a>> {
    scanner.expect_any(&BETWEEN_DAMAGE)?;
    let written = read_written_damage(scanner)?;
    let is_certain = scanner.is_at_end_of_clause()
        || scanner.is_before_any(&BETWEEN_DAMAGE)
        || scanner.is_before_any(&[", and ", ", or "]);
    is_certain.then_some(written)
}
