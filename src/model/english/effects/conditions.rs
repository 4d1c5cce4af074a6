//! Reads the conditions that a rule imposes, and how they end.

use super::scanner::Scanner;
use crate::model::effect::{Check, Condition, Expiry, Rider, Skill};
use crate::model::time::Minutes;

/// Reads "Prone", a grapple, or conditions with their ending: "Blinded and Deafened for 1 minute".
///
/// Returns `None` if the ending is not understood, as the conditions would then never end.
pub fn read_conditions(scanner: &mut Scanner) -> Option<Rider> {
    let first: Condition = scanner.named()?;
    let mut rider = Rider {
        conditions: vec![first],
        ..Rider::default()
    };
    if first == Condition::Prone {
        scanner.skip(" condition");
        return Some(rider);
    }
    if first == Condition::Grappled {
        read_grapple(scanner, &mut rider)?;
        return Some(rider);
    }
    while let Some(condition) = scanner.attempt(read_further_condition) {
        rider.conditions.push(condition);
    }
    scanner.skip_any(&[" conditions", " condition"]);

    if let Some(expiry) = scanner.attempt(read_duration) {
        rider.lasts = Some(expiry);
        rider.repeats_save = scanner.attempt(read_may_repeat_save).is_some();
    } else if let Some(expiry) = scanner.attempt(read_until_turn) {
        rider.lasts = Some(expiry);
    } else if let Some(minutes) = scanner.attempt(read_repeated_save) {
        rider.lasts = Some(Expiry::Minutes(minutes));
        rider.repeats_save = true;
    } else {
        rider.escape = vec![read_escape(scanner)?];
    }
    Some(rider)
}

/// Reads " and Deafened". It refuses Prone and Grappled, which do not end with other conditions.
fn read_further_condition(scanner: &mut Scanner) -> Option<Condition> {
    scanner.expect(" and ")?;
    match scanner.named()? {
        Condition::Prone | Condition::Grappled => None,
        condition => Some(condition),
    }
}

/// Reads what follows the word "Grappled" into its rider: " (escape DC 14) by one of its 2 claws,
/// and Restrained while held". Only the DC must be there.
fn read_grapple(scanner: &mut Scanner, rider: &mut Rider) -> Option<()> {
    scanner.skip(" condition");
    scanner.expect(" (escape DC ")?;
    let dc = scanner.dc()?;
    scanner.expect(")")?;
    rider.escape = vec![
        Check::of_skill(Skill::Athletics, dc),
        Check::of_skill(Skill::Acrobatics, dc),
    ];
    rider.most_held = scanner.attempt(read_most_held);
    if let Some(condition) = scanner.attempt(read_while_held) {
        rider.conditions.push(condition);
    }
    Some(())
}

/// Reads which limbs a grapple takes, and returns how many creatures can be held at once: two for
/// " by one of its 2 claws", and one for " by both claws" or " by all 8 tentacles".
fn read_most_held(scanner: &mut Scanner) -> Option<u8> {
    scanner.expect_any(&[" by ", " from ", ", using "])?;
    let mut most_held = 1;
    if scanner.skip_any(&["one of its ", "one of "]) {
        most_held = scanner.count()?;
    } else if scanner.skip("all ") {
        scanner.count()?;
    } else {
        scanner.expect("both")?;
        scanner.skip_source_after(" of ");
        scanner.skip("'s");
        scanner.skip(" front");
    }
    scanner.expect(" ")?;
    let _limbs = scanner.word();
    Some(most_held)
}

/// Reads ", and Restrained while held" or ". Until the grapple ends, the target is restrained", and
/// returns the condition.
fn read_while_held(scanner: &mut Scanner) -> Option<Condition> {
    let is_said_first = scanner.skip_any(&[
        "; while held, ",
        ". While held: ",
        ". While Grappled, ",
        ". Until the grapple ends, ",
        ". Until this grapple ends, ",
    ]);
    if !is_said_first {
        scanner.expect_any(&[", and ", " and "])?;
    }
    scanner.skip_any(&["the target ", "the creature ", "it "]);
    scanner.skip_any(&["is ", "has the "]);
    let condition = scanner.named()?;
    scanner.skip(" condition");
    if !is_said_first {
        scanner.expect_any(&[" while held", " until the grapple ends"])?;
    } else if !scanner.is_at_end_of_clause() && !scanner.is_before_any(&[", and ", " and "]) {
        return None;
    }
    Some(condition)
}

