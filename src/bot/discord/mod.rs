//! The one path to Discord's REST API, with one bounded retry round every request.
//!
//! serenity's own client keeps a rate-limit bucket for every interaction for ever, ignores a proxy
//! unless that limiter is off, and then drops a 429's `retry_after`. So replies go through here.

mod error;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::Bytes;
use itertools::Itertools;
use reqwest::header::{AUTHORIZATION, RETRY_AFTER};
use reqwest::multipart::{Form, Part};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::Value;
use tokio::time::Instant;

pub use self::error::DiscordError;
use super::metrics::Metrics;

const FIRST_PAUSE: Duration = Duration::from_millis(150);
const PAUSE_GROWTH: u32 = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// How long a request is tried for, unless it has a deadline of its own.
const PERSISTENCE: Duration = Duration::from_secs(30);
/// How long one attempt is waited for.
const PATIENCE: Duration = Duration::from_secs(10);
const DOWNLOAD_PATIENCE: Duration = Duration::from_mins(1);
/// Time is added for an upload as if the line were this slow.
const SLOWEST_BYTES_PER_SECOND: u64 = 200_000;

pub struct Call {
    method: Method,
    path: String,
    body: Option<Value>,
    files: Vec<(String, Bytes)>,
    patience: Duration,
    deadline: Instant,
    may_repeat: bool,
}

impl Call {
    pub fn new(method: Method, path: String) -> Self {
        let deadline = Instant::now() + PERSISTENCE;
        Self {
            method,
            path,
            body: None,
            files: Vec::new(),
            patience: PATIENCE,
            deadline,
            may_repeat: true,
        }
    }

    pub fn json(self, body: Value) -> Self {
        Self {
            body: Some(body),
            ..self
        }
    }

    pub fn files(self, files: Vec<(String, Bytes)>) -> Self {
        let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
        Self {
            patience: self.patience + Duration::from_secs(bytes as u64 / SLOWEST_BYTES_PER_SECOND),
            files,
            ..self
        }
    }

    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// It is not sent again after this.
    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline, ..self }
    }

    /// It is not sent again if it may have arrived.
    pub fn at_most_once(self) -> Self {
        Self {
            may_repeat: false,
            ..self
        }
    }

    /// Such a path goes on with an id and then the interaction's token, which is all that it needs.
    fn has_own_token(&self) -> bool {
        self.path.starts_with("/interactions") || self.path.starts_with("/webhooks")
    }

    /// "PATCH /webhooks/*/*/messages/@original"
    fn route(&self) -> String {
        const PLACE_OF_TOKEN: usize = 3;
        let mut segments = self.path.split('/').enumerate().map(|(place, segment)| {
            let is_private =
                segment.parse::<u64>().is_ok() || place == PLACE_OF_TOKEN && self.has_own_token();
            if is_private { "*" } else { segment }
        });
        format!("{} {}", self.method, segments.join("/"))
    }
}

/// A failed attempt, and how long Discord asked to be left alone.
struct Setback(DiscordError, Option<Duration>);

impl From<reqwest::Error> for Setback {
    fn from(error: reqwest::Error) -> Self {
        Self(error.into(), None)
    }
}

pub struct Discord {
    pub client: reqwest::Client,
    api: String,
    token: String,
    /// Requests made before this would count toward a ban of the whole host.
    barred_until: Mutex<Instant>,
    metrics: Metrics,
}

impl Discord {
    pub fn new(base: &str, token: &str, metrics: Metrics) -> reqwest::Result<Self> {
        let agent = concat!(
            "DiscordBot (https://crates.io/crates/lairwright, ",
            env!("CARGO_PKG_VERSION"),
            ")"
        );
        let client = reqwest::Client::builder()
            .user_agent(agent)
            .timeout(PATIENCE)
            .pool_max_idle_per_host(32);
        let client = client.redirect(reqwest::redirect::Policy::none()).build()?;
        let barred_until = Mutex::new(Instant::now());
        Ok(Self {
            client,
            api: format!("{base}/api/v10"),
            token: token.to_owned(),
            barred_until,
            metrics,
        })
    }

