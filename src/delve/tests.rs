//! The referee's own rulings, each on a generated dungeon with the party put where it is needed.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::odds::{Odds, peril};
use super::state::{Passing, Stage};
use super::*;
use crate::fight::{Battle, Fight};
use crate::generate::DungeonRequest;
use crate::model::character::Class;
use crate::model::dungeon::{Boon, Deed, Dungeon, Mood, Person, StoryShape};
use crate::model::effect::{Check, Skill};
use crate::model::resolve::Edge;
use crate::model::rules::Grade;
use crate::model::run::{Event, Pause, Run, Secret, StoryEvent};
use crate::model::time::Minutes;
use crate::output::key::Emphasis;
use crate::testing::{CONTENT, make};
use crate::view::without_unseen_numbers;

const PLAYER: i64 = 1;

/// Returns a delve's dungeon of some shape, whose job is to fetch something from an unfriendly leader
/// and whose first room has nobody in it.
fn dungeon_of(shape: StoryShape) -> Dungeon {
    let request = DungeonRequest {
        shape: Some(shape),
        rooms: Some(8),
        party_level: Some(3),
        data_only: true,
        ..DungeonRequest::default()
    };
    let mut dungeons = (0..50).map(|seed| make(seed, request.clone()));
    let suits = |dungeon: &Dungeon| {
        let story = dungeon.story();
        story.thing(&story.objective).is_some()
            && story.person(Person::LEADER).unwrap().mood != Mood::Friendly
            && dungeon.room(1).unwrap().monsters.is_empty()
    };
    dungeons.find(suits).unwrap()
}

/// Returns a referee whose party has set out, with a wizard for its one player. Every die shows a little
/// over half of its sides.
fn set_out(dungeon: &Dungeon) -> Referee<'_> {
    let mut delve = Delve::default();
    delve.join(&CONTENT, PLAYER, Some(Class::Wizard), 3);
    let die = |sides: u32| sides / 2 + 1;
    let run = Run::default();
    let now = Present::of(&CONTENT, dungeon, &run);
    let mut referee = Referee::new(&CONTENT, dungeon, now, run, delve, die);
    referee.set_out();
    referee
}

impl Referee<'_> {
    fn is_given_the_prize(&mut self) {
        let id = self.story().objective.clone();
        self.log(vec![StoryEvent::Held { id, is_so: true }.into()]);
        self.choose(PLAYER, &Choice::PutAside);
    }

    fn is_put_before_the_leader(&mut self) {
        self.enter(self.dungeon.goal);
        self.choose(PLAYER, &Choice::PutAside);
    }

    fn offer(&self, choice: &Choice) -> Option<Offer> {
        let mut offers = self.scene().offers.into_iter();
        offers.find(|offer| offer.choice == *choice)
    }

    fn has_won(&self) -> bool {
        matches!(self.scene().phase, Phase::Ended(result) if result.is_won)
    }
}

#[test]
fn the_journal_keeps_the_room_numbers_that_a_clue_gave() {
    let dungeon = dungeon_of(StoryShape::Heist);
    let mut referee = set_out(&dungeon);
    let mut clues = dungeon.story().clues.iter();
    let has_numbers = |text: &str| without_unseen_numbers(text, &referee.run) != text;
    let timetable = clues.find(|clue| has_numbers(&clue.text)).unwrap();
    referee.enter(timetable.room);
    referee.show(Secret::Clue(timetable.serial));
    let journal = referee.journal();
    let mut lines = journal.sections.iter().flat_map(|section| &section.lines);
    assert!(lines.any(|line| line.words().contains(timetable.text.as_str())));
}

#[test]
fn a_leader_cuts_off_a_party_that_has_not_made_peace() {
    let dungeon = dungeon_of(StoryShape::Feud);
    let mut referee = set_out(&dungeon);
    referee.is_given_the_prize();
    assert!(!referee.offer(&Choice::Leave).unwrap().is_taught);
    referee.choose(PLAYER, &Choice::Leave);
    assert!(referee.room().leader().is_some());
    assert!(!referee.delve.is_over());

    let mut referee = set_out(&dungeon);
    let person = Person::LEADER.to_owned();
    let peace = StoryEvent::Satisfied {
        person,
        is_so: true,
    };
    referee.log(vec![peace.into()]);
    referee.is_given_the_prize();
    referee.choose(PLAYER, &Choice::Leave);
    if let Some(ending) = referee.scene().offers.first() {
        referee.choose(PLAYER, &ending.choice);
    }
    assert!(referee.has_won());
}

