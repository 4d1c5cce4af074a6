//! The Discord bot: reads a request, calls `play`, replies. Only this module knows Discord.

mod action;
mod commands;
mod components;
mod discord;
mod exchange;
mod failure;
mod flows;
mod lanes;
mod logging;
mod metrics;
mod options;
mod replies;
mod responder;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, bail};
use governor::{DefaultKeyedRateLimiter, Quota};
use reqwest::{Method, StatusCode};
use serenity::all::{
    Client, ClientBuilder, ConnectionStage, CreateAllowedMentions, FullEvent, GatewayError, GatewayIntents,
    HttpBuilder, Permissions, ShardManager,
};
use tokio_util::task::TaskTracker;

use self::discord::{Call, Discord};
use self::exchange::Exchange;
use self::failure::Failure;
use self::lanes::Lanes;
use self::metrics::Metrics;
use crate::play::UserId;
use crate::store::Store;

/// Each user may send a burst of this many interactions, and then so many a second.
const BURST: NonZeroU32 = NonZeroU32::new(600).unwrap();
const PER_SECOND: NonZeroU32 = NonZeroU32::new(2).unwrap();
const SHUTDOWN_GRACE: Duration = Duration::from_secs(25);
const FATAL_GRACE: Duration = Duration::from_secs(3);

type Error = Failure;
type Context<'a> = poise::ApplicationContext<'a, Arc<App>, Error>;

pub struct Settings {
    pub token: String,
    pub database: PathBuf,
    pub api_url: String,
    pub health_address: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("Discord rejected the token in DISCORD_TOKEN.")]
pub struct RejectedToken;

pub struct App {
    id: u64,
    store: Store,
    discord: Discord,
    lanes: Lanes,
    metrics: Metrics,
    rate_limit: DefaultKeyedRateLimiter<UserId>,
    under_way: TaskTracker,
}

pub async fn serve(settings: Settings) -> anyhow::Result<()> {
    let mut fatal_closes = logging::init();
    let stop = stop_signal()?;
    let store =
        Store::open(&settings.database).await.with_context(|| format!("cannot use {}", settings.database.display()))?;
    let metrics = Metrics::default();
    let discord = Discord::new(&settings.api_url, &settings.token, metrics.clone())?;

    // Everything that can fail is done before connecting, so that a bot that is online is a bot that works.
    let get = async |path: &str| match discord.send(Call::new(Method::GET, path.into())).await {
        Err(error) if error.status() == Some(StatusCode::UNAUTHORIZED) => Err(anyhow::Error::from(RejectedToken)),
        answer => answer.with_context(|| format!("cannot get {path} from Discord")),
    };
    let (application, gateway) = (get("/oauth2/applications/@me").await?, get("/gateway/bot").await?);
    let id: u64 = application["id"].as_str().and_then(|id| id.parse().ok()).context("Discord named no application")?;
    let (gateway_url, shards) =
        gateway["url"].as_str().zip(gateway["shards"].as_u64()).context("Discord named no gateway")?;
    let commands = serde_json::json!(poise::builtins::create_application_commands(&commands::all()));
    discord
        .send(Call::new(Method::PUT, format!("/applications/{id}/commands")).json(commands))
        .await
        .context("cannot register the commands")?;

    metrics.shards.set(shards as i64);
    let rate_limit = DefaultKeyedRateLimiter::keyed(Quota::per_second(PER_SECOND).allow_burst(BURST));
    let app = Arc::new(App {
        id,
        store,
        discord,
        lanes: Lanes::new(&metrics),
        metrics,
        rate_limit,
        under_way: TaskTracker::new(),
    });
    if let Some(address) = &settings.health_address {
        let listener = tokio::net::TcpListener::bind(address)
            .await
            .with_context(|| format!("cannot listen on HEALTH_ADDR {address}"))?;
        tracing::info!(address = %listener.local_addr()?, "serving /healthz and /metrics");
        tokio::spawn(axum::serve(listener, metrics::router(Arc::clone(&app))).into_future());
    }

    let mut client = client(&app, &settings).await?;
    // serenity falls back to the real Discord's gateway if its own request for the address fails.
    *client.ws_url.lock().await = gateway_url.to_owned();
    let shard_manager = Arc::clone(&client.shard_manager);
    let permissions =
        Permissions::VIEW_CHANNEL | Permissions::SEND_MESSAGES | Permissions::EMBED_LINKS | Permissions::ATTACH_FILES;
    println!(
        "Add the bot to a server: https://discord.com/oauth2/authorize?client_id={id}&scope=bot+applications.commands&permissions={}",
        permissions.bits()
    );
    tracing::info!(shards, version = env!("CARGO_PKG_VERSION"), "connecting");

    let ended = tokio::select! {
        ended = client.start_shards(shards as u32) => ended.map_err(explain),
        Some(cause) = fatal_closes.recv() => Err(end_soon(cause)),
        () = keep_house(&app, &shard_manager) => Ok(()),
        () = stop => Ok(()),
    };
    tracing::info!(under_way = app.under_way.len(), "stopping");
    // A shard that is already dead would be waited for at length.
    _ = tokio::time::timeout(Duration::from_secs(1), shard_manager.shutdown_all()).await;
    app.under_way.close();
    if tokio::time::timeout(SHUTDOWN_GRACE, app.under_way.wait()).await.is_err() {
        bail!("gave up waiting for {} replies", app.under_way.len());
    }
    app.store.close().await;
    ended
}

/// The dead shard spins without yielding and can starve the runtime, so a plain thread sees to it
/// that the process ends even if the orderly way does not.
fn end_soon(cause: &'static str) -> anyhow::Error {
    let error = move || anyhow::anyhow!("Discord closed the gateway with code {cause}");
    std::thread::spawn(move || {
        std::thread::sleep(FATAL_GRACE);
        eprintln!("error: {}", error());
        std::process::exit(1);
    });
    error()
}

fn explain(error: serenity::Error) -> anyhow::Error {
    match error {
        serenity::Error::Gateway(GatewayError::InvalidAuthentication) => RejectedToken.into(),
        error => anyhow::anyhow!("Discord closed the gateway: {error}"),
    }
}

async fn client(app: &Arc<App>, settings: &Settings) -> anyhow::Result<Client> {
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
    Ok(ClientBuilder::new_with_http(http.build(), GatewayIntents::empty()).framework(framework).await?)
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
    let why = "That command, or one of its options, is not one that this version of the bot has. Pick it from Discord's list again; /help shows them.";
    exchange.run(async { Err(Failure::refusal(why)) }).await;
}

/// Keeps the count of connected shards, and now and then drops what has expired.
async fn keep_house(app: &App, shards: &ShardManager) {
    let mut ticks = tokio::time::interval(Duration::from_millis(250));
    for tick in 1_u64.. {
        ticks.tick().await;
        let connected =
            shards.runners.lock().await.values().filter(|runner| runner.stage == ConnectionStage::Connected).count()
                as i64;
        if app.metrics.shards_connected.set(connected) != connected {
            tracing::info!(connected, "the number of connected shards changed");
        }
        if tick.is_multiple_of(2400) {
            app.rate_limit.retain_recent();
            app.rate_limit.shrink_to_fit();
            if let Err(error) = app.store.forget_old_tokens().await {
                tracing::warn!(%error, "expired tokens could not be dropped");
            }
        }
    }
}

/// Listens from now on, so that a signal during start-up is not lost.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { _ = tokio::signal::ctrl_c().await })
}
