//! Tests how stories are chosen, and where their parts are put.

use itertools::Itertools;
use strum::VariantArray;

use super::requests::refusal;
use crate::generate::DungeonRequest;
use crate::generate::checks::soundness;
use crate::generate::story::{can_be_overheard, enlist_stand_ins};
use crate::model::dungeon::{
    ClueKind, DoorKind, Dungeon, Floor, Layout, Options, Passage, Person, Room, StoryShape, Tone,
};
use crate::model::run::Run;
use crate::testing::{CONTENT, in_layout, in_theme, make, restock};

#[test]
fn any_plot_can_be_asked_for_in_either_tone() {
    for (plot, &tone) in itertools::iproduct!(CONTENT.plots.keys(), Tone::VARIANTS) {
        let request = DungeonRequest {
            plot: Some(plot.to_uppercase()),
            tone: Some(tone),
            party_level: Some(8),
            ..in_theme("any")
        };
        let story = make("plots", request).story.unwrap();
        assert_eq!(&story.plot, plot);
        assert_eq!(story.tone, tone);
    }
}

#[test]
fn a_large_dungeon_has_lieutenants_all_through_it() {
    let request = DungeonRequest {
        rooms: Some(30),
        floors: Some(3),
        party_level: Some(5),
        shape: Some(StoryShape::Feud),
        ..DungeonRequest::default()
    };
    let dungeon = make("officers", request);
    let mut floors_with_lieutenants = Vec::new();
    for person in &dungeon.story().people {
        if person.id.starts_with("lieutenant") {
            let (floor_index, _) = dungeon.locate(person.room).unwrap();
            floors_with_lieutenants.push(floor_index);
        }
    }
    assert_eq!(floors_with_lieutenants.iter().unique().count(), 3);
}

fn has_secret_door(floor: &Floor, passage: &Passage) -> bool {
    passage
        .squares
        .iter()
        .any(|&at| floor.has_secret_door_at(at))
}

#[test]
fn the_objective_is_not_at_the_door_and_the_sides_are_mostly_apart() {
    const DUNGEONS: usize = 150;
    let mut dungeons_with_sides_adjacent = 0;
    for seed in 0..DUNGEONS {
        let request = DungeonRequest {
            shape: Some(StoryShape::Feud),
            ..in_layout(Layout::Caves)
        };
        let dungeon = make(seed, request);
        let floor = &dungeon.floors[0];
        let story = dungeon.story();
        let prize_room = story.find_objective().unwrap().room;

        let mut are_sides_adjacent = false;
        for passage in floor
            .passages
            .iter()
            .filter(|passage| !has_secret_door(floor, passage))
        {
            let rooms = &passage.rooms;
            assert!(
                !(rooms.contains(&1) && rooms.contains(&prize_room))
                    || story.set_pieces.contains(&prize_room),
                "seed {seed}"
            );
            let mut sides = rooms.iter().filter_map(|&room| story.side_in(room));
            are_sides_adjacent |= !sides.all_equal();
        }
        dungeons_with_sides_adjacent += usize::from(are_sides_adjacent);
    }
    assert!(
        2 * dungeons_with_sides_adjacent < DUNGEONS,
        "the sides are neighbours in {dungeons_with_sides_adjacent} dungeons"
    );
}

fn in_shape(shape: StoryShape) -> DungeonRequest {
    DungeonRequest {
        shape: Some(shape),
        ..DungeonRequest::default()
    }
}

/// Asserts that at most one in twenty dungeons of a shape lacks something, among those of the usual size
/// in halls and caves.
#[track_caller]
fn assert_nearly_always(shape: StoryShape, holds: impl Fn(&Dungeon) -> bool) {
    let mut exceptions = Vec::new();
    for (seed, layout) in itertools::iproduct!(0..20, [Layout::Halls, Layout::Caves]) {
        let request = DungeonRequest {
            layout: Some(layout.to_string()),
            theme: Some("any".into()),
            ..in_shape(shape)
        };
        let dungeon = make(seed, request);
        if !holds(&dungeon) {
            exceptions.push(crate::output::key::command(&dungeon));
        }
    }
    assert!(exceptions.len() <= 2, "{exceptions:#?}");
}

