//! Running a dungeon from its cards: walking on, and the menu of a room's things.

use serde_json::{Value, json};

use crate::support::{Bot, Reply, User};
use crate::{GM, PLAYER, generated};

/// Returns the labels of a message's controls that begin with `start`.
fn labels(reply: &Reply, start: &str) -> Vec<String> {
    let all = reply.controls().into_iter().map(|(label, ..)| label);
    all.filter(|label| label.starts_with(start)).collect()
}

/// Imports a dungeon in which every door is stuck, and returns the card of the party's room, from
/// which some door leads.
async fn behind_stuck_doors(gm: User<'_>) -> Reply {
    let mut dungeon = generated("--seed stuck --rooms 6");
    for door in dungeon["floors"][0]["doors"].as_array_mut().unwrap() {
        *door = json!({ "id": door["id"], "at": door["at"], "kind": "stuck", "dc": 13 });
    }
    // No lock is left for a key to open.
    for room in dungeon["floors"][0]["rooms"].as_array_mut().unwrap() {
        room["treasure"] = json!([]);
    }
    gm.imports(dungeon.to_string()).await.says("Rooms 1 to 6");
    for room in 1..=6 {
        let card = gm.types(&format!("room room:{room}")).await;
        if !labels(&card, "Stuck door").is_empty() {
            return gm.presses(&card, "Reveal this room").await.nth(1);
        }
    }
    panic!("no room has a door");
}

#[tokio::test]
async fn one_tap_walks_on_but_only_by_an_open_way_from_the_partys_room() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    let shut = behind_stuck_doors(gm).await;
    let mut card = shut.clone();
    while card.text().contains("· open it") {
        card = gm.presses(&card, "· open it").await;
    }
    let ways = labels(&card, "Reveal room");
    assert!(ways.len() > labels(&shut, "Reveal room").len());

    let walked = gm.presses(&card, &ways[0]).await;
    let next = walked.nth(1).privately().says("The party is here");
    assert!(walked.is_public() && next.title().starts_with(walked.title()));
    assert_eq!(player.is_offered("room room:").await.suggestions().len(), 2);
    gm.presses(&next, "Back to").await.says("The party is here");

    gm.presses(&card, "Reset the room").await;
    let was_open = labels(&shut, "Reveal room");
    let shut_again = ways.iter().rfind(|way| !was_open.contains(way)).unwrap();
    let fresh_message = gm.types("help").await;
    let mut controls = card.controls().into_iter();
    let (_, id, _) = controls.find(|(label, ..)| label == shut_again).unwrap();
    let refused = gm.sends_id(&fresh_message, &id, None).await;
    refused.privately().says("Nothing was revealed");
}

#[tokio::test]
async fn treasure_has_one_entry_which_offers_what_is_left_to_do() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3 seed:purse").await;
    let card = gm.types("add room:1 what:300 gp").await;
    let card = gm.presses(&card, "Reveal this room").await.nth(1);
    let entry = "Treasure · give it to the players";
    assert_eq!(labels(&card, "Treasure"), [entry]);

    let shown = gm.presses(&card, entry).await;
    assert!(shown.nth(1).says("300 gp").is_public());
    assert_eq!(labels(&shown, "Treasure"), ["Treasure · mark as taken"]);
    let taken = gm.presses(&shown, "Treasure").await.says("Looted.");
    assert_eq!(labels(&taken, "Treasure"), [""; 0]);

    gm.types("add room:1 what:Wolf").await;
    let card = gm.types("room room:1").await;
    assert_eq!(labels(&card, "Creatures"), ["Creatures…"]);
    let question = gm.presses(&card, "Creatures").await;
    let spared = gm.presses(&question, "Talked past, or spared").await;
    spared.says("yielded");
}

#[tokio::test]
async fn an_early_player_is_told_to_wait_and_commands_can_be_tapped() {
    let bot = Bot::running().await;
    let player = bot.user(PLAYER);
    let early = player.types("map").await.says("Wait for the GM");
    assert!(!early.text().contains("/dungeon"));
    let raw = |reply: &Reply| Value::to_string(&reply.message().body);
    assert!(raw(&early).contains("</help:1"));
    assert!(raw(&player.types("help").await).contains("</campaign use:1"));
}

#[tokio::test]
async fn a_puzzle_is_sprung_on_each_wrong_answer() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let has_puzzle = |room: &&Value| room["oddity"]["puzzle"].is_object();
    let (dungeon, room) = (0..20)
        .find_map(|seed| {
            let dungeon = generated(&format!("--seed {seed} --shape ruin"));
            let mut rooms = dungeon["floors"][0]["rooms"].as_array()?.iter();
            let number = rooms.find(has_puzzle)?["number"].clone();
            Some((dungeon, number))
        })
        .unwrap();
    gm.imports(dungeon.to_string()).await;
    gm.types("party join name:Mira class:fighter level:9").await;
    gm.types(&format!("reveal room:{room}")).await;
    for _ in 0..2 {
        let card = gm.types(&format!("room room:{room}")).await;
        let question = gm.presses(&card, "wrong answer: spring it").await;
        let sprung = gm.presses(&question, "Mira").await;
        assert!(sprung.nth(1).says("Mira").is_public());
    }
}
