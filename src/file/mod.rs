//! The JSON file: a dungeon, the figures of its creatures, and one run. `docs/format.md` describes it.

mod nesting;
mod play;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use self::nesting::Nesting;
pub use self::play::Location;
use self::play::Play;
use crate::content::Content;
use crate::dungeon::{Dungeon, FORMAT, Leads, Stairs, StatBlock};
use crate::run::Run;
use crate::text;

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

pub fn write(content: &Content, dungeon: &Dungeon, run: &Run) -> String {
    #[derive(Serialize)]
    struct Whole {
        #[serde(flatten)]
        dungeon: Dungeon,
        #[serde(skip_serializing_if = "Play::is_empty")]
        play: Play,
    }

    let mut whole = Whole { dungeon: dungeon.clone(), play: Play::of(dungeon, run) };
    for name in dungeon.creature_names() {
        if let Some(block) = content.stat_block(dungeon, name) {
            whole.dungeon.stat_blocks.entry(name.clone()).or_insert_with(|| block.clone());
        }
    }
    serde_json::to_string(&whole).expect("a dungeon is plain data")
}

/// Reads an untrusted file. What it accepts is safe to draw, restock and export.
pub fn read(content: &Content, bytes: &[u8]) -> Result<(Dungeon, Run), FileError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(FileError::TooLarge);
    }
    let (json, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    // This comes first, as a file that is cut short may end in half a character.
    serde_json::from_str::<Nesting>(&json)?;
    if malformed {
        return Err(FileError::NotJson("it is not UTF-8 text".into()));
    }
    require_our_format(&json)?;
    let (dungeon, play) = parse(content, &json)?;
    dungeon.validate().map_err(FileError::Invalid)?;
    if !content.themes.contains_key(&dungeon.options.theme) {
        let themes = text::listed(content.themes.keys(), "or");
        return Err(FileError::Invalid(format!("its theme is not {themes}")));
    }
    if play.rooms().any(|number| dungeon.room(number).is_none()) {
        return Err(FileError::Invalid("\"play\" names a room that does not exist".into()));
    }
    let run = play.into_run(&dungeon);
    Ok((dungeon, run))
}

/// Reads a file that this program wrote, and so need not be checked.
pub fn read_own(content: &Content, json: &str) -> Result<(Dungeon, Run), FileError> {
    let (dungeon, play) = parse(content, json)?;
    let run = play.into_run(&dungeon);
    Ok((dungeon, run))
}

fn require_our_format(json: &str) -> Result<(), FileError> {
    #[derive(Deserialize)]
    struct Header {
        format: u64,
    }

    // serde would read an array as a struct too.
    let is_object = json.trim_start().starts_with('{');
    match serde_json::from_str(json) {
        Ok(Header { format }) if is_object && format == u64::from(FORMAT) => Ok(()),
        Ok(Header { format }) if is_object => Err(FileError::OtherFormat(format)),
        _ => Err(FileError::OtherKind),
    }
}

fn parse(content: &Content, json: &str) -> Result<(Dungeon, Play), FileError> {
    #[derive(Deserialize)]
    struct Rest {
        #[serde(default)]
        play: Play,
    }

    // Two passes, since `flatten` would hold the whole file as a tree.
    let mut dungeon: Dungeon = serde_json::from_str(json)?;
    let Rest { mut play } = serde_json::from_str(json)?;
    play.move_notes_and_pins_to(&mut dungeon);
    fill_in_optional_fields(&mut dungeon);
    for (name, block) in &mut dungeon.stat_blocks {
        restore_whole_rules(content, name, block);
    }
    dungeon.stat_blocks.retain(|name, block| content.bestiary.get(name) != Some(block));
    Ok((dungeon, play))
}

/// An abridged block keeps its figures, in case they were edited.
fn restore_whole_rules(content: &Content, name: &str, block: &mut StatBlock) {
    let lines = [name, &block.speed].into_iter().chain(block.actions.iter().chain(&block.traits).map(String::as_str));
    let digest = format!("{:x}", Sha256::digest(Vec::from_iter(lines).join("\n")));
    if let Some(whole) =
        content.bestiary.get(name).filter(|_| content.abridged.iter().any(|start| digest.starts_with(start)))
    {
        let StatBlock { plural, space, cr, xp, ac, hp, initiative, perception, saves, .. } = block.clone();
        *block = StatBlock { plural, space, cr, xp, ac, hp, initiative, perception, saves, ..whole.clone() };
    }
}

fn fill_in_optional_fields(dungeon: &mut Dungeon) {
    dungeon.assign_ids();
    for (index, floor) in dungeon.floors.iter_mut().enumerate() {
        if floor.stairs.is_empty() {
            floor.stairs.push(Stairs::spiral(floor.entrance, 1, if index == 0 { Leads::Out } else { Leads::Up }));
            floor.stairs.extend(floor.exit.map(|at| Stairs::spiral(at, 1, Leads::Down)));
        }
        for piece in floor.rooms.iter_mut().flat_map(|room| &mut room.furniture) {
            if piece.name.is_empty() {
                piece.name = text::capitalised(&piece.kind.replace('-', " "));
            }
            if piece.plural.is_empty() {
                piece.plural.clone_from(&piece.name);
            }
        }
    }
}
