//! Digs the shape of a dungeon: its bare rooms, the passages between them, its stairs and terrain.
//!
//! Each of the four layouts digs a [`FloorPlan`] out of the [`Ground`]. Stairs and terrain are then
//! added in the same way for all, and `assemble` turns the plans into the dungeon's floors.

mod assemble;
mod board;
mod caves;
mod descent;
mod dig_sites;
mod ground;
mod halls;
mod heights;
mod natural_feature;
mod pose;
mod set_piece_rooms;
mod stairs;
mod survey;
mod warren;

use self::ground::Ground;
use super::context::GeneratorContext;
use super::context::rng::StageRng;
use super::functions::census::Census;
use super::set_pieces::Commission;
use crate::model::dungeon::{Dungeon, Floor, Layout, RoomNumber, SlotBoard, Terrain};
use crate::util::geometry::{Direction, Size};

/// A layout may leave itself no space to go on, and then starts again, up to this many times.
const MOST_ATTEMPTS: usize = 200;
/// For this many attempts, a floor is also dug again if a set piece lacks the ways in that it wants.
const ATTEMPTS_FOR_WAYS_IN: usize = 16;
/// A floor with fewer rooms than this seldom has space for those ways, and does without.
const LEAST_ROOMS_FOR_WAYS_IN: u16 = 7;
/// After this many attempts a board is dug without its set pieces, which are then fitted into it.
const ATTEMPTS_WITH_SET_PIECES_IN_SLOTS: usize = 60;

/// A floor whose rooms are numbered but still empty, and have no doors yet.
pub struct BareFloor {
    pub floor: Floor,
    /// The room that holds the stairs down, or on the last floor the leader.
    pub end_room: RoomNumber,
}

/// One floor while it is being dug. Its coordinates may be negative, and its rooms are known by
/// their indices in the ground, in which room 0 is the way in.
struct FloorPlan {
    ground: Ground,
    /// The room that holds the stairs down, or on the last floor the leader.
    end_room: usize,
    /// The board of slots, for a layout that has one. Its path holds indices of rooms.
    board: Option<SlotBoard>,
}

/// Where a floor lies among the others. The only floor of a dungeon is both top and bottom.
#[derive(Clone, Copy)]
struct Storey {
    is_top: bool,
    is_bottom: bool,
}

/// Digs every floor of a dungeon in the layout that its options name, with as many of its set pieces as
/// that can build, and returns the floors from the top down. Each `attempt` digs others.
pub fn dig_floors<'a>(
    context: GeneratorContext<'a>,
    commissions: &'a [Commission<'a>],
    attempt: u32,
) -> Vec<BareFloor> {
    let floor_count = context.options.floors;
    let is_other_room = |one: &&Commission| !one.is_goal() && one.floor_index.is_some();
    let mut census = Census::new(context, commissions.iter().filter(is_other_room).count());
    let mut plans = Vec::new();
    for index in 0..floor_count {
        let storey = Storey {
            is_top: index == 0,
            is_bottom: index + 1 == floor_count,
        };
        let rng = &mut StageRng::new(context.seed, "layout", index.into(), attempt);
        census.begin_floor();
        let on_floor: Vec<&Commission> = commissions
            .iter()
            .filter(|commission| commission.floor_index == Some(index.into()))
            .collect();
        plans.push(plan_floor(context, storey, &on_floor, &mut census, rng));
    }
    assemble::stack_floors(plans, context.options.rooms)
}

/// Digs a floor that is one room of about `room_size`, with steps that lead into it from outside. It is a
/// cave if the layout is, and otherwise is built in the theme's way.
pub fn dig_single_room(context: GeneratorContext, room_size: Size, rng: &mut StageRng) -> Floor {
    let inward = *rng.pick(&Direction::ALL);
    let mut ground = Ground::for_rooms(1);
    if context.options.layout.traits().is_natural {
        caves::dig_single_cave(&mut ground, room_size, inward, rng);
    } else {
        halls::dig_single_hall(context, &mut ground, room_size, inward);
    }
    heights::add_ledge_to_single_room(context, &mut ground, inward, rng);
    let plan = FloorPlan {
        ground,
        end_room: 0,
        board: None,
    };
    assemble::stack_floors(vec![plan], 1).remove(0).floor
}

