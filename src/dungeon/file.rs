//! Reading and writing the JSON file.

use serde::Deserialize;

use super::nesting::Nesting;
use super::{Dungeon, FORMAT, Leads, Stairs};
use crate::text;

pub const MAX_FILE_BYTES: usize = 16 << 20;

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
        // The message may quote the file, at any length.
        let message = text::clip(&error.to_string(), 300);
        match error.classify() {
            serde_json::error::Category::Eof => Self::Truncated,
            serde_json::error::Category::Data => Self::Invalid(message),
            _ if message.starts_with("recursion limit") => Self::TooDeep,
            _ => Self::NotJson(message),
        }
    }
}

impl Dungeon {
    /// Reads an untrusted file. What it accepts is safe to draw, restock and export.
    pub fn from_json(bytes: &[u8]) -> Result<Self, FileError> {
        #[derive(Deserialize)]
        struct Header {
            format: u64,
        }

        if bytes.len() > MAX_FILE_BYTES {
            return Err(FileError::TooLarge);
        }
        let (json, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        // This comes first, as a file that is cut short may end in half a character.
        serde_json::from_str::<Nesting>(&json)?;
        if malformed {
            return Err(FileError::NotJson("it is not UTF-8 text".into()));
        }
        let Header { format } = serde_json::from_str(&json)
            .ok()
            .filter(|_| json.trim_start().starts_with('{'))
            .ok_or(FileError::OtherKind)?;
        if format != u64::from(FORMAT) {
            return Err(FileError::OtherFormat(format));
        }
        let mut dungeon: Self = serde_json::from_str(&json)?;
        dungeon.fill_in_optional_fields();
        dungeon.validate().map_err(FileError::Invalid)?;
        Ok(dungeon)
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a dungeon is plain data")
    }

    fn fill_in_optional_fields(&mut self) {
        for (index, floor) in self.floors.iter_mut().enumerate() {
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
}
