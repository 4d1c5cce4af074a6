//! The slash commands: each only names its options and hands them to a flow.

use std::sync::Arc;

use serenity::all::{Attachment, InstallationContext, InteractionContext, User};

use super::exchange::Exchange;
use super::failure::Outcome;
use super::flows::{campaigns, dungeons, files, reveals, rooms};
use super::options::{self, Choice, PostAs, chosen};
use super::responder::Delivery;
use super::{App, Context, Error, replies};
use crate::dungeon::{Difficulty, Layout, Theme};
use crate::export::{Audience, Format};
use crate::generate::Request;
use crate::play::{Pick, UserId};
use crate::render::Style;

pub fn all() -> Vec<poise::Command<Arc<App>, Error>> {
    let commands = [
        dungeon, room, recall, map, reveal, unreveal, note, edit, restock, wander, export, import, rename, delete,
        campaign, help, forget_me,
    ];
    let everywhere = |command| poise::Command {
        install_context: Some(vec![InstallationContext::Guild, InstallationContext::User]),
        interaction_context: Some(vec![
            InteractionContext::Guild,
            InteractionContext::BotDm,
            InteractionContext::PrivateChannel,
        ]),
        ..command
    };
    commands.into_iter().map(|command| everywhere(command())).collect()
}

/// An exchange reports its own failures, so poise is never handed one.
async fn answer(ctx: Context<'_>, flow: impl AsyncFnOnce(&Exchange) -> Outcome) -> Result<(), Error> {
    let exchange = Exchange::of_command(ctx.data(), ctx.interaction);
    exchange.run(flow(&exchange)).await;
    Ok(())
}

/// Make a furnished dungeon, save it and open it
#[poise::command(slash_command)]
#[allow(clippy::too_many_arguments, reason = "poise takes one for each option")]
async fn dungeon(
    ctx: Context<'_>,
    #[description = "Rooms on each floor (default 12)"]
    #[min = 3]
    #[max = 120]
    rooms: Option<i64>,
    #[description = "What the place was built for (default lair)"] theme: Option<Choice<Theme>>,
    #[description = "How rooms are arranged (default halls)"] layout: Option<Choice<Layout>>,
    #[description = "Who lives there"]
    #[autocomplete = "options::factions"]
    faction: Option<String>,
    #[description = "The characters' level (default: the campaign's)"]
    #[rename = "party-level"]
    #[min = 1]
    #[max = 20]
    party_level: Option<i64>,
    #[description = "How many characters (default: the campaign's)"]
    #[rename = "party-size"]
    #[min = 1]
    #[max = 8]
    party_size: Option<i64>,
    #[description = "The hardest fight outside the goal room (default moderate)"] difficulty: Option<
        Choice<Difficulty>,
    >,
    #[description = "Floors, joined by stairs (default 1)"]
    #[min = 1]
    #[max = 5]
    floors: Option<i64>,
    #[description = "Any text: the same seed and options give the same dungeon"]
    #[max_length = 64]
    seed: Option<String>,
    #[description = "A name of your own"]
    #[max_length = 80]
    name: Option<String>,
    #[description = "The campaign to save it in (default: the open one)"]
    #[autocomplete = "options::campaigns"]
    campaign: Option<String>,
    #[description = "Post it for the channel instead of privately"] post: Option<Choice<PostAs>>,
) -> Result<(), Error> {
    let (theme, layout, difficulty) = (chosen(theme), chosen(layout), chosen(difficulty));
    let request = Request { rooms, floors, theme, layout, faction, party_level, party_size, difficulty, seed, name };
    answer(ctx, async |x| dungeons::make(x, request, campaign, chosen(post)).await).await
}

/// Show one room: all that it takes to run it
#[poise::command(slash_command)]
async fn room(
    ctx: Context<'_>,
    #[description = "Its number or name"]
    #[autocomplete = "options::visible_rooms"]
    room: String,
    #[description = "Another of your dungeons"]
    #[autocomplete = "options::dungeons"]
    dungeon: Option<String>,
    #[description = "Post it for the channel instead of privately"] post: Option<Choice<PostAs>>,
) -> Result<(), Error> {
    answer(ctx, async |x| rooms::show(x, dungeon.into(), Pick(room), chosen(post)).await).await
}

