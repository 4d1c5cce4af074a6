//! Looks up whole rules by name: a creature's stat block, a spell, a magic item, a condition or a
//! rule of play.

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

/// Returns every name that can be looked up. `dungeon` adds its own creatures.
fn all_names<'a>(content: &'a Content, dungeon: &'a Dungeon) -> Vec<&'a String> {
    let creature_names = all_stat_blocks(content, dungeon).map(|(name, _)| name);
    creature_names.chain(content.lore.keys()).unique().collect()
}

/// Returns the names that hold all the words typed. Names that begin with those words come first,
/// and then shorter names.
fn names_holding<'a>(mut names: Vec<&'a String>, typed: &str) -> Vec<&'a String> {
    let words = text::slug(typed);
    names.retain(|name| {
        let letters = text::letters(name);
        words.split('-').all(|word| letters.contains(word))
    });
    let start = text::letters(typed);
    names.sort_by_cached_key(|name| (!text::letters(name).starts_with(&start), name.len()));
    names
}

/// Returns the names to suggest for what has been typed so far, best first: those that hold its
/// words, or else the one that it is an older name or a misspelling of.
pub fn names_like<'a>(content: &'a Content, dungeon: &'a Dungeon, typed: &str) -> Vec<&'a String> {
    let all = all_names(content, dungeon);
    let mut names = names_holding(all.clone(), typed);
    if names.is_empty() {
        names.extend(content.name_meant(&all, typed));
    }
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

    let quoted = text::excerpt(typed, MAX_NAME);
    if let Some(name) = content.renamed_in_srd(typed) {
        let remark = format!("This is the SRD's name for \"{quoted}\".");
        return Ok(named_with_remark(content, dungeon, name, remark));
    }
    if let Some(missing) = content.missing_creature(typed) {
        let choices = text::listed(missing.stand_ins, "or");
        let remark = format!("The SRD has no {}. Use {choices} instead.", missing.name);
        return Ok(named_with_remark(
            content,
            dungeon,
            &missing.stand_ins[0],
            remark,
        ));
    }

    let all = all_names(content, dungeon);
    let mut partly_named = names_holding(all.clone(), typed);
    if text::letters(typed).is_empty() {
        partly_named.clear();
    }
    if let [only] = partly_named.as_slice() {
        return Ok(named_exactly(content, dungeon, only));
    }
    if !partly_named.is_empty() {
        let suggestions = text::listed(partly_named.iter().take(MOST_NEAR_MISSES), "or");
        return Err(format!(
            "Nothing is called just \"{quoted}\". Try {suggestions}."
        ));
    }
    let Some(name) = content.name_meant(&all, typed) else {
        return Err(format!(
            "There is no monster, spell, magic item or rule called \"{quoted}\"."
        ));
    };
    let remark = format!("This is the nearest name to \"{quoted}\".");
    Ok(named_with_remark(content, dungeon, name, remark))
}

/// Returns the rules that go by `name`, opened by a `remark` that says why they are shown in place
/// of what was typed.
fn named_with_remark(
    content: &Content,
    dungeon: &Dungeon,
    name: &str,
    remark: String,
) -> Vec<Section> {
    let mut sections = named_exactly(content, dungeon, name);
    if let Some(first) = sections.first_mut() {
        first.lines.insert(0, Line::of(remark));
    }
    sections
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

/// Returns the rules of whatever has just this name, ignoring letter case, spaces and punctuation.
fn named_exactly(content: &Content, dungeon: &Dungeon, typed: &str) -> Vec<Section> {
    let is_wanted = |name: &str| !name.is_empty() && text::is_same(name, typed);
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
