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

/// Short, so that a stalled acknowledgement can be sent again in time.
const ACKNOWLEDGEMENT_PATIENCE: Duration = Duration::from_secs(2);
const ACKNOWLEDGEMENT_WINDOW: Duration = Duration::from_secs(3);
const TOKEN_LIFE: Duration = Duration::from_mins(15);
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

/// The kinds of acknowledgement, by Discord's numbers.
#[derive(Clone, Copy)]
enum Callback {
    Message = 4,
    DeferredMessage = 5,
    DeferredUpdate = 6,
    Update = 7,
    Form = 9,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Fresh,
    /// A deferral has been sent and may have arrived: its request failed, or was dropped by a panic.
    /// Discord would ignore any other acknowledgement, so the only way on is to send the same again.
    Unconfirmed(Delivery),
    Deferred(Delivery),
    Answered,
}

/// What Discord said of a message that it took.
pub struct Receipt {
    pub message: Option<i64>,
    pub is_private: bool,
}

pub struct Responder {
    app: Arc<App>,
    id: InteractionId,
    pub token: String,
    pub expires: Instant,
    phase: Mutex<Phase>,
}

impl Responder {
    pub fn new(app: &Arc<App>, id: InteractionId, token: &str) -> Self {
        Self {
            app: Arc::clone(app),
            id,
            token: token.to_owned(),
            expires: Instant::now() + TOKEN_LIFE,
            phase: Mutex::new(Phase::Fresh),
        }
    }

    /// Acknowledges, unless that has been done.
    pub async fn defer(&self, delivery: Delivery) -> Result<(), DiscordError> {
        let mut phase = self.phase.lock().await;
        if *phase == Phase::Fresh {
            *phase = Phase::Unconfirmed(delivery);
        }
        self.confirm(&mut phase).await
    }

    /// Says whether it was in time: a form can only be the acknowledgement itself.
    pub async fn open_form(&self, form: CreateModal) -> Result<bool, DiscordError> {
        let mut phase = self.phase.lock().await;
        let is_in_time = *phase == Phase::Fresh;
        if is_in_time {
            self.acknowledge(Callback::Form, Some(json!(form))).await?;
            *phase = Phase::Answered;
        }
        Ok(is_in_time)
    }

    pub async fn deliver(&self, delivery: Delivery, reply: Reply) -> Result<Receipt, DiscordError> {
        // An upload may outlast the deadline, and only an edit says what became of a public message.
        if !reply.files.is_empty() || delivery == Delivery::Public {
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
            // The first follow-up would only fill the placeholder, with the placeholder's audience.
            (Phase::Deferred(promised @ (Delivery::Private | Delivery::Public)), _) => {
                let is_private = promised == Delivery::Private;
                let filler = if is_private {
                    "Posting it for the channel."
                } else {
                    "Nothing to show just now."
                };
                self.edit_first(Reply::notice(filler)).await?;
                *phase = Phase::Answered;
                self.follow_up(delivery, reply).await?
            }
            _ => self.follow_up(delivery, reply).await?,
        };
        *phase = Phase::Answered;
        Ok(Receipt {
            message: message["id"].as_str().and_then(|id| id.parse().ok()),
            is_private: message["flags"]
                .as_u64()
                .is_some_and(|flags| flags & EPHEMERAL != 0),
        })
    }

    async fn confirm(&self, phase: &mut Phase) -> Result<(), DiscordError> {
        if let Phase::Unconfirmed(delivery) = *phase {
            let (kind, data) = match delivery {
                Delivery::Private => (
                    Callback::DeferredMessage,
                    Some(json!({ "flags": EPHEMERAL })),
                ),
                Delivery::Public => (Callback::DeferredMessage, None),
                Delivery::Update => (Callback::DeferredUpdate, None),
            };
            self.acknowledge(kind, data).await?;
            *phase = Phase::Deferred(delivery);
        }
        Ok(())
    }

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
            .patience(ACKNOWLEDGEMENT_PATIENCE)
            .until(Instant::now() + ACKNOWLEDGEMENT_WINDOW);
        match self.app.discord.send(call).await {
            // An attempt that seemed to fail got through after all.
            Err(error) if error.code() == Some(ALREADY_ACKNOWLEDGED) => Ok(Value::Null),
            answer => answer,
        }
    }

    async fn answer_at_once(
        &self,
        delivery: Delivery,
        reply: Reply,
    ) -> Result<Value, DiscordError> {
        let (mut body, _) = reply.into_request();
        body["flags"] = if delivery == Delivery::Private {
            EPHEMERAL
        } else {
            0
        }
        .into();
        self.acknowledge(
            if delivery == Delivery::Update {
                Callback::Update
            } else {
                Callback::Message
            },
            Some(body),
        )
        .await
    }

    async fn edit_first(&self, reply: Reply) -> Result<Value, DiscordError> {
        let (body, files) = reply.into_request();
        let path = format!(
            "/webhooks/{}/{}/messages/@original",
            self.app.id, self.token
        );
        self.app
            .discord
            .send(
                Call::new(Method::PATCH, path)
                    .json(body)
                    .files(files)
                    .until(self.expires),
            )
            .await
    }

    async fn follow_up(&self, delivery: Delivery, reply: Reply) -> Result<Value, DiscordError> {
        let (mut body, files) = reply.into_request();
        body["flags"] = if delivery == Delivery::Public {
            0
        } else {
            EPHEMERAL
        }
        .into();
        let path = format!("/webhooks/{}/{}", self.app.id, self.token);
        let call = Call::new(Method::POST, path)
            .json(body)
            .files(files)
            .until(self.expires);
        // A second copy in the channel would be one that /unreveal knows nothing of.
        self.app
            .discord
            .send(if delivery == Delivery::Public {
                call.at_most_once()
            } else {
                call
            })
            .await
    }
}

/// Where the post of an earlier interaction can still be reached, if anywhere.
fn path_of(app: &App, post: &Post) -> Option<String> {
    if post.present {
        return Some(format!(
            "/channels/{}/messages/{}",
            post.channel.0, post.message
        ));
    }
    post.token
        .as_ref()
        .map(|token| format!("/webhooks/{}/{token}/messages/{}", app.id, post.message))
}

/// Says whether it is gone.
pub async fn delete(app: &App, post: &Post) -> bool {
    let Some(path) = path_of(app, post) else {
        return false;
    };
    let failure = app
        .discord
        .send(Call::new(Method::DELETE, path))
        .await
        .err();
    failure.is_none_or(|error| error.code() == Some(UNKNOWN_MESSAGE))
}

/// Says whether Discord let it be changed.
pub async fn edit(app: &App, post: &Post, reply: Reply) -> bool {
    let Some(path) = path_of(app, post) else {
        return false;
    };
    let (body, files) = reply.into_request();
    app.discord
        .send(Call::new(Method::PATCH, path).json(body).files(files))
        .await
        .is_ok()
}
