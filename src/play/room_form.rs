//! A room's form, and how it is merged with what others have changed since it was opened.
//!
//! A form can stay open for minutes, which is too long to hold a lock. So its id carries a hash of
//! each field as it was at first, and only the fields that the GM changed are saved. If someone
//! else changed the same field meanwhile, their text stays, and the GM gets their own back.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::dungeon::{
    Dungeon, MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, Rewording, Room, Wording,
};
use crate::model::english::names::link;
use crate::util::text;

/// The texts of a room that its form can change.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RoomText {
    pub name: String,
    pub description: String,
    pub notes: String,
}

/// What was sent in a room's form. A field that the form left out is unchanged.
#[derive(Debug, Clone, Default)]
pub struct RoomAnswers {
    pub name: Option<String>,
    pub description: Option<String>,
    pub notes: Option<String>,
}

/// What a room's form held when it was opened: hashes of the name, the description and the notes,
/// and then the length of the notes in bytes. It has no field names, so as to fit in the form's id.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct FormHashes(u32, u32, u32, usize);

/// A field of a room's form or of the story's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum FormField {
    Name,
    Description,
    Notes,
    Hook,
    Truth,
    Names,
}

/// A field that could not be saved, with what the GM typed in it.
pub struct Unsaved {
    pub field: FormField,
    pub cause: UnsavedCause,
    pub typed: String,
}

/// Why a field could not be saved.
pub enum UnsavedCause {
    ChangedByAnother,
    /// Its length in characters is outside this range.
    BadLength(RangeInclusive<usize>),
}

/// Returns a hash of a field's text, which is short enough to travel in a form's id.
pub(super) fn hash_of(text: &str) -> u32 {
    let digest = Sha256::digest(text);
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

impl RoomText {
    /// Returns a room's texts for its edit form. Their spacing is tidied just as the GM's answers
    /// will be, so that a field which the GM leaves alone compares as unchanged.
    pub fn of(room: &Room) -> Self {
        Self {
            name: text::tidy_line(&room.name),
            description: text::tidy_lines(&room.description),
            notes: text::tidy_lines(&room.notes),
        }
    }

    /// Returns the hashes for the id of a form that opens with these texts.
    pub fn hashes(&self) -> FormHashes {
        FormHashes(
            hash_of(&self.name),
            hash_of(&self.description),
            hash_of(&self.notes),
            self.notes.len(),
        )
    }

    /// Returns these texts, which are the room's current ones, with the changes made in a form.
    /// Each change that cannot be taken is added to `unsaved`.
    pub(super) fn merged(
        &self,
        opened: FormHashes,
        typed: &RoomAnswers,
        unsaved: &mut Vec<Unsaved>,
    ) -> Self {
        let FormHashes(name_hash, description_hash, notes_hash, notes_length) = opened;
        let name = CurrentField {
            field: FormField::Name,
            lengths: 1..=MAX_NAME,
            opened: name_hash,
            text: &self.name,
            appended: "",
        };
        let description = CurrentField {
            field: FormField::Description,
            lengths: 0..=MAX_DESCRIPTION,
            opened: description_hash,
            text: &self.description,
            appended: "",
        };
        let notes = CurrentField {
            field: FormField::Notes,
            lengths: 0..=MAX_NOTES,
            opened: notes_hash,
            text: &self.notes,
            appended: self.notes_after(notes_length),
        };
        Self {
            name: name.merge(typed.name.as_deref().map(text::tidy_line), unsaved),
            description: description
                .merge(typed.description.as_deref().map(text::tidy_lines), unsaved),
            notes: notes.merge(typed.notes.as_deref().map(text::tidy_lines), unsaved),
        }
    }

    /// Returns the whole lines of the notes that follow their first `length` bytes. Those are what
    /// `/note` has added since a form showed that many.
    fn notes_after(&self, length: usize) -> &str {
        match self.notes.get(length..) {
            Some(rest) if length == 0 || rest.starts_with('\n') => rest,
            _ => "",
        }
    }

    /// Returns the rewording that turns these texts into `new`. A new name or description is
    /// pinned, so that a restock does not replace the GM's own words.
    pub(super) fn rewording_to(&self, dungeon: &Dungeon, new: &Self) -> Rewording {
        let pinned = |words: &str| Wording {
            text: link(dungeon, words),
            is_pinned: true,
        };
        let mut rewording = Rewording::default();
        if new.name != self.name {
            rewording.name = Some(pinned(&new.name));
        }
        if new.description != self.description {
            rewording.description = Some(pinned(&new.description));
        }
        if new.notes != self.notes {
            rewording.notes = Some(link(dungeon, &new.notes));
        }
        rewording
    }
}

/// One field of a form, as it stands in the dungeon now.
struct CurrentField<'a> {
    field: FormField,
    /// How many characters it may have.
    lengths: RangeInclusive<usize>,
    /// The hash of what the form showed.
    opened: u32,
    text: &'a str,
    /// The end of `text` that others have added since the form was opened. It is no conflict.
    appended: &'a str,
}

impl CurrentField<'_> {
    /// Returns the text that the field should have: what was typed, followed by whatever others
    /// have appended. If that cannot be taken, it adds it to `unsaved` and returns the current
    /// text.
    fn merge(self, typed: Option<String>, unsaved: &mut Vec<Unsaved>) -> String {
        let current = self.text.to_owned();
        let Some(typed) = typed else {
            return current;
        };
        if hash_of(&typed) == self.opened || typed == current {
            return current;
        }
        let merged = text::tidy_lines(&format!("{typed}\n{}", self.appended.trim_start()));
        // Text that would look blank counts as empty.
        let length = if text::is_name(&merged) {
            text::length(&merged)
        } else {
            0
        };
        let before_appended = &self.text[..self.text.len() - self.appended.len()];
        let cause = if hash_of(before_appended) != self.opened {
            UnsavedCause::ChangedByAnother
        } else if !self.lengths.contains(&length) {
            UnsavedCause::BadLength(self.lengths)
        } else {
            return merged;
        };
        unsaved.push(Unsaved {
            field: self.field,
            cause,
            typed,
        });
        current
    }
}
