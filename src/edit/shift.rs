//! `/move`, outside a fight.

use super::contents::{self, Target};
use super::editor::{Bench, Changed};
use crate::content::Content;
use crate::generate::context::Setting;
use crate::generate::furnish;
use crate::model::dungeon::{BadEdit, Dungeon, Id, Mount, Room};
use crate::util::geometry::Square;

pub fn shift(content: &Content, dungeon: &Dungeon, room: &Room, what: &str, to: &str) -> Changed {
    let item = contents::pick(content, dungeon, room, what)?;
    let mut bench = Bench::new(Setting::of(content, dungeon), dungeon, room);
    let (name, to, story) = (item.name.as_str(), bench.square(to)?, dungeon.story());
    let monster = |id: Id| room.monsters.iter().position(|monster| monster.id == id);
    let piece_on = |at: Option<Square>| {
        room.furniture.iter().position(|piece| Some(piece.at) == at && !piece.is_between_squares())
    };
    let thing = |serial: Id| story.things.iter().find(|thing| thing.serial == serial).and_then(|thing| thing.at);
    let moved = match &item.target {
        Target::Monsters(ids) if ids.len() == 1 => monster(ids[0]).map(|nth| shift_monster(&mut bench, nth, name, to)),
        Target::Pieces(places) if places.len() == 1 => Some(shift_piece(&mut bench, places[0], to)),
        Target::Trap(id) => {
            room.traps.iter().position(|trap| trap.id == *id).map(|nth| shift_trap(&mut bench, nth, to))
        }
        Target::Person(serial) => story.people.iter().find(|who| who.serial == *serial).and_then(|who| {
            let standing = room.monsters.iter().position(|monster| monster.person.as_ref() == Some(&who.id));
            standing
                .map(|nth| shift_monster(&mut bench, nth, name, to))
                .or_else(|| Some(shift_mark(&mut bench, who.at?, name, to)))
        }),
        Target::Thing(_) | Target::Oddity => {
            let at = if let Target::Thing(serial) = item.target {
                thing(serial)
            } else {
                room.oddity.as_ref().and_then(|oddity| oddity.at)
            };
            piece_on(at)
                .map(|nth| shift_piece(&mut bench, nth, to))
                .or_else(|| Some(shift_mark(&mut bench, at?, name, to)))
        }
        _ => None,
    };
    moved.ok_or_else(|| {
        BadEdit(format!(
            "{name} has no one square in this room to move from. Move one creature, trap or piece at a time."
        ))
    })??;
    let report = format!("Moved {name} to {}.", bench.name_of(to));
    Ok(bench.finish(report))
}

fn shift_monster(bench: &mut Bench, nth: usize, name: &str, to: Square) -> Changed<()> {
    let mut monster = bench.room.monsters.remove(nth);
    let side = bench.setting.content.space_of(&bench.dungeon, &monster).w;
    monster.at = bench.standing_place(name, side, Some(to), None)?;
    bench.room.monsters.insert(nth, monster);
    Ok(())
}

fn shift_trap(bench: &mut Bench, nth: usize, to: Square) -> Changed<()> {
    let mut trap = bench.room.traps.remove(nth);
    trap.at = bench.trap_place(&trap.name, trap.mount, Some(to))?;
    bench.room.traps.insert(nth, trap);
    Ok(())
}

/// Its trap goes with it, and so does whatever it stands for.
fn shift_piece(bench: &mut Bench, nth: usize, to: Square) -> Changed<()> {
    let old = bench.room.furniture.remove(nth);
    let new = bench.space(|room| furnish::put_on(room, &old, to));
    let new = new.ok_or_else(|| bench.no_space(&old.name, old.size.w.max(old.size.h), Some(to)))?;
    bench.room.furniture.insert(nth, new);
    let is_borne = |at: Square| !old.flat && old.rect().contains(at);
    bench
        .room
        .traps
        .iter_mut()
        .filter(|trap| trap.mount == Mount::Object && is_borne(trap.at))
        .for_each(|trap| trap.at = to);
    if old.is_between_squares() || !move_marks(bench, old.at, to, false) {
        bench.describe_again(&old);
    }
    Ok(())
}

fn shift_mark(bench: &mut Bench, from: Square, name: &str, to: Square) -> Changed<()> {
    let to = bench.standing_place(name, 1, Some(to), None)?;
    move_marks(bench, from, to, true);
    Ok(())
}

/// Says whether a thing or an oddity, or if `with_people` a person, was there.
fn move_marks(bench: &mut Bench, from: Square, to: Square, with_people: bool) -> bool {
    let here = bench.room.number;
    let mut marks = Vec::from_iter(
        bench.room.oddity.iter_mut().filter(|oddity| with_people || !oddity.person).map(|oddity| &mut oddity.at),
    );
    if let Some(story) = &mut bench.dungeon.story {
        marks.extend(story.things.iter_mut().filter(|thing| thing.room == here).map(|thing| &mut thing.at));
        marks.extend(story.people.iter_mut().filter(|who| with_people && who.room == here).map(|who| &mut who.at));
    }
    marks.retain(|at| **at == Some(from));
    marks.iter_mut().for_each(|at| **at = Some(to));
    !marks.is_empty()
}
