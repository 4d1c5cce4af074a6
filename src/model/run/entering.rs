//! Walking into a room: which ways are open, and what the party sees on arriving.

use itertools::Itertools;

use super::story_events::events_of_witnessing;
use super::{Event, Run, Secret, Witness, handouts, marks};
use crate::model::dungeon::{
    Consequence, Door, DoorKind, Dungeon, Feature, Passage, Room, RoomNumber, Way,
};

/// Returns the events of a party walking into a room. They reveal the room and everyone in it who
/// does not lurk, and move the party there.
pub fn entering_events(dungeon: &Dungeon, room: &Room) -> Vec<Event> {
    let mut in_sight = Vec::new();
    for monster in &room.monsters {
        if !monster.lurks {
            in_sight.push(Secret::Creature(monster.id));
        }
    }
    in_sight.extend(handouts::bystanders(dungeon, room));

    let room = room.number;
    let mut events = vec![Event::room_shown(room), Event::Moved(room)];
    for secret in in_sight {
        events.push(Event::Shown { room, secret });
    }
    events
}

impl Run {
    /// Returns the events of the party walking into a room and being shown it, with whoever is there
    /// by then. `dungeon` must be as it was made. A scout who `is_alone` takes nobody's time.
    pub fn events_of_entering(
        &self,
        dungeon: &Dungeon,
        to: RoomNumber,
        is_alone: bool,
    ) -> Vec<Event> {
        let mut events = Vec::new();
        if !is_alone {
            events = self.events_of_walking(dungeon, to);
        }
        let mut after = self.clone();
        after.extend(events.iter().cloned());
        // Only who is in the room matters here, and not how much space they take.
        let changed = after.dungeon_as_changed(dungeon, Witness::Gm, &|_| 1);
        if let Some(room) = changed.room(to) {
            events.extend(entering_events(&changed, room));
        }
        events
    }

    /// Returns the events of the party going to a room with no reveal. If they have seen the room
    /// before, they see whoever has come there since. `dungeon` must be as it was made.
    pub fn events_of_going_to(&self, dungeon: &Dungeon, to: RoomNumber) -> Vec<Event> {
        let mut events = self.events_of_walking(dungeon, to);
        if !self.has_seen(to) {
            return events;
        }
        let mut after = self.clone();
        after.extend(events.iter().cloned());
        let mut newcomers = Vec::new();
        for monster in dungeon.rooms().flat_map(|room| &room.monsters) {
            if after.story.away.get(&monster.id) == Some(&to) {
                newcomers.push(monster.id);
            }
        }
        for mechanism in &dungeon.story().mechanisms {
            for (room, consequence) in mechanism.consequences() {
                if let Consequence::Release(beast) = consequence
                    && room == to
                    && self.story.is_worked(&mechanism.id)
                {
                    newcomers.push(beast.id);
                }
            }
        }
        for secret in newcomers.into_iter().map(Secret::Creature) {
            events.push(Event::Shown { room: to, secret });
        }
        events
    }

    /// Returns the events that follow from some `deeds`, whoever logs them: the alarm moves,
    /// and a party that moves brings its companions and sees what mechanisms have done.
    pub fn events_following_from(&self, dungeon: &Dungeon, deeds: &[Event]) -> Vec<Event> {
        let story = dungeon.story();
        let mut events = Vec::from_iter(self.alarm_moved_by(dungeon, deeds));
        let Some(to) = deeds.iter().rev().find_map(Event::destination) else {
            return events;
        };
        events.extend(self.events_of_following(story, to));
        events.extend(self.events_of_seeing_changes(dungeon, to));
        events
    }

    /// Returns the events that show the players all that mechanisms have done which can be seen from
    /// a room, and which they have yet to see.
    pub fn events_of_seeing_changes(&self, dungeon: &Dungeon, room: RoomNumber) -> Vec<Event> {
        let mut events = Vec::new();
        for mechanism in &dungeon.story().mechanisms {
            if self.story.is_worked(&mechanism.id) {
                events.extend(events_of_witnessing(dungeon, mechanism, room));
            }
        }
        events.retain(|event| !matches!(*event, Event::Shown { secret, .. } if self.shows(secret)));
        events
    }

    /// Returns whether the party has taken the key of a door. `dungeon` must be as it was made, and
    /// have the key's room.
    pub fn has_key_to(&self, dungeon: &Dungeon, door: &Door) -> bool {
        let Some(room) = door.key_room.and_then(|number| dungeon.room(number)) else {
            return false;
        };
        let mut keys = room
            .treasure
            .iter()
            .filter(|treasure| treasure.opens.is_some());
        keys.any(|key| key.item == door.opens_with && self.has_spent(key.id))
    }
}

/// Returns the rooms into which a party can simply walk from the room `from`, because each door on
/// the way is open, has been opened, or is a secret one that they have found.
pub fn open_ways(dungeon: &Dungeon, run: &Run, from: RoomNumber) -> Vec<RoomNumber> {
    let mut rooms = Vec::new();
    for exit in dungeon.exits(from) {
        let Way::Passage {
            passage, routes, ..
        } = exit.way
        else {
            rooms.extend(exit.to);
            continue;
        };
        for route in routes {
            let is_barrier = |met: &Feature| is_shut_door(met, run) || is_open_pit(met, passage);
            if !route.features.iter().any(is_barrier) {
                rooms.push(route.to);
            }
        }
    }
    rooms.into_iter().unique().collect()
}

/// Returns whether something in a passage is a door that the party has yet to find or to open.
pub fn is_shut_door(feature: &Feature, run: &Run) -> bool {
    let Feature::Door(door) = feature else {
        return false;
    };
    if door.kind == DoorKind::Secret {
        return !run.shows(Secret::Door(door.id));
    }
    marks::is_hard_to_open(door) && !run.has_spent(door.id)
}

/// Returns whether something in a passage is a pit of its own, whose bridge has been drawn away.
pub fn is_open_pit(feature: &Feature, passage: &Passage) -> bool {
    let Feature::Terrain(terrain, _) = feature else {
        return false;
    };
    terrain.blocks && terrain.crossings.is_empty() && terrain.lies_within(&passage.squares)
}
