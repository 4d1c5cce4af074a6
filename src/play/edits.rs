//! A GM's changes to a dungeon. Each becomes one [`Edit`], and can be undone.

use super::access::NOT_YOURS;
use super::form::{FormHashes, RoomText, Unsaved};
use super::naming::pick_function;
use super::{
    Caller, DungeonQuery, OrRefuse, PlayError, Result, RoomQuery, StoryText, blocking, refuse,
};
use crate::edit::{self, Addition, Change, Only};
use crate::file::MAX_FILE_BYTES;
use crate::generate;
use crate::model::dungeon::{Dungeon, Edit, Rewording, Room, RoomNumber};
use crate::model::english::names::link;
use crate::store::{ChangedRows, DungeonId, EditId, Extent, Listing, UndoRow};
use crate::util::text;

const SUPERSEDED: &str = "That has been undone already, or a later change has replaced it.";

/// The rest of a file is left for the SRD's stat blocks and a run.
const MOST_WEIGHT: i64 = MAX_FILE_BYTES as i64 - (2 << 20);

/// A change to what is in a room, as it was typed.
pub enum Alteration {
    Add(Addition),
    Remove(String),
    Move {
        what: String,
        to: String,
    },
    Restock {
        function: Option<String>,
        only: Option<Only>,
    },
}

pub struct Edited {
    pub listing: Listing,
    pub room: Option<RoomNumber>,
    /// None if this was itself an undo, or changed nothing.
    pub undoable: Option<EditId>,
}

impl Caller {
    pub async fn rename(&self, name: &str) -> Result<Edited> {
        let (name, id) = (
            generate::checked_name(name)?,
            self.as_gm(&DungeonQuery::Usual).await?.id,
        );
        Ok(self
            .edit(id, Extent::Head, move |dungeon| {
                Ok((Edit::Rename(link(dungeon, &name)), ()))
            })
            .await?
            .0)
    }

    pub async fn note(&self, room: &RoomQuery, note: &str) -> Result<Edited> {
        let (listing, number) = self.own_room(&DungeonQuery::Usual, room).await?;
        let note = text::tidy_lines(note);
        if note.is_empty() {
            return refuse("That note is empty.");
        }
        let add = move |dungeon: &Dungeon| {
            let mut notes = room_of(dungeon, number)?.notes.clone();
            if !notes.is_empty() {
                notes.push_str("\n");
            }
            notes.push(&link(dungeon, &note));
            Ok((
                Edit::Reword(
                    number,
                    Rewording {
                        notes: Some(notes),
                        ..Rewording::default()
                    },
                ),
                (),
            ))
        };
        Ok(self.edit(listing.id, Extent::Room(number), add).await?.0)
    }

    /// Saves a form, and gives the fields that could not be saved.
    pub async fn reword(
        &self,
        id: DungeonId,
        number: RoomNumber,
        opened: FormHashes,
        typed: [Option<String>; 3],
    ) -> Result<(Edited, Vec<Unsaved>)> {
        self.as_gm(&DungeonQuery::Id(id)).await?;
        let merge = move |dungeon: &Dungeon| {
            let now = RoomText::of(room_of(dungeon, number)?);
            let (merged, unsaved) = now.merged(opened, typed);
            Ok((
                Edit::Reword(number, now.rewording_to(dungeon, merged)),
                unsaved,
            ))
        };
        self.edit(id, Extent::Room(number), merge).await
    }

    /// Saves the story's form, and gives the fields that could not be saved.
    pub async fn retell(
        &self,
        id: DungeonId,
        opened: [u32; 3],
        typed: StoryText,
    ) -> Result<(Edited, Vec<Unsaved>)> {
        self.as_gm(&DungeonQuery::Id(id)).await?;
        self.edit(id, Extent::Whole, move |dungeon| {
            Ok(typed.edit(dungeon, opened)?)
        })
        .await
    }

    /// Gives a report of it too.
    pub async fn alter(
        &self,
        which: &DungeonQuery,
        room: &RoomQuery,
        alteration: Alteration,
    ) -> Result<(Edited, String)> {
        let (listing, number) = self.own_room(which, room).await?;
        let content = self
            .content_of(&mut self.store.read().await?, Some(listing.campaign.id))
            .await?;
        let alter = move |dungeon: &Dungeon| {
            let room = room_of(dungeon, number)?;
            let Change { edit, report } = match alteration {
                Alteration::Add(addition) => edit::add(&content, dungeon, room, &addition)?,
                Alteration::Remove(what) => edit::remove(&content, dungeon, room, &what)?,
                Alteration::Move { what, to } => edit::shift(&content, dungeon, room, &what, &to)?,
                Alteration::Restock { function, only } => {
                    let function = function
                        .map(|typed| pick_function(&content, dungeon, &typed))
                        .transpose()?;
                    Change {
                        edit: edit::restock(&content, dungeon, room, function, only)?,
                        report: "Restocked.".into(),
                    }
                }
            };
            Ok((edit, report))
        };
        self.edit(listing.id, Extent::Whole, alter).await
    }

