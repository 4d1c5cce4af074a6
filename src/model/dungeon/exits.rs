//! The ways out of a room, as someone standing in it meets them.

use super::{
    Door, DoorKind, Dungeon, Floor, Leads, Passage, Room, RoomNumber, Terrain, Trap, square_name,
};
use crate::model::rules::FEET_PER_SQUARE;
use crate::util::geometry::{Direction, Grid, Rect, Square, Walk};

/// One way out of a room.
#[derive(Debug, Clone)]
pub struct Exit<'a> {
    pub way: Way<'a>,
    /// The rooms at the other ends. The way out of the dungeon has none.
    pub to: Vec<RoomNumber>,
}

/// What an exit is: a passage, with a route to each of its other rooms, or stairs.
#[derive(Debug, Clone)]
pub enum Way<'a> {
    Passage {
        passage: &'a Passage,
        mouth: Mouth,
        routes: Vec<Route<'a>>,
    },
    Stairs(Leads),
}

/// Where a passage meets a room.
#[derive(Debug, Clone, PartialEq)]
pub struct Mouth {
    /// The side of the room that the mouth is on.
    pub side: Direction,
    /// The passage's squares that touch the room, sorted.
    pub outside: Vec<Square>,
}

/// The shortest walk along a passage to one of its other rooms.
#[derive(Debug, Clone)]
pub struct Route<'a> {
    pub to: RoomNumber,
    /// The last square of the passage before that room.
    pub end: Square,
    /// The direction in which one walks into that room.
    pub arrives: Direction,
    /// What one meets on the way, in order.
    pub features: Vec<Feature<'a>>,
}

