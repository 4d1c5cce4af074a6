//! Lays out a floor's map on a page of its own, and again in parts if that is too small to read.

use glam::IVec2;
use itertools::iproduct;

use super::page::{LANDSCAPE, MARGIN, PORTRAIT, PageMark, PagePicture, PdfPage};
use super::slices::TextStyle;
use crate::output::key::Line;
use crate::output::render::{self, Budget};
use crate::util::geometry::{Point, Rect, point, size, square};
use crate::view::{FloorView, View};

/// The fewest points to a square at which a creature's letter can be read.
const MIN_READABLE_SCALE: f32 = 7.0;
/// The fewest points to a square that an enlarged part of a map is given.
const MIN_PART_SCALE: f32 = 9.5;
/// How many squares of its neighbours each part shows.
const OVERLAP: i32 = 2;
const CAPTION_HEIGHT: f32 = 22.0;
const FOOTER_HEIGHT: f32 = 8.0;

/// Returns a page with the whole map of `floor`. If the map is too small to read there, pages with
/// enlarged parts of it follow.
pub fn pages<'a>(view: &'a View, floor: &'a FloorView) -> Vec<PdfPage<'a>> {
    let title = if view.has_several_floors() {
        format!("Map of floor {}", floor.number)
    } else {
        "Map".into()
    };
    let map_squares = render::map_size(view, floor);
    let page_size = page_size_for_whole_map(map_squares);
    let picture = PagePicture::new(space_for_map(page_size), move |budget| {
        render::map(view, floor, budget)
    });
    let bookmark = PageMark::Bookmark {
        title: title.clone(),
        room: None,
    };
    let mut whole_map = PdfPage::blank(page_size);
    whole_map.add(Point::ZERO, bookmark);
    whole_map.add(point(MARGIN, MARGIN), PageMark::Picture(picture));

    let mut pages = vec![whole_map];
    if points_per_square(map_squares, page_size) < MIN_READABLE_SCALE {
        pages.extend(enlarged_pages(view, floor, &title));
    }
    pages
}

/// Returns a page for the GM to hand to the players, with `floor` as their `view` has it. Its rooms
/// have no names, and no numbers either, because a missing number would betray a hidden room.
pub fn players_page<'a>(view: &'a View, floor: &'a FloorView) -> PdfPage<'a> {
    /// How many squares of rock are shown round the floor.
    const SURROUND: i32 = 2;

    let title = if view.has_several_floors() {
        format!("Players' map of floor {}", floor.number)
    } else {
        "Players' map".into()
    };
    let bounds = floor.bounds().grown(SURROUND);
    let page_size = page_size_for_whole_map(bounds.size().vector());
    let picture = PagePicture::new(space_under_caption(page_size), move |budget| {
        render::battlemap(view, floor, bounds, halved(budget))
    });
    let caption = Line::of(&title).italic(" · north is up, and a square is 5 feet");
    let mut page = captioned_page(page_size, &caption, picture);
    page.add(Point::ZERO, PageMark::Bookmark { title, room: None });
    page
}

/// Returns a page that `picture` fills, under one line of caption.
fn captioned_page<'a>(page_size: Point, caption: &Line, picture: PagePicture<'a>) -> PdfPage<'a> {
    let mut page = PdfPage::blank(page_size);
    page.add_text(
        point(MARGIN, MARGIN),
        caption,
        TextStyle::HEADING,
        picture.frame.x,
    );
    page.add(
        point(MARGIN, MARGIN + CAPTION_HEIGHT),
        PageMark::Picture(picture),
    );
    page
}

/// Returns a budget of half as many pixels, which is enough for a map with no small lettering.
fn halved(budget: Budget) -> Budget {
    Budget {
        megapixels: budget.megapixels / 2.0,
        ..budget
    }
}

/// Returns the size of the space that a page has for a map, inside its margins and footer.
fn space_for_map(page_size: Point) -> Point {
    page_size - 2.0 * MARGIN - FOOTER_HEIGHT * Point::Y
}

/// Returns the size of the space that a page has for a map that goes under a caption.
fn space_under_caption(page_size: Point) -> Point {
    space_for_map(page_size) - CAPTION_HEIGHT * Point::Y
}

/// Returns how wide a square is printed when a map of `map_squares` is made to fill a page.
fn points_per_square(map_squares: Point, page_size: Point) -> f32 {
    (space_for_map(page_size) / map_squares).min_element()
}

/// Chooses a portrait page for a map, unless a landscape page would show it clearly larger.
fn page_size_for_whole_map(map_squares: Point) -> Point {
    const GAIN_WORTH_TURNING: f32 = 1.15;
    let portrait_scale = points_per_square(map_squares, PORTRAIT);
    let landscape_scale = points_per_square(map_squares, LANDSCAPE);
    if landscape_scale > GAIN_WORTH_TURNING * portrait_scale {
        LANDSCAPE
    } else {
        PORTRAIT
    }
}

/// Returns how many columns (x) and rows (y) of pages it takes to show `bounds` enlarged.
fn grid_of_parts(bounds: Rect, page_size: Point) -> IVec2 {
    let squares_per_page = space_under_caption(page_size) / MIN_PART_SCALE - 2.0 * OVERLAP as f32;
    (bounds.size().vector() / squares_per_page)
        .ceil()
        .as_ivec2()
}

/// Cuts a floor into a grid of equal parts, and returns a captioned page for each part that is not
/// solid rock. The pages are portrait unless landscape needs fewer.
fn enlarged_pages<'a>(view: &'a View, floor: &'a FloorView, title: &str) -> Vec<PdfPage<'a>> {
    let bounds = floor.bounds();
    let page_count = |page_size| grid_of_parts(bounds, page_size).element_product();
    let page_size = if page_count(LANDSCAPE) < page_count(PORTRAIT) {
        LANDSCAPE
    } else {
        PORTRAIT
    };
    let grid = grid_of_parts(bounds, page_size);
    let part_size = (bounds.size().vector() / grid.as_vec2()).ceil().as_ivec2();

    let mut pages = Vec::new();
    for (row, column) in iproduct!(0..grid.y, 0..grid.x) {
        let corner = bounds.at() + square(column * part_size.x, row * part_size.y);
        let part = Rect::new(corner, size(part_size.x, part_size.y));
        if floor.squares().any(|at| part.contains(at)) {
            let caption = format!("{title}: {}", describe_place_in_grid(row, column, grid));
            pages.push(enlarged_page(view, floor, part, caption, page_size));
        }
    }
    pages
}

/// Returns the words that say which part of a map a page shows, such as "row 1 of 2 from the
/// north". `row` and `column` count from 0, and `grid` is the number of columns (x) and rows (y).
fn describe_place_in_grid(row: i32, column: i32, grid: IVec2) -> String {
    let mut phrases = Vec::new();
    if grid.y > 1 {
        phrases.push(format!("row {} of {} from the north", row + 1, grid.y));
    }
    if grid.x > 1 {
        phrases.push(format!("column {} of {} from the west", column + 1, grid.x));
    }
    if phrases.is_empty() {
        return "enlarged".into();
    }
    phrases.join(", ")
}

/// Returns a page that shows one part of a floor under a caption, with a little of what lies round
/// that part so that neighbouring pages can be matched up.
fn enlarged_page<'a>(
    view: &'a View,
    floor: &'a FloorView,
    part: Rect,
    caption: String,
    page_size: Point,
) -> PdfPage<'a> {
    let picture = PagePicture::new(space_under_caption(page_size), move |budget| {
        render::detail(view, floor, part.grown(OVERLAP), halved(budget))
    });
    captioned_page(page_size, &Line::of(caption), picture)
}