#[test]
fn a_race_that_is_won_stays_won_and_one_that_is_lost_can_be_left() {
    let dungeon = dungeon_of(StoryShape::Race);
    let minutes = Minutes::from_hours(24);

    let mut referee = set_out(&dungeon);
    referee.is_given_the_prize();
    referee.log(vec![Event::Waited { minutes }]);
    assert_eq!(referee.scene().job, JobState::Done);

    let mut referee = set_out(&dungeon);
    referee.log(vec![Event::Waited { minutes }]);
    referee.is_given_the_prize();
    assert_eq!(referee.scene().job, JobState::TooLate);
    assert!(referee.offer(&Choice::Leave).is_some());
    referee.choose(PLAYER, &Choice::Leave);
    assert!(!referee.has_won());
}

#[test]
fn the_job_is_lost_with_the_life_of_whoever_was_to_be_brought_out() {
    let request = DungeonRequest {
        data_only: true,
        ..DungeonRequest::default()
    };
    let mut dungeons = (0..50).map(|seed| make(seed, request.clone()));
    let captive_in = |dungeon: &Dungeon| {
        let story = dungeon.story();
        let person = story.person(&story.objective)?;
        person.at.map(|_| person.serial)
    };
    let dungeon = dungeons.find(|one| captive_in(one).is_some()).unwrap();
    let mut referee = set_out(&dungeon);
    assert_ne!(referee.scene().job, JobState::TooLate);
    referee.spend(captive_in(&dungeon));
    assert_eq!(referee.scene().job, JobState::TooLate);
}

#[test]
fn a_party_that_is_let_by_may_search_and_one_that_crept_in_is_watched() {
    let dungeon = dungeon_of(StoryShape::Feud);
    for (passing, is_watched) in [(Passing::Crept, true), (Passing::LetBy, false)] {
        let mut referee = set_out(&dungeon);
        for monster in &dungeon.room(dungeon.goal).unwrap().monsters {
            referee.delve.passed.insert(monster.id, passing);
        }
        referee.is_put_before_the_leader();
        assert_eq!(referee.offer(&Choice::Search).unwrap().is_risky, is_watched);
    }
}

#[test]
fn the_odds_that_are_shown_are_those_of_the_dice() {
    let dungeon = dungeon_of(StoryShape::Feud);
    let referee = set_out(&dungeon);
    // The cleric's Persuasion is +3. The party's Stealth is -1, +1, +2 and +5.
    let persuasion = Check::of_skill(Skill::Persuasion, 13);
    assert_eq!(referee.odds_of(persuasion), "Persuasion 55%");
    let stealth = Check::of_skill(Skill::Stealth, 13);
    assert_eq!(referee.group_odds_of(stealth, Edge::NONE), "Stealth 67%");
}

#[test]
fn a_player_who_is_down_chooses_for_the_companions() {
    let dungeon = dungeon_of(StoryShape::Feud);
    let mut referee = set_out(&dungeon);
    referee.delve.party[0].health.hp = 0;
    referee.is_put_before_the_leader();
    if referee.is_exploring() {
        referee.choose(PLAYER, &Choice::Attack);
    }
    let Stage::Fighting(fight) = &referee.delve.stage else {
        panic!("the fight was played out with nobody asked");
    };
    assert_eq!((fight.round, fight.acting().unwrap().player), (1, None));
}

/// Returns a delve's dungeon whose first room has a clue to look at, and creatures in plain sight.
fn guarded_dungeon() -> Dungeon {
    let request = DungeonRequest {
        rooms: Some(8),
        data_only: true,
        ..DungeonRequest::default()
    };
    let mut dungeons = (0..200).map(|seed| make(seed, request.clone()));
    let suits = |dungeon: &Dungeon| {
        let monsters = &dungeon.room(1).unwrap().monsters;
        let mut clues = dungeon.story().clues_in(1);
        !monsters.is_empty()
            && monsters
                .iter()
                .all(|monster| !monster.lurks && !monster.is_named())
            && !dungeon.story().counts_walking()
            && clues.any(|clue| !clue.glimpse.noun.is_empty())
    };
    dungeons.find(suits).unwrap()
}

