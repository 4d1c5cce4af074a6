//! Showing and changing one room.

use super::{delivery, reveals};
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::options::PostAs;
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::dungeon::RoomNumber;
use crate::play::{DungeonId, Loaded, Pick, PlayError, RoomText, Saved, Stamps, Which};

pub async fn show(x: &Exchange, which: Which, room: Pick, post: Option<PostAs>) -> Outcome {
    open(x, which, room, 0, delivery(post), post).await
}

pub async fn turn_page(x: &Exchange, id: DungeonId, room: RoomNumber, page: usize) -> Outcome {
    open(x, Which::Id(id), room.into(), page, x.in_place(), None).await
}

async fn open(
    x: &Exchange,
    which: Which,
    room: Pick,
    page: usize,
    delivery: Delivery,
    post: Option<PostAs>,
) -> Outcome {
    let access = x.caller.access(&which).await?;
    let (id, limit) = (access.id(), x.size_limit);
    let place = x.app.lanes.closeups.enter().await?;
    let loaded = x.caller.load(access).await?;
    let picked = match &loaded {
        Loaded::Gm(saved) => room.in_dungeon(&saved.dungeon),
        Loaded::Player(view) => room.in_view(view),
    };
    let number = match picked {
        Err(PlayError::WhichRoom(rooms)) => {
            let menu =
                Action::Rooms(id).menu("Open a room", rooms.iter().map(|room| (room.label(), room.number.to_string())));
            return x.tell(Reply::notice("Several rooms match. Which one?").menu(menu)).await;
        }
        picked => picked?,
    };
    if let (Loaded::Gm(_), Some(PostAs::PlayersView)) = (&loaded, post) {
        drop(place);
        if matches!(which, Which::Usual) && reveals::would_change_table(x, id).await? {
            return reveals::typed(x, room, None).await;
        }
        return reveals::reveal(x, id, number.into(), None).await;
    }
    let drawn = place.run(move || match &loaded {
        Loaded::Gm(saved) => replies::gm_room(saved, number, page, limit),
        Loaded::Player(view) => replies::player_room(id, view, number, page, limit),
    });
    // The picture is drawn while the acknowledgement is on its way.
    let (begun, reply) = tokio::join!(x.begin_picture(delivery), drawn);
    begun?;
    x.send(delivery, reply).await
}

/// The GM's card for a room that has just changed, finished by `finish`.
async fn show_changed(x: &Exchange, saved: Saved, number: RoomNumber, finish: impl FnOnce(Reply) -> Reply) -> Outcome {
    x.begin_picture(x.in_place()).await?;
    let (place, limit) = (x.app.lanes.closeups.enter().await?, x.size_limit);
    let reply = place.run(move || replies::gm_room(&saved, number, 0, limit)).await;
    x.send(x.in_place(), finish(reply)).await
}

/// Reports a failure to save, and hands back what was typed.
async fn give_back(x: &Exchange, error: PlayError, typed: String) -> Outcome {
    let failure = Failure::from(error);
    if typed.trim().is_empty() || x.require_pictures().is_err() {
        return Err(failure);
    }
    failure.log();
    x.tell(failure.reply().returning(typed)).await
}

pub async fn note(x: &Exchange, room: Pick, note: String) -> Outcome {
    match x.caller.note(room, &note).await {
        Ok((Saved { listing, .. }, number)) => {
            let open = Action::Room(listing.id, number).button(&format!("Open room {number}"));
            x.tell(Reply::notice(&format!("Noted in room {number}: {note}")).about(&listing).buttons([open])).await
        }
        Err(error) => give_back(x, error, note).await,
    }
}

pub async fn edit(x: &Exchange, which: Which, room: Pick) -> Outcome {
    x.require_pictures()?;
    let Saved { listing, dungeon, .. } = x.caller.load_as_gm(x.caller.as_gm(&which).await?).await?;
    let number = room.in_dungeon(&dungeon)?;
    x.open_form(replies::edit_form(listing.id, number, &RoomText::of(&dungeon, number))).await
}

pub async fn save(x: &Exchange, id: DungeonId, number: RoomNumber, opened: Stamps, typed: RoomText) -> Outcome {
    let (saved, unsaved) = match x.caller.edit(id, number, opened, typed.clone()).await {
        Ok(done) => done,
        Err(error) => return give_back(x, error, [typed.name, typed.description, typed.notes].join("\n\n")).await,
    };
    let (causes, texts): (Vec<String>, Vec<String>) = unsaved.into_iter().unzip();
    show_changed(x, saved, number, |reply| match causes.join(". ") {
        causes if causes.is_empty() => reply.saying("Saved."),
        causes => reply
            .saying(&format!("{causes}, so yours was not saved. It is attached, and the rest was saved."))
            .returning(texts.join("\n\n")),
    })
    .await
}

pub async fn restock(x: &Exchange, room: Pick, function: Option<String>) -> Outcome {
    x.require_pictures()?;
    let (saved, number) = x.caller.restock(room, function).await?;
    show_changed(x, saved, number, |reply| reply.saying("Restocked.")).await
}

pub async fn undo(x: &Exchange, id: DungeonId, number: RoomNumber, restocks: u32) -> Outcome {
    x.require_pictures()?;
    let saved = x.caller.undo_restock(id, number, restocks).await?;
    show_changed(x, saved, number, |reply| reply.saying("The restock has been undone.")).await
}
