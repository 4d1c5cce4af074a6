//! Making, recalling and deleting dungeons.

use super::{public_if, reveals};
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::Outcome;
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::generate::DungeonRequest;
use crate::play::{
    Deferred, DungeonId, DungeonQuery, NewDungeon, PlayError, PostAs, Refusal, Saved, Showing,
};
use crate::util::text;

/// Answers `/dungeon`.
pub async fn make(
    exchange: &Exchange,
    request: DungeonRequest,
    after: Option<String>,
    campaign: Option<String>,
    post: Option<PostAs>,
) -> Outcome {
    let caller = &exchange.caller;
    let campaign = campaign.as_deref();
    let new = match after {
        Some(earlier) => {
            let earlier = Some(earlier).into();
            caller.request_sequel(request, &earlier, campaign).await?
        }
        None => caller.request(request, campaign).await?,
    };
    generate_and_show(exchange, new, public_if(post.is_some()), post).await
}

/// Makes a dungeon like another. If it replaces that one, so does its message.
pub async fn try_another(exchange: &Exchange, id: DungeonId) -> Outcome {
    let new = exchange.caller.request_another(id).await?;
    let delivery = if new.replaces_draft() {
        exchange.in_place()
    } else {
        Delivery::Private
    };
    generate_and_show(exchange, new, delivery, None).await
}

/// Generates and saves a dungeon, and answers with its overview or with the reveal of its entrance.
pub(super) async fn generate_and_show(
    exchange: &Exchange,
    new: NewDungeon,
    delivery: Delivery,
    post: Option<PostAs>,
) -> Outcome {
    exchange.begin(delivery).await?;
    let ticket = exchange.queue(Job::Map(new.rooms())).await?;
    let unsaved = ticket.run(move || new.generate()).await;
    match exchange.caller.save_new(unsaved, post).await? {
        Showing::Own(saved) => {
            let context = exchange.context();
            let reply = ticket
                .run(move || replies::overview(&context, &saved, 0))
                .await;
            exchange.send(delivery, reply).await
        }
        Showing::Reveal(outcome) => {
            // The reveal queues for itself, and must not wait behind this ticket.
            drop(ticket);
            reveals::answer(exchange, outcome, reveals::MapLook::default()).await
        }
    }
}

/// Answers `/recall`, with a menu if several dungeons match.
pub async fn recall(
    exchange: &Exchange,
    which: DungeonQuery,
    is_fresh: bool,
    post: Option<PostAs>,
) -> Outcome {
    match exchange.caller.recall(&which, is_fresh, post).await {
        Ok(Showing::Own(dungeon)) => {
            overview(exchange, dungeon, 0, public_if(post.is_some())).await
        }
        Ok(Showing::Reveal(outcome)) => {
            reveals::answer(exchange, outcome, reveals::MapLook::default()).await
        }
        // A menu would forget the other options, so it is offered only if there are none.
        Err(PlayError::Refused(Refusal::WhichDungeon(found))) if post.is_none() && !is_fresh => {
            let question = Reply::notice("Several of your dungeons match. Which one?");
            exchange.tell(question.recall_menu(&found)).await
        }
        Err(error) => Err(error.into()),
    }
}

/// Shows another page of a dungeon's overview, in place of the one whose button was pressed.
pub async fn turn_page(exchange: &Exchange, id: DungeonId, page: usize) -> Outcome {
    let dungeon = exchange.caller.whole_dungeon(&DungeonQuery::Id(id)).await?;
    overview(exchange, dungeon, page, exchange.in_place()).await
}

/// Draws and sends one page of a dungeon's overview.
pub(super) async fn overview(
    exchange: &Exchange,
    dungeon: Deferred<Saved>,
    page: usize,
    delivery: Delivery,
) -> Outcome {
    exchange.begin(delivery).await?;
    let ticket = exchange.queue(Job::Map(dungeon.rooms)).await?;
    let turn = ticket.turn().await;
    let saved = dungeon.load().await?;
    let context = exchange.context();
    let reply = turn
        .run(move || replies::overview(&context, &saved, page))
        .await;
    exchange.send(delivery, reply).await
}

/// Asks whether to delete a dungeon. Nothing is deleted yet.
pub async fn confirm_delete(exchange: &Exchange, which: DungeonQuery) -> Outcome {
    let listing = exchange.caller.deletable(&which).await?;
    let question = format!(
        "Delete {} ({}), with its notes and runs? This cannot be undone.",
        listing.name,
        text::counted(listing.rooms.into(), "room")
    );
    let buttons = Action::Delete(listing.id).confirmation("Delete");
    let reply = Reply::notice(&question).about(&listing).buttons(buttons);
    exchange.tell(reply).await
}

/// Deletes a dungeon, once its owner has confirmed that.
pub async fn delete(exchange: &Exchange, id: DungeonId) -> Outcome {
    let listing = exchange.caller.delete(id).await?;
    let words = format!("{} has been deleted.", listing.name);
    exchange
        .replace(Reply::notice(&words).about(&listing))
        .await
}
