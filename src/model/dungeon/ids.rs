//! The names by which runs and texts refer to things.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Dungeon, Room};

/// Names one creature, trap, treasure, door, person or clue of a dungeon, through every edit. It is never given to another.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Id(u32);

impl Id {
    /// What a thing has until it is put into a dungeon.
    pub const NONE: Self = Self(0);
    /// A file's ids are believed up to here, which leaves more than any GM could use up.
    const HIGHEST_READ: Self = Self(u32::MAX / 2);

    pub fn number(self) -> u32 {
        self.0
    }

    /// Counts up by one, and gives the new id.
    pub fn advance(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

impl Room {
    pub(super) fn ids_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        let monsters = self.monsters.iter_mut().map(|monster| &mut monster.id);
        let traps = self.traps.iter_mut().map(|trap| &mut trap.id);
        let treasure = self.treasure.iter_mut().map(|treasure| &mut treasure.id);
        monsters.chain(traps).chain(treasure)
    }
}

impl Dungeon {
    /// Gives a new id to each thing and passage that has none, or has another's.
    pub fn assign_ids(&mut self) {
        let mut ids: Vec<&mut Id> = Vec::new();
        for floor in &mut self.floors {
            ids.extend(floor.doors.iter_mut().map(|door| &mut door.id));
            ids.extend(
                floor
                    .passages
                    .iter_mut()
                    .flat_map(|passage| &mut passage.traps)
                    .map(|trap| &mut trap.id),
            );
            ids.extend(floor.rooms.iter_mut().flat_map(Room::ids_mut));
        }
        if let Some(story) = &mut self.story {
            ids.extend(story.people.iter_mut().map(|who| &mut who.serial));
            ids.extend(story.things.iter_mut().map(|thing| &mut thing.serial));
            ids.extend(story.clues.iter_mut().map(|clue| &mut clue.serial));
        }
        let known = ids.iter().map(|id| **id).chain([self.last_id]);
        self.last_id = known
            .filter(|&id| id <= Id::HIGHEST_READ)
            .max()
            .unwrap_or(Id::NONE);
        let mut taken = BTreeSet::from([Id::NONE]);
        for id in ids {
            if *id > Id::HIGHEST_READ || !taken.insert(*id) {
                *id = self.last_id.advance();
            }
        }
        self.tell_passages_apart();
    }

    fn tell_passages_apart(&mut self) {
        let mut taken = BTreeSet::new();
        let mut spare = 1;
        for passage in self.floors.iter_mut().flat_map(|floor| &mut floor.passages) {
            while !taken.insert(passage.id) {
                passage.id = spare;
                spare += 1;
            }
        }
    }
}
