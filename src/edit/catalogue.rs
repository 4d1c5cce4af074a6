//! What can be added to a room, and how the GM's words for it are understood.

use itertools::Itertools;

use super::editor::EditResult;
use crate::content::{Content, Piece, TrapKind};
use crate::model::dungeon::{BadEdit, Dungeon, MAX_NAME};
use crate::util::text;

/// The most creatures that a refusal offers in place of a word such as "giant".
const MOST_SUGGESTED: usize = 6;
/// What stands between a name and its category in a suggestion: "Ogre · monster".
const CATEGORY_SEPARATOR: &str = " · ";
/// The GM's own words are taken for a handout if they have more characters than this.
const LONGEST_TREASURE: usize = 2 * MAX_NAME;

/// Something that can be added to a room.
#[derive(Clone)]
pub enum CatalogueEntry<'a> {
    /// A creature, by the name of its stat block.
    Monster(&'a String),
    Trap(&'a TrapKind),
    /// A floor trap, chosen at random from those that suit the dungeon.
    AnyTrap,
    Furniture {
        id: &'a String,
        piece: &'a Piece,
    },
    /// A magic item, or any treasure in the GM's own words.
    Treasure(String),
    Handout {
        title: String,
        words: String,
    },
}

/// What the GM asked to add.
pub struct WantedEntry<'a> {
    pub entry: CatalogueEntry<'a>,
    /// The number that the GM typed before its name, as in "3 wolves".
    pub count: Option<i64>,
}

impl CatalogueEntry<'_> {
    fn name(&self) -> &str {
        match self {
            Self::Monster(name) => name,
            Self::Trap(kind) => &kind.name,
            Self::AnyTrap => "Trap",
            Self::Furniture { piece, .. } => &piece.name,
            Self::Treasure(name) | Self::Handout { title: name, .. } => name,
        }
    }

    /// Returns the word that follows the entry's name in a suggestion, to say what sort of thing it
    /// is.
    fn category(&self) -> &'static str {
        match self {
            Self::Monster(_) => "monster",
            Self::Trap(_) => "trap",
            Self::AnyTrap => "any",
            Self::Furniture { .. } => "furniture",
            Self::Treasure(_) | Self::Handout { .. } => "magic item",
        }
    }

    /// Returns whether the GM `typed` this entry's name, or its plural if it has one.
    fn is_called(&self, content: &Content, dungeon: &Dungeon, typed: &str) -> bool {
        let plural = match self {
            Self::Monster(name) => match content.stat_block(dungeon, name) {
                Some(block) => block.plural.as_str(),
                None => "",
            },
            Self::AnyTrap => "Traps",
            Self::Furniture { piece, .. } => &piece.plural,
            Self::Trap(_) | Self::Treasure(_) | Self::Handout { .. } => "",
        };
        [self.name(), plural]
            .into_iter()
            .any(|name| !name.is_empty() && text::is_same(name, typed))
    }
}

/// Returns every monster, piece of furniture, trap and magic item that can be added by name. If two
/// have the same name, the earlier one is meant.
fn all_entries<'a>(content: &'a Content, dungeon: &'a Dungeon) -> Vec<CatalogueEntry<'a>> {
    let creatures = dungeon.stat_blocks.keys().chain(content.bestiary.keys());
    let mut entries = creatures
        .unique()
        .map(CatalogueEntry::Monster)
        .collect_vec();
    entries.push(CatalogueEntry::AnyTrap);
    for (id, piece) in content.pieces.iter() {
        entries.push(CatalogueEntry::Furniture { id, piece });
    }
    entries.extend(content.traps.iter().map(CatalogueEntry::Trap));
    for (name, lore) in content.lore.iter() {
        if lore.is_item() {
            entries.push(CatalogueEntry::Treasure(name.clone()));
        }
    }
    entries
}

/// Returns suggestions for `/add`, such as "Ogre · monster", that contain every word typed so far.
/// Those that start with what was typed come first, and then shorter ones before longer.
pub fn additions_like(content: &Content, dungeon: &Dungeon, typed: &str) -> Vec<String> {
    let wanted = text::fold(typed);
    let mut suggestions = Vec::new();
    for entry in all_entries(content, dungeon) {
        let suggestion = format!("{}{CATEGORY_SEPARATOR}{}", entry.name(), entry.category());
        let folded = text::fold(&suggestion);
        if wanted.split(' ').all(|word| folded.contains(word)) {
            suggestions.push(suggestion);
        }
    }
    suggestions.sort_by_cached_key(|suggestion| {
        let folded = text::fold(suggestion);
        (!folded.starts_with(&wanted), folded.len())
    });
    suggestions
}

