//! Reads the plan of a set piece, which is drawn as text, into its floor, terrain and props.
//!
//! `docs/content.md` explains the characters of a drawing.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::motif::{MarkKind, MotifMark, Sketch};
use super::schema::Piece;
use super::set_piece::SetPieceStock;
use crate::model::dungeon::TerrainKind;
use crate::util::geometry::{Direction, Grid, Rect, Square, size, square};

/// The characters of a drawing that are not letters.
const MARKS: &str = "#/).~_=^:;%|";

/// The text of a set piece's plan, with its way in at the middle of the last row.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Drawing {
    rows: Vec<DrawnRow>,
}

#[derive(Debug)]
struct DrawnRow {
    symbols: String,
    /// The row comes twice in the longer form of the room.
    may_repeat: bool,
}

/// Whether a set piece is built as it is drawn, or with its marked rows repeated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PlanLength {
    Short,
    Long,
}

/// What lies on a square of a set piece in place of plain floor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GroundKind {
    Water,
    Pit,
    /// A pit that is bridged on this square.
    Planks,
    Ledge,
    Steps,
    Trench,
    Rubble,
    Rails,
}

impl GroundKind {
    /// The kinds that a set piece keeps when it is fitted into a room that was not built for it.
    pub const PROMISED: [Self; 6] = [
        Self::Water,
        Self::Pit,
        Self::Ledge,
        Self::Trench,
        Self::Rubble,
        Self::Rails,
    ];

    fn from_symbol(symbol: u8) -> Option<Self> {
        match symbol {
            b'~' => Some(Self::Water),
            b'_' => Some(Self::Pit),
            b'=' => Some(Self::Planks),
            b'^' => Some(Self::Ledge),
            b':' => Some(Self::Steps),
            b';' => Some(Self::Trench),
            b'%' => Some(Self::Rubble),
            b'|' => Some(Self::Rails),
            _ => None,
        }
    }

    /// Returns the kind of terrain that it becomes on a floor. Water has none, since a room keeps
    /// its own list of wet squares.
    pub fn terrain_kind(self) -> Option<TerrainKind> {
        match self {
            Self::Water => None,
            Self::Pit | Self::Planks => Some(TerrainKind::Chasm),
            Self::Ledge => Some(TerrainKind::Ledge),
            Self::Steps => Some(TerrainKind::Steps),
            Self::Trench => Some(TerrainKind::Burrow),
            Self::Rubble => Some(TerrainKind::Collapse),
            Self::Rails => Some(TerrainKind::Rails),
        }
    }
}

/// What one letter of a set piece's plans stands for.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PropRule {
    pub piece: String,
    #[serde(default)]
    faces: PropFacing,
    /// What it stands on, if that is not plain floor.
    pub on: Option<GroundKind>,
    /// One piece covers all the squares that have its letter, as a carpet does.
    #[serde(default)]
    stretched: bool,
}

/// The way that a prop faces in a drawing, whose way in is to the south.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum PropFacing {
    #[default]
    South,
    North,
    East,
    West,
    /// The prop has its back to the nearer of the two side walls.
    Inward,
}

impl PropFacing {
    /// Returns the direction for a prop on the square `at`. The room's middle column is 0.
    fn direction_at(self, at: Square) -> Direction {
        match self {
            Self::South => Direction::South,
            Self::North => Direction::North,
            Self::East => Direction::East,
            Self::Inward if at.x < 0 => Direction::East,
            Self::West | Self::Inward => Direction::West,
        }
    }
}

/// One form of a set piece, ready to be built. It lies north of its doorway, which is the origin.
#[derive(Debug, Clone)]
pub struct Blueprint<'a> {
    /// Its floor, its cut corners and its doorway.
    pub sketch: Sketch,
    /// The squares that are not plain floor.
    pub ground: Vec<(Square, GroundKind)>,
    pub props: Vec<Prop<'a>>,
}

