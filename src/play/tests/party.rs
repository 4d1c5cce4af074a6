//! Tests a table's party: who may change it, and what traps, loot and rests do to it.

use super::*;
use crate::model::character::{Character, Class, Vitality};
use crate::model::dungeon::Dungeon;
use crate::model::effect::Condition;
use crate::model::money::Money;
use crate::model::run::{Pause, Secret};

/// Returns the refusal about the party with which a call failed.
#[track_caller]
pub(super) fn party_refusal<T>(result: Result<T>) -> PartyRefusal {
    match refusal(result) {
        Refusal::Party(why) => why,
        other => panic!("it was refused as {other:?}"),
    }
}

fn character(name: &str, class: &str) -> CharacterRequest {
    CharacterRequest {
        name: name.into(),
        class: class.into(),
        ..CharacterRequest::default()
    }
}

/// Returns the largest room that has nothing and nobody in it.
pub(super) fn bare_room(dungeon: &Dungeon) -> RoomNumber {
    let is_bare = |room: &&Room| {
        room.monsters.is_empty() && room.treasure.is_empty() && room.traps.is_empty()
    };
    let bare = dungeon.rooms().filter(is_bare);
    bare.max_by_key(|room| room.squares.len()).unwrap().number
}

impl World {
    pub(super) fn other_player(&self, channel: Channel) -> Caller {
        self.game.caller(UserId(3), channel)
    }

    /// Makes a dungeon, puts `things` into one of its rooms, and reveals that room at the table.
    async fn room_with(&self, things: &[&str]) -> (DungeonId, RoomNumber) {
        let gm = self.gm(TABLE);
        let made = gm.makes_with_rooms("Stage", 20).await;
        let room = bare_room(&made.dungeon);
        for what in things {
            gm.adds(room, what).await;
        }
        gm.reveals(made.listing.id, room).await;
        (made.listing.id, room)
    }
}

impl Caller {
    pub(super) async fn joins(&self, name: &str, class: &str) -> Character {
        let joined = self.join_party(character(name, class)).await;
        joined.unwrap().character
    }

    /// Returns the character at the caller's table that has this name.
    pub(super) async fn sheet_of(&self, name: &str) -> Character {
        self.roster()
            .await
            .unwrap()
            .with_name(name)
            .unwrap()
            .clone()
    }

    /// Shows the players a room's treasure, and returns what they can claim.
    pub(super) async fn shows_loot(&self, id: DungeonId, room: RoomNumber) -> LootList {
        let token = format!("loot.{room}");
        let post = self.reveal(id, &room.into(), Some(&token)).await.unwrap();
        *post.revealed.loot.unwrap()
    }
}

#[tokio::test]
async fn a_party_belongs_to_a_channel_and_its_threads_and_outlasts_a_restart() {
    let world = World::new().await;
    let mira = world
        .player(thread(7, true))
        .joins("Mira", "lvl 5 wiz")
        .await;
    assert_eq!((mira.class, mira.level), (Some(Class::Wizard), 5));
    assert_eq!(mira.health.hp, 32);

    let world = world.restart().await;
    assert_eq!(world.gm(TABLE).sheet_of("mira").await, mira);
    assert_eq!(world.gm(thread(8, false)).sheet_of("Mira").await, mira);
    assert_eq!(
        world.player(ELSEWHERE).roster().await.unwrap().characters,
        []
    );
    // One who names no level gets the party's.
    assert_eq!(world.other_player(TABLE).joins("Tor", "").await.level, 5);
}

#[tokio::test]
async fn joining_again_changes_only_what_is_given() {
    let world = World::new().await;
    let player = world.player(TABLE);
    let form = CharacterForm {
        name: " Mira ".into(),
        class_and_level: "Rogue 3".into(),
        ac: "16 (studded)".into(),
        ..CharacterForm::default()
    };
    player.join_party_by_form(form.clone()).await.unwrap();
    let request = CharacterRequest {
        hp: Some(30),
        ..character("MIRA", "")
    };
    let joined = player.join_party(request).await.unwrap();
    let mira = &joined.character;
    assert!(!joined.is_new);
    assert_eq!((mira.level, mira.figures.ac, mira.health.hp), (3, 16, 30));

    for hp in ["22/32", "lots", "0", "99999999999999999999"] {
        let hp = hp.to_owned();
        let refused = player.join_party_by_form(CharacterForm { hp, ..form.clone() });
        let why = party_refusal(refused.await);
        assert!(matches!(why, PartyRefusal::BadFigure { .. }), "{why:?}");
    }
}

