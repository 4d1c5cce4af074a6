//! One interaction, from its arrival to its last message. Whatever a handler does, Discord gets
//! exactly one acknowledgement in time, and the user gets an answer.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use reqwest::Method;
use serde_json::{Value, json};
use serenity::all::{
    AuthorizingIntegrationOwner, CommandInteraction, ComponentInteraction, CreateModal, Message, MessageFlags,
    ModalInteraction, Permissions,
};
use tokio::sync::Mutex;

use super::App;
use super::discord::{Call, DiscordError};
use super::failure::{Failure, Outcome};
use super::replies::Reply;
use crate::play::{Caller, ChannelId, Post, UserId};

/// Discord allows three seconds. A handler that has said nothing by now is acknowledged for.
const ACKNOWLEDGE_WITHIN: Duration = Duration::from_millis(1000);
/// Short, so that a stalled acknowledgement can be sent again in time.
const ACKNOWLEDGEMENT_PATIENCE: Duration = Duration::from_millis(2000);
const EPHEMERAL: u64 = 1 << 6;
const ALREADY_ACKNOWLEDGED: i64 = 40060;
const UNKNOWN_MESSAGE: i64 = 10008;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Private,
    Public,
    /// In place of the message whose button was pressed.
    Update,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Phase {
    Fresh,
    /// Acknowledged, which fixed who will see the first message.
    Deferred(Delivery),
    Answered,
}

pub struct Exchange {
    pub app: Arc<App>,
    pub caller: Caller,
    /// The most bytes in one upload.
    pub size_limit: usize,
    id: u64,
    token: String,
    /// What the bot may do in a server's channel; nothing is withheld elsewhere.
    permissions: Option<Permissions>,
    /// The bot is in this channel itself, and not just installed on the user.
    is_present: bool,
    source_is_private: bool,
    phase: Mutex<Phase>,
}

/// serenity's three kinds of interaction share these fields, but no trait.
macro_rules! exchange {
    ($app:expr, $interaction:expr, $source:expr, $is_present:expr) => {
        Exchange {
            caller: Caller {
                store: $app.store.clone(),
                user: UserId($interaction.user.id.into()),
                channel: ChannelId($interaction.channel_id.into()),
                // An ordinary channel's parent is its category, which is no place to play.
                parent: $interaction
                    .channel
                    .as_ref()
                    .filter(|channel| matches!(u8::from(channel.kind), 10..=12))
                    .and_then(|thread| thread.parent_id)
                    .map(|id| ChannelId(id.into())),
            },
            app: Arc::clone($app),
            size_limit: $interaction.attachment_size_limit as usize,
            id: $interaction.id.get(),
            token: $interaction.token.clone(),
            permissions: $interaction.guild_id.and($interaction.app_permissions),
            is_present: $is_present,
            source_is_private: $source.is_some_and(|message: &Message| {
                message.flags.is_some_and(|flags| flags.contains(MessageFlags::EPHEMERAL))
            }),
            phase: Mutex::new(Phase::Fresh),
        }
    };
}

fn is_installed_here(owners: &[AuthorizingIntegrationOwner]) -> bool {
    owners.iter().any(|owner| matches!(owner, AuthorizingIntegrationOwner::GuildInstall(_)))
}

impl Exchange {
    pub fn of_command(app: &Arc<App>, command: &CommandInteraction) -> Self {
        exchange!(app, command, None, is_installed_here(&command.authorizing_integration_owners.0))
    }

    pub fn of_component(app: &Arc<App>, press: &ComponentInteraction) -> Self {
        exchange!(app, press, Some(&*press.message), is_installed_here(&press.authorizing_integration_owners.0))
    }

    pub fn of_form(app: &Arc<App>, form: &ModalInteraction) -> Self {
        exchange!(app, form, form.message.as_deref(), false)
    }

