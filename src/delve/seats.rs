//! Who plays which character in a delve, and who goes on to the next.

use std::ops::RangeInclusive;

use super::state::{Delve, Stage};
use crate::content::Content;
use crate::model::character::{
    Character, CharacterId, Class, MOST_POSSESSIONS, Possession, strength_of,
};
use crate::model::money::Money;
use crate::model::rules::{Grade, Party};

/// The classes whose ready-made characters have more than a plain attack, in the order in which a party needs them.
pub const CLASSES: [Class; 4] = [Class::Fighter, Class::Cleric, Class::Rogue, Class::Wizard];
/// The levels at which those characters have actions.
pub const LEVELS: RangeInclusive<u8> = 1..=5;
pub const MOST_PLAYERS: usize = 6;
/// Companions make a party up to this many.
pub const SMALLEST_PARTY: u8 = 4;
/// A party sets out with this many of this potion, at each difficulty from low to high.
const POTIONS: [usize; 3] = [3, 1, 0];
const POTION: &str = "Potion of Healing";

impl Delve {
    /// Returns whether a user has a character in the party.
    pub fn has_player(&self, user: i64) -> bool {
        self.party.iter().any(|one| one.player == Some(user))
    }

    fn player_count(&self) -> usize {
        self.party.iter().filter(|one| one.player.is_some()).count()
    }

    /// Returns how many characters will set out, counting companions.
    pub fn party_size(&self) -> u8 {
        (self.player_count() as u8).max(SMALLEST_PARTY)
    }

    /// Gives a user a character of a class, or with `None` of the class that the party needs most, in
    /// place of any that they had. It is a companion from the last adventure if there is one of that
    /// class. Returns false, and changes nothing, if the party has no room for another player.
    pub fn join(&mut self, content: &Content, user: i64, class: Option<Class>, level: u8) -> bool {
        if !self.has_player(user) && self.player_count() >= MOST_PLAYERS {
            return false;
        }
        self.remove_player(user);
        let is_played = |class: Class| {
            let mut party = self.party.iter();
            party.any(|one| one.player.is_some() && one.class == Some(class))
        };
        let unplayed = CLASSES.into_iter().find(|&class| !is_played(class));
        let class = class.or(unplayed).unwrap_or_default();

        let mut party = self.party.iter();
        let companion = party.position(|one| one.player.is_none() && one.class == Some(class));
        let index = companion.unwrap_or_else(|| self.recruit(content, class, level));
        self.party[index].player = Some(user);
        true
    }

    /// Makes a user's character a companion, and keeps nothing of the user.
    pub fn remove_player(&mut self, user: i64) {
        self.absent.remove(&user);
        for character in &mut self.party {
            character.player.take_if(|player| *player == user);
        }
        if let Stage::Fighting(fight) = &mut self.stage {
            fight.disown_characters(user);
        }
    }

    /// Settles who sets out: every player's character, and companions of the classes that those lack.
    pub(super) fn close_ranks(&mut self, content: &Content, level: u8) {
        let size = usize::from(self.party_size());
        let mut waiting: Vec<Character> = self
            .party
            .extract_if(.., |one| one.player.is_none())
            .collect();
        for class in CLASSES {
            if self.party.len() == size || self.party.iter().any(|one| one.class == Some(class)) {
                continue;
            }
            match waiting.iter().position(|one| one.class == Some(class)) {
                Some(index) => self.party.push(waiting.remove(index)),
                None => _ = self.recruit(content, class, level),
            }
        }
        self.number_characters();
    }

    /// Adds a new character that nobody plays, with a little money, and returns its index.
    fn recruit(&mut self, content: &Content, class: Class, level: u8) -> usize {
        let names = content.narration.names(class);
        let is_unused = |name: &&String| self.party.iter().all(|one| one.name != **name);
        let name = names.iter().find(is_unused).unwrap_or(&names[0]);
        let mut character = content.ready_made(name, Some(class), level);
        character.gold = Money::from_gold(Party { level, size: 1 }.base_treasure_gp());
        self.party.push(character);
        self.party.len() - 1
    }

    /// Hands round the healing potions that come with a job of this `difficulty`.
    pub(super) fn pack_potions(&mut self, difficulty: Grade) {
        let count = POTIONS[difficulty as usize];
        for bearer in self.party.iter_mut().take(count) {
            if bearer.loot.len() < MOST_POSSESSIONS {
                let name = POTION.to_owned();
                bearer.loot.push(Possession { name });
            }
        }
    }

    /// Gives each character its id, which is not stored. They are negative, so that a run's log never
    /// seems to speak of a character of some table's party.
    pub(super) fn number_characters(&mut self) {
        for (character, number) in self.party.iter_mut().zip(1_i64..) {
            character.id = CharacterId(-number);
        }
    }

    /// Returns the level of the adventure that follows this one, which was for `level`. A win is worth
    /// a level, unless the party's XP has earned it more.
    pub fn next_level(&self, level: u8) -> u8 {
        let is_won = matches!(&self.stage, Stage::Ended(result) if result.is_won);
        let by_xp = strength_of(&self.party).map_or(level, |party| party.level);
        by_xp.max(level + u8::from(is_won)).min(*LEVELS.end())
    }

    /// Returns the delve that follows this one, with its survivors at `level` and all that they own. A
    /// player whose character died gets a new one of the same class.
    pub fn sequel(&self, content: &Content, level: u8) -> Self {
        let mut next = Self {
            party: self.party.clone(),
            is_sequel: true,
            ..Self::default()
        };
        for character in &self.party {
            if character.is_dead() && character.player.is_some() {
                let heir = next.recruit(content, character.class.unwrap_or_default(), level);
                next.party[heir].player = character.player;
            }
        }
        next.party.retain(|character| !character.is_dead());
        for character in &mut next.party {
            content.change_level(character, level);
            character.take_long_rest();
        }
        next
    }
}