/// Returns what the GM means to add by words such as "an ogre", "3 wolves" or "Barrel · furniture".
///
/// Words that name nothing known are taken as a treasure or a handout, unless they look like part
/// of a creature's name. Then the refusal asks which creature was meant.
pub fn look_up<'a>(
    content: &'a Content,
    dungeon: &'a Dungeon,
    typed: &str,
) -> EditResult<WantedEntry<'a>> {
    let typed = text::tidy_line(typed);
    let mut entries = all_entries(content, dungeon);
    let mut name = typed.as_str();
    if let Some((suggested_name, category)) = typed.rsplit_once(CATEGORY_SEPARATOR) {
        name = suggested_name;
        entries.retain(|entry| entry.category() == category);
    }
    let find = |name: &str| {
        let found = entries
            .iter()
            .find(|entry| entry.is_called(content, dungeon, name));
        found.cloned()
    };

    // The whole name is tried first, as it may itself start with a number or an article.
    if let Some(entry) = find(name) {
        return Ok(WantedEntry { entry, count: None });
    }
    let (count, noun) = split_count(name);
    if let Some(entry) = find(noun) {
        return Ok(WantedEntry { entry, count });
    }

    if let Some(name) = content.renamed_in_srd(noun)
        && let Some(entry @ CatalogueEntry::Monster(_)) = find(name)
    {
        return Ok(WantedEntry { entry, count });
    }
    if let Some(missing) = content.missing_creature(noun) {
        return Err(BadEdit::NoStatBlock {
            creature: missing.name.to_owned(),
            stand_ins: missing.stand_ins.to_vec(),
        });
    }

    let mut creatures = creatures_partly_named(content, noun);
    if creatures.is_empty() {
        // Any words may be a treasure, so a slip is asked about and not guessed at.
        let names = dungeon
            .stat_blocks
            .keys()
            .chain(content.bestiary.keys())
            .collect_vec();
        creatures.extend(content.name_meant(&names, noun).cloned());
    }
    if !creatures.is_empty() {
        return Err(BadEdit::WhichCreature { creatures });
    }
    let entry = treasure_or_handout(&typed)?;
    Ok(WantedEntry { entry, count: None })
}

/// Splits words such as "3 wolves" or "3x wolf" into the count and the rest. Words with no count
/// are returned without their article.
fn split_count(words: &str) -> (Option<i64>, &str) {
    if let Some((first, rest)) = words.split_once(' ')
        && let Ok(count) = first.trim_end_matches(['x', '×']).parse()
    {
        return (Some(count), rest);
    }
    (None, text::without_article(words))
}

/// Returns the first few creatures that have the one word `noun` in their names, as "Hill
/// Giant" has "giant". Dragons match only the word "dragon", so that "200 gold" is not taken for
/// one.
fn creatures_partly_named(content: &Content, noun: &str) -> Vec<String> {
    let is_one_word = !noun.contains(' ');
    let means_dragon = text::mentions("dragon", noun);
    let matching = content.bestiary.keys().filter(|name| {
        if means_dragon && name.contains("Dragon") {
            return true;
        }
        is_one_word && text::mentions(name, noun) && !name.contains(" Dragon")
    });
    matching.take(MOST_SUGGESTED).cloned().collect()
}

/// Reads words that name nothing in the catalogue. "A letter: Meet me at dawn." is a handout with a
/// title. Anything quoted, long or of several sentences is a note. Anything else is a treasure.
fn treasure_or_handout<'a>(typed: &str) -> EditResult<CatalogueEntry<'a>> {
    if typed.is_empty() {
        return Err(BadEdit::NothingToAdd);
    }
    if let Some((title, words)) = typed.split_once(": ")
        && (1..=MAX_NAME).contains(&text::length(title))
    {
        return Ok(CatalogueEntry::Handout {
            title: title.to_owned(),
            words: words.to_owned(),
        });
    }
    let is_quoted = typed.starts_with(['"', '“']);
    let has_several_sentences = typed.contains(". ");
    if is_quoted || has_several_sentences || text::length(typed) > LONGEST_TREASURE {
        return Ok(CatalogueEntry::Handout {
            title: "A note".to_owned(),
            words: typed.to_owned(),
        });
    }
    Ok(CatalogueEntry::Treasure(
        typed.trim_end_matches('.').to_owned(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::CONTENT;

    fn understood(typed: &str) -> String {
        match look_up(&CONTENT, &Dungeon::default(), typed) {
            Ok(WantedEntry { entry, count }) => {
                format!("{count:?} {} {}", entry.category(), entry.name())
            }
            Err(refusal) => refusal.to_string(),
        }
    }

    #[test]
    fn a_creature_is_never_added_as_treasure_because_of_how_it_was_spelt() {
        assert_eq!(understood("a hellhound"), "None monster Hell Hound");
        assert_eq!(understood("3 thugs"), "Some(3) monster Tough");
        assert!(understood("basalisk").starts_with("Did you mean Basilisk?"));
        assert!(understood("2 orcs").starts_with("The SRD has no Orc. Add Tough,"));
        assert_eq!(understood("a dagger"), "None magic item a dagger");
    }
}
