//! A map's doors, steps, water, columns, notes and keys.

use itertools::Itertools;

use super::source::{Source, Way};
use crate::content::Content;
use crate::model::dungeon::{
    Door, DoorKind, Floor, Furniture, MAX_NOTES, Placement, RoomNumber, Terrain, TerrainKind,
    Treasure,
};
use crate::util::geometry::{Direction, Point, Square};
use crate::util::text;

const MOST_KEYS: usize = 4;
/// In one room, which leaves it space for furniture.
const MOST_COLUMNS: usize = 100;

pub fn add(content: &Content, source: &Source, floor: &mut Floor) {
    add_doors(source, floor);
    for at in source
        .water
        .iter()
        .map(|&place| Square::holding(source.point(place)))
        .unique()
    {
        let is_on_stairs = floor.stairs.iter().any(|stairs| stairs.at == at);
        floor
            .rooms
            .iter_mut()
            .filter(|room| !is_on_stairs && room.squares.contains(&at))
            .for_each(|room| room.water.push(at));
    }
    for &place in &source.columns {
        add_column(content, source.point(place), floor);
    }
    let notes = add_notes(source, floor);
    add_lock(source, &notes, floor);
}

fn add_doors(source: &Source, floor: &mut Floor) {
    let mut steps = Vec::new();
    for opening in &source.doors {
        let (at, ahead) = (source.square(opening), opening.ahead());
        let is_set_in_wall = [ahead, ahead.opposite()]
            .iter()
            .all(|&side| floor.is_open(at.step(side)));
        if !is_set_in_wall
            || !floor
                .passages
                .iter()
                .any(|passage| passage.squares.contains(&at))
            || floor.door_at(at).is_some()
        {
            continue;
        }
        let kind = match opening.way() {
            Way::Door | Way::GreatDoor => DoorKind::Door,
            Way::Arch => DoorKind::Arch,
            Way::Portcullis => DoorKind::Portcullis,
            Way::Secret => DoorKind::Secret,
            Way::FlushDoor => DoorKind::Stuck,
            Way::Steps => {
                steps.push((at, ahead));
                continue;
            }
            Way::Joint | Way::StairsIn | Way::StairsDown => continue,
        };
        floor.hang(Door::new(at, kind));
    }
    floor.terrain.extend(
        steps
            .into_iter()
            .map(|(at, down)| Terrain::bare(TerrainKind::Steps, vec![at], Some(down))),
    );
}

/// It stands where squares meet, and belongs to the one at its north-west.
fn add_column(content: &Content, centre: Point, floor: &mut Floor) {
    let (kind, at) = (
        &content.common.column,
        Square::holding(centre - Point::splat(0.01)),
    );
    let nudge = ((centre - at.centre()) * 100.0)
        .round()
        .to_array()
        .map(|by| by as i8);
    for room in floor.rooms.iter_mut().filter(|room| {
        room.squares.contains(&at) && room.furniture.len() < MOST_COLUMNS.min(room.squares.len())
    }) {
        let column = content.pieces[kind].standing(kind, at, Direction::South, Placement::Middle);
        room.furniture.push(Furniture {
            built_in: true,
            nudge,
            ..column
        });
    }
}

/// They mix what is seen with what is hidden, so they are the GM's. Gives each with its room.
fn add_notes<'a>(source: &'a Source, floor: &mut Floor) -> Vec<(RoomNumber, &'a str)> {
    let mut placed = Vec::new();
    for note in &source.notes {
        let at = Square::holding(source.point(note.pos));
        let away = |squares: &[Square]| squares.iter().map(|other| other.distance(at)).min();
        let Some(room) = floor
            .rooms
            .iter_mut()
            .min_by_key(|room| away(&room.squares))
        else {
            continue;
        };
        let place = if room.squares.contains(&at) {
            ""
        } else {
            "In the passage outside: "
        };
        let number = note
            .number
            .as_str()
            .map(|number| format!(" ({} on the original map)", text::tidy_line(number)));
        let line = format!(
            "{place}{}{}",
            text::tidy_line(&note.text),
            number.unwrap_or_default()
        );
        room.notes = text::clip(
            &text::tidy_lines(&format!("{}\n{line}", room.notes)),
            MAX_NOTES,
        )
        .into();
        placed.push((room.number, note.text.as_str()));
    }
    placed
}

/// The great door is locked if a note gives it keyholes. Other notes then say where the keys are.
fn add_lock(source: &Source, notes: &[(RoomNumber, &str)], floor: &mut Floor) {
    let great = source
        .doors
        .iter()
        .find(|opening| opening.way() == Way::GreatDoor);
    let Some(great) = great.filter(|_| {
        notes
            .iter()
            .any(|(_, note)| text::mentions(note, "keyhole"))
    }) else {
        return;
    };
    let (at, holders) = (
        source.square(great),
        notes.iter().filter(|(_, note)| text::mentions(note, "key")),
    );
    let holders = holders
        .map(|&(room, _)| room)
        .sorted()
        .take(MOST_KEYS)
        .collect_vec();
    let beside = floor
        .passages
        .iter()
        .find(|passage| passage.squares.contains(&at))
        .and_then(|passage| passage.rooms.last().copied());
    let opens = floor
        .room_at(at.step(great.ahead()))
        .map(|room| room.number)
        .or(beside);
    let Some(door) = floor.doors.iter_mut().find(|door| door.at == at) else {
        return;
    };
    (door.kind, door.key_room) = (DoorKind::Locked, holders.last().copied());
    door.opens_with = match holders.as_slice() {
        [] => "no key".into(),
        [_] => "key".into(),
        [others @ .., _] => format!(
            "{} keys: room {}, and the last",
            holders.len(),
            others.iter().join(", room ")
        ),
    };
    for holder in holders {
        let key = Treasure {
            item: "key".into(),
            place: "as the note says".into(),
            opens,
            ..Treasure::default()
        };
        floor.rooms[usize::from(holder) - 1].treasure.push(key);
    }
}
