//! How far a party has got with the story: what it has worked, won, taken and said, and where that
//! has left everybody.
//!
//! These events matter in every room, so every request reads them, however little of the dungeon
//! it loads.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::spendable;
use crate::model::character::CharacterId;
use crate::model::dungeon::{Dungeon, Id, RoomNumber};
use crate::model::effect::Condition;
use crate::model::time::Minutes;

/// No room has this number, so whoever is moved to it is not found in any.
pub const NOWHERE: RoomNumber = 0;
/// A file keeps only so many of the latest workings, and so many harms of each.
const MOST_WORKINGS: usize = 200;
const MOST_HARMS: usize = 100;

/// Something that happened to the story. Each id that is a string is that of one of the story's
/// mechanisms, people or things.
///
/// These are stored, so add variants, but never change one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StoryEvent {
    Worked(Working),
    /// A mechanism was worked back. The harm that it did stays done.
    PutBack(String),
    /// The last working of a mechanism was a mistake, and never happened.
    NotWorked(String),
    /// A person's want was met, or that was taken back.
    Satisfied {
        person: String,
        is_so: bool,
    },
    /// The party took a thing, or a person into its care, or that was taken back.
    Held {
        id: String,
        is_so: bool,
    },
    /// A suspect was named as the culprit, or that was taken back.
    Accused {
        person: String,
        is_so: bool,
    },
    /// A heist's alarm has now reached this many of its stages.
    Alarm(u8),
    /// A hunt's quarry was drawn to the ground on which it can be beaten, or that was taken back.
    Lured(bool),
    /// One side of a feud attacked another and did these harms, or with `None` that was taken back.
    Battle(Option<Vec<Harm>>),
    /// These creatures and people went to a room, or with `None` back to their own.
    Relocated {
        ids: Vec<Id>,
        to: Option<RoomNumber>,
    },
}

/// One time that a mechanism was worked.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Working {
    pub mechanism: String,
    /// When it was worked, on the run's clock.
    pub at: Minutes,
    /// Whether it has been worked back since.
    #[serde(rename = "put_back")]
    pub is_put_back: bool,
    /// Whether its noise raised a heist's alarm by a stage.
    pub raised_alarm: bool,
    pub harms: Vec<Harm>,
}

/// What a mechanism or a feud's battle did to one victim.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Harm {
    pub victim: Victim,
    #[serde(default)]
    pub damage: u32,
    #[serde(default)]
    pub conditions: Vec<Condition>,
    /// The last minute on the run's clock at which the conditions hold.
    #[serde(default)]
    pub until: Minutes,
    #[serde(default, rename = "fatal")]
    pub is_fatal: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Victim {
    /// A monster by its id, or a peaceful person by their serial.
    Creature(Id),
    Character(CharacterId),
}

/// The state that a run's story events add up to. A file holds it as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoryProgress {
    /// Each time that a mechanism was worked, from the first.
    pub workings: Vec<Working>,
    /// The people whose wants have been met.
    pub satisfied: BTreeSet<String>,
    /// The things that the party has taken, and the people in its care.
    pub held: BTreeSet<String>,
    pub accused: BTreeSet<String>,
    /// How many stages of a heist's alarm have been reached.
    pub alarm: u8,
    #[serde(rename = "lured")]
    pub is_quarry_lured: bool,
    /// The harms of a feud's battle, once it has been fought.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub battle: Option<Vec<Harm>>,
    /// The room of each creature and person who is away from their own.
    #[serde(with = "as_pairs")]
    pub away: BTreeMap<Id, RoomNumber>,
}

impl StoryProgress {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Brings the state up to date with one more event.
    pub(super) fn record(&mut self, event: StoryEvent) {
        match event {
            StoryEvent::Worked(working) => self.workings.push(working),
            StoryEvent::PutBack(mechanism) => {
                if let Some(index) = self.index_of_last_working(&mechanism) {
                    self.workings[index].is_put_back = true;
                }
            }
            StoryEvent::NotWorked(mechanism) => {
                if let Some(index) = self.index_of_last_working(&mechanism) {
                    self.workings.remove(index);
                }
            }
            StoryEvent::Satisfied { person, is_so } => set(&mut self.satisfied, person, is_so),
            StoryEvent::Held { id, is_so } => set(&mut self.held, id, is_so),
            StoryEvent::Accused { person, is_so } => set(&mut self.accused, person, is_so),
            StoryEvent::Alarm(stage) => self.alarm = stage,
            StoryEvent::Lured(is_lured) => self.is_quarry_lured = is_lured,
            StoryEvent::Battle(harms) => self.battle = harms,
            StoryEvent::Relocated { ids, to } => {
                for id in ids {
                    match to {
                        Some(room) => self.away.insert(id, room),
                        None => self.away.remove(&id),
                    };
                }
            }
        }
    }

