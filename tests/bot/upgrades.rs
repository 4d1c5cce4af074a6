//! What earlier releases stored.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Bot, Message, TOKEN, until};
use crate::{CO_GM, GM, PLAYER, STRANGER};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

/// Returns a bot that has the `database` of a release with fights, and has not been started.
pub async fn stopped_with(database: &str) -> Bot {
    let bot = Bot::stopped().await;
    std::fs::copy(fixture(database), bot.database()).unwrap();

    // The stand-in refuses a change to a message of which it has never heard.
    let select = sqlx::query_scalar("SELECT message FROM posts WHERE part = 'fight'");
    let boards: Vec<i64> = select.fetch_all(&mut bot.sql().await).await.unwrap();
    for id in boards {
        let board = Message {
            id: id as u64,
            deleted: true,
            ..Message::default()
        };
        bot.discord.world().messages.insert(board.id, board);
    }
    bot
}

async fn stopped_at_release_0_1() -> Bot {
    let bot = Bot::stopped().await;
    std::fs::copy(fixture("release-0.1.sqlite"), bot.database()).unwrap();
    bot
}

pub async fn count(bot: &Bot, sql: &'static str) -> i64 {
    sqlx::query_scalar(sql)
        .fetch_one(&mut bot.sql().await)
        .await
        .unwrap()
}

/// Whether `new` holds all that `old` does. A later release may add fields.
pub fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => old
            .iter()
            .all(|(key, old)| new.get(key).is_some_and(|new| holds(new, old))),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

/// Its abridged stat blocks keep their figures, and are given their whole rules.
fn is_whole(file: &[u8]) -> bool {
    let mut old: Value =
        serde_json::from_slice(&std::fs::read(fixture("release-0.1.json")).unwrap()).unwrap();
    for block in old["stat_blocks"].as_object_mut().unwrap().values_mut() {
        block
            .as_object_mut()
            .unwrap()
            .retain(|field, _| !["speed", "actions", "traits"].contains(&field.as_str()));
    }
    let new: Value = serde_json::from_slice(file).unwrap();
    holds(&new, &old)
        && new["stat_blocks"]
            .as_object()
            .unwrap()
            .values()
            .all(|block| block["actions"].to_string().contains(" to hit"))
}

