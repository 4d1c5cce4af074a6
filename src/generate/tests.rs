use itertools::Itertools;
use proptest::prelude::*;
use sha2::{Digest, Sha256};
use strum::VariantArray;

use super::checks::soundness;
use super::{DungeonRequest, VERSION};
use crate::model::dungeon::{
    DoorKind, Dungeon, Furniture, Layout, Mount, Passage, Referent, Room, Tone,
};
use crate::model::run::Run;
use crate::testing::{CONTENT, cases, in_layout, in_theme, made, make, requests, restock, themes};
use crate::util::geometry::{Rect, Square, size, square};

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn every_dungeon_obeys_the_rules(request in requests(24)) {
        let dungeon = made(&request);
        prop_assert_eq!(soundness::check(&dungeon).and(soundness::check_functions(&dungeon)).and(soundness::check_story(&dungeon)), Ok(()));
    }

    #[test]
    fn a_restock_changes_one_room_and_keeps_what_others_need(request in requests(12), pick: u16, function: Option<u8>) {
        let before = made(&request);
        let number = pick % before.room_count() as u16 + 1;
        let functions = &CONTENT.theme(&before.options).functions;
        let mut after = before.clone();
        let function = function.map(|index| &functions[usize::from(index) % functions.len()]);
        let (undo, old) = (restock(&mut after, number, function), before.room(number).unwrap().clone());
        prop_assert_eq!(soundness::check(&after), Ok(()));

        let new = after.room(number).unwrap().clone();
        prop_assert_eq!((&new.squares, &new.outline), (&old.squares, &old.outline));
        let keys = |room: &Room| -> Vec<_> {
            room.treasure.iter().filter_map(|key| Some((key.item.clone(), key.opens?))).collect()
        };
        prop_assert_eq!(keys(&new), keys(&old));
        prop_assert_eq!(new.leader(), old.leader());
        prop_assert_eq!(soundness::check_story(&after), Ok(()));
        prop_assert!(after.story().glimpses_in(number).all(|glimpse| new.description.contains(&glimpse.sight)));
        for reference in before.rooms().flat_map(|room| &room.refers_to).filter(|reference| reference.room == number) {
            let items = |room: &Room| room.treasure.iter().map(|treasure| treasure.item.clone()).collect::<Vec<_>>();
            match reference.to {
                Referent::Monsters => prop_assert_eq!(&new.monsters, &old.monsters),
                Referent::Oddity => prop_assert_eq!(&new.oddity, &old.oddity),
                Referent::Traps => prop_assert_eq!(&new.traps, &old.traps),
                Referent::Treasure => prop_assert_eq!(items(&new), items(&old)),
            }
        }
        undo.apply(&mut after).unwrap();
after.room_mut(number).unwrap().restocks = 0;
        prop_assert_eq!(after.floors, before.floors);
    }
}

#[test]
fn the_largest_dungeons_obey_the_rules() {
    for &layout in Layout::VARIANTS {
        let dungeon = make(
            "large",
            DungeonRequest {
                rooms: Some(120),
                floors: Some(2),
                party_level: Some(20),
                party_size: Some(8),
                ..in_layout(layout)
            },
        );
        assert_eq!(soundness::check(&dungeon), Ok(()), "{layout}");
    }
}

#[test]
fn small_rooms_between_four_neighbours_still_get_their_signature_furniture() {
    for seed in 0..12 {
        let dungeon = make(
            seed,
            DungeonRequest {
                rooms: Some(60),
                theme: Some("mine".into()),
                ..in_layout(Layout::Warren)
            },
        );
        assert_eq!(soundness::check_functions(&dungeon), Ok(()));
        for room in dungeon.rooms().filter(|room| room.squares.len() < 45) {
            assert!(
                dungeon.floors[0]
                    .mouths(room)
                    .iter()
                    .all(|(_, mouth)| mouth.outside.len() == 1)
            );
        }
    }
}

#[test]
fn a_piece_that_leans_on_a_rough_wall_keeps_its_square() {
    for seed in 0..6 {
        let dungeon = make(seed, in_layout(Layout::Caves));
        let mut pieces = dungeon.rooms().flat_map(|room| &room.furniture).cloned();
        assert!(pieces.all(|piece| {
            !Furniture {
                built_in: true,
                blocks: false,
                ..piece
            }
            .is_between_squares()
        }));
    }
}

