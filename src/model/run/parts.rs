//! The parts of a room, each of which is revealed by itself.

use itertools::Itertools;

use super::{Event, Run, Secret, handouts};
use crate::model::dungeon::{
    Door, DoorKind, Dungeon, Feature, Mouth, Passage, RoomNumber, Route, Trap, Way, square_name,
};
use crate::util::geometry::Square;
use crate::util::grouping::grouped;
use crate::util::text;

/// The characters of a trap's name that a menu has space for.
const NAME_IN_LABEL: usize = 50;

/// Something of a room's that the GM can pick to reveal.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// Its kind and its square, as buttons and suggestions carry them: `trap.1.4.5`.
    pub token: String,
    /// For the GM: "Secret door in the east wall".
    pub label: String,
    /// For the players, who must not learn from it that there are others like it. A handout has none: the
    /// players' view words that.
    pub news: String,
    room: RoomNumber,
    /// One, unless it is a group or several traps share a square.
    pub secrets: Vec<Secret>,
    /// The secret door that must be found first.
    behind: Option<Secret>,
    /// The passage that the party has walked to get to it.
    along: Option<Secret>,
}

impl Part {
    pub fn is_passage(&self) -> bool {
        matches!(self.secrets[0], Secret::Passage(_) | Secret::Arm(..))
    }

    pub fn is_handout(&self) -> bool {
        self.secrets[0].is_handout()
    }

    pub fn is_shown(&self, run: &Run) -> bool {
        self.secrets.iter().all(|&secret| run.shows(secret))
    }

    pub fn is_out_of_reach(&self, run: &Run) -> bool {
        self.behind.is_some_and(|door| !run.shows(door))
    }

    pub fn showing(&self) -> Vec<Event> {
        self.secrets
            .iter()
            .chain(&self.along)
            .map(|&secret| Event::Shown {
                room: self.room,
                secret,
            })
            .collect()
    }

    /// Takes back all that showing it did.
    pub fn hiding(&self) -> Vec<Event> {
        self.secrets
            .iter()
            .chain(&self.along)
            .map(|&secret| Event::Hidden {
                room: self.room,
                secret,
            })
            .collect()
    }
}

/// A room's handouts, traps, doors and passages, each with a label of its own.
pub fn parts(dungeon: &Dungeon, number: RoomNumber) -> Vec<Part> {
    let Some((floor_index, room)) = dungeon.locate(number) else {
        return Vec::new();
    };
    let mut list = PartList {
        floor_number: floor_index + 1,
        room: number,
        parts: Vec::new(),
    };
    for handouts::Showable {
        token,
        label,
        secrets,
    } in handouts::of_room(dungeon, room)
    {
        list.parts.push(Part {
            token,
            label,
            news: String::new(),
            room: number,
            secrets,
            behind: None,
            along: None,
        });
    }
    for trap in &room.traps {
        list.add_trap(trap, &format!("at {}", square_name(room.bounds(), trap.at)));
    }
    for exit in dungeon.exits(number) {
        if let Way::Passage {
            passage,
            mouth,
            routes,
        } = exit.way
        {
            for route in &routes {
                list.add_route(passage, &mouth, route);
            }
        }
    }
    list.told_apart()
}

struct PartList {
    floor_number: usize,
    room: RoomNumber,
    parts: Vec<Part>,
}

impl PartList {
    fn add(
        &mut self,
        kind: &str,
        at: Square,
        secret: Secret,
        label: String,
        news: String,
    ) -> &mut Part {
        let token = format!("{kind}.{}.{}.{}", self.floor_number, at.x, at.y);
        self.parts.push(Part {
            token,
            label,
            news,
            room: self.room,
            secrets: vec![secret],
            behind: None,
            along: None,
        });
        self.parts.last_mut().expect("one was just added")
    }

    fn add_trap(&mut self, trap: &Trap, place: &str) -> &mut Part {
        let name = text::excerpt(&trap.name, NAME_IN_LABEL);
        let (label, news) = (
            format!("Trap: {name} {place}"),
            format!("A trap: {name} {place}."),
        );
        if !trap.tell.is_empty() {
            self.add(
                "tell",
                trap.at,
                Secret::Tell(trap.id),
                format!("Telltale sign, {place}"),
                String::new(),
            );
        }
        self.add("trap", trap.at, Secret::Trap(trap.id), label, news)
    }

    fn add_door(&mut self, door: &Door, place: &str) -> &mut Part {
        let (label, news) = (
            format!("Secret door {place}"),
            format!("A secret door {place}."),
        );
        self.add("door", door.at, Secret::Door(door.id), label, news)
    }

    fn add_route(&mut self, passage: &Passage, mouth: &Mouth, route: &Route) {
        let side = mouth.side;
        let walk = if passage.is_junction() {
            Secret::Arm(passage.id, route.to)
        } else {
            Secret::Passage(passage.id)
        };
        let (mut door_in_wall, mut last_door) = (None, None);
        for feature in &route.features {
            match *feature {
                Feature::Door(door) if door.kind == DoorKind::Locked && last_door.is_none() => {
                    self.add(
                        "lock",
                        door.at,
                        Secret::Lock(door.id),
                        format!("Lock, {side}"),
                        String::new(),
                    );
                }
                Feature::Door(door) if door.kind != DoorKind::Secret => {}
                Feature::Door(door) if mouth.outside.contains(&door.at) => {
                    self.add_door(door, &format!("in the {side} wall"));
                    door_in_wall = Some(Secret::Door(door.id));
                    last_door = door_in_wall;
                }
                Feature::Door(door) => {
                    let part = self.add_door(door, &format!("in the {side} passage"));
                    (part.behind, part.along) = (last_door, Some(walk));
                    last_door = Some(Secret::Door(door.id));
                }
                Feature::Trap(trap) => {
                    let part = self.add_trap(trap, &format!("in the {side} passage"));
                    (part.behind, part.along) = (last_door, Some(walk));
                }
                Feature::Length { .. } | Feature::Terrain(..) => {}
            }
        }
        let news = format!("The way {side}.");
        if passage.is_junction() {
            self.add(
                "arm",
                route.end,
                walk,
                format!("Passage, {side}, as far as room {}", route.to),
                news,
            )
            .behind = last_door;
        } else {
            let part = self.add(
                "passage",
                passage.squares[0],
                walk,
                format!("Passage, {side}"),
                news,
            );
            part.behind = door_in_wall;
            // From inside a secret passage, the door at its other end is plain to see.
            part.secrets
                .extend(last_door.filter(|_| door_in_wall.is_some() && last_door != door_in_wall));
        }
    }

    /// Each token once, with a number on any label that an earlier part has too.
    fn told_apart(self) -> Vec<Part> {
        let mut labels: Vec<String> = Vec::new();
        let mut parts = Vec::new();
        for same in grouped(self.parts, |part| part.token.clone()) {
            let secrets = same
                .iter()
                .flat_map(|part| part.secrets.clone())
                .unique()
                .collect();
            let mut part = Part {
                secrets,
                ..same[0].clone()
            };
            labels.push(part.label.clone());
            let nth = labels.iter().filter(|&label| *label == part.label).count();
            if nth > 1 {
                part.label += &format!(" ({nth})");
            }
            parts.push(part);
        }
        parts
    }
}
