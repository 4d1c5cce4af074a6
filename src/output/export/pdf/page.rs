//! Describes what is on a page of a PDF, and where. All lengths are in points, from the top left.

use std::sync::Arc;

use crate::model::dungeon::RoomNumber;
use crate::output::render::{Budget, Drawing};
use crate::output::typeset::{Face, Glyph, MISSING_LETTER};
use crate::util::geometry::{Point, point};

/// A page is as wide as A4 and as tall as US Letter, so that it prints whole on both.
pub const PORTRAIT: Point = point(595.0, 792.0);
pub const LANDSCAPE: Point = point(PORTRAIT.y, PORTRAIT.x);
pub const MARGIN: f32 = 42.0;

/// What a colour is used for. The export's style decides which colour that is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ColourRole {
    Text,
    Faint,
    Accent,
    Link,
    ReadAloudBox,
    StatBlockBox,
}

/// Something that is placed on a page. Its position is its top left corner, unless said otherwise.
pub enum PageMark<'a> {
    /// Text, whose position is the start of its baseline.
    Text(PrintedText),
    /// A filled rectangle.
    Rectangle {
        size: Point,
        colour: ColourRole,
    },
    /// A dashed line to cut along, which runs right or down from its position by `extent`.
    CutLine {
        extent: Point,
    },
    Picture(PagePicture<'a>),
    /// An entry in the PDF's bookmarks. If it names a room, links to that room lead here.
    Bookmark {
        title: String,
        room: Option<RoomNumber>,
    },
}

/// A stretch of one line of text, in one face and one colour.
pub struct PrintedText {
    pub glyphs: Vec<Glyph>,
    /// The text of the whole paragraph, which the glyphs' ranges point into.
    pub paragraph_text: Arc<str>,
    pub face: Face,
    pub font_size: f32,
    pub colour: ColourRole,
    /// The room whose entry a click on this text opens.
    pub link_to: Option<RoomNumber>,
}

/// A map or a plan on a page.
pub struct PagePicture<'a> {
    /// Draws the picture. It is called only as the page is written, so that few pictures are in
    /// memory at once.
    pub draw: Box<dyn Fn(Budget) -> Drawing + 'a>,
    /// The size of the space for the picture, which is centred there as large as it fits.
    pub frame: Point,
    /// How much is cut off each edge of the frame.
    pub trim: f32,
    /// Whether the picture is turned a quarter turn clockwise.
    pub is_turned: bool,
}

impl<'a> PagePicture<'a> {
    /// Returns an upright, untrimmed picture that `draw` will draw when its page is written.
    pub fn new(frame: Point, draw: impl Fn(Budget) -> Drawing + 'a) -> Self {
        Self {
            draw: Box::new(draw),
            frame,
            trim: 0.0,
            is_turned: false,
        }
    }
}

pub struct PdfPage<'a> {
    pub size: Point,
    /// The marks with their positions. Later marks are printed over earlier ones.
    pub marks: Vec<(Point, PageMark<'a>)>,
}

impl<'a> PdfPage<'a> {
    pub fn blank(size: Point) -> Self {
        Self {
            size,
            marks: Vec::new(),
        }
    }

    /// Puts `mark` on the page, over whatever is already there.
    pub fn add(&mut self, position: Point, mark: PageMark<'a>) {
        self.marks.push((position, mark));
    }

    /// Converts a position on this page to a PDF's own coordinates, which start at the bottom left.
    /// It is rounded to a hundredth of a point, which is too little to see and makes a smaller file.
    pub fn in_pdf_coordinates(&self, position: Point) -> Point {
        let flipped = point(position.x, self.size.y - position.y);
        (flipped * 100.0).round() / 100.0
    }

    /// Returns whether any text on this page has a box in place of a letter that the font lacks.
    pub fn has_missing_letters(&self) -> bool {
        self.marks.iter().any(|(_, mark)| match mark {
            PageMark::Text(text) => text.paragraph_text.contains(MISSING_LETTER),
            _ => false,
        })
    }
}
