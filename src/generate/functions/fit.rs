//! Scores how well a function suits a room's size, and its place in the dungeon.

use crate::content::{Content, Depth, Function, RoomSize};
use crate::generate::context::graph::Graph;
use crate::model::dungeon::{Dungeon, Floor, Room};

/// The score of a room for a function that has no preference.
const FAIR_FIT: u32 = 4;
const GOOD_FIT: u32 = 6;
const POOR_FIT: u32 = 1;
/// The scores for a function that belongs near the entrance, by the room's steps from there.
const FITS_NEAR_ENTRANCE: [u32; 3] = [52, 24, 12];

/// A room needs this many squares for each one that its signature furniture covers.
const SQUARES_PER_SIGNATURE_SQUARE: usize = 3;
/// A room also needs this many squares, to keep its doors clear.
const SQUARES_FOR_DOORS: usize = 3;

/// What matters about a room when its function is chosen.
pub(super) struct RoomSite {
    pub floor_index: usize,
    /// The number of its squares that furniture could stand on.
    pub area: usize,
    /// Its steps from the way onto its floor, plus the number of rooms on the floors above. So only
    /// a room on the first floor can be near the entrance.
    depth: usize,
    /// How far in it is, from 0 at the entrance to 100 at the deepest room of the last floor.
    remoteness: u32,
    is_dead_end: bool,
    /// The rooms next to it, as indices into all the dungeon's rooms.
    pub neighbours: Vec<usize>,
}

impl RoomSite {
    /// Sums up every room of a dungeon, in the order of the rooms' numbers.
    pub fn all(dungeon: &Dungeon) -> Vec<Self> {
        let floor_count = dungeon.floors.len() as u32;
        let mut sites = Vec::new();
        for (floor_index, floor) in dungeon.floors.iter().enumerate() {
            let rooms_above = sites.len();
            let graph = Graph::of(floor);
            let depths = graph.steps_from(0);
            let deepest = depths.iter().copied().max().unwrap_or(1);
            for (index, room) in floor.rooms.iter().enumerate() {
                let percent_into_floor = 100 * depths[index] / deepest;
                let neighbours = graph.next_to(index).iter();
                sites.push(Self {
                    floor_index,
                    area: usable_area(floor, room),
                    depth: rooms_above + depths[index] as usize,
                    remoteness: (100 * floor_index as u32 + percent_into_floor) / floor_count,
                    is_dead_end: graph.is_dead_end(index),
                    neighbours: neighbours.map(|next| rooms_above + next).collect(),
                });
            }
        }
        sites
    }

    /// Scores how well this room's place suits a function that prefers to be near the entrance,
    /// deep inside or at a dead end. Higher is better, and 0 means that it does not suit at all.
    pub fn place_fit(&self, function: &Function) -> u32 {
        match function.depth {
            None => FAIR_FIT,
            Some(Depth::Near) => FITS_NEAR_ENTRANCE.get(self.depth).copied().unwrap_or(0),
            Some(Depth::Deep) => self.remoteness * GOOD_FIT / 100,
            Some(Depth::DeadEnd) if self.is_dead_end => {
                GOOD_FIT * (100 + 2 * self.remoteness) / 100
            }
            Some(Depth::DeadEnd) => 0,
        }
    }
}

/// Returns the number of a room's squares that are not under water, terrain or stairs.
fn usable_area(floor: &Floor, room: &Room) -> usize {
    let terrain_squares = floor.terrain.iter().flat_map(|terrain| &terrain.squares);
    let under_terrain = terrain_squares
        .filter(|at| room.squares.binary_search(at).is_ok())
        .count();
    let under_stairs: i32 = floor.stairs_in(room).map(|stairs| stairs.size.area()).sum();
    let unusable = room.water.len() + under_terrain + under_stairs as usize;
    room.squares.len().saturating_sub(unusable)
}

/// Scores how well a room of `area` squares suits the size that a function prefers. Higher is
/// better, and 0 means that the room is far too large or too small.
pub fn size_fit(function: &Function, area: usize) -> u32 {
    let Some(preferred_size) = function.size else {
        return FAIR_FIT;
    };
    match (preferred_size, area) {
        (RoomSize::Small, ..=37) | (RoomSize::Medium, 30..=62) | (RoomSize::Large, 55..) => {
            GOOD_FIT
        }
        (RoomSize::Small, ..=50) | (RoomSize::Medium, 24..) | (RoomSize::Large, 44..) => POOR_FIT,
        _ => 0,
    }
}

/// Returns the fewest squares that a room should have for a function's signature furniture to fit.
pub fn least_area(content: &Content, function: &Function) -> usize {
    let mut covered_squares = 0;
    for rule in function.furniture.iter().filter(|rule| rule.signature) {
        let [least_count, _] = rule.count;
        let piece_area = content.pieces[&rule.piece].size.area() as usize;
        // The furnisher insists on no more than two pieces for one rule.
        covered_squares += piece_area * least_count.min(2);
    }
    SQUARES_PER_SIGNATURE_SQUARE * covered_squares + SQUARES_FOR_DOORS
}
