//! Reads one creature in the fields of Obsidian's Fantasy Statblocks.

mod note;

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::Value;

pub use self::note::ObsidianNote;
use super::values::{each, joined, named_bonus, number_of, with_note, words_of};
use crate::import::monsters::RawResult;
use crate::import::monsters::build::ABILITY_NAMES;
use crate::import::monsters::markup::plain_text;
use crate::import::monsters::raw::{HeaderField, RawEntry, RawStatBlock, RuleSection};
use crate::import::monsters::report::{Remark, SkippedMonster};
use crate::import::monsters::wording::{
    append_line, is_one_of, is_spell_list, mentions_attack_roll,
};
use crate::model::dungeon::{ABILITIES, MAX_NAME};
use crate::util::text::{excerpt, pattern};

const ARMOUR_CLASS: &[&str] = &["ac", "armorclass"];
const HIT_POINTS: &[&str] = &["hp", "hitpoints"];
const SCORES: &[&str] = &["stats", "abilityscores"];
/// Each fact, with the names that its field may have. The plugin's own is first.
const PLAIN_FIELDS: &[(HeaderField, &[&str])] = &[
    (HeaderField::Size, &["size"]),
    (HeaderField::HitPoints, HIT_POINTS),
    (HeaderField::HitDice, &["hitdice"]),
    (HeaderField::Initiative, &["modifier", "initiative"]),
    (HeaderField::Senses, &["senses"]),
    (
        HeaderField::PassivePerception,
        &["passive", "passiveperception"],
    ),
    (HeaderField::Languages, &["languages"]),
    (
        HeaderField::Challenge,
        &["cr", "challenge", "challengerating"],
    ),
    (
        HeaderField::Vulnerabilities,
        &["damagevulnerabilities", "vulnerabilities"],
    ),
    (
        HeaderField::Resistances,
        &["damageresistances", "resistances"],
    ),
    (HeaderField::Immunities, &["damageimmunities", "immunities"]),
    (HeaderField::ConditionImmunities, &["conditionimmunities"]),
    (HeaderField::Gear, &["gear"]),
];
/// Custom layouts have these lists, which hold advice and lore rather than rules.
const LORE_LISTS: [&str; 5] = ["combat", "description", "lore", "tactics", "variants"];
const SAVES: &[&str] = &["saves", "savingthrows"];
const SKILLS: &[&str] = &["skillsaves", "skills"];
const SECTIONS: &[(&str, RuleSection)] = &[
    ("traits", RuleSection::Traits),
    ("specialabilities", RuleSection::Traits),
    ("actions", RuleSection::Actions),
    ("bonusactions", RuleSection::BonusActions),
    ("reactions", RuleSection::Reactions),
    ("legendarydescription", RuleSection::Legendary),
    ("legendaryactions", RuleSection::Legendary),
    ("mythicdescription", RuleSection::Mythic),
    ("mythicactions", RuleSection::Mythic),
    ("villainactions", RuleSection::Villain),
    ("lairactions", RuleSection::Lair),
    ("regionaleffects", RuleSection::Regional),
];

/// A creature's fields, by their names in lower case and with no `_`: "hitdice" for `hit_dice`.
struct Fields<'a>(BTreeMap<String, &'a Value>);

impl<'a> Fields<'a> {
    fn of(creature: &'a Value) -> Self {
        let mut fields = BTreeMap::new();
        for (name, value) in creature.as_object().into_iter().flatten() {
            // The plugin's template has "string" for each value, until it is filled in.
            if !value.is_null() && value != "" && value != "string" {
                fields.insert(name.to_lowercase().replace(['_', ' '], ""), value);
            }
        }
        Self(fields)
    }

    /// Returns the first of these fields that the creature has, or else null.
    fn first_of(&self, names: &[&str]) -> &'a Value {
        let found = names.iter().find_map(|&name| self.0.get(name));
        found.copied().unwrap_or(&Value::Null)
    }

    fn words(&self, names: &[&str]) -> String {
        words_of(self.first_of(names))
    }

    fn has_figures(&self) -> bool {
        let has_hit_points = !self.first_of(HIT_POINTS).is_null() || self.0.contains_key("hitdice");
        has_hit_points && !self.first_of(ARMOUR_CLASS).is_null()
    }
}