/// Returns the one floor of an imported map, which takes the place of a layout. Its terrain gets
/// the names and rules that generated terrain has.
pub fn adopt_imported_floor(context: GeneratorContext, imported: &Dungeon) -> BareFloor {
    let mut floor = imported.floors[0].clone();
    for terrain in &mut floor.terrain {
        *terrain = Terrain {
            toward: terrain.toward,
            ..context.terrain(terrain.kind, terrain.squares.clone())
        };
    }
    BareFloor {
        floor,
        end_room: imported.goal,
    }
}

/// Returns a plan for one floor, with its stairs and terrain, starting again as often as the layout
/// fails. Only the functions of the attempt that succeeds are counted in the `census`.
fn plan_floor<'a>(
    context: GeneratorContext<'a>,
    storey: Storey,
    mut commissions: &[&'a Commission<'a>],
    census: &mut Census<'a>,
    rng: &mut StageRng,
) -> FloorPlan {
    let is_slotted = context.options.layout.traits().is_slotted;
    let has_rooms_for_ways = context.options.rooms >= LEAST_ROOMS_FOR_WAYS_IN;
    for attempt in 0..MOST_ATTEMPTS {
        if is_slotted && attempt == ATTEMPTS_WITH_SET_PIECES_IN_SLOTS {
            commissions = &[];
        }
        let mut trial_census = census.clone();
        let Some(mut plan) = dig_rooms(context, storey, commissions, &mut trial_census, rng) else {
            continue;
        };
        // A board has strict rules about which rooms are joined.
        let has_ways_in = is_slotted || add_ways_in(&mut plan, commissions);
        if !has_ways_in && has_rooms_for_ways && attempt < ATTEMPTS_FOR_WAYS_IN {
            continue;
        }
        if add_stairs_and_terrain(context, storey, commissions, &mut plan, rng).is_some() {
            *census = trial_census;
            return plan;
        }
    }
    unreachable!("most attempts at a layout succeed")
}

/// Makes one attempt at the rooms and passages of a floor. Returns `None` if they do not fit.
fn dig_rooms<'a>(
    context: GeneratorContext<'a>,
    storey: Storey,
    commissions: &[&'a Commission<'a>],
    census: &mut Census<'a>,
    rng: &mut StageRng,
) -> Option<FloorPlan> {
    match context.options.layout {
        Layout::Halls => halls::plan(context, storey, commissions, census, rng),
        Layout::Warren => warren::plan(context, commissions, rng),
        Layout::Descent => descent::plan(context, storey, commissions, rng),
        Layout::Caves => caves::plan(context, storey, commissions, rng),
    }
}

/// Digs the further ways into a heist's vault, or the long way to a race's finish. Returns whether all
/// of them could be dug.
fn add_ways_in(plan: &mut FloorPlan, commissions: &[&Commission]) -> bool {
    let ground = &mut plan.ground;
    let mut has_all = true;
    for commission in commissions {
        let Some(room) = ground.set_piece_room(&commission.order.id) else {
            continue;
        };
        has_all &= if commission.is_finish() {
            halls::add_long_way(ground, room, plan.end_room)
        } else {
            halls::add_ways_into(ground, room, commission.ways_in)
        };
    }
    has_all
}

/// Adds a floor's stairs, its scar and its changes of height. Returns `None` if the stairs do not fit.
fn add_stairs_and_terrain(
    context: GeneratorContext,
    storey: Storey,
    commissions: &[&Commission],
    plan: &mut FloorPlan,
    rng: &mut StageRng,
) -> Option<()> {
    stairs::add_spiral_stairs(plan, storey, rng)?;
    natural_feature::add(context, plan, rng);
    if storey.is_top && !context.options.layout.traits().is_slotted {
        let finish = commissions.iter().find(|commission| commission.is_finish());
        let finish_room = finish.and_then(|finish| plan.ground.set_piece_room(&finish.order.id));
        stairs::add_second_way_in(plan, finish_room, rng);
    }
    heights::add_steps(context, &mut plan.ground, rng);
    heights::add_ledges(context, plan, rng);
    Some(())
}
