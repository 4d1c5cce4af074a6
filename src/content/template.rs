//! Reads the room shapes, and the patterns of traps and creatures, that are drawn as text grids.

use serde::Deserialize;

use crate::util::geometry::{Direction, Rect, Size, Square, size, square};

/// The size of every room template, and so of each slot in the layouts that are built from them.
pub const SLOT: Size = size(11, 9);
/// The characters that a room template may use.
const TEMPLATE_SYMBOLS: &[u8] = b"#./O~";
/// The width and height of the grid on which a pattern is drawn.
const PATTERN_SIDE: i32 = 5;

/// The shape of one room, as a character for each square in reading order.
///
/// `#` is rock, `.` is floor, `/` is rock that the wall cuts across, `O` is a pillar and `~` is
/// water.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(Vec<u8>);

impl TryFrom<String> for Template {
    type Error = String;

    /// Parses the drawing of a room, which must fill a slot exactly and use only known characters.
    fn try_from(drawing: String) -> Result<Self, String> {
        let rows: Vec<&str> = drawing.split_whitespace().collect();
        let symbols = rows.concat().into_bytes();
        let fills_slot =
            rows.len() == SLOT.h as usize && rows.iter().all(|row| row.len() == SLOT.w as usize);
        let are_symbols_known = symbols
            .iter()
            .all(|symbol| TEMPLATE_SYMBOLS.contains(symbol));
        if !fills_slot || !are_symbols_known {
            return Err(format!(
                "a room is {} rows of {} marks from # . / O ~",
                SLOT.h, SLOT.w
            ));
        }
        Ok(Self(symbols))
    }
}

impl Template {
    /// Returns each square of the template, counted from its top left, with the character on it.
    pub fn marks(&self) -> impl Iterator<Item = (Square, u8)> {
        let squares = Rect::new(square(0, 0), SLOT).squares();
        squares.zip(self.0.iter().copied())
    }
}

/// The room templates of the `descent` layout, grouped by which of their sides have doors.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct DescentRooms {
    /// The templates for the first room, which is alone in the top row.
    pub start: Vec<Template>,
    /// The templates for the last room, which is alone in the bottom row.
    #[serde(rename = "final")]
    pub end: Vec<Template>,
    left_right: Vec<Template>,
    left_right_top: Vec<Template>,
    left_right_bottom: Vec<Template>,
    all_four: Vec<Template>,
    top_bottom: Vec<Template>,
}

impl DescentRooms {
    /// Returns each group of templates for the rooms between the first and the last, with the sides
    /// on which that group has doors.
    pub fn classes(&self) -> [(&'static [Direction], &[Template]); 5] {
        use Direction::{East, North, South, West};
        [
            (&[West, East], &self.left_right),
            (&[West, East, North], &self.left_right_top),
            (&[West, East, South], &self.left_right_bottom),
            (&[West, East, North, South], &self.all_four),
            (&[North, South], &self.top_bottom),
        ]
    }
}

/// An arrangement of traps or creatures that suits a room of any size. It lists positions on a
/// five-by-five grid, in the order in which they are to be filled.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Vec<Square>);

impl TryFrom<String> for Pattern {
    type Error = &'static str;

    /// Parses a five-by-five drawing in which digits mark the positions, lowest digit first.
    fn try_from(drawing: String) -> Result<Self, Self::Error> {
        let symbols: Vec<u8> = drawing.split_whitespace().flat_map(str::bytes).collect();
        let grid = Rect::new(square(0, 0), size(PATTERN_SIDE, PATTERN_SIDE));
        let mut numbered = Vec::new();
        for (at, &symbol) in grid.squares().zip(&symbols) {
            if symbol.is_ascii_digit() {
                numbered.push((symbol, at));
            }
        }
        if symbols.len() != grid.size().area() as usize || numbered.is_empty() {
            return Err("a pattern is five rows of five, with at least one digit");
        }
        numbered.sort();
        Ok(Self(numbered.into_iter().map(|(_, at)| at).collect()))
    }
}

impl Pattern {
    /// Stretches the pattern to cover a room, and returns the squares on which its positions fall.
    pub fn over(&self, room: Rect) -> impl Iterator<Item = Square> + Clone {
        self.0.iter().map(move |position| {
            let x = room.x + stretch_to_room(position.x, room.w);
            let y = room.y + stretch_to_room(position.y, room.h);
            square(x, y)
        })
    }
}

/// Scales a row or column of a pattern's grid to the nearest one of a room that is `room_side`
/// squares across, so that the first and last of the grid fall on the first and last of the room.
fn stretch_to_room(position: i32, room_side: i32) -> i32 {
    let last_in_pattern = PATTERN_SIDE - 1;
    let last_in_room = room_side - 1;
    // Adding half of the divisor rounds to the nearest square.
    (position * last_in_room + last_in_pattern / 2) / last_in_pattern
}

/// All the patterns in which traps and creatures can be arranged in a room.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Patterns {
    pub floor_traps: Vec<Pattern>,
    pub wall_traps: Vec<Pattern>,
    pub enemies: Vec<Pattern>,
}
