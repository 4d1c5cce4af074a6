//! Creatures counted in words, by their names or by their looks.

use super::Content;
use crate::model::dungeon::{Dungeon, StatBlock};
use crate::util::grouping::grouped;
use crate::util::text;

/// "3 Goblin Warriors", "Ogre".
pub fn headcount(block: Option<&StatBlock>, same: &[&String]) -> String {
    let plural = block
        .map(|block| &block.plural)
        .filter(|plural| !plural.is_empty());
    if same.len() == 1 {
        same[0].clone()
    } else {
        format!("{} {}", same.len(), plural.unwrap_or(same[0]))
    }
}

pub fn headcounts<'a>(
    content: &Content,
    dungeon: &Dungeon,
    names: impl IntoIterator<Item = &'a String>,
) -> String {
    let kinds = grouped(names, |name| *name);
    text::listed(
        kinds
            .iter()
            .map(|same| headcount(content.stat_block(dungeon, same[0]), same)),
        "and",
    )
}

/// "three lean goblins and a grey wolf", as those who see them would say.
pub fn appearances<'a>(
    content: &Content,
    dungeon: &Dungeon,
    names: impl IntoIterator<Item = &'a String>,
) -> String {
    let look = |same: &Vec<&String>| match content.appearances.get(same[0]) {
        Some(look) if same.len() == 1 => look.one.clone(),
        Some(look) => format!("{} {}", text::number_word(same.len()), look.many),
        None if same.len() == 1 => text::with_article(same[0]),
        None => headcount(content.stat_block(dungeon, same[0]), same),
    };
    text::listed(grouped(names, |name| *name).iter().map(look), "and")
}
