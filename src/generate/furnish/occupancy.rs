//! Which of a room's squares are taken, by furniture, creatures and traps alike.

use super::space::Space;
use super::square_set::SquareSet;
use super::task::{Need, Task};
use crate::content::{Arrangement, PieceBody};
use crate::model::dungeon::Floor;
use crate::util::geometry::{Rect, Square, size};

/// Beyond this share of its floor, in percent, a room takes no more furniture.
const MOST_COVER: usize = 46;
/// One square in so many is left for the party to stand on, besides these for the room's number.
const PARTY_SHARE: usize = 5;
const NUMBER_SQUARES: usize = 4;
/// A flat piece of up to so many squares would look like a doormat before a door.
const DOORMAT: i32 = 2;
/// In half squares: how far a creature goes to keep out of a doorway, and a number to keep off a rug.
const DOORWAY_COST: i32 = 3;
const RUG_COST: i32 = 20;
/// And how far anyone goes to keep out of a stream or a cell.
const AWKWARD_COST: i32 = 40;

#[derive(Clone)]
pub struct Occupancy {
    /// The squares with nothing on them but a rug.
    pub free: SquareSet,
    /// The squares that no solid piece blocks.
    pub walkable: SquareSet,
    /// The squares that could still take a flat piece.
    pub bare: SquareSet,
    /// Before doors, round stairs and under water: free, but not for furniture.
    keep_clear: SquareSet,
    /// Under terrain: only what the room cannot do without may stand there.
    rough: SquareSet,
    /// How many free squares furniture must leave for creatures and traps.
    pub spare: usize,
    /// While pieces are being built in: what would be walkable with those alone, as it may be after a restock.
    pub unfurnished: Option<SquareSet>,
    area: usize,
    covered: usize,
}

impl Occupancy {
    /// With whatever the room already holds. `creatures` are the spaces of its monsters and people.
    pub fn new(floor: &Floor, space: &Space, creatures: impl Iterator<Item = Rect>) -> Self {
        let room = space.room;
        let all = SquareSet::of(room);
        let mut this = Self {
            free: all.clone(),
            walkable: all.clone(),
            bare: all,
            keep_clear: SquareSet::new(room.bounds()),
            rough: SquareSet::new(room.bounds()),
            spare: 0,
            unfurnished: None,
            area: space.area(),
            covered: 0,
        };
        for threshold in &space.thresholds {
            this.keep_clear.insert(threshold.rect);
        }
        for stairs in floor.stairs_in(room) {
            this.free.remove(stairs.rect());
            this.bare.remove(stairs.rect());
            if let Some(toward) = stairs.toward {
                this.keep_clear
                    .insert(stairs.rect().beyond(toward.opposite()));
            }
        }
        for &at in &room.water {
            this.keep_clear.insert(Rect::of(at));
            this.bare.remove(Rect::of(at));
        }
        for terrain in &space.terrain {
            for &at in &terrain.squares {
                this.rough.insert(Rect::of(at));
                this.bare.remove(Rect::of(at));
            }
            for at in terrain.blocked() {
                this.free.remove(Rect::of(at));
                this.walkable.remove(Rect::of(at));
            }
            for at in terrain
                .crossings
                .iter()
                .flat_map(|at| at.neighbours().into_iter().chain([*at]))
            {
                this.keep_clear.insert(Rect::of(at));
            }
        }
        for &door in &space.cell_doors {
            this.free.remove(Rect::of(door));
            this.bare.remove(Rect::of(door));
            door.neighbours()
                .into_iter()
                .for_each(|at| this.keep_clear.insert(Rect::of(at)));
        }
        for piece in room
            .furniture
            .iter()
            .filter(|piece| !piece.is_between_squares())
        {
            this.free.remove(piece.rect());
            if piece.blocks {
                this.walkable.remove(piece.rect());
            }
        }
        for rect in creatures.chain(room.traps.iter().map(|trap| Rect::of(trap.at))) {
            this.free.remove(rect);
        }
        this
    }