    /// Runs a handler under the rate limit and the acknowledgement deadline, and reports how it failed.
    pub async fn run(&self, handler: impl Future<Output = Outcome>) {
        let (started, _under_way) = (Instant::now(), self.app.under_way.token());
        let work = async {
            if self.app.rate_limit.check_key(&self.caller.user).is_err() {
                return Err(Failure::refusal(
                    "You are going faster than the bot allows one user. Wait a few seconds and try again.",
                ));
            }
            AssertUnwindSafe(handler).catch_unwind().await.unwrap_or(Err(Failure::Panicked))
        };
        let finished = tokio_util::sync::CancellationToken::new();
        let deadline = async {
            if finished.run_until_cancelled(tokio::time::sleep(ACKNOWLEDGE_WITHIN)).await.is_some() {
                // If this fails, so will the handler's own attempt, which is reported.
                _ = self.defer(Delivery::Private).await;
            }
        };
        let (outcome, ()) = tokio::join!(work.inspect(|_| finished.cancel()), deadline);

        let label =
            outcome.as_ref().err().map_or("answered", |failure| if failure.is_fault() { "failed" } else { "refused" });
        if let Err(failure) = outcome {
            failure.log();
            if let Err(error) = self.deliver(Delivery::Private, failure.reply()).await {
                tracing::warn!(%error, "the user could not be told");
            }
        }
        self.app.metrics.interactions.get_or_create(&[("outcome", label)]).inc();
        self.app.metrics.answer_seconds.observe(started.elapsed().as_secs_f64());
    }

    /// A private message is updated in place. A public one is left for everyone else, and answered privately.
    pub fn in_place(&self) -> Delivery {
        if self.source_is_private { Delivery::Update } else { Delivery::Private }
    }

    fn require(&self, needed: Permissions) -> Outcome {
        let missing =
            self.permissions.filter(|held| !held.administrator()).map_or(Permissions::empty(), |held| needed - held);
        if missing.is_empty() {
            return Ok(());
        }
        let names = crate::text::listed(missing.get_permission_names(), "and");
        Err(Failure::refusal(format!(
            "The bot needs the {names} permission in this channel. Ask a server admin to grant it, or use the bot in a DM."
        )))
    }

    /// Call before changing anything that the user would then not be shown.
    pub fn require_pictures(&self) -> Outcome {
        self.require(Permissions::ATTACH_FILES | Permissions::EMBED_LINKS)
    }

    /// Acknowledges, ahead of slow work that ends in a picture.
    pub async fn begin_picture(&self, delivery: Delivery) -> Outcome {
        self.require_pictures()?;
        Ok(self.defer(delivery).await?)
    }

    async fn callback(&self, body: Value) -> Result<(), DiscordError> {
        let call = Call::new(Method::POST, format!("/interactions/{}/{}/callback", self.id, self.token));
        match self.app.discord.send(call.json(body).patience(ACKNOWLEDGEMENT_PATIENCE)).await {
            // An attempt that seemed to fail got through after all.
            Err(error) if error.code() == Some(ALREADY_ACKNOWLEDGED) => Ok(()),
            other => other.map(drop),
        }
    }

    async fn defer(&self, delivery: Delivery) -> Result<(), DiscordError> {
        let mut phase = self.phase.lock().await;
        if *phase == Phase::Fresh {
            self.callback(match delivery {
                Delivery::Private => json!({ "type": 5, "data": { "flags": EPHEMERAL } }),
                Delivery::Public => json!({ "type": 5 }),
                Delivery::Update => json!({ "type": 6 }),
            })
            .await?;
            *phase = Phase::Deferred(delivery);
        }
        Ok(())
    }

    pub async fn open_form(&self, form: CreateModal) -> Outcome {
        let mut phase = self.phase.lock().await;
        if *phase != Phase::Fresh {
            return Err(Failure::refusal("The bot was too slow to open the form. Please try again."));
        }
        self.callback(json!({ "type": 9, "data": form })).await?;
        *phase = Phase::Answered;
        Ok(())
    }

