//! Recognises the labels of a stat block's facts, and the headings of prose.

use crate::import::monsters::build::is_only_scores;
use crate::import::monsters::markup::SourceLine;
use crate::import::monsters::raw::HeaderField;
use crate::import::monsters::wording::{
    has_any_word, is_one_of, outside_brackets, starts_with_digit, strip_prefix_in_any_case, words,
};
use crate::util::text::pattern;

/// A label comes before any shorter one that it starts with.
const LABELS: &[(&str, HeaderField)] = &[
    ("armor class", HeaderField::ArmourClass),
    ("armour class", HeaderField::ArmourClass),
    ("ac", HeaderField::ArmourClass),
    ("hit points", HeaderField::HitPoints),
    ("hitpoints", HeaderField::HitPoints),
    ("hp", HeaderField::HitPoints),
    ("hit dice", HeaderField::HitDice),
    ("speed", HeaderField::Speed),
    ("movement", HeaderField::Speed),
    ("initiative", HeaderField::Initiative),
    ("init", HeaderField::Initiative),
    ("ability scores", HeaderField::Scores),
    ("abilities", HeaderField::Scores),
    ("stats", HeaderField::Scores),
    ("saving throws", HeaderField::Saves),
    ("saving throw", HeaderField::Saves),
    ("saves", HeaderField::Saves),
    ("skills", HeaderField::Skills),
    ("skill", HeaderField::Skills),
    ("senses", HeaderField::Senses),
    ("sense", HeaderField::Senses),
    ("passive perception", HeaderField::PassivePerception),
    ("languages", HeaderField::Languages),
    ("language", HeaderField::Languages),
    ("challenge rating", HeaderField::Challenge),
    ("challenge", HeaderField::Challenge),
    ("cr", HeaderField::Challenge),
    ("xp", HeaderField::Experience),
    ("damage vulnerabilities", HeaderField::Vulnerabilities),
    ("damage vulnerability", HeaderField::Vulnerabilities),
    ("vulnerabilities", HeaderField::Vulnerabilities),
    ("damage resistances", HeaderField::Resistances),
    ("damage resistance", HeaderField::Resistances),
    ("resistances", HeaderField::Resistances),
    ("resist", HeaderField::Resistances),
    ("vuln", HeaderField::Vulnerabilities),
    ("imm", HeaderField::Immunities),
    ("damage immunities", HeaderField::Immunities),
    ("damage immunity", HeaderField::Immunities),
    ("immunities", HeaderField::Immunities),
    ("condition immunities", HeaderField::ConditionImmunities),
    ("conditions immunities", HeaderField::ConditionImmunities),
    ("condition immunity", HeaderField::ConditionImmunities),
    ("gear", HeaderField::Gear),
    ("type/size/alignment", HeaderField::Type),
    ("size/type/alignment", HeaderField::Type),
    ("type/size", HeaderField::Type),
    ("size/type", HeaderField::Type),
    ("size & type", HeaderField::Type),
    ("size and type", HeaderField::Type),
    ("size", HeaderField::Size),
    ("creature type", HeaderField::Type),
    ("type", HeaderField::Type),
    ("alignment", HeaderField::Alignment),
    ("proficiency bonus", HeaderField::Proficiency),
    ("proficiency", HeaderField::Proficiency),
    ("pb", HeaderField::Proficiency),
    ("source", HeaderField::Source),
    ("habitat", HeaderField::Habitat),
    ("environment", HeaderField::Habitat),
    ("treasure", HeaderField::Treasure),
];

/// These head prose about a monster, even in plain text, where nothing marks them as headings.
const PROSE_HEADINGS: [&str; 20] = [
    "about",
    "appearance",
    "background",
    "backstory",
    "behavior",
    "behaviour",
    "biography",
    "combat tactics",
    "comments",
    "description",
    "ecology",
    "history",
    "location",
    "loot",
    "lore",
    "monster tags",
    "notes",
    "personality",
    "roleplaying",
    "tactics",
];
/// A title of one of these and "note" or "notes" is over a word from the author to the GM.
const KINDS_OF_NOTE: [&str; 9] = [
    "author",
    "balance",
    "conversion",
    "design",
    "designer",
    "dm",
    "gm",
    "roleplay",
    "tactical",
];
const SIZES: [&str; 8] = [
    "tiny",
    "small",
    "medium",
    "large",
    "huge",
    "gargantuan",
    "titanic",
    "colossal",
];
const CREATURE_TYPES: [&str; 15] = [
    "aberration",
    "beast",
    "celestial",
    "construct",
    "dragon",
    "elemental",
    "fey",
    "fiend",
    "giant",
    "humanoid",
    "monstrosity",
    "ooze",
    "plant",
    "swarm",
    "undead",
];
const ALIGNMENT_WORDS: [&str; 7] = [
    "lawful",
    "neutral",
    "chaotic",
    "good",
    "evil",
    "unaligned",
    "alignment",
];
/// A line of size and type has no more bytes than this.
const LONGEST_KIND: usize = 140;
/// A fact that is not a list has no more words than this.
const MOST_WORDS_IN_SHORT_FACT: usize = 5;

