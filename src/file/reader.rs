//! Reads JSON as people write it by hand: fields and choices in any letter case, numbers in quotes,
//! and null for an empty list.
//!
//! It is a serde deserializer that parses one level of the file at a time, and remembers how it got
//! there. So an error can name its place as a person would: `room 3, monster 2`.

use std::cell::RefCell;
use std::fmt::Display;
use std::str::FromStr;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::value::RawValue;

use super::entries::Entries;
use crate::model::dungeon::Text;
use crate::util::text;

/// The most characters of a file that an error repeats.
const LONGEST_QUOTED: usize = 40;
/// The most unknown fields that are reported.
const MOST_SKIPPED: usize = 8;
/// The fields of a `Glimpse`. It is flattened into other structs, so serde asks for these with no
/// type.
const FLATTENED: [&str; 3] = ["sight", "noun", "sign"];

/// A value that could not be read. It displays as a clause: `in room 3: "name" is missing`.
#[derive(Debug, thiserror::Error)]
pub struct Misread {
    /// Where the value is in the file, once that is known.
    place: Option<String>,
    cause: String,
}

impl Display for Misread {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.place {
            Some(place) => write!(formatter, "in {place}: {}", self.cause),
            None => formatter.write_str(&self.cause),
        }
    }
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

/// Reads some JSON as a `T`, forgiving what people get slightly wrong by hand. The places of the
/// first few fields that `T` does not have are added to `skipped`.
pub fn read<T: DeserializeOwned>(json: &RawValue, skipped: &mut Vec<String>) -> Result<T, Misread> {
    let shared_skipped = RefCell::new(std::mem::take(skipped));
    let value = T::deserialize(LenientReader {
        json,
        parent: None,
        skipped: &shared_skipped,
    });
    *skipped = shared_skipped.into_inner();
    value
}

/// How a JSON value is reached from the object or the list that holds it.
enum PathSegment {
    /// By the name of a field, as the file spells it.
    Field(String),
    /// By its position in a list, from 1.
    Nth(usize),
}

/// The deserializer of one value in a file.
struct LenientReader<'a> {
    json: &'a RawValue,
    /// The reader of the value that holds this one, and how this one is reached from it.
    parent: Option<(&'a LenientReader<'a>, PathSegment)>,
    /// The places of the unknown fields that have been met in the whole file.
    skipped: &'a RefCell<Vec<String>>,
}

/// Returns a field's name as the format spells it, so that "Stat Block" is read as `stat_block`.
fn field_name(typed: &str) -> String {
    text::slug(typed).replace('-', "_")
}

/// Returns the word for one item of the list with this name, such as "monster" for `monsters`.
fn item_name(list: &str) -> String {
    match list {
        "people" => "person".to_owned(),
        _ => text::singular(list),
    }
}

