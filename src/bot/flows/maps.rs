//! Showing a map, to whoever may see it.

use super::{delivery, reveals};
use crate::bot::choices::PostAs;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::replies::{self, Reply, Viewing};
use crate::bot::responder::Delivery;
use crate::export::{Audience, ExportError};
use crate::play::{Access, Loaded, Which};
use crate::render::Style;

pub async fn typed(
    exchange: &Exchange,
    which: Which,
    floor: Option<u8>,
    style: Style,
    post: Option<PostAs>,
) -> Outcome {
    let access = exchange.caller.access(&which).await?;
    match (&access, post, floor) {
        (Access::Gm(listing), Some(PostAs::PlayersView), _) => {
            if matches!(which, Which::Usual) && reveals::would_change_table(exchange, listing.id).await? {
                let why = format!(
                    "This channel has been playing another dungeon. To post {} instead, name it in the dungeon option.",
                    listing.name
                );
                return Err(Failure::refusal(why));
            }
            return reveals::progress(exchange, listing.id, floor, style).await;
        }
        // A mistake must be found before the answer is promised to the whole channel.
        (Access::Player { .. }, Some(_), Some(number)) => {
            let loaded = exchange.caller.load(access.clone()).await?;
            if matches!(loaded, Loaded::Player(view) if view.floor(number).is_none()) {
                return Err(ExportError::NothingRevealed.into());
            }
        }
        _ => {}
    }
    show(exchange, access, floor, style, Audience::Gm, delivery(post)).await
}

/// A player gets the players' view, whichever is asked for.
pub async fn show(
    exchange: &Exchange,
    access: Access,
    floor: Option<u8>,
    style: Style,
    audience: Audience,
    delivery: Delivery,
) -> Outcome {
    if let Access::Gm(listing) = &access
        && floor.is_some_and(|floor| !(1..=listing.floors).contains(&floor))
    {
        return Err(ExportError::NoSuchFloor(listing.floors.into()).into());
    }
    exchange.begin_picture(delivery).await?;
    let place = exchange.app.lanes.for_map_of(access.rooms()).enter().await?;
    let (id, limit) = (access.id(), exchange.size_limit);
    let loaded = exchange.caller.load(access).await?;
    let reply = place.run(move || match &loaded {
        Loaded::Gm(saved) => map_reply(
            &Viewing { id, view: &audience.view(&saved.dungeon), audience, listing: Some(&saved.listing) },
            floor,
            style,
            limit,
        ),
        Loaded::Player(view) => map_reply(&Viewing::for_players(id, view), floor, style, limit),
    });
    exchange.send(delivery, reply.await?).await
}

pub(super) fn map_reply(viewing: &Viewing, floor: Option<u8>, style: Style, limit: usize) -> Result<Reply, Failure> {
    let view = viewing.view;
    // The GM starts from the top; the players are on the deepest floor that they know.
    let usual = if viewing.audience == Audience::Gm { view.floors.first() } else { view.floors.last() };
    let floor = floor.map_or(usual, |number| view.floor(number)).ok_or(ExportError::NothingRevealed)?;
    Ok(replies::map(viewing, floor, style, limit))
}
