//! Creatures in words: how many there are, and the figures to run them.

use super::Line;
use crate::dungeon::{Dungeon, StatBlock};
use crate::grouping::grouped;
use crate::text::{self, capitalised};

/// "3 Goblin Warriors", "Ogre".
fn headcount(dungeon: &Dungeon, name: &str, count: usize) -> String {
    let plural = dungeon.stat_blocks.get(name).map(|block| block.plural.as_str()).filter(|plural| !plural.is_empty());
    if count == 1 { name.to_owned() } else { format!("{count} {}", plural.unwrap_or(name)) }
}

pub fn headcounts<'a>(dungeon: &Dungeon, names: impl IntoIterator<Item = &'a String>) -> String {
    text::listed(grouped(names, |name| *name).iter().map(|same| headcount(dungeon, same[0], same.len())), "and")
}

/// A line of figures for each kind of creature.
pub fn creatures<'a>(dungeon: &Dungeon, names: impl IntoIterator<Item = &'a String>) -> Vec<Line> {
    let line = |same: Vec<&String>| {
        Line::default().bold(headcount(dungeon, same[0], same.len())).then(figures(dungeon.stat_blocks.get(same[0])))
    };
    grouped(names, |name| *name).into_iter().map(line).collect()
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
