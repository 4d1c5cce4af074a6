//! The adventure: one cause, and the people, things and clues that are its effects.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Id, RoomNumber};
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
    pub history: String,
    pub truth: String,
    /// A way to win without killing the leader.
    pub peace: String,
    /// The id of a person or a thing.
    pub objective: String,
    pub people: Vec<Person>,
    pub things: Vec<Thing>,
    /// The leader's comes first.
    pub sides: Vec<Side>,
    pub facts: Vec<Fact>,
    pub clues: Vec<Clue>,
    pub clock: Vec<String>,
    pub endings: Vec<String>,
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
    pub role: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    pub doing: String,
    pub wants: String,
    pub offers: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub alarm: String,
    /// It follows "gives up when".
    #[serde(skip_serializing_if = "String::is_empty")]
    pub yields: String,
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
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Square>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Side {
    pub name: String,
    pub rooms: Vec<RoomNumber>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fact {
    pub id: String,
    pub kind: String,
    pub text: String,
    /// How it works in play.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub rule: String,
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
    pub text: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    /// The id of the person who tells it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
}

impl Clue {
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
