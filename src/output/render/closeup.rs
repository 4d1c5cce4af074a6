//! One room, large, with lettered columns, numbered rows and a tag on each kind of furniture.

use super::budget::Budget;
use super::drawing::Drawing;
use super::frame::{self, COLUMN_WIDTH, Entry, Icon, LINE_HEIGHT, MapFrame};
use super::lettering::Label;
use super::painter::Painter;
use super::tags::tags;
use crate::model::dungeon::{FurnitureGroup, column_name};
use crate::output::typeset::Face;
use crate::util::geometry::{Point, point};
use crate::util::grouping::grouped;
use crate::view::{RoomView, View};

/// In squares.
const SURROUND: f32 = 2.0;
const TAG: f32 = 0.5;
const GRID_LABEL: f32 = 0.36;
/// A square is small on a page, so its tags and labels are so many times larger.
const LETTERING_IN_PRINT: f32 = 1.3;
/// The sheet's unit, in squares.
const UNIT: f32 = 0.5;
const MOST_LISTED: usize = 40;
/// In the sheet's units.
const HEADER: f32 = 3.2;
/// A list of up to so many lines stretches the sheet rather than start a second column.
const LINES_IN_ONE_COLUMN: usize = 20;

/// With its name and a list of what is in it.
pub fn closeup(view: &View, room: &RoomView, budget: Budget) -> Drawing {
    let plan = (room.bounds().size().vector() + 2.0 * SURROUND) / UNIT;
    let entries = entries(room);
    let lines = entries
        .iter()
        .map(Entry::lines)
        .sum::<usize>()
        .min(LINES_IN_ONE_COLUMN);
    let body = plan.y.max(LINE_HEIGHT * lines as f32 + 2.6);
    let columns = frame::columns(&entries, ((body - 2.5) / LINE_HEIGHT) as usize);
    let extent = point(
        2.0 + plan.x + COLUMN_WIDTH * columns.len() as f32,
        HEADER + body + 1.0,
    );

    let scale = budget.scale_for(extent * UNIT);
    let corner = point(1.0, HEADER + (body - plan.y) / 2.0) * UNIT + SURROUND;
    let mut drawing = draw(view, room, scale, [extent * UNIT, corner], 1.0);
    let mut sheet = MapFrame {
        canvas: &mut drawing.canvas,
        art: &view.art,
        unit: UNIT * scale as f32,
    };
    sheet.frame();
    sheet.icon(&Icon::Number(room.number), point(2.5, 2.2), 1.9);
    sheet.left_aligned(&room.name, Face::Bold, 1.8, point(3.9, 2.2), extent.x - 5.5);
    for (index, column) in columns.iter().enumerate() {
        sheet.column(
            column,
            point(1.0 + plan.x + COLUMN_WIDTH * index as f32, HEADER),
        );
    }
    sheet.scale_bar(extent - point(1.3 + COLUMN_WIDTH / 2.0, 2.6), scale, 4.0);
    drawing
}

/// Just the room, for a page that names and lists it in text.
pub fn vignette(view: &View, room: &RoomView, budget: Budget) -> Drawing {
    let extent = vignette_size(room);
    draw(
        view,
        room,
        budget.scale_for(extent),
        [extent, Point::splat(SURROUND)],
        LETTERING_IN_PRINT,
    )
}

/// In squares.
pub fn vignette_size(room: &RoomView) -> Point {
    room.bounds().size().vector() + 2.0 * SURROUND
}

/// `extent` is the whole canvas and `corner` the room's top left on it, both in squares.
fn draw(
    view: &View,
    room: &RoomView,
    scale: i32,
    [extent, corner]: [Point; 2],
    lettering: f32,
) -> Drawing {
    let (bounds, pixels) = (room.bounds(), scale as f32);
    let mut painter = Painter::new(view, extent * pixels, scale, bounds.at(), corner * pixels);
    let floor = room.alone();
    painter.paint(&floor);
    painter.mark_floor(&floor);

    let margin = GRID_LABEL * lettering - SURROUND;
    let columns = (0..bounds.w).map(|x| (column_name(x as usize), point(x as f32 + 0.5, margin)));
    let rows = (0..bounds.h).map(|y| ((y + 1).to_string(), point(margin, y as f32 + 0.5)));
    for (name, offset) in columns.chain(rows) {
        let at = painter.place(bounds.at().corner() + offset);
        Label::new(&name, Face::Bold, GRID_LABEL * lettering * pixels)
            .draw_centred(&mut painter.canvas, at);
    }
    for (tag, at) in tags(&view.art, room) {
        let at = painter.place(at);
        MapFrame {
            canvas: &mut painter.canvas,
            art: &view.art,
            unit: 1.0,
        }
        .icon(&Icon::Tag(tag), at, TAG * lettering * pixels);
    }
    painter.finish()
}

fn entries(room: &RoomView) -> Vec<Entry> {
    let furniture = FurnitureGroup::all(&room.furniture)
        .into_iter()
        .map(|group| (Icon::Tag(group.tag.clone()), group.name().to_owned()));
    let creatures = grouped(&room.creatures, |creature| {
        (&creature.label, creature.token)
    })
    .into_iter()
    .map(|same| {
        (
            Icon::Creature(same[0].token, same[0].label.clone()),
            same[0].name.clone(),
        )
    });
    let traps = grouped(&room.traps, |trap| &trap.name)
        .into_iter()
        .map(|same| (Icon::Marker("trap"), same[0].name.clone()));
    let oddity = room
        .oddity
        .map(|_| (Icon::Marker("oddity"), "Oddity".to_owned()));
    let objective = room
        .objective
        .map(|_| (Icon::Marker("objective"), "Objective".to_owned()));
    let items = furniture
        .chain(creatures)
        .chain(traps)
        .chain(oddity)
        .chain(objective)
        .take(MOST_LISTED);
    [Entry::Heading("In this room")]
        .into_iter()
        .chain(items.map(|(icon, name)| Entry::Item(icon, name)))
        .collect()
}
