//! What the bot asks of Discord, and tells it, before it connects.

use std::time::Duration;

use anyhow::Context;
use reqwest::{Method, StatusCode};
use serde_json::Value;
use serenity::all::Permissions;

use super::discord::{Call, Discord, DiscordError};
use super::{RejectedToken, commands};
use crate::content::Content;

const ENTRY_POINT_LEFT_OUT: i64 = 50240;
/// The kind of command that launches an app's Activity.
const ENTRY_POINT: u64 = 4;

pub struct Registration {
    pub application: u64,
    pub gateway_url: String,
    /// As many as Discord recommends.
    pub shards: u32,
    /// If the day's sessions are used up, how long until there are more.
    session_wait: Option<Duration>,
}

/// Checks the token and registers the commands.
pub async fn register(discord: &Discord, content: &Content) -> anyhow::Result<Registration> {
    let get = async |path: &str| match discord.send(Call::new(Method::GET, path.into())).await {
        Err(error) if error.status() == Some(StatusCode::UNAUTHORIZED) => {
            Err(anyhow::Error::from(RejectedToken))
        }
        answer => answer.with_context(|| format!("cannot get {path} from Discord")),
    };
    let (application, gateway) = (
        get("/oauth2/applications/@me").await?,
        get("/gateway/bot").await?,
    );
    let application = application["id"]
        .as_str()
        .and_then(|id| id.parse().ok())
        .context("Discord named no application")?;
    let (url, shards) = gateway["url"]
        .as_str()
        .zip(gateway["shards"].as_u64())
        .context("Discord named no gateway")?;

    let limit = &gateway["session_start_limit"];
    let is_used_up = limit["remaining"]
        .as_u64()
        .is_some_and(|remaining| remaining < shards);
    let session_wait = limit["reset_after"]
        .as_u64()
        .filter(|_| is_used_up)
        .map(Duration::from_millis);

    overwrite_commands(discord, application, commands::definitions(content))
        .await
        .context("cannot register the commands")?;
    Ok(Registration {
        application,
        gateway_url: url.to_owned(),
        shards: shards.try_into()?,
        session_wait,
    })
}

/// An app with Activities has a command of Discord's making, which an overwrite must keep.
async fn overwrite_commands(
    discord: &Discord,
    application: u64,
    commands: Value,
) -> Result<Value, DiscordError> {
    let call = |method| Call::new(method, format!("/applications/{application}/commands"));
    match discord.send(call(Method::PUT).json(commands.clone())).await {
        Err(error) if error.code() == Some(ENTRY_POINT_LEFT_OUT) => {
            let present = discord.send(call(Method::GET)).await?;
            let kept = present
                .as_array()
                .into_iter()
                .flatten()
                .filter(|command| command["type"] == ENTRY_POINT);
            let all = commands.as_array().into_iter().flatten().chain(kept);
            discord
                .send(call(Method::PUT).json(all.cloned().collect()))
                .await
        }
        answer => answer,
    }
}

impl Registration {
    /// Discord resets the token of a bot that starts more sessions than it may.
    pub async fn wait_for_sessions(&self) {
        if let Some(wait) = self.session_wait {
            tracing::warn!(
                seconds = wait.as_secs(),
                "Discord's daily limit of sessions is used up; waiting for more"
            );
            tokio::time::sleep(wait).await;
        }
    }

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
