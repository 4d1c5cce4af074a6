//! Plays one whole evening, as a GM and one player.

use super::*;
use crate::fight::Wounds;
use crate::model::dungeon::Dungeon;
use crate::model::money::Money;
use crate::model::run::{self, Mark, Pause, Secret};
use crate::model::time::Minutes;
use crate::view::{Recap, View};

const HERE: FightQuery = FightQuery::Here;

#[tokio::test]
async fn a_whole_evening_is_played_with_no_discord() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let player = world.player(TABLE);

    // The GM prepares a room, so that what is in it does not depend on the generator.
    let made = gm.makes_with_rooms("The Long Night", 20).await;
    let id = made.listing.id;
    let den = empty_room(&made.dungeon);
    for what in ["2 wolves", "1,200 gp", "Hidden Pit"] {
        gm.adds(den, what).await;
    }

    enter(&gm, &player, den).await;
    find_and_spring_the_trap(&gm, id, den).await;
    fight_the_wolves(&gm, &player).await;
    gm.mark(USUAL, &den.into(), Mark::Looted).await.unwrap();
    gm.note(&den.into(), "Mira kept a pelt.").await.unwrap();
    let by_player = player.wait(USUAL, Pause::LongRest).await;
    assert!(matches!(refusal(by_player), Refusal::GmOnly));
    gm.wait(USUAL, Pause::ShortRest).await.unwrap();
    gm.wait(USUAL, Pause::LongRest).await.unwrap();

    let recap = recap_for(&player).await;
    assert_eq!(recap.xp, 100);
    assert_eq!(recap.gold, Money::from_gold(1200));
    assert_eq!(recap.minutes, Minutes::from_hours(9));
    assert_eq!(recap.rooms_seen, 1);
    assert_eq!(recap.clock, Vec::<String>::new());

    // A week later, all of it is as it was left.
    let world = world.restart().await;
    let saved = world.gm(TABLE).recalls(false).await;
    let room = saved.dungeon.room(den).unwrap();
    assert_eq!(saved.listing.name, "The Long Night");
    assert_eq!(saved.run.party, Some(den));
    assert_eq!(room.notes.as_str(), "Mira kept a pelt.");
    assert!(saved.run.has_cleared(room));
    assert!(saved.run.has_spent(room.traps[0].id));
    assert_eq!(recap_for(&world.gm(TABLE)).await.xp, 100);
}

/// Returns the largest room that has no creature, treasure or trap.
fn empty_room(dungeon: &Dungeon) -> RoomNumber {
    let is_empty = |room: &&Room| {
        room.monsters.is_empty() && room.treasure.is_empty() && room.traps.is_empty()
    };
    let empty = dungeon.rooms().filter(is_empty);
    empty.max_by_key(|room| room.squares.len()).unwrap().number
}

async fn recap_for(caller: &Caller) -> Recap {
    let recap = caller.recap(USUAL, false).await.unwrap();
    recap.load().await.unwrap()
}

/// Returns the view that a player gets with a room's card.
async fn card_for(player: &Caller, room: RoomNumber) -> Result<View> {
    let card = player.room(USUAL, &room.into(), None).await?.own();
    match card.load().await?.loaded {
        Loaded::Player(view) => Ok(view),
        Loaded::Gm(_) => panic!("a player was given the GM's dungeon"),
    }
}

/// Reveals a room, after which the player can open that room and no other.
async fn enter(gm: &Caller, player: &Caller, room: RoomNumber) {
    assert!(matches!(
        refusal(card_for(player, room).await),
        Refusal::NothingRevealedYet
    ));
    let outcome = gm.reveal_usual(&room.into(), None).await.unwrap();
    assert!(matches!(outcome, RevealOutcome::Done(_)));

    let view = card_for(player, room).await.unwrap();
    assert_eq!(Vec::from_iter(view.rooms().map(|seen| seen.number)), [room]);
    let another = if room == 1 { 2 } else { 1 };
    let hidden = refusal(card_for(player, another).await);
    assert!(matches!(hidden, Refusal::NoSeenRoomMatches { seen } if seen == [room]));
}

/// Shows the players a room's one trap, as after a search, and then records it as sprung.
async fn find_and_spring_the_trap(gm: &Caller, id: DungeonId, room: RoomNumber) {
    let found = gm.own_room(USUAL, &room.into()).await.unwrap();
    let trap = found.room().traps[0].id;
    let parts = run::parts(&found.saved.dungeon, room);
    let part = parts
        .iter()
        .find(|part| part.secrets == [Secret::Trap(trap)]);
    let post = gm
        .reveal(id, &room.into(), Some(&part.unwrap().token))
        .await;
    assert_eq!(post.unwrap().revealed.secrets, [Secret::Trap(trap)]);
    gm.mark_door_or_trap(id, room, trap, true).await.unwrap();
}

/// Fights and kills the two wolves in the party's room.
async fn fight_the_wolves(gm: &Caller, player: &Caller) {
    let begun = gm.begin_fight(USUAL, None, None).await.unwrap();
    assert_eq!(begun.tracker.unwrap().row.fight.fighters.len(), 2);
    let joined = player.join_fight(HERE, "Mira", "30").await.unwrap();
    assert!(joined.tracker.is_none());

    let too_early = player.next_turn(HERE, None).await;
    assert!(matches!(refusal(too_early), Refusal::NotYourTurn));
    gm.next_turn(HERE, None).await.unwrap();
    let by_player = player.change_hp(HERE, "W1", "-6").await;
    assert!(matches!(refusal(by_player), Refusal::NotYourToken));
    let others_token = player.move_to("W1", "B2", None).await;
    assert!(matches!(refusal(others_token), Refusal::NotYourToken));
    // A wolf has 11 hit points.
    gm.change_hp(HERE, "W1", "-6").await.unwrap();
    let update = player.next_turn(HERE, None).await.unwrap();
    let board = player.load_board(&update.board).await.unwrap();
    let wolf = &board.view.fighters[1];
    assert_eq!(wolf.wounds, Some(Wounds::Bloodied));
    assert!(wolf.is_acting);

    gm.change_hp(HERE, "W1, W2", "-11").await.unwrap();
    let ended = gm.end_fight(HERE).await.unwrap();
    assert!(player.load_board(&ended.board).await.unwrap().is_over);
    assert!(matches!(
        refusal(gm.next_turn(HERE, None).await),
        Refusal::NoFightHere
    ));
    assert!(matches!(
        refusal(player.change_hp(HERE, "me", "-1").await),
        Refusal::NobodyToHurt
    ));
}
