//! Checks every rule on many seeds of every layout. `docs/performance.md` says how to run it.

use std::time::{Duration, Instant};

use strum::VariantArray;

use super::soundness;
use crate::generate::DungeonRequest;
use crate::model::dungeon::Layout;
use crate::model::rules::Grade;
use crate::testing::{in_layout, made, themes};
use crate::util::geometry::square;

/// Mostly the usual twelve rooms; one seed in ten has 3 to 32, and one in a thousand up to 120.
fn request(layout: Layout, seed: i32) -> DungeonRequest {
    let roll = |salt: u32, sides: usize| square(seed, 0).noise(salt) as usize % sides;
    let rooms = match seed {
        _ if seed % 1000 == 0 => Some(3 + roll(0, 118) as i64),
        _ if seed % 10 == 0 => Some(3 + roll(0, 30) as i64),
        _ => None,
    };
    let mut themes = themes();
    DungeonRequest {
        rooms,
        floors: Some(if roll(1, 20) == 0 { 2 } else { 1 }),
        theme: Some(themes.swap_remove(roll(2, themes.len()))),
        difficulty: Some(Grade::VARIANTS[roll(3, 3)]),
        party_level: Some(1 + roll(4, 20) as i64),
        party_size: Some(1 + roll(5, 8) as i64),
        seed: Some(format!("sweep-{seed}")),
        ..in_layout(layout)
    }
}

fn sweep(layout: Layout) {
    let seeds: i32 = std::env::var("SEEDS").map_or(100_000, |seeds| seeds.parse().unwrap());
    let (mut broken, mut slowest) = (0, Duration::ZERO);
    for request in (0..seeds).map(|seed| request(layout, seed)) {
        let started = Instant::now();
        let dungeon = std::panic::catch_unwind(|| made(&request)).map_err(|_| "a panic".to_owned());
        slowest = slowest.max(started.elapsed());
        if let Err(rule) = dungeon.and_then(|made| {
            soundness::check(&made)
                .and(soundness::check_functions(&made))
                .and(soundness::check_story(&made))
        }) {
            broken += 1;
            println!("{rule}: {request:?}");
        }
    }
    println!(
        "{layout}: {broken} of {seeds} dungeons break a rule or panic; the slowest took {slowest:.0?}"
    );
    assert_eq!(broken, 0);
}

macro_rules! sweeps {
    ($($name:ident: $layout:expr),+) => {$(
        #[test]
        #[ignore = "takes minutes"]
        fn $name() {
            sweep($layout);
        }
    )+};
}
sweeps!(halls: Layout::Halls, caves: Layout::Caves, warren: Layout::Warren, descent: Layout::Descent);
