//! What one party has done in a dungeon. It is stored as a log of [`Event`]s, and a [`Run`] is the
//! state that those events add up to.

mod aftermath;
mod alarm;
mod as_changed;
mod as_left;
mod clock;
mod consequences;
mod deeds;
mod ending;
mod entering;
mod feud;
mod handouts;
mod inventory;
mod ledger;
mod marks;
mod parts;
mod roaming;
mod sightseeing;
mod story_actions;
mod story_events;
mod story_progress;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use self::aftermath::{Retreat, UsedPiece};
pub use self::as_changed::Witness;
pub use self::clock::{Meeting, Pause};
pub use self::ending::{Ending, LONGEST_ENDING};
pub use self::entering::{entering_events, is_open_pit, is_shut_door, open_ways};
pub use self::inventory::{secrets, spendable};
pub use self::ledger::{Cause, Earning, Gain, Ledger};
pub use self::marks::{DoorOrTrap, Mark, doors_and_traps};
pub use self::parts::{Part, parts};
pub use self::story_actions::StoryAction;
pub use self::story_progress::{Harm, NOWHERE, StoryEvent, StoryProgress, Victim, Working};
use super::dungeon::{Dungeon, Id, RoomNumber};
use crate::model::time::Minutes;

/// Something that the players do not know of until it is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Secret {
    Room(RoomNumber),
    /// The whole of the passage with this id.
    Passage(u32),
    /// The way along the junction with this id to one of its rooms.
    Arm(u32, RoomNumber),
    /// A secret door.
    Door(Id),
    Trap(Id),
    /// A trap's telltale sign.
    Tell(Id),
    /// The fact that a door is locked.
    Lock(Id),
    Creature(Id),
    Loot(Id),
    Person(Id),
    Thing(Id),
    Clue(Id),
    /// How the peaceful people in this room look, without their names.
    Bystanders(RoomNumber),
    /// What the mechanism with this serial would do.
    Workings(Id),
    /// What the mechanism with this serial has done to this room.
    Changed(Id, RoomNumber),
}

impl Secret {
    /// Returns whether this is something that the players are told or handed, such as a clue,
    /// rather than a room, passage, door or trap that is drawn on their map.
    pub fn is_handout(self) -> bool {
        !matches!(
            self,
            Self::Room(_) | Self::Passage(_) | Self::Arm(..) | Self::Door(_) | Self::Trap(_)
        )
    }
}

/// One entry of a run's log.
///
/// Events are stored, so this is a format: add variants, but never change one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    /// A secret in or beside this room was revealed to the players.
    Shown { room: RoomNumber, secret: Secret },
    /// A reveal was taken back.
    Hidden { room: RoomNumber, secret: Secret },
    /// Every reveal was taken back.
    AllHidden,
    /// The party is now in this room.
    Moved(RoomNumber),
    /// Something became spent: a creature died, a door was opened, a trap was sprung or a treasure
    /// was taken. If `is_spent` is false, that was taken back.
    Marked {
        room: RoomNumber,
        id: Id,
        is_spent: bool,
    },
    /// The party waited or rested.
    Waited { minutes: Minutes },
    /// The step of the story's clock with this index fell due, and could not happen.
    Averted { step: usize },
    /// A wandering creature was beaten.
    Beaten(Wanderer),
    /// A creature or a person that is `Marked` as spent is alive, having fled or yielded.
    Spared {
        room: RoomNumber,
        id: Id,
        how: Retreat,
    },
    /// A piece of furniture was used up in a fight.
    Used(UsedPiece),
    /// That use was taken back.
    Unused(UsedPiece),
    /// Something happened to the story.
    Story(StoryEvent),
    /// What the person with this serial gave the party is struck out of the ledger.
    GiftsReturned(Id),
    /// The adventure ended.
    Ended(Box<Ending>),
    /// That ending was taken back.
    Reopened,
    /// What one of the events above earned, recorded along with it.
    Earned(Box<Earning>),
}

/// One creature of the dungeon's table of wandering monsters.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Wanderer {
    /// The index of the table's entry, from 0.
    pub face: u8,
    /// The index of the creature within that entry, from 0.
    pub nth: u8,
}

impl Wanderer {
    /// Returns the name of this creature's stat block, or `None` if the table has no such creature.
    pub fn stat_block(self, dungeon: &Dungeon) -> Option<&String> {
        let entry = dungeon.wandering.get(usize::from(self.face))?;
        entry.creatures.get(usize::from(self.nth))
    }
}

impl From<StoryEvent> for Event {
    fn from(event: StoryEvent) -> Self {
        Self::Story(event)
    }
}

impl Event {
    /// Returns the event that reveals a room, without any of its traps, creatures or treasure.
    pub fn room_shown(room: RoomNumber) -> Self {
        Self::Shown {
            room,
            secret: Secret::Room(room),
        }
    }

    pub fn earned(earning: Earning) -> Self {
        Self::Earned(Box::new(earning))
    }

