//! One interaction, from its arrival to its last message. Whatever a handler does, Discord gets an
//! acknowledgement in time, and the user gets an answer.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use serenity::all::{
    AuthorizingIntegrationOwner, ChannelType, CommandInteraction, ComponentInteraction,
    CreateModal, InteractionContext, Message, MessageFlags, ModalInteraction, PartialChannel,
    Permissions,
};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::App;
use super::action::Action;
use super::failure::{Failure, Outcome};
use super::lanes::{Job, Ticket};
use super::replies::{Reply, ReplyContext};
use super::responder::{Delivery, Responder};
use crate::play::{Caller, Channel, ChannelId, Post, UserId};

/// Discord allows three seconds. A handler that has said nothing by now is acknowledged for.
const ACKNOWLEDGE_WITHIN: Duration = Duration::from_secs(1);

/// Work is not begun when less than this is left of the life of its token.
const TIME_TO_FINISH: Duration = Duration::from_mins(1);

pub struct Exchange {
    pub app: Arc<App>,
    pub caller: Caller,
    /// The most bytes in one upload.
    pub size_limit: usize,
    responder: Responder,
    /// For the log: the name of the command, or the kind of button or form.
    asked: String,
    /// What the bot may do in a server's channel; nothing is withheld elsewhere.
    permissions: Option<Permissions>,
    /// The bot is in this channel itself, and not just installed on the user.
    is_present: bool,
    source_is_private: bool,
    /// The id of the message whose button was pressed.
    pub source: Option<i64>,
}

/// serenity's three kinds of interaction share these fields, but no trait.
macro_rules! exchange {
    ($app:expr, $interaction:expr, $asked:expr, $source:expr, $is_present:expr, $context:expr) => {
        Exchange {
            caller: Caller {
                store: $app.store.clone(),
                user: UserId($interaction.user.id.into()),
                content: Arc::clone(&$app.content),
                channel: channel(
                    ChannelId($interaction.channel_id.into()),
                    $interaction.channel.as_ref(),
                    $context,
                ),
            },
            app: Arc::clone($app),
            size_limit: $interaction.attachment_size_limit as usize,
            responder: Responder::new($app, $interaction.id, &$interaction.token),
            permissions: $interaction.guild_id.and($interaction.app_permissions),
            asked: $asked,
            is_present: $is_present,
            source: $source.map(|message: &Message| message.id.into()),
            source_is_private: $source.is_some_and(|message: &Message| {
                message
                    .flags
                    .is_some_and(|flags| flags.contains(MessageFlags::EPHEMERAL))
            }),
        }
    };
}

fn is_installed_here(owners: &[AuthorizingIntegrationOwner]) -> bool {
    owners
        .iter()
        .any(|owner| matches!(owner, AuthorizingIntegrationOwner::GuildInstall(_)))
}

/// An ordinary channel's parent is its category, which is no place to play.
fn channel(
    id: ChannelId,
    details: Option<&PartialChannel>,
    context: Option<InteractionContext>,
) -> Channel {
    use ChannelType::{NewsThread, PrivateThread, PublicThread};
    match details.map(|details| (details.kind, details.parent_id)) {
        Some((kind @ (NewsThread | PublicThread | PrivateThread), Some(parent))) => {
            Channel::Thread {
                id,
                parent: ChannelId(parent.into()),
                is_public: kind != PrivateThread,
            }
        }
        _ if context == Some(InteractionContext::BotDm) => Channel::Direct(id),
        _ => Channel::Plain(id),
    }
}

impl Exchange {
    pub fn of_command(app: &Arc<App>, command: &CommandInteraction) -> Self {
        let is_present = is_installed_here(&command.authorizing_integration_owners.0);
        exchange!(
            app,
            command,
            format!("/{}", command.data.name),
            None,
            is_present,
            command.context
        )
    }

    pub fn of_component(app: &Arc<App>, press: &ComponentInteraction) -> Self {
        exchange!(
            app,
            press,
            Action::kind_of(&press.data.custom_id),
            Some(&*press.message),
            is_installed_here(&press.authorizing_integration_owners.0),
            press.context
        )
    }

    pub fn of_form(app: &Arc<App>, form: &ModalInteraction) -> Self {
        exchange!(
            app,
            form,
            Action::kind_of(&form.data.custom_id),
            form.message.as_deref(),
            false,
            None
        )
    }

