//! Keeps things that are slow to draw and quick to reuse, within a fixed amount of memory.
//!
//! Caches share a table and its budget. So their memory has one bound, and it goes to whatever is
//! being drawn just now, whether in ink or in paint. Values are shared through an `Arc`, so one that is
//! evicted stays valid for a picture that is still using it.

use std::any::Any;
use std::convert::Infallible;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::{Arc, LazyLock};

/// A guess at the size of an entry. It sets only the first size of a table, which can grow.
const USUAL_ENTRY_BYTES: u64 = 16 << 10;
/// About what the table and the allocator spend on each entry.
const BOOKKEEPING_BYTES: usize = 200;
/// Entries that have been reused get this share of a table. The rest is for new ones.
const SHARE_FOR_REUSED: f64 = 0.7;

type Table = quick_cache::sync::Cache<TableKey, Entry, ByteWeighter>;

/// The parts that pictures are made of: sprites, glyphs, textures and tokens.
static PARTS: LazyLock<Table> = LazyLock::new(|| new_table(20 << 20));
/// Whole paintings, of which about a hundred fit. Each is worth far more than its size in parts, so
/// those must not crowd it out.
static PAINTINGS: LazyLock<Table> = LazyLock::new(|| new_table(16 << 20));

fn new_table(most_bytes: u64) -> Table {
    // With several shards, each would get only a share of the memory, and one texture can be larger
    // than such a share.
    let options = quick_cache::OptionsBuilder::new()
        .shards(1)
        .estimated_items_capacity((most_bytes / USUAL_ENTRY_BYTES) as usize)
        .weight_capacity(most_bytes)
        .hot_allocation(SHARE_FOR_REUSED)
        .build()
        .expect("both capacities are given");
    Table::with_options(
        options,
        ByteWeighter,
        Default::default(),
        Default::default(),
    )
}

/// A value that can say how much of a cache's memory it takes.
pub trait Weigh {
    /// Returns roughly how many bytes of memory this value holds.
    fn bytes(&self) -> usize;
}

/// A cache's name and one of its keys, as all the bytes that they would feed to a hash. Unlike the
/// hash itself, those differ for any two keys.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct TableKey(Vec<u8>);

impl Hasher for TableKey {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("the bytes are used as they are")
    }
}

#[derive(Clone)]
struct Entry {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

#[derive(Clone)]
struct ByteWeighter;

impl quick_cache::Weighter<TableKey, Entry> for ByteWeighter {
    fn weight(&self, key: &TableKey, entry: &Entry) -> u64 {
        (key.0.len() + entry.bytes + BOOKKEEPING_BYTES) as u64
    }
}

/// A cache of one kind of value, which all threads share.
pub struct Cache<K, V> {
    name: &'static str,
    table: &'static LazyLock<Table>,
    types: PhantomData<fn(K) -> V>,
}

impl<K: Hash, V: Weigh + Send + Sync + 'static> Cache<K, V> {
    /// Returns a cache for parts of pictures. It must have a name that no other cache has.
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            table: &PARTS,
            types: PhantomData,
        }
    }

    /// Returns the cache for whole paintings.
    pub const fn of_paintings() -> Self {
        Self {
            name: "paintings",
            table: &PAINTINGS,
            types: PhantomData,
        }
    }

    pub fn contains(&self, key: &K) -> bool {
        self.table.contains_key(&self.table_key(key))
    }

    /// Returns the cached value for `key`. If there is none, it calls `make` and caches the result.
    pub fn get(&self, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
        let make_entry = || {
            let value = make();
            Ok::<_, Infallible>(Entry {
                bytes: value.bytes(),
                value: Arc::new(value),
            })
        };
        let Ok(entry) = self
            .table
            .get_or_insert_with(&self.table_key(key), make_entry);
        entry.value.downcast().expect("no two caches share a name")
    }

    fn table_key(&self, key: &K) -> TableKey {
        const USUAL_KEY_BYTES: usize = 64;
        let mut bytes = TableKey(Vec::with_capacity(USUAL_KEY_BYTES));
        (self.name, key).hash(&mut bytes);
        bytes
    }
}
