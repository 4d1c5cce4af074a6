//! What there is to learn in a story, as it is written: facts, their clues, and puzzles.

use serde::Deserialize;
use strum::IntoStaticStr;

use super::Harm;
use crate::model::dungeon::{ClueKind, Deed, Glimpse};
use crate::model::effect::Ability;

/// What a fact is for. Each kind but `Lore` becomes the `Lesson` of the same name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FactKind {
    Weakness,
    Twist,
    Way,
    /// Something that matters only because a person or an ending needs it to be known.
    Lore,
    Timetable,
    Alibi,
    Slip,
    Ground,
    Shortcut,
    Rule,
}

impl FactKind {
    /// Returns whether a fact of this kind is a way to turn the fight against the leader. Its text
    /// is written without its subject, as in "fears fire".
    pub fn is_against_leader(self) -> bool {
        matches!(self, Self::Weakness | Self::Ground)
    }
}

/// Something that the party can learn, with the clues that point to it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FactTemplate {
    pub kind: FactKind,
    /// What deeds call it, if not by its kind.
    id: Option<String>,
    pub text: String,
    #[serde(default)]
    pub rule: String,
    /// What it takes to use a weakness, a hunt's ground or a way round.
    #[serde(default)]
    pub needs: Vec<Deed>,
    /// The ability with which the leader saves against what the fact `does`.
    pub save: Option<Ability>,
    /// What a weakness or a hunt's ground does to the leader.
    #[serde(default)]
    pub does: Vec<Harm>,
    /// For a way round, the part of whoever heads the side that it passes, if not the leader.
    pub past: Option<String>,
    /// For an alibi, the part of the suspect whom it rules out.
    pub clears: Option<String>,
    /// For a ruin's rule, the trap that tests it.
    pub test: Option<PuzzleTest>,
    pub clues: Vec<ClueTemplate>,
}

impl FactTemplate {
    /// Returns the id by which deeds, boons and clues name the fact.
    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or(self.kind.into())
    }
}

/// A clue as a story is written, before it has a room.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClueTemplate {
    pub medium: ClueKind,
    pub text: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    /// For a clue that is told, the part of the person who tells it.
    pub by: Option<String>,
    /// The id of the set piece that it must lie in.
    pub room: Option<String>,
    pub piece: Option<String>,
}

impl ClueTemplate {
    /// Returns the id of the person or the set piece whose room the clue must be in, if any.
    pub fn anchor(&self) -> Option<&str> {
        self.by.as_deref().or(self.room.as_deref())
    }

    /// Returns whether the clue is an object or a mark that can be put in any room.
    pub fn is_loose(&self) -> bool {
        matches!(self.medium, ClueKind::Seen | ClueKind::Written) && self.room.is_none()
    }
}

/// A rule that is shown safely in one room, and needed under pressure in another.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PuzzleTemplate {
    pub name: String,
    pub lesson: PuzzleLesson,
    pub test: PuzzleTest,
}

/// The half of a puzzle that shows its rule.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PuzzleLesson {
    pub piece: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    /// What the GM needs in order to run it.
    pub play: String,
}

/// The half of a puzzle that punishes those who have not learnt its rule.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PuzzleTest {
    pub piece: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    /// What the GM needs in order to run it.
    pub play: String,
    pub question: String,
    /// What the party can try. The first is right, and each dungeon shuffles them.
    pub answers: Vec<String>,
    /// The ability with which whoever answers wrongly saves against what the test `does`.
    pub save: Ability,
    pub does: Vec<Harm>,
}
