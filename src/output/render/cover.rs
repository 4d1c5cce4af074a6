//! What is on each square of a room, for placing labels where they hide least.

use crate::util::geometry::Grid;
use crate::view::RoomView;

/// From what a label should least mind hiding.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    Nothing,
    Rug,
    #[default]
    Wall,
    Something,
}

pub fn cover(room: &RoomView) -> Grid<Cover> {
    let mut cover = Grid::new(room.bounds().grown(1));
    cover.set_all(room.squares.iter().copied(), Cover::Nothing);
    for rug in room.furniture.iter().filter(|piece| piece.flat) {
        cover.set_all(rug.rect().squares(), Cover::Rug);
    }
    for terrain in &room.terrain {
        let within = terrain
            .squares
            .iter()
            .copied()
            .filter(|at| room.squares.contains(at));
        cover.set_all(within, Cover::Rug);
        cover.set_all(
            terrain.blocked().chain(terrain.crossings.iter().copied()),
            Cover::Something,
        );
    }
    cover.set_all(room.doors.iter().map(|door| door.at), Cover::Something);
    let pieces = room
        .furniture
        .iter()
        .filter(|piece| !piece.flat && !piece.is_between_squares())
        .map(|piece| piece.rect());
    let stairs = room.stairs.iter().map(|stairs| stairs.rect());
    for rect in pieces
        .chain(stairs)
        .chain(room.creatures.iter().map(|creature| creature.space))
    {
        cover.set_all(rect.squares(), Cover::Something);
    }
    cover.set_all(room.traps.iter().map(|trap| trap.at), Cover::Something);
    cover
}
