//! Running a dungeon from the GM's card: starting, walking on, and the card's menu.

use std::convert::identity;

use super::reveals::{self, MapLook};
use super::{endings, party, rooms, table};
use crate::bot::action::CardChoice;
use crate::bot::exchange::Exchange;
use crate::bot::failure::Outcome;
use crate::bot::replies;
use crate::bot::responder::{self, Delivery};
use crate::model::dungeon::RoomNumber;
use crate::model::run::StoryAction;
use crate::play::{DungeonId, DungeonQuery, RevealWithCard};

/// Posts the job and then the entrance, and gives the GM the entrance's card.
pub async fn start(exchange: &Exchange, id: DungeonId) -> Outcome {
    let started = exchange.caller.start(id).await?;
    let mut job_posted = Ok(());
    if let Some(job) = &started.job {
        job_posted = exchange.send(Delivery::Public, replies::job(job)).await;
    }
    // The entrance counts as revealed by now, so it is posted even if the job could not be.
    arrive(exchange, started.entrance).await?;
    job_posted
}

/// Reveals the next room, and gives the GM its card.
pub async fn walk_on(
    exchange: &Exchange,
    id: DungeonId,
    from: RoomNumber,
    to: RoomNumber,
) -> Outcome {
    let next = exchange.caller.walk_on(id, from, to).await?;
    arrive(exchange, next).await
}

/// Does what was chosen from a room's card, or from the buttons of one thing in the room.
pub async fn choose(
    exchange: &Exchange,
    id: DungeonId,
    room: RoomNumber,
    choice: CardChoice,
) -> Outcome {
    let caller = &exchange.caller;
    match choice {
        CardChoice::Enter => arrive(exchange, caller.reveal_from_card(id, room, None).await?).await,
        CardChoice::Show(token) => {
            let shown = caller.reveal_from_card(id, room, Some(&token)).await?;
            // Only an interaction's first answer can redraw the card. The part counts as revealed
            // by now, so it is posted even if that fails.
            let redrawn =
                rooms::send_card(exchange, shown.card, 0, exchange.in_place(), identity).await;
            reveals::post(exchange, shown.reveal, MapLook::default()).await?;
            Box::pin(super::fights::catch_up(exchange)).await;
            redrawn
        }
        CardChoice::Record(record) => table::record(exchange, id, room, record).await,
        CardChoice::Story(action) => act_on_story(exchange, id, room, action).await,
        CardChoice::Spring(trap) => party::aim_trap(exchange, id, room, trap).await,
        CardChoice::End => endings::offer(exchange, id).await,
        CardChoice::Ask(key) => {
            let found = caller.own_room(&DungeonQuery::Id(id), &room.into()).await?;
            let question = replies::what_to_do(&found.saved, found.room(), &key);
            exchange.replace(question).await
        }
    }
}

/// Does something to the story, draws the room's card again, and tells the players what they perceive
/// and the GM the rest.
async fn act_on_story(
    exchange: &Exchange,
    id: DungeonId,
    room: RoomNumber,
    action: StoryAction,
) -> Outcome {
    let outcome = exchange.caller.act_on_story(id, room, action).await?;
    let report = replies::story_report(&exchange.caller.content, &outcome, room, action);
    // The action counts by now, so the rest is sent even if the card cannot be drawn again.
    let redrawn = rooms::send_card(exchange, outcome.card, 0, exchange.in_place(), identity).await;
    for post in outcome
        .stale_posts
        .iter()
        .filter(|post| !post.is_unconfirmed())
    {
        responder::delete(&exchange.app, post).await;
    }
    let mut posted = Ok(());
    if let Some(news) = outcome.news {
        posted = reveals::post(exchange, news, MapLook::default()).await;
    }
    if let Some(report) = report {
        exchange.tell(report).await?;
    }
    super::fights::catch_up(exchange).await;
    redrawn.and(posted)
}

/// Posts the room that the party has entered, and then sends the GM its card. The card is a new
/// message, because one that was changed in place would be left a screen above the post.
async fn arrive(exchange: &Exchange, entered: RevealWithCard) -> Outcome {
    reveals::post(exchange, entered.reveal, MapLook::default()).await?;
    rooms::send_card(exchange, entered.card, 0, Delivery::Private, identity).await
}
