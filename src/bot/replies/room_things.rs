//! The things in a room as its card's menu lists them: each once, with what can be done with it now.

use itertools::Itertools;

use super::story_offers::{story_entries, story_offers_for};
use crate::bot::action::{CardChoice, Record};
use crate::model::dungeon::{Dungeon, Exit, Feature, Room, Way, square_name};
use crate::model::run::{self, DoorOrTrap, Mark, Part, Run, Secret};
use crate::play::Saved;
use crate::util::grouping::number_repeats;

/// Something that a GM can do from a card, and what its control says.
#[derive(Clone)]
pub struct Offer {
    pub label: String,
    pub choice: CardChoice,
}

impl Offer {
    pub fn new(label: &str, choice: CardChoice) -> Self {
        Self {
            label: label.to_owned(),
            choice,
        }
    }

    pub fn to_record(label: &str, record: Record) -> Self {
        Self::new(label, CardChoice::Record(record))
    }

    fn to_show(label: &str, part: &Part) -> Self {
        Self::new(label, CardChoice::Show(part.token.clone()))
    }
}

/// One thing in or leading from a room, such as its treasure, a trap or a locked door.
pub struct RoomThing {
    /// What tells it from the room's other things in a control's id.
    pub key: String,
    pub name: String,
    pub offers: Vec<Offer>,
}

impl RoomThing {
    /// Returns the thing's one entry in the menu. If only one thing can be done with it, the entry
    /// does that. Otherwise it ends in "…", and asks which.
    pub fn as_one_offer(&self) -> Offer {
        let name = &self.name;
        if let [only] = self.offers.as_slice() {
            return Offer::new(&format!("{name} · {}", only.label), only.choice.clone());
        }
        Offer::new(&format!("{name}…"), CardChoice::Ask(self.key.clone()))
    }
}

/// Returns each thing of a room with which something can be done now. `room` must still hold its dead
/// and the treasure that was taken.
pub fn things_in(saved: &Saved, room: &Room) -> Vec<RoomThing> {
    let Saved { dungeon, run, .. } = saved;
    let mut parts = run::parts(dungeon, room.number);
    let mut obstacles = Vec::new();
    for obstacle in run::doors_and_traps(dungeon, room) {
        let own_parts: Vec<Part> = parts
            .extract_if(.., |part| is_part_of(part, &obstacle))
            .collect();
        obstacles.push(door_or_trap(obstacle, &own_parts, room, run));
    }

    let (handouts, ways): (Vec<Part>, Vec<Part>) = parts.into_iter().partition(Part::is_handout);
    let mut things = Vec::new();
    for part in &handouts {
        let mut thing = other_thing(part, room, run);
        thing
            .offers
            .extend(story_offers_for(saved, room.number, part.secrets[0]));
        things.push(thing);
    }
    things.extend(story_entries(saved, room.number));
    things.extend(puzzle(room));
    things.extend(obstacles);
    things.extend(ways.iter().map(|part| way_out(part, dungeon, room, run)));
    number_repeats(things.iter_mut().map(|thing| &mut thing.name));
    things.retain(|thing| !thing.offers.is_empty());
    things
}

/// Returns the room's puzzle, if it has one, with the offer to roll what a wrong answer does.
fn puzzle(room: &Room) -> Option<RoomThing> {
    let trap = room.oddity.as_ref()?.as_trap()?;
    let offer = Offer::new(
        "wrong answer: spring it, and roll",
        CardChoice::Spring(trap.id),
    );
    Some(RoomThing {
        key: "puzzle".to_owned(),
        name: trap.name,
        offers: vec![offer],
    })
}

/// Returns a secret door or a passage with the offer to show it. A passage has none if it is on the
/// players' map already, or if the door to it is shut fast.
fn way_out(part: &Part, dungeon: &Dungeon, room: &Room, run: &Run) -> RoomThing {
    let label = match part.secrets[0] {
        Secret::Passage(id) | Secret::Arm(id, _) => {
            let exits = dungeon.exits(room.number);
            let mut exits = exits.iter();
            let exit = exits
                .find(|exit| matches!(exit.way, Way::Passage { passage, .. } if passage.id == id));
            match exit.and_then(Exit::door) {
                _ if is_walked(part, dungeon, room, run) => None,
                Some(door) if run::is_shut_door(&Feature::Door(door), run) => None,
                Some(_) => Some("open the door and look, but stay here"),
                None => Some("look along it, but stay here"),
            }
        }
        _ => Some("found: show the players"),
    };
    let label = label.filter(|_| can_show(part, room, run));
    RoomThing {
        key: part.token.clone(),
        name: part.label.clone(),
        offers: Vec::from_iter(label.map(|label| Offer::to_show(label, part))),
    }
}

