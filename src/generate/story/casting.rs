//! Decides which room each person and thing of a story is in, and what guards it.

use std::collections::{BTreeMap, BTreeSet};

use super::clue_rooms::CastFact;
use super::courses::Course;
use super::paths::{ENTRANCE, Paths};
use super::places::{LARGE_LOAD, MEDIUM_LOAD, Place, Places, SMALL_LOAD};
use super::roles::{Allegiance, Roles};
use crate::content::{FactKind, Guard, PrizePlace, StoryTemplate};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::doors::Reachability;
use crate::model::dungeon::{Deed, Dungeon, Person, RoomNumber, StoryShape};

/// The fewest squares in a room that suits a person with followers.
pub const AREA_FOR_FOLLOWERS: u32 = 26;
/// The fewest squares in a room that suits any other part of the story.
pub const AREA_FOR_STORY: u32 = 14;
/// A room that is large enough is this many times more likely to be chosen than one that is not.
const WEIGHT_OF_ENOUGH_SPACE: u32 = 30;
/// A room that is out of the way is this many times more likely to have something hidden in it.
const WEIGHT_OF_SECLUSION: u32 = 5;
/// A room counts as one level deeper for every this many points of remoteness.
const REMOTENESS_PER_LEVEL: u32 = 25;
/// How often a thing other than the prize is guarded by a trap and not by creatures, if its story does not say.
const PERCENT_GUARDED_BY_TRAPS: u32 = 50;

/// The rooms in which the parts of a story are found.
#[derive(Default)]
pub struct Casting<'a> {
    /// The room of each person, thing and set piece, by its id in the story.
    pub rooms: BTreeMap<&'a str, RoomNumber>,
    /// The ids of the people whose room has a fight with their own followers.
    pub fighters: BTreeSet<&'a str>,
    /// The rooms that the rival's side and the third side hold, by the id of each side's head.
    pub camps: BTreeMap<&'a str, Vec<RoomNumber>>,
    /// The room of each of the leader's lieutenants.
    pub lieutenants: Vec<RoomNumber>,
    pub course: Course,
    /// The facts that the dungeon uses.
    pub facts: Vec<CastFact<'a>>,
}

/// The work in progress of casting one story on a dungeon's rooms.
pub struct Caster<'a, 'd> {
    pub context: GeneratorContext<'a>,
    pub template: &'a StoryTemplate,
    pub dungeon: &'d Dungeon,
    pub reachabilities: &'d [Reachability],
    pub paths: &'d Paths,
    pub places: &'d mut Places,
    pub roles: &'d mut Roles<'a>,
    pub rng: &'d mut StageRng,
    pub casting: Casting<'a>,
}