async fn has_all_of_release_0_1(bot: &Bot) {
    for gm in [GM, CO_GM].map(|id| bot.user(id)) {
        gm.types("campaign show")
            .await
            .says("The Long Game")
            .says("5 characters of level 6")
            .says("2 of 8 rooms seen");
        assert!(is_whole(gm.types("export format:json").await.file()));
    }
    let gm = bot.user(GM);
    let card = gm
        .types("room room:2")
        .await
        .says("Salt Cellar")
        .says("The cook lies.");
    assert_eq!(
        bot.user(PLAYER)
            .is_offered("room room:")
            .await
            .suggestions(),
        ["1", "2"]
    );
    let restocked = gm.sends_id(&card, r#"1{"room":[2,3]}"#, None).await;
    gm.sends_id(&card, r#"1{"undo":[2,3,1]}"#, None)
        .await
        .privately()
        .says("Type /room");
    assert!(
        gm.presses(&restocked, "Undo")
            .await
            .says("has been undone.")
            .file()
            != restocked.file()
    );
    gm.types("restock room:2").await.says("Salt Cellar");
    assert_eq!(
        count(bot, "SELECT count(*) FROM posts WHERE run = 2").await,
        3
    );
}

#[tokio::test]
async fn the_database_of_release_0_1_opens_whole() {
    let bot = stopped_at_release_0_1().await;
    bot.start().await;
    has_all_of_release_0_1(&bot).await;
    assert_eq!(
        count(
            &bot,
            "SELECT count(*) FROM sqlite_schema WHERE name IN ('bodies', 'undos')"
        )
        .await,
        0
    );
}

#[tokio::test]
async fn names_that_release_0_1_told_apart_by_accents_stay_apart_and_are_found_without_them() {
    let bot = stopped_at_release_0_1().await;
    let names = "UPDATE dungeons SET name = 'Château', folded = 'château' WHERE id = 1;
                 INSERT INTO campaigns VALUES (8, 11, 'Rose', 'rose', NULL, NULL), (9, 11, 'Rosé', 'rosé', NULL, NULL);
                 INSERT INTO gms VALUES (11, 8, 0), (11, 9, 0)";
    sqlx::query(names)
        .execute(&mut bot.sql().await)
        .await
        .unwrap();
    bot.start().await;
    let gm = bot.user(GM);
    assert_eq!(
        gm.is_offered("recall dungeon:chateau").await.suggestions(),
        ["id:1"]
    );
    for name in ["Rose", "Rosé"] {
        gm.types(&format!("campaign use name:{name}"))
            .await
            .says(name);
        gm.types("campaign party level:2").await.says("level 2");
    }
}

#[tokio::test]
async fn the_export_of_release_0_1_opens_whole() {
    let bot = Bot::running().await;
    let newcomer = bot.user(STRANGER).in_dm();
    newcomer
        .imports(std::fs::read(fixture("release-0.1.json")).unwrap())
        .await;
    assert!(is_whole(newcomer.types("export format:json").await.file()));
}

#[tokio::test]
async fn an_upgrade_that_is_killed_midway_changes_nothing_and_is_done_again() {
    let bot = stopped_at_release_0_1().await;
    // Enough copies, in a stranger's campaign, that the upgrade spills into the log well before it commits.
    let copies = "INSERT INTO campaigns VALUES (99, 99, 'Copies', 'copies', NULL, NULL);
                  WITH RECURSIVE n(i) AS (SELECT 10 UNION SELECT i + 1 FROM n WHERE i < 159)
                  INSERT INTO dungeons
                  SELECT i, 99, name, folded, seed, options, generator, floors, rooms, 0, 0, NULL, 0, 0
                  FROM n, dungeons WHERE id = 2;
                  INSERT INTO bodies SELECT id, json FROM dungeons, bodies WHERE id >= 10 AND dungeon = 2";
    sqlx::query(copies)
        .execute(&mut bot.sql().await)
        .await
        .unwrap();
    bot.launch(TOKEN);
    let log = bot.folder.path().join("lairwright.db-wal");
    until("the upgrade is under way", async || {
        log.metadata().ok().filter(|log| log.len() > 100_000)
    })
    .await;
    bot.kill();
    assert_eq!(
        count(&bot, "SELECT max(version) FROM _sqlx_migrations").await,
        1
    );
    assert_eq!(count(&bot, "SELECT count(*) FROM bodies").await, 152);

    bot.start().await;
    has_all_of_release_0_1(&bot).await;
    assert_eq!(count(&bot, "SELECT count(*) FROM heads").await, 152);
}

#[tokio::test]
async fn one_damaged_dungeon_is_kept_aside_and_holds_up_no_other() {
    let bot = stopped_at_release_0_1().await;
    sqlx::query("UPDATE bodies SET json = x'00' WHERE dungeon = 1")
        .execute(&mut bot.sql().await)
        .await
        .unwrap();
    bot.start().await;
    has_all_of_release_0_1(&bot).await;
    bot.user(GM)
        .types("recall dungeon:spare")
        .await
        .says("has a fault");
    assert_eq!(count(&bot, "SELECT count(*) FROM bodies").await, 1);
}

#[tokio::test]
async fn the_database_and_the_export_of_release_0_2_open_whole() {
    let bot = stopped_with("release-0.2.sqlite").await;
    bot.start().await;
    let (gm, newcomer) = (bot.user(GM), bot.user(STRANGER).in_dm());
    let file = std::fs::read(fixture("release-0.2.json")).unwrap();
    newcomer.imports(file.clone()).await;
    for user in [gm, bot.user(CO_GM), newcomer] {
        let exported: Value =
            serde_json::from_slice(user.types("export format:json").await.file()).unwrap();
        assert!(holds(&exported, &serde_json::from_slice(&file).unwrap()));
        for room in exported["floors"][0]["rooms"].as_array().unwrap() {
            let pieces = room["furniture"].as_array().unwrap();
            let traps = room["traps"].as_array().unwrap();
            assert!(
                pieces
                    .iter()
                    .chain(traps)
                    .all(|thing| thing["does"].is_object())
            );
        }
    }
    gm.types("campaign monsters").await.says("Lock Eel");
    gm.types("hp creature:L1 change:-1").await.says("49/52");
    bot.user(PLAYER)
        .types("move what:me to:Z99")
        .await
        .says("such as");
    let card = gm
        .types("room room:2")
        .await
        .says("Salt Cellar")
        .says("The cook lies.")
        .says("Come on Friday.");
    assert!(
        !gm.presses(&card, "Undo")
            .await
            .text()
            .contains("Come on Friday.")
    );
    assert_eq!(
        bot.user(PLAYER)
            .is_offered("room room:")
            .await
            .suggestions(),
        ["1", "2"]
    );
    assert_eq!(
        count(&bot, "SELECT count(*) FROM runs WHERE dungeon = 2").await,
        2
    );
}
