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

/// Adds "(2)", "(3)" and so on to each name that an earlier one has too, so that a menu's entries
/// can be told apart.
pub fn number_repeats<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    for alike in grouped(names, |name| name.to_string()) {
        for (name, number) in alike.into_iter().zip(1..).skip(1) {
            *name += &format!(" ({number})");
        }
    }
}
