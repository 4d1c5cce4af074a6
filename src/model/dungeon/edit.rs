//! The changes that can be made to a dungeon. Applying one checks it, and returns the edit that
//! undoes it.

use std::mem::{replace, swap};

use serde::{Deserialize, Serialize};

use super::{
    BadEdit, Dungeon, Id, MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, Revision, Room, RoomNumber, Text,
    validate,
};
use crate::util::text;

/// One change to a dungeon.
///
/// Edits are stored until they are undone, so this is a format: add variants, but never change one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Edit {
    /// Gives the dungeon a new name.
    Rename(Text),
    /// Changes a room's name, read-aloud text or notes.
    Reword(RoomNumber, Rewording),
    /// Puts this room in place of the one with its number, but keeps the words that the GM wrote.
    Restock(Box<Room>),
    /// Changes any number of rooms and the story at once.
    Revise(Box<Revision>),
}

/// New words for a room. What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rewording {
    pub name: Option<Wording>,
    pub description: Option<Wording>,
    pub notes: Option<Text>,
}

/// A new name or description for a room.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    pub text: Text,
    /// The GM wrote it, so a restock must keep it.
    pub is_pinned: bool,
}

impl Edit {
    /// Makes the change, and returns the edit that undoes it. A refused edit changes nothing.
    pub fn apply(self, dungeon: &mut Dungeon) -> Result<Self, BadEdit> {
        let undo = self.change(dungeon)?;
        // The edit may have renamed a room, or brought back a text from before a rename.
        dungeon.update_names();
        Ok(undo)
    }

    /// Does the work of [`Edit::apply`], apart from bringing the names in texts up to date.
    fn change(self, dungeon: &mut Dungeon) -> Result<Self, BadEdit> {
        match self {
            Self::Rename(name) => {
                text::check_name(&name, MAX_NAME)?;
                let old_name = replace(&mut dungeon.name, name);
                Ok(Self::Rename(old_name))
            }
            Self::Reword(number, words) => {
                let old_words = reword(room_mut(dungeon, number)?, words)?;
                Ok(Self::Reword(number, old_words))
            }
            Self::Restock(room) => {
                let old_room = replace_room(dungeon, *room)?;
                Ok(Self::Restock(Box::new(old_room)))
            }
            Self::Revise(revision) => {
                let reverse = revision.apply(dungeon)?;
                Ok(Self::Revise(Box::new(reverse)))
            }
        }
    }

    /// Returns whether the edit is empty, as when a form is sent back untouched, and so need not be
    /// saved.
    pub fn changes_nothing(&self) -> bool {
        match self {
            Self::Reword(_, words) => *words == Rewording::default(),
            Self::Revise(revision) => revision.is_empty(),
            Self::Rename(_) | Self::Restock(_) => false,
        }
    }

    /// Returns the room that the GM was changing, or `None` for an edit of the whole dungeon.
    pub fn room(&self) -> Option<RoomNumber> {
        match self {
            Self::Rename(_) => None,
            Self::Reword(number, _) => Some(*number),
            Self::Restock(room) => Some(room.number),
            Self::Revise(revision) => revision.room,
        }
    }

    /// Returns every room that the edit changes, which may be more than the one that it is about.
    pub fn rooms(&self) -> Vec<RoomNumber> {
        match self {
            Self::Revise(revision) => revision.rooms().collect(),
            _ => self.room().into_iter().collect(),
        }
    }
}

/// Returns the room that an edit names, or refuses the edit if there is no such room.
fn room_mut(dungeon: &mut Dungeon, number: RoomNumber) -> Result<&mut Room, BadEdit> {
    dungeon.room_mut(number).ok_or(BadEdit::NoSuchRoom(number))
}

/// Refuses an edit whose `words` have more than `limit` characters. `what` names the field.
fn check_length(words: &str, limit: usize, what: &'static str) -> Result<(), BadEdit> {
    let length = text::length(words);
    if length > limit {
        return Err(BadEdit::TextTooLong {
            what,
            limit,
            length,
        });
    }
    Ok(())
}

/// Writes new words into a room, and returns those that they replaced. If any are refused, the room
/// is left as it was.
fn reword(room: &mut Room, mut words: Rewording) -> Result<Rewording, BadEdit> {
    if let Some(name) = &words.name {
        text::check_name(&name.text, MAX_NAME)?;
    }
    if let Some(description) = &words.description {
        check_length(&description.text, MAX_DESCRIPTION, "read-aloud text")?;
    }
    if let Some(notes) = &words.notes {
        check_length(notes, MAX_NOTES, "notes")?;
    }

    if let Some(name) = &mut words.name {
        swap(&mut name.text, &mut room.name);
        swap(&mut name.is_pinned, &mut room.pins.name);
    }
    if let Some(description) = &mut words.description {
        swap(&mut description.text, &mut room.description);
        swap(&mut description.is_pinned, &mut room.pins.description);
    }
    if let Some(notes) = &mut words.notes {
        swap(notes, &mut room.notes);
    }
    Ok(words)
}

/// Puts a restocked room in place of the one with its number, and returns the room that it
/// replaced. It refuses a room that has another shape, is invalid, or would make some room's text
/// untrue.
fn replace_room(dungeon: &mut Dungeon, mut room: Room) -> Result<Room, BadEdit> {
    let number = room.number;
    let current = room_mut(dungeon, number)?.clone();
    if room.squares != current.squares {
        return Err(BadEdit::RestockChangesShape);
    }
    if dungeon.would_break_references(&current, &room) {
        return Err(BadEdit::OtherRoomsDependOnIt);
    }
    keep_what_the_gm_wrote(&current, &mut room);
    validate::check_room(&room).map_err(|flaw| BadEdit::SpoilsRoom { room: number, flaw })?;

    // The count never goes back, so that the restock after an undo is a new one.
    room.restocks = room.restocks.max(current.restocks);
    for id in room.ids_mut() {
        if *id == Id::NONE {
            *id = dungeon.last_id.advance();
        }
    }
    Ok(replace(room_mut(dungeon, number)?, room))
}

/// Copies the GM's notes, and any name or description that the GM wrote, from the `current` room
/// into the `room` that is about to replace it.
fn keep_what_the_gm_wrote(current: &Room, room: &mut Room) {
    room.pins = current.pins;
    room.notes.clone_from(&current.notes);
    if current.pins.name {
        room.name.clone_from(&current.name);
    }
    if current.pins.description {
        room.description.clone_from(&current.description);
    }
}
