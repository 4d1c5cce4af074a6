//! Where one piece could go, whether the room can bear it, and putting it there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::lean::lean_on_wall;
use super::{Furnisher, Job, MOST_COVER, Origin, Spot, TURN_STEP, furniture};
use crate::content::{Body, Place};
use crate::dungeon::Placement;
use crate::geometry::{Direction, Rect};

impl Furnisher<'_> {
    pub(super) fn spots(&self, job: Job, facing: Direction) -> impl Iterator<Item = Spot> {
        let extent = job.piece.size.facing(facing);
        self.room
            .squares
            .iter()
            .map(move |&at| Spot { rect: Rect::new(at, extent), facing })
            .filter(move |&spot| self.fits(job, spot))
    }

    pub(super) fn wall_spots(&self, job: Job) -> Vec<Spot> {
        let backed = self.wall_squares.iter().map(|&(at, facing)| {
            let extent = job.piece.size.facing(facing);
            // A piece with its back to the south or the east reaches north or west from that square.
            let reach = if matches!(facing, Direction::North | Direction::West) { job.piece.size.h - 1 } else { 0 };
            Spot { rect: Rect::new(at.steps(facing, reach), extent), facing }
        });
        let mut spots = Vec::with_capacity(self.wall_squares.len());
        spots.extend(backed.filter(|&spot| self.fits(job, spot) && self.has_wall(spot.rect, spot.facing.opposite())));
        spots
    }

    /// Whether the squares are there to be had.
    pub(super) fn fits(&self, job: Job, spot: Spot) -> bool {
        let rect = spot.rect;
        let may_stand_on_rug = job.essential
            || !matches!(
                job.place,
                Place::Wall | Place::Row | Place::Heap | Place::Ranks | Place::Colonnade | Place::Scatter
            );
        match (job.piece.body, job.place) {
            (Body::Flat, Place::Under) => self.bare.covers(rect),
            (Body::Flat, _) => {
                self.bare.covers(rect)
                    && self.free.covers(rect)
                    && (rect.size().area() > 2 || !self.keep_clear.touches(rect))
            }
            (body, _) => {
                self.free.covers(rect)
                    && !self.keep_clear.touches(rect)
                    && (may_stand_on_rug || self.bare.covers(rect))
                    && (body != Body::Hung || self.has_wall(rect, spot.facing.opposite()))
            }
        }
    }

    /// Whether the room would still work with the piece in it.
    fn allows(&self, job: Job, spot: Spot) -> bool {
        if !self.fits(job, spot) {
            return false;
        }
        let leaves_space = || {
            let free = self.free.without(spot.rect);
            let has_place_for_number =
                free.has_two_by_two_in(&self.bare) || !self.free.has_two_by_two_in(&self.bare) && free.has_two_by_two();
            has_place_for_number
                && free.count() >= self.spare + 4 + self.room.squares.len() / 5
                && self.cover() < MOST_COVER
        };
        (job.forced || is_rug(job, spot) || leaves_space())
            && (job.piece.body != Body::Solid || self.walkable.without(spot.rect).is_connected())
    }

    /// Puts the piece on the cheapest spot that the room allows.
    pub(super) fn put_best(
        &mut self,
        job: Job,
        spots: &[Spot],
        anchor: Option<usize>,
        cost: impl Fn(&Self, Spot) -> i32,
    ) -> Option<Spot> {
        let mut ranked = Vec::with_capacity(spots.len());
        let fitting = spots.iter().enumerate().filter(|&(_, &spot)| self.fits(job, spot));
        ranked.extend(fitting.map(|(index, &spot)| Reverse((cost(self, spot), index))));
        // The first few nearly always do, so the rest are never sorted.
        let mut ranked = BinaryHeap::from(ranked);
        std::iter::from_fn(|| ranked.pop())
            .map(|Reverse((_, index))| spots[index])
            .find(|&spot| self.try_put(job, spot, anchor))
    }

    pub(super) fn try_pair(&mut self, job: Job, pair: [Spot; 2], anchor: Option<usize>) -> bool {
        pair.iter().all(|&spot| self.allows(job, spot))
            && pair.into_iter().filter(|&spot| self.try_put(job, spot, anchor)).count() > 0
    }

    pub(super) fn try_put(&mut self, job: Job, spot: Spot, anchor: Option<usize>) -> bool {
        let allowed = self.allows(job, spot);
        if allowed {
            self.put(job, spot, anchor);
        }
        allowed
    }

    pub(super) fn put(&mut self, job: Job, spot: Spot, anchor: Option<usize>) {
        let Spot { rect, facing } = spot;
        match job.piece.body {
            Body::Flat => self.bare.remove(rect),
            Body::Solid => self.walkable.remove(rect),
            Body::Loose | Body::Hung => {}
        }
        if !is_rug(job, spot) {
            self.free.remove(rect);
        }
        let placement = match anchor {
            Some(_) => Placement::Beside,
            None if self.touches_wall(rect) => Placement::Side,
            None => Placement::Middle,
        };
        let mut piece = furniture(job.kind, rect, facing, placement);
        if job.piece.askew {
            let steps: &[i8] = if rect.size().area() == 1 { &[-2, -1, 0, 0, 1, 2] } else { &[-1, 0, 0, 1] };
            piece.turn = self.dice.pick(steps) * TURN_STEP as i8;
        } else if job.piece.body != Body::Flat
            && !job.piece.tall
            && job.piece.size.h == 1
            && self.has_wall(rect, facing.opposite())
        {
            lean_on_wall(&mut piece, &self.room.outline);
        }
        self.covered += if piece.flat { 0 } else { rect.size().area() as usize };
        self.pieces.push(piece);
        self.origins.push(Origin { place: job.place, anchor, featured: job.essential });
    }
}

/// Flat and large enough to stand things on, unlike a scatter of bones.
fn is_rug(job: Job, spot: Spot) -> bool {
    job.piece.body == Body::Flat && (job.place == Place::Aisle || spot.rect.size().area() > 4)
}
