//! Runs slices down two columns, over as many pages as they take.

use std::collections::VecDeque;

use super::page::{Ink, MARGIN, Page, PageMark, UPRIGHT};
use super::slices::Slice;
use crate::util::geometry::{Point, point};

const GUTTER: f32 = 17.0;
pub const MEASURE: f32 = UPRIGHT.x - 2.0 * MARGIN;
pub const COLUMN: f32 = (MEASURE - GUTTER) / 2.0;
/// Above the footer.
pub const BOTTOM: f32 = UPRIGHT.y - MARGIN - 6.0;
const UNDER_BANNER: f32 = 12.0;
/// The line down the side of a box.
const BOX_EDGE: f32 = 1.2;

#[derive(Default)]
pub struct Flow<'a> {
    pub pages: Vec<Page<'a>>,
    /// Where the next slice goes, unless a new page is due.
    cursor: Option<Point>,
    /// Of this page's columns.
    top: f32,
    /// The ink of the box that is being filled, and the index of its first patch.
    open_box: Option<(Ink, usize)>,
    afloat: VecDeque<Slice<'a>>,
}

impl<'a> Flow<'a> {
    /// Whatever comes next starts a page.
    pub fn end_page(&mut self) {
        self.land();
        (self.cursor, self.open_box) = (None, None);
    }

    pub fn add_page(&mut self, page: Page<'a>) {
        self.end_page();
        self.pages.push(page);
    }

    /// Starts a page with something that spans both columns.
    pub fn banner(&mut self, slices: Vec<Slice<'a>>) {
        self.end_page();
        self.next_column();
        slices
            .into_iter()
            .for_each(|slice| self.put(slice, MEASURE));
        self.top = self.cursor.map_or(MARGIN, |at| at.y) + UNDER_BANNER;
        (self.cursor, self.open_box) = (Some(point(MARGIN, self.top)), None);
    }

    pub fn add(&mut self, slices: Vec<Slice<'a>>) {
        let mut slices = VecDeque::from(slices);
        while let Some(first) = slices.front() {
            if first.begins_entry {
                self.land();
            }
            let bound = slices
                .iter()
                .position(|slice| !slice.keeps_next)
                .map_or(slices.len(), |last| last + 1);
            let together: Vec<Slice> = slices.drain(..bound).collect();
            let height: f32 = together
                .iter()
                .map(|slice| slice.space_above + slice.height)
                .sum();
            if together[0].floats && !self.has_space_for(height) {
                self.afloat.extend(together);
                continue;
            }
            if !self.has_space_for(height) && height <= BOTTOM - MARGIN {
                self.next_column();
            }
            together
                .into_iter()
                .for_each(|slice| self.put_in_column(slice));
        }
    }

    fn has_space_for(&self, height: f32) -> bool {
        self.cursor.is_some_and(|at| at.y + height <= BOTTOM)
    }

    fn land(&mut self) {
        if !self.afloat.is_empty() {
            self.next_column();
        }
    }

    fn next_column(&mut self) {
        self.open_box = None;
        self.cursor = Some(if self.cursor.is_some_and(|at| at.x == MARGIN) {
            point(MARGIN + COLUMN + GUTTER, self.top)
        } else {
            self.pages.push(Page::new(UPRIGHT));
            self.top = MARGIN;
            Point::splat(MARGIN)
        });
        while let Some(slice) = self.afloat.pop_front() {
            self.put_in_column(slice);
        }
    }

    fn put_in_column(&mut self, slice: Slice<'a>) {
        while !self.has_space_for(slice.space_above + slice.height)
            && self.cursor.is_none_or(|at| at.y > MARGIN)
        {
            self.next_column();
        }
        self.put(slice, COLUMN);
    }

    fn put(&mut self, slice: Slice<'a>, width: f32) {
        let (Some(at), Some(page)) = (&mut self.cursor, self.pages.last_mut()) else {
            return;
        };
        if at.y > self.top {
            at.y += slice.space_above;
        }
        // A box is one patch that grows, as a patch for each line would show seams.
        self.open_box = slice.ground.map(|ink| {
            self.open_box
                .filter(|&(open, _)| open == ink)
                .unwrap_or_else(|| {
                    page.marks.extend(
                        [(width, ink), (BOX_EDGE, Ink::Accent)]
                            .map(|(width, ink)| (*at, PageMark::Patch(point(width, 0.0), ink))),
                    );
                    (ink, page.marks.len() - 2)
                })
        });
        for (corner, mark) in self
            .open_box
            .map_or(&mut [][..], |(_, first)| &mut page.marks[first..first + 2])
        {
            if let PageMark::Patch(size, _) = mark {
                size.y = at.y + slice.height - corner.y;
            }
        }
        page.marks.extend(
            slice
                .marks
                .into_iter()
                .map(|(offset, mark)| (*at + offset, mark)),
        );
        at.y += slice.height;
    }
}
