//! The GM's own changes: notes, edits and restocking.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Caller, Pick, Result, Saved, Which, pick_function, refuse};
use crate::dungeon::{Dungeon, MAX_DESCRIPTION, MAX_NAME, MAX_NOTES, Room, RoomNumber, Spot};
use crate::store::{Body, DungeonId};
use crate::{generate, text};

/// The fields of the edit form.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RoomText {
    pub name: String,
    pub description: String,
    pub notes: String,
}

/// What a form's fields held when it was opened, small enough to travel in its id.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stamps(u32, u32, u32, usize);

fn stamp(text: &str) -> u32 {
    let digest = Sha256::digest(text);
    u32::from_le_bytes([digest[0], digest[1], digest[2], digest[3]])
}

impl RoomText {
    pub fn of(dungeon: &Dungeon, number: RoomNumber) -> Self {
        let typed = |room: &Room| Self {
            name: room.name.clone(),
            description: room.description.clone(),
            notes: dungeon.play.notes_on(number).into(),
        };
        dungeon.room(number).map(typed).unwrap_or_default().tidied()
    }

    fn tidied(self) -> Self {
        Self {
            name: text::tidy_line(&self.name),
            description: text::tidy_lines(&self.description),
            notes: text::tidy_lines(&self.notes),
        }
    }

    pub fn stamps(&self) -> Stamps {
        Stamps(stamp(&self.name), stamp(&self.description), stamp(&self.notes), self.notes.len())
    }
}

/// What a restock replaced. It is stored, so its fields are a format.
#[derive(Serialize, Deserialize)]
struct Undo {
    room: Room,
    found_traps: BTreeSet<Spot>,
}

/// A field that could not be saved: why, and the text to hand back.
pub type Unsaved = (String, String);

impl Caller {
    pub async fn note(&self, room: Pick, note: &str) -> Result<(Saved, RoomNumber)> {
        let note = text::tidy_lines(note);
        self.commit_change(&Which::Usual, move |dungeon| {
            let number = room.in_dungeon(dungeon)?;
            let notes = text::tidy_lines(&format!("{}\n{note}", dungeon.play.notes_on(number)));
            if note.is_empty() {
                return refuse("That note is empty.");
            } else if text::length(&notes) > MAX_NOTES {
                return refuse(format!(
                    "A room's notes hold {MAX_NOTES} characters, and this would make {}. Trim them with /edit.",
                    text::length(&notes)
                ));
            }
            dungeon.play.notes.insert(number, notes);
            Ok(number)
        })
        .await
    }

    /// Saves the fields that the user changed, unless someone else changed the same ones meanwhile.
    pub async fn edit(
        &self,
        id: DungeonId,
        room: RoomNumber,
        opened: Stamps,
        typed: RoomText,
    ) -> Result<(Saved, Vec<Unsaved>)> {
        self.commit_change(&Which::Id(id), move |dungeon| {
            Pick::from(room).in_dungeon(dungeon)?;
            let now = RoomText::of(dungeon, room);
            let (merged, unsaved) = merge(opened, &now, typed.tidied());
            let play = &mut dungeon.play;
            play.edited_names.extend((merged.name != now.name).then_some(room));
            play.edited_descriptions.extend((merged.description != now.description).then_some(room));
            play.notes.insert(room, merged.notes);
            play.notes.retain(|_, notes| !notes.is_empty());
            if let Some(room) = dungeon.room_mut(room) {
                (room.name, room.description) = (merged.name, merged.description);
            }
            Ok(unsaved)
        })
        .await
    }

    pub async fn restock(&self, room: Pick, function: Option<String>) -> Result<(Saved, RoomNumber)> {
        let mut db = self.store.write().await?;
        let restock = move |dungeon: &mut Dungeon| {
            let number = room.in_dungeon(dungeon)?;
            let function = function.map(|typed| pick_function(dungeon, &typed)).transpose()?;
            let found = dungeon.play.found_traps.clone();
            let room = generate::restock(dungeon, number, function).expect("the room was just picked");
            Ok((number, Body::pack(&Undo { room, found_traps: &found - &dungeon.play.found_traps })))
        };
        let (mut saved, (number, before)) = self.change(&mut db, &Which::Usual, restock).await?;
        db.keep_undo(saved.listing.id, number, before).await?;
        saved.undoable.push(number);
        db.commit().await?;
        Ok((saved, number))
    }

    /// Puts a room back as it was before restock number `restocks`, keeping any edits made since.
    pub async fn undo_restock(&self, id: DungeonId, number: RoomNumber, restocks: u32) -> Result<Saved> {
        let mut db = self.store.write().await?;
        let before = db.take_undo(id, number).await?;
        let undo = move |dungeon: &mut Dungeon| {
            let before: Option<Undo> = before.map(|body| body.unpack()).transpose()?;
            let current = dungeon
                .locate(number)
                .filter(|(_, room)| room.restocks == restocks)
                .map(|(floor, room)| (floor, room.clone()));
            let (Some(Undo { room: mut before, found_traps }), Some((floor, current))) = (before, current) else {
                return refuse("That restock has been undone already, or a later one has replaced it.");
            };
            if !dungeon.honours_references(&before) {
                return refuse(
                    "That restock cannot be undone now: other rooms have changed in ways that depend on it.",
                );
            }
            if dungeon.play.edited_names.contains(&number) {
                before.name = current.name;
            }
            if dungeon.play.edited_descriptions.contains(&number) {
                before.description = current.description;
            }
            dungeon.forget_found_traps(
                floor,
                current.traps.iter().filter(|trap| !before.traps.contains(trap)).map(|trap| trap.at),
            );
            dungeon.play.found_traps.extend(found_traps);
            // The count never goes back, so the next restock is a new one.
            dungeon.room_mut(number).into_iter().for_each(|room| *room = Room { restocks, ..before.clone() });
            Ok(())
        };
        let (saved, ()) = self.change(&mut db, &Which::Id(id), undo).await?;
        db.commit().await?;
        Ok(saved)
    }
}

fn merge(
    Stamps(name, description, notes, notes_length): Stamps,
    now: &RoomText,
    typed: RoomText,
) -> (RoomText, Vec<Unsaved>) {
    let mut unsaved = Vec::new();
    let mut field = |label: &str, limits: [usize; 2], opened: u32, now: &str, typed: String, added: &str| {
        let merged = text::tidy_lines(&format!("{typed}\n{}", added.trim_start()));
        let why = if stamp(&typed) == opened || typed == now {
            return now.to_owned();
        } else if stamp(&now[..now.len() - added.len()]) != opened {
            format!("{label} was changed by someone else while your form was open")
        } else if !(limits[0]..=limits[1]).contains(&text::length(&merged)) {
            format!("{label} must be {} to {} characters", limits[0], limits[1])
        } else {
            return merged;
        };
        unsaved.push((why, typed));
        now.to_owned()
    };
    // Notes that were added meanwhile follow the ones that the form showed, and are kept.
    let added =
        now.notes.get(notes_length..).filter(|added| notes_length == 0 || added.starts_with('\n')).unwrap_or("");
    let merged = RoomText {
        name: field("The name", [1, MAX_NAME], name, &now.name, typed.name, ""),
        description: field(
            "The read-aloud text",
            [0, MAX_DESCRIPTION],
            description,
            &now.description,
            typed.description,
            "",
        ),
        notes: field("The text of the notes", [0, MAX_NOTES], notes, &now.notes, typed.notes, added),
    };
    (merged, unsaved)
}