/// Something that one meets while walking along a passage.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Feature<'a> {
    Door(&'a Door),
    Trap(&'a Trap),
    /// Terrain, and the direction in which one is walking on reaching it.
    Terrain(&'a Terrain, Direction),
    /// The length of the whole route. It comes after any door at the start.
    Length {
        feet: i32,
    },
}

impl<'a> Exit<'a> {
    /// Returns the door that must be opened to leave this way or to see along it. An archway or a
    /// portcullis is no such door.
    pub fn door(&self) -> Option<&'a Door> {
        let Way::Passage { routes, .. } = &self.way else {
            return None;
        };
        let &Feature::Door(door) = routes.first()?.features.first()? else {
            return None;
        };
        let is_see_through = matches!(door.kind, DoorKind::Arch | DoorKind::Portcullis);
        (!is_see_through).then_some(door)
    }
}

/// What it takes to name each of a room's exits so that no two read alike.
pub struct ExitNames {
    /// The room's bounds, from which its squares are named.
    pub bounds: Rect,
    /// The side of each exit that the reader knows of.
    pub sides: Vec<Direction>,
}

impl ExitNames {
    /// Returns the names for a GM, who knows of all of a room's `exits`.
    pub fn of(room: &Room, exits: &[Exit]) -> Self {
        let mut sides = Vec::new();
        for exit in exits {
            if let Way::Passage { mouth, .. } = &exit.way {
                sides.push(mouth.side);
            }
        }
        let bounds = room.bounds();
        Self { bounds, sides }
    }

    /// Returns the name of the exit whose first square is `outside`: "south". If that side has another
    /// exit too, it adds the square of the room in front of this one: "south, at C6".
    pub fn name(&self, side: Direction, outside: Square) -> String {
        if self.sides.iter().filter(|&&other| other == side).count() < 2 {
            return side.to_string();
        }
        let square = square_name(self.bounds, outside.step(side.opposite()));
        format!("{side}, at {square}")
    }
}

impl Mouth {
    /// Returns each place where the squares of a `passage` meet a `room`. Squares that touch the
    /// room and each other make one mouth, which in a cave need not be straight.
    pub fn all(passage: &[Square], room: &Grid<bool>) -> Vec<Self> {
        let mut touching = passage.to_vec();
        touching.retain(|at| at.neighbours().into_iter().any(|next| room.get(next)));

        let mut mouths = Vec::new();
        while let Some(first) = touching.pop() {
            let outside = take_cluster(first, &mut touching);
            // The mouth is on the side through which most steps out of the room go.
            let mut outward = Square::default();
            for (_, inward) in steps_into(room, &outside) {
                outward = outward - inward.unit();
            }
            let side = Direction::of(outward);
            mouths.push(Self { side, outside });
        }
        mouths
    }

    /// Returns each square of the room that one can step onto from this mouth, with the direction
    /// of that step.
    pub fn thresholds(&self, room: &Grid<bool>) -> impl Iterator<Item = (Square, Direction)> {
        steps_into(room, &self.outside)
    }
}

/// Returns each square of a room that is one step from a square `outside` it, with the direction of
/// that step.
fn steps_into(room: &Grid<bool>, outside: &[Square]) -> impl Iterator<Item = (Square, Direction)> {
    let steps = outside
        .iter()
        .flat_map(|at| Direction::ALL.map(|direction| (at.step(direction), direction)));
    steps.filter(|&(at, _)| room.get(at))
}

/// Removes from `others` every square that is connected to `first`, even by corners. Returns those
/// squares and `first`, sorted.
fn take_cluster(first: Square, others: &mut Vec<Square>) -> Vec<Square> {
    let mut cluster = vec![first];
    // `cluster` is also the queue of a breadth-first search, and `next` is its head.
    let mut next = 0;
    while let Some(&at) = cluster.get(next) {
        let around = Rect::of(at).grown(1);
        cluster.extend(others.extract_if(.., |other| around.contains(*other)));
        next += 1;
    }
    cluster.sort();
    cluster
}

impl Passage {
    /// Returns whether the passage branches, so that it joins more than two rooms.
    pub fn is_junction(&self) -> bool {
        self.rooms.len() > 2
    }
}

impl Floor {
    /// Returns each passage out of a room with the place where it meets the room, clockwise from
    /// the north. A passage that meets the room twice is listed twice.
    pub fn mouths<'a>(&'a self, room: &Room) -> Vec<(&'a Passage, Mouth)> {
        let inside = Grid::of(&room.squares);
        let mut mouths = Vec::new();
        for passage in self.passages_of(room.number) {
            for mouth in Mouth::all(&passage.squares, &inside) {
                mouths.push((passage, mouth));
            }
        }
        mouths.sort_by_key(|(_, mouth)| (mouth.side, mouth.outside[0]));
        mouths
    }

    /// Returns each place where a passage meets one of its rooms, with that room's number.
    pub fn ends(&self, passage: &Passage) -> Vec<(RoomNumber, Mouth)> {
        let mut ends = Vec::new();
        for room in &self.rooms {
            if !passage.rooms.contains(&room.number) {
                continue;
            }
            for mouth in Mouth::all(&passage.squares, &Grid::of(&room.squares)) {
                ends.push((room.number, mouth));
            }
        }
        ends
    }

    /// Returns the shortest route to each other room of a passage, for somebody who leaves the room
    /// `from` by `mouth`. They are in the order of the rooms' numbers.
    fn routes<'a>(
        &'a self,
        passage: &'a Passage,
        from: RoomNumber,
        mouth: &Mouth,
    ) -> Vec<Route<'a>> {
        let walk = Walk::new(&passage.squares, &mouth.outside);
        let ends = self.ends(passage);
        let mut routes = Vec::new();
        for &to in passage.rooms.iter().filter(|&&to| to != from) {
            let ends_there = ends.iter().filter(|(room, _)| *room == to);
            let far_mouths: Vec<&Mouth> = ends_there.map(|(_, far)| far).collect();
            let path = walk.path_to(&self.squares_to_arrive_by(&far_mouths));
            let Some(&end) = path.last() else {
                continue;
            };
            let arrives = match far_mouths.iter().find(|far| far.outside.contains(&end)) {
                Some(far) => far.side.opposite(),
                None => mouth.side,
            };
            let features = self.features_along(passage, &path, mouth.side);
            routes.push(Route {
                to,
                end,
                arrives,
                features,
            });
        }
        routes.sort_by_key(|route| route.to);
        routes
    }

    /// Returns the squares on which a route may end, given the `mouths` by which its passage meets
    /// one room. A mouth with a secret door counts only if the room has no other.
    fn squares_to_arrive_by(&self, mouths: &[&Mouth]) -> Vec<Square> {
        let is_secret = |mouth: &Mouth| self.has_secret_door_at(mouth.outside[0]);
        let are_all_secret = mouths.iter().all(|mouth| is_secret(mouth));
        let mut squares = Vec::new();
        for mouth in mouths {
            if are_all_secret || !is_secret(mouth) {
                squares.extend(&mouth.outside);
            }
        }
        squares
    }

    /// Returns the doors, terrain and traps that one meets in walking a `path` through a passage,
    /// in order, and the path's length. `heading` is the direction in which one sets out.
    fn features_along<'a>(
        &'a self,
        passage: &'a Passage,
        path: &[Square],
        mut heading: Direction,
    ) -> Vec<Feature<'a>> {
        // A trap in a wall, or off the shortest way, is met from the square nearest to it.
        let mut traps_by_square = Vec::new();
        for trap in &passage.traps {
            let nearest = path.iter().min_by_key(|at| at.distance(trap.at));
            traps_by_square.push((nearest.copied(), trap));
        }
        let mut terrain_ahead: Vec<&Terrain> = self.terrain.iter().collect();
        // A path of one square is only a doorway, and has no length worth telling.
        let mut needs_length = path.len() > 1;

        let mut features = Vec::new();
        for (index, &at) in path.iter().enumerate() {
            if index > 0 {
                heading = Direction::of(at - path[index - 1]);
            }
            if let Some(door) = self.door_at(at) {
                features.push(Feature::Door(door));
            } else if needs_length {
                let feet = path.len() as i32 * FEET_PER_SQUARE;
                features.push(Feature::Length { feet });
                needs_length = false;
            }
            for terrain in terrain_ahead.extract_if(.., |terrain| terrain.squares.contains(&at)) {
                features.push(Feature::Terrain(terrain, heading));
            }
            for &(met_at, trap) in &traps_by_square {
                if met_at == Some(at) {
                    features.push(Feature::Trap(trap));
                }
            }
        }
        features
    }
}

