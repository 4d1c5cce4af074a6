//! An evening from start to finish, and what is remembered of it.

use serde_json::Value;

use crate::fights::Table;
use crate::support::{Bot, Reply, User};
use crate::{GM, PLAYER, generated};

const OPTIONS: &str = "seed:long-evening faction:goblins plot:recover";

fn has(reply: &Reply, label: &str) -> bool {
    reply
        .controls()
        .iter()
        .any(|(text, ..)| text.starts_with(label))
}

async fn prepared(gm: User<'_>) -> (Value, Reply) {
    (
        generated("--seed long-evening --faction goblins --plot recover"),
        gm.types(&format!("dungeon {OPTIONS}")).await,
    )
}

/// Each creature attacks on its turn, and the character fells one on hers. Gives the room's card.
async fn fight_to_the_end(gm: User<'_>, player: User<'_>, card: &Reply) -> Reply {
    let mut table = Table::of(&gm.presses(card, "Fight").await);
    table.join(player, "Mira", "50").await;
    for foe in table.foes() {
        table.next_turn(gm).await;
        gm.types(&format!("hp creature:{foe} change:-999")).await;
    }
    let tracker = gm.looks_at(&table.tracker);
    gm.presses(&gm.presses(&tracker, "End the fight").await, "Back to room")
        .await
        .says("Cleared of")
}

#[tokio::test]
async fn an_evening_of_eight_rooms_two_fights_a_kill_and_a_resume() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    let (_, overview) = prepared(gm).await;
    let mut card = gm.presses(&overview.says("The job."), "Start").await.nth(2);
    let mut fights = 0;
    for room in 1..=8 {
        if room == 5 {
            bot.kill_and_restart().await;
            card = gm
                .presses(&gm.types("recall").await, "Resume in room 4")
                .await
                .says("The party is here");
        }
        if room > 1 {
            let mut way = format!("Reveal room {room}");
            if !has(&card, &way) {
                card = gm.types(&format!("room room:{room}")).await;
                way = "Reveal this room".into();
            }
            card = gm.presses(&card, &way).await.nth(1);
        }
        if has(&card, "Fight") && fights < 2 {
            card = fight_to_the_end(gm, player, &card).await;
            fights += 1;
        }
        if has(&card, "Clue") {
            assert!(gm.presses(&card, "Clue").await.nth(1).is_public());
        }
        if has(&card, "Person") {
            let mut answer = gm.presses(&card, "Person").await;
            if has(&answer, "Tell the name") {
                answer = gm.presses(&answer, "Tell the name").await;
            }
            assert!(answer.nth(1).is_public());
        }
    }
    assert_eq!(fights, 2);
    gm.types("recap")
        .await
        .privately()
        .says("room 8")
        .says("Beaten:")
        .says("Learnt");
    println!(
        "the GM made {} taps and commands",
        bot.discord
            .world()
            .interactions
            .values()
            .filter(|one| one.user == GM)
            .count()
    );
}

#[tokio::test]
async fn players_get_a_clue_when_it_is_handed_out_and_never_the_truth() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    let (dungeon, overview) = prepared(gm).await;
    let clue = &dungeon["story"]["clues"][0];
    let (room, words) = (&clue["room"], &clue["text"].as_str().unwrap()[..20]);
    let truth = &dungeon["story"]["truth"].as_str().unwrap()[..20];
    gm.presses(&overview, "Story")
        .await
        .privately()
        .says(truth)
        .says("If nobody acts");
    gm.types(&format!("reveal room:{room}")).await;
    assert!(
        !player
            .types(&format!("room room:{room}"))
            .await
            .text()
            .contains(words)
    );
    player.types("story").await.privately().says("for the GM");

    let post = gm
        .types(&format!("reveal room:{room} part:clue.{}", clue["serial"]))
        .await
        .says(words);
    assert!(post.is_public() && post.message().files.is_empty());
    player.types(&format!("room room:{room}")).await.says(words);
    for recap in [
        player.types("recap").await.privately(),
        gm.types("recap post:true").await,
    ] {
        assert!(!recap.says(words).text().contains(truth));
    }
    gm.types(&format!(
        "unreveal room:{room} part:clue.{}",
        clue["serial"]
    ))
    .await
    .says("has been deleted");
    assert!(!player.types("recap").await.text().contains(words));
}

#[tokio::test]
async fn marks_and_time_belong_to_one_run_and_travel_in_its_file() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let (dungeon, _) = prepared(gm).await;
    let goal = &dungeon["goal"];
    let (card, before) = (format!("room room:{goal}"), gm.types("map").await);
    gm.types(&format!("mark room:{goal} as:cleared")).await;
    gm.types(&format!("mark room:{goal} as:looted")).await;
    let looted = gm.types(&card).await.says("Cleared of").says("Looted.");
    assert!(!has(&looted, "Fight") && gm.types("map").await.file() != before.file());
    gm.types("wait time:short-rest")
        .await
        .says("1 hour later")
        .says("Still to come");
    let resting = gm.types(&card).await;
    gm.presses(&resting, "Long rest")
        .await
        .says(&dungeon["story"]["clock"][0].as_str().unwrap()[..15]);
    gm.presses(&resting, "Long rest")
        .await
        .says("no more was added");

    gm.imports(gm.types("export format:json").await.file().clone())
        .await;
    gm.types("recap")
        .await
        .says("9 hours")
        .says("Beaten:")
        .says("Found:");
    gm.types("recall fresh:true").await;
    assert!(has(&gm.types(&card).await, "Fight"));
}

#[tokio::test]
async fn anyone_can_roll_dice_and_look_up_rules() {
    let bot = Bot::running().await;
    let player = bot.user(PLAYER);
    assert!(
        player
            .types("roll dice:3D1 + 4")
            .await
            .says("= 7")
            .is_public()
    );
    player
        .types("roll dice:lots")
        .await
        .privately()
        .says("d20+5");
    player
        .types("roll dice:500d6")
        .await
        .privately()
        .says("100 dice");
    player
        .types("lookup name:SKELETON")
        .await
        .privately()
        .says("Vulnerable bludgeoning");
    assert!(
        player
            .types("lookup name:fireball post:true")
            .await
            .says("8d6")
            .is_public()
    );
    assert_eq!(
        player.is_offered("lookup name:paraly").await.suggestions()[0],
        "Paralyzed"
    );
}
