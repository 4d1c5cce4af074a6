//! Finds squares for those who come into a fight. Nothing that is hidden has any say in them, so a
//! token's square tells the players no secret.

use crate::model::dungeon::{Dungeon, Floor, Room};
use crate::util::geometry::{Grid, Rect, Square, size};

/// The squares of a room on which a new token can stand.
pub struct StandingRoom<'a> {
    room: &'a Room,
    free: Grid<bool>,
    /// The square by which the party most likely came in.
    way_in: Square,
}

impl<'a> StandingRoom<'a> {
    /// Returns the squares of a room that no solid furniture, terrain or existing token takes up.
    pub fn new(dungeon: &Dungeon, room: &'a Room, tokens: impl Iterator<Item = Rect>) -> Self {
        let floor_index = dungeon.locate(room.number).map_or(0, |(index, _)| index);
        let floor = &dungeon.floors[floor_index];

        let mut free = Grid::of(&room.squares);
        for piece in room.furniture.iter().filter(|piece| piece.blocks) {
            free.set_all(piece.rect().squares(), false);
        }
        for token in tokens {
            free.set_all(token.squares(), false);
        }
        for terrain in &floor.terrain {
            free.set_all(terrain.blocked(), false);
        }
        let way_in = likely_way_in(floor, room);
        Self { room, free, way_in }
    }

    /// Reserves and returns the free square that is nearest to the way in.
    pub fn take_near_way_in(&mut self) -> Square {
        self.take_best(1, |distance| distance)
    }

    /// Reserves the free space that is furthest from the way in for a token `width` squares wide,
    /// and returns its top left square.
    pub fn take_far_from_way_in(&mut self, width: i32) -> Square {
        self.take_best(width, |distance| -distance)
    }

    /// Reserves space for a token `width` squares wide, and returns its top left square.
    ///
    /// The best space overlaps the fewest squares that are not free, so tokens share squares only
    /// in a full room. Among equals, it has the lowest `cost` for its distance from the way in.
    fn take_best(&mut self, width: i32, cost: fn(i32) -> i32) -> Square {
        let covered = |corner: Square| Rect::new(corner, size(width, width)).squares();
        let corners = self.room.squares.iter().copied();
        let best = corners.min_by_key(|&corner| {
            let overlaps = covered(corner).filter(|&at| !self.free.get(at)).count();
            (overlaps, cost(corner.distance(self.way_in)))
        });
        let best = best.expect("a room has squares");
        self.free.set_all(covered(best), false);
        best
    }
}

/// Returns the square by which the party most likely entered a room: the floor's entrance if that
/// is in the room, or else the doorway that leads towards it. Secret doors are passed over.
fn likely_way_in(floor: &Floor, room: &Room) -> Square {
    if room.squares.contains(&floor.entrance) {
        return floor.entrance;
    }
    // Rooms are numbered outward from the entrance, so the lowest neighbour is the nearest to it.
    let doorway = floor
        .mouths(room)
        .into_iter()
        .filter(|(_, mouth)| !floor.has_secret_door_at(mouth.outside[0]))
        .min_by_key(|(passage, _)| passage.rooms.iter().copied().min());
    match doorway {
        Some((_, mouth)) => mouth.outside[0],
        None => room.squares[0],
    }
}
