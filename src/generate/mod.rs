//! Options and a seed in, a dungeon out: no clock, files, database or Discord.
//!
//! faction and leader → layout → room functions → doors and keys → roles by quota → each room's
//! furniture, monsters, traps, treasure and words.

mod dice;
mod doors;
mod fights;
mod functions;
mod furnish;
mod graph;
mod inhabitants;
mod layout;
mod oddities;
mod request;
mod restock;
mod roles;
#[cfg(test)]
pub mod rules;
mod stock;
#[cfg(test)]
mod tests;
mod traps;
mod treasure;
mod usage;
mod wandering;
mod words;

use std::collections::BTreeMap;

use self::dice::Dice;
pub use self::request::{BadRequest, DEFAULT_PARTY_LEVEL, DEFAULT_PARTY_SIZE, Recipe, Request, checked_name, within};
pub use self::restock::restock;
use crate::content::{self, FACTIONS};
use crate::dungeon::{Dungeon, FORMAT, Inhabitants, Progress, RoomNumber};
use crate::text;

/// Goes up whenever a seed would give another dungeon.
pub const VERSION: u32 = 1;

pub fn generate(recipe: &Recipe) -> Dungeon {
    let Recipe { seed, options, .. } = recipe;
    let (theme, faction) = (content::theme(options.theme), &FACTIONS[&options.faction]);

    let mut dice = Dice::new(seed, "leader", 0, 0);
    let leader = fights::leader(faction, options, &mut dice);
    let inhabitants = Inhabitants::roll(faction, leader, &mut dice);

    let plan = |index| layout::floor(options, index, &mut Dice::new(seed, "layout", index.into(), 0));
    let (floors, ends): (Vec<_>, Vec<RoomNumber>) = (0..options.floors).map(plan).unzip();

    let mut dice = Dice::new(seed, "story", 0, 0);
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
        wandering: wandering::table(faction, options, &inhabitants, &mut Dice::new(seed, "wandering", 0, 0)),
        inhabitants: Some(inhabitants),
        stat_blocks: BTreeMap::new(),
        floors,
        play: Progress::default(),
    };

    functions::assign(&mut dungeon, &mut Dice::new(seed, "functions", 0, 0));
    let mut stocker = stock::Stocker::new(faction, theme);
    for (index, end) in ends.into_iter().enumerate() {
        let dice = |stage| Dice::new(seed, stage, index as u32, 0);
        doors::hang(&mut dungeon.floors[index], end, theme, options, &mut dice("doors"));
        traps::set_in_passages(&mut dungeon.floors[index], options, &mut dice("passage traps"));
        for (number, role) in roles::share_out(&dungeon, index, leader, &mut dice("roles")) {
            let room = stocker.stock(&dungeon, number, &role);
            *dungeon.room_mut(number).expect("roles are dealt to rooms") = room;
        }
    }
    content::add_stat_blocks(&mut dungeon);
    dungeon
}
