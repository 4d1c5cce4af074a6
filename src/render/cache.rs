//! Things that are slow to draw and quick to reuse, within a fixed amount of memory.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

pub trait Weigh {
    fn bytes(&self) -> usize;
}

pub struct Cache<K, V> {
    budget: usize,
    held: LazyLock<RwLock<Held<K, V>>>,
}

struct Held<K, V> {
    entries: HashMap<K, Arc<V>>,
    bytes: usize,
}

impl<K: Hash + Eq, V: Weigh> Cache<K, V> {
    pub const fn new(budget: usize) -> Self {
        Self { budget, held: LazyLock::new(|| RwLock::new(Held { entries: HashMap::new(), bytes: 0 })) }
    }

    pub fn holds(&self, key: &K) -> bool {
        self.held.read().unwrap_or_else(PoisonError::into_inner).entries.contains_key(key)
    }

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        if let Some(value) = self.held.read().unwrap_or_else(PoisonError::into_inner).entries.get(&key) {
            return Arc::clone(value);
        }
        let value = Arc::new(make());
        let mut held = self.held.write().unwrap_or_else(PoisonError::into_inner);
        // Starting afresh is rare and costs one cold picture, so nothing subtler is needed.
        if held.bytes + value.bytes() > self.budget {
            held.entries.clear();
            held.bytes = 0;
        }
        held.bytes += value.bytes();
        held.entries.insert(key, Arc::clone(&value));
        value
    }
}
