//! `/export` and `/import`.

use serde_json::json;

use crate::support::{Bot, User};
use crate::{GM, STRANGER};

#[tokio::test]
async fn an_export_comes_back_whole_for_someone_else() {
    let bot = Bot::running().await;
    let (gm, other) = (bot.user(GM), bot.user(STRANGER).in_dm());
    let made = gm.types("dungeon rooms:4 floors:2").await;
    gm.types("reveal room:2").await;
    gm.submits(
        &gm.types("edit room:3").await,
        json!({ "name": "Näme", "notes": "Remember the goat" }),
    )
    .await;
    let saved = gm
        .presses(&gm.presses(&made, "Export").await, "JSON")
        .await
        .privately();

    other
        .imports(saved.file().slice(..500))
        .await
        .says("cut short");
    other.types("campaign list").await.says("no campaigns");
    other
        .imports(saved.file().clone())
        .await
        .privately()
        .says("1 of 8 rooms");
    assert!(other.types("export format:json").await.file() == saved.file());
    assert!(
        String::from_utf8_lossy(other.types("export format:markdown").await.file())
            .contains("Remember the goat")
    );
    assert!(
        other
            .types("export format:pdf style:print")
            .await
            .file()
            .starts_with(b"%PDF")
    );
    assert_eq!(
        other
            .types("export format:png view:players")
            .await
            .message()
            .files
            .len(),
        1
    );
    other
        .types("export format:json view:players")
        .await
        .says("secrets and all");
}

#[tokio::test]
async fn rooms_are_painted_and_the_export_menu_offers_paintings_first() {
    const JPEG: &[u8] = b"\xFF\xD8\xFF";
    /// The byte of a PNG that gives its kind of colour, and its value for red, green and blue.
    const COLOUR_TYPE_OFFSET: usize = 25;
    const TRUE_COLOUR: u8 = 2;

    let bot = Bot::running().await;
    let gm = User {
        size_limit: 300_000,
        ..bot.user(GM)
    };
    let made = gm.types("dungeon rooms:3 seed:painted").await;
    assert!(made.file().starts_with(b"\x89PNG"));
    assert!(gm.types("room room:2").await.file().starts_with(JPEG));
    assert!(gm.types("map style:painted").await.file().starts_with(JPEG));

    let menu = gm.presses(&made, "Export").await;
    assert!(menu.controls()[0].0.starts_with("Painted"));
    let export = gm.presses(&menu, "Painted battle map").await;
    let (name, battle_map) = &export.message().files[1];
    assert!(name.ends_with(".png"), "{name}");
    assert_eq!(battle_map[COLOUR_TYPE_OFFSET], TRUE_COLOUR);
}

#[tokio::test]
async fn many_files_take_several_messages_and_large_ones_are_scaled_down() {
    let bot = Bot::running().await;
    let gm = User {
        size_limit: 120_000,
        ..bot.user(GM)
    };
    gm.types("dungeon rooms:3 floors:5 seed:many").await;
    let export = gm
        .types("export format:uvtt")
        .await
        .privately()
        .says("scaled down")
        .says("2 messages");
    assert_eq!(
        export
            .messages
            .iter()
            .map(|message| message.files.len())
            .collect::<Vec<_>>(),
        [10, 10]
    );
    gm.types("dungeon").await.says("pixels a square");
}
