//! A creature's figures and rules.

use serde::{Deserialize, Serialize};

use super::is_default;
use crate::util::text::pattern;

pub const ABILITIES: [&str; 6] = ["Str", "Dex", "Con", "Int", "Wis", "Cha"];

/// Each rule is one line, "Name (limit): text".
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StatBlock {
    pub plural: String,
    /// Its size and type.
    pub kind: String,
    /// The side of the space that it fills, in squares.
    pub space: u8,
    pub cr: String,
    pub xp: u32,
    pub ac: u8,
    pub hp: u16,
    pub hit_dice: String,
    pub initiative: i8,
    pub speed: String,
    pub perception: u8,
    /// Scores, in the order of [`ABILITIES`]; all zero if they are not known.
    pub abilities: [u8; 6],
    pub saves: [i8; 6],
    #[serde(skip_serializing_if = "is_default")]
    pub skills: String,
    #[serde(skip_serializing_if = "is_default")]
    pub senses: String,
    #[serde(skip_serializing_if = "is_default")]
    pub languages: String,
    #[serde(skip_serializing_if = "is_default")]
    pub vulnerable: String,
    #[serde(skip_serializing_if = "is_default")]
    pub resistant: String,
    #[serde(skip_serializing_if = "is_default")]
    pub immune: String,
    #[serde(skip_serializing_if = "is_default")]
    pub gear: String,
    pub traits: Vec<String>,
    pub actions: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub bonus_actions: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub reactions: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub legendary_uses: String,
    #[serde(skip_serializing_if = "is_default")]
    pub legendary_actions: Vec<String>,
}

/// An action that is rolled to hit.
#[derive(Debug, Clone, PartialEq)]
pub struct Attack<'a> {
    pub name: &'a str,
    pub bonus: i32,
    /// The dice and the type of each kind of damage that every hit deals.
    pub damage: Vec<(&'a str, &'a str)>,
    /// What else a hit does.
    pub rider: &'a str,
}

impl<'a> Attack<'a> {
    /// From a line such as "Bite: +4 to hit, reach 10 ft, 1d6+2 piercing + 1d6 fire. Then a rider". Dice may follow
    /// their average: "5 (1d6+2)".
    fn read(line: &'a str) -> Option<Self> {
        let parts =
            pattern!(r"^([^:]+): ([+-]\d{1,2}) to hit([^.]*)(?:\. (.*))?").captures(line)?;
        let part = |index: usize| parts.get(index).map_or("", |part| part.as_str());
        let dice_and_type = pattern!(r"[,+] (?:\d+ \()?(\d+(?:d\d+(?:[+-]\d+)?)?)\)? ([a-z]{4,})");
        let damage = dice_and_type
            .captures_iter(part(3))
            .map(|kind| kind.extract::<2>().1.into())
            .collect();
        Some(Self {
            name: part(1),
            bonus: part(2).parse().ok()?,
            damage,
            rider: part(4),
        })
    }
}

impl StatBlock {
    pub fn rules(&self) -> impl Iterator<Item = &String> {
        [
            &self.traits,
            &self.actions,
            &self.bonus_actions,
            &self.reactions,
            &self.legendary_actions,
        ]
        .into_iter()
        .flatten()
    }

    pub fn attacks(&self) -> impl Iterator<Item = Attack<'_>> {
        self.rules().filter_map(|line| Attack::read(line))
    }

    /// "Undead", from "Medium or Small Undead (Cleric)".
    pub fn creature_type(&self) -> &str {
        self.kind
            .split(" (")
            .next()
            .and_then(|kind| kind.split(' ').next_back())
            .unwrap_or_default()
    }
}