#[tokio::test]
async fn a_player_changes_only_their_own_and_the_tables_gm_anyones() {
    let world = World::new().await;
    let (player, other) = (world.player(TABLE), world.other_player(TABLE));
    player.joins("Mira Thorn", "wizard").await;
    let (id, _) = world.room_with(&[]).await;

    // A dungeon of one's own does not make one the GM of somebody else's game.
    other.makes("Mine").await;
    let aside = world.other_player(thread(9, false));
    aside.reveals(aside.makes("Aside").await, 1).await;
    for intruder in [&other, &aside] {
        let not_yours = PartyRefusal::NotYours {
            name: "Mira Thorn".into(),
        };
        let changed = intruder.join_party(character("mira thorn", "bard")).await;
        assert_eq!(party_refusal(changed), not_yours);
        assert_eq!(party_refusal(intruder.leave_party("Mira").await), not_yours);
        let waited = intruder.wait(USUAL, Pause::LongRest).await.unwrap();
        assert!(waited.rested.is_empty());
    }

    let gm = world.gm(TABLE);
    assert_eq!(gm.joins("Mira Thorn", "bard").await.player, Some(2));
    let in_dm = world.gm(DM);
    let waited = in_dm.wait(&DungeonQuery::Id(id), Pause::LongRest).await;
    assert_eq!(waited.unwrap().rested.len(), 1);
    assert_eq!(gm.leave_party("thorn").await.unwrap().name, "Mira Thorn");
}

#[tokio::test]
async fn a_player_has_four_characters_and_a_table_twelve() {
    let world = World::new().await;
    let (gm, player) = (world.gm(TABLE), world.player(TABLE));
    gm.makes("Limits").await;
    for number in 0..4 {
        player.joins(&format!("Own {number}"), "").await;
    }
    let fifth = player.join_party(character("Fifth", "")).await;
    assert_eq!(party_refusal(fifth), PartyRefusal::TooManyOwn);
    for number in 0..8 {
        gm.joins(&format!("Hireling {number}"), "").await;
    }
    let last = gm.join_party(character("Thirteenth", "")).await;
    assert_eq!(party_refusal(last), PartyRefusal::PartyFull);

    player.forget(player.user).await.unwrap();
    assert_eq!(gm.roster().await.unwrap().characters.len(), 8);
}

#[tokio::test]
async fn new_dungeons_are_for_the_party_unless_the_gm_has_said_otherwise() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    world.player(TABLE).joins("Mira", "wizard 6").await;
    world.other_player(TABLE).joins("Tor", "fighter 7").await;
    let level_and_size = |made: Saved| {
        let options = made.listing.options;
        (options.party_level, options.party_size)
    };

    let first = gm.makes_with_rooms("First", 3).await;
    gm.reveals(first.listing.id, 1).await;
    assert_eq!(level_and_size(first), (7, 2));
    let prepared = world.gm(DM).makes_with_rooms("Second", 3).await;
    assert_eq!(level_and_size(prepared), (7, 2));
    gm.set_party(Some(2), None).await.unwrap();
    assert_eq!(
        level_and_size(gm.makes_with_rooms("Third", 3).await),
        (2, 2)
    );
}

#[tokio::test]
async fn a_trap_hurts_those_picked_once_and_its_undo_spares_what_came_after() {
    let world = World::new().await;
    let (gm, player) = (world.gm(TABLE), world.player(TABLE));
    let (id, room) = world.room_with(&["Hidden Pit"]).await;
    let mira = player.joins("Mira", "wizard 3").await;
    let tor = player.joins("Tor", "fighter 3").await;
    let trap = gm.reads(room).await.traps[0].id;

    let by_player = player.spring_trap(id, room, trap, &[tor.id]).await;
    assert!(matches!(refusal(by_player), Refusal::NotYourDungeon));
    let sprung = gm.spring_trap(id, room, trap, &[mira.id]).await.unwrap();
    let damage = sprung.victims[0].impact.total_damage() as u16;
    assert!(damage > 0 && sprung.expected.is_some());
    assert_eq!(gm.sheet_of("Mira").await.health.hp, 20 - damage);
    assert_eq!(gm.sheet_of("Tor").await, tor);
    let again = gm.spring_trap(id, room, trap, &[mira.id]).await;
    assert_eq!(party_refusal(again), PartyRefusal::AlreadySprung);

    // She gains a level before the GM undoes it.
    player.joins("Mira", "4").await;
    gm.undo_trap(id, room, sprung.undo).await.unwrap();
    assert_eq!(gm.sheet_of("Mira").await.health.hp, 26);
    let run = gm.recalls(false).await.run;
    assert!(!run.has_spent(trap) && !run.shows(Secret::Trap(trap)));
    let twice = gm.undo_trap(id, room, sprung.undo).await;
    assert_eq!(party_refusal(twice), PartyRefusal::AlreadyUndone);
}

