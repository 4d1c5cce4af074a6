//! Checks that a dungeon has the kinds of room that its theme requires, each suitably furnished.

use super::{Verdict, require};
use crate::content::Theme;
use crate::model::dungeon::{Dungeon, Floor, Room};
use crate::testing::CONTENT;

/// Checks that a new dungeon has a room for each function that its theme requires, such as a throne
/// room, and that each room has its function's signature furniture, such as a throne.
///
/// These rules are checked apart from the rest because a GM may break them, by restocking a room
/// with another function.
pub fn check_functions(dungeon: &Dungeon) -> Verdict {
    let theme = CONTENT.theme(&dungeon.options);
    if !dungeon.options.is_single_room() {
        check_required_functions(dungeon, theme)?;
    }
    for floor in &dungeon.floors {
        for room in &floor.rooms {
            check_signature_furniture(theme, floor, room)?;
        }
    }
    Ok(())
}

/// Checks that a dungeon has as many of its theme's required functions as it has rooms for, and
/// that the leader's room has the first of them.
fn check_required_functions(dungeon: &Dungeon, theme: &Theme) -> Verdict {
    let entrance = &dungeon.floors[0].rooms[0];
    let mut available_rooms = dungeon.room_count();
    if !theme.required.contains(&entrance.function) {
        available_rooms -= 1;
    }
    for function in theme.required.iter().take(available_rooms) {
        let is_present = dungeon.rooms().any(|room| room.function == *function);
        require(is_present, "every required function")?;
    }
    let goal = dungeon.room(dungeon.goal);
    require(
        goal.is_some_and(|goal| goal.function == theme.required[0]),
        "the goal's function",
    )
}

/// Checks that a room has every piece that marks out its function, such as a throne room's throne.
fn check_signature_furniture(theme: &Theme, floor: &Floor, room: &Room) -> Verdict {
    let Some(function) = theme.function(&room.function) else {
        return Ok(());
    };
    for rule in function.furniture.iter().filter(|rule| rule.signature) {
        if !has_piece_or_substitute(floor, room, &rule.piece) {
            return Err(format!(
                "the signature furniture of room {} ({})",
                room.number, room.function
            ));
        }
    }
    Ok(())
}

/// Returns whether a room has furniture of a `kind`, or a part of the floor plan that takes its
/// place: real cells with doors, or terrain that counts as that piece.
fn has_piece_or_substitute(floor: &Floor, room: &Room, kind: &String) -> bool {
    if room.furniture.iter().any(|piece| piece.kind == *kind) {
        return true;
    }
    let has_cell_doors = floor.doors_on(&room.squares).next().is_some();
    if CONTENT.pieces[kind].walled && has_cell_doors {
        return true;
    }
    floor
        .terrain_in(&room.squares)
        .any(|terrain| CONTENT.terrain[&terrain.kind].piece.as_ref() == Some(kind))
}