#[test]
fn a_race_has_a_long_way_and_a_finish_three_steps_in() {
    assert_nearly_always(StoryShape::Race, |dungeon| {
        let race = dungeon.story().race.as_ref().unwrap();
        race.short_way.len() > 3 && race.long_way.len() > race.short_way.len()
    });
}

#[test]
fn a_race_is_signposted_at_its_fork_and_leaves_little_time_to_spare() {
    assert_nearly_always(StoryShape::Race, |dungeon| {
        let story = dungeon.story();
        let race = story.race.as_ref().unwrap();
        let steps = race.short_way.iter().zip(&race.long_way);
        let Some((&fork, _)) = steps.take_while(|(short, long)| short == long).last() else {
            return false;
        };
        let is_signposted = story.clues_in(fork).any(|clue| clue.fact == "shortcut");
        let rooms_allowed = story.clock_minutes.last().unwrap().0 as usize / 10;
        is_signposted && rooms_allowed <= race.long_way.len() + 6
    });
}

#[test]
fn a_round_crosses_no_trapped_passage() {
    for shape in [StoryShape::Heist, StoryShape::Hunt] {
        for seed in 0..15 {
            let dungeon = make(seed, in_shape(shape));
            let round = &dungeon.story().timetable().unwrap().rooms;
            for (from, to) in round.iter().circular_tuple_windows() {
                let mut passages = dungeon.floors[0].passages_of(*from);
                let is_trapped =
                    |passage: &Passage| passage.rooms.contains(to) && !passage.traps.is_empty();
                assert!(!passages.any(is_trapped), "{shape} {seed}");
            }
        }
    }
}

#[test]
fn a_leaders_set_piece_has_a_throne_only_if_its_stock_does() {
    for seed in 0..20 {
        let dungeon = make(seed, in_theme("lair"));
        let goal = dungeon.room(dungeon.goal).unwrap();
        let template = CONTENT.story_template(&dungeon.options).unwrap();
        let clues = template.facts.iter().flat_map(|fact| &fact.clues);
        let mut ordered = Vec::from_iter(clues.flat_map(|clue| &clue.piece));
        ordered.extend(template.things.values().flat_map(|thing| &thing.piece));
        let props = CONTENT.stock_of(goal).unwrap().props.values();
        ordered.extend(props.map(|prop| &prop.piece));
        for throne in goal.furniture.iter().filter(|piece| piece.kind == "throne") {
            assert!(ordered.contains(&&throne.kind), "{seed}");
        }
    }
}

#[test]
fn followers_who_stand_in_for_strays_belong_to_the_leaders_side() {
    let mut dungeon = make("stand-ins", in_shape(StoryShape::Hunt));
    let rooms = dungeon.story().sides[0].rooms.clone();
    dungeon.story.as_mut().unwrap().sides[0].rooms.pop();
    enlist_stand_ins(&mut dungeon);
    assert_eq!(dungeon.story().sides[0].rooms, rooms);
}

#[test]
fn tactics_speak_of_a_whole_group_only_if_all_of_it_is_near_the_prop() {
    /// A ploy that puts a group by its prop reaches three squares, and the group may spread three more.
    const FURTHEST: i32 = 6;
    let mut group_count = 0;
    for seed in 0..80 {
        let dungeon = make(seed, DungeonRequest::default());
        for room in dungeon.rooms() {
            let (Some(plan), Some(prop)) = (&room.plan, room.piece_in_plan()) else {
                continue;
            };
            let plural = &CONTENT
                .stat_block(&dungeon, &plan.actors[0])
                .unwrap()
                .plural;
            let is_of_group = room.tactics.starts_with(&format!("The {plural} "));
            if !is_of_group || !room.tactics.contains(" by the ") {
                continue;
            }
            group_count += 1;
            for monster in &room.monsters {
                if monster.stat_block == plan.actors[0] && monster.person.is_none() {
                    let gap = CONTENT.space_of(&dungeon, monster).gap(prop.rect());
                    assert!(gap <= FURTHEST, "{seed}: {}", room.tactics);
                }
            }
        }
    }
    assert!(group_count >= 10, "{group_count}");
}

