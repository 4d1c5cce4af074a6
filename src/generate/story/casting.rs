//! Decides which room each person and thing of a story is in.

use std::collections::BTreeMap;

use super::places::{LARGE_LOAD, MEDIUM_LOAD, Place, Places, SMALL_LOAD};
use super::roles::{Allegiance, Roles};
use crate::content::{PrizePlace, StoryTemplate};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::doors::Reachability;
use crate::model::dungeon::{Dungeon, Person, RoomNumber};

/// The number of the room by which the party enters the dungeon.
const ENTRANCE: RoomNumber = 1;
/// The rival's side holds one extra room for every this many rooms on its floor.
const ROOMS_PER_OUTPOST: usize = 11;
/// A dungeon has a lieutenant for every this many rooms, less one for the leader.
const ROOMS_PER_LIEUTENANT: usize = 12;
const MOST_LIEUTENANTS: usize = 9;
/// The fewest squares in a room that suits a person with followers.
const AREA_FOR_FOLLOWERS: u32 = 26;
/// The fewest squares in a room that suits any other part of the story.
pub const AREA_FOR_STORY: u32 = 14;
/// A room that is large enough is this many times more likely to be chosen than one that is not.
const WEIGHT_OF_ENOUGH_SPACE: u32 = 30;
/// A room that is out of the way is this many times more likely to have something hidden in it.
const WEIGHT_OF_SECLUSION: u32 = 5;
/// A room counts as one level deeper for every this many points of remoteness.
const REMOTENESS_PER_LEVEL: u32 = 25;

/// The rooms in which the parts of a story are found.
pub struct Casting {
    /// The room of each person and thing, by its id in the story.
    pub rooms: BTreeMap<&'static str, RoomNumber>,
    /// The room of each of the leader's lieutenants.
    pub lieutenants: Vec<RoomNumber>,
    /// For each fact that the dungeon uses, the room of each of its clues.
    pub clues: Vec<Vec<RoomNumber>>,
}

impl Casting {
    /// Chooses rooms for a story's people and things, and gives fights to the rooms of the rival's
    /// side and of the lieutenants. The clues are left empty, to be placed after all other fights.
    pub fn new(
        context: GeneratorContext,
        template: &StoryTemplate,
        dungeon: &Dungeon,
        reachabilities: &[Reachability],
        places: &mut Places,
        roles: &mut Roles,
        rng: &mut StageRng,
    ) -> Self {
        // The leader is in the goal room, and so is anything for which no other room is found.
        let goal = dungeon.goal;
        let prize = match context.content.plots[&template.plot].kept {
            PrizePlace::Goal => goal,
            PrizePlace::Deep => choose_prize_room(places, rng).unwrap_or(goal),
        };

        // The rival's side keeps its distance from what it wants, and from the leader.
        let mut contested = vec![prize, goal];
        contested.extend(neighbouring_rooms(dungeon, reachabilities, prize));
        contested.extend(neighbouring_rooms(dungeon, reachabilities, goal));
        let rival = choose_rival_room(&contested, places, rng);
        let witness = choose_witness_room(rival, places, rng).unwrap_or(goal);
        let tool = choose_tool_room(places, rng).unwrap_or(goal);

        if !places.get(rival).is_safe {
            roles.add_fight(rival, Allegiance::Rivals, rng);
            // The rival's own fight is always at full strength, whatever grade was just rolled.
            roles.set_full_strength_fight(rival, Allegiance::Rivals);
        }
        for outpost in rival_outposts(dungeon, reachabilities, rival, &contested, places) {
            places.get_mut(outpost).load += SMALL_LOAD;
            roles.add_fight(outpost, Allegiance::Rivals, rng);
        }
        mark_rooms_next_to_rivals(dungeon, reachabilities, roles, places);

        Self {
            rooms: BTreeMap::from([
                (Person::LEADER, goal),
                (Person::RIVAL, rival),
                (Person::PRIZE, prize),
                ("witness", witness),
                ("tool", tool),
            ]),
            lieutenants: post_lieutenants(context, places, roles, rng),
            clues: Vec::new(),
        }
    }
}

/// Chooses a deep, secluded room for the person or thing that the party is sent for. It is small or
/// near the entrance only if there is no other choice.
fn choose_prize_room(places: &mut Places, rng: &mut StageRng) -> Option<RoomNumber> {
    let is_possible = |place: &Place| place.is_plain && !place.is_goal && place.number != ENTRANCE;
    let is_ideal = |place: &Place| {
        is_possible(place) && !place.is_near_entrance && place.area >= AREA_FOR_STORY
    };
    let weight = |place: &Place| hiding_place_weight(place) * depth_level(place).pow(3);
    places
        .take_among(rng, MEDIUM_LOAD, is_ideal, weight)
        .or_else(|| places.take_among(rng, MEDIUM_LOAD, is_possible, weight))
}

/// Chooses a large room for the leader's rival, outside the `contested` rooms if possible. A
/// dungeon too small to have any other room for them puts them at the entrance.
fn choose_rival_room(
    contested: &[RoomNumber],
    places: &mut Places,
    rng: &mut StageRng,
) -> RoomNumber {
    let is_ideal = |place: &Place| suits_rivals(place, contested);
    let is_possible = |place: &Place| place.is_plain && !place.is_goal && !place.is_safe;
    let weight = |place: &Place| space_weight(place, AREA_FOR_FOLLOWERS);
    places
        .take_among(rng, LARGE_LOAD, is_ideal, weight)
        .or_else(|| places.take_among(rng, LARGE_LOAD, is_possible, weight))
        .unwrap_or(ENTRANCE)
}

