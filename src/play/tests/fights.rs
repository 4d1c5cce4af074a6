//! Tests what a fight shares with the party, the run and the dungeon, and who may do what in it.

use super::*;
use crate::fight::{Aim, BadMove, Command, Destination, Goal, Surprised};
use crate::model::character::{Character, Class};
use crate::model::dungeon::{Boon, Consequence, Dungeon, Person};
use crate::model::resolve::Edge;
use crate::model::run::{Gain, Mark, Retreat, Run, Secret, StoryAction};
use crate::testing::make;
use crate::util::geometry::Square;

const HERE: FightQuery = FightQuery::Here;

impl World {
    /// Gives the table's player a fighter called Mira, and the GM a dungeon whose first room has
    /// nobody in it but what is `added`.
    async fn staged(added: &[&str]) -> Self {
        let world = Self::new().await;
        let mut mira = Character {
            player: Some(world.player(TABLE).user.0),
            ..CONTENT.ready_made("Mira", Some(Class::Fighter), 3)
        };
        let mut db = world.game.store.write().await.unwrap();
        db.insert_character(TABLE.table(), &mut mira).await.unwrap();
        db.commit().await.unwrap();

        let gm = world.gm(TABLE);
        gm.makes("Keep").await;
        gm.mark(USUAL, &1.into(), Mark::Cleared).await.unwrap();
        for what in added {
            gm.adds(1, what).await;
        }
        world
    }

    async fn mira(&self) -> Character {
        let mut db = self.game.store.read().await.unwrap();
        db.party(TABLE.table()).await.unwrap().remove(0)
    }
}

impl Caller {
    async fn fights_in(&self, room: RoomNumber) -> FightUpdate {
        self.begin_fight(USUAL, Some(room.into()), None)
            .await
            .unwrap()
    }

    /// Moves Mira to the first of some squares that is free.
    async fn sets_mira_down_in(&self, squares: Vec<Square>) {
        for at in squares {
            let (who, to) = ("Mi".into(), Destination::Square(at));
            if self.perform(HERE, Command::Move { who, to }).await.is_ok() {
                return;
            }
        }
        panic!("no square is free");
    }

    /// Returns the labels of the tokens that the caller may move, sorted.
    async fn tokens(&self) -> Vec<String> {
        let tokens = self.own_tokens().await.unwrap();
        let mut labels: Vec<String> = tokens.into_iter().map(|token| token.value).collect();
        labels.sort();
        labels
    }
}

#[tokio::test]
async fn the_party_is_in_the_fight_and_keeps_its_wounds_afterwards() {
    let world = World::staged(&["Wolf"]).await;
    let (gm, player) = (world.gm(TABLE), world.player(TABLE));
    let full = world.mira().await.health.hp;
    gm.fights_in(1).await;
    assert_eq!(player.tokens().await, ["Mi"]);

    player.change_hp(HERE, "me", "4 temp").await.unwrap();
    gm.change_hp(HERE, "Mira and W1", "-6").await.unwrap();
    let yields = Command::Retreat {
        who: vec!["W1".into()],
        how: Retreat::Yielded,
    };
    assert!(matches!(
        refusal(player.perform(HERE, yields.clone()).await),
        Refusal::NotYourToken
    ));
    gm.perform(HERE, yields).await.unwrap();
    assert_eq!(gm.end_fight(HERE).await.unwrap().xp, 50);
    assert_eq!(world.mira().await.health.hp, full - 2);

    let run = gm.own_room(USUAL, &1.into()).await.unwrap().saved.run;
    let wolf = Gain::Foe {
        name: None,
        look: None,
        stat_block: "Wolf".into(),
        xp: 50,
    };
    assert!(run.ledger.earnings().any(|earning| earning.gain == wolf));

    let healed = player.change_hp(HERE, "mira", "+1").await.unwrap();
    assert_eq!(healed.results[0].1.left, full - 1);
    let stranger = world.game.caller(UserId(3), TABLE);
    assert!(matches!(
        refusal(stranger.change_hp(HERE, "mira", "-9").await),
        Refusal::NotYourToken
    ));
}

