//! The connection over which interactions arrive, and the ways in which it ends.

use std::sync::Arc;
use std::time::{Duration, Instant};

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
/// How long the bot has to stop by itself after a fatal close code.
const FATAL_GRACE: Duration = Duration::from_secs(3);
/// The bot stops after this many complaints from the gateway within [`COMPLAINT_PERIOD`]. To go on
/// would use up the day's sessions, and Discord would then reset the token.
const MOST_COMPLAINTS: usize = 5;
const COMPLAINT_PERIOD: Duration = Duration::from_mins(10);

/// Returns serenity's client, set to connect to the gateway at `url` and to hand every event to a
/// [`Dispatcher`]. It has not connected yet.
pub async fn client(app: &Arc<App>, settings: &Settings, url: &str) -> anyhow::Result<Client> {
    // The proxy setting is ignored unless the rate limiter is off.
    let http = HttpBuilder::new(&settings.token)
        .client(app.discord.client.clone())
        .proxy(&settings.api_url)
        .ratelimiter_disabled(true);
    // Interactions need no intent at all.
    let builder = ClientBuilder::new_with_http(http.build(), GatewayIntents::empty());
    let dispatcher = Dispatcher::new(app);
    let client = builder.raw_event_handler(dispatcher.clone()).await?;
    dispatcher.attach(&client).await;
    // serenity falls back to the real Discord's gateway if its own request for the address fails.
    url.clone_into(&mut *client.ws_url.lock().await);
    Ok(client)
}

/// Counts the connected shards several times a second, for the metric that `/healthz` reads. It
/// never returns.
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

/// Deals with each trouble that serenity's log reports, and returns an error once Discord has
/// closed the gateway for good, or keeps closing it.
pub async fn watch(
    shards: &ShardManager,
    troubles: &mut mpsc::Receiver<GatewayTrouble>,
) -> anyhow::Error {
    let mut complaints: Vec<Instant> = Vec::new();
    loop {
        let trouble = troubles.recv().await;
        match trouble.expect("the log is kept for as long as the process lives") {
            GatewayTrouble::Fatal(cause) => return end_soon(cause),
            GatewayTrouble::Complaint(cause) => {
                tracing::warn!("Discord closed the gateway with code {cause}");
                complaints.retain(|time| time.elapsed() < COMPLAINT_PERIOD);
                complaints.push(Instant::now());
                if complaints.len() >= MOST_COMPLAINTS {
                    return end_soon(cause);
                }
            }
            GatewayTrouble::Passing(cause) => {
                tracing::warn!(cause, "the gateway will be tried again")
            }
            GatewayTrouble::SessionLost(shard) => restart(shards, ShardId(shard)).await,
        }
    }
}

/// Opens a shard's connection afresh after close code 4003.
///
/// serenity's runner spins on its closed socket after that code, and would spin through a shutdown
/// too. Given a status to send, it finds the socket closed and ends.
async fn restart(shards: &ShardManager, shard: ShardId) {
    tracing::warn!(%shard, "Discord closed the gateway with code 4003, so it will be opened afresh");
    if let Some(runner) = shards.runners.lock().await.remove(&shard) {
        runner.runner_tx.set_status(OnlineStatus::Online);
    }
    shards.shutdown_finished(shard);
    shards.restart(shard).await;
}

/// Turns serenity's reason for ending into an error for the host. A rejected token gets a type of
/// its own, since it has its own exit status.
pub fn explain(error: serenity::Error) -> anyhow::Error {
    match error {
        serenity::Error::Gateway(GatewayError::InvalidAuthentication) => RejectedToken.into(),
        error => anyhow::anyhow!("Discord closed the gateway: {error}"),
    }
}

/// Returns the error for a fatal close code, and makes sure that the process ends within seconds.
///
/// The dead shard spins without yielding and can starve the runtime. So a plain thread ends the
/// process if the orderly way has not.
fn end_soon(cause: &'static str) -> anyhow::Error {
    let error = move || anyhow::anyhow!("Discord closed the gateway with code {cause}");
    std::thread::spawn(move || {
        std::thread::sleep(FATAL_GRACE);
        eprintln!("error: {}", error());
        std::process::exit(1);
    });
    error()
}
