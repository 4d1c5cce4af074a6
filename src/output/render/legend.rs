//! Decides what is listed beside a floor's map and beside a room's close-up.
//!
//! Only what the view holds is listed, so a players' legend does not hint at a trap or a secret
//! door that they have not found.

use strum::VariantArray;

use super::frame::Icon;
use super::sidebar::SidebarEntry;
use super::sprites::{door_marker_name, stairs_marker_name};
use crate::model::dungeon::{DoorKind, FurnitureGroup, Leads, Stairs};
use crate::util::grouping::grouped;
use crate::util::text;
use crate::view::{FloorView, Progress, RoomView, Token};

/// A close-up lists no more than this many of the things in its room.
const MAX_ROOM_ITEMS: usize = 40;

/// The kinds of creature disc that a map's legend explains, each with its caption.
const TOKEN_CAPTIONS: [(Token, &str); 3] = [
    (Token::Creature, "Creature, as keyed"),
    (Token::Leader, "Leader"),
    (Token::Person, "Person"),
];

/// Returns the list beside a floor's map: its rooms by name, and then a legend of its symbols.
pub fn floor_entries(floor: &FloorView) -> Vec<SidebarEntry> {
    let mut entries = vec![SidebarEntry::Heading("Rooms")];
    for room in &floor.rooms {
        entries.push(SidebarEntry::Item(
            Icon::RoomNumber(room.number),
            room.name.clone(),
        ));
    }
    let legend = symbols_on(floor);
    if !legend.is_empty() {
        entries.push(SidebarEntry::Heading("Legend"));
        entries.extend(legend);
    }
    entries
}

/// Returns a line of the legend for each kind of symbol that appears on a floor's map.
fn symbols_on(floor: &FloorView) -> Vec<SidebarEntry> {
    let mut legend = Vec::new();
    for leads in [Leads::Out, Leads::Up, Leads::Down] {
        let mut all_stairs = floor.rooms.iter().flat_map(|room| &room.stairs);
        if let Some(stairs) = all_stairs.find(|stairs| stairs.leads == leads) {
            legend.push(stairs_item(stairs));
        }
    }
    for &kind in DoorKind::VARIANTS {
        if floor.doors().any(|door| door.kind == kind) {
            legend.push(marker_item(door_marker_name(kind), kind.name()));
        }
    }
    if shows_traps(floor) {
        legend.push(marker_item("trap", "trap"));
    }
    if floor.rooms.iter().any(|room| room.oddity.is_some()) {
        legend.push(marker_item("oddity", "oddity"));
    }
    for (token, caption) in TOKEN_CAPTIONS {
        let mut creatures = floor.rooms.iter().flat_map(|room| &room.creatures);
        if creatures.any(|creature| creature.token == token) {
            let sample = Icon::Creature(token, "A".to_owned());
            legend.push(SidebarEntry::Item(sample, caption.to_owned()));
        }
    }
    if floor.rooms.iter().any(|room| room.objective.is_some()) {
        legend.push(marker_item("objective", "objective"));
    }
    for &progress in Progress::VARIANTS {
        if floor
            .rooms
            .iter()
            .any(|room| room.progress == Some(progress))
        {
            let name: &str = progress.into();
            legend.push(marker_item(name, name));
        }
    }
    legend
}

/// Returns whether any room or passage on a floor has a trap that this audience can see.
fn shows_traps(floor: &FloorView) -> bool {
    floor.rooms.iter().any(|room| !room.traps.is_empty())
        || floor
            .passages
            .iter()
            .any(|passage| !passage.traps.is_empty())
}

/// Returns the line of the legend that explains some stairs. Stairs that lead out of the dungeon
/// are called its way in, and if they are straight, the arrow beside them is their symbol.
fn stairs_item(stairs: &Stairs) -> SidebarEntry {
    let is_straight = stairs.toward.is_some();
    match stairs.leads {
        Leads::Out if is_straight => marker_item("way-in", "way in"),
        Leads::Out => marker_item(stairs_marker_name(stairs), "way in"),
        Leads::Up | Leads::Down => marker_item(stairs_marker_name(stairs), stairs.leads.name()),
    }
}

/// Returns a line of the list that shows the marker sprite `marker_name` beside a caption, which it
/// capitalises.
fn marker_item(marker_name: &'static str, caption: &str) -> SidebarEntry {
    SidebarEntry::Item(Icon::Marker(marker_name), text::capitalised(caption))
}

/// Returns the list beside a room's close-up: a heading, and a line for each kind of thing in it.
pub fn room_entries(room: &RoomView) -> Vec<SidebarEntry> {
    let mut items = Vec::new();
    for group in FurnitureGroup::all(&room.furniture) {
        let name = group.name().to_owned();
        items.push(SidebarEntry::Item(Icon::FurnitureTag(group.tag), name));
    }
    for alike in grouped(&room.creatures, |creature| {
        (&creature.label, creature.token)
    }) {
        let creature = alike[0];
        let icon = Icon::Creature(creature.token, creature.label.clone());
        items.push(SidebarEntry::Item(icon, creature.name.clone()));
    }
    for alike in grouped(&room.traps, |trap| &trap.name) {
        items.push(SidebarEntry::Item(
            Icon::Marker("trap"),
            alike[0].name.clone(),
        ));
    }
    if room.oddity.is_some() {
        items.push(marker_item("oddity", "oddity"));
    }
    if room.objective.is_some() {
        items.push(marker_item("objective", "objective"));
    }
    items.truncate(MAX_ROOM_ITEMS);

    let mut entries = vec![SidebarEntry::Heading("In this room")];
    entries.extend(items);
    entries
}
