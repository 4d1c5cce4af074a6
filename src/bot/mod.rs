//! The Discord bot: reads a request, calls `play`, replies. Only this module knows Discord.

mod action;
mod choices;
mod commands;
mod components;
mod delve_action;
mod discord;
mod dispatch;
mod exchange;
mod failure;
mod fight_action;
mod fight_messages;
mod flows;
mod gateway;
mod lanes;
mod logging;
mod memory;
mod mentions;
mod metrics;
mod party_action;
mod registration;
mod replies;
mod responder;
mod suggestions;

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, bail};
use governor::{DefaultKeyedRateLimiter, Quota};
use tokio_util::task::TaskTracker;

use self::discord::Discord;
use self::failure::Failure;
use self::fight_messages::FightMessages;
use self::lanes::Lanes;
use self::mentions::CommandIds;
use self::metrics::Metrics;
use crate::content::Content;
use crate::play::{Game, UserId};
use crate::store::Store;

/// Each user may send a burst of this many interactions, and then so many a second.
const BURST: NonZeroU32 = NonZeroU32::new(600).unwrap();
const PER_SECOND: NonZeroU32 = NonZeroU32::new(2).unwrap();
const EXPIRE_EVERY: Duration = Duration::from_mins(1);
const SHUTDOWN_GRACE: Duration = Duration::from_secs(25);

type Error = Failure;
type Context<'a> = poise::ApplicationContext<'a, Arc<App>, Error>;

/// What the host has set in the environment, as `docs/hosting.md` describes it.
pub struct Settings {
    pub token: String,
    pub database: PathBuf,
    pub api_url: String,
    pub health_address: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("Discord rejected the token in DISCORD_TOKEN.")]
pub struct RejectedToken;

/// What every interaction shares.
struct App {
    /// The id of the bot's Discord application.
    id: u64,
    command_ids: CommandIds,
    game: Game,
    discord: Discord,
    lanes: Lanes,
    fights: FightMessages,
    metrics: Metrics,
    rate_limit: DefaultKeyedRateLimiter<UserId>,
    /// The interactions that are being answered, which a shutdown waits for.
    under_way: TaskTracker,
}

/// Runs the bot until it is told to stop, or until Discord closes the gateway for good. Replies
/// that are under way then get some time to finish.
pub async fn serve(settings: Settings) -> anyhow::Result<()> {
    memory::return_large_blocks_at_once();
    let mut troubles = logging::init();
    let stop = stop_signal()?;
    // Everything that can fail is done before connecting, so that a bot that is online is a bot that works.
    let content = Arc::new(Content::built_in());
    let store = Store::open(&settings.database, &content)
        .await
        .with_context(|| format!("cannot use {}", settings.database.display()))?;
    let metrics = Metrics::default();
    let discord = Discord::new(&settings.api_url, &settings.token, metrics.clone())?;
    let registration = registration::register(&discord, &content).await?;
    metrics.shards.set(registration.shards.into());
    let app = Arc::new(App {
        id: registration.application,
        command_ids: CommandIds::of(&registration.commands),
        game: Game::new(store, content),
        discord,
        lanes: Lanes::new(&metrics),
        fights: FightMessages::default(),
        metrics,
        rate_limit: DefaultKeyedRateLimiter::keyed(
            Quota::per_second(PER_SECOND).allow_burst(BURST),
        ),
        under_way: TaskTracker::new(),
    });
    if let Some(address) = &settings.health_address {
        metrics::serve(Arc::clone(&app), address)
            .await
            .with_context(|| format!("cannot listen on HEALTH_ADDR {address}"))?;
    }
    let mut client = gateway::client(&app, &settings, &registration.gateway_url).await?;
    let shards = Arc::clone(&client.shard_manager);
    println!("Add the bot to a server: {}", registration.invite_link());
    tracing::info!(
        shards = registration.shards,
        version = env!("CARGO_PKG_VERSION"),
        "connecting"
    );

    let connection = async {
        registration.wait_for_sessions().await;
        client.start_shards(registration.shards).await
    };
    let ended = tokio::select! {
        ended = connection => ended.map_err(gateway::explain),
        error = gateway::watch(&shards, &mut troubles) => Err(error),
        () = gateway::count_connected(&shards, &app.metrics) => Ok(()),
        () = drop_what_expires(&app) => Ok(()),
        () = memory::keep_returning_unused_pages(&app.under_way) => Ok(()),
        () = stop => Ok(()),
    };
    tracing::info!(under_way = app.under_way.len(), "stopping");
    // A shard that is already dead would be waited for at length.
    _ = tokio::time::timeout(Duration::from_secs(1), shards.shutdown_all()).await;
    app.under_way.close();
    if tokio::time::timeout(SHUTDOWN_GRACE, app.under_way.wait())
        .await
        .is_err()
    {
        bail!("gave up waiting for {} replies", app.under_way.len());
    }
    app.game.store.close().await;
    ended
}

/// Once a minute, forgets idle users' rate limits, erases tokens and presses that have expired, and
/// scrubs deleted data from the database's log. It never returns.
async fn drop_what_expires(app: &App) {
    loop {
        tokio::time::sleep(EXPIRE_EVERY).await;
        app.rate_limit.retain_recent();
        app.rate_limit.shrink_to_fit();
        if let Err(error) = app.game.erase_expired().await {
            tracing::warn!(%error, "expired tokens and presses could not be dropped");
        }
        app.game.store.scrub().await;
    }
}

/// Returns a future that ends on SIGTERM or Ctrl-C. It listens from this call onward, so that a
/// signal during start-up is not lost.
#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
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
