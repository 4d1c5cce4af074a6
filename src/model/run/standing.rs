//! A dungeon as one party has left it.

use std::borrow::Cow;

use super::Run;
use crate::model::dungeon::{DoorKind, Dungeon, Room, RoomNumber, Trap};

/// The room of a person who is dead, and of all that they would have told.
const NOWHERE: RoomNumber = 0;

impl Run {
    pub fn has_cleared(&self, room: &Room) -> bool {
        !room.monsters.is_empty()
            && room
                .monsters
                .iter()
                .all(|monster| self.has_spent(monster.id))
    }

    /// Without the dead and what has been taken, with its doors opened and its traps sprung.
    pub fn standing<'a>(&self, dungeon: &'a Dungeon) -> Cow<'a, Dungeon> {
        if self.spent.is_empty() {
            return Cow::Borrowed(dungeon);
        }
        let mut dungeon = dungeon.clone();
        let mut dead = Vec::new();
        for floor in &mut dungeon.floors {
            for door in floor
                .doors
                .iter_mut()
                .filter(|door| self.has_spent(door.id) && door.kind != DoorKind::Secret)
            {
                door.kind = if door.kind == DoorKind::Portcullis {
                    DoorKind::Arch
                } else {
                    DoorKind::Door
                };
                (door.dc, door.key_room, door.opens_with) = (None, None, "opened".into());
            }
            floor
                .passages
                .iter_mut()
                .for_each(|passage| self.spring(&mut passage.traps));
            for room in &mut floor.rooms {
                dead.extend(
                    room.monsters
                        .extract_if(.., |monster| self.has_spent(monster.id))
                        .filter_map(|monster| monster.person),
                );
                // A handout that has been taken can still be read.
                room.treasure
                    .retain(|treasure| !self.has_spent(treasure.id) || !treasure.reads.is_empty());
                self.spring(&mut room.traps);
            }
        }
        if let Some(story) = &mut dungeon.story {
            story
                .people
                .iter_mut()
                .filter(|who| dead.contains(&who.id))
                .for_each(|who| who.room = NOWHERE);
            story
                .clues
                .iter_mut()
                .filter(|clue| clue.by.as_ref().is_some_and(|by| dead.contains(by)))
                .for_each(|clue| clue.room = NOWHERE);
        }
        Cow::Owned(dungeon)
    }

    fn spring(&self, traps: &mut [Trap]) {
        for trap in traps.iter_mut().filter(|trap| self.has_spent(trap.id)) {
            (trap.trigger, trap.find, trap.defeat) = Default::default();
            trap.effect = "none, as it has been sprung".into();
        }
    }
}
