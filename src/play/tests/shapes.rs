//! The rules of each shape of story, as they are played.

use super::*;
use crate::model::dungeon::{
    AlarmHabit, AlarmResponse, Boon, Deed, Dungeon, MINUTES_PER_ROOM, MistakeCost, StoryShape,
};
use crate::model::run::{Mark, Pause, Run, Secret, StoryAction};
use crate::testing::make;

/// Returns a dungeon whose story has this shape, a peaceful person, and a thing that nobody carries.
fn dungeon_of(shape: StoryShape) -> Dungeon {
    let request = DungeonRequest {
        shape: Some(shape),
        ..DungeonRequest::default()
    };
    let mut dungeons = (0..100).map(|seed| make(seed, request.clone()));
    let suitable = dungeons.find(|dungeon| {
        let story = dungeon.story();
        let has_thing = story
            .things
            .first()
            .is_some_and(|thing| thing.keeper.is_none());
        has_thing && story.people.iter().any(|person| person.at.is_some())
    });
    suitable.unwrap()
}

/// Imports a dungeon, and reveals its first room.
async fn begin(gm: &Caller, dungeon: &Dungeon) -> DungeonId {
    let saved = gm.import(dungeon.clone(), Run::default()).await.unwrap();
    gm.reveals(saved.listing.id, 1).await;
    saved.listing.id
}

impl Caller {
    /// Returns whether the card of a room has the story's person with this id.
    async fn finds(&self, person: &str, room: RoomNumber) -> bool {
        let found = self.own_room(USUAL, &room.into()).await.unwrap();
        let mut people = found.saved.dungeon.story().people_in(room);
        let mut monsters = found.room().monsters.iter();
        people.any(|one| one.id == person && one.at.is_some())
            || monsters.any(|monster| monster.person.as_deref() == Some(person))
    }

    async fn has_done(&self, deed: &str) -> bool {
        let saved = self.reads_all().await;
        saved
            .run
            .has_done(&saved.dungeon, &deed.parse::<Deed>().unwrap())
    }
}

#[tokio::test]
async fn a_patrol_keeps_its_timetable_until_it_is_beaten() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let dungeon = dungeon_of(StoryShape::Heist);
    let patrol = dungeon.story().timetable().unwrap();
    let id = begin(&gm, &dungeon).await;

    let mut room = patrol.rooms[0];
    while room == patrol.rooms[0] {
        gm.wait(USUAL, Pause::Turn).await.unwrap();
        room = patrol.room_at(gm.reads_all().await.run.minutes).unwrap();
    }
    assert!(gm.finds(&patrol.person, room).await);
    assert!(!gm.finds(&patrol.person, patrol.rooms[0]).await);

    // The party walks in on it, sees it, and beats it there.
    gm.reveals(id, room).await;
    let found = gm.own_room(USUAL, &room.into()).await.unwrap();
    let mut newcomers = found.room().monsters.clone();
    newcomers.retain(|monster| monster.state.came_from.is_some());
    assert!(!newcomers.is_empty());
    assert!(
        newcomers
            .iter()
            .all(|one| found.saved.run.shows(Secret::Creature(one.id)))
    );
    gm.mark(USUAL, &room.into(), Mark::Cleared).await.unwrap();
    gm.carries_over().await;
    gm.wait(USUAL, Pause::Turn).await.unwrap();
    let saved = gm.reads_all().await;
    assert!(
        newcomers
            .iter()
            .all(|one| saved.run.story.away[&one.id] == room)
    );
    assert!(gm.has_done(&format!("overcame {}", patrol.person)).await);
}

#[tokio::test]
async fn a_patrol_does_not_walk_past_a_party_that_rests_on_its_round() {
    let dungeon = dungeon_of(StoryShape::Heist);
    let patrol = dungeon.story().timetable().unwrap();
    for &room in &patrol.rooms {
        let world = World::new().await;
        let gm = world.gm(TABLE);
        let id = begin(&gm, &dungeon).await;
        gm.reveals(id, room).await;
        while gm.finds(&patrol.person, room).await {
            gm.wait(USUAL, Pause::Turn).await.unwrap();
        }
        gm.wait(USUAL, Pause::LongRest).await.unwrap();
        assert!(gm.finds(&patrol.person, room).await, "room {room}");
    }
}