#[test]
fn a_party_can_flee_the_first_room_rest_and_try_again() {
    let dungeon = guarded_dungeon();
    let mut referee = set_out(&dungeon);
    referee.choose(PLAYER, &Choice::Attack);
    let flee = referee.offer(&Choice::Fight(FightChoice::Flee)).unwrap();
    referee.choose(PLAYER, &flee.choice);
    assert_eq!(referee.scene().phase, Phase::Outside);

    referee.choose(PLAYER, &Choice::GoIn);
    assert!(referee.offer(&Choice::Sneak).is_none());
    for choice in [
        Choice::StepOut,
        Choice::Pause(Pause::ShortRest),
        Choice::GoIn,
    ] {
        assert!(referee.offer(&choice).is_some(), "{choice:?}");
        referee.choose(PLAYER, &choice);
    }
    assert!(referee.offer(&Choice::Sneak).is_some());
}

#[test]
fn a_party_that_falls_at_the_door_gets_up_once_and_is_last_shown_as_it_fell() {
    let dungeon = guarded_dungeon();
    let mut referee = set_out(&dungeon);
    let mut fall = || {
        for character in &mut referee.delve.party {
            character.health.hp = 0;
        }
        referee.tend_the_fallen();
        let scene = referee.scene();
        let hit_points: u16 = scene.party.iter().map(|one| one.health.hp).sum();
        (matches!(scene.phase, Phase::Ended(_)), hit_points)
    };
    assert_eq!(fall(), (false, 4));
    assert_eq!(fall(), (true, 0));
}

#[test]
fn a_noun_is_bold_only_while_it_has_a_button() {
    let dungeon = guarded_dungeon();
    let mut referee = set_out(&dungeon);
    let bold_nouns = |referee: &Referee| {
        let spans = referee
            .scene()
            .page
            .opening
            .into_iter()
            .flat_map(|line| line.0);
        spans
            .filter(|(emphasis, _)| *emphasis == Emphasis::Bold)
            .count()
    };
    assert_eq!(bold_nouns(&referee), 0);
    for monster in &dungeon.room(1).unwrap().monsters {
        referee.delve.passed.insert(monster.id, Passing::LetBy);
    }
    assert!(bold_nouns(&referee) > 0);
}

#[test]
fn the_leader_is_named_and_heralded_and_so_is_the_job() {
    let dungeon = dungeon_of(StoryShape::Feud);
    let leader = dungeon.story().person(Person::LEADER).unwrap();
    let mut referee = set_out(&dungeon);
    referee.is_given_the_prize();
    assert!(referee.scene().title.starts_with("What you came for"));
    referee.enter(dungeon.goal);
    referee.describe_room(true);
    referee.choose(PLAYER, &Choice::PutAside);
    let title = referee.scene().title;
    assert!(title.contains(&leader.short_name), "{title}");
}

#[test]
fn a_leader_who_is_struck_down_can_be_spared() {
    let dungeon = dungeon_of(StoryShape::Feud);
    let monster = dungeon.room(dungeon.goal).unwrap().leader().unwrap();
    let leader = dungeon.story().person(Person::LEADER).unwrap();
    for (choice, is_alive) in [(Choice::Spare, true), (Choice::PutAside, false)] {
        let mut referee = set_out(&dungeon);
        referee.enter(dungeon.goal);
        referee.spend(
            dungeon
                .room(dungeon.goal)
                .unwrap()
                .monsters
                .iter()
                .map(|one| one.id),
        );
        referee.tell_fall_of(leader, None);
        assert!(referee.offer(&choice).is_some());
        referee.choose(PLAYER, &choice);
        assert_eq!(referee.run.has_killed(monster.id), !is_alive);
    }
}

