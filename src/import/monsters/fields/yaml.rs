//! Parses YAML into a JSON value, within limits. Every scalar stays a string.
//!
//! The library's own loader copies each alias without limit, so that a few hundred bytes can fill
//! all memory. This builds the value from the parser's events, and counts as it goes.

use std::collections::HashMap;

use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

use super::json::MAX_CREATURE_KILOBYTES;
use crate::util::text::{excerpt, pattern};

const MAX_DEPTH: usize = 16;
const MAX_BYTES: usize = MAX_CREATURE_KILOBYTES * 1000;
/// What each value counts for against [`MAX_BYTES`], beside its text.
const BYTES_PER_VALUE: usize = 16;
const LONGEST_QUOTED_KEY: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum YamlError {
    #[error("{}, in its line {}", .0.info(), .0.marker().line())]
    Syntax(#[from] ScanError),
    #[error("it is nested more than {MAX_DEPTH} deep")]
    TooDeep,
    #[error("it comes to more than {MAX_CREATURE_KILOBYTES} kB")]
    TooLarge,
    #[error("it has \"{0}\" twice")]
    RepeatedKey(String),
}

/// Parses one document. If that fails, it is tried again with the commonest slips mended.
pub fn parse(source: &str) -> Result<Value, YamlError> {
    if source.len() > MAX_BYTES {
        return Err(YamlError::TooLarge);
    }
    // The parser would take a NUL for the end of the text, and drop the rest without a word.
    let source = &source.replace('\0', "");
    match parse_strictly(source) {
        Err(error @ YamlError::Syntax(_)) => {
            parse_strictly(&with_values_quoted(source)).or(Err(error))
        }
        result => result,
    }
}

/// Quotes each value that YAML would take for something other than text, such as a link or
/// `desc: Melee Weapon Attack: +4 to hit`, and indents with spaces.
fn with_values_quoted(source: &str) -> String {
    let field = pattern!(r#"^( *(?:- )?[\w"][\w "()/+-]*: +)([^"'|>{ ].*)$"#);
    let mut mended = String::new();
    for line in source.replace('\t', "  ").lines() {
        match field.captures(line) {
            Some(found) if needs_quotes(&found[2]) => {
                mended += &format!("{}'{}'\n", &found[1], found[2].replace('\'', "''"));
            }
            _ => mended += &format!("{line}\n"),
        }
    }
    mended
}

fn needs_quotes(value: &str) -> bool {
    let has_link = value.contains("[[") || value.contains("](");
    let has_colon = value.contains(": ") || value.trim_end().ends_with(':');
    has_link
        || value.starts_with(['*', '`', '@', '-', '%'])
        || (has_colon && !value.starts_with('['))
}

fn parse_strictly(source: &str) -> Result<Value, YamlError> {
    let mut builder = ValueBuilder {
        parser: Parser::new_from_str(source),
        anchors: HashMap::new(),
        bytes_used: 0,
    };
    loop {
        match builder.next_event()? {
            Event::StreamStart | Event::DocumentStart => {}
            first => {
                let value = builder.read_value(first, 0)?;
                // Whatever follows the value must be sound too, or part of the monster is lost.
                builder.next_event()?;
                return Ok(value);
            }
        }
    }
}

struct ValueBuilder<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: HashMap<usize, Anchored>,
    bytes_used: usize,
}

/// A value that an alias may repeat, with what each repetition counts for.
struct Anchored {
    value: Value,
    bytes: usize,
}

impl ValueBuilder<'_> {
    fn next_event(&mut self) -> Result<Event, YamlError> {
        Ok(self.parser.next_token()?.0)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), YamlError> {
        self.bytes_used += bytes + BYTES_PER_VALUE;
        if self.bytes_used > MAX_BYTES {
            return Err(YamlError::TooLarge);
        }
        Ok(())
    }

    /// Reads the value that starts with the event `first`.
    fn read_value(&mut self, first: Event, depth: usize) -> Result<Value, YamlError> {
        if depth > MAX_DEPTH {
            return Err(YamlError::TooDeep);
        }
        let bytes_before = self.bytes_used;
        let (value, anchor) = match first {
            Event::Scalar(text, style, anchor, _) => {
                let is_null =
                    style == TScalarStyle::Plain && matches!(text.as_str(), "" | "~" | "null");
                (if is_null { Value::Null } else { text.into() }, anchor)
            }
            Event::SequenceStart(anchor, _) => (self.read_sequence(depth)?, anchor),
            Event::MappingStart(anchor, _) => (self.read_mapping(depth)?, anchor),
            Event::Alias(anchor) => {
                self.spend(
                    self.anchors
                        .get(&anchor)
                        .map_or(0, |anchored| anchored.bytes),
                )?;
                return Ok(self
                    .anchors
                    .get(&anchor)
                    .map_or(Value::Null, |anchored| anchored.value.clone()));
            }
            _ => (Value::Null, 0),
        };
        self.spend(value.as_str().map_or(0, str::len))?;
        // The parser numbers anchors from 1.
        if anchor > 0 {
            let bytes = self.bytes_used - bytes_before;
            self.anchors.insert(
                anchor,
                Anchored {
                    value: value.clone(),
                    bytes,
                },
            );
        }
        Ok(value)
    }

    fn read_sequence(&mut self, depth: usize) -> Result<Value, YamlError> {
        let mut items = Vec::new();
        loop {
            match self.next_event()? {
                Event::SequenceEnd => return Ok(items.into()),
                first => items.push(self.read_value(first, depth + 1)?),
            }
        }
    }

    fn read_mapping(&mut self, depth: usize) -> Result<Value, YamlError> {
        let mut fields = Map::new();
        loop {
            let key = match self.next_event()? {
                Event::MappingEnd => return Ok(fields.into()),
                first => self.read_value(first, depth + 1)?,
            };
            let key = key.as_str().unwrap_or_default();
            let first = self.next_event()?;
            let value = self.read_value(first, depth + 1)?;
            match fields.get(key) {
                Some(_) if value.is_null() => {}
                Some(earlier) if !earlier.is_null() && *earlier != value => {
                    return Err(YamlError::RepeatedKey(excerpt(key, LONGEST_QUOTED_KEY)));
                }
                _ => {
                    fields.insert(key.to_owned(), value);
                }
            }
        }
    }
}
