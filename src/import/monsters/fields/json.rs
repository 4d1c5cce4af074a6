//! Finds the creatures in a JSON file, and tells which program wrote each.

use std::borrow::Cow;

use serde_json::Value;
use serde_json::value::RawValue;

use super::values::words_of;
use super::{fivetools, improved_initiative, obsidian, tetracube};
use crate::file::Entries;
use crate::import::monsters::RawResult;
use crate::import::monsters::report::SkippedMonster;
use crate::model::dungeon::MAX_NAME;
use crate::util::text;

/// The most kilobytes of JSON or YAML for one creature, with its lore and its pictures' addresses.
pub const MAX_CREATURE_KILOBYTES: usize = 200;

#[derive(Debug, Clone, Copy)]
enum Program {
    FiveTools,
    TetraCube,
    ImprovedInitiative,
    FantasyStatblocks,
}

/// One creature's JSON, which is not parsed until it is read.
pub struct JsonCreature<'a> {
    program: Program,
    json: Cow<'a, RawValue>,
}

/// Returns the creatures of a file, or `None` if it is not a file of creatures.
pub fn find_creatures(json: &RawValue) -> Option<Vec<JsonCreature<'_>>> {
    let Some(entries) = Entries::of(json) else {
        let list: Vec<&RawValue> = serde_json::from_str(json.get()).ok()?;
        let program = program_of(list.first()?)?;
        return Some(all_from(program, list));
    };
    if let Some(program) = program_of(json) {
        return Some(all_from(program, vec![json]));
    }
    if let Some(list) = entries.get("monster") {
        return Some(all_from(
            Program::FiveTools,
            serde_json::from_str(list.get()).ok()?,
        ));
    }

    let is_backup = entries.get("ImprovedInitiative.Creatures").is_some();
    let mut creatures = Vec::new();
    for (key, json) in entries.0 {
        if !key
            .trim_start_matches("ImprovedInitiative.")
            .starts_with("Creatures.")
        {
            continue;
        }
        // Improved Initiative's older backups hold each creature as JSON inside a string.
        let in_string = serde_json::from_str(json.get()).and_then(RawValue::from_string);
        creatures.push(JsonCreature {
            program: Program::ImprovedInitiative,
            json: in_string.map_or(Cow::Borrowed(json), Cow::Owned),
        });
    }
    (is_backup || !creatures.is_empty()).then_some(creatures)
}

fn all_from(program: Program, list: Vec<&RawValue>) -> Vec<JsonCreature<'_>> {
    let creature = |json| JsonCreature {
        program,
        json: Cow::Borrowed(json),
    };
    list.into_iter().map(creature).collect()
}

/// Tells by its fields which program wrote a creature. Returns `None` if it is no creature.
fn program_of(json: &RawValue) -> Option<Program> {
    let entries = Entries::of(json)?;
    let has_figures = entries.has(&["ac", "hp"]);
    let has_hit_points_value = entries
        .get("hp")
        .and_then(Entries::of)
        .is_some_and(|hp| hp.has(&["Value"]));
    if entries.has(&["armorName"]) {
        Some(Program::TetraCube)
    } else if has_figures && has_hit_points_value {
        Some(Program::ImprovedInitiative)
    } else if has_figures && (entries.has(&["stats"]) || entries.has(&["actions"])) {
        Some(Program::FantasyStatblocks)
    } else if has_figures || entries.has(&["_copy"]) {
        Some(Program::FiveTools)
    } else {
        None
    }
}

impl JsonCreature<'_> {
    pub(in crate::import::monsters) fn read(&self) -> RawResult {
        if self.json.get().len() > MAX_CREATURE_KILOBYTES * 1000 {
            return Err(SkippedMonster::TooLarge {
                name: self.name().unwrap_or_else(|| "a monster".to_owned()),
                limit: MAX_CREATURE_KILOBYTES,
                unit: "kB of JSON",
            });
        }
        let creature: Value = serde_json::from_str(self.json.get()).unwrap_or_default();
        match self.program {
            Program::FiveTools => fivetools::read(&creature),
            Program::TetraCube => Ok(tetracube::read(&creature)),
            Program::ImprovedInitiative => Ok(improved_initiative::read(&creature)),
            Program::FantasyStatblocks => obsidian::read(&creature),
        }
    }

    /// Returns the creature's name without parsing the rest of it.
    fn name(&self) -> Option<String> {
        let name = Entries::of(&self.json)?.get("name")?;
        let name: String = serde_json::from_str(name.get()).ok()?;
        Some(words_of(&text::excerpt(&name, MAX_NAME).into()))
    }
}