/// Open a saved dungeon, as it was left
#[poise::command(slash_command)]
async fn recall(
    ctx: Context<'_>,
    #[description = "Its name, campaign or seed (default: the open one)"]
    #[autocomplete = "options::dungeons"]
    dungeon: Option<String>,
    #[description = "Post it for the channel instead of privately"] post: Option<Choice<PostAs>>,
) -> Result<(), Error> {
    answer(ctx, async |x| dungeons::recall(x, dungeon.into(), chosen(post)).await).await
}

/// Show the map: all of it for a GM, what is explored for a player
#[poise::command(slash_command)]
async fn map(
    ctx: Context<'_>,
    #[description = "Which floor"]
    #[min = 1]
    #[max = 5]
    floor: Option<u8>,
    #[description = "In colour, or black on white"] style: Option<Choice<Style>>,
    #[description = "Another of your dungeons"]
    #[autocomplete = "options::dungeons"]
    dungeon: Option<String>,
    #[description = "Post it for the channel instead of privately"] post: Option<Choice<PostAs>>,
) -> Result<(), Error> {
    answer(ctx, async |x| {
        dungeons::typed_map(x, dungeon.into(), floor, chosen(style).unwrap_or_default(), chosen(post)).await
    })
    .await
}

/// Show the whole channel a room, as the players see it
#[poise::command(slash_command)]
async fn reveal(
    ctx: Context<'_>,
    #[description = "Its number or name"]
    #[autocomplete = "options::own_rooms"]
    room: String,
    #[description = "One trap, secret door or passage of it instead"]
    #[autocomplete = "options::parts"]
    part: Option<String>,
) -> Result<(), Error> {
    answer(ctx, async |x| reveals::typed(x, Pick(room), part).await).await
}

/// Take a reveal back
#[poise::command(slash_command)]
async fn unreveal(
    ctx: Context<'_>,
    #[description = "Its number or name"]
    #[autocomplete = "options::own_rooms"]
    room: String,
    #[description = "One trap, secret door or passage of it instead"]
    #[autocomplete = "options::parts"]
    part: Option<String>,
) -> Result<(), Error> {
    answer(ctx, async |x| reveals::take_back(x, Pick(room), part).await).await
}

/// Add a GM's note to a room
#[poise::command(slash_command)]
async fn note(
    ctx: Context<'_>,
    #[description = "Its number or name"]
    #[autocomplete = "options::own_rooms"]
    room: String,
    #[description = "The note, which players never see"]
    #[max_length = 4000]
    text: String,
) -> Result<(), Error> {
    answer(ctx, async |x| rooms::note(x, Pick(room), text).await).await
}

/// Change a room's name, read-aloud text and notes
#[poise::command(slash_command)]
async fn edit(
    ctx: Context<'_>,
    #[description = "Its number or name"]
    #[autocomplete = "options::own_rooms"]
    room: String,
) -> Result<(), Error> {
    answer(ctx, async |x| rooms::edit(x, None.into(), Pick(room)).await).await
}

/// Roll new contents for one room
#[poise::command(slash_command)]
async fn restock(
    ctx: Context<'_>,
    #[description = "Its number or name"]
    #[autocomplete = "options::own_rooms"]
    room: String,
    #[description = "What it should be used for (default: the same)"]
    #[autocomplete = "options::functions"]
    function: Option<String>,
) -> Result<(), Error> {
    answer(ctx, async |x| rooms::restock(x, Pick(room), function).await).await
}

/// Roll on the dungeon's wandering-monster table
#[poise::command(slash_command)]
async fn wander(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |x| dungeons::wander(x, None.into()).await).await
}

/// Get the open dungeon as a file
#[poise::command(slash_command)]
async fn export(
    ctx: Context<'_>,
    #[description = "The kind of file"] format: Choice<Format>,
    #[description = "In colour, or black on white"] style: Option<Choice<Style>>,
    #[description = "One floor (default: all)"]
    #[min = 1]
    #[max = 5]
    floor: Option<u8>,
    #[description = "Everything, or just what is revealed (default gm)"] view: Option<Choice<Audience>>,
) -> Result<(), Error> {
    let choices =
        files::Choices { style: chosen(style).unwrap_or_default(), floor, audience: chosen(view).unwrap_or_default() };
    answer(ctx, async |x| files::export(x, None.into(), format.0, choices).await).await
}

