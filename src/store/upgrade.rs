//! Brings a database up to date. The caller holds one transaction round all of it, so a kill at any
//! point leaves the database as it was.

use std::collections::BTreeSet;

use serde::Deserialize;
use sqlx::{query, query_as, query_scalar};

use super::packed::Packed;
use super::{Db, DungeonId, DungeonRows, Result, RunId, StoreError, UndoRow};
use crate::content::Content;
use crate::file::{self, Location};
use crate::model::dungeon::{Dungeon, Edit, Room, Trap};
use crate::model::run::{Event, Secret};
use crate::util::text;

/// A restock's undo in schema 1.
#[derive(Deserialize)]
struct OldUndo {
    room: Room,
    found_traps: BTreeSet<Location>,
}

impl Db {
    pub(super) async fn upgrade(&mut self, content: &Content) -> Result<()> {
        sqlx::migrate!().run(self.sql()).await?;
        let sql = "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'bodies')";
        if query_scalar(sql).fetch_one(self.sql()).await? {
            self.take_bodies_apart(content).await?;
            self.fold_names_again().await?;
        }
        Ok(())
    }

    /// Schema 1 kept each dungeon as its file, gzipped. One that cannot be read is left for its host to rescue.
    async fn take_bodies_apart(&mut self, content: &Content) -> Result<()> {
        let ids: Vec<DungeonId> = query_scalar("SELECT dungeon FROM bodies")
            .fetch_all(self.sql())
            .await?;
        let mut unreadable = 0;
        for id in ids {
            let select = query_scalar("SELECT json FROM bodies WHERE dungeon = ?");
            let body: Packed = select.bind(id).fetch_one(self.sql()).await?;
            match body
                .json()
                .and_then(|json| file::read_own(content, &json).map_err(|_| StoreError::Damaged))
            {
                Ok((dungeon, run)) => {
                    self.move_into_rows(id, run.events(&dungeon), dungeon)
                        .await?
                }
                Err(_) => unreadable += 1,
            }
        }
        if unreadable == 0 {
            query("DROP TABLE bodies; DROP TABLE undos")
                .execute(self.sql())
                .await?;
        } else {
            tracing::warn!(unreadable, "damaged dungeons remain in the table `bodies`");
        }
        Ok(())
    }

    /// Schema 1 kept accents in the names that are searched.
    async fn fold_names_again(&mut self) -> Result<()> {
        for (select, update) in [
            (
                "SELECT id, name FROM campaigns",
                "UPDATE OR IGNORE campaigns SET folded = ? WHERE id = ?",
            ),
            (
                "SELECT id, name FROM dungeons",
                "UPDATE dungeons SET folded = ? WHERE id = ?",
            ),
        ] {
            let names: Vec<(i64, String)> = query_as(select).fetch_all(self.sql()).await?;
            for (id, name) in names.into_iter().filter(|(_, name)| !name.is_ascii()) {
                query(update)
                    .bind(text::fold(&name))
                    .bind(id)
                    .execute(self.sql())
                    .await?;
            }
        }
        Ok(())
    }

    async fn move_into_rows(
        &mut self,
        id: DungeonId,
        mut events: Vec<Event>,
        mut dungeon: Dungeon,
    ) -> Result<()> {
        let select = query_scalar("DELETE FROM undos WHERE dungeon = ? RETURNING json");
        let undos: Vec<Packed> = select.bind(id).fetch_all(self.sql()).await?;
        for undo in undos
            .iter()
            .filter_map(|undo| undo.unpack::<OldUndo>().ok())
        {
            let edit = undo.into_edit(&mut dungeon, &mut events);
            self.keep_undo(id, UndoRow::of(&edit)).await?;
        }
        self.insert_rows(id, DungeonRows::of(&dungeon)).await?;
        // The migration gave each dungeon's first run the dungeon's own id.
        self.append(id, RunId(id.0), None, &events).await?;
        query("DELETE FROM bodies WHERE dungeon = ?")
            .bind(id)
            .execute(self.sql())
            .await?;
        Ok(())
    }
}

impl OldUndo {
    /// Its traps get their ids now, so that the log can say which of them the party had found.
    fn into_edit(mut self, dungeon: &mut Dungeon, events: &mut Vec<Event>) -> Edit {
        let room = self.room.number;
        let present = dungeon
            .room(room)
            .map(|room| room.traps.clone())
            .unwrap_or_default();
        for trap in &mut self.room.traps {
            let same = present.iter().find(|other| {
                Trap {
                    id: other.id,
                    ..trap.clone()
                } == **other
            });
            trap.id = same.map_or_else(|| dungeon.last_id.advance(), |same| same.id);
            if self.found_traps.iter().any(|found| found.at == trap.at) {
                events.push(Event::Shown {
                    room,
                    secret: Secret::Trap(trap.id),
                });
            }
        }
        Edit::Restock(Box::new(self.room))
    }
}
