//! Discord's protocol for answering an interaction: one acknowledgement, which fixes who sees the
//! first message, then an edit of that message, then follow-ups.

use std::sync::Arc;
use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};
use serenity::all::{CreateModal, InteractionId};
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::App;
use super::discord::{Call, DiscordError};
use super::replies::Reply;
use crate::play::Post;

/// This is short, so that a stalled acknowledgement can be sent again in time.
const ACKNOWLEDGEMENT_TIMEOUT: Duration = Duration::from_secs(2);
const ACKNOWLEDGEMENT_WINDOW: Duration = Duration::from_secs(3);
const TOKEN_LIFE: Duration = Duration::from_mins(15);
/// The flag of a message that only one user can see.
const EPHEMERAL: u64 = 1 << 6;
const ALREADY_ACKNOWLEDGED: i64 = 40060;
const UNKNOWN_MESSAGE: i64 = 10008;

/// Where a reply goes, and so who sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Private,
    Public,
    /// In place of the message whose button was pressed.
    Update,
}

/// The kinds of acknowledgement, by Discord's numbers.
#[derive(Clone, Copy)]
enum Callback {
    Message = 4,
    DeferredMessage = 5,
    DeferredUpdate = 6,
    Update = 7,
    Form = 9,
}

/// How far the answer to an interaction has got.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// Nothing has been sent.
    Fresh,
    /// A deferral has been sent and may have arrived: its request failed, or was dropped by a panic.
    /// Discord would ignore any other acknowledgement, so the only way on is to send the same again.
    Unconfirmed(Delivery),
    /// Discord shows that the bot is thinking, and waits for the first message.
    Deferred(Delivery),
    /// The first message has been sent, so any more are follow-ups.
    Answered,
}

/// What Discord said of a message that it took.
pub struct Receipt {
    pub message: Option<i64>,
    pub is_private: bool,
}

/// A message that one interaction sent or came from, which its token can edit while that lasts. It
/// is the only way to reach a private one.
#[derive(Clone)]
pub struct OwnMessage {
    pub token: String,
    /// This is `None` for the interaction's first answer, or the message whose control it came from.
    pub follow_up: Option<i64>,
}

impl OwnMessage {
    /// Returns the API path at which the message can be edited.
    fn path(&self, app: &App) -> String {
        let which = self
            .follow_up
            .map_or("@original".to_owned(), |id| id.to_string());
        format!("/webhooks/{}/{}/messages/{which}", app.id, self.token)
    }
}

/// Sends the messages that answer one interaction, each by the request that Discord allows at that
/// point.
pub struct Responder {
    app: Arc<App>,
    id: InteractionId,
    pub token: String,
    pub expires: Instant,
    /// Whether the first message must be private, because Discord shows what the user typed above it.
    pub hides_options: bool,
    /// The rows of controls on the message whose menu was used, if one was. A menu shows its last
    /// choice, which cannot be picked again, until its message is edited.
    pub rows_to_reset: Option<Value>,
    /// Whether the control that was used is not one of its public message's own. Anybody can send any
    /// id from any message, so an answer that would replace that message is sent in private instead.
    pub is_foreign_control: bool,
    phase: Mutex<Phase>,
}

impl Responder {
    pub fn new(app: &Arc<App>, id: InteractionId, token: &str) -> Self {
        Self {
            app: Arc::clone(app),
            id,
            token: token.to_owned(),
            expires: Instant::now() + TOKEN_LIFE,
            hides_options: false,
            rows_to_reset: None,
            is_foreign_control: false,
            phase: Mutex::new(Phase::Fresh),
        }
    }

    /// Tells Discord that an answer is coming, unless the interaction has been acknowledged
    /// already. This fixes who will see the first message.
    pub async fn defer(&self, delivery: Delivery) -> Result<(), DiscordError> {
        let mut phase = self.phase.lock().await;
        if *phase == Phase::Fresh {
            let must_be_private = self.hides_options && delivery == Delivery::Public;
            let promised = if must_be_private {
                Delivery::Private
            } else {
                delivery
            };
            *phase = Phase::Unconfirmed(promised);
        }
        self.confirm(&mut phase).await
    }

