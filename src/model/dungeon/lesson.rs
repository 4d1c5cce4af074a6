//! What the party can do once it has learnt something: the lessons of facts, and puzzles' answers.

use serde::{Deserialize, Serialize};

use super::{Deed, RoomNumber, is_default};
use crate::model::effect::Effect;
use crate::model::money::Money;

/// What knowing a fact lets the party do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Lesson {
    /// The party can use this on the leader, once in a fight, as an action.
    Weakness(Exploit),
    /// With the exploit's `needs`, the party can draw a hunt's quarry to the hunt's `ground`. The
    /// quarry suffers the exploit as the fight there starts, and cannot run from it.
    Ground(Exploit),
    /// With these deeds, the party can pass the creatures in these rooms without a fight.
    Way {
        #[serde(default)]
        needs: Vec<Deed>,
        rooms: Vec<RoomNumber>,
    },
    /// The job is not what it seemed. This does nothing by itself, but people and endings need it.
    Twist,
    /// The suspect with this id is not a mystery's culprit.
    Alibi(String),
    /// A mystery's culprit has told a lie or left a mark, which rules out everybody else.
    Slip,
    /// The party can tell where the story's patrol, quarry or rivals are, and where they go next.
    Timetable,
    /// The party can tell a race's short way from its long one, and is warned of what is on it.
    Shortcut,
    /// The party knows the right answer to the puzzle in this room.
    Rule(RoomNumber),
}

/// A way to turn a fight against the leader.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exploit {
    /// What it takes, besides knowing the fact.
    pub needs: Vec<Deed>,
    /// The damage and conditions that the leader suffers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effect: Option<Box<Effect>>,
    /// What becomes of the leader's side, whether or not the leader saves against the effect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collapse: Option<Collapse>,
}

/// How the leader's side gives way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Collapse {
    /// The followers in the fight stop fighting, and the leader goes on alone.
    Deserted,
    /// The leader yields on becoming Bloodied, and the followers with the leader.
    Yields,
}

/// The choice that an oddity puts to the party, and what comes of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Puzzle {
    /// What the players are asked. It gives nothing away.
    pub question: String,
    /// What they can try, each short enough for a button.
    pub answers: Vec<String>,
    /// The index in `answers` of the one that works.
    pub right: usize,
    /// The room in which the rule is shown safely.
    pub lesson: RoomNumber,
    /// What a wrong answer does to whoever gave it.
    pub penalty: Effect,
    /// What the right answer wins.
    #[serde(rename = "prize_copper")]
    pub prize: Money,
    /// Whether the party must answer in order to go on through the room. A wrong answer lets them
    /// by too, at the cost of the penalty.
    #[serde(skip_serializing_if = "is_default")]
    pub bars_the_way: bool,
}
