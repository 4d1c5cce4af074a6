//! What a stat block must satisfy.

use super::{Flaw, MAX_LIST, MAX_SENTENCE, Validation, check_count, check_lengths, require};
use crate::model::dungeon::{MAX_DESCRIPTION, MAX_NAME, StatBlock};
use crate::model::rules::LARGEST_SPACE;

const MAX_XP: u32 = 1_000_000;

impl StatBlock {
    /// Checks that the stat block's texts and figures are within bounds, and returns the first flaw
    /// that it finds. One that passes is safe to show and to put on a map.
    pub fn validate(&self) -> Validation {
        let words: [&str; 3] = [&self.plural, &self.speed, &self.cr];
        check_lengths("the plural, speed or CR", words, MAX_NAME)?;
        let lines: [&str; 10] = [
            &self.vulnerable,
            &self.resistant,
            &self.immune,
            &self.hit_dice,
            &self.kind,
            &self.skills,
            &self.senses,
            &self.languages,
            &self.gear,
            &self.legendary_uses,
        ];
        check_lengths("a line", lines, MAX_SENTENCE)?;
        check_count("traits and actions", self.rules().count(), MAX_LIST)?;
        check_lengths("a trait or an action", self.rules(), MAX_DESCRIPTION)?;
        require(self.space <= LARGEST_SPACE, Flaw::CreatureTooGreat)?;
        require(self.xp <= MAX_XP, Flaw::CreatureTooGreat)
    }
}
