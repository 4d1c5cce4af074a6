//! Lairwright makes furnished, ready-to-run dungeons for tabletop groups, as a Discord bot and on
//! the command line. Its interface is its commands and its JSON format; `docs/architecture.md`
//! is the map of this crate.

mod bot;
mod cli;
mod content;
mod dungeon;
mod export;
mod generate;
mod geometry;
mod grouping;
mod key;
mod outline;
mod play;
mod render;
mod store;
#[cfg(test)]
mod testing;
mod text;

pub use cli::main;
