//! Stores the fights that are under way, and the names under which players join them.

use serde_json::json;
use sqlx::{query, query_as, query_scalar};

use super::{ChannelId, Db, DungeonId, FightId, Post, Result, RunId, RunInChannel, UserId};
use crate::fight::Fight;

/// A fight that is under way, and where it is being played.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct FightRow {
    pub id: FightId,
    pub dungeon: DungeonId,
    pub run: RunId,
    /// The channel in which the players watch it.
    pub channel: ChannelId,
    /// The id of its latest public post, once it has one.
    pub message: Option<i64>,
    /// A number that goes up with every change.
    pub version: u32,
    #[sqlx(rename = "json", try_from = "String")]
    pub fight: Fight,
}

impl TryFrom<String> for Fight {
    type Error = serde_json::Error;

    /// Reads a fight from the JSON in its column.
    fn try_from(json: String) -> Result<Self, Self::Error> {
        serde_json::from_str(&json)
    }
}

impl FightRow {
    /// Returns the fight's run as it is known in the channel where the players watch the fight.
    pub fn run_in_channel(&self) -> RunInChannel {
        RunInChannel {
            run: self.run,
            channel: self.channel,
        }
    }
}

/// Builds a query for fights, in which `f` is the fight.
macro_rules! fights_where {
    ($condition:literal) => {
        concat!(
            "SELECT f.id, dungeon, run, channel, message, version, json
             FROM fights f JOIN runs r ON r.id = run WHERE ",
            $condition
        )
    };
}

impl Db {
    /// Returns a fight, or `None` if it has ended.
    pub async fn fight(&mut self, id: FightId) -> Result<Option<FightRow>> {
        let select = query_as(fights_where!("f.id = ?")).bind(id);
        Ok(select.fetch_optional(self.sql()).await?)
    }

    /// Returns the fight that is under way in a run. A run has one at most.
    pub async fn fight_in(&mut self, run: RunId) -> Result<Option<FightRow>> {
        let select = query_as(fights_where!("run = ?")).bind(run);
        Ok(select.fetch_optional(self.sql()).await?)
    }

    /// Saves a new fight in a run that has none, and returns its row.
    pub async fn insert_fight(&mut self, place: RunInChannel, fight: &Fight) -> Result<FightRow> {
        query("INSERT INTO fights (run, channel, version, json) VALUES (?, ?, 0, ?)")
            .bind(place.run)
            .bind(place.channel)
            .bind(json!(fight).to_string())
            .execute(self.sql())
            .await?;
        let select = query_as(fights_where!("run = ?")).bind(place.run);
        Ok(select.fetch_one(self.sql()).await?)
    }

    /// Saves a changed fight as its next version, and raises `row.version` to match.
    pub async fn save_fight(&mut self, row: &mut FightRow) -> Result<()> {
        row.version += 1;
        query("UPDATE fights SET version = ?, json = ? WHERE id = ?")
            .bind(row.version)
            .bind(json!(row.fight).to_string())
            .bind(row.id)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    /// Records the post in which a fight is now shown, which may be in another channel than before.
    pub(super) async fn save_fight_post(&mut self, id: FightId, post: &Post) -> Result<()> {
        let sql = "UPDATE fights SET channel = ?, message = ? WHERE id = ?";
        let update = query(sql).bind(post.channel).bind(post.message).bind(id);
        update.execute(self.sql()).await?;
        Ok(())
    }

    pub async fn delete_fight(&mut self, id: FightId) -> Result<()> {
        let delete = query("DELETE FROM fights WHERE id = ?").bind(id);
        delete.execute(self.sql()).await?;
        Ok(())
    }

    /// Returns the name under which a user last joined a fight in this dungeon's campaign.
    pub async fn character_name(&mut self, user: UserId, id: DungeonId) -> Result<Option<String>> {
        let sql = "SELECT c.name FROM characters c JOIN dungeons d USING (campaign)
                   WHERE user = ? AND d.id = ?";
        let select = query_scalar(sql).bind(user).bind(id);
        Ok(select.fetch_optional(self.sql()).await?)
    }

    /// Keeps the name of a user's character for the next fight in this dungeon's campaign.
    pub async fn save_character_name(
        &mut self,
        user: UserId,
        id: DungeonId,
        name: &str,
    ) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO characters (user, campaign, name)
                   SELECT ?, campaign, ? FROM dungeons WHERE id = ?";
        let insert = query(sql).bind(user).bind(name).bind(id);
        insert.execute(self.sql()).await?;
        Ok(())
    }

    /// Takes a user's characters out of every fight that is under way.
    pub(super) async fn remove_from_fights(&mut self, user: UserId) -> Result<()> {
        let sql = fights_where!(
            "EXISTS (SELECT 1 FROM json_each(f.json, '$.fighters') WHERE value ->> 'player' = ?)"
        );
        let rows: Vec<FightRow> = query_as(sql).bind(user).fetch_all(self.sql()).await?;
        for mut row in rows {
            row.fight.remove_player(user.0);
            self.save_fight(&mut row).await?;
        }
        Ok(())
    }
}
