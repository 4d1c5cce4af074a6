//! Fights under way, and the names under which players join them.

use serde_json::json;
use sqlx::{query, query_as, query_scalar};

use super::{ChannelId, Db, DungeonId, FightId, Result, RunId, RunInChannel, UserId};
use crate::fight::Fight;

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct FightRow {
    pub id: FightId,
    pub dungeon: DungeonId,
    pub run: RunId,
    pub channel: ChannelId,
    pub message: Option<i64>,
    /// Goes up with every change.
    pub version: u32,
    #[sqlx(rename = "json", try_from = "String")]
    pub fight: Fight,
}

impl TryFrom<String> for Fight {
    type Error = serde_json::Error;

    fn try_from(json: String) -> Result<Self, Self::Error> {
        serde_json::from_str(&json)
    }
}

impl FightRow {
    /// What those who watch it know.
    pub fn run_in_channel(&self) -> RunInChannel {
        RunInChannel {
            run: self.run,
            channel: self.channel,
        }
    }
}

macro_rules! fights {
    ($condition:literal) => {
        concat!(
            "SELECT f.id, dungeon, run, channel, message, version, json FROM fights f JOIN runs r ON r.id = run WHERE ",
            $condition
        )
    };
}

impl Db {
    pub async fn fight(&mut self, id: FightId) -> Result<Option<FightRow>> {
        Ok(query_as(fights!("f.id = ?"))
            .bind(id)
            .fetch_optional(self.sql())
            .await?)
    }

    pub async fn fight_in(&mut self, run: RunId) -> Result<Option<FightRow>> {
        Ok(query_as(fights!("run = ?"))
            .bind(run)
            .fetch_optional(self.sql())
            .await?)
    }

    pub async fn begin_fight(
        &mut self,
        run_in_channel: RunInChannel,
        fight: &Fight,
    ) -> Result<FightRow> {
        let insert = query("INSERT INTO fights (run, channel, version, json) VALUES (?, ?, 0, ?)");
        insert
            .bind(run_in_channel.run)
            .bind(run_in_channel.channel)
            .bind(json!(fight).to_string())
            .execute(self.sql())
            .await?;
        Ok(query_as(fights!("run = ?"))
            .bind(run_in_channel.run)
            .fetch_one(self.sql())
            .await?)
    }

    pub async fn save_fight(&mut self, row: &mut FightRow) -> Result<()> {
        row.version += 1;
        let update =
            query("UPDATE fights SET version = ?, json = ? WHERE id = ?").bind(row.version);
        update
            .bind(json!(row.fight).to_string())
            .bind(row.id)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    pub async fn record_fight_post(
        &mut self,
        id: FightId,
        channel: ChannelId,
        message: i64,
    ) -> Result<()> {
        query("UPDATE fights SET channel = ?, message = ? WHERE id = ?")
            .bind(channel)
            .bind(message)
            .bind(id)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    pub async fn end_fight(&mut self, id: FightId) -> Result<()> {
        query("DELETE FROM fights WHERE id = ?")
            .bind(id)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    pub async fn character(&mut self, user: UserId, id: DungeonId) -> Result<Option<String>> {
        let sql = "SELECT c.name FROM characters c JOIN dungeons d USING (campaign) WHERE user = ? AND d.id = ?";
        Ok(query_scalar(sql)
            .bind(user)
            .bind(id)
            .fetch_optional(self.sql())
            .await?)
    }

    pub async fn remember_character(
        &mut self,
        user: UserId,
        id: DungeonId,
        name: &str,
    ) -> Result<()> {
        let insert = query(
            "INSERT OR REPLACE INTO characters SELECT ?, campaign, ? FROM dungeons WHERE id = ?",
        );
        insert
            .bind(user)
            .bind(name)
            .bind(id)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    pub(super) async fn forget_in_fights(&mut self, user: UserId) -> Result<()> {
        let sql = fights!(
            "EXISTS (SELECT 1 FROM json_each(f.json, '$.fighters') WHERE value ->> 'player' = ?)"
        );
        let rows: Vec<FightRow> = query_as(sql).bind(user).fetch_all(self.sql()).await?;
        for mut row in rows {
            row.fight.forget(user.0);
            self.save_fight(&mut row).await?;
        }
        Ok(())
    }
}