    /// Returns the shortest list of events that adds up to this state.
    pub(super) fn events(&self) -> Vec<StoryEvent> {
        let is_so = true;
        let mut events = Vec::new();
        events.extend(self.workings.iter().cloned().map(StoryEvent::Worked));
        for person in self.satisfied.iter().cloned() {
            events.push(StoryEvent::Satisfied { person, is_so });
        }
        for id in self.held.iter().cloned() {
            events.push(StoryEvent::Held { id, is_so });
        }
        for person in self.accused.iter().cloned() {
            events.push(StoryEvent::Accused { person, is_so });
        }
        if self.alarm > 0 {
            events.push(StoryEvent::Alarm(self.alarm));
        }
        if self.is_quarry_lured {
            events.push(StoryEvent::Lured(true));
        }
        if self.battle.is_some() {
            events.push(StoryEvent::Battle(self.battle.clone()));
        }
        for (&id, &room) in &self.away {
            events.push(StoryEvent::Relocated {
                ids: vec![id],
                to: Some(room),
            });
        }
        events
    }

    /// Forgets whatever names something that a dungeon lacks, as a file that was edited may. Harms to
    /// characters go too, since a party is no part of a dungeon.
    pub fn keep_what_fits(&mut self, dungeon: &Dungeon) {
        let story = dungeon.story();
        let mut creatures: BTreeSet<Id> =
            spendable(dungeon).into_iter().map(|(_, id)| id).collect();
        creatures.extend(story.people.iter().map(|person| person.serial));

        self.workings
            .retain(|working| story.mechanism(&working.mechanism).is_some());
        let surplus = self.workings.len().saturating_sub(MOST_WORKINGS);
        self.workings.drain(..surplus);
        if story.feud.is_none() {
            self.battle = None;
        }
        let of_workings = self.workings.iter_mut().map(|working| &mut working.harms);
        for harms in of_workings.chain(&mut self.battle) {
            harms.retain(
                |harm| matches!(harm.victim, Victim::Creature(id) if creatures.contains(&id)),
            );
            harms.truncate(MOST_HARMS);
        }
        self.satisfied.retain(|id| story.person(id).is_some());
        self.accused.retain(|id| story.person(id).is_some());
        self.held
            .retain(|id| story.person(id).is_some() || story.thing(id).is_some());
        let stages = story.heist.as_ref().map_or(0, |heist| heist.alarm.len());
        self.alarm = self.alarm.min(stages as u8);
        self.is_quarry_lured &= story.hunt.is_some();
        self.away.retain(|id, room| {
            creatures.contains(id) && (*room == NOWHERE || dungeon.room(*room).is_some())
        });
    }

    /// Returns the working that has left the mechanism with this id as it is, or `None` if the
    /// mechanism is at rest.
    pub fn working_in_force(&self, mechanism: &str) -> Option<&Working> {
        let last = &self.workings[self.index_of_last_working(mechanism)?];
        (!last.is_put_back).then_some(last)
    }

    /// Returns whether the mechanism with this id has been worked, and not put back.
    pub fn is_worked(&self, mechanism: &str) -> bool {
        self.working_in_force(mechanism).is_some()
    }

    fn index_of_last_working(&self, mechanism: &str) -> Option<usize> {
        let mut workings = self.workings.iter();
        workings.rposition(|working| working.mechanism == mechanism)
    }

    /// Returns all that mechanisms and a feud's battle have done to the creature with this id.
    pub fn harms_to(&self, id: Id) -> impl Iterator<Item = &Harm> {
        let harms = self.workings.iter().flat_map(|working| &working.harms);
        let harms = harms.chain(self.battle.iter().flatten());
        harms.filter(move |harm| harm.victim == Victim::Creature(id))
    }

    /// Returns the room of the creature or person with this id, whose own room is `home`.
    pub fn room_of(&self, id: Id, home: RoomNumber) -> RoomNumber {
        self.away.get(&id).copied().unwrap_or(home)
    }
}

/// Puts an id into a set, or takes it out.
fn set(ids: &mut BTreeSet<String>, id: String, is_member: bool) {
    if is_member {
        ids.insert(id);
    } else {
        ids.remove(&id);
    }
}

/// Saves a map as a list of pairs, since the keys of a JSON object can only be strings.
mod as_pairs {
    use serde::{Deserializer, Serializer};

    use super::{BTreeMap, Deserialize, Id, RoomNumber};

    type Rooms = BTreeMap<Id, RoomNumber>;

    pub fn serialize<S: Serializer>(rooms: &Rooms, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(rooms)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rooms, D::Error> {
        let pairs = Vec::<(Id, RoomNumber)>::deserialize(deserializer)?;
        Ok(pairs.into_iter().collect())
    }
}
