//! Keeps a dungeon from saying the same thing twice.

use std::collections::BTreeMap;

use crate::generate::context::rng::StageRng;

/// How often each piece of text has been used in a dungeon, so that none repeats before it must.
#[derive(Default)]
pub struct Usage<'a>(BTreeMap<&'a str, u32>);

impl<'a> Usage<'a> {
    fn count(&self, text: &str) -> u32 {
        self.0.get(text).copied().unwrap_or(0)
    }

    pub fn is_fresh(&self, text: &str) -> bool {
        self.count(text) == 0
    }

    pub fn note(&mut self, text: &'a str) {
        *self.0.entry(text).or_default() += 1;
    }

    /// One of the least used items, told apart by `text`.
    pub fn freshest<T>(
        &mut self,
        rng: &mut StageRng,
        items: impl IntoIterator<Item = T>,
        text: impl Fn(&T) -> &'a str,
    ) -> Option<T> {
        let counted: Vec<(u32, T)> = items
            .into_iter()
            .map(|item| (self.count(text(&item)), item))
            .collect();
        let least = counted.iter().map(|(count, _)| *count).min()?;
        let (_, item) = rng.any(counted.into_iter().filter(|(count, _)| *count == least))?;
        self.note(text(&item));
        Some(item)
    }

    pub fn fresh(
        &mut self,
        rng: &mut StageRng,
        texts: impl IntoIterator<Item = &'a String>,
    ) -> &'a str {
        self.freshest(rng, texts, |text| text)
            .map_or("", String::as_str)
    }
}
