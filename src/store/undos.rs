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
            Some(rooms) => self.make_way_for_revision(id, rooms).await?,
            None => self.delete_undos_replaced_by(id, &row).await?,
        }
        let sql = "INSERT INTO edits (dungeon, room, kind, undo) VALUES (?, ?, ?, ?) RETURNING id";
        let insert = query_scalar(sql)
            .bind(id)
            .bind(row.room)
            .bind(row.kind)
            .bind(row.undo);
        Ok(insert.fetch_one(self.sql()).await?)
    }

    /// Deletes the undos of restocks in the rooms that a new revision touches, since they would
    /// wipe it out. Undos of other revisions check for later work themselves, so only the oldest of
    /// those are deleted, to bound their number.
    async fn make_way_for_revision(&mut self, id: DungeonId, rooms: &[RoomNumber]) -> Result<()> {
        let sql = "DELETE FROM edits WHERE dungeon = ?1 AND (
                       kind = 'restock' AND room IN (SELECT value FROM json_each(?2))
                       OR id IN (SELECT id FROM edits WHERE dungeon = ?1 AND kind = 'revise'
                                 ORDER BY id DESC LIMIT -1 OFFSET ?3))";
        query(sql)
            .bind(id)
            .bind(serde_json::json!(rooms).to_string())
            .bind(REVISIONS_KEPT - 1)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    /// Deletes the earlier undo of the same kind in the same room. A restock deletes all of the
    /// room's undos, since they would put back words about things that are gone.
    async fn delete_undos_replaced_by(&mut self, id: DungeonId, row: &UndoRow) -> Result<()> {
        query("DELETE FROM edits WHERE dungeon = ? AND room IS ? AND (kind = ? OR ?)")
            .bind(id)
            .bind(row.room)
            .bind(row.kind)
            .bind(row.is_restock)
            .execute(self.sql())
            .await?;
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
