//! Reads one creature in the JSON of Improved Initiative.

use serde_json::Value;

use super::values::{each, joined, named_bonus, number_of, with_note, words_of};
use crate::import::monsters::raw::{HeaderField, RawStatBlock, RuleSection};
use crate::import::monsters::report::Remark;
use crate::model::dungeon::{ABILITIES, MAX_NAME};

const PLAIN_FIELDS: [(&str, HeaderField); 9] = [
    ("Type", HeaderField::Type),
    ("Speed", HeaderField::Speed),
    ("Senses", HeaderField::Senses),
    ("Languages", HeaderField::Languages),
    ("Challenge", HeaderField::Challenge),
    ("DamageVulnerabilities", HeaderField::Vulnerabilities),
    ("DamageResistances", HeaderField::Resistances),
    ("DamageImmunities", HeaderField::Immunities),
    ("ConditionImmunities", HeaderField::ConditionImmunities),
];
const SECTIONS: [(&str, RuleSection); 6] = [
    ("Traits", RuleSection::Traits),
    ("Actions", RuleSection::Actions),
    ("BonusActions", RuleSection::BonusActions),
    ("Reactions", RuleSection::Reactions),
    ("LegendaryActions", RuleSection::Legendary),
    ("MythicActions", RuleSection::Mythic),
];

pub fn read(creature: &Value) -> RawStatBlock {
    let mut raw = RawStatBlock::named(words_of(&creature["Name"]));
    // The editor's own JSON has no name. Some programs that write it put one in the description.
    let description = words_of(&creature["Description"]);
    if raw.name.is_empty() && description.len() <= MAX_NAME && !description.contains('.') {
        raw.name = description;
        raw.remarks.push(Remark::NameFromDescription);
    }
    for (field, fact) in PLAIN_FIELDS {
        raw.set(fact, words_of(&creature[field]));
    }
    for (field, fact) in [
        ("AC", HeaderField::ArmourClass),
        ("HP", HeaderField::HitPoints),
    ] {
        let figure = &creature[field];
        raw.set(
            fact,
            with_note(&words_of(&figure["Value"]), &words_of(&figure["Notes"])),
        );
    }
    for (field, fact) in [
        ("Saves", HeaderField::Saves),
        ("Skills", HeaderField::Skills),
    ] {
        let bonus = |one: &Value| named_bonus(&words_of(&one["Name"]), &one["Modifier"]);
        raw.set(fact, joined(each(&creature[field]).map(bonus), ", "));
    }
    let scores = &creature["Abilities"];
    let listed = ABILITIES.map(|ability| format!("{ability} {}", words_of(&scores[ability])));
    raw.set(HeaderField::Scores, listed.join(" "));

    // The program adds this modifier to that of Dexterity.
    if let Some(extra) = number_of(&creature["InitiativeModifier"])
        && let Some(dexterity) = number_of(&scores["Dex"])
    {
        raw.set(
            HeaderField::Initiative,
            (dexterity / 2 - 5 + extra).to_string(),
        );
    }

    for (field, section) in SECTIONS {
        for entry in each(&creature[field]) {
            let name = with_note(&words_of(&entry["Name"]), &words_of(&entry["Usage"]));
            raw.add_entry(section, &name, &words_of(&entry["Content"]));
        }
    }
    raw
}
