//! A stat block as its source words it, and that made into one of ours.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::rule;
use crate::content::Content;
use crate::model::dungeon::{ABILITIES, MAX_NAME, MAX_SENTENCE, StatBlock};
use crate::model::rules::{modifier, space_of_size, xp_of_cr};
use crate::util::text::{self, pattern};

/// In characters of traits and actions: three times the SRD's longest.
const MOST_WORDS: usize = 12_000;
const LONGEST_QUOTED: usize = 40;
const MOST_QUOTED: usize = 6;
const USUAL_LEGENDARY_USES: &str = "3";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    ArmourClass,
    HitPoints,
    Speed,
    Initiative,
    Saves,
    Skills,
    Senses,
    Languages,
    Challenge,
    Vulnerable,
    Resistant,
    Immune,
    ConditionImmune,
    Gear,
    Proficiency,
    Habitat,
    Treasure,
}

const LABELS: [(Fact, &[&str]); 17] = [
    (Fact::ArmourClass, &["armor class", "armour class", "ac"]),
    (Fact::HitPoints, &["hit points", "hp"]),
    (Fact::Speed, &["speed"]),
    (Fact::Initiative, &["initiative"]),
    (Fact::Saves, &["saving throws", "saves"]),
    (Fact::Skills, &["skills"]),
    (Fact::Senses, &["senses"]),
    (Fact::Languages, &["languages"]),
    (Fact::Challenge, &["challenge rating", "challenge", "cr"]),
    (
        Fact::Vulnerable,
        &["damage vulnerabilities", "vulnerabilities"],
    ),
    (
        Fact::Resistant,
        &["damage resistances", "damage resistance", "resistances"],
    ),
    (Fact::Immune, &["damage immunities", "immunities"]),
    (Fact::ConditionImmune, &["condition immunities"]),
    (Fact::Gear, &["gear"]),
    (Fact::Proficiency, &["proficiency bonus", "pb"]),
    (Fact::Habitat, &["habitat"]),
    (Fact::Treasure, &["treasure"]),
];

