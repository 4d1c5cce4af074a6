//! Fights: one public message, the GM's tracker, and what is remembered afterwards.

use serde_json::{Value, json};

use crate::support::{Bot, Reply, User};
use crate::{GM, PLAYER, STRANGER, generated};

pub struct Table {
    pub post: Reply,
    pub tracker: Reply,
}

impl Table {
    pub fn of(begun: &Reply) -> Self {
        assert!(begun.is_public());
        Self {
            post: begun.nth(0),
            tracker: begun.nth(1).privately(),
        }
    }

    /// The tokens of the creatures.
    pub fn foes(&self) -> Vec<String> {
        let tokens = self
            .tracker
            .controls()
            .into_iter()
            .filter(|(_, id, _)| id.contains("pick"))
            .filter_map(|(.., value)| value);
        tokens
            .filter(|token| token.ends_with(|last: char| last.is_ascii_digit()))
            .collect()
    }

    /// Presses "Next turn" on the tracker, and follows both messages down if a round begins.
    pub async fn next_turn(&mut self, gm: User<'_>) -> Reply {
        let reply = gm.presses(&gm.looks_at(&self.tracker), "Next turn").await;
        if reply.nth(0).text().contains("moved down") {
            self.post = reply.nth(1);
            self.tracker = reply.nth(2).privately();
        }
        reply
    }

    pub async fn join(&self, user: User<'_>, name: &str, initiative: &str) -> Reply {
        let form = user.presses(&user.looks_at(&self.post), "Join").await;
        user.submits(&form, json!({ "name": name, "initiative": initiative }))
            .await
    }
}

/// In the leader's room.
async fn begun(gm: User<'_>) -> (Value, Table) {
    let dungeon = generated("--seed brawl --faction goblins");
    gm.types("dungeon seed:brawl faction:goblins").await;
    let table = Table::of(&gm.types(&format!("fight room:{}", dungeon["goal"])).await);
    (dungeon, table)
}

#[tokio::test]
async fn a_fight_is_one_message_that_tells_players_no_figure_and_survives_a_kill() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    let (dungeon, mut table) = begun(gm).await;
    let foe = &table.foes()[0];
    let first_picture = table.post.file().clone();
    table
        .join(player, "@everyone *Mira*", "50")
        .await
        .says("Mira");
    gm.types(&format!("hp creature:{} change:−999", foe.to_lowercase()))
        .await
        .privately()
        .says("0/");
    bot.kill_and_restart().await;

    table.tracker = gm.presses(&table.post, "tracker").await.privately();
    table.next_turn(gm).await;
    let conditions = gm.presses(&table.tracker, "conditions").await;
    let tracker = gm.presses(&conditions, "Prone").await.says("Prone");
    gm.presses(&tracker, " → ").await.privately();
    let post = player
        .looks_at(&table.post)
        .says("Round 1")
        .says("down")
        .says("Prone")
        .says("Disadvantage")
        .says("\\*Mira\\*");
    assert!(*post.file() != first_picture);
    for secret in [
        "HP",
        "AC ",
        "DC ",
        "Goblin",
        dungeon["story"]["people"][0]["short_name"]
            .as_str()
            .unwrap(),
    ] {
        assert!(!post.text().contains(secret), "{secret}");
    }
    player
        .presses(&post, "tracker")
        .await
        .privately()
        .says("for the GM");
    player
        .types(&format!("hp creature:{foe} change:+1"))
        .await
        .privately()
        .says("for the GM");
    player
        .types(&format!("move what:{foe} to:E4"))
        .await
        .privately()
        .says("only your own");
    let refusal = player.types("move what:me to:Z99").await.privately().text();
    let own_square = &refusal
        .split("such as ")
        .nth(1)
        .unwrap()
        .split('.')
        .next()
        .unwrap();
    let stay = format!("move what:me to:{}", own_square.to_lowercase());
    player.types(&stay).await.privately().says("Moved");
    User {
        channel: 200,
        ..bot.user(STRANGER)
    }
    .presses(&post, "Join")
    .await
    .privately()
    .says("over");
    gm.presses(&tracker, "Avrae")
        .await
        .privately()
        .says("!i madd \"");

    gm.presses(&gm.looks_at(&tracker), "End the fight")
        .await
        .says(&format!("dead: {foe}"));
    assert_eq!(
        player
            .looks_at(&table.post)
            .says("The fight is over")
            .controls(),
        []
    );
    gm.types(&format!("room room:{}", dungeon["goal"]))
        .await
        .says("Dead: ");
    assert_eq!(
        Table::of(&gm.types("fight").await).foes().len(),
        table.foes().len() - 1
    );
}

