//! `/move`, outside a fight.

use super::contents::{self, Target};
use super::editor::{EditResult, RoomEditor};
use crate::content::Content;
use crate::generate::context::GeneratorContext;
use crate::generate::furnish;
use crate::model::dungeon::{BadEdit, Dungeon, Id, Mount, Room};
use crate::util::geometry::Square;

pub fn shift(
    content: &Content,
    dungeon: &Dungeon,
    room: &Room,
    what: &str,
    to: &str,
) -> EditResult {
    let item = contents::pick(content, dungeon, room, what)?;
    let mut editor = RoomEditor::new(GeneratorContext::of(content, dungeon), dungeon, room);
    let (name, to, story) = (item.name.as_str(), editor.square(to)?, dungeon.story());
    let monster = |id: Id| room.monsters.iter().position(|monster| monster.id == id);
    let piece_on = |at: Option<Square>| {
        room.furniture
            .iter()
            .position(|piece| Some(piece.at) == at && !piece.is_between_squares())
    };
    let thing = |serial: Id| {
        story
            .things
            .iter()
            .find(|thing| thing.serial == serial)
            .and_then(|thing| thing.at)
    };
    let moved = match &item.target {
        Target::Monsters(ids) if ids.len() == 1 => {
            monster(ids[0]).map(|nth| shift_monster(&mut editor, nth, name, to))
        }
        Target::Pieces(places) if places.len() == 1 => {
            Some(shift_piece(&mut editor, places[0], to))
        }
        Target::Trap(id) => room
            .traps
            .iter()
            .position(|trap| trap.id == *id)
            .map(|nth| shift_trap(&mut editor, nth, to)),
        Target::Person(serial) => story
            .people
            .iter()
            .find(|who| who.serial == *serial)
            .and_then(|who| {
                let standing = room
                    .monsters
                    .iter()
                    .position(|monster| monster.person.as_ref() == Some(&who.id));
                standing
                    .map(|nth| shift_monster(&mut editor, nth, name, to))
                    .or_else(|| Some(shift_mark(&mut editor, who.at?, name, to)))
            }),
        Target::Thing(_) | Target::Oddity => {
            let at = if let Target::Thing(serial) = item.target {
                thing(serial)
            } else {
                room.oddity.as_ref().and_then(|oddity| oddity.at)
            };
            piece_on(at)
                .map(|nth| shift_piece(&mut editor, nth, to))
                .or_else(|| Some(shift_mark(&mut editor, at?, name, to)))
        }
        _ => None,
    };
    moved.ok_or_else(|| {
        BadEdit(format!(
            "{name} has no one square in this room to move from. Move one creature, trap or piece at a time."
        ))
    })??;
    let report = format!("Moved {name} to {}.", editor.name_of(to));
    Ok(editor.finish(report))
}

fn shift_monster(editor: &mut RoomEditor, nth: usize, name: &str, to: Square) -> EditResult<()> {
    let mut monster = editor.room.monsters.remove(nth);
    let side = editor.context.content.space_of(&editor.dungeon, &monster).w;
    monster.at = editor.standing_place(name, side, Some(to), None)?;
    editor.room.monsters.insert(nth, monster);
    Ok(())
}

fn shift_trap(editor: &mut RoomEditor, nth: usize, to: Square) -> EditResult<()> {
    let mut trap = editor.room.traps.remove(nth);
    trap.at = editor.trap_place(&trap.name, trap.mount, Some(to))?;
    editor.room.traps.insert(nth, trap);
    Ok(())
}

/// Its trap goes with it, and so does whatever it stands for.
fn shift_piece(editor: &mut RoomEditor, nth: usize, to: Square) -> EditResult<()> {
    let old = editor.room.furniture.remove(nth);
    let new = editor.space(|room| furnish::put_on(room, &old, to));
    let new =
        new.ok_or_else(|| editor.no_space(&old.name, old.size.w.max(old.size.h), Some(to)))?;
    editor.room.furniture.insert(nth, new);
    let is_borne = |at: Square| !old.flat && old.rect().contains(at);
    editor
        .room
        .traps
        .iter_mut()
        .filter(|trap| trap.mount == Mount::Object && is_borne(trap.at))
        .for_each(|trap| trap.at = to);
    if old.is_between_squares() || !move_marks(editor, old.at, to, false) {
        editor.describe_again(&old);
    }
    Ok(())
}

fn shift_mark(editor: &mut RoomEditor, from: Square, name: &str, to: Square) -> EditResult<()> {
    let to = editor.standing_place(name, 1, Some(to), None)?;
    move_marks(editor, from, to, true);
    Ok(())
}

/// Says whether a thing or an oddity, or if `with_people` a person, was there.
fn move_marks(editor: &mut RoomEditor, from: Square, to: Square, with_people: bool) -> bool {
    let here = editor.room.number;
    let mut marks = Vec::from_iter(
        editor
            .room
            .oddity
            .iter_mut()
            .filter(|oddity| with_people || !oddity.person)
            .map(|oddity| &mut oddity.at),
    );
    if let Some(story) = &mut editor.dungeon.story {
        marks.extend(
            story
                .things
                .iter_mut()
                .filter(|thing| thing.room == here)
                .map(|thing| &mut thing.at),
        );
        marks.extend(
            story
                .people
                .iter_mut()
                .filter(|who| with_people && who.room == here)
                .map(|who| &mut who.at),
        );
    }
    marks.retain(|at| **at == Some(from));
    marks.iter_mut().for_each(|at| **at = Some(to));
    !marks.is_empty()
}
