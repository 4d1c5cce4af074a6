//! Reads which actions a creature takes together, as its Multiattack or as a legendary action.

use itertools::Itertools;

use super::scanner::Scanner;
use crate::model::creature::{Routine, RoutineStep, RuleId};

/// The first of these ends the summary of a Multiattack.
const SUMMARY_ENDS: [&str; 5] = [";", ".", ", any", ", plus", ", and may"];
/// After a whole routine, each of these begins an option or an alternative to it.
const OPTION_OPENINGS: [&str; 8] = [
    ";",
    ".",
    ", or ",
    ", plus",
    ", and may",
    ", and it can",
    ", and can",
    " and can",
];
/// None of these words is part of the name of an action.
const ENDS_OF_NAME: [&str; 19] = [
    "attack", "attacks", "and", "or", "in", "if", "for", "with", "to", "twice", "may", "can", "it",
    "plus", "one", "two", "three", "against", "instead",
];
const MOST_USES: u8 = 12;
const MOST_STEPS: usize = 8;

/// Returns the id of the action that has this name, whether it is in the singular or the plural.
pub fn rule_id(name: &str) -> RuleId {
    let name = name.to_lowercase();
    let mut stems = name
        .split(' ')
        .map(|word| word.trim_end_matches(['e', 's']));
    RuleId(stems.join(" "))
}

/// Returns the opening words of a Multiattack, without their exceptions.
pub fn summarise_multiattack(text: &str) -> &str {
    let earliest_end = SUMMARY_ENDS.iter().filter_map(|end| text.find(end)).min();
    &text[..earliest_end.unwrap_or(text.len())]
}

/// Reads "1 Bite and 2 Claws" or "The bear makes two attacks: one with its bite and one with its
/// claws". Returns `None` unless one whole way to take the action is understood.
pub fn read_multiattack(text: &str) -> Option<Routine> {
    let mut scanner = Scanner::new(text);
    // In 2014 a dragon's Multiattack opens with an option, and goes on "It then makes".
    if let Some((_, routine)) = text.split_once(". It then makes ") {
        scanner = Scanner::new(routine);
    } else {
        scanner.attempt(|scanner| {
            scanner.source_name()?;
            scanner.expect(" makes ")
        });
    }
    scanner.attempt(read_total_of_attacks);

    let steps = read_steps(&mut scanner)?;
    if !scanner.is_finished() && !scanner.is_before_any(&OPTION_OPENINGS) {
        return None;
    }
    Some(Routine { steps })
}

/// Reads the whole of an action that only takes others: "moves up to half its speed and makes one
/// Rend", "The dragon makes a tail attack" or "uses Lightning Strike".
pub fn read_routine(text: &str) -> Option<Routine> {
    let mut scanner = Scanner::new(text);
    if scanner.attempt(Scanner::source_name).is_some() {
        scanner.expect(" ")?;
    }
    if scanner.skip("moves up to half its speed") {
        scanner.expect_any(&[", and it ", " and "])?;
    }
    if !scanner.skip("makes ") && !scanner.is_before_any(&["uses ", "one "]) {
        return None;
    }
    let steps = read_steps(&mut scanner)?;
    scanner.is_finished().then_some(Routine { steps })
}

/// Reads "three attacks: ", which the steps after it spell out.
fn read_total_of_attacks(scanner: &mut Scanner) -> Option<()> {
    scanner.count()?;
    scanner.expect_any(&[" attacks: ", " melee attacks: "])
}

/// Reads a list of steps: "1 Ram, 1 Bite and 1 Claw".
fn read_steps(scanner: &mut Scanner) -> Option<Vec<RoutineStep>> {
    let mut steps = vec![read_step(scanner)?];
    while let Some(step) = scanner.attempt(read_further_step) {
        steps.push(step);
    }
    (steps.len() <= MOST_STEPS).then_some(steps)
}

fn read_further_step(scanner: &mut Scanner) -> Option<RoutineStep> {
    scanner.expect_any(&[", and it ", ", and ", " and ", ", "])?;
    scanner.skip("makes ");
    read_step(scanner)
}

/// Reads "2 Claws", "Constrict", "two with its claws" or "2 attacks, any mix of Claw and Bite".
fn read_step(scanner: &mut Scanner) -> Option<RoutineStep> {
    const OR_LIST: [&str; 3] = [", or ", " or ", ", "];
    if scanner.skip_any(&["uses either ", "uses ", "one of ", "either "]) {
        let choices = read_choices(scanner, &OR_LIST)?;
        scanner.skip(" if available");
        return Some(RoutineStep { uses: 1, choices });
    }

    let mut uses = scanner.attempt(Scanner::count).unwrap_or(1);
    scanner.skip_any(&[" more ", " other ", " "]);
    let choices;
    if scanner.skip("attacks, any mix of ") {
        choices = read_choices(scanner, &[", ", " and "])?;
    } else if scanner.skip("attacks, using ") {
        choices = read_choices(scanner, &[", or ", " or ", " and ", ", "])?;
        scanner.expect(" in any combination")?;
    } else if scanner.skip_any(&["attacks with its ", "attack with its ", "with its "]) {
        choices = read_choices(scanner, &[" or its ", " or "])?;
    } else if scanner.skip_any(&["melee attacks", "weapon attacks", "attacks"]) {
        choices = Vec::new();
    } else {
        choices = read_choices(scanner, &[" or "])?;
        scanner.skip_any(&[" attacks", " attack", " if available"]);
        if uses == 1 && scanner.skip(" twice") {
            uses = 2;
        }
    }
    (1..=MOST_USES)
        .contains(&uses)
        .then_some(RoutineStep { uses, choices })
}

/// Reads the names of one or more actions, with one of the separators between each two.
fn read_choices(scanner: &mut Scanner, separators: &[&str]) -> Option<Vec<RuleId>> {
    let mut choices = vec![read_action_name(scanner)?];
    let mut ahead = *scanner;
    while ahead.skip_any(separators)
        && let Some(choice) = read_action_name(&mut ahead)
    {
        choices.push(choice);
        *scanner = ahead;
    }
    Some(choices)
}

/// Reads a name such as "Heavy Crossbow", and returns the id of the action that it stands for.
fn read_action_name(scanner: &mut Scanner) -> Option<RuleId> {
    let mut words = Vec::new();
    while let Some(word) = scanner.attempt(read_word_of_name) {
        words.push(word);
    }
    if words.is_empty() {
        return None;
    }
    Some(rule_id(&words.join(" ")))
}

/// Reads a word that can be part of an action's name, and any space before it.
fn read_word_of_name<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    scanner.skip(" ");
    let word = scanner.take_while(|next| next.is_alphabetic() || matches!(next, '\'' | '-'));
    if word.is_empty() || ENDS_OF_NAME.contains(&word) {
        return None;
    }
    Some(word)
}
