//! What is done to the story while a fight lasts.

use super::*;
use crate::model::dungeon::{
    Consequence, Exploit, Fact, Hunt, Lesson, Mechanism, Person, RoomChange, Story, Terrain,
    TerrainKind,
};
use crate::model::effect::Effect;
use crate::model::run::{Secret, StoryEvent, Witness, Working};

impl Stage {
    /// Gives the dungeon a lever, which does something to one room.
    fn with_lever(mut self, room: RoomNumber, consequence: Consequence) -> Self {
        let change = RoomChange {
            room,
            consequences: vec![consequence],
            ..RoomChange::default()
        };
        let lever = Mechanism {
            id: "lever".into(),
            room: 1,
            changes: vec![change],
            ..Mechanism::default()
        };
        self.dungeon.story = Some(Story {
            mechanisms: vec![lever],
            ..Story::default()
        });
        self.dungeon.assign_ids();
        self
    }

    /// Returns the stage as it is after something has happened to its story.
    fn after(&self, event: StoryEvent) -> Self {
        let mut run = self.run.clone();
        run.extend([event.into()]);
        let dungeon = CONTENT
            .dungeon_as_changed(&self.dungeon, &run, Witness::Gm)
            .into_owned();
        Self { dungeon, run }
    }

    /// Goes on with a fight that was begun on another stage.
    fn resume(&self, earlier: &Battle) -> Battle<'_> {
        let (fight, party) = (earlier.fight.clone(), earlier.party.clone());
        let mut battle = Battle::new(&CONTENT, &self.dungeon, &self.run, fight, party).unwrap();
        battle.catch_up(&mut always(10));
        battle
    }
}

fn pit_on(at: Square) -> Consequence {
    let pit = Terrain {
        blocks: true,
        ..Terrain::bare(TerrainKind::Chasm, vec![at], None)
    };
    Consequence::Terrain(Box::new(pit))
}

fn lever_is_worked() -> StoryEvent {
    StoryEvent::Worked(Working {
        mechanism: "lever".into(),
        ..Working::default()
    })
}

fn has_shown_change_to(battle: &Battle, room: RoomNumber) -> bool {
    let secret = Secret::Changed(battle.dungeon.story().mechanisms[0].serial, room);
    battle.events.contains(&Event::Shown { room, secret })
}

#[test]
fn a_pit_next_door_is_shown_when_the_fight_reveals_its_room() {
    let stage = Stage::new()
        .with("Wolf", 2, 1)
        .with_lever(2, pit_on(square(29, 3)));
    let stage = stage.after(lever_is_worked());
    let mut battle = stage.battle();
    assert!(!has_shown_change_to(&battle, 2));
    let exit = ground::RoomSquare::of(battle.ground.room(1).unwrap(), square(9, 3));
    battle.goes("Mi", Destination::Explore(exit));
    assert!(has_shown_change_to(&battle, 2));
}

#[test]
fn a_pit_that_opens_in_mid_fight_is_shown_and_nobody_is_left_standing_on_it() {
    let pit = square(1, 3);
    let stage = Stage::new().with("Wolf", 7, 1).with_lever(1, pit_on(pit));
    let begun = stage.battle();
    assert_eq!(begun.square("Mi"), pit);
    let changed = stage.after(lever_is_worked());
    let battle = changed.resume(&begun);
    assert!(has_shown_change_to(&battle, 1));
    assert_eq!(battle.square("Mi").distance(pit), 1);
}

#[test]
fn a_lurker_whom_the_party_notices_or_a_mechanism_exposes_cannot_ambush() {
    let mut stage = Stage::new()
        .with("Wolf", 7, 3)
        .with("Ogre", 6, 1)
        .with_lever(1, Consequence::Expose);
    for monster in &mut stage.first_room().monsters {
        monster.lurks = true;
    }
    // Mira's passive Perception is 12, and the wolf's passive Stealth 14.
    let begun = stage.battle();
    assert_eq!(begun.opponents(0), [begun.find("O1")]);
    let lit = stage.after(lever_is_worked());
    assert_eq!(lit.resume(&begun).opponents(0).len(), 2);
}

#[test]
fn a_leader_who_is_won_over_stops_with_the_guards_until_that_is_undone() {
    let mut stage = Stage::new()
        .with("Ogre", 6, 1)
        .with("Bandit", 7, 4)
        .with("Wolf", 7, 5);
    let leader = Person {
        id: Person::LEADER.into(),
        room: 1,
        ..Person::default()
    };
    stage.dungeon.story = Some(Story {
        people: vec![leader],
        ..Story::default()
    });
    let monsters = &mut stage.first_room().monsters;
    monsters[0].person = Some(Person::LEADER.into());
    monsters[2].stray = true;
    let peace = |is_so| StoryEvent::Satisfied {
        person: Person::LEADER.into(),
        is_so,
    };

    let at_peace = stage.after(peace(true));
    let battle = at_peace.resume(&stage.battle());
    assert_eq!(battle.opponents(0), [battle.find("W1")]);
    assert_eq!(
        at_peace
            .after(peace(false))
            .resume(&battle)
            .opponents(0)
            .len(),
        3
    );
    // A party that sets on somebody who is content has a fight all the same.
    assert_eq!(at_peace.battle().opponents(0).len(), 3);
}

#[test]
fn a_quarry_that_is_lured_in_mid_fight_suffers_the_ground_once_and_cannot_run() {
    let mut stage = Stage::new().with("Ogre", 6, 1);
    stage.first_room().monsters[0].person = Some(Person::LEADER.into());
    let snare = Effect {
        damage: vec!["10 piercing".parse().unwrap()],
        ..Effect::default()
    };
    let exploit = Exploit {
        effect: Some(Box::new(snare)),
        ..Exploit::default()
    };
    stage.dungeon.story = Some(Story {
        people: vec![Person {
            id: Person::LEADER.into(),
            room: 1,
            ..Person::default()
        }],
        facts: vec![Fact {
            teaches: Some(Lesson::Ground(exploit)),
            ..Fact::default()
        }],
        hunt: Some(Hunt {
            ground: 2,
            ..Hunt::default()
        }),
        ..Story::default()
    });
    let begun = stage.battle();
    assert!(begun.can_break_off(begun.find("O1")));

    let ids = vec![stage.dungeon.room(1).unwrap().monsters[0].id];
    let mut at_bait = Stage {
        dungeon: stage.dungeon.clone(),
        run: stage.run.clone(),
    };
    at_bait
        .run
        .extend([StoryEvent::Relocated { ids, to: Some(2) }.into()]);
    let lured = at_bait.after(StoryEvent::Lured(true));
    let mut battle = lured.resume(&begun);
    battle.does(Command::NextTurn);
    let ogre = battle.find("O1");
    assert_eq!((battle.hp("O1"), battle.room_of(ogre)), (58, 2));
    assert!(!battle.can_break_off(ogre));
}
