//! Stores the edits that can still be undone, each as the edit that would undo it.

use sqlx::{query, query_scalar};

use super::packed::Packed;
use super::{Db, DungeonId, EditId, Result};
use crate::model::dungeon::{Edit, RoomNumber};

/// How many of a dungeon's revisions can be undone. A revision is an edit of several rooms at once.
const REVISIONS_KEPT: u32 = 30;

/// The edit that undoes another, packed and ready to be written.
pub struct UndoRow {
    room: Option<RoomNumber>,
    /// The name of the edit's variant.
    kind: &'static str,
    is_restock: bool,
    /// The rooms that the edit touches, if it is a revision.
    revised_rooms: Option<Vec<RoomNumber>>,
    undo: Packed,
}

impl UndoRow {
    /// Packs an undoing edit. Packing is slow, so call this before taking the writer.
    pub fn of(undo: &Edit) -> Self {
        let revised_rooms = match undo {
            Edit::Revise(_) => Some(undo.rooms()),
            _ => None,
        };
        Self {
            room: undo.room(),
            kind: undo.into(),
            is_restock: matches!(undo, Edit::Restock(_)),
            revised_rooms,
            undo: Packed::of(undo),
        }
    }
}

impl Db {
    /// Saves the undo of a new edit and returns its id. Older undos that would now wipe out later
    /// work are deleted.
    pub async fn keep_undo(&mut self, id: DungeonId, row: UndoRow) -> Result<EditId> {
        match &row.revised_rooms {
            Some(_) => {
                self.delete_restock_undos_under(id, &row).await?;
                self.delete_oldest_revision_undos(id).await?;
            }
            None => self.delete_undo_of_same_kind(id, &row).await?,
        }
        if row.is_restock {
            self.delete_undo_of_rolled_description(id, row.room).await?;
        }
        let sql = "INSERT INTO edits (dungeon, room, kind, undo) VALUES (?, ?, ?, ?) RETURNING id";
        let insert = query_scalar(sql)
            .bind(id)
            .bind(row.room)
            .bind(row.kind)
            .bind(row.undo);
        Ok(insert.fetch_one(self.sql()).await?)
    }

    /// Deletes the undos of restocks in the rooms that a revision has just changed. They put a
    /// whole room back, and so would wipe the revision out. Any other `row` deletes nothing.
    pub async fn delete_restock_undos_under(&mut self, id: DungeonId, row: &UndoRow) -> Result<()> {
        let Some(rooms) = &row.revised_rooms else {
            return Ok(());
        };
        let sql = "DELETE FROM edits WHERE dungeon = ? AND kind = 'restock'
                   AND room IN (SELECT value FROM json_each(?))";
        let rooms = serde_json::json!(rooms).to_string();
        query(sql).bind(id).bind(rooms).execute(self.sql()).await?;
        Ok(())
    }

    /// Makes room for the undo of one more revision. These check for later work themselves, so they
    /// are deleted only to bound their number.
    async fn delete_oldest_revision_undos(&mut self, id: DungeonId) -> Result<()> {
        let sql = "DELETE FROM edits WHERE id IN (
                       SELECT id FROM edits WHERE dungeon = ? AND kind = 'revise'
                       ORDER BY id DESC LIMIT -1 OFFSET ?)";
        let delete = query(sql).bind(id).bind(REVISIONS_KEPT - 1);
        delete.execute(self.sql()).await?;
        Ok(())
    }

    /// Deletes the earlier undo of the same kind as `row` in the same room.
    async fn delete_undo_of_same_kind(&mut self, id: DungeonId, row: &UndoRow) -> Result<()> {
        query("DELETE FROM edits WHERE dungeon = ? AND room IS ? AND kind = ?")
            .bind(id)
            .bind(row.room)
            .bind(row.kind)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    /// Deletes the undo of a restocked room's rewording if it would bring back the generator's
    /// read-aloud text, which speaks of things that are gone.
    async fn delete_undo_of_rolled_description(
        &mut self,
        id: DungeonId,
        room: Option<RoomNumber>,
    ) -> Result<()> {
        let sql = "SELECT id FROM edits WHERE dungeon = ? AND room = ? AND kind = 'reword'";
        let select = query_scalar(sql).bind(id).bind(room);
        let rewording: Option<EditId> = select.fetch_optional(self.sql()).await?;
        if let Some(edit) = rewording
            && let Some(Edit::Reword(_, words)) = self.undo_of(id, edit).await?
            && words.description.is_some_and(|wording| !wording.is_pinned)
        {
            self.delete_undo(edit).await?;
        }
        Ok(())
    }

    /// Returns the edit that undoes `edit`, or `None` if that can no longer be undone.
    pub async fn undo_of(&mut self, id: DungeonId, edit: EditId) -> Result<Option<Edit>> {
        let sql = "SELECT undo FROM edits WHERE dungeon = ? AND id = ?";
        let select = query_scalar(sql).bind(id).bind(edit);
        let undo: Option<Packed> = select.fetch_optional(self.sql()).await?;
        undo.map(|undo| undo.unpack()).transpose()
    }

    /// Returns the latest edit of a room that can still be undone.
    pub async fn latest_edit_of(
        &mut self,
        id: DungeonId,
        room: RoomNumber,
    ) -> Result<Option<EditId>> {
        let sql = "SELECT max(id) FROM edits WHERE dungeon = ? AND room = ?";
        let select = query_scalar(sql).bind(id).bind(room);
        Ok(select.fetch_one(self.sql()).await?)
    }

    /// Deletes an undo that has been used.
    pub async fn delete_undo(&mut self, edit: EditId) -> Result<()> {
        let delete = query("DELETE FROM edits WHERE id = ?").bind(edit);
        delete.execute(self.sql()).await?;
        Ok(())
    }
}
