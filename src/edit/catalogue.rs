//! What can be added to a room, as a GM would name it.

use itertools::Itertools;

use crate::content::{Content, Piece, TrapKind};
use crate::model::dungeon::{BadEdit, Dungeon, MAX_NAME};
use crate::util::text;

const MOST_SUGGESTED: usize = 6;
/// Between a name and its sort, in a suggestion.
const JOINT: &str = " · ";

#[derive(Clone)]
pub enum CatalogueEntry<'a> {
    Monster(&'a String),
    Trap(&'a TrapKind),
    /// Whichever suits the place.
    AnyTrap,
    Piece(&'a String, &'a Piece),
    Treasure(String),
    /// What it is, and what it says.
    Handout(String, String),
}

impl CatalogueEntry<'_> {
    /// Its name, its plural and its sort.
    fn words<'s>(&'s self, content: &'s Content, dungeon: &'s Dungeon) -> [&'s str; 3] {
        match self {
            Self::Monster(name) => [
                name,
                content
                    .stat_block(dungeon, name)
                    .map_or("", |block| &block.plural),
                "monster",
            ],
            Self::Trap(kind) => [&kind.name, "", "trap"],
            Self::AnyTrap => ["Trap", "Traps", "any"],
            Self::Piece(_, piece) => [&piece.name, &piece.plural, "furniture"],
            Self::Treasure(item) | Self::Handout(item, _) => [item, "", "magic item"],
        }
    }
}

fn all<'a>(content: &'a Content, dungeon: &'a Dungeon) -> impl Iterator<Item = CatalogueEntry<'a>> {
    let monsters = dungeon
        .stat_blocks
        .keys()
        .chain(content.bestiary.keys())
        .unique()
        .map(CatalogueEntry::Monster);
    let items = content
        .lore
        .iter()
        .filter(|(_, lore)| lore.is_item())
        .map(|(name, _)| CatalogueEntry::Treasure(name.clone()));
    let pieces = content
        .pieces
        .iter()
        .map(|(kind, piece)| CatalogueEntry::Piece(kind, piece));
    monsters
        .chain([CatalogueEntry::AnyTrap])
        .chain(pieces)
        .chain(content.traps.iter().map(CatalogueEntry::Trap))
        .chain(items)
}

/// Each as "Ogre · monster", best first.
pub fn additions_like(content: &Content, dungeon: &Dungeon, typed: &str) -> Vec<String> {
    let wanted = text::fold(typed);
    let labels = all(content, dungeon).map(|stock| {
        let [name, _, sort] = stock.words(content, dungeon);
        format!("{name}{JOINT}{sort}")
    });
    let matching = labels
        .map(|label| (text::fold(&label), label))
        .filter(|(folded, _)| wanted.split(' ').all(|word| folded.contains(word)));
    matching
        .sorted_by_key(|(folded, _)| (!folded.starts_with(&wanted), folded.len()))
        .map(|(_, label)| label)
        .collect()
}

/// With the count that it begins with, if it is one of the known things: "3 wolves".
pub fn read<'a>(
    content: &'a Content,
    dungeon: &'a Dungeon,
    typed: &str,
) -> Result<(CatalogueEntry<'a>, Option<i64>), BadEdit> {
    let typed = text::tidy_line(typed);
    let (name, sort) = typed
        .rsplit_once(JOINT)
        .map_or((typed.as_str(), None), |(name, sort)| (name, Some(sort)));
    let counted = name
        .split_once(' ')
        .and_then(|(count, rest)| Some((rest, count.trim_end_matches(['x', '×']).parse().ok()?)));
    let (bare, count) = counted.map_or((text::without_article(name), None), |(rest, count)| {
        (rest, Some(count))
    });
    let named = |wanted: &str| {
        all(content, dungeon).find(|stock| {
            let [one, many, own_sort] = stock.words(content, dungeon);
            [one, many]
                .iter()
                .any(|known| !known.is_empty() && text::is_same(known, wanted))
                && sort.is_none_or(|sort| sort == own_sort)
        })
    };
    if let Some(found) = named(name)
        .map(|stock| (stock, None))
        .or_else(|| Some((named(bare)?, count)))
    {
        return Ok(found);
    }
    // "a goblin" is not meant as treasure, though "200 gold" is.
    let is_kind = |name: &&String| {
        !bare.contains(' ') && text::mentions(name, bare) && !name.contains(" Dragon")
            || text::mentions("dragon", bare) && name.contains("Dragon")
    };
    let creatures = content
        .bestiary
        .keys()
        .filter(is_kind)
        .take(MOST_SUGGESTED)
        .collect_vec();
    if !creatures.is_empty() {
        return Err(BadEdit(format!(
            "Did you mean {}? If it is treasure, describe it in more words.",
            text::listed(creatures, "or")
        )));
    }
    Ok((own_words(&typed)?, None))
}

/// "A letter: Meet me at dawn." is a handout, and so is anything quoted or of several sentences.
fn own_words<'a>(typed: &str) -> Result<CatalogueEntry<'a>, BadEdit> {
    let titled = typed
        .split_once(": ")
        .filter(|(title, _)| (1..=MAX_NAME).contains(&text::length(title)));
    Ok(match titled {
        _ if typed.is_empty() => {
            return Err(BadEdit(
                "Say what to add, such as Ogre, 50 gp, or A letter: Meet me at dawn.".into(),
            ));
        }
        Some((title, words)) => CatalogueEntry::Handout(title.to_owned(), words.to_owned()),
        None if typed.starts_with(['"', '“'])
            || typed.contains(". ")
            || text::length(typed) > 2 * MAX_NAME =>
        {
            CatalogueEntry::Handout("A note".into(), typed.to_owned())
        }
        None => CatalogueEntry::Treasure(typed.trim_end_matches('.').to_owned()),
    })
}
