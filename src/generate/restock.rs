//! New contents for one room of a finished dungeon.

use super::dice::Dice;
use super::roles::{self, Occupants, Riches, Role};
use super::stock::Stocker;
use super::{functions, request};
use crate::content::{self, FACTIONS, Function};
use crate::dungeon::{Dungeon, Referent, Room, RoomNumber};

/// Replaces what is in a room, and gives the room as it was. Its shape, keys, leader and edited
/// fields stay, and so does whatever another room's text counts on.
pub fn restock(dungeon: &mut Dungeon, number: RoomNumber, function: Option<&'static Function>) -> Option<Room> {
    let theme = content::theme(dungeon.options.theme);
    let faction = FACTIONS
        .get(&dungeon.options.faction)
        .unwrap_or_else(|| request::suitable_faction(&dungeon.seed, &dungeon.options).1);
    let (floor, before) = dungeon.locate(number).map(|(floor, room)| (floor, room.clone()))?;
    let restocks = before.restocks.wrapping_add(1);
    let mut dice = Dice::new(&dungeon.seed, "restock", number.into(), restocks);
    let function = function.or(theme.function(&before.function)).or_else(|| {
        dice.weighted(theme.functions.iter().map(|function| {
            (function, function.weight * (1 + 9 * functions::size_fit(function, before.squares.len())))
        }))
    })?;

    let counted_on = |wanted| dungeon.references_to(number).any(|referent| referent == wanted);
    let [keeps_monsters, keeps_traps, keeps_treasure] =
        [Referent::Monsters, Referent::Traps, Referent::Treasure].map(counted_on);
    let mut bare =
        Room { function: function.id.clone(), name: String::new(), oddity: None, restocks, ..before.clone() };
    bare.furniture.retain(|piece| piece.built_in);
    bare.monsters.retain(|monster| keeps_monsters || monster.leader);
    bare.traps.retain(|_| keeps_traps);
    bare.treasure.retain(|treasure| keeps_treasure || treasure.opens.is_some());
    bare.refers_to.retain(|reference| keeps_monsters && reference.to == Referent::Monsters);
    if !keeps_monsters {
        bare.activity.clear();
    }

    let mut role = roll_role(dungeon, &bare, function, &mut dice);
    role.occupants = role.occupants.filter(|_| !keeps_monsters);
    role.traps.retain(|_| !keeps_traps);
    role.riches = role.riches.filter(|_| !keeps_treasure);
    *dungeon.room_mut(number)? = bare;

    let mut stocker = Stocker::new(faction, theme);
    for room in dungeon.rooms().chain([&before]) {
        stocker.usage.note(&room.activity);
        room.oddity.iter().for_each(|oddity| stocker.usage.note(&oddity.name));
    }
    let mut after = stocker.stock(dungeon, number, &role);
    if dungeon.play.edited_names.contains(&number) || function.id == before.function {
        after.name.clone_from(&before.name);
    }
    if dungeon.play.edited_descriptions.contains(&number) {
        after.description.clone_from(&before.description);
    }
    *dungeon.room_mut(number)? = after;
    if !keeps_traps {
        dungeon.play.forget_traps(floor, &before.traps);
    }
    content::add_stat_blocks(dungeon);
    Some(before)
}

/// A GM who restocks wants something to happen, so the room is never left quiet.
fn roll_role(dungeon: &Dungeon, room: &Room, function: &Function, dice: &mut Dice) -> Role {
    if let Some(leader) = room.leader() {
        return Role::court(&leader.stat_block);
    }
    let grade = dungeon.options.difficulty;
    let riches = if function.guarded { Some(Riches::Cache) } else { dice.percent(45).then_some(Riches::Pickings) };
    let role = Role { riches, ..Role::default() };
    match dice.roll(1..=10) {
        1..=3 => Role { occupants: Some(Occupants::Troops(grade)), ..role },
        4..=5 => Role { occupants: Some(Occupants::Strays(grade)), ..role },
        6..=7 => Role { traps: roles::trap_mounts(dungeon.options.layout, dice), ..role },
        _ => Role { oddity: true, ..role },
    }
}
