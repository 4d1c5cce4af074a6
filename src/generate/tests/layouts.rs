//! Tests the shapes that each layout promises.

use itertools::Itertools;

use crate::generate::DungeonRequest;
use crate::model::dungeon::{Dungeon, Layout, Mount, Room, RoomNumber};
use crate::testing::{CONTENT, in_layout, in_theme, make, themes};
use crate::util::geometry::{Rect, Square, size, square};

/// Returns one dungeon in a layout for each number of rooms from 3 to 42.
fn dungeons_of_many_sizes(layout: Layout) -> impl Iterator<Item = Dungeon> {
    (0..40).map(move |seed| {
        let request = DungeonRequest {
            rooms: Some(3 + seed),
            ..in_layout(layout)
        };
        make(seed, request)
    })
}

/// Returns the column and row of a room on its layout's board.
fn slot_of(room: &Room) -> Square {
    room.debug.unwrap().slot
}

/// Returns the numbers of the rooms in one row of a dungeon's board.
fn rooms_in_row(dungeon: &Dungeon, row: i32) -> Vec<RoomNumber> {
    let rooms = dungeon.rooms().filter(|room| slot_of(room).y == row);
    rooms.map(|room| room.number).collect()
}

#[test]
fn a_large_dungeon_has_districts_and_little_twice_over() {
    for theme in themes() {
        let request = DungeonRequest {
            rooms: Some(40),
            ..in_theme(&theme)
        };
        let dungeon = make("districts", request);
        let districts = dungeon.rooms().map(|room| &room.district).unique();
        assert!(districts.count() >= 3, "{theme}");
        for (function, count) in dungeon.rooms().counts_by(|room| &room.function) {
            let is_main_purpose = CONTENT.themes[&theme].function(function).unwrap().cap >= 3;
            assert!(count <= 4 || is_main_purpose, "{theme}: {count} {function}");
        }
    }
}

#[test]
fn a_warren_is_one_walk_from_the_centre_whose_values_match_its_rooms() {
    for dungeon in dungeons_of_many_sizes(Layout::Warren) {
        let floor = &dungeon.floors[0];
        let [columns, rows] = floor.debug.as_ref().unwrap().grid;
        let start = floor.rooms[0].debug.unwrap();
        assert_eq!(start.slot, square(columns / 2, rows / 2));
        assert_eq!(start.values, Some([0; 4]));

        let inside_outer_ring = Rect::new(square(0, 0), size(columns, rows)).grown(-1);
        for room in &floor.rooms {
            assert!(inside_outer_ring.contains(slot_of(room)));
            let is_neighbour = |other: &&Room| slot_of(other).distance(slot_of(room)) == 1;
            let neighbour_count = floor.rooms.iter().filter(is_neighbour).count();
            assert_eq!(floor.passages_of(room.number).count(), neighbour_count);

            let [_, floor_traps, wall_traps, enemies] = room.debug.unwrap().values.unwrap();
            let has_trap_on = |mount| room.traps.iter().any(|trap| trap.mount == mount);
            assert_eq!(floor_traps > 0, has_trap_on(Mount::Floor));
            assert_eq!(wall_traps > 0, has_trap_on(Mount::Wall));
            assert_eq!(enemies > 0, !room.monsters.is_empty());
        }
    }
}

#[test]
fn a_descent_has_a_board_of_three_by_five_by_default() {
    let dungeon = make(0, in_layout(Layout::Descent));
    assert_eq!(dungeon.floors[0].debug.as_ref().unwrap().grid, [3, 5]);
}

#[test]
fn a_descent_goes_left_right_and_down_from_a_lone_start_to_a_lone_end() {
    const LEFT_RIGHT_OR_DOWN: [Square; 3] = [square(-1, 0), square(1, 0), square(0, 1)];
    for dungeon in dungeons_of_many_sizes(Layout::Descent) {
        let floor = &dungeon.floors[0];
        let board = floor.debug.as_ref().unwrap();
        let [_, rows] = board.grid;
        assert_eq!(rooms_in_row(&dungeon, 0), [1]);
        assert_eq!(rooms_in_row(&dungeon, rows - 1), [dungeon.goal]);
        assert_eq!(floor.passages_of(1).count(), 1);
        assert_eq!(floor.passages_of(dungeon.goal).count(), 1);

        assert_eq!(board.path.first(), Some(&1));
        assert_eq!(board.path.last(), Some(&dungeon.goal));
        for (&from, &to) in board.path.iter().tuple_windows() {
            let step = slot_of(dungeon.room(to).unwrap()) - slot_of(dungeon.room(from).unwrap());
            assert!(LEFT_RIGHT_OR_DOWN.contains(&step));
            assert!(
                floor
                    .passages_of(from)
                    .any(|passage| passage.rooms.contains(&to))
            );
        }
    }
}
