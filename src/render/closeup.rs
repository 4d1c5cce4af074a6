//! One room, large, with lettered columns, numbered rows and a tag on each kind of furniture.

use super::lettering::{Face, Label};
use super::markers::{Cover, cover};
use super::painter::Painter;
use super::sheet::{self, COLUMN_WIDTH, Entry, Icon, LINE_HEIGHT, Sheet};
use super::{Budget, Drawing};
use crate::content::{Body, PIECES};
use crate::dungeon::view::{CreatureView, ExitView, FloorView, RoomView, View};
use crate::dungeon::{FurnitureGroup, column_name};
use crate::geometry::{Direction, Point};
use crate::grouping::grouped;
use crate::outline;

/// In squares.
const SURROUND: f32 = 2.0;
const TAG: f32 = 0.5;
/// The sheet's unit, in squares.
const UNIT: f32 = 0.5;
const MOST_LISTED: usize = 40;

/// With its name and a list of what is in it.
pub fn closeup(view: &View, room: &RoomView, budget: Budget) -> Drawing {
    let bounds = room.bounds();
    let entries = entries(room);
    let (room_width, room_height) =
        ((bounds.w as f32 + 2.0 * SURROUND) / UNIT, (bounds.h as f32 + 2.0 * SURROUND) / UNIT);
    let lines: usize = entries.iter().map(Entry::lines).sum();
    let body = room_height.max(LINE_HEIGHT * lines.min(20) as f32 + 2.6);
    let columns = sheet::columns(&entries, ((body - 2.5) / LINE_HEIGHT) as usize);
    let (width, height) = (2.0 + room_width + COLUMN_WIDTH * columns.len() as f32, 4.2 + body);

    let scale = budget.scale_for(width * UNIT, height * UNIT);
    let corner = [UNIT + SURROUND, (3.2 + (body - room_height) / 2.0) * UNIT + SURROUND];
    let mut drawing = draw(view, room, scale, [width * UNIT, height * UNIT], corner);
    let mut sheet = Sheet { canvas: &mut drawing.canvas, unit: UNIT * scale as f32 };
    sheet.frame();
    sheet.icon(&Icon::Number(room.number), [2.5, 2.2], 1.9);
    sheet.left_aligned(&room.name, Face::Bold, 1.8, [3.9, 2.2], width - 5.5);
    for (index, column) in columns.iter().enumerate() {
        sheet.column(column, [1.0 + room_width + COLUMN_WIDTH * index as f32, 3.2]);
    }
    sheet.scale_bar([width - 1.3 - COLUMN_WIDTH / 2.0, height - 2.6], scale, 4.0);
    drawing
}

/// Just the room, for a page that names and lists it in text.
pub fn vignette(view: &View, room: &RoomView, budget: Budget) -> Drawing {
    let bounds = room.bounds();
    let extent = [bounds.w, bounds.h].map(|side| side as f32 + 2.0 * SURROUND);
    draw(view, room, budget.scale_for(extent[0], extent[1]), extent, [SURROUND; 2])
}

/// `extent` is the whole canvas and `corner` the room's top left on it, both in squares.
fn draw(view: &View, room: &RoomView, scale: i32, extent: Point, corner: Point) -> Drawing {
    let (bounds, pixels) = (room.bounds(), scale as f32);
    let mut painter =
        Painter::new(extent.map(|axis| axis * pixels), scale, bounds.at(), corner.map(|axis| axis * pixels));
    let floor =
        FloorView { number: 1, rooms: vec![room.clone()], passages: room.exits.iter().map(ExitView::stub).collect() };
    let walls = painter.paint(view, &floor);
    let kinds = creature_kinds(room);
    painter.mark_floor(&floor, &walls, |creature| {
        kinds.iter().find(|(kind, _)| is_same_kind(kind, creature)).map(|(_, letters)| letters.clone())
    });

    let [left, top] = bounds.at().corner();
    let columns = (0..bounds.w).map(|x| (column_name(x as usize), [left + x as f32 + 0.5, top - SURROUND + 0.35]));
    let rows = (0..bounds.h).map(|y| ((y + 1).to_string(), [left - SURROUND + 0.35, top + y as f32 + 0.5]));
    for (name, at) in columns.chain(rows) {
        let at = painter.place(at);
        Label::new(&name, Face::Bold, 0.36 * pixels).draw_centred(&mut painter.canvas, at);
    }
    for (tag, at) in tag_spots(room) {
        let at = painter.place(at);
        Sheet { canvas: &mut painter.canvas, unit: 1.0 }.icon(&Icon::Tag(tag), at, TAG * pixels);
    }
    painter.finish(view.theme)
}

