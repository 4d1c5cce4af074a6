//! Things that are slow to draw and quick to reuse, within a fixed amount of memory.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

pub trait Weigh {
    fn bytes(&self) -> usize;
}

pub struct Cache<K, V> {
    budget: usize,
    held: LazyLock<RwLock<Held<K, V>>>,
}

struct Held<K, V> {
    /// Each value with the number of values that had been made when it was last used.
    entries: HashMap<K, (Arc<V>, AtomicU64)>,
    made: u64,
    bytes: usize,
}

impl<K: Hash + Eq, V: Weigh> Cache<K, V> {
    pub const fn new(budget: usize) -> Self {
        Self { budget, held: LazyLock::new(|| RwLock::new(Held { entries: HashMap::new(), made: 0, bytes: 0 })) }
    }

    pub fn holds(&self, key: &K) -> bool {
        self.held.read().unwrap_or_else(PoisonError::into_inner).entries.contains_key(key)
    }

    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        {
            let held = self.held.read().unwrap_or_else(PoisonError::into_inner);
            if let Some((value, used)) = held.entries.get(&key) {
                used.store(held.made, Relaxed);
                return Arc::clone(value);
            }
        }
        let value = Arc::new(make());
        let held = &mut *self.held.write().unwrap_or_else(PoisonError::into_inner);
        while held.bytes + value.bytes() > self.budget && !held.entries.is_empty() {
            held.drop_stalest_quarter();
        }
        (held.made, held.bytes) = (held.made + 1, held.bytes + value.bytes());
        held.entries.insert(key, (Arc::clone(&value), held.made.into()));
        value
    }
}

impl<K, V: Weigh> Held<K, V> {
    fn drop_stalest_quarter(&mut self) {
        let mut ages: Vec<u64> = self.entries.values().map(|(_, used)| used.load(Relaxed)).collect();
        let cutoff = *ages.select_nth_unstable(self.entries.len() / 4).1;
        self.entries.retain(|_, (_, used)| used.load(Relaxed) > cutoff);
        self.bytes = self.entries.values().map(|(value, _)| value.bytes()).sum();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Weigh for u8 {
        fn bytes(&self) -> usize {
            1
        }
    }

    #[test]
    fn what_is_in_use_outlives_what_is_not_and_the_budget_holds() {
        let cache = Cache::new(20);
        cache.get(0, || 0);
        for key in 1..200_u8 {
            cache.get(key, || key);
            assert_eq!(*cache.get(0, || 1), 0);
        }
        assert!((1..=20).contains(&(0..200).filter(|key| cache.holds(key)).count()));
    }
}
