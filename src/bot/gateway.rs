//! The connection over which interactions arrive, and the ways in which it ends.

use std::sync::Arc;
use std::time::Duration;

use serenity::all::{
    Client, ClientBuilder, ConnectionStage, GatewayError, GatewayIntents, HttpBuilder,
    OnlineStatus, ShardId, ShardManager,
};
use tokio::sync::mpsc;

use super::dispatch::Dispatcher;
use super::logging::GatewayTrouble;
use super::metrics::Metrics;
use super::{App, RejectedToken, Settings};

const COUNT_SHARDS_EVERY: Duration = Duration::from_millis(250);
const FATAL_GRACE: Duration = Duration::from_secs(3);

pub async fn client(app: &Arc<App>, settings: &Settings, url: &str) -> anyhow::Result<Client> {
    // The proxy setting is ignored unless the rate limiter is off.
    let http = HttpBuilder::new(&settings.token)
        .client(app.discord.client.clone())
        .proxy(&settings.api_url)
        .ratelimiter_disabled(true);
    // Interactions need no intent at all.
    let (builder, dispatcher) = (
        ClientBuilder::new_with_http(http.build(), GatewayIntents::empty()),
        Dispatcher::new(app),
    );
    let client = builder.raw_event_handler(dispatcher.clone()).await?;
    dispatcher.attach(&client).await;
    // serenity falls back to the real Discord's gateway if its own request for the address fails.
    url.clone_into(&mut *client.ws_url.lock().await);
    Ok(client)
}

/// Keeps the metric that `/healthz` reads. It never returns.
pub async fn count_connected(shards: &ShardManager, metrics: &Metrics) {
    loop {
        let runners = shards.runners.lock().await;
        let connected = runners
            .values()
            .filter(|runner| runner.stage == ConnectionStage::Connected)
            .count() as i64;
        drop(runners);
        if metrics.shards_connected.set(connected) != connected {
            tracing::info!(connected, "the number of connected shards changed");
        }
        tokio::time::sleep(COUNT_SHARDS_EVERY).await;
    }
}

/// Returns when Discord has closed the gateway for good.
pub async fn watch(
    shards: &ShardManager,
    troubles: &mut mpsc::Receiver<GatewayTrouble>,
) -> anyhow::Error {
    loop {
        match troubles
            .recv()
            .await
            .expect("the log is kept for as long as the process lives")
        {
            GatewayTrouble::Fatal(cause) => return end_soon(cause),
            GatewayTrouble::Passing(cause) => {
                tracing::warn!(cause, "the gateway will be tried again")
            }
            GatewayTrouble::SessionLost(shard) => restart(shards, ShardId(shard)).await,
        }
    }
}

/// After close code 4003 serenity's runner spins on its closed socket, and would spin through a
/// shutdown too. Given something to send, it finds the socket closed and ends.
async fn restart(shards: &ShardManager, shard: ShardId) {
    tracing::warn!(%shard, "Discord closed the gateway with code 4003, so it will be opened afresh");
    if let Some(runner) = shards.runners.lock().await.remove(&shard) {
        runner.runner_tx.set_status(OnlineStatus::Online);
    }
    shards.shutdown_finished(shard);
    shards.restart(shard).await;
}

pub fn explain(error: serenity::Error) -> anyhow::Error {
    match error {
        serenity::Error::Gateway(GatewayError::InvalidAuthentication) => RejectedToken.into(),
        error => anyhow::anyhow!("Discord closed the gateway: {error}"),
    }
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
