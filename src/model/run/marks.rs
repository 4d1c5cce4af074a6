//! What a GM records of a room.

use itertools::Itertools;

use super::Event;
use crate::model::dungeon::{DoorKind, Dungeon, Feature, Id, Room, Way};
use crate::util::choices::choices;
use crate::util::grouping::grouped;

choices! {
    /// What has become of a whole room.
    Mark { #[default] PartyHere, Cleared, Looted, Untouched }
}

/// A door that can be got open, or a trap that can be sprung.
pub struct Tally {
    pub label: String,
    /// Several, for double doors or traps of one kind.
    pub ids: Vec<Id>,
}

impl Mark {
    pub fn events(self, dungeon: &Dungeon, room: &Room) -> Vec<Event> {
        let monsters = room.monsters.iter().map(|monster| monster.id);
        let treasure = room.treasure.iter().map(|treasure| treasure.id);
        let ids: Vec<Id> = match self {
            Self::PartyHere => return vec![Event::Moved(room.number)],
            Self::Cleared => monsters.collect(),
            Self::Looted => treasure.collect(),
            Self::Untouched => monsters
                .chain(treasure)
                .chain(
                    tallies(dungeon, room)
                        .into_iter()
                        .flat_map(|tally| tally.ids),
                )
                .collect(),
        };
        ids.into_iter()
            .map(|id| Event::Marked {
                room: room.number,
                id,
                is_spent: self != Self::Untouched,
            })
            .collect()
    }
}

pub fn tallies(dungeon: &Dungeon, room: &Room) -> Vec<Tally> {
    let traps = grouped(&room.traps, |trap| &trap.name).into_iter();
    let mut all: Vec<Tally> = traps
        .map(|same| Tally {
            label: format!("Sprung: {}", same[0].name),
            ids: same.iter().map(|trap| trap.id).collect(),
        })
        .collect();
    for exit in dungeon.exits(room.number) {
        let Way::Passage { mouth, routes, .. } = exit.way else {
            continue;
        };
        let floor = &dungeon.floors[dungeon.locate(room.number).map_or(0, |(index, _)| index)];
        for feature in routes.into_iter().flat_map(|route| route.features) {
            match feature {
                Feature::Door(door)
                    if matches!(
                        door.kind,
                        DoorKind::Locked | DoorKind::Stuck | DoorKind::Portcullis
                    ) =>
                {
                    let leaves = floor
                        .doors
                        .iter()
                        .filter(|leaf| leaf.at.distance(door.at) <= 1);
                    all.push(Tally {
                        label: format!("Open: {}, {}", door.kind.name(), mouth.side),
                        ids: leaves.map(|leaf| leaf.id).collect(),
                    });
                }
                Feature::Trap(trap) => all.push(Tally {
                    label: format!("Sprung: {}, {}", trap.name, mouth.side),
                    ids: vec![trap.id],
                }),
                _ => {}
            }
        }
    }
    all.into_iter().unique_by(|tally| tally.ids[0]).collect()
}
