//! Checks a request, and completes it.

use rand::RngExt;

use super::choice::Chooser;
use super::request::{BadRequest, DungeonRequest, Recipe, checked_name, within};
use super::wishes;
use crate::content::Content;
use crate::model::dungeon::{FLOORS, MAX_SEED, Options, ROOMS};
use crate::model::rules::{PARTY_LEVELS, PARTY_SIZES, Party};
use crate::util::text;

const SEED_DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const DIGITS_IN_SEED: usize = 8;

/// Two words and eight base-32 digits: 51 bits.
fn random_seed(content: &Content) -> String {
    let mut rng = rand::rng();
    let words = [&content.common.seed_adjectives, &content.common.seed_nouns];
    let [adjective, noun] = words.map(|words| &words[rng.random_range(0..words.len())]);
    let digits = (0..DIGITS_IN_SEED)
        .map(|_| char::from(SEED_DIGITS[rng.random_range(0..SEED_DIGITS.len())]));
    format!("{adjective}-{noun}-{}", String::from_iter(digits))
}

impl DungeonRequest {
    /// The seed as it counts, or a new one if none was given.
    pub fn seed_or_random(&self, content: &Content) -> String {
        self.seed
            .as_deref()
            .map(text::lowered)
            .filter(|seed| !seed.is_empty())
            .unwrap_or_else(|| random_seed(content))
    }

    pub fn resolve(&self, content: &Content) -> Result<Recipe, BadRequest> {
        let seed = self.seed_or_random(content);
        let length = text::length(&seed);
        if length > MAX_SEED {
            return Err(BadRequest(format!(
                "A seed holds up to {MAX_SEED} characters, and that one has {length}."
            )));
        }
        let mut options = Options {
            floors: within("floors", self.floors, FLOORS)?.unwrap_or(1),
            party_level: within("party-level", self.party_level, PARTY_LEVELS)?
                .unwrap_or(Party::USUAL.level),
            party_size: within("party-size", self.party_size, PARTY_SIZES)?
                .unwrap_or(Party::USUAL.size),
            difficulty: self.difficulty.unwrap_or_default(),
            ..Options::default()
        };
        options.wishes = wishes::read(content, self, options.party())?;
        Chooser {
            content: &content.without(&options.wishes.without),
            request: self,
            seed: &seed,
        }
        .complete(&mut options)?;
        let (mut name, rooms) = (
            self.name.as_deref().map(checked_name).transpose()?,
            within("rooms", self.rooms, ROOMS)?,
        );
        options.rooms = rooms.unwrap_or(options.layout.traits().usual_rooms);
        if let Some(map) = &self.map {
            options.rooms = map.bare.room_count() as u16;
            name = name.or(Some(map.bare.name.clone()));
        }
        Ok(Recipe {
            seed,
            name,
            options,
            map: self.map.clone(),
        })
    }
}
