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
mod stairs;
mod survey;
mod warren;

use self::ground::Ground;
use super::context::GeneratorContext;
use super::context::rng::StageRng;
use super::functions::census::Census;
use crate::model::dungeon::{Dungeon, Floor, Layout, RoomNumber, SlotBoard, Terrain};
use crate::util::geometry::{Direction, Size};

/// A layout may leave itself no space to go on, and then starts again, up to this many times.
const MOST_ATTEMPTS: usize = 200;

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

/// Digs every floor of a dungeon in the layout that its options name, and returns them from the
/// top down.
pub fn dig_floors(context: GeneratorContext) -> Vec<BareFloor> {
    let floor_count = context.options.floors;
    let mut census = Census::new(context);
    let mut plans = Vec::new();
    for index in 0..floor_count {
        let storey = Storey {
            is_top: index == 0,
            is_bottom: index + 1 == floor_count,
        };
        let rng = &mut context.rng("layout", index.into());
        census.begin_floor();
        plans.push(plan_floor(context, storey, &mut census, rng));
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

/// Returns a plan for one floor, starting again as often as the layout fails. Only the functions of
/// the attempt that succeeds are counted in the `census`.
fn plan_floor<'a>(
    context: GeneratorContext<'a>,
    storey: Storey,
    census: &mut Census<'a>,
    rng: &mut StageRng,
) -> FloorPlan {
    for _ in 0..MOST_ATTEMPTS {
        let mut trial_census = census.clone();
        if let Some(plan) = try_plan_floor(context, storey, &mut trial_census, rng) {
            *census = trial_census;
            return plan;
        }
    }
    unreachable!("most attempts at a layout succeed")
}

/// Makes one attempt at a floor, with its stairs and terrain. Returns `None` if the rooms or the
/// stairs do not fit.
fn try_plan_floor<'a>(
    context: GeneratorContext<'a>,
    storey: Storey,
    census: &mut Census<'a>,
    rng: &mut StageRng,
) -> Option<FloorPlan> {
    let layout = context.options.layout;
    let room_count = usize::from(context.options.rooms);
    let mut plan = match layout {
        Layout::Halls => halls::plan(context, storey, census, rng)?,
        Layout::Warren => warren::plan(context.content, room_count, rng)?,
        Layout::Descent => descent::plan(context.content, room_count, storey, rng)?,
        Layout::Caves => caves::plan(room_count, storey, rng)?,
    };
    stairs::add_spiral_stairs(&mut plan, storey, rng)?;
    natural_feature::add(context, &mut plan, rng);
    if storey.is_top && !layout.traits().is_slotted {
        stairs::add_second_way_in(&mut plan, rng);
    }
    heights::add_steps(context, &mut plan.ground, rng);
    heights::add_ledges(context, &mut plan, rng);
    Some(plan)
}
