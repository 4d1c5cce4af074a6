//! Decides which room each person, thing and clue of a story is in.

use std::collections::BTreeMap;

use super::places::{Place, Places};
use super::roles::{Allegiance, Roles};
use crate::content::{ClueTemplate, Kept, StoryTemplate};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::doors::Reachability;
use crate::model::dungeon::{ClueKind, Dungeon, Person, RoomNumber};

/// The third fact needs so many rooms.
const ROOMS_FOR_ALL_FACTS: usize = 9;
/// The rival's side holds one more room for each so many on its floor.
const ROOMS_PER_OUTPOST: usize = 11;
/// Beyond the first so many rooms, each so many more have a lieutenant.
const ROOMS_PER_LIEUTENANT: usize = 12;
const MOST_LIEUTENANTS: usize = 9;
/// Somebody with followers wants a room of so many squares.
const HALL: u32 = 26;
/// Nothing of the story's goes in a smaller room if that can be helped.
const CLOSET: u32 = 14;
const PULL_OF_HIDING_PLACE: u32 = 5;
const PULL_OF_SPACE: u32 = 30;
/// Remoteness counts in steps of so many points.
const DEPTH_STEP: u32 = 25;

pub struct Casting {
    /// By the id of a person or a thing.
    pub rooms: BTreeMap<&'static str, RoomNumber>,
    pub lieutenants: Vec<RoomNumber>,
    /// For each fact that is kept, the room of each of its clues.
    pub clues: Vec<Vec<RoomNumber>>,
}

/// Only the crowding of a tiny dungeon overcomes it.
fn if_roomy(place: &Place, least: u32) -> u32 {
    if place.area >= least {
        PULL_OF_SPACE
    } else {
        1
    }
}

fn depth_worth(place: &Place) -> u32 {
    (1 + place.remoteness / DEPTH_STEP).pow(3)
}

fn neighbours<'a>(
    dungeon: &'a Dungeon,
    reachabilities: &'a [Reachability],
    room: RoomNumber,
) -> impl Iterator<Item = RoomNumber> + 'a {
    let index = dungeon.locate(room).map_or(0, |(index, _)| index);
    let floor = &dungeon.floors[index];
    reachabilities[index]
        .plain
        .next_to(floor.index_of(room))
        .iter()
        .map(|&next| floor.rooms[next].number)
}

impl Casting {
    pub fn new(
        context: GeneratorContext,
        story_template: &StoryTemplate,
        dungeon: &Dungeon,
        reachabilities: &[Reachability],
        places: &mut Places,
        roles: &mut Roles,
        rng: &mut StageRng,
    ) -> Self {
        let is_secluded =
            |place: &Place| place.is_dead_end || place.is_guarded || place.is_shut_away;
        let hiding = |place: &Place| {
            if_roomy(place, CLOSET)
                * if is_secluded(place) {
                    PULL_OF_HIDING_PLACE
                } else {
                    1
                }
        };
        let prize = match context.content.plots[&story_template.plot].kept {
            Kept::Goal => None,
            Kept::Deep => {
                let is_free = |place: &Place| place.is_plain && !place.is_goal && place.number > 1;
                let worth =
                    |place: &Place| u32::from(is_free(place)) * hiding(place) * depth_worth(place);
                let deep = places.take(rng, 2, |place| {
                    u32::from(!place.is_at_threshold && place.area >= CLOSET) * worth(place)
                });
                deep.or_else(|| places.take(rng, 2, worth))
            }
        };
        // The rival's side keeps its distance from what it wants, and from the leader.
        let contested: Vec<RoomNumber> = prize
            .into_iter()
            .chain([dungeon.goal])
            .flat_map(|room| neighbours(dungeon, reachabilities, room).chain([room]))
            .collect();
        let is_camp = |place: &Place| {
            place.is_early
                && place.number > 1
                && !place.is_safe
                && !place.is_shut_away
                && !contested.contains(&place.number)
        };
        let rival = places.take(rng, 3, |place| {
            u32::from(is_camp(place)) * if_roomy(place, HALL)
        });
        let rival = rival.or_else(|| {
            places.take(rng, 3, |place| {
                u32::from(place.is_plain && !place.is_goal && !place.is_safe)
                    * if_roomy(place, HALL)
            })
        });
        let rival = rival.unwrap_or(1);
        let witness = places.take(rng, 3, |place| {
            u32::from(place.is_early && place.number != rival)
                * if_roomy(place, CLOSET)
                * (1 + place.remoteness.min(1))
        });
        let tool = places.take(rng, 1, |place| {
            u32::from(place.is_early) * hiding(place) * (1 + place.remoteness / DEPTH_STEP)
        });
        let rooms = [
            (Person::RIVAL, Some(rival)),
            ("witness", witness),
            ("prize", prize),
            ("tool", tool),
            (Person::LEADER, None),
        ];
        let rooms = rooms
            .into_iter()
            .map(|(id, room)| (id, room.unwrap_or(dungeon.goal)))
            .collect();

        if !places.get(rival).is_safe {
            roles.man(rival, Allegiance::Rivals, rng);
            roles.of(rival).fight = Some((Allegiance::Rivals, context.options.difficulty));
        }
        let floor = places.get(rival).floor;
        let (plan, first) = (
            &dungeon.floors[floor],
            dungeon.floors[floor].rooms[0].number,
        );
        let near = reachabilities[floor]
            .plain
            .walk(plan.index_of(rival))
            .into_iter()
            .map(|(room, _)| first + room as RoomNumber);
        let free: Vec<RoomNumber> = near
            .filter(|&room| {
                is_camp(places.get(room))
                    && places.get(room).load == 0
                    && places.get(room).area >= CLOSET
            })
            .collect();
        for room in free.into_iter().take(plan.rooms.len() / ROOMS_PER_OUTPOST) {
            places.get(room).load += 1;
            roles.man(room, Allegiance::Rivals, rng);
        }
        let camps = places
            .0
            .iter()
            .filter(|place| roles.band_in(place) == Some(Allegiance::Rivals));
        for room in
            Vec::from_iter(camps.flat_map(|camp| neighbours(dungeon, reachabilities, camp.number)))
        {
            places.get(room).faces_rivals = true;
        }
        Self {
            rooms,
            lieutenants: lieutenants(context, places, roles, rng),
            clues: Vec::new(),
        }
    }