/// Returns whether a part is this trap, its telltale sign, or the lock of this door.
fn is_part_of(part: &Part, obstacle: &DoorOrTrap) -> bool {
    match part.secrets[0] {
        Secret::Trap(id) | Secret::Tell(id) | Secret::Lock(id) => obstacle.ids.contains(&id),
        _ => false,
    }
}

/// Returns whether a part is a passage that is on the players' map already, because they have seen the
/// rooms at its ends.
fn is_walked(part: &Part, dungeon: &Dungeon, room: &Room, run: &Run) -> bool {
    match part.secrets[0] {
        Secret::Arm(_, to) => run.has_seen(to),
        Secret::Passage(id) => {
            let mut passages = dungeon.floor_containing(room).passages_of(room.number);
            passages.any(|one| one.id == id && one.rooms.iter().all(|&end| run.has_seen(end)))
        }
        _ => false,
    }
}

/// Returns whether the players can be shown a part of a room now, and have not been yet.
fn can_show(part: &Part, room: &Room, run: &Run) -> bool {
    run.has_seen(room.number) && !part.is_shown(run) && !part.is_out_of_reach(run)
}

/// Returns a door or a trap with its offers: to show each of its `parts`, and to mark it as open or
/// sprung, or take that back.
fn door_or_trap(obstacle: DoorOrTrap, parts: &[Part], room: &Room, run: &Run) -> RoomThing {
    let first_id = obstacle.ids[0];
    let is_spent = run.has_spent(first_id);
    let mut offers = Vec::new();
    for part in parts.iter().filter(|part| can_show(part, room, run)) {
        let label = match part.secrets[0] {
            // A door that is open, or a trap that has gone off, needs no warning.
            Secret::Lock(_) | Secret::Tell(_) if is_spent => continue,
            Secret::Lock(_) => "say that it is locked".to_owned(),
            Secret::Tell(_) => "show its sign to whoever looks: no check".to_owned(),
            secret => {
                let mut traps = room.traps.iter();
                match traps.find(|trap| secret == Secret::Trap(trap.id)) {
                    Some(trap) => {
                        format!("found: show it at {}", square_name(room.bounds(), trap.at))
                    }
                    None => "found: show it".to_owned(),
                }
            }
        };
        offers.push(Offer::to_show(&label, part));
    }
    if obstacle.is_trap && !is_spent {
        offers.push(Offer::new(
            "spring it, and roll",
            CardChoice::Spring(first_id),
        ));
    }
    let label = match (obstacle.is_trap, is_spent) {
        (true, false) => "disarm it",
        (true, true) => "set it again",
        (false, false) => "open it",
        (false, true) => "shut it again",
    };
    offers.push(Offer::to_record(label, Record::Tally(first_id, !is_spent)));
    RoomThing {
        key: format!("id.{}", first_id.number()),
        name: obstacle.label,
        // A row of traps of one kind needs only one offer to show their sign.
        offers: offers
            .into_iter()
            .unique_by(|offer| offer.label.clone())
            .collect(),
    }
}

/// Returns any other part of a room with its offers: to show it, and for the creatures or the
/// treasure, to mark them as killed, spared or taken.
fn other_thing(part: &Part, room: &Room, run: &Run) -> RoomThing {
    let mut offers = Vec::new();
    if can_show(part, room, run) {
        let label = match part.secrets[0] {
            Secret::Person(_) => "tell the players the name",
            Secret::Workings(_) => "tell what it would do",
            Secret::Loot(_) if has_loot_left(part, room, run) => "give it to the players",
            _ => "show the players",
        };
        offers.push(Offer::to_show(label, part));
    }
    match part.secrets[0] {
        // The dead are no news.
        Secret::Creature(_) if run.has_cleared(room) => offers.clear(),
        Secret::Creature(_) => {
            offers.push(Offer::to_record(
                "mark as killed",
                Record::Mark(Mark::Cleared),
            ));
            offers.push(Offer::to_record(
                "talked past, or spared",
                Record::Mark(Mark::Spared),
            ));
        }
        // Showing comes first, as the players could not tell what they had taken.
        Secret::Loot(_) if part.is_shown(run) && has_loot_left(part, room, run) => {
            offers.push(Offer::to_record(
                "mark as taken",
                Record::Mark(Mark::Looted),
            ));
        }
        _ => {}
    }
    RoomThing {
        key: part.token.clone(),
        name: part.label.clone(),
        offers,
    }
}

/// Returns whether a part has treasure that is still to be taken. A handout is only ever shown.
fn has_loot_left(part: &Part, room: &Room, run: &Run) -> bool {
    room.treasure.iter().any(|treasure| {
        let is_in_part = part.secrets.contains(&Secret::Loot(treasure.id));
        is_in_part && !treasure.is_handout() && !run.has_spent(treasure.id)
    })
}