/// Reads " for 10 minutes" or " for a round".
fn read_duration(scanner: &mut Scanner) -> Option<Expiry> {
    scanner.expect(" for ")?;
    if let Some(minutes) = scanner.attempt(read_minutes) {
        return Some(Expiry::Minutes(minutes));
    }
    let rounds = scanner.count()?;
    scanner.expect_any(&[" rounds", " round"])?;
    Some(Expiry::Rounds(rounds))
}

/// Reads "1 minute", "10 minutes" or "an hour".
fn read_minutes(scanner: &mut Scanner) -> Option<Minutes> {
    let count = u32::from(scanner.count()?);
    if scanner.skip_any(&[" hours", " hour"]) {
        return Some(Minutes::from_hours(count));
    }
    scanner.expect_any(&[" minutes", " minute", " min"])?;
    Some(Minutes(count))
}

/// Whose turn ends a condition.
enum TurnOwner {
    Source,
    Target,
}

/// Reads " until the end of its next turn" or " until the lich's next turn starts".
fn read_until_turn(scanner: &mut Scanner) -> Option<Expiry> {
    scanner.expect(" until ")?;
    let said_first = scanner.choose(&[("the start of ", true), ("the end of ", false)]);
    let owner = read_turn_owner(scanner)?;
    scanner.expect(" next turn")?;
    let is_at_start = match said_first {
        Some(is_at_start) => is_at_start,
        None => scanner.choose(&[(" starts", true), (" ends", false)])?,
    };
    Some(match owner {
        TurnOwner::Source if is_at_start => Expiry::SourceTurnStart,
        TurnOwner::Source => Expiry::SourceTurnEnd,
        TurnOwner::Target if is_at_start => Expiry::TargetTurnStart,
        TurnOwner::Target => Expiry::TargetTurnEnd,
    })
}

/// Reads "its", "the target's" or "the lich's". A stat block calls its own creature by a noun in
/// such a phrase, and keeps "its" for the target.
fn read_turn_owner(scanner: &mut Scanner) -> Option<TurnOwner> {
    if scanner.skip_any(&[
        "its",
        "the target's",
        "the creature's",
        "the victim's",
        "the foe's",
    ]) {
        return Some(TurnOwner::Target);
    }
    scanner.source_name()?;
    scanner.expect("'s")?;
    Some(TurnOwner::Source)
}

/// Reads a following sentence that lets the target save again each turn, and returns the time after
/// which the conditions end anyway.
fn read_repeated_save(scanner: &mut Scanner) -> Option<Minutes> {
    scanner.expect_any(&[". The target ", ". It ", ". ", " and "])?;
    scanner.expect_any(&[
        "saves again as each of its turns ends",
        "repeats the save at the end of each of its turns",
    ])?;
    scanner.expect_any(&[
        ", ending the effect on itself on a success. After ",
        "; over on a success or after ",
        ", to shake it off; over after ",
        ", a success ending it; after ",
        ", succeeding automatically after ",
    ])?;
    let minutes = read_minutes(scanner)?;
    scanner.skip_any(&[
        " regardless",
        " it succeeds automatically",
        ", it succeeds automatically",
    ]);
    Some(minutes)
}

/// Reads the sentence by which the 2014 rules let a target save again each turn.
fn read_may_repeat_save(scanner: &mut Scanner) -> Option<()> {
    scanner.expect_any(&[". The target ", ". A creature ", ". The creature ", ". It "])?;
    scanner.expect("can repeat the saving throw at the end of each of its turns")?;
    scanner.expect_any(&[", ending the effect on itself", ", ending the effect"])?;
    scanner.expect(" on a success")
}

/// Reads " until Athletics 15" or "; Athletics 15 frees".
fn read_escape(scanner: &mut Scanner) -> Option<Check> {
    if scanner.skip(" until ") {
        return scanner.check();
    }
    scanner.expect("; ")?;
    let check = scanner.check()?;
    scanner.expect(" frees")?;
    Some(check)
}
