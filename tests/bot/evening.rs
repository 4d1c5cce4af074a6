//! Play: a GM, a co-GM, a player and a stranger.

use serde_json::{Value, json};

use crate::support::{Bot, Reply, User};
use crate::{CO_GM, GM, PLAYER, STRANGER, add_co_gm, generated, room_field};

/// Prepared in a DM, with a note and a co-GM.
async fn prepared() -> (Bot, Value) {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.in_dm().types("campaign create name:Tuesdays").await;
    gm.in_dm().types("dungeon seed:evening").await;
    gm.in_dm()
        .types("note room:2 text:The duke is @everyone's *secret* heir")
        .await
        .privately();
    add_co_gm(gm, bot.user(CO_GM)).await;
    (bot, generated("--seed evening"))
}

/// With rooms 1 and 2 revealed, and their posts.
async fn under_way() -> (Bot, Value, [Reply; 2]) {
    let (bot, dungeon) = prepared().await;
    let posts = [
        bot.user(GM).types("reveal room:1").await,
        bot.user(GM).types("reveal room:2").await,
    ];
    (bot, dungeon, posts)
}

fn text(dungeon: &Value, room: usize) -> &str {
    room_field(dungeon, room, "description")
}

fn holds_no_secret(dungeon: &Value, heard: &[Reply]) {
    let leader = dungeon["inhabitants"]["leader"].as_str().unwrap();
    let hidden_rooms = (4..=8).map(|room| text(dungeon, room));
    for secret in hidden_rooms.chain([
        "evening",
        " heir",
        "Tuesdays",
        " XP)",
        "Treasure",
        "locked door",
        "Perception",
        leader,
    ]) {
        heard.iter().for_each(|reply| {
            assert!(
                !reply.text().contains(secret),
                "{secret} in {}",
                reply.text()
            )
        });
    }
}

#[tokio::test]
async fn the_gm_walks_the_party_in_with_buttons_alone() {
    let (bot, dungeon) = prepared().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    player.types("map").await.says("Wait for the GM");
    let overview = gm.types("recall").await.privately();
    let started = gm.presses(&overview, "Start").await;
    let job = started
        .nth(0)
        .says(&dungeon["hook"].as_str().unwrap()[..20]);
    let truth = dungeon["story"]["truth"].as_str().unwrap();
    assert!(job.is_public() && !job.text().contains(&truth[..20]));
    let entrance = started.nth(1).says(text(&dungeon, 1));
    assert!(entrance.is_public() && entrance.message().files.len() == 2);

    let first = started.nth(2).privately().says("The party is here");
    let second = gm.presses(&first, "→ 2").await.says("secret\\* heir");
    assert_eq!(player.is_offered("room room:").await.suggestions(), ["1"]);
    let posted = gm.presses(&second, "Reveal this room").await.nth(0);
    holds_no_secret(&dungeon, &[entrance, posted.says(text(&dungeon, 2))]);
    assert!(
        [" heir", "Tuesdays", "secret-token", crate::support::TOKEN]
            .iter()
            .all(|private| !bot.log().contains(private))
    );
}

#[tokio::test]
async fn a_player_gets_what_is_revealed_and_cannot_tell_a_hidden_room_from_none() {
    let (bot, dungeon, _) = under_way().await;
    let player = bot.user(PLAYER);
    holds_no_secret(
        &dungeon,
        &[
            player.types("room room:2").await.says(text(&dungeon, 2)),
            player.types("map").await,
        ],
    );
    assert_eq!(
        player.is_offered("room room:").await.suggestions(),
        ["1", "2"]
    );
    let nothing = player.types("room room:77").await.text();
    for hidden in [
        "3",
        room_field(&dungeon, 7, "name"),
        room_field(&dungeon, 7, "function"),
    ] {
        assert_eq!(
            player.types(&format!("room room:{hidden}")).await.text(),
            nothing
        );
        assert_eq!(
            player
                .is_offered(&format!("room room:{hidden}"))
                .await
                .suggestions(),
            [""; 0]
        );
    }
}