#[tokio::test]
async fn an_alarm_rises_by_stages_and_sends_the_patrol_after_the_party() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let dungeon = dungeon_of(StoryShape::Heist);
    let heist = dungeon.story().heist.as_ref().unwrap();
    let id = begin(&gm, &dungeon).await;

    for (number, stage) in (1..).zip(&heist.alarm) {
        assert!(gm.has_done("unseen").await);
        let outcome = gm.does(id, 1, StoryAction::RaiseAlarm(number)).await;
        assert_eq!(stage.text, outcome.news.unwrap().revealed.news);
        if stage.response == AlarmResponse::Search {
            gm.wait(USUAL, Pause::Turn).await.unwrap();
            assert!(gm.finds(&heist.patrol.person, 1).await);
        }
    }
    assert!(!gm.has_done("unseen").await);
    let last = heist.alarm.len() as u8;
    let beyond = gm
        .act_on_story(id, 1, StoryAction::RaiseAlarm(last + 1))
        .await;
    assert!(matches!(refusal(beyond), Refusal::StoryHasMovedOn));
    gm.does(id, 1, StoryAction::LowerAlarm(last - 1)).await;
    assert!(gm.has_done("unseen").await);
}

#[tokio::test]
async fn a_quarry_leaves_signs_and_stays_on_the_ground_that_it_is_lured_to() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let dungeon = dungeon_of(StoryShape::Hunt);
    let hunt = dungeon.story().hunt.as_ref().unwrap();
    let id = begin(&gm, &dungeon).await;

    let next = hunt.round.rooms[1];
    assert!(
        gm.reads(next)
            .await
            .description
            .ends_with(&hunt.signs.coming)
    );
    gm.does(id, hunt.ground, StoryAction::Lure).await;
    gm.wait(USUAL, Pause::ShortRest).await.unwrap();
    assert!(gm.finds("leader", hunt.ground).await);
    assert_eq!(
        gm.finds("leader", dungeon.goal).await,
        hunt.ground == dungeon.goal
    );
}

#[tokio::test]
async fn a_feuds_battle_thins_both_sides_and_spoils_the_peace_until_it_is_undone() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let dungeon = dungeon_of(StoryShape::Feud);
    let story = dungeon.story();
    let feud = story.feud.as_ref().unwrap();
    let victim = story.person(&feud.victim).unwrap();
    let camp = feud.camps[0];
    let followers_in = |run: &Run, rooms: &[RoomNumber]| {
        let rooms = rooms.iter().map(|&room| dungeon.room(room).unwrap());
        let monsters = rooms.flat_map(|room| &room.monsters);
        let living = monsters.filter(|one| !one.is_named() && !run.has_spent(one.id));
        living.count()
    };
    let peace = StoryAction::Satisfy(victim.serial);
    let attackers = followers_in(&Run::default(), &feud.camps);
    let id = begin(&gm, &dungeon).await;

    let outcome = gm.does(id, camp, StoryAction::Incite).await;
    assert_eq!(outcome.news.unwrap().revealed.news, feud.battle.as_str());
    let run = gm.reads_all().await.run;
    assert_eq!(followers_in(&run, &feud.camps), attackers / 2);
    assert_eq!(followers_in(&run, &[victim.room]), 0);
    let wounded = outcome.casualties.last().unwrap();
    assert_eq!(wounded.name, victim.short_name);
    assert!(wounded.harm.damage > 0 && !run.has_overcome(&dungeon, &victim.id));
    assert!(run.has_passage_through(story, camp));
    assert!(!run.story_actions(&dungeon, victim.room).contains(&peace));

    gm.does(id, camp, StoryAction::UndoIncite).await;
    let run = gm.reads_all().await.run;
    assert_eq!(followers_in(&run, &feud.camps), attackers);
    assert!(!run.has_passage_through(story, camp));
    assert!(run.story_actions(&dungeon, victim.room).contains(&peace));
}

/// Returns a heist whose alarm has this habit.
fn heist_whose_alarm(habit: AlarmHabit) -> Dungeon {
    let mut dungeon = dungeon_of(StoryShape::Heist);
    dungeon
        .story
        .as_mut()
        .unwrap()
        .heist
        .as_mut()
        .unwrap()
        .habit = habit;
    dungeon
}