#[tokio::test]
async fn with_no_party_a_trap_is_simply_rolled() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let (id, room) = world.room_with(&["Hidden Pit"]).await;
    let trap = gm.reads(room).await.traps[0].id;
    let sprung = gm.spring_trap(id, room, trap, &[]).await.unwrap();
    assert!(sprung.at_worst.unwrap().total_damage() > 0);
    assert!(sprung.expected.is_none());
}

#[tokio::test]
async fn a_rest_wakes_the_fallen_and_heals_the_rest() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    world.room_with(&[]).await;
    for (name, damage) in [("Hurt", 20), ("Down", 28), ("Dead", 56)] {
        let mut character = gm.joins(name, "fighter 3").await;
        character.health.take_damage(damage, false);
        let mut db = world.game.store.write().await.unwrap();
        db.save_character(&character).await.unwrap();
        db.commit().await.unwrap();
    }

    assert!(gm.wait(USUAL, Pause::Turn).await.unwrap().rested.is_empty());
    let rested = gm.wait(USUAL, Pause::ShortRest).await.unwrap().rested;
    let regained = rested[0].recovery.hp;
    assert!(regained >= 3);
    assert_eq!(gm.sheet_of("Hurt").await.health.hp, 8 + regained);
    assert!(rested[1].recovery.hit_dice_spent >= 2);
    assert_eq!(gm.sheet_of("Down").await.health.hp, rested[1].recovery.hp);
    gm.wait(USUAL, Pause::LongRest).await.unwrap();
    assert_eq!(gm.sheet_of("Down").await.health.hp, 28);
    assert_eq!(gm.sheet_of("Dead").await.health.vitality(), Vitality::Dead);
}

#[tokio::test]
async fn loot_is_claimed_once_however_many_press_and_only_after_it_is_shown() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let (player, other) = (world.player(TABLE), world.other_player(TABLE));
    let (id, room) = world.room_with(&["1,201 gp", "the Moonstone"]).await;
    let mira = player.joins("Mira", "wizard").await;
    let tor = other.joins("Tor", "fighter").await;
    let key = LootKey::of("the Moonstone");

    for room in [room, 999] {
        let early = player.claim_item(id, room, key, None).await;
        assert_eq!(party_refusal(early), PartyRefusal::ItemGone);
    }
    assert_eq!(gm.shows_loot(id, room).await.items.len(), 2);
    let for_another = player.claim_item(id, room, key, Some(tor.id)).await;
    assert!(matches!(
        party_refusal(for_another),
        PartyRefusal::NotYours { .. }
    ));

    let claims = tokio::join!(
        player.claim_item(id, room, key, None),
        other.claim_item(id, room, key, None)
    );
    assert_ne!(claims.0.is_ok(), claims.1.is_ok());
    let shares = tokio::join!(player.share_coins(id, room), other.share_coins(id, room));
    assert_ne!(shares.0.is_ok(), shares.1.is_ok());

    let party = gm.roster().await.unwrap().characters;
    let gold: Vec<Money> = party.iter().map(|one| one.gold).collect();
    assert_eq!(gold, [601, 600].map(Money::from_gold));
    assert_eq!(party[0].loot.len() + party[1].loot.len(), 1);
    let recap = player.recap(USUAL, false).await.unwrap().load().await;
    assert_eq!(recap.unwrap().gold, Money::from_gold(1201));

    let owner = party.iter().find(|one| !one.loot.is_empty()).unwrap().id;
    gm.part_with_item(owner, key, Some(mira.id)).await.unwrap();
    assert_eq!(gm.sheet_of("Mira").await.loot[0].name, "the Moonstone");
    assert_eq!(gm.sheet_of("Tor").await.loot, []);
}

#[tokio::test]
async fn a_character_whom_a_trap_holds_is_free_once_the_party_moves_on() {
    let world = World::new().await;
    let (gm, player) = (world.gm(TABLE), world.player(TABLE));
    let mut mira = player.joins("Mira", "rogue 3").await;
    let (id, room) = world.room_with(&[]).await;
    mira.health.conditions = [Condition::Poisoned, Condition::Restrained].into();
    let mut db = world.game.store.write().await.unwrap();
    db.save_character(&mira).await.unwrap();
    db.commit().await.unwrap();

    gm.reveals(id, if room == 1 { 2 } else { 1 }).await;
    let conditions = player.sheet_of("Mira").await.health.conditions;
    assert_eq!(conditions, [Condition::Poisoned].into());
}