#[tokio::test]
async fn a_player_acts_once_in_their_own_turn_and_a_stale_next_turn_ends_nobodys() {
    let world = World::staged(&["Ogre"]).await;
    let (gm, player) = (world.gm(TABLE), world.player(TABLE));
    gm.fights_in(1).await;
    player.join_fight(HERE, "Mira", "40").await.unwrap();
    let close_in = Command::Move {
        who: "Mi".into(),
        to: Destination::Beside("O1".into()),
    };
    let early = refusal(player.perform(HERE, close_in.clone()).await);
    assert!(matches!(early, Refusal::BadMove(BadMove::OutOfTurn)));
    gm.perform(HERE, close_in).await.unwrap();

    assert!(gm.next_turn(HERE, Some(0)).await.unwrap().is_new_round);
    let stale = gm.next_turn(HERE, Some(0)).await.unwrap().tracker.unwrap();
    assert_eq!(stale.row.fight.turn.as_deref(), Some("Mi"));

    let attack = |edge| Command::Act {
        who: "Mi".into(),
        action: 0,
        aim: Aim::At("O1".into()),
        edge,
    };
    let favoured = refusal(player.perform(HERE, attack(Edge::ADVANTAGE)).await);
    assert!(matches!(favoured, Refusal::FightGmOnly));
    player.perform(HERE, attack(Edge::NONE)).await.unwrap();
    let again = refusal(player.perform(HERE, attack(Edge::NONE)).await);
    assert!(matches!(again, Refusal::BadMove(BadMove::AlreadyActed)));
}

#[tokio::test]
async fn edits_and_wanderers_reach_a_running_fight() {
    let world = World::staged(&["Wolf"]).await;
    let gm = world.gm(TABLE);
    gm.fights_in(1).await;
    gm.adds(1, "Ogre").await;
    let removal = Alteration::Remove("Wolf".into());
    gm.alter(USUAL, &1.into(), removal).await.unwrap();
    gm.catch_up_fight().await.unwrap().unwrap();
    assert_eq!(gm.tokens().await, ["Mi", "O1"]);

    gm.begin_fight(USUAL, None, Some(0)).await.unwrap();
    assert!(gm.tokens().await.len() > 2);
}

#[tokio::test]
async fn wanderers_cannot_swell_a_fight_for_ever() {
    let world = World::staged(&["Wolf"]).await;
    let gm = world.gm(TABLE);
    let mut tracker = gm.fights_in(1).await.tracker;
    while tracker.unwrap().row.fight.fighters.len() < crate::fight::MOST_FIGHTERS {
        tracker = gm.begin_fight(USUAL, None, Some(0)).await.unwrap().tracker;
    }
    let refused = gm.begin_fight(USUAL, None, Some(0)).await;
    assert!(matches!(
        refused,
        Err(PlayError::Refused(Refusal::BadMove(
            BadMove::TooManyFighters
        )))
    ));
}

#[tokio::test]
async fn a_fight_in_a_dm_has_not_the_tables_party_and_leaves_the_table_free() {
    let world = World::staged(&["Wolf"]).await;
    let (at_table, in_dm) = (world.gm(TABLE), world.gm(DM));
    in_dm.fights_in(1).await;
    at_table.fights_in(1).await;
    assert_eq!(in_dm.tokens().await, ["W1"]);
    assert_eq!(at_table.tokens().await, ["Mi", "W1"]);

    in_dm.end_fight(HERE).await.unwrap();
    assert!(!in_dm.fights_in(1).await.board.is_moving_here);
}

#[tokio::test]
async fn a_toppled_table_stays_down_after_the_fight_unless_that_is_undone() {
    let world = World::staged(&["Table", "Ogre"]).await;
    let gm = world.gm(TABLE);
    let fallen = async || {
        let saved = gm.own_room(USUAL, &1.into()).await.unwrap().saved;
        let as_left = saved.run.dungeon_as_left(&saved.dungeon);
        let pieces = as_left.room(1).unwrap().furniture.iter();
        pieces.filter(|piece| piece.fallen_toward.is_some()).count()
    };
    gm.fights_in(1).await;

    // She tries each square in turn, until she stands where she can flip it.
    let mut flip = None;
    for at in gm.reads(1).await.squares {
        let who = "Mi".to_owned();
        let to = Destination::Square(at);
        let Ok(moved) = gm
            .perform(
                HERE,
                Command::Move {
                    who: who.clone(),
                    to,
                },
            )
            .await
        else {
            continue;
        };
        let tracker = moved.tracker.unwrap();
        let battle = tracker.battle().unwrap();
        let stunts = battle.stunts(battle.index_of("Mi").unwrap());
        if let Some(stunt) = stunts.iter().find(|stunt| stunt.kind == "table") {
            flip = Some(Command::UsePiece {
                who,
                piece: stunt.piece,
                target: None,
            });
            break;
        }
    }
    let flipped = gm.perform(HERE, flip.clone().unwrap()).await.unwrap();
    assert_eq!(fallen().await, 1);
    let step = flipped.tracker.unwrap().row.fight.undoable_step().unwrap();
    gm.perform(HERE, Command::Undo { step }).await.unwrap();
    assert_eq!(fallen().await, 0);

    gm.perform(HERE, flip.unwrap()).await.unwrap();
    gm.end_fight(HERE).await.unwrap();
    assert_eq!(fallen().await, 1);
}

