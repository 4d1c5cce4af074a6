//! The file's own shape, checked for size and moved onto our map.

use serde::Deserialize;

use crate::util::geometry::{Direction, Point, Rect, Square, point, size, square};

/// Real maps have up to 120 rectangles, 70 squares a side and rooms of 7.
const MOST_ENTRIES: usize = 2000;
const LONGEST_SIDE: i32 = 200;
const LARGEST_ROOM: i32 = 40;
const MOST_SQUARES: i32 = 10_000;
const MARGIN: i32 = 2;

#[derive(Deserialize)]
pub struct Source {
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub story: String,
    pub rects: Vec<Area>,
    pub doors: Vec<Opening>,
    #[serde(default)]
    pub notes: Vec<Note>,
    /// These are points, and the rest squares.
    #[serde(default)]
    pub columns: Vec<MapPosition>,
    #[serde(default)]
    pub water: Vec<MapPosition>,
    /// What brings its entrance, at the origin, onto our map.
    #[serde(skip)]
    pub shift: Square,
}

#[derive(Clone, Copy, Deserialize)]
pub struct MapPosition {
    x: f32,
    y: f32,
}

#[derive(Deserialize)]
pub struct Area {
    x: i16,
    y: i16,
    w: i16,
    h: i16,
    #[serde(default)]
    pub rotunda: bool,
    #[serde(default)]
    pub ending: bool,
}

#[derive(Deserialize)]
pub struct Opening {
    x: i16,
    y: i16,
    dir: MapPosition,
    #[serde(default, rename = "type")]
    code: u8,
}

/// In the order of their codes.
#[derive(Clone, Copy, PartialEq, strum::VariantArray)]
pub enum Way {
    Joint,
    Door,
    Arch,
    StairsIn,
    Portcullis,
    GreatDoor,
    Secret,
    FlushDoor,
    StairsDown,
    Steps,
}

#[derive(Deserialize)]
pub struct Note {
    pub text: String,
    /// The number that is printed on the map.
    #[serde(default, rename = "ref")]
    pub number: serde_json::Value,
    pub pos: MapPosition,
}

impl Opening {
    /// A code that is not known is taken for a door.
    pub fn way(&self) -> Way {
        <Way as strum::VariantArray>::VARIANTS
            .get(usize::from(self.code))
            .copied()
            .unwrap_or(Way::Door)
    }

    pub fn ahead(&self) -> Direction {
        Direction::of(Square::holding(
            point(self.dir.x, self.dir.y).clamp(Point::NEG_ONE, Point::ONE),
        ))
    }
}

impl Source {
    pub fn read(json: &str) -> Result<Self, String> {
        let unread = |error: serde_json::Error| {
            format!(
                "it is not as Watabou's One Page Dungeon writes a map, near line {} column {}",
                error.line(),
                error.column()
            )
        };
        let mut source: Self = serde_json::from_str(json).map_err(unread)?;
        let lengths = [
            source.rects.len(),
            source.doors.len(),
            source.notes.len(),
            source.columns.len(),
            source.water.len(),
        ];
        if lengths.into_iter().any(|length| length > MOST_ENTRIES) {
            return Err(format!(
                "a map can have up to {MOST_ENTRIES} each of rectangles, doors, notes, columns and squares of water"
            ));
        }
        let rects = || source.rects.iter().map(|area| source.rect(area));
        let is_sized = |rect: Rect| {
            rect.w.min(rect.h) >= 1
                && rect.w.max(rect.h)
                    <= if rect.w.min(rect.h) == 1 {
                        LONGEST_SIDE
                    } else {
                        LARGEST_ROOM
                    }
        };
        if !rects().all(is_sized)
            || rects().map(|rect| rect.size().area()).sum::<i32>() > MOST_SQUARES
        {
            return Err(format!(
                "a map's rooms can have 1 to {LARGEST_ROOM} squares a side, and {MOST_SQUARES} in all"
            ));
        }
        let bounds = rects().reduce(Rect::union).ok_or("the map has no rooms")?;
        if bounds.w.max(bounds.h) > LONGEST_SIDE {
            return Err(format!(
                "a map can have up to {LONGEST_SIDE} squares a side"
            ));
        }
        source.shift = square(MARGIN, MARGIN) - bounds.at();
        Ok(source)
    }

    pub fn rect(&self, area: &Area) -> Rect {
        Rect::new(
            Square::from([area.x, area.y]) + self.shift,
            size(area.w.into(), area.h.into()),
        )
    }

    pub fn square(&self, opening: &Opening) -> Square {
        Square::from([opening.x, opening.y]) + self.shift
    }

    pub fn point(&self, MapPosition { x, y }: MapPosition) -> Point {
        (point(x, y) + self.shift.corner()).clamp(
            Point::ZERO,
            Point::splat((LONGEST_SIDE + 2 * MARGIN) as f32),
        )
    }

    pub fn map(&self) -> Rect {
        let far = self
            .rects
            .iter()
            .map(|area| self.rect(area))
            .fold(Rect::of(square(MARGIN, MARGIN)), Rect::union);
        far.grown(MARGIN)
    }
}
