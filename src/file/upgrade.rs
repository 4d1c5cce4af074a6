//! Converts what releases 0.1 and 0.2 stored, so that all other code sees one shape.
//!
//! Those releases kept only words, and 0.1 had inhabitants in place of a story. A file is converted
//! as it is read, and a database once, when it is opened.

use super::{figures, rules};
use crate::content::Content;
use crate::model::dungeon::{
    Dungeon, Edit, Fact, Id, Inhabitants, Person, Room, RoomNumber, Side, Story, Text, TextField,
};
use crate::model::english::names::NameFinder;
use crate::model::run::{Event, Run};
use crate::util::text::pattern;

/// Gives a whole dungeon the data that its words stand for.
pub fn convert_dungeon(content: &Content, dungeon: &mut Dungeon) {
    let last_generated_id = last_generated_id(dungeon);
    for room in dungeon.rooms_mut() {
        mark_what_the_gm_added(room, last_generated_id);
    }
    add_story_if_missing(dungeon);
    figures::read_in_dungeon(content, dungeon);

    let finder = NameFinder::new(dungeon.story(), dungeon);
    // The rooms are set aside, since not all of their texts are to be linked.
    let floors = std::mem::take(&mut dungeon.floors);
    link_head(&finder, dungeon);
    dungeon.floors = floors;
    for room in dungeon.rooms_mut() {
        link_room(&finder, room);
    }
}

/// Returns the highest id that release 0.2's generator gave out, if the dungeon shows it. The story's
/// clues got their ids last.
fn last_generated_id(dungeon: &Dungeon) -> Option<Id> {
    dungeon.story().clues.iter().map(|clue| clue.serial).max()
}

/// Marks the treasure and the monsters that a GM added under release 0.2, which did not record that, so
/// that a restock keeps them.
///
/// In a room that was never restocked, they are those with an id that the generator did not give. In
/// any room, the generator gives all treasure a hiding place, where `/add` gives none or a square.
fn mark_what_the_gm_added(room: &mut Room, last_generated_id: Option<Id>) {
    let was_restocked = room.restocks > 0;
    let is_newer = |id: Id| !was_restocked && last_generated_id.is_some_and(|last| id > last);
    for treasure in room
        .treasure
        .iter_mut()
        .filter(|treasure| treasure.is_loot())
    {
        let is_unhidden = pattern!(r"^(at [A-Z]+\d+)?$").is_match(&treasure.place);
        treasure.is_added |= is_unhidden || is_newer(treasure.id);
    }
    for monster in &mut room.monsters {
        monster.is_added |= is_newer(monster.id);
    }
}

/// Converts a stored undo as [`convert_dungeon`] has converted `dungeon`.
///
/// An undo is refused unless it finds things as it left them, so both must change alike.
pub fn convert_undo(content: &Content, dungeon: &Dungeon, undo: &mut Edit) {
    let finder = NameFinder::new(dungeon.story(), dungeon);
    match undo {
        Edit::Rename(name) => *name = finder.link(name),
        Edit::Reword(_, rewording) => {
            let wordings = [&mut rewording.name, &mut rewording.description];
            for wording in wordings.into_iter().flatten() {
                if wording.is_pinned {
                    wording.text = finder.link(&wording.text);
                }
            }
            if let Some(notes) = &mut rewording.notes {
                *notes = finder.link(notes);
            }
        }
        Edit::Restock(room) => convert_room(content, dungeon, &finder, room),
        Edit::Revise(revision) => {
            for version in revision.versions_mut() {
                // A rename has other names before it than after it.
                let mut finder_at_the_time = None;
                if let Some(head) = version.head {
                    finder_at_the_time = Some(convert_head(content, dungeon, head));
                }
                let finder = finder_at_the_time.as_ref().unwrap_or(&finder);
                for plan in version.plans {
                    rules::add_missing_data_to_plan(content, plan);
                }
                for (room, notes) in version.rooms {
                    convert_room(content, dungeon, finder, room);
                    *notes = finder.link(notes);
                }
            }
        }
    }
}

/// Returns the event that puts the party in the last room that it has seen, if it is in none.
/// Release 0.1 did not record where a party was.
pub fn missing_party_position(run: &Run) -> Option<Event> {
    if run.party.is_some() {
        return None;
    }
    run.seen_rooms().last().map(Event::Moved)
}

