//! What the bot asks of Discord, and tells it, before it connects.

use anyhow::Context;
use reqwest::{Method, StatusCode};
use serenity::all::Permissions;

use super::discord::{Call, Discord};
use super::{RejectedToken, commands};
use crate::content::Content;

pub struct Registration {
    pub application: u64,
    pub gateway_url: String,
    /// As many as Discord recommends.
    pub shards: u32,
}

/// Checks the token and registers the commands.
pub async fn register(discord: &Discord, content: &Content) -> anyhow::Result<Registration> {
    let get = async |path: &str| match discord.send(Call::new(Method::GET, path.into())).await {
        Err(error) if error.status() == Some(StatusCode::UNAUTHORIZED) => Err(anyhow::Error::from(RejectedToken)),
        answer => answer.with_context(|| format!("cannot get {path} from Discord")),
    };
    let (application, gateway) = (get("/oauth2/applications/@me").await?, get("/gateway/bot").await?);
    let application =
        application["id"].as_str().and_then(|id| id.parse().ok()).context("Discord named no application")?;
    let (url, shards) = gateway["url"].as_str().zip(gateway["shards"].as_u64()).context("Discord named no gateway")?;

    let commands = commands::definitions(content);
    let call = Call::new(Method::PUT, format!("/applications/{application}/commands")).json(commands);
    discord.send(call).await.context("cannot register the commands")?;
    Ok(Registration { application, gateway_url: url.to_owned(), shards: shards.try_into()? })
}

impl Registration {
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