#[test]
fn a_pool_leaves_space_for_a_mosaic() {
    let dungeon = make(
        "sweep-12104",
        DungeonRequest {
            theme: Some("temple".into()),
            ..in_layout(Layout::Caves)
        },
    );
    assert_eq!(soundness::check_functions(&dungeon), Ok(()));
}

#[test]
fn a_large_room_has_something_in_its_middle_whatever_it_is_for() {
    for theme in themes() {
        let dungeon = make(
            "middle",
            DungeonRequest {
                layout: Some(Layout::Warren.to_string()),
                ..in_theme(&theme)
            },
        );
        let largest = dungeon.goal;
        for function in &CONTENT.themes[&theme].functions {
            let mut dungeon = dungeon.clone();
            restock(&mut dungeon, largest, Some(function));
            let is_clear = |at: &Square| {
                at.neighbours()
                    .into_iter()
                    .all(|next| dungeon.floors[0].is_open(next))
            };
            let covered = dungeon
                .room(largest)
                .unwrap()
                .furniture
                .iter()
                .flat_map(|piece| piece.rect().squares());
            assert!(
                covered.filter(is_clear).count() >= 4,
                "{theme} {}",
                function.id
            );
        }
    }
}

#[test]
fn nothing_in_a_room_leads_the_eye_to_a_secret_door() {
    for (theme, seed) in itertools::iproduct!(themes(), 0..40) {
        let dungeon = make(seed, in_theme(&theme));
        let floor = &dungeon.floors[0];
        for door in floor
            .doors
            .iter()
            .filter(|door| door.kind == DoorKind::Secret)
        {
            let before = door.at.neighbours();
            assert!(
                floor.terrain.iter().all(|terrain| !terrain.meets(&before)),
                "{theme} {seed}"
            );
            let runners = dungeon
                .rooms()
                .flat_map(|room| &room.furniture)
                .filter(|piece| piece.kind == "carpet");
            let is_along = |piece: &&Furniture| {
                piece.facing.is_vertical() == floor.is_crossed_vertically(door.at)
            };
            assert!(
                runners
                    .filter(is_along)
                    .all(|piece| !before.iter().any(|&at| piece.rect().contains(at))),
                "{theme} {seed}"
            );
        }
    }
}

#[test]
fn a_large_dungeon_has_districts_and_little_twice_over() {
    for theme in themes() {
        let dungeon = make(
            "districts",
            DungeonRequest {
                rooms: Some(40),
                ..in_theme(&theme)
            },
        );
        assert!(
            dungeon.rooms().map(|room| &room.district).unique().count() >= 3,
            "{theme}"
        );
        for (function, count) in dungeon.rooms().counts_by(|room| &room.function) {
            assert!(
                count <= 4 || CONTENT.themes[&theme].function(function).unwrap().cap >= 3,
                "{theme}: {count} {function}"
            );
        }
    }
}

#[test]
fn the_rules_catch_a_broken_dungeon() {
    let sound = make("broken", DungeonRequest::default());
    let breakages: [fn(&mut Dungeon); 3] = [
        |dungeon| dungeon.options.party_size = 1,
        |dungeon| {
            dungeon.floors[0]
                .doors
                .iter_mut()
                .for_each(|door| door.key_room = Some(dungeon.goal))
        },
        |dungeon| dungeon.floors[0].rooms[0].furniture.extend_from_within(..),
    ];
    for breakage in breakages {
        let mut dungeon = sound.clone();
        breakage(&mut dungeon);
        assert!(soundness::check(&dungeon).is_err());
    }
}

#[test]
fn a_warren_is_one_walk_from_the_centre_whose_values_match_its_rooms() {
    for seed in 0..40 {
        let dungeon = make(
            seed,
            DungeonRequest {
                rooms: Some(3 + seed),
                ..in_layout(Layout::Warren)
            },
        );
        let floor = &dungeon.floors[0];
        let [columns, rows] = floor.debug.as_ref().unwrap().grid;
        let slot = |room: &Room| room.debug.unwrap().slot;
        assert_eq!(
            floor.rooms[0].debug.map(|start| (start.slot, start.values)),
            Some((square(columns / 2, rows / 2), Some([0; 4])))
        );
        for room in &floor.rooms {
            assert!(
                Rect::new(square(0, 0), size(columns, rows))
                    .grown(-1)
                    .contains(slot(room))
            );
            let neighbours = floor
                .rooms
                .iter()
                .filter(|other| slot(other).distance(slot(room)) == 1)
                .count();
            assert_eq!(floor.passages_of(room.number).count(), neighbours);
            let has = |mount| room.traps.iter().any(|trap| trap.mount == mount);
            let values = room.debug.unwrap().values.unwrap().map(|value| value > 0);
            assert_eq!(
                values[1..],
                [
                    has(Mount::Floor),
                    has(Mount::Wall),
                    !room.monsters.is_empty()
                ]
            );
        }
    }
}

