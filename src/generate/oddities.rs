//! Something to puzzle over, which may point to another room.

use super::dice::{Dice, Usage};
use super::treasure;
use crate::content::{ODDITIES, OddityKind};
use crate::dungeon::{DoorKind, Dungeon, Floor, Inhabitants, Mount, Reference, Referent, Room, RoomNumber};
use crate::geometry::Square;
use crate::text;

const POINTERS: [&str; 5] = ["goal_room", "secret_room", "key_room", "trap_room", "treasure_room"];

pub struct Chosen {
    pub kind: &'static OddityKind,
    pub text: String,
    pub refers_to: Option<Reference>,
}

pub fn choose(
    dungeon: &Dungeon,
    floor: &Floor,
    here: RoomNumber,
    inhabitants: &Inhabitants,
    usage: &mut Usage<'_>,
    dice: &mut Dice,
) -> Option<Chosen> {
    let options = &dungeon.options;
    let secret_doors: Vec<Square> =
        floor.doors.iter().filter(|door| door.kind == DoorKind::Secret).map(|door| door.at).collect();
    let targets = POINTERS.map(|pointer| match pointer {
        "goal_room" => Some(dungeon.goal).filter(|&goal| goal != here),
        // A clue is worth most before the party gets there.
        _ => {
            let rooms =
                floor.rooms.iter().filter(|room| room.number != here && answers(pointer, floor, &secret_doors, room));
            dice.weighted(rooms.map(|room| (room.number, if room.number > here { 8 } else { 1 })))
        }
    });
    let pointer_of = |kind: &OddityKind| {
        kind.play.contains("_room}").then(|| POINTERS.iter().position(|pointer| kind.play.contains(pointer))).flatten()
    };
    let possible = |kind: &&OddityKind| {
        kind.themes.include(options.theme) && pointer_of(kind).is_none_or(|index| targets[index].is_some())
    };
    let kind = usage.freshest(dice, ODDITIES.iter().filter(possible), |kind| &kind.name)?;
    let target = pointer_of(kind).and_then(|index| Some((POINTERS[index], targets[index]?)));

    let tier = options.tier();
    let gold = treasure::gold(options, 1, dice);
    let text = text::fill(&kind.play, |name| match name {
        "easy" => Some((10 + tier).to_string()),
        "dc" => Some((13 + 2 * tier).to_string()),
        "hard" => Some((16 + 2 * tier).to_string()),
        "damage" => Some(["1d10", "2d10", "4d10", "10d10"][tier].to_owned()),
        "healing" => Some(["2d4+2", "4d4+4", "8d4+8", "10d4+20"][tier].to_owned()),
        "gold" => Some(format!("{gold} gp")),
        _ => inhabitants.word(name).or(target.map(|(_, room)| format!("room {room}"))),
    });
    // Doors, keys and the leader never change, so only these need protecting from a restock.
    let refers_to = match target {
        Some(("trap_room", room)) => Some(Reference { room, to: Referent::Traps }),
        Some(("treasure_room", room)) => Some(Reference { room, to: Referent::Treasure }),
        _ => None,
    };
    Some(Chosen { kind, text, refers_to })
}

fn answers(pointer: &str, floor: &Floor, secret_doors: &[Square], room: &Room) -> bool {
    match pointer {
        "secret_room" => {
            let mut ends = floor
                .passages_of(room.number)
                .flat_map(|passage| [passage.squares[0], passage.squares[passage.squares.len() - 1]]);
            ends.any(|at| secret_doors.contains(&at) && at.neighbours().iter().any(|next| room.squares.contains(next)))
        }
        "key_room" => room.treasure.iter().any(|treasure| treasure.opens.is_some()),
        "trap_room" => !room.traps.is_empty() && room.traps.iter().all(|trap| trap.mount != Mount::Object),
        _ => room.treasure.iter().any(|treasure| treasure.opens.is_none()),
    }
}
