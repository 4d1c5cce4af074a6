//! Plots, and each faction's tellings of them. `docs/stories.md` explains each field.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::schema::Activity;
use crate::model::dungeon::{ClueKind, Glimpse, Tone};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plot {
    pub premise: String,
    pub kept: Kept,
    #[serde(rename = "situation")]
    pub situations: Vec<Situation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kept {
    Goal,
    Deep,
}

/// A lieutenant's small trouble.
#[derive(Debug, Deserialize)]
pub struct Situation {
    pub tone: Tone,
    #[serde(flatten)]
    pub conduct: Conduct,
}

#[derive(Debug, Deserialize)]
pub struct Conduct {
    #[serde(default)]
    pub role: String,
    pub doing: String,
    pub wants: String,
    pub offers: String,
    #[serde(default)]
    pub alarm: String,
    #[serde(default)]
    pub yields: String,
}

#[derive(Debug, Deserialize)]
pub struct StoryTemplates {
    #[serde(rename = "story")]
    pub all: Vec<StoryTemplate>,
}

/// A story before it is cast onto rooms.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoryTemplate {
    pub plot: String,
    pub tone: Tone,
    pub tagline: String,
    pub hook: String,
    pub truth: String,
    pub peace: String,
    pub clock: Vec<String>,
    pub endings: Vec<String>,
    pub traces: Vec<String>,
    pub people: BTreeMap<String, Character>,
    pub things: BTreeMap<String, Prop>,
    #[serde(rename = "fact")]
    pub facts: Vec<FactTemplate>,
    pub doings: Doings,
}

#[derive(Debug, Deserialize)]
pub struct Character {
    /// Each in full and in short.
    pub names: Vec<[String; 2]>,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    #[serde(flatten)]
    pub conduct: Conduct,
    #[serde(default)]
    pub stat_blocks: Vec<String>,
    #[serde(default)]
    pub side: String,
    #[serde(default)]
    pub followers: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct Prop {
    pub name: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    pub text: String,
    pub piece: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FactTemplate {
    pub kind: String,
    pub text: String,
    #[serde(default)]
    pub rule: String,
    pub clues: Vec<ClueTemplate>,
}

#[derive(Debug, Deserialize)]
pub struct ClueTemplate {
    pub medium: ClueKind,
    pub text: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    pub by: Option<String>,
    pub piece: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Doings {
    pub leader: Vec<Activity>,
    pub rival: Vec<Activity>,
}

/// A rule that is shown safely in one room, and needed under pressure in another.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Puzzle {
    pub name: String,
    pub lesson: PuzzlePart,
    pub test: PuzzlePart,
}

#[derive(Debug, Deserialize)]
pub struct PuzzlePart {
    pub piece: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    pub play: String,
}