#[test]
fn a_descent_goes_left_right_and_down_from_a_lone_start_to_a_lone_end() {
    assert_eq!(
        make(0, in_layout(Layout::Descent)).floors[0]
            .debug
            .as_ref()
            .unwrap()
            .grid,
        [3, 5]
    );
    for seed in 0..40 {
        let dungeon = make(
            seed,
            DungeonRequest {
                rooms: Some(3 + seed),
                ..in_layout(Layout::Descent)
            },
        );
        let (floor, slot) = (&dungeon.floors[0], |number| {
            dungeon.room(number).unwrap().debug.unwrap().slot
        });
        let board = floor.debug.as_ref().unwrap();
        for (end, row) in [(1, 0), (dungeon.goal, board.grid[1] - 1)] {
            assert!(
                floor
                    .rooms
                    .iter()
                    .map(|room| room.number)
                    .filter(|&number| slot(number).y == row)
                    .eq([end])
            );
            assert_eq!(floor.passages_of(end).count(), 1);
        }
        assert_eq!(
            (board.path.first(), board.path.last()),
            (Some(&1), Some(&dungeon.goal))
        );
        for step in board.path.windows(2) {
            assert!(
                [square(-1, 0), square(1, 0), square(0, 1)]
                    .contains(&(slot(step[1]) - slot(step[0])))
            );
            assert!(
                floor
                    .passages_of(step[0])
                    .any(|passage| passage.rooms.contains(&step[1]))
            );
        }
    }
}

#[test]
fn an_ordinary_lair_is_varied_and_well_stocked() {
    let dungeons: Vec<Dungeon> = (0..100)
        .map(|seed| make(seed, DungeonRequest::default()))
        .collect();
    let rooms = |test: fn(&Room) -> bool| {
        dungeons
            .iter()
            .flat_map(Dungeon::rooms)
            .filter(|room| test(room))
            .count()
            / 12
    };
    assert!((25..50).contains(&rooms(|room| !room.monsters.is_empty())));
    assert!((8..25).contains(&rooms(|room| !room.traps.is_empty())));
    assert!((10..30).contains(&rooms(|room| room.oddity.is_some())));
    assert!(rooms(|room| room.squares.len() < room.bounds().size().area() as usize) >= 30);
    for kind in [DoorKind::Locked, DoorKind::Secret] {
        assert!(
            dungeons
                .iter()
                .filter(|dungeon| dungeon.floors[0].doors.iter().any(|door| door.kind == kind))
                .count()
                >= 70
        );
    }
    let texts: std::collections::HashSet<&str> = dungeons
        .iter()
        .flat_map(Dungeon::rooms)
        .map(|room| room.description.as_str())
        .collect();
    assert!(texts.len() >= 1190);
}

#[test]
fn whatever_is_unsaid_prefers_what_the_group_has_not_had() {
    let mut had = Vec::new();
    for week in 0..6 {
        had.push(
            DungeonRequest {
                seed: Some(week.to_string()),
                had: had.clone(),
                ..DungeonRequest::default()
            }
            .resolve(&CONTENT)
            .unwrap()
            .options,
        );
    }
    assert_eq!(
        (had[0].theme.as_str(), had[0].layout),
        ("lair", Layout::Halls)
    );
    assert!(
        had.iter().map(|had| &had.theme).all_unique()
            && had.iter().map(|had| &had.faction).all_unique()
    );
    assert!(had[..4].iter().map(|had| had.layout).all_unique());
}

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
        assert_eq!((&story.plot, story.tone), (plot, tone));
    }
}

#[test]
fn a_large_dungeon_has_lieutenants_all_through_it() {
    let dungeon = make(
        "officers",
        DungeonRequest {
            rooms: Some(30),
            floors: Some(3),
            party_level: Some(5),
            ..DungeonRequest::default()
        },
    );
    let lieutenants = dungeon
        .story()
        .people
        .iter()
        .filter(|who| who.id.starts_with("lieutenant"));
    assert_eq!(
        lieutenants
            .map(|who| dungeon.locate(who.room).unwrap().0)
            .unique()
            .count(),
        3
    );
}

