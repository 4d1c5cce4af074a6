//! Plots, and the stories that tell them. `docs/stories.md` explains each field.

mod facts;
mod harm;
#[cfg(test)]
mod proofreading;
mod repertoire;
mod shapes;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use self::facts::{ClueTemplate, FactKind, FactTemplate, PuzzleTemplate, PuzzleTest};
pub use self::harm::Harm;
use self::shapes::{FeudTemplate, HeistTemplate, HuntTemplate, MysteryTemplate};
use super::mechanism::MechanismOrder;
use super::schema::Activity;
use super::set_piece::SetPieceOrder;
use crate::model::dungeon::{Boon, Deed, Glimpse, Mood, Person, StoryShape, Tone};

/// The parts of those who head a story's sides, in the order of the sides.
pub const HEADS_OF_SIDES: [&str; 3] = [Person::LEADER, Person::RIVAL, Person::THIRD];

/// What a story is about, such as a rescue. Each story is one telling of a plot.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plot {
    pub premise: String,
    /// Where the objective is kept, unless a set piece holds it.
    pub kept: PrizePlace,
    #[serde(rename = "situation")]
    pub situations: Vec<Situation>,
}

/// Where a plot's objective is kept.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PrizePlace {
    /// It is in the leader's room.
    Goal,
    /// It has a room of its own, deep in the dungeon.
    Deep,
}

/// The small trouble of a lieutenant, who holds one far stretch of a large dungeon.
#[derive(Debug, Deserialize)]
pub struct Situation {
    pub tone: Tone,
    #[serde(flatten)]
    pub conduct: Conduct,
}

/// How a person of the story behaves, as templates for the fields of a `Person`.
#[derive(Debug, Deserialize)]
pub struct Conduct {
    #[serde(default)]
    pub role: String,
    pub doing: String,
    pub wants: String,
    pub offers: String,
    #[serde(default)]
    pub needs: Vec<Deed>,
    #[serde(default)]
    pub gives: Vec<Boon>,
    #[serde(default)]
    pub mood: Mood,
    #[serde(default)]
    pub alarm: String,
    #[serde(default)]
    pub yields: String,
}

/// The stories in one asset file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoryTemplates {
    #[serde(rename = "story")]
    pub all: Vec<StoryTemplate>,
}

/// A story as it is written, with placeholders, before it is placed in a dungeon's rooms.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoryTemplate {
    /// What tells this story from all others. Saved dungeons hold it, so it never changes.
    pub id: String,
    pub shape: StoryShape,
    pub plot: String,
    pub tone: Tone,
    /// The names that a dungeon with this story may have.
    #[serde(default)]
    pub titles: Vec<String>,
    pub tagline: String,
    /// What the place was, for a story that says so itself. Any other gets one of its theme's pasts.
    pub history: Option<String>,
    pub hook: String,
    /// What the party is hired to do.
    #[serde(default = "fetch_the_prize")]
    pub job: Vec<Deed>,
    pub truth: String,
    pub peace: String,
    pub clock: Vec<String>,
    /// The endings, in the order in which they are tried.
    #[serde(rename = "ending")]
    pub endings: Vec<EndingTemplate>,
    /// Sentences to read aloud in any room, each of which shows some effect of the story.
    pub traces: Vec<String>,
    #[serde(default, rename = "set_piece")]
    pub set_pieces: Vec<SetPieceOrder>,
    #[serde(default, rename = "mechanism")]
    pub mechanisms: Vec<MechanismOrder>,
    /// The people, by their part in the story, such as `leader`.
    pub people: BTreeMap<String, PersonTemplate>,
    /// The things, by their part in the story, such as `tool`.
    #[serde(default)]
    pub things: BTreeMap<String, ThingTemplate>,
    #[serde(rename = "fact")]
    pub facts: Vec<FactTemplate>,
    #[serde(default)]
    pub doings: Doings,
    pub feud: Option<FeudTemplate>,
    pub heist: Option<HeistTemplate>,
    pub mystery: Option<MysteryTemplate>,
    pub hunt: Option<HuntTemplate>,
}

/// Returns the job of a story that names none.
fn fetch_the_prize() -> Vec<Deed> {
    vec![Deed::Holds(Person::PRIZE.to_owned())]
}

impl StoryTemplate {
    /// Returns whether the story has a person or a thing with this id.
    pub fn has_part(&self, id: &str) -> bool {
        self.people.contains_key(id) || self.things.contains_key(id)
    }

    /// Returns whether the part with this id is a person who never fights.
    pub fn is_peaceful(&self, id: &str) -> bool {
        let person = self.people.get(id);
        id != Person::LEADER && person.is_some_and(|person| person.conduct.yields.is_empty())
    }

    /// Returns whether the part with this id is a peaceful person who belongs in a room with no fight.
    /// That is any but a captive whom creatures guard.
    pub fn is_bystander(&self, id: &str) -> bool {
        self.is_peaceful(id) && (id != Person::PRIZE || self.people[id].guard == Some(Guard::Trap))
    }

