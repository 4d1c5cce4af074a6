//! The arrangements that make a room look lived in. Each lists the legal spots and chooses among them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Furnisher, Job, MOST_COVER, Spot};
use crate::content::{Body, Function, Place, Rule};
use crate::geometry::{Direction, Rect, Size, Square, size, square};

impl Furnisher<'_> {
    /// Carries out a rule, and says how many pieces it placed.
    pub(super) fn follow(&mut self, rule: &Rule, function: &Function) -> usize {
        if rule.chance.is_some_and(|chance| !self.dice.percent(chance)) || !rule.signature && self.cover() >= MOST_COVER
        {
            return 0;
        }
        let job = Job::new(&rule.piece, rule.place, rule.signature);
        let [least, most] = rule.count;
        let growth = (self.room.squares.len() as i32 - 20 + self.dice.roll(0..=25)).clamp(0, 80) as usize;
        let count = least + ((most - least) * growth + 40) / 80;
        let is_followed_by = |place| {
            function.furniture.iter().any(|other| other.place == place && other.of.as_ref() == Some(&rule.piece))
        };

        let before = self.pieces.len();
        match (rule.place, &rule.of) {
            (_, Some(anchor_kind)) => {
                let anchors: Vec<usize> =
                    (0..before).filter(|&index| self.pieces[index].kind == *anchor_kind).collect();
                anchors.into_iter().for_each(|anchor| self.attend(job, anchor, count));
            }
            (Place::Head, _) => {
                self.at_head(job, is_followed_by(Place::Under) && job.piece.size.area() == 1);
                self.along_walls(job, count.saturating_sub(1));
            }
            (Place::Colonnade, _)
                if !rule.signature && self.pieces.iter().any(|piece| piece.built_in && piece.tall) => {}
            (Place::Row, _) => self.in_rows(job, count, rule.gap),
            (Place::Ranks | Place::Centre, _) if count > 1 => self.in_ranks(job, count, is_followed_by(Place::Around)),
            _ => _ = self.arrange(job, count),
        }
        self.pieces.len() - before
    }

    pub(super) fn arrange(&mut self, job: Job, count: usize) -> usize {
        let before = self.pieces.len();
        match job.place {
            _ if count == 0 => {}
            Place::Corners => self.in_corners(job, count),
            Place::Heap => self.in_heap(job, count),
            Place::Centre | Place::Ranks => self.at_centre(job),
            Place::Colonnade => self.in_colonnade(job, count),
            Place::Aisle => self.down_aisle(job),
            Place::Scatter => self.scattered(job, count),
            _ => self.along_walls(job, count),
        }
        self.pieces.len() - before
    }

    fn spots(&self, job: Job, facing: Direction) -> impl Iterator<Item = Spot> {
        let extent = job.piece.size.facing(facing);
        self.room
            .squares
            .iter()
            .map(move |&at| Spot { rect: Rect::new(at, extent), facing })
            .filter(move |&spot| self.fits(job, spot))
    }

    fn wall_spots(&self, job: Job) -> Vec<Spot> {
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

    /// Puts the piece on the cheapest spot that the room allows.
    fn put_best(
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

    /// Half squares from the room's middle: across the way that `facing` looks, and along it.
    fn off_centre(&self, rect: Rect, facing: Direction) -> (i32, i32) {
        let (offset, ahead) = (rect.twice_centre() - self.body.twice_centre(), facing.unit());
        ((offset.x * ahead.y - offset.y * ahead.x).abs(), offset.x * ahead.x + offset.y * ahead.y)
    }

    /// The spot on the other side of the room's long axis, as seen from the way in.
    fn mirrored(&self, spot: Spot) -> Spot {
        let (Spot { rect, facing }, twice) = (spot, self.body.twice_centre());
        let at = if self.heading.is_vertical() {
            square(twice.x - rect.right(), rect.y)
        } else {
            square(rect.x, twice.y - rect.bottom())
        };
        let is_across = facing.is_vertical() != self.heading.is_vertical();
        Spot { rect: Rect::new(at, rect.size()), facing: if is_across { facing.opposite() } else { facing } }
    }

    fn at_head(&mut self, job: Job, on_dais: bool) {
        let mut spots = self.wall_spots(job);
        if on_dais && self.room.squares.len() >= 55 {
            spots.iter_mut().for_each(|spot| spot.rect = spot.rect.moved(spot.facing.unit()));
        }
        let chosen = self.put_best(job, &spots, None, |this, spot| {
            let (across, along) = this.off_centre(spot.rect, spot.facing);
            let wall =
                if spot.facing == this.heading { 30 } else { 10 * i32::from(spot.facing != this.heading.opposite()) };
            // Measured from the bounding box, so that a long room's ends are not favoured.
            let from_wall = this.body.size().facing(spot.facing).h + along;
            8 * (across / 2) + wall + from_wall + across
        });
        // The rest of the room lines up on its head, even where a door pushed that to another wall.
        self.heading = chosen.map_or(self.heading, |spot| spot.facing.opposite());
    }

    fn along_walls(&mut self, job: Job, count: usize) {
        let (spots, salt) = (if count > 0 { self.wall_spots(job) } else { Vec::new() }, self.dice.bits());
        let mut placed: Vec<Spot> = Vec::new();
        for _ in 0..count {
            let twin = placed.last().map(|&spot| self.mirrored(spot)).filter(|_| placed.len() % 2 == 1);
            let chosen = self.put_best(job, &spots, None, |this, spot| {
                let apart =
                    placed.iter().map(|other| other.rect.at().distance(spot.rect.at())).min().unwrap_or(0).min(5);
                let hemmed = [spot.facing.left(), spot.facing.right()]
                    .into_iter()
                    .filter(|&side| !this.free.covers(spot.rect.beyond(side)));
                let faces_something = !this.free.covers(spot.rect.beyond(spot.facing));
                let noise = (spot.rect.at().noise(salt) % 5) as i32;
                if Some(spot) == twin {
                    -100
                } else {
                    noise - 2 * apart + 2 * hemmed.count() as i32 + 8 * i32::from(faces_something)
                }
            });
            let Some(spot) = chosen else { break };
            placed.push(spot);
        }
    }

    /// Fills the longest stretch of wall evenly, then the next.
    fn in_rows(&mut self, job: Job, mut count: usize, gap: i32) {
        let spots = self.wall_spots(job);
        let wall_of = |spot: &Spot| (spot.facing, if spot.facing.is_vertical() { spot.rect.y } else { spot.rect.x });
        let mut walls = crate::text::grouped(spots, wall_of);
        self.dice.shuffle(&mut walls);
        walls.sort_by_key(|wall| Reverse(wall.len()));
        for wall in walls {
            let mut row: Vec<Spot> = Vec::new();
            for spot in wall
                .into_iter()
                .filter(|&spot| self.fits(job, spot) && self.walkable.covers(spot.rect.beyond(spot.facing)))
            {
                if row.last().is_none_or(|last| last.rect.at().distance(spot.rect.at()) >= job.piece.size.w + gap) {
                    row.push(spot);
                }
            }
            let skipped = row.len().saturating_sub(count) / 2;
            let wanted = count;
            count -= row.into_iter().skip(skipped).take(wanted).filter(|&spot| self.try_put(job, spot, None)).count();
        }
    }

    fn in_corners(&mut self, job: Job, count: usize) {
        let spots = self.wall_spots(job);
        let mut placed = 0;
        // The two corners at the head come first, so that a pair is symmetrical.
        for turns in [0, 1, 2, 3] {
            let index = (self.heading as usize + turns) % 4;
            let corner = self.body.corners()[index];
            let reach = |spot: &Spot| spot.rect.corners()[index].distance(corner);
            // A flat piece, such as a cobweb, is drawn for the corner behind its right hand.
            let is_tucked_in = |spot: &Spot| self.has_wall(spot.rect, spot.facing.right());
            let near: Vec<Spot> = spots
                .iter()
                .copied()
                .filter(|spot| reach(spot) <= 3 && (job.piece.body != Body::Flat || is_tucked_in(spot)))
                .collect();
            let cost = |this: &Self, spot: Spot| {
                2 * reach(&spot) + i32::from(spot.facing.is_vertical() != this.heading.is_vertical())
            };
            if placed < count && self.put_best(job, &near, None, cost).is_some() {
                placed += 1;
            }
        }
    }

    fn in_heap(&mut self, job: Job, count: usize) {
        let spots: Vec<Spot> = self.spots(job, Direction::South).collect();
        let reach = |spot: &Spot, corner: Square| spot.rect.twice_centre().distance(corner + corner + square(1, 1)) + 2;
        let space_at = |corner: Square| spots.iter().map(|spot| (9 - reach(spot, corner)).max(0)).sum::<i32>();
        let salt = self.dice.bits();
        // A round room has no corners, so its nearest squares stand in for them.
        let nearest = |corner: Square| {
            self.room.squares.iter().copied().min_by_key(|&at| {
                let offset = Rect::of(at).twice_centre() - (corner + corner);
                offset.x * offset.x + offset.y * offset.y
            })
        };
        let corner = self
            .body
            .corners()
            .into_iter()
            .filter_map(nearest)
            .max_by_key(|&corner| (space_at(corner), corner.noise(salt)))
            .unwrap_or_default();
        let near: Vec<Spot> = spots.into_iter().filter(|spot| reach(spot, corner) <= 9).collect();
        for _ in 0..count {
            let cost = |_: &Self, spot: Spot| 2 * reach(&spot, corner) + (spot.rect.at().noise(salt) % 3) as i32;
            if self.put_best(job, &near, None, cost).is_none() {
                break;
            }
        }
    }

    /// Toward the way in, unless a long piece would then lie across a long room.
    fn middle_facing(&self, job: Job) -> Direction {
        let facing = self.heading.opposite();
        let (room, piece) = (self.body.size().facing(facing), job.piece.size);
        if (room.w - room.h) * (piece.w - piece.h) < -3 { facing.right() } else { facing }
    }

    fn at_centre(&mut self, job: Job) {
        let facing = self.middle_facing(job);
        let spots: Vec<Spot> = self.spots(job, facing).filter(|spot| !self.touches_wall(spot.rect)).collect();
        self.put_best(job, &spots, None, |this, spot| {
            let (across, along) = this.off_centre(spot.rect, this.heading);
            2 * across * across + along * along
        });
    }

    /// The fullest symmetrical block of at most `count` pieces.
    fn in_ranks(&mut self, job: Job, count: usize, has_seats: bool) {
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
        best.1.into_iter().for_each(|spot| _ = self.try_put(job, spot, None));
    }

    fn in_colonnade(&mut self, job: Job, count: usize) {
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
        best.into_iter().for_each(|pair| _ = self.try_pair(job, pair, None));
    }

    fn try_pair(&mut self, job: Job, pair: [Spot; 2], anchor: Option<usize>) -> bool {
        pair.iter().all(|&spot| self.allows(job, spot))
            && pair.into_iter().filter(|&spot| self.try_put(job, spot, anchor)).count() > 0
    }

    /// A runner down the middle, as far as it can go in one length.
    fn down_aisle(&mut self, job: Job) {
        let heading = self.heading;
        let head = self.pieces.iter().zip(&self.origins).find(|(_, origin)| origin.place == Place::Head);
        let start = head.map_or(self.body, |(piece, _)| piece.rect()).adjoining(heading, size(1, 1)).at();
        let line = (1..=self.body.size().facing(heading).h).map(|count| start.steps(heading.opposite(), count));
        let is_bare = |at: &Square| self.bare.contains(*at) && self.free.contains(*at);
        let run: Vec<Square> = line.skip_while(|at| !is_bare(at)).take_while(is_bare).collect();
        if run.len() >= 3 {
            self.put(job, Spot { rect: Rect::around(run), facing: heading.opposite() }, None);
        }
    }

    fn scattered(&mut self, job: Job, count: usize) {
        for _ in 0..count {
            let (facing, salt) = (*self.dice.pick(&Direction::ALL), self.dice.bits());
            let spots: Vec<Spot> = self.spots(job, facing).chain(self.spots(job, facing.right())).collect();
            self.put_best(job, &spots, None, |this, spot| {
                let is_crowded = Direction::ALL.into_iter().any(|side| !this.free.covers(spot.rect.beyond(side)));
                (spot.rect.at().noise(salt) % 16) as i32 + 10 * i32::from(is_crowded)
            });
        }
    }

    /// Places pieces that belong to another.
    fn attend(&mut self, job: Job, anchor: usize, count: usize) {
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

/// Where each of `count` things starts when they are centred in a length, `gap` apart. The middle
/// gap takes an odd square, which keeps the row symmetrical.
fn spread(length: i32, thing: i32, gap: i32, count: i32) -> Option<impl Iterator<Item = i32> + Clone> {
    let slack = length - count * thing - (count - 1) * gap;
    let widened = move |index: i32| i32::from(count % 2 == 0 && index >= count / 2) * (slack % 2);
    (slack >= 0).then(move || (0..count).map(move |index| slack / 2 + index * (thing + gap) + widened(index)))
}
