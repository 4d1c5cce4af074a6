//! Reads what an attack does besides the damage of every hit: "If Large or smaller: Prone".

use super::consequences::read_consequences;
use super::saves::read_save_and_failure;
use super::scanner::Scanner;
use crate::model::effect::{Circumstance, CreatureSize, Damage, Effect, Rider, SparedKind};

/// Adds what the words after an attack's damage say to its effect. It stops at the first
/// words that it does not understand, as the later ones may depend on them.
pub fn add_riders(sentences: &str, attack: &mut Effect) {
    let mut scanner = Scanner::new(sentences);
    scanner.skip("No damage: ");
    while !scanner.is_finished() {
        if let Some(circumstance) = scanner.attempt(read_advantage) {
            attack.advantage_when = Some(circumstance);
        } else if let Some(riders) = scanner.attempt(|scanner| read_riders(scanner, &attack.damage))
        {
            attack.riders.extend(riders);
        } else {
            break;
        }
        if !scanner.skip(". ") {
            break;
        }
    }
    if !scanner.is_finished() {
        attack.needs_gm = true;
    }
}

/// Reads a whole sentence that says when the attack has Advantage.
fn read_advantage(scanner: &mut Scanner) -> Option<Circumstance> {
    scanner.expect("Advantage ")?;
    let circumstance = scanner.choose(&[
        (
            "against a target it has Grappled",
            Circumstance::TargetGrappled,
        ),
        ("against a target below full HP", Circumstance::TargetHurt),
        ("against a target missing any HP", Circumstance::TargetHurt),
        ("if the target is missing any HP", Circumstance::TargetHurt),
    ])?;
    scanner.is_at_end_of_clause().then_some(circumstance)
}

/// Reads a sentence of riders, such as "If Large or smaller: Prone" or "DC 10 Con save or Poisoned
/// for 1 hour". `hit_damage` is the damage of the attack itself, which a rider may change.
fn read_riders(scanner: &mut Scanner, hit_damage: &[Damage]) -> Option<Vec<Rider>> {
    let limits = read_limits(scanner);
    let mut riders = match scanner.attempt(read_rider_with_save) {
        Some(rider) => vec![rider],
        None => read_consequences(scanner),
    };

    for rider in &mut riders {
        let has_two_circumstances = rider.when.is_some() && limits.when.is_some();
        let lacks_its_save = rider.repeats_save && rider.save.is_none();
        if has_two_circumstances || lacks_its_save {
            return None;
        }
        rider.when = rider.when.or(limits.when);
        rider.max_size = rider.max_size.or(limits.max_size);
        rider.spares.clone_from(&limits.spares);
        settle_damage_types(rider, hit_damage)?;
    }
    if riders.is_empty() {
        None
    } else {
        Some(riders)
    }
}

/// Reads "the target must succeed on a DC 11 Strength saving throw or be knocked prone".
///
/// Each rider rolls its own save, so all that one failure brings is put into one rider. Returns
/// `None` if it does not fit into one.
fn read_rider_with_save(scanner: &mut Scanner) -> Option<Rider> {
    scanner.skip_any(&["the target ", "a creature ", "it "]);
    scanner.skip_any(&[
        "must succeed on a ",
        "must make a ",
        "makes a ",
        "must make the following saving throw. ",
        "is subjected to the following effect. ",
    ]);
    let read = read_save_and_failure(scanner)?;

    let mut parts = read.failure.into_iter();
    let mut rider = parts.next()?;
    for mut part in parts {
        let has_limits = part.when.or(rider.when).is_some() || part.max_size != rider.max_size;
        let both_move = part.movement.is_some() && rider.movement.is_some();
        if has_limits || both_move || !rider.conditions.is_empty() {
            return None;
        }
        part.damage.splice(0..0, rider.damage);
        part.movement = part.movement.or(rider.movement);
        part.burning |= rider.burning;
        rider = part;
    }
    rider.save = Some(read.save);
    Some(rider)
}

/// Gives a rider's damage the attack's type where it names none, as in "+1d4 with Advantage".
///
/// Returns `None` if the attack has several types to choose from, or if the rider replaces a type
/// of damage that the attack does not deal.
fn settle_damage_types(rider: &mut Rider, hit_damage: &[Damage]) -> Option<()> {
    for damage in &mut rider.damage {
        if damage.kind.is_none() {
            let [only] = hit_damage else {
                return None;
            };
            damage.kind = only.kind;
        }
        if rider.replaces_damage && !hit_damage.iter().any(|hit| hit.kind == damage.kind) {
            return None;
        }
    }
    Some(())
}

/// Reads the opening words that say when a sentence of riders applies, and to whom. Returns a rider
/// that has only those limits, or none if the sentence has no such opening.
fn read_limits(scanner: &mut Scanner) -> Rider {
    if let Some(charge) = scanner.attempt(read_charge) {
        return charge;
    }
    if let Some(limits) = scanner.attempt(read_if_the_target_is) {
        return limits;
    }
    let mut limits = Rider::default();
    if scanner.skip("Unless Undead: ") {
        limits.spares = vec![SparedKind::Undead];
    } else if scanner.skip("Unless Undead or an elf: ") {
        limits.spares = vec![SparedKind::Undead, SparedKind::Elves];
    } else {
        limits.max_size = scanner.attempt(read_size_opening);
    }
    limits
}

/// Reads "If the target is a Large or smaller creature, " or the like, into a rider that has only
/// those limits.
fn read_if_the_target_is(scanner: &mut Scanner) -> Option<Rider> {
    scanner.expect("If the target is ")?;
    let mut limits = Rider::default();
    if scanner.skip("a creature other than an elf or undead")
        || scanner.skip("a creature that isn't an Undead or elf")
    {
        limits.spares = vec![SparedKind::Undead, SparedKind::Elves];
    } else if scanner.skip_any(&["a creature other than an undead", "a non-Undead creature"]) {
        limits.spares = vec![SparedKind::Undead];
    } else if !scanner.skip("a creature") {
        let size = scanner.attempt(Scanner::creature_of_size);
        limits.max_size = Some(size.or_else(|| scanner.size_limit())?);
    }
    if scanner.skip(" and ") {
        scanner.source_name()?;
        scanner.expect(" moved ")?;
        limits.when = Some(Circumstance::Charge(scanner.number()?));
        scanner.expect("+ feet straight toward it immediately before the hit")?;
    }
    scanner.expect(", ")?;
    Some(limits)
}

/// Reads "If Large or smaller: " or "A Large or smaller creature ".
fn read_size_opening(scanner: &mut Scanner) -> Option<CreatureSize> {
    if let Some(size) = scanner.attempt(Scanner::creature_of_size) {
        scanner.expect(" ")?;
        return Some(size);
    }
    scanner.skip("If ");
    let size = scanner.size_limit()?;
    scanner.expect(": ")?;
    Some(size)
}

/// Reads "If it has just moved 20+ ft straight at a Large or smaller target: ", into a rider that
/// has only those limits.
fn read_charge(scanner: &mut Scanner) -> Option<Rider> {
    scanner.expect_any(&[
        "If it has just moved ",
        "If it just moved ",
        "Right after moving ",
    ])?;
    let feet = scanner.number()?;
    scanner.expect("+ ft straight at ")?;
    let mut max_size = None;
    if !scanner.skip("the target") {
        max_size = Some(scanner.creature_of_size()?);
    }
    scanner.expect(": ")?;
    Some(Rider {
        when: Some(Circumstance::Charge(feet)),
        max_size,
        ..Rider::default()
    })
}
