//! Moves the people who do not stay put: a heist's patrol, a hunt's quarry, a race's rivals, and
//! whoever goes with the party.
//!
//! Each move is logged, rather than worked out from the clock, because the dead stay where they fell
//! and an alarm takes a patrol off its round. Every function here needs the dungeon as it was made.

use std::ops::RangeInclusive;

use super::{Event, Harm, Run, Secret, StoryEvent, Victim};
use crate::model::dungeon::{
    AlarmResponse, Dungeon, Id, MINUTES_PER_ROOM, Monster, Person, RoomNumber, Story, Timetable,
};
use crate::model::effect::Condition;
use crate::model::time::Minutes;

/// Those who keep to a story's timetable, and have not been stopped.
pub struct Roamers<'a> {
    pub timetable: &'a Timetable,
    /// The person at their head.
    pub person: &'a Person,
    /// The monsters who go along, with the person's own if they are hostile.
    pub monsters: Vec<&'a Monster>,
    /// The room that they are in now.
    pub room: RoomNumber,
}

impl Story {
    /// Returns whether walking from room to room takes time. It does where something moves by the
    /// clock, and elsewhere only waiting and resting are counted.
    pub fn counts_walking(&self) -> bool {
        self.timetable().is_some() || self.race.is_some()
    }
}

impl Run {
    /// Returns the story's patrol, quarry or rivals. Returns `None` if it has none, or if they have
    /// stopped because the person at their head has been overcome, won over or removed.
    pub fn roamers<'a>(&self, dungeon: &'a Dungeon) -> Option<Roamers<'a>> {
        let story = dungeon.story();
        let timetable = story.timetable()?;
        let person = story.person(&timetable.person)?;
        if self.has_overcome(dungeon, &person.id) || self.story.satisfied.contains(&person.id) {
            return None;
        }

        let mut monsters = Vec::new();
        for monster in &dungeon.room(person.room)?.monsters {
            let is_person = monster.person.as_ref() == Some(&person.id);
            let is_follower = story.hunt.is_none() && !monster.is_named();
            if (is_person || is_follower) && !self.has_spent(monster.id) {
                monsters.push(monster);
            }
        }
        Some(Roamers {
            timetable,
            person,
            monsters,
            room: self.story.room_of(person.serial, person.room),
        })
    }

    /// Returns whether the patrol or the quarry has left its round to follow the party.
    pub fn is_followed(&self, story: &Story) -> bool {
        let lure = story.hunt.as_ref().and_then(|hunt| hunt.follows.as_ref());
        lure.is_some_and(|id| self.holds(story, id))
            || self.has_provoked(story, AlarmResponse::Search)
    }

    /// Returns the room in which the `roamers` will be once `minutes` more have passed, if the party
    /// stays where it is.
    pub fn next_room_of(&self, story: &Story, roamers: &Roamers, minutes: Minutes) -> RoomNumber {
        let then = self.minutes + minutes;
        let mut time_lost = Minutes::ZERO;
        for halt in self.halts_of(roamers) {
            if halt.contains(&then) {
                return roamers.room;
            }
            time_lost = time_lost + (*halt.end() - *halt.start());
        }
        if let Some(hunt) = &story.hunt
            && self.story.is_quarry_lured
        {
            return hunt.ground;
        }
        if let Some(party) = self.party
            && self.is_followed(story)
        {
            return party;
        }
        let by_timetable = roamers.timetable.room_at(then - time_lost);
        by_timetable.unwrap_or(roamers.room)
    }

    /// Returns each stretch of time for which a mechanism has kept any of the `roamers` from walking.
    /// The others wait with them, and they all take up their timetable where they left it.
    fn halts_of(&self, roamers: &Roamers) -> Vec<RangeInclusive<Minutes>> {
        const HALTING: [Condition; 4] = [
            Condition::Paralyzed,
            Condition::Restrained,
            Condition::Stunned,
            Condition::Unconscious,
        ];
        let mut ids = vec![roamers.person.serial];
        ids.extend(roamers.monsters.iter().map(|monster| monster.id));
        let halts_them = |harm: &&Harm| {
            let is_theirs = ids.iter().any(|&id| harm.victim == Victim::Creature(id));
            is_theirs && HALTING.iter().any(|one| harm.conditions.contains(one))
        };

        let mut halts = Vec::new();
        for working in &self.story.workings {
            let ends = working
                .harms
                .iter()
                .filter(halts_them)
                .map(|harm| harm.until);
            halts.extend(ends.max().map(|end| working.at..=end));
        }
        halts
    }

    /// Returns the room in which the `roamers` will be after the party has paused for so many
    /// `minutes`. If their round brings them to the party meanwhile, they go no further.
    pub fn room_after_pause(
        &self,
        story: &Story,
        roamers: &Roamers,
        minutes: Minutes,
    ) -> RoomNumber {
        if let Some(party) = self.party
            && party != roamers.room
            && roamers.timetable.repeats
        {
            let step = MINUTES_PER_ROOM.0;
            let mut times = (step..minutes.0).step_by(step as usize).map(Minutes);
            if times.any(|time| self.next_room_of(story, roamers, time) == party) {
                return party;
            }
        }
        self.next_room_of(story, roamers, minutes)
    }

    /// Returns the events of the party going to a room: the time that it takes, the moves that others
    /// make meanwhile, and the party's own. It reveals no room.
    ///
    /// Roamers who are in that room stay there, so that the two cannot pass each other unseen.
    pub fn events_of_walking(&self, dungeon: &Dungeon, to: RoomNumber) -> Vec<Event> {
        let story = dungeon.story();
        let mut events = Vec::new();
        if story.counts_walking() && self.party.is_some_and(|from| from != to) {
            events.extend(self.events_of_clock(dungeon, MINUTES_PER_ROOM));
            if let Some(roamers) = self.roamers(dungeon)
                && roamers.room != to
            {
                let next = self.next_room_of(story, &roamers, MINUTES_PER_ROOM);
                events.extend(self.events_of_roaming(&roamers, next, Some(to)));
            }
        }
        events.push(Event::Moved(to));
        events
    }

    /// Returns the events of the roamers moving on while the party waits for so many `minutes`.
    pub(super) fn events_of_roaming_for(&self, dungeon: &Dungeon, minutes: Minutes) -> Vec<Event> {
        let Some(roamers) = self.roamers(dungeon) else {
            return Vec::new();
        };
        let next = self.room_after_pause(dungeon.story(), &roamers, minutes);
        self.events_of_roaming(&roamers, next, self.party)
    }

    /// Returns the events that put the `roamers` in the room `to`, while the party is in `party`.
    pub(super) fn events_of_roaming(
        &self,
        roamers: &Roamers,
        to: RoomNumber,
        party: Option<RoomNumber>,
    ) -> Vec<Event> {
        if to == roamers.room {
            return Vec::new();
        }
        let home = roamers.person.room;
        let mut events = self.events_of_marching(&roamers.monsters, home, to, party);
        events.push(relocation(vec![roamers.person.serial], to));
        events
    }

    /// Returns the events that put some monsters, whose own room is `home`, in the room `to`. The
    /// players see them there if the party is in it, and otherwise lose sight of them.
    pub(super) fn events_of_marching(
        &self,
        monsters: &[&Monster],
        home: RoomNumber,
        to: RoomNumber,
        party: Option<RoomNumber>,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        for monster in monsters {
            let secret = Secret::Creature(monster.id);
            if party == Some(to) {
                events.push(Event::Shown { room: home, secret });
            } else {
                events.push(Event::Hidden { room: home, secret });
            }
        }
        if !monsters.is_empty() {
            events.push(relocation(
                monsters.iter().map(|monster| monster.id).collect(),
                to,
            ));
        }
        events
    }

    /// Returns the events that bring the party's companions to a room, and show it those whom it has
    /// not been shown.
    pub(super) fn events_of_following(&self, story: &Story, to: RoomNumber) -> Vec<Event> {
        let mut events = Vec::new();
        for person in &story.people {
            if !self.is_companion(story, person) {
                continue;
            }
            events.push(relocation(vec![person.serial], to));
            let (room, secret) = (person.room, Secret::Person(person.serial));
            if !self.shows(secret) {
                events.push(Event::Shown { room, secret });
            }
        }
        events
    }

    /// Returns the sentence that a hunt's quarry has left to be read in a room of its round. There is
    /// none in any other room, nor where the quarry itself is.
    pub(super) fn sign_of_quarry<'a>(
        &self,
        dungeon: &'a Dungeon,
        room: RoomNumber,
    ) -> Option<&'a str> {
        let story = dungeon.story();
        let hunt = story.hunt.as_ref()?;
        if !hunt.round.rooms.contains(&room) {
            return None;
        }
        let quarry = self.roamers(dungeon).filter(|quarry| quarry.room != room)?;
        let stay = hunt.round.minutes_each;
        let has_moved = self.minutes >= stay;
        let sign = if self.next_room_of(story, &quarry, stay) == room {
            &hunt.signs.coming
        } else if has_moved && hunt.round.room_at(self.minutes - stay) == Some(room) {
            &hunt.signs.fresh
        } else {
            &hunt.signs.old
        };
        (!sign.is_empty()).then_some(sign)
    }
}

