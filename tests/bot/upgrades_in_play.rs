//! A database that release 0.2 stored in the middle of two games.
//!
//! It began as the database of release 0.1, whose leader was then renamed Mordecai. The Counting
//! House was made in 0.2, and its leader renamed Ysolde. One party plays it in [`FIRST_TABLE`], and
//! is fighting the campaign's own Lock Eel. Another plays it in [`SECOND_TABLE`], and is fighting
//! Ysolde.

use serde_json::Value;

use crate::support::{Bot, TOKEN, User, until};
use crate::upgrades::{count, fixture, holds, stopped_with};
use crate::{GM, PLAYER, STRANGER};

const FIRST_TABLE: u64 = 104;
const SECOND_TABLE: u64 = 102;

/// Returns a bot that has the stored database, and has not been started.
pub async fn stopped_in_play() -> Bot {
    stopped_with("release-0.2-in-play.sqlite").await
}

fn at_table(bot: &Bot, user: u64, channel: u64) -> User<'_> {
    User {
        channel,
        ..bot.user(user)
    }
}

fn stored_export() -> Vec<u8> {
    std::fs::read(fixture("release-0.2-in-play.json")).unwrap()
}

async fn exported(user: User<'_>) -> Value {
    serde_json::from_slice(user.types("export format:json").await.file()).unwrap()
}

/// Asserts that the user's dungeon and run have all that release 0.2 exported at the first table.
async fn assert_first_run_is_whole(user: User<'_>) {
    let stored = serde_json::from_slice(&stored_export()).unwrap();
    assert!(holds(&exported(user).await, &stored));
    // Release 0.2 counted the purse of 110 gp, but not that of "1,200 gp".
    let recap = user.types("recap").await;
    recap.says("4500 XP").says("1310 gp");
}

pub async fn assert_both_games_go_on(bot: &Bot) {
    let first_gm = at_table(bot, GM, FIRST_TABLE);
    assert_first_run_is_whole(first_gm).await;
    first_gm.types("campaign monsters").await.says("Lock Eel");
    let wounded = first_gm.types("hp creature:L1 change:-1").await;
    wounded.says("49/52");
    first_gm.types("fight").await.says("Mira");

    let second_gm = at_table(bot, GM, SECOND_TABLE);
    second_gm.types("recap").await.says("730 gp");
    let tracker = second_gm.types("fight").await;
    tracker.says("Ysolde").says("162/162");

    for (channel, seen_rooms) in [(FIRST_TABLE, ["1", "2"]), (SECOND_TABLE, ["1", "7"])] {
        let offer = at_table(bot, PLAYER, channel)
            .is_offered("room room:")
            .await;
        assert_eq!(offer.suggestions()[..2], seen_rooms);
    }
}

#[tokio::test]
async fn two_games_of_release_0_2_go_on_where_they_stopped() {
    let bot = stopped_in_play().await;
    bot.start().await;
    assert_both_games_go_on(&bot).await;

    let gm = at_table(&bot, GM, FIRST_TABLE);
    gm.types("room room:3").await.says("Household Shrine");
    gm.types("dungeon name:Afterwards").await.says("Afterwards");
    let old_dungeon = bot.user(GM).types("recall dungeon:Gaunttor").await;
    old_dungeon.says("Mordecai").says("Resume in room 2");
    bot.user(GM).types("recap").await.says("450 XP");
}

#[tokio::test]
async fn the_export_of_a_game_in_release_0_2_opens_whole() {
    let bot = Bot::running().await;
    let newcomer = bot.user(STRANGER).in_dm();
    newcomer.imports(stored_export()).await;
    assert_first_run_is_whole(newcomer).await;
}

#[tokio::test]
async fn edits_that_were_made_in_release_0_2_can_be_undone() {
    let bot = stopped_in_play().await;
    bot.start().await;
    let gm = at_table(&bot, GM, FIRST_TABLE);

    let letter = "Ysolde comes on Friday.";
    let card = gm.types("room room:3").await.says(letter);
    gm.presses(&card, "Undo").await;
    assert!(!exported(gm).await.to_string().contains(letter));

    let fourth_room = |dungeon: Value| dungeon["floors"][0]["rooms"][3].clone();
    let restocked = fourth_room(exported(gm).await);
    gm.presses(&gm.types("room room:4").await, "Undo").await;
    assert_ne!(fourth_room(exported(gm).await), restocked);
}

#[tokio::test]
async fn a_person_who_was_renamed_in_release_0_2_can_be_renamed_again() {
    let bot = stopped_in_play().await;
    bot.start().await;
    let gm = at_table(&bot, GM, SECOND_TABLE);

    let form = gm.presses(&gm.types("story").await, "Edit").await;
    let names = form.field("names").replace("Ysolde", "Brannoch");
    gm.submits(&form, serde_json::json!({ "names": names }))
        .await;
    let dungeon = exported(gm).await.to_string();
    assert!(dungeon.contains("Brannoch owes the cook."));
    assert!(dungeon.contains("Brannoch seized two hundred pilgrims"));
    assert!(!dungeon.contains("Ysolde"));
    gm.types("fight").await.says("Brannoch");
}

#[tokio::test]
async fn an_upgrade_from_release_0_2_that_is_killed_changes_nothing_and_is_done_again() {
    let bot = stopped_in_play().await;
    // With this many copies, the upgrade spills into the log well before it commits.
    let copy_dungeons = "
        INSERT INTO campaigns VALUES (99, 99, 'Copies', 'copies', NULL, NULL);
        CREATE TEMP TABLE copies AS
        WITH RECURSIVE n(copy) AS (SELECT 10 UNION SELECT copy + 1 FROM n WHERE copy < 109)
        SELECT copy FROM n;
        CREATE TEMP TABLE d AS SELECT * FROM dungeons, copies WHERE id = 3;
        CREATE TEMP TABLE h AS SELECT * FROM heads, copies WHERE dungeon = 3;
        CREATE TEMP TABLE f AS SELECT * FROM floors, copies WHERE dungeon = 3;
        CREATE TEMP TABLE r AS SELECT * FROM rooms, copies WHERE dungeon = 3;
        UPDATE d SET id = copy, campaign = 99;
        UPDATE h SET dungeon = copy;
        UPDATE f SET dungeon = copy;
        UPDATE r SET dungeon = copy;
        ALTER TABLE d DROP copy;
        ALTER TABLE h DROP copy;
        ALTER TABLE f DROP copy;
        ALTER TABLE r DROP copy;
        INSERT INTO dungeons SELECT * FROM d;
        INSERT INTO heads SELECT * FROM h;
        INSERT INTO floors SELECT * FROM f;
        INSERT INTO rooms SELECT * FROM r";
    sqlx::raw_sql(copy_dungeons)
        .execute(&mut bot.sql().await)
        .await
        .unwrap();
    let events_before = count(&bot, "SELECT count(*) FROM events").await;

    bot.launch(TOKEN);
    let log = bot.folder.path().join("lairwright.db-wal");
    until("the upgrade is under way", async || {
        log.metadata().ok().filter(|log| log.len() > 100_000)
    })
    .await;
    bot.kill();
    let version = count(&bot, "SELECT max(version) FROM _sqlx_migrations").await;
    assert_eq!(version, 2);
    let events_after = count(&bot, "SELECT count(*) FROM events").await;
    assert_eq!(events_after, events_before);

    bot.start().await;
    assert_both_games_go_on(&bot).await;
    assert_eq!(count(&bot, "SELECT count(*) FROM heads").await, 103);
    assert_eq!(count(&bot, "SELECT count(*) FROM unconverted").await, 0);
}
