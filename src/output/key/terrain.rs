//! What lies across a room or its passages, with its rule.

use super::Line;
use super::exits::door_words;
use crate::model::dungeon::{Floor, Room};
use crate::util::text::capitalised;

pub fn terrain_lines(floor: &Floor, room: &Room) -> Vec<Line> {
    let mut lines = Vec::new();
    for terrain in floor
        .terrain
        .iter()
        .filter(|terrain| !terrain.rule.is_empty())
    {
        let is_outside = !terrain.meets(&room.squares);
        // In a passage, only what must be got across needs its rule at hand.
        if is_outside
            && !(terrain.blocks
                && floor
                    .passages_of(room.number)
                    .any(|way| terrain.meets(&way.squares)))
        {
            continue;
        }
        let name = format!(
            "{}{}.",
            capitalised(&terrain.name),
            if is_outside { ", outside" } else { "" }
        );
        lines.push(
            Line::default()
                .bold(name)
                .plain(format!(" {}", terrain.rule)),
        );
    }
    let cells: Vec<_> = floor.doors_on(&room.squares).collect();
    if let Some(door) = cells.first() {
        let heading = Line::default().bold(format!("Barred gates ×{}.", cells.len()));
        lines.push(
            heading
                .plain(" Each is a ")
                .then(door_words(floor, door))
                .plain("."),
        );
    }
    lines
}
