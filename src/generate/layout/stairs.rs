//! Spiral stairs between floors, and a second way in.

use super::ground::{APPROACH, Cell, Ground};
use super::sockets::Socket;
use super::survey::Survey;
use super::{Plan, Storey};
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{Leads, Stairs};
use crate::util::geometry::{Rect, Square};

const SPIRAL_SIDE: i32 = 2;
/// What a spiral costs its room, with the space to get onto it.
pub const SQUARES_FOR_SPIRAL: usize = 10;
/// In half squares: further than this from a door is far enough.
const SECLUDED: i32 = 8;

const SECOND_WAY_CHANCE: u32 = 60;
const ROOMS_FOR_SECOND_WAY: usize = 6;
const TUNNEL_LENGTH: i32 = 3;
/// Whatever scarred the place is the likeliest thing to have broken in.
const PULL_OF_SCAR: u32 = 8;

/// Nothing, if a room has no space for the stairs that it needs.
pub fn add_spirals(plan: &mut Plan, storey: Storey, rng: &mut StageRng) -> Option<()> {
    let ground = &mut plan.ground;
    if ground.stairs.is_empty() {
        ground.stairs.push(spiral_in(
            ground,
            0,
            if storey.is_top { Leads::Out } else { Leads::Up },
            rng,
        )?);
    }
    if !storey.is_bottom {
        ground
            .stairs
            .push(spiral_in(ground, plan.end, Leads::Down, rng)?);
    }
    Some(())
}

/// In a corner, as far as can be from the doors.
fn spiral_in(ground: &Ground, room: usize, leads: Leads, rng: &mut StageRng) -> Option<Stairs> {
    let chamber = &ground.chambers[room];
    let beside = chamber.room.squares.iter().flat_map(|at| at.neighbours());
    let doors: Vec<Square> = beside
        .filter(|&at| ground.cell(at) == Cell::Way)
        .chain(chamber.cell_doors.iter().copied())
        .collect();
    let (middle, salt) = (ground.body(room).twice_centre(), rng.bits());
    let is_free = |at: Square| {
        ground.room_at(at) == Some(room)
            && !ground.is_taken(at)
            && doors.iter().all(|door| door.distance(at) > 1)
    };
    let candidates = chamber
        .room
        .squares
        .iter()
        .map(|&at| Stairs::spiral(at, SPIRAL_SIDE, leads));
    candidates
        .filter(|stairs| stairs.rect().squares().all(is_free))
        .max_by_key(|stairs| {
            let centre = stairs.rect().twice_centre();
            let nearest_door = doors
                .iter()
                .map(|&at| Rect::of(at).twice_centre().distance(centre))
                .min();
            (
                nearest_door.unwrap_or(0).min(SECLUDED) + centre.distance(middle),
                stairs.at.noise(salt),
            )
        })
}

/// A narrow tunnel from outside, into a room that is next to neither the entrance nor the end.
pub fn add_second_way_in(Plan { ground, end, .. }: &mut Plan, rng: &mut StageRng) {
    if ground.chambers.len() < ROOMS_FOR_SECOND_WAY || !rng.percent(SECOND_WAY_CHANCE) {
        return;
    }
    let survey = Survey::of(ground);
    let from_end = survey.graph.steps_from(*end);
    let rooms = (1..ground.chambers.len())
        .filter(|&room| from_end[room] > 1 && !ground.chambers[room].is_private);
    let sockets = rooms.flat_map(|room| Socket::of_room(ground, room));
    let weighted = sockets
        .filter(|socket| socket.allows(ground, 1, TUNNEL_LENGTH + APPROACH))
        .map(|socket| {
            let is_scarred = ground
                .terrain
                .iter()
                .any(|scar| scar.meets(&ground.chambers[socket.room].room.squares));
            (
                socket,
                survey.depths[socket.room].pow(2) * if is_scarred { PULL_OF_SCAR } else { 1 },
            )
        });
    if let Some(socket) = rng.weighted(weighted) {
        ground.add_flight(socket.room, socket.shaft(1, TUNNEL_LENGTH), socket.toward);
    }
}
