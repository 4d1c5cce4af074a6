//! Hosting: shards, limits, backups, and what earlier releases stored.

use std::path::Path;

use serde_json::Value;

use crate::support::{Bot, User, lairwright};
use crate::{CO_GM, GM, PLAYER, STRANGER};

#[tokio::test]
async fn the_bot_runs_as_many_shards_as_discord_asks_for() {
    let bot = Bot::stopped().await;
    bot.discord.world().shards = 2;
    bot.start().await;
    for shard in [0, 1] {
        User { guild: Some((2 + shard) << 22), ..bot.user(GM) }.types("help").await.says("/dungeon");
    }
    let metrics = bot.get("/metrics").await.unwrap();
    assert!(
        metrics.contains("lairwright_shards_connected 2\n") && metrics.contains("{outcome=\"answered\"} 2\n"),
        "{metrics}"
    );
    assert!(bot.log().contains("https://discord.com/oauth2/authorize?client_id=900"));
}

#[tokio::test]
async fn one_users_rate_and_dungeons_are_limited_and_nobody_elses() {
    let bot = Bot::running().await;
    let (gm, flooder) = (bot.user(GM), bot.user(STRANGER));
    let mut sent = 0;
    loop {
        let batch: Vec<_> = (0..100).map(|_| flooder.send("help")).collect();
        bot.settle().await;
        if batch.iter().any(|one| one.so_far().text().contains("faster")) {
            break;
        }
        sent += 100;
        assert!(sent < 2000);
    }
    assert!(sent >= 600);

    gm.types("dungeon rooms:3").await.says("Rooms 1 to 3");
    let fill = "WITH RECURSIVE n(i) AS (SELECT 2 UNION SELECT i + 1 FROM n WHERE i < 5000)
                INSERT INTO dungeons
                SELECT i, campaign, name, folded, seed, options, generator, floors, rooms, 0, 0, NULL, 0, 0
                FROM n, dungeons";
    sqlx::query(fill).execute(&mut bot.sql().await).await.unwrap();
    gm.types("dungeon rooms:3").await.privately().says("5000 dungeons");
    bot.user(PLAYER).types("dungeon rooms:3").await.says("Rooms 1 to 3");
}

#[tokio::test]
async fn a_backup_of_a_running_bot_restores() {
    let bot = Bot::running().await;
    let made = bot.user(GM).types("dungeon rooms:3").await;
    let backup = || lairwright(bot.folder.path()).args(["backup", "it's a copy.db"]).output().unwrap();
    assert!(backup().status.success());
    assert!(String::from_utf8_lossy(&backup().stderr).contains("exists already"));

    let restored = Bot::stopped().await;
    std::fs::copy(bot.folder.path().join("it's a copy.db"), restored.database()).unwrap();
    restored.start().await;
    assert_eq!(restored.user(GM).types("recall").await.text(), made.text());
}

/// Whether `new` holds all that `old` does. A later release may add fields.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

#[tokio::test]
async fn the_database_and_the_export_of_release_0_1_open_whole() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let exported = std::fs::read(fixtures.join("release-0.1.json")).unwrap();
    let is_whole =
        |file: &[u8]| holds(&serde_json::from_slice(file).unwrap(), &serde_json::from_slice(&exported).unwrap());
    let bot = Bot::stopped().await;
    std::fs::copy(fixtures.join("release-0.1.sqlite"), bot.database()).unwrap();
    bot.start().await;

    for gm in [GM, CO_GM].map(|id| bot.user(id)) {
        gm.types("campaign show").await.says("The Long Game").says("2 dungeons").says("5 characters of level 6");
        assert!(is_whole(gm.types("export format:json").await.file()));
    }
    let card = bot.user(GM).types("room room:2").await.says("Salt Cellar").says("The cook lies.");
    assert_eq!(bot.user(PLAYER).is_offered("room room:").await.suggestions(), ["1", "2"]);
    bot.user(GM).sends_id(&card, r#"1{"undo":[2,3,1]}"#, None).await.says("has been undone.");
    bot.user(GM).types("unreveal room:9").await.says("rooms 1 to 8");

    let newcomer = bot.user(STRANGER).in_dm();
    newcomer.imports(exported.clone()).await;
    assert!(is_whole(newcomer.types("export format:json").await.file()));
}

#[tokio::test]
#[ignore = "makes the fixtures for a release; a released fixture is never made again"]
async fn write_the_fixtures_of_this_release() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    for typed in [
        "campaign create name:The Long Game",
        "campaign party level:6 size:5",
        "dungeon seed:spare rooms:3 layout:warren",
        "dungeon seed:fixture rooms:4 floors:2 layout:caves",
    ] {
        gm.types(typed).await;
    }
    for typed in ["reveal room:1", "reveal room:2", "note room:2 text:The cook lies.", "restock room:3"] {
        gm.types(typed).await;
    }
    gm.presses(&gm.types("room room:2").await, "Passage").await;
    gm.submits(&gm.types("edit room:2").await, serde_json::json!({ "name": "Salt Cellar" })).await;
    bot.user(CO_GM).presses(&gm.types(&format!("campaign add-gm user:{CO_GM}")).await, "Accept").await;

    let release = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/release-",
        env!("CARGO_PKG_VERSION_MAJOR"),
        ".",
        env!("CARGO_PKG_VERSION_MINOR")
    );
    assert!(lairwright(bot.folder.path()).args(["backup", &format!("{release}.sqlite")]).status().unwrap().success());
    std::fs::write(format!("{release}.json"), gm.types("export format:json").await.file()).unwrap();
}
