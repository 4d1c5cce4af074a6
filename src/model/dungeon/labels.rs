//! How the squares and creatures of a room are named, on its close-up and in its key.

use super::Monster;
use crate::util::geometry::{Rect, Square};
use crate::util::text;

const LETTERS: usize = 26;

/// "A" to "Z", then "AA".
pub fn column_name(index: usize) -> String {
    let mut name = if index < LETTERS {
        String::new()
    } else {
        column_name(index / LETTERS - 1)
    };
    name.push(char::from(b'A' + (index % LETTERS) as u8));
    name
}

/// "C4": a square as a close-up of the room labels it. A square in the wall takes its neighbour's name.
pub fn square_name(room: Rect, at: Square) -> String {
    let column = (at.x - room.x).clamp(0, room.w - 1);
    let row = (at.y - room.y).clamp(0, room.h - 1);
    format!("{}{}", column_name(column as usize), row + 1)
}

/// The reverse, for a name as it is typed.
pub fn square_named(room: Rect, typed: &str) -> Option<Square> {
    let wanted = text::fold(typed).replace(' ', "");
    room.squares()
        .find(|&at| square_name(room, at).eq_ignore_ascii_case(&wanted))
}

/// For each monster, its kind's letter, or one of its own if it is somebody.
pub fn letters<'a>(monsters: impl IntoIterator<Item = &'a Monster>) -> Vec<char> {
    let mut kinds: Vec<((&str, bool), char)> = Vec::new();
    let mut letters = Vec::new();
    for monster in monsters {
        let (name, key) = (
            &monster.stat_block,
            (monster.stat_block.as_str(), monster.is_named()),
        );
        if kinds.iter().all(|&(kind, _)| kind != key) {
            let initials = name.chars().filter(char::is_ascii_uppercase);
            let others = name
                .chars()
                .filter(char::is_ascii_lowercase)
                .map(|letter| letter.to_ascii_uppercase());
            let mut choices = initials.chain(others).chain('A'..='Z');
            kinds.push((
                key,
                choices
                    .find(|choice| kinds.iter().all(|(_, taken)| taken != choice))
                    .unwrap_or('?'),
            ));
        }
        letters.extend(
            kinds
                .iter()
                .find(|&&(kind, _)| kind == key)
                .map(|&(_, letter)| letter),
        );
    }
    letters
}
