//! Draws a whole floor in a frame, with a title, a list of its rooms and a legend.
//!
//! The picture is first laid out in the frame's units: the title over the plan of the floor on the
//! left, and the list's columns on the right, over a compass and a scale bar. Its size then decides
//! the scale, and only then is anything drawn.

use super::budget::Budget;
use super::drawing::Drawing;
use super::frame::{BORDER, FrameFont, MapFrame};
use super::legend;
use super::painter::Painter;
use super::sidebar::{self, CENTRE_SHIFT, COLUMN_WIDTH, LINE_HEIGHT, SidebarEntry};
use crate::output::paint::Lighting;
use crate::output::typeset::Face;
use crate::util::geometry::{Point, Rect, point};
use crate::view::{FloorView, View};

/// The squares left round the floor for its rock and for the arrow at its entrance.
const SURROUND: i32 = 2;
/// A list of up to this many lines makes the picture taller instead of starting a second column.
const MAX_LINES_TO_STRETCH_FOR: usize = 28;

// These are in the frame's units.
const HEADER_HEIGHT: f32 = 2.6;
const HEADER_HEIGHT_WITH_SUBTITLE: f32 = 3.6;
/// The space under the list, for the compass and the scale bar.
const FOOTER_HEIGHT: f32 = 6.0;
/// The space between the top border and the list.
const LIST_TOP_MARGIN: f32 = 0.2;
/// This much height is added for the list, so that rounding cannot cost it its last line.
const LIST_PADDING: f32 = 0.1;
/// Even the narrowest floor is given this width, to leave space for its title.
const MIN_PLAN_AREA_WIDTH: f32 = 18.0;

/// Where everything goes on a floor's map. Lengths are in the frame's units unless they say not.
struct MapLayout {
    /// The squares of the plan, which is the floor and its surround.
    plan_bounds: Rect,
    squares_per_unit: f32,
    /// The width of the left part of the picture, in which the title and the plan are centred.
    plan_area_width: f32,
    /// The position of the plan's top left corner.
    plan_corner: Point,
    /// The size of the whole picture.
    size: Point,
    lines_per_column: usize,
}

impl MapLayout {
    /// Lays out the map of a floor, with space beside it to list `entries`.
    fn new(view: &View, floor: &FloorView, entries: &[SidebarEntry]) -> Self {
        let plan_bounds = floor.bounds().grown(SURROUND);
        let squares_per_unit = frame_unit_for(plan_bounds);
        let plan_size = plan_bounds.size().vector() / squares_per_unit;
        let plan_area_width = plan_size.x.max(MIN_PLAN_AREA_WIDTH);
        let has_subtitle = !subtitle(view, floor).is_empty();
        let header_height = if has_subtitle {
            HEADER_HEIGHT_WITH_SUBTITLE
        } else {
            HEADER_HEIGHT
        };

        let lines = sidebar::count_lines(entries).min(MAX_LINES_TO_STRETCH_FOR);
        let sidebar_height = FOOTER_HEIGHT + LINE_HEIGHT * lines as f32 + LIST_PADDING;
        let inner_height = (header_height + plan_size.y).max(sidebar_height);
        let lines_per_column = ((inner_height - FOOTER_HEIGHT) / LINE_HEIGHT) as usize;
        let column_count = sidebar::split_into_columns(entries, lines_per_column).len();
        let inner_width = plan_area_width + COLUMN_WIDTH * column_count as f32;

        // The plan is centred in the space under the header.
        let twice_plan_centre = point(plan_area_width, inner_height + header_height);
        Self {
            plan_bounds,
            squares_per_unit,
            plan_area_width,
            plan_corner: BORDER + (twice_plan_centre - plan_size) / 2.0,
            size: point(inner_width, inner_height) + 2.0 * BORDER,
            lines_per_column,
        }
    }

    fn size_in_squares(&self) -> Point {
        self.size * self.squares_per_unit
    }
}

/// Returns the size of the frame's unit, from one square to two, for a plan with these bounds. The
/// unit grows with the plan, so that a large map's lettering can be read when all of it is in view.
fn frame_unit_for(plan_bounds: Rect) -> f32 {
    /// The unit grows once the plan is more than this many squares across.
    const WIDEST_AT_ONE_SQUARE: f32 = 44.0;

    // The unit goes up by quarters of a square, so that few sizes of lettering are ever cached.
    let longest_side = plan_bounds.size().vector().max_element();
    let quarters = 4.0 * longest_side / WIDEST_AT_ONE_SQUARE;
    quarters.clamp(4.0, 8.0).floor() / 4.0
}

/// Returns the width and height, in squares, of the whole picture that [`map`] draws of a floor.
pub fn map_size(view: &View, floor: &FloorView) -> Point {
    MapLayout::new(view, floor, &legend::floor_entries(floor)).size_in_squares()
}

