//! Tells a line that opens a trait or an action from one that goes on with the last.

use super::labels::is_prose_title;
use crate::import::monsters::markup::SourceLine;
use crate::import::monsters::wording::{
    has_any_word, has_open_bracket, is_one_of, is_spell_list, outside_brackets, without_brackets,
    words,
};
use crate::util::text::pattern;

/// A name has no more bytes than this, apart from what it has in brackets.
const LONGEST_NAME: usize = 60;
/// A name that is not in title case has no more words than this.
const MOST_WORDS_IN_PLAIN_NAME: usize = 3;
/// These stay in lower case in a title.
const SMALL_WORDS: [&str; 19] = [
    "a", "against", "an", "and", "as", "at", "by", "for", "from", "in", "into", "of", "on", "or",
    "the", "through", "to", "with", "without",
];
/// A short sentence is likelier than a name to start with one of these.
const SENTENCE_STARTS: [&str; 20] = [
    "a",
    "after",
    "an",
    "each",
    "he",
    "if",
    "in",
    "it",
    "its",
    "on",
    "once",
    "otherwise",
    "roll",
    "she",
    "that",
    "the",
    "they",
    "this",
    "when",
    "while",
];
/// Rules nearly always have a figure or one of these words, and lore seldom does.
const RULE_WORDS: [&str; 23] = [
    "action",
    "actions",
    "advantage",
    "attack",
    "attacks",
    "can",
    "cannot",
    "cast",
    "casts",
    "check",
    "creature",
    "damage",
    "disadvantage",
    "effect",
    "ends",
    "makes",
    "save",
    "saving",
    "spell",
    "spells",
    "target",
    "turn",
    "uses",
];

/// How sure it is that a line opens an entry.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Evidence {
    /// The name is in bold.
    Bold,
    /// An attack roll follows the name.
    Attack,
    /// The name is in title case.
    Title,
    /// The name is only short.
    Brevity,
}

/// The first line of an entry, divided.
#[derive(Debug)]
pub struct EntryOpening<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub evidence: Evidence,
    /// Whether a colon ends the name, rather than a full stop.
    pub has_colon: bool,
}

/// Divides a line such as "Keen Smell. It has…" into a name and a text, if it can open an entry.
pub fn read_opening(line: &SourceLine) -> Option<EntryOpening<'_>> {
    if is_spell_list(&line.text) {
        return None;
    }
    let opening = read_bold_opening(line).or_else(|| read_plain_opening(&line.text))?;
    (!is_label_within_entry(&opening)).then_some(opening)
}

fn read_bold_opening(line: &SourceLine) -> Option<EntryOpening<'_>> {
    let lead = line.bold_lead.as_deref()?;
    if lead.starts_with(char::is_lowercase) && !lead.ends_with('.') {
        return None;
    }
    // The bold may run on past the name, as in "**Bite. Melee Weapon Attack:**".
    let runs_on = lead
        .find(". ")
        .filter(|&stop| starts_attack(&line.text[stop + 2..]));
    let mut end = runs_on.unwrap_or(lead.len());
    // It may also stop short, as in "**Jolt** (Recharge 5-6)."
    let limit = pattern!(r"^ ?\([^()]*\)");
    if let Some(found) = limit.find(&line.text[end..]) {
        end += found.end();
    }
    if has_open_bracket(&line.text[..end]) && line.text[end..].starts_with(')') {
        end += 1;
    }
    let (name, text) = line.text.split_at(end);
    if without_brackets(name).len() > LONGEST_NAME {
        return None;
    }
    let has_stop = name.ends_with(['.', ':', '!']) || text.starts_with(['.', ':']);
    let is_word_of_sentence = !has_stop && text.trim_start().starts_with(char::is_lowercase);
    if is_word_of_sentence && !line.follows_gap && !line.is_list_item {
        return None;
    }
    Some(divided(name, text, Evidence::Bold))
}

fn read_plain_opening(line: &str) -> Option<EntryOpening<'_>> {
    if line.starts_with(char::is_lowercase) {
        return None;
    }
    let (name, text) = line.split_at(find_end_of_name(line)?);
    let (name, text) = match find_attack_label(name) {
        Some((end, start)) if !starts_attack(line) => (&line[..end], &line[start..]),
        _ => (name, text),
    };
    let bare_name = without_brackets(name);
    if bare_name.len() > LONGEST_NAME || !bare_name.contains(char::is_uppercase) {
        return None;
    }
    let mut opening = divided(name, text, Evidence::Brevity);
    if starts_attack(opening.text) && !starts_like_sentence(&bare_name) {
        opening.evidence = Evidence::Attack;
    } else if is_title(&bare_name) {
        opening.evidence = Evidence::Title;
    } else if words(&bare_name).count() > MOST_WORDS_IN_PLAIN_NAME
        || starts_like_sentence(&bare_name)
        || bare_name.contains(',')
        || opening.text.is_empty()
    {
        return None;
    }
    Some(opening)
}

