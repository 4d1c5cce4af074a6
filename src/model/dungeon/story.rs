//! The adventure: one cause, and the people, things and clues that are its effects.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Id, RoomNumber, Text};
use crate::model::money::Money;
use crate::model::time::Minutes;
use crate::util::choices::choices;
use crate::util::geometry::Square;

choices! {
    /// How a story is told.
    Tone { #[default] Wry, Grim }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Story {
    pub plot: String,
    pub tone: Tone,
    /// What the place was before all this.
    pub history: Text,
    pub truth: Text,
    /// A way to win without killing the leader.
    pub peace: Text,
    /// The id of a person or a thing.
    pub objective: String,
    pub people: Vec<Person>,
    pub things: Vec<Thing>,
    /// The leader's comes first.
    pub sides: Vec<Side>,
    pub facts: Vec<Fact>,
    pub clues: Vec<Clue>,
    /// What happens if nobody acts, step by step.
    pub clock: Vec<Text>,
    /// For each step of the clock, how long after the start of a run it comes.
    pub clock_minutes: Vec<Minutes>,
    pub endings: Vec<Text>,
    /// What the job pays.
    #[serde(rename = "reward_copper")]
    pub reward: Money,
}

/// What is read aloud of something, and the words in that which its entry answers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Glimpse {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sight: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub noun: String,
    /// What is heard or smelt of it from the next room.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sign: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    /// Its part in the story.
    pub id: String,
    /// What runs know it by.
    pub serial: Id,
    pub name: String,
    pub short_name: String,
    pub room: RoomNumber,
    pub role: Text,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    pub doing: Text,
    pub wants: Text,
    pub offers: Text,
    #[serde(skip_serializing_if = "str::is_empty")]
    pub alarm: Text,
    /// It follows "gives up when".
    #[serde(skip_serializing_if = "str::is_empty")]
    pub yields: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stat_block: Option<String>,
    /// Someone hostile has none, and stands among the room's monsters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Square>,
}

impl Person {
    pub const LEADER: &str = "leader";
    pub const RIVAL: &str = "rival";
    /// The objective, which may be a thing instead.
    pub const PRIZE: &str = "prize";
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Thing {
    pub id: String,
    pub serial: Id,
    /// With its article.
    pub name: String,
    pub room: RoomNumber,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    pub text: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Square>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Side {
    pub name: Text,
    pub rooms: Vec<RoomNumber>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fact {
    pub id: String,
    pub kind: String,
    pub text: Text,
    /// How it works in play.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub rule: Text,
}

impl Fact {
    pub const WEAKNESS: &str = "weakness";
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Clue {
    pub serial: Id,
    pub fact: String,
    pub room: RoomNumber,
    pub medium: ClueKind,
    pub text: Text,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    /// The id of the person who tells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
}

impl Clue {
    /// Returns the heading under which players are shown the clue.
    pub fn title_for_players(&self) -> &str {
        match self.medium {
            ClueKind::Told => "You are told",
            ClueKind::Overheard => "Overheard",
            _ if self.glimpse.noun.is_empty() => "A clue",
            _ => &self.glimpse.noun,
        }
    }

    /// What a list knows it by.
    pub fn gist(&self) -> &str {
        if self.glimpse.noun.is_empty() {
            &self.text
        } else {
            &self.glimpse.noun
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClueKind {
    #[default]
    Seen,
    Written,
    Told,
    Overheard,
}

/// The story of a dungeon that has none.
pub(super) static UNTOLD: LazyLock<Story> = LazyLock::new(Story::default);

impl Story {
    pub fn person(&self, id: &str) -> Option<&Person> {
        self.people.iter().find(|person| person.id == id)
    }

    pub fn people_in(&self, room: RoomNumber) -> impl Iterator<Item = &Person> + Clone {
        self.people.iter().filter(move |person| person.room == room)
    }

    pub fn things_in(&self, room: RoomNumber) -> impl Iterator<Item = &Thing> + Clone {
        self.things.iter().filter(move |thing| thing.room == room)
    }

    pub fn clues_in(&self, room: RoomNumber) -> impl Iterator<Item = &Clue> + Clone {
        self.clues.iter().filter(move |clue| clue.room == room)
    }

    /// The things and clues that lie in view in a room.
    pub fn glimpses_in(&self, room: RoomNumber) -> impl Iterator<Item = &Glimpse> {
        let all = self
            .things_in(room)
            .map(|thing| &thing.glimpse)
            .chain(self.clues_in(room).map(|clue| &clue.glimpse));
        all.filter(|glimpse| !glimpse.sight.is_empty())
    }

    pub fn side_in(&self, room: RoomNumber) -> Option<usize> {
        self.sides
            .iter()
            .position(|side| side.rooms.contains(&room))
    }

    /// Returns how many steps of the clock have come when so much time has passed.
    pub fn clock_steps_due(&self, passed: Minutes) -> usize {
        self.clock_minutes.partition_point(|&due| due <= passed)
    }

    pub fn weakness(&self) -> Option<&Fact> {
        self.facts.iter().find(|fact| fact.kind == Fact::WEAKNESS)
    }

    /// The objective's name, its room, and its square unless it is among the monsters.
    pub fn prize(&self) -> Option<(&str, RoomNumber, Option<Square>)> {
        let thing = self.things.iter().find(|thing| thing.id == self.objective);
        let person = self
            .person(&self.objective)
            .map(|person| (person.name.as_str(), person.room, person.at));
        person.or(thing.map(|thing| (thing.name.as_str(), thing.room, thing.at)))
    }
}
