//! Draws one room large, with lettered columns, numbered rows and a tag on each kind of furniture.
//!
//! The room is painted as a floor of its own, with only the mouths of its exits. A close-up puts it
//! in a frame, under its name and beside a list of its contents. A vignette is the room alone.
//! A painting has no frame, which would only make the room smaller on a phone, and the players'
//! has no tags.

use super::budget::Budget;
use super::drawing::Drawing;
use super::frame::{BORDER, FrameFont, Icon, MapFrame};
use super::legend;
use super::lettering::Label;
use super::painter::Painter;
use super::sidebar::{self, COLUMN_WIDTH, LINE_HEIGHT};
use super::tags::place_tags;
use crate::model::dungeon::{column_label, row_label};
use crate::output::paint::Lighting;
use crate::output::typeset::Face;
use crate::util::geometry::{Point, Rect, Square, point};
use crate::view::{FightGround, RoomView, View};

// These five are in squares.
/// The space left round the room for its rock, its exits and the labels of its grid.
const SURROUND: f32 = 2.0;
const PAINTED_SURROUND: f32 = 1.75;
const TAG_DIAMETER: f32 = 0.5;
const PAINTED_TAG_DIAMETER: f32 = 0.44;
const GRID_LABEL_SIZE: f32 = 0.36;

/// A vignette is shown small, so its tags and labels are this many times larger.
const VIGNETTE_LETTERING_ZOOM: f32 = 1.3;
/// A list of up to this many lines makes the picture taller instead of starting a second column.
const MAX_LINES_TO_STRETCH_FOR: usize = 20;

/// The size of the frame's unit. All the constants after this one are in that unit.
const SQUARES_PER_UNIT: f32 = 0.5;
const HEADER_HEIGHT: f32 = 3.2;
/// The space under the list of contents, for the scale bar.
const FOOTER_HEIGHT: f32 = 2.5;
/// A little more is allowed for the footer, so that rounding cannot cost the list its last line.
const PADDED_FOOTER_HEIGHT: f32 = 2.6;
const NUMBER_CENTRE: Point = point(2.5, 2.2);
const NUMBER_DIAMETER: f32 = 1.9;
const TITLE_START: Point = point(3.9, 2.2);
const TITLE_FONT: FrameFont = FrameFont::new(Face::Bold, 1.8);
/// The width that the title cannot use, on its left and right together.
const TITLE_MARGINS: f32 = 5.5;
/// The offset to the picture's bottom right corner from the middle of the scale bar's top.
const SCALE_BAR_INSET: Point = point(1.3 + COLUMN_WIDTH / 2.0, 2.6);
const SCALE_BAR_MAX_WIDTH: f32 = 4.0;

/// Draws a room in a frame, with its number, its name and a list of what is in it.
pub fn closeup(view: &View, room: &RoomView, budget: Budget) -> Drawing {
    if budget.is_painted {
        return vignette(view, room, budget);
    }
    // The picture is laid out in the frame's units. Its body is all that is under the header.
    let plan_size = vignette_size(room) / SQUARES_PER_UNIT;
    let entries = legend::room_entries(room);
    let lines = sidebar::count_lines(&entries).min(MAX_LINES_TO_STRETCH_FOR);
    let body_height = plan_size
        .y
        .max(LINE_HEIGHT * lines as f32 + PADDED_FOOTER_HEIGHT);
    let lines_per_column = ((body_height - FOOTER_HEIGHT) / LINE_HEIGHT) as usize;
    let columns = sidebar::split_into_columns(&entries, lines_per_column);
    let size = point(
        2.0 * BORDER + plan_size.x + COLUMN_WIDTH * columns.len() as f32,
        HEADER_HEIGHT + body_height + BORDER,
    );
    let plan_corner = point(BORDER, HEADER_HEIGHT + (body_height - plan_size.y) / 2.0);

    let layout = RoomPictureLayout {
        canvas_size: size * SQUARES_PER_UNIT,
        room_corner: plan_corner * SQUARES_PER_UNIT + SURROUND,
        surround: SURROUND,
        lettering_zoom: 1.0,
    };
    let mut drawing = draw_labelled_room(view, room, &layout, budget);

    let mut frame = MapFrame {
        canvas: &mut drawing.canvas,
        art: &view.art,
        pixels_per_unit: SQUARES_PER_UNIT * drawing.scale as f32,
    };
    frame.draw_border();
    frame.draw_icon(
        &Icon::RoomNumber(room.number),
        NUMBER_CENTRE,
        NUMBER_DIAMETER,
    );
    frame.write_left_aligned(&room.name, TITLE_FONT, TITLE_START, size.x - TITLE_MARGINS);
    for (index, column) in columns.iter().enumerate() {
        let left = BORDER + plan_size.x + COLUMN_WIDTH * index as f32;
        frame.draw_sidebar_column(column, point(left, HEADER_HEIGHT));
    }
    frame.draw_scale_bar(size - SCALE_BAR_INSET, drawing.scale, SCALE_BAR_MAX_WIDTH);
    drawing
}

/// Draws a room with its grid labels and furniture tags but no frame, for a page or a message that
/// names the room and lists its contents in text.
pub fn vignette(view: &View, room: &RoomView, budget: Budget) -> Drawing {
    let surround = if budget.is_painted {
        PAINTED_SURROUND
    } else {
        SURROUND
    };
    let layout = RoomPictureLayout {
        canvas_size: room.bounds().size().vector() + 2.0 * surround,
        room_corner: Point::splat(surround),
        surround,
        lettering_zoom: vignette_lettering_zoom(room.bounds(), budget),
    };
    draw_labelled_room(view, room, &layout, budget)
}

