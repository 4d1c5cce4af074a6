//! Reads one creature in the JSON of Improved Initiative.

use serde_json::Value;

use super::values::{each, joined, named_bonus, number_of, with_note, words_of};
use crate::import::monsters::raw::{Fact, RawStatBlock, Section};
use crate::import::monsters::report::Remark;
use crate::model::dungeon::{ABILITIES, MAX_NAME};

const PLAIN_FIELDS: [(&str, Fact); 9] = [
    ("Type", Fact::Type),
    ("Speed", Fact::Speed),
    ("Senses", Fact::Senses),
    ("Languages", Fact::Languages),
    ("Challenge", Fact::Challenge),
    ("DamageVulnerabilities", Fact::Vulnerabilities),
    ("DamageResistances", Fact::Resistances),
    ("DamageImmunities", Fact::Immunities),
    ("ConditionImmunities", Fact::ConditionImmunities),
];
const SECTIONS: [(&str, Section); 6] = [
    ("Traits", Section::Traits),
    ("Actions", Section::Actions),
    ("BonusActions", Section::BonusActions),
    ("Reactions", Section::Reactions),
    ("LegendaryActions", Section::Legendary),
    ("MythicActions", Section::Mythic),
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
    for (field, fact) in [("AC", Fact::ArmourClass), ("HP", Fact::HitPoints)] {
        let figure = &creature[field];
        raw.set(
            fact,
            with_note(&words_of(&figure["Value"]), &words_of(&figure["Notes"])),
        );
    }
    for (field, fact) in [("Saves", Fact::Saves), ("Skills", Fact::Skills)] {
        let bonus = |one: &Value| named_bonus(&words_of(&one["Name"]), &one["Modifier"]);
        raw.set(fact, joined(each(&creature[field]).map(bonus), ", "));
    }
    let scores = &creature["Abilities"];
    let listed = ABILITIES.map(|ability| format!("{ability} {}", words_of(&scores[ability])));
    raw.set(Fact::Scores, listed.join(" "));

    // The program adds this modifier to that of Dexterity.
    if let Some(extra) = number_of(&creature["InitiativeModifier"])
        && let Some(dexterity) = number_of(&scores["Dex"])
    {
        raw.set(Fact::Initiative, (dexterity / 2 - 5 + extra).to_string());
    }

    for (field, section) in SECTIONS {
        for entry in each(&creature[field]) {
            let name = with_note(&words_of(&entry["Name"]), &words_of(&entry["Usage"]));
            raw.add_entry(section, &name, &words_of(&entry["Content"]));
        }
    }
    raw
}
