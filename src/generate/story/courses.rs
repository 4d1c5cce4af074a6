//! Lays the shape of a heist, a hunt or a race on the map: the ways into the vault, the rounds of those
//! who move, and the short and long ways.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::casting::{AREA_FOR_FOLLOWERS, Caster, space_weight};
use super::paths::{ENTRANCE, between_ends};
use super::places::{LARGE_LOAD, Place, SMALL_LOAD};
use super::roles::Allegiance;
use crate::model::dungeon::{Barrier, DoorKind, Floor, Passage, Person, RoomNumber, StoryShape};

/// The most rooms in a loop that a patrol or a quarry walks. Past that, it turns back instead.
const LONGEST_LOOP: usize = 6;
/// A patrol starts this many steps from the vault's guards, if it can.
const STEPS_OF_PATROL: RangeInclusive<usize> = 1..=2;
/// A quarry makes side trips if its round would otherwise have fewer different rooms than one of these.
const ROOMS_IN_ROUND: [usize; 3] = [4, 4, 5];
/// The same, for a patrol. With two rooms it would be in the vault half of the time.
const SHORTEST_PATROL: usize = 3;
/// The most rooms of a race's short way that are given a fight or a trap for being on it.
const MOST_DANGERS: usize = 3;

/// The rooms that a story's shape needs. A field that the shape has no use for is empty.
#[derive(Default)]
pub struct Course {
    /// The rooms that the patrol, the quarry or the rival party walks, in order.
    pub round: Vec<RoomNumber>,
    pub vault_ways: Vec<CastVaultWay>,
    pub short_way: Vec<RoomNumber>,
    pub long_way: Vec<RoomNumber>,
}

/// One way into a heist's vault.
#[derive(Clone, Copy)]
pub struct CastVaultWay {
    pub barrier: Barrier,
    pub from: RoomNumber,
}

/// A step off a round into one more room, and straight back.
struct SideTrip {
    /// The index in the round of the room from which it starts.
    stop: usize,
    room: RoomNumber,
}

impl Course {
    /// Returns the rooms that are on a race's short way and not on its long one.
    pub fn only_on_short_way(&self) -> Vec<RoomNumber> {
        rooms_only_on(&self.short_way, &self.long_way)
    }

    /// Returns the last room that a race's two ways share before they part, if it has two.
    pub fn fork(&self) -> Option<RoomNumber> {
        let steps = self.short_way.iter().zip(&self.long_way);
        let shared = steps.take_while(|(short, long)| short == long);
        shared.last().map(|(&room, _)| room)
    }

    /// Returns the rooms that are on a race's long way and not on its short one.
    pub fn only_on_long_way(&self) -> Vec<RoomNumber> {
        rooms_only_on(&self.long_way, &self.short_way)
    }
}

fn rooms_only_on(way: &[RoomNumber], other_way: &[RoomNumber]) -> Vec<RoomNumber> {
    let mut rooms = between_ends(way).to_vec();
    rooms.retain(|room| !other_way.contains(room));
    rooms
}

impl Caster<'_, '_> {
    /// Finds the parts of the course that depend on the map alone, and keeps clear the rooms that must
    /// hold no danger. This comes before the sides have rooms.
    pub(super) fn lay_out_course(&mut self) {
        match self.template.shape {
            StoryShape::Heist => self.find_vault_ways(),
            StoryShape::Hunt => self.find_quarrys_round(),
            StoryShape::Race => self.find_race_ways(),
            StoryShape::Feud | StoryShape::Mystery | StoryShape::Ruin => {}
        }
    }

    /// Puts the guards, the patrol and the dangers on the course, once the sides have their rooms.
    pub(super) fn man_course(&mut self) {
        match self.template.shape {
            StoryShape::Heist => self.post_vault_guards_and_patrol(),
            StoryShape::Race => {
                self.endanger_short_way();
                self.find_rivals_run();
            }
            StoryShape::Feud | StoryShape::Mystery | StoryShape::Hunt | StoryShape::Ruin => {}
        }
        if matches!(self.template.shape, StoryShape::Heist | StoryShape::Hunt) {
            for &room in &self.casting.course.round {
                self.places.get_mut(room).is_on_round = true;
            }
        }
    }

    /// Returns the rooms in which it is not too late to learn of a race's two ways: those that can be
    /// reached without setting out on either, and the first of the long way, which is safe.
    pub(super) fn rooms_before_choice(&self) -> Vec<RoomNumber> {
        let course = &self.casting.course;
        let long_way = course.only_on_long_way();
        let ends = vec![self.objectives_room(), self.dungeon.goal];
        let avoided = [course.only_on_short_way(), long_way.clone(), ends].concat();
        let mut rooms = self.paths.reached_from(ENTRANCE, &avoided);
        rooms.extend(long_way.first());
        rooms
    }

