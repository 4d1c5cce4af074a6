//! Tests how stories are chosen, and where their parts are put.

use itertools::Itertools;
use strum::VariantArray;

use crate::generate::DungeonRequest;
use crate::model::dungeon::{Floor, Layout, Passage, Tone};
use crate::testing::{CONTENT, in_layout, in_theme, make};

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
        let dungeon = make(seed, in_layout(Layout::Caves));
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
                !(rooms.contains(&1) && rooms.contains(&prize_room)),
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
