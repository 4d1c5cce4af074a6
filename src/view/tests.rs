//! Players see as much of a junction as they have walked, and no more.

use itertools::Itertools;

use crate::model::dungeon::{DoorKind, Dungeon, Floor, Layout, Passage, RoomNumber};
use crate::model::run::{Event, Run};
use crate::testing::{in_layout, make, players_view};
use crate::util::geometry::{Square, Walk};

/// Returns the squares of a passage on the first floor that players see when just these rooms have
/// been revealed.
fn visible_squares(dungeon: &Dungeon, passage: &Passage, rooms: &[RoomNumber]) -> Vec<Square> {
    let run: Run = rooms.iter().copied().map(Event::room_shown).collect();
    let view = players_view(dungeon, &run);
    let squares = view.floors[0].squares();
    squares.filter(|at| passage.squares.contains(at)).collect()
}

/// Returns the passages of a floor that join more than two rooms and have no secret door.
fn junctions_without_secrets(floor: &Floor) -> impl Iterator<Item = &Passage> {
    floor.passages.iter().filter(|passage| {
        let mut doors = floor.doors_on(&passage.squares);
        passage.is_junction() && doors.all(|door| door.kind != DoorKind::Secret)
    })
}

/// Returns the squares of each mouth by which a passage meets a room.
fn mouths_at(floor: &Floor, passage: &Passage, room: RoomNumber) -> Vec<Vec<Square>> {
    let mut ends = floor.ends(passage);
    ends.retain(|(number, _)| *number == room);
    ends.into_iter().map(|(_, mouth)| mouth.outside).collect()
}

/// Returns whether a square of a passage is in one of two mouths, or at most a step off a shortest
/// way between them.
fn is_by_the_way(passage: &Passage, from: &[Square], to: &[Square], at: Square) -> bool {
    /// One step off the way, and one back.
    const LONGEST_DETOUR: i32 = 2;

    if from.contains(&at) || to.contains(&at) {
        return true;
    }
    let there = Walk::new(&passage.squares, from);
    let back = Walk::new(&passage.squares, to);
    let shortest = to.iter().filter_map(|&end| there.steps_to(end)).min();
    let by_this_square = there.steps_to(at).unwrap() + back.steps_to(at).unwrap();
    by_this_square <= shortest.unwrap() + LONGEST_DETOUR
}

#[test]
fn revealing_one_arm_of_a_junction_shows_nothing_of_another() {
    let mut arms_left_dark = 0;
    for (layout, seed) in itertools::iproduct!([Layout::Halls, Layout::Caves], 0..12) {
        let dungeon = make(seed, in_layout(layout));
        let floor = &dungeon.floors[0];
        for junction in junctions_without_secrets(floor) {
            for (&first, &second) in junction.rooms.iter().tuple_combinations() {
                let first_mouths = mouths_at(floor, junction, first);
                let second_mouths = mouths_at(floor, junction, second);
                for at in visible_squares(&dungeon, junction, &[first]) {
                    assert!(first_mouths.iter().any(|mouth| mouth.contains(&at)));
                }

                let visible = visible_squares(&dungeon, junction, &[first, second]);
                for &at in &visible {
                    let mut ways = itertools::iproduct!(&first_mouths, &second_mouths);
                    assert!(
                        ways.any(|(from, to)| is_by_the_way(junction, from, to, at)),
                        "{layout} {seed}: from {first} to {second}"
                    );
                }
                if visible.len() < junction.squares.len() {
                    arms_left_dark += 1;
                }
            }
            let with_every_room = visible_squares(&dungeon, junction, &junction.rooms);
            assert_eq!(with_every_room.len(), junction.squares.len());
        }
    }
    assert!(arms_left_dark > 50);
}
