//! Stores runs and their logs. A run is one party's progress through a dungeon.

use std::collections::BTreeSet;

use serde_json::json;
use sqlx::{query, query_as, query_scalar};

use super::{ChannelId, Db, DungeonId, Result, RunId};
use crate::model::dungeon::RoomNumber;
use crate::model::run::{Event, Run, Secret};

impl ChannelId {
    /// Stands for every channel, as the place of an event that happened in the open.
    pub const EVERY: Self = Self(0);
}

/// What the `room` column holds for an event that matters in every room.
const EVERY_ROOM: RoomNumber = 0;

/// A run as one channel knows it: all that happened in the open, and what was shown there alone.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RunInChannel {
    pub run: RunId,
    pub channel: ChannelId,
}

/// What a list says of a run.
#[derive(Debug, Clone, Copy, PartialEq, sqlx::FromRow)]
pub struct RunListing {
    pub id: RunId,
    /// Its number among its dungeon's runs, from 1.
    pub number: u32,
    /// How many rooms it has seen, not counting those shown only in private.
    pub seen: u16,
}

impl Db {
    /// Adds a run to a dungeon, with nothing revealed, and returns its id.
    pub async fn start_run(&mut self, id: DungeonId) -> Result<RunId> {
        let sql = "INSERT INTO runs (dungeon, number)
                   SELECT ?1, coalesce(max(number), 0) + 1 FROM runs WHERE dungeon = ?1
                   RETURNING id";
        Ok(query_scalar(sql).bind(id).fetch_one(self.sql()).await?)
    }

    /// Returns a dungeon's oldest run, or `None` if the dungeon has been deleted.
    pub async fn first_run(&mut self, id: DungeonId) -> Result<Option<RunId>> {
        let sql = "SELECT min(id) FROM runs WHERE dungeon = ?";
        Ok(query_scalar(sql).bind(id).fetch_one(self.sql()).await?)
    }

    /// Returns all of a dungeon's runs, from the oldest.
    pub async fn runs_of(&mut self, id: DungeonId) -> Result<Vec<RunListing>> {
        let sql = "SELECT id, number,
                          (SELECT count(*) FROM seen WHERE run = id AND only_in = 0) AS seen
                   FROM runs WHERE dungeon = ? ORDER BY number";
        Ok(query_as(sql).bind(id).fetch_all(self.sql()).await?)
    }

    /// Deletes one run of a dungeon, with its log and its fight.
    pub async fn delete_run(&mut self, id: DungeonId, run: RunId) -> Result<()> {
        let delete = query("DELETE FROM runs WHERE id = ?").bind(run);
        delete.execute(self.sql()).await?;
        self.recount_revealed_rooms(id).await
    }

    /// Replays the events that a channel knows of, and returns the state of the run. Only events in
    /// `rooms`, and those that matter everywhere, are read.
    pub async fn read_run(
        &mut self,
        run_in_channel: RunInChannel,
        mut rooms: Vec<RoomNumber>,
    ) -> Result<Run> {
        rooms.push(EVERY_ROOM);
        let sql = "SELECT json FROM events
                   WHERE run = ? AND room IN (SELECT value FROM json_each(?)) AND only_in IN (0, ?)
                   ORDER BY id";
        let log: Vec<String> = query_scalar(sql)
            .bind(run_in_channel.run)
            .bind(json!(rooms).to_string())
            .bind(run_in_channel.channel)
            .fetch_all(self.sql())
            .await?;
        let mut run = Run::default();
        for json in log {
            run.record(serde_json::from_str(&json)?);
        }
        Ok(run)
    }

    /// Returns the rooms that a channel's players have been shown, without replaying the log.
    pub async fn seen_rooms(
        &mut self,
        run_in_channel: RunInChannel,
    ) -> Result<BTreeSet<RoomNumber>> {
        let sql = "SELECT room FROM seen WHERE run = ? AND only_in IN (0, ?)";
        let rooms: Vec<RoomNumber> = query_scalar(sql)
            .bind(run_in_channel.run)
            .bind(run_in_channel.channel)
            .fetch_all(self.sql())
            .await?;
        Ok(rooms.into_iter().collect())
    }

    /// Adds events to the end of a run's log. If `only_in` names a channel, no other channel will
    /// know of them.
    pub async fn append(
        &mut self,
        id: DungeonId,
        run: RunId,
        only_in: Option<ChannelId>,
        events: &[Event],
    ) -> Result<()> {
        if events.is_empty() {
            return Ok(());
        }
        let only_in = only_in.unwrap_or(ChannelId::EVERY);
        // All the events go in one statement, as a JSON array of each one's room and itself.
        let rows: Vec<(RoomNumber, &Event)> = events
            .iter()
            .map(|event| (event.room().unwrap_or(EVERY_ROOM), event))
            .collect();
        let sql = "INSERT INTO events (run, room, only_in, json)
                   SELECT ?, value ->> 0, ?, value -> 1 FROM json_each(?) ORDER BY key";
        query(sql)
            .bind(run)
            .bind(only_in)
            .bind(json!(rows).to_string())
            .execute(self.sql())
            .await?;
        for event in events {
            self.update_seen_rooms(run, only_in, event).await?;
        }
        self.recount_revealed_rooms(id).await
    }

    /// Keeps the table `seen` in step with an event that shows or hides rooms. Searches use that
    /// table to ask what players have seen without replaying the log.
    async fn update_seen_rooms(
        &mut self,
        run: RunId,
        only_in: ChannelId,
        event: &Event,
    ) -> Result<()> {
        let change = match *event {
            Event::Shown {
                secret: Secret::Room(room),
                ..
            } => {
                let sql = "INSERT OR IGNORE INTO seen (run, room, only_in) VALUES (?, ?, ?)";
                query(sql).bind(run).bind(room).bind(only_in)
            }
            Event::Hidden {
                secret: Secret::Room(room),
                ..
            } => {
                let sql = "DELETE FROM seen WHERE run = ? AND room = ?";
                query(sql).bind(run).bind(room)
            }
            Event::AllHidden => query("DELETE FROM seen WHERE run = ?").bind(run),
            _ => return Ok(()),
        };
        change.execute(self.sql()).await?;
        Ok(())
    }

    /// Updates the count, which lists show, of how many of a dungeon's rooms any party has seen.
    async fn recount_revealed_rooms(&mut self, id: DungeonId) -> Result<()> {
        let sql = "UPDATE dungeons
                   SET revealed = (SELECT count(DISTINCT room) FROM runs JOIN seen ON run = runs.id
                                   WHERE dungeon = ?1 AND only_in = 0)
                   WHERE id = ?1";
        query(sql).bind(id).execute(self.sql()).await?;
        Ok(())
    }
}