#[tokio::test]
async fn two_people_at_once_both_count_and_a_double_press_counts_once() {
    let bot = Bot::running().await;
    let (gm, player, other) = (bot.user(GM), bot.user(PLAYER), bot.user(STRANGER));
    let (_, table) = begun(gm).await;
    tokio::join!(
        table.join(player, "Ash", "60"),
        table.join(other, "Bo", "50")
    );
    let post = gm.looks_at(&table.post).says("Ash").says("Bo");

    let reposted = gm.presses(&post, "Next turn").await;
    assert_eq!(gm.looks_at(&post).says("later message").controls(), []);
    let post = reposted.nth(0).says("▶ Ash");
    other
        .presses(&post, "Next turn")
        .await
        .privately()
        .says("whoever's turn");
    let presses = [
        gm.press(&post, "Next turn"),
        player.press(&post, "Next turn"),
    ];
    presses[1].finished().await;
    let post = gm.looks_at(&post).says("▶ Bo");
    // The tracker follows what is done on the board.
    gm.looks_at(&table.tracker).says("Bo's turn");

    let hit_points = |tracker: &Reply| -> u32 {
        let text = tracker.message().body["embeds"][0]["description"]
            .as_str()
            .unwrap()
            .to_owned();
        text.split_whitespace()
            .filter_map(|part| part.split_once('/')?.0.parse::<u32>().ok())
            .sum()
    };
    let before = hit_points(&table.tracker);
    let presses = [
        gm.press(&table.tracker, "-1"),
        gm.press(&table.tracker, "-1"),
        gm.press(&table.tracker, "-3"),
    ];
    presses[2].finished().await;
    assert_eq!(hit_points(&gm.presses(&post, "tracker").await), before - 4);
}

#[tokio::test]
async fn a_message_that_cannot_be_edited_is_posted_anew_and_the_old_one_retires() {
    let bot = Bot::running().await;
    let gm = User {
        user_install: true,
        ..bot.user(GM)
    };
    let (_, table) = begun(gm).await;
    let hit = format!("hp creature:{} change:-1", table.foes()[0]);
    assert_eq!(gm.types(&hit).await.messages.len(), 1);

    sqlx::query("UPDATE posts SET posted = posted - 7 * 24 * 3600")
        .execute(&mut bot.sql().await)
        .await
        .unwrap();
    let anew = gm.types(&hit).await.nth(1);
    assert!(anew.is_public());
    assert_eq!(
        gm.presses(&table.post, "Next turn")
            .await
            .says("later message")
            .controls(),
        []
    );
    gm.presses(&anew, "Next turn").await.says("Round 1");
}

#[tokio::test]
async fn a_characters_name_is_remembered_until_its_player_asks_to_be_forgotten() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    let (_, table) = begun(gm).await;
    table
        .join(player, "Quillon", "high")
        .await
        .privately()
        .says("such as +2");
    table.join(player, "Quillon", "+2").await;
    table.join(gm, "A hireling", "3").await.says("A hireling");
    player.presses(&table.post, "Join").await.says("Quillon");

    player
        .presses(&player.types("forget-me").await, "Erase")
        .await;
    assert!(
        !gm.presses(&table.post, "tracker")
            .await
            .says("A hireling")
            .text()
            .contains("Quillon")
    );
    assert!(!String::from_utf8_lossy(&std::fs::read(bot.database()).unwrap()).contains("Quillon"));
}

#[tokio::test]
async fn a_player_acts_from_the_board_and_is_mentioned_only_after_asking() {
    let bot = Bot::running().await;
    let (gm, player, other) = (bot.user(GM), bot.user(PLAYER), bot.user(STRANGER));
    let (_, mut table) = begun(gm).await;
    table.join(player, "Ash", "60").await;
    table.join(other, "Bo", "50").await;
    other
        .presses(&other.looks_at(&table.post), "Ping me")
        .await
        .privately();

    table.next_turn(gm).await;
    assert_eq!(table.post.message().notified, Value::Null);
    other
        .presses(&table.post, "Dodge")
        .await
        .privately()
        .says("only your own");
    let dodged = player
        .presses(&table.post, "Dodge")
        .await
        .says("Ash takes the Dodge");
    // Nothing has moved, so the picture is not sent again.
    assert_eq!(dodged.file().as_ptr(), table.post.file().as_ptr());
    let moved = player
        .presses(&dodged, "Move up to")
        .await
        .says("Ash moves");
    assert_ne!(moved.file(), table.post.file());

    let mention = player
        .presses(&moved, "Next turn")
        .await
        .nth(1)
        .says("Bo's turn");
    assert_eq!(mention.message().notified, json!([STRANGER.to_string()]));
}

#[tokio::test]
async fn undoing_the_end_of_a_round_takes_its_story_off_the_old_board() {
    let bot = Bot::running().await;
    let gm = bot.user(GM);
    let (_, mut table) = begun(gm).await;
    table.join(bot.user(PLAYER), "Ash", "60").await;
    table.next_turn(gm).await;
    let old_board = table.post.nth(0);
    gm.presses(&old_board, "Dodge").await;
    while !table.post.text().contains("Round 2") {
        table.next_turn(gm).await;
    }
    gm.looks_at(&old_board).says("Ash takes the Dodge");

    gm.presses(&table.tracker, "Undo").await;
    assert!(
        !gm.looks_at(&old_board)
            .says("later message")
            .text()
            .contains("Dodge")
    );
    gm.looks_at(&table.post)
        .says("Round 1")
        .says("Ash takes the Dodge");
}

#[tokio::test]
async fn an_id_that_is_not_the_boards_own_cannot_replace_it() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    let (_, table) = begun(gm).await;
    let lobby = player.in_dm().types("delve").await;
    let roster = player.types("party show").await;
    let mut forged = [lobby.controls(), roster.controls()].concat();
    forged.push((
        String::new(),
        r#"1{"in-fight":[999,0,"next"]}"#.into(),
        None,
    ));
    forged.push((String::new(), r#"1{"party":{"show":0}}"#.into(), None));

    let before = table.post.text();
    for (_, id, value) in forged {
        player.sends_id(&table.post, &id, value.as_deref()).await;
        assert_eq!(gm.looks_at(&table.post).text(), before, "{id}");
    }
}
