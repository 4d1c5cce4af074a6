//! Things that are slow to draw and quick to reuse, within a fixed amount of memory.

use std::convert::Infallible;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

/// A hint for the size of a cache's table, which grows as it must.
const USUAL_ENTRY_BYTES: u64 = 16 << 10;

pub trait Weigh {
    fn bytes(&self) -> usize;
}

#[derive(Clone)]
struct ByBytes;

impl<K, V: Weigh> quick_cache::Weighter<K, Arc<V>> for ByBytes {
    fn weight(&self, _: &K, value: &Arc<V>) -> u64 {
        value.bytes() as u64
    }
}

pub struct Cache<K, V> {
    budget: u64,
    entries: OnceLock<quick_cache::sync::Cache<K, Arc<V>, ByBytes>>,
}

impl<K: Hash + Eq + Clone, V: Weigh> Cache<K, V> {
    pub const fn new(budget: u64) -> Self {
        Self {
            budget,
            entries: OnceLock::new(),
        }
    }

    fn entries(&self) -> &quick_cache::sync::Cache<K, Arc<V>, ByBytes> {
        self.entries.get_or_init(|| {
            // Each shard would get only its share of the budget, and one texture can be more than that.
            let options = quick_cache::OptionsBuilder::new()
                .shards(1)
                .estimated_items_capacity((self.budget / USUAL_ENTRY_BYTES) as usize)
                .weight_capacity(self.budget)
                .build()
                .expect("both capacities are given");
            quick_cache::sync::Cache::with_options(
                options,
                ByBytes,
                Default::default(),
                Default::default(),
            )
        })
    }

    pub fn holds(&self, key: &K) -> bool {
        self.entries().contains_key(key)
    }

    pub fn get(&self, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
        let Ok(value) = self
            .entries()
            .get_or_insert_with(key, || Ok::<_, Infallible>(Arc::new(make())));
        value
    }
}