#[test]
fn talk_is_overheard_only_where_two_creatures_speak_common() {
    let mut overheard_count = 0;
    for seed in 0..40 {
        let request = DungeonRequest {
            party_level: Some(1 + seed % 20),
            ..in_theme("any")
        };
        let dungeon = make(seed, request);
        let clues = dungeon.story().clues.iter();
        for clue in clues.filter(|clue| clue.medium == ClueKind::Overheard) {
            let monsters = dungeon.room(clue.room).unwrap().monsters.iter();
            let speakers =
                monsters.filter(|monster| can_be_overheard(&CONTENT, &monster.stat_block));
            assert!(speakers.count() >= 2, "seed {seed}");
            overheard_count += 1;
        }
    }
    assert!(overheard_count >= 5, "{overheard_count}");
}

#[test]
fn a_vault_has_three_kinds_of_way_in() {
    assert_nearly_always(StoryShape::Heist, |dungeon| {
        let ways = &dungeon.story().heist.as_ref().unwrap().ways_in;
        ways.iter().map(|way| way.barrier).dedup().count() == 3
    });
}

#[test]
fn a_patrol_leaves_the_vault_alone_for_most_of_its_round() {
    assert_nearly_always(StoryShape::Heist, |dungeon| {
        let heist = dungeon.story().heist.as_ref().unwrap();
        let round = &heist.patrol.rooms;
        let visits = round.iter().filter(|&&room| room == heist.vault).count();
        2 * visits < round.len()
    });
}

#[test]
fn a_quarry_walks_four_rooms_and_meets_neither_a_lock_nor_a_bystander() {
    assert_nearly_always(StoryShape::Hunt, |dungeon| {
        let story = dungeon.story();
        let round = &story.hunt.as_ref().unwrap().round.rooms;
        let is_met = |person: &Person| person.room != dungeon.goal && round.contains(&person.room);
        let graph = crate::generate::doors::graph_without(
            &dungeon.floors[0],
            &[DoorKind::Secret, DoorKind::Locked],
        );
        let indices = round.iter().map(|&room| dungeon.floors[0].index_of(room));
        let is_open = indices
            .tuple_windows()
            .all(|(from, to)| graph.next_to(from).contains(&to));
        round.iter().unique().count() >= 4 && is_open && !story.people.iter().any(is_met)
    });
}