/// A fact, with the words that follow its label.
#[derive(Debug, Clone, Copy)]
pub struct Labelled<'a> {
    pub fact: HeaderField,
    pub value: &'a str,
}

/// Reads the label that a text starts with, whatever follows it.
fn read_label(text: &str) -> Option<Labelled<'_>> {
    for &(label, fact) in LABELS {
        if let Some(rest) = strip_prefix_in_any_case(text, label)
            && !rest.starts_with(|next: char| next.is_alphabetic() || "'’".contains(next))
        {
            // The label may repeat itself, as in "Armor Class (AC):".
            let repeats = [" (AC)", " (HP)", " (CR)", " (PB)"];
            let after_repeat = repeats.iter().find_map(|repeat| rest.strip_prefix(repeat));
            let value = after_repeat
                .unwrap_or(rest)
                .trim_start_matches([':', '=', ' ']);
            let value = value
                .strip_prefix(". ")
                .or(value.strip_prefix("- "))
                .unwrap_or(value);
            return Some(Labelled { fact, value });
        }
    }
    None
}

/// Returns whether a text is a label and nothing more.
pub fn is_label(text: &str) -> bool {
    read_label(text.trim_end_matches(['.', ':'])).is_some_and(|label| label.value.is_empty())
}

/// Returns whether the fact's value is a figure, which tells it from a trait of a like name.
pub fn is_figure(fact: HeaderField) -> bool {
    use HeaderField::*;
    matches!(
        fact,
        ArmourClass
            | HitPoints
            | HitDice
            | Speed
            | Initiative
            | PassivePerception
            | Challenge
            | Experience
            | Proficiency
    )
}

fn is_list(fact: HeaderField) -> bool {
    use HeaderField::*;
    matches!(
        fact,
        Saves
            | Skills
            | Senses
            | Languages
            | Vulnerabilities
            | Resistances
            | Immunities
            | ConditionImmunities
            | Gear
    )
}

fn starts_with_figure(value: &str) -> bool {
    starts_with_digit(value.trim_start_matches(['+', '-', '(', '~', '.']))
}

/// Returns the facts that a line states, which are none unless it starts with a label.
///
/// There may be several, as in "AC 15 Initiative +2 (12)".
pub fn read_facts(line: &SourceLine) -> Vec<Labelled<'_>> {
    let Some(mut current) = read_label(&line.text) else {
        return Vec::new();
    };
    if !is_fact(line, current) {
        return Vec::new();
    }
    let mut facts = Vec::new();
    while let Some((offset, next)) = find_next_label(current) {
        let is_divider = |sign: char| !sign.is_alphanumeric() && !".)]'’\"”".contains(sign);
        let value = current.value[..offset].trim_end_matches(is_divider);
        facts.push(Labelled { value, ..current });
        current = next;
        // No line has more facts than there are labels, and a hostile one is not searched to its end.
        if facts.len() == LABELS.len() {
            break;
        }
    }
    facts.push(current);
    facts
}

/// Returns false for a line that only starts like a fact, such as the trait "Speed Burst. It runs."
fn is_fact(line: &SourceLine, Labelled { fact, value }: Labelled) -> bool {
    if fact == HeaderField::Scores {
        return !value.is_empty() && is_only_scores(value);
    }
    if value.is_empty() {
        return true;
    }
    // "Saves & Skills" is a heading over several facts.
    if value.starts_with("& ") || value.starts_with("and ") {
        return false;
    }
    if is_figure(fact) && starts_with_figure(value) {
        return true;
    }
    // "Source. Eels within 60 feet of it glow." is a trait, though a list may have the same stops.
    let label = &line.text[..line.text.len() - value.len()];
    let is_stopped = label.trim_end().ends_with('.') && value.ends_with('.');
    if is_stopped && !is_list(fact) && words(value).count() > MOST_WORDS_IN_SHORT_FACT {
        return false;
    }
    let is_sentence = pattern!(r"^(The|This|It|If|When|While|As|Once) \S+ \S+ \S+").is_match(value);
    if let Some(lead) = &line.bold_lead
        && *lead != line.text
    {
        return is_label(lead)
            && !(is_sentence && value.ends_with('.') && fact != HeaderField::Languages);
    }
    if is_figure(fact) {
        let worded = pattern!(r"(?i)^([^a-z]|none|unknown|equal|half|walk|fly|swim|burrow|climb)");
        return worded.is_match(value);
    }
    let ends_trait_name = pattern!(r"^([A-Za-z'’-]+ ?){1,3}(\([^)]*\))?[.:] [A-Z]\S* \S+ \S+");
    fact == HeaderField::Languages || !(is_sentence || ends_trait_name.is_match(value))
}