/// Each tag touches a piece of its kind from a free square, as far from other tags as it can.
fn tag_spots(room: &RoomView) -> Vec<(String, Point)> {
    let cover = cover(room);
    let mut spots: Vec<(String, Point)> = Vec::new();
    for group in FurnitureGroup::all(&room.furniture) {
        let mut candidates: Vec<(i32, Point)> = Vec::new();
        for (piece, side) in group.pieces.iter().flat_map(|piece| Direction::ALL.map(|side| (piece, side))) {
            let ([dx, dy], nudged) = (side.unit().corner(), piece.centre());
            let shift = [0, 1].map(|axis| nudged[axis] - piece.rect().centre()[axis]);
            // What hangs on a wall fills only the back of its square.
            let reach = match PIECES.get(&piece.kind).map(|kind| kind.body) {
                Some(Body::Hung) if side == piece.facing => 0.8,
                Some(Body::Flat) if piece.size.area() > 2 => 0.6,
                _ => 0.38,
            };
            for at in piece.rect().beyond(side).squares() {
                let [x, y] = at.centre();
                let point = [x + shift[0] - dx * reach, y + shift[1] - dy * reach];
                let hidden = match reach {
                    0.7.. => Cover::Nothing,
                    0.5.. => cover.get(at).max(cover.get(at.step(side.opposite()))),
                    _ => cover.get(at),
                };
                let crowding =
                    spots.iter().map(|(_, other)| (1.0 - outline::distance(*other, point)).max(0.0)).sum::<f32>();
                let ambiguity = at.neighbours().into_iter().filter(|&next| cover.get(next) == Cover::Something).count();
                let cost = [0, 3, 12, 20][hidden as usize]
                    + (40.0 * crowding) as i32
                    + 2 * ambiguity as i32
                    + i32::from(side != piece.facing);
                candidates.push((cost, point));
            }
        }
        spots.extend(candidates.into_iter().min_by_key(|(cost, _)| *cost).map(|(_, point)| (group.tag, point)));
    }
    spots
}

fn is_same_kind(a: &CreatureView, b: &CreatureView) -> bool {
    (&a.name, a.leader) == (&b.name, b.leader)
}

/// One of each kind of creature, with initials that no other kind here has.
fn creature_kinds(room: &RoomView) -> Vec<(&CreatureView, String)> {
    let mut kinds: Vec<(&CreatureView, String)> = Vec::new();
    for creature in &room.creatures {
        if !kinds.iter().any(|(kind, _)| is_same_kind(kind, creature)) {
            let capitals: String = creature.name.chars().filter(char::is_ascii_uppercase).take(2).collect();
            let is_taken = kinds.iter().any(|(_, letters)| *letters == capitals);
            let letters =
                if is_taken { format!("{}{}", &capitals[..capitals.len().min(1)], kinds.len() + 1) } else { capitals };
            kinds.push((creature, letters));
        }
    }
    kinds
}

fn entries(room: &RoomView) -> Vec<Entry> {
    let furniture = FurnitureGroup::all(&room.furniture)
        .into_iter()
        .map(|group| (Icon::Tag(group.tag.clone()), group.name().to_owned()));
    let creatures = creature_kinds(room)
        .into_iter()
        .map(|(kind, initials)| (Icon::Creature { initials, leader: kind.leader }, kind.name.clone()));
    let traps =
        grouped(&room.traps, |trap| &trap.name).into_iter().map(|same| (Icon::Marker("trap"), same[0].name.clone()));
    let oddity = room.oddity.map(|_| (Icon::Marker("oddity"), "Oddity".to_owned()));
    let items = furniture.chain(creatures).chain(traps).chain(oddity).take(MOST_LISTED);
    [Entry::Heading("In this room")].into_iter().chain(items.map(|(icon, name)| Entry::Item(icon, name))).collect()
}
