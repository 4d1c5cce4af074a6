//! Every change to a dungeon. Applying one checks it, and gives the edit that undoes it.

use std::mem::{replace, swap};

use serde::{Deserialize, Serialize};

use super::{
    Dungeon, Id, MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, Revision, Room, RoomNumber, Text, validate,
};
use crate::util::text;

/// Edits are stored until they are undone, so this is a format: add variants, but never change one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Edit {
    Rename(Text),
    Reword(RoomNumber, Rewording),
    /// This room takes the place of the one with its number, but for what the GM has pinned there.
    Restock(Box<Room>),
    Revise(Box<Revision>),
}

/// New words for a room. What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Rewording {
    pub name: Option<Wording>,
    pub description: Option<Wording>,
    pub notes: Option<Text>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wording {
    pub text: Text,
    pub is_pinned: bool,
}

/// Why an edit was refused, in words for the GM.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct BadEdit(pub String);

impl Edit {
    /// Makes the change, and returns the edit that undoes it. A refused edit changes nothing.
    pub fn apply(self, dungeon: &mut Dungeon) -> Result<Self, BadEdit> {
        let undo = self.change(dungeon)?;
        // The edit may have renamed a room, or brought back a text from before a rename.
        dungeon.update_names();
        Ok(undo)
    }

    fn change(self, dungeon: &mut Dungeon) -> Result<Self, BadEdit> {
        match self {
            Self::Rename(name) => {
                require_name(&name)?;
                Ok(Self::Rename(replace(&mut dungeon.name, name)))
            }
            Self::Reword(number, words) => Ok(Self::Reword(
                number,
                reword(room_mut(dungeon, number)?, words)?,
            )),
            Self::Restock(room) => Ok(Self::Restock(Box::new(restock(dungeon, *room)?))),
            Self::Revise(revision) => Ok(Self::Revise(Box::new(revision.apply(dungeon)?))),
        }
    }

    pub fn changes_nothing(&self) -> bool {
        match self {
            Self::Reword(_, words) => *words == Rewording::default(),
            Self::Revise(revision) => revision.is_empty(),
            Self::Rename(_) | Self::Restock(_) => false,
        }
    }

    /// The room that it is about, if any.
    pub fn room(&self) -> Option<RoomNumber> {
        match self {
            Self::Rename(_) => None,
            Self::Reword(number, _) => Some(*number),
            Self::Restock(room) => Some(room.number),
            Self::Revise(revision) => revision.room,
        }
    }

    /// All the rooms that it changes.
    pub fn rooms(&self) -> Vec<RoomNumber> {
        if let Self::Revise(revision) = self {
            revision.rooms().collect()
        } else {
            Vec::from_iter(self.room())
        }
    }
}

fn room_mut(dungeon: &mut Dungeon, number: RoomNumber) -> Result<&mut Room, BadEdit> {
    dungeon
        .room_mut(number)
        .ok_or_else(|| BadEdit(format!("There is no room {number}.")))
}

fn require_name(name: &str) -> Result<(), BadEdit> {
    text::check_name(name, MAX_NAME).map_err(BadEdit)
}

fn require_at_most(limit: usize, what: &str, words: &str) -> Result<(), BadEdit> {
    match text::length(words) {
        length if length > limit => Err(BadEdit(format!(
            "A room holds {limit} characters of {what}, and this would make {length}. Trim them with /edit."
        ))),
        _ => Ok(()),
    }
}

fn reword(room: &mut Room, mut words: Rewording) -> Result<Rewording, BadEdit> {
    if let Some(name) = &words.name {
        require_name(&name.text)?;
    }
    if let Some(description) = &words.description {
        require_at_most(MAX_DESCRIPTION, "read-aloud text", &description.text)?;
    }
    if let Some(notes) = &mut words.notes {
        require_at_most(MAX_NOTES, "notes", notes)?;
        swap(notes, &mut room.notes);
    }
    if let Some(name) = &mut words.name {
        swap(&mut name.text, &mut room.name);
        swap(&mut name.is_pinned, &mut room.pins.name);
    }
    if let Some(description) = &mut words.description {
        swap(&mut description.text, &mut room.description);
        swap(&mut description.is_pinned, &mut room.pins.description);
    }
    Ok(words)
}

/// Gives the room as it was.
fn restock(dungeon: &mut Dungeon, mut room: Room) -> Result<Room, BadEdit> {
    let current = room_mut(dungeon, room.number)?.clone();
    if room.squares != current.squares {
        return Err(BadEdit("A restock cannot change a room's shape.".into()));
    }
    if dungeon.would_break_references(&current, &room) {
        return Err(BadEdit(
            "That cannot be done now: other rooms have changed in ways that depend on it.".into(),
        ));
    }
    keep_what_is_pinned(&current, &mut room);
    validate::room(&room)
        .map_err(|cause| BadEdit(format!("That would spoil room {}: {cause}.", room.number)))?;
    // The count never goes back, so that the restock after an undo is a new one.
    room.restocks = room.restocks.max(current.restocks);
    for id in room.ids_mut().filter(|id| **id == Id::NONE) {
        *id = dungeon.last_id.advance();
    }
    Ok(replace(room_mut(dungeon, room.number)?, room))
}

fn keep_what_is_pinned(current: &Room, room: &mut Room) {
    room.pins = current.pins;
    room.notes.clone_from(&current.notes);
    if current.pins.name {
        room.name.clone_from(&current.name);
    }
    if current.pins.description {
        room.description.clone_from(&current.description);
    }
}
