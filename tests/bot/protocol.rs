//! The ways in which Discord differs from the simple case, and what the log then says.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Bot, Trouble, User, until};
use crate::{CO_GM, GM, add_co_gm};

#[tokio::test]
async fn every_suggestions_label_works_as_its_value() {
    let bot = Bot::running().await;
    let (gm, co_gm) = (bot.user(GM), bot.user(CO_GM).in_dm());
    gm.types("campaign create name:The Very Long Game of Tuesday Nights")
        .await;
    gm.types(&format!(
        "dungeon seed:Été rooms:5 name:{}",
        "Owl Hole ".repeat(8)
    ))
    .await;
    add_co_gm(gm, co_gm).await;
    gm.types("reveal room:1").await;
    for (user, typed) in [
        (gm, "recall dungeon:"),
        (gm, "room room:"),
        (gm, "unreveal room:1 part:"),
        (gm, "reveal room:"),
        (gm, "lookup name:"),
        (gm, "restock room:2 function:"),
        (gm, "add room:2 what:"),
        (gm, "dungeon rooms:3 seed:1 faction:"),
        (co_gm, "campaign use name:"),
    ] {
        let offered = user.is_offered(typed).await.data["choices"]
            .as_array()
            .unwrap()
            .last()
            .cloned()
            .expect(typed);
        let mut answers = Vec::new();
        for field in ["value", "name"] {
            let answer = user
                .types(&format!("{typed}{}", offered[field].as_str().unwrap()))
                .await;
            let embeds = &answer.message().body["embeds"];
            answers.push(if embeds[0].is_null() {
                answer.message().body["content"].clone()
            } else {
                json!("an embed")
            });
        }
        assert_eq!(answers[0], answers[1], "{typed}{offered}");
    }
}

#[tokio::test]
async fn an_interaction_that_serenity_cannot_read_is_rescued_or_else_answered_and_logged() {
    let bot = Bot::running().await;
    let decorated = |payload: &mut Value| {
        payload["user"]["avatar_decoration_data"] = json!({ "asset": "a", "sku_id": null })
    };
    let gm = User {
        quirk: decorated,
        ..bot.user(GM)
    };
    gm.presses(&gm.types("dungeon rooms:3").await, "Try another")
        .await
        .says("Rooms 1 to 3");

    let garbled = User {
        quirk: |payload| payload["version"] = "Zebrafinch".into(),
        ..gm
    };
    garbled
        .send("help")
        .first_answer()
        .await
        .privately()
        .says("cannot read");
    assert!(
        bot.log().contains("could not be read") && !bot.log().contains("Zebrafinch"),
        "{}",
        bot.log()
    );
}

#[tokio::test]
async fn a_form_in_an_unknown_shape_erases_nothing() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3").await;
    gm.types("note room:1 text:Still here").await;
    let labelled = |payload: &mut Value| {
        payload["data"]["components"] =
            json!([{ "type": 18, "component": { "type": 4, "custom_id": "notes", "value": "" } }]);
    };
    User {
        quirk: labelled,
        ..gm
    }
    .submits(&gm.types("edit room:1").await, json!({}))
    .await
    .says("Nothing was changed");
    gm.types("room room:1").await.says("Still here");
}

#[tokio::test]
async fn a_reply_is_sent_whatever_the_bots_permissions_and_a_refusal_is_explained() {
    let bot = Bot::running().await;
    let gm = User {
        bot_permissions: 0,
        ..bot.user(GM)
    };
    gm.types("dungeon rooms:3").await.says("Rooms 1 to 3");
    for typed in ["room room:1", "reveal room:1"] {
        bot.meets(
            "PATCH",
            Trouble::Explained(403, r#"{"code": 50013, "message": "Missing Permissions"}"#),
        );
        gm.types(typed).await.says("Embed Links and Attach Files");
    }
}

#[tokio::test]
async fn the_log_names_the_command_the_route_and_the_field_but_no_token_or_text() {
    const REFUSAL: &str = r#"{"code": 50035, "message": "Invalid Form Body", "errors": {"embeds": {"0": {"title":
        {"_errors": [{"code": "BASE_TYPE_MAX_LENGTH", "message": "Zebrafinch is too long"}]}}}}}"#;
    let bot = Bot::running().await;
    bot.meets("PATCH", Trouble::Explained(400, REFUSAL));
    bot.user(GM)
        .types("dungeon rooms:3 name:Zebrafinch")
        .await
        .says("did not take");
    let log = bot.log();
    for words in [
        "/dungeon",
        "PATCH /webhooks/*/*/messages/@original",
        "50035",
        ".embeds.0.title BASE_TYPE_MAX_LENGTH",
    ] {
        assert!(log.contains(words), "{words}: {log}");
    }
    assert!(
        !log.contains("Zebrafinch") && !log.contains("secret-token"),
        "{log}"
    );
}

#[tokio::test]
async fn a_429_without_json_holds_back_every_request() {
    let bot = Bot::running().await;
    bot.meets("PATCH", Trouble::Barred);
    let first = bot.user(GM).send("dungeon rooms:3");
    until("the bot has been told", async || {
        bot.log().contains("429").then_some(())
    })
    .await;
    bot.user(CO_GM).types("help").await.says("/dungeon");
    first.so_far().says("Rooms 1 to 3");
}

#[tokio::test]
async fn close_code_4003_starts_a_new_session() {
    let bot = Bot::running().await;
    let mut session = bot.discord.world().sessions.remove(&0).unwrap();
    session.close(4003);
    until("there is a new session", async || {
        bot.discord.world().sessions.contains_key(&0).then_some(())
    })
    .await;
    bot.user(GM).types("help").await.says("/dungeon");
    assert!(bot.log().contains("4003"));
}

#[tokio::test]
async fn start_up_keeps_an_activitys_command_waits_for_a_session_and_logs_a_refusing_gateway() {
    let bot = Bot::stopped().await;
    bot.discord.world().has_activity = true;
    bot.discord.world().refuses_connections = 1;
    bot.discord.world().sessions_from = Some(Instant::now() + Duration::from_secs(3));
    bot.start().await;
    bot.user(GM).types("help").await;
    let commands = bot.discord.world().commands.to_string();
    assert!(commands.contains(r#""name":"launch""#) && !commands.contains(r#""name":"old""#));
    assert!(
        bot.log().contains("limit of sessions") && bot.log().contains("will be tried again"),
        "{}",
        bot.log()
    );
}
