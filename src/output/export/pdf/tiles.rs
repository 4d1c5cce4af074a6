//! Each room at one inch a square, for miniatures.

use itertools::iproduct;

use super::page::{Ink, Page, PageMark, Picture, SIDEWAYS};
use super::slices::Type;
use crate::output::export::Document;
use crate::output::key::Line;
use crate::output::render;
use crate::util::geometry::{Point, Rect, Size, point, size, square};
use crate::view::{RoomView, View};

const INCH: f32 = 72.0;
/// The squares that fit a page with margins that any printer leaves.
const SHEET: Size = size(10, 7);
/// Printed beyond the cut marks, so that walls are whole.
const BLEED: f32 = 9.0;
const CUT_MARK: f32 = 8.0;
const HAIRLINE: f32 = 0.5;
/// From the page's edge.
const CAPTION_TOP: f32 = 17.0;
const TEST_BAR_FOOT: f32 = 23.0;

/// How a room is cut up.
#[derive(Clone, Copy)]
struct Cutting {
    bounds: Rect,
    is_turned: bool,
}

impl Cutting {
    fn sheet(self) -> Size {
        if self.is_turned {
            size(SHEET.h, SHEET.w)
        } else {
            SHEET
        }
    }

    /// Those that have some of the room on them, each with its row and column.
    fn parts(self, room: &RoomView) -> Vec<(Rect, [i32; 2])> {
        let (Rect { w, h, .. }, sheet) = (self.bounds, self.sheet());
        let part = |(y, x): (i32, i32)| {
            let extent = size(sheet.w.min(w - x), sheet.h.min(h - y));
            (
                Rect::new(self.bounds.at() + square(x, y), extent),
                [y / sheet.h + 1, x / sheet.w + 1],
            )
        };
        let all = iproduct!(
            (0..h).step_by(sheet.h as usize),
            (0..w).step_by(sheet.w as usize)
        )
        .map(part);
        all.filter(|(part, _)| room.alone().squares().any(|at| part.contains(at)))
            .collect()
    }
}

pub fn pages<'a>(document: &Document, view: &'a View) -> Vec<Page<'a>> {
    let mut pages = Vec::new();
    for room in document.rooms().filter_map(|room| view.room(room.number)) {
        // With its doors, unless they would cost a page.
        let ways = iproduct!([room.alone().bounds(), room.bounds()], [false, true])
            .map(|(bounds, is_turned)| Cutting { bounds, is_turned });
        let best = ways
            .min_by_key(|cutting| cutting.parts(room).len())
            .expect("there are four ways");
        let parts = best.parts(room);
        for (nth, &(part, [row, column])) in parts.iter().enumerate() {
            let place = if parts.len() > 1 {
                format!(
                    " · part {} of {}: row {row} from the north, column {column} from the west",
                    nth + 1,
                    parts.len()
                )
            } else {
                String::new()
            };
            let title = format!("{}. {}", room.number, room.name);
            let caption = Line::default().bold(&title).plain(format!(
                "{place} · north is {}",
                if best.is_turned { "to the right" } else { "up" }
            ));
            let mut page = tile(view, room, part, best.is_turned);
            page.write(
                point(INCH / 2.0, CAPTION_TOP),
                &caption,
                Type {
                    size: 8.5,
                    ..Type::PROSE
                },
                SIDEWAYS.x - INCH,
            );
            page.marks.extend(
                (nth == 0).then_some((Point::ZERO, PageMark::Bookmark(title, Some(room.number)))),
            );
            pages.push(page);
        }
    }
    pages
}

fn tile<'a>(view: &'a View, room: &'a RoomView, part: Rect, is_turned: bool) -> Page<'a> {
    let squares = part.size().vector();
    let extent = INCH
        * if is_turned {
            point(squares.y, squares.x)
        } else {
            squares
        };
    let (mut page, corner) = (Page::new(SIDEWAYS), (SIDEWAYS - extent) / 2.0);
    // It is drawn a square too large all round, and trimmed to its bleed.
    let picture = Picture::new(extent + 2.0 * INCH, move |budget| {
        render::battlemap(view, &room.alone(), part.grown(1), budget)
    });
    page.marks.push((
        corner - INCH,
        PageMark::Picture(Picture {
            trim: INCH - BLEED,
            is_turned,
            ..picture
        }),
    ));
    for (across, down) in iproduct!([0.0, 1.0], [0.0, 1.0]) {
        let (at, outward) = (
            corner + extent * point(across, down),
            2.0 * point(across, down) - 1.0,
        );
        for axis in [Point::X, Point::Y] {
            let size = (CUT_MARK * axis).max(Point::splat(HAIRLINE));
            page.marks.push((
                at + outward * axis * (BLEED + CUT_MARK / 2.0) - size / 2.0,
                PageMark::Patch(size, Ink::Text),
            ));
        }
    }
    let bar = point(INCH / 2.0, SIDEWAYS.y - TEST_BAR_FOOT);
    page.marks
        .push((bar, PageMark::Patch(point(INCH, 3.0), Ink::Text)));
    page.write(
        bar + point(INCH + BLEED, -4.0),
        &Line::of("This bar is one inch (25.4 mm) long when printed at 100%."),
        Type::SMALL,
        SIDEWAYS.x / 2.0,
    );
    page
}
