//! Seeded delves, played to their ends.

use itertools::Itertools;

use super::*;
use crate::delve::{Choice, MOST_BUTTONS, OfferGroup};
use crate::model::dungeon::StoryShape;
use crate::testing::CONTENT;

/// Returns a game on a new database, and the folder that holds it.
async fn new_game() -> (Game, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&folder.path().join("test.db"), &CONTENT)
        .await
        .unwrap();
    (
        Game::new(store, CONTENT.clone()).with_seeded_dice(1),
        folder,
    )
}

/// Asserts what must be so of any scene.
fn check_scene(scene: &Scene) {
    let is_over = matches!(scene.phase, Phase::Ended(_));
    let buttons = scene
        .offers
        .iter()
        .filter(|offer| offer.group == OfferGroup::Buttons)
        .count();
    assert_eq!(buttons == 0, is_over, "{scene:#?}");
    assert!(buttons <= MOST_BUTTONS, "{scene:#?}");
    let lines = scene
        .page
        .opening
        .iter()
        .chain(&scene.page.latest)
        .chain(&scene.prompt);
    for line in lines {
        assert!(
            !line.words().contains('{'),
            "a placeholder is left in {line:?}"
        );
    }
}

#[tokio::test]
async fn every_delve_reaches_an_ending_in_either_style() {
    let (game, _folder) = new_game().await;
    for number in 0..15 {
        for style in [PlayStyle::Reader, PlayStyle::Fighter] {
            let trial = play_alone(
                &game,
                UserId(1),
                number,
                request_for(number),
                style,
                check_scene,
            )
            .await
            .unwrap();
            assert!(trial.result.is_some(), "{number} is stuck as {style:?}");
        }
    }
}

#[tokio::test]
async fn whatever_is_pressed_the_next_scene_offers_something() {
    const PRESSES: usize = 70;
    let (game, _folder) = new_game().await;
    for number in 0..12 {
        let user = UserId(number.into());
        let caller = game.caller(user, Channel::Direct(ChannelId(user.0)));
        let Ok(DelveOpening::New(new)) = caller.open_delve(Some(request_for(number))).await else {
            panic!("{number} was refused");
        };
        let job = caller.save_new_delve(new.generate()).await.unwrap();
        caller
            .join_delve(job.id, CLASSES[number as usize % CLASSES.len()])
            .await
            .unwrap();
        let mut shown = caller.start_delve(job.id).await.unwrap();
        let mut die = caller.die();
        for _ in 0..PRESSES {
            let offers = shown.scene.offers.iter();
            let open: Vec<usize> = offers
                .positions(|one| one.choice != Choice::GiveUp)
                .collect();
            if open.is_empty() {
                break;
            }
            let index = open[die(open.len() as u32) as usize - 1];
            shown = caller
                .choose_in_delve(shown.id, shown.version, index)
                .await
                .unwrap();
            check_scene(&shown.scene);
        }
    }
}

#[tokio::test]
async fn every_shape_can_be_won() {
    const TRIES: u32 = 6;
    let (game, _folder) = new_game().await;
    for (index, &shape) in (0..).zip(StoryShape::VARIANTS) {
        let mut is_won = false;
        for number in index * TRIES..(index + 1) * TRIES {
            let request = DungeonRequest {
                shape: Some(shape),
                party_level: Some(3),
                difficulty: Some(Grade::Low),
                ..request_for(number)
            };
            let trial = play_alone(
                &game,
                UserId(1),
                number,
                request,
                PlayStyle::Reader,
                check_scene,
            )
            .await
            .unwrap();
            is_won = trial.result.is_some_and(|result| result.is_won);
            if is_won {
                break;
            }
        }
        assert!(is_won, "no {shape} was won in {TRIES} tries");
    }
}

#[tokio::test]
async fn the_same_seeds_tell_the_same_story() {
    let mut tellings = Vec::new();
    for _ in 0..2 {
        let (game, _folder) = new_game().await;
        let mut scenes = Vec::new();
        let watch = |scene: &Scene| scenes.push(scene.clone());
        play_alone(
            &game,
            UserId(1),
            0,
            request_for(0),
            PlayStyle::Reader,
            watch,
        )
        .await
        .unwrap();
        tellings.push(scenes);
    }
    assert!(tellings[0].len() > 1 && tellings[0] == tellings[1]);
}

/// Prints the benchmark's table from the tests' build, for `PLAYTEST_COUNT` delves.
#[test]
#[ignore = "it only prints a table"]
fn print_the_table() {
    let count = std::env::var("PLAYTEST_COUNT").map_or(150, |count| count.parse().unwrap());
    let folder = tempfile::tempdir().unwrap();
    let table = playtest(count, folder.path()).unwrap();
    println!("{table}");
}

/// Prints each scene of the delve `PLAYTEST_NUMBER`. `PLAYTEST_PLAY` counts its plays from 0, the reader's.
#[tokio::test]
#[ignore = "it only prints a delve"]
async fn print_a_delve() {
    let setting = |name| std::env::var(name).map_or(0, |value| value.parse::<u32>().unwrap());
    let number = setting("PLAYTEST_NUMBER");
    let (style, dice) = plays_of(number)[setting("PLAYTEST_PLAY") as usize];
    let (game, _folder) = new_game().await;
    let game = game.with_seeded_dice(dice);
    let mut last_page = None;
    let print = |scene: &Scene| {
        let page = &scene.page;
        let is_new = last_page.replace(page.number) != Some(page.number);
        println!("== {}", scene.title);
        let opening = page.opening.iter().filter(|_| is_new);
        for line in opening.chain(&page.latest).chain(&scene.prompt) {
            println!("{}", line.words());
        }
        let labels: Vec<&String> = scene.offers.iter().map(|offer| &offer.label).collect();
        println!("{labels:?}");
    };
    let played = play_alone(&game, UserId(1), number, request_for(number), style, print);
    played.await.unwrap();
}