/// One piece of furniture in a blueprint.
#[derive(Debug, Clone, Copy)]
pub struct Prop<'a> {
    pub kind: &'a str,
    pub rect: Rect,
    pub facing: Direction,
}

impl TryFrom<String> for Drawing {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut rows: Vec<DrawnRow> = Vec::new();
        for word in text.split_whitespace() {
            if word == "+" {
                rows.last_mut().ok_or("a plan starts with +")?.may_repeat = true;
                continue;
            }
            let is_known = |symbol: char| symbol.is_ascii_alphabetic() || MARKS.contains(symbol);
            if !word.chars().all(is_known) {
                return Err(format!("a plan's row has an unknown mark: {word}"));
            }
            rows.push(DrawnRow {
                symbols: word.to_owned(),
                may_repeat: false,
            });
        }
        let width = rows.first().ok_or("a plan has no rows")?.symbols.len();
        if width.is_multiple_of(2) || rows.iter().any(|row| row.symbols.len() != width) {
            return Err("a plan's rows must all have one odd length".into());
        }
        Ok(Self { rows })
    }
}

impl Drawing {
    /// Returns whether any square of the drawing is of this kind.
    pub fn has(&self, kind: GroundKind) -> bool {
        let mut symbols = self.rows.iter().flat_map(|row| row.symbols.bytes());
        symbols.any(|symbol| GroundKind::from_symbol(symbol) == Some(kind))
    }

    /// Lays the drawing's characters on a grid, just north of the origin and centred on it.
    fn symbols(&self, length: PlanLength) -> Grid<u8> {
        let mut text = String::new();
        for row in &self.rows {
            text += &row.symbols;
            if row.may_repeat && length == PlanLength::Long {
                text += &row.symbols;
            }
        }
        let width = self.rows[0].symbols.len() as i32;
        let depth = text.len() as i32 / width;
        let bounds = Rect::new(square(-width / 2, -depth), size(width, depth));
        let mut symbols = Grid::new(bounds);
        for (at, symbol) in bounds.squares().zip(text.bytes()) {
            symbols.set(at, symbol);
        }
        symbols
    }
}

impl SetPieceStock {
    /// Returns the blueprint for one of this set piece's plans. `pieces` gives the size of each prop.
    pub fn blueprint(
        &self,
        plan: &Drawing,
        length: PlanLength,
        pieces: &BTreeMap<String, Piece>,
    ) -> Blueprint<'_> {
        let symbols = plan.symbols(length);
        let doorway = MotifMark {
            at: square(0, 0),
            kind: MarkKind::Entry,
            room: 0,
        };
        let mut marks = vec![doorway];
        let mut ground = Vec::new();
        let mut props: Vec<Prop> = Vec::new();
        for at in symbols.bounds().squares() {
            let symbol = symbols.get(at);
            let kind = match symbol {
                b'#' => continue,
                b'/' => MarkKind::Sliver,
                b')' => MarkKind::Curve,
                _ => MarkKind::Floor,
            };
            marks.push(MotifMark { at, kind, room: 0 });
            if !symbol.is_ascii_alphabetic() {
                ground.extend(GroundKind::from_symbol(symbol).map(|kind| (at, kind)));
                continue;
            }
            let rule = &self.props[&char::from(symbol).to_string()];
            ground.extend(rule.on.map(|kind| (at, kind)));
            // Squares come in reading order, so the first one met of a prop is its top left.
            if !props.iter().any(|prop| prop.rect.contains(at)) {
                props.push(rule.prop_at(at, &symbols, &pieces[&rule.piece]));
            }
        }
        Blueprint {
            sketch: Sketch { marks, width: 1 },
            ground,
            props,
        }
    }
}

