//! Working mechanisms: what changes, who knows of it, and taking it back.

use serde_json::value::RawValue;

use super::*;
use crate::file;
use crate::generate::checks::soundness;
use crate::model::dungeon::{Deed, Dungeon, Mechanism, TerrainKind, Way};
use crate::model::run::{self, Run, Secret, StoryAction};
use crate::testing::{make, players_view, restock};

/// Returns a dungeon whose only mechanism is of this kind, with that mechanism.
fn dungeon_with(kind: &str) -> (Dungeon, Mechanism) {
    let mut assets = crate::content::Assets::built_in();
    let stock = include_str!("../../../assets/mechanisms.toml");
    let entry = stock
        .split("\n\n")
        .find(|entry| entry.starts_with(&format!("[{kind}]")));
    let last_resort = stock
        .split("\n\n")
        .find(|entry| entry.starts_with("[prop]"));
    // The last resort must exist for stories' orders, but no theme is given it from the stock.
    let toml = format!(
        "{}\n{}\nthemes = [\"none\"]",
        entry.unwrap(),
        last_resort.unwrap()
    );
    assets.insert("mechanisms", toml.leak().as_bytes());
    let content = Content::new(&assets);

    for seed in 0..200 {
        let request = DungeonRequest {
            seed: Some(seed.to_string()),
            rooms: Some(8),
            ..DungeonRequest::default()
        };
        let recipe = request.resolve(&CONTENT).unwrap();
        if !CONTENT
            .story_template(&recipe.options)
            .is_some_and(|story| story.mechanisms.is_empty())
        {
            continue;
        }
        let dungeon = crate::generate::generate(&content, &recipe);
        if let [mechanism] = dungeon.story().mechanisms.as_slice() {
            let mechanism = mechanism.clone();
            return (dungeon, mechanism);
        }
    }
    panic!("no dungeon has space for a {kind}");
}

/// Imports a dungeon with one kind of mechanism, and brings the party to it.
pub(super) async fn party_at(gm: &Caller, kind: &str) -> (DungeonId, Mechanism) {
    let (dungeon, mechanism) = dungeon_with(kind);
    let id = gm.import(dungeon, Run::default()).await.unwrap().listing.id;
    gm.reveals(id, mechanism.room).await;
    (id, mechanism)
}

impl Caller {
    pub(super) async fn does(
        &self,
        id: DungeonId,
        room: RoomNumber,
        action: StoryAction,
    ) -> StoryOutcome {
        self.act_on_story(id, room, action).await.unwrap()
    }

    /// Returns the whole of the caller's usual dungeon as it was made, with its run.
    pub(super) async fn reads_all(&self) -> Saved {
        self.whole_dungeon(USUAL)
            .await
            .unwrap()
            .load()
            .await
            .unwrap()
    }

    /// Exports the caller's usual dungeon with its run, and imports the file as a new dungeon.
    pub(super) async fn carries_over(&self) -> DungeonId {
        let saved = self.reads_all().await;
        let json = file::write(&CONTENT, &saved.dungeon, &saved.run);
        let opened = file::read(&CONTENT, &RawValue::from_string(json).unwrap()).unwrap();
        assert_eq!(opened.remarks, Vec::<String>::new());
        assert_eq!(
            opened.dungeon.story().mechanisms,
            saved.dungeon.story().mechanisms
        );
        assert_eq!(opened.run.story, saved.run.story);
        self.import(opened.dungeon, opened.run)
            .await
            .unwrap()
            .listing
            .id
    }

    async fn has_flood_in(&self, room: RoomNumber) -> bool {
        let found = self.own_room(USUAL, &room.into()).await.unwrap();
        let floor = found.saved.dungeon.floor_containing(found.room());
        let mut terrain = floor.terrain_in(&found.room().squares);
        terrain.any(|terrain| terrain.kind == TerrainKind::Stream && terrain.name == "Flood")
    }
}