/// Bring a JSON export back in as a new dungeon
#[poise::command(slash_command)]
async fn import(
    ctx: Context<'_>,
    #[description = "A file from /export format:json"] file: Attachment,
) -> Result<(), Error> {
    answer(ctx, async |x| files::import(x, file).await).await
}

/// Rename the open dungeon
#[poise::command(slash_command)]
async fn rename(
    ctx: Context<'_>,
    #[description = "Its new name"]
    #[max_length = 80]
    name: String,
) -> Result<(), Error> {
    answer(ctx, async |x| dungeons::rename(x, name).await).await
}

/// Delete a saved dungeon
#[poise::command(slash_command)]
async fn delete(
    ctx: Context<'_>,
    #[description = "Its name, campaign or seed"]
    #[autocomplete = "options::dungeons"]
    dungeon: String,
) -> Result<(), Error> {
    answer(ctx, async |x| dungeons::confirm_delete(x, Some(dungeon).into()).await).await
}

/// How to use Lairwright
#[poise::command(slash_command)]
async fn help(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |x| x.tell(replies::help()).await).await
}

/// Erase everything that is stored about you
#[poise::command(slash_command, rename = "forget-me")]
async fn forget_me(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::confirm_forget(x).await).await
}

/// Keep dungeons in campaigns, and share them with co-GMs
#[poise::command(
    slash_command,
    subcommands(
        "create",
        "switch",
        "list",
        "show",
        "rename_campaign",
        "party",
        "add_gm",
        "remove_gm",
        "delete_campaign"
    )
)]
async fn campaign(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::list(x).await).await
}

/// Start a campaign and open it
#[poise::command(slash_command)]
async fn create(
    ctx: Context<'_>,
    #[description = "Its name"]
    #[max_length = 80]
    name: String,
) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::create(x, name).await).await
}

/// Open one of your campaigns in this channel
#[poise::command(slash_command, rename = "use")]
async fn switch(
    ctx: Context<'_>,
    #[description = "Its name"]
    #[autocomplete = "options::campaigns"]
    name: String,
) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::switch(x, name).await).await
}

/// List your campaigns
#[poise::command(slash_command)]
async fn list(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::list(x).await).await
}

/// List the open campaign's dungeons
#[poise::command(slash_command)]
async fn show(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::show(x, None, 0, Delivery::Private).await).await
}

/// Rename the open campaign
#[poise::command(slash_command, rename = "rename")]
async fn rename_campaign(
    ctx: Context<'_>,
    #[description = "Its new name"]
    #[max_length = 80]
    name: String,
) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::rename(x, name).await).await
}

/// Set the party that new dungeons are made for
#[poise::command(slash_command)]
async fn party(
    ctx: Context<'_>,
    #[description = "The characters' level"]
    #[min = 1]
    #[max = 20]
    level: Option<i64>,
    #[description = "How many characters"]
    #[min = 1]
    #[max = 8]
    size: Option<i64>,
) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::set_party(x, level, size).await).await
}

/// Invite someone to be a co-GM of the open campaign
#[poise::command(slash_command, rename = "add-gm")]
async fn add_gm(ctx: Context<'_>, #[description = "They will see all its secrets"] user: User) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::invite(x, user).await).await
}

/// Remove a co-GM from the open campaign, or leave it
#[poise::command(slash_command, rename = "remove-gm")]
async fn remove_gm(ctx: Context<'_>, #[description = "The co-GM, or yourself"] user: User) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::remove_gm(x, UserId(user.id.into())).await).await
}

/// Delete a campaign and all its dungeons
#[poise::command(slash_command, rename = "delete")]
async fn delete_campaign(
    ctx: Context<'_>,
    #[description = "Its name"]
    #[autocomplete = "options::campaigns"]
    name: String,
) -> Result<(), Error> {
    answer(ctx, async |x| campaigns::confirm_delete(x, name).await).await
}