#[tokio::test]
async fn only_a_player_who_has_asked_is_mentioned() {
    let world = World::staged(&["Wolf"]).await;
    let (gm, player) = (world.gm(TABLE), world.player(TABLE));
    gm.fights_in(1).await;
    player.join_fight(HERE, "Mira", "40").await.unwrap();
    assert!(gm.next_turn(HERE, None).await.unwrap().mention.is_none());
    assert!(player.toggle_turn_mention(HERE).await.unwrap());
    assert!(gm.next_turn(HERE, None).await.unwrap().mention.is_none());
    let mention = gm.next_turn(HERE, None).await.unwrap().mention.unwrap();
    assert_eq!(
        (mention.user, mention.character.as_str()),
        (player.user, "Mira")
    );
}

#[tokio::test]
async fn only_the_gm_has_a_turn_played_and_can_undo_that() {
    let world = World::staged(&["Ogre"]).await;
    let (gm, player) = (world.gm(TABLE), world.player(TABLE));
    gm.fights_in(1).await;
    let begun = gm.next_turn(HERE, None).await.unwrap();
    let first = begun.tracker.unwrap().row.fight.turn.clone();
    let who = first.clone().unwrap();
    let play = Command::PlayTurn { who };
    assert!(player.perform(HERE, play.clone()).await.is_err());

    let played = gm.perform(HERE, play).await.unwrap();
    let fight = played.tracker.unwrap().row.fight.clone();
    let step = fight.undoable_step().unwrap();
    assert!(fight.log.iter().any(|entry| entry.step == step));
    assert_eq!(fight.turn_serial, 2);

    let undone = gm.perform(HERE, Command::Undo { step }).await.unwrap();
    assert_eq!(undone.tracker.unwrap().row.fight.turn, first);
    let health = world.mira().await.health;
    assert_eq!(health.hp, health.most_hp);
}

/// Returns the first of a series of dungeons in which `find` finds something, with what it found.
fn first_dungeon_with<T>(find: impl Fn(&Dungeon) -> Option<T>) -> (Dungeon, T) {
    let mut dungeons = (0..100).map(|seed| make(seed.to_string(), DungeonRequest::default()));
    dungeons
        .find_map(|dungeon| find(&dungeon).map(|found| (dungeon, found)))
        .unwrap()
}

#[tokio::test]
async fn a_key_that_was_taken_far_away_opens_its_door_in_a_fight() {
    let (dungeon, (room, side, door)) = first_dungeon_with(|dungeon| {
        let floor = &dungeon.floors[0];
        let door = floor.doors.iter().find(|door| door.key_room.is_some())?;
        floor.rooms.iter().find_map(|room| {
            let mut mouths = floor.mouths(room).into_iter();
            let (_, mouth) = mouths.find(|(_, mouth)| mouth.outside.contains(&door.at))?;
            let is_fit = !room.monsters.is_empty() && door.key_room != Some(room.number);
            is_fit.then(|| (room.number, mouth.side, door.clone()))
        })
    });
    let world = World::staged(&[]).await;
    let gm = world.gm(TABLE);
    let id = gm.import(dungeon, Run::default()).await.unwrap().listing.id;
    gm.reveals(id, room).await;
    let tracker = gm.fights_in(room).await.tracker.unwrap();
    let battle = tracker.battle().unwrap();
    let mut moves = battle.moves(battle.index_of("Mi").unwrap());
    moves.retain(|option| option.goal == Goal::Exit(side));
    let leave = Command::Move {
        who: "Mi".into(),
        to: moves.remove(0).destination,
    };
    let is_open_after_trying = async || {
        gm.perform(HERE, leave.clone()).await.unwrap();
        gm.reads_all().await.run.has_spent(door.id)
    };
    assert!(!is_open_after_trying().await);
    gm.mark(USUAL, &door.key_room.unwrap().into(), Mark::Looted)
        .await
        .unwrap();
    assert!(is_open_after_trying().await);
}

