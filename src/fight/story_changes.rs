//! Brings into a fight what is done to the story while it lasts: somebody is won over, a lurker is
//! exposed, or a mechanism changes the floor.

use super::paths::Walker;
use super::state::FoeOrigin;
use super::{Battle, Foe, Happening};
use crate::model::dungeon::{Monster, Person, RoomNumber};
use crate::model::run::{Retreat, Secret};
use crate::util::geometry::Square;

impl<'a> Battle<'a> {
    /// Returns the monster of the dungeon that a foe is, unless it is a wanderer or a peaceful person.
    fn monster_of(&self, foe: &Foe) -> Option<&'a Monster> {
        let mut monsters = self.dungeon.rooms().flat_map(|room| &room.monsters);
        monsters.find(|monster| foe.origin == FoeOrigin::Resident(monster.id))
    }

    /// Returns whether a foe has no quarrel with the party: its own want has been met, or it follows
    /// somebody who lets the party by.
    pub(super) fn is_at_peace(&self, foe: &Foe) -> bool {
        let satisfied = &self.run.story.satisfied;
        let person = foe.person(self.dungeon);
        if person.is_some_and(|person| satisfied.contains(&person.id)) {
            return true;
        }
        let is_follower = self
            .monster_of(foe)
            .is_some_and(|one| !one.stray && !one.leader);
        is_follower && self.is_room_at_peace(foe.home.unwrap_or(self.fight.room))
    }

    fn is_room_at_peace(&self, room: RoomNumber) -> bool {
        let story = self.dungeon.story();
        let is_with_leader = story
            .person(Person::LEADER)
            .is_some_and(|one| one.room == room);
        self.run.has_passage_through(story, room)
            || (is_with_leader && self.run.story.satisfied.contains(Person::LEADER))
    }

    /// Stops each foe who has made peace since the fight last looked, and brings back each whose peace
    /// has been taken back. One who was at peace when the party set on it fights on.
    pub(super) fn heed_peace(&mut self) {
        let story = self.dungeon.story();
        let mut won_over = Vec::new();
        for index in self.everyone() {
            let Some(foe) = &self.fighter(index).foe else {
                continue;
            };
            let is_at_peace = self.is_at_peace(foe);
            let has_changed = is_at_peace != foe.was_at_peace;
            let is_up = foe.hp > 0 && foe.retreat != Some(Retreat::Fled);
            let person = foe.person(self.dungeon);
            let joins = person.is_some_and(|person| self.run.is_companion(story, person));
            let foe = self.fight.fighters[index].foe.as_mut();
            let Some(foe) = foe.filter(|_| has_changed && is_up) else {
                continue;
            };
            foe.was_at_peace = is_at_peace;
            foe.is_ally = is_at_peace && (joins || foe.is_ally);
            foe.retreat = (is_at_peace && !foe.is_ally).then_some(Retreat::Yielded);
            if is_at_peace {
                self.take_out(index);
                won_over.extend(self.is_in_view(index).then(|| self.label(index)));
            }
        }
        if !won_over.is_empty() {
            let mut help = std::mem::take(&mut self.fight.help);
            help.retain(|help| !self.is_room_at_peace(help.from));
            self.fight.help = help;
            self.tell(Happening::WonOver { who: won_over });
        }
    }

    /// Shows each lurker that the GM has revealed, or that a mechanism has left with nowhere to hide.
    pub(super) fn expose_lurkers(&mut self) {
        for index in self.everyone() {
            if let Some(foe) = &self.fighter(index).foe
                && foe.is_lurking
                && let Some(monster) = self.monster_of(foe)
                && (!monster.lurks || self.run.shows(Secret::Creature(monster.id)))
            {
                self.come_out_of_hiding(index);
            }
        }
    }

    /// Shows the players what mechanisms have done to each room that their board shows.
    pub(super) fn witness_changes(&mut self) {
        for index in self.everyone() {
            if self.is_in_view(index) && self.fighter(index).is_on_floor() {
                self.witness_changes_in(self.room_of(index));
            }
        }
    }

    /// Shows the players what mechanisms have done to one room, if they have seen that room.
    pub(super) fn witness_changes_in(&mut self, room: RoomNumber) {
        if !self.ground.has_seen(room) {
            return;
        }
        for event in self.run.events_of_seeing_changes(self.dungeon, room) {
            if !self.events.contains(&event) {
                self.events.push(event);
            }
        }
    }

    /// Moves aside whoever stands where a mechanism has just opened a pit or dropped something. That
    /// is done once, so that the GM can still set a token down there.
    pub(super) fn clear_changed_squares(&mut self) {
        let workings = &self.run.story.workings;
        let known = std::mem::replace(&mut self.fight.known_workings, workings.len());
        let mut blocked: Vec<Square> = Vec::new();
        for working in workings.iter().skip(known) {
            let mechanism = self.dungeon.story().mechanism(&working.mechanism);
            for (_, consequence) in mechanism.into_iter().flat_map(|one| one.consequences()) {
                blocked.extend(consequence.blocked_squares());
            }
        }
        for index in self.everyone() {
            let fighter = self.fighter(index);
            let is_clear = |at| {
                blocked
                    .iter()
                    .all(|&one| !fighter.rect_at(at).contains(one))
            };
            if is_clear(fighter.at) || !fighter.is_on_floor() || self.flies(index) {
                continue;
            }
            let leaper = Walker {
                width: fighter.space,
                flies: true,
                is_at_home: !fighter.is_on_party_side(),
                taken: self.taken_spaces(Some(index), !fighter.is_on_party_side()),
                ..Walker::default()
            };
            let paths = self.ground.paths(&leaper, fighter.at, u16::MAX);
            if let Some(stop) = paths.easiest(is_clear) {
                self.put(index, stop.at);
                self.fight.undo.clear();
            }
        }
    }
}
