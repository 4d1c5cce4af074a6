//! Fits a set piece into a room that was not built for it, as on an imported map. The room keeps its
//! shape, and gets the props and terrain that the stock promises.

use std::cmp::Reverse;

use super::{Commission, terrain_for};
use crate::content::{Function, GroundKind};
use crate::generate::context::GeneratorContext;
use crate::generate::furnish::{self, Furnisher};
use crate::model::dungeon::{DoorKind, Dungeon, Floor, Furniture, Room, RoomNumber};
use crate::util::geometry::{Grid, Square};

/// No more rooms than this are tried for one set piece. They are the largest that are eligible.
const MOST_ROOMS_TRIED: usize = 6;

/// What one room would get if a set piece were fitted into it.
struct Fitting {
    room: RoomNumber,
    props: Vec<Furniture>,
    patches: Vec<Patch>,
    /// The number of promised props and kinds of terrain for which the room has no space.
    missing_count: usize,
}

/// Some squares of one kind of terrain.
struct Patch {
    kind: GroundKind,
    squares: Vec<Square>,
}

/// Gives a room to each of the `commissions` that the layout has not built, and then records the
/// room of every one in the dungeon's story, in the same order.
pub fn fit_the_rest(context: GeneratorContext, dungeon: &mut Dungeon, commissions: &[Commission]) {
    let mut numbers = Vec::new();
    for commission in commissions {
        if commission.room_in(dungeon).is_none() {
            let candidates = candidate_rooms(dungeon, commission);
            let fittings = candidates
                .into_iter()
                .map(|room| try_fitting(context, dungeon, room, commission));
            if let Some(best) = fittings.min_by_key(|fitting| fitting.missing_count) {
                apply(context, dungeon, commission, best);
            }
        }
        numbers.push(commission.room_in(dungeon).unwrap_or(dungeon.goal));
    }
    dungeon.story.get_or_insert_default().set_pieces = numbers;
}

/// Returns the rooms that a set piece could be fitted into, largest first. The entrance, and a room
/// that lies behind the leader or a secret door, is offered only if there is no other.
fn candidate_rooms<'d>(dungeon: &'d Dungeon, commission: &Commission) -> Vec<&'d Room> {
    if commission.is_goal() {
        return Vec::from_iter(dungeon.room(dungeon.goal));
    }
    let is_spare = |room: &&Room| room.set_piece.is_none() && room.number != dungeon.goal;
    let mut rooms = Vec::new();
    for floor in &dungeon.floors {
        let is_reached = squares_before_goal(floor, dungeon.goal);
        for room in floor.rooms.iter().filter(is_spare) {
            if room.number != 1 && room.squares.iter().any(|&at| is_reached.get(at)) {
                rooms.push(room);
            }
        }
    }
    if rooms.is_empty() {
        rooms.extend(dungeon.rooms().find(is_spare));
    }
    rooms.sort_by_key(|room| Reverse(room.squares.len()));
    rooms.truncate(MOST_ROOMS_TRIED);
    rooms
}

/// Returns the squares of a floor that can be walked to without entering the `goal` or passing a
/// secret door.
fn squares_before_goal(floor: &Floor, goal: RoomNumber) -> Grid<bool> {
    let mut squares: Vec<Square> = Vec::new();
    for room in floor.rooms.iter().filter(|room| room.number != goal) {
        squares.extend(&room.squares);
    }
    for passage in &floor.passages {
        squares.extend(&passage.squares);
    }
    let mut walkable = Grid::of(&squares);
    for door in &floor.doors {
        if door.kind == DoorKind::Secret {
            walkable.set(door.at, false);
        }
    }
    Grid::of(&walkable.drain_from([floor.entrance]))
}

/// Works out where a set piece's promised props and terrain would go in a room, without changing it.
fn try_fitting(
    context: GeneratorContext,
    dungeon: &Dungeon,
    room: &Room,
    commission: &Commission,
) -> Fitting {
    let stock = commission.stock;
    let is_great_room = context.theme.required.first() == Some(&room.function);
    let function = context
        .theme
        .function(&room.function)
        .filter(|_| !is_great_room);
    let function = function.unwrap_or(Function::set_piece());
    let furnisher = Furnisher::for_room(context, dungeon, room);

    let mut missing_count = 0;
    let (props, patches) = furnish::build_in(furnisher, function, |furnisher| {
        let mut centrepiece = None;
        for kind in &stock.promises {
            match furnish::add_prop(furnisher, kind) {
                Some(at) => centrepiece = centrepiece.or(Some(at)),
                None => missing_count += 1,
            }
        }
        let mut patches = Vec::new();
        for kind in stock.promised_ground() {
            match furnish::claim_patch(furnisher, centrepiece) {
                Some(rect) => patches.push(Patch {
                    kind,
                    squares: rect.squares().collect(),
                }),
                None => missing_count += 1,
            }
        }
        patches
    });
    Fitting {
        room: room.number,
        props,
        patches,
        missing_count,
    }
}

/// Makes the room of a `fitting` the set piece, with its props and terrain.
fn apply(
    context: GeneratorContext,
    dungeon: &mut Dungeon,
    commission: &Commission,
    fitting: Fitting,
) {
    let (floor_index, _) = dungeon.locate(fitting.room).expect("the room exists");
    let floor = &mut dungeon.floors[floor_index];
    let room_index = floor.index_of(fitting.room);
    let room = &mut floor.rooms[room_index];
    commission.dress(room);
    room.furniture.extend(fitting.props);
    for Patch { kind, squares } in fitting.patches {
        if kind == GroundKind::Water {
            room.water.extend(squares);
            room.water.sort();
        } else {
            floor.terrain.extend(terrain_for(context, kind, squares));
        }
    }
}
