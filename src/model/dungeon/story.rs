//! The adventure: one cause, and the people, things and clues that are its effects.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{
    Boon, Deed, EndingTerms, Exploit, Feud, Follows, Heist, Hunt, Id, Lesson, Mechanism, Mystery,
    Race, RoomNumber, StoryShape, Text, is_default,
};
use crate::model::money::Money;
use crate::model::time::Minutes;
use crate::util::choices::choices;
use crate::util::geometry::Square;

choices! {
    /// How a story is told.
    Tone { #[default] Wry, Grim }
}

/// The adventure of one dungeon, with its people, things and clues placed in rooms.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Story {
    /// The id of the written story that this is a telling of.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub id: String,
    pub shape: StoryShape,
    pub plot: String,
    pub tone: Tone,
    /// What the place was before the story began.
    pub history: Text,
    /// What is really going on, for the GM alone.
    pub truth: Text,
    /// A way to win without killing the leader. The leader's `needs` say the same as data.
    pub peace: Text,
    /// The id of the person or the thing that the party is sent for.
    pub objective: String,
    /// What the party was hired to do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub job: Vec<Deed>,
    /// The rooms that were built for the story.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub set_pieces: Vec<RoomNumber>,
    pub people: Vec<Person>,
    pub things: Vec<Thing>,
    /// The groups that hold the dungeon's rooms. The leader's comes first. A ruin has none.
    pub sides: Vec<Side>,
    pub facts: Vec<Fact>,
    pub clues: Vec<Clue>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mechanisms: Vec<Mechanism>,
    /// What happens if nobody acts, step by step.
    pub clock: Vec<Text>,
    /// For each step of the clock, how long after the start of a run it comes.
    pub clock_minutes: Vec<Minutes>,
    pub endings: Vec<Text>,
    /// For each ending, what earns it and what follows from it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ending_terms: Vec<EndingTerms>,
    /// The adventure that this is the sequel of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<Follows>,
    /// What the job pays.
    #[serde(rename = "reward_copper")]
    pub reward: Money,
    /// The smaller sum that changes hands when the party pays somebody, or is paid by them.
    #[serde(rename = "fee_copper", skip_serializing_if = "is_default")]
    pub fee: Money,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feud: Option<Feud>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heist: Option<Heist>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mystery: Option<Mystery>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunt: Option<Hunt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub race: Option<Race>,
}

/// What the party notices of a person, a thing or a clue before they look closely.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Glimpse {
    /// The sentence about it in the room's read-aloud text.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sight: String,
    /// The words of `sight` that name it. The key sets them in bold, and explains them below.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub noun: String,
    /// What is heard or smelt of it from the next room.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub sign: String,
}

/// Somebody with a name and a part in the story.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Person {
    /// The person's part in the story, such as `leader` or `witness`.
    pub id: String,
    /// The id by which a run records that the players have met this person.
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
    /// The deeds that meet what the person `wants`. With none, asking is enough.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub needs: Vec<Deed>,
    /// What the person `offers`, as data.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub gives: Vec<Boon>,
    #[serde(skip_serializing_if = "is_default")]
    pub mood: Mood,
    /// The index in the story's `sides` of the side that the person heads.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side: Option<usize>,
    /// What the person does when the alarm is raised.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub alarm: Text,
    /// When the person surrenders, in words that follow "gives up when".
    #[serde(skip_serializing_if = "str::is_empty")]
    pub yields: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stat_block: Option<String>,
    /// Where the person stands. Somebody hostile has no square here, as they are among the room's
    /// monsters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Square>,
    /// Whether the person goes where the party goes. Only a dungeon as a run has changed it says so.
    #[serde(skip)]
    pub is_with_party: bool,
}

choices! {
    /// How a person takes to the party at first.
    Mood {
        /// They talk, but give nothing away until their needs are met.
        #[default] Wary,
        /// They attack unless their needs are met.
        Hostile,
        /// They tell their clues for the asking.
        Friendly,
    }
}

impl Person {
    pub const LEADER: &str = "leader";
    pub const RIVAL: &str = "rival";
    /// The id of whoever heads a feud's third side.
    pub const THIRD: &str = "third";
    /// The id of whoever leads a heist's patrol.
    pub const PATROL: &str = "patrol";
    /// The id of the objective, whether that is a person or a thing.
    pub const PRIZE: &str = "prize";

    /// Returns whether the person is peaceful, and is found in a room rather than brought there.
    pub fn is_bystander(&self) -> bool {
        self.at.is_some() && !self.is_with_party
    }
}

/// An object that matters to the story, such as the prize or the tool that undoes the leader.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Thing {
    pub id: String,
    pub serial: Id,
    /// The name with its article: "the iron bell".
    pub name: String,
    pub room: RoomNumber,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    pub text: Text,
    /// The id of the person who has it, and must be satisfied or overcome before it can be taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keeper: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Square>,
}

/// One of the groups in the dungeon, with the rooms that it holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Side {
    pub name: Text,
    pub rooms: Vec<RoomNumber>,
    /// How its humanoids look, if not as their stat blocks do: one, and many after a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<[String; 2]>,
}

/// Something that the party can learn from clues, such as the leader's weakness.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fact {
    pub id: String,
    pub kind: String,
    pub text: Text,
    /// How it works in play.
    #[serde(skip_serializing_if = "str::is_empty")]
    pub rule: Text,
    /// What knowing it lets the party do, if that is more than to meet somebody's needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub teaches: Option<Lesson>,
}

