//! A creature's whole stat block, laid out as lines.

use itertools::Itertools;

use super::{Line, Section};
use crate::content::Content;
use crate::model::creature::CreatureRule;
use crate::model::dungeon::{ABILITIES, Dungeon, StatBlock};
use crate::model::rules::modifier;
use crate::util::text;

/// One line has the abilities of the body, and the next those of the mind.
const ABILITIES_PER_LINE: usize = 3;

/// Returns the stat block of each different creature in `names`, skipping any that has none.
pub fn stat_blocks<'a>(
    content: &Content,
    dungeon: &Dungeon,
    names: impl IntoIterator<Item = &'a String>,
) -> Vec<Section> {
    let mut sections = Vec::new();
    for name in names.into_iter().unique() {
        if let Some(block) = content.stat_block(dungeon, name) {
            sections.push(stat_block(name, block));
        }
    }
    sections
}

/// Returns all of a stat block, under the title `name`.
pub fn stat_block(name: &str, block: &StatBlock) -> Section {
    let mut lines = vec![kind_and_challenge(block), main_figures(block)];
    lines.extend(ability_lines(block));
    lines.push(defences_and_senses(block));
    lines.extend(block.traits.iter().map(|rule| rule_line(rule.data())));

    let legendary_heading = format!(
        "Legendary actions ({}; renewed each round, used after another's turn)",
        block.legendary_uses
    );
    for (heading, rules) in [
        ("Actions", &block.actions),
        ("Bonus actions", &block.bonus_actions),
        ("Reactions", &block.reactions),
        (legendary_heading.as_str(), &block.legendary_actions),
    ] {
        if !rules.is_empty() {
            lines.push(Line::default().italic(heading));
            lines.extend(rules.iter().map(|rule| rule_line(rule.data())));
        }
    }
    Section {
        title: name.to_owned(),
        lines,
    }
}

/// Returns "Medium Undead · CR 2 (450 XP)".
fn kind_and_challenge(block: &StatBlock) -> Line {
    let challenge = format!("CR {} ({} XP)", block.cr, block.xp);
    if block.kind.is_empty() {
        return Line::default().italic(challenge);
    }
    Line::default().italic(format!("{} · {challenge}", block.kind))
}

/// Returns "AC 13 · HP 36 (8d8) · initiative +3 · 30 ft".
fn main_figures(block: &StatBlock) -> Line {
    let mut rest = String::new();
    if !block.hit_dice.is_empty() {
        rest = format!(" ({})", block.hit_dice);
    }
    rest += &format!(" · initiative {:+} · {}", block.initiative, block.speed);
    Line::default()
        .bold(format!("AC {} · HP {}", block.ac, block.hp))
        .plain(rest)
}

/// Returns the six abilities, each with its modifier, and with its save where that differs.
fn ability_lines(block: &StatBlock) -> Vec<Line> {
    let mut abilities = Vec::new();
    for (index, name) in ABILITIES.iter().enumerate() {
        let score = block.abilities[index];
        let save = block.saves[index];
        abilities.push(match score {
            0 => format!("{name} save {save:+}"),
            _ if save == modifier(score) => format!("{name} {score} ({save:+})"),
            _ => format!("{name} {score} ({:+}, save {save:+})", modifier(score)),
        });
    }
    let rows = abilities.chunks(ABILITIES_PER_LINE);
    rows.map(|row| Line::of(row.join(" · "))).collect()
}

/// Returns the block's short lists on one line, leaving out those that are empty.
fn defences_and_senses(block: &StatBlock) -> Line {
    let mut senses = format!("passive Perception {}", block.perception);
    if !block.senses.is_empty() {
        senses = format!("{}, {senses}", block.senses);
    }
    let mut lists = Vec::new();
    for (label, list) in [
        ("Vulnerable", block.vulnerable.as_str()),
        ("Resistant", &block.resistant),
        ("Immune", &block.immune),
        ("Senses", &senses),
        ("Skills", &block.skills),
        ("Languages", &block.languages),
        ("Gear", &block.gear),
    ] {
        if !list.is_empty() {
            lists.push(Line::default().bold(label).plain(format!(" {list}.")));
        }
    }
    Line::joined(lists, " ")
}

/// Returns one trait or action, with its title in bold.
fn rule_line(rule: &CreatureRule) -> Line {
    if rule.title.is_empty() {
        return Line::of(format!("{}.", rule.text));
    }
    Line::default()
        .bold(format!("{}.", rule.title))
        .plain(format!(" {}.", text::capitalised(&rule.text)))
}
