//! What water has left in the larger chambers.

use crate::generate::context::rng::StageRng;
use crate::generate::layout::ground::{Cell, Ground};
use crate::util::geometry::{Grid, Rect, Square, size};

const LEAST_AREA: usize = 58;
const PILLAR_CHANCE: u32 = 60;
const POOL_CHANCE: u32 = 60;
/// A pool fills up to one square in so many, and keeps this far from the ways out.
const POOL_SHARE: usize = 5;
const POOL_MARGIN: i32 = 2;
/// A puddle of fewer squares would look like a mistake.
const LEAST_POOL: usize = 6;

pub fn add_pillar_or_pool(ground: &mut Ground, room: usize, rng: &mut StageRng) {
    let squares = ground.chambers[room].room.squares.clone();
    if squares.len() < LEAST_AREA {
        return;
    }
    let pillars = squares.iter().map(|&at| Rect::new(at, size(2, 2)));
    let standing_free = pillars.filter(|pillar| {
        pillar
            .grown(1)
            .squares()
            .all(|at| ground.room_at(at) == Some(room))
    });
    // Off the middle, which is left for furniture.
    let middle = ground.body(room).twice_centre();
    let pillar = rng.weighted(
        standing_free.map(|pillar| (pillar, pillar.twice_centre().distance(middle).pow(3) as u32)),
    );
    match pillar {
        Some(pillar) if rng.percent(PILLAR_CHANCE) => {
            ground.fill(&Vec::from_iter(pillar.squares()))
        }
        _ if rng.percent(POOL_CHANCE) => ground.chambers[room].room.water = pool(ground, &squares),
        _ => {}
    }
}

/// Water gathers in the part of a chamber that is farthest from its passages.
fn pool(ground: &Ground, squares: &[Square]) -> Vec<Square> {
    let ways: Vec<Square> = squares
        .iter()
        .flat_map(|at| at.neighbours())
        .filter(|&at| ground.cell(at) == Cell::Way)
        .collect();
    let seclusion = |at: &Square| ways.iter().map(|way| way.distance(*at)).min();
    let quiet: Vec<Square> = squares
        .iter()
        .copied()
        .filter(|at| seclusion(at) > Some(POOL_MARGIN))
        .collect();
    let mut water = Grid::of(&quiet).drain_from(quiet.iter().copied().max_by_key(seclusion));
    water.truncate(if water.len() < LEAST_POOL {
        0
    } else {
        squares.len() / POOL_SHARE
    });
    water
}
