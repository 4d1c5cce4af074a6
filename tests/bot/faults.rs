//! Whatever fails, nothing shown is lost and the user hears what happened.

use std::io::Write;
use std::time::Duration;

use serde_json::json;
use sqlx::Connection;

use crate::support::{Bot, Fault, TOKEN, Trouble, User, until};
use crate::{GM, generated};

fn fault(matches: &'static str, status: u16) -> Fault {
    Fault {
        matches,
        trouble: Trouble::Refused(status),
    }
}

async fn saved_dungeons(gm: User<'_>) -> usize {
    gm.is_offered("recall dungeon:").await.suggestions().len()
}

async fn integrity(bot: &Bot) -> String {
    sqlx::query_scalar("PRAGMA integrity_check")
        .fetch_one(&mut bot.sql().await)
        .await
        .unwrap()
}

#[tokio::test]
async fn all_that_was_shown_survives_a_kill_in_the_middle_of_writes() {
    let bot = Bot::running().await;
    bot.user(GM).types("dungeon rooms:3").await;
    for (round, pause) in [0, 3, 7, 13, 29].into_iter().enumerate() {
        let makers: Vec<User> = (0..8)
            .map(|nth| bot.user(100 + 10 * round as u64 + nth))
            .collect();
        let note = |nth: usize| format!("round {round}, note {nth}.");
        let send = |nth: usize| {
            (
                makers[nth].send("dungeon rooms:5"),
                bot.user(GM)
                    .send(&format!("note room:1 text:{}", note(nth))),
            )
        };
        let pending: Vec<_> = (0..makers.len()).map(send).collect();
        until("something is shown", async || {
            pending
                .iter()
                .find(|(dungeon, _)| dungeon.so_far().answered.is_some())
        })
        .await;
        tokio::time::sleep(Duration::from_millis(pause)).await;
        bot.kill_and_restart().await;

        let card = bot.user(GM).types("room room:1").await.text();
        for (nth, (dungeon, noted)) in pending.iter().enumerate() {
            if dungeon.so_far().answered.is_some() {
                assert_eq!(
                    makers[nth].types("recall").await.text(),
                    dungeon.so_far().text()
                );
            }
            assert!(noted.so_far().answered.is_none() || card.contains(&note(nth)));
        }
        assert_eq!(integrity(&bot).await, "ok");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_finishes_the_replies_under_way() {
    let bot = Bot::running().await;
    bot.discord.world().faults.push(Fault {
        matches: "PATCH",
        trouble: Trouble::Stalled(Duration::from_millis(1500)),
    });
    let pending = bot.user(GM).send("dungeon rooms:3");
    until("it is acknowledged", async || pending.so_far().acknowledged).await;
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", bot.pid())])
            .status()
            .unwrap()
            .success()
    );
    assert!(bot.ended().await.success());
    pending.so_far().says("Rooms 1 to 3");
}

#[tokio::test]
async fn a_dropped_gateway_resumes_and_answers_what_it_missed() {
    let bot = Bot::running().await;
    bot.discord
        .world()
        .sessions
        .get_mut(&0)
        .unwrap()
        .close(4000);
    bot.discord.world().sessions.get_mut(&0).unwrap().cut();
    bot.user(GM).types("help").await.says("/dungeon");
    assert_eq!(bot.discord.world().resumes, 1);
    bot.discord.world().sessions.get_mut(&0).unwrap().cut();
    bot.user(GM).types("help").await.says("/dungeon");
    assert_eq!(bot.discord.world().resumes, 2);
}

#[tokio::test]
async fn a_fatal_close_code_ends_the_process() {
    let bot = Bot::stopped().await;
    for (code, words) in [
        (4004, "Reset Token"),
        (4010, "4010"),
        (4011, "more shards"),
        (4012, "4012"),
        (4013, "intents"),
        (4014, "intents"),
    ] {
        bot.start().await;
        bot.discord
            .world()
            .sessions
            .get_mut(&0)
            .unwrap()
            .close(code);
        assert!(
            !bot.ended().await.success() && bot.log().contains(words),
            "{code}: {}",
            bot.log()
        );
    }
}

#[tokio::test]
async fn a_rejected_token_ends_the_program_with_instructions() {
    let bot = Bot::stopped().await;
    bot.launch("not.the.one");
    assert_eq!(bot.ended().await.code(), Some(2));
    assert!(bot.log().contains("Reset Token") && !bot.log().contains("not.the.one"));
}

#[tokio::test]
async fn a_429_a_5xx_or_a_stall_is_retried_without_a_second_dungeon() {
    let bot = Bot::stopped().await;
    bot.discord.world().faults.push(fault("PUT", 500));
    bot.start().await;
    let gm = bot.user(GM);
    let stall = Fault {
        matches: "/callback",
        trouble: Trouble::Stalled(Duration::from_mins(10)),
    };
    for (nth, trouble) in [
        fault("/callback", 429),
        fault("/callback", 502),
        fault("PATCH", 429),
        fault("PATCH", 500),
        stall,
    ]
    .into_iter()
    .enumerate()
    {
        bot.discord.world().faults.push(trouble);
        gm.types("dungeon rooms:3").await.says("Rooms 1 to 3");
        assert_eq!(
            (saved_dungeons(gm).await, bot.discord.world().faults.len()),
            (nth + 1, 0)
        );
    }
}

#[tokio::test]
async fn an_acknowledgement_that_arrived_unconfirmed_never_leaves_the_user_waiting() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let lost = Fault {
        matches: "/callback",
        trouble: Trouble::AnswerLost,
    };
    bot.discord.world().faults.push(lost);
    let made = gm.types("dungeon rooms:3").await.says("Rooms 1 to 3");

    // Every attempt of each kind of acknowledgement: private, public, and an update.
    bot.discord.world().faults.extend([lost; 4]);
    gm.types("room room:1")
        .await
        .privately()
        .says("did not take the reply");
    bot.discord.world().faults.extend([lost; 4]);
    gm.types("map post:with-spoilers")
        .await
        .says("did not take the reply");
    bot.discord.world().faults.extend([lost; 4]);
    gm.presses(&made, "Try another")
        .await
        .privately()
        .says("did not take the reply");
}

