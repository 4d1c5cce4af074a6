//! Lays out each room at one inch a square, to be printed and cut out as tiles for miniatures.

use itertools::iproduct;

use super::page::{ColourRole, LANDSCAPE, PageMark, PagePicture, PdfPage};
use super::slices::TextStyle;
use crate::output::export::Document;
use crate::output::key::Line;
use crate::output::render;
use crate::util::geometry::{Point, Rect, Size, point, size, square};
use crate::view::{RoomView, View};

/// The points to an inch, and so to a square.
const INCH: f32 = 72.0;
/// The squares that fit on a page, inside the margins that any printer leaves.
const SQUARES_PER_PAGE: Size = size(10, 7);
/// How far a tile is printed beyond its cut marks, so that its walls are whole.
const BLEED: f32 = 9.0;
const CUT_MARK_LENGTH: f32 = 8.0;
const CUT_MARK_THICKNESS: f32 = 0.5;

const CAPTION_CORNER: Point = point(INCH / 2.0, 17.0);
const CAPTION: TextStyle = TextStyle {
    font_size: 8.5,
    ..TextStyle::PROSE
};

/// One way to cut a room into tiles.
struct RoomTiling {
    tiles: Vec<RoomTile>,
    /// Whether the tiles are printed a quarter turn clockwise, with north to the right.
    is_turned: bool,
}

/// The part of a room that is printed on one page.
struct RoomTile {
    bounds: Rect,
    /// The tile's row, counted from 1 in the north.
    row: i32,
    /// The tile's column, counted from 1 in the west.
    column: i32,
}

/// Returns a page for each tile of each of the document's rooms, drawn as they are in `view`. The
/// first page of each room is bookmarked.
pub fn pages<'a>(document: &Document, view: &'a View) -> Vec<PdfPage<'a>> {
    let mut pages = Vec::new();
    for room in document.rooms().filter_map(|room| view.room(room.number)) {
        let title = format!("{}. {}", room.number, room.name);
        let tiling = RoomTiling::with_fewest_pages(room);
        for (index, tile) in tiling.tiles.iter().enumerate() {
            let mut page = tile_page(view, room, tile.bounds, tiling.is_turned);
            let caption = tiling.caption(&title, index);
            page.add_text(CAPTION_CORNER, &caption, CAPTION, LANDSCAPE.x - INCH);
            if index == 0 {
                let bookmark = PageMark::Bookmark {
                    title: title.clone(),
                    room: Some(room.number),
                };
                page.add(Point::ZERO, bookmark);
            }
            pages.push(page);
        }
    }
    pages
}

impl RoomTiling {
    /// Returns the way to cut up `room` that takes the fewest pages. The room's doorways are
    /// included, and north is up, unless that would cost a page.
    fn with_fewest_pages(room: &RoomView) -> Self {
        let with_doorways = room.as_own_floor().bounds();
        let without_doorways = room.bounds();
        iproduct!([with_doorways, without_doorways], [false, true])
            .map(|(bounds, is_turned)| Self::new(room, bounds, is_turned))
            .min_by_key(|tiling| tiling.tiles.len())
            .expect("there are four ways")
    }

    /// Cuts `bounds` into tiles that each fit a page, and keeps those that show some of `room`.
    fn new(room: &RoomView, bounds: Rect, is_turned: bool) -> Self {
        let largest = if is_turned {
            size(SQUARES_PER_PAGE.h, SQUARES_PER_PAGE.w)
        } else {
            SQUARES_PER_PAGE
        };
        let room_with_doorways = room.as_own_floor();
        let mut tiles = Vec::new();
        for y in (0..bounds.h).step_by(largest.h as usize) {
            for x in (0..bounds.w).step_by(largest.w as usize) {
                let tile_size = size(largest.w.min(bounds.w - x), largest.h.min(bounds.h - y));
                let tile = RoomTile {
                    bounds: Rect::new(bounds.at() + square(x, y), tile_size),
                    row: y / largest.h + 1,
                    column: x / largest.w + 1,
                };
                let mut squares = room_with_doorways.squares();
                if squares.any(|at| tile.bounds.contains(at)) {
                    tiles.push(tile);
                }
            }
        }
        Self { tiles, is_turned }
    }

