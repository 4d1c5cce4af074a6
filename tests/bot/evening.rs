//! Play: a GM, a co-GM, a player and a stranger.

use serde_json::json;

use crate::support::{Bot, Reply, User};
use crate::{CO_GM, GM, PLAYER, STRANGER, generated, room_field};

async fn add_co_gm(gm: User<'_>, co_gm: User<'_>) {
    let invitation = gm.types(&format!("campaign add-gm user:{}", co_gm.id)).await;
    assert!(invitation.is_public());
    gm.bot.user(PLAYER).presses(&invitation, "Accept").await.privately().says("someone else");
    co_gm.presses(&invitation, "Accept").await.privately().says("now a co-GM");
}

/// The first room that has a part with these words in its label, and that part's id.
async fn find_part(gm: User<'_>, words: &str) -> (usize, String) {
    for room in 1..=12 {
        if let Some(part) = gm.is_offered(&format!("reveal room:{room} part:{words}")).await.suggestions().first() {
            return (room, (*part).to_owned());
        }
    }
    panic!("no {words}");
}

#[tokio::test]
async fn a_whole_evening() {
    let (bot, dungeon) = (Bot::running().await, generated("--seed evening"));
    let [gm, co_gm, player] = [GM, CO_GM, PLAYER].map(|id| bot.user(id));
    let stranger = User { channel: 101, ..bot.user(STRANGER) };
    let text = |room| room_field(&dungeon, room, "description");

    // Prep in a DM.
    gm.in_dm().types("campaign create name:Tuesdays").await;
    gm.in_dm().types("dungeon seed:evening").await;
    gm.in_dm().types("note room:2 text:The duke is @everyone's *secret* heir").await.privately();
    add_co_gm(gm, co_gm).await;
    player.types("map").await.says("no open dungeon");

    // The GM walks the party in with buttons alone.
    let overview = gm.types("recall").await.privately();
    let entrance = gm.presses(&overview, "Reveal the entrance").await.says(text(1));
    assert!(entrance.is_public() && entrance.message().files.len() == 2);
    let second =
        gm.presses(&gm.presses(&entrance, "Open this room").await.privately(), "→ 2").await.says("secret\\* heir");
    let posted = gm.presses(&second, "Reveal").await.says(text(2));
    let mut heard: Vec<Reply> = vec![
        entrance.clone(),
        posted.clone(),
        player.types("room room:2").await.says(text(2)),
        player.types("map").await,
    ];
    assert_eq!(player.is_offered("room room:").await.suggestions(), ["1", "2"]);
    assert_eq!(player.types("room room:3").await.text(), player.types("room room:77").await.text());

    // A player's own dungeon disturbs nobody, and the table comes back to them with the next reveal.
    let own = player.types("dungeon rooms:3").await.privately();
    assert_eq!(player.types("map").await.title(), own.title());
    co_gm.types("room room:4").await.privately().says(text(4));

    bot.kill_and_restart().await;
    assert!(co_gm.types("reveal room:3").await.says(text(3)).is_public());
    heard.push(player.presses(&entrance, "Open this room").await.privately().says(text(1)));
    assert_eq!(player.is_offered("room room:").await.suggestions(), ["1", "2", "3"]);
    gm.presses(&second, "→ 1").await.says(text(1));
    gm.types("recall").await.says("3 of 12 rooms");

    // Every id that the GM holds, in the hands of a player and of a stranger.
    let restocked = gm.types("restock room:9").await;
    let held =
        [overview, second, restocked, gm.types("map").await, gm.types("wander").await, gm.types("campaign show").await];
    let confirmations = [
        gm.types("delete dungeon:evening").await,
        gm.types("campaign delete name:tuesdays").await,
        gm.types("forget-me").await,
    ];
    let (form, before) = (gm.types("edit room:4").await, gm.types("export format:json").await);
    for (_, id, value) in
        held.iter().chain(&confirmations).flat_map(Reply::controls).filter(|(label, ..)| label != "Cancel")
    {
        heard.push(player.sends_id(&entrance, &id, value.as_deref()).await.privately());
        let refused = stranger.sends_id(&entrance, &id, value.as_deref()).await.privately();
        assert!(refused.message().files.is_empty() && refused.message().body["embeds"] == json!([]), "{id}");
    }
    player.submits(&form, json!({ "name": "Mine" })).await.says("not one of its GMs");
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
    let leader = dungeon["inhabitants"]["leader"].as_str().unwrap();
    for secret in
        (4..=8).map(text).chain(["evening", "heir", "Tuesdays", "XP", "Treasure", "locked", "Perception", leader])
    {
        heard.iter().for_each(|reply| assert!(!reply.text().contains(secret), "{secret} in {}", reply.text()));
    }

    // Taking a reveal back, and parting ways.
    gm.types("unreveal room:2").await.privately().says("has been deleted");
    assert!(bot.discord.world().messages[&posted.message().id].deleted);
    assert_eq!(player.is_offered("room room:").await.suggestions(), ["1", "3"]);
    co_gm.types(&format!("campaign remove-gm user:{GM}")).await.says("owner cannot");
    co_gm.types(&format!("campaign remove-gm user:{CO_GM}")).await.says("no longer");
    co_gm.types("room room:4").await.says("The party has seen: 1 and 3");
    assert!(
        ["heir", "Tuesdays", "secret-token", crate::support::TOKEN].iter().all(|private| !bot.log().contains(private))
    );
}

