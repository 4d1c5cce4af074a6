//! Turns a request into a recipe, by checking each option and filling in the missing ones.

use rand::RngExt;

use super::choice::Chooser;
use super::request::{BadRequest, DungeonRequest, Recipe, checked_name, within};
use super::stories::LATEST_SHAPES;
use super::{single_room, wishes};
use crate::content::Content;
use crate::model::dungeon::{FLOORS, MAX_SEED, Options};
use crate::model::rules::{PARTY_LEVELS, PARTY_SIZES, Party};
use crate::util::text;

/// The digits of base 32. They leave out `i`, `l`, `o` and `u`, which are easily misread.
const SEED_DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const DIGITS_IN_SEED: usize = 8;

impl DungeonRequest {
    /// Checks every option and fills in those that were not given, so that the generator has
    /// nothing left to decide or refuse. The error tells the user what to change.
    pub fn resolve(&self, content: &Content) -> Result<Recipe, BadRequest> {
        let seed = self.seed_or_random(content);
        check_seed_length(&seed)?;

        let rooms = single_room::checked_room_count(self)?;
        let floors = within("floors", self.floors, FLOORS)?;
        let party_level = within("party-level", self.party_level, PARTY_LEVELS)?;
        let party_size = within("party-size", self.party_size, PARTY_SIZES)?;
        let mut options = Options {
            // If no number was given, it depends on the layout, which is yet to be chosen.
            rooms: rooms.unwrap_or_default(),
            floors: floors.unwrap_or(1),
            party_level: party_level.unwrap_or(Party::USUAL.level),
            party_size: party_size.unwrap_or(Party::USUAL.size),
            difficulty: self.difficulty.unwrap_or_default(),
            ..Options::default()
        };
        options.wishes = wishes::checked_wishes(content, self, options.party())?;

        let mut request = self.clone();
        if let Some(typed) = &self.faction
            && let Some(creature) = wishes::creature_to_gather(content, typed)
        {
            options.faction = content.id_of_faction_round(creature);
            request.faction = Some(options.faction.clone());
        }
        let allowed_content = content.for_options(&options);
        let chooser = Chooser {
            content: &allowed_content,
            request: &request,
            seed: &seed,
        };
        chooser.fill_in(&mut options)?;

        let mut name = self.name.as_deref().map(checked_name).transpose()?;

        options.rooms = rooms.unwrap_or(options.layout.traits().usual_rooms);
        if let Some(map) = &self.map {
            options.rooms = map.bare.room_count() as u16;
            if name.is_none() {
                name = Some(map.bare.name.to_string());
            }
        }
        Ok(Recipe {
            seed,
            name,
            options,
            map: self.map.clone(),
        })
    }

    /// Makes this the request for the next dungeon of a batch, after one that had these `options`. It
    /// keeps the theme and the layout that were left to their defaults, and avoids the latest shapes.
    pub fn follow(&mut self, options: Options) {
        if options.is_single_room() {
            return;
        }
        self.theme.get_or_insert_with(|| options.theme.clone());
        if self.map.is_none() {
            self.layout
                .get_or_insert_with(|| options.layout.to_string());
        }
        self.had.insert(0, options);
        self.had.truncate(LATEST_SHAPES);
    }

    /// Returns the user's seed with its letter case and spacing normalised, or a new random seed if
    /// they gave none.
    pub fn seed_or_random(&self, content: &Content) -> String {
        let typed = text::lowered(self.seed.as_deref().unwrap_or_default());
        if typed.is_empty() {
            random_seed(content)
        } else {
            typed
        }
    }
}

fn check_seed_length(seed: &str) -> Result<(), BadRequest> {
    let length = text::length(seed);
    if length > MAX_SEED {
        return Err(BadRequest(format!(
            "A seed holds up to {MAX_SEED} characters, and that one has {length}."
        )));
    }
    Ok(())
}

/// Makes up a seed such as `red-crow-7k2m9x4q`. The words make it easy to recognise, and with the
/// digits it has 51 random bits, so two dungeons are very unlikely to share one.
fn random_seed(content: &Content) -> String {
    let mut rng = rand::rng();
    let adjectives = &content.common.seed_adjectives;
    let nouns = &content.common.seed_nouns;
    let adjective = &adjectives[rng.random_range(0..adjectives.len())];
    let noun = &nouns[rng.random_range(0..nouns.len())];

    let mut seed = format!("{adjective}-{noun}-");
    for _ in 0..DIGITS_IN_SEED {
        let digit = SEED_DIGITS[rng.random_range(0..SEED_DIGITS.len())];
        seed.push(char::from(digit));
    }
    seed
}
