//! Showing a map, to whoever may see it.

use super::public_if;
use super::reveals::{self, MapLook};
use crate::bot::exchange::Exchange;
use crate::bot::failure::Outcome;
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply, ReplyContext, Viewing};
use crate::bot::responder::Delivery;
use crate::output::export::{Audience, ExportError};
use crate::output::render::Style;
use crate::play::{Deferred, DungeonId, DungeonQuery, Loaded, PostAs, Showing};
use crate::view::{View, ViewMode};

/// Answers `/map`.
pub async fn typed(
    exchange: &Exchange,
    which: DungeonQuery,
    floor: Option<u8>,
    style: Style,
    post: Option<PostAs>,
) -> Outcome {
    let showing = exchange.caller.map(&which, floor, post).await?;
    let look = MapLook { floor, style };
    show(
        exchange,
        showing,
        look,
        Audience::Gm,
        public_if(post.is_some()),
    )
    .await
}

/// Answers a button that shows a map.
pub async fn pressed(
    exchange: &Exchange,
    id: DungeonId,
    floor: Option<u8>,
    style: Style,
    audience: Audience,
) -> Outcome {
    let showing = exchange
        .caller
        .map(&DungeonQuery::Id(id), floor, None)
        .await?;
    // A button that names no floor is on some other kind of message, which should stay.
    let delivery = match floor {
        Some(_) => exchange.in_place(),
        None => Delivery::Private,
    };
    show(
        exchange,
        showing,
        MapLook { floor, style },
        audience,
        delivery,
    )
    .await
}

/// Draws and sends the map that `play` has allowed. `audience` is the view that a GM asked for.
async fn show(
    exchange: &Exchange,
    showing: Showing<Deferred<Loaded>>,
    look: MapLook,
    audience: Audience,
    delivery: Delivery,
) -> Outcome {
    let map = match showing {
        Showing::Own(map) => map,
        Showing::Reveal(outcome) => return reveals::answer(exchange, outcome, look).await,
    };
    exchange.begin(delivery).await?;
    let ticket = exchange.queue(Job::map_in(look.style, map.rooms)).await?;
    let id = map.dungeon;
    let turn = ticket.turn().await;
    let loaded = map.load().await?;
    let context = exchange.context();
    let reply = turn
        .run(move || draw(&context, id, &loaded, look, audience))
        .await?;
    exchange.send(delivery, reply).await
}

/// Returns the message with a map. A player has only the players' view, whatever `audience` is.
fn draw(
    context: &ReplyContext,
    id: DungeonId,
    loaded: &Loaded,
    look: MapLook,
    audience: Audience,
) -> Result<Reply, ExportError> {
    match loaded {
        Loaded::Gm(saved) => {
            let mode = match audience {
                Audience::Gm => ViewMode::Running(&saved.run),
                Audience::Players => ViewMode::Players(&saved.run),
            };
            let view = View::new(&context.content, &saved.dungeon, mode);
            let viewing = Viewing {
                id,
                view: &view,
                audience,
                listing: Some(&saved.listing),
            };
            replies::map(context, &viewing, look.floor, look.style)
        }
        Loaded::Player(view) => {
            let viewing = Viewing::for_players(id, view);
            replies::map(context, &viewing, look.floor, look.style)
        }
    }
}