pub fn read(creature: &Value) -> RawResult {
    let fields = Fields::of(creature);
    let mut raw = RawStatBlock::named(fields.words(&["name"]));
    let original = excerpt(&fields.words(&["monster", "creature", "extends"]), MAX_NAME);
    if !original.is_empty() {
        if raw.name.is_empty() {
            raw.name.clone_from(&original);
        }
        if !fields.has_figures() {
            let name = excerpt(&raw.name, MAX_NAME);
            return Err(SkippedMonster::Copy { name, original });
        }
        if original != raw.name {
            raw.remarks.push(Remark::BasedOn(original));
        }
    }

    for &(fact, names) in PLAIN_FIELDS {
        raw.set(fact, pairs(fields.first_of(names), plain_pair));
    }
    move_initiative_from_senses(&mut raw);
    let kind = fields.words(&["creaturetype", "type"]);
    raw.set(
        HeaderField::Type,
        with_note(&kind, &fields.words(&["subtype"])),
    );
    raw.set(
        HeaderField::ArmourClass,
        with_note(&fields.words(ARMOUR_CLASS), &fields.words(&["acclass"])),
    );
    raw.set(HeaderField::Speed, speed(fields.first_of(&["speed"])));
    raw.set(HeaderField::Scores, scores(&fields));
    raw.set(
        HeaderField::Saves,
        pairs(fields.first_of(SAVES), named_bonus),
    );
    raw.set(
        HeaderField::Skills,
        pairs(fields.first_of(SKILLS), named_bonus),
    );

    for &(field, section) in SECTIONS {
        for entry in entries(fields.first_of(&[field])) {
            add_entry(entry, section, &mut raw);
        }
    }
    raw.entries.retain(|entry| !is_placeholder(entry));
    add_spells(fields.first_of(&["spells"]), &mut raw);
    add_unknown_lists(&fields, &mut raw);
    Ok(raw)
}

/// The plugin's usual layout shows no initiative, so some notes list it with the senses.
fn move_initiative_from_senses(raw: &mut RawStatBlock) {
    let senses = raw.fact(HeaderField::Senses).to_owned();
    let initiative = pattern!(r"(?i)[,;]? ?\binitiative:? ([+-]\d+)( \(\d+\))?");
    if let Some(found) = initiative.captures(&senses) {
        raw.set(HeaderField::Initiative, &found[1]);
        raw.set(HeaderField::Senses, senses.replacen(&found[0], "", 1));
    }
}

/// Returns whether an entry is left over from the plugin's template: `<trait-name>`, or `...`.
fn is_placeholder(entry: &RawEntry) -> bool {
    let is_blank = |words: &str| {
        let is_bracketed = words.starts_with('<') && words.ends_with('>');
        is_bracketed || !words.contains(char::is_alphanumeric)
    };
    is_blank(&entry.name) && is_blank(&entry.text)
}

fn plain_pair(name: &str, value: &Value) -> String {
    format!("{name} {}", words_of(value))
}

/// Lists a field that may be a string, a map, a list of maps, or a list of `name` and `desc`.
fn pairs(value: &Value, word_pair: fn(&str, &Value) -> String) -> String {
    let mut listed = Vec::new();
    for item in each(value) {
        match item.as_object() {
            Some(_) if item.get("desc").is_some() => {
                listed.push(word_pair(&words_of(&item["name"]), &item["desc"]));
            }
            Some(by_name) => {
                let given = by_name.iter().filter(|(_, value)| !value.is_null());
                listed.extend(given.map(|(name, value)| word_pair(&plain_text(name), value)));
            }
            None => listed.push(words_of(item)),
        }
    }
    joined(listed, ", ")
}

fn speed(value: &Value) -> String {
    match number_of(value) {
        Some(feet) => format!("{feet} ft"),
        None => pairs(value, plain_pair),
    }
}

/// Returns the scores from `stats`, or else from a field for each ability.
fn scores(fields: &Fields) -> String {
    let listed = pairs(fields.first_of(SCORES), plain_pair);
    if !listed.is_empty() {
        return listed;
    }
    let score = |(short, full): (&&str, &str)| {
        let value = fields.first_of(&[&short.to_lowercase(), &full.to_lowercase()]);
        plain_pair(short, value)
    };
    ABILITIES.iter().zip(ABILITY_NAMES).map(score).join(" ")
}

