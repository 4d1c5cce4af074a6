//! The messages in which things were revealed, so that they can be deleted again.

use sqlx::{query, query_as};

use super::{ChannelId, Db, Result, RunId};
use crate::model::dungeon::RoomNumber;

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

/// The row of a post that is on its way. Until it has a message's id, it has a negative one.
#[derive(Debug, Clone, Copy)]
pub struct ExpectedPost(i64);

impl Post {
    pub fn is_only_expected(&self) -> bool {
        self.message < 0
    }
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
    /// Written before the post is sent, so that neither a kill nor a lost answer leaves it unaccounted for.
    pub async fn expect_post(
        &mut self,
        run: RunId,
        subject: &Subject,
        channel: ChannelId,
    ) -> Result<ExpectedPost> {
        let ((room, part), expected) = (subject.columns(), ExpectedPost(-self.tick()));
        let sql = "INSERT INTO posts SELECT ?, ?, dungeon, ?, ?, 0, NULL, unixepoch(), id FROM runs WHERE id = ?";
        query(sql)
            .bind(expected.0)
            .bind(channel)
            .bind(room)
            .bind(part)
            .bind(run)
            .execute(self.sql())
            .await?;
        Ok(expected)
    }

    /// With the post, if one was made. Says whether it was still expected.
    pub async fn settle_post(
        &mut self,
        expected: ExpectedPost,
        post: Option<&Post>,
    ) -> Result<bool> {
        let change = match post {
            Some(Post {
                message,
                channel,
                present,
                token,
            }) => {
                let sql = "UPDATE OR REPLACE posts SET message = ?, channel = ?, present = ?, token = ? WHERE message = ?";
                query(sql)
                    .bind(message)
                    .bind(channel)
                    .bind(present)
                    .bind(token)
            }
            None => query("DELETE FROM posts WHERE message = ?"),
        };
        Ok(change
            .bind(expected.0)
            .execute(self.sql())
            .await?
            .rows_affected()
            > 0)
    }

    pub async fn post(&mut self, message: i64) -> Result<Option<Post>> {
        let sql = "SELECT message, channel, present, iif(posted < unixepoch() - ?, NULL, token) AS token FROM posts WHERE message = ?";
        Ok(query_as(sql)
            .bind(TOKEN_SECONDS)
            .bind(message)
            .fetch_optional(self.sql())
            .await?)
    }

    pub async fn forget_old_tokens(&mut self) -> Result<()> {
        let sql =
            "UPDATE posts SET token = NULL WHERE token IS NOT NULL AND posted < unixepoch() - ?";
        query(sql).bind(TOKEN_SECONDS).execute(self.sql()).await?;
        Ok(())
    }

    /// Removes and gives the posts of a part, wherever it was revealed from; or all of a room's; or all of the run's.
    pub async fn take_posts(&mut self, run: RunId, subject: &Subject) -> Result<Vec<Post>> {
        self.forget_old_tokens().await?;
        let (room, part) = subject.columns();
        let sql = "DELETE FROM posts WHERE run = ?1 AND iif(?3 IS NULL, ?2 IN (room, 0), part = ?3)
                   RETURNING message, channel, present, token";
        Ok(query_as(sql)
            .bind(run)
            .bind(room)
            .bind(part)
            .fetch_all(self.sql())
            .await?)
    }
}