/// Draws the map of a floor in a frame, with its title, numbered rooms, legend, compass and scale.
pub fn map(view: &View, floor: &FloorView, budget: Budget) -> Drawing {
    let entries = legend::floor_entries(floor);
    let layout = MapLayout::new(view, floor, &entries);
    let scale = budget.scale_for(layout.size_in_squares());
    let pixels_per_unit = layout.squares_per_unit * scale as f32;

    let canvas_size = layout.size * pixels_per_unit;
    let plan_corner = layout.plan_corner * pixels_per_unit;
    let mut painter = Painter::new(
        view,
        canvas_size,
        scale,
        layout.plan_bounds.at(),
        plan_corner,
    );
    painter.add_floor(floor, budget, Lighting::Baked);
    painter.draw_markers(floor);
    painter.number_rooms(floor, badge_diameter(&layout, floor.rooms.len()));

    let mut frame = MapFrame {
        canvas: &mut painter.canvas,
        art: &view.art,
        pixels_per_unit,
    };
    frame.draw_border();
    write_titles(&mut frame, &layout, &view.name, &subtitle(view, floor));
    let columns = sidebar::split_into_columns(&entries, layout.lines_per_column);
    for (index, column) in columns.iter().enumerate() {
        let left = layout.plan_area_width + COLUMN_WIDTH * index as f32;
        frame.draw_sidebar_column(column, BORDER + point(left, LIST_TOP_MARGIN));
    }
    draw_footer(&mut frame, &layout, scale);
    painter.finish()
}

/// Returns the diameter, in squares, of the discs that hold the rooms' numbers. Within limits, it
/// is large enough for the numbers to be read in Discord's preview of the map.
fn badge_diameter(layout: &MapLayout, room_count: usize) -> f32 {
    /// The size in pixels at which Discord first shows a picture.
    const PREVIEW_SIZE: Point = point(550.0, 400.0);
    /// The diameter in pixels of the smallest disc whose number can be read.
    const LEGIBLE_PIXELS: f32 = 15.0;
    const MIN_DIAMETER: f32 = 1.75;
    const MAX_DIAMETER: f32 = 2.4;
    /// On a floor with more rooms than this, a disc is kept within two squares.
    const MANY_ROOMS: usize = 20;
    const MAX_DIAMETER_AMONG_MANY: f32 = 1.98;

    let units_per_preview_pixel = (layout.size / PREVIEW_SIZE).max_element();
    let squares_per_preview_pixel = units_per_preview_pixel * layout.squares_per_unit;
    let max_diameter = if room_count > MANY_ROOMS {
        MAX_DIAMETER_AMONG_MANY
    } else {
        MAX_DIAMETER
    };
    (LEGIBLE_PIXELS * squares_per_preview_pixel).clamp(MIN_DIAMETER, max_diameter)
}

/// Writes a map's title and subtitle, centred over its plan.
fn write_titles(frame: &mut MapFrame, layout: &MapLayout, title: &str, subtitle: &str) {
    const TITLE_FONT: FrameFont = FrameFont::new(Face::Bold, 1.9);
    const TITLE_Y: f32 = BORDER + 1.3;
    const TITLE_MARGINS: f32 = 2.0;
    const SUBTITLE_FONT: FrameFont = FrameFont::new(Face::Italic, 0.82);
    const SUBTITLE_Y: f32 = BORDER + 3.0;
    const SUBTITLE_MARGINS: f32 = 1.0;

    let width = layout.plan_area_width;
    let x = BORDER + width / 2.0;
    frame.write_centred(title, TITLE_FONT, point(x, TITLE_Y), width - TITLE_MARGINS);
    frame.write_centred(
        subtitle,
        SUBTITLE_FONT,
        point(x, SUBTITLE_Y),
        width - SUBTITLE_MARGINS,
    );
}

/// Draws the compass and the scale bar at the foot of the last column of a map's list.
fn draw_footer(frame: &mut MapFrame, layout: &MapLayout, scale: i32) {
    const COMPASS_RISE: f32 = 3.4;
    const COMPASS_DIAMETER: f32 = 2.8;
    const SCALE_BAR_RISE: f32 = 1.55;
    const SCALE_BAR_MAX_WIDTH: f32 = 6.0;

    let inner_bottom_right = layout.size - BORDER;
    let column_foot = inner_bottom_right - point(COLUMN_WIDTH / 2.0 + CENTRE_SHIFT, 0.0);
    frame.draw_compass(column_foot - COMPASS_RISE * Point::Y, COMPASS_DIAMETER);
    frame.draw_scale_bar(
        column_foot - SCALE_BAR_RISE * Point::Y,
        scale,
        SCALE_BAR_MAX_WIDTH,
    );
}

/// Returns the line under a map's title: the floor's number if there are several floors, and the
/// dungeon's tagline if it has one. It may be empty.
fn subtitle(view: &View, floor: &FloorView) -> String {
    if !view.has_several_floors() {
        view.tagline.clone()
    } else if view.tagline.is_empty() {
        format!("Floor {}", floor.number)
    } else {
        format!("Floor {} · {}", floor.number, view.tagline)
    }
}
