//! Provides seeded randomness that gives the same results on every platform.

use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use sha2::{Digest, Sha256};

/// A stream of random choices for one stage of the generator.
///
/// Every call takes numbers from the stream, so adding, removing or reordering calls changes the
/// dungeon that a seed gives.
pub struct StageRng(ChaCha8Rng);

impl StageRng {
    /// Returns the stream for one stage of one floor or room, whose index or number is `place`.
    /// Each has a stream of its own so that it can change alone: restocking a room raises only
    /// that room's `attempt`.
    pub fn new(seed: &str, stage: &str, place: u32, attempt: u32) -> Self {
        let key = Sha256::new()
            .chain_update(seed)
            // The zero keeps the end of the seed from being mistaken for the start of the stage.
            .chain_update([0])
            .chain_update(stage)
            .chain_update(place.to_le_bytes())
            .chain_update(attempt.to_le_bytes())
            .finalize();
        Self(ChaCha8Rng::from_seed(key.into()))
    }

    /// Returns a whole number from a range, with each equally likely.
    pub fn roll(&mut self, range: RangeInclusive<i32>) -> i32 {
        self.0.random_range(range)
    }

    /// Returns 32 random bits, which callers use as the salt for `Square::noise`.
    pub fn bits(&mut self) -> u32 {
        self.0.random()
    }

    /// Returns `true` in `chance` cases out of a hundred.
    pub fn percent(&mut self, chance: u32) -> bool {
        self.0.random_range(0..100_u32) < chance
    }

    /// Returns a number from `least` to `most`. It is a whole number of hundredths of the way
    /// between them, because sampling an integer gives the same result on every platform.
    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        let hundredths = self.roll(0..=100) as f32;
        least + (most - least) * hundredths / 100.0
    }

    /// Returns an index into a list of `count` items, which must not be empty. It samples 32 bits,
    /// so that the result does not depend on the width of `usize`.
    pub fn index(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    /// Returns one item of a slice, with each equally likely. The slice must not be empty.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.index(items.len())]
    }

    /// Returns one of the items, each with a chance in proportion to the weight paired with it.
    /// Returns `None` if no item has any weight.
    pub fn weighted<T>(&mut self, items: impl IntoIterator<Item = (T, u32)>) -> Option<T> {
        let items: Vec<(T, u32)> = items.into_iter().collect();
        let total_weight: u32 = items.iter().map(|(_, weight)| weight).sum();
        let mut ticket = self.0.random_range(0..total_weight.max(1));
        for (item, weight) in items {
            if ticket < weight {
                return Some(item);
            }
            ticket -= weight;
        }
        None
    }

    /// Draws one of the items as [`Self::weighted`] does, removes it from the list, and returns it.
    /// The items that are left may change their order.
    pub fn take<T>(&mut self, items: &mut Vec<T>, weight: impl Fn(&T) -> u32) -> Option<T> {
        let weights_by_index = items.iter().map(weight).enumerate();
        let index = self.weighted(weights_by_index)?;
        Some(items.swap_remove(index))
    }

    /// Returns one of the items, with each equally likely, or `None` if there are none.
    pub fn any<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        self.weighted(items.into_iter().map(|item| (item, 1)))
    }

    /// Puts the items in a random order, by the Fisher-Yates method.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}
