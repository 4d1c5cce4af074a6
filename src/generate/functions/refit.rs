//! Finds another function for a room that turns out to have no space for its signature furniture,
//! because of its shape, its doors, its terrain or what the story has put in it.

use super::least_area;
use crate::content::Function;
use crate::generate::context::GeneratorContext;
use crate::generate::furnish::{self, Furnisher};
use crate::model::dungeon::{Dungeon, Floor, Room};

/// Changes the function of each room on a floor in which its signature furniture does not fit.
///
/// If that would leave the dungeon without a required function, another room takes that over.
pub fn refit_floor(context: GeneratorContext, dungeon: &mut Dungeon, floor_index: usize) {
    for index in 0..dungeon.floors[floor_index].rooms.len() {
        let floor = &dungeon.floors[floor_index];
        let room = &floor.rooms[index];
        let refitter = Refitter {
            context,
            dungeon,
            floor,
        };
        let Some(unfit) = refitter.unfit_function(room) else {
            continue;
        };
        let Some(replacement) = refitter.replacement_function(room) else {
            continue;
        };
        let successor = refitter.room_to_take_over(unfit, room);

        let rooms = &mut dungeon.floors[floor_index].rooms;
        let mut new_function = replacement.id.clone();
        if let Some(successor) = successor {
            let displaced = std::mem::replace(&mut rooms[successor].function, unfit.id.clone());
            // The two rooms swap functions if the dungeon needs both.
            if context.theme.required.contains(&displaced) {
                new_function = displaced;
            }
        }
        rooms[index].function = new_function;
    }
}

/// Answers questions about which functions the rooms of one floor have space for.
struct Refitter<'a, 'd> {
    context: GeneratorContext<'a>,
    dungeon: &'d Dungeon,
    floor: &'d Floor,
}

impl<'a> Refitter<'a, '_> {
    /// Returns a room's function if it must be changed for lack of space, and otherwise `None`.
    fn unfit_function(&self, room: &Room) -> Option<&'a Function> {
        if room.set_piece.is_some() {
            return None;
        }
        // An imported map's entrance and goal keep their functions, however small they are.
        if self.context.options.wishes.map && self.is_entrance_or_goal(room) {
            return None;
        }
        let function = self.context.theme.function(&room.function)?;
        if self.has_space_for(room, function) {
            return None;
        }
        Some(function)
    }

    /// Returns the function that the dungeon has least of, among those for which a room has space.
    fn replacement_function(&self, room: &Room) -> Option<&'a Function> {
        let all = self.context.theme.functions.iter();
        let mut candidates: Vec<&Function> = all.filter(|function| function.weight > 0).collect();
        candidates.sort_by_cached_key(|function| {
            (
                self.count_rooms_with(function),
                least_area(self.context.content, function),
            )
        });
        candidates
            .into_iter()
            .find(|function| self.has_space_for(room, function))
    }

    /// Returns the index of a room that can take over a `function` from `cramped_room`. Returns
    /// `None` if no room can, or if the dungeon can do without this room of that function.
    fn room_to_take_over(&self, function: &Function, cramped_room: &Room) -> Option<usize> {
        let is_required = self.context.theme.required.contains(&function.id);
        if !is_required || self.count_rooms_with(function) != 1 {
            return None;
        }
        self.floor.rooms.iter().position(|room| {
            self.can_give_up_function(room, cramped_room) && self.has_space_for(room, function)
        })
    }

    /// Returns whether `room` may be given another function. If its own is required, that must be
    /// able to move into `cramped_room` in exchange.
    fn can_give_up_function(&self, room: &Room, cramped_room: &Room) -> bool {
        let theme = self.context.theme;
        if self.is_entrance_or_goal(room) || room.function == theme.entrance {
            return false;
        }
        if room.set_piece.is_some() {
            return false;
        }
        if !theme.required.contains(&room.function) {
            return true;
        }
        let function = theme.function(&room.function);
        function.is_some_and(|function| self.has_space_for(cramped_room, function))
    }

    fn is_entrance_or_goal(&self, room: &Room) -> bool {
        room.number == 1 || room.number == self.dungeon.goal
    }

    /// Returns how many rooms in the whole dungeon have a function.
    fn count_rooms_with(&self, function: &Function) -> usize {
        self.dungeon
            .rooms()
            .filter(|room| room.function == function.id)
            .count()
    }

    /// Returns whether a function's signature furniture fits in a room, by furnishing a copy. It
    /// uses the random stream with which the room will really be furnished, so the answer holds.
    fn has_space_for(&self, room: &Room, function: &Function) -> bool {
        let mut furnisher = Furnisher::for_room(self.context, self.dungeon, room);
        furnish::add_signature(&mut furnisher, function)
    }
}
