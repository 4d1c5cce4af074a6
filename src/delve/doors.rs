//! Doors that are locked, stuck or barred. Any of them gives in the end, so that no roll can shut the
//! party out of the adventure: failing costs time and noise.

use super::Referee;
use super::state::Attempt;
use super::ways::KnownWay;
use crate::content::Phrase;
use crate::model::dungeon::{Door, DoorKind, Id};
use crate::model::effect::{Check, Skill};
use crate::model::run::{self, Pause, Secret};
use crate::util::geometry::Direction;

/// What the party would do next about a shut door.
enum DoorStep {
    Unlock,
    /// It does not know yet that the door is shut.
    TryHandle,
    Pick(Check),
    Force,
}

impl Referee<'_> {
    fn next_step_with(&self, door: &Door) -> DoorStep {
        let tried = &self.delve.tried;
        if door.kind == DoorKind::Portcullis {
            return DoorStep::Force;
        }
        if self.run.has_key_to(self.dungeon, door) {
            return DoorStep::Unlock;
        }
        // A stuck door is worth a second thought only where noise or time counts.
        if door.kind != DoorKind::Locked && !self.story().counts_walking() {
            return DoorStep::Force;
        }
        if !tried.contains(&Attempt::Handle(door.id)) {
            return DoorStep::TryHandle;
        }
        match door.check() {
            Some(check)
                if door.kind == DoorKind::Locked && !tried.contains(&Attempt::Pick(door.id)) =>
            {
                DoorStep::Pick(check)
            }
            _ => DoorStep::Force,
        }
    }

    /// Returns the label of the choice to take a way, which tells only what the party knows of its door.
    pub(super) fn label_of_way(&self, way: &KnownWay, heading: &str) -> String {
        let Some(door) = &way.shut_door else {
            return format!("Go {heading}");
        };
        match self.next_step_with(door) {
            DoorStep::Unlock if self.run.shows(Secret::Lock(door.id)) => {
                format!("Unlock the door {heading}")
            }
            DoorStep::Unlock | DoorStep::TryHandle => format!("Go {heading}"),
            DoorStep::Pick(_) => format!("Pick the lock {heading}"),
            DoorStep::Force if door.kind == DoorKind::Portcullis => {
                format!("Lift the portcullis {heading}")
            }
            DoorStep::Force => format!("Force the door {heading}"),
        }
    }

    /// Takes the next step with a shut door on one `side` of the room. Returns whether it is now open.
    pub(super) fn tackle_door(&mut self, door: &Door, side: Direction) -> bool {
        let whereabouts = format!("to the {side}");
        match self.next_step_with(door) {
            DoorStep::Unlock => {
                self.say(Phrase::KeyTurns, &door.opens_with);
                self.spend(self.ids_that_go_with(door.id));
            }
            DoorStep::TryHandle => {
                self.delve.tried.insert(Attempt::Handle(door.id));
                if door.kind == DoorKind::Locked {
                    self.show(Secret::Lock(door.id));
                    self.say(Phrase::DoorLocked, &whereabouts);
                } else {
                    self.say(Phrase::DoorStuck, &whereabouts);
                }
            }
            DoorStep::Pick(check) => {
                if self.check(check) {
                    self.say(Phrase::LockPicked, "");
                    self.spend(self.ids_that_go_with(door.id));
                } else {
                    self.delve.tried.insert(Attempt::Pick(door.id));
                    self.say(Phrase::LockHolds, "");
                    self.pass_time(Pause::Turn);
                }
            }
            DoorStep::Force => self.force(door),
        }
        self.run.has_spent(door.id)
    }

    /// Opens a door by strength, at once or after ten minutes.
    fn force(&mut self, door: &Door) {
        let dc = door
            .dc
            .unwrap_or(self.dungeon.options.party().tier().door_dc);
        let is_quick = self.check(Check::of_skill(Skill::Athletics, dc));
        self.say(
            if is_quick {
                Phrase::DoorForced
            } else {
                Phrase::DoorBattered
            },
            "",
        );
        self.spend(self.ids_that_go_with(door.id));
        // The log itself raises the alarm for a stuck door, which can be opened in no other way.
        if door.kind == DoorKind::Locked {
            self.raise_alarm();
        }
        if !is_quick {
            self.pass_time(Pause::Turn);
        }
    }

    /// Returns the id of a door or a trap in or beside the party's room, with those that are marked
    /// along with it: a double door's other leaf, or the room's other traps of that kind.
    pub(super) fn ids_that_go_with(&self, id: Id) -> Vec<Id> {
        let mut entries = run::doors_and_traps(&self.now.dungeon, self.room()).into_iter();
        let entry = entries.find(|entry| entry.ids.contains(&id));
        entry.map_or(vec![id], |entry| entry.ids)
    }
}
