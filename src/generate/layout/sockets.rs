//! The places from which something more could be dug.

use super::ground::{Cell, Ground};
use super::survey::Survey;
use crate::util::geometry::{Direction, Rect, Square, size};

/// A room offers the middle of each wall; and a long wall, these squares to either side of it too.
const OFFSETS: [i32; 3] = [0, -3, 3];
/// A niche or a cell has fewer squares of floor than this before its wall.
const LEAST_DEPTH: i32 = 3;
/// A junction of more rooms than this is hard to key.
const BUSIEST_JUNCTION: usize = 5;

/// A square of wall.
#[derive(Debug, Clone, Copy)]
pub struct Socket {
    pub at: Square,
    pub toward: Direction,
    /// The room that it opens off; for a corridor, the one on it that is nearest the entrance.
    pub room: usize,
    pub kind: SocketKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SocketKind {
    MidWall,
    OffCentre,
    /// With the number of rooms on it.
    Corridor(usize),
}

impl Socket {
    /// A straight corridor from here. A wide one grows to the right.
    pub fn shaft(self, width: i32, length: i32) -> Rect {
        Rect::spanning(
            self.at,
            self.at
                .steps(self.toward.right(), width - 1)
                .steps(self.toward, length - 1),
        )
    }

    /// Whether such a corridor would open wholly off one space, and touch nothing else.
    pub fn allows(self, ground: &Ground, width: i32, length: i32) -> bool {
        let (shaft, back) = (self.shaft(width, length), self.toward.opposite());
        let behind = ground.cell(self.at.step(back));
        shaft
            .beyond(back)
            .squares()
            .all(|at| ground.cell(at) == behind)
            && ground.is_diggable(shaft.widened(self.toward, 1))
    }

    pub fn all(ground: &Ground, survey: &Survey) -> Vec<Self> {
        let public = (0..ground.chambers.len())
            .filter(|&room| room == 0 || !ground.chambers[room].is_private);
        let mut sockets: Vec<Self> = public
            .flat_map(|room| Self::of_room(ground, room))
            .collect();
        for tunnel in survey
            .tunnels
            .iter()
            .filter(|tunnel| tunnel.rooms.len() <= BUSIEST_JUNCTION)
        {
            let Some(&room) = tunnel.rooms.iter().min_by_key(|&&room| survey.depths[room]) else {
                continue;
            };
            // A doorway is left as it is, so that its door still fits.
            let plain = tunnel.squares.iter().filter(|at| {
                at.neighbours()
                    .iter()
                    .all(|&next| ground.room_at(next).is_none())
            });
            for (at, toward) in itertools::iproduct!(plain, Direction::ALL) {
                let socket = Self {
                    at: at.step(toward),
                    toward,
                    room,
                    kind: SocketKind::Corridor(tunnel.rooms.len()),
                };
                sockets.extend(socket.allows(ground, 1, 1).then_some(socket));
            }
        }
        sockets
    }

    pub fn of_room(ground: &Ground, room: usize) -> Vec<Self> {
        let (body, own) = (ground.body(room), Cell::Room(room as u16));
        let cell_doors = &ground.chambers[room].cell_doors;
        let mut sockets = Vec::new();
        for (toward, offset) in itertools::iproduct!(Direction::ALL, OFFSETS) {
            let (extent, back) = (body.size().facing(toward), toward.opposite());
            let rim = body
                .adjoining(toward, size(1, 1))
                .at()
                .steps(toward.right(), offset);
            let mut inward = (1..=extent.h / 2).map(|depth| rim.steps(back, depth));
            let Some(threshold) = inward
                .find(|&at| ground.cell(at) == own)
                .filter(|_| offset.abs() < extent.w / 2 || offset == 0)
            else {
                continue;
            };
            let is_deep =
                (1..LEAST_DEPTH).all(|depth| ground.cell(threshold.steps(back, depth)) == own);
            let is_cell = cell_doors
                .iter()
                .any(|door| door.distance(threshold) <= LEAST_DEPTH);
            let kind = if offset == 0 {
                SocketKind::MidWall
            } else {
                SocketKind::OffCentre
            };
            let socket = Self {
                at: threshold.step(toward),
                toward,
                room,
                kind,
            };
            if is_deep && !is_cell && socket.allows(ground, 1, 1) && !ground.is_taken(threshold) {
                sockets.push(socket);
            }
        }
        sockets
    }
}