#[test]
fn a_fight_that_is_called_deadly_is_often_lost_and_a_mild_one_seldom() {
    // These are the fights that were played and lost at each of the odds.
    let mut tallies = [(0, 0); 4];
    for seed in 0..40_u8 {
        let level = 1 + seed % 5;
        let request = DungeonRequest {
            rooms: Some(8),
            party_level: Some(level.into()),
            difficulty: Some(if seed % 2 == 0 {
                Grade::High
            } else {
                Grade::Moderate
            }),
            data_only: true,
            ..DungeonRequest::default()
        };
        let dungeon = make(format!("odds-{seed}"), request);
        let run = Run::of_every_room(&dungeon);
        let mut delve = Delve::default();
        delve.close_ranks(&CONTENT, level);
        let mut stream = ChaCha8Rng::seed_from_u64(seed.into());
        let mut die = |sides: u32| stream.random_range(1..=sides);
        for room in dungeon.rooms().filter(|room| !room.monsters.is_empty()) {
            let foes = room
                .monsters
                .iter()
                .flat_map(|one| CONTENT.stat_block(&dungeon, &one.stat_block));
            let peril = peril(&Vec::from_iter(&delve.party), foes.collect());
            let fight = Fight::in_room(room.number, None);
            let mut battle =
                Battle::new(&CONTENT, &dungeon, &run, fight, delve.party.clone()).unwrap();
            battle.begin(None, &mut die).unwrap();
            while !battle.is_won() && !battle.is_lost() {
                battle.play_turn(&mut die).unwrap();
            }
            let (played, lost) = &mut tallies[Odds::of(peril) as usize];
            *played += 1;
            *lost += u32::from(battle.is_lost());
        }
    }
    let [easy, hard, _, deadly] = tallies;
    let percent_if_mild = 100 * (easy.1 + hard.1) / (easy.0 + hard.0);
    let percent_if_deadly = 100 * deadly.1 / deadly.0;
    assert!(
        percent_if_mild < 15 && percent_if_deadly > 20,
        "{tallies:?}"
    );
}

#[test]
fn the_truth_is_told_without_its_advice_to_a_gm() {
    for truth in [
        "It is the hat. The party can wear it.",
        "It is the hat, so the party can wear it.",
    ] {
        assert_eq!(finale::without_advice(truth), "It is the hat.");
    }
}

#[test]
fn a_party_that_has_earned_two_endings_chooses_between_faith_and_pay() {
    let mut dungeon = dungeon_of(StoryShape::Feud);
    let story = dungeon.story.as_mut().unwrap();
    story.ending_terms[0].needs = vec![Deed::Satisfied(Person::LEADER.to_owned())];
    story.ending_terms[0].is_paid = false;
    story.ending_terms[1].needs = vec![Deed::Holds(story.objective.clone())];
    story.ending_terms[1].is_paid = true;
    for index in [0, 1] {
        let mut referee = set_out(&dungeon);
        let (person, is_so) = (Person::LEADER.to_owned(), true);
        referee.log(vec![StoryEvent::Satisfied { person, is_so }.into()]);
        referee.is_given_the_prize();
        referee.choose(PLAYER, &Choice::Leave);
        assert!(referee.offer(&Choice::End(index)).is_some());
        referee.choose(PLAYER, &Choice::End(index));
        assert_eq!(referee.run.ending.unwrap().index, Some(index));
    }
}

#[test]
fn a_foe_whose_breath_could_fell_somebody_is_never_called_easy() {
    let mut delve = Delve::default();
    delve.close_ranks(&CONTENT, 2);
    let party = Vec::from_iter(&delve.party);
    let dungeon = Dungeon::default();
    let odds = |name| {
        Odds::of(peril(
            &party,
            vec![CONTENT.stat_block(&dungeon, name).unwrap()],
        ))
    };
    assert_eq!(odds("Wolf"), Odds::Easy);
    assert_eq!(odds("Copper Dragon Wyrmling"), Odds::Dangerous);
}

#[test]
fn a_leader_is_not_said_to_offer_what_the_party_carries() {
    let mut dungeon = dungeon_of(StoryShape::Feud);
    let story = dungeon.story.as_mut().unwrap();
    let leader = story
        .people
        .iter_mut()
        .find(|one| one.id == Person::LEADER)
        .unwrap();
    leader.gives = vec![Boon::Hands(story.objective.clone())];
    let (serial, offers) = (leader.serial, format!("offers {}", leader.offers));
    for has_prize in [false, true] {
        let mut referee = set_out(&dungeon);
        if has_prize {
            referee.is_given_the_prize();
        }
        referee.talk(serial);
        let is_offered = referee
            .told
            .iter()
            .any(|line| line.words().contains(&offers));
        assert_eq!(is_offered, !has_prize);
    }
}
