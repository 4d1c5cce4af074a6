//! Reads the figures that stand beside a dungeon's words from those words.
//!
//! Anyone may edit the words of a file, and then the words win. Releases 0.1 and 0.2 stored nothing
//! but the words.

use super::rules;
use crate::content::Content;
use crate::model::dungeon::{Dungeon, Furniture, Room, Stash, Treasure};
use crate::model::english;
use crate::model::rules::Party;

/// Reads the job's reward, the times of the clock, and the figures of every floor that is loaded.
pub fn read_in_dungeon(content: &Content, dungeon: &mut Dungeon) {
    if let Some(story) = &mut dungeon.story {
        story.reward = english::money::read_reward(&dungeon.hook);
        story.clock_minutes = english::clock::read_times(&story.clock);
    }
    let party = dungeon.options.party();
    for floor in &mut dungeon.floors {
        rules::add_missing_data_to_plan(content, floor);
        for room in &mut floor.rooms {
            read_in_room(content, party, room);
        }
    }
}

/// Reads what each of a room's treasures is worth and which furniture holds it, and gives data to
/// those of the room's rules that have none.
pub fn read_in_room(content: &Content, party: Party, room: &mut Room) {
    for treasure in &mut room.treasure {
        if !treasure.is_handout() {
            treasure.worth = english::money::read_worth(&treasure.item);
        }
        treasure.stash = read_stash(content, &room.furniture, treasure);
    }
    rules::add_missing_data_to_room(content, party, room);
}

/// Returns the stash that a treasure's place describes, if it is among the room's furniture.
fn read_stash(content: &Content, furniture: &[Furniture], treasure: &Treasure) -> Option<Stash> {
    // Two kinds of furniture may have the same words, so the kind that is recorded is tried first.
    let recorded_kind = treasure.stash.iter().map(|stash| &stash.kind);
    for kind in recorded_kind.chain(furniture.iter().map(|piece| &piece.kind)) {
        let Some(template) = content
            .pieces
            .get(kind)
            .and_then(|piece| piece.stash.as_ref())
        else {
            continue;
        };
        for (is_trapped, is_alone) in [(true, true), (false, true), (false, false)] {
            let stash = Stash {
                kind: kind.clone(),
                is_trapped,
            };
            if stash.describe(template, is_alone) == treasure.place {
                return Some(stash);
            }
        }
    }
    None
}
