//! The evening between fights: dice, marks, waiting, wanderers and recaps.

use std::convert::identity;

use super::{page_delivery, rooms};
use crate::bot::action::{Action, Record};
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Obstacle, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::content::Content;
use crate::model::dungeon::RoomNumber;
use crate::model::roll::Expression;
use crate::model::run::{Mark, Pause};
use crate::output::key::{self, Line};
use crate::play::{DungeonId, DungeonQuery, RoomQuery, Waited};

/// Answers `/roll`. Anyone may roll and nothing is stored, so `play` has no part in it.
pub async fn roll(exchange: &Exchange, dice: String) -> Outcome {
    let expression: Expression = dice.parse().map_err(Obstacle::BadDice)?;
    let rolled = expression.roll(&mut exchange.caller.die());
    exchange
        .send(Delivery::Public, replies::roll(&dice, &rolled))
        .await
}

/// Answers `/mark`.
pub async fn mark(exchange: &Exchange, room: RoomQuery, mark: Mark) -> Outcome {
    let marked = exchange
        .caller
        .mark(&DungeonQuery::Usual, &room, mark)
        .await?;
    let room = marked.room;
    let words = format!(
        "Room {room} is marked: {}.",
        mark.to_string().replace('-', " ")
    );
    let open = Action::Room(marked.listing.id, room).button(&format!("Open room {room}"));
    let reply = Reply::notice(&words).about(&marked.listing).buttons([open]);
    exchange.tell(reply).await
}

/// Records what was picked from the menu on a room's card, and draws the card again to show it.
pub async fn record(
    exchange: &Exchange,
    id: DungeonId,
    room: RoomNumber,
    record: Record,
) -> Outcome {
    let caller = &exchange.caller;
    let mut finished_pause = None;
    let card = match record {
        Record::Mark(mark) => {
            caller
                .mark(&DungeonQuery::Id(id), &room.into(), mark)
                .await?
                .card
        }
        Record::Tally(thing, is_spent) => {
            caller
                .mark_door_or_trap(id, room, thing, is_spent)
                .await?
                .card
        }
        Record::Wait(pause, _) => {
            let (waited, card) = caller.wait_in_room(id, room, pause).await?;
            finished_pause = Some(waited);
            card
        }
    };
    rooms::send_card(exchange, card, 0, exchange.in_place(), identity).await?;
    if let Some(waited) = finished_pause {
        tell_of_waiting(exchange, &waited).await?;
    }
    Box::pin(super::fights::catch_up(exchange)).await;
    Ok(())
}

/// Answers `/wait`.
pub async fn wait(exchange: &Exchange, pause: Pause) -> Outcome {
    let waited = exchange.caller.wait(&DungeonQuery::Usual, pause).await?;
    tell_of_waiting(exchange, &waited).await
}

/// Tells the GM what has happened during a pause, and the channel what a rest did for the party.
async fn tell_of_waiting(exchange: &Exchange, waited: &Waited) -> Outcome {
    let report = report_of_waiting(&exchange.caller.content, waited);
    exchange.tell(report).await?;
    if !waited.rested.is_empty() {
        let post = replies::party::rest(waited.pause, &waited.rested);
        exchange.send(Delivery::Public, post).await?;
    }
    Ok(())
}

/// Returns the message that says how much time has passed, how the clock moved, and who came by.
fn report_of_waiting(content: &Content, waited: &Waited) -> Reply {
    let before = &waited.before;
    let pause = waited.pause;
    let mut lines = key::time_passing(&before.dungeon, &before.run, pause);
    let arrival = key::arrival_during(before.as_made(), &before.run, pause);
    lines.extend(arrival.clone());
    let who_comes = if waited.meeting.is_some() {
        "Someone comes at the end of it"
    } else if arrival.is_some() {
        "Nobody else comes"
    } else {
        "Nobody comes"
    };
    let odds = pause.odds_of_wanderers();
    lines.push(Line::of(format!(
        "{who_comes} (the chance was {odds} in 6)."
    )));
    replies::wanderers(content, before, &lines, waited.meeting)
}

/// Answers `/wander`, and the button that rolls again.
pub async fn wander(exchange: &Exchange, which: DungeonQuery) -> Outcome {
    let roll = exchange.caller.wander(&which).await?;
    let reply = replies::wanderers(
        &exchange.caller.content,
        &roll.saved,
        &[],
        Some(roll.meeting),
    );
    exchange.tell(reply).await
}

/// Shows a page of the recap. What is posted is always the players' version.
pub async fn recap(
    exchange: &Exchange,
    which: DungeonQuery,
    is_posted: bool,
    page: Option<usize>,
) -> Outcome {
    let recap = exchange.caller.recap(&which, is_posted).await?;
    // Nothing is drawn, but the ticket bounds how many whole dungeons are in memory.
    let _ticket = exchange.queue(Job::Map(recap.rooms)).await?;
    let id = recap.dungeon;
    let reply = replies::recap(id, &recap.load().await?, page.unwrap_or(0));
    let delivery = if is_posted {
        Delivery::Public
    } else {
        page_delivery(exchange, page)
    };
    exchange.send(delivery, reply).await
}
