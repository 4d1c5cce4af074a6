//! Logs that hold no token and no user's text, and a watch for close codes that serenity only logs.

use tokio::sync::mpsc;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::layer::Context;
use tracing_subscriber::prelude::*;

/// Gives a channel that says why Discord closed the gateway for good.
pub fn init() -> mpsc::Receiver<&'static str> {
    let (sender, receiver) = mpsc::channel(1);
    // Libraries log whole requests and events, so only this crate's lines are written.
    let own = Targets::new().with_target(env!("CARGO_CRATE_NAME"), Level::INFO);
    let lines = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).with_ansi(false).with_target(false);
    let gateway = filter_fn(|line| {
        line.is_event() && *line.level() <= Level::WARN && line.target().starts_with("serenity::gateway::shard")
    });
    tracing_subscriber::registry()
        .with(lines.with_filter(own))
        .with(FatalCloses(sender).with_filter(gateway.with_max_level_hint(Level::WARN)))
        .init();
    // A panic's message may quote the text that caused it.
    std::panic::set_hook(Box::new(|panic| tracing::error!(at = panic.location().map(ToString::to_string), "a panic")));
    receiver
}

/// After close codes 4010 to 4012 serenity stays up, disconnected, and tells only its log.
struct FatalCloses(mpsc::Sender<&'static str>);

impl<S: Subscriber> Layer<S> for FatalCloses {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        event.record(&mut |_: &tracing::field::Field, value: &dyn std::fmt::Debug| {
            let line = format!("{value:?}");
            let causes = [
                ("invalid shard data", "4010: it refused this shard"),
                ("too many guilds", "4011: the bot needs more shards, which a restart will give it"),
                ("unclean close 4012", "4012: it no longer serves this version of its API"),
            ];
            if let Some((_, cause)) = causes.into_iter().find(|(words, _)| line.contains(words)) {
                // If the channel is full, the process is ending already.
                _ = self.0.try_send(cause);
            }
        });
    }
}