#[tokio::test]
async fn a_sluice_floods_its_room_once_and_can_be_undone() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let (id, sluice) = party_at(&gm, "sluice").await;
    let change = &sluice.changes[0];
    let before = gm.reads(change.room).await;
    let work = StoryAction::Work(sluice.serial);

    let as_player = world
        .player(TABLE)
        .act_on_story(id, sluice.room, work)
        .await;
    assert!(matches!(refusal(as_player), Refusal::NotYourDungeon));
    let outcome = gm.does(id, sluice.room, work).await;
    assert_eq!(
        outcome
            .news
            .unwrap()
            .revealed
            .news
            .get(..sluice.report.len()),
        Some(&*sluice.report)
    );
    assert!(outcome.casualties.len() >= before.monsters.len());
    let again = gm.act_on_story(id, sluice.room, work).await;
    assert!(matches!(refusal(again), Refusal::StoryHasMovedOn));

    let after = gm.reads(change.room).await;
    assert!(gm.has_flood_in(change.room).await);
    assert!(
        after.description.contains(&change.after)
            && !after.description.contains(&change.glimpse.sight)
    );
    assert!(after.furniture.iter().all(|piece| piece.light.is_none()));
    let saved = gm.reads_all().await;
    assert!(
        saved
            .run
            .has_done(&saved.dungeon, &Deed::Worked("sluice".into()))
    );
    for (monster, casualty) in after.monsters.iter().zip(&outcome.casualties) {
        assert_eq!(monster.state.damage, casualty.harm.damage);
        assert_eq!(saved.run.has_spent(monster.id), casualty.harm.is_fatal);
    }

    let copy = gm.carries_over().await;
    assert!(gm.has_flood_in(change.room).await);
    gm.does(copy, sluice.room, StoryAction::UndoWork(sluice.serial))
        .await;
    assert_eq!(gm.reads(change.room).await, before);
    let run = gm.reads_all().await.run;
    assert!(
        before
            .monsters
            .iter()
            .all(|monster| !run.has_spent(monster.id))
    );
}

#[tokio::test]
async fn players_see_a_change_only_once_they_go_there() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let (id, nets) = party_at(&gm, "nets").await;
    let target = nets.changes[0].room;
    gm.reveals(id, target).await;
    gm.reveals(id, nets.room).await;
    let seen_by_players = async || {
        let saved = gm.reads_all().await;
        let view = players_view(&saved.dungeon, &saved.run);
        let room = view.room(target).unwrap();
        (room.description.clone(), room.furniture.clone())
    };
    let before = seen_by_players().await;

    gm.does(id, nets.room, StoryAction::Work(nets.serial)).await;
    assert_eq!(seen_by_players().await, before);
    gm.mark(USUAL, &target.into(), run::Mark::PartyHere)
        .await
        .unwrap();
    let (description, furniture) = seen_by_players().await;
    assert!(description.contains(&nets.changes[0].after));
    assert!(furniture.iter().any(|piece| piece.kind == "fallen-net"));
}

#[tokio::test]
async fn guards_who_come_to_a_gong_are_seen_there_and_stay_dead_at_their_post() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let (id, gong) = party_at(&gm, "gong").await;
    let post = gong.changes[0].room;
    let guards = gm.reads(post).await.monsters;
    assert!(!guards.is_empty());

    gm.does(id, gong.room, StoryAction::Work(gong.serial)).await;
    assert!(gm.reads(post).await.monsters.is_empty());
    let found = gm.own_room(USUAL, &gong.room.into()).await.unwrap();
    for guard in &guards {
        let arrived = found
            .room()
            .monsters
            .iter()
            .find(|monster| monster.id == guard.id)
            .unwrap();
        assert!(found.room().squares.contains(&arrived.at));
        assert!(found.saved.run.shows(Secret::Creature(guard.id)));
    }

    gm.mark(USUAL, &gong.room.into(), run::Mark::Cleared)
        .await
        .unwrap();
    let at_post = gm.own_room(USUAL, &post.into()).await.unwrap().saved.run;
    for guard in &guards {
        assert!(at_post.has_spent(guard.id) && at_post.ledger.has(run::Cause::Spent(guard.id)));
    }
}

