//! Reads what the players see of a fight. Its *board* is the public message that shows this.

use std::sync::Arc;

use super::saved::{read_dungeon, read_run_of};
use super::{Caller, Refusal, Result, blocking};
use crate::store::{ChannelId, ExpectedPost, Extent, FightId, FightRow, Post};
use crate::view::{FightView, View, ViewMode};

/// The right to draw a fight's board, which every change to the fight returns.
pub struct Board {
    /// The fight as that change left it.
    row: FightRow,
    /// Whether the board is to be posted in the caller's channel, wherever it was before.
    is_moving_here: bool,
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
}

impl Board {
    /// Returns the board of a fight that stays where it is being played.
    pub(super) fn of(row: FightRow) -> Self {
        Self {
            row,
            is_moving_here: false,
        }
    }

    /// Returns the board of a fight that is to be played in the caller's channel from now on.
    pub(super) fn moving_here(row: FightRow) -> Self {
        Self {
            row,
            is_moving_here: true,
        }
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
        let dungeon = read_dungeon(&mut db, row.dungeon, Extent::around(row.fight.room)).await?;
        let run = read_run_of(&mut db, &dungeon, row.run_in_channel()).await?;
        drop(db);

        let content = Arc::clone(&self.content);
        let fight = row.fight;
        let view = blocking(move || {
            let view = View::new(&content, &dungeon, ViewMode::Players(&run));
            FightView::new(view, &fight)
        });
        Ok(BoardView {
            view: view.await.ok_or(Refusal::FightRoomHidden)?,
            version: row.version,
            is_over,
            place: BoardPlace {
                channel: row.channel,
                message: row.message,
                post,
            },
        })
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
