//! What the bot asks of Discord, and tells it, before it connects.

use std::time::Duration;

use anyhow::{Context, bail};
use reqwest::{Method, StatusCode};
use serde_json::Value;
use serenity::all::Permissions;

use super::discord::{Call, Discord, DiscordError};
use super::{RejectedToken, commands};
use crate::content::Content;

/// Discord's error code for a list of commands that lacks the app's entry point.
const ENTRY_POINT_LEFT_OUT: i64 = 50240;
/// The kind of command that launches an app's Activity.
const ENTRY_POINT: u64 = 4;

/// What Discord has told the bot about itself and how to connect.
pub struct Registration {
    pub application: u64,
    /// The commands as Discord has registered them, each with its id.
    pub commands: Value,
    pub gateway_url: String,
    /// As many as Discord recommends.
    pub shards: u32,
    /// If the day's sessions are used up, how long until there are more.
    session_wait: Option<Duration>,
}

/// Checks the bot's token, asks Discord how to connect, and registers the slash commands.
pub async fn register(discord: &Discord, content: &Content) -> anyhow::Result<Registration> {
    let about_app = get(discord, "/oauth2/applications/@me").await?;
    let gateway = get(discord, "/gateway/bot").await?;
    let application = about_app["id"].as_str().and_then(|id| id.parse().ok());
    let application = application.context("Discord named no application")?;
    let (Some(url), Some(shards)) = (gateway["url"].as_str(), gateway["shards"].as_u64()) else {
        bail!("Discord named no gateway");
    };

    let session_limit = &gateway["session_start_limit"];
    let mut session_wait = None;
    if let Some(remaining) = session_limit["remaining"].as_u64()
        && remaining < shards
    {
        session_wait = session_limit["reset_after"]
            .as_u64()
            .map(Duration::from_millis);
    }

    let commands = overwrite_commands(discord, application, commands::definitions(content))
        .await
        .context("cannot register the commands")?;
    Ok(Registration {
        application,
        commands,
        gateway_url: url.to_owned(),
        shards: shards.try_into()?,
        session_wait,
    })
}

/// Fetches some JSON from Discord. If the token is refused, the error is a [`RejectedToken`].
async fn get(discord: &Discord, path: &str) -> anyhow::Result<Value> {
    match discord.send(Call::new(Method::GET, path.into())).await {
        Err(error) if error.status() == Some(StatusCode::UNAUTHORIZED) => Err(RejectedToken.into()),
        answer => answer.with_context(|| format!("cannot get {path} from Discord")),
    }
}

/// Replaces all of the application's commands with `commands`, a JSON list.
///
/// An app with Activities has an entry point, a command of Discord's own making. Discord refuses a
/// list that lacks it, so the list is then sent again with that command added.
async fn overwrite_commands(
    discord: &Discord,
    application: u64,
    commands: Value,
) -> Result<Value, DiscordError> {
    let call = |method| Call::new(method, format!("/applications/{application}/commands"));
    let answer = discord.send(call(Method::PUT).json(commands.clone())).await;
    let error_code = answer.as_ref().err().and_then(DiscordError::code);
    if error_code != Some(ENTRY_POINT_LEFT_OUT) {
        return answer;
    }

    let registered = discord.send(call(Method::GET)).await?;
    let mut all_commands = commands.as_array().cloned().unwrap_or_default();
    for command in registered.as_array().into_iter().flatten() {
        if command["type"] == ENTRY_POINT {
            all_commands.push(command.clone());
        }
    }
    discord
        .send(call(Method::PUT).json(all_commands.into()))
        .await
}

impl Registration {
    /// Waits until the bot may connect, if it has used up the day's sessions. Discord resets the
    /// token of a bot that starts more than it may.
    pub async fn wait_for_sessions(&self) {
        if let Some(wait) = self.session_wait {
            tracing::warn!(
                seconds = wait.as_secs(),
                "Discord's daily limit of sessions is used up; waiting for more"
            );
            tokio::time::sleep(wait).await;
        }
    }

    /// Returns the link that adds the bot to a server, with only the permissions that it needs.
    pub fn invite_link(&self) -> String {
        let needed = Permissions::VIEW_CHANNEL
            | Permissions::SEND_MESSAGES
            | Permissions::EMBED_LINKS
            | Permissions::ATTACH_FILES;
        format!(
            "https://discord.com/oauth2/authorize?client_id={}&scope=bot+applications.commands&permissions={}",
            self.application,
            needed.bits()
        )
    }
}