    /// Opens a form for the user, and returns whether it could. A form must be the acknowledgement
    /// itself, so it is too late once anything else has been sent.
    pub async fn open_form(&self, form: CreateModal) -> Result<bool, DiscordError> {
        let mut phase = self.phase.lock().await;
        let is_in_time = *phase == Phase::Fresh;
        if is_in_time {
            self.acknowledge(Callback::Form, Some(json!(form))).await?;
            *phase = Phase::Answered;
        }
        Ok(is_in_time)
    }

    /// Sends a reply, and returns what Discord said of its message. Depending on what has been sent so
    /// far, the reply is the acknowledgement, replaces the placeholder, or is a follow-up.
    pub async fn deliver(&self, delivery: Delivery, reply: Reply) -> Result<Receipt, DiscordError> {
        let delivery = match delivery {
            Delivery::Update if self.is_foreign_control => Delivery::Private,
            _ => delivery,
        };
        let reply = reply.with_tappable_commands(&self.app.command_ids);
        // An upload may outlast the deadline, and only an edit says what became of a public message.
        let is_one_request_enough = reply.files.is_empty() && delivery != Delivery::Public;
        let leaves_menu = self.rows_to_reset.is_some() && delivery != Delivery::Update;
        if !is_one_request_enough || leaves_menu {
            self.defer(delivery).await?;
        }
        let mut phase = self.phase.lock().await;
        self.confirm(&mut phase).await?;

        let message = match (*phase, delivery) {
            (Phase::Fresh, _) => self.answer_at_once(delivery, reply).await?,
            (Phase::Deferred(promised), _) if promised == delivery => {
                self.edit_first(reply).await?
            }
            (Phase::Deferred(Delivery::Private), Delivery::Update) => {
                self.edit_first(reply).await?
            }
            // The placeholder has another audience than the reply. A follow-up would take its place and
            // keep that audience, so the placeholder is filled first.
            (Phase::Deferred(promised @ (Delivery::Private | Delivery::Public)), _) => {
                let filler = match promised {
                    Delivery::Private => "Posting it for the channel.",
                    _ => "Nothing to show just now.",
                };
                self.edit_first(Reply::notice(filler)).await?;
                *phase = Phase::Answered;
                self.follow_up(delivery, reply).await?
            }
            _ => self.follow_up(delivery, reply).await?,
        };
        *phase = Phase::Answered;

        let flags = message["flags"].as_u64().unwrap_or(0);
        Ok(Receipt {
            message: message["id"].as_str().and_then(|id| id.parse().ok()),
            is_private: flags & EPHEMERAL != 0,
        })
    }

    /// Sends the deferral that `phase` has promised, if Discord has not yet confirmed that it arrived.
    async fn confirm(&self, phase: &mut Phase) -> Result<(), DiscordError> {
        let Phase::Unconfirmed(delivery) = *phase else {
            return Ok(());
        };
        // The answer will be another message, so the acknowledgement is used to clear the menu.
        if delivery != Delivery::Update
            && let Some(rows) = &self.rows_to_reset
        {
            let same_rows = json!({ "components": rows, "allowed_mentions": { "parse": [] } });
            self.acknowledge(Callback::Update, Some(same_rows)).await?;
            *phase = Phase::Deferred(Delivery::Update);
            return Ok(());
        }
        let kind = match delivery {
            Delivery::Private | Delivery::Public => Callback::DeferredMessage,
            Delivery::Update => Callback::DeferredUpdate,
        };
        let data = (delivery == Delivery::Private).then(|| json!({ "flags": EPHEMERAL }));
        self.acknowledge(kind, data).await?;
        *phase = Phase::Deferred(delivery);
        Ok(())
    }

    /// Sends the interaction's one acknowledgement, trying again for as long as Discord would take
    /// it.
    async fn acknowledge(
        &self,
        kind: Callback,
        data: Option<Value>,
    ) -> Result<Value, DiscordError> {
        let mut body = json!({ "type": kind as u8 });
        if let Some(data) = data {
            body["data"] = data;
        }
        let call = Call::new(
            Method::POST,
            format!("/interactions/{}/{}/callback", self.id, self.token),
        );
        let call = call
            .json(body)
            .timeout(ACKNOWLEDGEMENT_TIMEOUT)
            .until(Instant::now() + ACKNOWLEDGEMENT_WINDOW);
        match self.app.discord.send(call).await {
            // An attempt that seemed to fail got through after all.
            Err(error) if error.code() == Some(ALREADY_ACKNOWLEDGED) => Ok(Value::Null),
            answer => answer,
        }
    }

