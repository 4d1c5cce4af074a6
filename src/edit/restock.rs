//! New contents for one room of a finished dungeon.

use crate::content::{Content, Function, Theme};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::stock::Stocker;
use crate::generate::story::roles::{self, Allegiance, Role, TreasureSize};
use crate::generate::{describe, functions};
use crate::model::dungeon::{
    BadEdit, ClueKind, Dungeon, Edit, Monster, Mount, Referent, Room, Treasure,
};
use crate::util::choices::choices;

/// In percent, for a room that is not a treasury or the like.
const CHANCE_OF_PICKINGS: u32 = 45;
/// How much more likely a function is for each point by which it fits a room's size.
const PULL_OF_FIT: u32 = 9;

choices! {
    /// The one part of a room that a restock is to change.
    Only { #[default] Monsters, Treasure, Traps, Furniture }
}

#[derive(Clone, Copy)]
enum Happening {
    Troops,
    Strays,
    Trap,
    Oddity,
}

/// A GM who restocks wants something to happen, so the room is never left quiet.
const HAPPENINGS: [(Happening, u32); 4] = [
    (Happening::Troops, 3),
    (Happening::Strays, 2),
    (Happening::Trap, 2),
    (Happening::Oddity, 3),
];

/// Replaces what is in a room. Its shape, keys and part in the story stay, and so does whatever another
/// room's text counts on.
pub fn restock<'a>(
    content: &'a Content,
    dungeon: &'a Dungeon,
    before: &'a Room,
    function: Option<&'a Function>,
    only: Option<Only>,
) -> Result<Edit, BadEdit> {
    let (seed, content) = (
        &dungeon.seed,
        &content.without(&dungeon.options.wishes.without),
    );
    let context = GeneratorContext::of(content, dungeon);
    let restocks = before.restocks.wrapping_add(1);
    let mut rng = StageRng::new(seed, "restock", before.number.into(), restocks);
    let function = function.unwrap_or_else(|| usual_function(context.theme, before, &mut rng));

    if let Some(only) = only {
        if function.id != before.function
            && only != Only::Furniture
            && context.theme.function(&before.function).is_some()
        {
            return Err(BadEdit(
                "A new function needs new furniture. Leave out only, or make it furniture.".into(),
            ));
        }
        let bare = Room {
            function: function.id.clone(),
            restocks,
            ..before.clone()
        };
        return Ok(finish(
            context,
            dungeon,
            before,
            restock_part(context, dungeon, bare, only, &mut rng),
            &mut rng,
        ));
    }

    let mut kept: Vec<Referent> = dungeon.references_to(before.number).collect();
    kept.extend(
        dungeon
            .story()
            .clues_in(before.number)
            .any(|clue| clue.medium == ClueKind::Overheard)
            .then_some(Referent::Monsters),
    );
    let bare = Room {
        function: function.id.clone(),
        restocks,
        ..emptied(before, &kept)
    };
    let mut role = roll_role(context, dungeon, &bare, function, &mut rng);
    for referent in kept {
        match referent {
            Referent::Monsters => role.fight = None,
            Referent::Oddity => role.oddity = false,
            Referent::Traps => role.traps.clear(),
            Referent::Treasure => role.treasure_size = None,
        }
    }

    Ok(finish(context, dungeon, before, (bare, role), &mut rng))
}

fn finish(
    context: GeneratorContext,
    dungeon: &Dungeon,
    before: &Room,
    (bare, role): (Room, Role),
    rng: &mut StageRng,
) -> Edit {
    let mut stocker = Stocker::new(context);
    for room in dungeon.rooms() {
        stocker.usage.note(&room.activity);
        if let Some(oddity) = &room.oddity {
            stocker.usage.note(&oddity.name);
        }
    }
    let mut after = stocker.stock(dungeon, &bare, &role);
    if let Some(function) = context
        .theme
        .function(&after.function)
        .filter(|function| function.id != before.function)
    {
        after.name = describe::room_name(dungeon, function, context.theme, rng).into();
    }
    Edit::Restock(Box::new(after))
}

