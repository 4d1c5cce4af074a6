//! The runs of parties that go everywhere and search nothing, for pictures that keep every secret.

use super::{Event, Run, Secret};
use crate::model::dungeon::{Dungeon, Floor, Room, Tile};
use crate::util::geometry::{Grid, Square};

impl Run {
    /// With the hidden rooms too, but not the doors to them.
    pub fn of_every_room(dungeon: &Dungeon) -> Self {
        dungeon
            .rooms()
            .map(|room| Event::room_shown(room.number))
            .collect()
    }

    pub fn without_secret_doors(dungeon: &Dungeon) -> Self {
        let mut run = Self::default();
        for floor in &dungeon.floors {
            let walked = Grid::of(&walk(floor));
            let is_reached = |room: &&Room| room.squares.iter().any(|&at| walked.get(at));
            run.extend(
                floor
                    .rooms
                    .iter()
                    .filter(is_reached)
                    .map(|room| Event::room_shown(room.number)),
            );
            run.extend(floor.passages.iter().map(|passage| Event::Shown {
                room: passage.rooms[0],
                secret: Secret::Passage(passage.id),
            }));
        }
        run
    }
}

fn walk(floor: &Floor) -> Vec<Square> {
    let squares = floor
        .rooms
        .iter()
        .flat_map(|room| &room.squares)
        .chain(floor.passages.iter().flat_map(|way| &way.squares));
    let open: Vec<Square> = squares
        .copied()
        .filter(|&at| floor.tile(at) == Tile::Floor || !floor.has_secret_door_at(at))
        .collect();
    Grid::of(&open).drain_from(floor.stairs.iter().map(|stairs| stairs.at))
}
