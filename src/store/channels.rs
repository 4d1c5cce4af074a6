//! What has been used and shown in each channel.

use sqlx::{query, query_as};

use super::{CampaignId, ChannelId, Db, DungeonId, Result, RunId, UserId};

/// One channel; or, with `threads`, all its public threads as one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scope {
    pub channel: ChannelId,
    pub threads: bool,
}

/// The campaign that a user last used in a scope, and when.
#[derive(Debug, Clone, Copy, sqlx::FromRow)]
pub struct Seat {
    pub campaign: CampaignId,
    pub used: i64,
}

/// A dungeon that has been made, recalled or revealed in a scope.
#[derive(Debug, Clone, Copy, sqlx::FromRow)]
pub struct Visit {
    pub dungeon: DungeonId,
    pub run: RunId,
    pub used: i64,
    /// When it was last revealed there, or 0.
    pub shown: i64,
}

macro_rules! visits {
    ($rest:literal) => {
        concat!(
            "SELECT v.dungeon, v.run, v.used, v.shown FROM visits v WHERE v.channel = ?1 AND v.threads = ?2 AND ",
            $rest
        )
    };
}

impl Db {
    /// Nothing if they are no longer one of its GMs.
    pub async fn seat(&mut self, user: UserId, scope: Scope) -> Result<Option<Seat>> {
        let sql = "SELECT campaign, s.used FROM seats s JOIN gms USING (user, campaign)
                   WHERE user = ? AND channel = ? AND threads = ?";
        Ok(query_as(sql)
            .bind(user)
            .bind(scope.channel)
            .bind(scope.threads)
            .fetch_optional(self.sql())
            .await?)
    }

    pub async fn take_seat(
        &mut self,
        user: UserId,
        scope: Scope,
        campaign: CampaignId,
    ) -> Result<()> {
        let insert = query("INSERT OR REPLACE INTO seats VALUES (?, ?, ?, ?, ?)")
            .bind(user)
            .bind(scope.channel);
        insert
            .bind(scope.threads)
            .bind(campaign)
            .bind(self.tick())
            .execute(self.sql())
            .await?;
        Ok(())
    }

    pub async fn visit(&mut self, scope: Scope, id: DungeonId) -> Result<Option<Visit>> {
        let select = query_as(visits!("v.dungeon = ?3"))
            .bind(scope.channel)
            .bind(scope.threads);
        Ok(select.bind(id).fetch_optional(self.sql()).await?)
    }

    /// The latest of which a user is a GM; with `only_shown`, of those that were revealed there.
    pub async fn latest_mastered(
        &mut self,
        scope: Scope,
        user: UserId,
        only_shown: bool,
    ) -> Result<Option<Visit>> {
        let sql = visits!(
            "v.shown >= ?4 AND EXISTS (SELECT 1 FROM dungeons d JOIN gms g USING (campaign)
                                       WHERE d.id = v.dungeon AND g.user = ?3)
             ORDER BY v.used DESC LIMIT 1"
        );
        let select = query_as(sql).bind(scope.channel).bind(scope.threads);
        Ok(select
            .bind(user)
            .bind(only_shown)
            .fetch_optional(self.sql())
            .await?)
    }

    /// The last to be revealed. One whose reveals were all taken back does not count.
    pub async fn latest_shown(&mut self, scope: Scope) -> Result<Option<Visit>> {
        let sql = visits!(
            "v.shown > 0 AND EXISTS (SELECT 1 FROM seen WHERE run = v.run AND only_in IN (0, v.channel))
             ORDER BY v.shown DESC LIMIT 1"
        );
        Ok(query_as(sql)
            .bind(scope.channel)
            .bind(scope.threads)
            .fetch_optional(self.sql())
            .await?)
    }

    pub async fn record_visit(
        &mut self,
        scope: Scope,
        parent: Option<ChannelId>,
        run: RunId,
        is_shown: bool,
    ) -> Result<()> {
        let sql = "INSERT INTO visits SELECT ?1, ?2, dungeon, id, ?3, ?4, ?4 * ?5 FROM runs WHERE id = ?6
                   ON CONFLICT DO UPDATE SET run = ?6, parent = ?3, used = ?4, shown = max(shown, ?4 * ?5)";
        let insert = query(sql)
            .bind(scope.channel)
            .bind(scope.threads)
            .bind(parent)
            .bind(self.tick());
        insert.bind(is_shown).bind(run).execute(self.sql()).await?;
        Ok(())
    }

    /// Moves a channel, and those of its threads that were playing the same run, to another.
    pub async fn move_visits(&mut self, channel: ChannelId, from: RunId, to: RunId) -> Result<()> {
        let update = query("UPDATE visits SET run = ? WHERE run = ? AND ? IN (channel, parent)");
        update
            .bind(to)
            .bind(from)
            .bind(channel)
            .execute(self.sql())
            .await?;
        Ok(())
    }
}
