//! Showing and changing one room.

use super::{delivery, reveals};
use crate::bot::action::{Action, Offer};
use crate::bot::choices::PostAs;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::dungeon::RoomNumber;
use crate::play::{DungeonId, Loaded, Pick, PlayError, RoomText, Saved, Stamps, Which};

pub async fn show(exchange: &Exchange, which: Which, room: Pick, post: Option<PostAs>) -> Outcome {
    open(exchange, which, room, 0, delivery(post), post).await
}

pub async fn turn_page(exchange: &Exchange, id: DungeonId, room: RoomNumber, page: usize) -> Outcome {
    open(exchange, Which::Id(id), room.into(), page, exchange.in_place(), None).await
}

async fn open(
    exchange: &Exchange,
    which: Which,
    room: Pick,
    page: usize,
    delivery: Delivery,
    post: Option<PostAs>,
) -> Outcome {
    let access = exchange.caller.access(&which).await?;
    let (id, limit) = (access.id(), exchange.size_limit);
    let place = exchange.app.lanes.closeups.enter().await?;
    let loaded = exchange.caller.load(access).await?;
    let picked = match &loaded {
        Loaded::Gm(saved) => room.in_dungeon(&saved.dungeon),
        Loaded::Player(view) => room.in_view(view),
    };
    let number = match picked {
        // A menu would forget that the answer was to be posted.
        Err(PlayError::WhichRoom(rooms)) if post.is_none() => {
            let offers = rooms.iter().map(|room| Offer::room(room.number, &room.name));
            return exchange.tell(Reply::notice("Several rooms match. Which one?").room_menu(id, offers)).await;
        }
        picked => picked?,
    };
    if let (Loaded::Gm(_), Some(PostAs::PlayersView)) = (&loaded, post) {
        drop(place);
        if matches!(which, Which::Usual) && reveals::would_change_table(exchange, id).await? {
            return reveals::typed(exchange, room, None).await;
        }
        return reveals::reveal(exchange, id, number.into(), None).await;
    }
    let drawn = place.run(move || match &loaded {
        Loaded::Gm(saved) => replies::gm_room(saved, number, page, limit),
        Loaded::Player(view) => replies::player_room(id, view, number, page, limit),
    });
    // The picture is drawn while the acknowledgement is on its way.
    let (begun, reply) = tokio::join!(exchange.begin_picture(delivery), drawn);
    begun?;
    exchange.send(delivery, reply).await
}

/// The GM's card for a room that has just changed, finished by `finish`.
async fn show_changed(
    exchange: &Exchange,
    saved: Saved,
    number: RoomNumber,
    finish: impl FnOnce(Reply) -> Reply,
) -> Outcome {
    exchange.begin_picture(exchange.in_place()).await?;
    let (place, limit) = (exchange.app.lanes.closeups.enter().await?, exchange.size_limit);
    let reply = place.run(move || replies::gm_room(&saved, number, 0, limit)).await;
    exchange.send(exchange.in_place(), finish(reply)).await
}

/// Reports a failure to save, and hands back what was typed.
async fn give_back(exchange: &Exchange, error: PlayError, typed: String) -> Outcome {
    let failure = Failure::from(error);
    if typed.trim().is_empty() || exchange.require_pictures().is_err() {
        return Err(failure);
    }
    failure.log();
    exchange.tell(failure.reply().returning(typed)).await
}

pub async fn note(exchange: &Exchange, room: Pick, note: String) -> Outcome {
    match exchange.caller.note(room, &note).await {
        Ok((Saved { listing, .. }, number)) => {
            let open = Action::Room(listing.id, number).button(&format!("Open room {number}"));
            exchange
                .tell(Reply::notice(&format!("Noted in room {number}: {note}")).about(&listing).buttons([open]))
                .await
        }
        Err(error) => give_back(exchange, error, note).await,
    }
}

pub async fn edit(exchange: &Exchange, which: Which, room: Pick) -> Outcome {
    exchange.require_pictures()?;
    let Saved { listing, dungeon, .. } = exchange.caller.open_as_gm(&which).await?;
    let number = room.in_dungeon(&dungeon)?;
    exchange.open_form(replies::edit_form(listing.id, number, &RoomText::of(&dungeon, number))).await
}

pub async fn save(exchange: &Exchange, id: DungeonId, number: RoomNumber, opened: Stamps, typed: RoomText) -> Outcome {
    let (saved, unsaved) = match exchange.caller.edit(id, number, opened, typed.clone()).await {
        Ok(done) => done,
        Err(error) => {
            return give_back(exchange, error, [typed.name, typed.description, typed.notes].join("\n\n")).await;
        }
    };
    let (causes, texts): (Vec<String>, Vec<String>) = unsaved.into_iter().map(|field| (field.why, field.typed)).unzip();
    show_changed(exchange, saved, number, |reply| match causes.join(". ") {
        causes if causes.is_empty() => reply.saying("Saved."),
        causes => reply
            .saying(&format!("{causes}, so yours was not saved. It is attached, and the rest was saved."))
            .returning(texts.join("\n\n")),
    })
    .await
}

pub async fn restock(exchange: &Exchange, room: Pick, function: Option<String>) -> Outcome {
    exchange.require_pictures()?;
    let (saved, number) = exchange.caller.restock(room, function).await?;
    show_changed(exchange, saved, number, |reply| reply.saying("Restocked.")).await
}

pub async fn undo(exchange: &Exchange, id: DungeonId, number: RoomNumber, restocks: u32) -> Outcome {
    exchange.require_pictures()?;
    let saved = exchange.caller.undo_restock(id, number, restocks).await?;
    show_changed(exchange, saved, number, |reply| reply.saying("The restock has been undone.")).await
}
