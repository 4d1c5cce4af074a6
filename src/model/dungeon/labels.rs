//! How the squares and creatures of a room are named, on its close-up and in its key.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Monster;
use crate::util::geometry::{Rect, Square};
use crate::util::text;

const ALPHABET_LENGTH: usize = 26;

/// Returns the name of the column with this index, as a spreadsheet has it: 0 is "A", 25 is "Z" and
/// 26 is "AA".
pub fn column_name(index: usize) -> String {
    let mut name = String::new();
    if index >= ALPHABET_LENGTH {
        name = column_name(index / ALPHABET_LENGTH - 1);
    }
    let last_letter = b'A' + (index % ALPHABET_LENGTH) as u8;
    name.push(char::from(last_letter));
    name
}

/// Returns the name of the column that is `offset` squares to the right of column A. To its left the
/// letters run back from Z.
pub fn column_label(offset: i32) -> String {
    let to_the_left = offset.rem_euclid(ALPHABET_LENGTH as i32);
    column_name(offset.max(to_the_left) as usize)
}

/// Returns the name of the row that is `offset` squares below row 1. Above it are 0, 99, 98 and so on.
pub fn row_label(offset: i32) -> String {
    let number = offset + 1;
    number.max(number.rem_euclid(100)).to_string()
}

/// Returns a square's name, such as "C4", when the square `origin` is A1.
pub fn square_name_from(origin: Square, at: Square) -> String {
    column_label(at.x - origin.x) + &row_label(at.y - origin.y)
}

/// Returns a square's name as it is labelled on the close-up of a room with these bounds. A square
/// outside the bounds, as a trap in a wall is, takes the nearest name inside.
pub fn square_name(room: Rect, at: Square) -> String {
    let column = (at.x - room.x).clamp(0, room.w - 1);
    let row = (at.y - room.y).clamp(0, room.h - 1);
    column_label(column) + &row_label(row)
}

/// Returns the square within a room's bounds that a typed name such as "c 4" means, if any.
pub fn square_named(room: Rect, typed: &str) -> Option<Square> {
    let wanted = text::fold(typed).replace(' ', "");
    room.squares()
        .find(|&at| square_name(room, at).eq_ignore_ascii_case(&wanted))
}

/// Monsters of one kind share the letter on their tokens.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TokenKind<'a> {
    stat_block: &'a str,
    is_named: bool,
}

/// Returns the letter for each monster's token, in the same order as `monsters`.
///
/// Monsters with the same stat block share a letter, except that the leader and the story's people
/// do not share theirs with the rank and file.
/// Those who lurk get theirs last, so that the rest have the same for the GM as for the players.
pub fn letters<'a>(monsters: impl IntoIterator<Item = &'a Monster>) -> Vec<char> {
    let monsters: Vec<&Monster> = monsters.into_iter().collect();
    let kind_of = |monster: &'a Monster| TokenKind {
        stat_block: &monster.stat_block,
        is_named: monster.is_named(),
    };
    let mut letter_of_kind = BTreeMap::new();
    let mut taken = Vec::new();
    for monster in monsters.iter().sorted_by_key(|monster| monster.lurks) {
        let letter = letter_of_kind
            .entry(kind_of(monster))
            .or_insert_with(|| unused_letter(&monster.stat_block, &taken));
        taken.push(*letter);
    }
    let kinds = monsters.into_iter().map(kind_of);
    kinds.map(|kind| letter_of_kind[&kind]).collect()
}

/// Returns a capital letter to stand for a creature's name that is not among `taken`. It prefers
/// the name's initials, then its other letters, then any letter, and gives `?` if all are taken.
pub fn unused_letter(name: &str, taken: &[char]) -> char {
    let initials = name.chars().filter(char::is_ascii_uppercase);
    let small_letters = name.chars().filter(char::is_ascii_lowercase);
    let other_letters = small_letters.map(|letter| letter.to_ascii_uppercase());
    let mut candidates = initials.chain(other_letters).chain('A'..='Z');
    candidates
        .find(|letter| !taken.contains(letter))
        .unwrap_or('?')
}
