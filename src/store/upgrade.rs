//! Brings a database up to date. The caller holds one transaction round all of it, so a kill at any
//! point leaves the database as it was.

use std::collections::BTreeSet;

use serde::Deserialize;
use sqlx::{query, query_as, query_scalar};

use super::packed::Packed;
use super::{
    ChannelId, Db, DungeonId, DungeonRows, EditId, Extent, Result, RunId, RunInChannel, StoreError,
    UndoRow,
};
use crate::content::Content;
use crate::file::{self, Location, upgrade};
use crate::model::dungeon::{Dungeon, Edit, Room, Trap};
use crate::model::run::{Event, Secret};
use crate::util::text;

/// A restock's undo in schema 1: the room as it was, and where the party had found traps in it.
#[derive(Deserialize)]
struct OldUndo {
    room: Room,
    found_traps: BTreeSet<Location>,
}

impl Db {
    /// Runs the migrations that the database lacks, and then converts what SQL alone cannot.
    pub(super) async fn upgrade(&mut self, content: &Content) -> Result<()> {
        sqlx::migrate!().run(self.sql()).await?;
        let sql = "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'bodies')";
        let has_schema_1_dungeons: bool = query_scalar(sql).fetch_one(self.sql()).await?;
        if has_schema_1_dungeons {
            self.take_bodies_apart(content).await?;
            self.fold_names_again().await?;
        }
        self.convert_words_to_facts(content).await
    }

    /// Converts each dungeon that an earlier release stored as words alone. One that cannot be read
    /// is left as it is, for its host to rescue.
    async fn convert_words_to_facts(&mut self, content: &Content) -> Result<()> {
        let select = query_scalar("SELECT dungeon FROM unconverted");
        let ids: Vec<DungeonId> = select.fetch_all(self.sql()).await?;
        if !ids.is_empty() {
            tracing::info!(dungeons = ids.len(), "upgrading the database");
        }
        for id in ids {
            query("SAVEPOINT dungeon").execute(self.sql()).await?;
            match self.convert_dungeon(content, id).await {
                Ok(()) => {}
                Err(StoreError::Damaged) => {
                    tracing::warn!(dungeon = id.0, "a damaged dungeon was not upgraded");
                    query("ROLLBACK TO dungeon").execute(self.sql()).await?;
                }
                Err(error) => return Err(error),
            }
            query("RELEASE dungeon").execute(self.sql()).await?;
        }
        Ok(())
    }

    /// Converts one dungeon, with its undos and its runs.
    async fn convert_dungeon(&mut self, content: &Content, id: DungeonId) -> Result<()> {
        let dungeon = self.excerpt(id, Extent::Whole).await?;
        let mut dungeon = dungeon.ok_or(StoreError::Damaged)?;
        upgrade::convert_dungeon(content, &mut dungeon);
        for delete in [
            "DELETE FROM heads WHERE dungeon = ?",
            "DELETE FROM floors WHERE dungeon = ?",
            "DELETE FROM notes WHERE dungeon = ?",
            "DELETE FROM unconverted WHERE dungeon = ?",
        ] {
            query(delete).bind(id).execute(self.sql()).await?;
        }
        self.insert_rows(id, DungeonRows::of(&dungeon)).await?;

        self.convert_undos(content, id, &dungeon).await?;
        for run in self.runs_of(id).await? {
            self.write_ledger(content, id, &dungeon, run.id).await?;
        }
        Ok(())
    }

    /// Converts the edits that a dungeon keeps for undoing, so that they bring back data too.
    async fn convert_undos(
        &mut self,
        content: &Content,
        id: DungeonId,
        dungeon: &Dungeon,
    ) -> Result<()> {
        let select = query_as("SELECT id, undo FROM edits WHERE dungeon = ?").bind(id);
        let undos: Vec<(EditId, Packed)> = select.fetch_all(self.sql()).await?;
        for (edit, packed) in undos {
            // An undo that is damaged could never be used, and must not hold up its dungeon.
            let Ok(mut undo) = packed.unpack() else {
                continue;
            };
            upgrade::convert_undo(content, dungeon, &mut undo);
            let update = query("UPDATE edits SET undo = ? WHERE id = ?");
            update
                .bind(Packed::of(&undo))
                .bind(edit)
                .execute(self.sql())
                .await?;
        }
        Ok(())
    }

    /// Adds to a run's log what its deeds have earned, and where its party is.
    ///
    /// What was shown in a private thread is known only there, and so is what it earned. The events
    /// that happened in the open come first, so that no thread repeats them.
    async fn write_ledger(
        &mut self,
        content: &Content,
        id: DungeonId,
        dungeon: &Dungeon,
        run: RunId,
    ) -> Result<()> {
        let sql = "SELECT DISTINCT only_in FROM events WHERE run = ? ORDER BY only_in != 0";
        let channels: Vec<ChannelId> = query_scalar(sql).bind(run).fetch_all(self.sql()).await?;
        for channel in channels {
            let rooms = dungeon.rooms().map(|room| room.number).collect();
            let so_far = self.read_run(RunInChannel { run, channel }, rooms).await?;
            let mut events = content.missing_earnings(dungeon, &so_far);
            events.extend(upgrade::missing_party_position(&so_far));
            self.append(id, run, Some(channel), &events).await?;
        }
        Ok(())
    }

    /// Turns each dungeon of schema 1, which kept it as one gzipped file in the table `bodies`,
    /// into rows. One that cannot be read is left there, for its host to rescue.
    async fn take_bodies_apart(&mut self, content: &Content) -> Result<()> {
        let ids: Vec<DungeonId> = query_scalar("SELECT dungeon FROM bodies")
            .fetch_all(self.sql())
            .await?;
        let mut unreadable = 0;
        for id in ids {
            let select = query_scalar("SELECT json FROM bodies WHERE dungeon = ?");
            let body: Packed = select.bind(id).fetch_one(self.sql()).await?;
            if let Ok(json) = body.json()
                && let Ok((dungeon, run)) = file::read_trusted(content, &json)
            {
                let events = run.events(&dungeon);
                self.move_into_rows(id, events, dungeon).await?;
            } else {
                unreadable += 1;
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

    /// Takes the accents out of the names that are searched, where schema 1 kept them. A campaign
    /// keeps its own if its owner has another whose name would then be the same.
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

    /// Writes one dungeon of schema 1 as rows, with its undos and the `events` of its one run.
    async fn move_into_rows(
        &mut self,
        id: DungeonId,
        mut events: Vec<Event>,
        mut dungeon: Dungeon,
    ) -> Result<()> {
        let select = query_scalar("DELETE FROM undos WHERE dungeon = ? RETURNING json");
        let undos: Vec<Packed> = select.bind(id).fetch_all(self.sql()).await?;
        for packed in undos {
            let Ok(undo) = packed.unpack::<OldUndo>() else {
                continue;
            };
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
    /// Returns the edit that brings the old room back. Schema 1 had no ids, so each of its traps is
    /// given one here, and `events` gains a reveal of each that the party had found.
    fn into_edit(mut self, dungeon: &mut Dungeon, events: &mut Vec<Event>) -> Edit {
        let room = self.room.number;
        let current_traps = match dungeon.room(room) {
            Some(current) => current.traps.clone(),
            None => Vec::new(),
        };
        for trap in &mut self.room.traps {
            // A trap that is still in the room must have the same id in both.
            let is_same = |other: &&Trap| {
                Trap {
                    id: other.id,
                    ..trap.clone()
                } == **other
            };
            trap.id = match current_traps.iter().find(is_same) {
                Some(same) => same.id,
                None => dungeon.last_id.advance(),
            };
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
