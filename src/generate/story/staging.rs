//! Gives each of a story's people and things a square in its room.
//!
//! This happens before the rooms are furnished, so stocking and restocking both work round them.

use std::collections::BTreeSet;

use super::casting::Casting;
use crate::content::StoryTemplate;
use crate::generate::context::GeneratorContext;
use crate::generate::furnish::{self, Furnisher};
use crate::generate::stock::encounters;
use crate::model::dungeon::{Dungeon, Monster, Person, Room, RoomNumber, Story, Thing};

/// A piece of furniture that a clue needs, such as the desk on which a letter lies.
struct ClueFurniture<'a> {
    room: RoomNumber,
    kind: &'a str,
}

/// Stands the story's people and things on squares of the rooms chosen for them, and adds the
/// furniture that its things and clues need.
pub fn place_story_in_rooms(
    context: GeneratorContext,
    template: &StoryTemplate,
    casting: &Casting,
    dungeon: &mut Dungeon,
) {
    let mut story = dungeon.story().clone();

    let mut numbers = BTreeSet::new();
    numbers.extend(story.people.iter().map(|person| person.room));
    numbers.extend(story.things.iter().map(|thing| thing.room));
    numbers.extend(furniture_for_clues(casting).iter().map(|piece| piece.room));

    for number in numbers {
        let room = dungeon.room(number).expect("the story's rooms exist");
        let (mut staged, monsters) = in_room(context, dungeon, room, |furnisher| {
            place_story_in_room(context, template, &mut story, casting, number, furnisher)
        });
        staged.monsters = monsters;
        *dungeon.room_mut(number).expect("the story's rooms exist") = staged;
    }
    dungeon.story = Some(story);
}

/// Gives a square to each person and thing that has none, from those that were being kept for its room's
/// signature furniture. A room that is so cramped goes without that furniture instead.
pub fn squeeze_in_the_rest(context: GeneratorContext, dungeon: &mut Dungeon) {
    let free_square = |dungeon: &Dungeon, number: RoomNumber| {
        let room = dungeon.room(number)?;
        furnish::stand_aside(&mut Furnisher::for_room(context, dungeon, room))
    };
    for index in 0..dungeon.story().people.len() {
        let person = &dungeon.story().people[index];
        let is_fighting = dungeon
            .rooms()
            .flat_map(|room| &room.monsters)
            .any(|monster| monster.person.as_ref() == Some(&person.id));
        if person.at.is_none() && !is_fighting {
            let at = free_square(dungeon, person.room);
            dungeon.story.get_or_insert_default().people[index].at = at;
        }
    }
    for index in 0..dungeon.story().things.len() {
        let thing = &dungeon.story().things[index];
        if thing.at.is_none() {
            let at = free_square(dungeon, thing.room);
            dungeon.story.get_or_insert_default().things[index].at = at;
        }
    }
}

/// Lets `add` place things in a room that has not been furnished yet, while keeping space free for
/// the room's signature furniture, such as a throne room's throne.
///
/// Returns a copy of the room with the furniture that `add` placed, and whatever `add` returned.
pub fn in_room<T>(
    context: GeneratorContext,
    dungeon: &Dungeon,
    room: &Room,
    add: impl FnOnce(&mut Furnisher) -> T,
) -> (Room, T) {
    let function = context
        .theme
        .furnishing_of(room)
        .expect("rooms have their theme's functions");
    let furnisher = Furnisher::for_room(context, dungeon, room);

    let (added_furniture, outcome) = furnish::build_in(furnisher, function, add);
    let mut staged = room.clone();
    staged.furniture.extend(added_furniture);
    (staged, outcome)
}

/// Lists the furniture that the story's clues need, and the room for each piece.
fn furniture_for_clues<'a>(casting: &Casting<'a>) -> Vec<ClueFurniture<'a>> {
    let mut furniture = Vec::new();
    for clue in casting.facts.iter().flat_map(|fact| &fact.clues) {
        if let Some(kind) = &clue.template.piece {
            let room = clue.room;
            furniture.push(ClueFurniture { room, kind });
        }
    }
    furniture
}

/// Finds squares for the story's people, things and clue furniture in one room. Returns the people
/// who will fight, as monsters for that room. They are placed first, to get the best squares.
fn place_story_in_room(
    context: GeneratorContext,
    template: &StoryTemplate,
    story: &mut Story,
    casting: &Casting,
    room: RoomNumber,
    furnisher: &mut Furnisher,
) -> Vec<Monster> {
    let mut monsters = Vec::new();
    let mut bystanders = Vec::new();
    for person in story.people.iter_mut().filter(|person| person.room == room) {
        if !will_fight(context, casting, person) {
            bystanders.push(person);
        } else if let Some(monster) = place_fighter(context, person, furnisher) {
            monsters.push(monster);
        }
    }
    for thing in story.things.iter_mut().filter(|thing| thing.room == room) {
        place_thing(template, thing, furnisher);
    }
    for piece in furniture_for_clues(casting)
        .iter()
        .filter(|piece| piece.room == room)
    {
        furnish::find_or_add_feature(furnisher, piece.kind);
    }
    for person in bystanders {
        // A set piece's words put whoever it holds in the bed, at the pit or the like.
        person.at = if template.set_piece_holding(&person.id).is_some() {
            furnish::stand_at_head(furnisher, 1)
        } else {
            furnish::stand_aside(furnisher)
        };
    }
    monsters
}

/// Returns whether one of the story's people takes part in their room's fight.
///
/// The leader always does. Anyone else does only if the fight is with their own followers, and if they
/// would not overwhelm the party.
fn will_fight(context: GeneratorContext, casting: &Casting, person: &Person) -> bool {
    if person.id == Person::LEADER {
        return true;
    }
    let xp = match &person.stat_block {
        Some(stat_block) => encounters::xp(context.content, stat_block),
        None => 0,
    };
    let budget = context.party().budget(context.options.difficulty);
    let is_lieutenant = casting.lieutenants.contains(&person.room) && !person.yields.is_empty();
    (is_lieutenant || casting.fighters.contains(person.id.as_str())) && xp <= budget
}

/// Stands a hostile person at the head of their room, and returns them as a monster.
///
/// Returns `None` if they have no stat block, or if there is no space for a creature of their size,
/// in which case they are stood to one side as an onlooker.
fn place_fighter(
    context: GeneratorContext,
    person: &mut Person,
    furnisher: &mut Furnisher,
) -> Option<Monster> {
    let stat_block = person.stat_block.as_ref()?;
    let is_leader = person.id == Person::LEADER;
    let width = i32::from(context.content.bestiary[stat_block].space);
    let square = if is_leader {
        Some(furnish::enthrone(furnisher, width))
    } else {
        furnish::stand_at_head(furnisher, width)
    };
    let Some(square) = square else {
        person.at = furnish::stand_aside(furnisher);
        return None;
    };
    Some(Monster {
        leader: is_leader,
        person: Some(person.id.clone()),
        ..Monster::new(stat_block, square)
    })
}

/// Gives one of the story's things a square: on its own piece of furniture if it has one that fits,
/// and otherwise at the side of the room.
fn place_thing(template: &StoryTemplate, thing: &mut Thing, furnisher: &mut Furnisher) {
    let on_furniture = match &template.things[&thing.id].piece {
        Some(kind) => furnish::find_or_add_feature(furnisher, kind),
        None => furnish::centrepiece_square(furnisher),
    };
    thing.at = on_furniture.or_else(|| furnish::stand_aside(furnisher));
}
