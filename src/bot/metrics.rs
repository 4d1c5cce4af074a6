//! Serves `/healthz` and `/metrics`, by which a host watches the bot.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::App;

type MetricLabel = [(&'static str, &'static str); 1];

/// The counters that `docs/hosting.md` describes. A clone counts into the same ones.
#[derive(Clone)]
pub struct Metrics {
    pub interactions: Family<MetricLabel, Counter>,
    pub answer_seconds: Histogram,
    pub retries: Counter,
    pub queued: Family<MetricLabel, Gauge>,
    pub shards: Gauge,
    pub shards_connected: Gauge,
}

impl Default for Metrics {
    fn default() -> Self {
        Self {
            interactions: Family::default(),
            answer_seconds: Histogram::new(exponential_buckets(0.005, 2.0, 14)),
            retries: Counter::default(),
            queued: Family::default(),
            shards: Gauge::default(),
            shards_connected: Gauge::default(),
        }
    }
}

impl Metrics {
    /// Returns every metric's present value, in the text format that Prometheus reads.
    fn exposition(&self) -> String {
        let mut registry = Registry::with_prefix("lairwright");
        registry.register(
            "interactions",
            "Commands, buttons and forms, by outcome",
            self.interactions.clone(),
        );
        registry.register(
            "answer_seconds",
            "Time from receiving an interaction to finishing with it",
            self.answer_seconds.clone(),
        );
        registry.register(
            "discord_retries",
            "Requests to Discord that were sent again",
            self.retries.clone(),
        );
        registry.register(
            "queued",
            "Jobs waiting for a place in a drawing lane",
            self.queued.clone(),
        );
        registry.register("shards", "Gateway shards wanted", self.shards.clone());
        registry.register(
            "shards_connected",
            "Gateway shards connected",
            self.shards_connected.clone(),
        );
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &registry)
            .expect("a string can be written to");
        text
    }
}

/// Starts serving both pages in the background, and returns as soon as it is listening.
pub async fn serve(app: Arc<App>, address: &str) -> std::io::Result<()> {
    let routes = axum::Router::new()
        .route("/healthz", get(health))
        .route("/metrics", get(metrics))
        .with_state(app);
    let listener = tokio::net::TcpListener::bind(address).await?;
    tracing::info!(address = %listener.local_addr()?, "serving /healthz and /metrics");
    tokio::spawn(axum::serve(listener, routes).into_future());
    Ok(())
}

/// Answers `/metrics`.
async fn metrics(State(app): State<Arc<App>>) -> impl IntoResponse {
    let content_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    (
        [(header::CONTENT_TYPE, content_type)],
        app.metrics.exposition(),
    )
}

/// Answers `/healthz`. The bot is healthy if every shard is connected and the database can be read.
async fn health(State(app): State<Arc<App>>) -> (StatusCode, &'static str) {
    let unavailable = StatusCode::SERVICE_UNAVAILABLE;
    if app.metrics.shards_connected.get() < app.metrics.shards.get() {
        return (unavailable, "not connected to Discord\n");
    }
    if !app.game.store.is_readable().await {
        return (unavailable, "the database cannot be read\n");
    }
    (StatusCode::OK, "ok\n")
}
