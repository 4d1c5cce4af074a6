//! Chooses the portrait on a token, from a creature's name and type or a character's class.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use serde::Deserialize;

use super::emblem::ColourScheme;
use crate::util::text;

/// A portrait's position in `assets/portraits.toml`. It may differ between releases, so it must
/// not be stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PortraitId(usize);

/// An emblem in one set of colours, and the words that call for it.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct Portrait {
    pub(super) emblem: String,
    /// These replace the emblem's own colours of the same names.
    pub(super) colours: ColourScheme,
    /// What a creature is, such as "Wolf".
    kinds: Vec<String>,
    /// Kinds that a humanoid can be, such as "Goblin".
    peoples: Vec<String>,
    /// What a creature does, such as "Archer", and other words that say less than its kind.
    roles: Vec<String>,
    classes: Vec<String>,
    /// The creature types that get this portrait when nothing in a name is known.
    types: Vec<String>,
}

/// The contents of `assets/portraits.toml`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PortraitsFile {
    classless: String,
    unknown: String,
    portraits: Vec<Portrait>,
    palette: BTreeMap<String, u32>,
}

/// Every portrait, indexed by the words that call for it.
#[derive(Deserialize)]
#[serde(try_from = "PortraitsFile")]
pub struct Portraits {
    all: Vec<Portrait>,
    palette: BTreeMap<String, u32>,
    /// The portrait of a character whose class is not known.
    classless: PortraitId,
    /// The portrait of a creature whose name and type are both unknown.
    unknown: PortraitId,
    /// This includes the peoples.
    kinds: PhraseIndex,
    peoples: PhraseIndex,
    /// This includes the classes.
    roles: PhraseIndex,
    types: PhraseIndex,
}

impl TryFrom<PortraitsFile> for Portraits {
    type Error = String;

    fn try_from(file: PortraitsFile) -> Result<Self, String> {
        let mut kinds = PhraseIndex::default();
        let mut peoples = PhraseIndex::default();
        let mut roles = PhraseIndex::default();
        let mut types = PhraseIndex::default();
        for (position, portrait) in file.portraits.iter().enumerate() {
            let id = PortraitId(position);
            kinds.add(&portrait.kinds, id)?;
            kinds.add(&portrait.peoples, id)?;
            peoples.add(&portrait.peoples, id)?;
            roles.add(&portrait.roles, id)?;
            roles.add(&portrait.classes, id)?;
            types.add(&portrait.types, id)?;
        }
        Ok(Self {
            classless: first_with_emblem(&file.portraits, &file.classless)?,
            unknown: first_with_emblem(&file.portraits, &file.unknown)?,
            all: file.portraits,
            palette: file.palette,
            kinds,
            peoples,
            roles,
            types,
        })
    }
}

fn first_with_emblem(portraits: &[Portrait], emblem: &str) -> Result<PortraitId, String> {
    match portraits
        .iter()
        .position(|portrait| portrait.emblem == emblem)
    {
        Some(position) => Ok(PortraitId(position)),
        None => Err(format!("no portrait has the emblem \"{emblem}\"")),
    }
}

impl Portraits {
    /// Returns the portrait that a creature's name calls for, or else that of its type.
    pub fn of_creature(&self, name: &str, creature_type: &str) -> PortraitId {
        self.of_name(name, creature_type)
            .or_else(|| self.types.best_match(creature_type))
            .unwrap_or(self.unknown)
    }

    /// Returns the portrait of a player's character, whose class is as the player typed it.
    pub fn of_character(&self, class: Option<&str>) -> PortraitId {
        let known = class.and_then(|class| self.roles.best_match(class));
        known.unwrap_or(self.classless)
    }

    /// Returns the portrait that some words of a creature's name call for, if any do.
    ///
    /// A kind outranks a role, so a Skeleton Archer is a skeleton. But a humanoid's role outranks
    /// any kind that is not a people, so a Dragon Cultist is a cultist.
    fn of_name(&self, name: &str, creature_type: &str) -> Option<PortraitId> {
        let ranking: &[&PhraseIndex] = if text::mentions(creature_type, "humanoid") {
            &[&self.peoples, &self.roles, &self.kinds]
        } else {
            &[&self.kinds, &self.roles]
        };
        ranking.iter().find_map(|index| index.best_match(name))
    }

    /// Returns every portrait's id.
    #[cfg(test)]
    pub fn ids(&self) -> impl Iterator<Item = PortraitId> {
        (0..self.all.len()).map(PortraitId)
    }

    pub(super) fn get(&self, id: PortraitId) -> &Portrait {
        &self.all[id.0]
    }

    /// Returns a colour of the palette as red, green and blue, from 0 to 1. It panics if there is
    /// no such colour, which is a fault in the assets.
    pub fn colour(&self, name: &str) -> Vec3 {
        let Some(hex) = self.palette.get(name) else {
            panic!("assets/portraits.toml has no colour \"{name}\"");
        };
        let [_, red, green, blue] = hex.to_be_bytes();
        Vec3::new(red.into(), green.into(), blue.into()) / 255.0
    }
}

