//! Works out what `/move` does outside a fight: it puts one thing on another square of its room.

use super::contents::{self, ItemTarget};
use super::editor::{EditResult, RoomEditor};
use crate::content::Content;
use crate::generate::furnish;
use crate::model::dungeon::{BadEdit, Dungeon, Id, Mount, Room, Story};
use crate::util::geometry::Square;

/// Returns the change that moves the thing that the GM named to the square that they named, such as
/// "C4". It is refused if the thing has no single square, or does not fit on the new one.
pub fn move_item(
    content: &Content,
    dungeon: &Dungeon,
    room: &Room,
    what: &str,
    to: &str,
) -> EditResult {
    let item = contents::find_item(content, dungeon, room, what)?;
    let mut editor = RoomEditor::new(content, dungeon, room);
    let to = editor.parse_square(to)?;
    let name = item.name;
    match find_movable(dungeon.story(), room, &item.target) {
        Some(Movable::Monster(index)) => move_monster(&mut editor, index, &name, to)?,
        Some(Movable::Trap(index)) => move_trap(&mut editor, index, to)?,
        Some(Movable::Furniture(index)) => move_furniture(&mut editor, index, to)?,
        Some(Movable::Marker(from)) => move_marker(&mut editor, from, &name, to)?,
        None => return Err(BadEdit::CannotBeMoved { what: name }),
    }
    let summary = format!("Moved {name} to {}.", editor.square_name(to));
    Ok(editor.finish(summary))
}

/// What stands on the map for an item of a room. Each number is an index in one of the room's
/// lists.
enum Movable {
    Monster(usize),
    Trap(usize),
    Furniture(usize),
    /// A peaceful person, or a thing or an oddity with no furniture, which is only a square.
    Marker(Square),
}

/// Returns what has to be moved on the map in order to move an item. It returns `None` for an item
/// with no single square in the room: a group, a treasure, a clue, or a trap in a passage.
fn find_movable(story: &Story, room: &Room, target: &ItemTarget) -> Option<Movable> {
    match target {
        ItemTarget::Monsters(ids) if ids.len() == 1 => {
            let index = room
                .monsters
                .iter()
                .position(|monster| monster.id == ids[0])?;
            Some(Movable::Monster(index))
        }
        ItemTarget::Furniture(indices) if indices.len() == 1 => {
            Some(Movable::Furniture(indices[0]))
        }
        ItemTarget::Trap(id) => {
            let index = room.traps.iter().position(|trap| trap.id == *id)?;
            Some(Movable::Trap(index))
        }
        ItemTarget::Person(serial) => monster_or_marker(story, room, *serial),
        ItemTarget::Thing(serial) => {
            let thing = story.thing_with_serial(*serial)?;
            Some(furniture_or_marker(room, thing.at?))
        }
        ItemTarget::Oddity => Some(furniture_or_marker(room, room.oddity.as_ref()?.at?)),
        ItemTarget::Monsters(_)
        | ItemTarget::Furniture(_)
        | ItemTarget::Treasure(_)
        | ItemTarget::Clue(_) => None,
    }
}

/// Returns what stands on the map for a person of the story: their monster if they are hostile, or
/// else the marker on their square, if they have one.
fn monster_or_marker(story: &Story, room: &Room, serial: Id) -> Option<Movable> {
    let person = story.person_with_serial(serial)?;
    let mut monsters = room.monsters.iter();
    match monsters.position(|monster| monster.person.as_ref() == Some(&person.id)) {
        Some(index) => Some(Movable::Monster(index)),
        None => person.at.map(Movable::Marker),
    }
}

/// Returns what stands on the map for a thing or an oddity on a square: the furniture there if
/// there is any, or else a marker.
fn furniture_or_marker(room: &Room, at: Square) -> Movable {
    let mut furniture = room.furniture.iter();
    match furniture.position(|piece| piece.at == at && !piece.is_between_squares()) {
        Some(index) => Movable::Furniture(index),
        None => Movable::Marker(at),
    }
}

