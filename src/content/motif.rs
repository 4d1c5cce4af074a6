//! Reads motifs, which are small groups of rooms drawn as text, from which halls are put together.
//!
//! `docs/content.md` explains the characters of a drawing.

use serde::Deserialize;

use crate::util::geometry::{Grid, Rect, Square, pieces_of, size, square};

/// A few rooms in a fixed arrangement, such as a corridor lined with barracks.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Motif {
    pub name: String,
    pub part: MotifPart,
    /// In a large dungeon, motifs with the same district are placed together.
    pub district: String,
    /// The functions that each room may have, for the rooms `a`, `b`, `c` and so on.
    pub rooms: Vec<Vec<String>>,
    /// The fewest of its rooms that may be used. Later rooms are left out when fewer are wanted.
    pub least: usize,
    /// The piece of furniture that `%` stands for in the plan.
    pub fitting: Option<String>,
    pub plan: Sketch,
}

/// The part that a motif plays in a floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MotifPart {
    /// The motif holds the entrance.
    Gate,
    /// The motif holds the theme's great room.
    Heart,
    /// The motif holds ordinary rooms.
    Wing,
}

/// The shape that a theme gives to a room that belongs to no motif.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Masonry {
    #[default]
    Square,
    /// The room's corners are cut off diagonally.
    Chamfered,
    /// The room's far end is curved.
    Apsed,
    Round,
    /// All rooms, including those of motifs, have rough walls like a cave's.
    Rough,
}

/// A motif's floor plan. It lies north of its way in, whose left square is the origin.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Sketch {
    /// Every square that is not solid rock.
    pub marks: Vec<MotifMark>,
    /// The width of the way in, in squares.
    pub width: i32,
}

/// One square of a motif's floor plan.
#[derive(Debug, Clone, Copy)]
pub struct MotifMark {
    pub at: Square,
    pub kind: MarkKind,
    /// The index of the room that this square belongs to, and is left out with. A square that all
    /// the rooms share has 0, because the first room is never left out.
    pub room: usize,
}

/// What is on one square of a motif's floor plan.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    /// A room's floor.
    Floor,
    /// A room's floor, with the motif's `fitting` on it.
    Fitting,
    /// The door of a cell inside a room.
    CellDoor,
    /// Rock that a wall cuts across diagonally.
    Sliver,
    /// A sliver that also turns all of its room's diagonal walls into curves.
    Curve,
    /// A corridor or a doorway, which is trimmed away if it leads nowhere.
    Corridor,
    /// A recess in a corridor, which is kept although it leads nowhere.
    Alcove,
    /// The way into the motif.
    Entry,
    /// The end of a corridor, from which the next motif should carry on.
    Onward,
}

impl MarkKind {
    /// Returns what a character of a motif's drawing stands for, or `None` for solid rock.
    fn from_symbol(symbol: u8) -> Result<Option<Self>, String> {
        let kind = match symbol {
            b'#' => return Ok(None),
            b'a'..=b'z' => Self::Floor,
            b'%' => Self::Fitting,
            b'|' => Self::CellDoor,
            b'/' => Self::Sliver,
            b')' => Self::Curve,
            b'.' | b'+' => Self::Corridor,
            b',' => Self::Alcove,
            b'^' => Self::Entry,
            b'!' => Self::Onward,
            other => return Err(format!("a plan has the unknown mark {}", char::from(other))),
        };
        Ok(Some(kind))
    }
}

impl TryFrom<String> for Sketch {
    type Error = String;

    /// Parses a motif's drawing, which has one character for each square.
    fn try_from(drawing: String) -> Result<Self, String> {
        let symbols = symbols_by_square(&drawing)?;
        let rooms = rooms_by_square(&symbols);
        let mut marks = Vec::new();
        for at in symbols.bounds().squares() {
            let symbol = symbols.get(at);
            if let Some(kind) = MarkKind::from_symbol(symbol)? {
                let room = owning_room(at, symbol, &rooms);
                marks.push(MotifMark { at, kind, room });
            }
        }
        let last_row = marks.iter().filter(|mark| mark.at.y == 0);
        let width = last_row.filter(|mark| mark.kind == MarkKind::Entry).count() as i32;
        Ok(Self { marks, width })
    }
}

/// Lays the characters of a motif's drawing on a grid, so that the first `^` of its last row, which
/// is the way in, is at the origin.
fn symbols_by_square(drawing: &str) -> Result<Grid<u8>, String> {
    let rows: Vec<&str> = drawing.split_whitespace().collect();
    let last_row = rows.last().ok_or("a plan has no rows")?;
    let entry_column = last_row.find('^').ok_or("a plan's last row has no ^")?;
    if rows.iter().any(|row| row.len() != last_row.len()) {
        return Err("a plan's rows differ in length".into());
    }
    let extent = size(last_row.len() as i32, rows.len() as i32);
    let top_left = square(-(entry_column as i32), 1 - extent.h);
    let bounds = Rect::new(top_left, extent);

    let mut symbols = Grid::new(bounds);
    for (at, symbol) in bounds.squares().zip(rows.concat().bytes()) {
        symbols.set(at, symbol);
    }
    Ok(symbols)
}

/// Returns the index of the room on each floor square of a motif's drawing, in which `a` is room 0.
/// Fittings (`%`) and cell doors (`|`) have no letter, so they take that of the floor round them.
fn rooms_by_square(symbols: &Grid<u8>) -> Grid<Option<usize>> {
    let bounds = symbols.bounds();
    let floor_squares: Vec<Square> = bounds
        .squares()
        .filter(|&at| matches!(symbols.get(at), b'a'..=b'z' | b'%' | b'|'))
        .collect();
    let mut rooms = Grid::new(bounds);
    for room_squares in pieces_of(&floor_squares) {
        let letter = room_squares
            .iter()
            .map(|&at| symbols.get(at))
            .find(u8::is_ascii_lowercase);
        let room_index = letter.map(|letter| usize::from(letter - b'a'));
        rooms.set_all(room_squares, room_index);
    }
    rooms
}

/// Returns the index of the room without which a square of a motif is not needed.
///
/// That is the last room that it touches, so a doorway goes when either of its rooms is left out.
/// Corridors serve every room, so they get room 0, which is always there.
fn owning_room(at: Square, symbol: u8, rooms: &Grid<Option<usize>>) -> usize {
    let is_part_of_corridor = matches!(symbol, b'.' | b',' | b'^' | b'!');
    if is_part_of_corridor {
        return 0;
    }
    let neighbours = at.neighbours().into_iter();
    let adjacent_rooms = neighbours.filter_map(|next| rooms.get(next));
    adjacent_rooms.max().unwrap_or(0)
}
