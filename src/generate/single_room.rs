//! Makes a dungeon of one room, which is a battle map for a fight that nobody planned. It has no story
//! and no leader, so it skips most of the generator's stages.

use super::context::GeneratorContext;
use super::context::rng::StageRng;
use super::functions::least_area;
use super::furnish::{self, Furnisher};
use super::layout;
use super::story::roles::{self, Allegiance, Role, TreasureSize};
use crate::content::{Function, RoomSize};
use crate::model::dungeon::{Dungeon, Monster, RoomNumber};
use crate::util::geometry::{Size, size};

/// The number of the only room, which is both the entrance and the goal.
pub const ROOM_NUMBER: RoomNumber = 1;

/// The sizes that the room may have, as seen from its way in. They are larger than in a dungeon, where a
/// fight can spill into the corridors. The widths are odd, so that the way in can be in the very middle.
const SMALL_SIZES: [Size; 3] = [size(9, 8), size(9, 9), size(7, 11)];
const MEDIUM_SIZES: [Size; 3] = [size(11, 9), size(11, 8), size(9, 10)];
const LARGE_SIZES: [Size; 3] = [size(11, 10), size(13, 9), size(11, 11)];
/// A room is made this many squares wider and deeper when it needs more space, which keeps its width odd.
const GROWTH: i32 = 2;
/// A party of this many characters, or of this level, faces more or larger foes and gets a larger room.
const LARGE_PARTY: u8 = 6;
const LEVEL_OF_HUGE_FOES: u8 = 11;
/// The room has at least this many squares for the fight, beyond what its function needs.
const SQUARES_FOR_FIGHT: usize = 40;

/// The percentage of rooms that have a trap as well as their fight.
const TRAP_CHANCE: u32 = 30;

/// Gives an empty dungeon its one room, with a function and a way in but no furniture yet, and stands in
/// it any monster that the GM asked for. Returns the role with which the room is to be stocked.
pub fn add_room<'a>(context: GeneratorContext<'a>, dungeon: &mut Dungeon) -> Role<'a> {
    let rng = &mut context.rng("single room", 0);
    let function = choose_function(context, rng);
    let room_size = choose_size(context, function, rng);
    let mut floor = layout::dig_single_room(context, room_size, rng);
    floor.rooms[0].function.clone_from(&function.id);
    dungeon.floors = vec![floor];
    dungeon.goal = ROOM_NUMBER;

    let all_origins = context.theme.origins.iter();
    let origins = all_origins.filter(|origin| origin.tagline.suits(context.tone()));
    if let Some(origin) = rng.any(origins) {
        dungeon.tagline = origin.tagline.text.as_str().into();
    }
    if let Some(stat_block) = &context.options.wishes.monster {
        add_wished_monster(context, dungeon, function, stat_block);
    }
    roll_role(context, function, rng)
}

/// Returns what a dungeon's only room is stocked with, both at first and when it is restocked. It always
/// has a fight of the difficulty that was asked for and some treasure, and sometimes a trap.
pub fn roll_role<'a>(
    context: GeneratorContext,
    function: &Function,
    rng: &mut StageRng,
) -> Role<'a> {
    let mut role = Role {
        fight: Some((Allegiance::Leaders, context.options.difficulty)),
        treasure_size: Some(if function.guarded {
            TreasureSize::Cache
        } else {
            TreasureSize::Pickings
        }),
        ..Role::default()
    };
    if rng.percent(TRAP_CHANCE) {
        role.traps = roles::trap_mounts(context.options.layout, rng);
    }
    role
}

/// Returns the function that the GM asked for, or else a random one of the theme's. A function that suits
/// a large room is likelier, because nobody expects a battle in a pantry.
fn choose_function<'a>(context: GeneratorContext<'a>, rng: &mut StageRng) -> &'a Function {
    let theme = context.theme;
    // This is drawn even if it is not used, so that naming the function that a seed drew gives the same room.
    let drawn = rng.weighted(theme.functions.iter().map(|function| {
        let weight = match function.size {
            Some(RoomSize::Small) => 1,
            Some(RoomSize::Medium) | None => 4,
            Some(RoomSize::Large) => 8,
        };
        (function, weight)
    }));
    let wished = context.options.wishes.function.as_ref();
    let wished = wished.and_then(|id| theme.function(id));
    wished.or(drawn).expect("a theme has functions")
}

/// Returns a random size for the room that suits its function, and has space for the party and its foes.
fn choose_size(context: GeneratorContext, function: &Function, rng: &mut StageRng) -> Size {
    let sizes = match function.size {
        Some(RoomSize::Small) => &SMALL_SIZES,
        Some(RoomSize::Medium) | None => &MEDIUM_SIZES,
        Some(RoomSize::Large) => &LARGE_SIZES,
    };
    let mut room_size = *rng.pick(sizes);
    let party = context.party();
    if party.size >= LARGE_PARTY || party.level >= LEVEL_OF_HUGE_FOES {
        room_size = grown(room_size);
    }
    let needed_area = least_area(context.content, function) + SQUARES_FOR_FIGHT;
    while (room_size.area() as usize) < needed_area {
        room_size = grown(room_size);
    }
    room_size
}

fn grown(room_size: Size) -> Size {
    size(room_size.w + GROWTH, room_size.h + GROWTH)
}

/// Stands the monster that the GM asked for at the head of the room, leaving space for the signature
/// furniture of its `function`. The rest of the fight is later chosen to go with it.
fn add_wished_monster(
    context: GeneratorContext,
    dungeon: &mut Dungeon,
    function: &Function,
    stat_block: &str,
) {
    let floor = &dungeon.floors[0];
    let room = &floor.rooms[0];
    let mut furnisher = Furnisher::for_room(context, dungeon, room);
    furnish::add_signature(&mut furnisher, function);
    furnish::reserve_landing(&mut furnisher, floor);
    let width = context.content.bestiary[stat_block].space;
    let at = furnish::enthrone(&mut furnisher, width.into());
    dungeon.floors[0].rooms[0]
        .monsters
        .push(Monster::new(stat_block, at));
}
