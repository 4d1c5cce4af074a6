//! Revealing parts and everything, and taking reveals back.

use std::time::Duration;

use sqlx::Connection;

use crate::support::{Bot, Trouble, User, until};
use crate::{GM, PLAYER, find_part};

#[tokio::test]
async fn traps_secret_doors_and_passages_appear_only_when_the_gm_says() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    // Its first passage is longer than its mouth, and its first trap is behind no secret door.
    gm.types("dungeon seed:parts-10 layout:descent").await;
    for words in ["Secret door in the", "Trap:", "Passage"] {
        let (room, part) = find_part(gm, words).await;
        for earlier in player.is_offered("room room:").await.suggestions() {
            gm.types(&format!("unreveal room:{earlier}")).await;
        }
        gm.types(&format!("reveal room:{room} part:{part}"))
            .await
            .privately()
            .says("Reveal the room first");
        gm.types(&format!("reveal room:{room}")).await;
        let before = player.types("map").await;
        let post = gm.types(&format!("reveal room:{room} part:{part}")).await;
        assert!(post.is_public(), "{words}: {}", post.text());
        assert!(player.types("map").await.file() != before.file(), "{words}");
        gm.types(&format!("unreveal room:{room} part:{part}"))
            .await
            .says("hidden from the players again");
        assert!(player.types("map").await.file() == before.file(), "{words}");
    }
    let preview = gm
        .presses(&gm.types("map").await, "Players' view")
        .await
        .privately();
    assert!(preview.file() == player.types("map").await.file());
}

#[tokio::test]
async fn an_app_installed_on_a_user_says_when_nobody_saw_and_when_it_cannot_delete() {
    let bot = Bot::running().await;
    let gm = User {
        user_install: true,
        ..bot.user(GM)
    };
    gm.types("dungeon rooms:3").await;
    User { muted: true, ..gm }
        .types("reveal room:1")
        .await
        .privately()
        .says("Nobody else saw");
    gm.types("reveal room:2").await;
    gm.types("unreveal room:2").await.says("has been deleted");
    gm.types("reveal room:2").await;
    sqlx::query("UPDATE posts SET posted = posted - 900")
        .execute(&mut bot.sql().await)
        .await
        .unwrap();
    gm.types("unreveal room:2").await.says("by hand");
}

#[tokio::test]
async fn everything_is_revealed_or_hidden_only_after_a_confirming_button() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    gm.types("dungeon rooms:3 post:players-view").await;
    assert_eq!(
        gm.is_offered("reveal room:al").await.suggestions().last(),
        Some(&"all")
    );
    let question = gm.types("reveal room: ALL ").await.privately();
    assert_eq!(player.is_offered("room room:").await.suggestions(), ["1"]);
    player
        .presses(&question, "Reveal all")
        .await
        .says("not one of its GMs");
    let post = gm.presses(&question, "Reveal all").await;
    assert!(post.is_public());
    assert_eq!(
        player.is_offered("room room:").await.suggestions(),
        ["1", "2", "3"]
    );

    gm.presses(&gm.types("unreveal room:all").await, "Hide everything")
        .await
        .says("Each post");
    assert!(bot.discord.world().messages[&post.message().id].deleted);
    assert_eq!(player.is_offered("room room:").await.suggestions(), [""; 0]);
}

/// How many pictured posts everyone can see.
fn posts_up(bot: &Bot) -> usize {
    let world = bot.discord.world();
    world
        .messages
        .values()
        .filter(|post| post.only_for.is_none() && !post.deleted && !post.files.is_empty())
        .count()
}

async fn is_uploading(bot: &Bot) {
    until("the upload has begun", async || {
        bot.discord.world().faults.is_empty().then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_post_that_is_unrevealed_on_its_way_is_deleted_when_it_lands() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3").await;
    bot.meets("PATCH", Trouble::Slow(Duration::from_secs(2)));
    let reveal = gm.send("reveal room:1");
    is_uploading(&bot).await;
    gm.types("unreveal room:1").await;
    assert!(reveal.so_far().message().deleted && posts_up(&bot) == 0);
}

#[tokio::test]
async fn a_post_whose_record_was_lost_to_a_kill_is_warned_of() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3").await;
    bot.meets("PATCH", Trouble::Slow(Duration::from_secs(2)));
    gm.send("reveal room:1");
    is_uploading(&bot).await;
    bot.kill_and_restart().await;
    gm.types("unreveal room:1").await.says("by hand");
}

#[tokio::test]
async fn a_late_post_whose_answer_is_lost_is_not_doubled_and_is_warned_of() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3").await;
    // A reveal that waits is acknowledged privately, and so is posted as a follow-up.
    let mut other = bot.sql().await;
    let lock = other.begin_with("BEGIN IMMEDIATE").await.unwrap();
    let reveal = gm.send("reveal room:1");
    until("it is acknowledged", async || reveal.so_far().acknowledged).await;
    bot.meets("POST /webhooks", Trouble::AnswerLost);
    lock.rollback().await.unwrap();
    reveal.finished().await.says("may not have reached");
    assert_eq!(posts_up(&bot), 1);
    gm.types("unreveal room:1").await.says("by hand");
}
