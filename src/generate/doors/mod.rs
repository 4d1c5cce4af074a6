//! Hangs a floor's doors, hiding some and locking others, so that the party can always finish it.

mod doorways;
mod imported;
mod locks;
mod ordinary;
mod secrets;
pub mod track;
mod vault;

use self::doorways::Doorway;
pub use self::imported::{adopt_imported_doors, graph_without};
use super::context::GeneratorContext;
use super::context::graph::Graph;
use super::context::rng::StageRng;
use crate::model::dungeon::{Door, Floor, Person, RoomNumber, StoryShape};

// These say how much each kind of room deserves to be locked or hidden.
const WORTH_OF_GUARDED_DEAD_END: u32 = 30;
const WORTH_OF_END_ROOM: u32 = 12;
const WORTH_OF_GUARDED_ROOM: u32 = 8;
const WORTH_OF_OTHER_DEAD_END: u32 = 1;

/// How a floor can be walked once its doors are hung. Rooms are known by their indices in the floor.
pub struct Reachability {
    /// How the rooms are joined for a party that finds no secret door.
    pub without_secret_doors: Graph,
    /// How the rooms are joined for a party that finds no secret door and opens no lock.
    pub without_secrets_or_locks: Graph,
    /// The rooms just behind a lock, and those to which only a secret door leads. Each owes the party
    /// some treasure.
    pub locked_or_hidden_rooms: Vec<usize>,
}

/// Hangs the secret, locked and ordinary doors of a floor that has been dug, and leaves a key for each
/// lock. Returns how the floor can then be walked. Neither the `end_room` nor any of the dungeon's
/// `set_pieces` needs a secret door.
pub fn hang_doors(
    context: GeneratorContext,
    floor: &mut Floor,
    end_room: RoomNumber,
    set_pieces: &[RoomNumber],
    rng: &mut StageRng,
) -> Reachability {
    // The only doors so far are those of cells, which were dug with their rooms.
    for door in &mut floor.doors {
        door.dc = Some(context.party().tier().door_dc);
    }
    let index_here = |number: RoomNumber| floor.rooms.iter().position(|room| room.number == number);
    let prizes_room = set_piece_of_prize(context, set_pieces).and_then(index_here);
    let is_in_shape = |shape| context.options.shape == Some(shape);
    let mut hanger = DoorHanger {
        context,
        doorways: Doorway::all(floor, context.options.layout.traits().is_natural),
        graph: Graph::of(floor),
        end_room: floor.index_of(end_room),
        set_pieces: set_pieces.iter().copied().filter_map(index_here).collect(),
        vault: prizes_room.filter(|_| is_in_shape(StoryShape::Heist)),
        finish: prizes_room.filter(|_| is_in_shape(StoryShape::Race)),
        floor,
    };
    hanger.hide_way_into_vault(rng);
    let mut locked_or_hidden_rooms = hanger.add_secret_doors(rng);
    locked_or_hidden_rooms.extend(hanger.add_locks(rng));
    hanger.add_ordinary_doors(rng);
    Reachability {
        without_secret_doors: hanger.graph_without(Doorway::is_secret),
        without_secrets_or_locks: hanger.graph_without(Doorway::is_secret_or_locked),
        locked_or_hidden_rooms,
    }
}

/// Returns the number of the set piece that holds the prize, if one does, given the rooms of the
/// `set_pieces` in the story's order.
fn set_piece_of_prize(context: GeneratorContext, set_pieces: &[RoomNumber]) -> Option<RoomNumber> {
    let index = context.story_template?.set_piece_holding(Person::PRIZE)?;
    set_pieces.get(index).copied()
}

/// The work in progress of hanging one floor's doors.
struct DoorHanger<'a> {
    context: GeneratorContext<'a>,
    floor: &'a mut Floor,
    /// Every doorway of the floor. Those of one passage are next to each other.
    doorways: Vec<Doorway>,
    /// How the rooms are joined when every door is open.
    graph: Graph,
    /// The index of the room that holds the leader or the stairs down.
    end_room: usize,
    /// The indices of the floor's set pieces.
    set_pieces: Vec<usize>,
    /// The index of a heist's vault, if it is on this floor.
    vault: Option<usize>,
    /// The index of the room at which a race ends, if it is on this floor.
    finish: Option<usize>,
}

impl DoorHanger<'_> {
    /// Returns how the rooms are joined for someone who cannot pass any doorway that `is_shut`.
    fn graph_without(&self, is_shut: impl Fn(&Doorway) -> bool) -> Graph {
        let mut passages: Vec<Vec<usize>> = Vec::new();
        for doorways in self.doorways.chunk_by(|a, b| a.passage == b.passage) {
            let passable = doorways.iter().filter(|doorway| !is_shut(doorway));
            passages.push(passable.map(|doorway| doorway.room).collect());
        }
        Graph::new(self.floor.rooms.len(), passages)
    }

    /// Returns the indices of the rooms that can be reached without passing through the end room, a
    /// secret or locked door, or one of the `shut` doorways.
    fn rooms_before_end(&self, shut: &[usize]) -> Vec<usize> {
        let graph = self.graph_without(|doorway| {
            doorway.is_secret_or_locked() || shut.contains(&doorway.index)
        });
        let visits = graph.walk_round(&[0], |room| room == self.end_room);
        visits.iter().map(|visit| visit.room).collect()
    }

    /// Returns how much the room that a doorway opens into deserves to be locked or hidden, as a weight
    /// for a random draw. A treasury at a dead end deserves it most, and a thoroughfare not at all.
    fn worth_of_room_behind(&self, doorway: usize) -> u32 {
        let room = self.doorways[doorway].room;
        if room == self.end_room {
            return WORTH_OF_END_ROOM;
        }
        let is_entrance = room == 0;
        let is_guarded = !is_entrance && self.context.is_worth_guarding(&self.floor.rooms[room]);
        match (is_guarded, self.graph.is_dead_end(room)) {
            (true, true) => WORTH_OF_GUARDED_DEAD_END,
            (true, false) => WORTH_OF_GUARDED_ROOM,
            (false, true) => WORTH_OF_OTHER_DEAD_END,
            (false, false) => 0,
        }
    }

    /// Hangs a copy of the `model` door on each square of a doorway, with a DC to suit the party.
    fn hang_in(&mut self, doorway: usize, model: &Door) {
        let dc = self.context.door_dc(model.kind);
        let squares = self.doorways[doorway].mouth.outside.clone();
        for &at in &squares {
            self.floor.add_door(Door {
                at,
                dc,
                ..model.clone()
            });
        }
        // A passage that is one square long is the doorway of both its rooms, which share the door.
        for other in &mut self.doorways {
            if other.mouth.outside == squares {
                other.door = Some(model.kind);
            }
        }
    }
}
