//! Fits a written story onto a dungeon's rooms, and decides what every other room will hold.

mod casting;
mod clue_rooms;
mod contradictions;
mod courses;
mod fitness;
mod paths;
mod placeholders;
mod places;
mod puzzles;
mod referee;
pub mod roles;
mod script;
mod sides;
mod staging;

use self::casting::{Caster, Casting};
pub use self::fitness::suits_shape;
use self::paths::Paths;
#[cfg(test)]
pub use self::paths::steps_along;
use self::places::Places;
use self::roles::{Role, Roles};
pub use self::script::can_be_overheard;
use super::context::GeneratorContext;
use super::doors::Reachability;
use crate::content::{Content, StoryTemplate};
use crate::model::dungeon::{ClueKind, Dungeon, RoomNumber};

/// A story is cast up to this many times, in search of a casting with no contradiction.
const MOST_CASTINGS: usize = 4;

/// One casting of a story, on a copy of the dungeon.
struct Rehearsal<'a> {
    dungeon: Dungeon,
    places: Places,
    roles: Roles<'a>,
    contradictions: usize,
}

/// Gives the dungeon its story, and stands the story's people, things and puzzles in their rooms.
///
/// Returns each room's role, which says whether it gets a fight, traps, an oddity or treasure, in
/// the order in which the rooms should be stocked. `reachabilities` has an entry for each floor.
pub fn tell<'a>(
    context: GeneratorContext<'a>,
    dungeon: &mut Dungeon,
    reachabilities: &[Reachability],
) -> Vec<(RoomNumber, Role<'a>)> {
    let template = context.story_template.expect("a recipe names a story");
    let mut best = rehearse(context, template, dungeon, reachabilities, 0);
    for attempt in 1..MOST_CASTINGS {
        if best.contradictions == 0 {
            break;
        }
        let other = rehearse(context, template, dungeon, reachabilities, attempt);
        if other.contradictions < best.contradictions {
            best = other;
        }
    }
    *dungeon = best.dungeon;
    staging::squeeze_in_the_rest(context, dungeon);
    clear_passages_in_use(dungeon);
    let places = &mut best.places;
    let mut roles = best.roles;

    let rng = &mut context.rng("extras", 0);
    puzzles::add_puzzles(context, dungeon, places, rng);
    for floor_index in 0..dungeon.floors.len() {
        roles.deal_traps(floor_index, places, rng);
        roles.deal_oddities(floor_index, places, rng);
    }
    roles.deal_traces(&template.traces, places, rng);
    roles.in_stocking_order()
}

/// Gives the leader's side each room that was meant for strays, but got the leader's followers because no
/// strays would fit in it.
pub fn enlist_stand_ins(dungeon: &mut Dungeon) {
    let mut unclaimed = Vec::new();
    for room in dungeon.rooms() {
        let has_followers = room.monsters.iter().any(|monster| !monster.stray);
        if has_followers && dungeon.story().side_in(room.number).is_none() {
            unclaimed.push(room.number);
        }
    }
    let story = dungeon.story.as_mut();
    if let Some(side) = story.and_then(|story| story.sides.first_mut()) {
        side.rooms.extend(unclaimed);
        side.rooms.sort_unstable();
    }
}

/// Takes out each clue that was to be overheard in a room which has since been stocked with fewer than two
/// creatures whom the party could understand. No fact depends on such a clue.
pub fn drop_unspoken_clues(content: &Content, dungeon: &mut Dungeon) {
    let mut talkative_rooms = Vec::new();
    for room in dungeon.rooms() {
        let monsters = room.monsters.iter();
        let speakers = monsters.filter(|monster| can_be_overheard(content, &monster.stat_block));
        if speakers.count() >= 2 {
            talkative_rooms.push(room.number);
        }
    }
    if let Some(story) = &mut dungeon.story {
        story.clues.retain(|clue| {
            clue.medium != ClueKind::Overheard || talkative_rooms.contains(&clue.room)
        });
    }
}

/// Takes the traps out of the passages of a race's long way, which is said to be safe, and of a round,
/// whose walker would have sprung them.
fn clear_passages_in_use(dungeon: &mut Dungeon) {
    let story = dungeon.story();
    let way = match (&story.race, story.timetable()) {
        (Some(race), _) => race.long_way.clone(),
        (None, Some(timetable)) => {
            let round = timetable.rooms.iter();
            round.chain(timetable.rooms.first()).copied().collect()
        }
        (None, None) => return,
    };
    for floor in &mut dungeon.floors {
        for passage in &mut floor.passages {
            let mut steps = way.windows(2);
            if steps.any(|step| step.iter().all(|room| passage.rooms.contains(room))) {
                passage.traps.clear();
            }
        }
    }
}

/// Casts, writes and stages a story on a copy of the `bare` dungeon. Each `attempt` draws other rooms.
fn rehearse<'a>(
    context: GeneratorContext<'a>,
    template: &'a StoryTemplate,
    bare: &Dungeon,
    reachabilities: &[Reachability],
    attempt: usize,
) -> Rehearsal<'a> {
    let rng = &mut context.rng("story", attempt);
    let mut places = Places::new(context, bare, reachabilities);
    let mut roles = Roles::new(context, &places);
    let caster = Caster {
        context,
        template,
        dungeon: bare,
        reachabilities,
        paths: &Paths::new(bare, reachabilities),
        places: &mut places,
        roles: &mut roles,
        rng,
        casting: Casting::default(),
    };
    let casting = caster.cast();

    let mut dungeon = bare.clone();
    let placeholders = script::write_story(context, template, &casting, &roles, &mut dungeon, rng);
    staging::place_story_in_rooms(context, template, &casting, &mut dungeon);
    puzzles::add_tests_of_rules(context, &casting, &placeholders, &mut dungeon, rng);
    Rehearsal {
        contradictions: contradictions::count(template, &casting, &places, &roles, &dungeon),
        dungeon,
        places,
        roles,
    }
}