impl LenientReader<'_> {
    /// Returns the reader for a value within this one, which is reached by `segment`.
    fn child<'s>(&'s self, segment: PathSegment, json: &'s RawValue) -> LenientReader<'s> {
        LenientReader {
            json,
            parent: Some((self, segment)),
            skipped: self.skipped,
        }
    }

    /// Returns the name of the field whose value this is, as the format spells it, or `None` if
    /// this is an item of a list or the whole file.
    fn field(&self) -> Option<String> {
        match &self.parent {
            Some((_, PathSegment::Field(name))) => Some(field_name(name)),
            _ => None,
        }
    }

    /// Returns the steps from the top of the file to this value, as a person would name them, such
    /// as `room 3`, `trap 1` and `"at"`.
    fn path(&self) -> Vec<String> {
        let Some((parent, segment)) = &self.parent else {
            return Vec::new();
        };
        let mut path = parent.path();
        match segment {
            PathSegment::Field(name) => {
                path.push(format!("\"{}\"", text::excerpt(name, LONGEST_QUOTED)));
            }
            // Only an object is named. A number in a list is found well enough by the list's name.
            PathSegment::Nth(position) => {
                if let Some(list) = parent.field()
                    && self.is_object()
                {
                    self.name_as_item_of(&list, *position, &mut path);
                }
            }
        }
        path
    }

    /// Replaces the last step of a `path`, which is the name of a `list`, with a name for this
    /// object in it, such as `trap 1`. The object goes by its own `number` field, or else by its
    /// `position`.
    fn name_as_item_of(&self, list: &str, position: usize, path: &mut Vec<String>) {
        let own_number = Entries::of(self.json).and_then(|fields| fields.number("number"));
        path.pop();
        // A room's number is enough to find it, without its floor.
        if list == "rooms" && own_number.is_some() {
            path.clear();
        }
        path.push(format!(
            "{} {}",
            item_name(list),
            own_number.unwrap_or(position)
        ));
    }

    /// Returns an error with this value's place in the file added to it, unless it has a place
    /// already from some value within this one.
    fn locate(&self, mut error: Misread) -> Misread {
        if error.place.is_none() {
            let path = self.path();
            if !path.is_empty() {
                error.place = Some(path.join(", "));
            }
        }
        error
    }

    /// Returns the error for a value of the wrong kind. `needed` says what should be here: "a
    /// number".
    fn wrong_kind(&self, needed: &str) -> Misread {
        let found = text::excerpt(self.json.get(), LONGEST_QUOTED);
        self.locate(de::Error::custom(format!(
            "{needed} is needed, not {found}"
        )))
    }

    fn is_null(&self) -> bool {
        self.json.get() == "null"
    }

    fn is_object(&self) -> bool {
        self.json.get().starts_with('{')
    }

    /// Returns this value as text: a string without its quotes, or a number, true or false as it is
    /// written. A list, an object or null gives `None`.
    fn as_text(&self) -> Option<String> {
        let json = self.json.get();
        if json.starts_with('"') {
            return serde_json::from_str(json).ok();
        }
        if self.is_null() || json.starts_with(['[', '{']) {
            return None;
        }
        Some(json.to_owned())
    }

    /// Returns this value as a number or a boolean, or `None` if it is not one of that type. It may
    /// be in quotes or in capitals, and a whole number may end in ".0".
    fn parse<T: FromStr>(&self) -> Option<T> {
        if let Ok(value) = self.json.get().parse() {
            return Some(value);
        }
        let text = self.as_text()?.to_lowercase();
        text.trim().trim_end_matches(".0").parse().ok()
    }

    /// Gives `visitor` the items of this list, taking null for an empty one. If `length` is given,
    /// as it is for a square or a size, the list must have exactly that many.
    fn visit_list<'de, V: Visitor<'de>>(
        &self,
        length: Option<usize>,
        visitor: V,
    ) -> Result<V::Value, Misread> {
        let parsed = serde_json::from_str::<Option<Vec<&RawValue>>>(self.json.get());
        let items = match (parsed.map(Option::unwrap_or_default), length) {
            (Ok(items), None) => items,
            (Ok(items), Some(length)) if items.len() == length => items,
            (_, None) => return Err(self.wrong_kind("a list in [ ]")),
            (_, Some(length)) => {
                return Err(self.wrong_kind(&format!("a list of {length} numbers")));
            }
        };
        let readers = (1..)
            .zip(items)
            .map(|(position, json)| self.child(PathSegment::Nth(position), json));
        let value = visitor.visit_seq(SeqDeserializer::new(readers));
        value.map_err(|error| self.locate(error))
    }

    /// Returns a deserializer that gives the name and the value of each of this object's fields, or
    /// an error if this is not an object.
    fn fields<'de>(
        &self,
    ) -> Result<
        MapDeserializer<'de, impl Iterator<Item = (KeyReader, LenientReader<'_>)>, Misread>,
        Misread,
    > {
        let Some(Entries(fields)) = Entries::of(self.json) else {
            return Err(self.wrong_kind("a set of fields in { }"));
        };
        let readers = fields.into_iter().map(|(name, json)| {
            let key = KeyReader(name.clone());
            (key, self.child(PathSegment::Field(name), json))
        });
        Ok(MapDeserializer::new(readers))
    }
}

