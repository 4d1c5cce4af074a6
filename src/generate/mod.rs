//! Options and a seed in, a dungeon out: no clock, files, database or Discord.
//!
//! layout → room functions → doors and keys → the story, cast onto the rooms → roles by quota → each room's
//! furniture, monsters, traps, treasure and words.

#[cfg(test)]
pub mod checks;
pub mod context;
pub mod describe;
mod doors;
pub mod functions;
pub mod furnish;
mod layout;
pub mod options;
pub mod stock;
pub mod story;
#[cfg(test)]
mod tests;

use self::context::GeneratorContext;
pub use self::options::choice::ANY;
pub use self::options::request::{BadRequest, DungeonRequest, Map, Recipe, checked_name, within};
pub use self::options::wishes::factions_like;
use crate::content::Content;
use crate::model::dungeon::{Dungeon, FORMAT};

/// Goes up whenever a seed would give another dungeon.
pub const VERSION: u32 = 2;

pub fn generate(content: &Content, recipe: &Recipe) -> Dungeon {
    let Recipe { seed, options, .. } = recipe;
    let content = &content.without(&options.wishes.without);
    let context =
        GeneratorContext::new(content, &content.factions[&options.faction], options, seed);
    let (floors, ends): (Vec<_>, Vec<_>) = recipe
        .map
        .as_ref()
        .map_or_else(
            || layout::floors(context),
            |map| vec![layout::adopt(context, &map.bare)],
        )
        .into_iter()
        .unzip();
    let mut dungeon = Dungeon {
        format: FORMAT,
        generator: VERSION,
        name: recipe
            .name
            .clone()
            .unwrap_or_else(|| describe::title(context.theme, &mut context.rng("title", 0)))
            .into(),
        seed: seed.clone(),
        options: options.clone(),
        goal: ends[ends.len() - 1],
        story: recipe.map.as_ref().and_then(|map| map.bare.story.clone()),
        floors,
        ..Dungeon::default()
    };

    functions::assign(context, &mut dungeon, &mut context.rng("functions", 0));
    let mut reachabilities = Vec::new();
    for (index, end) in ends.into_iter().enumerate() {
        let (floor, rng) = (&mut dungeon.floors[index], &mut context.rng("doors", index));
        if recipe.map.is_some() {
            reachabilities.push(doors::adopt(context, floor, rng));
        } else {
            doors::track::lay(context, floor, end);
            reachabilities.push(doors::hang(context, floor, end, rng));
        }
        stock::traps::set_in_passages(context, floor, &mut context.rng("passage traps", index));
    }

    let roles = story::tell(context, &mut dungeon, &reachabilities);
    (0..reachabilities.len())
        .for_each(|floor| functions::refit::refit(context, &mut dungeon, floor));
    describe::name_rooms(context, &mut dungeon);
    dungeon.update_names();
    dungeon.wandering = stock::wandering::table(context, &dungeon);
    let mut stocker = stock::Stocker::new(context);
    for (number, role) in roles {
        let room = stocker.stock(
            &dungeon,
            dungeon.room(number).expect("roles are dealt to rooms"),
            &role,
        );
        *dungeon.room_mut(number).expect("roles are dealt to rooms") = room;
    }
    dungeon.assign_ids();
    content.lend_to(&mut dungeon);
    dungeon
}
