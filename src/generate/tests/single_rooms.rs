//! Tests the battle map that a request for one room gives.

use proptest::prelude::*;
use strum::VariantArray;

use super::requests::refusal;
use crate::generate::DungeonRequest;
use crate::generate::checks::soundness;
use crate::model::dungeon::{Dungeon, Layout, Tone};
use crate::model::rules::Grade;
use crate::model::run::Run;
use crate::output::key;
use crate::testing::{CONTENT, cases, made, make, requests, restock, themes};
use crate::util::geometry::Square;

fn one_room() -> DungeonRequest {
    DungeonRequest {
        rooms: Some(1),
        ..DungeonRequest::default()
    }
}

fn one_room_for(function: &str) -> DungeonRequest {
    DungeonRequest {
        function: Some(function.into()),
        ..one_room()
    }
}

/// Counts the squares of a dungeon's only room on which neither solid furniture nor a creature stands.
fn open_squares(dungeon: &Dungeon) -> usize {
    let room = &dungeon.floors[0].rooms[0];
    let solid = room.furniture.iter().filter(|piece| piece.blocks);
    let mut taken: Vec<Square> = solid.flat_map(|piece| piece.rect().squares()).collect();
    for monster in &room.monsters {
        taken.extend(CONTENT.space_of(dungeon, monster).squares());
    }
    room.squares.len() - taken.len()
}

/// Checks that a dungeon is one sound room with no story, in which there is a fight and space to have it.
fn assert_is_battle_map(dungeon: &Dungeon) {
    let what = key::command(dungeon);
    assert_eq!(soundness::check(dungeon), Ok(()), "{what}");
    assert_eq!(soundness::check_functions(dungeon), Ok(()), "{what}");
    assert_eq!(dungeon.room_count(), 1);
    assert_eq!(dungeon.goal, 1);
    assert_eq!(dungeon.story, None);

    let floor = &dungeon.floors[0];
    let room = &floor.rooms[0];
    assert_eq!(floor.ways_in(), [0], "{what}");
    assert!(!room.monsters.is_empty(), "{what}");
    assert!(!room.treasure.is_empty(), "{what}");
    assert!(room.furniture.len() >= 5, "{what}");
    let party_size = usize::from(dungeon.options.party_size);
    assert!(open_squares(dungeon) >= 24 + 2 * party_size, "{what}");
    let way_in = floor.stairs[0].rect().grown(1);
    for monster in &room.monsters {
        assert!(
            !CONTENT.space_of(dungeon, monster).overlaps(way_in),
            "{what}"
        );
    }
}

#[test]
fn every_function_of_every_theme_makes_a_place_for_the_fight_that_was_asked_for() {
    let mut levels = (1..=20).cycle();
    for theme in themes() {
        for function in &CONTENT.themes[&theme].functions {
            for layout in [Layout::Halls, Layout::Caves] {
                let request = DungeonRequest {
                    theme: Some(theme.clone()),
                    layout: Some(layout.to_string()),
                    party_level: levels.next(),
                    ..one_room_for(&function.id)
                };
                let dungeon = make(&function.id, request);
                assert_is_battle_map(&dungeon);
                let room = dungeon.room(1).unwrap();
                assert_eq!(room.function, function.id);
                assert_eq!(
                    room.encounter,
                    Some(Grade::Moderate),
                    "{}",
                    key::command(&dungeon)
                );
            }
        }
    }
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn any_single_room_is_a_battle_map_that_survives_a_file_and_a_restock(request in requests(3)) {
        let mut dungeon = made(&DungeonRequest { rooms: Some(1), floors: None, ..request });
        assert_is_battle_map(&dungeon);

        let json = crate::file::write(&CONTENT, &dungeon, &Run::default());
        let (read_back, _) = crate::file::read_trusted(&CONTENT, &json).unwrap();
        prop_assert_eq!(&read_back, &dungeon);

        restock(&mut dungeon, 1, None);
        assert_is_battle_map(&dungeon);
    }
}

#[test]
fn the_fight_has_the_difficulty_that_was_asked_for() {
    for (&grade, seed) in itertools::iproduct!(Grade::VARIANTS, 0..10) {
        let dungeon = make(
            seed,
            DungeonRequest {
                difficulty: Some(grade),
                ..one_room()
            },
        );
        assert_eq!(dungeon.room(1).unwrap().encounter, Some(grade));
        assert!(key::shortfall(&dungeon).is_none());
    }
}

#[test]
fn a_monster_that_is_asked_for_is_in_the_fight_however_large() {
    for (monster, party_level) in [("Ogre", 3), ("Young Red Dragon", 10), ("Purple Worm", 16)] {
        for (layout, seed) in itertools::iproduct!(["halls", "caves"], 0..10) {
            let request = DungeonRequest {
                monster: Some(monster.into()),
                party_level: Some(party_level),
                difficulty: Some(Grade::High),
                theme: Some("any".into()),
                layout: Some(layout.into()),
                ..one_room()
            };
            let dungeon = make(seed, request);
            assert_is_battle_map(&dungeon);
            assert_eq!(dungeon.room(1).unwrap().monsters[0].stat_block, monster);
        }
    }
}

#[test]
fn a_function_finds_a_theme_that_has_it() {
    let crypt = make(0, one_room_for(" Embalming ROOM "));
    assert_eq!(crypt.options.theme, "crypt");
    assert_eq!(crypt.room(1).unwrap().function, "embalming-room");
    assert_eq!(make(0, one_room_for("kitchen")).options.theme, "lair");
}

#[test]
fn the_command_to_make_a_room_again_names_its_function_and_tone() {
    let request = DungeonRequest {
        tone: Some(Tone::Grim),
        ..one_room_for("kitchen")
    };
    let command = key::command(&make("again", request));
    assert!(command.starts_with("/dungeon rooms:1 "), "{command}");
    assert!(
        command.contains(" tone:grim function:kitchen "),
        "{command}"
    );
    assert!(!command.contains("plot:"), "{command}");
}

#[test]
fn what_cannot_apply_to_one_room_is_refused_with_the_cause() {
    let cases = [
        (
            DungeonRequest {
                rooms: Some(2),
                ..one_room()
            },
            "or 1 for a single battle map, not 2.",
        ),
        (
            DungeonRequest {
                floors: Some(2),
                ..one_room()
            },
            "A single room has one floor.",
        ),
        (
            DungeonRequest {
                plot: Some("rescue".into()),
                ..one_room()
            },
            "no story, and so no plot.",
        ),
        (
            DungeonRequest {
                leader: Some("Mab".into()),
                ..one_room()
            },
            "no story, and so no leader.",
        ),
        (
            DungeonRequest {
                objective: Some("Mira".into()),
                ..one_room()
            },
            "no story, and so no objective.",
        ),
        (
            DungeonRequest {
                rooms: None,
                ..one_room_for("kitchen")
            },
            "Set rooms to 1",
        ),
        (
            DungeonRequest {
                rooms: Some(12),
                ..one_room_for("kitchen")
            },
            "Set rooms to 1",
        ),
        (
            one_room_for("kitchn"),
            "no function called \"kitchn\". Try gruel-kitchen or kitchen.",
        ),
        (one_room_for("xyzzy"), "throne-room"),
        (
            DungeonRequest {
                theme: Some("mine".into()),
                ..one_room_for("ossuary")
            },
            "A mine has no ossuary. Leave out theme, or make it crypt.",
        ),
    ];
    for (request, expected) in cases {
        let why = refusal(&request);
        assert!(why.contains(expected), "{why}");
    }
}
