//! Casts a faction's story onto whatever rooms there are.

mod casting;
mod places;
mod puzzles;
pub mod roles;
mod script;
mod staging;

use self::casting::Casting;
use self::places::Places;
use self::roles::{FULL, Role, Roles};
pub use self::script::name_rooms_in_clues;
use super::context::Setting;
use super::doors::Access;
use crate::model::dungeon::{Dungeon, RoomNumber};

/// Gives the dungeon its story, stands the story's people and things in their rooms, and deals every room a role.
pub fn tell<'a>(setting: Setting<'a>, dungeon: &mut Dungeon, accesses: &[Access]) -> Vec<(RoomNumber, Role<'a>)> {
    let tale = setting.tale.expect("a recipe names one of its faction's plots");
    let (mut places, dice) = (Places::new(setting, dungeon, accesses), &mut setting.dice("story", 0));
    let mut roles = Roles::new(setting, &places);

    let mut casting = Casting::new(setting, tale, dungeon, accesses, &mut places, &mut roles, dice);
    for guarded in [dungeon.goal, casting.rooms["prize"]] {
        roles.guard(guarded, dungeon, accesses, &mut places, dice);
    }
    for floor in 0..accesses.len() {
        roles.deal_fights(floor, &mut places, dice);
    }
    casting.scatter_clues(tale, &mut places, &mut roles, dice);
    script::write(setting, tale, &casting, &roles, dungeon, dice);
    staging::stage(setting, tale, dungeon);
    puzzles::set(setting, dungeon, &mut places, dice);
    for floor in 0..accesses.len() {
        roles.deal_traps_and_oddities(floor, &mut places, dice);
    }
    for trace in &tale.traces {
        if let Some(room) = places.take(dice, 1, |place| {
            u32::from(place.is_early && place.load < FULL && roles.all[usize::from(place.number) - 1].trace.is_none())
        }) {
            roles.of(room).trace = Some(trace);
        }
    }
    roles.in_stocking_order()
}
