//! Writes the fixtures of a release, and opens those of release 0.3, which every later one must.
//!
//! They hold three tables: one in the middle of a fight, one whose adventure has ended, and one with a
//! delve under way.

use serde_json::{Value, json};

use crate::support::{Bot, User, lairwright};
use crate::upgrades::{count, fixture, holds, stopped_with};
use crate::{CO_GM, GM, PLAYER, STRANGER, add_co_gm};

const ENDED_CHANNEL: u64 = 102;
const DELVE_CHANNEL: u64 = 103;

fn in_channel(user: User<'_>, channel: u64) -> User<'_> {
    User { channel, ..user }
}

async fn end_an_adventure(gm: User<'_>) {
    gm.types("dungeon seed:spare rooms:3 layout:warren").await;
    gm.types("reveal room:1").await;
    gm.types("party join name:Bo class:cleric").await;
    let story = gm.types("story").await;
    let endings = gm.presses(&story, "End the adventure").await;
    let form = gm.presses(&endings, "your own").await;
    let answers = json!({ "ending": "Home again.", "pay": "80" });
    gm.submits(&form, answers).await;
}

async fn play_into_a_fight(gm: User<'_>, player: User<'_>) {
    gm.types("dungeon seed:fixture rooms:6 floors:2 layout:caves")
        .await;
    gm.types("reveal room:1").await;
    gm.types("note room:2 text:The cook lies.").await;
    gm.types("restock room:3").await;
    let form = gm.types("edit room:2").await;
    gm.submits(&form, json!({ "name": "Salt Cellar" })).await;
    gm.imports(include_str!("../fixtures/eel.txt")).await;
    gm.types("add room:1 what:Lock Eel").await.says("Added");
    gm.types("add room:2 what:A letter: Come on Friday.")
        .await
        .says("Added");
    player.types("party join name:Mira class:rogue hp:40").await;
    gm.types("fight room:1").await;
    gm.types("hp creature:L1 change:-2").await.says("50/52");
    player.types("hp creature:me change:-3").await.says("37/40");
}

#[tokio::test]
#[ignore = "makes the fixtures for a release; a released fixture is never made again"]
async fn write_the_fixtures_of_this_release() {
    let bot = Bot::running().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    gm.types("campaign create name:The Long Game").await;
    gm.types("campaign party level:6 size:5").await;
    add_co_gm(gm, bot.user(CO_GM)).await;
    end_an_adventure(in_channel(gm, ENDED_CHANNEL)).await;
    play_into_a_fight(gm, player).await;
    let delver = in_channel(player, DELVE_CHANNEL);
    delver.presses(&delver.types("delve").await, "Start").await;

    let release = concat!(
        "release-",
        env!("CARGO_PKG_VERSION_MAJOR"),
        ".",
        env!("CARGO_PKG_VERSION_MINOR")
    );
    let mut backup = lairwright(bot.folder.path());
    backup.arg("backup");
    backup.arg(fixture(&format!("{release}.sqlite")));
    assert!(backup.status().unwrap().success());
    let export = gm.types("export format:json").await;
    std::fs::write(fixture(&format!("{release}.json")), export.file()).unwrap();
}

#[tokio::test]
async fn the_database_and_the_file_of_release_0_3_open_whole() {
    let bot = stopped_with("release-0.3.sqlite").await;
    bot.start().await;
    let (gm, player) = (bot.user(GM), bot.user(PLAYER));
    let newcomer = bot.user(STRANGER).in_dm();

    let file = std::fs::read(fixture("release-0.3.json")).unwrap();
    let released: Value = serde_json::from_slice(&file).unwrap();
    newcomer.imports(file).await;
    for user in [gm, bot.user(CO_GM), newcomer] {
        let export = user.types("export format:json").await;
        let exported: Value = serde_json::from_slice(export.file()).unwrap();
        assert!(holds(&exported, &released));
    }
    gm.types("campaign monsters").await.says("Lock Eel");
    gm.types("room room:2")
        .await
        .says("Salt Cellar")
        .says("The cook lies.");
    gm.types("hp creature:L1 change:-1").await.says("49/52");
    player.types("hp creature:me change:-1").await.says("36/40");

    let gm_of_ended = in_channel(gm, ENDED_CHANNEL);
    gm_of_ended.types("party show").await.says("80 gp");
    assert!(gm_of_ended.types("story").await.offers("Undo the ending"));

    let delver = in_channel(player, DELVE_CHANNEL);
    let scene = delver.types("delve").await;
    assert!(scene.offers("Give up") && !scene.offers("Start"));
    assert_eq!(count(&bot, "SELECT count(*) FROM dungeons").await, 4);
}
