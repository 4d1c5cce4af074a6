//! Turns a block's traits and actions into its rules, each one line of "Name (limit): text".

use super::attack::WrittenAttack;
use crate::import::monsters::raw::{RawEntry, RawStatBlock, RuleSection};
use crate::import::monsters::report::Remark;
use crate::import::monsters::wording::mentions_attack_roll;
use crate::model::creature::CreatureRule;
use crate::model::dungeon::{MAX_DESCRIPTION, StatBlock};
use crate::model::english::{FromWords, read_count};
use crate::util::text::{self, pattern};

const LONGEST_NAME: usize = 150;
/// A longer text goes on in a further rule. This leaves room for the name.
const LONGEST_PART: usize = MAX_DESCRIPTION - 200;
const USUAL_LEGENDARY_USES: &str = "3";

/// Adds each entry to its list in the block, and a remark for each attack that is doubtful.
pub fn add_rules(raw: &RawStatBlock, block: &mut StatBlock, remarks: &mut Vec<Remark>) {
    let has_actions_heading = raw.has_entries_in(RuleSection::Actions);
    for entry in &raw.entries {
        if entry.section == RuleSection::Legendary
            && block.legendary_uses.is_empty()
            && let Some(uses) = read_legendary_uses(entry)
        {
            block.legendary_uses = uses.into();
            continue;
        }
        let entry = &as_meant(entry);
        let mut name = rule_name(entry);
        // A trait may describe the attack of something else, such as a creature that it summons.
        let may_attack = entry.section != RuleSection::Traits || !has_actions_heading;
        let attack = WrittenAttack::read(&entry.text).filter(|_| may_attack);
        if attack.is_some() || name.ends_with("Multiattack") {
            // A list's number would hide the name from a Multiattack that refers to it.
            name = pattern!(r"^\d+\. ").replace(&name, "").into_owned();
        }
        let lines = match &attack {
            Some(attack) => rule_lines(&name, &attack.reworded()),
            None => rule_lines(&name, &entry.text),
        };
        match &attack {
            Some(attack) => check_attack(&name, attack, &lines[0], remarks),
            None if looks_like_attack(entry) => {
                remarks.push(Remark::AttackNotRead(name.clone()));
            }
            None => {}
        }

        let is_action = attack.is_some() || name == "Multiattack";
        let list = match entry.section {
            RuleSection::Traits if is_action && !has_actions_heading => &mut block.actions,
            // These are not taken on the creature's turn, so they must not be offered as actions.
            RuleSection::Traits
            | RuleSection::Villain
            | RuleSection::Lair
            | RuleSection::Regional => &mut block.traits,
            RuleSection::Actions => &mut block.actions,
            RuleSection::BonusActions => &mut block.bonus_actions,
            RuleSection::Reactions => &mut block.reactions,
            RuleSection::Legendary | RuleSection::Mythic => &mut block.legendary_actions,
        };
        list.extend(lines.into_iter().map(Into::into));
    }

    if block.legendary_actions.is_empty() {
        block.legendary_uses = Default::default();
    } else if block.legendary_uses.is_empty() {
        block.legendary_uses = USUAL_LEGENDARY_USES.into();
    }
}

/// Returns an entry in the section that its name gives it, and with its recharge in its name.
fn as_meant(entry: &RawEntry) -> RawEntry {
    let mut name = entry.name.clone();
    let mut text = entry.text.as_str();
    let opening_limit = pattern!(r"(?i)^\(?(recharge \d(?: ?- ?6)?|\d/day)(?:\)[.:]?|\.) ");
    if !name.is_empty()
        && let Some(found) = opening_limit.captures(text)
    {
        name = format!("{name} ({})", &found[1]);
        text = &text[found[0].len()..];
    }
    if name.contains('(') {
        // Its dash, or the word itself, may have been lost: "(Recharge 56)", "(5-6)".
        let bare_recharge = pattern!(r"\((?:([2-5])-|Recharge ([2-5]) ?)6\)");
        name = bare_recharge
            .replace(&name, "(Recharge $1$2-6)")
            .into_owned();
        name = pattern!(r"(\w)\(").replace(&name, "$1 (").into_owned();
    }
    RawEntry {
        section: section_in_name(entry).unwrap_or(entry.section),
        name,
        text: text.to_owned(),
    }
}

/// Returns the section that a name such as "Reaction - Parry" or "Dive (Bonus Action)" states.
fn section_in_name(entry: &RawEntry) -> Option<RuleSection> {
    if !matches!(entry.section, RuleSection::Traits | RuleSection::Actions) {
        return None;
    }
    let label = pattern!(
        r"(?i)^(bonus action|reaction|variant|equipment|inventory)(?:$| ?[:(–—-])|\((bonus action|reaction)[,;)]"
    );
    let found = label.captures(&entry.name)?;
    match found
        .get(1)
        .or(found.get(2))?
        .as_str()
        .to_lowercase()
        .as_str()
    {
        "bonus action" => Some(RuleSection::BonusActions),
        "reaction" => Some(RuleSection::Reactions),
        _ if mentions_attack_roll(&entry.text) => None,
        _ => Some(RuleSection::Traits),
    }
}

