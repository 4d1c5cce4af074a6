//! The messages in which things were revealed, so that they can be deleted again.

use sqlx::{query, query_as};

use super::{ChannelId, Db, Result, RunId};
use crate::dungeon::RoomNumber;

/// Discord honours an interaction's token for fifteen minutes; this leaves a margin.
const TOKEN_SECONDS: i64 = 14 * 60;

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Post {
    pub message: i64,
    pub channel: ChannelId,
    /// The bot is in that channel itself.
    pub present: bool,
    /// Its interaction's token, while that still works.
    pub token: Option<String>,
}

/// What a post showed.
#[derive(Debug, Clone, PartialEq)]
pub enum Subject {
    Everything,
    Room(RoomNumber),
    /// With the part's token.
    Part(RoomNumber, String),
}

impl Subject {
    fn columns(&self) -> (RoomNumber, Option<&str>) {
        match self {
            Self::Everything => (0, None),
            Self::Room(room) => (*room, None),
            Self::Part(room, token) => (*room, Some(token)),
        }
    }
}

impl Db {
    pub async fn record_post(&mut self, run: RunId, subject: &Subject, post: &Post) -> Result<()> {
        let (room, part) = subject.columns();
        let sql =
            "INSERT OR REPLACE INTO posts SELECT ?, ?, dungeon, ?, ?, ?, ?, unixepoch(), id FROM runs WHERE id = ?";
        let insert = query(sql).bind(post.message).bind(post.channel).bind(room).bind(part);
        insert.bind(post.present).bind(&post.token).bind(run).execute(self.sql()).await?;
        Ok(())
    }

    pub async fn post(&mut self, message: i64) -> Result<Option<Post>> {
        let sql = "SELECT message, channel, present, iif(posted < unixepoch() - ?, NULL, token) AS token FROM posts WHERE message = ?";
        Ok(query_as(sql).bind(TOKEN_SECONDS).bind(message).fetch_optional(self.sql()).await?)
    }

    pub async fn forget_old_tokens(&mut self) -> Result<()> {
        let sql = "UPDATE posts SET token = NULL WHERE token IS NOT NULL AND posted < unixepoch() - ?";
        query(sql).bind(TOKEN_SECONDS).execute(self.sql()).await?;
        Ok(())
    }

    /// Removes and gives the posts of a part, wherever it was revealed from; or all of a room's; or all of the run's.
    pub async fn take_posts(&mut self, run: RunId, subject: &Subject) -> Result<Vec<Post>> {
        self.forget_old_tokens().await?;
        let (room, part) = subject.columns();
        let sql = "DELETE FROM posts WHERE run = ?1 AND iif(?3 IS NULL, ?2 IN (room, 0), part = ?3)
                   RETURNING message, channel, present, token";
        Ok(query_as(sql).bind(run).bind(room).bind(part).fetch_all(self.sql()).await?)
    }
}
