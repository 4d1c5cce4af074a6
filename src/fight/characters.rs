//! Lets characters join a fight, and takes them out again.

use std::collections::BTreeSet;

use super::standing_room::StandingRoom;
use super::{BadMove, Fight, Fighter, LONGEST_NAME, MOST_CHARACTERS};
use crate::model::dungeon::Dungeon;
use crate::model::roll::Die;
use crate::util::text;

impl Fight {
    /// Adds a character near the room's way in, and returns it. A character who has joined already
    /// keeps their token, and takes the new name and initiative.
    ///
    /// `player` is the user who plays the character, or `None` if the GM is adding one.
    pub fn join(
        &mut self,
        dungeon: &Dungeon,
        player: Option<i64>,
        name: &str,
        initiative: &str,
        die: &mut impl Die,
    ) -> Result<Fighter, BadMove> {
        let name = text::tidy_line(name);
        if text::length(&name) > LONGEST_NAME || !name.contains(char::is_alphanumeric) {
            return Err(BadMove::BadName);
        }
        let initiative = read_initiative(initiative, die)?;

        let mut character = match self.index_of_character(player, &name) {
            Some(index) => self.fighters.remove(index),
            None => self.new_character(dungeon, player, &name)?,
        };
        character.name = name;
        character.initiative = initiative;
        self.fighters.push(character.clone());
        self.sort_by_initiative();
        Ok(character)
    }

    /// Returns the place in the turn order of a character who has joined already. A player's
    /// character is known by its player, and one that the GM adds is known by its name.
    fn index_of_character(&self, player: Option<i64>, name: &str) -> Option<usize> {
        let mut fighters = self.fighters.iter();
        if player.is_some() {
            return fighters.position(|fighter| fighter.player == player);
        }
        let name = text::fold(name);
        fighters.position(|fighter| fighter.is_character() && text::fold(&fighter.name) == name)
    }

    /// Returns a token for a character who is new to the fight, on a free square near the room's
    /// way in. Its initiative is left for the caller to set.
    fn new_character(
        &self,
        dungeon: &Dungeon,
        player: Option<i64>,
        name: &str,
    ) -> Result<Fighter, BadMove> {
        let characters = self.fighters.iter().filter(|other| other.is_character());
        if characters.count() >= MOST_CHARACTERS {
            return Err(BadMove::TooManyCharacters);
        }
        let taken = self.fighters.iter().map(Fighter::rect);
        let mut standing_room = StandingRoom::new(dungeon, self.room_in(dungeon)?, taken);
        Ok(Fighter {
            label: self.unused_label_for(name),
            name: name.to_owned(),
            initiative: 0,
            at: standing_room.take_near_way_in(),
            space: 1,
            conditions: BTreeSet::new(),
            foe: None,
            player,
        })
    }

    /// Returns two letters for a character's token that no other token has, taken from the name if
    /// possible: "Mi" for Mira. A creature's label has a digit, so the two never clash.
    fn unused_label_for(&self, name: &str) -> String {
        /// The first letter for a name that does not begin with one from A to Z.
        const PLAYER: char = 'P';
        let first = match name.chars().find(|letter| letter.is_alphanumeric()) {
            Some(initial) if initial.is_ascii_alphabetic() => initial.to_ascii_uppercase(),
            _ => PLAYER,
        };
        let rest_of_name = name.chars().filter(char::is_ascii_alphabetic).skip(1);
        rest_of_name
            .chain('a'..='z')
            .map(|second| format!("{first}{}", second.to_ascii_lowercase()))
            .find(|label| self.fighters.iter().all(|other| other.label != *label))
            .expect("there are more letters than characters")
    }

    /// Returns the character that a user plays in this fight, if they have joined it.
    pub fn character_of(&self, player: i64) -> Option<&Fighter> {
        let mut fighters = self.fighters.iter();
        fighters.find(|fighter| fighter.player == Some(player))
    }

    /// Returns whether it is the turn of the character that a user plays.
    pub fn is_turn_of(&self, player: i64) -> bool {
        self.acting()
            .is_some_and(|fighter| fighter.player == Some(player))
    }

    /// Takes a user's character out of the fight, and passes the turn on if it was theirs.
    pub fn remove_player(&mut self, player: i64) {
        if self.is_turn_of(player) {
            self.next_turn();
        }
        self.fighters
            .retain(|fighter| fighter.player != Some(player));
        // The turn has come back to the same character if nobody else is standing.
        if self.acting().is_none() {
            self.turn = None;
        }
    }
}

/// Returns the initiative that was typed. A plain number is the total, and a number with a sign is
/// a bonus, to which a d20 is added.
fn read_initiative(typed: &str, die: &mut impl Die) -> Result<i32, BadMove> {
    let typed = text::fold(typed).replace(' ', "").replace(['−', '–'], "-");
    let number: i8 = typed.parse().map_err(|_| BadMove::BadInitiative)?;
    if typed.starts_with(['+', '-']) {
        Ok(die(20) as i32 + i32::from(number))
    } else {
        Ok(number.into())
    }
}
