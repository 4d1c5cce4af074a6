//! Reads JSON as people write it by hand: fields and choices in any letter case, numbers in quotes, null for an empty
//! list. What it cannot read, it names by its place: `room 3, monster 2`. It holds one level of the file at a time.

use std::cell::RefCell;
use std::fmt::Display;
use std::str::FromStr;

use itertools::Itertools;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::value::RawValue;

use super::entries::Entries;
use crate::model::dungeon::Text;
use crate::util::text;

const LONGEST_QUOTED: usize = 40;
const MOST_SKIPPED: usize = 8;
/// The fields that are flattened into others, and so are asked for with no type.
const FLATTENED: [&str; 3] = ["sight", "noun", "sign"];

#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", place.as_deref().unwrap_or_default())]
pub struct Misread {
    place: Option<String>,
    cause: String,
}

impl de::Error for Misread {
    fn custom<T: Display>(cause: T) -> Self {
        Self {
            place: None,
            cause: cause.to_string(),
        }
    }

    fn missing_field(field: &'static str) -> Self {
        Self::custom(format!("\"{field}\" is missing"))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::custom(format!("\"{field}\" is given twice"))
    }

    fn unknown_variant(typed: &str, known: &'static [&'static str]) -> Self {
        Self::custom(format!(
            "\"{}\" is not {}",
            text::excerpt(typed, LONGEST_QUOTED),
            text::listed(known, "or")
        ))
    }
}

/// `skipped` gains the first few fields that mean nothing.
pub fn read<T: DeserializeOwned>(json: &RawValue, skipped: &mut Vec<String>) -> Result<T, Misread> {
    let noted = RefCell::new(std::mem::take(skipped));
    let value = T::deserialize(Reader {
        json,
        step: None,
        skipped: &noted,
    });
    *skipped = noted.take();
    value
}

enum PathSegment {
    Field(String),
    /// From 1.
    Nth(usize),
}

struct Reader<'a> {
    json: &'a RawValue,
    /// How it is got to from the value that holds it.
    step: Option<(&'a Reader<'a>, PathSegment)>,
    skipped: &'a RefCell<Vec<String>>,
}

fn field_name(typed: &str) -> String {
    text::slug(typed).replace('-', "_")
}

impl Reader<'_> {
    fn within<'s>(&'s self, step: PathSegment, json: &'s RawValue) -> Reader<'s> {
        Reader {
            json,
            step: Some((self, step)),
            skipped: self.skipped,
        }
    }

    fn field(&self) -> Option<String> {
        if let Some((_, PathSegment::Field(name))) = &self.step {
            Some(field_name(name))
        } else {
            None
        }
    }

    /// Outermost first.
    fn trail(&self) -> Vec<String> {
        let Some((parent, step)) = &self.step else {
            return Vec::new();
        };
        let mut trail = parent.trail();
        match (step, parent.field()) {
            (PathSegment::Field(name), _) => {
                trail.push(format!("\"{}\"", text::excerpt(name, LONGEST_QUOTED)))
            }
            (PathSegment::Nth(nth), Some(list)) if self.json.get().starts_with('{') => {
                let number = Entries::of(self.json).and_then(|entries| {
                    entries.get("number")?.get().trim_matches('"').parse().ok()
                });
                trail.truncate(if list == "rooms" && number.is_some() {
                    0
                } else {
                    trail.len() - 1
                });
                let one = if list == "people" {
                    "person".into()
                } else {
                    text::singular(&list)
                };
                trail.push(format!("{one} {}", number.unwrap_or(*nth)));
            }
            (PathSegment::Nth(_), _) => {}
        }
        trail
    }

    fn blame<T>(&self, outcome: Result<T, Misread>) -> Result<T, Misread> {
        let place = || {
            Some(self.trail().join(", "))
                .filter(|trail| !trail.is_empty())
                .map(|trail| format!("in {trail}: "))
        };
        outcome.map_err(|error| Misread {
            place: error.place.or_else(place),
            ..error
        })
    }

    fn wanted<T>(&self, what: &str) -> Result<T, Misread> {
        let found = text::excerpt(self.json.get(), LONGEST_QUOTED);
        self.blame(Err(de::Error::custom(format!(
            "{what} is needed, not {found}"
        ))))
    }

    fn is_null(&self) -> bool {
        self.json.get() == "null"
    }

    /// A text, a number, or true or false.
    fn words(&self) -> Option<String> {
        let json = self.json.get();
        serde_json::from_str(json)
            .ok()
            .or_else(|| (!json.starts_with(['[', '{', '"', 'n'])).then(|| json.to_owned()))
    }

    fn parsed<T: FromStr>(&self, what: impl FnOnce() -> String) -> Result<T, Misread> {
        let tidy = |words: String| {
            words
                .trim()
                .trim_end_matches(".0")
                .to_lowercase()
                .parse()
                .ok()
        };
        self.json
            .get()
            .parse()
            .ok()
            .or_else(|| self.words().and_then(tidy))
            .map_or_else(|| self.wanted(&what()), Ok)
    }

    fn list<'de, V: Visitor<'de>>(
        &self,
        length: Option<usize>,
        visitor: V,
    ) -> Result<V::Value, Misread> {
        let items = serde_json::from_str::<Option<Vec<&RawValue>>>(self.json.get())
            .map(Option::unwrap_or_default);
        let Some(items) = items
            .ok()
            .filter(|items| length.is_none_or(|length| items.len() == length))
        else {
            return self.wanted(&length.map_or("a list in [ ]".into(), |length| {
                format!("a list of {length} numbers")
            }));
        };
        let items = (1..)
            .zip(items)
            .map(|(nth, json)| self.within(PathSegment::Nth(nth), json));
        self.blame(visitor.visit_seq(SeqDeserializer::new(items)))
    }

    fn entries<'de>(
        &self,
    ) -> Result<MapDeserializer<'de, impl Iterator<Item = (Key, Reader<'_>)>, Misread>, Misread>
    {
        let Some(Entries(entries)) = Entries::of(self.json) else {
            return self.wanted("a set of fields in { }");
        };
        let entries = entries.into_iter().map(|(name, json)| {
            (
                Key(name.clone()),
                self.within(PathSegment::Field(name), json),
            )
        });
        Ok(MapDeserializer::new(entries))
    }
}

