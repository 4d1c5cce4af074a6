//! Heeds the rate limits that Discord announces in its answers, so that a request waits its turn
//! instead of being refused. Refusals count toward a ban of the whole host.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use reqwest::header::HeaderMap;
use tokio::time::Instant;

use super::{Call, DiscordError};

/// The buckets that have no request left, each with the time at which it refills.
#[derive(Default)]
pub struct Buckets(Mutex<HashMap<String, Instant>>);

impl Buckets {
    fn empty_until(&self) -> MutexGuard<'_, HashMap<String, Instant>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until a call's bucket has refilled, if it is empty. Fails if that is past its deadline.
    pub async fn wait_for(&self, call: &Call) -> Result<(), DiscordError> {
        let refill = self.empty_until().get(&bucket_of(call)).copied();
        match refill {
            Some(time) if time > call.deadline => return Err(DiscordError::Barred),
            Some(time) => tokio::time::sleep_until(time).await,
            None => {}
        }
        Ok(())
    }

    /// Records that a call's bucket is empty, if the `headers` of its answer say so. Buckets that
    /// have refilled are forgotten, which bounds the memory.
    pub fn note(&self, call: &Call, headers: &HeaderMap) {
        let Some(wait) = time_to_refill(headers) else {
            return;
        };
        let now = Instant::now();
        let mut empty_until = self.empty_until();
        empty_until.retain(|_, refill| *refill > now);
        if let Some(refill) = now.checked_add(wait) {
            empty_until.insert(bucket_of(call), refill);
        }
    }
}

/// Returns the name of a call's bucket, which all the messages of a channel or a token share.
fn bucket_of(call: &Call) -> String {
    let owner = call.path.split("/messages/").next().unwrap_or_default();
    format!("{} {owner}", call.method)
}

/// Returns how long a bucket takes to refill, or `None` unless the headers say that it is empty.
fn time_to_refill(headers: &HeaderMap) -> Option<Duration> {
    if headers.get("x-ratelimit-remaining")? != "0" {
        return None;
    }
    let seconds = headers.get("x-ratelimit-reset-after")?.to_str().ok()?;
    Duration::try_from_secs_f64(seconds.parse().ok()?).ok()
}
