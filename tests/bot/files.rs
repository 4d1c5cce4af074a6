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