impl PropRule {
    /// Returns the prop that has its top left square on `at`, among a drawing's `symbols`.
    fn prop_at(&self, at: Square, symbols: &Grid<u8>, piece: &Piece) -> Prop<'_> {
        let facing = self.faces.direction_at(at);
        let rect = if self.stretched {
            let squares = symbols.bounds().squares();
            Rect::around(squares.filter(|&other| symbols.get(other) == symbols.get(at)))
        } else {
            Rect::new(at, piece.size.facing(facing))
        };
        Prop {
            kind: &self.piece,
            rect,
            facing,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::content::{PieceBody, SLOT};
    use crate::testing::CONTENT;
    use crate::util::geometry::pieces_of;

    /// The fewest squares that a plan leaves for creatures and the party to stand on.
    const LEAST_FREE_SQUARES: usize = 34;

    /// Returns what is wrong with one form of a set piece.
    fn faults_of(stock: &SetPieceStock, plan: &Drawing, length: PlanLength) -> Vec<String> {
        let symbols = plan.symbols(length);
        let blueprint = stock.blueprint(plan, length, &CONTENT.pieces);
        let marks = blueprint.sketch.marks.iter();
        let floor = marks.filter(|mark| mark.kind == MarkKind::Floor);
        let mut walkable: Vec<Square> = floor.map(|mark| mark.at).collect();
        walkable.retain(|&at| !blueprint.ground.contains(&(at, GroundKind::Pit)));
        let mut free = walkable.clone();

        let mut faults = Vec::new();
        for prop in &blueprint.props {
            let letter = symbols.get(prop.rect.at());
            if prop.rect.squares().any(|at| symbols.get(at) != letter) {
                faults.push(format!("{} is drawn at the wrong size", prop.kind));
            }
            let body = CONTENT.pieces[prop.kind].body;
            if body == PieceBody::Solid {
                walkable.retain(|&at| !prop.rect.contains(at));
            }
            if body != PieceBody::Flat {
                free.retain(|&at| !prop.rect.contains(at));
            }
        }
        for kind in &stock.promises {
            if blueprint.props.iter().all(|prop| prop.kind != kind) {
                faults.push(format!("{kind} is missing"));
            }
        }
        if pieces_of(&walkable).len() != 1 {
            faults.push("some floor is cut off".into());
        }
        if !free.contains(&square(0, -1)) {
            faults.push("the way in is blocked".into());
        }
        let fits_huge_creature = |&at: &Square| {
            let mut space = Rect::new(at, size(3, 3)).squares();
            space.all(|at| free.contains(&at))
        };
        if free.len() < LEAST_FREE_SQUARES || !free.iter().any(fits_huge_creature) {
            faults.push(format!("{} squares are no space for a fight", free.len()));
        }
        faults
    }

    #[test]
    fn every_plan_has_its_promised_props_and_space_for_a_fight() {
        let mut faults = Vec::new();
        for (id, stock) in &CONTENT.set_pieces {
            for (index, plan) in stock.plans.iter().enumerate() {
                for length in [PlanLength::Short, PlanLength::Long] {
                    for fault in faults_of(stock, plan, length) {
                        faults.push(format!("{id} {index} {length:?}: {fault}"));
                    }
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }

    #[test]
    fn every_set_piece_fits_a_slot_and_has_its_words() {
        for (id, stock) in &CONTENT.set_pieces {
            let bounds = stock.plans[0].symbols(PlanLength::Short).bounds();
            assert!(bounds.w <= SLOT.w && bounds.h <= SLOT.h, "{id}");
            assert!(stock.sight.contains(&stock.noun), "{id}");
            for kind in &stock.clutter {
                assert_eq!(CONTENT.pieces[kind].size.area(), 1, "{id}");
            }
        }
    }

    #[test]
    fn the_manual_lists_exactly_what_each_set_piece_promises() {
        let manual = include_str!("../../docs/content.md");
        for (id, stock) in &CONTENT.set_pieces {
            let ground = stock.promised_ground();
            let mut terrain: Vec<String> = ground.iter().map(|kind| format!("{kind:?}")).collect();
            terrain.sort();
            let pieces = stock.promises.join("`, `");
            let terrain = terrain.join(", ").to_lowercase();
            let row = format!("| `{id}` | `{pieces}` | {terrain} |");
            assert!(manual.contains(&row), "{row}");
        }
    }
}