/// The room without that part, and the role that brings a new one.
fn restock_part<'a>(
    context: GeneratorContext,
    dungeon: &Dungeon,
    mut room: Room,
    only: Only,
    rng: &mut StageRng,
) -> (Room, Role<'a>) {
    let mut role = Role {
        is_furnished: only != Only::Furniture,
        ..Role::default()
    };
    let (grade, is_court) = (context.options.difficulty, room.leader().is_some());
    match only {
        Only::Monsters => {
            room.monsters.retain(Monster::is_named);
            describe::silence(context, &mut room);
            role.fight = Some(match dungeon.story().side_in(room.number) {
                _ if is_court => (Allegiance::Leaders, grade.harder()),
                Some(1..) => (Allegiance::Rivals, grade),
                None if matches!(rng.weighted(HAPPENINGS), Some(Happening::Strays)) => {
                    (Allegiance::Strays, grade)
                }
                _ => (Allegiance::Leaders, grade),
            });
        }
        Only::Treasure => {
            room.treasure.retain(|treasure| !treasure.is_loot());
            let usual = if context.theme.is_guarded(&room.function) {
                TreasureSize::Cache
            } else {
                TreasureSize::Pickings
            };
            role.treasure_size = Some(if is_court { TreasureSize::Hoard } else { usual });
        }
        Only::Traps => {
            room.traps.clear();
            room.treasure
                .iter_mut()
                .filter(|one| one.is_in_trapped_furniture())
                .for_each(Treasure::take_from_place);
            role.traps = roles::trap_mounts(context.options.layout, rng);
        }
        Only::Furniture => {
            let mut kept: Vec<_> = room.oddity.iter().filter_map(|oddity| oddity.at).collect();
            kept.extend(
                room.traps
                    .iter()
                    .filter(|trap| trap.mount == Mount::Object)
                    .map(|trap| trap.at),
            );
            room.furniture
                .retain(|piece| piece.built_in || kept.contains(&piece.at));
            room.treasure.iter_mut().for_each(Treasure::take_from_place);
        }
    }
    (room, role)
}

/// The room's own, unless a file gave it one that the theme lacks.
fn usual_function<'a>(theme: &'a Theme, room: &Room, rng: &mut StageRng) -> &'a Function {
    let weighted = theme.functions.iter().map(|function| {
        (
            function,
            function.weight * (1 + PULL_OF_FIT * functions::size_fit(function, room.squares.len())),
        )
    });
    theme
        .function(&room.function)
        .or_else(|| rng.weighted(weighted))
        .unwrap_or(&theme.functions[0])
}

fn emptied(room: &Room, kept: &[Referent]) -> Room {
    let mut bare = room.clone();
    bare.furniture.retain(|piece| piece.built_in);
    // The monsters' activity refers to other monsters, a puzzle to its other half, and an oddity to the rest.
    bare.refers_to.retain(|reference| {
        matches!(reference.to, Referent::Monsters | Referent::Oddity)
            && kept.contains(&reference.to)
    });
    if !kept.contains(&Referent::Oddity) {
        bare.oddity = None;
    }
    if !kept.contains(&Referent::Monsters) {
        bare.monsters.retain(Monster::is_named);
        // A leader with no story has nothing else to say what it is doing.
        if bare.leader().is_none() {
            bare.activity.clear();
        }
    }
    if !kept.contains(&Referent::Traps) {
        bare.traps.clear();
    }
    if !kept.contains(&Referent::Treasure) {
        bare.treasure.retain(|treasure| !treasure.is_loot());
    }
    bare.treasure.iter_mut().for_each(Treasure::take_from_place);
    bare
}

/// A side keeps the rooms that it holds.
fn roll_role<'a>(
    context: GeneratorContext,
    dungeon: &Dungeon,
    room: &Room,
    function: &Function,
    rng: &mut StageRng,
) -> Role<'a> {
    let grade = context.options.difficulty;
    if room.leader().is_some() {
        return Role::court(grade);
    }
    let pickings = rng
        .percent(CHANCE_OF_PICKINGS)
        .then_some(TreasureSize::Pickings);
    let role = Role {
        treasure_size: if function.guarded {
            Some(TreasureSize::Cache)
        } else {
            pickings
        },
        ..Role::default()
    };
    match (
        dungeon.story().side_in(room.number),
        rng.weighted(HAPPENINGS),
    ) {
        (Some(0), _) | (None, Some(Happening::Troops)) => Role {
            fight: Some((Allegiance::Leaders, grade)),
            ..role
        },
        (Some(_), _) => Role {
            fight: Some((Allegiance::Rivals, grade)),
            ..role
        },
        (None, Some(Happening::Strays)) => Role {
            fight: Some((Allegiance::Strays, grade)),
            ..role
        },
        (None, Some(Happening::Trap)) => Role {
            traps: roles::trap_mounts(context.options.layout, rng),
            treasure_size: role.treasure_size.max(Some(TreasureSize::Pickings)),
            ..role
        },
        (None, _) => Role {
            oddity: true,
            ..role
        },
    }
}
