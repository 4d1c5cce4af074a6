//! `/remove`. Nothing is refused because something depends on it: the GM is told, and can undo it.

use itertools::Itertools;

use super::contents::{self, Target};
use super::editor::{Bench, Changed};
use crate::content::Content;
use crate::generate::context::Setting;
use crate::model::dungeon::{Clue, Dungeon, Glimpse, Id, Mount, Referent, Room};
use crate::util::geometry::Square;
use crate::util::text;

pub fn remove(content: &Content, dungeon: &Dungeon, room: &Room, typed: &str) -> Changed {
    let item = contents::pick(content, dungeon, room, typed)?;
    let mut bench = Bench::new(Setting::of(content, dungeon), dungeon, room);
    match item.target {
        Target::Monsters(ids) => {
            if bench
                .room
                .monsters
                .extract_if(.., |monster| ids.contains(&monster.id))
                .collect_vec()
                .iter()
                .any(|monster| monster.leader)
            {
                bench.warnings.push("That was the leader, of whom the story still speaks.".into());
            }
        }
        Target::Trap(id) => {
            let passages = bench.dungeon.floors.iter_mut().flat_map(|floor| &mut floor.passages);
            for traps in passages.map(|passage| &mut passage.traps).chain([&mut bench.room.traps]) {
                traps.retain(|trap| trap.id != id);
            }
        }
        Target::Treasure(id) => remove_treasure(&mut bench, id),
        Target::Pieces(places) => remove_pieces(&mut bench, &places),
        Target::Oddity => {
            if let Some(oddity) = bench.room.oddity.take() {
                bench.room.refers_to.retain(|reference| reference.to == Referent::Monsters);
                remove_sight(&mut bench, &oddity.glimpse, oddity.at.filter(|_| !oddity.person));
            }
        }
        Target::Person(serial) => remove_person(&mut bench, serial),
        Target::Thing(serial) => remove_thing(&mut bench, serial),
        Target::Clue(serial) => remove_clues(&mut bench, |clue| clue.serial == serial),
    }
    Ok(bench.finish(format!("Removed {}.", item.label.trim_end_matches('.'))))
}

fn remove_treasure(bench: &mut Bench, id: Id) {
    let here = bench.room.number;
    for key in bench.room.treasure.extract_if(.., |treasure| treasure.id == id).collect_vec() {
        let Some(opens) = key.opens else { continue };
        let doors = bench.dungeon.floors.iter_mut().flat_map(|floor| &mut floor.doors);
        for door in doors.filter(|door| {
            door.key_room == Some(here) && (door.opens_with.is_empty() || door.opens_with.contains(&key.item))
        }) {
            (door.key_room, door.opens_with) = (None, "no key".into());
        }
        bench.warnings.push(format!("That was the key to room {opens}, whose lock must now be picked or broken."));
    }
}

fn remove_pieces(bench: &mut Bench, places: &[usize]) {
    let removed = places.iter().rev().map(|&nth| bench.room.furniture.remove(nth)).collect_vec();
    let was_on = |at: Square| removed.iter().any(|piece| piece.rect().contains(at));
    for trap in bench.room.traps.extract_if(.., |trap| trap.mount == Mount::Object && was_on(trap.at)).collect_vec() {
        bench.warnings.push(format!("Its trap, {}, has gone with it.", trap.name));
    }
    let story = bench.dungeon.story();
    let things = story.things_in(bench.room.number).map(|thing| (thing.name.as_str(), thing.at));
    for (name, at) in things.chain(bench.room.oddity.iter().map(|oddity| (oddity.name.as_str(), oddity.at))) {
        bench.warnings.extend(
            at.filter(|&at| was_on(at)).map(|_| format!("It stood for {name}, which the room's text still has.")),
        );
    }
    bench.describe_again(&removed[0]);
}

/// With the piece that stood for it.
fn remove_sight(bench: &mut Bench, glimpse: &Glimpse, at: Option<Square>) {
    bench.unsay(|sentence| !sentence.is_empty() && glimpse.sight.contains(sentence));
    let is_trapped = bench.room.traps.iter().any(|trap| Some(trap.at) == at);
    bench.room.furniture.retain(|piece| is_trapped || Some(piece.at) != at);
    if bench.room.sign == glimpse.sign {
        bench.room.sign.clear();
    }
}

fn warn_of_part(bench: &mut Bench, id: &str) {
    let part = if id == bench.dungeon.story().objective { "objective" } else { id };
    bench.warnings.push(format!(
        "The story depends on that: it was the {part}, and other texts still speak of it. /story shows where."
    ));
}

fn remove_person(bench: &mut Bench, serial: Id) {
    let people =
        bench.dungeon.story.iter_mut().flat_map(|story| story.people.extract_if(.., |who| who.serial == serial));
    for who in people.collect_vec() {
        bench.room.monsters.retain(|monster| monster.person.as_ref() != Some(&who.id));
        remove_sight(bench, &who.glimpse, None);
        warn_of_part(bench, &who.id);
        remove_clues(bench, |clue| clue.by.as_ref() == Some(&who.id));
    }
}

fn remove_thing(bench: &mut Bench, serial: Id) {
    let things =
        bench.dungeon.story.iter_mut().flat_map(|story| story.things.extract_if(.., |thing| thing.serial == serial));
    for thing in things.collect_vec() {
        remove_sight(bench, &thing.glimpse, thing.at);
        warn_of_part(bench, &thing.id);
    }
}

fn remove_clues(bench: &mut Bench, is_gone: impl Fn(&Clue) -> bool) {
    let clues = bench.dungeon.story.iter_mut().flat_map(|story| story.clues.extract_if(.., |clue| is_gone(clue)));
    for clue in clues.collect_vec() {
        remove_sight(bench, &clue.glimpse, None);
        let left = bench.dungeon.story().clues.iter().filter(|other| other.fact == clue.fact).count();
        bench.warnings.push(format!("The story's {} has {} left.", clue.fact, text::counted(left, "clue")));
    }
}
