//! Campaigns: where dungeons go, and how they are deleted.

use crate::support::{Bot, User};
use crate::{CO_GM, GM};

#[tokio::test]
async fn one_gm_keeps_two_campaigns_apart_by_channel() {
    let bot = Bot::running().await;
    let (tuesday, friday) = (
        bot.user(GM),
        User {
            channel: 101,
            ..bot.user(GM)
        },
    );
    tuesday.types("campaign create name:Tuesday").await;
    tuesday
        .types("dungeon rooms:3 name:Alpha party-level:7")
        .await;
    friday
        .types("campaign create name:  TUESDAY ")
        .await
        .says("already");
    friday.types("campaign create name:Friday").await;
    friday.types("campaign party level:12 size:6").await;
    friday
        .types("dungeon rooms:3 name:Beta")
        .await
        .says("Friday · 6 characters of level 12");
    tuesday
        .types("dungeon rooms:3 name:Gamma")
        .await
        .says("Tuesday · 4 characters of level 7");
    assert_eq!(friday.types("map").await.title(), "Beta");

    tuesday
        .types("rename name:**Delta**")
        .await
        .says("\\*\\*Delta\\*\\*");
    tuesday.types("campaign rename name:Wednesday").await;
    tuesday
        .types("campaign list")
        .await
        .says("Wednesday · 4 characters of level 7 · open here")
        .says("Friday");
    tuesday
        .presses(
            &tuesday
                .types("recall dungeon:wednesday")
                .await
                .says("Several"),
            "Alpha",
        )
        .await
        .says("Rooms 1 to 3");
    tuesday
        .types("recall dungeon:wednesday post:with-spoilers")
        .await
        .privately()
        .says("Pick one");
    tuesday
        .types("campaign use name:friday")
        .await
        .says("Its open dungeon is Beta");
}

#[tokio::test]
async fn a_long_campaign_is_paged() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    for number in 1..=16 {
        gm.types(&format!("dungeon rooms:3 name:Number {number}"))
            .await;
    }
    let older = gm
        .presses(
            &gm.types("campaign show").await.says("16 dungeons"),
            "Older",
        )
        .await;
    assert_eq!(gm.presses(&older, "Number").await.title(), "Number 1");
}

#[tokio::test]
async fn joining_someones_campaign_never_draws_a_gms_prep_into_it() {
    let bot = Bot::running().await;
    let (gm, other) = (bot.user(GM), bot.user(CO_GM));
    gm.in_dm().types("campaign create name:Mine").await;
    other.types("campaign create name:Mine").await;
    other.types("dungeon rooms:3 name:Theirs").await;
    gm.presses(
        &other.types(&format!("campaign add-gm user:{GM}")).await,
        "Accept",
    )
    .await;
    gm.types("dungeon rooms:3 name:Prep").await;
    gm.types("dungeon rooms:3 name:Prep campaign:mine").await;
    assert_eq!(
        other.is_offered("recall dungeon:prep").await.suggestions(),
        [""; 0]
    );
    gm.types("delete dungeon:theirs")
        .await
        .says("Only the owner");
}

#[tokio::test]
async fn deleting_asks_first_and_forget_me_leaves_no_trace_in_the_file() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3 name:Doomed").await;
    gm.presses(&gm.types("delete dungeon:doomed").await, "Cancel")
        .await;
    gm.presses(&gm.types("delete dungeon:doomed").await, "Delete")
        .await
        .says("has been deleted");
    gm.types("recall").await.says("no open dungeon");
    gm.presses(
        &gm.types("campaign delete name:my campaign").await,
        "Delete",
    )
    .await;
    gm.types("campaign list").await.says("no campaigns");

    gm.types("campaign create name:Unrepeatable").await;
    gm.types("dungeon rooms:3 post:players-view").await;
    gm.presses(&gm.types("forget-me").await, "Erase")
        .await
        .says("erased");
    for file in ["lairwright.db", "lairwright.db-wal"]
        .map(|name| std::fs::read(bot.folder.path().join(name)).unwrap())
    {
        assert!(
            !file
                .windows(12)
                .any(|bytes| bytes.eq_ignore_ascii_case(b"unrepeatable"))
        );
    }
    let rows = "SELECT count(*) FROM (SELECT 1 FROM campaigns UNION SELECT 1 FROM gms UNION SELECT 1 FROM seats
                UNION SELECT 1 FROM rooms UNION SELECT 1 FROM events UNION SELECT 1 FROM visits UNION SELECT 1 FROM posts)";
    assert_eq!(
        sqlx::query_scalar::<_, i64>(rows)
            .fetch_one(&mut bot.sql().await)
            .await
            .unwrap(),
        0
    );
}

#[tokio::test]
async fn a_name_is_found_without_its_accents_and_must_have_something_to_see() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3 name:Château d’Île").await;
    gm.types("recall dungeon:CHATEAU d'ile")
        .await
        .says("Château");
    assert_eq!(
        gm.types("export format:json").await.message().files[0].0,
        "chateau-dile.json"
    );
    for typed in [
        "dungeon name:",
        "dungeon leader:",
        "rename name:",
        "campaign create name:",
        "campaign rename name:",
    ] {
        gm.types(&format!("{typed}\u{200B}\u{2060}"))
            .await
            .says("can be seen");
    }
    let form = gm.types("edit room:1").await;
    gm.submits(&form, serde_json::json!({ "name": "\u{200B}" }))
        .await
        .says("not saved");
}