    /// Runs a handler under the rate limit and the acknowledgement deadline, and reports how it failed.
    pub async fn run(&self, handler: impl Future<Output = Outcome>) {
        self.supervise(handler)
            .instrument(tracing::info_span!("answering", asked = self.asked))
            .await;
    }

    async fn supervise(&self, handler: impl Future<Output = Outcome>) {
        let (started, _under_way) = (Instant::now(), self.app.under_way.token());
        let work = async {
            if self.app.rate_limit.check_key(&self.caller.user).is_err() {
                return Err(Failure::refusal(
                    "You are going faster than the bot allows one user. Wait a few seconds and try again.",
                ));
            }
            AssertUnwindSafe(handler)
                .catch_unwind()
                .await
                .unwrap_or(Err(Failure::Panicked))
        };
        let finished = CancellationToken::new();
        let deadline = async {
            if finished
                .run_until_cancelled(tokio::time::sleep(ACKNOWLEDGE_WITHIN))
                .await
                .is_some()
            {
                // If this fails, so will the handler's own attempt, which is reported.
                _ = self.responder.defer(Delivery::Private).await;
            }
        };
        let (outcome, ()) = tokio::join!(work.inspect(|_| finished.cancel()), deadline);

        let label = match &outcome {
            Ok(()) => "answered",
            Err(failure) if failure.is_fault() => "failed",
            Err(_) => "refused",
        };
        if let Err(failure) = outcome {
            failure.log();
            if let Err(error) = self
                .responder
                .deliver(Delivery::Private, failure.reply())
                .await
            {
                tracing::warn!(%error, "the user could not be told");
            }
        }
        self.app
            .metrics
            .interactions
            .get_or_create(&[("outcome", label)])
            .inc();
        self.app
            .metrics
            .answer_seconds
            .observe(started.elapsed().as_secs_f64());
    }

    pub fn context(&self) -> ReplyContext {
        ReplyContext {
            content: Arc::clone(&self.caller.content),
            size_limit: self.size_limit,
        }
    }

    /// A private message is updated in place. A public one is left for everyone else, and answered privately.
    pub fn in_place(&self) -> Delivery {
        if self.source_is_private {
            Delivery::Update
        } else {
            Delivery::Private
        }
    }

    /// Acknowledges, ahead of slow work. This fixes who sees the answer.
    pub async fn begin(&self, delivery: Delivery) -> Outcome {
        Ok(self.responder.defer(delivery).await?)
    }

    /// Waits for the caller's turn at such work.
    pub async fn queue(&self, job: Job) -> Result<Ticket<'_>, Failure> {
        self.app
            .lanes
            .enter(
                job,
                self.caller.user,
                self.responder.expires - TIME_TO_FINISH,
            )
            .await
    }

    pub async fn open_form(&self, form: CreateModal) -> Outcome {
        if self.responder.open_form(form).await? {
            Ok(())
        } else {
            Err(Failure::refusal(
                "The bot was too slow to open the form. Please try again.",
            ))
        }
    }

    /// Answers privately.
    pub async fn tell(&self, reply: Reply) -> Outcome {
        self.send(Delivery::Private, reply).await
    }

    pub async fn send(&self, delivery: Delivery, reply: Reply) -> Outcome {
        self.post(delivery, reply).await.map(drop)
    }

    /// Gives the message if everyone can see it. If Discord made it private instead, tells the user.
    pub async fn post(&self, delivery: Delivery, reply: Reply) -> Result<Option<Post>, Failure> {
        if let Some(file) = reply
            .files
            .iter()
            .find(|file| file.bytes.len() > self.size_limit)
        {
            return Err(Failure::refusal(format!(
                "{} cannot be made small enough for this channel's upload limit. Try one floor at a time, or a DM \
                 with the bot.",
                file.name
            )));
        }
        let receipt = self.responder.deliver(delivery, reply).await?;
        if delivery != Delivery::Public {
            return Ok(None);
        }
        if receipt.is_private {
            let why = "Nobody else saw that: Discord kept it private, as you lack Use External Apps or Send Messages \
                       here. Ask an admin for those, or to add the bot to the server.";
            self.responder
                .deliver(Delivery::Private, Reply::notice(why))
                .await?;
            return Ok(None);
        }
        let present = self.is_present && self.permissions.is_none_or(Permissions::view_channel);
        let token = (!present).then(|| self.responder.token.clone());
        Ok(receipt.message.map(|message| Post {
            message,
            channel: self.caller.channel.id(),
            present,
            token,
        }))
    }
}
