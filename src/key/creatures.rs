//! Creatures in words: how many there are, and the figures to run them.

use super::Line;
use crate::content::Content;
use crate::dungeon::{Dungeon, StatBlock};
use crate::grouping::grouped;
use crate::text::{self, capitalised};

/// "3 Goblin Warriors", "Ogre".
fn headcount(block: Option<&StatBlock>, same: &[&String]) -> String {
    let plural = block.map(|block| &block.plural).filter(|plural| !plural.is_empty());
    if same.len() == 1 { same[0].clone() } else { format!("{} {}", same.len(), plural.unwrap_or(same[0])) }
}

pub fn headcounts<'a>(content: &Content, dungeon: &Dungeon, names: impl IntoIterator<Item = &'a String>) -> String {
    let kinds = grouped(names, |name| *name);
    text::listed(kinds.iter().map(|same| headcount(content.stat_block(dungeon, same[0]), same)), "and")
}

/// A line of figures for each kind of creature.
pub fn creatures<'a>(content: &Content, dungeon: &Dungeon, names: impl IntoIterator<Item = &'a String>) -> Vec<Line> {
    let mut lines = Vec::new();
    for same in grouped(names, |name| *name) {
        let block = content.stat_block(dungeon, same[0]);
        lines.push(Line::default().bold(headcount(block, &same)).then(figures(block)));
    }
    lines
}

pub fn figures(block: Option<&StatBlock>) -> Line {
    let Some(block) = block else { return Line::default() };
    let StatBlock { ac, hp, initiative, speed, perception, .. } = block;
    let saves = ["Str", "Dex", "Con", "Int", "Wis", "Cha"]
        .iter()
        .zip(block.saves)
        .map(|(ability, bonus)| format!("{ability} {bonus:+}"));
    let mut line = Line::of(format!(": AC {ac}, HP {hp}, init {initiative:+}, {speed}, Perception {perception}."));
    line = block.actions.iter().fold(line, |line, action| line.plain(format!(" {action}.")));
    let rest = block.traits.iter().cloned().chain([format!("saves {}", saves.collect::<Vec<_>>().join(", "))]);
    line.plain(" ").italic(format!("{}.", capitalised(&rest.collect::<Vec<_>>().join("; "))))
}
