//! Works out what a label would hide on each square of a room.
//!
//! Room numbers and furniture tags both read this grid to find the place where they hide least.

use crate::util::geometry::Grid;
use crate::view::RoomView;

/// What is drawn on a square, in order from what matters least if a label hides it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clutter {
    BareFloor,
    /// A rug, or terrain that can be walked on.
    Flat,
    /// Any square outside the room.
    #[default]
    Wall,
    /// Furniture, stairs, a door, a creature, a trap, a bridge, or terrain that blocks the way.
    Object,
}

/// Returns what is drawn on each square in and round a room, for placing labels where they hide
/// least.
pub fn clutter_in(room: &RoomView) -> Grid<Clutter> {
    let mut clutter = Grid::new(room.bounds().grown(1));
    clutter.set_all(room.squares.iter().copied(), Clutter::BareFloor);

    for rug in room.furniture.iter().filter(|piece| piece.flat) {
        clutter.set_all(rug.rect().squares(), Clutter::Flat);
    }
    for terrain in &room.terrain {
        for &at in &terrain.squares {
            if room.squares.contains(&at) {
                clutter.set(at, Clutter::Flat);
            }
        }
        clutter.set_all(terrain.blocked(), Clutter::Object);
        clutter.set_all(terrain.crossings.iter().copied(), Clutter::Object);
    }

    for door in &room.doors {
        clutter.set(door.at, Clutter::Object);
    }
    for piece in &room.furniture {
        if !piece.flat && !piece.is_between_squares() {
            clutter.set_all(piece.rect().squares(), Clutter::Object);
        }
    }
    for stairs in &room.stairs {
        clutter.set_all(stairs.rect().squares(), Clutter::Object);
    }
    for creature in &room.creatures {
        clutter.set_all(creature.space.squares(), Clutter::Object);
    }
    for trap in &room.traps {
        clutter.set(trap.at, Clutter::Object);
    }
    clutter
}
