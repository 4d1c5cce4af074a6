//! Options and a seed in, a dungeon out: no clock, files, database or Discord.
//!
//! faction and leader → layout → room functions → doors and keys → roles by quota → each room's
//! furniture, monsters, traps, treasure and words.

mod census;
mod dice;
mod doors;
mod fights;
mod functions;
mod furnish;
mod graph;
mod inhabitants;
mod layout;
mod oddities;
mod refit;
mod request;
mod restock;
mod roles;
mod setting;
#[cfg(test)]
pub mod soundness;
mod stock;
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

pub use self::request::{BadRequest, Recipe, Request, checked_name, within};
pub use self::restock::restock;
use self::setting::Setting;
use crate::content::Content;
use crate::dungeon::{Dungeon, FORMAT, Inhabitants};
use crate::text;

/// Goes up whenever a seed would give another dungeon.
pub const VERSION: u32 = 2;

pub fn generate(content: &Content, recipe: &Recipe) -> Dungeon {
    let Recipe { seed, options, .. } = recipe;
    let setting = Setting::new(content, &content.factions[&options.faction], options, seed);
    let (theme, faction) = (setting.theme, setting.faction);

    let mut dice = setting.dice("leader", 0);
    let leader = fights::leader(setting, &mut dice);
    let inhabitants = Inhabitants::roll(faction, leader, &mut dice);

    let (floors, ends): (Vec<_>, Vec<_>) = layout::floors(setting).into_iter().unzip();

    let mut dice = setting.dice("story", 0);
    let (origin, title) = (dice.pick(&theme.origins), words::title(theme, &mut dice));
    let hook = text::fill(dice.pick::<String>(&faction.hooks), |name| inhabitants.word(name));
    let mut dungeon = Dungeon {
        format: FORMAT,
        generator: VERSION,
        name: recipe.name.clone().unwrap_or(title),
        seed: seed.clone(),
        options: options.clone(),
        goal: ends[ends.len() - 1],
        tagline: format!("{}, {}", origin.tagline, dice.pick(&faction.taglines)),
        hook: format!("{} {hook}", origin.hook),
        wandering: wandering::table(setting, &inhabitants),
        inhabitants: Some(inhabitants),
        floors,
        ..Dungeon::default()
    };

    functions::assign(setting, &mut dungeon, &mut setting.dice("functions", 0));
    let mut stocker = stock::Stocker::new(setting);
    for (index, end) in ends.into_iter().enumerate() {
        track::lay(setting, &mut dungeon.floors[index], end);
        let _access = doors::hang(setting, &mut dungeon.floors[index], end, &mut setting.dice("doors", index));
        refit::refit(setting, &mut dungeon, index);
        traps::set_in_passages(setting, &mut dungeon.floors[index], &mut setting.dice("passage traps", index));
        for (number, role) in roles::share_out(theme, &dungeon, index, leader, &mut setting.dice("roles", index)) {
            let bare = dungeon.room(number).expect("roles are dealt to rooms");
            let room = stocker.stock(&dungeon, bare, &role);
            *dungeon.room_mut(number).expect("roles are dealt to rooms") = room;
        }
    }
    dungeon.assign_ids();
    dungeon
}
