//! Rooms, parts and functions as people type them.

use super::{Loaded, PlayError, Result, refuse};
use crate::content::{self, Function};
use crate::dungeon::view::View;
use crate::dungeon::{Dungeon, MAX_NAME, Part, RoomNumber};
use crate::text;

/// A room as the caller knows it.
#[derive(Debug, Clone, PartialEq)]
pub struct Named {
    pub number: RoomNumber,
    pub name: String,
    /// Empty for a player.
    function: String,
}

/// A room as it was asked for.
#[derive(Debug, Clone)]
pub struct Pick(pub String);

impl From<RoomNumber> for Pick {
    fn from(number: RoomNumber) -> Self {
        Self(number.to_string())
    }
}

impl Named {
    pub fn all_of(dungeon: &Dungeon) -> Vec<Self> {
        dungeon
            .rooms()
            .map(|room| Self {
                number: room.number,
                name: room.name.clone(),
                function: room.function.replace('-', " "),
            })
            .collect()
    }

    pub fn seen_in(view: &View) -> Vec<Self> {
        view.rooms()
            .map(|room| Self { number: room.number, name: room.name.clone(), function: String::new() })
            .collect()
    }

    pub fn label(&self) -> String {
        format!("{}. {}", self.number, text::tidy_line(&self.name))
    }
}

impl Loaded {
    pub fn rooms(&self) -> Vec<Named> {
        match self {
            Self::Gm(saved) => Named::all_of(&saved.dungeon),
            Self::Player(view) => Named::seen_in(view),
        }
    }
}

/// `3`, `#3` or `room 3`, without the trimmings.
fn digits(typed: &str) -> Option<&str> {
    let digits = typed.trim_start_matches("room").trim_start_matches([' ', '#']).trim_end_matches('.');
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

/// The rooms that some typing could be the start of.
pub fn matching<'a>(rooms: &'a [Named], typed: &str) -> Vec<&'a Named> {
    let typed = text::fold(typed);
    let is_match = |room: &&Named| match digits(&typed) {
        Some(digits) => room.number.to_string().starts_with(digits),
        None => {
            typed == "#"
                || text::fold(&room.label()).contains(&typed)
                || room.function.contains(&typed.replace('-', " "))
        }
    };
    rooms.iter().filter(is_match).collect()
}

impl Pick {
    pub fn in_dungeon(&self, dungeon: &Dungeon) -> Result<RoomNumber> {
        self.among(&Named::all_of(dungeon), &format!("{} has rooms 1 to {}.", dungeon.name, dungeon.room_count()))
    }

    /// A room that is hidden and one that does not exist get the same answer.
    pub fn in_view(&self, view: &View) -> Result<RoomNumber> {
        let known = text::clip(&text::listed(view.rooms().map(|room| room.number), "and"), 300);
        let hint = if known.is_empty() {
            "Nothing has been revealed yet.".into()
        } else {
            format!("The party has seen: {known}.")
        };
        self.among(&Named::seen_in(view), &hint)
    }

    fn among(&self, rooms: &[Named], hint: &str) -> Result<RoomNumber> {
        let typed = text::fold(&self.0);
        let those = |test: &dyn Fn(&Named) -> bool| -> Vec<&Named> { rooms.iter().filter(|room| test(room)).collect() };
        let found = if let Some(digits) = digits(&typed) {
            let by_number = those(&|room| digits.parse() == Ok(room.number));
            if by_number.is_empty() { those(&|room| text::fold(&room.name) == typed) } else { by_number }
        } else {
            let by_name = those(&|room| text::fold(&room.name) == typed || text::fold(&room.label()) == typed);
            if by_name.is_empty() { matching(rooms, typed.strip_prefix("the ").unwrap_or(&typed)) } else { by_name }
        };
        match found[..] {
            [] => refuse(format!("No room matches that. {hint}")),
            [room] => Ok(room.number),
            _ => Err(PlayError::WhichRoom(found.into_iter().cloned().collect())),
        }
    }
}

/// One of a room's parts, by its id or by words from its label.
pub fn pick_part(dungeon: &Dungeon, room: RoomNumber, typed: &str) -> Result<Part> {
    let (parts, typed) = (dungeon.parts(room), text::fold(typed));
    let exact: Vec<&Part> =
        parts.iter().filter(|part| part.id() == typed || text::fold(&part.label) == typed).collect();
    let has_words = |part: &&Part| typed.split([' ', ',']).all(|word| text::fold(&part.label).contains(word));
    match (if exact.is_empty() { parts.iter().filter(has_words).collect() } else { exact })[..] {
        [part] => Ok(part.clone()),
        _ => refuse(format!(
            "Name one part of room {room}. It has: {}.",
            parts.iter().map(|part| part.label.as_str()).collect::<Vec<_>>().join("; ")
        )),
    }
}

pub fn pick_function(dungeon: &Dungeon, typed: &str) -> Result<&'static Function> {
    let (functions, wanted) = (&content::theme(dungeon.options.theme).functions, text::slug(typed));
    let by_name = || functions.iter().find(|function| function.names.iter().any(|name| text::slug(name) == wanted));
    functions.iter().find(|function| function.id == wanted).or_else(by_name).ok_or_else(|| {
        let known = text::listed(functions.iter().map(|function| &function.id), "or");
        PlayError::Refused(format!(
            "A {} has no \"{}\". Try {known}.",
            dungeon.options.theme,
            text::excerpt(typed, MAX_NAME)
        ))
    })
}
