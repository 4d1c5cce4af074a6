//! One creature in the JSON of 5etools.

use itertools::Itertools;
use serde_json::Value;
use serde_json::value::RawValue;

use super::sheet::{Entry, Fact, Group, RawStatBlock};
use crate::file::Entries;
use crate::model::dungeon::{ABILITIES, MAX_NAME};
use crate::util::text::{self, capitalised, pattern};

/// With its lore and its pictures' addresses.
const MOST_BYTES: usize = 200_000;
const SIZES: [&str; 6] = ["Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan"];
const GROUPS: [(&str, Group); 6] = [
    ("trait", Group::Traits),
    ("action", Group::Actions),
    ("bonus", Group::BonusActions),
    ("reaction", Group::Reactions),
    ("legendary", Group::Legendary),
    ("mythic", Group::Legendary),
];
/// Tags may lie within tags.
const DEEPEST_TAG: usize = 4;

pub fn sheet(json: &RawValue) -> Result<RawStatBlock, String> {
    let name = Entries::of(json)
        .and_then(|entries| serde_json::from_str::<String>(entries.get("name")?.get()).ok());
    let name = text::excerpt(&untagged(&name.unwrap_or_default()), MAX_NAME);
    let creature: Value = Some(json.get())
        .filter(|json| json.len() <= MOST_BYTES)
        .and_then(|json| serde_json::from_str(json).ok())
        .ok_or_else(|| format!("{name} takes more than {} kB", MOST_BYTES / 1000))?;
    if creature["_copy"].is_object() && creature["hp"].is_null() {
        return Err(format!(
            "{name} is a copy of {}, and has no figures of its own",
            text::excerpt(&words(&creature["_copy"]["name"]), MAX_NAME)
        ));
    }
    let field = |name: &str| &creature[name];
    let size = SIZES
        .iter()
        .find(|size| size[..1].eq_ignore_ascii_case(&words(first(field("size")))))
        .unwrap_or(&"");
    let hit_points = match &field("hp")["average"] {
        Value::Null => words(inner(field("hp"), "special")),
        average => format!("{} ({})", words(average), words(&field("hp")["formula"])),
    };
    let facts = [
        (
            Fact::ArmourClass,
            words(inner(inner(first(field("ac")), "ac"), "special")),
        ),
        (Fact::HitPoints, hit_points),
        (Fact::Speed, speed(field("speed"))),
        (Fact::Saves, pairs(field("save"))),
        (Fact::Skills, pairs(field("skill"))),
        (
            Fact::Senses,
            format!(
                "{}, passive Perception {}",
                listed(field("senses"), ""),
                words(field("passive"))
            ),
        ),
        (Fact::Languages, listed(field("languages"), "")),
        (Fact::Challenge, words(inner(field("cr"), "cr"))),
        (Fact::Vulnerable, listed(field("vulnerable"), "vulnerable")),
        (Fact::Resistant, listed(field("resist"), "resist")),
        (Fact::Immune, listed(field("immune"), "immune")),
        (
            Fact::ConditionImmune,
            listed(field("conditionImmune"), "conditionImmune"),
        ),
    ];
    let unread = [
        ("legendaryGroup", "its lair"),
        ("variant", "its variants"),
        ("_copy", "what it copies"),
    ];
    Ok(RawStatBlock {
        name,
        kind: format!("{size} {}", words(inner(field("type"), "type")))
            .trim()
            .to_owned(),
        facts: facts.into(),
        scores: ABILITIES
            .iter()
            .map(|ability| format!("{ability} {}", words(field(&ability.to_lowercase()))))
            .join(" "),
        entries: entries(&creature),
        unread: unread
            .into_iter()
            .filter(|(name, _)| !field(name).is_null())
            .map(|(_, what)| what.to_owned())
            .collect(),
    })
}

fn entries(creature: &Value) -> Vec<Entry> {
    let mut entries = Vec::new();
    if let Some(uses) = creature["legendaryActions"].as_u64() {
        entries.push(Entry {
            group: Group::Legendary,
            name: String::new(),
            text: uses.to_string(),
        });
    }
    for (field, group) in GROUPS {
        entries.extend(each(&creature[field]).map(|one| Entry {
            group,
            name: words(&one["name"]),
            text: words(&one["entries"]),
        }));
    }
    for casting in each(&creature["spellcasting"]) {
        let group = GROUPS
            .iter()
            .find(|(field, _)| casting["displayAs"] == *field)
            .map_or(Group::Traits, |&(_, group)| group);
        entries.push(Entry {
            group,
            name: words(&casting["name"]),
            text: spells(casting),
        });
    }
    entries
}