macro_rules! whole_numbers {
    ($($deserialize:ident $visit:ident $type:ty),+) => {$(
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
            visitor.$visit(self.parsed(|| format!("a whole number from {} to {}", <$type>::MIN, <$type>::MAX))?)
        }
    )+};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Misread;

    whole_numbers!(deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32);
    whole_numbers!(deserialize_u64 visit_u64 u64);
    whole_numbers!(deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32);
    forward_to_deserialize_any!(i64 f64 char bytes byte_buf unit unit_struct identifier str ignored_any);

    /// Only a flattened field, or one that means nothing, is asked for like this.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        if self
            .field()
            .is_some_and(|name| FLATTENED.contains(&name.as_str()))
        {
            return self.deserialize_string(visitor);
        }
        let mut skipped = self.skipped.borrow_mut();
        if skipped.len() < MOST_SKIPPED {
            skipped.push(self.trail().iter().join(", "));
        }
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        visitor.visit_bool(self.parsed(|| "true or false".into())?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        let number: f32 = self.parsed(|| "a number".into())?;
        if number.is_finite() {
            visitor.visit_f32(number)
        } else {
            self.wanted("a number")
        }
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        let words = self.words().or_else(|| self.is_null().then(String::new));
        words.map_or_else(
            || self.wanted("text in quotes"),
            |words| visitor.visit_string(words),
        )
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        if self.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value, Misread> {
        if name == Text::SERDE_NAME {
            return self.deserialize_string(visitor);
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        self.list(None, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Misread> {
        self.list(Some(length), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Misread> {
        self.list(Some(length), visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        self.blame(visitor.visit_map(self.entries()?))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Misread> {
        self.deserialize_map(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        known: &[&str],
        visitor: V,
    ) -> Result<V::Value, Misread> {
        match self.words() {
            Some(words) => self.blame(visitor.visit_enum(text::slug(&words).into_deserializer())),
            None if self.json.get().starts_with('{') => {
                self.blame(visitor.visit_enum(MapAccessDeserializer::new(self.entries()?)))
            }
            None => self.wanted(&text::listed(known, "or")),
        }
    }
}

impl IntoDeserializer<'_, Misread> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A field's name, a creature's, or a room's number.
struct Key(String);

impl<'de> Deserializer<'de> for Key {
    type Error = Misread;

    forward_to_deserialize_any!(bool i8 i16 i32 i64 u8 u32 u64 f32 f64 char str string bytes byte_buf option unit);
    forward_to_deserialize_any!(unit_struct newtype_struct seq tuple tuple_struct map struct enum ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        visitor.visit_string(self.0)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        visitor.visit_string(field_name(&self.0))
    }

    fn deserialize_u16<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        let refusal = |_| {
            de::Error::custom(format!(
                "\"{}\" is not a room's number",
                text::excerpt(&self.0, LONGEST_QUOTED)
            ))
        };
        visitor.visit_u16(self.0.trim().parse().map_err(refusal)?)
    }
}

impl IntoDeserializer<'_, Misread> for Key {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
