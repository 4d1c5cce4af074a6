//! The ways out of a room, as someone standing in it meets them.

use super::{Door, Dungeon, Floor, Leads, Passage, Room, RoomNumber, Trap};
use crate::geometry::{Direction, Grid, Rect, Square};
use crate::rules::FEET_PER_SQUARE;

#[derive(Debug, Clone)]
pub struct Exit<'a> {
    pub way: Way<'a>,
    /// The rooms at the other end; none for the way out.
    pub to: Vec<RoomNumber>,
}

#[derive(Debug, Clone)]
pub enum Way<'a> {
    Passage { passage: &'a Passage, mouth: Mouth, features: Vec<Feature<'a>> },
    Stairs(Leads),
}

/// Where a passage meets a room.
#[derive(Debug, Clone, PartialEq)]
pub struct Mouth {
    pub side: Direction,
    /// The passage's squares that touch the room.
    pub outside: Vec<Square>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Feature<'a> {
    Door(&'a Door),
    Trap(&'a Trap),
    Length { feet: i32 },
}

impl Mouth {
    pub fn of(passage: &Passage, room: &Grid<bool>) -> Option<Self> {
        let side_at = |at: Square| Direction::ALL.into_iter().find(|side| room.get(at.step(side.opposite())));
        let side = passage.squares.iter().find_map(|&at| side_at(at))?;
        let outside = passage.squares.iter().copied().filter(|&at| side_at(at) == Some(side)).collect();
        Some(Self { side, outside })
    }
}

impl Floor {
    /// The passages out of a room, clockwise from the north.
    pub fn mouths<'a>(&'a self, room: &Room) -> Vec<(&'a Passage, Mouth)> {
        let inside = Grid::of(&room.squares);
        let with_mouth = |passage| Some((passage, Mouth::of(passage, &inside)?));
        let mut mouths: Vec<_> = self.passages_of(room.number).filter_map(with_mouth).collect();
        mouths.sort_by_key(|(_, mouth)| (mouth.side, mouth.outside[0]));
        mouths
    }

    /// A passage's doors, length and traps, in the order met from `mouth`.
    fn features<'a>(&'a self, passage: &'a Passage, mouth: &Mouth) -> Vec<Feature<'a>> {
        let walk = Grid::of(&passage.squares).drain_from(mouth.outside.iter().copied());
        let mut steps = Grid::<i32>::new(Rect::around(walk.iter().copied()));
        for &at in &walk {
            let nearest = at.neighbours().into_iter().map(|next| steps.get(next)).filter(|&count| count > 0).min();
            steps.set(at, if mouth.outside.contains(&at) { 1 } else { nearest.unwrap_or(0) + 1 });
        }
        let squares = walk.last().map_or(0, |&last| steps.get(last));
        let mut features = Vec::new();
        let mut measured = squares <= 1;
        for &at in &walk {
            match self.door_at(at) {
                Some(door) => features.push(Feature::Door(door)),
                None if !measured => {
                    features.push(Feature::Length { feet: squares * FEET_PER_SQUARE });
                    measured = true;
                }
                None => {}
            }
            // A trap in a wall is met from the first square beside it.
            let met_from = |trap: &Trap| walk.iter().copied().min_by_key(|other| other.distance(trap.at));
            features.extend(passage.traps.iter().filter(|trap| met_from(trap) == Some(at)).map(Feature::Trap));
        }
        features
    }
}

impl Dungeon {
    pub fn exits(&self, number: RoomNumber) -> Vec<Exit<'_>> {
        let Some((index, room)) = self.locate(number) else { return Vec::new() };
        let floor = &self.floors[index];
        let passages = floor.mouths(room).into_iter().map(|(passage, mouth)| Exit {
            to: passage.rooms.iter().copied().filter(|&other| other != number).collect(),
            way: Way::Passage { passage, features: floor.features(passage, &mouth), mouth },
        });
        let stairs = floor.stairs_in(room).map(|stairs| Exit {
            to: self.other_end(index, stairs.leads).into_iter().collect(),
            way: Way::Stairs(stairs.leads),
        });
        passages.chain(stairs).collect()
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
