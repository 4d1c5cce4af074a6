//! Making, recalling and deleting dungeons.

use super::{delivery, reveals};
use crate::bot::action::Action;
use crate::bot::choices::PostAs;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::replies::{self, Reply};
use crate::bot::responder::Delivery;
use crate::generate::{self, Request};
use crate::play::{Commission, DungeonId, Listing, PlayError, Which};
use crate::render::Style;
use crate::text;

pub async fn make(exchange: &Exchange, request: Request, campaign: Option<String>, post: Option<PostAs>) -> Outcome {
    let commission = exchange.caller.commission(request, campaign.as_deref()).await?;
    build(exchange, commission, delivery(post), post).await
}

pub async fn try_another(exchange: &Exchange, id: DungeonId) -> Outcome {
    let commission = exchange.caller.commission_another(id).await?;
    let delivery = if commission.replaces() { exchange.in_place() } else { Delivery::Private };
    build(exchange, commission, delivery, None).await
}

async fn build(exchange: &Exchange, commission: Commission, delivery: Delivery, post: Option<PostAs>) -> Outcome {
    exchange.begin_picture(delivery).await?;
    let (recipe, limit) = (commission.recipe.clone(), exchange.size_limit);
    let place = exchange.app.lanes.for_map_of(recipe.options.rooms * u16::from(recipe.options.floors)).enter().await?;
    let dungeon = place.run(move || generate::generate(&recipe)).await;
    let saved = exchange.caller.deliver(commission, dungeon).await?;
    if post == Some(PostAs::PlayersView) {
        drop(place);
        return reveals::progress(exchange, saved.listing.id, None, Style::default()).await;
    } else if post.is_some() {
        exchange.caller.keep(&saved.listing).await?;
    }
    exchange.send(delivery, place.run(move || replies::overview(&saved, 0, limit)).await).await
}

pub async fn recall(exchange: &Exchange, which: Which, post: Option<PostAs>) -> Outcome {
    exchange.require_pictures()?;
    match exchange.caller.recall(&which).await {
        Ok(listing) if post == Some(PostAs::PlayersView) => {
            reveals::progress(exchange, listing.id, None, Style::default()).await
        }
        Ok(listing) => overview(exchange, listing, 0, delivery(post)).await,
        // A menu would forget that the answer was to be posted.
        Err(PlayError::WhichDungeon(found)) if post.is_none() => {
            exchange.tell(Reply::notice("Several of your dungeons match. Which one?").recall_menu(&found)).await
        }
        Err(error) => Err(error.into()),
    }
}

pub async fn turn_page(exchange: &Exchange, id: DungeonId, page: usize) -> Outcome {
    overview(exchange, exchange.caller.as_gm(&Which::Id(id)).await?, page, exchange.in_place()).await
}

async fn overview(exchange: &Exchange, listing: Listing, page: usize, delivery: Delivery) -> Outcome {
    exchange.begin_picture(delivery).await?;
    let place = exchange.app.lanes.for_map_of(listing.rooms).enter().await?;
    let (saved, limit) = (exchange.caller.load_as_gm(listing).await?, exchange.size_limit);
    exchange.send(delivery, place.run(move || replies::overview(&saved, page, limit)).await).await
}

pub async fn wander(exchange: &Exchange, which: Which) -> Outcome {
    let saved = exchange.caller.open_as_gm(&which).await?;
    match saved.dungeon.wandering.len() {
        0 => Err(Failure::refusal("This dungeon was imported without a wandering-monster table.")),
        faces => exchange.tell(replies::wanderers(&saved, rand::random_range(0..faces))).await,
    }
}

pub async fn rename(exchange: &Exchange, name: String) -> Outcome {
    let listing = exchange.caller.rename(&name).await?;
    exchange.tell(Reply::notice(&format!("The dungeon is now called {}.", listing.name)).about(&listing)).await
}

pub async fn confirm_delete(exchange: &Exchange, which: Which) -> Outcome {
    let listing = exchange.caller.deletable(&which).await?;
    let question = format!(
        "Delete {} ({}), with its notes and reveals? This cannot be undone.",
        listing.name,
        text::counted(listing.rooms.into(), "room")
    );
    exchange
        .tell(Reply::notice(&question).about(&listing).buttons(Action::Delete(listing.id).confirmation("Delete")))
        .await
}

pub async fn delete(exchange: &Exchange, id: DungeonId) -> Outcome {
    let listing = exchange.caller.delete(id).await?;
    exchange
        .send(exchange.in_place(), Reply::notice(&format!("{} has been deleted.", listing.name)).about(&listing))
        .await
}
