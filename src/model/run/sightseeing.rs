//! Made-up runs in which a party has gone everywhere and searched nothing. They give players' maps
//! that are complete, and yet keep every trap and secret door hidden.

use super::{Event, Run, Secret};
use crate::model::dungeon::{Dungeon, Floor, Tile};
use crate::util::geometry::{Grid, Square};

impl Run {
    /// Returns a run in which every room is revealed and nothing else is. Hidden rooms are
    /// included, but the secret doors to them are not.
    pub fn of_every_room(dungeon: &Dungeon) -> Self {
        dungeon
            .rooms()
            .map(|room| Event::room_shown(room.number))
            .collect()
    }

    /// Returns the run of a party that has explored all that can be reached from the stairs without
    /// finding a secret door.
    pub fn without_secret_doors(dungeon: &Dungeon) -> Self {
        let mut run = Self::default();
        for floor in &dungeon.floors {
            let reached = Grid::of(&squares_reached_from_stairs(floor));
            for room in &floor.rooms {
                if room.squares.iter().any(|&at| reached.get(at)) {
                    run.record(Event::room_shown(room.number));
                }
            }
            // A view shows only as much of a passage as can be walked from a room that was seen.
            for passage in &floor.passages {
                run.record(Event::Shown {
                    room: passage.rooms[0],
                    secret: Secret::Passage(passage.id),
                });
            }
        }
        run
    }
}

/// Returns every square of a floor that can be walked to from its stairs without passing a secret
/// door.
fn squares_reached_from_stairs(floor: &Floor) -> Vec<Square> {
    let in_rooms = floor.rooms.iter().flat_map(|room| &room.squares);
    let in_passages = floor.passages.iter().flat_map(|passage| &passage.squares);
    let mut walkable: Vec<Square> = in_rooms.chain(in_passages).copied().collect();
    // Looking at the tile first spares most squares a search through the doors.
    walkable.retain(|&at| floor.tile(at) == Tile::Floor || !floor.has_secret_door_at(at));
    let starts = floor.stairs.iter().map(|stairs| stairs.at);
    Grid::of(&walkable).drain_from(starts)
}
