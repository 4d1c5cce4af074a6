//! The edits that can still be undone.

use sqlx::{query, query_as, query_scalar};

use super::packed::Packed;
use super::{Db, DungeonId, EditId, Result};
use crate::model::dungeon::{Edit, RoomNumber};

const REVISIONS_KEPT: u32 = 30;

/// The edit that undoes another, ready to be written.
pub struct UndoRow {
    room: Option<RoomNumber>,
    kind: &'static str,
    /// After it, the room's other undos would put back words about things that are gone.
    replaces_room: bool,
    /// If it is a revision, the rooms that it touches.
    revised: Option<String>,
    undo: Packed,
}

impl UndoRow {
    pub fn of(undo: &Edit) -> Self {
        let replaces_room = matches!(undo, Edit::Restock(_));
        let revised =
            matches!(undo, Edit::Revise(_)).then(|| serde_json::json!(undo.rooms()).to_string());
        Self {
            room: undo.room(),
            kind: undo.into(),
            replaces_room,
            revised,
            undo: Packed::of(undo),
        }
    }
}

impl Db {
    /// An old Undo must never wipe out later work. A revision sees to that itself, so several are kept; of any other
    /// kind, only the latest to a room is.
    pub async fn keep_undo(&mut self, id: DungeonId, row: UndoRow) -> Result<EditId> {
        let delete = match row.revised {
            Some(rooms) => query(
                "DELETE FROM edits WHERE dungeon = ?1 AND (kind = 'restock' AND room IN (SELECT value FROM json_each(?2))
                 OR id IN (SELECT id FROM edits WHERE dungeon = ?1 AND kind = 'revise' ORDER BY id DESC LIMIT -1 OFFSET ?3))",
            ).bind(id).bind(rooms).bind(REVISIONS_KEPT - 1),
            None => query("DELETE FROM edits WHERE dungeon = ? AND room IS ? AND (kind = ? OR ?)").bind(id).bind(row.room).bind(row.kind).bind(row.replaces_room),
        };
        delete.execute(self.sql()).await?;
        let insert = query_scalar(
            "INSERT INTO edits (dungeon, room, kind, undo) VALUES (?, ?, ?, ?) RETURNING id",
        );
        Ok(insert
            .bind(id)
            .bind(row.room)
            .bind(row.kind)
            .bind(row.undo)
            .fetch_one(self.sql())
            .await?)
    }

    pub async fn undo(&mut self, id: DungeonId, edit: EditId) -> Result<Option<Edit>> {
        let select = query_scalar("SELECT undo FROM edits WHERE dungeon = ? AND id = ?");
        let undo: Option<Packed> = select
            .bind(id)
            .bind(edit)
            .fetch_optional(self.sql())
            .await?;
        undo.map(|undo| undo.unpack()).transpose()
    }

    /// A room's, the latest first, each with whether it is a restock.
    pub async fn edits_of(
        &mut self,
        id: DungeonId,
        room: RoomNumber,
    ) -> Result<Vec<(EditId, bool)>> {
        let sql = "SELECT id, kind = 'restock' FROM edits WHERE dungeon = ? AND room = ? ORDER BY id DESC";
        Ok(query_as(sql)
            .bind(id)
            .bind(room)
            .fetch_all(self.sql())
            .await?)
    }

    pub async fn forget_undo(&mut self, edit: EditId) -> Result<()> {
        query("DELETE FROM edits WHERE id = ?")
            .bind(edit)
            .execute(self.sql())
            .await?;
        Ok(())
    }
}
