//! What Discord shows, refuses and expects, beyond the limits of one message.

use serde_json::json;

use crate::fights::Table;
use crate::support::{Bot, Trouble, User, until};
use crate::{CO_GM, GM, generated};

fn in_private_thread(user: User<'_>) -> User<'_> {
    User {
        channel: 500,
        parent: Some(100),
        is_private_thread: true,
        ..user
    }
}

/// Makes every post too old to be reached by its interaction's token.
async fn expire_tokens(bot: &Bot) {
    sqlx::query("UPDATE posts SET posted = posted - 900")
        .execute(&mut bot.sql().await)
        .await
        .unwrap();
}

/// Begins a fight, and returns it with a command that hurts one of its creatures.
async fn begin_fight(gm: User<'_>) -> (Table, String) {
    let goal = generated("--seed brawl --faction goblins")["goal"].clone();
    gm.types("dungeon seed:brawl faction:goblins").await;
    let table = Table::of(&gm.types(&format!("fight room:{goal}")).await);
    let hit = format!("hp creature:{} change:-999", table.foes()[0]);
    (table, hit)
}

#[tokio::test]
async fn no_secret_option_is_shown_above_a_post() {
    let bot = Bot::running().await;
    for typed in [
        "dungeon seed:marmot leader:Quillon post:players-view",
        "recall dungeon:marmot post:players-view",
        "map dungeon:marmot post:players-view",
        "room room:2 dungeon:marmot post:with-spoilers",
    ] {
        let post = bot.user(GM).types(typed).await;
        assert!(
            post.is_public() && post.message().typed.is_null(),
            "{typed}"
        );
    }
    let roll = bot.user(GM).types("roll dice:d20").await;
    assert_eq!(roll.message().typed[0]["value"], "d20");
}

#[tokio::test]
async fn a_post_in_a_private_thread_is_deleted_while_its_token_lasts() {
    let bot = Bot::running().await;
    let gm = in_private_thread(bot.user(GM));
    gm.types("dungeon rooms:3").await;
    let post = gm.types("reveal room:1").await;
    gm.types("unreveal room:1").await.says("has been deleted");
    assert!(gm.looks_at(&post).message().deleted);

    gm.types("reveal room:1").await;
    expire_tokens(&bot).await;
    gm.types("unreveal room:1").await.says("by hand");
}

#[tokio::test]
async fn a_board_in_a_private_thread_is_edited_while_its_token_lasts() {
    let bot = Bot::running().await;
    let gm = in_private_thread(bot.user(GM));
    let (table, hit) = begin_fight(gm).await;
    gm.types(&hit).await.privately();
    gm.looks_at(&table.post).says("down");

    expire_tokens(&bot).await;
    let again = gm.types(&hit).await.says("mention the bot");
    assert!(again.nth(1).is_public());
}

#[tokio::test]
async fn an_old_board_is_edited_through_its_channel_within_the_rate_limit() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let (table, hit) = begin_fight(gm).await;
    expire_tokens(&bot).await;
    bot.meets("PATCH /channels", Trouble::LastAllowed);
    for _ in 0..2 {
        gm.types(&hit).await.privately();
    }
    gm.looks_at(&table.post).says("down");
    let world = bot.discord.world();
    assert!(world.faults.is_empty() && world.violations.is_empty());
}

#[tokio::test]
async fn a_menu_is_cleared_when_its_answer_is_another_message() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let overview = gm.types("dungeon rooms:3").await;
    let card = gm.presses(&overview, "2. ").await.privately();
    assert!(card.title().starts_with("2. "));

    let after = gm.looks_at(&overview);
    assert!(!after.message().shows_choice);
    assert_eq!(after.controls(), overview.controls());
    assert!(after.file() == overview.file());
}

#[tokio::test]
async fn a_title_has_no_backslashes_and_an_invitation_notifies_its_guest() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3 name:Pit #2 [old]").await;
    for typed in ["recall", "map", "recap"] {
        assert_eq!(gm.types(typed).await.title(), "Pit #2 [old]", "{typed}");
    }
    let invitation = gm.types(&format!("campaign add-gm user:{CO_GM}")).await;
    assert_eq!(invitation.message().notified, json!([CO_GM.to_string()]));
}

#[tokio::test]
async fn a_gateway_that_keeps_complaining_is_logged_and_then_given_up() {
    let bot = Bot::running().await;
    let close = || {
        bot.discord
            .world()
            .sessions
            .get_mut(&0)
            .unwrap()
            .close(4002)
    };
    for count in 1..5 {
        close();
        until("it has resumed", async || {
            (bot.discord.world().resumes == count).then_some(())
        })
        .await;
    }
    close();
    assert!(!bot.ended().await.success());
    assert!(bot.log().matches("4002").count() >= 5, "{}", bot.log());
}
