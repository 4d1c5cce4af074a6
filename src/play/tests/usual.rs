//! Tests which dungeon and which run a command means.

use super::*;

#[tokio::test]
async fn a_command_follows_its_thread_then_the_parent_then_other_threads_then_the_gms_latest() {
    let world = World::new().await;
    world.gm(thread(1, true)).makes("First").await;
    world.gm(thread(2, true)).makes("Second").await;
    world.gm(thread(3, false)).makes("Private").await;
    world.gm(DM).makes("Latest").await;
    assert_eq!(world.gm(thread(1, true)).means().await, "First");
    assert_eq!(world.gm(thread(4, true)).means().await, "Second");
    assert_eq!(world.gm(ELSEWHERE).means().await, "Latest");

    world.gm(TABLE).makes("Parent").await;
    assert_eq!(world.gm(thread(4, true)).means().await, "Parent");
    assert_eq!(world.gm(thread(1, true)).means().await, "First");
}

#[tokio::test]
async fn a_bare_recall_opens_what_was_prepared_since_until_a_table_has_seen_it() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    gm.reveals(gm.makes("Old").await, 1).await;
    let new = world.gm(DM).makes("New").await;
    let outcome = gm.reveal_usual(&2.into(), None).await.unwrap();
    let RevealOutcome::Unconfirmed(question) = outcome else {
        panic!("the GM was not asked which dungeon they meant");
    };
    assert_eq!(question.open.id, new);
    assert_eq!(question.table_name.as_deref(), Some("Old"));
    assert_eq!(world.player(TABLE).sees().await, [1]);

    world.gm(ELSEWHERE).reveals(new, 1).await;
    assert_eq!(gm.recalls(false).await.listing.name, "Old");
    world.gm(DM).makes("Newer").await;
    assert_eq!(gm.recalls(false).await.listing.name, "Newer");
}

#[tokio::test]
async fn a_fresh_run_takes_its_channels_threads_along_and_leaves_other_channels_be() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let id = gm.makes("Keep").await;
    gm.reveals(id, 1).await;
    world.gm(thread(1, true)).reveals(id, 2).await;
    world.gm(ELSEWHERE).reveals(id, 3).await;

    gm.recalls(true).await;
    gm.reveals(id, 4).await;
    assert_eq!(world.player(thread(1, true)).sees().await, [4]);
    assert_eq!(world.player(ELSEWHERE).sees().await, [1, 2, 3]);
}

#[tokio::test]
async fn a_fresh_run_in_one_thread_leaves_the_thread_beside_it_be() {
    let world = World::new().await;
    let first = world.gm(thread(1, true));
    let second = world.gm(thread(2, true));
    let id = first.makes("Keep").await;
    first.reveals(id, 1).await;
    second.recalls(true).await;
    second.reveals(id, 2).await;
    assert_eq!(world.player(thread(1, true)).sees().await, [1]);
    assert_eq!(world.player(thread(2, true)).sees().await, [2]);
}

#[tokio::test]
async fn what_a_scout_sees_stays_private_until_it_is_revealed_in_the_open() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let aside = thread(1, false);
    let id = gm.makes("Keep").await;
    gm.reveals(id, 1).await;
    world.gm(aside).reveals(id, 2).await;
    world.gm(DM).reveals(id, 3).await;
    assert_eq!(world.player(aside).sees().await, [1, 2]);
    assert_eq!(world.player(TABLE).sees().await, [1]);

    gm.reveals(id, 2).await;
    assert_eq!(world.player(TABLE).sees().await, [1, 2]);
    gm.unreveal(&2.into(), None).await.unwrap();
    assert_eq!(world.player(aside).sees().await, [1]);
}

#[tokio::test]
async fn what_was_deferred_is_refused_if_its_dungeon_is_deleted_before_it_is_loaded() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let id = gm.makes("Keep").await;
    let whole = gm.whole_dungeon(USUAL).await.unwrap();
    let recap = gm.recap(USUAL, false).await.unwrap();
    gm.delete(id).await.unwrap();
    assert!(matches!(
        refusal(whole.load().await),
        Refusal::NotYourDungeon
    ));
    assert!(matches!(
        refusal(recap.load().await),
        Refusal::NotYourDungeon
    ));
}
