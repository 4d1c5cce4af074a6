//! Walking into a room: which ways are open, and what the party sees on arriving.

use itertools::Itertools;

use super::{Event, Run, Secret, handouts, marks};
use crate::model::dungeon::{DoorKind, Dungeon, Feature, Room, RoomNumber, Way};

/// Returns the events of a party walking into a room. They reveal the room and everyone in it who
/// does not lurk, and move the party there.
pub fn entering_events(dungeon: &Dungeon, room: &Room) -> Vec<Event> {
    let mut in_sight = Vec::new();
    for monster in &room.monsters {
        if !monster.lurks {
            in_sight.push(Secret::Creature(monster.id));
        }
    }
    in_sight.extend(handouts::bystanders(dungeon, room));

    let room = room.number;
    let mut events = vec![Event::room_shown(room), Event::Moved(room)];
    for secret in in_sight {
        events.push(Event::Shown { room, secret });
    }
    events
}

/// Returns the rooms into which a party can simply walk from the room `from`, because each door on
/// the way is open, has been opened, or is a secret one that they have found.
pub fn open_ways(dungeon: &Dungeon, run: &Run, from: RoomNumber) -> Vec<RoomNumber> {
    let mut rooms = Vec::new();
    for exit in dungeon.exits(from) {
        let Way::Passage { routes, .. } = exit.way else {
            rooms.extend(exit.to);
            continue;
        };
        for route in routes {
            if !route.features.iter().any(|met| is_shut_door(met, run)) {
                rooms.push(route.to);
            }
        }
    }
    rooms.into_iter().unique().collect()
}

/// Returns whether something in a passage is a door that the party has yet to find or to open.
fn is_shut_door(feature: &Feature, run: &Run) -> bool {
    let Feature::Door(door) = feature else {
        return false;
    };
    if door.kind == DoorKind::Secret {
        return !run.shows(Secret::Door(door.id));
    }
    marks::is_hard_to_open(door) && !run.has_spent(door.id)
}
