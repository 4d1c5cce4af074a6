//! Arrangements with their backs to the walls. Each lists the legal spots and chooses among them.

use std::cmp::Reverse;

use super::{Furnisher, Job, Spot};
use crate::content::Body;
use crate::geometry::{Direction, Rect, Square, square};
use crate::grouping::grouped;

impl Furnisher<'_> {
    pub(super) fn at_head(&mut self, job: Job, on_dais: bool) {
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
            14 * (across / 2) + wall + from_wall + across
        });
        // The rest of the room lines up on its head, even where a door pushed that to another wall.
        self.heading = chosen.map_or(self.heading, |spot| spot.facing.opposite());
    }

    pub(super) fn along_walls(&mut self, job: Job, count: usize) {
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
    pub(super) fn in_rows(&mut self, job: Job, mut count: usize, gap: i32) {
        let spots = self.wall_spots(job);
        let wall_of = |spot: &Spot| (spot.facing, if spot.facing.is_vertical() { spot.rect.y } else { spot.rect.x });
        let mut walls = grouped(spots, wall_of);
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

    pub(super) fn in_corners(&mut self, job: Job, count: usize) {
        let spots = self.wall_spots(job);
        let mut placed = 0;
        // The two corners at the head come first, so that a pair is symmetrical.
        for turns in 0..4 {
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

    pub(super) fn in_heap(&mut self, job: Job, count: usize) {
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
}
