//! A whole floor, on a titled sheet or plain.

use strum::VariantArray;

use super::budget::Budget;
use super::drawing::Drawing;
use super::frame::{self, COLUMN_WIDTH, Entry, Icon, LINE_HEIGHT, MapFrame};
use super::painter::{Painter, door_marker, stairs_marker};
use crate::model::dungeon::{DoorKind, Leads};
use crate::output::typeset::Face;
use crate::util::geometry::{Point, Rect, point};
use crate::util::text;
use crate::view::{FloorView, Progress, Token, View};

/// In the sheet's units.
const BORDER: f32 = 1.0;
const FOOTER: f32 = 6.0;
/// Squares left round the floor for its hatching and the arrow at its entrance.
const SURROUND: i32 = 2;

/// The size in pixels at which Discord first shows a picture, and the least at which a room's number reads in it.
const PREVIEW: Point = point(550.0, 400.0);
const BADGE_IN_PREVIEW: f32 = 15.0;

/// A sheet's unit is a square until the floor is this many across, and then grows with it.
const SQUARES_AT_ONE_UNIT: f32 = 44.0;
/// In units.
const NARROWEST_MAP: f32 = 18.0;
/// A list of up to so many lines stretches the sheet rather than start a second column.
const LINES_IN_ONE_COLUMN: usize = 28;

/// Where everything goes on a floor's sheet, in the sheet's units.
struct MapArrangement {
    /// The floor's, with its surround.
    bounds: Rect,
    /// In squares.
    unit: f32,
    map_width: f32,
    /// The top left of the floor's bounds.
    corner: Point,
    extent: Point,
    lines_in_column: usize,
}

impl MapArrangement {
    fn new(view: &View, floor: &FloorView, entries: &[Entry]) -> Self {
        let bounds = floor.bounds().grown(SURROUND);
        // Units go by quarters, so that few sizes of lettering are ever drawn.
        let unit = (4.0 * bounds.size().vector().max_element() / SQUARES_AT_ONE_UNIT)
            .clamp(4.0, 8.0)
            .floor()
            / 4.0;
        let plan = bounds.size().vector() / unit;
        let map_width = plan.x.max(NARROWEST_MAP);
        let header = if subtitle(view, floor).is_empty() {
            2.6
        } else {
            3.6
        };
        let lines = entries
            .iter()
            .map(Entry::lines)
            .sum::<usize>()
            .min(LINES_IN_ONE_COLUMN);
        let height = (header + plan.y).max(FOOTER + LINE_HEIGHT * lines as f32 + 0.1);
        let lines_in_column = ((height - FOOTER) / LINE_HEIGHT) as usize;
        let columns = frame::columns(entries, lines_in_column).len();
        let extent = point(map_width + COLUMN_WIDTH * columns as f32, height) + 2.0 * BORDER;
        let corner = BORDER + (point(map_width, height + header) - plan) / 2.0;
        Self {
            bounds,
            unit,
            map_width,
            corner,
            extent,
            lines_in_column,
        }
    }
}

/// Of the whole sheet, in squares.
pub fn map_size(view: &View, floor: &FloorView) -> Point {
    let MapArrangement { extent, unit, .. } = MapArrangement::new(view, floor, &entries(floor));
    extent * unit
}

