//! Options with fixed choices, and suggestions for the ones without.

use std::str::FromStr;
use std::time::Duration;

use poise::{SlashArgError, SlashArgument};
use serenity::all::{
    AutocompleteChoice, CommandInteraction, CommandOptionType, CreateAutocompleteResponse, CreateCommandOption,
    ResolvedValue,
};
use strum::VariantArray;

use super::Context;
use super::action::MENU_LENGTH;
use super::exchange::Exchange;
use crate::content::{self, FACTIONS};
use crate::dungeon::options::choices;
use crate::play::{self, Caller, Named, Pick, PlayError, Which};
use crate::text;

/// Suggestions cannot be deferred, so late ones are dropped.
const SUGGEST_WITHIN: Duration = Duration::from_secs(2);

choices! {
    /// What to post for the whole channel.
    PostAs { #[default] PlayersView, WithSpoilers }
}

/// One of an enum's values, by its name.
pub struct Choice<T>(pub T);

pub fn chosen<T>(choice: Option<Choice<T>>) -> Option<T> {
    choice.map(|Choice(value)| value)
}

#[poise::async_trait]
impl<T: VariantArray + FromStr + Copy + Into<&'static str>> SlashArgument for Choice<T> {
    async fn extract(
        _: &serenity::all::Context,
        _: &CommandInteraction,
        value: &ResolvedValue<'_>,
    ) -> Result<Self, SlashArgError> {
        let parsed = if let ResolvedValue::String(name) = value { text::slug(name).parse().ok() } else { None };
        parsed.map(Self).ok_or(SlashArgError::new_command_structure_mismatch("not one of the choices"))
    }

    fn create(option: CreateCommandOption) -> CreateCommandOption {
        T::VARIANTS.iter().fold(option.kind(CommandOptionType::String), |option, &value| {
            option.add_string_choice(value.into(), value.into())
        })
    }
}

/// Labels and values.
type Suggestions = Result<Vec<(String, String)>, PlayError>;

async fn suggest(ctx: Context<'_>, find: impl AsyncFnOnce(Caller) -> Suggestions) -> CreateAutocompleteResponse {
    let found =
        tokio::time::timeout(SUGGEST_WITHIN, find(Exchange::of_command(ctx.data(), ctx.interaction).caller)).await;
    let choice =
        |(label, value): (String, String)| AutocompleteChoice::new(text::clip(&text::tidy_line(&label), 100), value);
    CreateAutocompleteResponse::new()
        .set_choices(found.into_iter().flatten().flatten().take(MENU_LENGTH).map(choice).collect())
}

/// What has been typed into another of the command's options.
fn other_option(ctx: Context<'_>, name: &str) -> Option<String> {
    ctx.args.iter().find_map(|option| match option.value {
        ResolvedValue::String(typed) if option.name == name => Some(typed.to_owned()),
        _ => None,
    })
}

fn containing(typed: &str, all: impl Iterator<Item = (String, String)>) -> Vec<(String, String)> {
    let typed = text::fold(typed);
    all.filter(|(label, value)| text::fold(label).contains(&typed) || *value == typed).collect()
}

fn room_choices(rooms: &[Named], typed: &str) -> Vec<(String, String)> {
    play::matching(rooms, typed).into_iter().map(|room| (room.label(), room.number.to_string())).collect()
}

async fn open_dungeon(caller: &Caller) -> Result<crate::dungeon::Dungeon, PlayError> {
    Ok(caller.load_as_gm(caller.as_gm(&Which::Usual).await?).await?.dungeon)
}

/// The rooms that the caller may see, as GM or player.
pub async fn visible_rooms(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let which = other_option(ctx, "dungeon").into();
    suggest(ctx, async |caller| Ok(room_choices(&caller.load(caller.access(&which).await?).await?.rooms(), typed)))
        .await
}

/// The rooms of the caller's open dungeon.
pub async fn own_rooms(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| Ok(room_choices(&Named::all_of(&open_dungeon(&caller).await?), typed))).await
}

pub async fn parts(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let room = Pick(other_option(ctx, "room").unwrap_or_default());
    suggest(ctx, async |caller| {
        let dungeon = open_dungeon(&caller).await?;
        Ok(containing(
            typed,
            dungeon.parts(room.in_dungeon(&dungeon)?).into_iter().map(|part| (part.label.clone(), part.id())),
        ))
    })
    .await
}

pub async fn functions(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let functions = &content::theme(caller.as_gm(&Which::Usual).await?.options.theme).functions;
        Ok(containing(typed, functions.iter().map(|function| (function.id.replace('-', " "), function.id.clone()))))
    })
    .await
}

pub async fn dungeons(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| Ok(caller.search(typed).await?.iter().map(super::replies::dungeon_choice).collect()))
        .await
}

pub async fn campaigns(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    suggest(ctx, async |caller| {
        let label = |campaign: &play::Campaign| {
            format!("{}{}", campaign.name, if campaign.owner == caller.user { "" } else { " (co-GM)" })
        };
        Ok(containing(typed, caller.campaigns().await?.0.iter().map(|campaign| (label(campaign), campaign.token()))))
    })
    .await
}

/// Those that belong in the chosen theme come first.
pub async fn factions(ctx: Context<'_>, typed: &str) -> CreateAutocompleteResponse {
    let theme = other_option(ctx, "theme").and_then(|name| name.parse().ok()).unwrap_or_default();
    let mut factions: Vec<_> = FACTIONS.iter().collect();
    factions.sort_by_key(|(_, faction)| (!faction.themes.contains(&theme), faction.levels));
    let labelled = factions.into_iter().map(|(id, faction)| {
        (format!("{} (levels {}–{})", faction.name, faction.levels[0], faction.levels[1]), id.clone())
    });
    let found = containing(typed, labelled);
    suggest(ctx, async |_| Ok(found)).await
}
