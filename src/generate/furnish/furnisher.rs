//! Puts pieces into a room, one at a time, and remembers how each came to be there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::lean::lean_on_wall;
use super::occupancy::Occupancy;
use super::space::{Space, Spot};
use super::task::{Need, Task};
use crate::content::{Arrangement, Content, PieceBody};
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{Dungeon, Floor, Furniture, Placement, Room};
use crate::util::geometry::{Direction, Rect, Square, size};

/// The steps by which a piece that is left askew may be turned.
const SMALL_SKEWS: [i8; 6] = [-2, -1, 0, 0, 1, 2];
const LARGE_SKEWS: [i8; 4] = [-1, 0, 0, 1];

/// A piece of one square that is part of the room's shape.
pub fn built_in(
    content: &Content,
    kind: &str,
    at: Square,
    facing: Direction,
    placement: Placement,
) -> Furniture {
    Furniture {
        built_in: true,
        size: size(1, 1),
        ..content.pieces[kind].standing(kind, at, facing, placement)
    }
}

/// A piece, and how it came to be where it is.
pub(super) struct Placed {
    pub piece: Furniture,
    pub arrangement: Arrangement,
    /// The index of the piece that it was put next to.
    pub anchor: Option<usize>,
    /// The opening sentence or the oddity already speaks of it.
    pub is_featured: bool,
}

pub struct Furnisher<'a, 'r> {
    pub(super) content: &'a Content,
    pub(super) space: Space<'r>,
    pub(super) grid: Occupancy,
    pub(super) placed: Vec<Placed>,
    pub(super) rng: StageRng,
}

impl<'a, 'r> Furnisher<'a, 'r> {
    pub fn new(
        content: &'a Content,
        dungeon: &Dungeon,
        floor: &'r Floor,
        room: &'r Room,
        rng: StageRng,
    ) -> Self {
        let space = Space::new(floor, room);
        let story = dungeon.story();
        let marked = story
            .people_in(room.number)
            .map(|person| person.at)
            .chain(story.things_in(room.number).map(|thing| thing.at));
        let marked: Vec<Square> = marked
            .chain(room.oddity.iter().map(|oddity| oddity.at))
            .flatten()
            .collect();
        let creatures = room
            .monsters
            .iter()
            .map(|monster| content.space_of(dungeon, monster));
        let grid = Occupancy::new(
            floor,
            &space,
            creatures.chain(marked.iter().map(|&at| Rect::of(at))),
        );
        let placed = room.furniture.iter().map(|piece| Placed {
            piece: piece.clone(),
            arrangement: Arrangement::Ranks,
            anchor: None,
            is_featured: marked.contains(&piece.at)
                || story.glimpses_in(room.number).next().is_some(),
        });
        Self {
            content,
            space,
            grid,
            placed: placed.collect(),
            rng,
        }
    }

    pub fn finish(self) -> Vec<Furniture> {
        self.placed.into_iter().map(|placed| placed.piece).collect()
    }

    pub fn last_piece(&self) -> Option<&Furniture> {
        self.pieces().last()
    }

    pub(super) fn pieces(&self) -> impl Iterator<Item = &Furniture> {
        self.placed.iter().map(|placed| &placed.piece)
    }

    /// Whether the plan itself has what a piece stands for, as real cells or a track.
    pub(super) fn is_supplied(&self, kind: &str) -> bool {
        let mut laid = self
            .space
            .terrain
            .iter()
            .filter_map(|terrain| self.content.terrain.get(&terrain.kind));
        !self.space.cell_doors.is_empty() && self.content.pieces[kind].walled
            || laid.any(|rules| rules.piece.as_deref() == Some(kind))
    }

    /// The piece that the room is arranged toward, such as a throne.
    pub(super) fn head(&self) -> Option<&Furniture> {
        self.placed
            .iter()
            .find(|placed| placed.arrangement == Arrangement::Head)
            .map(|placed| &placed.piece)
    }

