//! Reads the list of what happens to a target: "2d6 fire, pushed 10 ft and Prone".

use super::conditions::read_conditions;
use super::scanner::Scanner;
use crate::model::effect::{Circumstance, CreatureSize, Damage, Movement, MovementKind, Rider};

/// The verbs that may stand before a consequence.
const VERBS: [&str; 10] = [
    "is ",
    "be ",
    "becomes ",
    "become ",
    "has the ",
    "have the ",
    "falls ",
    "fall ",
    "takes ",
    "take ",
];

/// Reads as much of a list of consequences as is certain, and returns a rider for each. The scanner
/// is left just after the last of them.
pub fn read_consequences(scanner: &mut Scanner) -> Vec<Rider> {
    let mut riders = Vec::new();
    let mut max_size = None;
    let mut ahead = *scanner;
    while let Some(mut rider) = read_consequence(&mut ahead) {
        if may_be_qualified(ahead) {
            break;
        }
        rider.max_size = rider.max_size.or(max_size);
        riders.push(rider);
        *scanner = ahead;

        if let Some(size) = ahead.attempt(read_size_aside) {
            max_size = Some(size);
        } else if !ahead.skip_any(&[", and ", " and ", ", "]) {
            break;
        }
    }
    riders
}

/// Returns whether the words after a consequence might change its meaning, as " if it is wet"
/// would. They cannot if the clause ends, or goes on to another consequence or to a save's success.
fn may_be_qualified(mut after: Scanner) -> bool {
    const CONTINUATIONS: [&str; 5] = [", and ", " and ", " and, ", ", half ", " on a fail"];
    if after.is_at_end_of_clause() || after.is_before_any(&CONTINUATIONS) {
        return false;
    }
    let is_list = after.skip(", ") && read_consequence(&mut after).is_some();
    !is_list
}

/// Reads " and, if Large or smaller, ", which limits the rest of a list to creatures of that size.
fn read_size_aside(scanner: &mut Scanner) -> Option<CreatureSize> {
    scanner.expect(" and, if ")?;
    let size = scanner.size_limit()?;
    scanner.expect(", ")?;
    Some(size)
}

/// Reads one thing that happens to a target: damage, a push or pull, catching fire, or conditions.
fn read_consequence(scanner: &mut Scanner) -> Option<Rider> {
    // A sentence that opens with "It" may be about the attacker.
    if scanner.unread().starts_with("it ") {
        scanner.skip("it ");
    }
    scanner.skip_any(&["the target ", "target ", "the creature "]);
    scanner.skip_any(&VERBS);
    scanner.skip_any(&["knocked ", "an extra "]);
    scanner
        .attempt(read_damage)
        .or_else(|| scanner.attempt(read_replaced_damage))
        .or_else(|| scanner.attempt(read_movement))
        .or_else(|| scanner.attempt(read_burning))
        .or_else(|| scanner.attempt(read_conditions))
}

/// Reads "2d6 fire + 1d6 cold", "+1d4 with Advantage" or "1d4 instead if the swarm is Bloodied".
fn read_damage(scanner: &mut Scanner) -> Option<Rider> {
    let is_alternative = scanner.skip("or ");
    scanner.skip_any(&["+", "plus "]);
    let mut damage = vec![read_amount_and_type(scanner)?];
    while scanner.skip_any(&[" + ", " plus "]) {
        damage.push(read_amount_and_type(scanner)?);
    }
    let replaces_damage = scanner.skip(" instead") || is_alternative;
    let when = read_damage_circumstance(scanner);
    if is_alternative && when.is_none() {
        return None;
    }
    Some(Rider {
        when,
        damage,
        replaces_damage,
        ..Rider::default()
    })
}

/// Reads "2d6 fire", or dice with no type. A number with no type might count anything, and is
/// refused.
fn read_amount_and_type(scanner: &mut Scanner) -> Option<Damage> {
    let dice = scanner.dice()?;
    let kind = scanner.attempt(|scanner| {
        scanner.expect(" ")?;
        scanner.named()
    });
    if kind.is_none() && dice.is_fixed() {
        return None;
    }
    scanner.skip(" damage");
    Some(Damage { dice, kind })
}

/// Reads "the piercing is 1d4 instead if the swarm is Bloodied".
fn read_replaced_damage(scanner: &mut Scanner) -> Option<Rider> {
    scanner.expect("the ")?;
    let kind = Some(scanner.named()?);
    scanner.expect(" is ")?;
    let dice = scanner.dice()?;
    scanner.expect(" instead")?;
    Some(Rider {
        when: read_damage_circumstance(scanner),
        damage: vec![Damage { dice, kind }],
        replaces_damage: true,
        ..Rider::default()
    })
}

/// Reads the words after some damage that say when it is dealt, if there are any.
fn read_damage_circumstance(scanner: &mut Scanner) -> Option<Circumstance> {
    scanner.choose(&[
        (" with Advantage", Circumstance::Advantage),
        (" if the swarm is Bloodied", Circumstance::SourceBloodied),
        (" if the attack roll had Advantage", Circumstance::Advantage),
        (
            " if the swarm has half of its hit points or fewer",
            Circumstance::SourceBloodied,
        ),
        (" if the target is Bloodied", Circumstance::TargetBloodied),
        (" against a Bloodied target", Circumstance::TargetBloodied),
    ])
}

/// Reads "pushed 10 ft" or "pulls a Large or smaller creature up to 15 ft straight towards it".
fn read_movement(scanner: &mut Scanner) -> Option<Rider> {
    let kind = scanner.choose(&[
        ("pushed ", MovementKind::Push),
        ("pushes ", MovementKind::Push),
        ("pulled ", MovementKind::Pull),
        ("pulls ", MovementKind::Pull),
    ])?;
    let max_size = scanner.attempt(Scanner::creature_of_size);
    scanner.skip_any(&[" ", "the target "]);
    scanner.skip("up to ");
    let feet = scanner.feet()?;
    scanner.skip_any(&[" straight", " directly"]);
    if kind == MovementKind::Push {
        scanner.skip(" away");
        scanner.skip_source_after(" from ");
    } else {
        scanner.skip_source_after(" towards ");
        scanner.skip_source_after(" toward ");
    }
    Some(Rider {
        max_size,
        movement: Some(Movement { kind, feet }),
        ..Rider::default()
    })
}

/// Reads one of the ways to say that the target catches fire, for the SRD's usual damage.
fn read_burning(scanner: &mut Scanner) -> Option<Rider> {
    scanner.expect_any(&[
        "a creature or flammable object starts burning",
        "a creature, or an unattended flammable object, starts burning",
        "burning (1d4 fire a turn)",
        "burning (1d4 a turn)",
        "starts burning",
        "burning",
    ])?;
    Some(Rider {
        burning: true,
        ..Rider::default()
    })
}