#[tokio::test]
async fn a_wait_quiets_one_alarm_and_an_hour_raises_another() {
    let cases = [
        (AlarmHabit::Fades, Pause::Turn, 0),
        (AlarmHabit::Steady, Pause::ShortRest, 1),
        (AlarmHabit::Mounts, Pause::Turn, 1),
        (AlarmHabit::Mounts, Pause::ShortRest, 2),
    ];
    for (habit, pause, stage) in cases {
        let world = World::new().await;
        let gm = world.gm(TABLE);
        let id = begin(&gm, &heist_whose_alarm(habit)).await;
        gm.does(id, 1, StoryAction::RaiseAlarm(1)).await;
        gm.wait(USUAL, pause).await.unwrap();
        assert_eq!(gm.reads_all().await.run.story.alarm, stage, "{habit}");
    }
}

#[tokio::test]
async fn a_patrol_that_checks_the_vault_finds_the_theft() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let dungeon = heist_whose_alarm(AlarmHabit::Checks);
    let story = dungeon.story();
    let heist = story.heist.as_ref().unwrap();
    let prize = match story.thing("prize") {
        Some(thing) => thing.serial,
        None => story.person("prize").unwrap().serial,
    };
    let id = begin(&gm, &dungeon).await;

    gm.does(id, heist.vault, StoryAction::Take(prize)).await;
    let mut round = heist.patrol.rooms.iter();
    for _ in 0..round.position(|&room| room == heist.vault).unwrap() {
        assert!(gm.has_done("unseen").await);
        gm.wait(USUAL, Pause::Turn).await.unwrap();
    }
    assert!(!gm.has_done("unseen").await);
}

#[tokio::test]
async fn a_quarry_follows_whoever_takes_what_it_wants() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let mut dungeon = dungeon_of(StoryShape::Hunt);
    let story = dungeon.story.as_mut().unwrap();
    let mut things = story.things.iter();
    let thing = things.find(|thing| thing.keeper.is_none()).unwrap().clone();
    story.hunt.as_mut().unwrap().follows = Some(thing.id);
    let id = begin(&gm, &dungeon).await;

    let outcome = gm
        .does(id, thing.room, StoryAction::Take(thing.serial))
        .await;
    assert!(outcome.news.unwrap().revealed.news.ends_with("follow you."));
    gm.wait(USUAL, Pause::Turn).await.unwrap();
    assert!(gm.finds("leader", 1).await);
}

#[tokio::test]
async fn a_race_pays_double_until_its_bonus_step_comes() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let mut dungeon = dungeon_of(StoryShape::Race);
    dungeon
        .story
        .as_mut()
        .unwrap()
        .race
        .as_mut()
        .unwrap()
        .bonus_step = Some(0);
    let story = dungeon.story();
    begin(&gm, &dungeon).await;

    for _ in 0..story.clock_minutes[0].0 / MINUTES_PER_ROOM.0 {
        assert_eq!(
            gm.reads_all().await.run.reward_due(story),
            story.reward.times(2)
        );
        gm.wait(USUAL, Pause::Turn).await.unwrap();
    }
    assert_eq!(gm.reads_all().await.run.reward_due(story), story.reward);
}

#[tokio::test]
async fn a_race_is_lost_by_walking_to_and_fro() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let dungeon = dungeon_of(StoryShape::Race);
    let story = dungeon.story();
    let id = begin(&gm, &dungeon).await;

    let moves = story
        .clock_minutes
        .last()
        .unwrap()
        .0
        .div_ceil(MINUTES_PER_ROOM.0);
    for room in [2, 1].into_iter().cycle().take(moves as usize) {
        assert!(gm.has_done("in-time").await);
        gm.reveals(id, room).await;
    }
    assert!(!gm.has_done("in-time").await);
}

