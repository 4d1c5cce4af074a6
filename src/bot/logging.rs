//! Logs that hold no token and no user's text, and a watch for gateway trouble that serenity only logs.

use tokio::sync::mpsc;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::layer::Context;
use tracing_subscriber::prelude::*;

use crate::util::text::pattern;

const MOST_UNREAD_TROUBLES: usize = 64;

/// After it logs any of these words, serenity stays up but disconnected. Each is paired with its
/// close code and what that means.
const FATAL_CLOSES: [(&str, &str); 3] = [
    ("invalid shard data", "4010: it refused this shard"),
    (
        "too many guilds",
        "4011: the bot needs more shards, which a restart will give it",
    ),
    (
        "unclean close 4012",
        "4012: it no longer serves this version of its API",
    ),
];
/// serenity logs these words when Discord has closed the gateway over something that the bot sent,
/// and then connects again at once. Each is paired with its close code and what that means.
const COMPLAINTS: [(&str, &str); 5] = [
    ("Sent invalid opcode", "4001: it was sent an unknown opcode"),
    (
        "Sent invalid message",
        "4002: it could not read what it was sent",
    ),
    ("Already authenticated", "4005: the bot identified twice"),
    (
        "Sent invalid seq",
        "4007: the bot resumed from the wrong place",
    ),
    ("Gateway ratelimited", "4008: the bot sent too much"),
];
/// serenity logs these words when it will try to connect again. Their lines hold no event and no
/// token, so they are safe to repeat.
const PASSING: [&str; 4] = [
    "Err starting shard",
    "Resume failed",
    "Failed to resume",
    "unclean close",
];

/// A problem with the gateway that serenity logs and does not otherwise report.
pub enum GatewayTrouble {
    /// Discord will not take this connection again, for the reason given.
    Fatal(&'static str),
    /// Discord closed the connection over something that the bot sent, for the reason given.
    Complaint(&'static str),
    /// The shard with this number must be started afresh.
    SessionLost(u32),
    /// serenity will try again by itself. This is the line that it logged.
    Passing(String),
}

/// Starts logging to standard error, and returns a channel of the gateway's troubles.
pub fn init() -> mpsc::Receiver<GatewayTrouble> {
    let (sender, receiver) = mpsc::channel(MOST_UNREAD_TROUBLES);
    // Libraries log whole requests and events, so only this crate's lines are written.
    let own = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::INFO);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_ansi(false)
        .with_target(false);
    let gateway = filter_fn(|line| {
        line.is_event()
            && *line.level() <= Level::WARN
            && line.target().starts_with("serenity::gateway")
    });
    tracing_subscriber::registry()
        .with(lines.with_filter(own))
        .with(GatewayWatch(sender).with_filter(gateway.with_max_level_hint(Level::WARN)))
        .init();
    // A panic's message may quote the text that caused it.
    std::panic::set_hook(Box::new(|panic| {
        tracing::error!(at = panic.location().map(ToString::to_string), "a panic")
    }));
    receiver
}

/// Reads serenity's warnings about the gateway, and sends on the troubles that it finds in them.
struct GatewayWatch(mpsc::Sender<GatewayTrouble>);

impl<S: Subscriber> Layer<S> for GatewayWatch {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        event.record(
            &mut |_: &tracing::field::Field, value: &dyn std::fmt::Debug| {
                if let Some(trouble) = trouble_in(format!("{value:?}")) {
                    // If the channel is full, the log has enough to go on.
                    _ = self.0.try_send(trouble);
                }
            },
        );
    }
}

/// Returns the trouble that a line of serenity's log tells of, or `None` if it tells of none.
fn trouble_in(line: String) -> Option<GatewayTrouble> {
    if let Some(found) = pattern!(r"ShardId\((\d+)\).*Sent no authentication").captures(&line) {
        let shard = found[1].parse().ok()?;
        return Some(GatewayTrouble::SessionLost(shard));
    }
    for (words, cause) in FATAL_CLOSES {
        if line.contains(words) {
            return Some(GatewayTrouble::Fatal(cause));
        }
    }
    for (words, cause) in COMPLAINTS {
        if line.contains(words) {
            return Some(GatewayTrouble::Complaint(cause));
        }
    }
    if PASSING.iter().any(|words| line.contains(words)) {
        return Some(GatewayTrouble::Passing(line));
    }
    None
}
