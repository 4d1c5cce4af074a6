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

/// The built-in content, shared so that all the tests together parse each file once.
pub static CONTENT: LazyLock<Arc<Content>> = LazyLock::new(|| Arc::new(Content::built_in()));

/// Returns the id of every built-in theme.
pub fn themes() -> Vec<String> {
    CONTENT.themes.keys().cloned().collect()
}

/// Returns the settings for a property test of so many cases. Its seed is fixed, so that it tries
/// the same cases on every run.
pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 32,
        ..ProptestConfig::default()
    }
}

/// Generates the dungeon for a request, with `seed` in place of the request's own.
pub fn make(seed: impl ToString, request: DungeonRequest) -> Dungeon {
    made(&DungeonRequest {
        seed: Some(seed.to_string()),
        ..request
    })
}

/// Generates the dungeon for a request that has its seed already. It panics if the request is
/// invalid.
pub fn made(request: &DungeonRequest) -> Dungeon {
    generate(&CONTENT, &request.resolve(&CONTENT).unwrap())
}

/// Returns a request with this theme, and every other option at its default.
pub fn in_theme(theme: &str) -> DungeonRequest {
    DungeonRequest {
        theme: Some(theme.to_owned()),
        ..DungeonRequest::default()
    }
}

/// Returns a request with this layout, and every other option at its default.
pub fn in_layout(layout: Layout) -> DungeonRequest {
    DungeonRequest {
        layout: Some(layout.to_string()),
        ..DungeonRequest::default()
    }
}

prop_compose! {
    /// Returns a strategy that gives any valid request with up to `most_rooms` on each floor.
    pub fn requests(most_rooms: i64)(
        seed in any::<u32>(),
        rooms in 3..=most_rooms,
        floors in 1..=3_i64,
        party_level in 1..=20_i64,
        party_size in 1..=8_i64,
        theme in prop::sample::select(themes()),
        layout in prop::sample::select(Layout::VARIANTS),
        difficulty in prop::sample::select(Grade::VARIANTS),
    ) -> DungeonRequest {
        DungeonRequest {
            seed: Some(seed.to_string()),
            rooms: Some(rooms),
            floors: Some(floors),
            party_level: Some(party_level),
            party_size: Some(party_size),
            theme: Some(theme),
            layout: Some(layout.to_string()),
            difficulty: Some(difficulty),
            ..DungeonRequest::default()
        }
    }
}

/// Returns a dungeon of two floors with four rooms each, and a run that has explored half of it.
pub fn small_dungeon() -> (Dungeon, Run) {
    let request = DungeonRequest {
        seed: Some("small".into()),
        rooms: Some(4),
        floors: Some(2),
        ..DungeonRequest::default()
    };
    half_played(&request, 1)
}

/// Returns a dungeon and a run in the middle of play. About half of the rooms and of their parts
/// are revealed, and a quarter of the creatures, doors, traps and treasures are spent. `salt`
/// decides which.
pub fn half_played(request: &DungeonRequest, salt: u32) -> (Dungeon, Run) {
    let mut dungeon = made(request);
    let mut run = Run::default();
    for room in 1..=dungeon.room_count() as RoomNumber {
        if room != 1 && !toss_coin(salt, room, 0) {
            continue;
        }
        run.record(Event::room_shown(room));
        let notes = format!("A *note* on room {room}.\nÀ suivre.");
        dungeon.room_mut(room).unwrap().notes = notes.into();
        for (index, part) in run::parts(&dungeon, room).iter().enumerate() {
            if toss_coin(salt, room, index + 1) && !part.is_out_of_reach(&run) {
                run.extend(part.reveal_events());
            }
        }
    }
    for (index, (room, id)) in run::spendable(&dungeon).into_iter().enumerate() {
        if toss_coin(salt, room, index) && toss_coin(salt, room, index + 1) {
            run.record(Event::Marked {
                room,
                id,
                is_spent: true,
            });
        }
    }
    run.record(Event::Moved(1));
    let minutes = Minutes(salt % 2000);
    run.record(Event::Waited { minutes });
    run.extend(CONTENT.missing_earnings(&dungeon, &run));
    (dungeon, run)
}

/// Returns true for about half of all arguments, and always the same for the same ones.
fn toss_coin(salt: u32, room: RoomNumber, index: usize) -> bool {
    let noise = square(room.into(), index as i32).noise(salt);
    noise.is_multiple_of(2)
}

/// Returns the GM's view of a dungeon that nobody has played.
pub fn gm_view(dungeon: &Dungeon) -> View {
    View::new(&CONTENT, dungeon, ViewMode::Gm)
}

/// Returns what the players of a run can see of a dungeon.
pub fn players_view(dungeon: &Dungeon, run: &Run) -> View {
    View::new(&CONTENT, dungeon, ViewMode::Players(run))
}

/// Restocks a room, with a new function if one is given, and returns the edit that undoes it.
pub fn restock(dungeon: &mut Dungeon, room: RoomNumber, function: Option<&Function>) -> Edit {
    let room = dungeon.room(room).unwrap();
    let edit = crate::edit::restock(&CONTENT, dungeon, room, function, None).unwrap();
    edit.apply(dungeon).unwrap()
}
