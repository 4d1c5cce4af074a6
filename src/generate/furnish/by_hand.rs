//! Squares that a GM has named. Only what is solid stands in the way: a doorway may be barricaded.

use super::furnisher::Furnisher;
use super::space::Spot;
use crate::model::dungeon::{Furniture, Placement};
use crate::util::geometry::{Direction, Rect, Square, size};

/// Says whether there was space.
pub fn stand_on(room: &mut Furnisher, side: i32, at: Square) -> bool {
    let block = Rect::new(at, size(side, side));
    let is_free = room.grid.free.covers(block);
    if is_free {
        room.grid.free.remove(block);
    }
    is_free
}

/// Near a square, or else the middle.
pub fn stand_near(room: &mut Furnisher, side: i32, at: Option<Square>) -> Option<Square> {
    room.grid.claim(
        &room.space,
        side,
        at.map_or(room.space.body, Rect::of).twice_centre(),
    )
}

/// The piece with its top left on a square, and its back to a wall if there is one.
pub fn put_on(room: &mut Furnisher, piece: &Furniture, at: Square) -> Option<Furniture> {
    let extent = piece.size.facing(piece.facing);
    let floor = if piece.flat {
        &mut room.grid.bare
    } else {
        &mut room.grid.free
    };
    let spots = Direction::ALL.map(|facing| Spot {
        rect: Rect::new(at, extent.facing(facing)),
        facing,
    });
    let fitting = spots.into_iter().filter(|spot| floor.covers(spot.rect));
    let Spot { rect, facing } = fitting.max_by_key(|&spot| {
        (
            room.space.has_wall_behind(spot),
            spot.facing == piece.facing,
        )
    })?;
    floor.remove(rect);
    let placement = if room.space.touches_wall(rect) {
        Placement::Side
    } else {
        Placement::Middle
    };
    Some(Furniture {
        at,
        size: rect.size(),
        facing,
        placement,
        turn: 0,
        nudge: [0, 0],
        ..piece.clone()
    })
}