    /// Each fact's clues go in different rooms, and before the leader wherever there are rooms enough.
    pub fn scatter_clues(
        &mut self,
        story_template: &StoryTemplate,
        places: &mut Places,
        roles: &mut Roles,
        rng: &mut StageRng,
    ) {
        let kept = if places.0.len() >= ROOMS_FOR_ALL_FACTS {
            story_template.facts.len()
        } else {
            2
        };
        for fact in story_template.facts.iter().take(kept) {
            let teller = |clue: &ClueTemplate| {
                clue.by
                    .as_deref()
                    .and_then(|id| self.rooms.get(id))
                    .copied()
            };
            let mut rooms: Vec<Option<RoomNumber>> = fact.clues.iter().map(teller).collect();
            // What is overheard has least choice of rooms, so it chooses first.
            for medium in [ClueKind::Overheard, ClueKind::Written, ClueKind::Seen] {
                for (index, clue) in fact
                    .clues
                    .iter()
                    .enumerate()
                    .filter(|(_, clue)| clue.medium == medium)
                {
                    // Nor does a clue lie in the room that it points to.
                    let named = self
                        .rooms
                        .iter()
                        .filter(|(id, _)| clue.text.contains(&format!("{{{id}.room}}")))
                        .map(|(_, &room)| Some(room));
                    let shunned: Vec<Option<RoomNumber>> =
                        rooms.iter().copied().chain(named).collect();
                    rooms[index] = place_clue(medium, &shunned, places, roles, rng)
                        .or_else(|| place_clue(medium, &rooms, places, roles, rng));
                }
            }
            self.clues.push(
                rooms
                    .into_iter()
                    .map(|room| room.unwrap_or(self.rooms[Person::LEADER]))
                    .collect(),
            );
        }
    }
}

fn place_clue(
    medium: ClueKind,
    others: &[Option<RoomNumber>],
    places: &mut Places,
    roles: &mut Roles,
    rng: &mut StageRng,
) -> Option<RoomNumber> {
    let is_new = |place: &Place| !others.contains(&Some(place.number));
    if medium != ClueKind::Overheard {
        let early = places.take(rng, 1, |place| {
            u32::from(is_new(place) && place.is_early) * if_roomy(place, CLOSET).min(3)
        });
        return early
            .or_else(|| places.take(rng, 1, |place| u32::from(is_new(place) && place.is_plain)));
    }
    let is_open =
        |place: &Place| is_new(place) && place.is_early && !place.is_safe && place.area >= CLOSET;
    let manned = places.take(rng, 1, |place| {
        u32::from(is_open(place) && roles.band_in(place) == Some(Allegiance::Leaders))
    });
    manned.or_else(|| {
        let room = places.take(rng, 2, |place| {
            u32::from(is_open(place) && roles.band_in(place).is_none()) * place.peace()
        })?;
        roles.man(room, Allegiance::Leaders, rng);
        Some(room)
    })
}

/// One for each stretch of a large dungeon.
fn lieutenants(
    context: GeneratorContext,
    places: &mut Places,
    roles: &mut Roles,
    rng: &mut StageRng,
) -> Vec<RoomNumber> {
    let rooms = places.0.len();
    let count = (rooms / ROOMS_PER_LIEUTENANT)
        .saturating_sub(1)
        .max(usize::from(context.options.floors) - 1)
        .min(MOST_LIEUTENANTS);
    let mut held = Vec::new();
    for stretch in 0..count {
        let is_within = |place: &Place| usize::from(place.number - 1) * count / rooms == stretch;
        let is_free = |place: &Place| {
            place.is_plain && !place.is_safe && place.load == 0 && place.area >= HALL
        };
        if let Some(room) = places.take(rng, 3, |place| {
            u32::from(is_within(place) && is_free(place))
        }) {
            roles.of(room).fight = Some((Allegiance::Leaders, context.options.difficulty));
            held.push(room);
        }
    }
    held
}
