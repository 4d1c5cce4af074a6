//! Creatures counted in words, by their names or by their looks.

use super::Content;
use crate::model::dungeon::{Dungeon, Monster, Room, StatBlock};
use crate::util::grouping::grouped;
use crate::util::text;

/// Returns creatures of one kind counted in words: "3 Goblin Warriors", or just "Ogre" for one.
///
/// `names` has the same name once for each creature, and `block` is their stat block, which gives
/// the plural.
pub fn headcount(block: Option<&StatBlock>, names: &[&String]) -> String {
    let name = names[0];
    if names.len() == 1 {
        return name.clone();
    }
    let plural = match block {
        Some(block) if !block.plural.is_empty() => &block.plural,
        _ => name,
    };
    format!("{} {plural}", names.len())
}

/// Returns creatures counted by the names of their stat blocks, as the GM is told of them: "3
/// Goblin Warriors and Ogre". `names` has one entry for each creature.
pub fn headcounts<'a>(
    content: &Content,
    dungeon: &Dungeon,
    names: impl IntoIterator<Item = &'a String>,
) -> String {
    let mut counts = Vec::new();
    for same_kind in grouped(names, |name| *name) {
        let block = content.stat_block(dungeon, same_kind[0]);
        counts.push(headcount(block, &same_kind));
    }
    text::listed(counts, "and")
}

/// Returns creatures counted by their looks, as the players are told of them: "three lean goblins
/// and a grey wolf". `names` has one entry for each creature. One with no written appearance is
/// named if it is the SRD's. A GM's own is not, since its name may be a secret.
pub fn appearances<'a>(
    content: &Content,
    dungeon: &Dungeon,
    names: impl IntoIterator<Item = &'a String>,
) -> String {
    let mut descriptions = Vec::new();
    for same_kind in grouped(names, |name| *name) {
        let name = same_kind[0];
        let count = same_kind.len();
        let description = match content.appearances.get(name) {
            Some(appearance) if count == 1 => appearance.one.clone(),
            Some(appearance) => format!("{} {}", text::number_word(count), appearance.many),
            None if !content.srd.contains_key(name) => {
                unnamed(content.stat_block(dungeon, name), count)
            }
            None if count == 1 => text::with_article(name),
            None => headcount(content.stat_block(dungeon, name), &same_kind),
        };
        descriptions.push(description);
    }
    text::listed(descriptions, "and")
}

/// Returns the words for one and for many of a monster, if the story gives its side a look of its own.
/// Only humanoids have that look.
pub fn side_look<'a>(
    content: &Content,
    dungeon: &'a Dungeon,
    room: &Room,
    monster: &Monster,
) -> Option<&'a [String; 2]> {
    let story = dungeon.story();
    let side = story.side_in(monster.state.came_from.unwrap_or(room.number))?;
    let block = content.stat_block(dungeon, &monster.stat_block)?;
    let is_member = block.creature_type() == "Humanoid" && !monster.stray;
    story.sides[side].look.as_ref().filter(|_| is_member)
}

/// Returns some creatures counted in words. Each has its words for one and for many.
pub fn counted_looks<'a>(looks: impl IntoIterator<Item = &'a [String; 2]>) -> Vec<String> {
    let mut counted = Vec::new();
    for alike in grouped(looks, |look| *look) {
        let [one, many] = alike[0];
        counted.push(match alike.len() {
            1 => one.clone(),
            count => format!("{} {many}", text::number_word(count)),
        });
    }
    counted
}

/// Returns some of a room's monsters counted by their looks, or by their side's if it has one.
pub fn looks_in_room<'a>(
    content: &Content,
    dungeon: &Dungeon,
    room: &Room,
    monsters: impl IntoIterator<Item = &'a Monster>,
) -> String {
    let mut side_looks = Vec::new();
    let mut others = Vec::new();
    for monster in monsters {
        match side_look(content, dungeon, room, monster) {
            Some(look) => side_looks.push(look),
            None => others.push(&monster.stat_block),
        }
    }
    let mut looks = counted_looks(side_looks);
    looks.push(appearances(content, dungeon, others));
    looks.retain(|look| !look.is_empty());
    looks.join(", and ")
}

/// Returns `count` creatures in words that tell only what anyone could see of their type: "a
/// stranger", or "two strange beasts".
fn unnamed(block: Option<&StatBlock>, count: usize) -> String {
    let type_name = block.map_or("", |block| &block.kind.data().type_name);
    let noun = match type_name.to_lowercase().as_str() {
        "humanoid" => "stranger",
        "beast" => "strange beast",
        "undead" => "undead creature",
        "dragon" => "dragon",
        "giant" => "giant",
        "ooze" => "ooze",
        _ => "strange creature",
    };
    if count == 1 {
        return text::with_article(noun);
    }
    format!("{} {noun}s", text::number_word(count))
}