/// Returns the event that puts the creatures and people with these ids in a room.
fn relocation(ids: Vec<Id>, to: RoomNumber) -> Event {
    Event::Story(StoryEvent::Relocated { ids, to: Some(to) })
}

impl Dungeon {
    /// Returns an event with its room changed to the one in which its creature, person or clue was
    /// made. The log is read by room, and that is the only room in which they can always be found.
    pub fn event_at_home(&self, mut event: Event) -> Event {
        let (room, id) = match &mut event {
            Event::Marked { room, id, .. } | Event::Spared { room, id, .. } => (room, *id),
            Event::Shown { room, secret } | Event::Hidden { room, secret } => match *secret {
                Secret::Creature(id) | Secret::Person(id) | Secret::Clue(id) => (room, id),
                _ => return event,
            },
            _ => return event,
        };
        if let Some(home) = self.home_of(id) {
            *room = home;
        }
        event
    }

    /// Returns the room in which the monster, person or clue with this id was made.
    pub(super) fn home_of(&self, id: Id) -> Option<RoomNumber> {
        let story = self.story();
        if let Some(person) = story.people.iter().find(|person| person.serial == id) {
            return Some(person.room);
        }
        if let Some(clue) = story.clues.iter().find(|clue| clue.serial == id) {
            return Some(clue.room);
        }
        if let Some((cage, _)) = story.caged_creatures().find(|(_, beast)| beast.id == id) {
            return Some(cage);
        }
        let mut rooms = self.rooms();
        let home = rooms.find(|room| room.monsters.iter().any(|monster| monster.id == id))?;
        Some(home.number)
    }
}
