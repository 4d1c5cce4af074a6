//! What one party has done in a dungeon. A run is a log of events; [`Run`] is where that log has got to.

mod clock;
mod handouts;
mod ledger;
mod marks;
mod parts;
mod sightseeing;
mod standing;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use self::clock::{Meeting, Pause};
pub use self::ledger::{Cause, Earning, Gain, Ledger};
pub use self::marks::{Mark, Tally, tallies};
pub use self::parts::{Part, parts};
use super::dungeon::{DoorKind, Dungeon, Id, RoomNumber};
use crate::model::time::Minutes;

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
    /// A trap's telltale sign.
    Tell(Id),
    /// That a door is locked.
    Lock(Id),
    Creature(Id),
    Loot(Id),
    Person(Id),
    Thing(Id),
    Clue(Id),
}

impl Secret {
    /// It is told or handed over, and is no part of the map's shape.
    pub fn is_handout(self) -> bool {
        !matches!(
            self,
            Self::Room(_) | Self::Passage(_) | Self::Arm(..) | Self::Door(_) | Self::Trap(_)
        )
    }
}

/// Events are stored, so this is a format: add variants, but never change one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Shown {
        room: RoomNumber,
        secret: Secret,
    },
    Hidden {
        room: RoomNumber,
        secret: Secret,
    },
    AllHidden,
    /// The party is now in this room.
    Moved(RoomNumber),
    /// A creature is dead, a door open, a trap sprung or a treasure taken; or is so no longer.
    Marked {
        room: RoomNumber,
        id: Id,
        is_spent: bool,
    },
    Waited {
        minutes: Minutes,
    },
    Beaten(Wanderer),
    /// What one of the events above earned, recorded along with it.
    Earned(Box<Earning>),
}

/// One creature of the wandering table. Both count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Wanderer {
    pub face: u8,
    pub nth: u8,
}

impl Wanderer {
    pub fn stat_block(self, dungeon: &Dungeon) -> Option<&String> {
        dungeon
            .wandering
            .get(usize::from(self.face))?
            .creatures
            .get(usize::from(self.nth))
    }
}

impl Event {
    pub fn room_shown(room: RoomNumber) -> Self {
        Self::Shown {
            room,
            secret: Secret::Room(room),
        }
    }

    pub fn earned(earning: Earning) -> Self {
        Self::Earned(Box::new(earning))
    }

    /// Returns whether it is a deed of a kind that can add to the ledger.
    pub fn may_earn(&self) -> bool {
        match self {
            Self::Shown { secret, .. } => secret.is_handout(),
            Self::Marked { is_spent, .. } => *is_spent,
            Self::Beaten(_) => true,
            _ => false,
        }
    }