fn spells(casting: &Value) -> String {
    let mut lists = vec![("At will".to_owned(), &casting["will"])];
    for (field, period) in [("daily", "day"), ("rest", "rest"), ("weekly", "week")] {
        for (uses, spells) in casting[field].as_object().into_iter().flatten() {
            lists.push((
                uses.strip_suffix('e').map_or_else(
                    || format!("{uses}/{period}"),
                    |uses| format!("{uses}/{period} each"),
                ),
                spells,
            ));
        }
    }
    for (level, known) in casting["spells"].as_object().into_iter().flatten() {
        let slots = known["slots"]
            .as_u64()
            .map(|slots| format!(" ({slots} slots)"))
            .unwrap_or_default();
        lists.push((
            if level == "0" {
                "Cantrips".into()
            } else {
                format!("Level {level}{slots}")
            },
            &known["spells"],
        ));
    }
    let lists = lists
        .into_iter()
        .filter(|(_, spells)| !spells.is_null())
        .map(|(label, spells)| format!("{label}: {}.", listed(spells, "entry")));
    [words(&casting["headerEntries"])]
        .into_iter()
        .chain(lists)
        .chain([words(&casting["footerEntries"])])
        .join(" ")
}

/// The items of a list, or else the one value.
fn each(value: &Value) -> impl Iterator<Item = &Value> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .filter(|one| !one.is_null())
}

fn first(value: &Value) -> &Value {
    each(value).next().unwrap_or(value)
}

/// Many fields are either a plain value, or an object that has one beside its notes.
fn inner<'a>(value: &'a Value, field: &str) -> &'a Value {
    value.get(field).unwrap_or(value)
}

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => untagged(text),
        Value::Number(number) => number.to_string(),
        Value::Array(items) => items.iter().map(words).join(" "),
        Value::Object(_) => {
            let name = value["name"]
                .as_str()
                .map(|name| format!("{}.", untagged(name).trim_end_matches(['.', ':'])));
            let parts = ["entry", "entries", "items", "rows", "special", "choose"]
                .map(|field| words(&value[field]));
            text::tidy_line(&name.into_iter().chain(parts).join(" "))
        }
        Value::Null | Value::Bool(_) => String::new(),
    }
}

/// An item may be a list of its own under `field`, with a note.
fn listed(value: &Value, field: &str) -> String {
    let item = |one: &Value| {
        one.get(field).map_or_else(
            || words(one),
            |list| format!("{} {}", listed(list, field), words(&one["note"])),
        )
    };
    each(value)
        .map(|one| item(one).trim().to_owned())
        .join(", ")
}

fn pairs(value: &Value) -> String {
    let pairs = value
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, bonus)| !bonus.is_array());
    pairs
        .map(|(name, bonus)| format!("{} {}", capitalised(name), words(bonus)))
        .join(", ")
}

fn speed(value: &Value) -> String {
    let feet = |value: &Value| {
        Some(
            format!(
                "{} ft {}",
                inner(value, "number").as_u64()?,
                words(&value["condition"])
            )
            .trim()
            .to_owned(),
        )
    };
    let others = ["burrow", "climb", "fly", "swim"]
        .into_iter()
        .filter_map(|way| Some(format!("{way} {}", feet(&value[way])?)));
    value.as_str().map_or_else(
        || {
            feet(inner(value, "walk"))
                .into_iter()
                .chain(others)
                .join(", ")
        },
        str::to_owned,
    )
}

/// Each `{@tag text|source|shown}` as it would be printed.
fn untagged(text: &str) -> String {
    let printed = |found: &regex_lite::Captures| {
        let parts = found[2].split('|').collect_vec();
        match (&found[1], parts[0]) {
            ("atk" | "atkr", _) => "Attack:".into(),
            ("hit", bonus) if !bonus.starts_with(['+', '-']) => format!("+{bonus}"),
            ("h", _) => "Hit: ".into(),
            ("hom", _) => "Hit or Miss: ".into(),
            ("dc", dc) => format!("DC {dc}"),
            ("recharge", "" | "6") => "(Recharge 6)".into(),
            ("recharge", least) => format!("(Recharge {least}-6)"),
            ("actSave", ability) => format!("{} save:", capitalised(ability)),
            ("actSaveFail", _) => "Failure:".into(),
            ("actSaveSuccess", _) => "Success:".into(),
            ("actSaveSuccessOrFail", _) => "Failure or Success:".into(),
            ("actTrigger", _) => "Trigger:".into(),
            ("actResponse", _) => "Response:".into(),
            (_, text) => parts
                .get(2)
                .filter(|shown| !shown.is_empty())
                .unwrap_or(&text)
                .to_string(),
        }
    };
    let mut text = text.to_owned();
    for _ in 0..DEEPEST_TAG {
        if text.contains("{@") {
            text = pattern!(r"\{@(\w+) ?([^{}]*)\}")
                .replace_all(&text, printed)
                .into_owned();
        }
    }
    text
}