#[tokio::test]
async fn a_wrong_accusation_has_its_cost_and_the_right_one_ends_the_matter() {
    for cost in [MistakeCost::Time, MistakeCost::Fight, MistakeCost::Reward] {
        let world = World::new().await;
        let gm = world.gm(TABLE);
        let mut dungeon = dungeon_of(StoryShape::Mystery);
        dungeon
            .story
            .as_mut()
            .unwrap()
            .mystery
            .as_mut()
            .unwrap()
            .cost = cost;
        let story = dungeon.story();
        let mystery = story.mystery.as_ref().unwrap();
        let accuse = |id: &String| StoryAction::Accuse(story.person(id).unwrap().serial);
        let innocent: Vec<&String> = mystery
            .suspects
            .iter()
            .filter(|&id| *id != mystery.culprit)
            .collect();
        let id = begin(&gm, &dungeon).await;

        let outcome = gm.does(id, 1, accuse(innocent[0])).await;
        assert!(
            outcome
                .news
                .unwrap()
                .revealed
                .news
                .ends_with(mystery.if_wrong.as_str())
        );
        let run = gm.reads_all().await.run;
        assert_eq!(outcome.attackers.is_some(), cost == MistakeCost::Fight);
        assert_eq!(
            run.minutes == story.clock_minutes[0],
            cost == MistakeCost::Time
        );
        assert_eq!(
            run.reward_due(story) == story.reward.divided_by(2),
            cost == MistakeCost::Reward
        );

        gm.does(id, 1, accuse(&mystery.culprit)).await;
        assert!(gm.has_done(&format!("accused {}", mystery.culprit)).await);
        let too_late = gm.act_on_story(id, 1, accuse(innocent[1])).await;
        assert!(matches!(refusal(too_late), Refusal::StoryHasMovedOn));
    }
}

#[tokio::test]
async fn a_want_that_is_met_gives_its_boons_and_an_undo_takes_them_back() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let mut dungeon = dungeon_of(StoryShape::Feud);
    let story = dungeon.story.as_mut().unwrap();
    let (fact, thing) = (story.facts[0].id.clone(), story.things[0].id.clone());
    let giver = story
        .people
        .iter_mut()
        .find(|person| person.at.is_some())
        .unwrap();
    giver.gives = vec![
        Boon::Tells(fact.clone()),
        Boon::Hands(thing.clone()),
        Boon::Diversion,
        Boon::Joins,
    ];
    let giver = giver.clone();
    let court = dungeon.room(dungeon.goal).unwrap().monsters.clone();
    let id = begin(&gm, &dungeon).await;
    gm.reveals(id, giver.room).await;

    gm.does(id, giver.room, StoryAction::Satisfy(giver.serial))
        .await;
    let id = gm.carries_over().await;
    for deed in [
        format!("knows {fact}"),
        format!("holds {thing}"),
        format!("satisfied {}", giver.id),
    ] {
        assert!(gm.has_done(&deed).await, "{deed}");
    }
    assert!(
        gm.reads(dungeon.goal)
            .await
            .monsters
            .iter()
            .all(|monster| monster.is_named())
    );
    let elsewhere = if giver.room == 1 { 2 } else { 1 };
    gm.reveals(id, elsewhere).await;
    assert!(gm.finds(&giver.id, elsewhere).await);

    gm.does(id, elsewhere, StoryAction::UndoSatisfy(giver.serial))
        .await;
    assert!(!gm.has_done(&format!("knows {fact}")).await);
    assert_eq!(gm.reads(dungeon.goal).await.monsters, court);
    assert!(gm.finds(&giver.id, giver.room).await);
}

#[tokio::test]
async fn a_thing_that_is_taken_is_gone_from_its_room() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let dungeon = dungeon_of(StoryShape::Feud);
    let thing = &dungeon.story().things[0];
    let id = begin(&gm, &dungeon).await;
    gm.reveals(id, thing.room).await;

    let outcome = gm
        .does(id, thing.room, StoryAction::Take(thing.serial))
        .await;
    let view = outcome.news.unwrap().view.load().await.unwrap();
    assert!(
        !view
            .room(thing.room)
            .unwrap()
            .description
            .contains(&thing.glimpse.sight)
    );
    assert!(gm.has_done(&format!("holds {}", thing.id)).await);
}

#[tokio::test]
async fn a_fight_raises_a_heists_alarm_once() {
    let world = World::new().await;
    let gm = world.gm(TABLE);
    let dungeon = dungeon_of(StoryShape::Heist);
    begin(&gm, &dungeon).await;
    for _ in 0..2 {
        gm.begin_fight(USUAL, Some(dungeon.goal.into()), None)
            .await
            .unwrap();
    }
    assert_eq!(gm.reads_all().await.run.story.alarm, 1);
}