/// Moves the room's monster with this index to a square, or refuses if it does not fit there.
fn move_monster(editor: &mut RoomEditor, index: usize, name: &str, to: Square) -> EditResult<()> {
    // It is out of the room while space is sought, so that it is not in its own way.
    let mut monster = editor.room.monsters.remove(index);
    let side = editor.context.content.space_of(&editor.dungeon, &monster).w;
    monster.at = editor.place_to_stand(name, side, Some(to), None)?;
    editor.room.monsters.insert(index, monster);
    Ok(())
}

/// Moves the room's trap with this index to a square, or into the wall beside it if it is a wall
/// trap. It refuses a square that does not suit the trap.
fn move_trap(editor: &mut RoomEditor, index: usize, to: Square) -> EditResult<()> {
    let mut trap = editor.room.traps.remove(index);
    trap.at = editor.place_for_trap(&trap.name, trap.mount, Some(to))?;
    editor.room.traps.insert(index, trap);
    Ok(())
}

/// Moves the room's piece of furniture with this index to a square, or refuses if it does not fit
/// there. Any trap on it goes with it, and so does a thing or an oddity that it stands for.
fn move_furniture(editor: &mut RoomEditor, index: usize, to: Square) -> EditResult<()> {
    let old = editor.room.furniture.remove(index);
    let Some(moved) = editor.with_furnisher(|room| furnish::put_on(room, &old, to)) else {
        return Err(editor.no_space_for(&old.name, old.size, Some(to)));
    };
    editor.room.furniture.insert(index, moved);

    for trap in &mut editor.room.traps {
        if trap.mount == Mount::Object && !old.flat && old.rect().contains(trap.at) {
            trap.at = to;
        }
    }
    // A piece that stands for something is described by that thing's own sentence.
    let stands_for_something = !old.is_between_squares() && move_things(editor, old.at, to);
    if !stands_for_something {
        editor.redescribe_furniture(&old);
    }
    Ok(())
}

/// Moves whatever is marked on the square `from` without a monster or furniture, or refuses if the
/// square `to` is not free.
fn move_marker(editor: &mut RoomEditor, from: Square, name: &str, to: Square) -> EditResult<()> {
    let to = editor.place_to_stand(name, 1, Some(to), None)?;
    move_things(editor, from, to);
    move_people(editor, from, to);
    Ok(())
}

/// Moves the story's things and mechanisms on one square of the room to another, and the oddity too unless it is a
/// person. Returns whether anything was there to move.
fn move_things(editor: &mut RoomEditor, from: Square, to: Square) -> bool {
    let mut has_moved_any = false;
    if let Some(oddity) = &mut editor.room.oddity
        && !oddity.person
        && oddity.at == Some(from)
    {
        oddity.at = Some(to);
        has_moved_any = true;
    }
    if let Some(story) = &mut editor.dungeon.story {
        for thing in &mut story.things {
            if thing.room == editor.room.number && thing.at == Some(from) {
                thing.at = Some(to);
                has_moved_any = true;
            }
        }
        for mechanism in &mut story.mechanisms {
            if mechanism.room == editor.room.number && mechanism.at == from {
                mechanism.at = to;
                has_moved_any = true;
            }
        }
    }
    has_moved_any
}

/// Moves the story's peaceful people on one square of the room to another, and the oddity too if it
/// is a person.
fn move_people(editor: &mut RoomEditor, from: Square, to: Square) {
    if let Some(oddity) = &mut editor.room.oddity
        && oddity.person
        && oddity.at == Some(from)
    {
        oddity.at = Some(to);
    }
    if let Some(story) = &mut editor.dungeon.story {
        for person in &mut story.people {
            if person.room == editor.room.number && person.at == Some(from) {
                person.at = Some(to);
            }
        }
    }
}
