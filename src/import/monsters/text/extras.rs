//! Finds the notes that people add to a fact's line, as in "Speed 30 ft Status: injured".

use crate::import::monsters::build::ability_index;
use crate::import::monsters::raw::{HeaderField, RawStatBlock};
use crate::import::monsters::report::Remark;
use crate::import::monsters::wording::{has_open_bracket, is_one_of};
use crate::model::effect::DamageType;
use crate::util::text::pattern;

/// Takes each unknown label, with all that follows it, out of its fact, and reports it.
pub fn cut_from_facts(raw: &mut RawStatBlock) {
    for (&fact, value) in &mut raw.facts {
        if let Some(offset) = find_unknown_label(fact, value).or(find_note_in_list(fact, value)) {
            raw.remarks.push(Remark::StrayLine(value.split_off(offset)));
            let kept = value.trim_end_matches([',', ';', '|', '·', '•', '-', '—', ' ']);
            value.truncate(kept.len());
        }
    }
}

/// Returns the offset in a fact's value of the first label that is no part of that fact.
fn find_unknown_label(fact: HeaderField, value: &str) -> Option<usize> {
    use HeaderField::*;
    let labels = match fact {
        Scores | Source | Habitat | Treasure | Alignment => return None,
        // After a distance, a capital letter starts a label even if no colon ends it.
        Speed => pattern!(r"(?:ft|feet|\))[ .,;|·•—-]+([A-Z][A-Za-z]+)|[ |]([A-Za-z]+) ?[:=]"),
        // So it does after the last bonus of a list, or after a figure that stands alone.
        Skills => pattern!(r"\d +([A-Z][a-z]+)[^\d:=]*$|[ |]([A-Za-z]+) ?[:=]"),
        PassivePerception => pattern!(r"^\d+ +([A-Z][a-z]+)|[ |]([A-Za-z]+) ?[:=]"),
        _ => pattern!(r"[ |]([A-Za-z]+) ?[:=]"),
    };
    for found in labels.captures_iter(value) {
        let label = found.get(1).or(found.get(2))?;
        if !has_open_bracket(&value[..label.start()]) && !is_part_of(fact, label.as_str()) {
            return Some(label.start());
        }
    }
    None
}

/// Returns the offset of a label that has no colon, within a list of languages, senses or the like.
fn find_note_in_list(fact: HeaderField, value: &str) -> Option<usize> {
    use HeaderField::*;
    // A capital that follows a whole item with no comma starts something else.
    let after_item = match fact {
        Languages => pattern!(
            r"(?x) \b(?: Common | Undercommon | Abyssal | Celestial | Draconic | Dwarvish | Elvish | Gnomish
                | Infernal | Primordial | Sylvan | Aquan | Auran | Ignan | Terran | Speech | Cant | speak | ft\.? )
                \ ([A-Z][a-z]+)"
        ),
        Vulnerabilities | Resistances | Immunities | ConditionImmunities => pattern!(
            r"(?x) \b(?i: acid | cold | fire | force | lightning | necrotic | poison | psychic | radiant | thunder
                | bludgeoning | piercing | slashing | attacks | weapons | exhaustion | prone | unconscious | \w+ed )
                \ ([A-Z][a-z]+)"
        ),
        Senses => pattern!(r"(?:\d|ft\.?|feet|\)) ([A-Z][a-z]+)"),
        Skills | Saves => pattern!(r"[+-]\d+ ([A-Z][a-z]+)"),
        _ => return None,
    };
    let usual_label = pattern!(
        r"(?x) (?:^|[,;]\ )( Role | Morale | Faction | Class | Race | Level | Tier | Threat | Rarity | Loot | Tactics
            | Status | Mood | Terrain | Location | Organi[sz]ation | Diet | Age | Height | Weight | Occupation )\ "
    );
    let candidates = after_item
        .captures_iter(value)
        .chain(usual_label.captures_iter(value));
    let labels = candidates.filter_map(|found| found.get(1));
    let unknown = labels.filter(|label| {
        let is_in_brackets = has_open_bracket(&value[..label.start()]);
        !is_in_brackets && !is_part_of(fact, label.as_str()) && !can_go_on_with_list(label.as_str())
    });
    unknown.map(|label| label.start()).min()
}

/// Returns whether a word qualifies the item before it, or is an item that has lost its comma.
fn can_go_on_with_list(word: &str) -> bool {
    let known = pattern!(
        r"(?ix) ^( and | or | but | plus | from | that | with | while | when | in | if | only | except | by | to
            | non\w* | magic\w* | mundane | weapons? | attacks? | spells? | silver\w* | adamantine | blind | radius
            | understands? | can | cannot | sign | tongue | language | deep | thieves | any | all | animal | sleight
            | common | undercommon | abyssal | celestial | draconic | dwarvish | elvish | gnomish | giant | goblin
            | infernal | primordial | sylvan | aquan | auran | ignan | terran | orc | halfling
            | exhaustion | prone | unconscious | \w+ed )$"
    );
    known.is_match(word) || word.to_lowercase().parse::<DamageType>().is_ok()
}

/// Returns whether a word labels one part of a fact, as "fly" does in "30 ft, fly: 60 ft".
fn is_part_of(fact: HeaderField, word: &str) -> bool {
    if is_one_of(word, &["ft", "feet"]) {
        return true;
    }
    let parts = match fact {
        HeaderField::Saves => return ability_index(word).is_some(),
        HeaderField::Speed => {
            pattern!(r"(?i)^(walk|fly|swim|climb|burrow|hover|speed|glide|jump|teleport)")
        }
        HeaderField::Senses | HeaderField::PassivePerception => {
            pattern!(r"(?i)(vision|sight|sense|perception|passive)$")
        }
        HeaderField::Skills => pattern!(
            r"(?ix) ^( acrobatics | handling | arcana | athletics | deception | history | insight
                | intimidation | investigation | medicine | nature | perception | performance
                | persuasion | religion | hand | stealth | survival | skill )$"
        ),
        _ => return is_one_of(word, &["condition", "conditions", "damage", "telepathy"]),
    };
    parts.is_match(word)
}
