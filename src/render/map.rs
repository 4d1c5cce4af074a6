//! A whole floor on a titled sheet.

use strum::VariantArray;

use super::lettering::Face;
use super::painter::{Painter, door_marker, stairs_marker};
use super::sheet::{self, COLUMN_WIDTH, Entry, Icon, LINE_HEIGHT, Sheet};
use super::{Budget, Drawing};
use crate::dungeon::view::{FloorView, View};
use crate::dungeon::{DoorKind, Leads};
use crate::text;

/// In the sheet's units.
const BORDER: f32 = 1.0;
const FOOTER: f32 = 6.0;
/// Squares left round the floor for its hatching and the arrow at its entrance.
const SURROUND: i32 = 2;

/// The size in pixels at which Discord first shows a picture, and the least at which a room's number reads in it.
const PREVIEW: [f32; 2] = [550.0, 400.0];
const BADGE_IN_PREVIEW: f32 = 15.0;

pub fn map(view: &View, floor: &FloorView, budget: Budget) -> Drawing {
    let bounds = floor.bounds().grown(SURROUND);
    // On a large map the lettering grows, so that it can be read with the whole sheet in view.
    let unit = (bounds.w.max(bounds.h) as f32 / 44.0).clamp(1.0, 2.0);
    let unit = (unit * 4.0).floor() / 4.0;
    let (map_width, map_height) = ((bounds.w as f32 / unit).max(18.0), bounds.h as f32 / unit);

    let level = view.has_several_floors().then(|| format!("Floor {}", floor.number));
    let subtitle = level
        .into_iter()
        .chain(Some(view.tagline.clone()).filter(|line| !line.is_empty()))
        .collect::<Vec<_>>()
        .join(" · ");
    let header = if subtitle.is_empty() { 2.6 } else { 3.6 };

    let entries = entries(floor);
    let lines: usize = entries.iter().map(Entry::lines).sum();
    // A short list stretches the sheet a little rather than start a second column.
    let height = (header + map_height).max(FOOTER + LINE_HEIGHT * lines.min(28) as f32 + 0.1);
    let columns = sheet::columns(&entries, ((height - FOOTER) / LINE_HEIGHT) as usize);
    let (width, height) = (2.0 * BORDER + map_width + COLUMN_WIDTH * columns.len() as f32, 2.0 * BORDER + height);

    let scale = budget.scale_for(width * unit, height * unit);
    let pixels = unit * scale as f32;
    let corner = [BORDER + (map_width - bounds.w as f32 / unit) / 2.0, (height + header - map_height) / 2.0];
    let mut painter =
        Painter::new([width * pixels, height * pixels], scale, bounds.at(), corner.map(|axis| axis * pixels));
    let walls = painter.paint(view, floor);
    painter.mark_floor(floor, &walls, |_| None);
    let squares_per_pixel = (width / PREVIEW[0]).max(height / PREVIEW[1]) * unit;
    let diameter = (BADGE_IN_PREVIEW * squares_per_pixel).clamp(1.75, if floor.rooms.len() > 20 { 1.98 } else { 2.4 });
    floor.rooms.iter().for_each(|room| painter.number_room(room, diameter));

    let mut sheet = Sheet { canvas: &mut painter.canvas, unit: pixels };
    sheet.frame();
    let middle = BORDER + map_width / 2.0;
    sheet.centred(&view.name, Face::Bold, 1.9, [middle, BORDER + 1.3], map_width - 2.0);
    sheet.centred(&subtitle, Face::Italic, 0.82, [middle, BORDER + 3.0], map_width - 1.0);
    for (index, column) in columns.iter().enumerate() {
        sheet.column(column, [BORDER + map_width + COLUMN_WIDTH * index as f32, BORDER + 0.2]);
    }
    let foot = [width - BORDER - COLUMN_WIDTH / 2.0 - 0.3, height - BORDER];
    sheet.compass([foot[0], foot[1] - 3.4], 2.8);
    sheet.scale_bar([foot[0], foot[1] - 1.55], scale, 6.0);
    painter.finish(view.theme)
}

/// The rooms by name, then a legend of just the symbols that this floor shows.
fn entries(floor: &FloorView) -> Vec<Entry> {
    let rooms = || floor.rooms.iter();
    let stairs = || rooms().flat_map(|room| &room.stairs);
    let creatures = || rooms().flat_map(|room| &room.creatures);
    let mut legend: Vec<(Icon, String)> = Vec::new();
    for leads in [Leads::Out, Leads::Up, Leads::Down] {
        if let Some(stairs) = stairs().find(|stairs| stairs.leads == leads) {
            let icon = if stairs.toward.is_some() { "way-in" } else { stairs_marker(stairs) };
            legend.push((Icon::Marker(icon), if leads == Leads::Out { "way in" } else { leads.name() }.into()));
        }
    }
    for &kind in DoorKind::VARIANTS {
        legend.extend(
            floor.doors().any(|door| door.kind == kind).then(|| (Icon::Marker(door_marker(kind)), kind.name().into())),
        );
    }
    let has_traps =
        rooms().any(|room| !room.traps.is_empty()) || floor.passages.iter().any(|passage| !passage.traps.is_empty());
    let symbols = [
        (has_traps, Icon::Marker("trap"), "trap"),
        (rooms().any(|room| room.oddity.is_some()), Icon::Marker("oddity"), "oddity"),
        (creatures().any(|creature| !creature.leader), Icon::Markers(&["creature", "skull"]), "monster"),
        (creatures().any(|creature| creature.leader), Icon::Markers(&["leader", "skull"]), "leader"),
    ];
    legend.extend(symbols.into_iter().filter(|(shown, ..)| *shown).map(|(_, icon, name)| (icon, name.into())));

    let mut entries = vec![Entry::Heading("Rooms")];
    entries.extend(rooms().map(|room| Entry::Item(Icon::Number(room.number), room.name.clone())));
    entries.extend((!legend.is_empty()).then_some(Entry::Heading("Legend")));
    entries.extend(legend.into_iter().map(|(icon, name)| Entry::Item(icon, text::capitalised(&name))));
    entries
}
