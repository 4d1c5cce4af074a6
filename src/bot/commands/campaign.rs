//! `/campaign` and its subcommands.

use serenity::all::User;

use super::answer;
use crate::bot::flows::{campaigns, monsters};
use crate::bot::{Context, Error, suggestions};
use crate::play::UserId;

/// Keep dungeons in campaigns, and share them with co-GMs
#[poise::command(
    slash_command,
    subcommands(
        "create",
        "switch",
        "list",
        "show",
        "rename",
        "party",
        "own_monsters",
        "add_gm",
        "remove_gm",
        "delete"
    )
)]
pub async fn campaign(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |exchange| campaigns::list(exchange).await).await
}

/// Start a campaign and open it
#[poise::command(slash_command)]
async fn create(
    ctx: Context<'_>,
    #[description = "Its name"]
    #[max_length = 80]
    name: String,
) -> Result<(), Error> {
    answer(ctx, async |exchange| {
        campaigns::create(exchange, name).await
    })
    .await
}

/// Open one of your campaigns in this channel
#[poise::command(slash_command, rename = "use")]
async fn switch(
    ctx: Context<'_>,
    #[description = "Its name"]
    #[autocomplete = "suggestions::campaigns"]
    name: String,
) -> Result<(), Error> {
    answer(ctx, async |exchange| {
        campaigns::switch(exchange, name).await
    })
    .await
}

/// List your campaigns
#[poise::command(slash_command)]
async fn list(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |exchange| campaigns::list(exchange).await).await
}

/// List the open campaign's dungeons
#[poise::command(slash_command)]
async fn show(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |exchange| {
        campaigns::show(exchange, None, 0).await
    })
    .await
}

/// Rename the open campaign
#[poise::command(slash_command)]
async fn rename(
    ctx: Context<'_>,
    #[description = "Its new name"]
    #[max_length = 80]
    name: String,
) -> Result<(), Error> {
    answer(ctx, async |exchange| {
        campaigns::rename(exchange, name).await
    })
    .await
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
    answer(ctx, async |exchange| {
        campaigns::set_party(exchange, level, size).await
    })
    .await
}

/// List the open campaign's own monsters, paste one, or remove one
#[poise::command(slash_command, rename = "monsters")]
async fn own_monsters(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |exchange| {
        monsters::list(exchange, None, 0).await
    })
    .await
}

/// Invite someone to be a co-GM of the open campaign
#[poise::command(slash_command, rename = "add-gm")]
async fn add_gm(
    ctx: Context<'_>,
    #[description = "They will see all its secrets"] user: User,
) -> Result<(), Error> {
    answer(ctx, async |exchange| {
        campaigns::invite(exchange, user).await
    })
    .await
}

/// Remove a co-GM from the open campaign, or leave it
#[poise::command(slash_command, rename = "remove-gm")]
async fn remove_gm(
    ctx: Context<'_>,
    #[description = "The co-GM, or yourself"] user: User,
) -> Result<(), Error> {
    answer(ctx, async |exchange| {
        campaigns::remove_gm(exchange, UserId(user.id.into())).await
    })
    .await
}

/// Delete a campaign and all its dungeons
#[poise::command(slash_command)]
async fn delete(
    ctx: Context<'_>,
    #[description = "Its name"]
    #[autocomplete = "suggestions::campaigns"]
    name: String,
) -> Result<(), Error> {
    answer(ctx, async |exchange| {
        campaigns::confirm_delete(exchange, name).await
    })
    .await
}
