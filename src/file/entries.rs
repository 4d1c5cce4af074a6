//! One level of a JSON object, with its values left unread.

use std::str::FromStr;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The fields of one JSON object, each as its name and its unparsed value. They are in order and
/// include any repeats, which a map would lose in silence.
#[derive(Default)]
pub struct Entries<'a>(pub Vec<(String, &'a RawValue)>);

impl<'a> Entries<'a> {
    /// Returns the fields of some JSON, or `None` if it is not an object.
    pub fn of(json: &'a RawValue) -> Option<Self> {
        json.deserialize_map(Self::default()).ok()
    }

    /// Returns the value of the first field with this name, in any letter case.
    pub fn get(&self, name: &str) -> Option<&'a RawValue> {
        for (key, value) in &self.0 {
            if key.trim().eq_ignore_ascii_case(name) {
                return Some(value);
            }
        }
        None
    }

    /// Returns the value of a field as a number, whether or not it is in quotes. It returns `None`
    /// if there is no such field, or it is not a number of this type.
    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        let json = self.get(name)?.get();
        json.trim_matches('"').parse().ok()
    }

    /// Returns whether the object has a field for every one of these names, in any letter case.
    pub fn has(&self, names: &[&str]) -> bool {
        names.iter().all(|name| self.get(name).is_some())
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    /// Collects each field of an object, without parsing its value.
    fn visit_map<A: MapAccess<'a>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
