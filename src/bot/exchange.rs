//! One interaction, from its arrival to its last message. Whatever a handler does, Discord gets an
//! acknowledgement in time, and the user gets an answer.

use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use serde_json::{Value, json};
use serenity::all::{
    AuthorizingIntegrationOwner, ChannelType, CommandInteraction, ComponentInteraction,
    ComponentInteractionDataKind, CreateModal, InteractionContext, Message, MessageFlags,
    ModalInteraction, PartialChannel, Permissions,
};
use tokio_util::sync::CancellationToken;
use tracing::Instrument;

use super::App;
use super::action::Action;
use super::failure::{Failure, Obstacle, Outcome};
use super::lanes::{Job, Ticket};
use super::replies::{self, Reply, ReplyContext};
use super::responder::{Delivery, OwnMessage, Responder};
use crate::play::{Caller, Channel, ChannelId, Post, UserId};

/// Discord allows three seconds. If a handler has said nothing by now, it is acknowledged for.
const ACKNOWLEDGE_WITHIN: Duration = Duration::from_secs(1);

/// Work is not begun when less than this is left of the life of its token.
const TIME_TO_FINISH: Duration = Duration::from_mins(1);

/// The options that everyone may read, as Discord shows them above a public first answer. Any other,
/// such as a seed or a count of rooms, could tell the players a secret.
const HARMLESS_OPTIONS: [&str; 8] = [
    "dice", "floor", "fresh", "name", "post", "room", "show", "style",
];

/// An interaction that is being answered.
pub struct Exchange {
    pub app: Arc<App>,
    pub caller: Caller,
    /// The most bytes in one upload.
    pub size_limit: usize,
    /// The message whose button or menu was used, if it was not a command.
    pub source: Option<SourceMessage>,
    responder: Responder,
    /// The name of the command, or the kind of button or form, for the log.
    asked: String,
    /// What the bot may do in a server's channel. Nothing is withheld from it elsewhere.
    permissions: Option<Permissions>,
    /// Whether the bot is in this channel itself, and not just installed on the user.
    is_present: bool,
}

/// The message that a button or menu is on.
#[derive(Clone, Copy)]
pub struct SourceMessage {
    pub id: i64,
    pub is_private: bool,
}

impl SourceMessage {
    fn of(message: &Message) -> Self {
        let flags = message.flags.unwrap_or_default();
        Self {
            id: message.id.into(),
            is_private: flags.contains(MessageFlags::EPHEMERAL),
        }
    }
}

/// Returns whether a message is public, and has no control that is about the same thing as the one with
/// this id. Ids are not compared whole, as a board's change with every move.
fn is_foreign_to(message: &Message, id: &str) -> bool {
    let rows = json!(message.components);
    let rows = rows.as_array().into_iter().flatten();
    let controls = rows
        .filter_map(|row| row["components"].as_array())
        .flatten();
    let mut own_ids = controls.filter_map(|control| control["custom_id"].as_str());
    let subject = Action::subject_of(id);
    !SourceMessage::of(message).is_private && !own_ids.any(|own| Action::subject_of(own) == subject)
}

/// Builds an exchange from the fields that serenity's three kinds of interaction all have. It is a
/// macro because they share no trait.
macro_rules! new_exchange {
    ($app:expr, $interaction:expr, $context:expr, $asked:expr) => {{
        let user = UserId($interaction.user.id.into());
        let channel_id = ChannelId($interaction.channel_id.into());
        let channel = read_channel(channel_id, $interaction.channel.as_ref(), $context);
        Exchange {
            app: Arc::clone($app),
            caller: $app.game.caller(user, channel),
            size_limit: $interaction.attachment_size_limit as usize,
            source: None,
            responder: Responder::new($app, $interaction.id, &$interaction.token),
            asked: $asked,
            permissions: $interaction.guild_id.and($interaction.app_permissions),
            is_present: false,
        }
    }};
}

/// Returns whether the bot is installed on the server from which an interaction came.
fn is_installed_here(owners: &[AuthorizingIntegrationOwner]) -> bool {
    owners
        .iter()
        .any(|owner| matches!(owner, AuthorizingIntegrationOwner::GuildInstall(_)))
}

/// Removes the fields that are null or an empty list from some JSON, at every depth. serenity writes
/// those for each kind of menu, where Discord wants only the fields of the kind at hand.
fn remove_blank_fields(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| {
                !field.is_null() && !field.as_array().is_some_and(Vec::is_empty)
            });
            fields.values_mut().for_each(remove_blank_fields);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_blank_fields),
        _ => {}
    }
}

