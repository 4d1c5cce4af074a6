//! Adds what water has left in the larger caves: pillars of rock, and pools.

use crate::generate::context::rng::StageRng;
use crate::generate::layout::ground::Ground;
use crate::util::geometry::{Grid, Rect, Size, Square, size};

/// A cave with fewer squares than this gets neither a pillar nor a pool.
const LEAST_CAVE_AREA: usize = 58;
const PILLAR_SIZE: Size = size(2, 2);
/// The percentage of caves that get a pillar, among those that have space for one.
const PILLAR_CHANCE: u32 = 60;
/// The percentage of the other large caves that get a pool.
const POOL_CHANCE: u32 = 60;
/// A pool covers at most one in this many of its cave's squares.
const SQUARES_PER_POOL_SQUARE: usize = 5;
/// A pool stays more than this many squares from every way out of its cave.
const DRY_SQUARES_BY_DOORWAY: i32 = 2;
/// A pool with fewer squares than this would look like a mistake, and is left out.
const LEAST_POOL_AREA: usize = 6;

/// By chance, gives a large cave either a pillar of rock or a pool of water.
pub fn add_pillar_or_pool(ground: &mut Ground, room: usize, rng: &mut StageRng) {
    if ground.chambers[room].area() < LEAST_CAVE_AREA {
        return;
    }
    if let Some(pillar) = choose_pillar(ground, room, rng)
        && rng.percent(PILLAR_CHANCE)
    {
        ground.fill_in(pillar.squares());
    } else if rng.percent(POOL_CHANCE) {
        ground.chambers[room].room.water = pool_squares(ground, room);
    }
}

/// Draws a place for a pillar that has floor all round it, or returns `None` if the cave has no such
/// place. It is much likelier far from the cave's middle, which is left for furniture.
fn choose_pillar(ground: &Ground, room: usize, rng: &mut StageRng) -> Option<Rect> {
    let middle = ground.body(room).twice_centre();
    let mut candidates = Vec::new();
    for &at in &ground.chambers[room].room.squares {
        let pillar = Rect::new(at, PILLAR_SIZE);
        let is_clear = |near| ground.is_in_room(near, room) && !ground.is_taken(near);
        if pillar.grown(1).squares().all(is_clear) {
            let from_middle = pillar.twice_centre().distance(middle);
            candidates.push((pillar, from_middle.pow(3) as u32));
        }
    }
    rng.weighted(candidates)
}

/// Returns the squares for a pool, which spreads from the part of a cave that is furthest from its
/// ways out. Returns none if there is too little floor away from those.
fn pool_squares(ground: &Ground, room: usize) -> Vec<Square> {
    let chamber = &ground.chambers[room];
    let mut doorways = ground.doorways_of(room);
    let steps = ground
        .stairs
        .iter()
        .flat_map(|stairs| stairs.rect().squares());
    doorways.extend(steps.filter(|&at| ground.is_in_room(at, room)));
    let distance_to_doorway =
        |at: &Square| doorways.iter().map(|doorway| doorway.distance(*at)).min();

    let mut floodable = chamber.room.squares.clone();
    floodable.retain(|at| {
        distance_to_doorway(at).is_some_and(|distance| distance > DRY_SQUARES_BY_DOORWAY)
    });
    let source = floodable.iter().copied().max_by_key(distance_to_doorway);
    let mut pool = Grid::of(&floodable).drain_from(source);
    if pool.len() < LEAST_POOL_AREA {
        return Vec::new();
    }
    pool.truncate(chamber.area() / SQUARES_PER_POOL_SQUARE);
    pool
}