pub fn map(view: &View, floor: &FloorView, budget: Budget) -> Drawing {
    let (entries, subtitle) = (entries(floor), subtitle(view, floor));
    let MapArrangement {
        bounds,
        unit,
        map_width,
        corner,
        extent,
        lines_in_column,
    } = MapArrangement::new(view, floor, &entries);
    let columns = frame::columns(&entries, lines_in_column);
    let scale = budget.scale_for(extent * unit);
    let pixels = unit * scale as f32;
    let mut painter = Painter::new(view, extent * pixels, scale, bounds.at(), corner * pixels);
    painter.paint(floor);
    painter.mark_floor(floor);
    let squares_per_pixel = (extent / PREVIEW).max_element() * unit;
    let diameter = (BADGE_IN_PREVIEW * squares_per_pixel)
        .clamp(1.75, if floor.rooms.len() > 20 { 1.98 } else { 2.4 });
    painter.number_rooms(floor, diameter);

    let mut sheet = MapFrame {
        canvas: &mut painter.canvas,
        art: &view.art,
        unit: pixels,
    };
    sheet.frame();
    let middle = BORDER + map_width / 2.0;
    sheet.centred(
        &view.name,
        Face::Bold,
        1.9,
        point(middle, BORDER + 1.3),
        map_width - 2.0,
    );
    sheet.centred(
        &subtitle,
        Face::Italic,
        0.82,
        point(middle, BORDER + 3.0),
        map_width - 1.0,
    );
    for (index, column) in columns.iter().enumerate() {
        sheet.column(
            column,
            BORDER + point(map_width + COLUMN_WIDTH * index as f32, 0.2),
        );
    }
    let foot = extent - BORDER - point(COLUMN_WIDTH / 2.0 + 0.3, 0.0);
    sheet.compass(foot - 3.4 * Point::Y, 2.8);
    sheet.scale_bar(foot - 1.55 * Point::Y, scale, 6.0);
    painter.finish()
}

fn subtitle(view: &View, floor: &FloorView) -> String {
    match (view.has_several_floors(), view.tagline.as_str()) {
        (false, tagline) => tagline.to_owned(),
        (true, "") => format!("Floor {}", floor.number),
        (true, tagline) => format!("Floor {} · {tagline}", floor.number),
    }
}

/// The rooms by name, then a legend of just the symbols that this floor shows.
fn entries(floor: &FloorView) -> Vec<Entry> {
    let rooms = || floor.rooms.iter();
    let stairs = || rooms().flat_map(|room| &room.stairs);
    let has = |token| {
        rooms()
            .flat_map(|room| &room.creatures)
            .any(|creature| creature.token == token)
    };
    let mut legend: Vec<(Icon, String)> = Vec::new();
    for leads in [Leads::Out, Leads::Up, Leads::Down] {
        if let Some(stairs) = stairs().find(|stairs| stairs.leads == leads) {
            let icon = if stairs.toward.is_some() && leads == Leads::Out {
                "way-in"
            } else {
                stairs_marker(stairs)
            };
            legend.push((
                Icon::Marker(icon),
                if leads == Leads::Out {
                    "way in"
                } else {
                    leads.name()
                }
                .into(),
            ));
        }
    }
    for &kind in DoorKind::VARIANTS {
        legend.extend(
            floor
                .doors()
                .any(|door| door.kind == kind)
                .then(|| (Icon::Marker(door_marker(kind)), kind.name().into())),
        );
    }
    let has_traps = rooms().any(|room| !room.traps.is_empty())
        || floor
            .passages
            .iter()
            .any(|passage| !passage.traps.is_empty());
    let symbols = [
        (has_traps, Icon::Marker("trap"), "trap"),
        (
            rooms().any(|room| room.oddity.is_some()),
            Icon::Marker("oddity"),
            "oddity",
        ),
        (
            has(Token::Creature),
            Icon::Creature(Token::Creature, "A".into()),
            "creature, as keyed",
        ),
        (
            has(Token::Leader),
            Icon::Creature(Token::Leader, "A".into()),
            "leader",
        ),
        (
            has(Token::Person),
            Icon::Creature(Token::Person, "A".into()),
            "person",
        ),
        (
            rooms().any(|room| room.objective.is_some()),
            Icon::Marker("objective"),
            "objective",
        ),
    ];
    legend.extend(
        symbols
            .into_iter()
            .filter(|(shown, ..)| *shown)
            .map(|(_, icon, name)| (icon, name.into())),
    );

    for &progress in Progress::VARIANTS
        .iter()
        .filter(|&&progress| rooms().any(|room| room.progress == Some(progress)))
    {
        legend.push((Icon::Marker(progress.into()), <&str>::from(progress).into()));
    }

    let mut entries = vec![Entry::Heading("Rooms")];
    entries.extend(rooms().map(|room| Entry::Item(Icon::Number(room.number), room.name.clone())));
    entries.extend((!legend.is_empty()).then_some(Entry::Heading("Legend")));
    entries.extend(
        legend
            .into_iter()
            .map(|(icon, name)| Entry::Item(icon, text::capitalised(&name))),
    );
    entries
}
