//! Making, recalling and deleting dungeons.

use super::{delivery, reveals};
use crate::bot::action::Action;
use crate::bot::choices::PostAs;
use crate::bot::exchange::Exchange;
use crate::bot::failure::Outcome;
use crate::bot::lanes::Job;
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::generate::{self, DungeonRequest};
use crate::output::render::Style;
use crate::play::{DungeonId, DungeonQuery, Extent, Listing, NewDungeon, PlayError};
use crate::util::text;

pub async fn make(
    exchange: &Exchange,
    request: DungeonRequest,
    campaign: Option<String>,
    post: Option<PostAs>,
) -> Outcome {
    let new = exchange
        .caller
        .request(request, campaign.as_deref())
        .await?;
    build(exchange, new, delivery(post), post).await
}

pub async fn try_another(exchange: &Exchange, id: DungeonId) -> Outcome {
    let new = exchange.caller.request_another(id).await?;
    let delivery = if new.replaces() {
        exchange.in_place()
    } else {
        Delivery::Private
    };
    build(exchange, new, delivery, None).await
}

async fn build(
    exchange: &Exchange,
    new: NewDungeon,
    delivery: Delivery,
    post: Option<PostAs>,
) -> Outcome {
    exchange.begin(delivery).await?;
    let (recipe, content, context) = (new.recipe.clone(), new.content.clone(), exchange.context());
    let ticket = exchange
        .queue(Job::Map(
            recipe.options.rooms * u16::from(recipe.options.floors),
        ))
        .await?;
    let dungeon = ticket
        .run(move || generate::generate(&content, &recipe))
        .await;
    let saved = exchange.caller.save_new(new, dungeon).await?;
    if post == Some(PostAs::PlayersView) {
        drop(ticket);
        return reveals::progress(exchange, saved.listing.id, None, Style::default()).await;
    } else if post.is_some() {
        exchange.caller.keep(&saved.listing).await?;
    }
    exchange
        .send(
            delivery,
            ticket
                .run(move || replies::overview(&context, &saved, 0))
                .await,
        )
        .await
}

pub async fn recall(
    exchange: &Exchange,
    which: DungeonQuery,
    fresh: bool,
    post: Option<PostAs>,
) -> Outcome {
    match exchange.caller.recall(&which, fresh).await {
        Ok(listing) if post == Some(PostAs::PlayersView) => {
            reveals::progress(exchange, listing.id, None, Style::default()).await
        }
        Ok(listing) => overview(exchange, listing, 0, delivery(post)).await,
        // A menu would forget the other options.
        Err(PlayError::WhichDungeon(found)) if post.is_none() && !fresh => {
            exchange
                .tell(
                    Reply::notice("Several of your dungeons match. Which one?").recall_menu(&found),
                )
                .await
        }
        Err(error) => Err(error.into()),
    }
}

pub async fn turn_page(exchange: &Exchange, id: DungeonId, page: usize) -> Outcome {
    overview(
        exchange,
        exchange.caller.as_gm(&DungeonQuery::Id(id)).await?,
        page,
        exchange.in_place(),
    )
    .await
}

pub(super) async fn overview(
    exchange: &Exchange,
    listing: Listing,
    page: usize,
    delivery: Delivery,
) -> Outcome {
    exchange.begin(delivery).await?;
    let ticket = exchange.queue(Job::Map(listing.rooms)).await?;
    let (saved, context) = (
        exchange.caller.load_as_gm(listing, Extent::Whole).await?,
        exchange.context(),
    );
    exchange
        .send(
            delivery,
            ticket
                .run(move || replies::overview(&context, &saved, page))
                .await,
        )
        .await
}

pub async fn confirm_delete(exchange: &Exchange, which: DungeonQuery) -> Outcome {
    let listing = exchange.caller.deletable(&which).await?;
    let question = format!(
        "Delete {} ({}), with its notes and runs? This cannot be undone.",
        listing.name,
        text::counted(listing.rooms.into(), "room")
    );
    exchange
        .tell(
            Reply::notice(&question)
                .about(&listing)
                .buttons(Action::Delete(listing.id).confirmation("Delete")),
        )
        .await
}

pub async fn delete(exchange: &Exchange, id: DungeonId) -> Outcome {
    let listing = exchange.caller.delete(id).await?;
    exchange
        .send(
            exchange.in_place(),
            Reply::notice(&format!("{} has been deleted.", listing.name)).about(&listing),
        )
        .await
}