/// Chooses a room for the story's neutral witness, whom the party can meet before the leader and
/// apart from the rival.
fn choose_witness_room(
    rival_room: RoomNumber,
    places: &mut Places,
    rng: &mut StageRng,
) -> Option<RoomNumber> {
    let is_eligible = |place: &Place| place.is_before_leader && place.number != rival_room;
    places.take_among(rng, LARGE_LOAD, is_eligible, |place| {
        // The very start of the dungeon is half as likely as anywhere else.
        let depth_weight = if place.remoteness == 0 { 1 } else { 2 };
        space_weight(place, AREA_FOR_STORY) * depth_weight
    })
}

/// Chooses a secluded room for the tool that exploits the leader's weakness. The party must be able
/// to find it before they meet the leader.
fn choose_tool_room(places: &mut Places, rng: &mut StageRng) -> Option<RoomNumber> {
    let weight = |place: &Place| hiding_place_weight(place) * depth_level(place);
    places.take_among(rng, SMALL_LOAD, |place| place.is_before_leader, weight)
}

/// Returns the extra rooms that the rival's followers should hold: the nearest empty ones that suit
/// them, and more of them on a larger floor.
fn rival_outposts(
    dungeon: &Dungeon,
    reachabilities: &[Reachability],
    rival_room: RoomNumber,
    contested: &[RoomNumber],
    places: &Places,
) -> Vec<RoomNumber> {
    let floor_index = places.get(rival_room).floor_index;
    let floor = &dungeon.floors[floor_index];
    let without_secret_doors = &reachabilities[floor_index].without_secret_doors;
    let nearest_first = without_secret_doors.walk(floor.index_of(rival_room));

    let mut outposts = Vec::new();
    for visit in nearest_first {
        let place = places.get(floor.rooms[visit.room].number);
        if suits_rivals(place, contested) && place.load == 0 && place.area >= AREA_FOR_STORY {
            outposts.push(place.number);
        }
    }
    outposts.truncate(floor.rooms.len() / ROOMS_PER_OUTPOST);
    outposts
}

/// Returns whether the rival's side would camp in a room: it is past the entrance, before the
/// leader, open to anyone, and not one of the `contested` rooms round the leader and the objective.
fn suits_rivals(place: &Place, contested: &[RoomNumber]) -> bool {
    place.is_before_leader
        && place.number != ENTRANCE
        && !place.is_safe
        && !place.is_locked_or_hidden
        && !contested.contains(&place.number)
}

/// Flags each room next to one that the rival's side holds, so that the leader's side avoids it.
fn mark_rooms_next_to_rivals(
    dungeon: &Dungeon,
    reachabilities: &[Reachability],
    roles: &Roles,
    places: &mut Places,
) {
    for room in dungeon.rooms() {
        if roles.allegiance_in(room.number) == Some(Allegiance::Rivals) {
            for neighbour in neighbouring_rooms(dungeon, reachabilities, room.number) {
                places.get_mut(neighbour).is_next_to_rivals = true;
            }
        }
    }
}

/// Gives the leader's lieutenants a large, empty room and a full-strength fight each, and returns
/// those rooms. Only a dungeon with many rooms or several floors has any.
///
/// To spread them out, the room numbers are cut into equal stretches, with one lieutenant in each.
fn post_lieutenants(
    context: GeneratorContext,
    places: &mut Places,
    roles: &mut Roles,
    rng: &mut StageRng,
) -> Vec<RoomNumber> {
    let room_count = places.0.len();
    let wanted_for_rooms = (room_count / ROOMS_PER_LIEUTENANT).saturating_sub(1);
    let wanted_for_floors = usize::from(context.options.floors) - 1;
    let count = wanted_for_rooms
        .max(wanted_for_floors)
        .min(MOST_LIEUTENANTS);

    let mut rooms = Vec::new();
    for stretch in 0..count {
        let chosen = places.take_any(rng, LARGE_LOAD, |place| {
            let stretch_of_room = usize::from(place.number - 1) * count / room_count;
            stretch_of_room == stretch
                && place.is_plain
                && !place.is_safe
                && place.load == 0
                && place.area >= AREA_FOR_FOLLOWERS
        });
        if let Some(room) = chosen {
            roles.set_full_strength_fight(room, Allegiance::Leaders);
            rooms.push(room);
        }
    }
    rooms
}

/// Returns the rooms that share a passage with `room`, not counting passages behind secret doors.
fn neighbouring_rooms(
    dungeon: &Dungeon,
    reachabilities: &[Reachability],
    room: RoomNumber,
) -> Vec<RoomNumber> {
    let (floor_index, _) = dungeon.locate(room).expect("stories are cast onto rooms");
    let floor = &dungeon.floors[floor_index];
    let without_secret_doors = &reachabilities[floor_index].without_secret_doors;
    let indices = without_secret_doors.next_to(floor.index_of(room)).iter();
    indices.map(|&index| floor.rooms[index].number).collect()
}

/// Returns a weight for a random draw that strongly favours rooms of at least `wanted_area`
/// squares. It is never zero, because a tiny dungeon may have only smaller rooms left.
fn space_weight(place: &Place, wanted_area: u32) -> u32 {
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