#[tokio::test]
async fn traps_secret_doors_and_passages_appear_only_when_the_gm_says() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    // Every passage between caves is longer than its mouth.
    gm.types("dungeon seed:parts layout:caves").await;
    for words in ["Secret door in the", " at ", "Passage"] {
        let (room, part) = find_part(gm, words).await;
        for earlier in player.is_offered("room room:").await.suggestions() {
            gm.types(&format!("unreveal room:{earlier}")).await;
        }
        gm.types(&format!("reveal room:{room} part:{part}")).await.privately().says("Reveal the room first");
        gm.types(&format!("reveal room:{room}")).await;
        let before = player.types("map").await;
        let card = gm.types(&format!("room room:{room}")).await;
        assert!(gm.presses(&card, words).await.is_public());
        assert!(player.types("map").await.file() != before.file(), "{words}");
        gm.types(&format!("unreveal room:{room} part:{part}")).await.says("hidden from the players again");
        assert!(player.types("map").await.file() == before.file(), "{words}");
    }
    let preview = gm.presses(&gm.types("map").await, "Players' view").await.privately();
    assert!(preview.file() == player.types("map").await.file());
}

#[tokio::test]
async fn two_gms_changing_one_room_at_once_lose_nothing() {
    let bot = Bot::running().await;
    let (gm, co_gm) = (bot.user(GM), bot.user(CO_GM));
    gm.types("dungeon rooms:4").await;
    add_co_gm(gm, co_gm).await;
    gm.types("note room:2 text:first").await;
    let (mine, theirs) = (gm.types("edit room:2").await, co_gm.types("edit room:2").await);
    let notes: Vec<_> =
        (0..10).map(|nth| [gm, co_gm][nth % 2].send(&format!("note room:2 text:note number {nth}"))).collect();
    notes[0].finished().await;

    gm.submits(&mine, json!({ "name": "My Hall", "notes": "first, amended" })).await.says("Saved.");
    let late = co_gm
        .submits(&theirs, json!({ "name": "Their Hall", "description": "Bare stone.\r\nDust." }))
        .await
        .says("changed by someone else");
    assert_eq!(late.message().files[1].1, "Their Hall");
    let card = gm.types("room room:my hall").await.says("Bare stone.").says("first, amended");
    (0..10).fold(card, |card, nth| card.says(&format!("note number {nth}")));

    let long = "x".repeat(3990);
    assert_eq!(gm.types(&format!("note room:2 text:{long}")).await.says("4000").file(), long.as_bytes());
}