    /// Everywhere that the piece fits, facing one way.
    pub(super) fn spots(&self, task: Task, facing: Direction) -> Vec<Spot> {
        let extent = task.piece.size.facing(facing);
        let all = self.space.room.squares.iter().map(|&at| Spot {
            rect: Rect::new(at, extent),
            facing,
        });
        all.filter(|&spot| self.fits(task, spot)).collect()
    }

    /// Everywhere that it fits with its back to a wall.
    pub(super) fn wall_spots(&self, task: Task) -> Vec<Spot> {
        let mut spots = Vec::with_capacity(self.space.wall_squares.len());
        for &(at, facing) in &self.space.wall_squares {
            // A piece with its back to the south or the east reaches north or west from that square.
            let reach = if matches!(facing, Direction::North | Direction::West) {
                task.piece.size.h - 1
            } else {
                0
            };
            let spot = Spot {
                rect: Rect::new(at.steps(facing, reach), task.piece.size.facing(facing)),
                facing,
            };
            if self.fits(task, spot) && self.space.has_wall_behind(spot) {
                spots.push(spot);
            }
        }
        spots
    }

    pub(super) fn fits(&self, task: Task, spot: Spot) -> bool {
        self.grid.fits(task, spot.rect)
            && (task.piece.body != PieceBody::Hung || self.space.has_wall_behind(spot))
            && (task.piece.body == PieceBody::Flat || !self.space.encloses_column(spot.rect))
    }

    fn allows(&self, task: Task, spot: Spot) -> bool {
        self.fits(task, spot) && self.grid.can_bear(task, spot.rect)
    }

    /// Puts the piece on the cheapest spot that the room allows.
    pub(super) fn put_best(
        &mut self,
        task: Task,
        spots: &[Spot],
        anchor: Option<usize>,
        cost: impl Fn(&Self, Spot) -> i32,
    ) -> Option<Spot> {
        let fitting = spots
            .iter()
            .enumerate()
            .filter(|&(_, &spot)| self.fits(task, spot));
        // The first few nearly always do, so the rest are never sorted.
        let mut ranked: BinaryHeap<_> = fitting
            .map(|(index, &spot)| Reverse((cost(self, spot), index)))
            .collect();
        while let Some(Reverse((_, index))) = ranked.pop() {
            if self.try_put(task, spots[index], anchor) {
                return Some(spots[index]);
            }
        }
        None
    }

    pub(super) fn try_pair(&mut self, task: Task, pair: [Spot; 2], anchor: Option<usize>) -> bool {
        let is_allowed = pair.iter().all(|&spot| self.allows(task, spot));
        if is_allowed {
            self.put(task, pair[0], anchor);
            self.try_put(task, pair[1], anchor);
        }
        is_allowed
    }

    pub(super) fn try_put(&mut self, task: Task, spot: Spot, anchor: Option<usize>) -> bool {
        let is_allowed = self.allows(task, spot);
        if is_allowed {
            self.put(task, spot, anchor);
        }
        is_allowed
    }

    pub(super) fn put(&mut self, task: Task, spot: Spot, anchor: Option<usize>) {
        self.grid.occupy(task, spot.rect);
        let placement = match anchor {
            Some(_) => Placement::Beside,
            None if self.space.touches_wall(spot.rect) => Placement::Side,
            None => Placement::Middle,
        };
        let mut piece = Furniture {
            size: spot.rect.size(),
            ..task
                .piece
                .standing(task.kind, spot.rect.at(), spot.facing, placement)
        };
        let is_shallow = !piece.flat && !piece.tall && task.piece.size.h == 1;
        if task.piece.askew {
            let skews: &[i8] = if piece.size.area() == 1 {
                &SMALL_SKEWS
            } else {
                &LARGE_SKEWS
            };
            piece.turn = self.rng.pick(skews) * Furniture::TURN_STEP;
        } else if is_shallow && self.space.has_wall_behind(spot) {
            lean_on_wall(&mut piece, &self.space.room.outline);
        }
        self.placed.push(Placed {
            piece,
            arrangement: task.arrangement,
            anchor,
            is_featured: task.need > Need::Optional,
        });
    }
}
