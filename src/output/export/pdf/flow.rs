//! Runs slices down two columns, over as many pages as they take.

use std::collections::VecDeque;

use super::page::{ColourRole, MARGIN, PORTRAIT, PageMark, PdfPage};
use super::slices::Slice;
use crate::util::geometry::{Point, point};

/// The space between the columns.
const GUTTER: f32 = 17.0;
/// The width between the margins, across both columns.
pub const FULL_WIDTH: f32 = PORTRAIT.x - 2.0 * MARGIN;
pub const COLUMN_WIDTH: f32 = (FULL_WIDTH - GUTTER) / 2.0;
const SPACE_ABOVE_FOOTER: f32 = 6.0;
const COLUMN_BOTTOM: f32 = PORTRAIT.y - MARGIN - SPACE_ABOVE_FOOTER;
const COLUMN_HEIGHT: f32 = COLUMN_BOTTOM - MARGIN;
/// A page with less than this much text on it looks blank.
pub const LEAST_HEIGHT_ON_PAGE: f32 = COLUMN_HEIGHT / 2.0;
const SPACE_BELOW_BANNER: f32 = 12.0;
/// The width of the line down the left side of a tinted box.
const BOX_EDGE_WIDTH: f32 = 1.2;

/// Pages of two columns that are being filled from top to bottom.
#[derive(Default)]
pub struct ColumnFlow<'a> {
    pages: Vec<PdfPage<'a>>,
    /// The chapter's slices, in groups that should each share a column. They are placed only when
    /// the chapter ends, because where a page breaks depends on how much is still to come.
    unplaced_groups: Vec<Vec<Slice<'a>>>,
    /// Where the next slice goes, or `None` if it must start a new page.
    cursor: Option<Point>,
    /// The y at which the current page's columns start, which is below its banner if it has one.
    column_top: f32,
    /// The tinted box that the last slice was in, which the next slice may continue.
    open_box: Option<OpenBox>,
    /// Floating slices that did not fit, and wait for the top of the next column.
    waiting_floats: VecDeque<Slice<'a>>,
}

/// A tinted box that grows as slices are put in it. It is one rectangle, because a rectangle for
/// each line would show seams.
#[derive(Clone, Copy)]
struct OpenBox {
    colour: ColourRole,
    /// The index of its background among the page's marks. The mark after that is its edge.
    background_index: usize,
}

impl<'a> ColumnFlow<'a> {
    /// Ends the current page, and returns how many pages there are.
    pub fn end_and_count_pages(&mut self) -> usize {
        self.end_page();
        self.pages.len()
    }

