//! The one path to Discord's REST API, with one bounded retry round every request.
//!
//! serenity's own client keeps a rate-limit bucket for every interaction for ever, ignores a proxy
//! unless that limiter is off, and then drops a 429's `retry_after`. So replies go through here.

mod buckets;
mod error;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::Bytes;

use reqwest::header::{AUTHORIZATION, RETRY_AFTER};
use reqwest::multipart::{Form, Part};
use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::Value;
use tokio::time::Instant;

use self::buckets::Buckets;
pub use self::error::DiscordError;
use super::metrics::Metrics;

const FIRST_PAUSE: Duration = Duration::from_millis(150);
const PAUSE_GROWTH: u32 = 3;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
/// How long a request is tried for, unless it has a deadline of its own.
const RETRY_PERIOD: Duration = Duration::from_secs(30);
/// How long one attempt is waited for.
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(10);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_mins(1);
/// Time is added for an upload as if the line were this slow.
const SLOWEST_BYTES_PER_SECOND: u64 = 200_000;

/// A request to Discord, with the rules for trying it again.
pub struct Call {
    method: Method,
    path: String,
    body: Option<Value>,
    files: Vec<(String, Bytes)>,
    timeout: Duration,
    deadline: Instant,
    may_repeat: bool,
}

impl Call {
    /// Returns a request with no body. `path` is what follows the API's version, such as
    /// `/gateway/bot`.
    pub fn new(method: Method, path: String) -> Self {
        let deadline = Instant::now() + RETRY_PERIOD;
        Self {
            method,
            path,
            body: None,
            files: Vec::new(),
            timeout: ATTEMPT_TIMEOUT,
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

    /// Attaches files, each with its name, and allows each attempt enough time to upload them.
    pub fn files(self, files: Vec<(String, Bytes)>) -> Self {
        let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
        Self {
            timeout: self.timeout + Duration::from_secs(bytes as u64 / SLOWEST_BYTES_PER_SECOND),
            files,
            ..self
        }
    }

    /// Sets how long each attempt is waited for.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Sets the time after which the request is not tried again.
    pub fn until(self, deadline: Instant) -> Self {
        Self { deadline, ..self }
    }

    /// Forbids trying again after any attempt that may have arrived, for a request that must not be
    /// carried out twice.
    pub fn at_most_once(self) -> Self {
        Self {
            may_repeat: false,
            ..self
        }
    }

    /// Returns whether the path holds an interaction's token. Such a request needs no other
    /// authority, so the bot's token is not sent with it.
    fn has_own_token(&self) -> bool {
        self.path.starts_with("/interactions") || self.path.starts_with("/webhooks")
    }

    /// Returns the method and path for the log, with every id and token replaced by a star:
    /// "PATCH /webhooks/*/*/messages/@original".
    fn route(&self) -> String {
        const INDEX_OF_TOKEN: usize = 3;
        let mut segments = Vec::new();
        for (index, segment) in self.path.split('/').enumerate() {
            let is_id = segment.parse::<u64>().is_ok();
            let is_token = index == INDEX_OF_TOKEN && self.has_own_token();
            segments.push(if is_id || is_token { "*" } else { segment });
        }
        format!("{} {}", self.method, segments.join("/"))
    }
}

/// One failed attempt at a request.
struct FailedAttempt {
    error: DiscordError,
    /// How long Discord asked us to wait, if it said.
    retry_after: Option<Duration>,
}

impl From<reqwest::Error> for FailedAttempt {
    fn from(error: reqwest::Error) -> Self {
        Self {
            error: error.into(),
            retry_after: None,
        }
    }
}

/// The client for Discord's REST API.
pub struct Discord {
    pub client: reqwest::Client,
    api: String,
    token: String,
    /// Requests made before this would count toward a ban of the whole host.
    barred_until: Mutex<Instant>,
    buckets: Buckets,
    metrics: Metrics,
}

impl Discord {
    /// Returns a client for the API at `base`. It follows no redirects, so the token goes to no
    /// other host.
    pub fn new(base: &str, token: &str, metrics: Metrics) -> reqwest::Result<Self> {
        let agent = concat!(
            "DiscordBot (https://crates.io/crates/lairwright, ",
            env!("CARGO_PKG_VERSION"),
            ")"
        );
        let client = reqwest::Client::builder()
            .user_agent(agent)
            .timeout(ATTEMPT_TIMEOUT)
            .pool_max_idle_per_host(32);
        let client = client.redirect(reqwest::redirect::Policy::none()).build()?;
        let barred_until = Mutex::new(Instant::now());
        Ok(Self {
            client,
            api: format!("{base}/api/v10"),
            token: token.to_owned(),
            barred_until,
            buckets: Buckets::default(),
            metrics,
        })
    }

    /// Sends a request, and returns the answer's JSON, or null if it has none.
    ///
    /// After a temporary failure it waits and tries again, for longer each time, until the call's
    /// deadline. If Discord says how long to wait, it waits that long.
    pub async fn send(&self, call: Call) -> Result<Value, DiscordError> {
        let mut backoff = FIRST_PAUSE;
        loop {
            self.wait_out_bar(call.deadline).await?;
            self.buckets.wait_for(&call).await?;
            let FailedAttempt { error, retry_after } = match self.attempt(&call).await {
                Ok(answer) => return Ok(answer),
                Err(failed) => failed,
            };

            let pause = retry_after.unwrap_or(backoff);
            let time_left = call.deadline.saturating_duration_since(Instant::now());
            let is_safe_to_repeat = call.may_repeat || !error.may_have_arrived();
            if !error.is_temporary() || !is_safe_to_repeat || pause > time_left {
                return Err(error);
            }
            let is_first_failure = backoff == FIRST_PAUSE;
            if is_first_failure {
                tracing::warn!(%error, "a request will be sent again");
            }
            tokio::time::sleep(pause).await;
            self.metrics.retries.inc();
            backoff = LONGEST_PAUSE.min(backoff * PAUSE_GROWTH);
        }
    }

    /// Locks the time before which this host must send Discord nothing.
    fn barred_until(&self) -> MutexGuard<'_, Instant> {
        self.barred_until
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until this host may send requests again, if Discord has barred it for a while. Fails if the
    /// `deadline` comes first.
    async fn wait_out_bar(&self, deadline: Instant) -> Result<(), DiscordError> {
        let lifted_at = *self.barred_until();
        if lifted_at <= Instant::now() {
            return Ok(());
        }
        let wait = tokio::time::timeout_at(deadline, tokio::time::sleep_until(lifted_at));
        wait.await.or(Err(DiscordError::Barred))
    }

    /// Sends a request once, and returns the answer's JSON. If the answer bars the whole host, that is
    /// recorded for every other request to heed.
    async fn attempt(&self, call: &Call) -> Result<Value, FailedAttempt> {
        let response = self.request(call).send().await?;
        self.buckets.note(call, response.headers());
        let status = response.status();
        let header = response.headers().get(RETRY_AFTER);
        let seconds_in_header = header.and_then(|value| value.to_str().ok()?.parse::<u32>().ok());
        let answer: Value = serde_json::from_slice(&response.bytes().await?).unwrap_or_default();
        if status.is_success() {
            return Ok(answer);
        }

        let seconds = answer["retry_after"]
            .as_f64()
            .or(seconds_in_header.map(f64::from));
        let retry_after = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        // A rate limit with no JSON is from Cloudflare, and covers every request from this address.
        let is_host_barred = status == StatusCode::TOO_MANY_REQUESTS && answer.is_null();
        if is_host_barred && let Some(pause) = retry_after {
            *self.barred_until() = Instant::now() + pause;
        }
        let error = DiscordError::refused(call.route(), status, &answer);
        Err(FailedAttempt { error, retry_after })
    }

    /// Builds the HTTP request for a call. Its body is JSON, or a multipart form if it has files.
    fn request(&self, call: &Call) -> RequestBuilder {
        let url = format!("{}{}", self.api, call.path);
        let mut request = self
            .client
            .request(call.method.clone(), url)
            .timeout(call.timeout);
        if !call.has_own_token() {
            request = request.header(AUTHORIZATION, format!("Bot {}", self.token));
        }
        let Some(body) = &call.body else {
            return request;
        };
        if call.files.is_empty() {
            return request.json(body);
        }

        let mut form = Form::new().text("payload_json", body.to_string());
        for (index, (name, bytes)) in call.files.iter().enumerate() {
            let part = Part::stream_with_length(bytes.clone(), bytes.len() as u64);
            let part = part
                .mime_str(content_type(name))
                .expect("the types are well formed");
            form = form.part(format!("files[{index}]"), part.file_name(name.clone()));
        }
        request.multipart(form)
    }

    /// Returns the bytes of a file that a user uploaded. It stops reading once it has more than
    /// `limit`, which is enough for the caller to refuse the file.
    pub async fn download(&self, url: &str, limit: usize) -> Result<Vec<u8>, DiscordError> {
        let mut response = self
            .client
            .get(url)
            .timeout(DOWNLOAD_TIMEOUT)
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

/// Returns the media type of an upload, by the extension of its name.
fn content_type(file_name: &str) -> &'static str {
    match file_name.rsplit('.').next() {
        Some("png") => "image/png",
        Some("jpg" | "jpeg") => "image/jpeg",
        Some("pdf") => "application/pdf",
        Some("zip") => "application/zip",
        Some("json") => "application/json",
        Some("md") => "text/markdown; charset=utf-8",
        Some("txt") => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    }
}
