//! Keeps a fight's board, its one public message, up to date.
//!
//! Each update holds the fight's lock and reads the fight afresh, so that an older picture never
//! lands on top of a newer one.

use super::reveals;
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Obstacle, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply, Stage};
use crate::bot::responder::{self, Delivery};
use crate::play::{Board, BoardPlace};

/// Posts a new board in this channel, in answer to the interaction.
pub async fn post(exchange: &Exchange, board: &Board) -> Outcome {
    exchange.begin(Delivery::Public).await?;
    let _lock = exchange.app.board_locks.lock(board.fight()).await;
    post_anew(exchange, board).await
}

/// Brings a board up to date: through its own button if that was pressed, or else by editing it.
/// One that cannot be edited is posted again, if this is its channel.
pub async fn update(exchange: &Exchange, board: &Board) -> Outcome {
    let _lock = exchange.app.board_locks.lock(board.fight()).await;
    let (reply, place) = draw(exchange, board).await?;
    if is_source(exchange, place.message) {
        return exchange.send(Delivery::Update, reply).await;
    }
    if let Some(post) = &place.post
        && responder::edit(&exchange.app, post, reply).await
    {
        return Ok(());
    }
    if exchange.caller.channel.id() != place.channel {
        return Err(Obstacle::BoardOutOfReach.into());
    }
    post_anew(exchange, board).await?;
    if place.post.is_some() {
        let why = "Discord would not let the bot change the earlier board, so it has posted a new \
                   one. In a private thread, mention the bot once to let it in.";
        exchange.tell(Reply::notice(why)).await?;
    }
    Ok(())
}

/// Returns whether the interaction came from a button on this message.
pub fn is_source(exchange: &Exchange, message: Option<i64>) -> bool {
    exchange
        .source
        .is_some_and(|source| Some(source.id) == message)
}

/// Posts a board and records the post. The fight's lock must be held.
async fn post_anew(exchange: &Exchange, board: &Board) -> Outcome {
    // The post is expected before the fight is read, so that an unreveal cannot slip in between.
    let expected = exchange.caller.expect_board_post(board).await?;
    let posted = match draw(exchange, board).await {
        Ok((reply, _)) => exchange.post(Delivery::Public, reply).await,
        Err(failure) => Err(failure),
    };
    reveals::settle(exchange, expected, posted).await?;
    Ok(())
}

/// Returns a fight's board as it should look now, and the place where it is posted.
async fn draw(exchange: &Exchange, board: &Board) -> Result<(Reply, BoardPlace), Failure> {
    let ticket = exchange.queue(Job::Closeup).await?;
    let loaded = exchange.caller.load_board(board).await?;
    let stage = if loaded.is_over {
        Stage::Over
    } else {
        Stage::On
    };
    let id = board.fight();
    let context = exchange.context();
    let reply = ticket.run(move || {
        let to_action = |action| Action::InFight(id, loaded.version, action);
        replies::fight_view(&context, &loaded.view, stage, to_action)
    });
    Ok((reply.await, loaded.place))
}
