//! What a user asks for, checked and completed.

use std::fmt::Display;
use std::ops::RangeInclusive;

use rand::RngExt;

use super::choice::Chooser;
use crate::content::Content;
use crate::dungeon::{FLOORS, MAX_NAME, MAX_SEED, Options, ROOMS, Tone};
use crate::rules::{Grade, PARTY_LEVELS, PARTY_SIZES, Party};
use crate::text;

const SEED_DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const DIGITS_IN_SEED: usize = 8;

/// The options of `/dungeon` and of `lairwright generate`, as they were typed.
#[derive(Debug, Clone, Default)]
pub struct Request {
    pub rooms: Option<i64>,
    pub floors: Option<i64>,
    pub theme: Option<String>,
    pub layout: Option<String>,
    pub faction: Option<String>,
    pub plot: Option<String>,
    pub tone: Option<Tone>,
    pub party_level: Option<i64>,
    pub party_size: Option<i64>,
    pub difficulty: Option<Grade>,
    pub seed: Option<String>,
    pub name: Option<String>,
    /// The dungeons that the group has had. Whatever is left to chance prefers what these were not.
    pub had: Vec<Options>,
}

/// Why a request cannot be met, in words for the user.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadRequest(pub String);

/// All that decides a dungeon.
#[derive(Debug, Clone)]
pub struct Recipe {
    pub seed: String,
    pub name: Option<String>,
    pub options: Options,
}

pub fn within<T>(option: &str, value: Option<i64>, range: RangeInclusive<T>) -> Result<Option<T>, BadRequest>
where
    T: TryFrom<i64> + PartialOrd + Display,
{
    let Some(value) = value else { return Ok(None) };
    match T::try_from(value) {
        Ok(value) if range.contains(&value) => Ok(Some(value)),
        _ => Err(BadRequest(format!("{option} must be from {} to {}, not {value}.", range.start(), range.end()))),
    }
}

/// A name, tidied.
pub fn checked_name(typed: &str) -> Result<String, BadRequest> {
    let name = text::tidy_line(typed);
    match text::length(&name) {
        1..=MAX_NAME => Ok(name),
        length => Err(BadRequest(format!("A name holds 1 to {MAX_NAME} characters, and that one has {length}."))),
    }
}

/// Two words and eight base-32 digits: 51 bits.
fn random_seed(content: &Content) -> String {
    let mut rng = rand::rng();
    let words = [&content.common.seed_adjectives, &content.common.seed_nouns];
    let [adjective, noun] = words.map(|words| &words[rng.random_range(0..words.len())]);
    let digits = (0..DIGITS_IN_SEED).map(|_| char::from(SEED_DIGITS[rng.random_range(0..SEED_DIGITS.len())]));
    format!("{adjective}-{noun}-{}", String::from_iter(digits))
}

impl Request {
    /// The seed as it counts, or a new one if none was given.
    pub fn seed_or_random(&self, content: &Content) -> String {
        self.seed.as_deref().map(text::fold).filter(|seed| !seed.is_empty()).unwrap_or_else(|| random_seed(content))
    }

    pub fn resolve(&self, content: &Content) -> Result<Recipe, BadRequest> {
        let seed = self.seed_or_random(content);
        let length = text::length(&seed);
        if length > MAX_SEED {
            return Err(BadRequest(format!("A seed holds up to {MAX_SEED} characters, and that one has {length}.")));
        }
        let mut options = Options {
            floors: within("floors", self.floors, FLOORS)?.unwrap_or(1),
            party_level: within("party-level", self.party_level, PARTY_LEVELS)?.unwrap_or(Party::USUAL.level),
            party_size: within("party-size", self.party_size, PARTY_SIZES)?.unwrap_or(Party::USUAL.size),
            difficulty: self.difficulty.unwrap_or_default(),
            ..Options::default()
        };
        Chooser { content, request: self, seed: &seed }.complete(&mut options)?;
        options.rooms = within("rooms", self.rooms, ROOMS)?.unwrap_or(options.layout.traits().usual_rooms);
        Ok(Recipe { seed, name: self.name.as_deref().map(checked_name).transpose()?, options })
    }
}
