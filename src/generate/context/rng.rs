//! Seeded randomness that gives the same results on every platform.

use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use sha2::{Digest, Sha256};

pub struct StageRng(ChaCha8Rng);

impl StageRng {
    /// A stream of its own for one stage of one floor or room, so that each can change alone.
    pub fn new(seed: &str, stage: &str, place: u32, attempt: u32) -> Self {
        let key = Sha256::new()
            .chain_update(seed)
            .chain_update([0])
            .chain_update(stage);
        let key = key
            .chain_update(place.to_le_bytes())
            .chain_update(attempt.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key.finalize().into()))
    }

    pub fn roll(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.0.random_range(range)
    }

    pub fn bits(&mut self) -> u32 {
        self.0.random()
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.0.random_range(0..100_u32) < chance
    }

    /// In hundredths, which are the same on every platform.
    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        least + (most - least) * self.roll(0..=100) as f32 / 100.0
    }

    /// Samples 32 bits whatever the width of `usize`.
    pub fn index(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.index(items.len())]
    }

    /// Draws in proportion to weight; nothing if no item has any.
    pub fn weighted<T>(&mut self, items: impl IntoIterator<Item = (T, u32)>) -> Option<T> {
        let items: Vec<(T, u32)> = items.into_iter().collect();
        let total: u32 = items.iter().map(|(_, weight)| weight).sum();
        let mut left = self.0.random_range(0..total.max(1));
        items
            .into_iter()
            .find_map(|(item, weight)| match left.checked_sub(weight) {
                Some(rest) => {
                    left = rest;
                    None
                }
                None => Some(item),
            })
    }

    /// Draws as [`Self::weighted`] does, and removes what it drew.
    pub fn take<T>(&mut self, items: &mut Vec<T>, weight: impl Fn(&T) -> u32) -> Option<T> {
        let index = self.weighted(items.iter().map(weight).enumerate())?;
        Some(items.swap_remove(index))
    }

    pub fn any<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        self.weighted(items.into_iter().map(|item| (item, 1)))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}
