//! Turns parsed TOML into Rust types.
//!
//! `toml::from_str` does the same, but it compiles each type's reading code several times over: for
//! tables, for arrays and for dates. The content has so many types that this slows the build. Here
//! a struct is read only from a table, and a list only from an array.

use std::fmt::Display;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeOwned, Deserializer, IntoDeserializer, MapAccess, Unexpected, Visitor,
};
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

/// Reads a TOML document as a `T`. The error says what is wrong, and on which line.
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let table = DeTable::parse(text).map_err(|error| error.to_string())?;
    let document = TomlNode {
        value: TomlValue::Table(table.get_ref()),
        offset: 0,
    };
    T::deserialize(document).map_err(|error| error.with_line_number(text))
}

/// A value that does not fit the type that it is read as.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
struct TomlMismatch {
    cause: String,
    /// The byte of the document at which the value starts, once that is known.
    offset: Option<usize>,
}

impl TomlMismatch {
    /// Returns this error in words, after the number of its line in the TOML `document`. An error
    /// about the whole document is put on line 1.
    fn with_line_number(&self, document: &str) -> String {
        let before = &document[..self.offset.unwrap_or(0)];
        format!("line {}: {self}", before.matches('\n').count() + 1)
    }
}

impl de::Error for TomlMismatch {
    fn custom<T: Display>(cause: T) -> Self {
        Self {
            cause: cause.to_string(),
            offset: None,
        }
    }
}

/// A key or a value of a document, and the byte at which it starts.
#[derive(Clone, Copy)]
struct TomlNode<'a> {
    value: TomlValue<'a>,
    offset: usize,
}

#[derive(Clone, Copy)]
enum TomlValue<'a> {
    Text(&'a str),
    Integer(i64),
    Float(f64),
    Boolean(bool),
    Array(&'a [Spanned<DeValue<'a>>]),
    Table(&'a DeTable<'a>),
    /// A date, or a number that is too large.
    Unsupported,
}

impl<'a> TomlNode<'a> {
    fn new(parsed: &'a Spanned<DeValue<'a>>) -> Self {
        let value = match parsed.get_ref() {
            DeValue::String(text) => TomlValue::Text(text),
            DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
                .map_or(TomlValue::Unsupported, TomlValue::Integer),
            DeValue::Float(number) => number
                .as_str()
                .parse()
                .map_or(TomlValue::Unsupported, TomlValue::Float),
            DeValue::Boolean(truth) => TomlValue::Boolean(*truth),
            DeValue::Array(items) => TomlValue::Array(items),
            DeValue::Table(table) => TomlValue::Table(table),
            DeValue::Datetime(_) => TomlValue::Unsupported,
        };
        Self {
            value,
            offset: parsed.span().start,
        }
    }

    /// Returns the error for a value that is not of the `expected` kind.
    fn mismatch(self, expected: &dyn de::Expected) -> TomlMismatch {
        let found = match self.value {
            TomlValue::Text(text) => Unexpected::Str(text),
            TomlValue::Integer(number) => Unexpected::Signed(number),
            TomlValue::Float(number) => Unexpected::Float(number),
            TomlValue::Boolean(truth) => Unexpected::Bool(truth),
            TomlValue::Array(_) => Unexpected::Seq,
            TomlValue::Table(_) => Unexpected::Map,
            TomlValue::Unsupported => Unexpected::Other("a date or a huge number"),
        };
        de::Error::invalid_type(found, expected)
    }

    /// Gives an error this node's place, unless it has that of a node inside this one.
    fn locate<T>(self, mut result: Result<T, TomlMismatch>) -> Result<T, TomlMismatch> {
        if let Err(error) = &mut result {
            error.offset.get_or_insert(self.offset);
        }
        result
    }
}

/// Returns the keys and values of a table, as serde reads a map.
fn entries<'a, 'de>(table: &'a DeTable<'a>) -> impl MapAccess<'de, Error = TomlMismatch> {
    MapDeserializer::new(table.iter().map(key_and_value))
}

fn key_and_value<'a>(
    (key, value): (&'a Spanned<DeString<'a>>, &'a Spanned<DeValue<'a>>),
) -> (TomlNode<'a>, TomlNode<'a>) {
    let key = TomlNode {
        value: TomlValue::Text(key.get_ref()),
        offset: key.span().start,
    };
    (key, TomlNode::new(value))
}

impl IntoDeserializer<'_, TomlMismatch> for TomlNode<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for TomlNode<'_> {
    type Error = TomlMismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TomlMismatch> {
        self.locate(match self.value {
            TomlValue::Text(text) => visitor.visit_str(text),
            TomlValue::Integer(number) => visitor.visit_i64(number),
            TomlValue::Float(number) => visitor.visit_f64(number),
            TomlValue::Boolean(truth) => visitor.visit_bool(truth),
            TomlValue::Array(_) => self.deserialize_seq(visitor),
            TomlValue::Table(_) => self.deserialize_map(visitor),
            TomlValue::Unsupported => Err(self.mismatch(&visitor)),
        })
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TomlMismatch> {
        self.locate(match self.value {
            TomlValue::Text(text) => visitor.visit_str(text),
            _ => Err(self.mismatch(&visitor)),
        })
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TomlMismatch> {
        self.locate(match self.value {
            TomlValue::Array(items) => {
                SeqDeserializer::new(items.iter().map(TomlNode::new)).deserialize_any(visitor)
            }
            _ => Err(self.mismatch(&visitor)),
        })
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TomlMismatch> {
        self.locate(match self.value {
            TomlValue::Table(table) => visitor.visit_map(entries(table)),
            _ => Err(self.mismatch(&visitor)),
        })
    }

    /// Reads a variant from its name, or from a table whose only key is its name.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, TomlMismatch> {
        self.locate(match self.value {
            TomlValue::Text(name) => visitor.visit_enum(name.into_deserializer()),
            TomlValue::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(table)))
            }
            _ => Err(self.mismatch(&visitor)),
        })
    }

    /// TOML has no null, so a value that is there at all is `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TomlMismatch> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, TomlMismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, TomlMismatch> {
        self.deserialize_str(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        _length: usize,
        visitor: V,
    ) -> Result<V::Value, TomlMismatch> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, TomlMismatch> {
        self.deserialize_map(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char string bytes byte_buf unit unit_struct
        tuple_struct ignored_any
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;

    use super::*;

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Flame {
        Candle,
        Fire { feet: u8 },
    }

    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Lamp {
        flames: Vec<Flame>,
        size: [f32; 2],
        colour: Option<u32>,
    }

    type Lamps = BTreeMap<String, Lamp>;

    #[test]
    fn a_document_is_read_as_the_toml_crate_reads_it() {
        let text = "[brass]\nflames = ['candle', { fire = { feet = 2_0 } }]\nsize = [-1, 1_0.5e-1]\n\
                    colour = 0xFF_00_00\n[tin]\nflames = []\nsize = [1, 1]";
        let lamps: Lamps = from_str(text).unwrap();
        assert_eq!(lamps, toml::from_str::<Lamps>(text).unwrap());
        assert_eq!(lamps["brass"].size, [-1.0, 1.05]);
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (field, expected) in [
            ("colour = 'red'", "line 3: invalid type: string \"red\""),
            ("color = 1", "line 3: unknown field `color`"),
            ("size = [1, 2, 3]", "line 3: invalid length 3"),
            ("", "line 1: missing field `size`"),
        ] {
            let error = from_str::<Lamps>(&format!("[tin]\nflames = []\n{field}")).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}