/// Returns the kind of place from which an interaction came. Only a thread's parent is kept, since
/// an ordinary channel's parent is its category.
fn read_channel(
    id: ChannelId,
    details: Option<&PartialChannel>,
    context: Option<InteractionContext>,
) -> Channel {
    use ChannelType::{NewsThread, PrivateThread, PublicThread};
    if let Some(details) = details
        && matches!(details.kind, NewsThread | PublicThread | PrivateThread)
        && let Some(parent) = details.parent_id
    {
        return Channel::Thread {
            id,
            parent: ChannelId(parent.into()),
            is_public: details.kind != PrivateThread,
        };
    }
    if context == Some(InteractionContext::BotDm) {
        Channel::Direct(id)
    } else {
        Channel::Plain(id)
    }
}

impl Exchange {
    /// Begins the exchange of a slash command.
    pub fn of_command(app: &Arc<App>, command: &CommandInteraction) -> Self {
        let asked = format!("/{}", command.data.name);
        let mut exchange = new_exchange!(app, command, command.context, asked);
        exchange.is_present = is_installed_here(&command.authorizing_integration_owners.0);
        let mut options = command.data.options.iter();
        exchange.responder.hides_options =
            options.any(|option| !HARMLESS_OPTIONS.contains(&option.name.as_str()));
        exchange
    }

    /// Begins the exchange of a button or a menu.
    pub fn of_component(app: &Arc<App>, press: &ComponentInteraction) -> Self {
        let asked = Action::kind_of(&press.data.custom_id);
        let mut exchange = new_exchange!(app, press, press.context, asked);
        exchange.is_present = is_installed_here(&press.authorizing_integration_owners.0);
        exchange.source = Some(SourceMessage::of(&press.message));
        exchange.responder.is_foreign_control =
            is_foreign_to(&press.message, &press.data.custom_id);
        let is_button = matches!(press.data.kind, ComponentInteractionDataKind::Button);
        if !is_button && !press.message.components.is_empty() {
            let mut rows = json!(press.message.components);
            remove_blank_fields(&mut rows);
            exchange.responder.rows_to_reset = Some(rows);
        }
        exchange
    }

    /// Begins the exchange of a form. serenity does not say how the bot is installed for one, so
    /// the bot counts as absent from the channel.
    pub fn of_form(app: &Arc<App>, form: &ModalInteraction) -> Self {
        let asked = Action::kind_of(&form.data.custom_id);
        let mut exchange = new_exchange!(app, form, None, asked);
        exchange.source = form.message.as_deref().map(SourceMessage::of);
        if let Some(message) = &form.message {
            exchange.responder.is_foreign_control = is_foreign_to(message, &form.data.custom_id);
        }
        exchange
    }

    /// Runs a handler, tells the user if it fails, and counts the interaction in the metrics.
    ///
    /// The handler must be boxed. A flow's future is large, and each layer that guards it here would
    /// hold another copy, until together they overflowed the thread's stack.
    pub async fn run(&self, handler: Pin<Box<impl Future<Output = Outcome>>>) {
        let started = Instant::now();
        // The bot waits for these tokens before it shuts down.
        let _under_way = self.app.under_way.token();
        let answer = async {
            match self.acknowledge_in_time(self.run_guarded(handler)).await {
                Ok(()) => {
                    // A press may have changed only other messages than its own.
                    if self.source.is_some() {
                        _ = self.responder.defer(Delivery::Update).await;
                    }
                    "answered"
                }
                Err(failure) => {
                    self.report(&failure).await;
                    if failure.is_fault() {
                        "failed"
                    } else {
                        "refused"
                    }
                }
            }
        };
        let span = tracing::info_span!("answering", asked = self.asked);
        let outcome = answer.instrument(span).await;

        let metrics = &self.app.metrics;
        metrics
            .interactions
            .get_or_create(&[("outcome", outcome)])
            .inc();
        metrics
            .answer_seconds
            .observe(started.elapsed().as_secs_f64());
    }

    /// Runs a handler unless its user is over the rate limit, and turns a panic into a failure.
    async fn run_guarded(&self, handler: impl Future<Output = Outcome>) -> Outcome {
        if self.app.rate_limit.check_key(&self.caller.user).is_err() {
            return Err(Obstacle::RateLimited.into());
        }
        let outcome = AssertUnwindSafe(handler).catch_unwind().await;
        outcome.unwrap_or(Err(Failure::Panicked))
    }

    /// Waits for some work, and acknowledges the interaction privately if the work is slow to.
    async fn acknowledge_in_time(&self, work: impl Future<Output = Outcome>) -> Outcome {
        let finished = CancellationToken::new();
        let work = work.inspect(|_| finished.cancel());
        let deadline = async {
            let timer = tokio::time::sleep(ACKNOWLEDGE_WITHIN);
            let is_late = finished.run_until_cancelled(timer).await.is_some();
            if is_late {
                // If this fails, so will the handler's own attempt, which is reported.
                _ = self.responder.defer(Delivery::Private).await;
            }
        };
        let (outcome, ()) = tokio::join!(work, deadline);
        outcome
    }