#[tokio::test]
async fn a_restock_keeps_edits_and_can_be_undone_once() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon seed:restock").await;
    gm.submits(&gm.types("edit room:5").await, json!({ "name": "Keepsake", "notes": "mine" })).await;
    let before = gm.types("room room:5").await;
    gm.types("restock room:5 function:ballroom").await.says("kennel");
    let after = gm.types("restock room:5 function:Wine Cellar").await.says("Keepsake").says("mine").says("Cask");
    bot.kill_and_restart().await;
    assert!(gm.presses(&after, "Undo").await.file() == before.file());
    gm.presses(&after, "Undo").await.says("already");

    let ((room, trap), player) = (find_part(gm, " at ").await, bot.user(PLAYER));
    gm.types(&format!("reveal room:{room}")).await;
    gm.types(&format!("reveal room:{room} part:{trap}")).await;
    gm.types(&format!("restock room:{room}")).await;
    gm.presses(&gm.types(&format!("room room:{room}")).await, "Undo").await;
    player.types(&format!("room room:{room}")).await.says("Traps found");
}

#[tokio::test]
async fn two_tables_a_thread_and_a_reveal_that_would_change_the_table() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    let other_gm = User { channel: 101, ..bot.user(STRANGER) };
    assert!(gm.types("dungeon rooms:3 name:North post:players-view").await.is_public());
    other_gm.types("dungeon rooms:3 name:South post:players-view").await;
    assert_eq!(User { channel: 101, ..player }.types("map").await.title(), "South");
    let thread = |user| User { channel: 500, parent: Some(100), ..user };
    assert_eq!(thread(player).types("map").await.title(), "North");

    // Someone else's reveal here changes the table, but not where the GM's commands go.
    let intruder = User { channel: 100, ..other_gm };
    intruder
        .presses(&intruder.types("reveal room:2").await.privately().says("Which do you mean"), "Room 2 of South")
        .await;
    assert_eq!(player.types("map").await.title(), "South");
    assert_eq!(thread(gm).types("map").await.title(), "North");

    gm.presses(&gm.types("reveal room:2").await, "Room 2 of North").await;
    gm.in_dm().types("dungeon rooms:3 name:Next week").await;
    let question = gm.types("reveal room:3").await.privately().says("Room 3 of Next week");
    assert!(!gm.presses(&question, "Room 3 of North").await.text().contains("Next week"));
    gm.in_dm().types("recall dungeon:next week").await;
    gm.types("room room:2 post:players-view").await.privately().says("Which do you mean");
    gm.types("map post:players-view").await.privately().says("another dungeon");
    gm.types("map dungeon:next week floor:4 post:players-view").await.privately();
    gm.types("room room:2 dungeon:next week post:players-view").await;
    gm.types("unreveal room:2").await;
    assert_eq!(player.types("map").await.title(), "North");
    player.types("map floor:2 post:players-view").await.privately();
    gm.types("recall dungeon:north").await;
    let spoilers = gm.types("map post:with-spoilers").await;
    assert!(
        spoilers.is_public()
            && gm.presses(&spoilers, "Players' view").await.privately().message().id != spoilers.message().id
    );
}

#[tokio::test]
async fn an_app_installed_on_a_user_says_when_nobody_saw_and_when_it_cannot_delete() {
    let bot = Bot::running().await;
    let gm = User { user_install: true, ..bot.user(GM) };
    gm.types("dungeon rooms:3").await;
    User { muted: true, ..gm }.types("reveal room:1").await.privately().says("Nobody else saw");
    gm.types("reveal room:2").await;
    gm.types("unreveal room:2").await.says("has been deleted");
    gm.types("reveal room:2").await;
    sqlx::query("UPDATE posts SET posted = posted - 900").execute(&mut bot.sql().await).await.unwrap();
    gm.types("unreveal room:2").await.says("by hand");
}
