//! Posting for the players, and taking it back.

use serenity::all::ButtonStyle;

use super::maps::map_reply;
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::replies::{self, Reply, Viewing};
use crate::bot::responder::{self, Delivery};
use crate::play::{DungeonId, Hidden, Listing, Pick, Revealed, Showing, pick_part};
use crate::render::Style;

/// A typed reveal could be meant for either of two dungeons, and a wrong guess cannot be unseen.
pub async fn typed(exchange: &Exchange, room: Pick, part: Option<String>) -> Outcome {
    let (open, table_name, own_table) = match exchange.caller.showing().await? {
        Showing::Same(open) => return reveal(exchange, open.id, room, part).await,
        Showing::Changes { open, table_name, own_table } => (open, table_name, own_table),
    };
    let offer = async |listing: Listing| {
        let saved = exchange.caller.load_as_gm(listing).await?;
        let number = room.in_dungeon(&saved.dungeon)?;
        let part = part.as_deref().map(|typed| pick_part(&saved.dungeon, number, typed)).transpose()?;
        let action = Action::Reveal(saved.listing.id, number, part.map(|part| part.id()));
        Ok::<_, Failure>(action.button(&format!("Room {number} of {}", saved.listing.name)).style(ButtonStyle::Primary))
    };
    let mut offers = vec![offer(open.clone()).await];
    if let Some(table) = own_table {
        offers.insert(0, offer(*table).await);
    }
    if offers.iter().all(Result::is_err) {
        return offers.swap_remove(0).map(drop);
    }
    let question = format!(
        "This channel has been playing {table_name}, but your open dungeon is {}. Which do you mean?",
        open.name
    );
    let buttons = offers.into_iter().flatten().chain([Action::Cancel.button("Cancel")]);
    exchange.tell(Reply::notice(&question).about(&open).buttons(buttons)).await
}

/// Whether posting this dungeon, which the GM did not name, would take the table from another.
pub async fn would_change_table(exchange: &Exchange, id: DungeonId) -> Result<bool, Failure> {
    Ok(matches!(exchange.caller.showing().await?, Showing::Changes { open, .. } if open.id == id))
}

pub async fn reveal(exchange: &Exchange, id: DungeonId, room: Pick, part: Option<String>) -> Outcome {
    exchange.require_pictures()?;
    post(exchange, exchange.caller.reveal(id, room, part).await?).await
}

async fn post(exchange: &Exchange, revealed: Revealed) -> Outcome {
    exchange.begin_picture(Delivery::Public).await?;
    let (place, limit) =
        (exchange.app.lanes.for_map_of(revealed.view.rooms().count()).enter().await?, exchange.size_limit);
    let (reply, Revealed { id, room, part, .. }) =
        place.run(move || (replies::reveal(&revealed, limit), revealed)).await;
    match exchange.post(Delivery::Public, reply).await {
        Ok(Some(post)) => Ok(exchange.caller.record_post(id, room, part.as_ref(), &post).await?),
        unseen => {
            unseen.err().inspect(Failure::log);
            Err(Failure::refusal(format!(
                "That did not reach the channel, but room {room} counts as revealed, so players can open it with \
                 /room. Reveal it again, or take it back with /unreveal."
            )))
        }
    }
}

/// Posts the map explored so far, or reveals the entrance if there is none.
pub async fn progress(exchange: &Exchange, id: DungeonId, floor: Option<u8>, style: Style) -> Outcome {
    exchange.require_pictures()?;
    let (view, entrance) = exchange.caller.show_progress(id, floor).await?;
    if let Some(room) = entrance {
        return post(exchange, Revealed { id, view, room, part: None }).await;
    }
    exchange.begin_picture(Delivery::Public).await?;
    let (place, limit) = (exchange.app.lanes.for_map_of(view.rooms().count()).enter().await?, exchange.size_limit);
    let reply = place.run(move || map_reply(&Viewing::for_players(id, &view), floor, style, limit));
    exchange.send(Delivery::Public, reply.await?).await
}

pub async fn take_back(exchange: &Exchange, room: Pick, part: Option<String>) -> Outcome {
    let Hidden { listing, room, part, posts } = exchange.caller.unreveal(room, part).await?;
    let what = part.map_or_else(|| format!("Room {room}"), |part| format!("Room {room}'s \"{}\"", part.label));
    let mut all_gone = true;
    for post in &posts {
        all_gone &= responder::delete(&exchange.app, post).await;
    }
    let fate = match (posts.is_empty(), all_gone) {
        (true, _) => "There was no post of it to delete.",
        (false, true) => "Its post has been deleted, though maps posted since then still show it.",
        (false, false) => "Discord would not let the bot delete its post: delete that by hand.",
    };
    exchange.tell(Reply::notice(&format!("{what} is hidden from the players again. {fate}")).about(&listing)).await
}
