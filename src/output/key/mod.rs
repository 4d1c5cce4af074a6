//! The words of a dungeon's key, written once for embeds, Markdown and PDF alike.

mod characters;
mod chat_card;
mod creatures;
mod exits;
pub mod fight;
mod furniture;
mod mechanisms;
mod occupants;
mod overview;
mod progress;
mod rich;
mod room;
mod rules;
mod shape;
mod stat_block;
mod story;
mod story_now;
mod tactics;
mod terms;
mod terrain;
#[cfg(test)]
mod tests;
mod turns;
mod victims;

pub use self::characters::{character_lines, health_in_words, who_notices};
pub use self::chat_card::Situation;
pub use self::creatures::creatures;
pub use self::furniture::{Explained, furniture_in_full, picture_marks};
pub use self::mechanisms::casualty;
pub use self::occupants::{needed_facts, people};
pub use self::overview::{command, party, wandering};
pub use self::progress::{deeds, duration, handout, recap, time_passing};
pub use self::rich::{Emphasis, Line, Section, backslashed};
pub use self::room::{Card, paragraphs};
pub use self::rules::{look_up, magic_item, names_like};
pub use self::stat_block::{stat_block, stat_blocks};
pub use self::story::{labelled, page as story_page, shortfall, truth};
pub use self::story_now::{arrival_during, story_now};
pub use self::tactics::tactics_line;
pub use self::terrain::terrain_lines;
pub use self::victims::{harm_in_words, victim};

/// Required by the SRD's licence, word for word, wherever its material goes.
pub const SRD_ATTRIBUTION: &str = "This work includes material from the System Reference Document 5.2.1 (“SRD 5.2.1”) by Wizards of the Coast LLC, available at https://www.dndbeyond.com/srd. The SRD 5.2.1 is licensed under the Creative Commons Attribution 4.0 International License, available at https://creativecommons.org/licenses/by/4.0/legalcode.";
