//! Casts a faction's story onto whatever rooms there are.

mod casting;
mod places;
mod puzzles;
pub mod roles;
mod script;
mod staging;

use self::casting::Casting;
use self::places::Places;
use self::roles::{FULL, Role, Roles};
pub use self::script::name_rooms_in_clues;
use super::context::GeneratorContext;
use super::doors::Reachability;
use crate::model::dungeon::{Dungeon, RoomNumber};

/// Gives the dungeon its story, stands the story's people and things in their rooms, and deals every room a role.
pub fn tell<'a>(
    context: GeneratorContext<'a>,
    dungeon: &mut Dungeon,
    reachabilities: &[Reachability],
) -> Vec<(RoomNumber, Role<'a>)> {
    let story_template = context
        .story_template
        .expect("a recipe names one of its faction's plots");
    let (mut places, rng) = (
        Places::new(context, dungeon, reachabilities),
        &mut context.rng("story", 0),
    );
    let mut roles = Roles::new(context, &places);

    let mut casting = Casting::new(
        context,
        story_template,
        dungeon,
        reachabilities,
        &mut places,
        &mut roles,
        rng,
    );
    for guarded in [dungeon.goal, casting.rooms["prize"]] {
        roles.guard(guarded, dungeon, reachabilities, &mut places, rng);
    }
    for floor in 0..reachabilities.len() {
        roles.deal_fights(floor, &mut places, rng);
    }
    casting.scatter_clues(story_template, &mut places, &mut roles, rng);
    script::write(context, story_template, &casting, &roles, dungeon, rng);
    staging::stage(context, story_template, dungeon);
    puzzles::set(context, dungeon, &mut places, rng);
    for floor in 0..reachabilities.len() {
        roles.deal_traps_and_oddities(floor, &mut places, rng);
    }
    for trace in &story_template.traces {
        if let Some(room) = places.take(rng, 1, |place| {
            u32::from(
                place.is_early
                    && place.load < FULL
                    && roles.all[usize::from(place.number) - 1].trace.is_none(),
            )
        }) {
            roles.of(room).trace = Some(trace);
        }
    }
    roles.in_stocking_order()
}
