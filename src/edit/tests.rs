//! What follows from a change, and that any run of them can be undone.

use proptest::prelude::*;
use proptest::sample::Index;
use strum::VariantArray;

use super::{Addition, Change, Only, add, additions_like, labels, remove, restock, shift};
use crate::generate::DungeonRequest;
use crate::model::dungeon::{
    BadEdit, DoorKind, Dungeon, Edit, Name, Room, RoomNumber, square_name,
};
use crate::model::english;
use crate::model::run::Run;
use crate::output::key::{Card, Explained};
use crate::testing::{CONTENT, cases, made, make, requests};
use crate::{file, import};

fn adding(what: &str) -> Addition {
    Addition {
        what: what.into(),
        ..Addition::default()
    }
}

/// Gives the report, and the edit that undoes it.
fn change(
    dungeon: &mut Dungeon,
    room: RoomNumber,
    decide: impl FnOnce(&Dungeon, &Room) -> Result<Change, BadEdit>,
) -> (String, Edit) {
    let Change { edit, report } = decide(dungeon, dungeon.room(room).unwrap()).unwrap();
    (report, edit.apply(dungeon).unwrap())
}

fn card(dungeon: &Dungeon, room: RoomNumber) -> String {
    format!(
        "{:?}",
        Card::for_gm(
            &CONTENT,
            dungeon,
            dungeon.room(room).unwrap(),
            &mut Explained::default()
        )
    )
}

#[test]
fn what_is_added_is_understood_by_its_name() {
    let mut dungeon = make("additions", DungeonRequest::default());
    let goal = dungeon.goal;
    for (typed, said, shown) in [
        ("an ogre", "The fight is now beyond high", "(beyond high"),
        ("2 WOLVES", "Added 2 × Wolf at", "2 Wolves"),
        ("barrel", "Added Barrel at", "barrel"),
        (
            "bag of holding",
            "as treasure: Bag of Holding",
            "Bag of Holding",
        ),
        ("200 gold", "as treasure", "200 gold"),
        (
            "A letter: Meet me at dawn.",
            "as a handout",
            "Meet me at dawn.",
        ),
    ] {
        let (report, _) = change(&mut dungeon, goal, |dungeon, room| {
            add(&CONTENT, dungeon, room, &adding(typed))
        });
        assert!(
            report.contains(said)
                && card(&dungeon, goal)
                    .to_lowercase()
                    .contains(&shown.to_lowercase()),
            "{report}"
        );
    }
    let refusal = |addition: Addition| {
        add(&CONTENT, &dungeon, dungeon.room(goal).unwrap(), &addition)
            .err()
            .unwrap()
            .0
    };
    assert!(refusal(adding("a goblin")).contains("Goblin Warrior"));
    assert!(
        refusal(Addition {
            at: Some("Z99".into()),
            ..adding("Ogre")
        })
        .contains("no square \"Z99\"")
    );
    assert!(refusal(adding("20 Tarrasques")).contains("no space"));
}

#[test]
fn removing_a_key_or_a_person_says_what_depended_on_it() {
    let is_locked = |dungeon: &Dungeon| {
        dungeon.floors[0]
            .doors
            .iter()
            .any(|door| door.kind == DoorKind::Locked)
    };
    let mut dungeon = (0..)
        .map(|seed| make(seed, DungeonRequest::default()))
        .find(is_locked)
        .unwrap();
    let nth = dungeon.floors[0]
        .doors
        .iter()
        .position(|door| door.kind == DoorKind::Locked)
        .unwrap();
    let door = dungeon.floors[0].doors[nth].clone();
    let (report, _) = change(&mut dungeon, door.key_room.unwrap(), |dungeon, room| {
        remove(&CONTENT, dungeon, room, &door.opens_with)
    });
    assert!(
        report.contains("must now be picked") && dungeon.floors[0].doors[nth].key_room.is_none(),
        "{report}"
    );

    let witness = dungeon.story().person("witness").unwrap().clone();
    let (report, _) = change(&mut dungeon, witness.room, |dungeon, room| {
        remove(&CONTENT, dungeon, room, &witness.name)
    });
    assert!(
        report.contains("The story depends on that")
            && !card(&dungeon, witness.room).contains(&witness.glimpse.sight),
        "{report}"
    );
}

#[test]
fn an_old_undo_leaves_later_work_be_or_is_refused() {
    let mut dungeon = make("undo", DungeonRequest::default());
    let goal = dungeon.goal;
    let mut put = |what: &str| {
        change(&mut dungeon, goal, |dungeon, room| {
            add(&CONTENT, dungeon, room, &adding(what))
        })
        .1
    };
    let [coins, rat, _] = ["9 sp", "Rat", "Bat"].map(&mut put);
    assert!(
        rat.apply(&mut dungeon)
            .unwrap_err()
            .0
            .contains("later change")
    );
    coins.apply(&mut dungeon).unwrap();
    assert!(!card(&dungeon, goal).contains("9 sp") && card(&dungeon, goal).contains("Bat"));
}

