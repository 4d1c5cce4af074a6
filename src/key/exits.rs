//! A way out of a room in words, with its doors, length and traps in the order met.

use super::Line;
use crate::dungeon::{Door, DoorKind, Dungeon, Exit, Feature, Way};
use crate::text::capitalised;

pub fn exit_line(dungeon: &Dungeon, exit: &Exit) -> Line {
    let line = match &exit.way {
        Way::Stairs(leads) => Line::default().bold(capitalised(leads.name())),
        Way::Passage { mouth, features, .. } => {
            let mut catch = None;
            let steps = features.iter().map(|feature| match *feature {
                Feature::Length { feet } => Line::of(format!("{feet} ft")),
                Feature::Trap(trap) if trap.find.is_empty() => Line::default().bold(trap.name.to_lowercase()),
                Feature::Trap(trap) => {
                    Line::default().bold(trap.name.to_lowercase()).plain(format!(" ({})", trap.find))
                }
                // The door at the far end of a secret passage works like the near one.
                Feature::Door(door)
                    if door.kind == DoorKind::Secret && catch.replace(&door.opens_with) == Some(&door.opens_with) =>
                {
                    Line::of(door.kind.name())
                }
                Feature::Door(door) => door_words(door),
            });
            let is_open = !matches!(features.first(), Some(Feature::Door(_)));
            let way = Line::joined(is_open.then(|| Line::of("opening")).into_iter().chain(steps), ", ");
            Line::default().bold(format!("{}:", capitalised(&mouth.side.to_string()))).plain(" ").then(way)
        }
    };
    let rooms = exit.to.iter().filter_map(|&number| dungeon.room(number));
    rooms.fold(line, |line, room| line.plain(format!(" → {} {}", room.number, room.name)))
}

fn door_words(door: &Door) -> Line {
    let check = match door.kind {
        DoorKind::Locked => "pick DC",
        DoorKind::Secret => "Perception",
        _ => "Athletics",
    };
    let how = match door.key_room {
        Some(room) if door.opens_with.is_empty() => format!("key in room {room}"),
        Some(room) => format!("{} in room {room}", door.opens_with),
        None => door.opens_with.clone(),
    };
    let details: Vec<String> =
        door.dc.map(|dc| format!("{check} {dc}")).into_iter().chain((!how.is_empty()).then_some(how)).collect();
    let name = if matches!(door.kind, DoorKind::Locked | DoorKind::Secret) {
        Line::default().bold(door.kind.name())
    } else {
        Line::of(door.kind.name())
    };
    if details.is_empty() { name } else { name.plain(format!(" ({})", details.join("; "))) }
}