/// Finds the label of an attack that no stop parts from its name, as in "Bite Melee Weapon Attack".
/// Returns where the name ends and where the label starts.
fn find_attack_label(name: &str) -> Option<(usize, usize)> {
    if !name.ends_with("Attack") && !name.ends_with("Attack Roll") {
        return None;
    }
    let label = pattern!(
        r"[ ,;—–-]+((Melee or Ranged|Melee|Ranged) (Weapon Attack|Spell Attack|Attack Roll))$"
    );
    let found = label.captures(name)?;
    Some((found.get(0)?.start(), found.get(1)?.start()))
}

/// Returns the offset of the first stop, colon or spaced dash that is outside brackets.
fn find_end_of_name(line: &str) -> Option<usize> {
    for (offset, letter) in outside_brackets(line) {
        let (before, rest) = line.split_at(offset);
        let after = &rest[letter.len_utf8()..];
        let ends_word =
            after.is_empty() || after.starts_with(|next: char| next == ' ' || next.is_uppercase());
        match letter {
            '.' if is_one_of(before, &["Dr", "Mr", "Mrs", "St"]) => {}
            '.' | ':' if ends_word => return Some(offset),
            '!' if ends_word => return Some(offset + 1),
            '-' | '–' | '—' if before.ends_with(' ') && after.starts_with(' ') => {
                return Some(offset);
            }
            _ => {}
        }
    }
    None
}

fn divided<'a>(name: &'a str, text: &'a str, evidence: Evidence) -> EntryOpening<'a> {
    let text = text.trim_start_matches(['.', ' ']);
    let has_colon = name.ends_with(':') || text.starts_with(':');
    let text = text.trim_start_matches([':', '–', '—', ' ']);
    EntryOpening {
        name: name.trim_end_matches(['.', ':', ' ']),
        text: text.strip_prefix("- ").unwrap_or(text),
        evidence,
        has_colon,
    }
}

/// Returns whether the "name" is one of the labels that rules have inside them, such as "Hit:".
fn is_label_within_entry(opening: &EntryOpening) -> bool {
    let always = pattern!(
        r"(?i)^(hit|miss|hit or miss|on (a )?hit|to hit|(first |second )?failure( or success| by \d.*)?|success|trigger|response|(melee|ranged|melee or ranged) (weapon |spell )?attack( roll)?|(\w+ )?saving throw)$"
    );
    let before_colon =
        pattern!(r"(?i)^(damage|range|reach|target|effect|save|attack|attack roll|weapon attack)$");
    let name = opening.name;
    // "Melee Attack. Melee Weapon Attack: +4" does have a name.
    let is_named_attack =
        !opening.has_colon && opening.text.starts_with(['M', 'R']) && starts_attack(opening.text);
    (always.is_match(name) && !is_named_attack)
        || (opening.has_colon && before_colon.is_match(name))
}

/// Returns whether a text starts with an attack roll.
pub fn starts_attack(text: &str) -> bool {
    let attack = pattern!(
        r"(?i)^((melee|ranged)[a-z ]{0,25} attack( roll)? ?(:|\.? ?[+-]\d)|[+-]\d+ to hit\b)"
    );
    attack.is_match(text)
}

fn starts_like_sentence(text: &str) -> bool {
    words(text)
        .next()
        .is_some_and(|first| is_one_of(first, &SENTENCE_STARTS))
}

fn is_title(name: &str) -> bool {
    let mut words = name.split_whitespace();
    !name.contains(',')
        && words.all(|word| !word.starts_with(char::is_lowercase) || SMALL_WORDS.contains(&word))
}

/// Returns whether a line could be a name that stands alone above its text.
pub fn is_bare_name(line: &SourceLine) -> bool {
    let name = without_brackets(&line.text);
    name.len() <= LONGEST_NAME
        && name.starts_with(char::is_uppercase)
        && !name.contains(['.', ':', ','])
        && is_title(&name)
}

/// Returns whether a line whose "name" ends in a colon may be part of the rule above it: one of its
/// choices, a condition such as "If Prone:", or a label over something less than a sentence.
pub fn may_be_part_of(opening: &EntryOpening, rule_above: &str) -> bool {
    if is_prose_title(opening.name) {
        return false;
    }
    let has_sentence =
        opening.text.starts_with(char::is_uppercase) && starts_like_sentence(opening.text);
    !has_sentence || starts_like_sentence(opening.name) || offers_choices(rule_above)
}

/// Returns whether a rule's text seems to lead into a list of choices or effects.
fn offers_choices(text: &str) -> bool {
    let lead_ins = [
        "below",
        "choose",
        "chooses",
        "following",
        "options",
        "roll",
        "rolls",
        "these",
    ];
    text.ends_with(':') || has_any_word(text, &lead_ins)
}

/// Returns whether a text reads like rules, rather than like lore.
pub fn sounds_like_rules(text: &str) -> bool {
    text.contains(|letter: char| letter.is_ascii_digit()) || has_rule_words(text)
}

pub fn has_rule_words(text: &str) -> bool {
    has_any_word(text, &RULE_WORDS)
}
