//! What Discord offers while someone types an option.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use itertools::Itertools;
use serenity::all::{AutocompleteChoice, CreateAutocompleteResponse, ResolvedValue};

use super::Context;
use super::action::{MENU_LENGTH, MenuEntry};
use super::exchange::Exchange;
use super::flows::reference;
use crate::model::dungeon::Dungeon;
use crate::model::run;
use crate::output::key;
use crate::play::{Access, Caller, Campaign, DungeonQuery, FightAccess, PlayError, RoomQuery};
use crate::util::grouping::grouped;
use crate::util::text;
use crate::{edit, generate};

/// Suggestions cannot be deferred, so late ones are dropped.
const SUGGEST_WITHIN: Duration = Duration::from_secs(2);

const LONGEST_VALUE: usize = 100;

/// A refusal, a fault, a panic and a delay all give an empty list, which is all that Discord can show.
async fn suggest(
    ctx: Context<'_>,
    find: impl AsyncFnOnce(Caller) -> Result<Vec<MenuEntry>, PlayError>,
) -> CreateAutocompleteResponse {
    let finding = AssertUnwindSafe(find(
        Exchange::of_command(ctx.data(), ctx.interaction).caller,
    ))
    .catch_unwind();
    let offers = match tokio::time::timeout(SUGGEST_WITHIN, finding).await {
        Ok(Ok(Ok(offers))) => offers,
        _ => Vec::new(),
    };
    let choices = offers
        .into_iter()
        .take(MENU_LENGTH)
        .map(|offer| AutocompleteChoice::new(offer.label, offer.value));
    CreateAutocompleteResponse::new().set_choices(choices.collect())
}

/// What has been typed into another of the command's options.
fn other_option(ctx: Context<'_>, name: &str) -> Option<String> {
    ctx.args.iter().find_map(|option| match option.value {
        ResolvedValue::String(typed) if option.name == name => Some(typed.to_owned()),
        _ => None,
    })
}

fn containing(typed: &str, all: impl Iterator<Item = MenuEntry>) -> Vec<MenuEntry> {
    let typed = text::fold(typed);
    all.filter(|offer| text::fold(&offer.label).contains(&typed) || offer.value == typed)
        .collect()
}

async fn matching_rooms(
    caller: &Caller,
    access: Access,
    typed: &str,
) -> Result<Vec<MenuEntry>, PlayError> {
    let rooms = caller.suggest_rooms(&access, typed).await?;
    Ok(rooms
        .iter()
        .map(|room| MenuEntry::room(room.number, &room.name))
        .collect())
}

/// The rooms that the caller may see, as GM or player.
pub async fn visible_rooms(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let which = other_option(ctx, "dungeon").into();
    suggest(ctx, async |caller| {
        matching_rooms(&caller, caller.access(&which).await?, typed).await
    })
    .await
}

/// The rooms of the caller's open dungeon.
pub async fn own_rooms(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        matching_rooms(
            &caller,
            Access::Gm(caller.as_gm(&DungeonQuery::Usual).await?),
            typed,
        )
        .await
    })
    .await
}

pub async fn own_rooms_or_all(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let mut offers = matching_rooms(
            &caller,
            Access::Gm(caller.as_gm(&DungeonQuery::Usual).await?),
            typed,
        )
        .await?;
        if RoomQuery::ALL.starts_with(&text::fold(typed)) {
            offers.truncate(MENU_LENGTH - 1);
            offers.push(MenuEntry::new(RoomQuery::ALL_LABEL, &RoomQuery::ALL));
        }
        Ok(offers)
    })
    .await
}

pub async fn parts(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let room = RoomQuery(other_option(ctx, "room").unwrap_or_default());
    suggest(ctx, async |caller| {
        let (saved, room, _) = caller.open_part(&DungeonQuery::Usual, &room, None).await?;
        let parts = run::parts(&saved.dungeon, room);
        Ok(containing(
            typed,
            parts
                .iter()
                .map(|part| MenuEntry::new(&part.label, &part.token)),
        ))
    })
    .await
}

pub async fn functions(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let functions = &caller
            .content
            .theme(&caller.as_gm(&DungeonQuery::Usual).await?.options)
            .functions;
        Ok(containing(
            typed,
            functions
                .iter()
                .map(|function| MenuEntry::new(&function.id.replace('-', " "), &function.id)),
        ))
    })
    .await
}