    /// Keeps fights and traps out of a room, unless it holds a person or a thing that may need them.
    fn keep_clear(&mut self, room: RoomNumber) {
        let mut cast = self.casting.rooms.iter();
        if !cast.any(|(id, &other)| other == room && self.template.brings_danger(id)) {
            self.places.get_mut(room).is_safe = true;
        }
    }

    /// Lists each passage into the vault that the party could come by, with what bars it. An open one
    /// counts only if the room outside can hold guards.
    fn find_vault_ways(&mut self) {
        let vault = self.objectives_room();
        let floor = &self.dungeon.floors[self.places.get(vault).floor_index];
        let approaches = self.paths.approaches_to(vault);
        for passage in floor.passages_of(vault) {
            let barrier = barrier_in(floor, passage, vault);
            let rooms = passage.rooms.iter().copied();
            let outside = rooms.filter(|room| approaches.contains(room));
            let usable = outside
                .filter(|&room| barrier != Barrier::Guards || !self.places.get(room).is_safe);
            // Of the rooms on one corridor, the party comes first to the one with the lowest number.
            if let Some(from) =
                usable.min_by_key(|&room| (!self.places.get(room).is_before_leader, room))
            {
                self.casting
                    .course
                    .vault_ways
                    .push(CastVaultWay { barrier, from });
            }
        }
        self.casting
            .course
            .vault_ways
            .sort_by_key(|way| (way.barrier, way.from));
    }

    /// Gives guards to the room outside each open way into the vault, and sends the patrol to and fro
    /// between its home and the vault, to which it has the keys.
    fn post_vault_guards_and_patrol(&mut self) {
        let ways = self.casting.course.vault_ways.clone();
        for way in ways.iter().filter(|way| way.barrier == Barrier::Guards) {
            if !self.roles.has_fight(way.from) {
                self.roles
                    .add_fight(way.from, Allegiance::Leaders, self.rng);
                self.places.get_mut(way.from).load += SMALL_LOAD;
            }
        }
        let off_limits = [self.objectives_room(), self.dungeon.goal];
        let mut doorsteps = ways.iter().map(|way| way.from);
        let doorstep = doorsteps
            .find(|&room| self.places.get(room).is_before_leader)
            .unwrap_or(ENTRANCE);

        let home = match self.casting.rooms.get(Person::PATROL) {
            Some(&set_piece) => set_piece,
            None => self.choose_patrols_home(doorstep, &off_limits),
        };
        self.casting.rooms.insert(Person::PATROL, home);
        if !self.places.get(home).is_safe {
            self.roles
                .set_full_strength_fight(home, Allegiance::Leaders);
            self.casting.fighters.insert(Person::PATROL);
        }
        let mut far_end = self.objectives_room();
        if far_end == home {
            let mut neighbours = self.paths.next_to(home);
            far_end = neighbours
                .find(|room| !off_limits.contains(room))
                .unwrap_or(home);
        }
        let mut round = self
            .paths
            .round_trip(home, far_end, &off_limits, LONGEST_LOOP);
        let shunned = [&off_limits[..], &[ENTRANCE]].concat();
        self.add_side_trips(&mut round, SHORTEST_PATROL, &shunned);
        self.casting.course.round = round;
    }

    /// Chooses the room in which the patrol starts. It is a short walk from the vault's `doorstep`, by
    /// rooms that are not `off_limits`, if any such room is free.
    fn choose_patrols_home(
        &mut self,
        doorstep: RoomNumber,
        off_limits: &[RoomNumber],
    ) -> RoomNumber {
        let floor_index = self.places.get(doorstep).floor_index;
        let is_possible = |place: &Place| {
            let is_on_floor = place.floor_index == floor_index;
            is_on_floor
                && place.is_before_leader
                && !place.is_safe
                && !off_limits.contains(&place.number)
        };
        let is_ideal = |place: &Place| {
            let is_free = is_possible(place) && place.load == 0 && !place.is_behind_lock;
            let walk = || self.paths.shortest(place.number, doorstep, off_limits);
            is_free
                && place.number != ENTRANCE
                && walk().is_some_and(|way| STEPS_OF_PATROL.contains(&(way.len() - 1)))
        };
        let weight = |place: &Place| space_weight(place, AREA_FOR_FOLLOWERS);
        self.places
            .take_among(self.rng, LARGE_LOAD, is_ideal, weight)
            .or_else(|| {
                self.places
                    .take_among(self.rng, LARGE_LOAD, is_possible, weight)
            })
            .unwrap_or(ENTRANCE)
    }

    /// Sends the quarry from its den, which is the goal, through the hunt's ground and back. If it can,
    /// it keeps out of the rooms of peaceful people, and out of the entrance too.
    fn find_quarrys_round(&mut self) {
        let hunt = self.template.hunt.as_ref().expect("a hunt has its table");
        let ground = self.casting.rooms[hunt.ground.as_str()];
        let den = self.dungeon.goal;
        self.keep_clear(ground);

        let mut refuges = Vec::new();
        for (id, &room) in &self.casting.rooms {
            if self.template.is_peaceful(id) {
                refuges.push(room);
            }
        }
        let shunned = [&refuges[..], &[ENTRANCE]].concat();
        let can_shun_all = self.paths.shortest(den, ground, &shunned).is_some();
        let disliked = if can_shun_all { &shunned } else { &refuges };
        let mut round = self.paths.round_trip(den, ground, disliked, LONGEST_LOOP);
        let wanted = *self.rng.pick(&ROOMS_IN_ROUND);
        self.add_side_trips(&mut round, wanted, &shunned);
        self.casting.course.round = round;
    }

