//! What a user asks for, and what that comes to.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::model::dungeon::{Dungeon, MAX_NAME, Options, Tone};
use crate::model::rules::Grade;
use crate::util::text;

/// The options of `/dungeon` and of `lairwright generate`, as they were typed.
#[derive(Debug, Clone, Default)]
pub struct DungeonRequest {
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
    pub leader: Option<String>,
    pub monster: Option<String>,
    pub objective: Option<String>,
    pub without: Option<String>,
    pub map: Option<Arc<Map>>,
    /// The dungeons that the group has had. Whatever is left to chance prefers what these were not.
    pub had: Vec<Options>,
}

/// A plan that a GM has brought.
#[derive(Debug)]
pub struct Map {
    /// Its file, to be furnished again another way.
    pub source: String,
    /// One floor of empty rooms, with its title and history.
    pub bare: Dungeon,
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
    pub map: Option<Arc<Map>>,
}

pub fn within<T>(
    option: &str,
    value: Option<i64>,
    range: RangeInclusive<T>,
) -> Result<Option<T>, BadRequest>
where
    T: TryFrom<i64> + PartialOrd + Display,
{
    let Some(value) = value else { return Ok(None) };
    match T::try_from(value) {
        Ok(value) if range.contains(&value) => Ok(Some(value)),
        _ => Err(BadRequest(format!(
            "{option} must be from {} to {}, not {value}.",
            range.start(),
            range.end()
        ))),
    }
}

/// A name, tidied.
pub fn checked_name(typed: &str) -> Result<String, BadRequest> {
    let name = text::tidy_line(typed);
    text::check_name(&name, MAX_NAME).map_err(BadRequest)?;
    Ok(name)
}
