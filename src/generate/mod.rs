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

use self::context::Setting;
pub use self::options::choice::ANY;
pub use self::options::request::{BadRequest, Map, Recipe, Request, checked_name, within};
pub use self::options::wishes::factions_like;
use crate::content::Content;
use crate::model::dungeon::{Dungeon, FORMAT};

/// Goes up whenever a seed would give another dungeon.
pub const VERSION: u32 = 2;

pub fn generate(content: &Content, recipe: &Recipe) -> Dungeon {
    let Recipe { seed, options, .. } = recipe;
    let content = &content.without(&options.wishes.without);
    let setting = Setting::new(content, &content.factions[&options.faction], options, seed);
    let (floors, ends): (Vec<_>, Vec<_>) = recipe
        .map
        .as_ref()
        .map_or_else(|| layout::floors(setting), |map| vec![layout::adopt(setting, &map.bare)])
        .into_iter()
        .unzip();
    let mut dungeon = Dungeon {
        format: FORMAT,
        generator: VERSION,
        name: recipe.name.clone().unwrap_or_else(|| describe::title(setting.theme, &mut setting.dice("title", 0))),
        seed: seed.clone(),
        options: options.clone(),
        goal: ends[ends.len() - 1],
        story: recipe.map.as_ref().and_then(|map| map.bare.story.clone()),
        floors,
        ..Dungeon::default()
    };

    functions::assign(setting, &mut dungeon, &mut setting.dice("functions", 0));
    let mut accesses = Vec::new();
    for (index, end) in ends.into_iter().enumerate() {
        let (floor, dice) = (&mut dungeon.floors[index], &mut setting.dice("doors", index));
        if recipe.map.is_some() {
            accesses.push(doors::adopt(setting, floor, dice));
        } else {
            doors::track::lay(setting, floor, end);
            accesses.push(doors::hang(setting, floor, end, dice));
        }
        stock::traps::set_in_passages(setting, floor, &mut setting.dice("passage traps", index));
    }

    let roles = story::tell(setting, &mut dungeon, &accesses);
    (0..accesses.len()).for_each(|floor| functions::refit::refit(setting, &mut dungeon, floor));
    describe::name_rooms(setting, &mut dungeon);
    story::name_rooms_in_clues(&mut dungeon);
    dungeon.wandering = stock::wandering::table(setting, &dungeon);
    let mut stocker = stock::Stocker::new(setting);
    for (number, role) in roles {
        let room = stocker.stock(&dungeon, dungeon.room(number).expect("roles are dealt to rooms"), &role);
        *dungeon.room_mut(number).expect("roles are dealt to rooms") = room;
    }
    dungeon.assign_ids();
    content.lend_to(&mut dungeon);
    dungeon
}
