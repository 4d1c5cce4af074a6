//! Bringing like with like, in an order that does not depend on hashing.

use std::hash::Hash;

use indexmap::IndexMap;

/// Equal items brought together, in order of first appearance.
pub fn grouped<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut groups: IndexMap<K, Vec<T>> = IndexMap::new();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups.into_values().collect()
}
