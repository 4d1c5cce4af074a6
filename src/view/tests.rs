use itertools::Itertools;

use crate::model::dungeon::{DoorKind, Dungeon, Layout, Passage};
use crate::model::run::{Event, Run};
use crate::testing::{in_layout, make, players_view};
use crate::util::geometry::{Square, Walk};

fn shown_of(dungeon: &Dungeon, passage: &Passage, rooms: &[u16]) -> Vec<Square> {
    let view = players_view(
        dungeon,
        &Run::from_iter(rooms.iter().copied().map(Event::room_shown)),
    );
    view.floors[0]
        .squares()
        .filter(|at| passage.squares.contains(at))
        .collect()
}

#[test]
fn revealing_one_arm_of_a_junction_shows_nothing_of_another() {
    let mut arms_left_dark = 0;
    for (layout, seed) in itertools::iproduct!([Layout::Halls, Layout::Caves], 0..12) {
        let dungeon = make(seed, in_layout(layout));
        let floor = &dungeon.floors[0];
        let is_plain = |way: &&Passage| {
            floor
                .doors_on(&way.squares)
                .all(|door| door.kind != DoorKind::Secret)
        };
        for junction in floor
            .passages
            .iter()
            .filter(|passage| passage.is_junction())
            .filter(is_plain)
        {
            let ends = floor.ends(junction);
            let mouths = |room: u16| {
                ends.iter()
                    .filter(move |end| end.0 == room)
                    .map(|end| &end.1.outside)
            };
            for (&a, &b) in junction.rooms.iter().tuple_combinations() {
                assert!(
                    shown_of(&dungeon, junction, &[a])
                        .iter()
                        .all(|at| mouths(a).any(|mouth| mouth.contains(at)))
                );
                // One step off the way, and one back.
                let is_by_the_way = |at: Square| {
                    itertools::iproduct!(mouths(a), mouths(b)).any(|(from, to)| {
                        let [there, back] =
                            [from, to].map(|start| Walk::new(&junction.squares, start));
                        let length = to
                            .iter()
                            .filter_map(|&end| there.steps_to(end))
                            .min()
                            .unwrap();
                        from.contains(&at)
                            || to.contains(&at)
                            || there.steps_to(at).unwrap() + back.steps_to(at).unwrap()
                                <= length + 2
                    })
                };
                let shown = shown_of(&dungeon, junction, &[a, b]);
                assert!(
                    shown.iter().all(|&at| is_by_the_way(at)),
                    "{layout} {seed}: from {a} to {b}"
                );
                arms_left_dark += usize::from(shown.len() < junction.squares.len());
            }
            assert_eq!(
                shown_of(&dungeon, junction, &junction.rooms).len(),
                junction.squares.len()
            );
        }
    }
    assert!(arms_left_dark > 50);
}
