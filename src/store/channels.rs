//! Stores which campaigns and dungeons have been used in each channel.

use sqlx::{query, query_as};

use super::{CampaignId, ChannelId, Db, DungeonId, Result, RunId, UserId};

/// A place where play is remembered: one channel, or all the public threads of one channel.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scope {
    channel: ChannelId,
    threads: bool,
}

impl Scope {
    /// Returns the scope of one channel or thread by itself.
    pub fn only(channel: ChannelId) -> Self {
        Self {
            channel,
            threads: false,
        }
    }

    /// Returns the scope that all the public threads of a channel share.
    pub fn threads_of(channel: ChannelId) -> Self {
        Self {
            channel,
            threads: true,
        }
    }
}

/// The campaign that a user last used in a scope.
#[derive(Debug, Clone, Copy, sqlx::FromRow)]
pub struct Seat {
    pub campaign: CampaignId,
    /// The tick at which they used it.
    pub used: i64,
}

/// The record that a dungeon has been made, recalled or revealed in a scope.
#[derive(Debug, Clone, Copy, sqlx::FromRow)]
pub struct Visit {
    pub dungeon: DungeonId,
    /// The run that the scope plays.
    pub run: RunId,
    /// The tick at which it was last made, recalled or revealed there.
    pub used: i64,
    /// The tick at which it was last revealed there, or 0 if it never was.
    pub shown: i64,
}

impl Visit {
    /// Returns whether players have ever been shown any of the dungeon in this scope.
    pub fn was_revealed(&self) -> bool {
        self.shown > 0
    }
}

/// How a dungeon was used in a channel.
#[derive(Clone, Copy, PartialEq)]
pub enum VisitKind {
    /// Its GM made or recalled it.
    Opened,
    /// Some of it was shown to the players.
    Revealed,
}

/// Builds a query for the visits in the scope that is bound to `?1` and `?2`.
macro_rules! visits_where {
    ($condition:literal) => {
        concat!(
            "SELECT v.dungeon, v.run, v.used, v.shown FROM visits v
             WHERE v.channel = ?1 AND v.threads = ?2 AND ",
            $condition
        )
    };
}

impl Db {
    /// Returns the campaign that a user last used in a scope, unless they are no longer its GM.
    pub async fn seat(&mut self, user: UserId, scope: Scope) -> Result<Option<Seat>> {
        let sql = "SELECT campaign, s.used FROM seats s JOIN gms USING (user, campaign)
                   WHERE user = ? AND channel = ? AND threads = ?";
        let select = query_as(sql)
            .bind(user)
            .bind(scope.channel)
            .bind(scope.threads);
        Ok(select.fetch_optional(self.sql()).await?)
    }

    /// Records a campaign as the one that a user last used in a scope.
    pub async fn save_seat(
        &mut self,
        user: UserId,
        scope: Scope,
        campaign: CampaignId,
    ) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO seats (user, channel, threads, campaign, used)
                   VALUES (?, ?, ?, ?, ?)";
        query(sql)
            .bind(user)
            .bind(scope.channel)
            .bind(scope.threads)
            .bind(campaign)
            .bind(self.tick)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    /// Returns the record of a dungeon's use in a scope, or `None` if it was never used there.
    pub async fn visit(&mut self, scope: Scope, id: DungeonId) -> Result<Option<Visit>> {
        let select = query_as(visits_where!("v.dungeon = ?3"))
            .bind(scope.channel)
            .bind(scope.threads)
            .bind(id);
        Ok(select.fetch_optional(self.sql()).await?)
    }

    /// Returns the latest use in a scope of any dungeon of which `user` is a GM.
    pub async fn latest_visit_of_gm(
        &mut self,
        scope: Scope,
        user: UserId,
    ) -> Result<Option<Visit>> {
        let sql = visits_where!(
            "EXISTS (SELECT 1 FROM dungeons d JOIN gms g USING (campaign)
                     WHERE d.id = v.dungeon AND g.user = ?3)
             ORDER BY v.used DESC LIMIT 1"
        );
        let select = query_as(sql)
            .bind(scope.channel)
            .bind(scope.threads)
            .bind(user);
        Ok(select.fetch_optional(self.sql()).await?)
    }

    /// Returns whether any dungeon of which `user` is a GM has ever been revealed in a scope.
    pub async fn has_run_a_game(&mut self, scope: Scope, user: UserId) -> Result<bool> {
        let sql = visits_where!(
            "v.shown > 0 AND EXISTS (SELECT 1 FROM dungeons d JOIN gms g USING (campaign)
                                     WHERE d.id = v.dungeon AND g.user = ?3)
             LIMIT 1"
        );
        let select = query(sql)
            .bind(scope.channel)
            .bind(scope.threads)
            .bind(user);
        Ok(select.fetch_optional(self.sql()).await?.is_some())
    }

    /// Returns the visit of the dungeon that was last revealed in a scope. A dungeon whose reveals
    /// were all taken back does not count.
    pub async fn latest_revealed(&mut self, scope: Scope) -> Result<Option<Visit>> {
        let sql = visits_where!(
            "v.shown > 0
             AND EXISTS (SELECT 1 FROM seen WHERE run = v.run AND only_in IN (0, v.channel))
             ORDER BY v.shown DESC LIMIT 1"
        );
        let select = query_as(sql).bind(scope.channel).bind(scope.threads);
        Ok(select.fetch_optional(self.sql()).await?)
    }

    /// Records that a run's dungeon has just been opened or revealed in a scope, which now plays
    /// that run. `parent` is the channel above the thread where that happened, if it was in one.
    pub async fn save_visit(
        &mut self,
        scope: Scope,
        parent: Option<ChannelId>,
        run: RunId,
        kind: VisitKind,
    ) -> Result<()> {
        let shown = match kind {
            VisitKind::Opened => 0,
            VisitKind::Revealed => self.tick,
        };
        let sql = "INSERT INTO visits (channel, threads, dungeon, run, parent, used, shown)
                   SELECT ?1, ?2, dungeon, id, ?3, ?4, ?5 FROM runs WHERE id = ?6
                   ON CONFLICT DO UPDATE
                   SET run = ?6, parent = ?3, used = ?4, shown = max(shown, ?5)";
        query(sql)
            .bind(scope.channel)
            .bind(scope.threads)
            .bind(parent)
            .bind(self.tick)
            .bind(shown)
            .bind(run)
            .execute(self.sql())
            .await?;
        Ok(())
    }

    /// Moves a channel, and those of its threads that were playing the same run, to another run.
    pub async fn move_visits(&mut self, channel: ChannelId, from: RunId, to: RunId) -> Result<()> {
        let sql = "UPDATE visits SET run = ? WHERE run = ? AND ? IN (channel, parent)";
        let update = query(sql).bind(to).bind(from).bind(channel);
        update.execute(self.sql()).await?;
        Ok(())
    }
}
