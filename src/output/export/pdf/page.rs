//! What is on a page, and where. All lengths are in points, from the top left.

use std::sync::Arc;

use crate::model::dungeon::RoomNumber;
use crate::output::render::{Budget, Drawing};
use crate::output::typeset::{Face, Glyph, MISSING};
use crate::util::geometry::{Point, point};

/// As wide as A4 and as tall as US Letter, so that it prints whole on both.
pub const UPRIGHT: Point = point(595.0, 792.0);
pub const SIDEWAYS: Point = point(UPRIGHT.y, UPRIGHT.x);
pub const MARGIN: f32 = 42.0;

/// A part that a colour plays.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ink {
    Text,
    Faint,
    Accent,
    Link,
    /// Behind read-aloud text, and behind a stat block.
    Aloud,
    Figures,
}

/// Pictures are drawn only as their pages are printed, so that few are held at once.
pub type Draw<'a> = Box<dyn Fn(Budget) -> Drawing + 'a>;

pub enum PageMark<'a> {
    /// Placed by the start of its baseline.
    Words(Words),
    Patch(Point, Ink),
    /// A line from its place, to cut along.
    Dashes(Point),
    Picture(Picture<'a>),
    /// The start of something that is listed among the bookmarks, and that links may lead to.
    Bookmark(String, Option<RoomNumber>),
}

pub struct Words {
    pub glyphs: Vec<Glyph>,
    /// The whole paragraph's.
    pub text: Arc<str>,
    pub face: Face,
    pub size: f32,
    pub ink: Ink,
    pub leads_to: Option<RoomNumber>,
}

pub struct Picture<'a> {
    pub draw: Draw<'a>,
    /// It is centred in this, as large as fits.
    pub frame: Point,
    /// So much of each edge is cut off.
    pub trim: f32,
    /// A quarter turn clockwise.
    pub is_turned: bool,
}

impl<'a> Picture<'a> {
    pub fn new(frame: Point, draw: impl Fn(Budget) -> Drawing + 'a) -> Self {
        Self {
            draw: Box::new(draw),
            frame,
            trim: 0.0,
            is_turned: false,
        }
    }
}

pub struct Page<'a> {
    pub size: Point,
    /// Later ones are printed over earlier ones.
    pub marks: Vec<(Point, PageMark<'a>)>,
}

impl Page<'_> {
    pub fn new(size: Point) -> Self {
        Self {
            size,
            marks: Vec::new(),
        }
    }

    pub fn lacks_letters(&self) -> bool {
        self.marks
            .iter()
            .any(|(_, mark)| matches!(mark, PageMark::Words(words) if words.text.contains(MISSING)))
    }
}
