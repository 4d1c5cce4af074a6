//! The shape of a dungeon: bare rooms, the passages between them, stairs, and what has befallen them since.

mod board;
mod caves;
mod descent;
mod finish;
mod ground;
mod halls;
mod heights;
mod scar;
mod sockets;
mod stairs;
mod survey;
mod warren;

use self::ground::Ground;
use super::context::GeneratorContext;
use super::context::rng::StageRng;
use super::functions::census::Census;
use crate::model::dungeon::{Board, Dungeon, Floor, Layout, RoomNumber, Terrain};

/// A layout may paint itself into a corner, and then starts again.
const ATTEMPTS: usize = 200;

/// What a layout makes. Coordinates may be negative, and the first room is the way in.
struct Plan {
    ground: Ground,
    /// The room that holds the leader or the stairs down.
    end: usize,
    /// Its path holds indices of rooms.
    board: Option<Board>,
}

/// Where a floor lies among the others.
#[derive(Clone, Copy)]
struct Storey {
    is_top: bool,
    is_bottom: bool,
}

/// Each floor of bare rooms, with the number of its end room.
pub fn floors(context: GeneratorContext) -> Vec<(Floor, RoomNumber)> {
    let mut census = Census::new(context);
    let mut plans = Vec::new();
    for index in 0..context.options.floors {
        let storey = Storey {
            is_top: index == 0,
            is_bottom: index + 1 == context.options.floors,
        };
        let rng = &mut context.rng("layout", index.into());
        census.begin_floor();
        let attempt = |_| {
            let mut census = census.clone();
            Some((plan(context, storey, &mut census, rng)?, census))
        };
        let (plan, counted) = (0..ATTEMPTS)
            .find_map(attempt)
            .expect("most attempts succeed");
        plans.push(plan);
        census = counted;
    }
    finish::stack(plans, context.options.rooms)
}

/// An imported map's one floor, with rules for its terrain.
pub fn adopt(context: GeneratorContext, bare: &Dungeon) -> (Floor, RoomNumber) {
    let mut floor = bare.floors[0].clone();
    for terrain in &mut floor.terrain {
        *terrain = Terrain {
            toward: terrain.toward,
            ..context.terrain(terrain.kind, terrain.squares.clone())
        };
    }
    (floor, bare.goal)
}

fn plan<'a>(
    context: GeneratorContext<'a>,
    storey: Storey,
    census: &mut Census<'a>,
    rng: &mut StageRng,
) -> Option<Plan> {
    let (content, rooms) = (context.content, context.options.rooms.into());
    let mut plan = match context.options.layout {
        Layout::Halls => halls::plan(context, storey, census, rng)?,
        Layout::Warren => warren::plan(content, rooms, rng)?,
        Layout::Descent => descent::plan(content, rooms, storey, rng)?,
        Layout::Caves => caves::plan(rooms, storey, rng)?,
    };
    stairs::add_spirals(&mut plan, storey, rng)?;
    scar::add(context, &mut plan, rng);
    if storey.is_top && !context.options.layout.traits().is_slotted {
        stairs::add_second_way_in(&mut plan, rng);
    }
    heights::add(context, &mut plan, rng);
    Some(plan)
}
