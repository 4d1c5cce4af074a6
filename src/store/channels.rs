//! What has happened in each channel: who used what there, what was shown, and in which messages.

use sqlx::{query, query_as, query_scalar};

use super::{CampaignId, ChannelId, Db, DungeonId, Result, UserId};
use crate::dungeon::RoomNumber;

/// Discord honours an interaction's token for fifteen minutes; this leaves a margin.
const TOKEN_SECONDS: i64 = 14 * 60;

/// What one user has done in one channel.
#[derive(Debug, Clone, Copy, Default, sqlx::FromRow)]
pub struct Seat {
    pub campaign: Option<CampaignId>,
    pub has_revealed: bool,
    /// The last one that they made or recalled here, and when.
    pub dungeon: Option<DungeonId>,
    pub opened: i64,
}

/// A reveal's message.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Post {
    pub message: i64,
    pub channel: ChannelId,
    /// The bot is in that channel itself.
    pub present: bool,
    /// Its interaction's token, while that still works.
    pub token: Option<String>,
}

impl Db {
    pub async fn seat(&mut self, user: UserId, channel: ChannelId) -> Result<Seat> {
        let sql = "SELECT campaign, has_revealed, dungeon, opened FROM seats WHERE user = ? AND channel = ?";
        Ok(query_as(sql).bind(user).bind(channel).fetch_optional(self.sql()).await?.unwrap_or_default())
    }

    pub async fn use_campaign(&mut self, user: UserId, channel: ChannelId, campaign: CampaignId) -> Result<()> {
        let sql =
            "INSERT INTO seats (user, channel, campaign) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET campaign = ?3";
        query(sql).bind(user).bind(channel).bind(campaign).execute(self.sql()).await?;
        let sql = "UPDATE gms SET used = ? WHERE user = ? AND campaign = ?";
        query(sql).bind(self.tick()).bind(user).bind(campaign).execute(self.sql()).await?;
        Ok(())
    }

    /// Makes a dungeon its campaign's open one, and the campaign the user's.
    async fn use_dungeon(&mut self, user: UserId, channel: ChannelId, id: DungeonId) -> Result<()> {
        let sql = "UPDATE dungeons SET used = ? WHERE id = ? RETURNING campaign";
        let campaign = query_scalar(sql).bind(self.tick()).bind(id).fetch_one(self.sql()).await?;
        self.use_campaign(user, channel, campaign).await
    }

    pub async fn record_opening(&mut self, user: UserId, channel: ChannelId, id: DungeonId) -> Result<()> {
        self.use_dungeon(user, channel, id).await?;
        let sql = "UPDATE seats SET dungeon = ?, opened = ? WHERE user = ? AND channel = ?";
        query(sql).bind(id).bind(self.tick()).bind(user).bind(channel).execute(self.sql()).await?;
        Ok(())
    }

    pub async fn record_showing(&mut self, user: UserId, channel: ChannelId, id: DungeonId) -> Result<()> {
        self.use_dungeon(user, channel, id).await?;
        query("UPDATE seats SET has_revealed = 1 WHERE user = ? AND channel = ?")
            .bind(user)
            .bind(channel)
            .execute(self.sql())
            .await?;
        query("INSERT OR REPLACE INTO showings VALUES (?, ?, ?)")
            .bind(channel)
            .bind(id)
            .bind(self.tick())
            .execute(self.sql())
            .await?;
        Ok(())
    }

    /// The dungeon last revealed in a channel, and when. One whose reveals were all taken back does not count.
    pub async fn last_shown(&mut self, channel: ChannelId) -> Result<Option<(DungeonId, i64)>> {
        let sql = "SELECT s.dungeon, s.used FROM showings s JOIN dungeons d ON d.id = s.dungeon
                   WHERE s.channel = ? AND d.revealed > 0 ORDER BY s.used DESC LIMIT 1";
        Ok(query_as(sql).bind(channel).fetch_optional(self.sql()).await?)
    }

    pub async fn was_shown(&mut self, channel: ChannelId, id: DungeonId) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM showings WHERE channel = ? AND dungeon = ?)";
        Ok(query_scalar(sql).bind(channel).bind(id).fetch_one(self.sql()).await?)
    }

    pub async fn record_post(
        &mut self,
        id: DungeonId,
        room: RoomNumber,
        part: Option<&str>,
        post: &Post,
    ) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO posts SELECT ?, ?, id, ?, ?, ?, ?, unixepoch() FROM dungeons WHERE id = ?";
        let insert =
            query(sql).bind(post.message).bind(post.channel).bind(room).bind(part).bind(post.present).bind(&post.token);
        insert.bind(id).execute(self.sql()).await?;
        Ok(())
    }

    pub async fn forget_old_tokens(&mut self) -> Result<()> {
        let sql = "UPDATE posts SET token = NULL WHERE token IS NOT NULL AND posted < unixepoch() - ?";
        query(sql).bind(TOKEN_SECONDS).execute(self.sql()).await?;
        Ok(())
    }

    /// Removes and gives the posts of one part, wherever it was revealed from, or else all of a room's.
    pub async fn take_posts(&mut self, id: DungeonId, room: RoomNumber, part: Option<&str>) -> Result<Vec<Post>> {
        self.forget_old_tokens().await?;
        let sql = "DELETE FROM posts WHERE dungeon = ?1 AND iif(?3 IS NULL, room = ?2, part = ?3)
                   RETURNING message, channel, present, token";
        Ok(query_as(sql).bind(id).bind(room).bind(part).fetch_all(self.sql()).await?)
    }
}
