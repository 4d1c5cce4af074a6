//! Decides which rooms get fights, traps, oddities and treasure.
//!
//! Each floor rolls a quota for each, so that no dungeon is all fights or all empty, and no two are
//! alike.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::places::{MEDIUM_LOAD, Place, Places, SMALL_LOAD};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::doors::Reachability;
use crate::model::dungeon::{Dungeon, Floor, Layout, Mount, RoomNumber, StoryShape};
use crate::model::rules::Grade;

const PERCENT_OF_ROOMS_WITH_FIGHTS: RangeInclusive<i32> = 28..=48;
const PERCENT_OF_ROOMS_WITH_TRAPS: RangeInclusive<i32> = 6..=20;
/// A ruin has fewer fights than other dungeons, and more traps.
const PERCENT_OF_RUIN_WITH_FIGHTS: RangeInclusive<i32> = 20..=32;
const PERCENT_OF_RUIN_WITH_TRAPS: RangeInclusive<i32> = 14..=26;
const PERCENT_OF_ROOMS_WITH_ODDITIES: RangeInclusive<i32> = 6..=20;
const PERCENT_OF_FIGHTS_WITH_STRAYS: u32 = 22;
const PERCENT_OF_FIGHTS_AT_FULL_STRENGTH: u32 = 40;
/// A delve has no oddities, so this many more of every hundred rooms have a fight.
const EXTRA_PERCENT_OF_DELVE_WITH_FIGHTS: i32 = 4;
const PERCENT_OF_FIGHTS_WITH_TREASURE: u32 = 35;
/// The leader's side is dealt a fight for every this many rooms, however many other sides have.
const ROOMS_PER_LEADERS_FIGHT: usize = 5;
/// A room's chance of a fight goes up by one step for every this many squares.
const AREA_FOR_FIGHT: u32 = 20;
/// A guard post is this many times more likely to have a fight than another room of its size.
const WEIGHT_OF_GUARD_POST: u32 = 6;
/// A room that is worth guarding is this many times more likely to have a trap.
const WEIGHT_OF_VALUABLE_ROOM: u32 = 6;
/// A room whose load has reached this has enough in it, and gets no optional extras.
pub const FULL: u32 = 2;

/// What a room should be stocked with.
#[derive(Debug, Clone, Default)]
pub struct Role<'a> {
    /// Whose creatures are in the room, and how hard a fight they make.
    pub fight: Option<(Allegiance, Grade)>,
    /// Where each kind of trap in the room is mounted.
    pub traps: Vec<Mount>,
    /// The room holds what the party seeks, so it gets a trap if it would otherwise have no guard.
    pub needs_guard: bool,
    /// The room has an oddity: a curious thing to investigate.
    pub oddity: bool,
    pub treasure_size: Option<TreasureSize>,
    /// The room keeps the furniture and the read-aloud text that it has.
    pub is_furnished: bool,
    /// A sentence to read aloud in the room, which shows some effect of the story.
    pub trace: Option<&'a str>,
}

/// Whom a room's creatures follow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Allegiance {
    Leaders,
    /// They are of a side that opposes the leader. The story's `sides` say which.
    Rivals,
    /// They are vermin or intruders, who follow nobody.
    Strays,
}

/// How much treasure a room has, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum TreasureSize {
    Pickings,
    Cache,
    Hoard,
}

impl Role<'_> {
    /// Returns the role of the leader's room: a hoard, and a fight one grade above `difficulty`.
    pub fn court(difficulty: Grade) -> Self {
        Self {
            fight: Some((Allegiance::Leaders, difficulty.harder())),
            treasure_size: Some(TreasureSize::Hoard),
            ..Self::default()
        }
    }

    /// Gives the room the smallest size of treasure, unless it has some already.
    fn ensure_some_treasure(&mut self) {
        if self.treasure_size.is_none() {
            self.treasure_size = Some(TreasureSize::Pickings);
        }
    }
}

/// The roles of all a dungeon's rooms, while they are being decided.
pub struct Roles<'a> {
    context: GeneratorContext<'a>,
    /// The role of each room, in the order of the rooms' numbers.
    pub all: Vec<Role<'a>>,
}

