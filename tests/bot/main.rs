//! The real binary, as its users meet it: on the command line, and over HTTP and WebSocket on loopback.

mod campaigns;
mod command_line;
mod evening;
mod faults;
mod files;
mod first_game;
mod operations;
mod reference;
mod support;

use serde_json::Value;

const GM: u64 = 11;
const CO_GM: u64 = 12;
const PLAYER: u64 = 13;
const STRANGER: u64 = 14;

/// The dungeon that the command line makes for some flags.
fn generated(flags: &str) -> Value {
    let output = support::lairwright(&std::env::temp_dir())
        .args(["generate", "--stdout"])
        .args(flags.split(' '))
        .output()
        .unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn room_field<'a>(dungeon: &'a Value, number: usize, field: &str) -> &'a str {
    dungeon["floors"][0]["rooms"][number - 1][field].as_str().unwrap()
}
