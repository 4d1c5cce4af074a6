//! Showing one room.

use super::{delivery, reveals};
use crate::bot::action::MenuEntry;
use crate::bot::choices::PostAs;
use crate::bot::exchange::Exchange;
use crate::bot::failure::Outcome;
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::model::dungeon::RoomNumber;
use crate::play::{Access, DungeonId, DungeonQuery, Loaded, PlayError, RoomQuery};

pub async fn show(
    exchange: &Exchange,
    which: DungeonQuery,
    room: RoomQuery,
    post: Option<PostAs>,
) -> Outcome {
    let access = exchange.caller.access(&which).await?;
    let number = match exchange.caller.pick_room(&access, &room).await {
        // A menu would forget that the answer was to be posted.
        Err(PlayError::WhichRoom(rooms)) if post.is_none() => {
            let offers = rooms
                .iter()
                .map(|room| MenuEntry::room(room.number, &room.name));
            let question = Reply::notice("Several rooms match. Which one?");
            return exchange.tell(question.room_menu(access.id(), offers)).await;
        }
        picked => picked?,
    };
    match (&access, post, which) {
        (Access::Gm(_), Some(PostAs::PlayersView), DungeonQuery::Usual) => {
            reveals::typed(exchange, room, None).await
        }
        (Access::Gm(listing), Some(PostAs::PlayersView), _) => {
            reveals::reveal(exchange, listing.id, &room, None).await
        }
        _ => card(exchange, access, number, 0, delivery(post), |reply| reply).await,
    }
}

pub async fn turn_page(
    exchange: &Exchange,
    id: DungeonId,
    room: RoomNumber,
    page: usize,
) -> Outcome {
    let access = exchange.caller.access(&DungeonQuery::Id(id)).await?;
    let number = exchange.caller.pick_room(&access, &room.into()).await?;
    card(
        exchange,
        access,
        number,
        page,
        exchange.in_place(),
        |reply| reply,
    )
    .await
}

/// `finish` adds to the reply.
pub(super) async fn card(
    exchange: &Exchange,
    access: Access,
    number: RoomNumber,
    page: usize,
    delivery: Delivery,
    finish: impl FnOnce(Reply) -> Reply,
) -> Outcome {
    let (id, context) = (access.id(), exchange.context());
    let ticket = exchange.queue(Job::Closeup).await?;
    let loaded = exchange.caller.load(access, Some(number)).await?;
    let drawn = ticket.run(move || match &loaded {
        Loaded::Gm(saved) => replies::gm_room(&context, saved, number, page),
        Loaded::Player(view) => replies::player_room(&context, id, view, number, page),
    });
    // The picture is drawn while the acknowledgement is on its way.
    let (begun, reply) = tokio::join!(exchange.begin(delivery), drawn);
    begun?;
    exchange.send(delivery, finish(reply?)).await
}
