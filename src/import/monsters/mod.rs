//! Stat blocks as GMs have them. Each format is first laid out as a [`RawStatBlock`], which then becomes one of ours.

mod fivetools;
mod rows;
mod rule;
mod sheet;
mod typed;

use serde_json::value::RawValue;

use self::sheet::{RawStatBlock, Reading};
use crate::content::Content;
use crate::file::Entries;

/// In a file, and in a campaign.
pub const MAX_MONSTERS: usize = 1000;

#[derive(Debug, Default)]
pub struct Bestiary {
    pub read: Vec<Reading>,
    /// A sentence for each that could not be.
    pub unread: Vec<String>,
}

fn too_many() -> String {
    format!("it has more than {MAX_MONSTERS} monsters")
}

impl Bestiary {
    /// Of two with one name, the later is kept.
    fn of(
        content: &Content,
        sheets: impl IntoIterator<Item = Result<RawStatBlock, String>>,
    ) -> Result<Self, String> {
        let mut bestiary = Self::default();
        for sheet in sheets {
            match sheet.and_then(|sheet| sheet.finish(content)) {
                Ok(reading) => {
                    let earlier = bestiary
                        .read
                        .extract_if(.., |other| other.name.eq_ignore_ascii_case(&reading.name));
                    bestiary.unread.extend(earlier.map(|other| {
                        format!("{} is there twice, and the later was kept", other.name)
                    }));
                    bestiary.read.push(reading);
                }
                Err(why) => bestiary.unread.push(why),
            }
        }
        if bestiary.read.is_empty() {
            return Err(bestiary
                .unread
                .first()
                .map_or("it has no monsters".into(), |why| {
                    format!("no monster could be read: {why}")
                }));
        }
        Ok(bestiary)
    }
}

/// Plain text or Markdown. Nothing, if it has no stat block.
pub fn from_text(content: &Content, text: &str) -> Result<Option<Bestiary>, String> {
    let rows = rows::of(text)?;
    let blocks = typed::blocks(&rows);
    match blocks.len() {
        0 => Ok(None),
        count if count > MAX_MONSTERS => Err(too_many()),
        _ => Bestiary::of(
            content,
            blocks.into_iter().map(|block| Ok(typed::sheet(block))),
        )
        .map(Some),
    }
}

/// The creatures of a 5etools file: its `monster` list, a bare list, or one by itself.
pub fn in_json(json: &RawValue) -> Option<Vec<&RawValue>> {
    let is_creature = |json: &RawValue| {
        Entries::of(json)
            .is_some_and(|entries| entries.has(&["ac", "hp"]) || entries.has(&["_copy"]))
    };
    match Entries::of(json) {
        Some(entries) if entries.has(&["monster"]) => {
            serde_json::from_str(entries.get("monster")?.get()).ok()
        }
        Some(_) => is_creature(json).then(|| vec![json]),
        None => serde_json::from_str::<Vec<&RawValue>>(json.get())
            .ok()
            .filter(|all| all.first().is_some_and(|one| is_creature(one))),
    }
}

pub fn from_json(content: &Content, creatures: &[&RawValue]) -> Result<Bestiary, String> {
    if creatures.len() > MAX_MONSTERS {
        return Err(too_many());
    }
    Bestiary::of(content, creatures.iter().map(|json| fivetools::sheet(json)))
}
