//! Keeps things that are slow to draw and quick to reuse, within a fixed amount of memory.
//!
//! This wraps `quick_cache` so that a cache can be a `static`, and so that entries are evicted by
//! their size in bytes instead of their number. Values are shared through an `Arc`, so one that is
//! evicted stays valid for a picture that is still using it.

use std::convert::Infallible;
use std::hash::Hash;
use std::sync::{Arc, OnceLock};

/// A guess at the size of an entry. It sets only the first size of the table, which can grow.
const USUAL_ENTRY_BYTES: u64 = 16 << 10;

/// A value that can say how much of a cache's memory it takes.
pub trait Weigh {
    /// Returns roughly how many bytes of memory this value holds.
    fn bytes(&self) -> usize;
}

/// Tells `quick_cache` to weigh each entry by [`Weigh::bytes`].
#[derive(Clone)]
struct ByteWeighter;

impl<K, V: Weigh> quick_cache::Weighter<K, Arc<V>> for ByteWeighter {
    fn weight(&self, _key: &K, value: &Arc<V>) -> u64 {
        value.bytes() as u64
    }
}

type CacheTable<K, V> = quick_cache::sync::Cache<K, Arc<V>, ByteWeighter>;

/// A cache that all threads share, whose values together take no more than a set number of bytes.
pub struct Cache<K, V> {
    max_bytes: u64,
    table: OnceLock<CacheTable<K, V>>,
}

impl<K: Hash + Eq + Clone, V: Weigh> Cache<K, V> {
    pub const fn new(max_bytes: u64) -> Self {
        Self {
            max_bytes,
            table: OnceLock::new(),
        }
    }

    pub fn contains(&self, key: &K) -> bool {
        self.table().contains_key(key)
    }

    /// Returns the cached value for `key`. If there is none, it calls `make` and caches the result.
    pub fn get(&self, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
        let make_shared = || Ok::<_, Infallible>(Arc::new(make()));
        let Ok(value) = self.table().get_or_insert_with(key, make_shared);
        value
    }

    /// Returns the table of entries, which is built on first use because a `const fn` cannot.
    fn table(&self) -> &CacheTable<K, V> {
        self.table.get_or_init(|| {
            // With several shards, each would get only a share of the memory, and one texture can
            // be larger than such a share.
            let options = quick_cache::OptionsBuilder::new()
                .shards(1)
                .estimated_items_capacity((self.max_bytes / USUAL_ENTRY_BYTES) as usize)
                .weight_capacity(self.max_bytes)
                .build()
                .expect("both capacities are given");
            CacheTable::with_options(
                options,
                ByteWeighter,
                Default::default(),
                Default::default(),
            )
        })
    }
}
