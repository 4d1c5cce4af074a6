//! Places creatures and furniture on squares that a GM has named. Only what is already there stands
//! in the way, so a GM may barricade a doorway or crowd a room.

use super::furnisher::Furnisher;
use super::room_shape::Spot;
use crate::model::dungeon::Furniture;
use crate::util::geometry::{Direction, Rect, Square, size};

/// Takes the space for a creature that is `width` squares wide, with its top left square on `at`.
/// Returns `false`, and takes nothing, if any of that space is not free.
pub fn stand_on(furnisher: &mut Furnisher, width: i32, at: Square) -> bool {
    let space = Rect::new(at, size(width, width));
    if !furnisher.occupancy.free.covers(space) {
        return false;
    }
    furnisher.occupancy.free.remove(space);
    true
}

/// Takes the free space nearest to a square, or to the room's middle if none is given, for a creature
/// that is `width` squares wide. Returns its top left square, or `None` if the room has no space.
pub fn stand_near(furnisher: &mut Furnisher, width: i32, at: Option<Square>) -> Option<Square> {
    let target = at.map_or(furnisher.shape.body, Rect::of);
    furnisher
        .occupancy
        .claim_nearest(&furnisher.shape, width, target.twice_centre())
}

/// Takes the squares for a piece with its top left on `at`, and returns a copy of the piece that
/// stands there. The copy is turned to put its back to a wall if there is one, or else as needed to
/// fit. Returns `None` if it does not fit however it is turned.
pub fn put_on(furnisher: &mut Furnisher, piece: &Furniture, at: Square) -> Option<Furniture> {
    let occupancy = &mut furnisher.occupancy;
    let available = if piece.flat {
        &mut occupancy.bare
    } else {
        &mut occupancy.free
    };
    let unturned_size = piece.size.facing(piece.facing);
    let spots = Direction::ALL.map(|facing| Spot {
        rect: Rect::new(at, unturned_size.facing(facing)),
        facing,
    });
    let fitting = spots.into_iter().filter(|spot| available.covers(spot.rect));
    let spot = fitting.max_by_key(|&spot| {
        let keeps_facing = spot.facing == piece.facing;
        (furnisher.shape.has_wall_behind(spot), keeps_facing)
    })?;
    available.remove(spot.rect);
    Some(Furniture {
        at,
        size: spot.rect.size(),
        facing: spot.facing,
        placement: furnisher.placement_of(spot.rect),
        turn: 0,
        nudge: [0, 0],
        ..piece.clone()
    })
}
