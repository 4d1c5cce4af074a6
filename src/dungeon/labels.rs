//! How the squares of a room are named, on its close-up and in its key.

use crate::geometry::{Rect, Square};

const LETTERS: usize = 26;

/// "A" to "Z", then "AA".
pub fn column_name(index: usize) -> String {
    let mut name = if index < LETTERS { String::new() } else { column_name(index / LETTERS - 1) };
    name.push(char::from(b'A' + (index % LETTERS) as u8));
    name
}

/// "C4": a square as a close-up of the room labels it. A square in the wall takes its neighbour's name.
pub fn square_name(room: Rect, at: Square) -> String {
    let column = (at.x - room.x).clamp(0, room.w - 1);
    let row = (at.y - room.y).clamp(0, room.h - 1);
    format!("{}{}", column_name(column as usize), row + 1)
}
