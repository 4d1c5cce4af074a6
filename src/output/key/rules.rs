//! Looks up whole rules by name: a creature's stat block, a spell, a magic item or a condition.

use itertools::Itertools;

use super::{Line, Section, stat_block};
use crate::content::{Content, Lore};
use crate::model::dungeon::{Dungeon, MAX_NAME, StatBlock};
use crate::util::text;

const MOST_NEAR_MISSES: usize = 5;

/// Returns the rules of a spell, a magic item or a condition, under the title `name`.
fn lore_section(name: &str, lore: &Lore) -> Section {
    let mut lines = vec![Line::default().italic(&lore.facts)];
    lines.extend(lore.rules.iter().map(Line::of));
    Section {
        title: name.to_owned(),
        lines,
    }
}

/// Returns the rules of each spell, magic item and condition that has a name which is wanted.
fn lore_sections(content: &Content, is_wanted: impl Fn(&str) -> bool) -> Vec<Section> {
    let mut sections = Vec::new();
    for (name, lore) in content.lore.iter() {
        if is_wanted(name) || lore.also.iter().any(|other_name| is_wanted(other_name)) {
            sections.push(lore_section(name, lore));
        }
    }
    sections
}

/// Returns every name that can be looked up and holds all the words typed. Names that begin with
/// those words come first, and then shorter names. `dungeon` adds its own creatures.
pub fn names_like<'a>(content: &'a Content, dungeon: &'a Dungeon, typed: &str) -> Vec<&'a String> {
    let wanted = text::slug(typed);
    let creature_names = all_stat_blocks(content, dungeon).map(|(name, _)| name);
    let mut names: Vec<&String> = creature_names.chain(content.lore.keys()).unique().collect();
    names.retain(|name| {
        let slug = text::slug(name);
        wanted.split('-').all(|word| slug.contains(word))
    });
    names.sort_by_cached_key(|name| {
        let slug = text::slug(name);
        (!slug.starts_with(&wanted), slug.len())
    });
    names
}

/// Returns the rules of everything that goes by a name, or of the only thing whose name is like it.
/// The error is a sentence for the user, which suggests other names if it can.
pub fn look_up(content: &Content, dungeon: &Dungeon, typed: &str) -> Result<Vec<Section>, String> {
    let mut found = named_exactly(content, dungeon, typed);
    if found.is_empty() {
        found = magic_item(content, typed);
    }
    if !found.is_empty() {
        return Ok(found);
    }

    let near_misses = names_like(content, dungeon, typed);
    if let [only] = near_misses.as_slice() {
        return Ok(named_exactly(content, dungeon, only));
    }
    let quoted = text::excerpt(typed, MAX_NAME);
    if near_misses.is_empty() || text::slug(typed).is_empty() {
        return Err(format!(
            "There is no monster, spell, condition or magic item called \"{quoted}\"."
        ));
    }
    let suggestions = text::listed(near_misses.iter().take(MOST_NEAR_MISSES), "or");
    Err(format!(
        "Nothing is called just \"{quoted}\". Try {suggestions}."
    ))
}

/// Returns the rules of a treasure, or nothing if it is not magic. Its name may have a variant in
/// brackets. For a Spell Scroll that is its spell, whose rules are returned too.
pub fn magic_item(content: &Content, item: &str) -> Vec<Section> {
    let (general_name, variant) = item.split_once(" (").unwrap_or((item, ""));
    let mut names = vec![item, general_name];
    if general_name.eq_ignore_ascii_case("Spell Scroll") {
        names.extend(variant.strip_suffix(')'));
    }
    lore_sections(content, |name| {
        names.iter().any(|wanted| name.eq_ignore_ascii_case(wanted))
    })
}

/// Returns the rules of whatever has just this name, ignoring letter case and punctuation.
fn named_exactly(content: &Content, dungeon: &Dungeon, typed: &str) -> Vec<Section> {
    let folded = text::fold(typed);
    let slug = text::slug(typed);
    // A name in another script has an empty slug, and so is compared by its folded form alone.
    let is_wanted =
        |name: &str| text::fold(name) == folded || (!slug.is_empty() && text::slug(name) == slug);

    let mut sections = Vec::new();
    let mut blocks = all_stat_blocks(content, dungeon);
    if let Some((name, block)) =
        blocks.find(|(name, block)| is_wanted(name) || is_wanted(&block.plural))
    {
        sections.push(stat_block(name, block));
    }
    sections.extend(lore_sections(content, is_wanted));
    sections
}

/// Returns the campaign's stat blocks, then the dungeon's, then the bestiary's. Where two have one
/// name, the first is the one that counts.
fn all_stat_blocks<'a>(
    content: &'a Content,
    dungeon: &'a Dungeon,
) -> impl Iterator<Item = (&'a String, &'a StatBlock)> {
    let own = dungeon.lent_blocks.iter().chain(&dungeon.stat_blocks);
    own.chain(content.bestiary.iter())
}