    /// Places any slices that are still waiting, and returns the finished pages.
    pub fn into_pages(mut self) -> Vec<PdfPage<'a>> {
        self.end_page();
        self.pages
    }

    /// Ends the current page, and adds a page that was laid out elsewhere, such as a map.
    pub fn add_whole_page(&mut self, page: PdfPage<'a>) {
        self.end_page();
        self.pages.push(page);
    }

    /// Starts a new page with `banner` across its top. Both columns start below the banner.
    pub fn start_page_with_banner(&mut self, banner: Vec<Slice<'a>>) {
        self.end_page();
        self.start_next_column();
        for slice in banner {
            self.place_at_cursor(slice, FULL_WIDTH);
        }
        let banner_bottom = self.cursor.map_or(MARGIN, |cursor| cursor.y);
        self.column_top = banner_bottom + SPACE_BELOW_BANNER;
        self.cursor = Some(point(MARGIN, self.column_top));
        self.open_box = None;
    }

    /// Runs `slices` down the columns, breaking to a new column only where the slices allow it.
    pub fn add(&mut self, slices: Vec<Slice<'a>>) {
        let mut group = Vec::new();
        for slice in slices {
            let ends_group = !slice.keeps_with_next;
            group.push(slice);
            if ends_group {
                self.unplaced_groups.push(std::mem::take(&mut group));
            }
        }
        if !group.is_empty() {
            self.unplaced_groups.push(group);
        }
    }

    /// Places the chapter's slices. If only a little would spill onto a last page, the page before
    /// it ends early, so that the last page is not nearly blank.
    fn place_chapter(&mut self) {
        let mut groups = std::mem::take(&mut self.unplaced_groups);
        let ending = groups.split_off(start_of_ending(&groups));
        for group in groups {
            self.place_group(group);
        }
        let ending_height = ending.iter().map(|group| Slice::total_height(group)).sum();
        let would_spill = !self.has_space_for(ending_height) || !self.waiting_floats.is_empty();
        if would_spill && ending_height <= COLUMN_HEIGHT && self.is_in_right_column() {
            self.start_next_column();
        }
        for group in ending {
            self.place_group(group);
        }
    }

    /// Places one or more slices that should share a column. If they do not fit in this column they
    /// go in the next, unless they are too tall for any column and must be split anyway.
    fn place_group(&mut self, group: Vec<Slice<'a>>) {
        if group[0].begins_entry {
            self.place_waiting_floats();
        }
        let height = Slice::total_height(&group);
        if !self.has_space_for(height) {
            if group[0].floats {
                self.waiting_floats.extend(group);
                return;
            }
            if height <= COLUMN_HEIGHT {
                self.start_next_column();
            }
        }
        for slice in group {
            self.place_in_column(slice);
        }
    }

    /// Returns whether something of this height fits in what is left of the current column.
    fn has_space_for(&self, height: f32) -> bool {
        self.cursor
            .is_some_and(|cursor| cursor.y + height <= COLUMN_BOTTOM)
    }

    fn is_in_right_column(&self) -> bool {
        self.cursor.is_some_and(|cursor| cursor.x > MARGIN)
    }

    /// Places any slices that are still waiting, and makes whatever comes next start a new page.
    fn end_page(&mut self) {
        self.place_chapter();
        self.place_waiting_floats();
        self.cursor = None;
        self.open_box = None;
    }

    /// If any floating slices are waiting for the next column, starts that column, which places
    /// them.
    fn place_waiting_floats(&mut self) {
        if !self.waiting_floats.is_empty() {
            self.start_next_column();
        }
    }

    /// Moves the cursor to the top of the right column, or else to a new page, and places there the
    /// floating slices that were waiting.
    fn start_next_column(&mut self) {
        self.open_box = None;
        let is_in_left_column = self.cursor.is_some_and(|cursor| cursor.x == MARGIN);
        if is_in_left_column {
            self.cursor = Some(point(MARGIN + COLUMN_WIDTH + GUTTER, self.column_top));
        } else {
            self.pages.push(PdfPage::blank(PORTRAIT));
            self.column_top = MARGIN;
            self.cursor = Some(point(MARGIN, MARGIN));
        }
        while let Some(slice) = self.waiting_floats.pop_front() {
            self.place_in_column(slice);
        }
    }

    /// Places `slice` in the first column that has space for it. A slice that is too tall for any
    /// column goes at the top of an empty one, and overflows it.
    fn place_in_column(&mut self, slice: Slice<'a>) {
        while !self.has_space_for(slice.height_with_space()) && !self.is_at_top_margin() {
            self.start_next_column();
        }
        self.place_at_cursor(slice, COLUMN_WIDTH);
    }

    /// Returns whether the cursor is at the very top of a page, so that no column has more space.
    fn is_at_top_margin(&self) -> bool {
        self.cursor.is_some_and(|cursor| cursor.y <= MARGIN)
    }

    /// Puts `slice` on the page at the cursor, whether or not it fits, and moves the cursor below
    /// it. If the slice belongs in a tinted box, the box is `box_width` wide.
    fn place_at_cursor(&mut self, slice: Slice<'a>, box_width: f32) {
        let (Some(cursor), Some(page)) = (&mut self.cursor, self.pages.last_mut()) else {
            return;
        };
        if cursor.y > self.column_top {
            cursor.y += slice.space_above;
        }

        let open_colour = self.open_box.map(|open_box| open_box.colour);
        if slice.box_colour != open_colour {
            self.open_box = slice
                .box_colour
                .map(|colour| OpenBox::start(page, *cursor, box_width, colour));
        }
        if let Some(open_box) = self.open_box {
            open_box.extend_down_to(page, cursor.y + slice.height);
        }

        for (offset, mark) in slice.marks {
            page.add(*cursor + offset, mark);
        }
        cursor.y += slice.height;
    }
}

/// Returns the index of the first group of a chapter's ending, which is enough of its last groups
/// to have a page of their own. It starts with a heading, unless it would then not fit one column.
fn start_of_ending(groups: &[Vec<Slice>]) -> usize {
    let mut height = 0.0;
    let mut shortest_ending = None;
    for (index, group) in groups.iter().enumerate().rev() {
        height += Slice::total_height(group);
        if height < LEAST_HEIGHT_ON_PAGE {
            continue;
        }
        let shortest = *shortest_ending.get_or_insert(index);
        if height > COLUMN_HEIGHT {
            return shortest;
        }
        if group.iter().any(|slice| slice.begins_entry) {
            return index;
        }
    }
    shortest_ending.unwrap_or(0)
}

impl OpenBox {
    /// Adds a tinted box with a line down its left side to `page`. It has no height until it is
    /// extended.
    fn start(page: &mut PdfPage, corner: Point, width: f32, colour: ColourRole) -> Self {
        let background_index = page.marks.len();
        let background = PageMark::Rectangle {
            size: point(width, 0.0),
            colour,
        };
        let edge = PageMark::Rectangle {
            size: point(BOX_EDGE_WIDTH, 0.0),
            colour: ColourRole::Accent,
        };
        page.add(corner, background);
        page.add(corner, edge);
        Self {
            colour,
            background_index,
        }
    }

    /// Stretches the box's background and its edge down to `bottom` on the page.
    fn extend_down_to(self, page: &mut PdfPage, bottom: f32) {
        let edge_index = self.background_index + 1;
        for (corner, mark) in &mut page.marks[self.background_index..=edge_index] {
            if let PageMark::Rectangle { size, .. } = mark {
                size.y = bottom - corner.y;
            }
        }
    }
}
