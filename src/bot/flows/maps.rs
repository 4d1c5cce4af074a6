//! Showing a map, to whoever may see it.

use super::{delivery, reveals};
use crate::bot::choices::PostAs;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Viewing};
use crate::bot::responder::Delivery;
use crate::output::export::{Audience, ExportError};
use crate::output::render::Style;
use crate::play::{Access, DungeonQuery, Loaded, Showing};
use crate::view::{View, ViewMode};

pub async fn typed(
    exchange: &Exchange,
    which: DungeonQuery,
    floor: Option<u8>,
    style: Style,
    post: Option<PostAs>,
) -> Outcome {
    let access = exchange.caller.access(&which).await?;
    match (&access, post, floor) {
        (Access::Gm(listing), Some(PostAs::PlayersView), _) => {
            if matches!(which, DungeonQuery::Usual)
                && matches!(exchange.caller.showing().await?, Showing::Changes { open, .. } if open.id == listing.id)
            {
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
            let loaded = exchange.caller.load(access.clone(), None).await?;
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
    exchange.begin(delivery).await?;
    let ticket = exchange.queue(Job::Map(access.rooms())).await?;
    let (id, context) = (access.id(), exchange.context());
    let loaded = exchange.caller.load(access, None).await?;
    let reply = ticket.run(move || match &loaded {
        Loaded::Gm(saved) => {
            let mode = if audience == Audience::Gm {
                ViewMode::Running(&saved.run)
            } else {
                ViewMode::Players(&saved.run)
            };
            let view = View::new(&context.content, &saved.dungeon, mode);
            replies::map(
                &context,
                &Viewing {
                    id,
                    view: &view,
                    audience,
                    listing: Some(&saved.listing),
                },
                floor,
                style,
            )
        }
        Loaded::Player(view) => {
            replies::map(&context, &Viewing::for_players(id, view), floor, style)
        }
    });
    exchange.send(delivery, reply.await?).await
}