/// Makes a story of a dungeon's inhabitants, if it has only those.
pub fn add_story_if_missing(dungeon: &mut Dungeon) {
    let Some(inhabitants) = &dungeon.inhabitants else {
        return;
    };
    if dungeon.story.is_some() || inhabitants.leader.is_empty() {
        return;
    }
    let mut held_rooms = Vec::new();
    for room in dungeon.rooms() {
        if room.monsters.iter().any(|monster| !monster.stray) {
            held_rooms.push(room.number);
        }
    }
    let serial = dungeon.last_id.advance();
    dungeon.story = Some(story_of(inhabitants, dungeon.goal, serial, held_rooms));
    for room in dungeon.rooms_mut() {
        tie_leader_to_story(room);
    }
}

fn story_of(
    inhabitants: &Inhabitants,
    leaders_room: RoomNumber,
    leaders_serial: Id,
    held_rooms: Vec<RoomNumber>,
) -> Story {
    let Inhabitants {
        faction,
        band,
        leader,
        title,
        want,
        weakness,
    } = inhabitants;
    let band = band.capitalised();
    let mut story = Story::default();
    story.people.push(Person {
        id: Person::LEADER.into(),
        serial: leaders_serial,
        name: leader.to_string(),
        short_name: leader.to_string(),
        room: leaders_room,
        role: Text::from(title.as_str()),
        wants: want.clone(),
        ..Person::default()
    });
    if !weakness.is_empty() {
        story.facts.push(Fact {
            teaches: None,
            id: Fact::WEAKNESS.into(),
            kind: Fact::WEAKNESS.into(),
            text: format!("{} {weakness}.", leader.capitalised()).into(),
            rule: Text::default(),
        });
    }
    if !band.is_empty() {
        story.truth = format!("{band} ({faction}) live here, under {leader}.").into();
        story.sides.push(Side {
            look: None,
            name: band,
            rooms: held_rooms,
        });
    }
    story
}

/// Says which of the story's people a room's leader is, where nothing does.
fn tie_leader_to_story(room: &mut Room) {
    for monster in room.monsters.iter_mut().filter(|monster| monster.leader) {
        monster.person.get_or_insert_with(|| Person::LEADER.into());
    }
}

/// Converts an undo's copy of a dungeon without its floors, and returns a finder of its names.
fn convert_head(content: &Content, dungeon: &Dungeon, head: &mut Dungeon) -> NameFinder {
    let story = dungeon.story();
    if head.story.is_none()
        && let Some(inhabitants) = &head.inhabitants
        && let Some(leader) = story.person(Person::LEADER)
    {
        let held_rooms = story.sides.first().map(|side| side.rooms.clone());
        let held_rooms = held_rooms.unwrap_or_default();
        head.story = Some(story_of(
            inhabitants,
            leader.room,
            leader.serial,
            held_rooms,
        ));
    }
    figures::read_in_dungeon(content, head);
    let finder = NameFinder::new(head.story(), dungeon);
    link_head(&finder, head);
    finder
}

/// Converts an undo's copy of a room.
fn convert_room(content: &Content, dungeon: &Dungeon, finder: &NameFinder, room: &mut Room) {
    if dungeon.story().person(Person::LEADER).is_some() {
        tie_leader_to_story(room);
    }
    mark_what_the_gm_added(room, last_generated_id(dungeon));
    figures::read_in_room(content, dungeon.options.party(), room);
    // An undo does not store which texts the GM wrote.
    if let Some(present) = dungeon.room(room.number) {
        room.pins = present.pins;
    }
    link_room(finder, room);
}

fn link_head(finder: &NameFinder, head: &mut Dungeon) {
    for TextField { text, .. } in head.texts_mut() {
        *text = finder.link(text);
    }
}

/// Links a room's texts to what they name. The generator names nobody in a room's name or its
/// read-aloud text, so those are linked only if the GM wrote them.
fn link_room(finder: &NameFinder, room: &mut Room) {
    let pins = room.pins;
    for TextField { field, text } in room.texts_mut() {
        let may_name_somebody = match field {
            TextField::ROOM_NAME => pins.name,
            TextField::ROOM_DESCRIPTION => pins.description,
            _ => true,
        };
        if may_name_somebody {
            *text = finder.link(text);
        }
    }
}