#[tokio::test]
async fn a_public_reply_that_fails_leaves_neutral_text_and_explains_privately() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3").await;
    bot.meets("PATCH", Trouble::Refused(400));
    let reply = gm.types("map post:with-spoilers").await.says("/recall");
    let seen: Vec<_> = reply
        .messages
        .iter()
        .map(|message| {
            (
                message.only_for,
                message.body["content"] == "Nothing to show just now.",
            )
        })
        .collect();
    assert_eq!(seen, [(None, true), (Some(GM), false)]);
    assert_eq!(saved_dungeons(gm).await, 1);
}

#[tokio::test]
async fn an_outage_of_seconds_loses_no_reply() {
    let bot = Bot::running().await;
    bot.discord.world().faults.extend([fault("PATCH", 503); 4]);
    bot.user(GM)
        .types("dungeon rooms:3")
        .await
        .says("Rooms 1 to 3");
}

#[tokio::test]
async fn a_double_press_makes_one_dungeon_and_one_post() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let made = gm.types("dungeon rooms:3").await;
    let card = gm.types("room room:1").await;
    gm.types("note room:1 text:It is kept, and no longer a draft.")
        .await;
    // A reveal is a post for everyone, and a new card for the GM.
    for (message, button, messages) in [(&card, "Reveal", 2), (&made, "Try another", 1)] {
        bot.meets("PATCH", Trouble::Slow(Duration::from_secs(1)));
        let presses = [gm.press(message, button), gm.press(message, button)];
        bot.settle().await;
        assert!(
            presses
                .iter()
                .all(|press| press.so_far().acknowledged.is_some())
        );
        assert_eq!(
            presses
                .iter()
                .map(|press| press.so_far().messages.len())
                .sum::<usize>(),
            messages,
            "{button}"
        );
    }
    assert_eq!(saved_dungeons(gm).await, 2);
}