/// Portraits by the phrases that call for them. Letter case and plurals do not count.
#[derive(Default)]
struct PhraseIndex {
    portraits: HashMap<Vec<String>, PortraitId>,
    /// The number of words in the longest phrase.
    most_words: usize,
}

impl PhraseIndex {
    /// Makes each of the `phrases` call for a portrait. It fails if one is already taken.
    fn add(&mut self, phrases: &[String], id: PortraitId) -> Result<(), String> {
        for phrase in phrases {
            let words = singular_words(phrase);
            self.most_words = self.most_words.max(words.len());
            if self.portraits.insert(words, id).is_some() {
                return Err(format!("\"{phrase}\" is listed twice"));
            }
        }
        Ok(())
    }

    /// Returns the portrait of the longest known phrase in `name`. Of two that are equally long it
    /// takes the later, because English puts the noun last: a Rat Snake is a snake.
    fn best_match(&self, name: &str) -> Option<PortraitId> {
        let words = singular_words(name);
        for length in (1..=self.most_words).rev() {
            for phrase in words.windows(length).rev() {
                if let Some(&id) = self.portraits.get(phrase) {
                    return Some(id);
                }
            }
        }
        None
    }
}

/// Returns the words of a phrase in lower case and in the singular.
fn singular_words(phrase: &str) -> Vec<String> {
    text::slug(phrase).split('-').map(text::singular).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use crate::content::Content;

    #[test]
    fn every_creature_has_a_portrait_by_name_and_every_type_has_one() {
        let content = Content::built_in();
        let portraits = &content.portraits;
        for (name, block) in content.srd.iter() {
            let creature_type = block.creature_type();
            assert!(portraits.of_name(name, creature_type).is_some(), "{name}");
            assert!(
                portraits.types.best_match(creature_type).is_some(),
                "{name}"
            );
        }
    }

    #[test]
    fn each_class_has_an_emblem_of_its_own() {
        let portraits = Content::built_in().portraits;
        let emblem_of = |class| &portraits.get(portraits.of_character(class)).emblem;
        let classes = "Barbarian Bard Cleric Druid Fighter Monk Paladin Ranger Rogue Sorcerer \
                       Warlock Wizard";
        for class in classes.split(' ') {
            assert_eq!(*emblem_of(Some(class)), class.to_lowercase());
        }
        assert_eq!(emblem_of(Some("level 3 WIZARD")), "wizard");
        assert_eq!(emblem_of(Some("Gunslinger")), "adventurer");
        assert_eq!(emblem_of(None), "adventurer");
    }

    #[test]
    fn a_campaigns_monster_gets_the_portrait_of_its_name_or_else_its_type() {
        let portraits = Content::built_in().portraits;
        let monsters = [
            ("Orc Warchief", "Humanoid", "orc"),
            ("Goblin Archer", "humanoid", "goblin"),
            ("Dragon Cultist", "Humanoid", "cultist"),
            ("Skeleton Archer", "Undead", "skull"),
            ("Cave Spider", "Beast", "spider"),
            ("Rat Snake", "Beast", "snake"),
            ("Pack of wolves", "Beasts", "wolf"),
            ("Pirate", "Humanoid", "pirate"),
            ("Giant Glorp", "Ooze", "ooze"),
            ("墓", "Undead", "skull"),
            ("", "", "faceless"),
        ];
        for (name, creature_type, emblem) in monsters {
            let id = portraits.of_creature(name, creature_type);
            assert_eq!(portraits.get(id).emblem, emblem, "{name}");
        }
    }

    #[test]
    fn every_emblem_is_used() {
        let content = Content::built_in();
        let mut used = BTreeSet::new();
        for portrait in &content.portraits.all {
            used.insert(&portrait.emblem);
        }
        for emblem in content.emblems.values() {
            used.extend(emblem.layers.iter().flat_map(|layer| &layer.include));
        }
        for name in content.emblems.keys() {
            let is_frame = name.ends_with("-ring") || name.ends_with("-badge");
            assert!(is_frame || used.contains(name), "{name}");
        }
    }

    #[test]
    fn every_portrait_can_be_chosen_and_changes_only_colours_that_its_emblem_has() {
        let content = Content::built_in();
        for portrait in &content.portraits.all {
            let name = &portrait.emblem;
            let phrases = [
                &portrait.kinds,
                &portrait.peoples,
                &portrait.roles,
                &portrait.classes,
            ];
            assert!(phrases.iter().any(|list| !list.is_empty()), "{name}");
            for colour in portrait.colours.keys() {
                assert!(
                    content.emblems[name].colours.contains_key(colour),
                    "{name}: {colour}"
                );
            }
        }
    }
}
