//! Cuts text into slices: horizontal strips, such as one line, that are never split between
//! columns.

use std::sync::Arc;

use super::page::{ColourRole, PageMark, PdfPage, PrintedText};
use crate::model::dungeon::RoomNumber;
use crate::output::key::{Emphasis, Line};
use crate::output::typeset::{self, Face, GlyphRun, ParagraphFormat};
use crate::util::geometry::{Point, point};

/// The distance from one baseline to the next, in ems.
const LINE_HEIGHT: f32 = 1.24;
/// The distance from the top of a line to its baseline, in ems.
const ASCENT: f32 = 0.92;
/// The space between the sides of a tinted box and its text, and the usual gap between things.
pub const PADDING: f32 = 6.0;
/// A line has some space of its own above and below its letters, so a box adds less there.
const VERTICAL_PADDING: f32 = PADDING - 2.0;

/// How a paragraph looks. Its lengths are in points.
#[derive(Clone, Copy)]
pub struct TextStyle {
    /// The face of the words that are neither bold nor italic.
    pub face: Face,
    pub font_size: f32,
    pub colour: ColourRole,
    /// How much further in than the first line the other lines start.
    pub hanging_indent: f32,
    pub space_above: f32,
    pub is_centred: bool,
}

impl TextStyle {
    /// The style of the key's items, whose labels stand out to the left of their later lines.
    pub const BODY: Self = Self {
        face: Face::Regular,
        font_size: 9.5,
        colour: ColourRole::Text,
        hanging_indent: 9.0,
        space_above: 2.5,
        is_centred: false,
    };
    pub const PROSE: Self = Self {
        hanging_indent: 0.0,
        ..Self::BODY
    };
    pub const SMALL: Self = Self {
        font_size: 7.5,
        colour: ColourRole::Faint,
        space_above: 1.0,
        ..Self::PROSE
    };
    pub const SMALL_CENTRED: Self = Self {
        is_centred: true,
        ..Self::SMALL
    };
    pub const HEADING: Self = Self {
        face: Face::Bold,
        font_size: 12.5,
        colour: ColourRole::Accent,
        space_above: 13.0,
        ..Self::PROSE
    };

    /// Returns the face in which this style prints words that have the given emphasis.
    fn face_for(self, emphasis: Emphasis) -> Face {
        match emphasis {
            Emphasis::Plain | Emphasis::Room(_) => self.face,
            Emphasis::Bold => Face::Bold,
            Emphasis::Italic => Face::Italic,
        }
    }
}

/// A horizontal strip of a column that is never split, such as a line of text or a picture.
#[derive(Default)]
pub struct Slice<'a> {
    /// The marks, with their positions from the slice's own top left.
    pub marks: Vec<(Point, PageMark<'a>)>,
    pub height: f32,
    /// The gap above the slice, which is left out at the top of a column.
    pub space_above: f32,
    /// Whether the next slice should be in the same column as this one.
    pub keeps_with_next: bool,
    /// Whether later slices may go ahead of this one if it does not fit in the current column.
    pub floats: bool,
    /// Whether this slice starts a new entry. The previous entry's floats are placed before it.
    pub begins_entry: bool,
    /// The colour of the tinted box that the slice is in, if it is in one.
    pub box_colour: Option<ColourRole>,
}

impl<'a> Slice<'a> {
    pub fn blank(height: f32) -> Self {
        Self {
            height,
            ..Self::default()
        }
    }

    /// Returns a horizontal line in the accent colour, which stays with whatever follows it.
    pub fn rule(width: f32, thickness: f32) -> Self {
        const SPACE_BELOW: f32 = 1.5;
        let line = PageMark::Rectangle {
            size: point(width, thickness),
            colour: ColourRole::Accent,
        };
        Self {
            marks: vec![(Point::ZERO, line)],
            height: thickness + SPACE_BELOW,
            keeps_with_next: true,
            ..Self::default()
        }
    }

    /// Joins `slices` into a single slice, one below another, with the first at `start`. The height
    /// of the result includes the space above `start`.
    pub fn stacked(slices: impl IntoIterator<Item = Self>, start: Point) -> Self {
        let mut cursor = start;
        let mut marks = Vec::new();
        for slice in slices {
            cursor.y += slice.space_above;
            for (offset, mark) in slice.marks {
                marks.push((cursor + offset, mark));
            }
            cursor.y += slice.height;
        }
        Self {
            marks,
            height: cursor.y,
            ..Self::default()
        }
    }

    /// Returns how much of a column this slice takes up, with the gap above it.
    pub fn height_with_space(&self) -> f32 {
        self.space_above + self.height
    }

    /// Returns how much of a column `slices` take up, one below another.
    pub fn total_height(slices: &[Self]) -> f32 {
        slices.iter().map(Self::height_with_space).sum()
    }
}