    /// Gives the answer's JSON, or null if it has none.
    pub async fn send(&self, call: Call) -> Result<Value, DiscordError> {
        let mut backoff = FIRST_PAUSE;
        loop {
            self.wait_out_bar(call.deadline).await?;
            let Setback(error, asked) = match self.attempt(&call).await {
                Ok(answer) => return Ok(answer),
                Err(setback) => setback,
            };
            let pause = asked.unwrap_or(backoff);
            let is_safe = call.may_repeat || !error.may_have_arrived();
            if !error.may_pass()
                || !is_safe
                || pause > call.deadline.saturating_duration_since(Instant::now())
            {
                return Err(error);
            } else if backoff == FIRST_PAUSE {
                tracing::warn!(%error, "a request will be sent again");
            }
            tokio::time::sleep(pause).await;
            self.metrics.retries.inc();
            backoff = LONGEST_PAUSE.min(backoff * PAUSE_GROWTH);
        }
    }

    fn barred_until(&self) -> MutexGuard<'_, Instant> {
        self.barred_until
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    async fn wait_out_bar(&self, deadline: Instant) -> Result<(), DiscordError> {
        let lifted = *self.barred_until();
        if lifted > Instant::now() {
            tokio::time::timeout_at(deadline, tokio::time::sleep_until(lifted))
                .await
                .or(Err(DiscordError::Barred))?;
        }
        Ok(())
    }

    async fn attempt(&self, call: &Call) -> Result<Value, Setback> {
        let response = self.request(call).send().await?;
        let status = response.status();
        let header = response
            .headers()
            .get(RETRY_AFTER)
            .and_then(|seconds| seconds.to_str().ok()?.parse::<u32>().ok());
        let answer: Value = serde_json::from_slice(&response.bytes().await?).unwrap_or_default();
        if status.is_success() {
            return Ok(answer);
        }
        let seconds = answer["retry_after"].as_f64().or(header.map(f64::from));
        let asked = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        // With no JSON it is from Cloudflare, and about every request from this address.
        if let Some(pause) =
            asked.filter(|_| status == StatusCode::TOO_MANY_REQUESTS && answer.is_null())
        {
            *self.barred_until() = Instant::now() + pause;
        }
        Err(Setback(
            DiscordError::refused(call.route(), status, &answer),
            asked,
        ))
    }

    fn request(&self, call: &Call) -> RequestBuilder {
        let mut request = self
            .client
            .request(call.method.clone(), format!("{}{}", self.api, call.path))
            .timeout(call.patience);
        if !call.has_own_token() {
            request = request.header(AUTHORIZATION, format!("Bot {}", self.token));
        }
        match &call.body {
            Some(body) if call.files.is_empty() => request.json(body),
            Some(body) => {
                let part = |(name, bytes): &(String, Bytes)| {
                    Part::stream_with_length(bytes.clone(), bytes.len() as u64)
                        .file_name(name.clone())
                };
                let files = call.files.iter().enumerate();
                request.multipart(files.fold(
                    Form::new().text("payload_json", body.to_string()),
                    |form, (index, file)| form.part(format!("files[{index}]"), part(file)),
                ))
            }
            None => request,
        }
    }

    /// A user's upload, or as much of it as shows that it is over `limit`.
    pub async fn download(&self, url: &str, limit: usize) -> Result<Vec<u8>, DiscordError> {
        let mut response = self
            .client
            .get(url)
            .timeout(DOWNLOAD_PATIENCE)
            .send()
            .await?
            .error_for_status()?;
        let mut bytes = Vec::new();
        while bytes.len() <= limit
            && let Some(chunk) = response.chunk().await?
        {
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
    }
}