#[tokio::test]
async fn a_players_own_dungeon_disturbs_nobody_and_the_table_comes_back_with_the_next_reveal() {
    let (bot, dungeon, _) = under_way().await;
    let (co_gm, player) = (bot.user(CO_GM), bot.user(PLAYER));
    let own = player.types("dungeon rooms:3").await.privately();
    assert_eq!(player.types("map").await.title(), own.title());
    co_gm
        .types("room room:4")
        .await
        .privately()
        .says(text(&dungeon, 4));
    assert!(co_gm.types("reveal room:4").await.is_public());
    assert_eq!(
        player.is_offered("room room:").await.suggestions(),
        ["1", "2", "4"]
    );
}

#[tokio::test]
async fn progress_and_old_buttons_outlive_a_kill() {
    let (bot, dungeon, [entrance, _]) = under_way().await;
    bot.kill_and_restart().await;
    bot.user(PLAYER)
        .presses(&entrance, "Open this room")
        .await
        .privately()
        .says(text(&dungeon, 1));
    bot.user(GM).types("recall").await.says("2 of 12 rooms");
}

#[tokio::test]
async fn the_gms_ids_give_a_player_or_a_stranger_nothing() {
    let (bot, dungeon, [entrance, _]) = under_way().await;
    let (gm, player, stranger) = (
        bot.user(GM),
        bot.user(PLAYER),
        User {
            channel: 101,
            ..bot.user(STRANGER)
        },
    );
    User { channel: 102, ..gm }.types("recall fresh:true").await;
    let mut held = Vec::new();
    for typed in [
        "recall",
        "room room:2",
        "restock room:9",
        "map",
        "wander",
        "campaign show",
        "reveal room:all",
        "unreveal room:all",
        "delete dungeon:evening",
        "campaign delete name:tuesdays",
        "forget-me",
    ] {
        held.push(gm.types(typed).await);
    }
    let (form, before) = (
        gm.types("edit room:4").await,
        gm.types("export format:json").await,
    );
    let mut heard = Vec::new();
    for (_, id, value) in held
        .iter()
        .flat_map(Reply::controls)
        .filter(|(label, ..)| label != "Cancel")
    {
        heard.push(
            player
                .sends_id(&entrance, &id, value.as_deref())
                .await
                .privately(),
        );
        let refused = stranger
            .sends_id(&entrance, &id, value.as_deref())
            .await
            .privately();
        assert!(
            refused.message().files.is_empty() && refused.message().body["embeds"] == json!([]),
            "{id}"
        );
    }
    player
        .submits(&form, json!({ "name": "Mine" }))
        .await
        .says("not one of its GMs");
    for typed in [
        "room room:4 dungeon:id:1",
        "recall dungeon:id:1",
        "map dungeon:even",
        "campaign use name:id:1",
        "dungeon campaign:id:1",
        "delete dungeon:id:1",
    ] {
        heard.extend([player.types(typed).await, player.is_offered(typed).await]);
    }
    assert!(gm.types("export format:json").await.file() == before.file());
    holds_no_secret(&dungeon, &heard);
}

#[tokio::test]
async fn taking_a_reveal_back_deletes_its_post() {
    let (bot, _, [_, second]) = under_way().await;
    bot.user(GM)
        .types("unreveal room:2")
        .await
        .privately()
        .says("has been deleted");
    assert!(bot.discord.world().messages[&second.message().id].deleted);
    assert_eq!(
        bot.user(PLAYER)
            .is_offered("room room:")
            .await
            .suggestions(),
        ["1"]
    );
}

#[tokio::test]
async fn a_co_gm_who_leaves_is_a_player() {
    let (bot, ..) = under_way().await;
    let co_gm = bot.user(CO_GM);
    co_gm
        .types(&format!("campaign remove-gm user:{GM}"))
        .await
        .says("owner cannot");
    co_gm
        .types(&format!("campaign remove-gm user:{CO_GM}"))
        .await
        .says("no longer");
    co_gm
        .types("room room:4")
        .await
        .says("The party has seen: 1 and 2");
}
