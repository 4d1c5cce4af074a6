//! What is removed, mended or deleted is so everywhere, and only at the right user's word.

use serde_json::{Value, json};

use crate::support::{Bot, User};
use crate::{CO_GM, GM, add_co_gm, generated};

const EEL: &str = include_str!("../fixtures/eel.txt");

async fn exported(gm: User<'_>) -> Value {
    serde_json::from_slice(gm.types("export format:json").await.file()).unwrap()
}

#[tokio::test]
async fn a_monster_that_was_mended_and_then_removed_stays_mended() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3 seed:mended").await;
    gm.imports(EEL).await;
    gm.types("add room:1 what:Lock Eel").await;
    gm.imports(EEL.replace("52 (", "60 (")).await;
    let mended = exported(gm).await["stat_blocks"]["Lock Eel"].clone();
    assert_eq!(mended["hp"], 60);

    let list = gm.types("campaign monsters").await;
    let eel = gm.presses(&list, "Lock Eel").await;
    let question = gm.presses(&eel, "Remove").await;
    gm.presses(&question, "Remove")
        .await
        .says("has been removed");
    assert_eq!(exported(gm).await["stat_blocks"]["Lock Eel"], mended);
}

#[tokio::test]
async fn no_door_names_a_key_that_was_taken_out_of_the_file() {
    let has_key = |file: &Value| {
        let doors = file["floors"][0]["doors"].as_array().unwrap();
        doors.iter().any(|door| door["key_room"].is_u64())
    };
    let mut files = (0..20).map(|seed| generated(&format!("--seed {seed}")));
    let mut file = files.find(has_key).unwrap();
    for room in file["floors"][0]["rooms"].as_array_mut().unwrap() {
        room["treasure"] = json!([]);
    }

    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.imports(file.to_string()).await.says("lacks the key");
    assert!(!has_key(&exported(gm).await));
}

#[tokio::test]
async fn only_the_owner_deletes_a_run() {
    let bot = Bot::running().await;
    let (gm, co_gm) = (bot.user(GM), bot.user(CO_GM));
    gm.types("dungeon rooms:3").await;
    add_co_gm(gm, co_gm).await;
    let overview = gm.types("recall fresh:true").await;
    let delete = r#"1{"spare-runs":1}"#;
    let question = gm.sends_id(&overview, delete, Some("1")).await;
    co_gm
        .presses(&question, "Delete")
        .await
        .says("Only the owner");
    gm.presses(&question, "Delete")
        .await
        .says("Run 1 has been deleted");
}
