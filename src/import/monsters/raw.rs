//! A stat block in its source's own words. Every format is read into this one shape.

use std::collections::BTreeMap;

use super::report::Remark;

/// A labelled line at the head of a stat block.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum HeaderField {
    Size,
    /// The creature's type. Its size may come before it, and its alignment after.
    Type,
    ArmourClass,
    HitPoints,
    HitDice,
    Speed,
    Initiative,
    /// All six ability scores, in any layout.
    Scores,
    Saves,
    Skills,
    Senses,
    PassivePerception,
    Languages,
    Challenge,
    Experience,
    Vulnerabilities,
    Resistances,
    Immunities,
    ConditionImmunities,
    Gear,
    // The rest are recognised so that they are not taken for traits, but are not kept.
    Alignment,
    Proficiency,
    Source,
    Habitat,
    Treasure,
}

/// A part of a stat block that lists traits or actions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum RuleSection {
    #[default]
    Traits,
    Actions,
    BonusActions,
    Reactions,
    Legendary,
    Mythic,
    Villain,
    Lair,
    Regional,
}

/// One trait or action.
#[derive(Debug)]
pub struct RawEntry {
    pub section: RuleSection,
    /// Empty for the words that open a section, and for an item of a list that has no name.
    pub name: String,
    pub text: String,
}

#[derive(Debug, Default)]
pub struct RawStatBlock {
    pub name: String,
    pub facts: BTreeMap<HeaderField, String>,
    pub entries: Vec<RawEntry>,
    /// The headings, lines and fields that have no place in a stat block.
    pub left_out: Vec<String>,
    /// What the reader of the format has found doubtful.
    pub remarks: Vec<Remark>,
}

impl RawStatBlock {
    pub fn named(name: String) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// Returns a fact's words, which are empty if it is missing or is only a dash.
    pub fn fact(&self, fact: HeaderField) -> &str {
        match self.facts.get(&fact) {
            Some(words) if words.contains(char::is_alphanumeric) => words.trim(),
            _ => "",
        }
    }

    pub fn has(&self, fact: HeaderField) -> bool {
        !self.fact(fact).is_empty()
    }

    pub fn set(&mut self, fact: HeaderField, words: impl Into<String>) {
        self.facts.insert(fact, words.into());
    }

    /// Adds a trait or an action, unless it has neither a name nor any text.
    pub fn add_entry(&mut self, section: RuleSection, name: &str, text: &str) {
        if name.is_empty() && text.is_empty() {
            return;
        }
        self.entries.push(RawEntry {
            section,
            name: name.to_owned(),
            text: text.to_owned(),
        });
    }

    pub fn has_entries_in(&self, section: RuleSection) -> bool {
        self.entries.iter().any(|entry| entry.section == section)
    }
}
