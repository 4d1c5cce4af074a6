//! A theme's track, such as a mine's rails: from the entrance to the end, and into each room that needs it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::generate::context::GeneratorContext;
use crate::model::dungeon::{Floor, Room, RoomNumber, body_of};
use crate::util::geometry::{Direction, Grid, Rect, Square};

/// Costs, beside one for each square: track runs straight, down the middle of large rooms, and off other terrain.
const BEND_COST: u32 = 7;
const WALL_COST: u32 = 2;
const CRAMPED_COST: u32 = 6;
const TERRAIN_COST: u32 = 8;
const CRAMPED_ROOM: usize = 30;

pub fn lay(context: GeneratorContext, floor: &mut Floor, end: RoomNumber) {
    let Some(kind) = context.theme.track else {
        return;
    };
    let piece = context.content.terrain[&kind].piece.as_ref();
    let needs_track = |room: &&Room| {
        let mut rules = context
            .theme
            .function(&room.function)
            .into_iter()
            .flat_map(|function| &function.furniture);
        rules.any(|rule| rule.signature && Some(&rule.piece) == piece)
    };
    let costs = costs(floor);
    let middle = |room: &Room| {
        let centre = body_of(&room.squares, floor.stairs_in(room)).twice_centre();
        room.squares
            .iter()
            .copied()
            .filter(|&at| costs.get(at).is_some())
            .min_by_key(|&at| Rect::of(at).twice_centre().distance(centre))
    };
    let stops = [&floor.rooms[0], &floor.rooms[floor.index_of(end)]]
        .into_iter()
        .chain(floor.rooms.iter().filter(needs_track));
    let mut stops = stops.filter_map(middle);
    let mut track = Vec::from_iter(stops.next());
    for stop in stops {
        track.extend(cheapest(&costs, stop, &Grid::of(&track)));
    }
    track.sort();
    floor.terrain.push(context.terrain(kind, track));
}

/// For each square that could take track.
fn costs(floor: &Floor) -> Grid<Option<u32>> {
    let ways = floor.passages.iter().flat_map(|passage| &passage.squares);
    let mut costs = Grid::new(Rect::around(
        floor
            .rooms
            .iter()
            .flat_map(|room| &room.squares)
            .chain(ways.clone())
            .copied(),
    ));
    costs.set_all(ways.copied(), Some(1));
    for room in &floor.rooms {
        for &at in &room.squares {
            let is_by_wall = at.neighbours().into_iter().any(|next| !floor.is_open(next));
            costs.set(
                at,
                Some(
                    1 + WALL_COST * u32::from(is_by_wall)
                        + CRAMPED_COST * u32::from(room.squares.len() < CRAMPED_ROOM),
                ),
            );
        }
        costs.set_all(room.water.iter().copied(), Some(TERRAIN_COST));
        costs.set_all(room.furniture.iter().map(|piece| piece.at), None);
    }
    for terrain in &floor.terrain {
        costs.set_all(terrain.squares.iter().copied(), Some(TERRAIN_COST));
        costs.set_all(terrain.blocked(), None);
    }
    costs.set_all(
        floor
            .stairs
            .iter()
            .flat_map(|stairs| stairs.rect().squares()),
        None,
    );
    costs
}

/// The new squares of the cheapest way from `start` to any of `track`.
fn cheapest(costs: &Grid<Option<u32>>, start: Square, track: &Grid<bool>) -> Vec<Square> {
    // For each square and the way that it was entered, the way that the square before it was.
    let mut came: Grid<[Option<Direction>; 4]> = Grid::new(costs.bounds());
    let mut queue =
        BinaryHeap::from(Direction::ALL.map(|heading| Reverse((0, start, heading, heading))));
    while let Some(Reverse((spent, mut at, mut heading, before))) = queue.pop() {
        let mut known = came.get(at);
        if known[heading as usize].replace(before).is_some() {
            continue;
        }
        came.set(at, known);
        if track.get(at) {
            let mut path = Vec::new();
            while let Some(before) = came.get(at)[heading as usize].filter(|_| at != start) {
                (at, heading) = (at.step(heading.opposite()), before);
                path.push(at);
            }
            return path;
        }
        for turn in [heading, heading.left(), heading.right()] {
            let bend = BEND_COST * u32::from(turn != heading);
            queue.extend(
                costs
                    .get(at.step(turn))
                    .map(|cost| Reverse((spent + cost + bend, at.step(turn), turn, heading))),
            );
        }
    }
    Vec::new()
}
