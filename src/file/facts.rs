//! The file's `facts`, which says what its texts name, and which words its rules' data belong to.
//!
//! Every text in a file is a plain string that anyone may edit. Its mentions are kept apart, under
//! a checksum of its words. If the words have been edited, the checksum is not found, and the new
//! words are read for names instead.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::rules::{self, RuleChecksums};
use crate::model::dungeon::{Dungeon, Mention, Text, TextField};
use crate::model::english::names::NameFinder;

/// This is many times what the largest dungeon has. It bounds the memory that a file can ask for.
const MOST_MENTIONS: usize = 50_000;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    texts: Vec<TextFacts>,
    rules: BTreeSet<RuleChecksums>,
}

#[derive(Debug, Serialize, Deserialize)]
struct TextFacts {
    /// The kind of field that holds the text, such as `clue.text`.
    field: String,
    checksum: String,
    mentions: Vec<Mention>,
}

impl Facts {
    /// Takes the mentions out of a dungeon's texts, which leaves them as plain strings.
    pub fn take_from(dungeon: &mut Dungeon) -> Self {
        let finder = NameFinder::new(dungeon.story(), dungeon);
        let mut texts = BTreeMap::new();
        for TextField { field, text } in dungeon.texts_mut() {
            // A text that only seems to name somebody is listed too, so that it is not misread.
            if !text.mentions().is_empty() || !finder.link(text).mentions().is_empty() {
                texts.insert((field, checksum(text)), text.mentions().to_vec());
                *text = Text::from(text.as_str());
            }
        }

        let texts = texts
            .into_iter()
            .map(|((field, checksum), mentions)| TextFacts {
                field: field.to_owned(),
                checksum,
                mentions,
            });
        Self {
            texts: texts.collect(),
            rules: rules::list_checksums(dungeon),
        }
    }

    /// Gives each text of a dungeon its mentions: those listed here, or else those in its words.
    /// It also drops the data of any rule whose words have been edited.
    pub fn restore_to(self, dungeon: &mut Dungeon) {
        rules::drop_outdated_data(dungeon, &self.rules);

        let mut listed = BTreeMap::new();
        for facts in &self.texts {
            listed.insert(
                (facts.field.as_str(), facts.checksum.clone()),
                &facts.mentions,
            );
        }

        let finder = NameFinder::new(dungeon.story(), dungeon);
        let mut mentions_so_far = 0;
        for TextField { field, text } in dungeon.texts_mut() {
            if mentions_so_far > MOST_MENTIONS {
                break;
            }
            *text = match listed.get(&(field, checksum(text))) {
                Some(mentions) => Text::with_mentions(
                    text.to_string(),
                    mentions.iter().take(text.len()).cloned().collect(),
                ),
                None => finder.link(text),
            };
            mentions_so_far += text.mentions().len();
        }
    }
}

/// Returns the first eight hexadecimal digits of the SHA-256 of some words.
pub(super) fn checksum(words: &str) -> String {
    format!("{:.8x}", Sha256::digest(words))
}
