//! Doors that will not open. A locked or stuck one looks like any other until somebody has tried it.

use std::borrow::Cow;

use super::ground::Footing;
use super::paths::Stop;
use super::{Battle, Happening};
use crate::model::dungeon::{Door, DoorKind};
use crate::model::run::{Event, Secret};
use crate::util::geometry::{Direction, Rect, Square};

impl<'a> Battle<'a> {
    /// Returns the doors that the party can see and cannot pass.
    fn shut_doors(&self) -> impl Iterator<Item = &'a Door> {
        self.ground.floor.doors.iter().filter(|door| {
            let patch = self.ground.at(door.at);
            patch.footing == Footing::ShutDoor && patch.is_known
        })
    }

    pub(super) fn shut_door_on(&self, at: Square) -> Option<&'a Door> {
        self.shut_doors().find(|door| door.at == at)
    }

    /// Returns this battle with each door open that the party does not know to be shut. The players'
    /// menus are listed from it, as a distance or a missing target would otherwise give a lock away.
    pub fn as_party_believes(&self) -> Cow<'_, Self> {
        self.supposing_open(|door| {
            door.kind != DoorKind::Portcullis
                && !self.fight.tried_doors.contains(&door.id)
                && !self.run.shows(Secret::Lock(door.id))
        })
    }

    /// Returns this battle as it would be if the shut doors that `is_open` picks were open.
    pub(super) fn supposing_open(&self, is_open: impl Fn(&Door) -> bool) -> Cow<'_, Self> {
        let doors = self.shut_doors().filter(|door| is_open(door));
        let ids: Vec<_> = doors.map(|door| door.id).collect();
        if ids.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut supposed = self.clone();
        supposed.ground.open_doors(&ids);
        Cow::Owned(supposed)
    }

    /// Has a fighter try the shut door beside it, which opens if the party has its key.
    pub(super) fn try_door(&mut self, index: usize, door: &Door) {
        let who = self.label(index);
        let offset = Rect::of(door.at).twice_centre() - self.fighter(index).rect().twice_centre();
        let mut mouths = self.exits(index).into_iter().map(|(_, mouth)| mouth);
        let mouth = mouths.find(|mouth| mouth.outside.contains(&door.at));
        let side = mouth.map_or(Direction::of(offset), |mouth| mouth.side);
        if self.doors_with_keys.contains(&door.id) {
            self.open_door(index, door);
            self.tell(Happening::Unlocked { who, side });
        } else {
            let leaves = self.ground.floor.ids_of_leaves(door);
            self.fight.tried_doors.extend(leaves);
            self.tell(Happening::FoundShut { who, side });
        }
    }

    /// Notes the doors through which a fighter is about to be seen walking to a stop.
    pub(super) fn note_doors_passed(&mut self, index: usize, stop: Stop) {
        let room = self.ground.at(self.fighter(index).at).room;
        let stays_in_room = room.is_some() && room == self.ground.at(stop.at).room;
        if stays_in_room || self.fighter(index).is_hidden() {
            return;
        }
        for at in self.paths(index, stop.feet).back_from(stop.at) {
            let patch = self.ground.at(at);
            let has_door = self.ground.floor.doors.iter().any(|door| door.at == at);
            if has_door && patch.is_known && patch.footing < Footing::ShutDoor {
                self.fight.passed_doors.insert(at);
            }
        }
    }

    /// Opens a door of a fighter's room for good.
    pub(super) fn open_door(&mut self, index: usize, door: &Door) {
        let room = self.room_of(index);
        let leaves = self.ground.floor.ids_of_leaves(door);
        self.ground.open_doors(&leaves);
        for id in leaves {
            let is_spent = true;
            self.events.push(Event::Marked { room, id, is_spent });
        }
    }
}