#[tokio::test]
async fn a_locked_database_is_reported_and_reading_goes_on() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    gm.types("dungeon rooms:3").await;
    let mut other = bot.sql().await;
    let lock = other.begin_with("BEGIN IMMEDIATE").await.unwrap();
    assert_eq!(
        gm.types("note room:1 text:not lost")
            .await
            .privately()
            .says("locked")
            .file(),
        "not lost"
    );
    gm.types("room room:1").await.says("Furniture");

    // This reveal is acknowledged privately while it waits, and must still end up public.
    let waiting = gm.send("reveal room:1");
    until("it is acknowledged", async || waiting.so_far().acknowledged).await;
    lock.rollback().await.unwrap();
    assert!(
        waiting
            .finished()
            .await
            .messages
            .iter()
            .any(|message| message.only_for.is_none() && message.files.len() == 2)
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_disk_that_takes_no_more_is_reported_and_loses_nothing() {
    let bot = Bot::stopped().await;
    bot.start_with_file_size_limit(600_000).await;
    let gm = bot.user(GM);
    let mut shown = 0;
    let refusal = loop {
        let reply = gm.types(&format!("dungeon rooms:3 seed:{shown}")).await;
        if reply.message().files.is_empty() {
            break reply;
        }
        shown += 1;
        assert!(shown < 25, "the limit was never reached");
    };
    refusal.privately().says("disk that is full");
    gm.types("room room:1").await.says("Furniture");

    bot.kill_and_restart().await;
    assert_eq!(saved_dungeons(gm).await, shown);
    assert_eq!(integrity(&bot).await, "ok");
    gm.types("dungeon rooms:3").await.says("Rooms 1 to 3");
}

#[tokio::test]
async fn a_newer_a_read_only_or_a_foreign_database_stops_the_bot_unharmed() {
    let bot = Bot::running().await;
    bot.kill();
    let mut sql = bot.sql().await;
    sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)")
        .execute(&mut sql)
        .await
        .unwrap();
    let mut read_only = std::fs::read(bot.database()).unwrap();
    // A write version above 2 makes SQLite open a file read-only, even for root.
    read_only[18] = 3;
    sqlx::query("INSERT INTO _sqlx_migrations VALUES (9999, 'future', '2030-01-01', 1, x'00', 0)")
        .execute(&mut sql)
        .await
        .unwrap();
    sql.close().await.unwrap();
    let newer = std::fs::read(bot.database()).unwrap();

    for (file, words) in [
        (newer, "newer version"),
        (read_only, "read-only"),
        (vec![b'x'; 4096], "not one of Lairwright's"),
    ] {
        std::fs::write(bot.database(), &file).unwrap();
        bot.launch(TOKEN);
        assert!(
            !bot.ended().await.success() && bot.log().contains(words),
            "{}",
            bot.log()
        );
        assert!(std::fs::read(bot.database()).unwrap() == file, "{words}");
    }
}

#[tokio::test]
async fn a_panic_in_a_command_or_a_button_still_answers_the_user() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let made = gm.types("dungeon rooms:3 seed:panic").await;
    gm.types("reveal room:2").await;
    // Neither the generator nor an import would ever store a room with no floor.
    let mut floor = generated("--rooms 3 --seed panic")["floors"][0].take();
    floor["rooms"][0]["squares"] = json!([]);
    floor["rooms"][0]["outline"] = json!([]);
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer
        .write_all(floor["rooms"][0].to_string().as_bytes())
        .unwrap();
    let spoil = sqlx::query("UPDATE rooms SET contents = ? WHERE number = 1")
        .bind(packer.finish().unwrap());
    spoil.execute(&mut bot.sql().await).await.unwrap();

    gm.types("room room:1")
        .await
        .privately()
        .says("went wrong inside the bot");
    gm.presses(&made, "1. ")
        .await
        .privately()
        .says("went wrong inside the bot");
    gm.types("wander").await.says("Wandering monsters");
    assert_eq!(bot.log().matches("a panic").count(), 2);
}

#[tokio::test]
async fn a_stale_command_or_button_gets_an_answer() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let reply = gm.types("no-such-command").await.privately().says("/help");
    gm.types("dungeon theme:volcano").await.says("crypt, lair");
    gm.types("dungeon layout:spiral")
        .await
        .says("halls, warren");
    gm.types("dungeon tone:jolly").await.says("/help");
    gm.types("dungeon rooms:500").await.says("3 to 120");
    gm.sends_id(&reply, "9{\"from\":\"the future\"}", None)
        .await
        .says("/help");
}
