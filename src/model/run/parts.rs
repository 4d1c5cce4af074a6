//! The parts of a room, each of which the GM can reveal by itself.

use itertools::Itertools;

use super::{Event, Run, Secret, handouts};
use crate::model::dungeon::{
    Door, DoorKind, Dungeon, ExitNames, Feature, Mouth, Passage, RoomNumber, Route, Trap, Way,
    square_name,
};
use crate::util::geometry::Square;
use crate::util::grouping::{grouped, number_repeats};
use crate::util::text;

/// How many characters of a trap's name a menu has space for.
const LONGEST_NAME_IN_LABEL: usize = 50;

/// Something in or leading from a room that the GM can pick to reveal, such as a trap or a clue.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// The id that buttons and suggestions carry. It is a kind, and then a floor and a square
    /// (`trap.1.4.5`) or a number (`clue.4`).
    pub token: String,
    /// What the GM's menu calls it: "Secret door in the east wall".
    pub label: String,
    /// What the players are told when it is revealed. Unlike the label it is never numbered, which
    /// would tell them that there are others like it. It is empty for a handout, which the players'
    /// view puts into words.
    pub news: String,
    room: RoomNumber,
    /// What revealing it shows. This is one secret, unless the part is a group or several traps
    /// share a square.
    pub secrets: Vec<Secret>,
    /// The secret door that must be found before this can be.
    behind_door: Option<Secret>,
    /// The passage that the party must have walked to find this, which is revealed with it.
    in_passage: Option<Secret>,
}

impl Part {
    /// Returns a part that can be revealed at any time, and has no news of its own for the players.
    pub(super) fn new(
        room: RoomNumber,
        token: String,
        label: String,
        secrets: Vec<Secret>,
    ) -> Self {
        Self {
            token,
            label,
            news: String::new(),
            room,
            secrets,
            behind_door: None,
            in_passage: None,
        }
    }

    /// Returns whether the part is a passage, or one arm of a junction.
    pub fn is_passage(&self) -> bool {
        matches!(self.secrets[0], Secret::Passage(_) | Secret::Arm(..))
    }

    /// Returns whether the part is told or handed to the players, and is no part of the map's
    /// shape.
    pub fn is_handout(&self) -> bool {
        self.secrets[0].is_handout()
    }

    /// Returns whether the part is all the loot of its room, rather than one paper to be read.
    pub fn is_loot(&self) -> bool {
        self.token == handouts::loot_token(self.room)
    }

    /// Returns whether all of this part has been revealed in a run.
    pub fn is_shown(&self, run: &Run) -> bool {
        self.secrets.iter().all(|&secret| run.shows(secret))
    }

    /// Returns whether the part lies behind a secret door that the party has not found, so that it
    /// cannot be revealed yet.
    pub fn is_out_of_reach(&self, run: &Run) -> bool {
        self.behind_door.is_some_and(|door| !run.shows(door))
    }

    /// Returns the events that reveal this part, and the passage that it is in.
    pub fn reveal_events(&self) -> Vec<Event> {
        let room = self.room;
        let secrets = self.secrets.iter().chain(&self.in_passage);
        secrets
            .map(|&secret| Event::Shown { room, secret })
            .collect()
    }

    /// Returns the events that hide this part again, and the passage that it is in.
    pub fn hide_events(&self) -> Vec<Event> {
        let room = self.room;
        let secrets = self.secrets.iter().chain(&self.in_passage);
        secrets
            .map(|&secret| Event::Hidden { room, secret })
            .collect()
    }
}

/// Returns all that the GM can reveal from the room with this number: its handouts and traps, and
/// the passages out of it with their doors and traps. No two parts have the same token or label.
pub fn parts(dungeon: &Dungeon, number: RoomNumber) -> Vec<Part> {
    let Some((floor_index, room)) = dungeon.locate(number) else {
        return Vec::new();
    };
    let mut list = PartList {
        floor_number: floor_index + 1,
        room: number,
        parts: handouts::handout_parts(dungeon, room),
    };
    for trap in &room.traps {
        let place = format!("at {}", square_name(room.bounds(), trap.at));
        list.add_trap(trap, &place);
    }
    let exits = dungeon.exits(number);
    let names = ExitNames::of(room, &exits);
    for exit in exits {
        let Way::Passage {
            passage,
            mouth,
            routes,
        } = exit.way
        else {
            continue;
        };
        // The parts of a passage that opens off the room twice belong to neither mouth.
        let floor = &dungeon.floors[floor_index];
        let mouths = floor.mouths(room).into_iter();
        let name = match mouths.filter(|(other, _)| other.id == passage.id).count() {
            1 => names.name(mouth.side, mouth.outside[0]),
            _ => mouth.side.to_string(),
        };
        for route in &routes {
            list.add_route(passage, &mouth, route, &name);
        }
    }
    let mut parts = merge_same_tokens(list.parts);
    number_repeats(parts.iter_mut().map(|part| &mut part.label));
    parts
}

/// The parts of one room, while they are being listed.
struct PartList {
    floor_number: usize,
    room: RoomNumber,
    parts: Vec<Part>,
}

