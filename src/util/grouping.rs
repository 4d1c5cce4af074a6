//! Sorts items into groups, in an order that does not depend on hashing.

use std::hash::Hash;

use indexmap::IndexMap;

/// Returns the items in groups that share a `key`. Both the groups and the items in each keep the
/// order in which they first appear, so the result is the same on every run.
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