impl Dungeon {
    /// Returns the ways out of the room with this number: its passages, clockwise from the north,
    /// and then its stairs. Secret ways are included.
    pub fn exits(&self, number: RoomNumber) -> Vec<Exit<'_>> {
        let Some((floor_index, room)) = self.locate(number) else {
            return Vec::new();
        };
        let floor = &self.floors[floor_index];
        let mut exits = Vec::new();
        for (passage, mouth) in floor.mouths(room) {
            let routes = floor.routes(passage, number, &mouth);
            let to = routes.iter().map(|route| route.to).collect();
            let way = Way::Passage {
                passage,
                mouth,
                routes,
            };
            exits.push(Exit { way, to });
        }
        for stairs in floor.stairs_in(room) {
            let destination = self.room_reached_by_stairs(floor_index, stairs.leads);
            exits.push(Exit {
                way: Way::Stairs(stairs.leads),
                to: destination.into_iter().collect(),
            });
        }
        exits
    }

    /// Returns the room in which stairs from the floor with this index arrive, or `None` if they
    /// leave the dungeon.
    fn room_reached_by_stairs(&self, floor_index: usize, leads: Leads) -> Option<RoomNumber> {
        match leads {
            Leads::Out => None,
            Leads::Up => {
                let above = self.floors.get(floor_index.checked_sub(1)?)?;
                above.exit_room()
            }
            Leads::Down => {
                let below = self.floors.get(floor_index + 1)?;
                below.entrance_room()
            }
        }
    }
}
