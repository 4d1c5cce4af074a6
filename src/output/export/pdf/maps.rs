//! A floor's map on a page of its own, and again in parts if that is too small to read.

use itertools::{Itertools, iproduct};

use super::page::{MARGIN, Page, PageMark, Picture, SIDEWAYS, UPRIGHT};
use super::slices::Type;
use crate::output::key::Line;
use crate::output::render::{self, Budget};
use crate::util::geometry::{Point, Rect, point, size, square};
use crate::view::{FloorView, View};

/// In points to a square: the least at which a creature's letter can be read, and the least that a part is given.
const READABLE: f32 = 7.0;
const IN_PARTS: f32 = 9.5;
/// Each part shows so many squares of its neighbours.
const OVERLAP: i32 = 2;
/// For a part's caption, and for the footer.
const CAPTION: f32 = 22.0;
const FOOTER: f32 = 8.0;

fn frame(page: Point) -> Point {
    page - 2.0 * MARGIN - FOOTER * Point::Y
}

/// Upright, unless sideways would be clearly larger.
fn best_page(squares: Point) -> (Point, f32) {
    const WORTH_TURNING: f32 = 1.15;
    let [upright, sideways] =
        [UPRIGHT, SIDEWAYS].map(|page| (page, (frame(page) / squares).min_element()));
    if sideways.1 > WORTH_TURNING * upright.1 {
        sideways
    } else {
        upright
    }
}

pub fn pages<'a>(view: &'a View, floor: &'a FloorView) -> Vec<Page<'a>> {
    let title = if view.has_several_floors() {
        format!("Map of floor {}", floor.number)
    } else {
        "Map".into()
    };
    let (paper, points_per_square) = best_page(render::map_size(view, floor));
    let mut whole = Page::new(paper);
    let picture = Picture::new(frame(paper), move |budget| render::map(view, floor, budget));
    whole.marks.extend([
        (Point::ZERO, PageMark::Bookmark(title.clone(), None)),
        (Point::splat(MARGIN), PageMark::Picture(picture)),
    ]);
    let parts = if points_per_square < READABLE {
        parts(view, floor, &title)
    } else {
        Vec::new()
    };
    [whole].into_iter().chain(parts).collect()
}

fn parts<'a>(view: &'a View, floor: &'a FloorView, title: &str) -> Vec<Page<'a>> {
    let (bounds, space) = (floor.bounds(), |paper| frame(paper) - CAPTION * Point::Y);
    let counts = |paper: Point| {
        (bounds.size().vector() / (space(paper) / IN_PARTS - 2.0 * OVERLAP as f32)).ceil()
    };
    let paper = if counts(SIDEWAYS).element_product() < counts(UPRIGHT).element_product() {
        SIDEWAYS
    } else {
        UPRIGHT
    };
    let (counts, each) = (
        counts(paper).as_ivec2(),
        (bounds.size().vector() / counts(paper)).ceil().as_ivec2(),
    );
    let mut pages = Vec::new();
    for (row, column) in iproduct!(0..counts.y, 0..counts.x) {
        let part = Rect::new(
            bounds.at() + square(column * each.x, row * each.y),
            size(each.x, each.y),
        );
        if floor.squares().any(|at| part.contains(at)) {
            let down =
                (counts.y > 1).then(|| format!("row {} of {} from the north", row + 1, counts.y));
            let across = (counts.x > 1)
                .then(|| format!("column {} of {} from the west", column + 1, counts.x));
            let place = down.into_iter().chain(across).join(", ");
            let caption = format!(
                "{title}: {}",
                if place.is_empty() { "enlarged" } else { &place }
            );
            let mut page = Page::new(paper);
            page.write(
                Point::splat(MARGIN),
                &Line::of(caption),
                Type::HEADING,
                space(paper).x,
            );
            let draw = move |budget: Budget| {
                render::detail(
                    view,
                    floor,
                    part.grown(OVERLAP),
                    Budget {
                        megapixels: budget.megapixels / 2.0,
                        ..budget
                    },
                )
            };
            page.marks.push((
                point(MARGIN, MARGIN + CAPTION),
                PageMark::Picture(Picture::new(space(paper), draw)),
            ));
            pages.push(page);
        }
    }
    pages
}