#[tokio::test]
async fn a_gate_and_a_drawbridge_shut_a_way_until_they_are_put_back() {
    for kind in ["gate", "drawbridge"] {
        let world = World::new().await;
        let gm = world.gm(TABLE);
        let (id, mechanism) = party_at(&gm, kind).await;
        let target = mechanism.changes[0].room;
        let gates_and_pits = async || {
            let saved = gm.own_room(USUAL, &target.into()).await.unwrap().saved;
            let (mut gates, mut pits) = (0, 0);
            for exit in saved.dungeon.exits(target) {
                let Way::Passage {
                    passage, routes, ..
                } = exit.way
                else {
                    continue;
                };
                for feature in routes.iter().flat_map(|route| &route.features) {
                    gates += usize::from(run::is_shut_door(feature, &saved.run));
                    pits += usize::from(run::is_open_pit(feature, passage));
                }
            }
            (gates, pits)
        };
        let (gates, pits) = gates_and_pits().await;

        gm.does(id, mechanism.room, StoryAction::Work(mechanism.serial))
            .await;
        let expected = match kind {
            "gate" => (gates + 1, pits),
            _ => (gates, pits + 1),
        };
        assert_eq!(gates_and_pits().await, expected, "{kind}");
        gm.does(id, mechanism.room, StoryAction::PutBack(mechanism.serial))
            .await;
        assert_eq!(gates_and_pits().await, (gates, pits));
    }
}

#[tokio::test]
async fn a_loosed_beast_is_a_monster_of_its_room_and_is_worth_its_xp() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let (id, cage) = party_at(&gm, "cage").await;
    let target = cage.changes[0].room;
    let count_before = gm.reads(target).await.monsters.len();

    gm.does(id, cage.room, StoryAction::Work(cage.serial)).await;
    let monsters = gm.reads(target).await.monsters;
    assert_eq!(monsters.len(), count_before + 1);
    gm.mark(USUAL, &target.into(), run::Mark::Cleared)
        .await
        .unwrap();
    gm.carries_over().await;
    let beast = monsters.last().unwrap().id;
    assert!(
        gm.reads_all()
            .await
            .run
            .ledger
            .has(run::Cause::Spent(beast))
    );
}

#[test]
fn a_mechanism_outlasts_restocks_and_goes_with_its_furniture() {
    let (mut dungeon, lever) = dungeon_with("trap-lever");
    let target = lever.changes[0].room;
    restock(&mut dungeon, lever.room, None);
    restock(&mut dungeon, target, None);
    assert_eq!(soundness::check(&dungeon), Ok(()));
    assert!(!dungeon.room(target).unwrap().traps.is_empty());

    let room = dungeon.room(lever.room).unwrap();
    let change = crate::edit::remove(&CONTENT, &dungeon, room, "floor lever").unwrap();
    change.edit.apply(&mut dungeon).unwrap();
    assert!(dungeon.story().mechanisms.is_empty());
    let description = &dungeon.room(target).unwrap().description;
    assert!(!description.contains(&lever.changes[0].glimpse.sight));
}

#[test]
fn a_mechanism_that_changes_squares_outside_its_room_is_refused() {
    let mut dungeon = make(1, DungeonRequest::default());
    let (_, mut foreign) = dungeon_with("trapdoor");
    let room = dungeon.room(1).unwrap();
    (foreign.room, foreign.at) = (1, room.squares[0]);
    foreign.changes[0].room = 1;
    dungeon.story.as_mut().unwrap().mechanisms = vec![foreign];
    let flaw = dungeon.validate().unwrap_err().to_string();
    assert!(
        flaw.contains("a mechanism's change to room 1 does not fit"),
        "{flaw}"
    );
}

#[tokio::test]
async fn a_running_fight_takes_a_mechanisms_damage_and_gives_it_back_on_an_undo() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let (mut dungeon, vat) = dungeon_with("oil-vat");
    // One certain point of damage kills nobody, so every foe stays in the fight.
    let scratch = serde_json::json!({ "damage": ["1"] });
    dungeon.story.as_mut().unwrap().mechanisms[0].does = serde_json::from_value(scratch).unwrap();
    let id = gm.import(dungeon, Run::default()).await.unwrap().listing.id;
    gm.begin_fight(USUAL, Some(vat.changes[0].room.into()), None)
        .await
        .unwrap();
    let hp_lost = async || {
        let tracker = gm.catch_up_fight().await.unwrap().unwrap().tracker.unwrap();
        let foes = tracker
            .row
            .fight
            .fighters
            .iter()
            .flat_map(|fighter| &fighter.foe);
        foes.map(|foe| foe.most_hp - foe.hp).max()
    };

    gm.does(id, vat.room, StoryAction::Work(vat.serial)).await;
    assert_eq!(hp_lost().await, Some(1));
    assert_eq!(hp_lost().await, Some(1));
    gm.does(id, vat.room, StoryAction::UndoWork(vat.serial))
        .await;
    assert_eq!(hp_lost().await, Some(0));
}