    /// Returns whether this is a kind of event that can add XP, loot or knowledge to the ledger.
    pub fn may_earn(&self) -> bool {
        match self {
            Self::Shown { secret, .. } => secret.is_handout(),
            Self::Marked { is_spent, .. } => *is_spent,
            Self::Beaten(_) => true,
            _ => false,
        }
    }

    /// Returns the room to which this event moves the party, if it does.
    pub fn destination(&self) -> Option<RoomNumber> {
        match *self {
            Self::Moved(room) => Some(room),
            _ => None,
        }
    }

    /// Returns the room in which it happened, or `None` if it matters everywhere.
    pub fn room(&self) -> Option<RoomNumber> {
        match self {
            Self::Shown { room, .. } | Self::Hidden { room, .. } | Self::Marked { room, .. } => {
                Some(*room)
            }
            Self::Spared { room, .. } => Some(*room),
            Self::Used(piece) | Self::Unused(piece) => Some(piece.room),
            Self::Earned(earning) => earning.room,
            Self::AllHidden
            | Self::Story(_)
            | Self::GiftsReturned(_)
            | Self::Ended(_)
            | Self::Reopened
            | Self::Moved(_)
            | Self::Waited { .. }
            | Self::Averted { .. }
            | Self::Beaten(_) => None,
        }
    }
}

/// One party's progress through a dungeon: what they have seen, killed and taken.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    shown: BTreeSet<Secret>,
    /// The creatures that are dead, doors that are open, traps that are sprung and treasures taken.
    spent: BTreeSet<Id>,
    /// The room that the party is in.
    pub party: Option<RoomNumber>,
    /// The time that the party has spent waiting and resting, and walking if the story counts that.
    pub minutes: Minutes,
    /// The indices of the steps of the story's clock that fell due and could not happen.
    pub averted: BTreeSet<usize>,
    pub beaten: Vec<Wanderer>,
    /// Those of the spent creatures and people who are alive.
    pub spared: BTreeMap<Id, Retreat>,
    pub used_pieces: BTreeSet<UsedPiece>,
    pub story: StoryProgress,
    pub ledger: Ledger,
    /// How the adventure ended, once it has.
    pub ending: Option<Ending>,
}

impl Run {
    /// Brings the run up to date with one more event. Taking back a reveal or a mark also strikes
    /// out what it earned.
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
            Event::Marked { id, is_spent, .. } => {
                if is_spent {
                    self.spent.insert(id);
                } else {
                    self.spent.remove(&id);
                    self.spared.remove(&id);
                    self.ledger.strike_out(Cause::Spent(id));
                }
            }
            Event::Waited { minutes } => self.minutes = self.minutes + minutes,
            Event::Averted { step } => {
                self.averted.insert(step);
            }
            Event::Beaten(wanderer) => self.beaten.push(wanderer),
            Event::Spared { id, how, .. } => {
                self.spared.insert(id, how);
            }
            Event::Used(piece) => {
                self.used_pieces.insert(piece);
            }
            Event::Unused(piece) => {
                self.used_pieces.remove(&piece);
            }
            Event::Story(event) => self.story.record(event),
            Event::GiftsReturned(serial) => {
                let is_gift = |cause| matches!(cause, Cause::Gift(giver, _) if giver == serial);
                self.ledger.retain(|cause| !is_gift(cause));
            }
            Event::Ended(ending) => self.ending = Some(*ending),
            Event::Reopened => self.ending = None,
            Event::Earned(earning) => self.ledger.add(*earning),
        }
    }

    /// Returns whether a secret has been revealed to the players.
    pub fn shows(&self, secret: Secret) -> bool {
        self.shown.contains(&secret)
    }

    /// Returns whether the creature, door, trap or treasure with this id is dead, open, sprung or
    /// taken.
    pub fn has_spent(&self, id: Id) -> bool {
        self.spent.contains(&id)
    }

    /// Returns whether a room has been revealed to the players.
    pub fn has_seen(&self, room: RoomNumber) -> bool {
        self.shows(Secret::Room(room))
    }

    /// Returns the rooms that have been revealed, in the order of their numbers.
    pub fn seen_rooms(&self) -> impl Iterator<Item = RoomNumber> {
        self.shown.iter().filter_map(|secret| match secret {
            Secret::Room(room) => Some(*room),
            _ => None,
        })
    }

    /// Returns the shortest log that would bring a new run to where this one is, so that an
    /// imported run can be stored. Reveals and marks of things that `dungeon` lacks are left out.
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
        events.extend(self.aftermath_events(dungeon));
        events.extend(self.story.events().into_iter().map(Event::Story));
        events.extend(self.party.map(Event::Moved));
        events.extend(self.beaten.iter().copied().map(Event::Beaten));
        if self.minutes > Minutes::ZERO {
            events.push(Event::Waited {
                minutes: self.minutes,
            });
        }
        events.extend(self.averted.iter().map(|&step| Event::Averted { step }));
        events.extend(self.ledger.earnings().cloned().map(Event::earned));
        events.extend(self.ending.clone().map(Box::new).map(Event::Ended));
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
