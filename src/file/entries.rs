//! One level of a JSON object, with its values left unread.

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// In order, and with any repeats, which a map would lose in silence.
#[derive(Default)]
pub struct Entries<'a>(pub Vec<(String, &'a RawValue)>);

impl<'a> Entries<'a> {
    /// Nothing, if it is no object.
    pub fn of(json: &'a RawValue) -> Option<Self> {
        json.deserialize_map(Self::default()).ok()
    }

    /// In any letter case.
    pub fn get(&self, name: &str) -> Option<&'a RawValue> {
        self.0
            .iter()
            .find(|(key, _)| key.trim().eq_ignore_ascii_case(name))
            .map(|&(_, json)| json)
    }

    pub fn has(&self, names: &[&str]) -> bool {
        names.iter().all(|name| self.get(name).is_some())
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
