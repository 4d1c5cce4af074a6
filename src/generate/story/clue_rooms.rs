//! Decides which room each clue of a story is in.

use super::casting::{AREA_FOR_STORY, Casting};
use super::places::{MEDIUM_LOAD, Place, Places, SMALL_LOAD};
use super::roles::{Allegiance, Roles};
use crate::content::{ClueTemplate, FactTemplate, StoryTemplate};
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{ClueKind, Person, RoomNumber};

/// A dungeon needs this many rooms to use all of a story's facts.
const ROOMS_FOR_ALL_FACTS: usize = 9;
const FACTS_IN_SMALL_DUNGEON: usize = 2;
/// A room that is not cramped is this many times more likely to hold a written or visible clue.
const WEIGHT_OF_SPACE_FOR_CLUE: u32 = 3;

/// Chooses rooms for a story's clues. Returns, for each fact that the dungeon is large enough to
/// use, the room of each of its clues.
pub fn choose(
    template: &StoryTemplate,
    casting: &Casting,
    places: &mut Places,
    roles: &mut Roles,
    rng: &mut StageRng,
) -> Vec<Vec<RoomNumber>> {
    let fact_count = if places.0.len() >= ROOMS_FOR_ALL_FACTS {
        template.facts.len()
    } else {
        FACTS_IN_SMALL_DUNGEON
    };
    let mut rooms_by_fact = Vec::new();
    for fact in template.facts.iter().take(fact_count) {
        rooms_by_fact.push(choose_rooms_for_fact(fact, casting, places, roles, rng));
    }
    rooms_by_fact
}

/// Returns a room for each clue to one fact. The rooms differ from each other, so that a party has
/// several chances to learn the fact. A clue for which no room is left goes in the leader's.
fn choose_rooms_for_fact(
    fact: &FactTemplate,
    casting: &Casting,
    places: &mut Places,
    roles: &mut Roles,
    rng: &mut StageRng,
) -> Vec<RoomNumber> {
    let mut rooms: Vec<Option<RoomNumber>> = fact
        .clues
        .iter()
        .map(|clue| room_of_teller(clue, casting))
        .collect();
    // An overheard clue has the fewest rooms to choose from, so it chooses first.
    for kind in [ClueKind::Overheard, ClueKind::Written, ClueKind::Seen] {
        for (index, clue) in fact.clues.iter().enumerate() {
            if clue.medium != kind {
                continue;
            }
            let used: Vec<RoomNumber> = rooms.iter().flatten().copied().collect();
            // If possible, a clue also stays out of any room that it points the party to.
            let mut used_or_mentioned = rooms_mentioned_in(clue, casting);
            used_or_mentioned.extend(&used);
            rooms[index] = choose_room_for_clue(kind, &used_or_mentioned, places, roles, rng)
                .or_else(|| choose_room_for_clue(kind, &used, places, roles, rng));
        }
    }
    let leaders_room = casting.rooms[Person::LEADER];
    let rooms = rooms.into_iter();
    rooms.map(|room| room.unwrap_or(leaders_room)).collect()
}

/// Returns the room of the person who tells a clue, or `None` if it is not one that a person tells.
fn room_of_teller(clue: &ClueTemplate, casting: &Casting) -> Option<RoomNumber> {
    let teller = clue.by.as_deref()?;
    casting.rooms.get(teller).copied()
}

/// Returns the rooms that a clue's text names through placeholders such as `{tool.room}`.
fn rooms_mentioned_in(clue: &ClueTemplate, casting: &Casting) -> Vec<RoomNumber> {
    let mut rooms = Vec::new();
    for (id, &room) in &casting.rooms {
        let placeholder = format!("{{{id}.room}}");
        if clue.text.contains(&placeholder) {
            rooms.push(room);
        }
    }
    rooms
}

/// Chooses a room that suits a clue of this kind, and is not one of the `excluded` rooms.
fn choose_room_for_clue(
    kind: ClueKind,
    excluded: &[RoomNumber],
    places: &mut Places,
    roles: &mut Roles,
    rng: &mut StageRng,
) -> Option<RoomNumber> {
    if kind == ClueKind::Overheard {
        choose_room_for_overheard_clue(excluded, places, roles, rng)
    } else {
        choose_room_for_physical_clue(excluded, places, rng)
    }
}

/// Chooses a room for a clue that is read or seen. The room comes before the leader's if possible,
/// and is never behind a secret door.
fn choose_room_for_physical_clue(
    excluded: &[RoomNumber],
    places: &mut Places,
    rng: &mut StageRng,
) -> Option<RoomNumber> {
    let is_ideal = |place: &Place| place.is_before_leader && !excluded.contains(&place.number);
    let is_possible = |place: &Place| place.is_plain && !excluded.contains(&place.number);
    let ideal_room = places.take_among(rng, SMALL_LOAD, is_ideal, |place| {
        if place.area >= AREA_FOR_STORY {
            WEIGHT_OF_SPACE_FOR_CLUE
        } else {
            1
        }
    });
    ideal_room.or_else(|| places.take_any(rng, SMALL_LOAD, is_possible))
}

/// Chooses a room in which the leader's followers can be overheard giving a clue away. If they hold
/// no suitable room yet, some are added to a room that has no fight.
fn choose_room_for_overheard_clue(
    excluded: &[RoomNumber],
    places: &mut Places,
    roles: &mut Roles,
    rng: &mut StageRng,
) -> Option<RoomNumber> {
    let is_suitable = |place: &Place| {
        !excluded.contains(&place.number)
            && place.is_before_leader
            && !place.is_safe
            && place.area >= AREA_FOR_STORY
    };
    let occupied_room = places.take_any(rng, SMALL_LOAD, |place| {
        is_suitable(place) && roles.allegiance_in(place.number) == Some(Allegiance::Leaders)
    });
    if occupied_room.is_some() {
        return occupied_room;
    }

    let is_vacant = |place: &Place| is_suitable(place) && !roles.has_fight(place.number);
    let room = places.take_among(rng, MEDIUM_LOAD, is_vacant, Place::weight_for_leaders_side)?;
    roles.add_fight(room, Allegiance::Leaders, rng);
    Some(room)
}