impl<'a> Caster<'a, '_> {
    /// Chooses a room for every part of the story, and gives rooms their fights.
    ///
    /// What has least choice goes first. Clues go last, because one that is overheard needs creatures
    /// to speak it.
    pub fn cast(mut self) -> Casting<'a> {
        self.casting.rooms.insert(Person::LEADER, self.dungeon.goal);
        self.casting.fighters.insert(Person::LEADER);
        self.fill_set_pieces();
        self.place_prize();
        self.lay_out_course();
        self.place_other_sides();
        self.mark_bystanders();
        self.man_course();
        self.place_bystanders();
        self.mark_bystanders();
        self.place_things();
        self.guard_what_is_sought();
        self.post_lieutenants();

        self.roles.post_guards_around_goal(
            self.dungeon,
            self.reachabilities,
            self.places,
            self.rng,
        );
        for floor_index in 0..self.dungeon.floors.len() {
            self.roles.deal_fights(floor_index, self.places, self.rng);
        }
        self.place_facts();
        self.casting
    }

    /// Returns the room of the person or the thing that the party is sent for.
    pub fn objectives_room(&self) -> RoomNumber {
        self.casting.rooms[self.template.objective()]
    }

    /// Puts people and things in the set pieces that hold them. What a party needs before it meets the
    /// leader is left to be put elsewhere, if its set piece can be reached only past the leader.
    fn fill_set_pieces(&mut self) {
        let goal = self.dungeon.goal;
        for (index, order) in self.template.set_pieces.iter().enumerate() {
            let built = self.dungeon.story().set_pieces.get(index).copied();
            let room = match built.filter(|&room| self.places.get(room).is_plain) {
                _ if order.is_goal() => goal,
                Some(room) => room,
                None => self.room_in_place_of_set_piece(),
            };
            self.casting.rooms.insert(&order.id, room);
            self.places.get_mut(room).load += MEDIUM_LOAD;

            let is_in_reach = order.is_goal() || self.places.get(room).is_before_leader;
            for id in &order.holds {
                if is_in_reach || (id == Person::PRIZE && !self.is_prize_needed_early()) {
                    self.casting.rooms.insert(id, room);
                    self.places.get_mut(room).load += SMALL_LOAD;
                }
            }
        }
    }

    /// Chooses an ordinary room to stand for a set piece that only a secret door leads to.
    fn room_in_place_of_set_piece(&mut self) -> RoomNumber {
        let weight = |place: &Place| space_weight(place, AREA_FOR_FOLLOWERS) * depth_level(place);
        let is_possible = |place: &Place| place.is_before_leader && place.number != ENTRANCE;
        let is_ideal = |place: &Place| is_possible(place) && place.is_secluded_and_empty();
        self.places
            .take_among(self.rng, 0, is_ideal, weight)
            .or_else(|| self.places.take_among(self.rng, 0, is_possible, weight))
            .unwrap_or(ENTRANCE)
    }

    /// Returns whether a person, a weakness or a clue needs the party to have reached the prize.
    fn is_prize_needed_early(&self) -> bool {
        let mut needs = self.template.needs_along_the_way();
        let mut clues = self.template.facts.iter().flat_map(|fact| &fact.clues);
        needs.any(
            |deed| matches!(deed, Deed::Holds(id) | Deed::Satisfied(id) if id == Person::PRIZE),
        ) || clues.any(|clue| clue.by.as_deref() == Some(Person::PRIZE))
    }

    /// Gives the prize a room, unless it has one. A prize with a keeper takes the keeper along.
    fn place_prize(&mut self) {
        let template = self.template;
        if !template.has_part(Person::PRIZE) || self.casting.rooms.contains_key(Person::PRIZE) {
            return;
        }
        let keeper = template
            .things
            .get(Person::PRIZE)
            .and_then(|prize| prize.keeper.as_deref());
        let is_kept_in_goal = self.context.content.plots[&template.plot].kept == PrizePlace::Goal
            && template.set_piece_holding(Person::PRIZE).is_none()
            && keeper.is_none();
        let room = match keeper.and_then(|keeper| self.casting.rooms.get(keeper)) {
            Some(&room) => room,
            None if is_kept_in_goal => self.dungeon.goal,
            None => self.choose_deep_room(keeper.is_some() || self.is_prize_needed_early()),
        };
        self.casting.rooms.insert(Person::PRIZE, room);
        self.casting
            .rooms
            .extend(keeper.map(|keeper| (keeper, room)));
    }

    /// Chooses a deep, secluded room for the prize, which must come before the leader's if it
    /// `is_needed_early`. It is small or near the entrance only if there is no other choice.
    fn choose_deep_room(&mut self, is_needed_early: bool) -> RoomNumber {
        let is_possible = |place: &Place| {
            let is_in_reach = place.is_before_leader || (place.is_plain && !is_needed_early);
            is_in_reach && !place.is_goal && place.number != ENTRANCE
        };
        let is_ideal = |place: &Place| {
            is_possible(place) && place.is_secluded_and_empty() && place.area >= AREA_FOR_STORY
        };
        let weight = |place: &Place| hiding_place_weight(place) * depth_level(place).pow(3);
        let last_resort = if is_needed_early {
            ENTRANCE
        } else {
            self.dungeon.goal
        };
        self.places
            .take_among(self.rng, MEDIUM_LOAD, is_ideal, weight)
            .or_else(|| {
                self.places
                    .take_among(self.rng, MEDIUM_LOAD, is_possible, weight)
            })
            .unwrap_or(last_resort)
    }

    /// Gives a room to each person who has none yet. The party can meet them before the leader, and if
    /// possible alone, not locked in, and off anybody's round. One who tells of a race's two ways is
    /// met before the party must choose, and otherwise one who tells of the twist is met late.
    fn place_bystanders(&mut self) {
        // These rooms are about to get the leader's guards.
        let by_leader: Vec<RoomNumber> = self.paths.next_to(self.dungeon.goal).collect();
        for id in self.template.people.keys() {
            if self.casting.rooms.contains_key(id.as_str()) {
                continue;
            }
            let comes_late = self.template.tells(id, FactKind::Twist);
            let fork = self.casting.course.fork();
            let mut early_rooms = Vec::new();
            if fork.is_some() && self.template.tells(id, FactKind::Shortcut) {
                early_rooms = self.rooms_before_choice();
            }
            let is_possible = |place: &Place| place.is_before_leader;
            let is_quiet =
                |place: &Place| is_possible(place) && !self.roles.has_fight(place.number);
            let is_undisturbed = |place: &Place| {
                is_quiet(place) && !self.casting.course.round.contains(&place.number)
            };
            let is_ideal = |place: &Place| {
                is_undisturbed(place)
                    && (place.is_past_first_third || !comes_late)
                    && place.load < MEDIUM_LOAD
                    && !place.is_behind_lock
                    && !by_leader.contains(&place.number)
                    && place.number != ENTRANCE
            };
            // The fork has a clue of its own.
            let is_in_time = |place: &Place| {
                is_quiet(place) && early_rooms.contains(&place.number) && Some(place.number) != fork
            };
            let weight = |place: &Place| {
                // The very start of the dungeon is half as likely as anywhere else.
                let depth_weight = if place.remoteness == 0 { 1 } else { 2 };
                space_weight(place, AREA_FOR_STORY) * depth_weight
            };
            let choices: [&dyn Fn(&Place) -> bool; 5] = [
                &is_in_time,
                &is_ideal,
                &is_undisturbed,
                &is_quiet,
                &is_possible,
            ];
            let room = choices.into_iter().find_map(|is_eligible| {
                self.places
                    .take_among(self.rng, LARGE_LOAD, is_eligible, weight)
            });
            self.casting.rooms.insert(id, room.unwrap_or(ENTRANCE));
        }
    }

    /// Flags the room of each bystander who has one so far.
    fn mark_bystanders(&mut self) {
        for (id, &room) in &self.casting.rooms {
            if self.template.is_bystander(id) {
                self.places.get_mut(room).has_bystander = true;
            }
        }
    }

    /// Puts each thing that has no room yet with its keeper, or else in a secluded room that can be
    /// guarded and that the party can find before it meets the leader.
    fn place_things(&mut self) {
        for (id, thing) in &self.template.things {
            if self.casting.rooms.contains_key(id.as_str()) {
                continue;
            }
            let room = match &thing.keeper {
                Some(keeper) => self.casting.rooms[keeper.as_str()],
                None => self.choose_hiding_place(),
            };
            self.casting.rooms.insert(id, room);
        }
    }

    fn choose_hiding_place(&mut self) -> RoomNumber {
        let is_possible = |place: &Place| place.is_before_leader;
        let is_ideal = |place: &Place| {
            is_possible(place)
                && !place.is_safe
                && place.number != ENTRANCE
                && place.area >= AREA_FOR_STORY
                && place.load < MEDIUM_LOAD
        };
        let weight = |place: &Place| hiding_place_weight(place) * depth_level(place);
        let can_be_guarded = |place: &Place| is_possible(place) && !place.is_safe;
        self.places
            .take_among(self.rng, SMALL_LOAD, is_ideal, weight)
            .or_else(|| {
                self.places
                    .take_among(self.rng, SMALL_LOAD, can_be_guarded, weight)
            })
            .or_else(|| {
                self.places
                    .take_among(self.rng, SMALL_LOAD, is_possible, weight)
            })
            .unwrap_or(ENTRANCE)
    }

    /// Sees that neither a thing nor a captive can simply be picked up. A thing with a keeper is guarded
    /// by the bargain.
    fn guard_what_is_sought(&mut self) {
        let template = self.template;
        if let Some(captive) = template.people.get(Person::PRIZE) {
            self.guard(Person::PRIZE, captive.guard, Guard::Creatures);
        }
        for (id, thing) in &template.things {
            if thing.keeper.is_none() {
                let may_be_trapped = id != Person::PRIZE;
                let by_chance = if may_be_trapped && self.rng.percent(PERCENT_GUARDED_BY_TRAPS) {
                    Guard::Trap
                } else {
                    Guard::Creatures
                };
                self.guard(id, thing.guard, by_chance);
            }
        }
    }

    /// Gives the room of the part with this id the guard that its story asks for. If the story asks for
    /// none, the room gets the `usual` one, unless it is locked or defended already.
    fn guard(&mut self, id: &str, asked_for: Option<Guard>, usual: Guard) {
        let room = self.casting.rooms[id];
        let place = *self.places.get(room);
        if !place.is_safe && !place.is_behind_lock {
            self.roles.insist_on_guard(room);
        }
        let is_defended = self.roles.has_fight(room) || self.roles.has_trap(room);
        if place.is_safe || is_defended || (place.is_behind_lock && asked_for.is_none()) {
            return;
        }
        // A vault's guards stand outside it, or its other ways in would be no use.
        let is_vault = self.template.shape == StoryShape::Heist && room == self.objectives_room();
        let suits_trap = is_vault
            || place.has_bystander
            || place.is_next_to_rivals
            || place.area < AREA_FOR_STORY;
        let guard = asked_for.unwrap_or(if suits_trap { Guard::Trap } else { usual });
        match guard {
            Guard::Creatures => self.roles.add_fight(room, Allegiance::Leaders, self.rng),
            Guard::Trap => self.roles.add_trap(room, self.rng),
        }
        self.places.get_mut(room).load += SMALL_LOAD;
    }
}

/// Returns a weight for a random draw that strongly favours rooms of at least `wanted_area`
/// squares. It is never zero, because a tiny dungeon may have only smaller rooms left.
pub fn space_weight(place: &Place, wanted_area: u32) -> u32 {
    if place.area >= wanted_area {
        WEIGHT_OF_ENOUGH_SPACE
    } else {
        1
    }
}

/// Returns a weight for a random draw that favours good rooms to hide something in: large enough,
/// and a dead end, guarded or locked away.
fn hiding_place_weight(place: &Place) -> u32 {
    let mut weight = space_weight(place, AREA_FOR_STORY);
    if place.is_dead_end || place.is_worth_guarding || place.is_locked_or_hidden {
        weight *= WEIGHT_OF_SECLUSION;
    }
    weight
}

/// Returns how deep in the dungeon a room lies, from 1 near the entrance to 5 at the far end.
fn depth_level(place: &Place) -> u32 {
    1 + place.remoteness / REMOTENESS_PER_LEVEL
}