    /// Returns the caption of the tile at `index`: the room's title, where the tile goes if the
    /// room has several, and which way north is.
    fn caption(&self, room_title: &str, index: usize) -> Line {
        let mut caption = Line::default().bold(room_title);
        if self.tiles.len() > 1 {
            let RoomTile { row, column, .. } = self.tiles[index];
            caption = caption.plain(format!(
                " · part {} of {}: row {row} from the north, column {column} from the west",
                index + 1,
                self.tiles.len()
            ));
        }
        let north = if self.is_turned { "to the right" } else { "up" };
        caption.plain(format!(" · north is {north}"))
    }
}

/// Returns a page with the squares `bounds` of a room in its middle, at one inch a square, with
/// marks to cut by and a bar to check the printer's scale.
fn tile_page<'a>(view: &'a View, room: &'a RoomView, bounds: Rect, is_turned: bool) -> PdfPage<'a> {
    let upright_size = INCH * bounds.size().vector();
    let tile_size = if is_turned {
        point(upright_size.y, upright_size.x)
    } else {
        upright_size
    };
    let tile_corner = (LANDSCAPE - tile_size) / 2.0;

    // The picture is drawn a square too large all round, and then trimmed to the bleed.
    let mut picture = PagePicture::new(tile_size + 2.0 * INCH, move |budget| {
        render::battlemap(view, &room.as_own_floor(), bounds.grown(1), budget)
    });
    picture.trim = INCH - BLEED;
    picture.is_turned = is_turned;

    let mut page = PdfPage::blank(LANDSCAPE);
    page.add(tile_corner - INCH, PageMark::Picture(picture));
    add_cut_marks(&mut page, tile_corner, tile_size);
    add_one_inch_bar(&mut page);
    page
}

/// Adds two short lines outside each corner of a tile, in line with its edges, to show where to
/// cut.
fn add_cut_marks(page: &mut PdfPage, tile_corner: Point, tile_size: Point) {
    const CORNER_TO_MIDDLE_OF_MARK: f32 = BLEED + CUT_MARK_LENGTH / 2.0;
    let tile_middle = tile_corner + tile_size / 2.0;
    for (left_or_right, up_or_down) in iproduct!([-1.0, 1.0], [-1.0, 1.0]) {
        let outward = point(left_or_right, up_or_down);
        let corner = tile_middle + outward * tile_size / 2.0;
        for axis in [Point::X, Point::Y] {
            let size = (CUT_MARK_LENGTH * axis).max(Point::splat(CUT_MARK_THICKNESS));
            let middle = corner + outward * axis * CORNER_TO_MIDDLE_OF_MARK;
            let colour = ColourRole::Text;
            page.add(middle - size / 2.0, PageMark::Rectangle { size, colour });
        }
    }
}

/// Adds a labelled bar one inch long to the foot of a page, with which the user can check that the
/// printer did not scale it.
fn add_one_inch_bar(page: &mut PdfPage) {
    const BAR_CORNER: Point = point(INCH / 2.0, LANDSCAPE.y - 23.0);
    const BAR_THICKNESS: f32 = 3.0;
    const LABEL_OFFSET: Point = point(INCH + 9.0, -4.0);
    let bar = PageMark::Rectangle {
        size: point(INCH, BAR_THICKNESS),
        colour: ColourRole::Text,
    };
    page.add(BAR_CORNER, bar);
    let label = Line::of("This bar is one inch (25.4 mm) long when printed at 100%.");
    let label_corner = BAR_CORNER + LABEL_OFFSET;
    page.add_text(label_corner, &label, TextStyle::SMALL, LANDSCAPE.x / 2.0);
}
