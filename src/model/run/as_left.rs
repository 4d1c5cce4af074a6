//! A dungeon as one party has left it.

use std::borrow::Cow;

use super::{NOWHERE, Retreat, Run};
use crate::model::dungeon::{Door, DoorKind, Dungeon, Room, Story, Trap};

impl Run {
    /// Returns whether a room had monsters, and the party has overcome them all.
    pub fn has_cleared(&self, room: &Room) -> bool {
        let monsters = &room.monsters;
        !monsters.is_empty() && monsters.iter().all(|monster| self.has_spent(monster.id))
    }

    /// Returns the dungeon as this party has left it: without the dead and the treasure that was
    /// taken, and with doors opened, traps sprung and furniture toppled. The result is for showing,
    /// not for saving. To have mechanisms and moves in it too, pass a dungeon as the run has changed it.
    pub fn dungeon_as_left<'a>(&self, dungeon: &'a Dungeon) -> Cow<'a, Dungeon> {
        if self.spent.is_empty() && self.used_pieces.is_empty() && self.story.is_empty() {
            return Cow::Borrowed(dungeon);
        }
        Cow::Owned(self.owned_dungeon_as_left(dungeon.clone()))
    }

    /// Returns the same as [`Self::dungeon_as_left`], and makes no copy.
    pub fn owned_dungeon_as_left(&self, mut dungeon: Dungeon) -> Dungeon {
        let mut dead_people = Vec::new();
        for floor in &mut dungeon.floors {
            self.show_doors_as_opened(&mut floor.doors);
            for passage in &mut floor.passages {
                self.show_traps_as_sprung(&mut passage.traps);
            }
            for room in &mut floor.rooms {
                let dead: Vec<_> = room
                    .monsters
                    .extract_if(.., |monster| self.has_spent(monster.id))
                    .collect();
                room.mourn(&dead);
                // Somebody who has yielded stays in the room, and can be questioned.
                let gone = dead
                    .into_iter()
                    .filter(|one| self.retreat_of(one.id) != Some(Retreat::Yielded));
                dead_people.extend(gone.filter_map(|monster| monster.person));
                // A handout that has been taken can still be read.
                room.treasure
                    .retain(|treasure| !self.has_spent(treasure.id) || treasure.is_handout());
                self.show_traps_as_sprung(&mut room.traps);
                let prop_before = room.piece_in_plan().cloned();
                self.show_furniture_as_used(room);
                if room.piece_in_plan() != prop_before.as_ref() {
                    room.forget_ploy();
                }
            }
        }
        if let Some(story) = &mut dungeon.story {
            for person in &story.people {
                let has_yielded = self.retreat_of(person.serial) == Some(Retreat::Yielded);
                if self.has_spent(person.serial) && !has_yielded {
                    dead_people.push(person.id.clone());
                }
            }
            remove_from_rooms(story, &dead_people);
        }
        self.remove_things_held(&mut dungeon);
        dungeon
    }

    /// Takes each of the story's things that the party holds out of its room, and out of that room's
    /// read-aloud text.
    fn remove_things_held(&self, dungeon: &mut Dungeon) {
        let Some(mut story) = dungeon.story.take() else {
            return;
        };
        for index in 0..story.things.len() {
            if !self.holds(&story, &story.things[index].id) {
                continue;
            }
            let thing = &mut story.things[index];
            if let Some(room) = dungeon.room_mut(thing.room) {
                room.replace_sentence(&thing.glimpse.sight, "");
            }
            thing.room = NOWHERE;
        }
        dungeon.story = Some(story);
    }

    /// Turns each door that the party has opened into a plain one that needs no key or check, and
    /// each portcullis that they have lifted into an archway. Secret doors stay as they are.
    fn show_doors_as_opened(&self, doors: &mut [Door]) {
        for door in doors.iter_mut().filter(|door| self.has_spent(door.id)) {
            (door.kind, door.opens_with) = match door.kind {
                DoorKind::Secret => continue,
                DoorKind::Portcullis => (DoorKind::Arch, "portcullis raised".into()),
                _ => (DoorKind::Door, "opened".into()),
            };
            door.dc = None;
            door.key_room = None;
        }
    }

    /// Replaces the rules of each trap that the party has sprung with a note that says so.
    fn show_traps_as_sprung(&self, traps: &mut [Trap]) {
        for trap in traps.iter_mut().filter(|trap| self.has_spent(trap.id)) {
            trap.clear_rules();
            trap.effect = "none, as it has been sprung or disarmed".into();
        }
    }
}

/// Takes the people with these ids out of their rooms, along with the clues that they would have
/// told. They stay in the story, whose other texts still speak of them.
fn remove_from_rooms(story: &mut Story, dead_people: &[String]) {
    for person in &mut story.people {
        if dead_people.contains(&person.id) {
            person.room = NOWHERE;
        }
    }
    for clue in &mut story.clues {
        if let Some(teller) = &clue.by
            && dead_people.contains(teller)
        {
            clue.room = NOWHERE;
        }
    }
}
