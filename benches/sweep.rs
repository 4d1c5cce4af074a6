//! Checks every rule on many seeds of every layout: `cargo bench --bench sweep [-- SEEDS LAYOUT...]`.
#![allow(dead_code, unused_imports, reason = "the core is included whole, and the renderer is not used")]

include!("core.rs");

use std::process::ExitCode;
use std::time::{Duration, Instant};

use strum::VariantArray;

use crate::dungeon::{Difficulty, Layout, Theme};
use crate::generate::{Request, rules};

/// Mostly the usual twelve rooms; one seed in ten has 3 to 32, and one in a thousand up to 120.
fn request(layout: Layout, seed: i64) -> Request {
    let roll = |salt: u32, sides: u32| geometry::square(seed as i32, 0).noise(salt) % sides;
    let rooms = [(1000, 118), (10, 30)]
        .into_iter()
        .find(|(every, _)| seed % every == 0)
        .map(|(_, sides)| 3 + i64::from(roll(0, sides)));
    Request {
        rooms,
        floors: Some(if roll(1, 20) == 0 { 2 } else { 1 }),
        theme: Some(Theme::VARIANTS[roll(2, 6) as usize]),
        difficulty: Some(Difficulty::VARIANTS[roll(3, 3) as usize]),
        party_level: Some(1 + i64::from(roll(4, 20))),
        party_size: Some(1 + i64::from(roll(5, 8))),
        seed: Some(format!("sweep-{seed}")),
        ..testing::in_layout(layout)
    }
}

fn main() -> ExitCode {
    let seeds: i64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(100_000);
    let mut sound = true;
    let named: Vec<Layout> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    for &layout in if named.is_empty() { Layout::VARIANTS } else { &named } {
        let (mut broken, mut slowest) = (0, Duration::ZERO);
        for request in (0..seeds).map(|seed| request(layout, seed)) {
            let started = Instant::now();
            let dungeon = std::panic::catch_unwind(|| generate::generate(&request.resolve().unwrap()));
            slowest = slowest.max(started.elapsed());
            if let Err(rule) = dungeon
                .map_err(|_| "a panic".to_owned())
                .and_then(|made| rules::check(&made).and(rules::check_functions(&made)))
            {
                broken += 1;
                println!("{rule}: {request:?}");
            }
        }
        println!("{layout}: {broken} of {seeds} dungeons break a rule or panic; the slowest took {slowest:.0?}");
        sound &= broken == 0;
    }
    if sound { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
