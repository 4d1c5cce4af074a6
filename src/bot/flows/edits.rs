//! Changing a dungeon, and undoing that.

use itertools::Itertools;

use super::{reference, rooms};
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::replies::{self, Reply};
use crate::model::dungeon::{MAX_NAME, RoomNumber};
use crate::play::{
    Access, Alteration, DungeonId, DungeonQuery, EditId, Edited, Extent, FormHashes, PlayError,
    RoomQuery, RoomText, StoryText, Unsaved,
};
use crate::util::text;

/// A short report, with the way to the room and the way back.
fn report(
    words: &str,
    Edited {
        listing,
        room,
        undoable,
    }: &Edited,
) -> Reply {
    let open = room.map(|room| Action::Room(listing.id, room).button(&format!("Open room {room}")));
    let undo = undoable.map(|edit| Action::UndoEdit(listing.id, edit).button("Undo"));
    Reply::notice(words)
        .about(listing)
        .buttons(open.into_iter().chain(undo))
}

/// The card of the room that changed, finished by `finish`.
async fn show_changed(
    exchange: &Exchange,
    edited: Edited,
    finish: impl FnOnce(Reply) -> Reply,
) -> Outcome {
    match edited.room {
        Some(room) => {
            rooms::card(
                exchange,
                Access::Gm(edited.listing),
                room,
                0,
                exchange.in_place(),
                finish,
            )
            .await
        }
        None => {
            exchange
                .send(
                    exchange.in_place(),
                    finish(Reply::default()).about(&edited.listing),
                )
                .await
        }
    }
}

/// Reports a failure to save, and hands back what was typed.
pub(super) async fn give_back(exchange: &Exchange, error: PlayError, typed: String) -> Outcome {
    let failure = Failure::from(error);
    if typed.trim().is_empty() {
        return Err(failure);
    }
    failure.log();
    exchange.tell(failure.reply().returning(typed)).await
}

pub async fn rename(exchange: &Exchange, name: String) -> Outcome {
    let edited = exchange.caller.rename(&name).await?;
    exchange
        .tell(report(
            &format!("The dungeon is now called {}.", edited.listing.name),
            &edited,
        ))
        .await
}

pub async fn note(exchange: &Exchange, room: RoomQuery, note: String) -> Outcome {
    match exchange.caller.note(&room, &note).await {
        Ok(edited) => {
            let words = format!("Noted in room {}: {note}", edited.room.unwrap_or_default());
            exchange.tell(report(&words, &edited)).await
        }
        Err(error) => give_back(exchange, error, note).await,
    }
}

pub async fn edit(exchange: &Exchange, which: DungeonQuery, room: RoomQuery) -> Outcome {
    let (listing, number) = exchange.caller.own_room(&which, &room).await?;
    let saved = exchange
        .caller
        .load_as_gm(listing, Extent::Room(number))
        .await?;
    let room = saved
        .dungeon
        .room(number)
        .ok_or_else(|| Failure::refusal("That dungeon has just been deleted."))?;
    exchange
        .open_form(replies::edit_form(
            saved.listing.id,
            number,
            &RoomText::of(room),
        ))
        .await
}

pub async fn save(
    exchange: &Exchange,
    id: DungeonId,
    number: RoomNumber,
    opened: FormHashes,
    typed: [Option<String>; 3],
) -> Outcome {
    let (edited, unsaved) = match exchange
        .caller
        .reword(id, number, opened, typed.clone())
        .await
    {
        Ok(done) => done,
        Err(error) => {
            return give_back(exchange, error, typed.iter().flatten().join("\n\n")).await;
        }
    };
    show_changed(exchange, edited, |reply| as_saved(reply, unsaved)).await
}

fn as_saved(reply: Reply, unsaved: Vec<Unsaved>) -> Reply {
    let (causes, texts): (Vec<String>, Vec<String>) = unsaved
        .into_iter()
        .map(|field| (field.why, field.typed))
        .unzip();
    match causes.join(". ") {
        causes if causes.is_empty() => reply.saying("Saved."),
        causes => reply
            .saying(&format!(
                "{causes}, so yours was not saved. It is attached, and the rest was saved."
            ))
            .returning(texts.join("\n\n")),
    }
}

pub async fn edit_story(exchange: &Exchange, id: DungeonId) -> Outcome {
    let saved = exchange
        .caller
        .open_as_gm(&DungeonQuery::Id(id), Extent::Head)
        .await?;
    exchange
        .open_form(replies::story_form(id, &StoryText::of(&saved.dungeon)))
        .await
}

pub async fn save_story(
    exchange: &Exchange,
    id: DungeonId,
    opened: [u32; 3],
    typed: StoryText,
) -> Outcome {
    let (edited, unsaved) = match exchange.caller.retell(id, opened, typed.clone()).await {
        Ok(done) => done,
        Err(error) => {
            return give_back(
                exchange,
                error,
                typed.fields().into_iter().flatten().join("\n\n"),
            )
            .await;
        }
    };
    let undo = edited
        .undoable
        .map(|edit| Action::UndoEdit(id, edit).button("Undo"));
    let page = reference::story_page(exchange, DungeonQuery::Id(id), 0).await?;
    exchange
        .send(exchange.in_place(), as_saved(page.buttons(undo), unsaved))
        .await
}

pub async fn offer(exchange: &Exchange, id: DungeonId, number: RoomNumber) -> Outcome {
    let saved = exchange
        .caller
        .open_as_gm(&DungeonQuery::Id(id), Extent::around(number))
        .await?;
    let room = saved
        .dungeon
        .room(number)
        .ok_or_else(|| Failure::refusal("This dungeon has no such room."))?;
    exchange
        .send(
            exchange.in_place(),
            replies::changes(&exchange.context(), &saved, room),
        )
        .await
}

pub async fn alter(
    exchange: &Exchange,
    which: DungeonQuery,
    room: RoomQuery,
    alteration: Alteration,
) -> Outcome {
    // A handout is worth handing back.
    let typed = match &alteration {
        Alteration::Add(addition) if text::length(&addition.what) > MAX_NAME => {
            addition.what.clone()
        }
        _ => String::new(),
    };
    match exchange.caller.alter(&which, &room, alteration).await {
        Ok((edited, report)) => show_changed(exchange, edited, |reply| reply.saying(&report)).await,
        Err(error) => give_back(exchange, error, typed).await,
    }
}

pub async fn undo(exchange: &Exchange, id: DungeonId, edit: EditId) -> Outcome {
    show_undone(exchange, exchange.caller.undo(id, edit).await?).await
}

pub async fn undo_restock(
    exchange: &Exchange,
    id: DungeonId,
    number: RoomNumber,
    restocks: u32,
) -> Outcome {
    show_undone(
        exchange,
        exchange.caller.undo_restock(id, number, restocks).await?,
    )
    .await
}

async fn show_undone(exchange: &Exchange, edited: Edited) -> Outcome {
    show_changed(exchange, edited, |reply| {
        reply.saying("The change has been undone.")
    })
    .await
}
