//! A GM makes one room for a fight that nobody planned.

use crate::support::{Bot, lairwright};
use crate::{GM, STRANGER, generated, room_field};

#[tokio::test]
async fn one_room_is_made_opened_and_made_again() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let same = generated("--rooms 1 --function kitchen --seed brawl");

    let made = gm
        .types("dungeon rooms:1 function:kitchen seed:brawl")
        .await
        .privately();
    assert_eq!(made.title(), same["name"]);
    gm.presses(&made, "Open the room")
        .await
        .says(room_field(&same, 1, "description"));
    let story = gm.types("story").await.says("no story");

    let repeat_field = &story.message().body["embeds"][1]["fields"][0];
    let command = repeat_field["value"]
        .as_str()
        .unwrap()
        .trim_matches(['`', '/']);
    assert!(bot.user(STRANGER).types(command).await.file() == made.file());

    let draft = gm.types("dungeon rooms:1 function:ossuary").await;
    gm.presses(&draft, "Try another").await;
    let another = gm.types("story").await;
    another.says("rooms:1 ").says("function:ossuary");
}

#[tokio::test]
async fn functions_are_suggested_for_the_theme_and_refused_for_more_rooms() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let in_any_theme = gm.is_offered("dungeon rooms:1 function:kit").await;
    assert_eq!(in_any_theme.suggestions(), ["gruel-kitchen", "kitchen"]);
    let in_prison = gm.is_offered("dungeon theme:prison function:kit").await;
    assert_eq!(in_prison.suggestions(), ["gruel-kitchen"]);

    gm.types("dungeon function:kitchen")
        .await
        .privately()
        .says("Set rooms to 1");
    gm.types("dungeon rooms:2")
        .await
        .privately()
        .says("3 to 120, or 1");
}

#[test]
fn one_room_is_written_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    for format in ["png", "pdf", "markdown", "uvtt", "json", "foundry", "tiles"] {
        let output = lairwright(folder.path())
            .args([
                "generate", "--rooms", "1", "--seed", "brawl", "--format", format,
            ])
            .output()
            .unwrap();
        assert!(output.status.success(), "{format}: {output:?}");
        let printed = String::from_utf8(output.stdout).unwrap();
        let first_path = printed.lines().next().unwrap();
        let written = std::fs::metadata(folder.path().join(first_path)).unwrap();
        assert!(written.len() > 500, "{format}");
    }
}