/// Defines the method that deserializes one type of integer. Its error gives the type's range.
macro_rules! whole_number {
    ($type:ty, $deserialize:ident, $visit:ident) => {
        fn $deserialize<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
            let Some(number) = self.parse() else {
                let needed = format!("a whole number from {} to {}", <$type>::MIN, <$type>::MAX);
                return Err(self.wrong_kind(&needed));
            };
            visitor.$visit(number)
        }
    };
}

impl<'de> Deserializer<'de> for LenientReader<'_> {
    type Error = Misread;

    whole_number!(u8, deserialize_u8, visit_u8);
    whole_number!(u16, deserialize_u16, visit_u16);
    whole_number!(u32, deserialize_u32, visit_u32);
    whole_number!(u64, deserialize_u64, visit_u64);
    whole_number!(i8, deserialize_i8, visit_i8);
    whole_number!(i16, deserialize_i16, visit_i16);
    whole_number!(i32, deserialize_i32, visit_i32);
    forward_to_deserialize_any! {
        i64 f64 char bytes byte_buf unit unit_struct identifier str ignored_any
    }

    /// Reads a value that serde asks for with no type. That is either a flattened field, which is
    /// read as text, or a field that the format does not have, which is skipped and its place
    /// recorded.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        if let Some(name) = self.field()
            && FLATTENED.contains(&name.as_str())
        {
            return self.deserialize_string(visitor);
        }
        let mut skipped = self.skipped.borrow_mut();
        if skipped.len() < MOST_SKIPPED {
            skipped.push(self.path().join(", "));
        }
        visitor.visit_unit()
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        match self.parse() {
            Some(flag) => visitor.visit_bool(flag),
            None => Err(self.wrong_kind("true or false")),
        }
    }

    /// Reads a number. It refuses "inf" and "NaN", which Rust would parse but no geometry can use.
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        match self.parse::<f32>() {
            Some(number) if number.is_finite() => visitor.visit_f32(number),
            _ => Err(self.wrong_kind("a number")),
        }
    }

    /// Reads text. A number or a boolean is taken as it is written, and null as empty text.
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        match self.as_text() {
            Some(words) => visitor.visit_string(words),
            None if self.is_null() => visitor.visit_string(String::new()),
            None => Err(self.wrong_kind("text in quotes")),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        if self.is_null() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    /// Reads a wrapper as the value that it wraps. A [`Text`] is always a plain string in a file.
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
        self.visit_list(None, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Misread> {
        self.visit_list(Some(length), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Misread> {
        self.visit_list(Some(length), visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        let value = visitor.visit_map(self.fields()?);
        value.map_err(|error| self.locate(error))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Misread> {
        self.deserialize_map(visitor)
    }

    /// Reads a variant of an enum: either its name in any letter case, or an object whose one field
    /// is named for the variant and holds its data.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Misread> {
        let value = if let Some(name) = self.as_text() {
            visitor.visit_enum(text::slug(&name).into_deserializer())
        } else if self.is_object() {
            visitor.visit_enum(MapAccessDeserializer::new(self.fields()?))
        } else {
            return Err(self.wrong_kind(&text::listed(variants, "or")));
        };
        value.map_err(|error| self.locate(error))
    }
}

impl IntoDeserializer<'_, Misread> for LenientReader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The deserializer of one key of a JSON object: a field's name, a creature's name or a room's
/// number.
struct KeyReader(String);

impl<'de> Deserializer<'de> for KeyReader {
    type Error = Misread;

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum ignored_any
    }

    /// Reads a key exactly as it is written, as a creature's name must be.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        visitor.visit_string(self.0)
    }

    /// Reads the name of a struct's field, in any letter case and with spaces or hyphens between
    /// words.
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        visitor.visit_string(field_name(&self.0))
    }

    /// Reads a key that is a room's number, as those of the GM's notes are.
    fn deserialize_u16<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misread> {
        let Ok(number) = self.0.trim().parse() else {
            let key = text::excerpt(&self.0, LONGEST_QUOTED);
            return Err(de::Error::custom(format!(
                "\"{key}\" is not a room's number"
            )));
        };
        visitor.visit_u16(number)
    }
}

impl IntoDeserializer<'_, Misread> for KeyReader {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
