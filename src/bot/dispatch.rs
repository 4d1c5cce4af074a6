//! Hands each interaction to poise or to `components`, even one that serenity could not read.

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use serenity::all::{
    Client, Context, CreateAllowedMentions, Event, Framework, FullEvent, Interaction,
    InteractionType, RawEventHandler,
};

use super::exchange::Exchange;
use super::failure::Obstacle;
use super::replies::Reply;
use super::responder::{Delivery, Responder};
use super::{App, Error, commands, components};

/// Parts of a user that the bot has no use for, and whose shape Discord often changes.
const ORNAMENTS: [&str; 5] = [
    "avatar_decoration_data",
    "collectibles",
    "primary_guild",
    "banner",
    "accent_color",
];

#[derive(Clone)]
pub struct Dispatcher {
    app: Arc<App>,
    poise: Arc<OnceLock<poise::Framework<Arc<App>, Error>>>,
}

impl Dispatcher {
    pub fn new(app: &Arc<App>) -> Self {
        Self {
            app: Arc::clone(app),
            poise: Arc::default(),
        }
    }

    /// poise needs the client, which needs this first.
    pub async fn attach(&self, client: &Client) {
        let options = poise::FrameworkOptions {
            commands: commands::all(),
            allowed_mentions: Some(CreateAllowedMentions::new()),
            initialize_owners: false,
            on_error: |error| Box::pin(on_error(error)),
            ..Default::default()
        };
        let app = Arc::clone(&self.app);
        let builder = poise::Framework::builder()
            .options(options)
            .initialize_owners(false);
        let mut poise = builder.setup(|_, _, _| Box::pin(async { Ok(app) })).build();
        poise.init(client).await;
        self.poise.get_or_init(|| poise);
    }

    async fn to_poise(&self, context: Context, event: FullEvent) {
        if let Some(poise) = self.poise.get() {
            poise.dispatch(context, event).await;
        }
    }

    async fn hand_on(&self, context: Context, interaction: Interaction) {
        match interaction {
            Interaction::Component(_) | Interaction::Modal(_) => {
                components::handle(&self.app, &interaction).await
            }
            _ => {
                self.to_poise(context, FullEvent::InteractionCreate { interaction })
                    .await
            }
        }
    }

    async fn rescue(&self, context: Context, mut payload: Value) {
        strip_ornaments(&mut payload);
        match serde_json::from_value(payload.clone()) {
            Ok(interaction) => self.hand_on(context, interaction).await,
            Err(error) => {
                let (kind, cause) = (payload["type"].as_u64(), without_values(&error));
                tracing::error!(kind, cause, "an interaction could not be read");
                self.apologise(&payload).await;
            }
        }
    }

    async fn apologise(&self, payload: &Value) {
        let Some((id, token)) = payload["id"]
            .as_str()
            .and_then(|id| id.parse().ok())
            .zip(payload["token"].as_str())
        else {
            return;
        };
        if payload["type"] == u8::from(InteractionType::Autocomplete) {
            return;
        }
        let why = "Discord sent that in a shape that the bot cannot read, and it has been logged. Nothing was changed.";
        if let Err(error) = Responder::new(&self.app, id, token)
            .deliver(Delivery::Private, Reply::notice(why))
            .await
        {
            tracing::warn!(%error, "the user could not be told");
        }
    }
}

#[poise::async_trait]
impl RawEventHandler for Dispatcher {
    async fn raw_event(&self, context: Context, event: Event) {
        match event {
            Event::Ready(event) => {
                self.to_poise(
                    context,
                    FullEvent::Ready {
                        data_about_bot: event.ready,
                    },
                )
                .await
            }
            Event::InteractionCreate(event) => self.hand_on(context, event.interaction).await,
            Event::Unknown(event) if event.kind == "INTERACTION_CREATE" => {
                self.rescue(context, event.value).await
            }
            Event::Unknown(event) if event.kind == "READY" => {
                tracing::error!("Discord's greeting could not be read")
            }
            _ => {}
        }
    }
}

fn strip_ornaments(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| !ORNAMENTS.contains(&name.as_str()));
            fields.values_mut().for_each(strip_ornaments);
        }
        Value::Array(items) => items.iter_mut().for_each(strip_ornaments),
        _ => {}
    }
}

/// serde quotes the value that it could not read, and then says what it expected.
fn without_values(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(", expected ") {
        Some((_, expected)) => format!("expected {expected}"),
        None if message.starts_with("missing field") => message,
        None => "an unknown shape".into(),
    }
}

/// Only commands that poise could not match to a handler come here.
async fn on_error(error: poise::FrameworkError<'_, Arc<App>, Error>) {
    let (app, interaction) = match (&error, error.ctx()) {
        (
            poise::FrameworkError::UnknownInteraction {
                framework,
                interaction,
                ..
            },
            _,
        ) => (framework.user_data, *interaction),
        (_, Some(poise::Context::Application(ctx)))
            if ctx.interaction_type == poise::CommandInteractionType::Command =>
        {
            (ctx.data(), ctx.interaction)
        }
        _ => return,
    };
    let exchange = Exchange::of_command(app, interaction);
    let handler = async { Err(Obstacle::UnknownCommand.into()) };
    exchange.run(handler).await;
}