impl Fact {
    /// The label that a line opens with, and the rest of it.
    pub fn read(line: &str) -> Option<(Self, &str)> {
        let mut labels = LABELS
            .iter()
            .flat_map(|&(fact, labels)| labels.iter().map(move |label| (fact, label)));
        labels.find_map(|(fact, label)| {
            let (start, rest) = line.split_at_checked(label.len())?;
            (start.eq_ignore_ascii_case(label) && !rest.starts_with(char::is_alphabetic))
                .then(|| (fact, rest.trim_start_matches([':', '.', ' '])))
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Group {
    Traits,
    Actions,
    BonusActions,
    Reactions,
    Legendary,
}

impl Group {
    pub fn named(heading: &str) -> Option<Self> {
        let all = [
            ("traits", Self::Traits),
            ("actions", Self::Actions),
            ("bonus actions", Self::BonusActions),
            ("reactions", Self::Reactions),
            ("legendary actions", Self::Legendary),
        ];
        all.into_iter()
            .find(|(name, _)| heading.trim_end_matches(':').eq_ignore_ascii_case(name))
            .map(|(_, group)| group)
    }
}

pub struct Entry {
    pub group: Group,
    /// Empty for the words that open the legendary actions.
    pub name: String,
    pub text: String,
}

#[derive(Default)]
pub struct RawStatBlock {
    pub name: String,
    pub kind: String,
    pub facts: BTreeMap<Fact, String>,
    /// All the lines that give its abilities.
    pub scores: String,
    pub entries: Vec<Entry>,
    /// Headings and lines that are no part of a stat block.
    pub unread: Vec<String>,
}

#[derive(Debug)]
pub struct Reading {
    pub name: String,
    pub block: StatBlock,
    /// Whole sentences on what was missing or left out.
    pub remarks: Vec<String>,
}

fn number<T: std::str::FromStr>(text: &str) -> Option<T> {
    pattern!(r"[+-]?\d+")
        .find(&text.replace('–', "-").replace(',', ""))?
        .as_str()
        .parse()
        .ok()
}

fn after<T: std::str::FromStr>(word: &str, text: &str) -> Option<T> {
    let lower = text.to_lowercase();
    number(lower.split_once(word)?.1.split([',', ';']).next()?)
}

impl RawStatBlock {
    fn fact(&self, fact: Fact) -> &str {
        self.facts
            .get(&fact)
            .map_or("", |value| value.trim_matches(['-', '–', '—', ' ']))
    }

    /// Each score, with its saving throw where the table has one.
    fn abilities(&self) -> Option<[(u8, Option<i8>); 6]> {
        let scores = self.scores.replace('–', "-");
        let with_modifiers = pattern!(r"(\d+) ?\([^)]*\)")
            .captures_iter(&scores)
            .map(|found| Some((found[1].parse().ok()?, None)));
        let named =
            pattern!(r"(?i)\b(?:str|dex|con|int|wis|cha)[a-z]*:? (\d+)(?: [+-]\d+ ([+-]\d+))?")
                .captures_iter(&scores);
        let named = named.map(|found| {
            Some((
                found[1].parse().ok()?,
                found.get(2).and_then(|save| save.as_str().parse().ok()),
            ))
        });
        let bare = scores
            .split(' ')
            .filter_map(|word| word.parse().ok().filter(|_| !word.starts_with('+')))
            .map(|score| Some((score, None)));
        [
            with_modifiers.collect_vec(),
            named.collect_vec(),
            bare.collect_vec(),
        ]
        .into_iter()
        .find_map(|all| all.into_iter().flatten().next_array())
    }

    fn challenge(&self) -> Option<(String, u32)> {
        let cr = pattern!(r"^\d+(?:[/.]\d+)?")
            .find(self.fact(Fact::Challenge))?
            .as_str();
        let cr = [("0.5", "1/2"), ("0.25", "1/4"), ("0.125", "1/8")]
            .into_iter()
            .find(|&(decimal, _)| decimal == cr)
            .map_or(cr, |(_, fraction)| fraction);
        Some((cr.to_owned(), xp_of_cr(cr)?))
    }

    /// All but its traits and actions.
    fn figures(&self, name: &str, remarks: &mut Vec<String>) -> Result<StatBlock, String> {
        let needed = |what: &str| format!("{name} has no number for its {what}");
        let abilities = self.abilities();
        remarks.extend(
            abilities
                .is_none()
                .then(|| "Its six ability scores were not found, so its saves count as +0.".into()),
        );
        let abilities = abilities.unwrap_or([(0, Some(0)); 6]);
        let [_, dexterity, _, _, wisdom, _] =
            abilities.map(|(score, _)| if score == 0 { 0 } else { modifier(score) });
        let save = |nth: usize| {
            after(&ABILITIES[nth].to_lowercase(), self.fact(Fact::Saves))
                .or(abilities[nth].1)
                .unwrap_or(modifier(abilities[nth].0))
        };
        let (cr, xp) = self.challenge().unwrap_or_else(|| {
            remarks.push("It has no CR, so it counts as 0 XP and its fights are harder than their grades. To mend that, add a line such as \"Challenge 2\" and bring it in again.".into());
            ("?".into(), 0)
        });
        let mut line = |text: &str, limit: usize| {
            remarks.extend(
                (text::length(text) > limit)
                    .then(|| format!("Cut short: {}", text::clip(text, LONGEST_QUOTED))),
            );
            text::excerpt(
                text.replace("ft.", "ft").trim_matches([',', ';', ' ']),
                limit,
            )
        };
        let senses =
            pattern!(r"(?i)passive perception:? ?\d*").replace(self.fact(Fact::Senses), "");
        let immune = [Fact::Immune, Fact::ConditionImmune]
            .map(|fact| self.fact(fact))
            .join("; ");
        let dice = pattern!(r"\d+ ?d ?\d+( ?[+-] ?\d+)?")
            .find(self.fact(Fact::HitPoints))
            .map_or("", |dice| dice.as_str());
        Ok(StatBlock {
            plural: text::clip(&text::plural(name), MAX_NAME),
            kind: line(
                &self
                    .kind
                    .split(' ')
                    .map(|word| {
                        if word == "of" || word == "or" {
                            word.into()
                        } else {
                            text::capitalised(word)
                        }
                    })
                    .join(" "),
                MAX_SENTENCE,
            )
            .into(),
            space: space_of_size(self.kind.split(' ').next().unwrap_or_default()),
            cr,
            xp,
            ac: number(self.fact(Fact::ArmourClass)).ok_or_else(|| needed("Armor Class"))?,
            hp: number(self.fact(Fact::HitPoints))
                .filter(|&hp| hp > 0)
                .ok_or_else(|| needed("Hit Points"))?,
            hit_dice: line(&dice.replace(' ', ""), MAX_NAME),
            initiative: self
                .facts
                .get(&Fact::Initiative)
                .and_then(|value| number(value))
                .or(after("initiative", self.fact(Fact::ArmourClass)))
                .unwrap_or(dexterity),
            speed: line(self.fact(Fact::Speed), MAX_NAME).into(),
            perception: after("perception", self.fact(Fact::Senses))
                .unwrap_or(10_u8.saturating_add_signed(wisdom)),
            abilities: abilities.map(|(score, _)| score),
            saves: std::array::from_fn(save),
            skills: line(self.fact(Fact::Skills), MAX_SENTENCE),
            senses: line(&senses, MAX_SENTENCE),
            languages: line(self.fact(Fact::Languages), MAX_SENTENCE),
            vulnerable: line(self.fact(Fact::Vulnerable), MAX_SENTENCE).into(),
            resistant: line(self.fact(Fact::Resistant), MAX_SENTENCE).into(),
            immune: line(&immune, MAX_SENTENCE).into(),
            gear: line(self.fact(Fact::Gear), MAX_SENTENCE),
            ..StatBlock::default()
        })
    }

    fn add_rules(&self, block: &mut StatBlock) {
        // "11 (14 with mage armor)" says more than its first figure does.
        let armour = self
            .fact(Fact::ArmourClass)
            .split("Initiative")
            .next()
            .unwrap_or_default();
        if pattern!(r"\d\D+\d").is_match(armour) {
            block.traits.extend(rule::lines("Armor Class", armour));
        }
        if self
            .fact(Fact::HitPoints)
            .split_once(')')
            .is_some_and(|(_, rest)| rest.contains(char::is_alphanumeric))
        {
            block
                .traits
                .extend(rule::lines("Hit Points", self.fact(Fact::HitPoints)));
        }
        for Entry { group, name, text } in &self.entries {
            if *group == Group::Legendary && block.legendary_uses.is_empty() {
                let is_preface = name.is_empty() || text::mentions(name, "uses");
                block.legendary_uses = number::<u8>(text)
                    .filter(|_| is_preface)
                    .map_or(USUAL_LEGENDARY_USES.into(), |uses| uses.to_string().into());
                if is_preface {
                    continue;
                }
            }
            let list = match group {
                Group::Traits => &mut block.traits,
                Group::Actions => &mut block.actions,
                Group::BonusActions => &mut block.bonus_actions,
                Group::Reactions => &mut block.reactions,
                Group::Legendary => &mut block.legendary_actions,
            };
            list.extend(rule::lines(
                if name.is_empty() { "Also" } else { name },
                text,
            ));
        }
    }

    pub fn finish(mut self, content: &Content) -> Result<Reading, String> {
        let typed = text::excerpt(&self.name, MAX_NAME);
        // So that it takes the place of the SRD's however it is spelt.
        let name = content
            .srd
            .keys()
            .find(|name| name.eq_ignore_ascii_case(&typed))
            .cloned()
            .unwrap_or(typed);
        if !name.contains(char::is_alphanumeric) {
            return Err("a stat block has no name above it".into());
        } else if self
            .entries
            .iter()
            .map(|entry| text::length(&entry.text))
            .sum::<usize>()
            > MOST_WORDS
        {
            return Err(format!(
                "{name} has more than {MOST_WORDS} characters of traits and actions"
            ));
        }
        let mut remarks = Vec::new();
        let mut block = self.figures(&name, &mut remarks)?;
        self.add_rules(&mut block);
        block
            .validate()
            .map_err(|cause| format!("in {name}, {cause}"))?;
        self.unread.extend(
            [Fact::Habitat, Fact::Treasure]
                .iter()
                .filter(|fact| self.facts.contains_key(fact))
                .map(|fact| format!("{fact:?}")),
        );
        let unread = self
            .unread
            .iter()
            .take(MOST_QUOTED)
            .map(|line| format!("\"{}\"", text::excerpt(line, LONGEST_QUOTED)))
            .join(", ");
        let notes = [
            (
                block.attacks().next().is_none(),
                "It has no attack that a button can roll.".to_owned(),
            ),
            (
                self.kind.is_empty(),
                "Its size was not found, so it takes one square.".to_owned(),
            ),
            (
                block
                    .rules()
                    .any(|rule| rule.contains(char::REPLACEMENT_CHARACTER)),
                "Some characters were lost: save the file as UTF-8.".to_owned(),
            ),
            (
                !unread.is_empty(),
                format!(
                    "Not read: {unread}{}.",
                    if self.unread.len() > MOST_QUOTED {
                        " and more"
                    } else {
                        ""
                    }
                ),
            ),
        ];
        remarks.extend(
            notes
                .into_iter()
                .filter(|(applies, _)| *applies)
                .map(|(_, note)| note),
        );
        Ok(Reading {
            name,
            block,
            remarks,
        })
    }
}