    pub async fn send(&self, delivery: Delivery, reply: Reply) -> Outcome {
        self.post(delivery, reply).await.map(drop)
    }

    /// Gives the message if everyone can see it. If Discord made it private instead, tells the user.
    pub async fn post(&self, delivery: Delivery, reply: Reply) -> Result<Option<Post>, Failure> {
        self.require(reply.permissions())?;
        if let Some(file) = reply.files.iter().find(|file| file.bytes.len() > self.size_limit) {
            return Err(Failure::refusal(format!(
                "{} cannot be made small enough for this channel's upload limit. Try one floor at a time, or a DM with the bot.",
                file.name
            )));
        }
        let message = self.deliver(delivery, reply).await?;
        if delivery != Delivery::Public {
            return Ok(None);
        } else if message["flags"].as_u64().unwrap_or(0) & EPHEMERAL != 0 {
            let why = "Nobody else saw that: Discord kept it private, as you lack Use External Apps or Send Messages here. Ask an admin for those, or to add the bot to the server.";
            return self.deliver(Delivery::Private, Reply::notice(why)).await.map(|_| None).map_err(Failure::from);
        }
        let present = self.is_present && self.permissions.is_none_or(Permissions::view_channel);
        let post = |message| Post {
            message,
            channel: self.caller.channel,
            present,
            token: (!present).then(|| self.token.clone()),
        };
        Ok(message["id"].as_str().and_then(|id| id.parse().ok()).map(post))
    }

    /// Gives the message, unless it went as the acknowledgement itself.
    async fn deliver(&self, delivery: Delivery, reply: Reply) -> Result<Value, DiscordError> {
        // An upload may outlast the deadline, and only an edit says what became of a public message.
        if !reply.files.is_empty() || delivery == Delivery::Public {
            self.defer(delivery).await?;
        }
        let (mut body, files) = reply.into_request();
        let flags = if delivery == Delivery::Private { EPHEMERAL } else { 0 };
        let webhook = format!("/webhooks/{}/{}", self.app.id, self.token);
        let edit = || Call::new(Method::PATCH, format!("{webhook}/messages/@original"));
        let mut phase = self.phase.lock().await;
        let placeholder = match (*phase, delivery) {
            (Phase::Fresh, _) => {
                body["flags"] = flags.into();
                self.callback(json!({ "type": if delivery == Delivery::Update { 7 } else { 4 }, "data": body }))
                    .await?;
                *phase = Phase::Answered;
                return Ok(Value::Null);
            }
            (Phase::Deferred(promised), _)
                if promised == delivery || (promised, delivery) == (Delivery::Private, Delivery::Update) =>
            {
                let message = self.app.discord.send(edit().json(body).files(files)).await?;
                *phase = Phase::Answered;
                return Ok(message);
            }
            (Phase::Deferred(Delivery::Private), _) => Some("Posting it for the channel."),
            (Phase::Deferred(Delivery::Public), _) => Some("Nothing to show just now."),
            _ => None,
        };
        // The first follow-up would only fill the placeholder, with the placeholder's audience.
        if let Some(text) = placeholder {
            self.app.discord.send(edit().json(Reply::notice(text).into_request().0)).await?;
        }
        *phase = Phase::Answered;
        body["flags"] = if delivery == Delivery::Public { 0 } else { EPHEMERAL }.into();
        self.app.discord.send(Call::new(Method::POST, webhook).json(body).files(files)).await
    }

    /// Says whether the message is gone.
    pub async fn delete(&self, post: &Post) -> bool {
        let path = match &post.token {
            _ if post.present => format!("/channels/{}/messages/{}", post.channel.0, post.message),
            Some(token) => format!("/webhooks/{}/{token}/messages/{}", self.app.id, post.message),
            None => return false,
        };
        self.app
            .discord
            .send(Call::new(Method::DELETE, path))
            .await
            .err()
            .is_none_or(|error| error.code() == Some(UNKNOWN_MESSAGE))
    }
}
