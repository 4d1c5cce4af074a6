//! Stands a story's people and things in their rooms, leaving space for each room's signature furniture.
//! Stocking and restocking then work round them.

use itertools::Itertools;

use crate::content::StoryTemplate;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::furnish::{self, Furnisher};
use crate::generate::stock::encounters;
use crate::model::dungeon::{Dungeon, Monster, Person, Room, RoomNumber};

/// Lets `act` add to a room, and keeps the pieces that it added.
pub fn in_room<T>(
    context: GeneratorContext,
    dungeon: &Dungeon,
    room: &Room,
    act: impl FnOnce(&mut Furnisher) -> T,
) -> (Room, T) {
    let floor = &dungeon.floors[dungeon
        .locate(room.number)
        .expect("it is one of its rooms")
        .0];
    let rng = StageRng::new(context.seed, "furniture", room.number.into(), room.restocks);
    let function = context
        .theme
        .function(&room.function)
        .expect("rooms have their theme's functions");
    let (pieces, outcome) = furnish::build_in(
        Furnisher::new(context.content, dungeon, floor, room, rng),
        function,
        act,
    );
    let mut staged = room.clone();
    staged.furniture.extend(pieces);
    (staged, outcome)
}

pub fn stage(context: GeneratorContext, story_template: &StoryTemplate, dungeon: &mut Dungeon) {
    let mut story = dungeon.story().clone();
    let clues = story_template
        .facts
        .iter()
        .flat_map(|fact| &fact.clues)
        .zip(&story.clues);
    let pieces: Vec<(RoomNumber, &String)> = clues
        .filter_map(|(told, clue)| Some((clue.room, told.piece.as_ref()?)))
        .collect();
    let rooms = story
        .people
        .iter()
        .map(|person| person.room)
        .chain(story.things.iter().map(|thing| thing.room));
    for number in rooms
        .chain(pieces.iter().map(|&(room, _)| room))
        .sorted()
        .dedup()
    {
        let is_held = story.side_in(number).is_some();
        let (mut room, monsters) = in_room(
            context,
            dungeon,
            dungeon.room(number).expect("stories are cast onto rooms"),
            |furnisher| {
                let here = story
                    .people
                    .iter_mut()
                    .filter(|person| person.room == number);
                let (heads, others): (Vec<_>, Vec<_>) =
                    here.partition(|person| is_held && is_hostile(context, person));
                let monsters: Vec<Monster> = heads
                    .into_iter()
                    .filter_map(|person| stand(context, furnisher, person))
                    .collect();
                for thing in story.things.iter_mut().filter(|thing| thing.room == number) {
                    let piece = story_template.things[&thing.id]
                        .piece
                        .as_ref()
                        .and_then(|piece| furnish::add_feature(furnisher, piece));
                    thing.at = piece.or_else(|| furnish::stand_aside(furnisher));
                }
                for (_, piece) in pieces.iter().filter(|&&(room, _)| room == number) {
                    furnish::add_feature(furnisher, piece);
                }
                others
                    .into_iter()
                    .for_each(|person| person.at = furnish::stand_aside(furnisher));
                monsters
            },
        );
        room.monsters = monsters;
        *dungeon
            .room_mut(number)
            .expect("stories are cast onto rooms") = room;
    }
    dungeon.story = Some(story);
}

/// A rival who would overwhelm the party looks on, and leaves the fighting to followers.
fn is_hostile(context: GeneratorContext, person: &Person) -> bool {
    let xp = person
        .stat_block
        .as_ref()
        .map_or(0, |name| encounters::xp(context.content, name));
    person.id == Person::LEADER
        || !person.yields.is_empty() && xp <= context.party().budget(context.options.difficulty)
}

fn stand(
    context: GeneratorContext,
    furnisher: &mut Furnisher,
    person: &mut Person,
) -> Option<Monster> {
    let (name, leader) = (person.stat_block.as_ref()?, person.id == Person::LEADER);
    let side = i32::from(context.content.bestiary[name].space);
    let at = if leader {
        Some(furnish::enthrone(furnisher, side))
    } else {
        furnish::stand_at_head(furnisher, side)
    };
    if at.is_none() {
        person.at = furnish::stand_aside(furnisher);
    }
    Some(Monster {
        leader,
        person: Some(person.id.clone()),
        ..Monster::new(name, at?)
    })
}
