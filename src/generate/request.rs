//! What a user asks for, checked and completed.

use std::fmt::Display;
use std::ops::RangeInclusive;

use rand::RngExt;

use super::dice::Dice;
use super::fights;
use crate::content::{FACTIONS, Faction, WORDS};
use crate::dungeon::options::{FLOORS, PARTY_LEVELS, PARTY_SIZES, ROOMS};
use crate::dungeon::{Difficulty, Layout, MAX_NAME, MAX_SEED, Options, Theme};
use crate::text;

pub const DEFAULT_PARTY_LEVEL: u8 = 3;
pub const DEFAULT_PARTY_SIZE: u8 = 4;

/// The options of `/dungeon` and of `lairwright generate`.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct Request {
    /// Rooms on each floor, 3 to 120 [default: 12; 11 for descent]
    #[arg(long)]
    pub rooms: Option<i64>,
    /// Floors, 1 to 5 [default: 1]
    #[arg(long)]
    pub floors: Option<i64>,
    /// What the place was built for [default: lair]
    #[arg(long, ignore_case = true)]
    pub theme: Option<Theme>,
    /// How rooms are arranged [default: halls]
    #[arg(long, ignore_case = true)]
    pub layout: Option<Layout>,
    /// Who lives there [default: a faction that suits the theme and level]
    #[arg(long)]
    pub faction: Option<String>,
    /// The characters' level, 1 to 20 [default: 3]
    #[arg(long)]
    pub party_level: Option<i64>,
    /// How many characters, 1 to 8 [default: 4]
    #[arg(long)]
    pub party_size: Option<i64>,
    /// The hardest fight outside the goal room [default: moderate]
    #[arg(long, ignore_case = true)]
    pub difficulty: Option<Difficulty>,
    /// Any text; the same seed and options give the same dungeon [default: random]
    #[arg(long)]
    pub seed: Option<String>,
    /// A name of your own for the dungeon
    #[arg(long)]
    pub name: Option<String>,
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
    let check = |value: i64| {
        let refusal =
            || BadRequest(format!("{option} must be from {} to {}, not {value}.", range.start(), range.end()));
        T::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(refusal)
    };
    value.map(check).transpose()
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
fn random_seed() -> String {
    const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let mut rng = rand::rng();
    let [adjective, noun] =
        [&WORDS.seed_adjectives, &WORDS.seed_nouns].map(|words| &words[rng.random_range(0..words.len())]);
    let digits: String = (0..8).map(|_| char::from(DIGITS[rng.random_range(0..DIGITS.len())])).collect();
    format!("{adjective}-{noun}-{digits}")
}

impl Request {
    /// The seed as it counts, or a new one if none was given.
    pub fn seed_or_random(&self) -> String {
        self.seed.as_deref().map(text::fold).filter(|seed| !seed.is_empty()).unwrap_or_else(random_seed)
    }

    pub fn resolve(&self) -> Result<Recipe, BadRequest> {
        let seed = self.seed_or_random();
        if text::length(&seed) > MAX_SEED {
            return Err(BadRequest(format!(
                "A seed holds up to {MAX_SEED} characters, and that one has {}.",
                text::length(&seed)
            )));
        }
        let layout = self.layout.unwrap_or_default();
        let mut options = Options {
            rooms: within("rooms", self.rooms, ROOMS)?.unwrap_or(if layout == Layout::Descent { 11 } else { 12 }),
            floors: within("floors", self.floors, FLOORS)?.unwrap_or(1),
            layout,
            theme: self.theme.unwrap_or_default(),
            faction: String::new(),
            party_level: within("party-level", self.party_level, PARTY_LEVELS)?.unwrap_or(DEFAULT_PARTY_LEVEL),
            party_size: within("party-size", self.party_size, PARTY_SIZES)?.unwrap_or(DEFAULT_PARTY_SIZE),
            difficulty: self.difficulty.unwrap_or_default(),
        };
        options.faction = match &self.faction {
            Some(typed) => named_faction(typed, &options)?,
            None => suitable_faction(&seed, &options).0,
        }
        .to_owned();
        Ok(Recipe { seed, name: self.name.as_deref().map(checked_name).transpose()?, options })
    }
}

pub fn suitable_faction(seed: &str, options: &Options) -> (&'static str, &'static Faction) {
    let suitable = FACTIONS.iter().filter(|(_, faction)| faction.suits(options.theme, options.party_level));
    let chosen =
        Dice::new(seed, "faction", 0, 0).any(suitable.filter(|(_, faction)| fights::can_field(faction, options)));
    chosen.map(|(id, faction)| (id.as_str(), faction)).expect("every theme has a faction for every party")
}

fn named_faction(typed: &str, options: &Options) -> Result<&'static str, BadRequest> {
    let wanted = text::slug(typed);
    let Some((id, faction)) =
        FACTIONS.iter().find(|(id, faction)| **id == wanted || text::slug(&faction.name) == wanted)
    else {
        let known = text::listed(FACTIONS.keys(), "or");
        return Err(BadRequest(format!(
            "There is no faction called \"{}\". Try {known}.",
            text::excerpt(typed, MAX_NAME)
        )));
    };
    if !fights::can_field(faction, options) {
        let [from, to] = faction.levels;
        return Err(BadRequest(format!(
            "{} would overwhelm this party: that faction suits levels {from} to {to}. Raise party-level or pick \
             another.",
            faction.name
        )));
    }
    Ok(id)
}
