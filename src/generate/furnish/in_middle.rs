//! Arrangements that stand clear of the walls.

use super::{Furnisher, Job, Spot};
use crate::geometry::{Direction, Rect, Size, Square, size, square};

impl Furnisher<'_> {
    /// Toward the way in, unless a long piece would then lie across a long room.
    fn middle_facing(&self, job: Job) -> Direction {
        let facing = self.heading.opposite();
        let (room, piece) = (self.body.size().facing(facing), job.piece.size);
        if (room.w - room.h) * (piece.w - piece.h) < -3 { facing.right() } else { facing }
    }

    pub(super) fn at_centre(&mut self, job: Job) {
        let facing = self.middle_facing(job);
        let spots: Vec<Spot> = self.spots(job, facing).filter(|spot| !self.touches_wall(spot.rect)).collect();
        self.put_best(job, &spots, None, |this, spot| {
            let (across, along) = this.off_centre(spot.rect, this.heading);
            2 * across * across + along * along
        });
    }

    /// The fullest symmetrical block of at most `count` pieces.
    pub(super) fn in_ranks(&mut self, job: Job, count: usize, has_seats: bool) {
        let mut best: (i32, Vec<Spot>) = (0, Vec::new());
        for (turned, facing) in [(0, self.heading), (1, self.heading.right())] {
            let extent = job.piece.size.facing(facing);
            let aisles = if has_seats { size(1, 3).facing(facing) } else { size(1, 1) };
            let inner = self.body.grown(-1);
            for (columns, rows) in (1..=5).flat_map(|columns| (1..=5).map(move |rows| (columns, rows))) {
                let (Some(xs), Some(ys)) =
                    (spread(inner.w, extent.w, aisles.w, columns), spread(inner.h, extent.h, aisles.h, rows))
                else {
                    continue;
                };
                let all = ys.flat_map(|y| {
                    xs.clone().map(move |x| Spot { rect: Rect::new(inner.at() + square(x, y), extent), facing })
                });
                let spots: Vec<Spot> =
                    all.filter(|&spot| self.fits(job, spot) && !self.touches_wall(spot.rect)).collect();
                let missing = columns * rows - spots.len() as i32;
                // Seats look toward the head; things with no front may lie either way.
                let score = 6 * spots.len() as i32
                    - 2 * missing
                    - turned * if job.piece.size.w > 1 && !has_seats { 9 } else { 1 };
                if spots.len() <= count && score > best.0 {
                    best = (score, spots);
                }
            }
        }
        if best.1.is_empty() {
            self.at_centre(job);
        }
        for spot in best.1 {
            self.try_put(job, spot, None);
        }
    }

    pub(super) fn in_colonnade(&mut self, job: Job, count: usize) {
        let heading = self.heading;
        let Size { w: breadth, h: length } = self.body.size().facing(heading);
        let facing = if heading.is_vertical() { Direction::East } else { Direction::South };
        let extent = job.piece.size.facing(facing);
        let depth = extent.facing(heading).h;
        let mut best: Vec<[Spot; 2]> = Vec::new();
        for inset in [2, 1, 3].into_iter().filter(|inset| breadth - 2 * (inset + extent.facing(heading).w) >= 3) {
            for (pairs, gap) in (1..=(count as i32 / 2).max(1)).flat_map(|pairs| [(pairs, 2), (pairs, 1)]) {
                let spots = spread(length - 2, depth, gap, pairs).into_iter().flatten().map(|along| {
                    let offset =
                        if heading.is_vertical() { square(inset, along + 1) } else { square(along + 1, inset) };
                    let spot = Spot { rect: Rect::new(self.body.at() + offset, extent), facing };
                    [spot, self.mirrored(spot)]
                });
                let fitting: Vec<[Spot; 2]> =
                    spots.filter(|pair| pair.iter().all(|&spot| self.fits(job, spot))).collect();
                if fitting.len() > best.len() {
                    best = fitting;
                }
            }
        }
        for pair in best {
            self.try_pair(job, pair, None);
        }
    }

    /// A runner down the middle, as far as it can go in one length.
    pub(super) fn down_aisle(&mut self, job: Job) {
        let heading = self.heading;
        let start = self.head().map_or(self.body, |piece| piece.rect()).adjoining(heading, size(1, 1)).at();
        let line = (1..=self.body.size().facing(heading).h).map(|count| start.steps(heading.opposite(), count));
        let is_bare = |at: &Square| self.bare.contains(*at) && self.free.contains(*at);
        let run: Vec<Square> = line.skip_while(|at| !is_bare(at)).take_while(is_bare).collect();
        if run.len() >= 3 {
            self.put(job, Spot { rect: Rect::around(run), facing: heading.opposite() }, None);
        }
    }

    pub(super) fn scattered(&mut self, job: Job, count: usize) {
        for _ in 0..count {
            let (facing, salt) = (*self.dice.pick(&Direction::ALL), self.dice.bits());
            let spots: Vec<Spot> = self.spots(job, facing).chain(self.spots(job, facing.right())).collect();
            self.put_best(job, &spots, None, |this, spot| {
                let is_crowded = Direction::ALL.into_iter().any(|side| !this.free.covers(spot.rect.beyond(side)));
                (spot.rect.at().noise(salt) % 16) as i32 + 10 * i32::from(is_crowded)
            });
        }
    }
}

/// Where each of `count` things starts when they are centred in a length, `gap` apart. The middle
/// gap takes an odd square, which keeps the row symmetrical.
fn spread(length: i32, thing: i32, gap: i32, count: i32) -> Option<impl Iterator<Item = i32> + Clone> {
    let slack = length - count * thing - (count - 1) * gap;
    let widened = move |index: i32| i32::from(count % 2 == 0 && index >= count / 2) * (slack % 2);
    (slack >= 0).then(move || (0..count).map(move |index| slack / 2 + index * (thing + gap) + widened(index)))
}
