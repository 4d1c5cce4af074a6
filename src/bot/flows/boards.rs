//! Keeps a fight's board, its one public message, up to date.
//!
//! Each update holds the fight's lock and reads the fight afresh, so that an older picture never
//! lands on top of a newer one. Changes that queue for the lock are thus folded: the first to get it
//! shows them all, and the rest find nothing left to do.

use super::reveals;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Obstacle, Outcome};
use crate::bot::fight_messages::ShownBoard;
use crate::bot::lanes::Job;
use crate::bot::replies::{self, BoardPicture, Reply};
use crate::bot::responder::{self, Delivery};
use crate::play::{Board, BoardPlace, BoardView, Post, TurnMention};

/// A board that is ready to be sent.
struct DrawnBoard {
    reply: Reply,
    /// What takes the place of the board before it, if this one is posted anew.
    farewell: Reply,
    place: BoardPlace,
    /// What the message will show. Its `message` is that of the board as it was read.
    shown: ShownBoard,
}

/// Posts a new board at the foot of this channel, in answer to the interaction. It can carry the
/// `mention` of the player whose turn it is.
pub async fn post(exchange: &Exchange, board: &Board, mention: Option<&TurnMention>) -> Outcome {
    exchange.begin(Delivery::Public).await?;
    let _lock = exchange.app.fights.board_locks.lock(board.fight()).await;
    post_anew(exchange, board, mention).await
}

/// Brings a board up to date: through its own control if that was used, or else by editing it. One
/// that cannot be edited is posted again, if this is its channel.
pub async fn update(exchange: &Exchange, board: &Board) -> Outcome {
    let fights = &exchange.app.fights;
    let _lock = fights.board_locks.lock(board.fight()).await;
    let is_current = fights
        .boards
        .read(board.fight(), |shown| shown.version >= board.version());
    if is_current == Some(true) && !is_source(exchange, board.message()) {
        return Ok(());
    }
    // If the edit fails, nobody knows what the message shows.
    let before = fights.boards.take(board.fight());
    let DrawnBoard {
        reply,
        place,
        shown,
        ..
    } = draw(exchange, board, before).await?;
    if is_source(exchange, place.message) {
        exchange.send(Delivery::Update, reply).await?;
        fights.boards.remember(board.fight(), shown);
        return Ok(());
    }
    if let Some(post) = &place.post
        && responder::edit(&exchange.app, post, reply).await
    {
        fights.boards.remember(board.fight(), shown);
        return Ok(());
    }
    if exchange.caller.channel.id() != place.channel {
        return Err(Obstacle::BoardOutOfReach.into());
    }
    Box::pin(post_anew(exchange, board, None)).await?;
    if place.post.is_some() {
        let why = "Discord would not let the bot change the earlier board, so it has posted a new \
                   one. In a private thread, mention the bot once to let it in.";
        exchange.tell(Reply::notice(why)).await?;
    }
    Ok(())
}

/// Takes the story of a round off an old board, as that round is being played again.
pub async fn retract_story(exchange: &Exchange, old_board: &Post) {
    responder::edit(&exchange.app, old_board, replies::moved_board()).await;
}

/// Returns whether the interaction came from a control on this message.
fn is_source(exchange: &Exchange, message: Option<i64>) -> bool {
    exchange
        .source
        .is_some_and(|source| Some(source.id) == message)
}

/// Posts a board, records the post, and retires the board before it. The fight's lock must be held.
async fn post_anew(exchange: &Exchange, board: &Board, mention: Option<&TurnMention>) -> Outcome {
    let boards = &exchange.app.fights.boards;
    boards.take(board.fight());
    // The post is expected before the fight is read, so that an unreveal cannot slip in between.
    let expected = exchange.caller.expect_board_post(board).await?;
    let drawn = match draw(exchange, board, None).await {
        Ok(drawn) => drawn,
        Err(failure) => {
            return reveals::settle(exchange, expected, Err(failure))
                .await
                .map(drop);
        }
    };
    let reply = match mention {
        Some(mention) => replies::mentioning(drawn.reply, mention),
        None => drawn.reply,
    };
    let posted = exchange.post(Delivery::Public, reply).await;
    let Some(post) = reveals::settle(exchange, expected, posted).await? else {
        return Ok(());
    };
    let shown = ShownBoard {
        message: post.message,
        ..drawn.shown
    };
    boards.remember(board.fight(), shown);

    // A board that cannot be reached keeps its buttons until one is pressed.
    if is_source(exchange, drawn.place.message)
        && let Some(source) = exchange.source_message()
    {
        responder::edit_own(&exchange.app, &source, drawn.farewell).await;
    } else if let Some(old) = &drawn.place.post {
        responder::edit(&exchange.app, old, drawn.farewell).await;
    }
    Ok(())
}

/// Returns a fight's board as it should look now. Its picture is left out if the same message has
/// it already, according to `before`.
async fn draw(
    exchange: &Exchange,
    board: &Board,
    before: Option<ShownBoard>,
) -> Result<DrawnBoard, Failure> {
    let ticket = exchange.queue(Job::Closeup).await?;
    let loaded: BoardView = exchange.caller.load_board(board).await?;
    let is_same_picture = before.is_some_and(|before| {
        Some(before.message) == loaded.place.message && before.ground == loaded.view.ground
    });
    let id = board.fight();
    let context = exchange.context();
    let work = move |picture| DrawnBoard {
        reply: replies::board(&context, id, &loaded, picture),
        farewell: if loaded.place.has_seen_round_end {
            replies::story_of_last_round(&context.content, &loaded.view)
        } else {
            replies::moved_board()
        },
        shown: ShownBoard {
            message: loaded.place.message.unwrap_or_default(),
            version: loaded.version,
            ground: loaded.view.ground,
        },
        place: loaded.place,
    };
    if is_same_picture {
        return Ok(work(BoardPicture::Kept));
    }
    Ok(ticket.run(move || work(BoardPicture::Painted)).await)
}
