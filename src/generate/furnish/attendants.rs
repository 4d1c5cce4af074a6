//! Pieces that belong to another: chairs round a table, braziers beside a throne.

use super::{Furnisher, Job, Spot};
use crate::content::Place;
use crate::geometry::{Direction, square};

impl Furnisher<'_> {
    /// Places pieces that belong to another.
    pub(super) fn attend(&mut self, job: Job, anchor: usize, count: usize) {
        let (host, facing) = (self.pieces[anchor].rect(), self.pieces[anchor].facing);
        let adjoining = |side: Direction, facing: Direction| {
            let extent = job.piece.size.facing(facing);
            let centred = host.adjoining(side, extent);
            let slides = (-3..=3)
                .map(move |slide| Spot { rect: centred.moved(square(0, 0).steps(side.right(), slide)), facing });
            slides.filter(move |spot| spot.rect.overlaps(host.beyond(side)))
        };
        let off_host = |spot: Spot| spot.rect.twice_centre().distance(host.twice_centre());
        let salt = self.dice.bits();
        let spots: Vec<Spot> = match job.place {
            Place::Flank => return self.flank(job, anchor),
            Place::Under => self.spots(job, facing).filter(|spot| spot.rect.overlaps(host)).collect(),
            Place::Front => adjoining(facing, facing.opposite()).collect(),
            Place::Around => Direction::ALL.into_iter().flat_map(|side| adjoining(side, side.opposite())).collect(),
            _ => [facing.left(), facing.right(), facing].into_iter().flat_map(|side| adjoining(side, facing)).collect(),
        };
        for _ in 0..count {
            let cost = |this: &Self, spot: Spot| {
                let is_loose = job.place == Place::Beside && !this.has_wall(spot.rect, facing.opposite());
                4 * off_host(spot) + 20 * i32::from(is_loose) + (spot.rect.at().noise(salt) % 4) as i32
            };
            if self.put_best(job, &spots, Some(anchor), cost).is_none() {
                break;
            }
        }
    }

    fn flank(&mut self, job: Job, anchor: usize) {
        let (host, facing) = (self.pieces[anchor].rect(), self.pieces[anchor].facing);
        let extent = job.piece.size.facing(facing);
        let pair = |(gap, forward): (i32, i32)| {
            [facing.left(), facing.right()].map(|side| Spot {
                rect: host.adjoining(side, extent).moved(square(0, 0).steps(side, gap).steps(facing, forward)),
                facing,
            })
        };
        let offsets = [(1, 0), (0, 0), (1, -1), (0, -1), (2, 0), (1, 1), (2, 1), (2, -1)];
        offsets.into_iter().any(|offset| self.try_pair(job, pair(offset), Some(anchor)));
    }
}
