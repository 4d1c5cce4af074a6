//! Commands about one room.

use super::answer;
use crate::bot::choices::{Choice, PostAs, chosen};
use crate::bot::flows::{edits, reveals, rooms};
use crate::bot::{Context, Error, suggestions};
use crate::play::{Pick, Which};

/// Show one room: all that it takes to run it
#[poise::command(slash_command)]
pub async fn room(
    ctx: Context<'_>,
    #[description = "Its number or name"]
    #[autocomplete = "suggestions::visible_rooms"]
    room: String,
    #[description = "Another of your dungeons"]
    #[autocomplete = "suggestions::dungeons"]
    dungeon: Option<String>,
    #[description = "Post it for the channel instead of privately"] post: Option<Choice<PostAs>>,
) -> Result<(), Error> {
    answer(ctx, async |exchange| rooms::show(exchange, dungeon.into(), Pick(room), chosen(post)).await).await
}

/// Show the whole channel a room, as the players see it
#[poise::command(slash_command)]
pub async fn reveal(
    ctx: Context<'_>,
    #[description = "Its number or name, or all"]
    #[autocomplete = "suggestions::own_rooms_or_all"]
    room: String,
    #[description = "One thing in it instead: its creatures, a clue, a trap, a door, its treasure"]
    #[autocomplete = "suggestions::parts"]
    part: Option<String>,
) -> Result<(), Error> {
    answer(ctx, async |exchange| reveals::typed(exchange, Pick(room), part).await).await
}

/// Take a reveal back
#[poise::command(slash_command)]
pub async fn unreveal(
    ctx: Context<'_>,
    #[description = "Its number or name, or all"]
    #[autocomplete = "suggestions::own_rooms_or_all"]
    room: String,
    #[description = "One thing in it instead: its creatures, a clue, a trap, a door, its treasure"]
    #[autocomplete = "suggestions::parts"]
    part: Option<String>,
) -> Result<(), Error> {
    answer(ctx, async |exchange| reveals::take_back(exchange, Pick(room), part).await).await
}

/// Add a GM's note to a room
#[poise::command(slash_command)]
pub async fn note(
    ctx: Context<'_>,
    #[description = "Its number or name"]
    #[autocomplete = "suggestions::own_rooms"]
    room: String,
    #[description = "The note, which players never see"]
    #[max_length = 4000]
    text: String,
) -> Result<(), Error> {
    answer(ctx, async |exchange| edits::note(exchange, Pick(room), text).await).await
}

/// Change a room's name, read-aloud text and notes
#[poise::command(slash_command)]
pub async fn edit(
    ctx: Context<'_>,
    #[description = "Its number or name"]
    #[autocomplete = "suggestions::own_rooms"]
    room: String,
) -> Result<(), Error> {
    answer(ctx, async |exchange| edits::edit(exchange, Which::Usual, Pick(room)).await).await
}

/// Roll new contents for one room
#[poise::command(slash_command)]
pub async fn restock(
    ctx: Context<'_>,
    #[description = "Its number or name"]
    #[autocomplete = "suggestions::own_rooms"]
    room: String,
    #[description = "What it should be used for (default: the same)"]
    #[autocomplete = "suggestions::functions"]
    function: Option<String>,
) -> Result<(), Error> {
    answer(ctx, async |exchange| edits::restock(exchange, Pick(room), function).await).await
}