    /// The percentage of the floor that is under furniture, rugs aside.
    pub fn cover(&self) -> usize {
        100 * self.covered / self.area
    }

    pub fn is_full(&self) -> bool {
        self.cover() >= MOST_COVER
    }

    pub fn is_empty(&self, at: Square) -> bool {
        self.bare.contains(at) && self.free.contains(at)
    }

    /// Whether the squares are there to be had.
    pub fn fits(&self, task: Task, rect: Rect) -> bool {
        match (task.piece.body, task.arrangement) {
            (PieceBody::Flat, Arrangement::Under) => self.bare.covers(rect),
            (PieceBody::Flat, _) => {
                self.bare.covers(rect)
                    && (self.free.covers(rect) || task.need == Need::Forced)
                    && (rect.size().area() > DOORMAT || !self.keep_clear.touches(rect))
            }
            _ => {
                self.free.covers(rect)
                    && !self.keep_clear.touches(rect)
                    && (task.need == Need::Forced || !self.rough.touches(rect))
                    && (task.may_stand_on_rug() || self.bare.covers(rect))
            }
        }
    }

    /// Whether the room would still work with the piece in it.
    pub fn can_bear(&self, task: Task, rect: Rect) -> bool {
        let is_roomy = task.need == Need::Forced || task.is_rug(rect) || self.leaves_space(rect);
        let mut floors = [&self.walkable].into_iter().chain(&self.unfurnished);
        is_roomy
            && (task.piece.body != PieceBody::Solid
                || floors.all(|floor| floor.without(rect).is_connected()))
    }

    fn leaves_space(&self, rect: Rect) -> bool {
        let free = self.free.without(rect);
        let had_bare_block = self.free.has_two_by_two_in(&self.bare);
        let has_place_for_number =
            free.has_two_by_two_in(if had_bare_block { &self.bare } else { &free });
        has_place_for_number
            && free.count() >= self.spare + NUMBER_SQUARES + self.area / PARTY_SHARE
            && !self.is_full()
    }

    pub fn occupy(&mut self, task: Task, rect: Rect) {
        match task.piece.body {
            PieceBody::Flat => self.bare.remove(rect),
            PieceBody::Solid => [&mut self.walkable]
                .into_iter()
                .chain(&mut self.unfurnished)
                .for_each(|floor| floor.remove(rect)),
            PieceBody::Loose | PieceBody::Hung => {}
        }
        if task.piece.body != PieceBody::Flat {
            self.covered += rect.size().area() as usize;
        }
        if !task.is_rug(rect) {
            self.free.remove(rect);
        }
    }

    /// Claims the free block nearest to a point, which is given in half squares.
    pub fn claim(&mut self, space: &Space, side: i32, target: Square) -> Option<Square> {
        let block = self.free_blocks(space, side).min_by_key(|&block| {
            block.twice_centre().distance(target)
                + DOORWAY_COST * i32::from(self.keep_clear.touches(block))
                + AWKWARD_COST * i32::from(self.rough.touches(block) || space.is_in_cell(block))
        })?;
        self.free.remove(block);
        Some(block.at())
    }

    pub fn reserve_number(&mut self, space: &Space) {
        let block = self.free_blocks(space, 2).min_by_key(|&block| {
            block.twice_centre().distance(space.body.twice_centre())
                + RUG_COST * i32::from(!self.bare.covers(block))
        });
        if let Some(block) = block
            && self.free.count() >= self.spare + NUMBER_SQUARES
        {
            self.free.remove(block);
        }
    }

    fn free_blocks(&self, space: &Space, side: i32) -> impl Iterator<Item = Rect> {
        let blocks = space
            .room
            .squares
            .iter()
            .map(move |&at| Rect::new(at, size(side, side)));
        blocks.filter(|&block| self.free.covers(block))
    }
}
