//! Seeded dungeons for the tests of every module.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

use crate::dungeon::{Difficulty, Dungeon, Layout, Theme};
use crate::generate::{Request, generate};

pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 32,
        ..ProptestConfig::default()
    }
}

pub fn make(seed: impl ToString, request: Request) -> Dungeon {
    generate(&Request { seed: Some(seed.to_string()), ..request }.resolve().unwrap())
}

pub fn in_layout(layout: Layout) -> Request {
    Request { layout: Some(layout), ..Request::default() }
}

/// Any valid request of up to `most_rooms` a floor.
pub fn requests(most_rooms: i64) -> impl Strategy<Value = Request> {
    let kinds = (
        prop::sample::select(Theme::VARIANTS),
        prop::sample::select(Layout::VARIANTS),
        prop::sample::select(Difficulty::VARIANTS),
    );
    (any::<u32>(), 3..=most_rooms, 1..=3_i64, 1..=20_i64, 1..=8_i64, kinds).prop_map(
        |(seed, rooms, floors, level, size, (theme, layout, difficulty))| Request {
            seed: Some(seed.to_string()),
            rooms: Some(rooms),
            floors: Some(floors),
            party_level: Some(level),
            party_size: Some(size),
            theme: Some(theme),
            layout: Some(layout),
            difficulty: Some(difficulty),
            ..Request::default()
        },
    )
}

/// A dungeon in the middle of play: about half of its rooms and of their parts are revealed.
pub fn half_played(request: &Request, salt: u32) -> Dungeon {
    let mut dungeon = generate(&request.resolve().unwrap());
    let coin = |room: u16, nth: usize| crate::geometry::square(room.into(), nth as i32).noise(salt).is_multiple_of(2);
    for room in (1..=dungeon.room_count() as u16).filter(|&room| room == 1 || coin(room, 0)) {
        dungeon.play.revealed_rooms.insert(room);
        dungeon.play.notes.insert(room, format!("A *note* on room {room}.\nÀ suivre."));
        for (nth, part) in dungeon.parts(room).iter().enumerate() {
            if coin(room, nth + 1) && !dungeon.play.hides_way_to(part) {
                dungeon.play.show(part);
            }
        }
    }
    dungeon
}
