//! The JSON file: a dungeon, the figures of its creatures, and one run. `docs/format.md` describes it.

mod bulk;
mod entries;
mod facts;
#[cfg(test)]
mod facts_tests;
mod figures;
mod play;
mod reader;
mod repair;
#[cfg(test)]
mod tests;
pub mod upgrade;

use std::borrow::Cow;

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use self::bulk::JsonWeight;
pub use self::entries::Entries;
use self::facts::Facts;
pub use self::play::Location;
use self::play::Play;
use crate::content::Content;
use crate::model::dungeon::{Dungeon, FORMAT};
use crate::model::rules::PARTY_LEVELS;
use crate::model::run::Run;
use crate::util::text;

pub const MAX_FILE_BYTES: usize = 16 << 20;
/// A parser's message may quote the file, at any length.
const LONGEST_MESSAGE: usize = 300;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("it is larger than {} MB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it is empty or cut short")]
    Truncated,
    #[error("it is not JSON ({0})")]
    NotJson(String),
    #[error("it is nested more deeply than any dungeon")]
    TooDeep,
    #[error("it is not a Lairwright dungeon: it has no whole number for \"format\"")]
    OtherKind,
    #[error("it is in format {0}, and this version of Lairwright reads format {FORMAT}")]
    OtherFormat(u64),
    #[error("{0}")]
    Invalid(String),
}

impl From<serde_json::Error> for FileError {
    fn from(error: serde_json::Error) -> Self {
        let message = text::clip(&error.to_string(), LONGEST_MESSAGE);
        match error.classify() {
            serde_json::error::Category::Eof => Self::Truncated,
            serde_json::error::Category::Data => Self::Invalid(message),
            _ if message.starts_with("recursion limit") => Self::TooDeep,
            _ => Self::NotJson(message),
        }
    }
}

impl From<reader::Misread> for FileError {
    fn from(error: reader::Misread) -> Self {
        Self::Invalid(error.to_string())
    }
}

pub fn write(content: &Content, dungeon: &Dungeon, run: &Run) -> String {
    #[derive(Serialize)]
    struct Whole {
        #[serde(flatten)]
        dungeon: Dungeon,
        #[serde(skip_serializing_if = "Play::is_empty")]
        play: Play,
        facts: Facts,
    }
    let mut plain = dungeon.clone();
    let facts = Facts::take_from(&mut plain);
    let mut whole = Whole {
        dungeon: plain,
        facts,
        play: Play::of(dungeon, run),
    };
    for name in dungeon.creature_names().unique() {
        if let Some(block) = content.stat_block(dungeon, name) {
            whole
                .dungeon
                .stat_blocks
                .insert(name.clone(), block.clone());
        }
    }
    content.regrade(&mut whole.dungeon);
    serde_json::to_string(&whole).expect("a dungeon is plain data")
}

/// A file's text: UTF-8, unless a byte-order mark says otherwise. With whether any of it was lost.
pub fn decode(bytes: &[u8]) -> Result<(Cow<'_, str>, bool), FileError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(FileError::TooLarge);
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    Ok((text, is_malformed))
}

/// Some JSON, checked to be whole and of a size that is safe to read.
pub fn bounded(json: &str, is_malformed: bool) -> Result<&RawValue, FileError> {
    // This comes first, as a file that is cut short may end in half a character.
    serde_json::from_str::<JsonWeight>(json)?;
    if is_malformed {
        return Err(FileError::NotJson("it is not UTF-8 text".into()));
    }
    Ok(serde_json::from_str(json)?)
}

#[derive(Debug)]
pub struct Opened {
    pub dungeon: Dungeon,
    pub run: Run,
    /// Whole sentences on what was skipped or could not be repaired.
    pub remarks: Vec<String>,
}

