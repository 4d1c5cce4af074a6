//! A line that all stories share, which may keep to one tone.

use serde::Deserialize;

use crate::model::dungeon::Tone;

/// Written with `wry: ` or `grim: ` before it, or with neither.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct Toned {
    pub text: String,
    tone: Option<Tone>,
}

impl From<String> for Toned {
    fn from(text: String) -> Self {
        match text
            .split_once(": ")
            .and_then(|(tone, rest)| Some((tone.parse().ok()?, rest)))
        {
            Some((tone, rest)) => Self {
                text: rest.to_owned(),
                tone: Some(tone),
            },
            None => Self { text, tone: None },
        }
    }
}

impl Toned {
    pub fn suits(&self, tone: Tone) -> bool {
        self.tone.is_none_or(|own| own == tone)
    }
}