#[tokio::test]
async fn a_leader_who_is_won_over_where_the_fight_has_spread_hands_the_prize_over() {
    let (dungeon, (leader, prize)) = first_dungeon_with(|dungeon| {
        let leader = dungeon.story().person(Person::LEADER)?;
        let prize = leader.gives.iter().find_map(|boon| match boon {
            Boon::Hands(id) => dungeon.story().thing(id),
            _ => None,
        })?;
        Some((leader.clone(), prize.clone()))
    });
    let next_door = dungeon.exits(leader.room)[0].to[0];
    let lair = dungeon.room(leader.room).unwrap().squares.clone();
    let world = World::staged(&[]).await;
    let gm = world.gm(TABLE);
    let id = gm.import(dungeon, Run::default()).await.unwrap().listing.id;
    gm.reveals(id, leader.room).await;
    gm.adds(next_door, "Wolf").await;
    gm.fights_in(next_door).await;
    gm.sets_mira_down_in(lair).await;

    let outcome = gm
        .does(id, leader.room, StoryAction::Satisfy(leader.serial))
        .await;
    assert!(
        outcome
            .news
            .unwrap()
            .revealed
            .news
            .contains(&format!("You have {}.", prize.name))
    );
    assert!(gm.reads_all().await.run.shows(Secret::Thing(prize.serial)));
    let tracker = gm.catch_up_fight().await.unwrap().unwrap().tracker.unwrap();
    let battle = tracker.battle().unwrap();
    let mut foes = battle.fight.fighters.iter().flat_map(|one| &one.foe);
    let boss = foes.find(|foe| {
        foe.person(battle.dungeon)
            .is_some_and(|one| one.id == leader.id)
    });
    assert_eq!(boss.unwrap().retreat, Some(Retreat::Yielded));

    let ended = gm.end_fight(HERE).await.unwrap();
    let fighters = gm.load_board(&ended.board).await.unwrap().view.fighters;
    assert!(fighters.iter().any(|one| one.name == leader.short_name));
}

#[tokio::test]
async fn a_mechanism_strikes_a_character_by_its_token_and_the_board_shows_its_pit() {
    let world = World::staged(&[]).await;
    let gm = world.gm(TABLE);
    let (id, trapdoor) = super::mechanisms::party_at(&gm, "trapdoor").await;
    let change = &trapdoor.changes[0];
    gm.reveals(id, change.room).await;
    let squares = gm.reads(change.room).await.squares;
    let next_door = gm.reads_all().await.dungeon.exits(change.room)[0].to[0];
    gm.adds(next_door, "Wolf").await;
    gm.fights_in(next_door).await;
    gm.sets_mira_down_in(squares).await;

    let outcome = gm
        .does(id, trapdoor.room, StoryAction::Work(trapdoor.serial))
        .await;
    assert!(outcome.casualties.iter().any(|one| one.name == "Mira"));
    let board = gm.catch_up_fight().await.unwrap().unwrap().board;
    let floor = gm.load_board(&board).await.unwrap().view.ground.floor;
    let pit = change
        .consequences
        .iter()
        .flat_map(Consequence::blocked_squares)
        .next()
        .unwrap();
    assert!(
        floor
            .terrain
            .iter()
            .any(|terrain| terrain.squares.contains(&pit))
    );
}

#[tokio::test]
async fn only_the_gm_rules_on_surprise_and_flight_and_the_foes_are_left_standing() {
    let world = World::staged(&["Wolf"]).await;
    let (gm, player) = (world.gm(TABLE), world.player(TABLE));
    gm.fights_in(1).await;
    let surprise = Command::Surprise(Surprised::Foes);
    assert!(matches!(
        refusal(player.perform(HERE, surprise.clone()).await),
        Refusal::FightGmOnly
    ));
    gm.perform(HERE, surprise).await.unwrap();
    refusal(player.flee_fight(HERE).await);
    gm.flee_fight(HERE).await.unwrap();
    refusal(gm.tracker(HERE).await);
    gm.fights_in(1).await;
    assert_eq!(gm.tokens().await, ["Mi", "W1"]);
}