impl Fact {
    pub const WEAKNESS: &str = "weakness";

    /// Returns the way to turn the fight against the leader that this fact teaches, if it teaches one.
    pub fn exploit(&self) -> Option<&Exploit> {
        match self.teaches.as_ref()? {
            Lesson::Weakness(exploit) | Lesson::Ground(exploit) => Some(exploit),
            _ => None,
        }
    }
}

/// One way for the party to learn a [`Fact`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Clue {
    pub serial: Id,
    /// The id of the fact that it points to.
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

    /// Returns what the players are shown of the clue. Words that are no quotation go on from the
    /// sentence that was read aloud, and so come after it.
    pub fn words_for_players(&self) -> String {
        if self.text.starts_with('"') || self.glimpse.sight.is_empty() {
            return self.text.to_string();
        }
        format!("{} {}", self.glimpse.sight, self.text)
    }

    /// Returns the words that stand for the clue in the GM's lists: its noun, or else its text.
    pub fn gist(&self) -> &str {
        if self.glimpse.noun.is_empty() {
            &self.text
        } else {
            &self.glimpse.noun
        }
    }
}

/// How the party comes by a clue.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClueKind {
    #[default]
    Seen,
    Written,
    Told,
    Overheard,
}

/// The person or the thing that the party is sent for.
pub struct Objective<'a> {
    pub name: &'a str,
    pub room: RoomNumber,
    /// Its square. Somebody who is among the room's monsters has none.
    pub at: Option<Square>,
}

/// The story of a dungeon that has none.
pub(super) static UNTOLD: LazyLock<Story> = LazyLock::new(Story::default);

impl Story {
    /// The index in `sides` of the leader's side.
    pub const LEADERS_SIDE: usize = 0;

    /// Returns the person who plays a part such as `leader`.
    pub fn person(&self, id: &str) -> Option<&Person> {
        self.people.iter().find(|person| person.id == id)
    }

    pub fn thing(&self, id: &str) -> Option<&Thing> {
        self.things.iter().find(|thing| thing.id == id)
    }

    pub fn person_with_serial(&self, serial: Id) -> Option<&Person> {
        self.people.iter().find(|person| person.serial == serial)
    }

    pub fn thing_with_serial(&self, serial: Id) -> Option<&Thing> {
        self.things.iter().find(|thing| thing.serial == serial)
    }

    /// Returns what a person says in telling the fact with this id: their own clue to it if they have
    /// one, and otherwise the fact itself.
    pub fn words_telling(&self, teller: &Person, fact: &str) -> Option<&Text> {
        let mut clues = self.clues.iter();
        match clues.find(|clue| clue.fact == fact && clue.by.as_ref() == Some(&teller.id)) {
            Some(clue) => Some(&clue.text),
            None => Some(&self.fact(fact)?.text),
        }
    }

    pub fn fact(&self, id: &str) -> Option<&Fact> {
        self.facts.iter().find(|fact| fact.id == id)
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

    /// Returns what is noticed of each thing, clue and mechanism that lies in plain view in a room.
    pub fn glimpses_in(&self, room: RoomNumber) -> impl Iterator<Item = &Glimpse> {
        let of_things = self.things_in(room).map(|thing| &thing.glimpse);
        let of_clues = self.clues_in(room).map(|clue| &clue.glimpse);
        let of_mechanisms = self.mechanisms_in(room).map(|mechanism| &mechanism.glimpse);
        let of_workings = self.changes_to(room).map(|(_, change)| &change.glimpse);
        of_things
            .chain(of_clues)
            .chain(of_mechanisms)
            .chain(of_workings)
            .filter(|glimpse| !glimpse.sight.is_empty())
    }

    /// Returns whether a room has a clue to be overheard, which needs monsters there to say it.
    pub fn has_overheard_clue_in(&self, room: RoomNumber) -> bool {
        self.clues_in(room)
            .any(|clue| clue.medium == ClueKind::Overheard)
    }

    /// Returns the index in `sides` of the side that holds a room, if any does. The leader's is 0.
    pub fn side_in(&self, room: RoomNumber) -> Option<usize> {
        self.sides
            .iter()
            .position(|side| side.rooms.contains(&room))
    }

    /// Returns how many steps of the clock have come when so much time has passed.
    pub fn clock_steps_due(&self, passed: Minutes) -> usize {
        self.clock_minutes.partition_point(|&due| due <= passed)
    }

    /// Returns the fact that tells of the leader's weakness, or else of the ground on which a hunt's
    /// quarry can be beaten.
    pub fn weakness(&self) -> Option<&Fact> {
        let weakness = self.facts.iter().find(|fact| fact.kind == Fact::WEAKNESS);
        weakness.or_else(|| self.facts.iter().find(|fact| fact.exploit().is_some()))
    }

    /// Returns the person or the thing that the party is sent for, with where it is.
    pub fn find_objective(&self) -> Option<Objective<'_>> {
        if let Some(person) = self.person(&self.objective) {
            return Some(Objective {
                name: &person.name,
                room: person.room,
                at: person.at,
            });
        }
        let thing = self.thing(&self.objective)?;
        Some(Objective {
            name: &thing.name,
            room: thing.room,
            at: thing.at,
        })
    }
}
