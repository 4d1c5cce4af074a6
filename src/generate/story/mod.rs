//! Fits a written story onto a dungeon's rooms, and decides what every other room will hold.

mod casting;
mod clue_rooms;
mod placeholders;
mod places;
mod puzzles;
pub mod roles;
mod script;
mod staging;

use self::casting::Casting;
use self::places::Places;
use self::roles::{Role, Roles};
use super::context::GeneratorContext;
use super::doors::Reachability;
use crate::model::dungeon::{Dungeon, Person, RoomNumber};

/// Gives the dungeon its story, and stands the story's people, things and puzzles in their rooms.
///
/// Returns each room's role, which says whether it gets a fight, traps, an oddity or treasure, in
/// the order in which the rooms should be stocked. `reachabilities` has an entry for each floor.
pub fn tell<'a>(
    context: GeneratorContext<'a>,
    dungeon: &mut Dungeon,
    reachabilities: &[Reachability],
) -> Vec<(RoomNumber, Role<'a>)> {
    let template = context
        .story_template
        .expect("a recipe names one of its faction's plots");
    let rng = &mut context.rng("story", 0);
    let mut places = Places::new(context, dungeon, reachabilities);
    let mut roles = Roles::new(context, &places);

    let mut casting = Casting::new(
        context,
        template,
        dungeon,
        reachabilities,
        &mut places,
        &mut roles,
        rng,
    );
    for room in [dungeon.goal, casting.rooms[Person::PRIZE]] {
        roles.post_guards_around(room, dungeon, reachabilities, &mut places, rng);
    }
    for floor_index in 0..dungeon.floors.len() {
        roles.deal_fights(floor_index, &mut places, rng);
    }
    // Clues come after fights, because a clue that is overheard needs creatures to speak it.
    casting.clues = clue_rooms::choose(template, &casting, &mut places, &mut roles, rng);

    script::write_story(context, template, &casting, &roles, dungeon, rng);
    staging::place_story_in_rooms(context, template, dungeon);
    puzzles::add_puzzles(context, dungeon, &mut places, rng);

    for floor_index in 0..dungeon.floors.len() {
        roles.deal_traps(floor_index, &mut places, rng);
        roles.deal_oddities(floor_index, &mut places, rng);
    }
    roles.deal_traces(&template.traces, &mut places, rng);
    roles.in_stocking_order()
}
