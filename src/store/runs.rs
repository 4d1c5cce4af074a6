//! Runs and their logs.

use std::collections::BTreeSet;

use serde_json::json;
use sqlx::{query, query_as, query_scalar};

use super::{ChannelId, Db, DungeonId, Result, RunId};
use crate::model::dungeon::RoomNumber;
use crate::model::run::{Event, Run, Secret};

/// What `only_in` holds for an event that every channel knows of, and `room` for one that is in no room.
const EVERYWHERE: u16 = 0;

/// A run as one channel knows it: all that happened in the open, and what was shown there alone.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RunInChannel {
    pub run: RunId,
    pub channel: ChannelId,
}

#[derive(Debug, Clone, Copy, PartialEq, sqlx::FromRow)]
pub struct RunListing {
    pub id: RunId,
    pub number: u32,
    /// Rooms seen in the open.
    pub seen: u16,
}

impl Db {
    pub async fn start_run(&mut self, id: DungeonId) -> Result<RunId> {
        let sql = "INSERT INTO runs (dungeon, number)
                   SELECT ?1, coalesce(max(number), 0) + 1 FROM runs WHERE dungeon = ?1 RETURNING id";
        Ok(query_scalar(sql).bind(id).fetch_one(self.sql()).await?)
    }

    pub async fn first_run(&mut self, id: DungeonId) -> Result<Option<RunId>> {
        Ok(query_scalar("SELECT min(id) FROM runs WHERE dungeon = ?")
            .bind(id)
            .fetch_one(self.sql())
            .await?)
    }

    pub async fn runs_of(&mut self, id: DungeonId) -> Result<Vec<RunListing>> {
        let sql =
            "SELECT id, number, (SELECT count(*) FROM seen WHERE run = id AND only_in = 0) AS seen
                   FROM runs WHERE dungeon = ? ORDER BY number";
        Ok(query_as(sql).bind(id).fetch_all(self.sql()).await?)
    }

    pub async fn delete_run(&mut self, id: DungeonId, run: RunId) -> Result<()> {
        query("DELETE FROM runs WHERE id = ?")
            .bind(run)
            .execute(self.sql())
            .await?;
        self.count_revealed(id).await
    }

    /// Where the log has got to in these rooms.
    pub async fn run_in(
        &mut self,
        run_in_channel: RunInChannel,
        rooms: impl Iterator<Item = RoomNumber>,
    ) -> Result<Run> {
        let rooms = json!(Vec::from_iter(rooms.chain([EVERYWHERE]))).to_string();
        let sql = "SELECT json FROM events
                   WHERE run = ? AND room IN (SELECT value FROM json_each(?)) AND only_in IN (0, ?) ORDER BY id";
        let select = query_scalar(sql)
            .bind(run_in_channel.run)
            .bind(rooms)
            .bind(run_in_channel.channel);
        let log: Vec<String> = select.fetch_all(self.sql()).await?;
        Ok(log
            .iter()
            .map(|json| serde_json::from_str::<Event>(json))
            .collect::<Result<_, _>>()?)
    }

    pub async fn seen_rooms(
        &mut self,
        run_in_channel: RunInChannel,
    ) -> Result<BTreeSet<RoomNumber>> {
        let select = query_scalar("SELECT room FROM seen WHERE run = ? AND only_in IN (0, ?)");
        Ok(BTreeSet::from_iter(
            select
                .bind(run_in_channel.run)
                .bind(run_in_channel.channel)
                .fetch_all(self.sql())
                .await?,
        ))
    }

    /// With `only_in`, no other channel knows of them.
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
        let only_in = only_in.unwrap_or(ChannelId(EVERYWHERE.into()));
        let rows = json!(Vec::from_iter(
            events
                .iter()
                .map(|event| (event.room().unwrap_or(EVERYWHERE), event))
        ));
        let sql = "INSERT INTO events (run, room, only_in, json)
                   SELECT ?, value ->> 0, ?, value -> 1 FROM json_each(?) ORDER BY key";
        query(sql)
            .bind(run)
            .bind(only_in)
            .bind(rows.to_string())
            .execute(self.sql())
            .await?;
        for event in events {
            let follow = match *event {
                Event::Shown {
                    secret: Secret::Room(room),
                    ..
                } => query("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)")
                    .bind(run)
                    .bind(room)
                    .bind(only_in),
                Event::Hidden {
                    secret: Secret::Room(room),
                    ..
                } => query("DELETE FROM seen WHERE run = ? AND room = ?")
                    .bind(run)
                    .bind(room),
                Event::AllHidden => query("DELETE FROM seen WHERE run = ?").bind(run),
                _ => continue,
            };
            follow.execute(self.sql()).await?;
        }
        self.count_revealed(id).await
    }

    /// Lists show how many rooms any party has seen.
    async fn count_revealed(&mut self, id: DungeonId) -> Result<()> {
        let sql = "UPDATE dungeons SET revealed = (SELECT count(DISTINCT room) FROM runs JOIN seen ON run = runs.id
                                                   WHERE dungeon = ?1 AND only_in = 0) WHERE id = ?1";
        query(sql).bind(id).execute(self.sql()).await?;
        Ok(())
    }
}