impl<'a> Roles<'a> {
    /// Starts with only the roles that are certain: the leader's fight and hoard, and a cache of
    /// treasure to reward getting into each room that is locked, hidden or worth guarding.
    pub fn new(context: GeneratorContext<'a>, places: &Places) -> Self {
        let mut all = Vec::new();
        for place in &places.0 {
            let mut role = Role::default();
            if place.is_goal {
                role = Role::court(context.options.difficulty);
            } else if place.is_locked_or_hidden || place.is_worth_guarding {
                role.treasure_size = Some(TreasureSize::Cache);
            }
            all.push(role);
        }
        Self { context, all }
    }

    fn get(&self, room: RoomNumber) -> &Role<'a> {
        &self.all[usize::from(room) - 1]
    }

    fn get_mut(&mut self, room: RoomNumber) -> &mut Role<'a> {
        &mut self.all[usize::from(room) - 1]
    }

    pub fn has_fight(&self, room: RoomNumber) -> bool {
        self.get(room).fight.is_some()
    }

    pub fn has_trap(&self, room: RoomNumber) -> bool {
        !self.get(room).traps.is_empty()
    }

    /// Gives a room a trap, and some treasure so that the trap protects something.
    pub fn add_trap(&mut self, room: RoomNumber, rng: &mut StageRng) {
        let layout = self.context.options.layout;
        let role = self.get_mut(room);
        role.traps = trap_mounts(layout, rng);
        role.ensure_some_treasure();
    }

    /// Sees that a room is not left unguarded, even if its fight comes to nothing.
    pub fn insist_on_guard(&mut self, room: RoomNumber) {
        self.get_mut(room).needs_guard = true;
    }

    fn is_ruin(&self) -> bool {
        self.context.options.shape == Some(StoryShape::Ruin)
    }

    /// Returns whom the creatures in a room follow, or `None` if the room has no fight.
    pub fn allegiance_in(&self, room: RoomNumber) -> Option<Allegiance> {
        let (allegiance, _) = self.get(room).fight?;
        Some(allegiance)
    }

    /// Gives a room a fight, which by chance is at the dungeon's difficulty or one grade easier,
    /// and sometimes a little treasure to go with it.
    pub fn add_fight(&mut self, room: RoomNumber, allegiance: Allegiance, rng: &mut StageRng) {
        let difficulty = self.context.options.difficulty;
        // With easier fights among them, the playtest wins a hard delve two times in three.
        let is_hard_delve = self.context.options.wishes.data_only && difficulty == Grade::High;
        let grade = if rng.percent(PERCENT_OF_FIGHTS_AT_FULL_STRENGTH) || is_hard_delve {
            difficulty
        } else {
            difficulty.easier()
        };
        let role = self.get_mut(room);
        role.fight = Some((allegiance, grade));
        if rng.percent(PERCENT_OF_FIGHTS_WITH_TREASURE) {
            role.ensure_some_treasure();
        }
    }

    /// Gives a room a fight at the dungeon's full difficulty, in place of any that it had.
    pub fn set_full_strength_fight(&mut self, room: RoomNumber, allegiance: Allegiance) {
        let difficulty = self.context.options.difficulty;
        self.get_mut(room).fight = Some((allegiance, difficulty));
    }

    /// Puts the leader's followers in the rooms next to the goal, wherever the party could otherwise
    /// walk up to it without meeting a fight, a lock or a secret door. Guards keep out of a
    /// bystander's room if they can, and hold the rooms that lead to it instead.
    pub fn post_guards_around_goal(
        &mut self,
        dungeon: &Dungeon,
        reachabilities: &[Reachability],
        places: &mut Places,
        rng: &mut StageRng,
    ) {
        let floor_index = places.get(dungeon.goal).floor_index;
        let floor = &dungeon.floors[floor_index];
        let reachability = &reachabilities[floor_index];
        let goal = floor.index_of(dungeon.goal);
        let ways_in = floor.ways_in();
        let is_post = |index: usize| {
            let has_bystander = places.get(floor.rooms[index].number).has_bystander;
            index != goal && (!has_bystander || ways_in.contains(&index))
        };
        let visits = reachability
            .without_secrets_or_locks
            .walk_round(&[goal], is_post);
        let mut posts: Vec<usize> = visits.iter().map(|visit| visit.room).collect();
        posts.retain(|&index| is_post(index));
        // Guards near the entrance may leave no need for any further in.
        posts.sort_unstable();

        for index in posts {
            let place = places.get_mut(floor.rooms[index].number);
            if !place.is_safe && self.is_undefended(floor, reachability, index) {
                place.load += SMALL_LOAD;
                self.add_fight(place.number, Allegiance::Leaders, rng);
            }
        }
    }

    /// Returns whether a party could walk into one of a floor's rooms, from some way in, without
    /// meeting any fight, lock or secret door on the way or in the room itself.
    fn is_undefended(&self, floor: &Floor, reachability: &Reachability, room_index: usize) -> bool {
        let has_fight = |index: usize| self.has_fight(floor.rooms[index].number);
        if has_fight(room_index) {
            return false;
        }
        let reached = reachability
            .without_secrets_or_locks
            .walk_round(&floor.ways_in(), has_fight);
        reached.iter().any(|visit| visit.room == room_index)
    }

    /// Rolls how many of a floor's rooms should have fights, and adds fights to make up that
    /// number. Most are the leader's followers, and the rest are strays such as vermin.
    pub fn deal_fights(&mut self, floor_index: usize, places: &mut Places, rng: &mut StageRng) {
        let fights_so_far = places
            .0
            .iter()
            .filter(|place| place.floor_index == floor_index && self.has_fight(place.number))
            .count();
        let mut share = if self.is_ruin() {
            PERCENT_OF_RUIN_WITH_FIGHTS
        } else {
            PERCENT_OF_ROOMS_WITH_FIGHTS
        };
        if self.context.options.wishes.data_only {
            let extra = EXTRA_PERCENT_OF_DELVE_WITH_FIGHTS;
            share = share.start() + extra..=share.end() + extra;
        }
        let quota = self.roll_room_quota(share, rng);
        // Other sides' camps may have used up the quota, but the leader needs followers too.
        let is_leaders = |place: &&Place| {
            place.floor_index == floor_index
                && self.allegiance_in(place.number) == Some(Allegiance::Leaders)
        };
        let mut leaders_fights = places.0.iter().filter(is_leaders).count();
        let fewest_for_leader = usize::from(self.context.options.rooms) / ROOMS_PER_LEADERS_FIGHT;
        let quota = quota.max(fights_so_far + fewest_for_leader.saturating_sub(leaders_fights));
        for _ in fights_so_far..quota {
            let is_vacant = |place: &Place| {
                let is_empty = !place.has_bystander
                    && !self.has_fight(place.number)
                    && !self.has_trap(place.number);
                place.floor_index == floor_index && !place.is_safe && is_empty
            };
            let is_lair = |place: &Place| is_vacant(place) && suits_strays(place);
            let is_leader_short = leaders_fights < fewest_for_leader;
            if rng.percent(PERCENT_OF_FIGHTS_WITH_STRAYS)
                && !is_leader_short
                && let Some(room) = places.take_any(rng, SMALL_LOAD, is_lair)
            {
                self.add_fight(room, Allegiance::Strays, rng);
            } else if let Some(room) = places.take_among(rng, SMALL_LOAD, is_vacant, fight_weight) {
                self.add_fight(room, Allegiance::Leaders, rng);
                leaders_fights += 1;
            }
        }
    }

    /// Gives traps to some of a floor's rooms that have no fight, favouring those worth guarding.
    pub fn deal_traps(&mut self, floor_index: usize, places: &mut Places, rng: &mut StageRng) {
        let share = if self.is_ruin() {
            PERCENT_OF_RUIN_WITH_TRAPS
        } else {
            PERCENT_OF_ROOMS_WITH_TRAPS
        };
        for _ in 0..self.roll_room_quota(share, rng) {
            let is_eligible = |place: &Place| {
                place.floor_index == floor_index
                    && self.can_take_trap_or_oddity(place)
                    && !self.has_fight(place.number)
                    && !place.is_on_round
            };
            if let Some(room) = places.take_among(rng, SMALL_LOAD, is_eligible, trap_weight) {
                self.add_trap(room, rng);
            }
        }
    }

    /// Gives an oddity, which is a curious thing to investigate, to some of a floor's rooms.
    pub fn deal_oddities(&mut self, floor_index: usize, places: &mut Places, rng: &mut StageRng) {
        // An oddity's rules are words alone, which only a GM can play.
        if self.context.options.wishes.data_only {
            return;
        }
        for _ in 0..self.roll_room_quota(PERCENT_OF_ROOMS_WITH_ODDITIES, rng) {
            let chosen = places.take_any(rng, MEDIUM_LOAD, |place| {
                place.floor_index == floor_index
                    && !place.is_set_piece
                    && self.can_take_trap_or_oddity(place)
            });
            if let Some(room) = chosen {
                self.get_mut(room).oddity = true;
            }
        }
    }

    /// Returns whether a room has neither a trap nor an oddity yet, and may be given one.
    fn can_take_trap_or_oddity(&self, place: &Place) -> bool {
        let role = self.get(place.number);
        place.load < FULL && !place.is_safe && role.traps.is_empty() && !role.oddity
    }

    /// Gives each of a story's `traces`, which are read-aloud hints of what is going on, to a
    /// different room before the leader's. A trace is dropped if all such rooms are full.
    pub fn deal_traces(&mut self, traces: &'a [String], places: &mut Places, rng: &mut StageRng) {
        for trace in traces {
            let chosen = places.take_any(rng, SMALL_LOAD, |place| {
                let has_trace = self.get(place.number).trace.is_some();
                place.is_before_leader && place.load < FULL && !has_trace
            });
            if let Some(room) = chosen {
                self.get_mut(room).trace = Some(trace);
            }
        }
    }

    /// Rolls a percentage from `percent_range`, and returns that share of one floor's rooms. The
    /// share is rounded up or down at random, so that small floors get the right number on average.
    fn roll_room_quota(&self, percent_range: RangeInclusive<i32>, rng: &mut StageRng) -> usize {
        let rooms_on_floor = usize::from(self.context.options.rooms);
        let percent = rng.roll(percent_range) as usize;
        let rounding = rng.index(100);
        (rooms_on_floor * percent + rounding) / 100
    }

    /// Returns each room's number and role, in the order in which to stock them: from the last room
    /// to the first, but with all oddities at the end.
    ///
    /// An oddity's text may point to what another room holds, so that room has to be stocked first.
    pub fn in_stocking_order(self) -> Vec<(RoomNumber, Role<'a>)> {
        let mut numbered: Vec<(RoomNumber, Role)> = (1..).zip(self.all).collect();
        numbered.sort_by_key(|(number, role)| (role.oddity, Reverse(*number)));
        numbered
    }
}