#[test]
fn a_new_name_reaches_every_text_of_every_story() {
    for seed in 0..60 {
        let mut dungeon = make(
            seed,
            DungeonRequest {
                party_level: Some(1 + seed % 20),
                theme: Some("any".into()),
                ..DungeonRequest::default()
            },
        );
        let (mut names, leader) = (dungeon.story().names(), dungeon.story().people[0].clone());
        let note = format!("Ask {}'s cook.", leader.short_name);
        dungeon.room_mut(1).unwrap().notes = english::names::link(&dungeon, &note);
        (names[0].full, names[0].short) = ("Zed Quux".into(), "Zed".into());
        dungeon.rename_all(&names);
        let written = file::write(
            &CONTENT,
            &Dungeon {
                seed: String::new(),
                ..dungeon.clone()
            },
            &Run::default(),
        );
        let is_left = written
            .split(|letter: char| !letter.is_alphanumeric())
            .any(|word| word == leader.short_name);
        assert!(
            !is_left && written.contains("Ask Zed's cook"),
            "{seed}: {}",
            leader.short_name
        );
        assert_eq!(dungeon.story().names(), names);
    }
}

#[test]
fn restocking_one_part_leaves_the_others() {
    let dungeon = make("parts", DungeonRequest::default());
    for (room, &only) in itertools::iproduct!(dungeon.rooms().collect::<Vec<_>>(), Only::VARIANTS) {
        let Ok(Edit::Restock(after)) = restock(&CONTENT, &dungeon, room, None, Some(only)) else {
            panic!()
        };
        let items = |room: &Room| {
            Vec::from_iter(room.treasure.iter().map(|treasure| treasure.item.clone()))
        };
        let kept = [
            room.monsters == after.monsters,
            items(room) == items(&after),
            room.traps == after.traps,
            room.furniture == after.furniture,
        ];
        assert!(
            kept.into_iter()
                .enumerate()
                .all(|(part, is_kept)| is_kept || part == only as usize),
            "{only} in room {}",
            room.number
        );
        assert!(only != Only::Treasure || !kept[1]);
    }
}

fn any_edit(
    dungeon: &Dungeon,
    (kind, room, what, at): &(u8, Index, Index, Index),
) -> Result<Edit, BadEdit> {
    let room = dungeon
        .room(1 + room.index(dungeon.room_count()) as RoomNumber)
        .unwrap();
    let (square, labels) = (
        square_name(room.bounds(), *at.get(&room.squares)),
        labels(&CONTENT, dungeon, room),
    );
    let label = labels
        .get(what.index(labels.len() + 1))
        .cloned()
        .unwrap_or_default();
    let change = match kind {
        0..=2 => {
            let known = additions_like(
                &CONTENT,
                dungeon,
                ["monster", "furniture", "trap"][usize::from(*kind)],
            );
            let at = Some(square).filter(|_| at.index(2) == 0);
            add(
                &CONTENT,
                dungeon,
                room,
                &Addition {
                    what: what.get(&known).clone(),
                    count: Some(1 + what.index(3) as i64),
                    at,
                },
            )
        }
        3..=5 => remove(&CONTENT, dungeon, room, &label),
        6..=7 => shift(&CONTENT, dungeon, room, &label, &square),
        8 => {
            return restock(
                &CONTENT,
                dungeon,
                room,
                None,
                Only::VARIANTS.get(what.index(5)).copied(),
            );
        }
        _ => {
            let (mut after, mut names) = (dungeon.clone(), dungeon.story().names());
            let nth = what.index(names.len());
            names[nth] = Name {
                full: "X".repeat(1 + at.index(80)),
                ..names[nth].clone()
            };
            after.rename_all(&names);
            return Ok(Edit::between(dungeon, &after, None));
        }
    };
    change.map(|change| change.edit)
}

#[test]
fn any_run_of_edits_keeps_a_dungeon_valid_and_can_be_undone() {
    let made_in_all = std::cell::Cell::new(0);
    let steps = prop::collection::vec(
        (0..10_u8, any::<Index>(), any::<Index>(), any::<Index>()),
        30,
    );
    proptest!(cases(30), |(request in requests(5), steps in steps)| {
        let (original, mut undos) = (made(&request), Vec::new());
        let mut dungeon = original.clone();
        for step in &steps {
            let before = dungeon.clone();
            match any_edit(&dungeon, step).and_then(|edit| edit.apply(&mut dungeon)) {
                Ok(undo) => undos.push(serde_json::to_string(&undo).unwrap()),
                Err(_) => prop_assert_eq!(&dungeon, &before),
            }
            prop_assert_eq!(dungeon.validate(), Ok(()));
        }
        dungeon.rooms().for_each(|room| drop(card(&dungeon, room.number)));
        let written = file::write(&CONTENT, &dungeon, &Run::default());
        prop_assert_eq!(&import::dungeon(&CONTENT, written.as_bytes()).unwrap().dungeon, &dungeon);

        made_in_all.set(made_in_all.get() + undos.len());
        for undo in undos.iter().rev() {
            serde_json::from_str::<Edit>(undo).unwrap().apply(&mut dungeon).unwrap();
        }
        // These two counts never go back.
        dungeon.last_id = original.last_id;
        dungeon.floors.iter_mut().flat_map(|floor| &mut floor.rooms).for_each(|room| room.restocks = 0);
        prop_assert_eq!(dungeon, original);
    });
    assert!(
        made_in_all.get() > 500,
        "{} edits were made",
        made_in_all.get()
    );
}
