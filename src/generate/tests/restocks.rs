//! Tests that restocking a room leaves the rest of its dungeon true.

use proptest::prelude::*;

use crate::generate::checks::soundness;
use crate::model::dungeon::{Dungeon, Referent, Room, RoomNumber, Text};
use crate::testing::{CONTENT, cases, made, requests, restock};

/// Returns the name of each key in a room, with the number of the room that it opens.
fn keys_in(room: &Room) -> Vec<(&Text, RoomNumber)> {
    let treasure = room.treasure.iter();
    treasure
        .filter_map(|key| Some((&key.item, key.opens?)))
        .collect()
}

fn treasure_names(room: &Room) -> Vec<&Text> {
    room.treasure
        .iter()
        .map(|treasure| &treasure.item)
        .collect()
}

/// Checks that a restock kept one room's shape, keys, leader and story, and whatever any other room's
/// text says about it.
fn assert_keeps_what_others_need(before: &Dungeon, after: &Dungeon, number: RoomNumber) {
    let old = before.room(number).unwrap();
    let new = after.room(number).unwrap();
    assert_eq!(new.squares, old.squares);
    assert_eq!(new.outline, old.outline);
    assert_eq!(keys_in(new), keys_in(old));
    assert_eq!(new.leader(), old.leader());
    for glimpse in after.story().glimpses_in(number) {
        assert!(new.description.contains(&glimpse.sight));
    }
    for referent in before.references_to(number) {
        match referent {
            Referent::Monsters => assert_eq!(new.monsters, old.monsters),
            Referent::Oddity => assert_eq!(new.oddity, old.oddity),
            Referent::Traps => assert_eq!(new.traps, old.traps),
            Referent::Treasure => assert_eq!(treasure_names(new), treasure_names(old)),
        }
    }
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn a_restock_changes_one_room_and_keeps_what_others_need(
        request in requests(12),
        room_pick: u16,
        function_pick: Option<u8>,
    ) {
        let before = made(&request);
        let number = room_pick % before.room_count() as u16 + 1;
        let functions = &CONTENT.theme(&before.options).functions;
        let function = function_pick.map(|pick| &functions[usize::from(pick) % functions.len()]);

        let mut after = before.clone();
        let undo = restock(&mut after, number, function);
        prop_assert_eq!(soundness::check(&after), Ok(()));
        prop_assert_eq!(soundness::check_story(&after), Ok(()));
        assert_keeps_what_others_need(&before, &after, number);

        undo.apply(&mut after).unwrap();
        // The count of restocks is not undone, so that the next restock gives something new.
        after.room_mut(number).unwrap().restocks = 0;
        prop_assert_eq!(after.floors, before.floors);
    }
}