    pub async fn undo(&self, id: DungeonId, edit: EditId) -> Result<Edited> {
        self.as_gm(&DungeonQuery::Id(id)).await?;
        let _turn = self.store.turns.take(id).await;
        let undo = self
            .store
            .read()
            .await?
            .undo(id, edit)
            .await?
            .or_refuse(SUPERSEDED)?;
        let extent = match undo {
            Edit::Rename(_) => Extent::Head,
            Edit::Reword(number, _) => Extent::Room(number),
            Edit::Restock(_) | Edit::Revise(_) => Extent::Whole,
        };
        Ok(self
            .apply(id, extent, Some(edit), |_| Ok((undo, ())))
            .await?
            .0)
    }

    /// For the buttons that name a room's restock by its count.
    pub async fn undo_restock(
        &self,
        id: DungeonId,
        number: RoomNumber,
        restocks: u32,
    ) -> Result<Edited> {
        let dungeon = self
            .open_as_gm(&DungeonQuery::Id(id), Extent::Room(number))
            .await?
            .dungeon;
        let is_latest = room_of(&dungeon, number)?.restocks == restocks;
        let edits = self.store.read().await?.edits_of(id, number).await?;
        let (edit, _) = edits
            .into_iter()
            .find(|&(_, is_restock)| is_restock && is_latest)
            .or_refuse(SUPERSEDED)?;
        self.undo(id, edit).await
    }

    async fn edit<T: Send + 'static>(
        &self,
        id: DungeonId,
        extent: Extent,
        decide: impl FnOnce(&Dungeon) -> Result<(Edit, T)> + Send + 'static,
    ) -> Result<(Edited, T)> {
        let _turn = self.store.turns.take(id).await;
        self.apply(id, extent, None, decide).await
    }

    /// Reads and works out the edit in the dungeon's turn, and only then takes the writer. The right
    /// to the dungeon is checked again there. `undoing` is the edit that this one takes back.
    async fn apply<T: Send + 'static>(
        &self,
        id: DungeonId,
        extent: Extent,
        undoing: Option<EditId>,
        decide: impl FnOnce(&Dungeon) -> Result<(Edit, T)> + Send + 'static,
    ) -> Result<(Edited, T)> {
        let mut dungeon = self
            .store
            .read()
            .await?
            .excerpt(id, extent)
            .await?
            .or_refuse(NOT_YOURS)?;
        let (room, rows, growth, undo, outcome) = blocking(move || {
            let ((edit, outcome), weight) = (decide(&dungeon)?, dungeon.weight() as i64);
            let before = dungeon.clone();
            let undo = edit.apply(&mut dungeon)?;
            let to_keep = (!undo.changes_nothing()).then(|| UndoRow::of(&undo));
            Ok::<_, PlayError>((
                undo.room(),
                ChangedRows::between(&before, &dungeon),
                dungeon.weight() as i64 - weight,
                to_keep,
                outcome,
            ))
        })
        .await?;

        let mut db = self.store.write().await?;
        db.end_draft(id).await?;
        self.find(&mut db, &DungeonQuery::Id(id)).await?;
        if db.save_changes(id, rows, growth).await? > MOST_WEIGHT && growth > 0 && undoing.is_none()
        {
            return refuse(
                "This dungeon is as large as a file can be and still be imported. Remove something first.",
            );
        }
        let listing = self.find(&mut db, &DungeonQuery::Id(id)).await?;
        let mut undoable = None;
        match (undoing, undo) {
            (Some(undone), _) => db.forget_undo(undone).await?,
            (None, Some(undo)) => undoable = Some(db.keep_undo(id, undo).await?),
            (None, None) => {}
        }
        db.commit().await?;
        Ok((
            Edited {
                listing,
                room,
                undoable,
            },
            outcome,
        ))
    }
}

fn room_of(dungeon: &Dungeon, number: RoomNumber) -> Result<&Room> {
    dungeon
        .room(number)
        .or_refuse("This dungeon has no such room.")
}
