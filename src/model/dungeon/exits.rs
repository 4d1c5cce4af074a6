//! The ways out of a room, as someone standing in it meets them.

use itertools::Itertools;

use super::{Door, Dungeon, Floor, Leads, Passage, Room, RoomNumber, Terrain, Trap};
use crate::model::rules::FEET_PER_SQUARE;
use crate::util::geometry::{Direction, Grid, Square, Walk};

#[derive(Debug, Clone)]
pub struct Exit<'a> {
    pub way: Way<'a>,
    /// The rooms at the other ends; none for the way out.
    pub to: Vec<RoomNumber>,
}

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
    pub side: Direction,
    /// The passage's squares that touch the room, in order.
    pub outside: Vec<Square>,
}

/// The shortest walk along a passage to one of its other rooms.
#[derive(Debug, Clone)]
pub struct Route<'a> {
    pub to: RoomNumber,
    /// Its last square.
    pub end: Square,
    /// The way that one walks into that room.
    pub arrives: Direction,
    /// In the order met.
    pub features: Vec<Feature<'a>>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Feature<'a> {
    Door(&'a Door),
    Trap(&'a Trap),
    /// With the way that one is walking.
    Terrain(&'a Terrain, Direction),
    Length {
        feet: i32,
    },
}

impl Mouth {
    /// Each stretch along which some squares touch a room. In a cave it need not be straight.
    pub fn all(passage: &[Square], room: &Grid<bool>) -> Vec<Self> {
        let mut touching: Vec<Square> = passage
            .iter()
            .copied()
            .filter(|at| at.neighbours().into_iter().any(|next| room.get(next)))
            .collect();
        let mut mouths = Vec::new();
        while let Some(first) = touching.pop() {
            let (mut outside, mut next) = (vec![first], 0);
            while let Some(&at) = outside.get(next) {
                outside.extend(touching.extract_if(.., |other| {
                    (other.x - at.x).abs().max((other.y - at.y).abs()) <= 1
                }));
                next += 1;
            }
            outside.sort();
            let mouth = Self {
                side: Direction::North,
                outside,
            };
            let outward = mouth
                .thresholds(room)
                .fold(Square::default(), |sum, (_, inward)| sum - inward.unit());
            mouths.push(Self {
                side: Direction::of(outward),
                ..mouth
            });
        }
        mouths
    }

    /// The room's squares that touch it, each with the way in.
    pub fn thresholds(&self, room: &Grid<bool>) -> impl Iterator<Item = (Square, Direction)> {
        let beside = self
            .outside
            .iter()
            .flat_map(|at| Direction::ALL.map(|inward| (at.step(inward), inward)));
        beside.filter(|&(at, _)| room.get(at))
    }
}

impl Passage {
    pub fn is_junction(&self) -> bool {
        self.rooms.len() > 2
    }
}

impl Floor {
    /// The passages out of a room, clockwise from the north.
    pub fn mouths<'a>(&'a self, room: &Room) -> Vec<(&'a Passage, Mouth)> {
        let inside = Grid::of(&room.squares);
        let mut mouths = Vec::new();
        for passage in self.passages_of(room.number) {
            mouths.extend(
                Mouth::all(&passage.squares, &inside)
                    .into_iter()
                    .map(|mouth| (passage, mouth)),
            );
        }
        mouths.sort_by_key(|(_, mouth)| (mouth.side, mouth.outside[0]));
        mouths
    }

    /// Where a passage meets each of its rooms.
    pub fn ends(&self, passage: &Passage) -> Vec<(RoomNumber, Mouth)> {
        let mut ends = Vec::new();
        for room in self
            .rooms
            .iter()
            .filter(|room| passage.rooms.contains(&room.number))
        {
            let mouths = Mouth::all(&passage.squares, &Grid::of(&room.squares));
            ends.extend(mouths.into_iter().map(|mouth| (room.number, mouth)));
        }
        ends
    }

    fn routes<'a>(
        &'a self,
        passage: &'a Passage,
        from: RoomNumber,
        mouth: &Mouth,
    ) -> Vec<Route<'a>> {
        let (walk, ends) = (
            Walk::new(&passage.squares, &mouth.outside),
            self.ends(passage),
        );
        let mut routes = Vec::new();
        for &to in passage.rooms.iter().filter(|&&to| to != from) {
            // Where a junction has two ways into a room, the one that can be seen is the way.
            let mouths = ends
                .iter()
                .filter(|(room, _)| *room == to)
                .min_set_by_key(|(_, far)| self.has_secret_door_at(far.outside[0]));
            let far = mouths
                .into_iter()
                .flat_map(|(_, mouth)| mouth.outside.iter().copied());
            let path = walk.path_to(&Vec::from_iter(far));
            if let Some(&end) = path.last() {
                let arrives = ends
                    .iter()
                    .find(|(room, far)| *room == to && far.outside.contains(&end))
                    .map_or(mouth.side, |(_, far)| far.side.opposite());
                routes.push(Route {
                    to,
                    end,
                    arrives,
                    features: self.features(passage, &path, mouth.side),
                });
            }
        }
        routes.sort_by_key(|route| route.to);
        routes
    }

    fn features<'a>(
        &'a self,
        passage: &'a Passage,
        path: &[Square],
        mut heading: Direction,
    ) -> Vec<Feature<'a>> {
        let mut features = Vec::new();
        let mut is_measured = path.len() <= 1;
        let mut unmet: Vec<&Terrain> = self.terrain.iter().collect();
        // A trap in a wall, or off the shortest way, is met from the square nearest to it.
        let nearest = |trap: &Trap| path.iter().min_by_key(|at| at.distance(trap.at));
        let traps: Vec<_> = passage
            .traps
            .iter()
            .map(|trap| (trap, nearest(trap)))
            .collect();
        for (index, &at) in path.iter().enumerate() {
            if index > 0 {
                heading = Direction::of(at - path[index - 1]);
            }
            if let Some(door) = self.door_at(at) {
                features.push(Feature::Door(door));
            } else if !is_measured {
                features.push(Feature::Length {
                    feet: path.len() as i32 * FEET_PER_SQUARE,
                });
                is_measured = true;
            }
            let met = unmet.extract_if(.., |terrain| terrain.squares.contains(&at));
            features.extend(met.map(|terrain| Feature::Terrain(terrain, heading)));
            features.extend(
                traps
                    .iter()
                    .filter(|(_, met_at)| *met_at == Some(&at))
                    .map(|&(trap, _)| Feature::Trap(trap)),
            );
        }
        features
    }
}

impl Dungeon {
    pub fn exits(&self, number: RoomNumber) -> Vec<Exit<'_>> {
        let Some((index, room)) = self.locate(number) else {
            return Vec::new();
        };
        let floor = &self.floors[index];
        let mut exits = Vec::new();
        for (passage, mouth) in floor.mouths(room) {
            let routes = floor.routes(passage, number, &mouth);
            let to = routes.iter().map(|route| route.to).collect();
            exits.push(Exit {
                to,
                way: Way::Passage {
                    passage,
                    mouth,
                    routes,
                },
            });
        }
        for stairs in floor.stairs_in(room) {
            exits.push(Exit {
                to: Vec::from_iter(self.other_end(index, stairs.leads)),
                way: Way::Stairs(stairs.leads),
            });
        }
        exits
    }

    /// The room in which stairs from a floor arrive.
    fn other_end(&self, floor_index: usize, leads: Leads) -> Option<RoomNumber> {
        match leads {
            Leads::Out => None,
            Leads::Up => self.floors.get(floor_index.checked_sub(1)?)?.exit_room(),
            Leads::Down => self.floors.get(floor_index + 1)?.entrance_room(),
        }
    }
}
