//! The real binary, as its users meet it: on the command line, and over HTTP and WebSocket on loopback.

mod campaigns;
mod cards;
mod command_line;
mod delves;
mod discords_rules;
mod edits;
mod evening;
mod faults;
mod fights;
mod files;
mod first_game;
mod gallery;
mod kills;
mod mechanisms;
mod operations;
mod own_things;
mod party;
mod privacy;
mod progress;
mod protocol;
mod random_users;
mod reference;
mod reveals;
mod runs;
mod single_room;
mod support;
mod tables;
mod this_release;
mod truth;
mod upgrades;
mod upgrades_in_play;

use serde_json::Value;

use crate::support::User;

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
    dungeon["floors"][0]["rooms"][number - 1][field]
        .as_str()
        .unwrap()
}

async fn add_co_gm(gm: User<'_>, co_gm: User<'_>) {
    let invitation = gm
        .types(&format!("campaign add-gm user:{}", co_gm.id))
        .await;
    assert!(invitation.is_public());
    gm.bot
        .user(PLAYER)
        .presses(&invitation, "Accept")
        .await
        .privately()
        .says("someone else");
    co_gm
        .presses(&invitation, "Accept")
        .await
        .privately()
        .says("now a co-GM");
}

/// The first room that has a part with these words in its label, and that part's id.
async fn find_part(gm: User<'_>, words: &str) -> (usize, String) {
    for room in 1..=12 {
        if let Some(part) = gm
            .is_offered(&format!("reveal room:{room} part:{words}"))
            .await
            .suggestions()
            .first()
        {
            return (room, (*part).to_owned());
        }
    }
    panic!("no {words}");
}
