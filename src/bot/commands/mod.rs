//! The slash commands: each only names its options and hands them to a flow.

mod campaign;
mod dungeon;
mod room;
mod table;

use std::sync::Arc;

use serde_json::{Value, json};
use serenity::all::{InstallationContext, InteractionContext};
use strum::VariantArray;

use self::campaign::campaign;
use self::dungeon::{delete, dungeon, export, import, lookup, map, recall, rename, story};
use self::room::{add, edit, note, remove, restock, reveal, room, unreveal};
use self::table::{fight, hp, mark, move_token, recap, roll, wait, wander};
use super::exchange::Exchange;
use super::failure::Outcome;
use super::flows::campaigns;
use super::{App, Context, Error, replies};
use crate::content::Content;
use crate::generate::ANY;
use crate::model::dungeon::Layout;

pub fn all() -> Vec<poise::Command<Arc<App>, Error>> {
    let commands = [
        dungeon, room, recall, story, lookup, map, reveal, unreveal, note, edit, add, remove,
        restock, fight, hp, move_token, roll, mark, wait, wander, recap, export, import, rename,
        delete, campaign, help, forget_me,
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
    commands
        .into_iter()
        .map(|command| everywhere(command()))
        .collect()
}

/// What Discord is told of them. Themes and plots are content, so no type can list them for poise.
pub fn definitions(content: &Content) -> Value {
    let mut commands = json!(poise::builtins::create_application_commands(&all()));
    let or_any = |values: Vec<String>| {
        values
            .into_iter()
            .chain([ANY.to_owned()])
            .map(|value| json!({ "name": value, "value": value }))
            .collect()
    };
    let plots = content
        .plots
        .iter()
        .map(|(id, plot)| json!({ "name": format!("{id}: {}", plot.premise), "value": id }));
    let lists: [(&str, Value); 3] = [
        ("theme", or_any(content.themes.keys().cloned().collect())),
        (
            "layout",
            or_any(Layout::VARIANTS.iter().map(Layout::to_string).collect()),
        ),
        ("plot", plots.collect()),
    ];
    let all_options = commands
        .as_array_mut()
        .into_iter()
        .flatten()
        .filter_map(|command| command["options"].as_array_mut());
    for option in all_options.flatten() {
        if let Some((_, choices)) = lists.iter().find(|(name, _)| option["name"] == *name) {
            option["choices"] = choices.clone();
        }
    }
    commands
}

/// An exchange reports its own failures, so poise is never handed one.
async fn answer(
    ctx: Context<'_>,
    flow: impl AsyncFnOnce(&Exchange) -> Outcome,
) -> Result<(), Error> {
    let exchange = Exchange::of_command(ctx.data(), ctx.interaction);
    exchange.run(flow(&exchange)).await;
    Ok(())
}

/// How to use Lairwright
#[poise::command(slash_command)]
async fn help(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |exchange| exchange.tell(replies::help()).await).await
}

/// Erase everything that is stored about you
#[poise::command(slash_command, rename = "forget-me")]
async fn forget_me(ctx: Context<'_>) -> Result<(), Error> {
    answer(ctx, async |exchange| {
        campaigns::confirm_forget(exchange).await
    })
    .await
}
