//! Reads monsters as GMs have them.
//!
//! Each format is first read into a [`RawStatBlock`], which holds the source's own words: `text`
//! does that for pasted text and Markdown, and `fields` for JSON and YAML. Then `build` turns the
//! words into a stat block and checks it against itself, in the same way for every format.

mod build;
mod characters;
mod fields;
mod markup;
mod raw;
mod report;
mod tags;
#[cfg(test)]
pub(super) mod tests;
mod text;
mod wording;

pub use self::fields::json::{JsonCreature, find_creatures};
use self::fields::obsidian::ObsidianNote;
use self::raw::RawStatBlock;
pub use self::report::Bestiary;
use self::report::SkippedMonster;
use crate::content::Content;
use crate::util::text::fold;

/// The most monsters in a file, and in a campaign.
pub const MAX_MONSTERS: usize = 1000;
const MAX_TEXT_MEGABYTES: usize = 4;
const MAX_TEXT_LINES: usize = 100_000;

/// A stat block in its source's words, or the reason why it could not be got that far.
type RawResult = Result<RawStatBlock, SkippedMonster>;

/// Why a file gave no monsters at all.
#[derive(Debug, thiserror::Error)]
pub enum BestiaryError {
    #[error("it has more than {MAX_MONSTERS} monsters")]
    TooMany,
    #[error("a text of monsters can have up to {MAX_TEXT_MEGABYTES} MB and {MAX_TEXT_LINES} lines")]
    TooLong,
    #[error("it has no monsters")]
    Empty,
    #[error("no monster could be read: {0}")]
    AllSkipped(SkippedMonster),
}

/// Reads plain text, Markdown or an Obsidian note. Returns `None` if it has no stat block.
pub fn from_text(content: &Content, source: &str) -> Result<Option<Bestiary>, BestiaryError> {
    if source.len() > MAX_TEXT_MEGABYTES << 20 {
        return Err(BestiaryError::TooLong);
    }
    let source = characters::with_plain_spacing(source);
    let filled_lines = source.lines().filter(|line| !line.trim().is_empty());
    if filled_lines.count() > MAX_TEXT_LINES {
        return Err(BestiaryError::TooLong);
    }

    let note = ObsidianNote::split(&source);
    let written_out = text::read_stat_blocks(markup::read_lines(&note.prose), note.title())?;
    let found = note.into_stat_blocks(written_out)?;
    if found.is_empty() {
        return Ok(None);
    }
    build_bestiary(content, found).map(Some)
}

/// Reads the creatures that [`find_creatures`] has found.
pub fn from_json(content: &Content, creatures: &[JsonCreature]) -> Result<Bestiary, BestiaryError> {
    if creatures.len() > MAX_MONSTERS {
        return Err(BestiaryError::TooMany);
    }
    build_bestiary(content, creatures.iter().map(JsonCreature::read).collect())
}

/// Builds each monster that can be built. Of two with one name, the later is kept.
fn build_bestiary(content: &Content, found: Vec<RawResult>) -> Result<Bestiary, BestiaryError> {
    if found.len() > MAX_MONSTERS {
        return Err(BestiaryError::TooMany);
    }
    let mut read = indexmap::IndexMap::new();
    let mut skipped = Vec::new();
    for raw in found {
        match raw.and_then(|raw| build::monster(content, raw)) {
            Ok(monster) => {
                let key = fold(&monster.name);
                if let Some(earlier) = read.insert(key, monster) {
                    skipped.push(SkippedMonster::Repeated { name: earlier.name });
                }
            }
            Err(cause) => skipped.push(cause),
        }
    }
    if read.is_empty() {
        let first_cause = skipped.into_iter().next();
        return Err(first_cause.map_or(BestiaryError::Empty, BestiaryError::AllSkipped));
    }
    Ok(Bestiary {
        read: read.into_values().collect(),
        skipped,
        is_encoding_assumed: false,
    })
}
