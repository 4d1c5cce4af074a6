//! Squares for those who come into a fight. Nothing hidden has any say in them.

use crate::model::dungeon::{Dungeon, Room};
use crate::util::geometry::{Grid, Rect, Square, size};

pub struct StandingRoom<'a> {
    room: &'a Room,
    free: Grid<bool>,
    way_in: Square,
}

impl<'a> StandingRoom<'a> {
    pub fn new(dungeon: &Dungeon, room: &'a Room, tokens: impl Iterator<Item = Rect>) -> Self {
        let floor = &dungeon.floors[dungeon.locate(room.number).map_or(0, |(index, _)| index)];
        let mut free = Grid::of(&room.squares);
        let solid = room
            .furniture
            .iter()
            .filter(|piece| piece.blocks)
            .map(|piece| piece.rect());
        free.set_all(
            solid
                .chain(tokens)
                .flat_map(Rect::squares)
                .chain(floor.terrain.iter().flat_map(|terrain| terrain.blocked())),
            false,
        );
        // Rooms are numbered outward, so the party most likely comes from the lowest.
        let open = floor
            .mouths(room)
            .into_iter()
            .filter(|(_, mouth)| !floor.has_secret_door_at(mouth.outside[0]));
        let by_door = open
            .min_by_key(|(passage, _)| passage.rooms.iter().copied().min())
            .map(|(_, mouth)| mouth.outside[0]);
        let way_in = Some(floor.entrance)
            .filter(|at| room.squares.contains(at))
            .or(by_door)
            .unwrap_or(room.squares[0]);
        Self { room, free, way_in }
    }

    pub fn near_way_in(&mut self) -> Square {
        self.take(1, 1)
    }

    pub fn far_from_way_in(&mut self, side: i32) -> Square {
        self.take(side, -1)
    }

    /// In a full room, tokens share squares.
    fn take(&mut self, side: i32, cost_per_square: i32) -> Square {
        let block = |at: Square| Rect::new(at, size(side, side)).squares();
        let cost = |&at: &Square| {
            (
                block(at).filter(|&at| !self.free.get(at)).count(),
                cost_per_square * at.distance(self.way_in),
            )
        };
        let at = self
            .room
            .squares
            .iter()
            .copied()
            .min_by_key(cost)
            .expect("a room has squares");
        self.free.set_all(block(at), false);
        at
    }
}
