//! Posting for the players, and taking it back.

use serenity::all::ButtonStyle;

use super::dungeons::map_reply;
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::replies::{self, Reply, Viewing};
use crate::bot::responder::{self, Delivery};
use crate::export::Audience;
use crate::play::{DungeonId, Listing, Pick, Revealed, Showing, pick_part};
use crate::render::Style;

/// A typed reveal could be meant for either of two dungeons, and a wrong guess cannot be unseen.
pub async fn typed(x: &Exchange, room: Pick, part: Option<String>) -> Outcome {
    let (open, table_name, own_table) = match x.caller.showing().await? {
        Showing::Same(open) => return reveal(x, open.id, room, part).await,
        Showing::Changes { open, table_name, own_table } => (open, table_name, own_table),
    };
    let offer = async |listing: Listing| {
        let saved = x.caller.load_as_gm(listing).await?;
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
    x.tell(Reply::notice(&question).about(&open).buttons(buttons)).await
}

/// Whether posting this dungeon, which the GM did not name, would take the table from another.
pub async fn would_change_table(x: &Exchange, id: DungeonId) -> Result<bool, Failure> {
    Ok(matches!(x.caller.showing().await?, Showing::Changes { open, .. } if open.id == id))
}

pub async fn reveal(x: &Exchange, id: DungeonId, room: Pick, part: Option<String>) -> Outcome {
    x.require_pictures()?;
    post(x, x.caller.reveal(id, room, part).await?).await
}

async fn post(x: &Exchange, revealed: Revealed) -> Outcome {
    x.begin_picture(Delivery::Public).await?;
    let (place, limit) = (x.app.lanes.for_map_of(revealed.view.rooms().count()).enter().await?, x.size_limit);
    let (reply, Revealed { id, room, part, .. }) =
        place.run(move || (replies::reveal(&revealed, limit), revealed)).await;
    match x.post(Delivery::Public, reply).await {
        Ok(Some(post)) => Ok(x.caller.record_post(id, room, part.as_ref(), &post).await?),
        unseen => {
            unseen.err().inspect(Failure::log);
            Err(Failure::refusal(format!(
                "That did not reach the channel, but room {room} counts as revealed, so players can open it with /room. Reveal it again, or take it back with /unreveal."
            )))
        }
    }
}

/// Posts the map explored so far, or reveals the entrance if there is none.
pub async fn progress(x: &Exchange, id: DungeonId, floor: Option<u8>, style: Style) -> Outcome {
    x.require_pictures()?;
    let (view, entrance) = x.caller.show_progress(id, floor).await?;
    if let Some(room) = entrance {
        return post(x, Revealed { id, view, room, part: None }).await;
    }
    x.begin_picture(Delivery::Public).await?;
    let (place, limit) = (x.app.lanes.for_map_of(view.rooms().count()).enter().await?, x.size_limit);
    let reply = place.run(move || {
        map_reply(&Viewing { id, view: &view, audience: Audience::Players, listing: None }, floor, style, limit)
    });
    x.send(Delivery::Public, reply.await?).await
}

pub async fn take_back(x: &Exchange, room: Pick, part: Option<String>) -> Outcome {
    let (listing, what, posts) = x.caller.unreveal(room, part).await?;
    let mut all_gone = true;
    for post in &posts {
        all_gone &= responder::delete(&x.app, post).await;
    }
    let fate = match (posts.is_empty(), all_gone) {
        (true, _) => "There was no post of it to delete.",
        (false, true) => "Its post has been deleted, though maps posted since then still show it.",
        (false, false) => "Discord would not let the bot delete its post: delete that by hand.",
    };
    x.tell(Reply::notice(&format!("{what} is hidden from the players again. {fate}")).about(&listing)).await
}
