//! A GM's changes to a dungeon. Each becomes one [`Edit`], and can be undone.

use super::access::NOT_YOURS;
use super::form::{RoomText, Stamps, Unsaved};
use super::naming::pick_function;
use super::{Caller, OrRefuse, Pick, PlayError, Result, Which, blocking, refuse};
use crate::content::Content;
use crate::dungeon::{Dungeon, Edit, Rewording, Room, RoomNumber};
use crate::store::{DungeonId, EditId, Extent, Head, Listing, RoomRow, UndoRow};
use crate::{generate, text};

const SUPERSEDED: &str = "That has been undone already, or a later change has replaced it.";

pub struct Edited {
    pub listing: Listing,
    pub room: Option<RoomNumber>,
    /// None if this was itself an undo, or changed nothing.
    pub undoable: Option<EditId>,
}

impl Caller {
    pub async fn rename(&self, name: &str) -> Result<Edited> {
        let (name, id) = (generate::checked_name(name)?, self.as_gm(&Which::Usual).await?.id);
        Ok(self.edit(id, Extent::Head, |_, _| Ok((Edit::Rename(name), ()))).await?.0)
    }

    pub async fn note(&self, room: &Pick, note: &str) -> Result<Edited> {
        let (listing, number) = self.own_room(&Which::Usual, room).await?;
        let note = text::tidy_lines(note);
        if note.is_empty() {
            return refuse("That note is empty.");
        }
        let add = move |_: &Content, dungeon: &Dungeon| {
            let notes = text::tidy_lines(&format!("{}\n{note}", room_of(dungeon, number)?.notes));
            Ok((Edit::Reword(number, Rewording { notes: Some(notes), ..Rewording::default() }), ()))
        };
        Ok(self.edit(listing.id, Extent::Room(number), add).await?.0)
    }

    /// Saves a form, and gives the fields that could not be saved.
    pub async fn reword(
        &self,
        id: DungeonId,
        number: RoomNumber,
        opened: Stamps,
        typed: RoomText,
    ) -> Result<(Edited, Vec<Unsaved>)> {
        self.as_gm(&Which::Id(id)).await?;
        let merge = move |_: &Content, dungeon: &Dungeon| {
            let now = RoomText::of(room_of(dungeon, number)?);
            let (merged, unsaved) = now.merged(opened, typed);
            Ok((Edit::Reword(number, now.rewording_to(merged)), unsaved))
        };
        self.edit(id, Extent::Room(number), merge).await
    }

    pub async fn restock(&self, room: &Pick, function: Option<String>) -> Result<Edited> {
        let (listing, number) = self.own_room(&Which::Usual, room).await?;
        let restock = move |content: &Content, dungeon: &Dungeon| {
            let function = function.map(|typed| pick_function(content, dungeon, &typed)).transpose()?;
            Ok((generate::restock(content, dungeon, room_of(dungeon, number)?, function), ()))
        };
        Ok(self.edit(listing.id, Extent::Whole, restock).await?.0)
    }

    pub async fn undo(&self, id: DungeonId, edit: EditId) -> Result<Edited> {
        self.as_gm(&Which::Id(id)).await?;
        let _turn = self.store.turns.take(id).await;
        let undo = self.store.read().await?.undo(id, edit).await?.or_refuse(SUPERSEDED)?;
        let extent = match undo {
            Edit::Rename(_) => Extent::Head,
            Edit::Reword(number, _) => Extent::Room(number),
            Edit::Restock(_) => Extent::Whole,
        };
        Ok(self.apply(id, extent, Some(edit), |_, _| Ok((undo, ()))).await?.0)
    }

    /// For the buttons that name a room's restock by its count.
    pub async fn undo_restock(&self, id: DungeonId, number: RoomNumber, restocks: u32) -> Result<Edited> {
        let dungeon = self.open_as_gm(&Which::Id(id), Extent::Room(number)).await?.dungeon;
        let is_latest = room_of(&dungeon, number)?.restocks == restocks;
        let edits = self.store.read().await?.edits_of(id, number).await?;
        let (edit, _) = edits.into_iter().find(|&(_, is_restock)| is_restock && is_latest).or_refuse(SUPERSEDED)?;
        self.undo(id, edit).await
    }

    async fn edit<T: Send + 'static>(
        &self,
        id: DungeonId,
        extent: Extent,
        decide: impl FnOnce(&Content, &Dungeon) -> Result<(Edit, T)> + Send + 'static,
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
        decide: impl FnOnce(&Content, &Dungeon) -> Result<(Edit, T)> + Send + 'static,
    ) -> Result<(Edited, T)> {
        let mut dungeon = self.store.read().await?.excerpt(id, extent).await?.or_refuse(NOT_YOURS)?;
        let content = self.content.clone();
        let (room, head, row, undo, outcome) = blocking(move || {
            let (edit, outcome) = decide(&content, &dungeon)?;
            let undo = edit.apply(&mut dungeon)?;
            let row = undo.room().and_then(|number| dungeon.room(number)).map(RoomRow::of);
            let to_keep = (!undo.changes_nothing()).then(|| UndoRow::of(&undo));
            Ok::<_, PlayError>((undo.room(), Head::of(&dungeon), row, to_keep, outcome))
        })
        .await?;

        let mut db = self.store.write().await?;
        db.save_head(id, head).await?;
        db.end_draft(id).await?;
        let listing = self.find(&mut db, &Which::Id(id)).await?;
        if let Some(row) = row {
            db.save_room(id, row).await?;
        }
        let mut undoable = None;
        match (undoing, undo) {
            (Some(undone), _) => db.forget_undo(undone).await?,
            (None, Some(undo)) => undoable = Some(db.keep_undo(id, undo).await?),
            (None, None) => {}
        }
        db.commit().await?;
        Ok((Edited { listing, room, undoable }, outcome))
    }
}

fn room_of(dungeon: &Dungeon, number: RoomNumber) -> Result<&Room> {
    dungeon.room(number).or_refuse("This dungeon has no such room.")
}
