//! What Discord offers while someone types an option.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use serenity::all::{AutocompleteChoice, CreateAutocompleteResponse, ResolvedValue};

use super::Context;
use super::action::{MENU_LENGTH, Offer};
use super::exchange::Exchange;
use crate::content::{self, FACTIONS};
use crate::play::{self, Caller, Campaign, Named, Pick, PlayError, Which};
use crate::text;

/// Suggestions cannot be deferred, so late ones are dropped.
const SUGGEST_WITHIN: Duration = Duration::from_secs(2);

/// A refusal, a fault, a panic and a delay all give an empty list, which is all that Discord can show.
async fn suggest(
    ctx: Context<'_>,
    find: impl AsyncFnOnce(Caller) -> Result<Vec<Offer>, PlayError>,
) -> CreateAutocompleteResponse {
    let finding = AssertUnwindSafe(find(Exchange::of_command(ctx.data(), ctx.interaction).caller)).catch_unwind();
    let offers = match tokio::time::timeout(SUGGEST_WITHIN, finding).await {
        Ok(Ok(Ok(offers))) => offers,
        _ => Vec::new(),
    };
    let choices = offers.into_iter().take(MENU_LENGTH).map(|offer| AutocompleteChoice::new(offer.label, offer.value));
    CreateAutocompleteResponse::new().set_choices(choices.collect())
}

/// What has been typed into another of the command's options.
fn other_option(ctx: Context<'_>, name: &str) -> Option<String> {
    ctx.args.iter().find_map(|option| match option.value {
        ResolvedValue::String(typed) if option.name == name => Some(typed.to_owned()),
        _ => None,
    })
}

fn containing(typed: &str, all: impl Iterator<Item = Offer>) -> Vec<Offer> {
    let typed = text::fold(typed);
    all.filter(|offer| text::fold(&offer.label).contains(&typed) || offer.value == typed).collect()
}

fn matching_rooms(rooms: &[Named], typed: &str) -> Vec<Offer> {
    play::matching(rooms, typed).into_iter().map(|room| Offer::room(room.number, &room.name)).collect()
}

/// The rooms that the caller may see, as GM or player.
pub async fn visible_rooms(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let which = other_option(ctx, "dungeon").into();
    suggest(ctx, async |caller| {
        let loaded = caller.load(caller.access(&which).await?).await?;
        Ok(matching_rooms(&loaded.rooms(), typed))
    })
    .await
}

/// The rooms of the caller's open dungeon.
pub async fn own_rooms(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let dungeon = caller.open_as_gm(&Which::Usual).await?.dungeon;
        Ok(matching_rooms(&Named::all_of(&dungeon), typed))
    })
    .await
}

pub async fn parts(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let room = Pick(other_option(ctx, "room").unwrap_or_default());
    suggest(ctx, async |caller| {
        let dungeon = caller.open_as_gm(&Which::Usual).await?.dungeon;
        let parts = dungeon.parts(room.in_dungeon(&dungeon)?);
        Ok(containing(typed, parts.iter().map(|part| Offer::new(&part.label, &part.id()))))
    })
    .await
}

pub async fn functions(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let functions = &content::theme(caller.as_gm(&Which::Usual).await?.options.theme).functions;
        Ok(containing(typed, functions.iter().map(|function| Offer::new(&function.id.replace('-', " "), &function.id))))
    })
    .await
}

pub async fn dungeons(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| Ok(caller.search(typed).await?.iter().map(Offer::dungeon).collect())).await
}

pub async fn campaigns(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let offer = |campaign: &Campaign| {
            let role = if campaign.owner == caller.user { "" } else { " (co-GM)" };
            Offer::new(&format!("{}{role}", campaign.name), &campaign.token())
        };
        Ok(containing(typed, caller.campaigns().await?.0.iter().map(offer)))
    })
    .await
}

/// Those that belong in the chosen theme come first.
pub async fn factions(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let theme = other_option(ctx, "theme").and_then(|name| name.parse().ok()).unwrap_or_default();
    let mut factions: Vec<_> = FACTIONS.iter().collect();
    factions.sort_by_key(|(_, faction)| (!faction.themes.contains(&theme), faction.levels));
    let offers = factions.into_iter().map(|(id, faction)| {
        let [from, to] = faction.levels;
        Offer::new(&format!("{} (levels {from}–{to})", faction.name), id)
    });
    let found = containing(typed, offers);
    suggest(ctx, async |_| Ok(found)).await
}
