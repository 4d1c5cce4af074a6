//! The text that a GM can edit, and how a form is merged with what has changed since it was opened.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::dungeon::{
    Dungeon, MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, Rewording, Room, Wording,
};
use crate::model::english::names::link;
use crate::util::text;

/// The fields of the edit form.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RoomText {
    pub name: String,
    pub description: String,
    pub notes: String,
}

/// What a form's fields held when it was opened, small enough to travel in its id: a digest of the
/// name, of the description and of the notes, then the length of the notes in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FormHashes(u32, u32, u32, usize);

/// A field that could not be saved.
pub struct Unsaved {
    pub why: String,
    pub typed: String,
}

pub(super) fn stamp(text: &str) -> u32 {
    let digest = Sha256::digest(text);
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

impl RoomText {
    pub fn of(room: &Room) -> Self {
        Self {
            name: room.name.to_string(),
            description: room.description.to_string(),
            notes: room.notes.to_string(),
        }
        .tidied()
    }

    /// The fields that differ. Being the GM's own words, they are pinned.
    pub(super) fn rewording_to(&self, dungeon: &Dungeon, new: Self) -> Rewording {
        Rewording {
            name: (new.name != self.name).then_some(Wording {
                text: link(dungeon, &new.name),
                is_pinned: true,
            }),
            description: (new.description != self.description).then_some(Wording {
                text: link(dungeon, &new.description),
                is_pinned: true,
            }),
            notes: (new.notes != self.notes).then_some(link(dungeon, &new.notes)),
        }
    }

    fn tidied(self) -> Self {
        Self {
            name: text::tidy_line(&self.name),
            description: text::tidy_lines(&self.description),
            notes: text::tidy_lines(&self.notes),
        }
    }

    pub fn stamps(&self) -> FormHashes {
        FormHashes(
            stamp(&self.name),
            stamp(&self.description),
            stamp(&self.notes),
            self.notes.len(),
        )
    }

    /// Takes the fields that the user changed, unless someone else changed the same ones meanwhile.
    /// A field that the form leaves out is unchanged.
    pub(super) fn merged(
        &self,
        opened: FormHashes,
        [name, description, notes]: [Option<String>; 3],
    ) -> (Self, Vec<Unsaved>) {
        let or_now = |typed: Option<String>, now: &String| typed.unwrap_or_else(|| now.clone());
        let typed = Self {
            name: or_now(name, &self.name),
            description: or_now(description, &self.description),
            notes: or_now(notes, &self.notes),
        };
        let (FormHashes(name, description, notes, notes_length), typed) = (opened, typed.tidied());
        // Notes that were added meanwhile follow the ones that the form showed, and are kept.
        let added = self
            .notes
            .get(notes_length..)
            .filter(|added| notes_length == 0 || added.starts_with('\n'));
        let mut unsaved = Vec::new();
        let mut merge = |field: Field, typed: String| {
            field.merge(typed).unwrap_or_else(|refusal| {
                unsaved.push(refusal);
                field.now.to_owned()
            })
        };
        let field = |label, lengths, opened, now| Field {
            label,
            lengths,
            opened,
            now,
            added: "",
        };
        let name = field("The name", 1..=MAX_NAME, name, &self.name);
        let description = field(
            "The read-aloud text",
            0..=MAX_DESCRIPTION,
            description,
            &self.description,
        );
        let notes = Field {
            added: added.unwrap_or(""),
            ..field("The text of the notes", 0..=MAX_NOTES, notes, &self.notes)
        };
        let merged = Self {
            name: merge(name, typed.name),
            description: merge(description, typed.description),
            notes: merge(notes, typed.notes),
        };
        (merged, unsaved)
    }
}

/// One field of a form, as it stands in the dungeon now.
struct Field<'a> {
    label: &'a str,
    lengths: RangeInclusive<usize>,
    /// The digest of what the form showed.
    opened: u32,
    now: &'a str,
    /// The end of `now` that others have only added since.
    added: &'a str,
}

impl Field<'_> {
    fn merge(&self, typed: String) -> Result<String, Unsaved> {
        let Self {
            label,
            lengths,
            opened,
            now,
            added,
        } = self;
        if stamp(&typed) == *opened || typed == *now {
            return Ok((*now).to_owned());
        }
        let merged = text::tidy_lines(&format!("{typed}\n{}", added.trim_start()));
        if stamp(&now[..now.len() - added.len()]) != *opened {
            Err(Unsaved {
                why: format!("{label} was changed by someone else while your form was open"),
                typed,
            })
        } else if !lengths.contains(&if text::is_name(&merged) {
            text::length(&merged)
        } else {
            0
        }) {
            Err(Unsaved {
                why: format!(
                    "{label} must be {} to {} characters",
                    lengths.start(),
                    lengths.end()
                ),
                typed,
            })
        } else {
            Ok(merged)
        }
    }
}