    /// Tells the user of a failure in private, and logs it if it is a fault.
    async fn report(&self, failure: &Failure) {
        failure.log();
        let reply = replies::failure(failure);
        if let Err(error) = self.responder.deliver(Delivery::Private, reply).await {
            tracing::warn!(%error, "the user could not be told");
        }
    }

    /// Returns what it takes to draw a reply for this channel.
    pub fn context(&self) -> ReplyContext {
        ReplyContext {
            content: Arc::clone(&self.caller.content),
            size_limit: self.size_limit,
        }
    }

    /// Returns how to deliver a reply that replaces the message whose button was pressed. A public
    /// message is left for everyone else, and so is answered in private, as a command is.
    pub fn in_place(&self) -> Delivery {
        match self.source {
            Some(source) if source.is_private => Delivery::Update,
            _ => Delivery::Private,
        }
    }

    /// Acknowledges the interaction, ahead of slow work. This fixes who sees the answer.
    ///
    /// A menu with a private answer is left until that is ready, or a second has passed. Its
    /// acknowledgement only clears the menu, so until then Discord shows that the bot is at work.
    pub async fn begin(&self, delivery: Delivery) -> Outcome {
        if delivery == Delivery::Private && self.responder.rows_to_reset.is_some() {
            return Ok(());
        }
        Ok(self.responder.defer(delivery).await?)
    }

    /// Waits until there is room for a job of this kind and size. The ticket holds its place.
    pub async fn queue(&self, job: Job) -> Result<Ticket<'_>, Failure> {
        let deadline = self.responder.expires - TIME_TO_FINISH;
        self.app.lanes.enter(job, self.caller.user, deadline).await
    }

    /// Answers with a form. That fails if the interaction has been acknowledged already.
    pub async fn open_form(&self, form: CreateModal) -> Outcome {
        let was_in_time = self.responder.open_form(form).await?;
        if !was_in_time {
            return Err(Obstacle::FormTooLate.into());
        }
        Ok(())
    }

    /// Answers with a new private message.
    pub async fn tell(&self, reply: Reply) -> Outcome {
        self.send(Delivery::Private, reply).await
    }

    /// Answers in place of the private message whose button was pressed, or else with a new one.
    pub async fn replace(&self, reply: Reply) -> Outcome {
        self.send(self.in_place(), reply).await
    }

    /// Answers in the way that `delivery` says.
    pub async fn send(&self, delivery: Delivery, reply: Reply) -> Outcome {
        self.post(delivery, reply).await?;
        Ok(())
    }

    /// Answers in private or in place, and returns the means to edit that message later.
    pub async fn send_editable(
        &self,
        delivery: Delivery,
        reply: Reply,
    ) -> Result<OwnMessage, Failure> {
        let receipt = self.responder.deliver(delivery, reply).await?;
        let is_source = self.source.map(|source| source.id) == receipt.message;
        Ok(OwnMessage {
            token: self.responder.token.clone(),
            follow_up: receipt.message.filter(|_| !is_source),
        })
    }

    /// Returns the means to edit the message whose own control was used, if one was. It works once the
    /// interaction has been acknowledged as an update of that message.
    pub fn source_message(&self) -> Option<OwnMessage> {
        let is_own = self.source.is_some() && !self.responder.is_foreign_control;
        is_own.then(|| OwnMessage {
            token: self.responder.token.clone(),
            follow_up: None,
        })
    }

    /// Answers, and returns the message if everyone can see it. If Discord has made a public answer
    /// private, it tells the user why.
    pub async fn post(&self, delivery: Delivery, reply: Reply) -> Result<Option<Post>, Failure> {
        for file in &reply.files {
            if file.bytes.len() > self.size_limit {
                let name = file.name.clone();
                return Err(Obstacle::UploadTooLarge { name }.into());
            }
        }
        let receipt = self.responder.deliver(delivery, reply).await?;
        if delivery != Delivery::Public {
            return Ok(None);
        }
        if receipt.is_private {
            let why = "Nobody else saw that: Discord kept it private, as you lack Use External \
                       Apps or Send Messages here. Ask an admin for those, or to add the bot to \
                       the server.";
            self.responder
                .deliver(Delivery::Private, Reply::notice(why))
                .await?;
            return Ok(None);
        }
        let Some(message) = receipt.message else {
            return Ok(None);
        };
        let present = self.is_present && self.permissions.is_none_or(Permissions::view_channel);
        Ok(Some(Post {
            message,
            channel: self.caller.channel.id(),
            present,
            token: Some(self.responder.token.clone()),
        }))
    }
}
