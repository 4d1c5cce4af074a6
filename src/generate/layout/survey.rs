//! What has been dug so far, as rooms and the passages between them.

use super::ground::Ground;
use crate::generate::context::graph::{Graph, UNREACHABLE};
use crate::util::geometry::{Square, pieces_of};

/// From so many rooms, a floor that is not on a board has a loop.
pub const ROOMS_FOR_LOOP: usize = 8;

pub struct Survey {
    pub tunnels: Vec<Tunnel>,
    pub graph: Graph,
    /// Each room's steps from the first.
    pub depths: Vec<u32>,
}

pub struct Tunnel {
    pub squares: Vec<Square>,
    /// In order, each once.
    pub rooms: Vec<usize>,
}

impl Survey {
    pub fn of(ground: &Ground) -> Self {
        let mut tunnels = Vec::new();
        for squares in pieces_of(&ground.ways) {
            let mut rooms: Vec<usize> = squares
                .iter()
                .flat_map(|at| at.neighbours())
                .filter_map(|at| ground.room_at(at))
                .collect();
            rooms.sort_unstable();
            rooms.dedup();
            tunnels.push(Tunnel { squares, rooms });
        }
        let graph = Graph::new(
            ground.chambers.len(),
            tunnels.iter().map(|tunnel| &tunnel.rooms),
        );
        Self {
            depths: graph.steps_from(0),
            tunnels,
            graph,
        }
    }

    pub fn is_connected(&self) -> bool {
        !self.depths.contains(&UNREACHABLE)
    }

    /// How many ways could be shut without cutting off a room.
    pub fn loops(&self) -> usize {
        let links: usize = self
            .tunnels
            .iter()
            .map(|tunnel| tunnel.rooms.len().saturating_sub(1))
            .sum();
        (links + 1).saturating_sub(self.depths.len())
    }

    /// Whether it is in one piece, with a loop if it is large enough to need one.
    pub fn is_sound(&self) -> bool {
        self.is_connected() && (self.depths.len() < ROOMS_FOR_LOOP || self.loops() > 0)
    }
}