    /// Returns the room in which it happened, or `None` if it matters everywhere.
    pub fn room(&self) -> Option<RoomNumber> {
        match self {
            Self::Shown { room, .. } | Self::Hidden { room, .. } | Self::Marked { room, .. } => {
                Some(*room)
            }
            Self::Earned(earning) => earning.room,
            Self::AllHidden | Self::Moved(_) | Self::Waited { .. } | Self::Beaten(_) => None,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    shown: BTreeSet<Secret>,
    spent: BTreeSet<Id>,
    pub party: Option<RoomNumber>,
    /// Spent waiting and resting.
    pub minutes: Minutes,
    pub beaten: Vec<Wanderer>,
    pub ledger: Ledger,
}

impl Run {
    pub fn record(&mut self, event: Event) {
        match event {
            Event::Shown { secret, .. } => {
                self.shown.insert(secret);
            }
            Event::Hidden { secret, .. } => {
                self.shown.remove(&secret);
                self.ledger.strike_out(Cause::Shown(secret));
            }
            Event::AllHidden => {
                self.shown.clear();
                self.party = None;
                self.ledger
                    .retain(|cause| !matches!(cause, Cause::Shown(_)));
            }
            Event::Moved(room) => self.party = Some(room),
            Event::Marked {
                id, is_spent: true, ..
            } => {
                self.spent.insert(id);
            }
            Event::Marked {
                id,
                is_spent: false,
                ..
            } => {
                self.spent.remove(&id);
                self.ledger.strike_out(Cause::Spent(id));
            }
            Event::Waited { minutes } => self.minutes = self.minutes + minutes,
            Event::Beaten(wanderer) => self.beaten.push(wanderer),
            Event::Earned(earning) => self.ledger.add(*earning),
        }
    }

    pub fn shows(&self, secret: Secret) -> bool {
        self.shown.contains(&secret)
    }

    pub fn has_spent(&self, id: Id) -> bool {
        self.spent.contains(&id)
    }

    pub fn has_seen(&self, room: RoomNumber) -> bool {
        self.shows(Secret::Room(room))
    }

    pub fn seen_rooms(&self) -> impl Iterator<Item = RoomNumber> {
        self.shown.iter().filter_map(|secret| {
            if let Secret::Room(room) = secret {
                Some(*room)
            } else {
                None
            }
        })
    }

    /// Returns the shortest log that would bring a new run to where this one is.
    pub fn events(&self, dungeon: &Dungeon) -> Vec<Event> {
        let mut events = Vec::new();
        for (room, secret) in secrets(dungeon) {
            if self.shows(secret) {
                events.push(Event::Shown { room, secret });
            }
        }
        for (room, id) in spendable(dungeon) {
            if self.has_spent(id) {
                events.push(Event::Marked {
                    room,
                    id,
                    is_spent: true,
                });
            }
        }
        events.extend(self.party.map(Event::Moved));
        events.extend(self.beaten.iter().copied().map(Event::Beaten));
        if self.minutes > Minutes::ZERO {
            events.push(Event::Waited {
                minutes: self.minutes,
            });
        }
        events.extend(self.ledger.earnings().cloned().map(Event::earned));
        events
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

/// Each creature, door, trap and treasure, with a room that it is in or beside.
pub fn spendable(dungeon: &Dungeon) -> Vec<(RoomNumber, Id)> {
    let mut all = Vec::new();
    for floor in &dungeon.floors {
        for room in &floor.rooms {
            let ids = room
                .monsters
                .iter()
                .map(|monster| monster.id)
                .chain(room.traps.iter().map(|trap| trap.id));
            all.extend(
                ids.chain(room.treasure.iter().map(|treasure| treasure.id))
                    .map(|id| (room.number, id)),
            );
        }
        for passage in &floor.passages {
            let ids = floor
                .doors_on(&passage.squares)
                .map(|door| door.id)
                .chain(passage.traps.iter().map(|trap| trap.id));
            all.extend(ids.map(|id| (passage.rooms[0], id)));
        }
    }
    all
}

/// All that a dungeon hides, each with a room that it is in or beside.
pub fn secrets(dungeon: &Dungeon) -> Vec<(RoomNumber, Secret)> {
    let mut secrets = Vec::new();
    for floor in &dungeon.floors {
        for room in &floor.rooms {
            secrets.push((room.number, Secret::Room(room.number)));
            secrets.extend(
                room.traps
                    .iter()
                    .flat_map(|trap| [Secret::Trap(trap.id), Secret::Tell(trap.id)])
                    .map(|secret| (room.number, secret)),
            );
            secrets.extend(
                handouts::of_room(dungeon, room)
                    .into_iter()
                    .flat_map(|handout| handout.secrets)
                    .map(|secret| (room.number, secret)),
            );
        }
        for passage in &floor.passages {
            let room = passage.rooms[0];
            let hidden_doors = floor
                .doors_on(&passage.squares)
                .filter(|door| door.kind == DoorKind::Secret);
            secrets.push((room, Secret::Passage(passage.id)));
            if passage.is_junction() {
                secrets.extend(
                    passage
                        .rooms
                        .iter()
                        .map(|&to| (to, Secret::Arm(passage.id, to))),
                );
            }
            secrets.extend(hidden_doors.map(|door| (room, Secret::Door(door.id))));
            secrets.extend(
                floor
                    .doors_on(&passage.squares)
                    .filter(|door| door.kind == DoorKind::Locked)
                    .map(|door| (room, Secret::Lock(door.id))),
            );
            secrets.extend(
                passage
                    .traps
                    .iter()
                    .flat_map(|trap| [Secret::Trap(trap.id), Secret::Tell(trap.id)])
                    .map(|secret| (room, secret)),
            );
        }
    }
    secrets
}
