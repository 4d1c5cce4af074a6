//! Words that are saved just as they were written, and played from the data that they stand for.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Data that can be read from a line of English.
pub trait FromWords {
    /// Reads as much as is certain. It never fails, as the words are still there for the GM.
    fn from_words(words: &str) -> Self;
}

/// One line of a stat block, with its meaning. It is used and saved as a string.
///
/// The words cannot be changed, so the data is never stale. They are read once, when the data is
/// first asked for, and clones share the result: a bestiary has far more lines than a game uses.
pub struct Worded<T>(Arc<WordsAndData<T>>);

struct WordsAndData<T> {
    words: String,
    data: OnceLock<Box<T>>,
}

impl<T> Worded<T> {
    pub fn as_str(&self) -> &str {
        &self.0.words
    }
}

impl<T: FromWords> Worded<T> {
    /// Returns what the words mean.
    pub fn data(&self) -> &T {
        self.0.data.get_or_init(|| Box::new(T::from_words(self)))
    }
}

impl<T> From<String> for Worded<T> {
    fn from(words: String) -> Self {
        Self(Arc::new(WordsAndData {
            words,
            data: OnceLock::new(),
        }))
    }
}

impl<T> From<&str> for Worded<T> {
    fn from(words: &str) -> Self {
        Self::from(words.to_owned())
    }
}

impl<T> Default for Worded<T> {
    fn default() -> Self {
        Self::from(String::new())
    }
}

impl<T> Clone for Worded<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> Deref for Worded<T> {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl<T> AsRef<str> for Worded<T> {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl<T> PartialEq for Worded<T> {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl<T> PartialEq<&str> for Worded<T> {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl<T> fmt::Display for Worded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.as_str(), f)
    }
}

impl<T> fmt::Debug for Worded<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl<T> Serialize for Worded<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de, T> Deserialize<'de> for Worded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}
