//! Calls for help, which brings the creatures of another room after as many rounds as the way takes.

use super::paths::{Paths, Walker};
use super::state::Help;
use super::{BadMove, Battle, Happening};
use crate::model::dungeon::{Room, RoomNumber, Rout};
use crate::model::roll::Die;
use crate::util::geometry::Square;

/// Nobody who comes to help is slower than this, in feet a turn.
const SLOWEST_HELP: u16 = 10;

impl Battle<'_> {
    /// Sends for the creatures of the room `from`, or else for the nearest friends who have not been
    /// called. Only the rooms that were read can answer, so the caller decides how far a call carries.
    pub(super) fn call_for_help(&mut self, from: Option<RoomNumber>) -> Result<(), BadMove> {
        let paths = self.paths_from_party().ok_or(BadMove::RoomGone)?;
        let planned = self.planned_help();

        let mut answers = Vec::new();
        for room in &self.ground.floor.rooms {
            let is_wanted = match from {
                Some(from) => room.number == from,
                None => planned == Some(room.number) || self.would_come(room),
            };
            let is_called = self.fight.help.iter().any(|help| help.from == room.number);
            if !is_wanted || is_called || self.fight.has_roused(room.number) {
                continue;
            }
            let Some((door, feet)) = self.way_of_help(room, &paths) else {
                continue;
            };
            // They Dash all the way.
            let rounds = feet.div_ceil(2 * self.slowest_speed(room)).max(1);
            let help = Help {
                from: room.number,
                round: self.fight.round.max(1) + u32::from(rounds),
                at: door,
            };
            answers.push((planned != Some(room.number), feet, help));
        }
        let nearest = answers
            .into_iter()
            .min_by_key(|&(is_unplanned, feet, _)| (is_unplanned, feet));
        let (.., help) = nearest.ok_or(BadMove::NobodyInEarshot)?;
        self.fight.help.push(help);
        self.tell(Happening::CalledForHelp);
        Ok(())
    }

    /// Returns the walks from the party's room to everywhere that those who live here can go.
    fn paths_from_party(&self) -> Option<Paths> {
        let walker = Walker {
            width: 1,
            is_at_home: true,
            ..Walker::default()
        };
        let start = self.way_in(self.party_room()?);
        Some(self.ground.paths(&walker, start, u16::MAX))
    }

    /// Returns the square by which a room's creatures would come in, and how many feet away they are.
    /// It is in the first room on their way in which anybody fights, so that they walk past nobody.
    fn way_of_help(&self, room: &Room, paths: &Paths) -> Option<(Square, u16)> {
        let first = room.monsters.first()?;
        let start = paths.easiest(|at| at.distance(first.at) <= 1)?;
        let mut fighters: Vec<usize> = self.everyone().collect();
        fighters.retain(|&index| self.fighter(index).is_on_floor() && self.is_in_view(index));
        let is_in_fight = |at: &Square| {
            let room = self.ground.at(*at).room;
            fighters
                .iter()
                .any(|&index| Some(self.room_of(index)) == room)
        };
        let door = paths.back_from(start.at).find(is_in_fight)?;
        let beyond_door = paths.stop_on(door).map_or(0, |stop| stop.feet);
        Some((door, start.feet - beyond_door))
    }

    /// Returns the room to which the plan of the fight's own room sends for help, if it names one.
    fn planned_help(&self) -> Option<RoomNumber> {
        let room = self.ground.room(self.fight.room)?;
        match self.dungeon.morale_in(room)?.then {
            Rout::FetchHelp(room) => Some(room),
            Rout::Flee | Rout::Yield => None,
        }
    }

    /// Returns whether a room's creatures are on the roster of the side that is fighting. Strays
    /// come for nobody, and a leader waits for the party to come to them.
    fn would_come(&self, room: &Room) -> bool {
        let story = self.dungeon.story();
        let mut monsters = room.monsters.iter();
        story.side_in(room.number) == story.side_in(self.fight.room)
            && monsters.all(|monster| !monster.stray && !monster.leader)
    }

    fn slowest_speed(&self, room: &Room) -> u16 {
        let mut slowest = u16::MAX / 2;
        for monster in &room.monsters {
            if let Some(block) = self.content.stat_block(self.dungeon, &monster.stat_block) {
                let speeds = block.speed.data();
                slowest = slowest.min(speeds.walk.max(speeds.fly));
            }
        }
        slowest.max(SLOWEST_HELP)
    }

    /// Brings in the help that is due in this round.
    pub(super) fn let_help_arrive(&mut self, die: &mut impl Die) {
        let round = self.fight.round;
        let due = self.fight.help.extract_if(.., |help| help.round <= round);
        for help in due.collect::<Vec<Help>>() {
            // The fight may have moved since the call. The whole way may not have been read, though.
            let surroundings = self.ground.room(help.from).zip(self.paths_from_party());
            let way = surroundings.and_then(|(room, paths)| self.way_of_help(room, &paths));
            let at = way.map_or(help.at, |(door, _)| door);
            self.enlist_monsters(help.from, Some(at), die);
        }
    }
}
