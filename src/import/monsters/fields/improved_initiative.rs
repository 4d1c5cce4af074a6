//! Reads one creature in the JSON of Improved Initiative.

use serde_json::Value;

use super::values::{each, joined, named_bonus, number_of, with_note, words_of};
use crate::import::monsters::raw::{HeaderField, RawStatBlock, RuleSection};
use crate::import::monsters::report::Remark;
use crate::model::dungeon::{ABILITIES, MAX_NAME};
use crate::model::rules::proficiency_of_cr;
use crate::util::text::pattern;

/// What the editor has beside the hit points, until its user changes it.
const UNFILLED_HIT_DICE: &str = "(1d1+0)";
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
        let notes = words_of(&figure["Notes"]).replace(UNFILLED_HIT_DICE, "");
        raw.set(fact, with_note(&words_of(&figure["Value"]), &notes));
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

    if let Some(initiative) = read_initiative(creature) {
        raw.set(HeaderField::Initiative, initiative.to_string());
    }

    for (field, section) in SECTIONS {
        for entry in each(&creature[field]) {
            let name = with_note(&words_of(&entry["Name"]), &words_of(&entry["Usage"]));
            raw.add_entry(section, &name, &words_of(&entry["Content"]));
        }
    }
    raw
}

/// Returns the whole bonus to initiative.
///
/// The program adds `InitiativeModifier` to the modifier of Dexterity. But its older files, and
/// most converters, have that same modifier in the field, and it must not count twice. Only a
/// creature of the 2024 rules is likely to have a real bonus, its proficiency, of the same size.
fn read_initiative(creature: &Value) -> Option<i32> {
    let stated = number_of(&creature["InitiativeModifier"])?;
    let dexterity = number_of(&creature["Abilities"]["Dex"])? / 2 - 5;
    let wording_of_2024 = pattern!(r"Attack Roll:|Saving Throw:");
    let has_new_rules = each(&creature["Actions"])
        .any(|action| wording_of_2024.is_match(action["Content"].as_str().unwrap_or_default()));
    let proficiency = i32::from(proficiency_of_cr(&words_of(&creature["Challenge"])));
    let is_proficiency = has_new_rules && (stated == proficiency || stated == 2 * proficiency);
    if stated == dexterity && !is_proficiency {
        return Some(stated);
    }
    Some(dexterity + stated)
}