    /// Sends a reply with no files as the acknowledgement itself, which saves a request.
    async fn answer_at_once(
        &self,
        delivery: Delivery,
        reply: Reply,
    ) -> Result<Value, DiscordError> {
        let (mut body, _no_files) = reply.into_request();
        let flags = if delivery == Delivery::Private {
            EPHEMERAL
        } else {
            0
        };
        body["flags"] = flags.into();
        let kind = match delivery {
            Delivery::Update => Callback::Update,
            Delivery::Private | Delivery::Public => Callback::Message,
        };
        self.acknowledge(kind, Some(body)).await
    }

    /// Replaces the interaction's first message, or its placeholder, and returns the new message.
    async fn edit_first(&self, reply: Reply) -> Result<Value, DiscordError> {
        let (body, files) = reply.into_request();
        let path = format!(
            "/webhooks/{}/{}/messages/@original",
            self.app.id, self.token
        );
        let call = Call::new(Method::PATCH, path).json(body).files(files);
        self.app.discord.send(call.until(self.expires)).await
    }

    /// Sends a further message after the first, and returns it. It is private unless `delivery` is public.
    async fn follow_up(&self, delivery: Delivery, reply: Reply) -> Result<Value, DiscordError> {
        let is_public = delivery == Delivery::Public;
        let (mut body, files) = reply.into_request();
        let flags = if is_public { 0 } else { EPHEMERAL };
        body["flags"] = flags.into();

        let path = format!("/webhooks/{}/{}", self.app.id, self.token);
        let mut call = Call::new(Method::POST, path)
            .json(body)
            .files(files)
            .until(self.expires);
        if is_public {
            // A second copy in the channel would be one that /unreveal knows nothing of.
            call = call.at_most_once();
        }
        self.app.discord.send(call).await
    }
}

/// Returns the API paths that may reach a message which an earlier interaction posted, the best first.
///
/// That interaction's token works anywhere, but only for a quarter of an hour. The channel's route
/// lasts, but is refused where the bot is no member, as in most private threads.
fn paths_of(app: &App, post: &Post) -> Vec<String> {
    let message = post.message;
    let mut paths = Vec::new();
    if let Some(token) = &post.token {
        paths.push(format!("/webhooks/{}/{token}/messages/{message}", app.id));
    }
    if post.present {
        paths.push(format!("/channels/{}/messages/{message}", post.channel.0));
    }
    paths
}

/// Deletes an earlier post, and returns whether it is gone. It is if somebody had deleted it already.
pub async fn delete(app: &App, post: &Post) -> bool {
    for path in paths_of(app, post) {
        match app.discord.send(Call::new(Method::DELETE, path)).await {
            Err(error) if error.code() != Some(UNKNOWN_MESSAGE) => {}
            _ => return true,
        }
    }
    false
}

/// Replaces an earlier post with `reply`, and returns whether Discord allowed that.
pub async fn edit(app: &App, post: &Post, reply: Reply) -> bool {
    let (body, files) = reply.into_request();
    for path in paths_of(app, post) {
        let call = Call::new(Method::PATCH, path)
            .json(body.clone())
            .files(files.clone());
        if app.discord.send(call).await.is_ok() {
            return true;
        }
    }
    false
}

/// Replaces an interaction's own message with `reply`, and returns whether Discord allowed that.
pub async fn edit_own(app: &App, message: &OwnMessage, reply: Reply) -> bool {
    let (body, files) = reply.into_request();
    let path = message.path(app);
    let call = Call::new(Method::PATCH, path).json(body).files(files);
    app.discord.send(call).await.is_ok()
}

/// Takes the buttons and menus off an interaction's own message, and leaves the rest of it as it is. If
/// Discord refuses, they stay, and say that they are out of date when they are pressed.
pub async fn remove_controls(app: &App, message: &OwnMessage) {
    let body = json!({ "components": [], "allowed_mentions": { "parse": [] } });
    _ = app
        .discord
        .send(Call::new(Method::PATCH, message.path(app)).json(body))
        .await;
}