pub async fn dungeons(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        Ok(caller
            .search(typed)
            .await?
            .iter()
            .map(MenuEntry::dungeon)
            .collect())
    })
    .await
}

pub async fn campaigns(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let offer =
            |campaign: &Campaign| MenuEntry::new(&campaign.label(caller.user), &campaign.token());
        Ok(containing(
            typed,
            caller.campaigns().await?.0.iter().map(offer),
        ))
    })
    .await
}

/// Those that belong in the chosen theme come first.
pub async fn factions(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let content = &ctx.data().content;
    let theme = other_option(ctx, "theme").unwrap_or_else(|| content.common.usual_theme.clone());
    let mut factions: Vec<_> = content.factions.iter().collect();
    factions.sort_by_key(|(_, faction)| (!faction.themes.include(&theme), faction.levels));
    let offers = factions.into_iter().map(|(id, faction)| {
        let [from, to] = faction.levels;
        MenuEntry::new(&format!("{} (levels {from}–{to})", faction.name), id)
    });
    let like = generate::factions_like(content, typed);
    let (wanted, mut found) = (text::fold(typed), Vec::from_iter(offers));
    found.retain(|offer| {
        text::fold(&offer.label).contains(&wanted) || like.iter().any(|(id, _)| **id == offer.value)
    });
    suggest(ctx, async |_| Ok(found)).await
}

pub async fn rules(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let (content, dungeon) = reference::own_rules(&caller).await?;
        Ok(as_offers(key::names_like(&content, &dungeon, typed)))
    })
    .await
}

/// Each label is its value too.
fn as_offers(labels: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<MenuEntry> {
    labels
        .into_iter()
        .take(MENU_LENGTH)
        .map(|label| MenuEntry::new(label.as_ref(), &label.as_ref()))
        .collect()
}

pub async fn monsters(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let (content, nothing) = (caller.own_content().await?, Dungeon::default());
        Ok(as_offers(
            key::names_like(&content, &nothing, typed)
                .into_iter()
                .filter(|name| content.bestiary.contains_key(*name)),
        ))
    })
    .await
}

pub async fn additions(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let (content, dungeon) = reference::own_rules(&caller).await?;
        Ok(as_offers(edit::additions_like(&content, &dungeon, typed)))
    })
    .await
}

/// What is in the room that the command names.
pub async fn contents(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let room = RoomQuery(other_option(ctx, "room").unwrap_or_default());
    suggest(ctx, async |caller| {
        let (saved, number, _) = caller.open_part(&DungeonQuery::Usual, &room, None).await?;
        let labels = saved
            .dungeon
            .room(number)
            .map(|room| edit::labels(&caller.content, &saved.dungeon, room));
        Ok(containing(
            typed,
            labels
                .iter()
                .flatten()
                .map(|label| MenuEntry::new(label, label)),
        ))
    })
    .await
}

/// Each label is its value too, and a player is offered only their own.
pub async fn tokens(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    if other_option(ctx, "room").is_some() {
        return contents(ctx, typed).await;
    }
    suggest(ctx, async |caller| {
        let FightAccess { row, listing } = caller.fight(None).await?;
        let own = row.fight.fighters.iter().filter(|fighter| {
            !fighter.is_down() && (listing.is_some() || fighter.player == Some(caller.user.0))
        });
        Ok(containing(
            typed,
            own.map(|fighter| MenuEntry::new(&fighter.label, &fighter.label)),
        ))
    })
    .await
}

/// Each creature, and each kind together.
pub async fn foes(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let fight_access = caller.fight(None).await?;
        fight_access.as_gm()?;
        let standing = fight_access
            .row
            .fight
            .fighters
            .iter()
            .filter(|fighter| fighter.foe.is_some() && !fighter.is_down());
        let labels: Vec<&String> = standing.map(|fighter| &fighter.label).collect();
        let kinds = grouped(&labels, |label| label.chars().next())
            .into_iter()
            .filter(|same| same.len() > 1)
            .map(|same| same.iter().join(", "));
        let all = labels
            .iter()
            .map(ToString::to_string)
            .chain(kinds.filter(|group| group.len() <= LONGEST_VALUE));
        Ok(containing(
            typed,
            all.map(|tokens| MenuEntry::new(&tokens, &tokens)),
        ))
    })
    .await
}
