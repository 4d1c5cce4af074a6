//! Checks that a dungeon's story is complete, and that a party can find every part of it.

use std::collections::BTreeSet;

use super::floors::{SecretDoors, reachable_rooms};
use super::{Verdict, require};
use crate::model::dungeon::{Dungeon, RoomNumber};

/// A dungeon with this many rooms spreads each fact's clues over three of them, instead of two.
const ROOMS_FOR_WIDE_SPREAD: usize = 6;

/// Checks what the generator promises of every story, however small or large its dungeon is.
pub fn check_story(dungeon: &Dungeon) -> Verdict {
    let story = dungeon.story();
    let objective = story.find_objective().ok_or("an objective")?;
    let hook = dungeon.hook.to_lowercase();
    require(
        hook.contains(&objective.name.to_lowercase()),
        "the hook names the objective",
    )?;
    require(
        story.people.len() >= 3 && story.clock.len() >= 3 && story.endings.len() >= 2,
        "people, a clock and endings",
    )?;
    check_sides(dungeon)?;
    let has_weakness = story.weakness().is_some_and(|fact| !fact.rule.is_empty());
    require(
        has_weakness && story.facts.len() >= 2,
        "a weakness, among facts",
    )?;
    check_story_needs_no_secret_door(dungeon, objective.room)?;
    check_clues_are_spread(dungeon)?;
    check_each_person_stands_once(dungeon)?;
    check_story_placeholders_are_filled(dungeon)
}

/// Checks that the leader's side and the rival's both hold rooms, and that the leader's side has
/// monsters in at least one.
fn check_sides(dungeon: &Dungeon) -> Verdict {
    let sides = &dungeon.story().sides;
    require(
        sides.len() == 2 && sides.iter().all(|side| !side.rooms.is_empty()),
        "two sides",
    )?;
    let leaders_side = &sides[0];
    let has_monsters = leaders_side
        .rooms
        .iter()
        .filter_map(|&number| dungeon.room(number))
        .any(|room| !room.monsters.is_empty());
    require(has_monsters, "the leader's side is manned")
}

/// Checks that a party that finds no secret door can still reach the objective, and every person,
/// thing and clue of the story.
fn check_story_needs_no_secret_door(dungeon: &Dungeon, objective_room: RoomNumber) -> Verdict {
    let story = dungeon.story();
    let mut needed = BTreeSet::from([objective_room]);
    needed.extend(story.people.iter().map(|person| person.room));
    needed.extend(story.things.iter().map(|thing| thing.room));
    needed.extend(story.clues.iter().map(|clue| clue.room));

    let mut reachable = BTreeSet::new();
    for floor in &dungeon.floors {
        reachable.extend(reachable_rooms(floor, SecretDoors::Missed));
    }
    require(
        needed.is_subset(&reachable),
        "the story needs no secret door",
    )
}

/// Checks that the clues to each fact lie in several rooms, so that a party that skips one room can
/// still learn it.
fn check_clues_are_spread(dungeon: &Dungeon) -> Verdict {
    let story = dungeon.story();
    let fewest_rooms = if dungeon.room_count() >= ROOMS_FOR_WIDE_SPREAD {
        3
    } else {
        2
    };
    for fact in &story.facts {
        let clues = story.clues.iter().filter(|clue| clue.fact == fact.id);
        let rooms: BTreeSet<RoomNumber> = clues.map(|clue| clue.room).collect();
        require(rooms.len() >= fewest_rooms, "a fact's clues are spread")?;
    }
    Ok(())
}

/// Checks that each of the story's people is on the map exactly once: either among their room's
/// monsters, or on a square of their own.
fn check_each_person_stands_once(dungeon: &Dungeon) -> Verdict {
    for person in &dungeon.story().people {
        let is_among_monsters = dungeon.room(person.room).is_some_and(|room| {
            let mut monsters = room.monsters.iter();
            monsters.any(|monster| monster.person.as_ref() == Some(&person.id))
        });
        let has_own_square = person.at.is_some();
        require(
            is_among_monsters != has_own_square,
            "a person has one square",
        )?;
    }
    Ok(())
}

/// Checks that no `{placeholder}` is left anywhere in the story, the hook or the table of wandering
/// monsters. It searches their JSON, so that no field can be forgotten.
fn check_story_placeholders_are_filled(dungeon: &Dungeon) -> Verdict {
    let json = serde_json::json!([dungeon.story(), dungeon.hook, dungeon.wandering]).to_string();
    // JSON's own opening braces are followed by a quote or a closing brace, never by a letter.
    let has_placeholder = json
        .split('{')
        .any(|after_brace| after_brace.starts_with(char::is_alphanumeric));
    require(!has_placeholder, "the story's placeholders are filled")
}