/// Paints the ground of a fight, which may be several rooms and the passages between them, with the
/// labels of its grid.
pub fn fight_ground(view: &View, ground: &FightGround, budget: Budget) -> Drawing {
    let frame = ground.frame;
    let squares = frame.size().vector() + 2.0 * PAINTED_SURROUND;
    let scale = budget.scale_for(squares);
    let corner = Point::splat(PAINTED_SURROUND) * scale as f32;
    let mut painter = Painter::new(view, squares * scale as f32, scale, frame.at(), corner);
    painter.add_floor(&ground.floor, budget, Lighting::Baked);
    painter.draw_markers(&ground.floor);
    let font_size = GRID_LABEL_SIZE * vignette_lettering_zoom(frame, budget);
    label_grid(
        &mut painter,
        frame,
        ground.origin,
        PAINTED_SURROUND,
        font_size,
    );
    painter.finish()
}

/// Returns how many times their usual size a vignette's labels are. A painting is read on a phone,
/// so its labels grow with the room.
fn vignette_lettering_zoom(bounds: Rect, budget: Budget) -> f32 {
    const SQUARES_PER_ZOOM: f32 = 8.0;
    const GREATEST_ZOOM: f32 = 1.8;

    if !budget.is_painted {
        return VIGNETTE_LETTERING_ZOOM;
    }
    let longest_side = bounds.size().vector().max_element();
    (longest_side / SQUARES_PER_ZOOM).clamp(VIGNETTE_LETTERING_ZOOM, GREATEST_ZOOM)
}

/// Returns the width and height, in squares, of the picture that [`vignette`] draws of a room.
pub fn vignette_size(room: &RoomView) -> Point {
    room.bounds().size().vector() + 2.0 * SURROUND
}

/// Returns whether the pictures of a view's rooms have letters on their furniture. All do but the
/// players' paintings.
pub fn has_furniture_tags(view: &View, is_painted: bool) -> bool {
    view.is_for_gm || !is_painted
}

/// Where a room goes on its picture, and how large its lettering is.
struct RoomPictureLayout {
    /// The size of the whole picture, in squares.
    canvas_size: Point,
    /// The position of the room's top left corner on the picture, in squares.
    room_corner: Point,
    /// The space round the room, in squares.
    surround: f32,
    /// How many times their usual size the grid labels and furniture tags are.
    lettering_zoom: f32,
}

/// Draws a room with its markers, grid labels and furniture tags on a new canvas.
fn draw_labelled_room(
    view: &View,
    room: &RoomView,
    layout: &RoomPictureLayout,
    budget: Budget,
) -> Drawing {
    let scale = budget.scale_for(layout.canvas_size);
    let canvas_size = layout.canvas_size * scale as f32;
    let room_corner = layout.room_corner * scale as f32;
    let mut painter = Painter::new(view, canvas_size, scale, room.bounds().at(), room_corner);

    let floor = room.as_own_floor();
    painter.add_floor(&floor, budget, Lighting::Baked);
    painter.draw_markers(&floor);
    label_grid(
        &mut painter,
        room.bounds(),
        room.bounds().at(),
        layout.surround,
        GRID_LABEL_SIZE * layout.lettering_zoom,
    );
    if has_furniture_tags(view, budget.is_painted) {
        let diameter = if budget.is_painted {
            PAINTED_TAG_DIAMETER
        } else {
            TAG_DIAMETER * layout.lettering_zoom
        };
        tag_furniture(&mut painter, room, diameter);
    }
    painter.finish()
}

/// Writes a letter above each column of `bounds` and a number to the left of each row, so that
/// people can name a square as "E4". The square `origin` is A1. `surround` and `font_size` are in squares.
fn label_grid(painter: &mut Painter, bounds: Rect, origin: Square, surround: f32, font_size: f32) {
    // This offset is negative: it puts the labels at the outer edge of the room's surround.
    let outside = font_size - surround;
    let corner = bounds.at().corner();
    for x in 0..bounds.w {
        let at = corner + point(x as f32 + 0.5, outside);
        write_grid_label(
            painter,
            &column_label(bounds.x + x - origin.x),
            at,
            font_size,
        );
    }
    for y in 0..bounds.h {
        let at = corner + point(outside, y as f32 + 0.5);
        write_grid_label(painter, &row_label(bounds.y + y - origin.y), at, font_size);
    }
}

/// Writes the name of a row or column centred on `at`. The position and size are in squares.
fn write_grid_label(painter: &mut Painter, name: &str, at: Point, font_size: f32) {
    let centre = painter.to_canvas(at);
    let label = Label::new(name, Face::Bold, font_size * painter.scale as f32);
    label.draw_centred(&mut painter.canvas, centre);
}

/// Draws a lettered disc, `diameter` squares across, beside one piece of each kind of furniture in
/// a room. The room's key lists the furniture under the same letters.
fn tag_furniture(painter: &mut Painter, room: &RoomView, diameter: f32) {
    let art = &painter.view.art;
    let diameter_in_pixels = diameter * painter.scale as f32;
    for tag in place_tags(art, room) {
        let centre = painter.to_canvas(tag.at);
        // The frame draws the same disc as in the list of contents. Here its unit is one pixel.
        let mut frame = MapFrame {
            canvas: &mut painter.canvas,
            art,
            pixels_per_unit: 1.0,
        };
        frame.draw_icon(&Icon::FurnitureTag(tag.letters), centre, diameter_in_pixels);
    }
}
