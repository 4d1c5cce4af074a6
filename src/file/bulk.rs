//! The depth and the bulk of a JSON file, checked without holding its contents. `serde_json::Value` would take
//! sixteen times a hostile file's size, and `IgnoredAny` has no depth limit.

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};

const LONGEST_LIST: usize = 100_000;
/// In bytes: about what each would take once it was read, and what a whole file may.
const NUMBER: usize = 4;
const TEXT: usize = 24;
const OBJECT: usize = 300;
const MOST_BULK: usize = 64 << 20;

/// Any JSON, read and dropped. It recurses, so the parser's depth limit applies.
pub struct JsonWeight(usize);

impl<'de> Deserialize<'de> for JsonWeight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(0))
    }
}

fn sum<E: Error>(
    mut bulk: usize,
    mut next: impl FnMut() -> Result<Option<JsonWeight>, E>,
) -> Result<JsonWeight, E> {
    for _ in 0..=LONGEST_LIST {
        match next()? {
            None => return Ok(JsonWeight(bulk)),
            Some(JsonWeight(more)) if bulk + more <= MOST_BULK => bulk += more,
            Some(_) => break,
        }
    }
    Err(E::custom(
        "it has far more entries than any dungeon, map or bestiary",
    ))
}

macro_rules! accept {
    ($($visit:ident($($value:ty)?) => $bulk:expr),+) => {
        $(fn $visit<E>(self $(, _: $value)?) -> Result<Self, E> { Ok(Self($bulk)) })+
    };
}

impl<'de> Visitor<'de> for JsonWeight {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_unit() => NUMBER, visit_bool(bool) => NUMBER, visit_str(&str) => TEXT);
    accept!(visit_i64(i64) => NUMBER, visit_u64(u64) => NUMBER, visit_f64(f64) => NUMBER);

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        sum(NUMBER, || items.next_element())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        sum(OBJECT, || {
            Ok(entries.next_entry::<Self, Self>()?.map(|(_, value)| value))
        })
    }
}