    /// Lengthens a `round` until it has `wanted` different rooms, or no more can be added.
    fn add_side_trips(&self, round: &mut Vec<RoomNumber>, wanted: usize, shunned: &[RoomNumber]) {
        while round.iter().unique().count() < wanted
            && let Some(trip) = self.find_side_trip(round, shunned)
        {
            let from = round[trip.stop];
            round.splice(trip.stop..trip.stop, [from, trip.room]);
        }
    }

    /// Returns a room that could be added to a `round` without opening a lock or entering one of
    /// the `shunned` rooms, or `None` if there is none. It prefers one that is far along the round.
    fn find_side_trip(&self, round: &[RoomNumber], shunned: &[RoomNumber]) -> Option<SideTrip> {
        for (stop, &from) in round.iter().enumerate().rev() {
            // A patrol that came back to the vault twice would leave the party no time in it.
            if self.template.shape == StoryShape::Heist && from == self.objectives_room() {
                continue;
            }
            let is_from_behind_lock = self.places.get(from).is_behind_lock;
            for room in self.paths.next_to(from) {
                let place = self.places.get(room);
                let is_open = !place.is_behind_lock && !is_from_behind_lock && !place.is_safe;
                if is_open && !round.contains(&room) && !shunned.contains(&room) {
                    return Some(SideTrip { stop, room });
                }
            }
        }
        None
    }

    /// Finds the shortest way to the finish and a longer one, and keeps the longer one clear from the fork
    /// to the finish.
    fn find_race_ways(&mut self) {
        let mut dangers = Vec::new();
        for (id, &room) in &self.casting.rooms {
            if self.template.brings_danger(id) {
                dangers.push(room);
            }
        }
        let finish = self.objectives_room();
        let course = &mut self.casting.course;
        course.short_way = self
            .paths
            .shortest_round(ENTRANCE, finish, &[self.dungeon.goal]);
        let long_way = self
            .paths
            .safe_long_way(self.dungeon, &course.short_way, &dangers);
        course.long_way = long_way.unwrap_or_default();

        let fork = course.fork();
        let rooms = course.long_way.clone().into_iter();
        for room in rooms.skip_while(|&room| Some(room) != fork).skip(1) {
            self.keep_clear(room);
        }
    }

    /// Gives a hard fight and a trap by turns to the rooms that only the short way passes, starting from
    /// the finish. A race with one way needs none, as it has no choice to make fair.
    fn endanger_short_way(&mut self) {
        if self.casting.course.long_way.is_empty() {
            return;
        }
        let mut rooms = self.casting.course.only_on_short_way();
        rooms.retain(|&room| !self.places.get(room).is_safe && !self.roles.has_fight(room));
        for (index, room) in rooms.into_iter().rev().take(MOST_DANGERS).enumerate() {
            if index.is_multiple_of(2) && !self.places.get(room).has_bystander {
                self.roles
                    .set_full_strength_fight(room, Allegiance::Leaders);
            } else {
                self.roles.add_trap(room, self.rng);
            }
            self.places.get_mut(room).load += SMALL_LOAD;
        }
    }

    /// Finds the rooms by which a race's rival party, if it has one, makes for the finish.
    fn find_rivals_run(&mut self) {
        if let Some(&start) = self.casting.rooms.get(Person::RIVAL) {
            let finish = self.objectives_room();
            let goal = self.dungeon.goal;
            let mut shunned = self.casting.course.only_on_long_way();
            shunned.push(goal);
            let run = self.paths.shortest(start, finish, &shunned);
            self.casting.course.round =
                run.unwrap_or_else(|| self.paths.shortest_round(start, finish, &[goal]));
        }
    }
}

/// Returns what bars a passage into the `vault`. In a corridor that serves several rooms, only a door
/// at the vault's own end counts.
pub fn barrier_in(floor: &Floor, passage: &Passage, vault: RoomNumber) -> Barrier {
    let mut squares = passage.squares.clone();
    if passage.rooms.len() > 2 {
        let own_ends = floor
            .ends(passage)
            .into_iter()
            .filter(|(room, _)| *room == vault);
        squares = own_ends.flat_map(|(_, mouth)| mouth.outside).collect();
    }
    let has_door = |kind| floor.doors_on(&squares).any(|door| door.kind == kind);
    if has_door(DoorKind::Secret) {
        Barrier::Secret
    } else if has_door(DoorKind::Locked) {
        Barrier::Lock
    } else {
        Barrier::Guards
    }
}
