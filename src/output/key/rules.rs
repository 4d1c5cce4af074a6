//! Whole rules: a creature's stat block, and a spell, a magic item or a condition.

use itertools::Itertools;

use super::{Line, Section};
use crate::content::{Content, Lore};
use crate::model::dungeon::{ABILITIES, Dungeon, MAX_NAME, StatBlock};
use crate::model::rules::modifier;
use crate::util::text;

const MOST_NEAR_MISSES: usize = 5;

pub fn stat_block(name: &str, block: &StatBlock) -> Section {
    let StatBlock {
        kind,
        cr,
        xp,
        ac,
        hp,
        initiative,
        speed,
        perception,
        ..
    } = block;
    let dice = if block.hit_dice.is_empty() {
        String::new()
    } else {
        format!(" ({})", block.hit_dice)
    };
    let scores =
        ABILITIES
            .iter()
            .zip(block.abilities)
            .zip(block.saves)
            .map(|((ability, score), save)| match score {
                0 => format!("{ability} save {save:+}"),
                _ if save == modifier(score) => format!("{ability} {score} ({save:+})"),
                _ => format!("{ability} {score} ({:+}, save {save:+})", modifier(score)),
            });
    let mut lines = vec![
        Line::default().italic(format!("{kind} · CR {cr} ({xp} XP)").trim_start_matches(" · ")),
        Line::default()
            .bold(format!("AC {ac} · HP {hp}"))
            .plain(format!("{dice} · initiative {initiative:+} · {speed}")),
    ];
    // Those of the body, and then those of the mind.
    lines.extend(
        scores
            .chunks(ABILITIES.len() / 2)
            .into_iter()
            .map(|mut three| Line::of(three.join(" · "))),
    );
    let senses = [
        block.senses.as_str(),
        &format!("passive Perception {perception}"),
    ]
    .iter()
    .filter(|sense| !sense.is_empty())
    .join(", ");
    let lists = [
        ("Vulnerable", &block.vulnerable),
        ("Resistant", &block.resistant),
        ("Immune", &block.immune),
        ("Senses", &senses),
        ("Skills", &block.skills),
        ("Languages", &block.languages),
        ("Gear", &block.gear),
    ];
    let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
    lines.push(Line::joined(
        lists.map(|(label, list)| Line::default().bold(label).plain(format!(" {list}."))),
        " ",
    ));
    let legendary = format!(
        "Legendary actions ({}; renewed each round, used after another's turn)",
        block.legendary_uses
    );
    let groups = [
        ("", &block.traits),
        ("Actions", &block.actions),
        ("Bonus actions", &block.bonus_actions),
        ("Reactions", &block.reactions),
        (legendary.as_str(), &block.legendary_actions),
    ];
    for (heading, rules) in groups.into_iter().filter(|(_, rules)| !rules.is_empty()) {
        lines.extend((!heading.is_empty()).then(|| Line::default().italic(heading)));
        lines.extend(rules.iter().map(|rule| {
            match rule.split_once(": ") {
                Some((name, text)) => Line::default()
                    .bold(format!("{name}."))
                    .plain(format!(" {}.", text::capitalised(text))),
                None => Line::of(format!("{rule}.")),
            }
        }));
    }
    Section {
        title: name.to_owned(),
        lines,
    }
}

/// Each kind once.
pub fn stat_blocks<'a>(
    content: &Content,
    dungeon: &Dungeon,
    names: impl IntoIterator<Item = &'a String>,
) -> Vec<Section> {
    names
        .into_iter()
        .unique()
        .filter_map(|name| Some(stat_block(name, content.stat_block(dungeon, name)?)))
        .collect()
}

fn lore(name: &str, lore: &Lore) -> Section {
    let lines = [Line::default().italic(&lore.facts)]
        .into_iter()
        .chain(lore.rules.iter().map(Line::of));
    Section {
        title: name.to_owned(),
        lines: lines.collect(),
    }
}

/// Every name that can be looked up and holds the words typed, best first. `dungeon` adds its own creatures.
pub fn names_like<'a>(content: &'a Content, dungeon: &'a Dungeon, typed: &str) -> Vec<&'a String> {
    let wanted = text::slug(typed);
    let all = dungeon
        .lent_blocks
        .keys()
        .chain(dungeon.stat_blocks.keys())
        .chain(content.bestiary.keys())
        .chain(content.lore.keys())
        .unique();
    let matching = all
        .map(|name| (text::slug(name), name))
        .filter(|(slug, _)| wanted.split('-').all(|word| slug.contains(word)));
    matching
        .sorted_by_key(|(slug, _)| (!slug.starts_with(&wanted), slug.len()))
        .map(|(_, name)| name)
        .collect()
}

/// All that goes by a name; or, if nothing does, why not.
pub fn look_up(content: &Content, dungeon: &Dungeon, typed: &str) -> Result<Vec<Section>, String> {
    let found = Some(exactly(content, dungeon, typed))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| magic_item(content, typed));
    let typed_text = text::excerpt(typed, MAX_NAME);
    match names_like(content, dungeon, typed).as_slice() {
        _ if !found.is_empty() => Ok(found),
        [only] => Ok(exactly(content, dungeon, only)),
        near if near.is_empty() || text::slug(typed).is_empty() => Err(format!(
            "There is no monster, spell, condition or magic item called \"{typed_text}\"."
        )),
        near => Err(format!(
            "Nothing is called just \"{typed_text}\". Try {}.",
            text::listed(near.iter().take(MOST_NEAR_MISSES), "or")
        )),
    }
}

/// The rules of a treasure, which may name a variant in brackets, or a scroll its spell. Nothing, if it is not magic.
pub fn magic_item(content: &Content, item: &str) -> Vec<Section> {
    let (general, variant) = item.split_once(" (").unwrap_or((item, ""));
    let spell = variant
        .strip_suffix(')')
        .filter(|_| general.eq_ignore_ascii_case("Spell Scroll"));
    let names = [Some(item), Some(general), spell];
    let is_it = |name: &String| {
        names
            .iter()
            .flatten()
            .any(|wanted| name.eq_ignore_ascii_case(wanted))
    };
    content
        .lore
        .iter()
        .filter(|(name, entry)| is_it(name) || entry.also.iter().any(is_it))
        .map(|(name, entry)| lore(name, entry))
        .collect()
}

fn exactly(content: &Content, dungeon: &Dungeon, typed: &str) -> Vec<Section> {
    let wanted = text::slug(typed);
    let is_it = |name: &String| {
        text::fold(name) == text::fold(typed) || !wanted.is_empty() && text::slug(name) == wanted
    };
    let creatures = dungeon
        .lent_blocks
        .iter()
        .chain(&dungeon.stat_blocks)
        .chain(content.bestiary.iter());
    let creature = creatures
        .into_iter()
        .find(|(name, block)| is_it(name) || is_it(&block.plural))
        .map(|(name, block)| stat_block(name, block));
    let entries = content
        .lore
        .iter()
        .filter(|(name, entry)| is_it(name) || entry.also.iter().any(is_it));
    creature
        .into_iter()
        .chain(entries.map(|(name, entry)| lore(name, entry)))
        .collect()
}