/// Reads an untrusted file. What it accepts is safe to draw, restock and export.
pub fn read(content: &Content, json: &RawValue) -> Result<Opened, FileError> {
    let entries = Entries::of(json).unwrap_or_default();
    match entries
        .get("format")
        .and_then(|format| format.get().trim_matches('"').parse::<u64>().ok())
    {
        Some(format) if format == u64::from(FORMAT) => {}
        other => return Err(other.map_or(FileError::OtherKind, FileError::OtherFormat)),
    }
    let mut skipped = Vec::new();
    let mut dungeon: Dungeon = reader::read(json, &mut skipped)?;
    skipped.retain(|field| !["\"play\"", "\"facts\""].contains(&field.to_lowercase().as_str()));
    let facts: Option<Facts> = read_section(&entries, "facts", &mut skipped)?;
    let mut play: Play = read_section(&entries, "play", &mut skipped)?.unwrap_or_default();
    play.move_notes_and_pins_to(&mut dungeon);
    if !PARTY_LEVELS.contains(&dungeon.options.party_level) {
        return Err(FileError::Invalid(
            "the party's level is not 1 to 20".into(),
        ));
    }
    repair::understand(content, &mut dungeon);
    repair::fill_in(content, &mut dungeon);
    dungeon.validate().map_err(FileError::Invalid)?;
    if !content.themes.contains_key(&dungeon.options.theme) {
        let themes = text::listed(content.themes.keys(), "or");
        return Err(FileError::Invalid(format!("its theme is not {themes}")));
    }
    if play.rooms().any(|number| dungeon.room(number).is_none()) {
        return Err(FileError::Invalid(
            "\"play\" names a room that does not exist".into(),
        ));
    }

    let mut remarks = repair::respell_creatures(content, &mut dungeon);
    // Release 0.1 took a creature of any name, and what it took must still open.
    let is_from_first_release = dungeon.generator <= 1 || entries.get("last_id").is_none();
    if let Some(unknown) = remarks.first().filter(|_| !is_from_first_release) {
        return Err(FileError::Invalid(unknown.clone()));
    }
    remarks.extend(repair::drop_blank_treasure(&mut dungeon));
    remarks.extend((!skipped.is_empty()).then(|| {
        format!(
            "these are no fields of the format, and were skipped: {}",
            skipped.join("; ")
        )
    }));
    read_data_from_words(content, &mut dungeon, facts)?;
    content.lend_to(&mut dungeon);
    content.regrade(&mut dungeon);
    let remarks = remarks
        .iter()
        .map(|remark| format!("{}.", text::capitalised(remark)))
        .collect();

    let mut run = play.into_run(&dungeon);
    run.extend(content.missing_earnings(&dungeon, &run));
    if is_from_first_release {
        run.extend(upgrade::missing_party_position(&run));
    }
    Ok(Opened {
        run,
        dungeon,
        remarks,
    })
}

/// Reads one of the file's own fields, which are not the dungeon's. It may be absent or null.
fn read_section<T: DeserializeOwned>(
    entries: &Entries,
    name: &str,
    skipped: &mut Vec<String>,
) -> Result<Option<T>, FileError> {
    match entries.get(name) {
        Some(json) => Ok(reader::read(json, skipped)?),
        None => Ok(None),
    }
}

/// Makes the data of a valid dungeon agree with its words, which may have been edited by hand.
/// Only a file from release 0.1 or 0.2 has no `facts`.
fn read_data_from_words(
    content: &Content,
    dungeon: &mut Dungeon,
    facts: Option<Facts>,
) -> Result<(), FileError> {
    let Some(facts) = facts else {
        upgrade::convert_dungeon(content, dungeon);
        return Ok(());
    };
    upgrade::add_story_if_missing(dungeon);
    facts.restore_to(dungeon);
    // A name that was edited in the file reaches the texts, and may make them too long.
    if dungeon.update_names() {
        dungeon.validate().map_err(FileError::Invalid)?;
    }
    figures::read_in_dungeon(content, dungeon);
    Ok(())
}

/// Reads a file that release 0.1 kept in its database, and so need not be checked.
pub fn read_own(content: &Content, json: &str) -> Result<(Dungeon, Run), FileError> {
    #[derive(Deserialize)]
    struct Rest {
        #[serde(default)]
        play: Play,
    }

    // Two passes, since `flatten` would hold the whole file as a tree.
    let mut dungeon: Dungeon = serde_json::from_str(json)?;
    let Rest { mut play } = serde_json::from_str(json)?;
    play.move_notes_and_pins_to(&mut dungeon);
    repair::fill_in(content, &mut dungeon);
    let run = play.into_run(&dungeon);
    Ok((dungeon, run))
}
