//! Stores the public messages in which things were revealed, so that they can be deleted again.

use sqlx::{query, query_as};

use super::{ChannelId, Db, FightId, FightRow, Result, RunId};
use crate::model::dungeon::RoomNumber;

/// Discord honours an interaction's token for fifteen minutes, and this leaves a margin.
const TOKEN_SECONDS: i64 = 14 * 60;
/// What the `room` column holds for a post that showed the whole dungeon.
const NO_ROOM: RoomNumber = 0;

/// A public message, with what it takes to change or delete it.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Post {
    /// The message's id. Later messages have higher ones.
    pub message: i64,
    pub channel: ChannelId,
    /// Whether the bot may be in that channel itself. If it is not, only the token reaches the
    /// message.
    pub present: bool,
    /// The token of the interaction that posted it, while that still works.
    pub token: Option<String>,
}

impl Post {
    /// Returns whether this is the placeholder for a message that has not been confirmed as sent.
    pub fn is_unconfirmed(&self) -> bool {
        self.message < 0
    }
}

/// The row that stands for a post while it is on its way.
#[derive(Debug, Clone, Copy)]
pub struct ExpectedPost {
    /// A negative number that stands in for the message's id.
    placeholder: i64,
    /// The fight that the post will show, if it shows one.
    fight: Option<FightId>,
}

/// What a post showed.
#[derive(Debug, Clone, PartialEq)]
pub enum PostSubject {
    Everything,
    Room(RoomNumber),
    /// One part of a room, named by its token.
    Part(RoomNumber, String),
}

impl PostSubject {
    /// Returns what the `room` column holds for a post of this subject.
    fn room_column(&self) -> RoomNumber {
        match self {
            Self::Everything => NO_ROOM,
            Self::Room(room) | Self::Part(room, _) => *room,
        }
    }

    /// Returns what the `part` column holds for a post of this subject.
    fn part_column(&self) -> Option<&str> {
        match self {
            Self::Everything | Self::Room(_) => None,
            Self::Part(_, token) => Some(token),
        }
    }
}

impl Db {
    /// Records a post that is about to be sent, so that neither a crash nor a lost answer can leave
    /// a post in the channel that the database knows nothing of.
    pub async fn expect_post(
        &mut self,
        run: RunId,
        subject: &PostSubject,
        channel: ChannelId,
    ) -> Result<ExpectedPost> {
        let placeholder = -self.tick;
        let sql = "INSERT INTO posts (message, channel, dungeon, room, part, present, posted, run)
                   SELECT ?, ?, dungeon, ?, ?, 0, unixepoch(), id FROM runs WHERE id = ?";
        query(sql)
            .bind(placeholder)
            .bind(channel)
            .bind(subject.room_column())
            .bind(subject.part_column())
            .bind(run)
            .execute(self.sql())
            .await?;
        Ok(ExpectedPost {
            placeholder,
            fight: None,
        })
    }

    /// Records a post of a fight that is about to be sent. It is filed as a part of the fight's
    /// room, so that hiding the room again takes the post down too.
    pub async fn expect_fight_post(
        &mut self,
        row: &FightRow,
        channel: ChannelId,
    ) -> Result<ExpectedPost> {
        let subject = PostSubject::Part(row.fight.room, "fight".into());
        let mut expected = self.expect_post(row.run, &subject, channel).await?;
        expected.fight = Some(row.id);
        Ok(expected)
    }

    /// Replaces an expected post's placeholder with the message that was sent. Returns `false` if
    /// the placeholder is gone, because what the post shows was hidden again meanwhile.
    pub async fn confirm_post(&mut self, expected: ExpectedPost, post: &Post) -> Result<bool> {
        let sql = "UPDATE OR REPLACE posts SET message = ?, channel = ?, present = ?, token = ?
                   WHERE message = ?";
        let updated = query(sql)
            .bind(post.message)
            .bind(post.channel)
            .bind(post.present)
            .bind(&post.token)
            .bind(expected.placeholder)
            .execute(self.sql())
            .await?;
        if updated.rows_affected() == 0 {
            return Ok(false);
        }
        if let Some(fight) = expected.fight {
            self.save_fight_post(fight, post).await?;
        }
        Ok(true)
    }

    /// Deletes the placeholder of a post that was never sent. Returns whether it was still there.
    pub async fn cancel_post(&mut self, expected: ExpectedPost) -> Result<bool> {
        let delete = query("DELETE FROM posts WHERE message = ?").bind(expected.placeholder);
        Ok(delete.execute(self.sql()).await?.rows_affected() > 0)
    }

    /// Returns the post with this message id, without its token if that has expired.
    pub async fn post(&mut self, message: i64) -> Result<Option<Post>> {
        let sql = "SELECT message, channel, present,
                          iif(posted < unixepoch() - ?, NULL, token) AS token
                   FROM posts WHERE message = ?";
        let select = query_as(sql).bind(TOKEN_SECONDS).bind(message);
        Ok(select.fetch_optional(self.sql()).await?)
    }

    /// Erases the interaction tokens that are too old to reach their posts.
    pub async fn erase_expired_tokens(&mut self) -> Result<()> {
        let sql = "UPDATE posts SET token = NULL
                   WHERE token IS NOT NULL AND posted < unixepoch() - ?";
        query(sql).bind(TOKEN_SECONDS).execute(self.sql()).await?;
        Ok(())
    }

    /// Deletes and returns the records of a run's posts that show a subject.
    ///
    /// A room's posts include those of its parts. A part's posts are found by its token alone,
    /// since a door or passage can be revealed from either of its rooms.
    pub async fn take_posts(&mut self, run: RunId, subject: &PostSubject) -> Result<Vec<Post>> {
        self.erase_expired_tokens().await?;
        let sql = "DELETE FROM posts WHERE run = ?1 AND iif(?3 IS NULL, ?2 IN (room, 0), part = ?3)
                   RETURNING message, channel, present, token";
        let delete = query_as(sql)
            .bind(run)
            .bind(subject.room_column())
            .bind(subject.part_column());
        Ok(delete.fetch_all(self.sql()).await?)
    }
}