/// Finds another fact within the value of this one, and returns it with its offset in that value.
fn find_next_label(current: Labelled<'_>) -> Option<(usize, Labelled<'_>)> {
    for (offset, letter) in outside_brackets(current.value) {
        let (before, rest) = current.value.split_at(offset);
        if !letter.is_ascii_alphabetic() || !before.ends_with([' ', ',', ';']) {
            continue;
        }
        let can_precede_scores =
            is_figure(current.fact) && strip_prefix_in_any_case(rest, "str").is_some();
        if can_precede_scores && rest.contains(char::is_numeric) && is_only_scores(rest) {
            let fact = HeaderField::Scores;
            return Some((offset, Labelled { fact, value: rest }));
        }
        let Some(next) = read_label(rest) else {
            continue;
        };
        let is_new_fact = if is_figure(next.fact) {
            starts_with_figure(next.value)
        } else {
            letter.is_uppercase() && !next.value.is_empty() && next.fact != HeaderField::Type
        };
        if is_new_fact && next.fact != current.fact && current.fact != HeaderField::Source {
            return Some((offset, next));
        }
    }
    None
}

pub fn is_prose_heading(line: &SourceLine) -> bool {
    is_prose_title(line.text.trim_end_matches(':'))
}

/// Returns whether a title, such as "Tactics", is one that prose has and rules do not.
pub fn is_prose_title(title: &str) -> bool {
    let is_note = match title.split_once(' ') {
        Some((kind, noun)) if is_one_of(noun, &["note", "notes"]) => {
            is_one_of(words(kind).next().unwrap_or_default(), &KINDS_OF_NOTE)
        }
        _ => false,
    };
    is_note || is_one_of(title, &PROSE_HEADINGS)
}

/// Returns whether a line is the credit or the brief for a picture, such as "Art by Marl".
pub fn is_credit(line: &SourceLine) -> bool {
    line.text.starts_with(['A', 'I'])
        && pattern!(r"(?i)^(art|artwork|image|illustration) (by|credits?|source|brief|prompt)\b")
            .is_match(&line.text)
}

/// Returns whether a line gives a size and a type: "Large monstrosity (amphibian), unaligned".
pub fn is_kind(line: &SourceLine) -> bool {
    let text = &line.text;
    if text.len() > LONGEST_KIND {
        return false;
    }
    let first_word = words(text).next().unwrap_or_default();
    let has_alignment = has_any_word(text, &ALIGNMENT_WORDS);
    if !is_one_of(first_word, &SIZES) {
        let starts_with_type = is_one_of(first_word, &CREATURE_TYPES);
        let starts_with_alignment =
            is_one_of(first_word, &ALIGNMENT_WORDS) && find_kind(text).is_some();
        let is_type_first = starts_with_type && has_alignment && text.contains(',');
        return (is_type_first || starts_with_alignment) && !text.ends_with('.');
    }
    if has_alignment && text.contains(',') {
        return !text.contains(". ");
    }
    // "Huge Giant Crab" as a heading is a name, and "Large Beast. It is…" is a trait.
    let is_plain = line.heading.is_none() && !text.contains(['.', ':']);
    let is_only_size = first_word == text;
    let has_own_type = pattern!(r"^[A-Z][a-z]+( [a-z]{3,}){1,2}$").is_match(text);
    let has_type = has_own_type || has_any_word(text, &CREATURE_TYPES);
    is_plain && (has_alignment || line.is_italic || is_only_size || has_type)
}

/// Finds a size and a type within a sentence: "The eel is a Large beast, unaligned."
pub fn find_kind(text: &str) -> Option<&str> {
    let sized = pattern!(
        r"(?i)\b(?:tiny|small|medium|large|huge|gargantuan)(?: or [a-z]+)? ([a-z]+)( \([^)]*\))?"
    );
    let mut candidates = sized.captures_iter(text);
    let found = candidates.find(|found| is_one_of(&found[1], &CREATURE_TYPES))?;
    Some(found.get(0)?.as_str())
}
