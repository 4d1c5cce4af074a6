//! Finds fighters by what a user typed, and changes their hit points, squares and conditions.

use std::collections::BTreeSet;

use super::{AttackRoll, BadMove, Condition, Fight, Fighter};
use crate::content::Content;
use crate::model::dungeon::{Dungeon, square_name, square_named};
use crate::model::roll::Die;
use crate::util::text;

impl Fight {
    /// Returns the fighter whose label was typed, or else the character whose name was.
    pub fn find_token(&self, typed: &str) -> Result<&Fighter, BadMove> {
        Ok(&self.fighters[self.index_of_token(typed)?])
    }

    /// Returns the place in the turn order of the fighter whose label was typed, or else of the
    /// character whose name was.
    fn index_of_token(&self, typed: &str) -> Result<usize, BadMove> {
        let wanted = text::fold(typed);
        let has_label = |fighter: &Fighter| text::fold(&fighter.label) == wanted;
        if let Some(index) = self.fighters.iter().position(has_label) {
            return Ok(index);
        }
        let has_name = |one: &Fighter| one.is_character() && text::fold(&one.name) == wanted;
        if let Some(index) = self.fighters.iter().position(has_name) {
            return Ok(index);
        }
        Err(BadMove::NoSuchToken {
            typed: typed.to_owned(),
            labels: self.labels(),
        })
    }

    /// Returns the label of every fighter, in the order of their turns.
    pub fn labels(&self) -> Vec<String> {
        let fighters = self.fighters.iter();
        fighters.map(|fighter| fighter.label.clone()).collect()
    }

    /// Damages or heals the creatures whose tokens are listed, as in "G1, G2" and "-7". If any
    /// token is wrong, no creature is changed.
    pub fn change_hp(&mut self, tokens: &str, change: &str) -> Result<(), BadMove> {
        let change = read_hp_change(change)?;
        let mut indices = Vec::new();
        for label in split_labels(tokens) {
            let index = self.index_of_token(&label)?;
            if self.fighters[index].is_character() {
                return Err(BadMove::CharactersHp);
            }
            indices.push(index);
        }
        for index in indices {
            if let Some(foe) = &mut self.fighters[index].foe {
                foe.hp = foe.hp.saturating_add_signed(change).min(foe.most_hp);
            }
        }
        Ok(())
    }

    /// Returns the fighters whose tokens are listed in `typed`, as in "G1, G2". A label that is no
    /// token's is passed over.
    pub fn tokens_listed(&self, typed: &str) -> Vec<&Fighter> {
        let labels = split_labels(typed);
        let fighters = labels.iter().map(|label| self.find_token(label));
        fighters.flatten().collect()
    }

    /// Moves a token to a square of the fight's room, which is named as in the picture: "E4".
    pub fn move_token(&mut self, dungeon: &Dungeon, token: &str, to: &str) -> Result<(), BadMove> {
        let room = self.room_in(dungeon)?;
        let index = self.index_of_token(token)?;
        let fighter = &mut self.fighters[index];
        match square_named(room.bounds(), to) {
            Some(square) if room.squares.contains(&square) => {
                fighter.at = square;
                Ok(())
            }
            _ => Err(BadMove::NoSuchSquare {
                typed: to.to_owned(),
                example: square_name(room.bounds(), fighter.at),
            }),
        }
    }

    /// Gives a fighter a condition, or takes it away if they have it.
    pub fn toggle_condition(&mut self, token: &str, condition: Condition) -> Result<(), BadMove> {
        let index = self.index_of_token(token)?;
        let conditions = &mut self.fighters[index].conditions;
        if !conditions.remove(&condition) {
            conditions.insert(condition);
        }
        Ok(())
    }
}

impl Fighter {
    /// Rolls one of a creature's attacks. `nth` counts those in its stat block, from 0.
    pub fn roll_attack(
        &self,
        content: &Content,
        dungeon: &Dungeon,
        nth: u8,
        die: &mut impl Die,
    ) -> Result<AttackRoll, BadMove> {
        if let Some(foe) = &self.foe
            && let Some(block) = content.stat_block(dungeon, &foe.stat_block)
            && let Some(attack) = block.attacks().nth(nth.into())
        {
            return Ok(AttackRoll::roll(&attack, die));
        }
        Err(BadMove::NoSuchAttack)
    }
}

/// Returns the change of hit points that was typed. It must have a sign, since a plain "7" could
/// mean damage or healing.
fn read_hp_change(typed: &str) -> Result<i16, BadMove> {
    let typed = typed
        .replace(char::is_whitespace, "")
        .replace(['−', '–'], "-");
    if !typed.starts_with(['+', '-']) {
        return Err(BadMove::BadHpChange);
    }
    typed.parse().map_err(|_| BadMove::BadHpChange)
}

/// Returns each label in a list such as "G1, G2 and G3", once. An empty list gives one empty label,
/// so that it is refused like any other unknown token.
fn split_labels(typed: &str) -> BTreeSet<String> {
    let mut labels = BTreeSet::new();
    for word in text::fold(typed).split([',', ' ']) {
        if !word.is_empty() && word != "and" {
            labels.insert(word.to_owned());
        }
    }
    if labels.is_empty() {
        labels.insert(String::new());
    }
    labels
}
