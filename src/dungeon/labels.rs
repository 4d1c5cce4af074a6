//! How the squares of a room are named, on its close-up and in its key.

use crate::geometry::{Rect, Square};

/// "A" to "Z", then "AA".
pub fn column_name(index: usize) -> String {
    let letter = |index: usize| char::from(b'A' + (index % 26) as u8);
    (index / 26).checked_sub(1).map(letter).into_iter().chain([letter(index)]).collect()
}

/// "C4": a square as a close-up of the room labels it. A square in the wall takes its neighbour's name.
pub fn square_name(room: Rect, at: Square) -> String {
    let (column, row) = ((at.x - room.x).clamp(0, room.w - 1), (at.y - room.y).clamp(0, room.h - 1));
    format!("{}{}", column_name(column as usize), row + 1)
}
