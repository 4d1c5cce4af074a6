//! Finds squares for those who come into a fight. Nothing that is hidden has any say in where a
//! character stands, so a token's square tells the players no secret.

use std::cmp::Reverse;

use super::Battle;
use super::ground::Footing;
use super::paths::Walker;
use super::sight::{NEXT_TO, feet_between};
use crate::model::dungeon::Room;
use crate::util::geometry::{Grid, Rect, Square, size};

/// How good a square is for a character to start on, from the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum StartingPlace {
    /// It is in the room, and no foe is next to it.
    Clear,
    /// It is outside the room, and no foe is next to it.
    Outside,
    BesideFoe,
    OnFurniture,
}

/// The party starts no further than this from its way in while there is any choice, in feet.
const HUDDLE: u16 = 20;

impl Battle<'_> {
    /// Returns the spaces that are taken, as far as the party knows or else in truth. The fighter
    /// at the index `except` is left out.
    pub(super) fn taken_spaces(&self, except: Option<usize>, sees_hidden: bool) -> Vec<Rect> {
        let mut spaces = Vec::new();
        for index in self.everyone().filter(|&index| Some(index) != except) {
            let fighter = self.fighter(index);
            if fighter.is_on_floor() && (sees_hidden || !fighter.is_hidden()) {
                spaces.push(fighter.rect());
            }
        }
        spaces.extend(self.bystanders().iter().map(|one| Rect::of(one.at)));
        spaces
    }

    /// Returns the square of the fight's room by which the party came in: by the way from the room
    /// that it was in before, or else by the stairs or the way that leads towards the entrance.
    pub(super) fn way_in(&self, room: &Room) -> Square {
        let floor = self.ground.floor;
        let mut mouths = floor.mouths(room);
        mouths.retain(|(_, mouth)| self.ground.at(mouth.outside[0]).footing != Footing::Wall);
        let came_from = self.fight.came_from;
        let used = mouths
            .iter()
            .find(|(passage, _)| came_from.is_some_and(|from| passage.rooms.contains(&from)));
        if used.is_none() && room.squares.contains(&floor.entrance) {
            return floor.entrance;
        }
        // Rooms are numbered outward from the entrance, so the lowest neighbour is the nearest to it.
        let likeliest = mouths
            .iter()
            .min_by_key(|(passage, _)| passage.rooms.iter().copied().min());
        let Some((_, mouth)) = used.or(likeliest) else {
            return room.squares[0];
        };
        let inside = Grid::of(&room.squares);
        let threshold = mouth.thresholds(&inside).next();
        threshold.map_or(room.squares[0], |(at, _)| at)
    }

    /// Returns a free square for a character who enters the fight: near `anchor`, and if possible
    /// in its room and out of every foe's reach.
    pub(super) fn square_for_character(&self, anchor: Square) -> Square {
        let walker = Walker {
            width: 1,
            ..Walker::default()
        };
        let mut walked: Grid<Option<u16>> = Grid::new(self.ground.bounds());
        for stop in self.ground.paths(&walker, anchor, u16::MAX).stops {
            walked.set(stop.at, Some(stop.feet));
        }
        let taken = self.taken_spaces(None, false);
        let mut threats = Vec::new();
        for index in self.everyone() {
            let fighter = self.fighter(index);
            if !fighter.is_on_party_side() && self.is_standing(index) && self.is_in_view(index) {
                threats.push(fighter.rect());
            }
        }

        let room = self.ground.at(anchor).room;
        let mut candidates = Vec::new();
        for at in self.ground.bounds().squares() {
            let patch = self.ground.at(at);
            let is_free = !taken.iter().any(|space| space.contains(at));
            if !patch.is_known || patch.footing > Footing::Obstacle || !is_free {
                continue;
            }
            let feet = walked.get(at).unwrap_or(u16::MAX);
            let is_threatened = |space: &Rect| feet_between(*space, Rect::of(at)) <= NEXT_TO;
            let place = if patch.footing == Footing::Obstacle {
                StartingPlace::OnFurniture
            } else if threats.iter().any(is_threatened) {
                StartingPlace::BesideFoe
            } else if patch.room == room {
                StartingPlace::Clear
            } else {
                StartingPlace::Outside
            };
            let is_astray = patch.room != room && feet > HUDDLE;
            candidates.push((is_astray, place, feet, at.distance(anchor), at));
        }
        let best = candidates.into_iter().min();
        best.map_or(anchor, |(.., at)| at)
    }

    /// Has the party's members swap squares, so that the best armoured is nearest to the foes in view.
    pub(super) fn form_ranks(&mut self) {
        let mut members: Vec<usize> = self.everyone().collect();
        members.retain(|&index| self.character(index).is_some());
        members.sort_by_key(|&index| {
            self.character(index)
                .map(|one| (one.health.hp > 0, one.figures.ac))
        });
        let mut squares = Vec::new();
        for &index in &members {
            let nearest = self.opponents(index).first().copied();
            let feet = nearest.map(|foe| self.feet_apart(index, foe));
            squares.push((feet, self.fighter(index).at));
        }
        squares.sort_by_key(|&(feet, _)| Reverse(feet));
        for (index, (_, at)) in members.into_iter().zip(squares) {
            self.put(index, at);
        }
    }

    /// Returns the free space nearest to `wanted` for a creature that is `width` squares wide, by
    /// its top left square. The fighter at the index `except` does not count as taking any.
    pub(super) fn space_near(&self, wanted: Square, width: i32, except: Option<usize>) -> Square {
        let taken = self.taken_spaces(except, true);
        let space_at = |at| Rect::new(at, size(width, width));
        let is_free = |at| !taken.iter().any(|other| other.overlaps(space_at(at)));
        if is_free(wanted) && self.ground.at(wanted).footing < Footing::ShutDoor {
            return wanted;
        }
        let walker = Walker {
            width,
            is_at_home: true,
            taken: taken.clone(),
            ..Walker::default()
        };
        let paths = self.ground.paths(&walker, wanted, u16::MAX);
        if let Some(stop) = paths.easiest(|at| at != wanted) {
            return stop.at;
        }
        // It is hemmed in, so it goes to the nearest floor that there is.
        let squares = self.ground.bounds().squares();
        let open = squares.filter(|&at| self.ground.at(at).footing <= Footing::Obstacle);
        let free = open.filter(|&at| is_free(at));
        free.min_by_key(|at| at.distance(wanted)).unwrap_or(wanted)
    }

    /// Returns the square by which wanderers come into a room: inside the way out that is furthest
    /// from the party's way in, or in a dead end the furthest square.
    pub(super) fn far_side(&self, room: &Room) -> Square {
        let way_in = self.way_in(room);
        let inside = Grid::of(&room.squares);
        let mut squares = Vec::new();
        for (_, mouth) in self.ground.floor.mouths(room) {
            if self.ground.at(mouth.outside[0]).footing != Footing::Wall {
                squares.extend(mouth.thresholds(&inside).map(|(at, _)| at));
            }
        }
        squares.retain(|&at| feet_between(Rect::of(at), Rect::of(way_in)) > HUDDLE);
        if squares.is_empty() {
            squares.clone_from(&room.squares);
        }
        squares.retain(|&at| self.ground.at(at).footing <= Footing::Difficult);
        let furthest = squares.into_iter().max_by_key(|at| at.distance(way_in));
        furthest.unwrap_or(way_in)
    }

    /// Moves aside each hidden creature on whose space somebody has stopped without knowing.
    pub(super) fn make_way_for_the_unwitting(&mut self) {
        for index in self.everyone() {
            let fighter = self.fighter(index);
            if fighter.is_hidden() && fighter.is_on_floor() {
                let at = self.space_near(fighter.at, fighter.space, Some(index));
                self.put(index, at);
            }
        }
    }

    /// Sets a fighter's square, and notes the room that it is in.
    pub(super) fn put(&mut self, index: usize, at: Square) {
        let own_room = self.fight.room;
        let fighter = &mut self.fight.fighters[index];
        fighter.at = at;
        if let Some(room) = self.ground.at(at).room {
            fighter.room = (room != own_room).then_some(room);
        }
    }
}
