//! The whole party's flight from a fight. It takes no roll: those who can still run Disengage, and
//! drag the rest along. The dead stay dead, and the foes who are left recover.

use super::{BadMove, Battle};
use crate::model::dungeon::RoomNumber;
use crate::model::run::{self, Event};

/// Where a party can flee to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Refuge {
    Room(RoomNumber),
    /// It goes out by the dungeon's entrance.
    Outside,
}

impl Battle<'_> {
    /// Returns where the party could flee to: the room that it came from, or else out by the entrance
    /// if that is here. It is `None` if the way is shut, or no character is able to run.
    pub fn refuge(&self) -> Option<Refuge> {
        let can_run = |index: usize| {
            self.fighter(index).is_character() && self.can_act(index) && self.speed(index) > 0
        };
        if !self.everyone().any(can_run) {
            return None;
        }
        let here = self.fight.room;
        if let Some(room) = self.fight.came_from
            && run::open_ways(self.dungeon, self.run, here).contains(&room)
        {
            return Some(Refuge::Room(room));
        }
        let entrance = self.dungeon.floors.first()?.entrance_room();
        (entrance == Some(here)).then_some(Refuge::Outside)
    }

    /// Ends the fight as [`Self::end`] does, but with the party in its refuge, which it returns.
    pub fn end_in_flight(&mut self) -> Result<Refuge, BadMove> {
        let refuge = self.refuge().ok_or(BadMove::CannotGetThere)?;
        self.end();
        self.events.retain(|event| event.destination().is_none());
        if let Refuge::Room(room) = refuge {
            self.events.push(Event::Moved(room));
        }
        Ok(refuge)
    }
}
