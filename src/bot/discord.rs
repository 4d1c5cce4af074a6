//! The one path to Discord's REST API, with one bounded retry round every request.
//!
//! serenity's own client keeps a rate-limit bucket for every interaction for ever, ignores a proxy
//! unless that limiter is off, and then drops a 429's `retry_after`. So replies go through here.

use std::time::Duration;

use axum::body::Bytes;
use reqwest::multipart::{Form, Part};
use reqwest::{Method, StatusCode};
use serde_json::Value;

use super::metrics::Metrics;

const ATTEMPTS: u32 = 4;
const FIRST_PAUSE: Duration = Duration::from_millis(150);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const PATIENCE: Duration = Duration::from_secs(10);
/// Time is added for an upload as if the line were this slow.
const SLOWEST_BYTES_PER_SECOND: u64 = 200_000;

/// Holds no address, since an interaction's address contains its token.
#[derive(Debug, thiserror::Error)]
pub enum DiscordError {
    #[error("Discord answered {status} with code {code}")]
    Refused { status: StatusCode, code: i64 },
    #[error("Discord could not be reached: {0}")]
    Unreachable(reqwest::Error),
}

impl DiscordError {
    pub fn code(&self) -> Option<i64> {
        if let Self::Refused { code, .. } = self { Some(*code) } else { None }
    }

    pub fn status(&self) -> Option<StatusCode> {
        if let Self::Refused { status, .. } = self { Some(*status) } else { None }
    }
}

impl From<reqwest::Error> for DiscordError {
    fn from(error: reqwest::Error) -> Self {
        Self::Unreachable(error.without_url())
    }
}

pub struct Call {
    method: Method,
    path: String,
    body: Option<Value>,
    files: Vec<(String, Bytes)>,
    patience: Duration,
}

impl Call {
    pub fn new(method: Method, path: String) -> Self {
        Self { method, path, body: None, files: Vec::new(), patience: PATIENCE }
    }

    pub fn json(self, body: Value) -> Self {
        Self { body: Some(body), ..self }
    }

    pub fn files(self, files: Vec<(String, Bytes)>) -> Self {
        let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
        Self { patience: self.patience + Duration::from_secs(bytes as u64 / SLOWEST_BYTES_PER_SECOND), files, ..self }
    }

    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }
}

pub struct Discord {
    pub client: reqwest::Client,
    api: String,
    token: String,
    metrics: Metrics,
}

impl Discord {
    pub fn new(base: &str, token: &str, metrics: Metrics) -> reqwest::Result<Self> {
        let agent = concat!("DiscordBot (https://crates.io/crates/lairwright, ", env!("CARGO_PKG_VERSION"), ")");
        let client = reqwest::Client::builder().user_agent(agent).timeout(PATIENCE).pool_max_idle_per_host(32);
        let client = client.redirect(reqwest::redirect::Policy::none()).build()?;
        Ok(Self { client, api: format!("{base}/api/v10"), token: token.to_owned(), metrics })
    }

    /// Gives the answer's JSON, or null if it has none.
    pub async fn send(&self, call: Call) -> Result<Value, DiscordError> {
        let mut attempt = 1;
        loop {
            let backoff = FIRST_PAUSE * 3_u32.pow(attempt - 1);
            let (error, pause) = match self.attempt(&call).await {
                Ok((status, answer)) if status.is_success() => return Ok(answer),
                Ok((status, answer)) => {
                    let asked =
                        answer["retry_after"].as_f64().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                    let may_pass = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
                    (
                        DiscordError::Refused { status, code: answer["code"].as_i64().unwrap_or(0) },
                        may_pass.then(|| asked.unwrap_or(backoff)),
                    )
                }
                Err(error) => (error.into(), Some(backoff)),
            };
            match pause.filter(|&pause| attempt < ATTEMPTS && pause <= LONGEST_PAUSE) {
                Some(pause) => tokio::time::sleep(pause).await,
                None => return Err(error),
            }
            self.metrics.retries.inc();
            attempt += 1;
        }
    }

    async fn attempt(&self, call: &Call) -> reqwest::Result<(StatusCode, Value)> {
        let mut request =
            self.client.request(call.method.clone(), format!("{}{}", self.api, call.path)).timeout(call.patience);
        // An interaction's own token is all that its endpoints need.
        if !call.path.starts_with("/interactions") && !call.path.starts_with("/webhooks") {
            request = request.header(reqwest::header::AUTHORIZATION, format!("Bot {}", self.token));
        }
        request = match &call.body {
            Some(body) if call.files.is_empty() => request.json(body),
            Some(body) => {
                let part = |(name, bytes): &(String, Bytes)| {
                    Part::stream_with_length(bytes.clone(), bytes.len() as u64).file_name(name.clone())
                };
                let files = call.files.iter().enumerate();
                request.multipart(
                    files.fold(Form::new().text("payload_json", body.to_string()), |form, (index, file)| {
                        form.part(format!("files[{index}]"), part(file))
                    }),
                )
            }
            None => request,
        };
        let response = request.send().await?;
        Ok((response.status(), serde_json::from_slice(&response.bytes().await?).unwrap_or_default()))
    }

    /// A user's upload, or as much of it as shows that it is over `limit`.
    pub async fn download(&self, url: &str, limit: usize) -> Result<Vec<u8>, DiscordError> {
        let mut response = self.client.get(url).timeout(6 * PATIENCE).send().await?.error_for_status()?;
        let mut bytes = Vec::new();
        while bytes.len() <= limit
            && let Some(chunk) = response.chunk().await?
        {
            bytes.extend_from_slice(&chunk);
        }
        Ok(bytes)
    }
}
