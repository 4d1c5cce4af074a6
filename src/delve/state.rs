//! A delve as it is stored. Delves are kept for months, so a new field needs a default.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::fight::Fight;
use crate::model::character::Character;
use crate::model::dungeon::{Id, RoomNumber};
use crate::output::key::{Emphasis, Line};

/// All that a GM would keep in their head. What the party has seen and done is in its run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Delve {
    pub(super) stage: Stage,
    /// The characters, who are the delve's own and no table's. One with no player is a companion.
    pub(super) party: Vec<Character>,
    /// Whether its party has come from an earlier delve.
    pub(super) is_sequel: bool,
    /// The players whose turns the bot plays until they next press something.
    pub(super) absent: BTreeSet<i64>,
    /// The rooms that the party has stood in. A map can show it others.
    pub(super) visited: BTreeSet<RoomNumber>,
    /// The room that the party was in before this one.
    pub(super) came_from: Option<RoomNumber>,
    pub(super) tried: BTreeSet<Attempt>,
    /// The creatures that the party has crept or talked its way past.
    pub(super) passed: BTreeMap<Id, Passing>,
    /// Whether the party has walked up to somebody armed since it came into this room.
    pub(super) has_shown_itself: bool,
    /// The creatures that the party has been told of since it came into this room.
    pub(super) announced: BTreeSet<Id>,
    /// The question that the party has opened, and has yet to answer or put aside.
    pub(super) question: Option<Question>,
    pub(super) page: Page,
    /// How many rounds each finished fight took.
    pub(super) fight_rounds: Vec<u32>,
}

/// How far a delve has got.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Stage {
    /// The job is posted, and players are joining.
    #[default]
    Gathering,
    Exploring,
    /// The party is outside the entrance, and may go in again.
    Outside,
    Fighting(Box<Fight>),
    Ended(DelveResult),
}

/// How a delve turned out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DelveResult {
    pub is_won: bool,
    pub is_leader_alive: bool,
    /// How many rounds each of its fights took.
    pub fight_rounds: Vec<u32>,
}

/// How the party has got past a creature.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Passing {
    /// It is unseen, so whatever else it does there takes stealth too.
    Crept,
    /// It is believed, and may do anything there but steal.
    LetBy,
}

/// Something that the party gets one try at, or that happens to it only once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Attempt {
    Search(RoomNumber),
    /// It has looked at the oddity of this room, which teaches a puzzle's rule.
    Lesson(RoomNumber),
    /// It has answered the puzzle of this room, rightly or not.
    Puzzle(RoomNumber),
    /// It has studied the mechanism with this serial.
    Study(Id),
    /// It has tried the handle of this door, and knows that it is shut.
    Handle(Id),
    /// It has failed to pick the lock of this door.
    Pick(Id),
    /// It has fought this creature, which cannot be surprised, crept past or fooled until after a rest.
    Fight(Id),
    /// It has heard what the person with this serial wants.
    Talk(Id),
    /// It has failed the check that would have won over the person with this serial.
    Persuade(Id),
    LongRest,
    /// It has been told that the job is done, or that it is too late.
    Job,
    /// The leader has set out to cut it off.
    Getaway,
    /// It has been beaten near the entrance, and has come round outside.
    ThrownOut,
    /// It has come face to face with the leader.
    Showdown,
    /// The party failed to start a feud's battle.
    Incite,
}

/// A choice that takes a second press, whose answers replace the scene's other choices.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    Puzzle,
    Accusation,
    /// Which of two endings that it has earned the party takes.
    Ending,
    /// Whether the leader, who has been struck down, is to live.
    Mercy,
    GivingUp,
}

/// What the present message of a delve has told so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Page {
    /// It goes up whenever the story moves on to a new message.
    pub number: u32,
    /// Its title, if it tells one of the story's great moments.
    pub headline: Option<String>,
    /// The lines that set the scene, above its picture.
    pub opening: Vec<Line>,
    /// What has happened since then, before the last press.
    pub earlier: Vec<Line>,
    /// What came of the last press.
    pub latest: Vec<Line>,
}

impl Page {
    /// Sets each of these `nouns` in plain type wherever it is bold.
    pub(super) fn unbold(&mut self, nouns: &[&str]) {
        let lines = self
            .opening
            .iter_mut()
            .chain(&mut self.earlier)
            .chain(&mut self.latest);
        for (emphasis, words) in lines.flat_map(|line| &mut line.0) {
            if *emphasis == Emphasis::Bold
                && nouns.iter().any(|noun| noun.eq_ignore_ascii_case(words))
            {
                *emphasis = Emphasis::Plain;
            }
        }
    }
}

impl Delve {
    /// Reads a delve from the JSON that it is stored as.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        let mut delve: Self = serde_json::from_str(json)?;
        delve.number_characters();
        Ok(delve)
    }

    pub fn is_gathering(&self) -> bool {
        matches!(self.stage, Stage::Gathering)
    }

    pub fn is_sequel(&self) -> bool {
        self.is_sequel
    }

    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Ended(_))
    }

    /// Returns the number of the message that the story has reached.
    pub fn page_number(&self) -> u32 {
        self.page.number
    }
}
