//! What one party has done in a dungeon. A run is a log of events; [`Run`] is where that log has got to.

mod parts;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use self::parts::{Part, parts};
use crate::dungeon::{DoorKind, Dungeon, Id, RoomNumber};

/// Something that the players do not know of until it is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Secret {
    Room(RoomNumber),
    Passage(u32),
    /// The way along a junction to one of its rooms.
    Arm(u32, RoomNumber),
    Door(Id),
    Trap(Id),
}

/// Events are stored, so this is a format: add variants, but never change one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Shown { room: RoomNumber, secret: Secret },
    Hidden { room: RoomNumber, secret: Secret },
    AllHidden,
}

impl Event {
    pub fn room_shown(room: RoomNumber) -> Self {
        Self::Shown { room, secret: Secret::Room(room) }
    }

    /// Where it happened, unless it was everywhere.
    pub fn room(self) -> Option<RoomNumber> {
        match self {
            Self::Shown { room, .. } | Self::Hidden { room, .. } => Some(room),
            Self::AllHidden => None,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    shown: BTreeSet<Secret>,
}

impl Run {
    pub fn record(&mut self, event: Event) {
        match event {
            Event::Shown { secret, .. } => _ = self.shown.insert(secret),
            Event::Hidden { secret, .. } => _ = self.shown.remove(&secret),
            Event::AllHidden => self.shown.clear(),
        }
    }

    pub fn shows(&self, secret: Secret) -> bool {
        self.shown.contains(&secret)
    }

    pub fn has_seen(&self, room: RoomNumber) -> bool {
        self.shows(Secret::Room(room))
    }

    pub fn seen_rooms(&self) -> impl Iterator<Item = RoomNumber> {
        self.shown.iter().filter_map(|secret| if let Secret::Room(room) = secret { Some(*room) } else { None })
    }

    /// The shortest log that would get here.
    pub fn events(&self, dungeon: &Dungeon) -> Vec<Event> {
        let shown = secrets(dungeon).into_iter().filter(|&(_, secret)| self.shows(secret));
        shown.map(|(room, secret)| Event::Shown { room, secret }).collect()
    }
}

impl Extend<Event> for Run {
    fn extend<Events: IntoIterator<Item = Event>>(&mut self, events: Events) {
        for event in events {
            self.record(event);
        }
    }
}

impl FromIterator<Event> for Run {
    fn from_iter<Events: IntoIterator<Item = Event>>(events: Events) -> Self {
        let mut run = Self::default();
        run.extend(events);
        run
    }
}

/// All that a dungeon hides, each with a room that it is in or beside.
pub fn secrets(dungeon: &Dungeon) -> Vec<(RoomNumber, Secret)> {
    let mut secrets = Vec::new();
    for floor in &dungeon.floors {
        for room in &floor.rooms {
            secrets.push((room.number, Secret::Room(room.number)));
            secrets.extend(room.traps.iter().map(|trap| (room.number, Secret::Trap(trap.id))));
        }
        for passage in &floor.passages {
            let room = passage.rooms[0];
            let hidden_doors = floor.doors_on(&passage.squares).filter(|door| door.kind == DoorKind::Secret);
            secrets.push((room, Secret::Passage(passage.id)));
            if passage.is_junction() {
                secrets.extend(passage.rooms.iter().map(|&to| (to, Secret::Arm(passage.id, to))));
            }
            secrets.extend(hidden_doors.map(|door| (room, Secret::Door(door.id))));
            secrets.extend(passage.traps.iter().map(|trap| (room, Secret::Trap(trap.id))));
        }
    }
    secrets
}
