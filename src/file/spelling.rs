//! Spells the names in a file as the content does, since a file may have been written by hand.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

use crate::content::Content;
use crate::model::dungeon::{Dungeon, MAX_NAME, RoomNumber};
use crate::util::text;

/// Once so many unknown creatures have been found, the rest are not looked up.
const MOST_UNKNOWN: usize = 20;

/// Corrects the ids of a dungeon's theme, faction, plot, room functions and furniture where they
/// differ from the content's only in letter case or punctuation, as "Guard Room" does from
/// `guard-room`.
pub fn respell_ids(content: &Content, dungeon: &mut Dungeon) {
    let options = &mut dungeon.options;
    respell_id(&mut options.theme, |id| content.themes.contains_key(id));
    respell_id(&mut options.faction, |id| content.factions.contains_key(id));
    if let Some(plot) = &mut options.plot {
        respell_id(plot, |id| content.plots.contains_key(id));
    }
    let theme = content.theme(options);
    for room in dungeon.rooms_mut() {
        respell_id(&mut room.function, |id| theme.function(id).is_some());
        for piece in &mut room.furniture {
            respell_id(&mut piece.kind, |id| content.pieces.contains_key(id));
        }
    }
}

/// Replaces an unknown id with its lower-case, hyphenated form, if that form is known.
fn respell_id(id: &mut String, is_known: impl Fn(&str) -> bool) {
    if is_known(id) {
        return;
    }
    let slug = text::slug(id);
    if is_known(&slug) {
        *id = slug;
    }
}

/// A creature in a file that has no stat block under any spelling. It displays as a clause.
#[derive(Debug, Clone, PartialEq, Eq, Hash, thiserror::Error)]
pub struct UnknownCreature {
    /// The room that it is in. A wanderer has none.
    room: Option<RoomNumber>,
    name: String,
}

impl fmt::Display for UnknownCreature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = match self.room {
            Some(room) => format!("room {room}, \"stat_block\""),
            None => "\"wandering\"".to_owned(),
        };
        let name = &self.name;
        write!(
            formatter,
            "in {place}: \"{name}\" is not in the SRD, the campaign or the file's \"stat_blocks\""
        )
    }
}

/// Spells the name of each monster, person and wanderer as its stat block does, so that " giant
/// rats" becomes "Giant Rat". Returns the first few creatures that have no stat block under any
/// spelling.
pub fn respell_creatures(content: &Content, dungeon: &mut Dungeon) -> Vec<UnknownCreature> {
    let head = dungeon.without_floors();
    let mut speller = CreatureSpeller {
        content,
        dungeon: &head,
        looked_up: BTreeMap::new(),
        unknown: Vec::new(),
    };
    for room in dungeon.rooms_mut() {
        for monster in &mut room.monsters {
            speller.respell(&mut monster.stat_block, Some(room.number));
        }
    }
    if let Some(story) = &mut dungeon.story {
        for person in &mut story.people {
            if let Some(name) = &mut person.stat_block {
                speller.respell(name, Some(person.room));
            }
        }
    }
    for wanderers in &mut dungeon.wandering {
        for name in &mut wanderers.creatures {
            speller.respell(name, None);
        }
    }
    speller.unknown.into_iter().unique().collect()
}

/// Corrects creatures' names one at a time, and collects those that it cannot.
struct CreatureSpeller<'a> {
    content: &'a Content,
    /// A copy of the dungeon without its floors, for its own stat blocks.
    dungeon: &'a Dungeon,
    /// The right spelling, if any, of each name so far. A search goes through the whole bestiary.
    looked_up: BTreeMap<String, Option<&'a String>>,
    unknown: Vec<UnknownCreature>,
}

impl CreatureSpeller<'_> {
    /// Corrects the spelling of one creature's name, or records it as unknown if no stat block
    /// fits. `room` is where the creature is, for that record.
    fn respell(&mut self, name: &mut String, room: Option<RoomNumber>) {
        let is_right = self.content.stat_block(self.dungeon, name).is_some();
        if is_right || self.unknown.len() >= MOST_UNKNOWN {
            return;
        }
        let spelling = self
            .looked_up
            .entry(name.clone())
            .or_insert_with(|| self.content.creature_named(self.dungeon, name));
        match spelling {
            Some(spelling) => name.clone_from(spelling),
            None => {
                let name = text::excerpt(name, MAX_NAME);
                self.unknown.push(UnknownCreature { room, name });
            }
        }
    }
}
