//! The traps, secret doors and passages of a room, each of which is revealed by itself.

use std::collections::BTreeSet;

use super::{DoorKind, Dungeon, Feature, Progress, RoomNumber, Spot, Trap, Way, square_name};
use crate::grouping::grouped;
use crate::text;

/// Something of a room's that is revealed by itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    kind: PartKind,
    spot: Spot,
    /// The secret door that must be found first.
    behind: Option<Spot>,
    /// The passage that the party has walked to get to it.
    along: Option<Spot>,
    /// For the GM: "Secret door in the east wall".
    pub label: String,
    /// For the players, who must not learn from it that there are others like it.
    pub news: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum PartKind {
    Trap,
    Door,
    Passage,
}

impl Part {
    /// Names this part for good, whatever else in the room changes.
    pub fn id(&self) -> String {
        format!("{}.{}.{}.{}", self.kind, self.spot.floor, self.spot.at.x, self.spot.at.y)
    }

    pub fn is_passage(&self) -> bool {
        self.kind == PartKind::Passage
    }
}

impl Progress {
    fn spots(&mut self, kind: PartKind) -> &mut BTreeSet<Spot> {
        match kind {
            PartKind::Trap => &mut self.found_traps,
            PartKind::Door => &mut self.found_doors,
            PartKind::Passage => &mut self.revealed_passages,
        }
    }

    pub fn shows(&self, part: &Part) -> bool {
        let shown = match part.kind {
            PartKind::Trap => &self.found_traps,
            PartKind::Door => &self.found_doors,
            PartKind::Passage => &self.revealed_passages,
        };
        shown.contains(&part.spot)
    }

    pub fn hides_way_to(&self, part: &Part) -> bool {
        part.behind.is_some_and(|door| !self.found_doors.contains(&door))
    }

    pub fn show(&mut self, part: &Part) {
        self.revealed_passages.extend(part.along);
        self.spots(part.kind).insert(part.spot);
    }

    /// Takes back all that showing it did, and says whether it was shown.
    pub fn hide(&mut self, part: &Part) -> bool {
        let was_shown = self.spots(part.kind).remove(&part.spot);
        self.revealed_passages.retain(|&passage| !was_shown || Some(passage) != part.along);
        was_shown
    }
}

impl Dungeon {
    /// A room's traps, secret doors and passages, each with a label of its own.
    pub fn parts(&self, number: RoomNumber) -> Vec<Part> {
        let Some((floor, room)) = self.locate(number) else { return Vec::new() };
        let part =
            |kind, at, label, news| Part { kind, spot: Spot::new(floor, at), behind: None, along: None, label, news };
        let trap_part = |trap: &Trap, place: String| {
            let name = text::excerpt(&trap.name, 50);
            part(PartKind::Trap, trap.at, format!("Trap: {name} {place}"), format!("A trap: {name} {place}."))
        };
        let mut parts: Vec<Part> = room
            .traps
            .iter()
            .map(|trap| trap_part(trap, format!("at {}", square_name(room.bounds(), trap.at))))
            .collect();
        for exit in self.exits(number) {
            let Way::Passage { passage, mouth, features } = exit.way else { continue };
            let (side, along) = (mouth.side, Some(Spot::new(floor, passage.squares[0])));
            let hidden_mouth = mouth.outside.iter().find(|&&at| self.floors[floor].has_secret_door_at(at));
            let mut behind = None;
            for feature in features {
                match feature {
                    Feature::Door(door) if door.kind == DoorKind::Secret => {
                        let is_near = mouth.outside.contains(&door.at);
                        let place =
                            if is_near { format!("in the {side} wall") } else { format!("in the {side} passage") };
                        let found = part(
                            PartKind::Door,
                            door.at,
                            format!("Secret door {place}"),
                            format!("A secret door {place}."),
                        );
                        parts.push(Part {
                            behind: behind.replace(found.spot),
                            along: along.filter(|_| !is_near),
                            ..found
                        });
                    }
                    Feature::Trap(trap) => {
                        parts.push(Part { behind, along, ..trap_part(trap, format!("in the {side} passage")) });
                    }
                    _ => {}
                }
            }
            let way =
                part(PartKind::Passage, passage.squares[0], format!("Passage, {side}"), format!("The way {side}."));
            parts.push(Part { behind: hidden_mouth.map(|&at| Spot::new(floor, at)), ..way });
        }

        told_apart(parts)
    }
}

/// Each part once, with a number on any label that an earlier part has too.
fn told_apart(parts: Vec<Part>) -> Vec<Part> {
    let mut distinct: Vec<Part> = grouped(parts, Part::id).into_iter().map(|mut same| same.swap_remove(0)).collect();
    for index in (0..distinct.len()).rev() {
        let namesakes = distinct[..index].iter().filter(|other| other.label == distinct[index].label).count();
        if namesakes > 0 {
            distinct[index].label += &format!(" ({})", namesakes + 1);
        }
    }
    distinct
}
