//! The connection over which interactions arrive, and the ways in which it ends.

use std::sync::Arc;
use std::time::Duration;

use serenity::all::{
    Client, ClientBuilder, ConnectionStage, CreateAllowedMentions, FullEvent, GatewayError, GatewayIntents,
    HttpBuilder, ShardManager,
};

use super::exchange::Exchange;
use super::failure::Failure;
use super::metrics::Metrics;
use super::{App, Error, RejectedToken, Settings, commands, components};

const COUNT_SHARDS_EVERY: Duration = Duration::from_millis(250);
const FATAL_GRACE: Duration = Duration::from_secs(3);

pub async fn client(app: &Arc<App>, settings: &Settings, url: &str) -> anyhow::Result<Client> {
    let options = poise::FrameworkOptions {
        commands: commands::all(),
        allowed_mentions: Some(CreateAllowedMentions::new()),
        initialize_owners: false,
        on_error: |error| Box::pin(on_error(error)),
        event_handler: |framework, event| {
            Box::pin(async move {
                if let FullEvent::InteractionCreate { interaction } = event {
                    components::handle(framework.user_data, interaction).await;
                }
                Ok(())
            })
        },
        ..Default::default()
    };
    let data = Arc::clone(app);
    let framework = poise::Framework::builder()
        .options(options)
        .initialize_owners(false)
        .setup(|_, _, _| Box::pin(async { Ok(data) }))
        .build();
    // The proxy setting is ignored unless the rate limiter is off.
    let http = HttpBuilder::new(&settings.token)
        .client(app.discord.client.clone())
        .proxy(&settings.api_url)
        .ratelimiter_disabled(true);
    // Interactions need no intent at all.
    let client = ClientBuilder::new_with_http(http.build(), GatewayIntents::empty()).framework(framework).await?;
    // serenity falls back to the real Discord's gateway if its own request for the address fails.
    url.clone_into(&mut *client.ws_url.lock().await);
    Ok(client)
}

/// Only commands that poise could not match to a handler come here.
async fn on_error(error: poise::FrameworkError<'_, Arc<App>, Error>) {
    let (app, interaction) = match (&error, error.ctx()) {
        (poise::FrameworkError::UnknownInteraction { framework, interaction, .. }, _) => {
            (framework.user_data, *interaction)
        }
        (_, Some(poise::Context::Application(ctx)))
            if ctx.interaction_type == poise::CommandInteractionType::Command =>
        {
            (ctx.data(), ctx.interaction)
        }
        _ => return,
    };
    let exchange = Exchange::of_command(app, interaction);
    let why = "That command, or one of its options, is not one that this version of the bot has. Pick it from \
               Discord's list again; /help shows them.";
    exchange.run(async { Err(Failure::refusal(why)) }).await;
}

/// Keeps the metric that `/healthz` reads. It never returns.
pub async fn count_connected(shards: &ShardManager, metrics: &Metrics) {
    loop {
        let runners = shards.runners.lock().await;
        let connected = runners.values().filter(|runner| runner.stage == ConnectionStage::Connected).count() as i64;
        drop(runners);
        if metrics.shards_connected.set(connected) != connected {
            tracing::info!(connected, "the number of connected shards changed");
        }
        tokio::time::sleep(COUNT_SHARDS_EVERY).await;
    }
}

pub fn explain(error: serenity::Error) -> anyhow::Error {
    match error {
        serenity::Error::Gateway(GatewayError::InvalidAuthentication) => RejectedToken.into(),
        error => anyhow::anyhow!("Discord closed the gateway: {error}"),
    }
}

/// The dead shard spins without yielding and can starve the runtime, so a plain thread sees to it
/// that the process ends even if the orderly way does not.
pub fn end_soon(cause: &'static str) -> anyhow::Error {
    let error = move || anyhow::anyhow!("Discord closed the gateway with code {cause}");
    std::thread::spawn(move || {
        std::thread::sleep(FATAL_GRACE);
        eprintln!("error: {}", error());
        std::process::exit(1);
    });
    error()
}
