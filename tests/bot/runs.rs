//! Several parties in one dungeon, and scouts.

use serde_json::{Value, json};

use crate::support::{Bot, User};
use crate::{GM, PLAYER};

#[tokio::test]
async fn a_second_party_shares_the_notes_but_not_the_reveals_or_the_posts() {
    let bot = Bot::running().await;
    let (tuesday, friday) = (
        bot.user(GM),
        User {
            channel: 101,
            ..bot.user(GM)
        },
    );
    let first_post = tuesday.types("dungeon rooms:4 post:players-view").await;
    tuesday.types("note room:2 text:Shared").await;
    friday.types("recall fresh:true").await.says("In run 2");
    friday.types("room room:2").await.says("Shared");
    for typed in ["reveal room:1", "reveal room:3", "unreveal room:1"] {
        friday.types(typed).await;
    }
    assert!(!bot.discord.world().messages[&first_post.message().id].deleted);
    for (gm, seen) in [(tuesday, 1), (friday, 3)] {
        assert_eq!(
            User { id: PLAYER, ..gm }
                .is_offered("room room:")
                .await
                .suggestions(),
            [seen.to_string()]
        );
        let file: Value =
            serde_json::from_slice(gm.types("export format:json").await.file()).unwrap();
        assert_eq!(file["play"]["revealed_rooms"], json!([seen]));
    }
}

#[tokio::test]
async fn recall_lists_the_runs_to_switch_back_or_delete_one() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:4 post:players-view").await;
    let back = gm
        .presses(&gm.types("recall fresh:true").await, "Run 1")
        .await
        .says("1 of 4 rooms");
    assert_eq!(
        bot.user(PLAYER)
            .is_offered("room room:")
            .await
            .suggestions(),
        ["1"]
    );

    let delete = r#"1{"spare-runs":1}"#;
    assert!(back.controls().iter().any(|(_, id, _)| id == delete));
    gm.presses(&gm.sends_id(&back, delete, Some("2")).await, "Delete")
        .await
        .says("Run 2 has been deleted");
    gm.sends_id(&back, delete, Some("1")).await.says("only run");
    assert!(
        !gm.types("recall")
            .await
            .says("So far")
            .text()
            .contains("Run 1")
    );
}

#[tokio::test]
async fn a_private_thread_and_a_dm_keep_what_is_revealed_in_them() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let aside = User {
        channel: 500,
        parent: Some(100),
        is_private_thread: true,
        ..gm
    };
    gm.types("dungeon rooms:4 post:players-view").await;
    let before = bot.user(PLAYER).types("map").await;
    aside.types("reveal room:2").await;
    gm.in_dm().types("reveal room:3").await;
    assert_eq!(
        User {
            id: PLAYER,
            ..aside
        }
        .is_offered("room room:")
        .await
        .suggestions(),
        ["1", "2"]
    );
    assert!(bot.user(PLAYER).types("map").await.file() == before.file());
}
