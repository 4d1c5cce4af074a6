//! Finds another purpose for a room whose shape, doors, terrain or part in the story leave no space for its signature furniture.

use super::census::least_area;
use crate::content::Function;
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::furnish::{Furnisher, add_signature};
use crate::model::dungeon::{Dungeon, Room};

pub fn refit(context: GeneratorContext, dungeon: &mut Dungeon, floor: usize) {
    let theme = context.theme;
    for index in 0..dungeon.floors[floor].rooms.len() {
        let (rooms, holds) = (
            &dungeon.floors[floor].rooms,
            |room: &Room, function: &Function| holds(context, dungeon, floor, room, function),
        );
        let Some(unfit) = theme
            .function(&rooms[index].function)
            .filter(|function| !holds(&rooms[index], function))
        else {
            continue;
        };
        // An imported map's entrance and goal keep their purposes, however small they are.
        if context.options.wishes.map && [1, dungeon.goal].contains(&rooms[index].number) {
            continue;
        }
        let count = |function: &Function| {
            dungeon
                .rooms()
                .filter(|room| room.function == function.id)
                .count()
        };
        let mut others: Vec<&Function> = theme
            .functions
            .iter()
            .filter(|function| function.weight > 0)
            .collect();
        others.sort_by_cached_key(|function| {
            (count(function), least_area(context.content, function))
        });
        let Some(other) = others
            .into_iter()
            .find(|function| holds(&rooms[index], function))
        else {
            continue;
        };
        // What the place cannot do without moves to a room that can be spared.
        let is_needed = theme.required.contains(&unfit.id) && count(unfit) == 1;
        let is_spare = |room: &Room| {
            room.function != theme.entrance
                && (!theme.required.contains(&room.function)
                    || holds(
                        &rooms[index],
                        theme.function(&room.function).unwrap_or(unfit),
                    ))
        };
        let heir = rooms.iter().position(|room| {
            is_needed
                && ![1, dungeon.goal].contains(&room.number)
                && is_spare(room)
                && holds(room, unfit)
        });
        let rooms = &mut dungeon.floors[floor].rooms;
        let traded =
            heir.map(|heir| std::mem::replace(&mut rooms[heir].function, unfit.id.clone()));
        rooms[index].function = traded
            .filter(|id| theme.required.contains(id))
            .unwrap_or_else(|| other.id.clone());
    }
}

fn holds(
    context: GeneratorContext,
    dungeon: &Dungeon,
    floor: usize,
    room: &Room,
    function: &Function,
) -> bool {
    let rng = StageRng::new(context.seed, "furniture", room.number.into(), room.restocks);
    add_signature(
        &mut Furnisher::new(context.content, dungeon, &dungeon.floors[floor], room, rng),
        function,
    )
}
