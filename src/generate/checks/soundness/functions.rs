//! Checks that a dungeon has the kinds of room that its theme requires, each suitably furnished.

use super::{Verdict, require};
use crate::content::Theme;
use crate::generate::functions::census::LEAST_ROOMS_FOR_GREAT_ROOM;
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
        super::set_pieces::check_orders(dungeon)?;
    }
    for floor in &dungeon.floors {
        for room in &floor.rooms {
            check_signature_furniture(theme, floor, room)?;
        }
    }
    Ok(())
}

/// Checks that a dungeon has as many of its theme's required functions as it has rooms for. Unless the
/// theme keeps them all, a set piece may take the place of the first, and of the last if rooms are few.
fn check_required_functions(dungeon: &Dungeon, theme: &Theme) -> Verdict {
    let mut available_rooms = 0;
    for room in dungeon.rooms() {
        let is_mere_entrance = room.number == 1 && !theme.required.contains(&room.function);
        let is_mere_set_piece =
            room.number != 1 && room.set_piece.is_some() && !theme.keeps_required;
        if !is_mere_entrance && !is_mere_set_piece {
            available_rooms += 1;
        }
    }
    let has_great_room = theme.keeps_required || dungeon.room_count() >= LEAST_ROOMS_FOR_GREAT_ROOM;
    let required = &theme.required[usize::from(!has_great_room)..];
    for function in required.iter().take(available_rooms) {
        let is_present = dungeon.rooms().any(|room| room.function == *function);
        require(is_present, "every required function")?;
    }
    Ok(())
}

/// Checks that a room has every piece that marks out its function, such as a throne room's throne.
fn check_signature_furniture(theme: &Theme, floor: &Floor, room: &Room) -> Verdict {
    let Some(function) = theme.furnishing_of(room) else {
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
