//! What every stage of one dungeon draws on.

use super::dice::Dice;
use crate::content::{Content, Faction, Theme};
use crate::dungeon::Options;
use crate::rules::Party;

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub content: &'a Content,
    pub theme: &'a Theme,
    pub faction: &'a Faction,
    pub options: &'a Options,
    pub seed: &'a str,
}

impl<'a> Setting<'a> {
    pub fn new(content: &'a Content, faction: &'a Faction, options: &'a Options, seed: &'a str) -> Self {
        Self { content, theme: content.theme(options), faction, options, seed }
    }

    /// The stream for one stage of one floor, or of the whole dungeon.
    pub fn dice(self, stage: &str, floor_index: usize) -> Dice {
        Dice::new(self.seed, stage, floor_index as u32, 0)
    }

    pub fn party(self) -> Party {
        self.options.party()
    }
}
