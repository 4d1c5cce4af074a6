//! A few rooms with an arrangement of their own, drawn as text. `docs/content.md` explains the marks.

use serde::Deserialize;

use crate::util::geometry::{Grid, Rect, Square, pieces_of, size, square};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Motif {
    pub name: String,
    pub part: MotifPart,
    /// In a large dungeon, motifs of one district keep together.
    pub district: String,
    /// For the rooms `a`, `b`, `c`..., the functions that each may have.
    pub rooms: Vec<Vec<String>>,
    /// Rooms after so many are left out, from the last, when there is no call for them.
    pub least: usize,
    /// The piece that `%` stands for.
    pub fitting: Option<String>,
    pub plan: Sketch,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MotifPart {
    /// The way in.
    Gate,
    /// It holds the goal.
    Heart,
    Wing,
}

/// How a theme's builders finished a room that belongs to no motif.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Masonry {
    #[default]
    Square,
    Chamfered,
    Apsed,
    Round,
    /// All rooms, in motifs too, are left as they were dug.
    Rough,
}

/// Marks that lie north of the way in, whose left square is the origin.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Sketch {
    pub marks: Vec<MotifMark>,
    /// Of the way in.
    pub width: i32,
}

#[derive(Debug, Clone, Copy)]
pub struct MotifMark {
    pub at: Square,
    pub kind: MarkKind,
    /// The room that it is part of, or is left out with.
    pub room: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    Floor,
    Fitting,
    CellDoor,
    /// Rock that a wall cuts across.
    Sliver,
    Curve,
    Corridor,
    Alcove,
    Entry,
    Onward,
}

impl TryFrom<String> for Sketch {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let rows: Vec<&str> = text.split_whitespace().collect();
        let last = rows.last().ok_or("a plan has no rows")?;
        let left = last.find('^').ok_or("a plan's last row has no ^")?;
        if rows.iter().any(|row| row.len() != last.len()) {
            return Err("a plan's rows differ in length".into());
        }
        let bounds = Rect::new(
            square(-(left as i32), 1 - rows.len() as i32),
            size(last.len() as i32, rows.len() as i32),
        );
        let mut letters = Grid::new(bounds);
        for (at, letter) in bounds.squares().zip(rows.concat().bytes()) {
            letters.set(at, letter);
        }
        let rooms = rooms_by_square(&letters, bounds);
        let mut marks = Vec::new();
        for at in bounds.squares() {
            let kind = match letters.get(at) {
                b'#' => continue,
                b'a'..=b'z' => MarkKind::Floor,
                b'%' => MarkKind::Fitting,
                b'|' => MarkKind::CellDoor,
                b'/' => MarkKind::Sliver,
                b')' => MarkKind::Curve,
                b'.' | b'+' => MarkKind::Corridor,
                b',' => MarkKind::Alcove,
                b'^' => MarkKind::Entry,
                b'!' => MarkKind::Onward,
                other => return Err(format!("a plan has the unknown mark {}", char::from(other))),
            };
            let is_shared = b".,^!".contains(&letters.get(at));
            let beside = at
                .neighbours()
                .into_iter()
                .filter_map(|next| rooms.get(next))
                .max();
            marks.push(MotifMark {
                at,
                kind,
                room: beside.filter(|_| !is_shared).unwrap_or(0),
            });
        }
        Ok(Self {
            marks,
            width: last.matches('^').count() as i32,
        })
    }
}

/// Fittings and cell doors have no letter, and belong to the floor that they are in.
fn rooms_by_square(letters: &Grid<u8>, bounds: Rect) -> Grid<Option<usize>> {
    let is_floor = |at: &Square| matches!(letters.get(*at), b'a'..=b'z' | b'%' | b'|');
    let mut rooms = Grid::new(bounds);
    for piece in pieces_of(&Vec::from_iter(bounds.squares().filter(is_floor))) {
        let letter = piece
            .iter()
            .map(|&at| letters.get(at))
            .find(u8::is_ascii_lowercase);
        rooms.set_all(piece, letter.map(|letter| usize::from(letter - b'a')));
    }
    rooms
}