#[test]
fn the_objective_is_not_at_the_door_and_the_sides_are_mostly_apart() {
    const DUNGEONS: usize = 150;
    let mut standoffs = 0;
    for seed in 0..DUNGEONS {
        let dungeon = make(seed, in_layout(Layout::Caves));
        let (floor, story) = (&dungeon.floors[0], dungeon.story());
        let is_plain = |way: &&Passage| !way.squares.iter().any(|&at| floor.has_secret_door_at(at));
        let mut ways = floor.passages.iter().filter(is_plain).map(|way| &way.rooms);
        let (_, prize, _) = story.prize().unwrap();
        assert!(
            !ways
                .clone()
                .any(|rooms| rooms.contains(&1) && rooms.contains(&prize)),
            "seed {seed}"
        );
        standoffs += usize::from(ways.any(|rooms| {
            !rooms
                .iter()
                .filter_map(|&room| story.side_in(room))
                .all_equal()
        }));
    }
    assert!(
        2 * standoffs < DUNGEONS,
        "the sides are neighbours in {standoffs} dungeons"
    );
}

#[test]
fn only_a_room_with_corners_is_said_to_have_things_in_them() {
    const MOST_BUILT_CORNERS: usize = 12;
    let descriptions = |layout: Layout, is_wanted: fn(&Room) -> bool| {
        let rooms = (0..20)
            .flat_map(|seed| make(seed, in_layout(layout)).floors)
            .flat_map(|floor| floor.rooms);
        rooms
            .filter(is_wanted)
            .map(|room| room.description)
            .join("\n")
    };
    assert!(descriptions(Layout::Halls, |_| true).contains("west corner"));
    let worn = descriptions(Layout::Caves, |room| {
        room.outline.len() > MOST_BUILT_CORNERS
    });
    assert!(worn.contains("west side"));
    for words in ["west corner", "east corner", "in the corners"] {
        assert_eq!(worn.lines().find(|line| line.contains(words)), None);
    }
}

#[test]
fn letter_case_and_spaces_do_not_change_a_dungeon() {
    let faction = |typed: &str| DungeonRequest {
        faction: Some(typed.into()),
        ..DungeonRequest::default()
    };
    assert_eq!(
        make("  Red   CROW\r\n", faction(" Hobgoblin LEGION ")),
        make("red crow", faction("hobgoblins"))
    );
}

#[test]
fn a_request_that_cannot_be_met_says_why() {
    let why = |request: DungeonRequest| request.resolve(&CONTENT).unwrap_err().0;
    assert_eq!(
        why(DungeonRequest {
            rooms: Some(121),
            ..DungeonRequest::default()
        }),
        "rooms must be from 3 to 120, not 121."
    );
    assert!(
        why(DungeonRequest {
            faction: Some("beholders".into()),
            ..DungeonRequest::default()
        })
        .contains("goblins")
    );
    assert!(
        why(DungeonRequest {
            faction: Some("fallen-host".into()),
            party_level: Some(1),
            ..DungeonRequest::default()
        })
        .contains("overwhelm")
    );
    assert!(
        why(DungeonRequest {
            seed: Some("x".repeat(65)),
            ..DungeonRequest::default()
        })
        .contains("64")
    );
}

/// A catalogue is written only for a version that has none, so changed output needs a new version.
#[test]
fn seeds_give_what_the_catalogue_of_this_version_says() {
    let mut catalogue = String::new();
    for (nth, (theme, &layout)) in (0..).zip(itertools::iproduct!(themes(), Layout::VARIANTS)) {
        let request = DungeonRequest {
            layout: Some(layout.to_string()),
            floors: Some(2),
            party_level: Some(1 + nth % 20),
            ..in_theme(&theme)
        };
        let json = crate::file::write(&CONTENT, &make("catalogue", request), &Run::default());
        catalogue += &format!("{theme} {layout} {:x}\n", Sha256::digest(json));
    }
    let path = format!(
        "{}/tests/fixtures/seeds-{VERSION}.txt",
        env!("CARGO_MANIFEST_DIR")
    );
    let Ok(committed) = std::fs::read_to_string(&path) else {
        std::fs::write(&path, catalogue).unwrap();
        panic!("{path} was missing and has been written: commit it");
    };
    assert!(
        committed.lines().eq(catalogue.lines()),
        "a seed gives another dungeon: raise generate::VERSION"
    );
}
