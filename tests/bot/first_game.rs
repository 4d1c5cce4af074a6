//! A GM alone: make a dungeon, look at it, and find it again.

use crate::support::{Bot, User};
use crate::{GM, STRANGER, generated, room_field};

#[tokio::test]
async fn a_dungeon_is_made_read_and_recalled_after_the_bot_is_killed() {
    let (bot, same) = (Bot::running().await, generated("--seed first"));
    let gm = bot.user(GM);
    gm.types("story").await.privately().says("/dungeon");

    let made = gm
        .types("dungeon seed:  FIRST ")
        .await
        .privately()
        .says("My campaign · 4 characters of level 3");
    assert_eq!(made.title(), same["name"]);
    assert!(made.file().starts_with(b"\x89PNG"));
    let third = room_field(&same, 3, "description");
    for typed in [
        "3",
        "#3",
        " Room 3 ",
        &room_field(&same, 3, "name").to_uppercase(),
    ] {
        gm.types(&format!("room room:{typed}"))
            .await
            .privately()
            .says(third);
    }
    assert_eq!(
        gm.is_offered("room room:1").await.suggestions(),
        ["1", "10", "11", "12"]
    );
    gm.types("room room:99")
        .await
        .privately()
        .says("rooms 1 to 12");
    gm.presses(&gm.types("room room:e").await.says("Several rooms"), ". ")
        .await
        .says(" ft · ");
    assert_eq!(
        gm.types("room room:e post:players-view")
            .await
            .privately()
            .says("Pick one")
            .controls(),
        []
    );
    gm.types("recall dungeon:nowhere")
        .await
        .privately()
        .says("nowhere");
    bot.user(STRANGER)
        .types("room room:3")
        .await
        .says("Wait for the GM");
    gm.types("dungeon rooms:3").await.says("Rooms 1 to 3");

    bot.kill_and_restart().await;
    let card = gm.presses(&made, "3. ").await.says(third);
    gm.presses(&card, "→").await.privately().says("Furniture");
    let elsewhere = User {
        guild: Some(2),
        channel: 200,
        ..gm
    };
    let offered = elsewhere.is_offered("recall dungeon:first").await;
    let back = elsewhere
        .types(&format!("recall dungeon:{}", offered.suggestions()[0]))
        .await;
    assert!(back.file() == made.file() && back.text() == made.text());
}

#[tokio::test]
async fn the_command_in_a_reply_makes_the_same_dungeon_again() {
    let bot = Bot::running().await;
    let made = bot
        .user(GM)
        .types("dungeon theme:mine layout:caves rooms:5 party-level:9")
        .await;
    let story = bot.user(GM).types("story").await;
    let command = story.message().body["embeds"][1]["fields"][0]["value"]
        .as_str()
        .unwrap()
        .trim_matches(['`', '/']);
    assert!(bot.user(STRANGER).types(command).await.file() == made.file());
}

#[tokio::test]
async fn a_large_dungeon_is_paged_and_its_floors_are_a_button_apart() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let made = gm.types("dungeon rooms:120").await.says("Rooms 1 to 20");
    assert_eq!(
        gm.presses(&made, "Rooms 21 to 40")
            .await
            .says(", 40 ")
            .message()
            .id,
        made.message().id
    );

    let deep = gm.types("dungeon rooms:3 floors:3 layout:descent").await;
    gm.presses(&deep, "Floor 2")
        .await
        .says("Floor 2: rooms 4 to 6");
    gm.presses(
        &gm.types("map floor:2 style:print").await.says("floor 2"),
        "Floor 3",
    )
    .await
    .says(", floor 3");
    gm.types("map floor:4").await.says("has 3 floors");
    gm.presses(&gm.types("room room:4").await, "Stairs up → ")
        .await
        .says("Stairs down → 4");
}

#[tokio::test]
async fn try_another_replaces_only_an_untouched_dungeon() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let first = gm.types("dungeon rooms:3 seed:draft faction:goblins").await;
    let second = gm.presses(&first, "Try another").await;
    gm.types("story").await.says("faction:goblins");
    assert_eq!(
        gm.is_offered("recall dungeon:").await.suggestions().len(),
        1
    );
    gm.presses(&first, "1. ").await.says("deleted");

    gm.types("note room:1 text:keep this").await;
    assert_ne!(
        gm.presses(&second, "Try another").await.message().id,
        second.message().id
    );
    let exported = gm.types("dungeon rooms:3").await;
    gm.types("export format:json").await;
    gm.presses(&exported, "Try another").await;
    assert_eq!(
        gm.is_offered("recall dungeon:").await.suggestions().len(),
        4
    );
}