/// Returns whether an entry has an attack roll, or is an action with a bonus to hit and some dice.
fn looks_like_attack(entry: &RawEntry) -> bool {
    if mentions_attack_roll(&entry.text) {
        return true;
    }
    let words = format!("{} {}", entry.name, entry.text);
    let loose_attack = pattern!(r"(\+\d+ to hit[,.;)].*|^[^+]{0,40} \+\d+, )\d+d\d");
    entry.section != RuleSection::Traits
        && words.contains('+')
        && !words.to_ascii_lowercase().contains("spell")
        && loose_attack.is_match(&words)
}

/// Reads "3", or "3, or 4 in lair", from the words that open the legendary actions.
fn read_legendary_uses(entry: &RawEntry) -> Option<String> {
    if !entry.name.is_empty() && !text::mentions(&entry.name, "legendary action") {
        return None;
    }
    let preface = format!("{} {}", entry.name, entry.text).to_lowercase();
    let count = pattern!(r"uses:? (\d+)|(\w+) legendary actions?\b|\((\d+)");
    let mut candidates = count.captures_iter(&preface);
    let uses = candidates
        .find_map(|found| read_count(found.get(1).or(found.get(2)).or(found.get(3))?.as_str()))?;
    match pattern!(r"(\d+)(?: when| while)? in (?:its )?lair").captures(&preface) {
        Some(in_lair) => Some(format!("{uses}, or {} in lair", &in_lair[1])),
        None => Some(uses.to_string()),
    }
}

/// Returns an entry's name, with its section in brackets if the block has no list for that.
fn rule_name(entry: &RawEntry) -> String {
    let (when_nameless, note) = match entry.section {
        RuleSection::Traits => ("Trait", None),
        RuleSection::Actions => ("Actions", None),
        RuleSection::BonusActions => ("Bonus Actions", None),
        RuleSection::Reactions => ("Reactions", None),
        RuleSection::Legendary => ("Legendary Actions", None),
        RuleSection::Mythic => ("Mythic Actions", Some("mythic")),
        RuleSection::Villain => ("Villain Actions", Some("villain action")),
        RuleSection::Lair => ("Lair Action", Some("lair action")),
        RuleSection::Regional => ("Regional Effect", Some("regional effect")),
    };
    // A colon would end the name early.
    let name = entry
        .name
        .trim_end_matches(['.', ':', ' '])
        .replace("echarge:", "echarge")
        .replace(':', ",")
        .replace(". (", " (")
        .replace(".)", ")");
    let name = text::excerpt(&name, LONGEST_NAME);
    match note {
        _ if name.is_empty() => when_nameless.to_owned(),
        Some(note) => format!("{name} ({note})"),
        None => name,
    }
}

/// Returns the line of a rule, or several if its text is very long. There is always one.
pub fn rule_lines(name: &str, text: &str) -> Vec<String> {
    let mut rest = text.trim().trim_end_matches('.');
    if rest.is_empty() {
        return vec![name.to_owned()];
    }
    let mut lines = Vec::new();
    while !rest.is_empty() {
        let (part, after) = rest.split_at(length_of_part(rest));
        let suffix = if lines.is_empty() { "" } else { " (continued)" };
        lines.push(format!("{name}{suffix}: {part}"));
        rest = after.trim_start_matches(['.', ' ']);
    }
    lines
}

/// Returns how many bytes of a text fit in one rule, up to the end of a sentence if it can.
fn length_of_part(text: &str) -> usize {
    let Some((limit, _)) = text.char_indices().nth(LONGEST_PART) else {
        return text.len();
    };
    let fitting = &text[..limit];
    let end = fitting.rfind(". ").or(fitting.rfind(' '));
    end.filter(|&end| end > 0).unwrap_or(limit)
}

/// Adds a remark if an attack disagrees with itself, or if its line will not be played as written.
fn check_attack(name: &str, attack: &WrittenAttack, line: &str, remarks: &mut Vec<Remark>) {
    let effect = CreatureRule::from_words(line).effect.unwrap_or_default();
    if effect.attack_bonus.map(i32::from) != Some(attack.bonus) {
        remarks.push(Remark::AttackNotRead(name.to_owned()));
        return;
    }
    if attack.has_unread_damage() || effect.damage.len() != attack.hit.of_every_hit.len() {
        remarks.push(Remark::DamageNotRead(name.to_owned()));
    }
    if mentions_attack_roll(&attack.hit.rest) {
        remarks.push(Remark::EntriesRunTogether(name.to_owned()));
    }
    for damage in &attack.hit.of_every_hit {
        if let (Some(stated), Some(dice)) = (damage.stated, damage.dice)
            && !dice.averages(stated)
        {
            remarks.push(Remark::DamageDiffers {
                attack: name.to_owned(),
                stated,
                dice: dice.to_string(),
                average: dice.average(),
            });
        }
    }
}
