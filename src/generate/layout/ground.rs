//! The rock that a floor is dug out of. Passages are whatever is open and in no room.

use crate::model::dungeon::{Leads, Room, Stairs, Terrain, body_of};
use crate::util::geometry::{Direction, Grid, Rect, Square, square};

/// Squares beyond a way in that stay rock, so that it is seen to lead outside.
pub const APPROACH: i32 = 5;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Cell {
    #[default]
    Rock,
    /// Rock that may not be dug.
    Kept,
    Way,
    Room(u16),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Dressing {
    #[default]
    Straight,
    Curved,
    Rough,
}

/// A room while it is being dug.
#[derive(Default)]
pub struct Chamber {
    pub room: Room,
    pub dressing: Dressing,
    /// Squares of rock that its walls cut across.
    pub slivers: Vec<Square>,
    pub cell_doors: Vec<Square>,
    /// Nothing more is to open off it.
    pub is_private: bool,
    /// Squares that its function cannot do without, if it has one yet.
    pub least_area: usize,
}

pub struct Ground {
    cells: Grid<Cell>,
    pub chambers: Vec<Chamber>,
    pub ways: Vec<Square>,
    /// The first are those by which the floor is entered.
    pub stairs: Vec<Stairs>,
    pub terrain: Vec<Terrain>,
}

impl Ground {
    /// With space for so many rooms round the origin.
    pub fn for_rooms(rooms: usize) -> Self {
        const LEAST_REACH: i32 = 45;
        const REACH_PER_ROOM_ACROSS: i32 = 10;
        Self::new(
            Rect::of(square(0, 0))
                .grown(LEAST_REACH + REACH_PER_ROOM_ACROSS * rooms.isqrt() as i32),
        )
    }

    pub fn new(bounds: Rect) -> Self {
        Self {
            cells: Grid::new(bounds),
            chambers: Vec::new(),
            ways: Vec::new(),
            stairs: Vec::new(),
            terrain: Vec::new(),
        }
    }

    pub fn cell(&self, at: Square) -> Cell {
        if self.cells.bounds().contains(at) {
            self.cells.get(at)
        } else {
            Cell::Kept
        }
    }

    pub fn is_open(&self, at: Square) -> bool {
        matches!(self.cell(at), Cell::Way | Cell::Room(_))
    }

    pub fn room_at(&self, at: Square) -> Option<usize> {
        if let Cell::Room(room) = self.cell(at) {
            Some(room.into())
        } else {
            None
        }
    }

    pub fn is_diggable(&self, rect: Rect) -> bool {
        rect.squares().all(|at| self.cell(at) == Cell::Rock)
    }

    pub fn open_squares(&self) -> impl Iterator<Item = Square> {
        self.chambers
            .iter()
            .flat_map(|chamber| &chamber.room.squares)
            .chain(&self.ways)
            .copied()
    }

    pub fn body(&self, room: usize) -> Rect {
        body_of(&self.chambers[room].room.squares, &self.stairs)
    }

    /// Gives its index.
    pub fn add_chamber(&mut self, chamber: Chamber) -> usize {
        self.cells.set_all(
            chamber.room.squares.iter().copied(),
            Cell::Room(self.chambers.len() as u16),
        );
        self.chambers.push(chamber);
        self.chambers.len() - 1
    }

    /// Adds to a room whichever of the squares are rock.
    pub fn hollow(&mut self, room: usize, squares: impl IntoIterator<Item = Square>) {
        for at in squares {
            if self.cell(at) == Cell::Rock {
                self.cells.set(at, Cell::Room(room as u16));
                self.chambers[room].room.squares.push(at);
            }
        }
    }

    /// Makes a way of whichever of the squares are rock.
    pub fn dig(&mut self, squares: impl IntoIterator<Item = Square>) {
        for at in squares {
            if self.cell(at) == Cell::Rock {
                self.cells.set(at, Cell::Way);
                self.ways.push(at);
            }
        }
    }

    /// Turns squares back into rock.
    pub fn fill(&mut self, squares: &[Square]) {
        for &at in squares {
            match self.room_at(at) {
                Some(room) => self.chambers[room]
                    .room
                    .squares
                    .retain(|&other| other != at),
                None => self.ways.retain(|&other| other != at),
            }
            self.cells.set(at, Cell::Rock);
        }
    }

    /// Straight steps that lead out of the dungeon, and are part of their room.
    pub fn add_flight(&mut self, room: usize, flight: Rect, toward: Direction) {
        self.hollow(room, flight.squares());
        self.stairs.push(Stairs {
            at: flight.at(),
            size: flight.size(),
            leads: Leads::Out,
            toward: Some(toward),
        });
        for at in flight
            .beyond(toward)
            .union(flight.shifted(toward, APPROACH))
            .widened(toward, 1)
            .squares()
        {
            if self.cell(at) == Cell::Rock {
                self.cells.set(at, Cell::Kept);
            }
        }
    }

    /// Whether a square has stairs, terrain, water or a fitting on it.
    pub fn is_taken(&self, at: Square) -> bool {
        let is_fitted = |Chamber {
                             room, cell_doors, ..
                         }: &Chamber| {
            room.water.contains(&at)
                || cell_doors.contains(&at)
                || room.furniture.iter().any(|piece| piece.at == at)
        };
        self.stairs.iter().any(|stairs| stairs.rect().contains(at))
            || self
                .terrain
                .iter()
                .any(|terrain| terrain.squares.contains(&at))
            || self
                .room_at(at)
                .is_some_and(|room| is_fitted(&self.chambers[room]))
    }
}
