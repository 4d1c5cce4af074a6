//! Loose ways to read a JSON value, since the same field may be a number, a string or a list.

use itertools::Itertools;
use serde_json::Value;

use crate::import::monsters::markup::plain_text;
use crate::import::monsters::wording::starts_with_digit;
use crate::util::text::capitalised;

/// Returns the items of a list, or else the one value. Nulls are left out.
pub fn each(value: &Value) -> impl Iterator<Item = &Value> {
    let items = match value {
        Value::Array(items) => items.as_slice(),
        one => std::slice::from_ref(one),
    };
    items.iter().filter(|item| !item.is_null())
}

/// Returns an object's field, or the value itself if it has no such field.
///
/// Many fields are either a plain value, or an object that has that value beside some notes.
pub fn inner<'a>(value: &'a Value, field: &str) -> &'a Value {
    value.get(field).unwrap_or(value)
}

/// Returns the bare words of a string or a number, or those of a list with commas between.
pub fn words_of(value: &Value) -> String {
    match value {
        Value::String(text) => plain_text(text),
        // By way of a float, a whole number that was saved as 30.0 loses its point.
        Value::Number(number) => number.as_f64().unwrap_or_default().to_string(),
        Value::Array(items) => joined(items.iter().map(words_of), ", "),
        Value::Null | Value::Bool(_) | Value::Object(_) => String::new(),
    }
}

/// Returns a whole number that is given as a number or as a string.
pub fn number_of(value: &Value) -> Option<i32> {
    words_of(value).parse::<i16>().ok().map(i32::from)
}

/// Joins the parts that are not empty.
pub fn joined(parts: impl IntoIterator<Item = String>, separator: &str) -> String {
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .join(separator)
}

/// Returns a figure with its note in brackets, or by itself if there is no note.
pub fn with_note(figure: &str, note: &str) -> String {
    if note.is_empty() {
        figure.to_owned()
    } else if note.starts_with('(') {
        format!("{figure} {note}")
    } else {
        format!("{figure} ({note})")
    }
}

/// Returns one save or skill as a stat block lists it: "Sleight of Hand +5".
pub fn named_bonus(name: &str, bonus: &Value) -> String {
    let title_word = |word: &str| {
        if word == "of" {
            word.to_owned()
        } else {
            capitalised(word)
        }
    };
    let name = name.split([' ', '_']).map(title_word).join(" ");
    let bonus = words_of(bonus);
    let sign = if starts_with_digit(&bonus) { "+" } else { "" };
    format!("{name} {sign}{bonus}").trim().to_owned()
}
