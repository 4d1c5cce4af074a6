//! Making, recalling, mapping and deleting dungeons.

use super::{delivery, reveals};
use crate::bot::action::Action;
use crate::bot::exchange::Exchange;
use crate::bot::failure::{Failure, Outcome};
use crate::bot::options::PostAs;
use crate::bot::replies::{self, Reply, Viewing};
use crate::bot::responder::Delivery;
use crate::dungeon::view::View;
use crate::export::{Audience, ExportError};
use crate::generate::{self, Request};
use crate::play::{Access, Commission, DungeonId, Listing, Loaded, PlayError, Which};
use crate::render::Style;
use crate::text;

pub async fn make(x: &Exchange, request: Request, campaign: Option<String>, post: Option<PostAs>) -> Outcome {
    let commission = x.caller.commission(request, campaign.as_deref()).await?;
    build(x, commission, delivery(post), post).await
}

pub async fn try_another(x: &Exchange, id: DungeonId) -> Outcome {
    let commission = x.caller.commission_another(id).await?;
    let delivery = if commission.replaces() { x.in_place() } else { Delivery::Private };
    build(x, commission, delivery, None).await
}

async fn build(x: &Exchange, commission: Commission, delivery: Delivery, post: Option<PostAs>) -> Outcome {
    x.begin_picture(delivery).await?;
    let (recipe, limit) = (commission.recipe.clone(), x.size_limit);
    let place = x.app.lanes.for_map_of(recipe.options.rooms * u16::from(recipe.options.floors)).enter().await?;
    let dungeon = place.run(move || generate::generate(&recipe)).await;
    let saved = x.caller.deliver(commission, dungeon).await?;
    if post == Some(PostAs::PlayersView) {
        drop(place);
        return reveals::progress(x, saved.listing.id, None, Style::default()).await;
    } else if post.is_some() {
        x.caller.keep(&saved.listing).await?;
    }
    x.send(delivery, place.run(move || replies::overview(&saved, 0, limit)).await).await
}

pub async fn recall(x: &Exchange, which: Which, post: Option<PostAs>) -> Outcome {
    x.require_pictures()?;
    match x.caller.recall(&which).await {
        Ok(listing) if post == Some(PostAs::PlayersView) => {
            reveals::progress(x, listing.id, None, Style::default()).await
        }
        Ok(listing) => overview(x, listing, 0, delivery(post)).await,
        Err(PlayError::WhichDungeon(found)) => {
            let menu = Action::Recall.menu("Recall a dungeon", found.iter().map(replies::dungeon_choice));
            x.tell(Reply::notice("Several of your dungeons match. Which one?").menu(menu)).await
        }
        Err(error) => Err(error.into()),
    }
}

pub async fn turn_page(x: &Exchange, id: DungeonId, page: usize) -> Outcome {
    overview(x, x.caller.as_gm(&Which::Id(id)).await?, page, x.in_place()).await
}

async fn overview(x: &Exchange, listing: Listing, page: usize, delivery: Delivery) -> Outcome {
    x.begin_picture(delivery).await?;
    let place = x.app.lanes.for_map_of(listing.rooms).enter().await?;
    let (saved, limit) = (x.caller.load_as_gm(listing).await?, x.size_limit);
    x.send(delivery, place.run(move || replies::overview(&saved, page, limit)).await).await
}

pub async fn typed_map(x: &Exchange, which: Which, floor: Option<u8>, style: Style, post: Option<PostAs>) -> Outcome {
    let access = x.caller.access(&which).await?;
    match (&access, post, floor) {
        (Access::Gm(listing), Some(PostAs::PlayersView), _) => {
            if matches!(which, Which::Usual) && reveals::would_change_table(x, listing.id).await? {
                let why = format!(
                    "This channel has been playing another dungeon. To post {} instead, name it in the dungeon option.",
                    listing.name
                );
                return Err(Failure::refusal(why));
            }
            return reveals::progress(x, listing.id, floor, style).await;
        }
        // A mistake must be found before the answer is promised to the whole channel.
        (Access::Player { .. }, Some(_), Some(number)) => {
            if matches!(x.caller.load(access.clone()).await?, Loaded::Player(view) if view.floor(number).is_none()) {
                return Err(ExportError::NothingRevealed.into());
            }
        }
        _ => {}
    }
    map(x, access, floor, style, Audience::Gm, delivery(post)).await
}

/// A player gets the players' view, whichever is asked for.
pub async fn map(
    x: &Exchange,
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
    x.begin_picture(delivery).await?;
    let place = x.app.lanes.for_map_of(access.rooms()).enter().await?;
    let (id, limit) = (access.id(), x.size_limit);
    let loaded = x.caller.load(access).await?;
    let reply = place.run(move || match &loaded {
        Loaded::Gm(saved) => map_reply(
            &Viewing { id, view: &audience.view(&saved.dungeon), audience, listing: Some(&saved.listing) },
            floor,
            style,
            limit,
        ),
        Loaded::Player(view) => {
            map_reply(&Viewing { id, view, audience: Audience::Players, listing: None }, floor, style, limit)
        }
    });
    x.send(delivery, reply.await?).await
}

pub(super) fn map_reply(viewing: &Viewing, floor: Option<u8>, style: Style, limit: usize) -> Result<Reply, Failure> {
    let view: &View = viewing.view;
    // The GM starts from the top; the players are on the deepest floor that they know.
    let usual = if viewing.audience == Audience::Gm { view.floors.first() } else { view.floors.last() };
    let floor = floor.map_or(usual, |number| view.floor(number)).ok_or(ExportError::NothingRevealed)?;
    Ok(replies::map(viewing, floor, style, limit))
}

pub async fn wander(x: &Exchange, which: Which) -> Outcome {
    let saved = x.caller.load_as_gm(x.caller.as_gm(&which).await?).await?;
    match saved.dungeon.wandering.len() {
        0 => Err(Failure::refusal("This dungeon was imported without a wandering-monster table.")),
        faces => x.tell(replies::wanderers(&saved, rand::random_range(0..faces))).await,
    }
}

pub async fn rename(x: &Exchange, name: String) -> Outcome {
    let listing = x.caller.rename(&name).await?;
    x.tell(Reply::notice(&format!("The dungeon is now called {}.", listing.name)).about(&listing)).await
}

pub async fn confirm_delete(x: &Exchange, which: Which) -> Outcome {
    let listing = x.caller.deletable(&which).await?;
    let question = format!(
        "Delete {} ({}), with its notes and reveals? This cannot be undone.",
        listing.name,
        text::counted(listing.rooms.into(), "room")
    );
    x.tell(Reply::notice(&question).about(&listing).buttons(Action::Delete(listing.id).confirmation("Delete"))).await
}

pub async fn delete(x: &Exchange, id: DungeonId) -> Outcome {
    let listing = x.caller.delete(id).await?;
    x.send(x.in_place(), Reply::notice(&format!("{} has been deleted.", listing.name)).about(&listing)).await
}