/// The secret doors that are met on one route out of a room.
#[derive(Default)]
struct SecretDoorsMet {
    /// The one in the room's own wall, which hides the whole passage.
    in_wall: Option<Secret>,
    /// The farthest one so far, which hides whatever comes next.
    last: Option<Secret>,
}

impl PartList {
    /// Adds a part whose token is made of its `kind` and its square. Returns the part, so that the
    /// caller can fill in the rest.
    fn add(&mut self, kind: &str, at: Square, secret: Secret, label: String) -> &mut Part {
        let token = format!("{kind}.{}.{}.{}", self.floor_number, at.x, at.y);
        self.parts
            .push(Part::new(self.room, token, label, vec![secret]));
        self.parts.last_mut().expect("one was just added")
    }

    /// Adds a part for a trap's telltale sign, if it has one, and a part for the trap itself, which
    /// it returns. `place` says where the trap is: "at C4".
    fn add_trap(&mut self, trap: &Trap, place: &str) -> &mut Part {
        if !trap.tell.is_empty() {
            let label = format!("Telltale sign, {place}");
            self.add("tell", trap.at, Secret::Tell(trap.id), label);
        }
        let name = text::excerpt(&trap.name, LONGEST_NAME_IN_LABEL);
        let label = format!("Trap: {name} {place}");
        let part = self.add("trap", trap.at, Secret::Trap(trap.id), label);
        part.news = format!("A trap: {name} {place}. {}", trap.tell)
            .trim_end()
            .to_owned();
        part
    }

    /// Adds a part for a secret door, and returns it. `place` says where the door is: "in the east
    /// wall".
    fn add_secret_door(&mut self, door: &Door, place: &str) -> &mut Part {
        let label = format!("Secret door {place}");
        let part = self.add("door", door.at, Secret::Door(door.id), label);
        part.news = format!("A secret door {place}.");
        part
    }

    /// Adds the parts for one route out of the room: the locks, secret doors and traps on the way,
    /// and then the passage itself, or in a junction the arm that the route follows. `exit` is
    /// what the GM's card calls this way out.
    fn add_route(&mut self, passage: &Passage, mouth: &Mouth, route: &Route, exit: &str) {
        let side = mouth.side;
        let news = format!("The way {side}.");
        if passage.is_junction() {
            let arm = Secret::Arm(passage.id, route.to);
            let doors = self.add_features(mouth, route, arm, exit);
            let label = format!("Passage, {exit}, as far as room {}", route.to);
            let part = self.add("arm", route.end, arm, label);
            part.news = news;
            part.behind_door = doors.last;
            return;
        }

        let whole_passage = Secret::Passage(passage.id);
        let doors = self.add_features(mouth, route, whole_passage, exit);
        let label = format!("Passage, {exit}");
        let part = self.add("passage", passage.squares[0], whole_passage, label);
        part.news = news;
        part.behind_door = doors.in_wall;
        // From inside a secret passage, the door at its other end is plain to see.
        if doors.in_wall.is_some() && doors.last != doors.in_wall {
            part.secrets.extend(doors.last);
        }
    }

    /// Adds a part for each lock, secret door and trap on a route, and returns the secret doors
    /// that it met. `passage` is the secret of the passage or arm that the route follows.
    fn add_features(
        &mut self,
        mouth: &Mouth,
        route: &Route,
        passage: Secret,
        exit: &str,
    ) -> SecretDoorsMet {
        let side = mouth.side;
        let in_the_passage = format!("in the {side} passage");
        let mut doors = SecretDoorsMet::default();
        for feature in &route.features {
            match *feature {
                // A lock beyond a secret door is not offered from this room.
                Feature::Door(door) if door.kind == DoorKind::Locked && doors.last.is_none() => {
                    self.add(
                        "lock",
                        door.at,
                        Secret::Lock(door.id),
                        format!("Lock, {exit}"),
                    );
                }
                Feature::Door(door) if door.kind == DoorKind::Secret => {
                    if mouth.outside.contains(&door.at) {
                        let part = self.add_secret_door(door, &format!("in the {side} wall"));
                        part.label += exit.trim_start_matches(&side.to_string());
                        doors.in_wall = Some(Secret::Door(door.id));
                    } else {
                        let part = self.add_secret_door(door, &in_the_passage);
                        part.behind_door = doors.last;
                        part.in_passage = Some(passage);
                    }
                    doors.last = Some(Secret::Door(door.id));
                }
                Feature::Trap(trap) => {
                    let part = self.add_trap(trap, &in_the_passage);
                    part.behind_door = doors.last;
                    part.in_passage = Some(passage);
                }
                Feature::Door(_) | Feature::Length { .. } | Feature::Terrain(..) => {}
            }
        }
        doors
    }
}

/// Returns one part for each token, which reveals the secrets of all the parts that had it. Tokens
/// repeat when traps share a square, or when several routes pass the same door.
fn merge_same_tokens(parts: Vec<Part>) -> Vec<Part> {
    let mut merged = Vec::new();
    for group in grouped(parts, |part| part.token.clone()) {
        let secrets = group.iter().flat_map(|part| &part.secrets);
        merged.push(Part {
            secrets: secrets.copied().unique().collect(),
            ..group[0].clone()
        });
    }
    merged
}