impl PdfPage<'_> {
    /// Prints `text` on the page with its top left at `corner`, wrapped to `width`. This is for
    /// captions and footers, which are outside the columns.
    pub fn add_text(&mut self, corner: Point, text: &Line, style: TextStyle, width: f32) {
        let style = TextStyle {
            space_above: 0.0,
            ..style
        };
        let block = Slice::stacked(paragraph(text, style, width), corner);
        self.marks.extend(block.marks);
    }
}

/// Wraps `text` to `width`, and returns a slice for each printed line. The first two lines are kept
/// together, as are the last two, so that no line is left alone in a column.
pub fn paragraph<'a>(text: &Line, style: TextStyle, width: f32) -> Vec<Slice<'a>> {
    let spans: Vec<(Face, &str)> = text
        .0
        .iter()
        .map(|(emphasis, words)| (style.face_for(*emphasis), words.as_str()))
        .collect();
    let format = ParagraphFormat {
        font_size: style.font_size,
        width: Some(width),
        hanging_indent: style.hanging_indent,
        is_centred: style.is_centred,
    };
    let shaped = typeset::lay_out(&spans, format);

    let line_count = shaped.lines.len();
    let mut slices = Vec::new();
    for (index, runs) in shaped.lines.into_iter().enumerate() {
        let mut slice = Slice::blank(LINE_HEIGHT * style.font_size);
        for run in runs {
            let baseline_start = point(run.x, ASCENT * style.font_size);
            let (emphasis, _) = text.0[run.span_index];
            let printed = styled_run(run, &shaped.text, emphasis, style);
            slice.marks.push((baseline_start, PageMark::Text(printed)));
        }
        let is_first = index == 0;
        let lines_after = line_count - index - 1;
        if is_first {
            slice.space_above = style.space_above;
        }
        slice.keeps_with_next = lines_after == 1 || (is_first && lines_after > 0);
        slices.push(slice);
    }
    slices
}

/// Gives a run of glyphs the face and colour that it is printed in, and a link if it names a room.
fn styled_run(
    run: GlyphRun,
    paragraph_text: &Arc<str>,
    emphasis: Emphasis,
    style: TextStyle,
) -> PrintedText {
    let (colour, link_to) = match emphasis {
        Emphasis::Room(room) => (ColourRole::Link, Some(room)),
        _ => (style.colour, None),
    };
    PrintedText {
        glyphs: run.glyphs,
        paragraph_text: Arc::clone(paragraph_text),
        face: style.face_for(emphasis),
        font_size: style.font_size,
        colour,
        link_to,
    }
}

/// Returns the slices of a heading with a rule under it. They stay with whatever follows, so that
/// no column ends with a heading.
pub fn heading<'a>(title: &str, style: TextStyle, width: f32) -> Vec<Slice<'a>> {
    let rule_thickness = style.font_size / 20.0;
    let mut slices = paragraph(&Line::of(title), style, width);
    slices.push(Slice::rule(width, rule_thickness));
    for slice in &mut slices {
        slice.keeps_with_next = true;
    }
    slices[0].begins_entry = true;
    slices
}

/// Lists the first of `slices` in the PDF's bookmarks as `title`. If a `room` is given, links to
/// that room lead there too.
pub fn add_bookmark(slices: &mut [Slice], title: &str, room: Option<RoomNumber>) {
    let title = title.to_owned();
    let bookmark = PageMark::Bookmark { title, room };
    slices[0].marks.push((Point::ZERO, bookmark));
}

/// Keeps the slices of a box in one column. For a long box that could leave a large gap, so only
/// its first few slices are kept together.
pub fn keep_together(slices: &mut [Slice]) {
    const MAX_SLICES_IN_SHORT_BOX: usize = 24;
    const SLICES_KEPT_IN_LONG_BOX: usize = 8;
    let count = if slices.len() <= MAX_SLICES_IN_SHORT_BOX {
        slices.len().saturating_sub(1)
    } else {
        SLICES_KEPT_IN_LONG_BOX
    };
    for slice in &mut slices[..count] {
        slice.keeps_with_next = true;
    }
}

/// Returns the width that is left for text inside the padding of a tinted box.
pub const fn width_inside_box(box_width: f32) -> f32 {
    box_width - 2.0 * PADDING
}

/// Returns `contents` inside a tinted box, with padding all round. They must have been wrapped to
/// [`width_inside_box`]. No box is made for empty contents.
pub fn in_tinted_box(colour: ColourRole, mut contents: Vec<Slice>) -> Vec<Slice> {
    let Some(last) = contents.last_mut() else {
        return Vec::new();
    };
    // Neither the top nor the bottom padding may be alone in a column.
    last.keeps_with_next = true;
    contents[0].space_above = 0.0;
    let top_padding = Slice {
        keeps_with_next: true,
        space_above: PADDING / 2.0,
        ..Slice::blank(VERTICAL_PADDING)
    };

    let mut slices = vec![top_padding];
    slices.extend(contents);
    slices.push(Slice::blank(VERTICAL_PADDING));
    for slice in &mut slices {
        slice.box_colour = Some(colour);
        for (position, _) in &mut slice.marks {
            position.x += PADDING;
        }
    }
    slices
}
