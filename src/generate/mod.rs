//! Makes a dungeon from options and a seed. It uses no clock, file, database or Discord, so the same
//! inputs always give the same dungeon.
//!
//! [`generate`] runs the stages in order, and each has a folder: `set_pieces`, `layout`, `functions`, `doors`,
//! `story`, `mechanisms`, `stock` and `describe`. `furnish` finds space in a room for several of them, and `context`
//! holds what they all share.

#[cfg(test)]
pub mod checks;
pub mod context;
pub mod describe;
mod doors;
pub mod functions;
pub mod furnish;
mod layout;
pub mod mechanisms;
pub mod options;
pub mod sequel;
mod set_pieces;
pub mod single_room;
pub mod stock;
pub mod story;
#[cfg(test)]
mod tests;

use self::context::GeneratorContext;
use self::context::ways::ROOMS_FOR_WHOLE_SHAPE;
use self::describe::usage::Usage;
use self::doors::Reachability;
pub use self::options::choice::ANY;
pub use self::options::request::{BadRequest, DungeonRequest, Map, Recipe, checked_name, within};
pub use self::options::single_room::function_ids;
pub use self::options::wishes::factions_like;
use self::stock::Stocker;
use self::story::roles::Role;
use crate::content::Content;
use crate::model::dungeon::{Dungeon, FORMAT, RoomNumber};

/// The version of the generator, which must go up whenever a seed would give another dungeon.
pub const VERSION: u32 = 3;
/// A dungeon is dug up to this many times, in search of a map that suits its story's shape.
const MOST_DIGGINGS: u32 = 8;

/// Returns the finished dungeon that a recipe describes. It cannot fail, because a recipe is made
/// only from a request that has been checked.
pub fn generate(content: &Content, recipe: &Recipe) -> Dungeon {
    let options = &recipe.options;
    let content = &content.for_options(options);
    let faction = &content.factions[&options.faction];
    let context = GeneratorContext::new(content, faction, options, &recipe.seed);

    let mut dungeon = empty_dungeon(context, recipe);
    let roles = if options.is_single_room() {
        vec![(
            single_room::ROOM_NUMBER,
            single_room::add_room(context, &mut dungeon),
        )]
    } else {
        add_rooms_and_story(context, recipe, &mut dungeon)
    };
    set_pieces::fill_in_words(context, &mut dungeon);
    describe::name_rooms(context, &mut dungeon);
    dungeon.update_names();
    dungeon.wandering = stock::wandering::table(context, &dungeon);
    stock_rooms(context, &mut dungeon, &roles);
    story::drop_unspoken_clues(content, &mut dungeon);
    story::enlist_stand_ins(&mut dungeon);

    dungeon.assign_ids();
    content.lend_to(&mut dungeon);
    dungeon
}

/// Returns a dungeon that has its name, seed and options, but no floors yet.
fn empty_dungeon(context: GeneratorContext, recipe: &Recipe) -> Dungeon {
    let name = match &recipe.name {
        Some(name) => name.clone(),
        None => describe::title(context, &mut context.rng("title", 0)),
    };
    Dungeon {
        format: FORMAT,
        generator: VERSION,
        name: name.into(),
        seed: recipe.seed.clone(),
        options: recipe.options.clone(),
        // An imported map may bring a history, which the new story keeps.
        story: recipe.map.as_ref().and_then(|map| map.bare.story.clone()),
        ..Dungeon::default()
    }
}

/// Gives an empty dungeon its rooms, with their functions and doors, and casts a story onto them. Returns
/// each room's role, in the order in which the rooms are to be stocked.
fn add_rooms_and_story<'a>(
    context: GeneratorContext<'a>,
    recipe: &Recipe,
    dungeon: &mut Dungeon,
) -> Vec<(RoomNumber, Role<'a>)> {
    let reachabilities = build_place(context, recipe, dungeon);
    let roles = story::tell(context, dungeon, &reachabilities);
    mechanisms::add(context, dungeon, &reachabilities, &roles);
    for floor_index in 0..dungeon.floors.len() {
        functions::refit::refit_floor(context, dungeon, floor_index);
    }
    roles
}

