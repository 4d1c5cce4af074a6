//! Checks the depth and the size of a JSON file without holding its contents.
//!
//! `serde_json::Value` would take sixteen times a hostile file's size in memory, and `IgnoredAny`
//! has no limit on depth.

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// The most entries that one list or object may have.
const MOST_ENTRIES: usize = 100_000;
/// The most bytes of memory that a whole file may take once it is read.
const MOST_BYTES: usize = 64 << 20;

// Roughly how many bytes each kind of value takes once it is read, apart from what it holds.
const SCALAR_BYTES: usize = 4;
const LIST_BYTES: usize = 4;
const TEXT_BYTES: usize = 24;
const OBJECT_BYTES: usize = 300;

/// Roughly how many bytes of memory a JSON value would take if it were read.
///
/// Deserializing one drops the contents as it goes, and fails if they are too many. It recurses, so
/// the parser's limit on depth applies too.
pub struct JsonWeight(usize);

impl<'de> Deserialize<'de> for JsonWeight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WeightVisitor)
    }
}

/// Returns the weight of a list or an object: its `own_bytes`, and the weight of each entry that
/// `next_entry` gives. It fails as soon as the entries are too many or too heavy.
fn weigh_entries<E: Error>(
    own_bytes: usize,
    mut next_entry: impl FnMut() -> Result<Option<JsonWeight>, E>,
) -> Result<JsonWeight, E> {
    let mut bytes = own_bytes;
    let mut count = 0;
    while let Some(JsonWeight(entry_bytes)) = next_entry()? {
        bytes += entry_bytes;
        count += 1;
        if bytes > MOST_BYTES || count > MOST_ENTRIES {
            return Err(E::custom(
                "it has far more entries than any dungeon, map or bestiary",
            ));
        }
    }
    Ok(JsonWeight(bytes))
}

/// Accepts any JSON value, and gives its [`JsonWeight`].
struct WeightVisitor;

impl<'de> Visitor<'de> for WeightVisitor {
    type Value = JsonWeight;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<JsonWeight, E> {
        Ok(JsonWeight(SCALAR_BYTES))
    }

    fn visit_bool<E>(self, _: bool) -> Result<JsonWeight, E> {
        Ok(JsonWeight(SCALAR_BYTES))
    }

    fn visit_i64<E>(self, _: i64) -> Result<JsonWeight, E> {
        Ok(JsonWeight(SCALAR_BYTES))
    }

    fn visit_u64<E>(self, _: u64) -> Result<JsonWeight, E> {
        Ok(JsonWeight(SCALAR_BYTES))
    }

    fn visit_f64<E>(self, _: f64) -> Result<JsonWeight, E> {
        Ok(JsonWeight(SCALAR_BYTES))
    }

    fn visit_str<E>(self, _: &str) -> Result<JsonWeight, E> {
        Ok(JsonWeight(TEXT_BYTES))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<JsonWeight, A::Error> {
        weigh_entries(LIST_BYTES, || items.next_element())
    }

    /// Weighs an object by its values. The names of its fields are not kept once it is read.
    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<JsonWeight, A::Error> {
        weigh_entries(OBJECT_BYTES, || {
            let field = fields.next_entry::<JsonWeight, JsonWeight>()?;
            Ok(field.map(|(_name, value)| value))
        })
    }
}
