//! Seeded dungeons for the tests of every module.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

use crate::content::{Content, Function};
use crate::generate::{DungeonRequest, generate};
use crate::model::dungeon::{Dungeon, Edit, Layout, RoomNumber};
use crate::model::rules::Grade;
use crate::model::run::{self, Event, Run};
use crate::model::time::Minutes;
use crate::util::geometry::square;
use crate::view::{View, ViewMode};

pub static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| Arc::new(Content::built_in()));

pub fn themes() -> Vec<String> {
    CONTENT.themes.keys().cloned().collect()
}

pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 32,
        ..ProptestConfig::default()
    }
}

pub fn make(seed: impl ToString, request: DungeonRequest) -> Dungeon {
    made(&DungeonRequest {
        seed: Some(seed.to_string()),
        ..request
    })
}

pub fn made(request: &DungeonRequest) -> Dungeon {
    generate(&CONTENT, &request.resolve(&CONTENT).unwrap())
}

pub fn in_theme(theme: &str) -> DungeonRequest {
    DungeonRequest {
        theme: Some(theme.to_owned()),
        ..DungeonRequest::default()
    }
}

pub fn in_layout(layout: Layout) -> DungeonRequest {
    DungeonRequest {
        layout: Some(layout.to_string()),
        ..DungeonRequest::default()
    }
}

/// Any valid request of up to `most_rooms` a floor.
pub fn requests(most_rooms: i64) -> impl Strategy<Value = DungeonRequest> {
    let kinds = (
        prop::sample::select(themes()),
        prop::sample::select(Layout::VARIANTS),
        prop::sample::select(Grade::VARIANTS),
    );
    (
        any::<u32>(),
        3..=most_rooms,
        1..=3_i64,
        1..=20_i64,
        1..=8_i64,
        kinds,
    )
        .prop_map(
            |(seed, rooms, floors, level, size, (theme, layout, difficulty))| DungeonRequest {
                seed: Some(seed.to_string()),
                rooms: Some(rooms),
                floors: Some(floors),
                party_level: Some(level),
                party_size: Some(size),
                theme: Some(theme),
                layout: Some(layout.to_string()),
                difficulty: Some(difficulty),
                ..DungeonRequest::default()
            },
        )
}

/// A dungeon in the middle of play: about half of its rooms and of their parts are revealed, and a quarter of its
/// creatures, doors, traps and treasures are spent.
pub fn half_played(request: &DungeonRequest, salt: u32) -> (Dungeon, Run) {
    let (mut dungeon, mut run) = (made(request), Run::default());
    let coin = |room: RoomNumber, nth: usize| {
        square(room.into(), nth as i32)
            .noise(salt)
            .is_multiple_of(2)
    };
    for room in (1..=dungeon.room_count() as RoomNumber).filter(|&room| room == 1 || coin(room, 0))
    {
        run.record(Event::room_shown(room));
        dungeon.room_mut(room).unwrap().notes =
            format!("A *note* on room {room}.\nÀ suivre.").into();
        for (nth, part) in run::parts(&dungeon, room).iter().enumerate() {
            if coin(room, nth + 1) && !part.is_out_of_reach(&run) {
                run.extend(part.showing());
            }
        }
    }
    let spent = run::spendable(&dungeon)
        .into_iter()
        .enumerate()
        .filter(|&(nth, (room, _))| coin(room, nth) && coin(room, nth + 1));
    run.extend(spent.map(|(_, (room, id))| Event::Marked {
        room,
        id,
        is_spent: true,
    }));
    run.extend([
        Event::Moved(1),
        Event::Waited {
            minutes: Minutes(salt % 2000),
        },
    ]);
    run.extend(CONTENT.missing_earnings(&dungeon, &run));
    (dungeon, run)
}

pub fn gm_view(dungeon: &Dungeon) -> View {
    View::new(&CONTENT, dungeon, ViewMode::Gm)
}

pub fn players_view(dungeon: &Dungeon, run: &Run) -> View {
    View::new(&CONTENT, dungeon, ViewMode::Players(run))
}

/// Gives the edit that undoes it.
pub fn restock(dungeon: &mut Dungeon, room: RoomNumber, function: Option<&Function>) -> Edit {
    crate::edit::restock(
        &CONTENT,
        dungeon,
        dungeon.room(room).unwrap(),
        function,
        None,
    )
    .unwrap()
    .apply(dungeon)
    .unwrap()
}
