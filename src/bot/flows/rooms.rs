//! Showing one room.

use std::convert::identity;

use super::public_if;
use super::reveals::{self, MapLook};
use crate::bot::action::MenuEntry;
use crate::bot::exchange::Exchange;
use crate::bot::failure::Outcome;
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::model::dungeon::RoomNumber;
use crate::play::{
    Deferred, DungeonId, DungeonQuery, Loaded, PlayError, PostAs, Refusal, RoomCard, RoomQuery,
    Showing,
};

/// Shows a room in a new message, or offers a menu if several rooms match.
pub async fn show(
    exchange: &Exchange,
    which: DungeonQuery,
    room: RoomQuery,
    post: Option<PostAs>,
) -> Outcome {
    match exchange.caller.room(&which, &room, post).await {
        Ok(showing) => answer(exchange, showing, 0, public_if(post.is_some())).await,
        // A menu would forget that the answer was to be posted.
        Err(PlayError::Refused(Refusal::WhichRoom { dungeon, rooms })) if post.is_none() => {
            let entries = rooms
                .iter()
                .map(|room| MenuEntry::room(room.number, &room.name));
            let reply =
                Reply::notice("Several rooms match. Which one?").room_menu(dungeon, entries);
            exchange.tell(reply).await
        }
        Err(error) => Err(error.into()),
    }
}

/// Shows a page of a room's card, in place of the card whose button was pressed.
pub async fn turn_page(
    exchange: &Exchange,
    id: DungeonId,
    room: RoomNumber,
    page: usize,
) -> Outcome {
    let showing = exchange
        .caller
        .room(&DungeonQuery::Id(id), &room.into(), None)
        .await?;
    answer(exchange, showing, page, exchange.in_place()).await
}

/// Sends the card that `play` has allowed, or posts the reveal that it has made.
async fn answer(
    exchange: &Exchange,
    showing: Showing<Deferred<RoomCard>>,
    page: usize,
    delivery: Delivery,
) -> Outcome {
    match showing {
        Showing::Own(card) => send_card(exchange, card, page, delivery, identity).await,
        Showing::Reveal(outcome) => reveals::answer(exchange, outcome, MapLook::default()).await,
    }
}

/// Draws and sends one page of a room's card. `finish` can add to the message before it goes.
pub(super) async fn send_card(
    exchange: &Exchange,
    card: Deferred<RoomCard>,
    page: usize,
    delivery: Delivery,
    finish: impl FnOnce(Reply) -> Reply,
) -> Outcome {
    let ticket = exchange.queue(Job::Closeup).await?;
    let id = card.dungeon;
    let RoomCard { number, loaded } = card.load().await?;
    let context = exchange.context();
    let drawing = ticket.run(move || match &loaded {
        Loaded::Gm(saved) => replies::gm_room(&context, saved, number, page),
        Loaded::Player(view) => replies::player_room(&context, id, view, number, page),
    });
    // The picture is drawn while the acknowledgement is on its way.
    let (acknowledged, reply) = tokio::join!(exchange.begin(delivery), drawing);
    acknowledged?;
    exchange.send(delivery, finish(reply?)).await
}
