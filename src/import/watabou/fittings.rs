//! Adds a map's doors, steps, water, columns, notes and keys to its traced floor.

use itertools::Itertools;

use super::source::{MapFile, MapNote, Opening, OpeningKind};
use crate::content::Content;
use crate::model::dungeon::{
    Door, DoorKind, Floor, Furniture, MAX_NOTES, Placement, Room, RoomNumber, Terrain, TerrainKind,
    Treasure,
};
use crate::util::geometry::{Direction, Point, Square};
use crate::util::text;

const MOST_KEYS: usize = 4;
/// A room takes no more columns than this, which leaves it space for furniture.
const MOST_COLUMNS: usize = 100;

/// Adds to a traced `floor` everything that its map has besides rooms and corridors.
pub fn add(content: &Content, file: &MapFile, floor: &mut Floor) {
    for opening in &file.doors {
        add_door_or_steps(file.square(opening), opening, floor);
    }
    let water = file.water.iter();
    let water = water.map(|&position| Square::holding(file.point(position)));
    for at in water.unique() {
        add_water(at, floor);
    }
    for &position in &file.columns {
        add_column(content, file.point(position), floor);
    }
    for note in &file.notes {
        add_note(file, note, floor);
    }
    lock_great_door(file, floor);
}

/// Puts in whatever an opening holds, if its square is part of a passage and leads somewhere.
fn add_door_or_steps(at: Square, opening: &Opening, floor: &mut Floor) {
    let ahead = opening.ahead();
    let leads_through = floor.is_open(at.step(ahead)) && floor.is_open(at.step(ahead.opposite()));
    let mut passages = floor.passages.iter();
    let is_in_passage = passages.any(|passage| passage.squares.contains(&at));
    if !leads_through || !is_in_passage || floor.door_at(at).is_some() {
        return;
    }
    let kind = match opening.kind() {
        OpeningKind::Door | OpeningKind::GreatDoor => DoorKind::Door,
        OpeningKind::Arch => DoorKind::Arch,
        OpeningKind::Portcullis => DoorKind::Portcullis,
        OpeningKind::Secret => DoorKind::Secret,
        OpeningKind::FlushDoor => DoorKind::Stuck,
        OpeningKind::Steps => {
            let steps = Terrain::bare(TerrainKind::Steps, vec![at], Some(ahead));
            floor.terrain.push(steps);
            return;
        }
        OpeningKind::Joint | OpeningKind::StairsIn | OpeningKind::StairsDown => return,
    };
    floor.add_door(Door::new(at, kind));
}

/// Floods a square if it is part of a room. Water on stairs, in passages or in rock is left out.
fn add_water(at: Square, floor: &mut Floor) {
    if floor.stairs.iter().any(|stairs| stairs.at == at) {
        return;
    }
    if let Some(room) = room_holding(at, floor) {
        room.water.push(at);
    }
}

fn room_holding(at: Square, floor: &mut Floor) -> Option<&mut Room> {
    let mut rooms = floor.rooms.iter_mut();
    rooms.find(|room| room.squares.contains(&at))
}

/// Builds in a column whose `centre` is where squares meet. Furniture must belong to a square, so
/// it is put on the one to the north-west and nudged from there.
fn add_column(content: &Content, centre: Point, floor: &mut Floor) {
    let at = Square::holding(centre - Point::splat(0.01));
    let Some(room) = room_holding(at, floor) else {
        return;
    };
    if room.furniture.len() >= MOST_COLUMNS.min(room.squares.len()) {
        return;
    }
    let kind = &content.common.column;
    let column = content.pieces[kind].standing(kind, at, Direction::South, Placement::Middle);
    let hundredths_of_a_square = ((centre - at.centre()) * 100.0).round();
    room.furniture.push(Furniture {
        built_in: true,
        nudge: hundredths_of_a_square.to_array().map(|length| length as i8),
        ..column
    });
}

/// Adds a map's note to the GM's notes of the nearest room. It is not read aloud, because such
/// notes mix what is seen with what is hidden.
fn add_note(file: &MapFile, note: &MapNote, floor: &mut Floor) {
    let at = Square::holding(file.point(note.pos));
    let room = nearest_room(at, floor);
    let mut line = text::tidy_line(&note.text);
    if !room.squares.contains(&at) {
        line = format!("In the passage outside: {line}");
    }
    if let Some(number) = note.number.as_str() {
        line += &format!(" ({} on the original map)", text::tidy_line(number));
    }
    let notes = text::tidy_lines(&format!("{}\n{line}", room.notes));
    room.notes = text::clip(&notes, MAX_NOTES).into();
}

/// Returns the room that holds a square, or else the one that comes closest to it.
fn nearest_room(at: Square, floor: &mut Floor) -> &mut Room {
    let distance = |room: &Room| room.squares.iter().map(|other| other.distance(at)).min();
    let nearest = floor.rooms.iter_mut().min_by_key(|room| distance(room));
    nearest.expect("a traced floor has rooms")
}

/// Locks the map's great door if a note gives it keyholes, and puts a key in each room whose note
/// speaks of one. The file has no other way to say that a door is locked.
fn lock_great_door(file: &MapFile, floor: &mut Floor) {
    let mut openings = file.doors.iter();
    let Some(great_door) = openings.find(|opening| opening.kind() == OpeningKind::GreatDoor) else {
        return;
    };
    let mut notes = file.notes.iter();
    if !notes.any(|note| text::mentions(&note.text, "keyhole")) {
        return;
    }
    let at = file.square(great_door);
    let key_rooms = rooms_with_keys(file, floor);
    let opens = room_behind(at, great_door.ahead(), floor);
    let Some(door) = floor.doors.iter_mut().find(|door| door.at == at) else {
        return;
    };

    // A door records only one key's room, so its words name the others.
    door.kind = DoorKind::Locked;
    door.key_room = key_rooms.last().copied();
    door.opens_with = match key_rooms.as_slice() {
        [] => "no key".into(),
        [_] => "key".into(),
        [others @ .., _] => {
            let others = others.iter().join(", room ");
            format!("{} keys: room {others}, and the last", key_rooms.len())
        }
    };
    for number in key_rooms {
        floor.rooms[usize::from(number) - 1]
            .treasure
            .push(Treasure {
                item: "key".into(),
                place: "as the note says".into(),
                opens,
                ..Treasure::default()
            });
    }
}

/// Returns the room of each note that speaks of a key, in order, up to [`MOST_KEYS`].
fn rooms_with_keys(file: &MapFile, floor: &mut Floor) -> Vec<RoomNumber> {
    let mut numbers = Vec::new();
    for note in &file.notes {
        if text::mentions(&note.text, "key") {
            let at = Square::holding(file.point(note.pos));
            numbers.push(nearest_room(at, floor).number);
        }
    }
    numbers.sort_unstable();
    numbers.truncate(MOST_KEYS);
    numbers
}

/// Returns the room that a door leads into. For a door in the middle of a passage, that is the
/// passage's room that is farthest from the entrance.
fn room_behind(door: Square, ahead: Direction, floor: &Floor) -> Option<RoomNumber> {
    if let Some(room) = floor.room_at(door.step(ahead)) {
        return Some(room.number);
    }
    let mut passages = floor.passages.iter();
    let passage = passages.find(|passage| passage.squares.contains(&door))?;
    passage.rooms.last().copied()
}
