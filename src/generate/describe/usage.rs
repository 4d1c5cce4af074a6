//! Keeps a dungeon from saying the same thing twice.

use std::collections::BTreeMap;

use crate::generate::context::rng::StageRng;

/// A count of how often each line or name has been used in a dungeon, so that none is repeated while
/// another that would do is unused.
#[derive(Default)]
pub struct Usage<'a>(BTreeMap<&'a str, u32>);

impl<'a> Usage<'a> {
    fn times_used(&self, text: &str) -> u32 {
        self.0.get(text).copied().unwrap_or(0)
    }

    /// Returns whether a line or name has not been used yet.
    pub fn is_fresh(&self, text: &str) -> bool {
        self.times_used(text) == 0
    }

    /// Counts one more use of a line or name.
    pub fn note(&mut self, text: &'a str) {
        *self.0.entry(text).or_default() += 1;
    }

    /// Draws one of the `items` that have been used least, counts that use, and returns it. Returns
    /// `None` if there are no items. `text_of` gives the line or name by which an item is counted.
    pub fn freshest<T>(
        &mut self,
        rng: &mut StageRng,
        items: impl IntoIterator<Item = T>,
        text_of: impl Fn(&T) -> &'a str,
    ) -> Option<T> {
        let mut least_used = Vec::new();
        let mut fewest_uses = u32::MAX;
        for item in items {
            let uses = self.times_used(text_of(&item));
            if uses < fewest_uses {
                fewest_uses = uses;
                least_used.clear();
            }
            if uses == fewest_uses {
                least_used.push(item);
            }
        }
        if least_used.is_empty() {
            return None;
        }
        let chosen = rng.any(least_used)?;
        self.note(text_of(&chosen));
        Some(chosen)
    }

    /// Draws one of the `texts` that have been used least, counts that use, and returns it. Returns an
    /// empty string if there are none.
    pub fn fresh(
        &mut self,
        rng: &mut StageRng,
        texts: impl IntoIterator<Item = &'a String>,
    ) -> &'a str {
        match self.freshest(rng, texts, |text| text) {
            Some(text) => text,
            None => "",
        }
    }
}
