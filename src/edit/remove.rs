//! `/remove`. Nothing is refused because something depends on it: the GM is told, and can undo it.

use itertools::Itertools;

use super::contents::{self, Target};
use super::editor::{EditResult, RoomEditor};
use crate::content::Content;
use crate::generate::context::GeneratorContext;
use crate::model::dungeon::{Clue, Dungeon, Glimpse, Id, Mount, Referent, Room};
use crate::util::geometry::Square;
use crate::util::text;

pub fn remove(content: &Content, dungeon: &Dungeon, room: &Room, typed: &str) -> EditResult {
    let item = contents::pick(content, dungeon, room, typed)?;
    let mut editor = RoomEditor::new(GeneratorContext::of(content, dungeon), dungeon, room);
    match item.target {
        Target::Monsters(ids) => {
            if editor
                .room
                .monsters
                .extract_if(.., |monster| ids.contains(&monster.id))
                .collect_vec()
                .iter()
                .any(|monster| monster.leader)
            {
                editor
                    .warnings
                    .push("That was the leader, of whom the story still speaks.".into());
            }
        }
        Target::Trap(id) => {
            let passages = editor
                .dungeon
                .floors
                .iter_mut()
                .flat_map(|floor| &mut floor.passages);
            for traps in passages
                .map(|passage| &mut passage.traps)
                .chain([&mut editor.room.traps])
            {
                traps.retain(|trap| trap.id != id);
            }
        }
        Target::Treasure(id) => remove_treasure(&mut editor, id),
        Target::Pieces(places) => remove_pieces(&mut editor, &places),
        Target::Oddity => {
            if let Some(oddity) = editor.room.oddity.take() {
                editor
                    .room
                    .refers_to
                    .retain(|reference| reference.to == Referent::Monsters);
                remove_sight(
                    &mut editor,
                    &oddity.glimpse,
                    oddity.at.filter(|_| !oddity.person),
                );
            }
        }
        Target::Person(serial) => remove_person(&mut editor, serial),
        Target::Thing(serial) => remove_thing(&mut editor, serial),
        Target::Clue(serial) => remove_clues(&mut editor, |clue| clue.serial == serial),
    }
    Ok(editor.finish(format!("Removed {}.", item.label.trim_end_matches('.'))))
}

fn remove_treasure(editor: &mut RoomEditor, id: Id) {
    let here = editor.room.number;
    for key in editor
        .room
        .treasure
        .extract_if(.., |treasure| treasure.id == id)
        .collect_vec()
    {
        let Some(opens) = key.opens else { continue };
        let doors = editor
            .dungeon
            .floors
            .iter_mut()
            .flat_map(|floor| &mut floor.doors);
        for door in doors.filter(|door| {
            door.key_room == Some(here)
                && (door.opens_with.is_empty() || door.opens_with.contains(key.item.as_str()))
        }) {
            (door.key_room, door.opens_with) = (None, "no key".into());
        }
        editor.warnings.push(format!(
            "That was the key to room {opens}, whose lock must now be picked or broken."
        ));
    }
}

fn remove_pieces(editor: &mut RoomEditor, places: &[usize]) {
    let removed = places
        .iter()
        .rev()
        .map(|&nth| editor.room.furniture.remove(nth))
        .collect_vec();
    let was_on = |at: Square| removed.iter().any(|piece| piece.rect().contains(at));
    for trap in editor
        .room
        .traps
        .extract_if(.., |trap| trap.mount == Mount::Object && was_on(trap.at))
        .collect_vec()
    {
        editor
            .warnings
            .push(format!("Its trap, {}, has gone with it.", trap.name));
    }
    let story = editor.dungeon.story();
    let things = story
        .things_in(editor.room.number)
        .map(|thing| (thing.name.as_str(), thing.at));
    for (name, at) in things.chain(
        editor
            .room
            .oddity
            .iter()
            .map(|oddity| (oddity.name.as_str(), oddity.at)),
    ) {
        editor.warnings.extend(
            at.filter(|&at| was_on(at))
                .map(|_| format!("It stood for {name}, which the room's text still has.")),
        );
    }
    editor.describe_again(&removed[0]);
}

/// With the piece that stood for it.
fn remove_sight(editor: &mut RoomEditor, glimpse: &Glimpse, at: Option<Square>) {
    editor.unsay(|sentence| !sentence.is_empty() && glimpse.sight.contains(sentence));
    let is_trapped = editor.room.traps.iter().any(|trap| Some(trap.at) == at);
    editor
        .room
        .furniture
        .retain(|piece| is_trapped || Some(piece.at) != at);
    if editor.room.sign == glimpse.sign {
        editor.room.sign.clear();
    }
}

fn warn_of_part(editor: &mut RoomEditor, id: &str) {
    let part = if id == editor.dungeon.story().objective {
        "objective"
    } else {
        id
    };
    editor.warnings.push(format!(
        "The story depends on that: it was the {part}, and other texts still speak of it. /story shows where."
    ));
}

fn remove_person(editor: &mut RoomEditor, serial: Id) {
    let people = editor
        .dungeon
        .story
        .iter_mut()
        .flat_map(|story| story.people.extract_if(.., |who| who.serial == serial));
    for who in people.collect_vec() {
        editor
            .room
            .monsters
            .retain(|monster| monster.person.as_ref() != Some(&who.id));
        remove_sight(editor, &who.glimpse, None);
        warn_of_part(editor, &who.id);
        remove_clues(editor, |clue| clue.by.as_ref() == Some(&who.id));
    }
}

fn remove_thing(editor: &mut RoomEditor, serial: Id) {
    let things = editor
        .dungeon
        .story
        .iter_mut()
        .flat_map(|story| story.things.extract_if(.., |thing| thing.serial == serial));
    for thing in things.collect_vec() {
        remove_sight(editor, &thing.glimpse, thing.at);
        warn_of_part(editor, &thing.id);
    }
}

fn remove_clues(editor: &mut RoomEditor, is_gone: impl Fn(&Clue) -> bool) {
    let clues = editor
        .dungeon
        .story
        .iter_mut()
        .flat_map(|story| story.clues.extract_if(.., |clue| is_gone(clue)));
    for clue in clues.collect_vec() {
        remove_sight(editor, &clue.glimpse, None);
        let left = editor
            .dungeon
            .story()
            .clues
            .iter()
            .filter(|other| other.fact == clue.fact)
            .count();
        editor.warnings.push(format!(
            "The story's {} has {} left.",
            clue.fact,
            text::counted(left, "clue")
        ));
    }
}