#[test]
fn every_shape_is_sound_in_every_layout() {
    let mut faults = Vec::new();
    let sizes = [(3, 1), (4, 1), (6, 1), (8, 1), (12, 1), (5, 3)];
    for (seed, (&shape, layout, (rooms, floors))) in
        itertools::iproduct!(StoryShape::VARIANTS, Layout::VARIANTS, sizes).enumerate()
    {
        let request = DungeonRequest {
            rooms: Some(rooms),
            floors: Some(floors),
            layout: Some(layout.to_string()),
            theme: Some("any".into()),
            ..in_shape(shape)
        };
        let dungeon = make(seed, request);
        assert_eq!(dungeon.story().shape, shape);
        if let Err(rule) = soundness::check(&dungeon).and(soundness::check_story(&dungeon)) {
            faults.push(format!("{rule}: {}", crate::output::key::command(&dungeon)));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_shape_is_sound_on_an_imported_map() {
    let file = include_bytes!("../../../tests/fixtures/watabou.json");
    for &shape in StoryShape::VARIANTS {
        let request = DungeonRequest {
            map: Some(crate::import::map(&CONTENT, file).unwrap().into()),
            ..in_shape(shape)
        };
        let dungeon = make(shape, request);
        assert_eq!(dungeon.validate(), Ok(()), "{shape}");
        assert_eq!(soundness::check_story(&dungeon), Ok(()), "{shape}");
    }
}

#[test]
fn every_shape_survives_its_file() {
    for &shape in StoryShape::VARIANTS {
        let dungeon = make(shape, in_shape(shape));
        let json = crate::file::write(&CONTENT, &dungeon, &Run::default());
        let parsed = crate::file::parse_bounded(&json, false).unwrap();
        let read = crate::file::read(&CONTENT, parsed).unwrap().dungeon;
        assert_eq!(read.story, dungeon.story, "{shape}");
        assert!(
            read.rooms()
                .map(|room| &room.oddity)
                .eq(dungeon.rooms().map(|room| &room.oddity))
        );
    }
}

#[test]
fn a_restock_keeps_a_ruins_test() {
    let mut dungeon = make("tests", in_shape(StoryShape::Ruin));
    let has_test = |room: &&Room| {
        room.oddity
            .as_ref()
            .is_some_and(|oddity| oddity.puzzle.is_some())
    };
    let before = dungeon.rooms().find(has_test).unwrap().clone();
    restock(&mut dungeon, before.number, None);
    assert_eq!(dungeon.room(before.number).unwrap().oddity, before.oddity);
}

#[test]
fn no_faction_means_a_ruin_and_nothing_else() {
    let with_faction = |faction: &str, shape| DungeonRequest {
        faction: Some(faction.into()),
        shape,
        ..DungeonRequest::default()
    };
    let deserted = with_faction("none", None).resolve(&CONTENT).unwrap();
    assert_eq!(deserted.options.shape, Some(StoryShape::Ruin));
    let ruin = in_shape(StoryShape::Ruin).resolve(&CONTENT).unwrap();
    assert_eq!(ruin.options.faction, "none");
    assert_eq!(
        refusal(&with_faction("goblins", Some(StoryShape::Ruin))),
        "Nobody lives in a ruin, so it has no faction. Leave out faction, or choose another shape."
    );
    assert_eq!(
        refusal(&with_faction("none", Some(StoryShape::Heist))),
        "A heist needs inhabitants, and faction:none is always a ruin. Leave out faction or shape."
    );
}

#[test]
fn a_plot_that_a_shape_lacks_is_refused_with_those_that_it_has() {
    let goblin_heist = |plot: &str| DungeonRequest {
        faction: Some("goblins".into()),
        plot: Some(plot.into()),
        tone: Some(Tone::Grim),
        ..in_shape(StoryShape::Heist)
    };
    let (possible, impossible): (Vec<&String>, Vec<&String>) = CONTENT
        .plots
        .keys()
        .partition(|plot| goblin_heist(plot).resolve(&CONTENT).is_ok());
    let advice = refusal(&goblin_heist(impossible[0]));
    let plots = crate::util::text::listed(possible, "or");
    assert!(
        advice.ends_with(&format!("Leave out plot, or make it {plots}.")),
        "{advice}"
    );
}

#[test]
fn a_weekly_game_meets_no_story_twice_in_half_a_year_and_each_can_be_asked_for_again() {
    for level in [1, 9, 18] {
        let mut had: Vec<Options> = Vec::new();
        for week in 0..26 {
            let request = DungeonRequest {
                seed: Some(format!("{level}-{week}")),
                party_level: Some(level),
                had: had.clone(),
                ..DungeonRequest::default()
            };
            let options = request.resolve(&CONTENT).unwrap().options;
            let again = DungeonRequest {
                faction: Some(options.faction.clone()),
                plot: options.plot.clone(),
                tone: options.tone,
                shape: options.shape,
                had: Vec::new(),
                ..request
            };
            assert_eq!(
                again.resolve(&CONTENT).unwrap().options.story,
                options.story
            );
            had.insert(0, options);
        }
        let shapes: Vec<_> = had.iter().map(|options| options.shape).collect();
        let mut runs_of_six = shapes.windows(6);
        let are_unlike = runs_of_six.all(|six| six.iter().all_unique());
        assert!(are_unlike, "level {level}: {shapes:?}");
        let repeated: Vec<_> = had
            .iter()
            .map(|options| &options.story)
            .duplicates()
            .collect();
        assert!(repeated.is_empty(), "level {level}: {repeated:?}");
    }
}