    /// Returns whether the part with this id puts a fight or a trap in its room, as somebody armed does,
    /// and a captive or a thing that must be guarded.
    pub fn brings_danger(&self, id: &str) -> bool {
        self.has_part(id) && (id == Person::PRIZE || !self.is_peaceful(id))
    }

    /// Returns the id of what the party is sent for: the prize, or the leader if there is none.
    pub fn objective(&self) -> &'static str {
        if self.has_part(Person::PRIZE) {
            Person::PRIZE
        } else {
            Person::LEADER
        }
    }

    /// Returns the index in `set_pieces` of the one that holds a person or a thing, if any does.
    pub fn set_piece_holding(&self, id: &str) -> Option<usize> {
        self.set_pieces
            .iter()
            .position(|order| order.holds.iter().any(|held| held == id))
    }

    /// Returns the stat blocks of the followers of the side with this index. They are empty for a
    /// side that is made of the faction's own troops.
    pub fn followers_of_side(&self, side: usize) -> &[String] {
        let head = HEADS_OF_SIDES.get(side).and_then(|&id| self.people.get(id));
        head.map_or(&[], |head| &head.followers)
    }

    /// Returns every deed that a person, a fact or a feud's battle needs.
    pub fn needs_along_the_way(&self) -> impl Iterator<Item = &Deed> {
        let of_people = self.people.values().flat_map(|part| &part.conduct.needs);
        let of_facts = self.facts.iter().flat_map(|fact| &fact.needs);
        let of_feud = self.feud.iter().flat_map(|feud| &feud.needs);
        of_people.chain(of_facts).chain(of_feud)
    }

    /// Returns whether any deed or boon names a fact, so that the story cannot do without it.
    pub fn depends_on_fact(&self, id: &str) -> bool {
        let of_endings = self.endings.iter().flat_map(|ending| &ending.needs);
        let mut deeds = self
            .needs_along_the_way()
            .chain(&self.job)
            .chain(of_endings);
        let mut boons = self.people.values().flat_map(|part| &part.conduct.gives);
        deeds.any(|deed| matches!(deed, Deed::Knows(fact) if fact == id))
            || boons.any(|boon| matches!(boon, Boon::Tells(fact) if fact == id))
    }

    /// Returns whether a person tells a clue to any fact of this kind.
    pub fn tells(&self, person: &str, kind: FactKind) -> bool {
        let facts = self.facts.iter().filter(|fact| fact.kind == kind);
        let mut clues = facts.flat_map(|fact| &fact.clues);
        clues.any(|clue| clue.by.as_deref() == Some(person))
    }
}

/// One way in which a story can end.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EndingTemplate {
    pub label: String,
    pub needs: Vec<Deed>,
    #[serde(rename = "paid")]
    pub is_paid: bool,
    pub text: String,
    #[serde(rename = "next")]
    pub sequel: Option<SequelTemplate>,
}

/// What the next adventure takes from an ending, as templates for the fields of a `Sequel`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SequelTemplate {
    pub plot: String,
    pub opening: String,
    pub friend: Option<String>,
    pub foe: Option<String>,
}

/// A person as a story is written, before they have one name, a room or a stat block.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PersonTemplate {
    /// The names to choose from, each in full and then in short.
    pub names: Vec<[String; 2]>,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    #[serde(flatten)]
    pub conduct: Conduct,
    /// The stat blocks to choose from, weakest first. A leader with none is one of the faction's.
    #[serde(default)]
    pub stat_blocks: Vec<String>,
    /// For the head of a second or a third side, the name of that side.
    #[serde(default)]
    pub side: String,
    /// The stat blocks of that side's followers, unless those are of the leader's faction.
    #[serde(default)]
    pub followers: Vec<String>,
    /// How the humanoids among them look: one, and many after a number.
    pub followers_look: Option<[String; 2]>,
    /// For a person who is the prize, what keeps the party from them.
    pub guard: Option<Guard>,
}

/// A thing as a story is written, before it has a room.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ThingTemplate {
    pub name: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    pub text: String,
    /// The id of the furniture that it is, or rests on.
    pub piece: Option<String>,
    /// The part of the person who has it, and will bargain for it.
    pub keeper: Option<String>,
    /// What keeps the party from it, if the story cares.
    pub guard: Option<Guard>,
}

/// What is put in a room to keep the party from a thing or a captive.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Guard {
    Creatures,
    Trap,
}

/// What the followers of each side may be doing when the party finds them.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Doings {
    pub leader: Vec<Activity>,
    pub rival: Vec<Activity>,
    pub third: Vec<Activity>,
}

impl Doings {
    /// Returns the activities of the side with this index. The leader's is 0.
    pub fn of_side(&self, side: usize) -> &[Activity] {
        match side {
            0 => &self.leader,
            1 => &self.rival,
            _ => &self.third,
        }
    }

    /// Returns the activities of every side.
    pub fn all(&self) -> impl Iterator<Item = &Activity> {
        self.leader.iter().chain(&self.rival).chain(&self.third)
    }
}