/// Returns whether stray creatures, such as vermin, would be left alone in a room: it is an empty
/// dead end that the dungeon's owners do not care about.
fn suits_strays(place: &Place) -> bool {
    place.is_dead_end && !place.is_worth_guarding && place.load == 0
}

/// Returns a room's weight in the draw for a fight with the leader's followers. It favours large
/// rooms and guard posts, away from the rival's side, and is zero if the room is too small.
fn fight_weight(place: &Place) -> u32 {
    let mut effective_area = place.area;
    if place.is_guard_post {
        effective_area *= WEIGHT_OF_GUARD_POST;
    }
    effective_area / AREA_FOR_FIGHT * place.weight_for_leaders_side()
}

/// Returns a room's weight in the draw for a trap, which favours rooms that are worth guarding.
fn trap_weight(place: &Place) -> u32 {
    if place.is_worth_guarding {
        WEIGHT_OF_VALUABLE_ROOM
    } else {
        1
    }
}

/// Picks at random where a room's traps are mounted: usually in the floor or in the walls.
///
/// One time in five it is on a piece of furniture instead, or in both floor and walls if the layout
/// lays its traps in whole patterns.
pub fn trap_mounts(layout: Layout, rng: &mut StageRng) -> Vec<Mount> {
    let in_floor: &[Mount] = &[Mount::Floor];
    let in_walls: &[Mount] = &[Mount::Wall];
    let unusual: &[Mount] = if layout.traits().is_layered {
        &[Mount::Floor, Mount::Wall]
    } else {
        &[Mount::Object]
    };
    let choices = [in_floor, in_floor, in_walls, in_walls, unusual];
    rng.pick(&choices).to_vec()
}
