//! Which dungeon a channel's commands mean.

use crate::support::{Bot, User};
use crate::{GM, PLAYER, STRANGER};

fn in_thread(user: User<'_>, thread: u64) -> User<'_> {
    User {
        channel: thread,
        parent: Some(100),
        ..user
    }
}

async fn playing_north() -> Bot {
    let bot = Bot::running().await;
    assert!(
        bot.user(GM)
            .types("dungeon rooms:3 name:North post:players-view")
            .await
            .is_public()
    );
    bot
}

#[tokio::test]
async fn one_gms_games_in_two_threads_stay_apart() {
    let bot = Bot::running().await;
    let (first, second) = (in_thread(bot.user(GM), 501), in_thread(bot.user(GM), 502));
    first
        .types("dungeon rooms:3 name:North post:players-view")
        .await;
    let south = second
        .types("dungeon rooms:3 name:South post:players-view")
        .await;
    assert_eq!(first.types("map post:with-spoilers").await.title(), "North");
    first.types("unreveal room:1").await.says("North");
    assert!(!bot.discord.world().messages[&south.message().id].deleted);
}

#[tokio::test]
async fn someone_elses_reveal_changes_the_table_but_not_where_the_gms_commands_go() {
    let bot = playing_north().await;
    let (gm, player, other_gm) = (bot.user(GM), bot.user(PLAYER), bot.user(STRANGER));
    User {
        channel: 101,
        ..other_gm
    }
    .types("dungeon rooms:3 name:South post:players-view")
    .await;
    assert_eq!(in_thread(player, 500).types("map").await.title(), "North");

    let question = other_gm
        .types("reveal room:2")
        .await
        .privately()
        .says("Which do you mean");
    other_gm.presses(&question, "Room 2 of South").await;
    assert_eq!(player.types("map").await.title(), "South");
    assert_eq!(in_thread(gm, 500).types("map").await.title(), "North");
    gm.presses(&gm.types("reveal room:2").await, "Room 2 of North")
        .await;
    assert_eq!(player.types("map").await.title(), "North");
}

#[tokio::test]
async fn next_weeks_dungeon_is_never_posted_unasked() {
    let bot = playing_north().await;
    let gm = bot.user(GM);
    gm.in_dm().types("dungeon rooms:3 name:Next week").await;
    let question = gm
        .types("reveal room:3")
        .await
        .privately()
        .says("Room 3 of Next week");
    assert!(
        !gm.presses(&question, "Room 3 of North")
            .await
            .text()
            .contains("Next week")
    );

    gm.types("recall dungeon:next week").await;
    gm.types("room room:2 post:players-view")
        .await
        .privately()
        .says("Which do you mean");
    gm.types("map post:players-view")
        .await
        .privately()
        .says("another dungeon");
    gm.types("map dungeon:next week floor:4 post:players-view")
        .await
        .privately();
}

#[tokio::test]
async fn taking_back_a_stray_reveal_gives_the_table_its_dungeon_again() {
    let bot = playing_north().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    gm.in_dm().types("dungeon rooms:3 name:Next week").await;
    gm.types("room room:2 dungeon:next week post:players-view")
        .await;
    gm.types("unreveal room:2").await;
    assert_eq!(player.types("map").await.title(), "North");
    player
        .types("map floor:2 post:players-view")
        .await
        .privately();
}

#[tokio::test]
async fn a_button_on_a_public_message_answers_in_private() {
    let bot = playing_north().await;
    let gm = bot.user(GM);
    let spoilers = gm.types("map post:with-spoilers").await;
    assert!(spoilers.is_public());
    assert_ne!(
        gm.presses(&spoilers, "Players' view")
            .await
            .privately()
            .message()
            .id,
        spoilers.message().id
    );
}

#[tokio::test]
async fn a_player_who_tries_a_gms_command_is_told_what_players_can_do() {
    let bot = playing_north().await;
    for typed in ["reveal room:2", "wander", "recall", "note room:1 text:x"] {
        let answer = bot
            .user(PLAYER)
            .types(typed)
            .await
            .privately()
            .says("/map and /room");
        assert!(!answer.text().contains("/dungeon"));
    }
}