/// Gives an empty dungeon its rooms, with their functions and doors, and returns how each floor can be
/// walked. It starts again a few times if the map lacks what the story's shape needs.
fn build_place(
    context: GeneratorContext,
    recipe: &Recipe,
    dungeon: &mut Dungeon,
) -> Vec<Reachability> {
    let template = context.story_template.expect("a recipe names a story");
    // An imported map is fixed, and a board or a small floor would seldom do better.
    let is_worth_retrying = recipe.map.is_none()
        && !context.options.layout.traits().is_slotted
        && usize::from(context.options.rooms) >= ROOMS_FOR_WHOLE_SHAPE;
    let empty = dungeon.clone();
    let mut attempt = 0;
    loop {
        let end_rooms = add_floors(context, recipe, dungeon, attempt);
        functions::assign(context, dungeon, &mut context.rng("functions", 0));
        let reachabilities = add_doors_and_passage_traps(context, recipe, dungeon, &end_rooms);
        attempt += 1;
        let is_last = !is_worth_retrying || attempt == MOST_DIGGINGS;
        if is_last || story::suits_shape(template, dungeon, &reachabilities) {
            return reachabilities;
        }
        dungeon.clone_from(&empty);
    }
}

/// Gives a dungeon its floors of bare rooms, dug by its layout or taken from an imported map, with its
/// goal and set pieces. Returns the end room of each floor, which holds the stairs down or is the goal.
/// Each `attempt` digs other floors.
fn add_floors(
    context: GeneratorContext,
    recipe: &Recipe,
    dungeon: &mut Dungeon,
    attempt: u32,
) -> Vec<RoomNumber> {
    let commissions = set_pieces::commission(context);
    let bare_floors = match &recipe.map {
        Some(map) => vec![layout::adopt_imported_floor(context, &map.bare)],
        None => layout::dig_floors(context, &commissions, attempt),
    };
    let mut end_rooms = Vec::new();
    for bare in bare_floors {
        dungeon.floors.push(bare.floor);
        end_rooms.push(bare.end_room);
    }
    dungeon.goal = *end_rooms.last().expect("a dungeon has a floor");
    set_pieces::fit_the_rest(context, dungeon, &commissions);
    end_rooms
}

/// Gives each floor its track, doors and keys, and the traps in its passages. An imported map keeps
/// its own doors, and gets no track. Returns how each floor can then be walked.
fn add_doors_and_passage_traps(
    context: GeneratorContext,
    recipe: &Recipe,
    dungeon: &mut Dungeon,
    end_rooms: &[RoomNumber],
) -> Vec<Reachability> {
    let set_pieces = dungeon.story().set_pieces.clone();
    let mut reachabilities = Vec::new();
    let mut traps_used = Usage::default();
    for (index, floor) in dungeon.floors.iter_mut().enumerate() {
        let rng = &mut context.rng("doors", index);
        let reachability = if recipe.map.is_some() {
            doors::adopt_imported_doors(context, floor, rng)
        } else {
            doors::track::lay(context, floor, end_rooms[index]);
            doors::hang_doors(context, floor, end_rooms[index], &set_pieces, rng)
        };
        reachabilities.push(reachability);
        let trap_rng = &mut context.rng("passage traps", index);
        stock::traps::set_in_passages(context, floor, &mut traps_used, trap_rng);
    }
    reachabilities
}

/// Fills each room as its role says. They are stocked in the order of `roles`, since a room's text may
/// refer to what an earlier one holds.
fn stock_rooms(context: GeneratorContext, dungeon: &mut Dungeon, roles: &[(RoomNumber, Role)]) {
    let mut stocker = Stocker::new(context);
    stocker.note_traps(dungeon);
    for (number, role) in roles {
        let bare = dungeon.room(*number).expect("roles are dealt to rooms");
        let stocked = stocker.stock(dungeon, bare, role);
        *dungeon.room_mut(*number).expect("roles are dealt to rooms") = stocked;
    }
}
