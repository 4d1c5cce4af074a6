//! Reads one trait or action of a stat block, which is written "Name (limit): text".

use super::attacks::read_attack;
use super::routines::{read_multiattack, read_routine, rule_id, summarise_multiattack};
use super::saves::read_save_action;
use super::scanner::Scanner;
use super::{with_plain_punctuation, within_limits};
use crate::model::creature::{CreatureRule, UseLimit};
use crate::model::english::FromWords;

const SIDES_OF_RECHARGE_DIE: u8 = 6;

impl FromWords for CreatureRule {
    /// Reads a line such as "Bite: +4 to hit, 1d6+2 piercing".
    fn from_words(line: &str) -> Self {
        let (title, text) = line.split_once(": ").unwrap_or(("", line));
        let (name, in_brackets) = title.split_once(" (").unwrap_or((title, ""));
        let mut rule = Self {
            id: rule_id(name),
            title: title.to_owned(),
            name: name.to_owned(),
            text: text.to_owned(),
            casts_spells_with_dc: line.starts_with("Spellcasting") && line.contains("DC"),
            ..Self::default()
        };
        if !title.is_empty() {
            add_what_it_does(&mut rule, &with_plain_punctuation(text));
            add_limit(&mut rule, &with_plain_punctuation(in_brackets));
        }
        rule
    }
}

/// Gives a rule the effect or the routine that its text describes, if there is one.
fn add_what_it_does(rule: &mut CreatureRule, mut text: &str) {
    if let Some(before_limit) = without_once_per_round(text) {
        text = before_limit;
        rule.limit = Some(UseLimit::OncePerRound);
    }
    if rule.name.eq_ignore_ascii_case("Multiattack") {
        rule.multiattack_summary = Some(summarise_multiattack(&rule.text).to_owned());
        rule.routine = read_multiattack(text);
    } else if let Some(attack) = read_attack(text) {
        rule.effect = Some(within_limits(attack.effect));
        rule.unusual_damage_type = attack.unusual_damage_type;
    } else if let Some(effect) = read_save_action(text) {
        rule.effect = Some(within_limits(effect));
    } else {
        rule.routine = read_routine(text);
    }
}

/// Gives a rule the limit in its title's brackets. Other terms there, such as "bear form only",
/// mark its effect for the GM.
fn add_limit(rule: &mut CreatureRule, in_brackets: &str) {
    let mut scanner = Scanner::new(in_brackets.trim_end_matches(')'));
    if let Some(limit) = scanner.attempt(read_use_limit) {
        rule.limit = Some(limit);
    }
    if !scanner.is_finished()
        && let Some(effect) = &mut rule.effect
    {
        effect.needs_gm = true;
    }
}

/// Returns a rule's text without its last sentence, if that sentence limits it to once a round.
fn without_once_per_round(text: &str) -> Option<&str> {
    let (before, last_sentence) = text.rsplit_once(". ")?;
    let mut scanner = Scanner::new(last_sentence);
    if scanner.skip("Not usable again until ") {
        scanner.source_name()?;
        scanner.expect("'s next turn starts")?;
    } else if !scanner.skip("Once a round") {
        scanner.skip("Failure or Success: ");
        scanner.source_name()?;
        scanner.expect(" can't take this action again until the start of its next turn")?;
    }
    scanner.is_finished().then_some(before)
}

/// Reads "recharge 5-6", "3/day", "recharge on a short or long rest" or "costs 2 actions".
fn read_use_limit(scanner: &mut Scanner) -> Option<UseLimit> {
    if scanner.skip("costs ") {
        let cost = scanner.number()?;
        scanner.expect(" actions")?;
        return Some(UseLimit::LegendaryCost(cost));
    }
    if !scanner.skip_any(&["recharges ", "recharge "]) {
        let uses = scanner.number()?;
        scanner.expect("/day")?;
        return Some(UseLimit::PerDay(uses));
    }
    if scanner.skip_any(&["on a short or long rest", "after a short or long rest"]) {
        return Some(UseLimit::OncePerRest);
    }
    let least_face = scanner.number()?;
    if !(1..=SIDES_OF_RECHARGE_DIE).contains(&least_face) {
        return None;
    }
    scanner.skip("-6");
    Some(UseLimit::Recharge(least_face))
}
