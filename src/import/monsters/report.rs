//! What an import says of itself: the monsters that were read, what was doubtful, what was skipped.

use itertools::Itertools;

use crate::model::dungeon::StatBlock;
use crate::util::text;

/// A report quotes no more than this many characters of any one line.
const LONGEST_QUOTE: usize = 50;
/// A remark quotes no more than this many lines.
const MOST_QUOTES: usize = 6;

/// The result of reading a file of monsters. It has at least one that was read.
#[derive(Debug, Default)]
pub struct Bestiary {
    pub read: Vec<ImportedMonster>,
    pub skipped: Vec<SkippedMonster>,
    /// Whether the file was not UTF-8, and its encoding had to be assumed.
    pub is_encoding_assumed: bool,
}

#[derive(Debug)]
pub struct ImportedMonster {
    pub name: String,
    pub block: StatBlock,
    pub remarks: Vec<Remark>,
}

/// Something that a GM should know about a monster that was read.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Remark {
    #[error("It has {stated} hit points, but {dice} averages {average}. The {stated} was kept.")]
    HitPointsDiffer {
        stated: u16,
        dice: String,
        average: i64,
    },
    #[error("It gives {stated} XP, but CR {cr} is worth {worth}. The {worth} was kept.")]
    ExperienceDiffers { stated: u32, cr: String, worth: u32 },
    #[error("{ability} {score} does not give a modifier of {stated:+}. The score was kept.")]
    ModifierDiffers {
        ability: &'static str,
        score: u8,
        stated: i32,
    },
    #[error("{attack} says {stated} damage, but {dice} averages {average}. The dice are rolled.")]
    DamageDiffers {
        attack: String,
        stated: i64,
        dice: String,
        average: i64,
    },
    #[error("Its {what} of {} was taken as {taken}.", quoted(.words))]
    NotPlainFigure {
        what: &'static str,
        words: String,
        taken: String,
    },
    #[error("Its {what} of {} could not be read.", quoted(.words))]
    UnreadableFigure { what: &'static str, words: String },
    #[error(
        "It has no CR, so it counts as 0 XP and its fights are harder than their grades. To mend \
         that, add a line such as \"Challenge 2\" and bring it in again."
    )]
    NoChallenge,
    #[error("Its six ability scores were not found, so they count as +0.")]
    NoScores,
    #[error("It gives modifiers but no ability scores, so the scores were worked out from those.")]
    ScoresFromModifiers,
    #[error("Its size was not found, so it takes one square.")]
    NoSize,
    #[error("It has no name, so its description was taken for one.")]
    NameFromDescription,
    #[error("Its name was taken from a heading some way above it, and its rules do not use it.")]
    NameFromAfar,
    #[error("Its name may include other words from the same line.")]
    NameHasMore,
    #[error("This was read as a rule, but may be lore or a note: {}.", quoted(.0))]
    MayBeLore(String),
    #[error("Its speed was not found.")]
    NoSpeed,
    #[error("No action was found.")]
    NoActions,
    #[error("It has no attack that can be rolled.")]
    NoAttack,
    #[error("{0} looks like an attack, but its bonus to hit could not be read: roll it by hand.")]
    AttackNotRead(String),
    #[error("The damage of {0} could not be read in full: roll it by hand.")]
    DamageNotRead(String),
    #[error("{0} seems to run into another action.")]
    EntriesRunTogether(String),
    #[error("This looks like part of a stat block, but was not read: {}.", quoted(.0))]
    StrayLine(String),
    #[error("It is based on {0}, and only what it states itself was read.")]
    BasedOn(String),
    #[error("This was cut short: {}.", quoted(.0))]
    CutShort(String),
    #[error("Some of its characters are garbled: save the original as UTF-8.")]
    Garbled,
    #[error("Not read: {}.", quoted_list(.0))]
    LeftOut(Vec<String>),
}

impl Remark {
    /// Returns whether the monster may be wrong, rather than only lacking lore or an attack.
    pub fn is_doubt(&self) -> bool {
        !matches!(self, Self::LeftOut(_) | Self::NoAttack)
    }
}

/// A monster that was not brought in, and why.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SkippedMonster {
    #[error("a stat block has no name")]
    Nameless,
    #[error("{name} has no usable number for its {what}")]
    MissingFigure { name: String, what: &'static str },
    #[error("{name} is a copy of {original}, and has no figures of its own")]
    Copy { name: String, original: String },
    #[error("{name} is there twice, and the later was kept")]
    Repeated { name: String },
    #[error("{name} has more than {limit} {unit}")]
    TooLarge {
        name: String,
        limit: usize,
        unit: &'static str,
    },
    #[error("the YAML of {name} cannot be read: {cause}")]
    BadYaml { name: String, cause: String },
    #[error("in {name}, {cause}")]
    Invalid { name: String, cause: String },
}

impl ImportedMonster {
    pub fn is_doubtful(&self) -> bool {
        self.remarks.iter().any(Remark::is_doubt)
    }

    /// Returns the monster's line in a report: its main figures, then each remark.
    pub fn describe(&self) -> String {
        let StatBlock { cr, ac, hp, .. } = &self.block;
        let flag = if self.is_doubtful() { "Check: " } else { "" };
        let mut line = format!("{flag}{} (CR {cr}, AC {ac}, HP {hp}).", self.name);
        for remark in &self.remarks {
            line += &format!(" {remark}");
        }
        line
    }
}

impl Bestiary {
    /// Returns how many monsters need a look, such as "2 to check, and 1 left out.", if any do.
    pub fn describe_trouble(&self) -> Option<String> {
        let doubtful = self.read.iter().filter(|one| one.is_doubtful()).count();
        match (doubtful, self.skipped.len()) {
            (0, 0) => None,
            (doubtful, 0) => Some(format!("{doubtful} to check.")),
            (0, skipped) => Some(format!("{skipped} left out.")),
            (doubtful, skipped) => Some(format!("{doubtful} to check, and {skipped} left out.")),
        }
    }

    /// Returns the lines that open a report: any doubt about the file, then each skipped monster.
    pub fn describe_file(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.is_encoding_assumed {
            let warning = "The file is not UTF-8, and was read as Windows-1252. If any letter \
                           looks wrong, save it as UTF-8 and bring it in again.";
            lines.push(warning.to_owned());
        }
        for skipped in &self.skipped {
            lines.push(format!("Left out: {skipped}."));
        }
        lines
    }
}

fn quoted(words: &str) -> String {
    format!("\"{}\"", text::excerpt(words, LONGEST_QUOTE))
}

fn quoted_list(lines: &[String]) -> String {
    let shown = lines
        .iter()
        .take(MOST_QUOTES)
        .map(|line| quoted(line))
        .join(", ");
    if lines.len() > MOST_QUOTES {
        return format!("{shown} and {} more", lines.len() - MOST_QUOTES);
    }
    shown
}
