//! A delve's dungeon as it is now. That is slow to work out, so it is kept from one press to the next.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::ways::KnownWay;
use crate::content::Content;
use crate::model::dungeon::{Dungeon, RoomNumber};
use crate::model::run::{Event, Run, Secret, StoryEvent, Witness};

/// What follows from a dungeon and its run. Clones share it.
#[derive(Clone)]
pub struct Present {
    /// The dungeon as the story has changed it and the party has left it.
    pub(super) dungeon: Arc<Dungeon>,
    /// The ways out of each room, once they have been asked for.
    ways: Arc<BTreeMap<RoomNumber, OnceLock<Vec<KnownWay>>>>,
}

impl Present {
    /// Works it out for a run. `dungeon` must be whole, and as it was made.
    pub fn of(content: &Content, dungeon: &Dungeon, run: &Run) -> Self {
        let changed = content.dungeon_as_changed(dungeon, run, Witness::Gm);
        let ways = dungeon.rooms().map(|room| (room.number, OnceLock::new()));
        Self {
            dungeon: Arc::new(run.owned_dungeon_as_left(changed.into_owned())),
            ways: Arc::new(ways.collect()),
        }
    }

    /// Brings it up to date with some `events`, which the run has already.
    pub(super) fn update(
        &mut self,
        content: &Content,
        dungeon: &Dungeon,
        run: &Run,
        events: &[Event],
    ) {
        if events.iter().all(changes_nothing) {
            return;
        }
        let ways = Arc::clone(&self.ways);
        *self = Self::of(content, dungeon, run);
        if events.iter().all(changes_no_way) {
            self.ways = ways;
        }
    }

    /// Returns the ways out of a room, and calls `find` for them only if they are not known.
    pub(super) fn ways_from(
        &self,
        room: RoomNumber,
        find: impl FnOnce() -> Vec<KnownWay>,
    ) -> &[KnownWay] {
        match self.ways.get(&room) {
            Some(ways) => ways.get_or_init(find),
            None => &[],
        }
    }
}

fn changes_nothing(event: &Event) -> bool {
    match event {
        Event::Shown { secret, .. } => !matches!(secret, Secret::Door(_)),
        Event::Hidden { .. } | Event::Earned(_) | Event::Moved(_) => true,
        _ => false,
    }
}

fn changes_no_way(event: &Event) -> bool {
    let is_walking = matches!(
        event,
        Event::Waited { .. } | Event::Story(StoryEvent::Relocated { .. })
    );
    is_walking || changes_nothing(event)
}
