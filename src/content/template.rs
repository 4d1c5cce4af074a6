//! Rooms and patterns that are drawn as text grids.

use serde::Deserialize;

use crate::util::geometry::{Direction, Rect, Size, Square, size, square};

/// The size of every room template, and so of a board's slots.
pub const SLOT: Size = size(11, 9);

/// `#` rock, `.` floor, `/` rock that the wall cuts across, `O` a pillar, `~` water.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(Vec<u8>);

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(grid: String) -> Result<Self, String> {
        let is_row = |row: &str| {
            row.len() == SLOT.w as usize && row.bytes().all(|mark| b"#./O~".contains(&mark))
        };
        let rows: Vec<&str> = grid.split_whitespace().collect();
        if rows.len() == SLOT.h as usize && rows.iter().all(|row| is_row(row)) {
            Ok(Self(rows.concat().into_bytes()))
        } else {
            Err(format!(
                "a room is {} rows of {} marks from # . / O ~",
                SLOT.h, SLOT.w
            ))
        }
    }
}

impl Template {
    pub fn marks(&self) -> impl Iterator<Item = (Square, u8)> {
        Rect::new(square(0, 0), SLOT)
            .squares()
            .zip(self.0.iter().copied())
    }
}

/// The rooms of a `descent`, classed by their doors.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct DescentRooms {
    pub start: Vec<Template>,
    #[serde(rename = "final")]
    pub end: Vec<Template>,
    left_right: Vec<Template>,
    left_right_top: Vec<Template>,
    left_right_bottom: Vec<Template>,
    all_four: Vec<Template>,
    top_bottom: Vec<Template>,
}

impl DescentRooms {
    /// The doors and templates of each class for the middle rows.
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

/// Marks on a five-by-five grid that is stretched over a room, in the order of their digits.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Vec<Square>);

impl TryFrom<String> for Pattern {
    type Error = &'static str;

    fn try_from(grid: String) -> Result<Self, Self::Error> {
        let cells: Vec<u8> = grid.split_whitespace().flat_map(str::bytes).collect();
        let squares = Rect::new(square(0, 0), size(5, 5)).squares();
        let mut marks: Vec<(u8, Square)> = cells
            .iter()
            .copied()
            .zip(squares)
            .filter(|(mark, _)| mark.is_ascii_digit())
            .collect();
        marks.sort();
        if cells.len() != 25 || marks.is_empty() {
            return Err("a pattern is five rows of five, with at least one digit");
        }
        Ok(Self(marks.into_iter().map(|(_, at)| at).collect()))
    }
}

impl Pattern {
    pub fn over(&self, room: Rect) -> impl Iterator<Item = Square> + Clone {
        let stretch = |mark: i32, side: i32| (mark * (side - 1) + 2) / 4;
        self.0.iter().map(move |mark| {
            square(
                room.x + stretch(mark.x, room.w),
                room.y + stretch(mark.y, room.h),
            )
        })
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Patterns {
    pub floor_traps: Vec<Pattern>,
    pub wall_traps: Vec<Pattern>,
    pub enemies: Vec<Pattern>,
}
