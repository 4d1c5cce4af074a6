//! Options and a seed in, a dungeon out: no clock, files, database or Discord.
//!
//! layout → room functions → doors and keys → the story, cast onto the rooms → roles by quota → each room's
//! furniture, monsters, traps, treasure and words.

mod census;
mod choice;
mod dice;
mod doors;
mod fights;
mod functions;
mod furnish;
mod graph;
mod layout;
mod oddities;
mod places;
mod refit;
mod request;
mod restock;
mod roles;
mod setting;
#[cfg(test)]
pub mod soundness;
mod stock;
mod story;
#[cfg(test)]
mod sweep;
#[cfg(test)]
mod tests;
mod track;
mod traps;
mod treasure;
mod usage;
mod wandering;
mod words;

pub use self::choice::ANY;
pub use self::request::{BadRequest, Recipe, Request, checked_name, within};
pub use self::restock::restock;
use self::setting::Setting;
use crate::content::Content;
use crate::dungeon::{Dungeon, FORMAT};

/// Goes up whenever a seed would give another dungeon.
pub const VERSION: u32 = 2;

pub fn generate(content: &Content, recipe: &Recipe) -> Dungeon {
    let Recipe { seed, options, .. } = recipe;
    let setting = Setting::new(content, &content.factions[&options.faction], options, seed);
    let (floors, ends): (Vec<_>, Vec<_>) = layout::floors(setting).into_iter().unzip();
    let mut dungeon = Dungeon {
        format: FORMAT,
        generator: VERSION,
        name: recipe.name.clone().unwrap_or_else(|| words::title(setting.theme, &mut setting.dice("title", 0))),
        seed: seed.clone(),
        options: options.clone(),
        goal: ends[ends.len() - 1],
        floors,
        ..Dungeon::default()
    };

    functions::assign(setting, &mut dungeon, &mut setting.dice("functions", 0));
    let mut accesses = Vec::new();
    for (index, end) in ends.into_iter().enumerate() {
        track::lay(setting, &mut dungeon.floors[index], end);
        accesses.push(doors::hang(setting, &mut dungeon.floors[index], end, &mut setting.dice("doors", index)));

        traps::set_in_passages(setting, &mut dungeon.floors[index], &mut setting.dice("passage traps", index));
    }

    let roles = story::tell(setting, &mut dungeon, &accesses);
    (0..accesses.len()).for_each(|floor| refit::refit(setting, &mut dungeon, floor));
    words::name_rooms(setting, &mut dungeon);
    story::name_rooms_in_clues(&mut dungeon);
    dungeon.wandering = wandering::table(setting, &dungeon);
    let mut stocker = stock::Stocker::new(setting);
    for (number, role) in roles {
        let room = stocker.stock(&dungeon, dungeon.room(number).expect("roles are dealt to rooms"), &role);
        *dungeon.room_mut(number).expect("roles are dealt to rooms") = room;
    }
    dungeon.assign_ids();
    dungeon
}