/// Returns the entries of a section, which some converters write as a map from 0, 1, 2…
fn entries(section: &Value) -> Vec<&Value> {
    let Some(by_place) = section.as_object() else {
        return each(section).collect();
    };
    if !by_place.keys().any(|key| key.parse::<usize>().is_ok()) {
        return vec![section];
    }
    let in_order = by_place
        .iter()
        .sorted_by_key(|(key, _)| key.parse().unwrap_or(usize::MAX));
    let mut entries = Vec::new();
    for (key, entry) in in_order {
        match key.parse::<usize>() {
            Ok(_) => entries.push(entry),
            Err(_) => entries.extend(each(entry)),
        }
    }
    entries
}

/// Adds an entry, which may be `{name, desc}`, `[name, desc]`, `{Bite: desc}` or only a text.
fn add_entry(entry: &Value, section: RuleSection, raw: &mut RawStatBlock) {
    let fields = Fields::of(entry);
    let name = fields.words(&["name"]);
    let mut text = description(fields.first_of(&["desc", "description", "text"]));
    if !name.is_empty() || !text.is_empty() {
        // The plugin's dice fields may be all that an attack has.
        if let Some(bonus) = number_of(fields.first_of(&["attackbonus"]))
            && let dice = fields.words(&["damagedice"])
            && !dice.is_empty()
            && text.is_empty()
        {
            let added = number_of(fields.first_of(&["damagebonus"])).unwrap_or(0);
            text = format!(
                "{bonus:+} to hit, {dice}{added:+} {} damage",
                fields.words(&["damagetype"])
            );
        }
        raw.add_entry(section, &name, &text);
        for nested in each(fields.first_of(&["traits"])) {
            add_entry(nested, section, raw);
        }
        return;
    }
    match entry {
        Value::Array(parts) => {
            if let Some((name, text)) = parts.split_first() {
                raw.add_entry(
                    section,
                    &words_of(name),
                    &joined(text.iter().map(words_of), ", "),
                );
            }
        }
        Value::Object(by_name)
            if !by_name.contains_key("name") && !by_name.contains_key("desc") =>
        {
            for (name, text) in by_name {
                raw.add_entry(section, &plain_text(name), &description(text));
            }
        }
        other => {
            let text = words_of(other);
            // Some converters put a list of spells after the rule that it belongs to.
            if is_spell_list(&text)
                && let Some(last) = raw.entries.last_mut()
                && last.section == section
            {
                append_line(&mut last.text, &text, true);
                return;
            }
            match text
                .split_once(". ")
                .filter(|_| mentions_attack_roll(&text))
            {
                Some((name, attack)) => raw.add_entry(section, name, attack),
                None => raw.add_entry(section, "", &text),
            }
        }
    }
}

/// Returns the words of a text, or of a list of texts and of `label: text` pairs, on one line.
fn description(value: &Value) -> String {
    let mut text = String::new();
    for part in each(value) {
        let line = pairs(part, |label, value| format!("{label}: {}", words_of(value)));
        if !line.is_empty() {
            append_line(&mut text, &line, true);
        }
    }
    text
}

fn add_spells(spells: &Value, raw: &mut RawStatBlock) {
    let text = description(spells);
    if text.contains(char::is_alphabetic) {
        raw.add_entry(RuleSection::Traits, "Spellcasting", &text);
    }
}

/// Reports each list of rules that only a custom layout would show.
fn add_unknown_lists(fields: &Fields, raw: &mut RawStatBlock) {
    for (name, value) in &fields.0 {
        let is_known = SECTIONS.iter().any(|(field, _)| field == name)
            || [SAVES, SKILLS].concat().contains(&name.as_str());
        if is_known || each(value).all(|item| item.get("desc").is_none()) {
            continue;
        }
        if is_one_of(name, &LORE_LISTS) {
            raw.left_out.push(name.clone());
        } else {
            raw.remarks.push(Remark::StrayLine(name.clone()));
        }
    }
}
