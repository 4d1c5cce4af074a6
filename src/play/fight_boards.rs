//! Reads what the players see of a fight. Its *board* is the public message that shows this.

use super::{Caller, Refusal, Result, RevealPost, blocking};
use crate::model::dungeon::RoomNumber;
use crate::store::{ChannelId, ExpectedPost, FightId, FightRow, Post, PostSubject};
use crate::view::FightView;

/// The right to draw a fight's board, which every change to the fight returns.
pub struct Board {
    /// The fight as that change left it.
    row: FightRow,
    /// Whether the board is to be posted in the caller's channel, wherever it was before.
    pub is_moving_here: bool,
}

/// A fight as the players now see it.
pub struct BoardView {
    pub view: FightView,
    pub version: u32,
    pub is_over: bool,
    pub place: BoardPlace,
}

/// Where a fight's board is.
pub struct BoardPlace {
    pub channel: ChannelId,
    /// The id of its message, if it has been posted.
    pub message: Option<i64>,
    /// What it takes to edit that message, unless the message has been taken down.
    pub post: Option<Post>,
    /// Whether that message was the board as the last round ended.
    pub has_seen_round_end: bool,
}

impl Board {
    /// Returns the board of a fight that stays where it is being played.
    pub(super) fn of(row: FightRow) -> Self {
        Self {
            row,
            is_moving_here: false,
        }
    }

    /// Returns the version of the fight that the change left.
    pub fn version(&self) -> u32 {
        self.row.version
    }

    /// Returns the channel in which the players were watching when the change was made.
    pub fn channel(&self) -> ChannelId {
        self.row.channel
    }

    pub fn fight(&self) -> FightId {
        self.row.id
    }

    /// Returns the id of the board's message, if it had one when the change was made.
    pub fn message(&self) -> Option<i64> {
        self.row.message
    }
}

impl Caller {
    /// Returns the players' view of a fight as it is now, with any changes that others have made
    /// since. It is refused if the GM has hidden the fight's room again.
    ///
    /// The view shows what was revealed in the fight's channel, not in the caller's. Otherwise a GM
    /// who acts from a private thread would post that thread's secrets to everyone.
    pub async fn load_board(&self, board: &Board) -> Result<BoardView> {
        let mut db = self.store.read().await?;
        let latest = db.fight(board.row.id).await?;
        let is_over = latest.is_none();
        let mut row = latest.unwrap_or_else(|| board.row.clone());
        if board.is_moving_here {
            row.channel = self.channel.id();
        }
        let post = match row.message {
            Some(message) => db.post(message).await?,
            None => None,
        };
        let field = self.read_battlefield(&mut db, &row, None).await?;
        drop(db);

        let has_seen_round_end = row.message == row.fight.last_rounds_board;
        let fight = row.fight;
        let view = blocking(move || field.view_of(fight)).await?;
        Ok(BoardView {
            view: view.ok_or(Refusal::FightRoomHidden)?,
            version: row.version,
            is_over,
            place: BoardPlace {
                channel: row.channel,
                message: row.message,
                post,
                has_seen_round_end,
            },
        })
    }

    /// Returns the post that describes a room which a fight has just revealed. Only the GM may ask.
    pub async fn describe_revealed(&self, board: &Board, room: RoomNumber) -> Result<RevealPost> {
        let mut db = self.store.write().await?;
        let id = board.row.dungeon;
        self.require_gm(&mut db, id).await?;
        let subject = Some(PostSubject::Room(room));
        let reveal = self.save_reveal(&mut db, id, subject, &[]).await?;
        db.commit().await?;
        Ok(reveal)
    }

    /// Records that a board is about to be posted in the caller's channel. What becomes of the post
    /// then goes to [`Self::settle_post`].
    pub async fn expect_board_post(&self, board: &Board) -> Result<ExpectedPost> {
        let mut db = self.store.write().await?;
        let expected = db.expect_fight_post(&board.row, self.channel.id()).await?;
        db.commit().await?;
        Ok(expected)
    }
}
