//! Squares for creatures, traps and the room's number, on the same grid as the furniture.

use super::Furnisher;
use crate::content::{PIECES, Pattern};
use crate::geometry::{Rect, Square, size, square};

impl Furnisher<'_> {
    /// How many squares a fight may fill and leave room for the party.
    pub fn standing_room(&self) -> u32 {
        (self.free.count() * 2 / 7) as u32
    }

    /// Claims the free block nearest to a point, which is given in half squares.
    fn claim(&mut self, side: i32, target: Square) -> Option<Square> {
        let blocks = self
            .room
            .squares
            .iter()
            .map(|&at| Rect::new(at, size(side, side)))
            .filter(|&block| self.free.covers(block));
        let block = blocks.min_by_key(|&block| {
            block.twice_centre().distance(target) + 3 * i32::from(self.keep_clear.touches(block))
        })?;
        self.free.remove(block);
        Some(block.at())
    }

    /// The leader stands before the head of the room; on the furniture, if it is too big for the floor.
    pub fn enthrone(&mut self, side: i32) -> Square {
        let before = self.head().map_or(self.body, |piece| piece.rect().adjoining(piece.facing, size(side, side)));
        self.leader = Some(before.twice_centre());
        self.claim(side, before.twice_centre()).unwrap_or_else(|| {
            let block = Rect::new(self.body.at(), size(side, side));
            let block = block.moved(square((self.body.w - side) / 2, (self.body.h - side) / 2));
            self.free.remove(block);
            block.at()
        })
    }

    /// Stands a creature at the formation's next mark.
    pub fn stand(&mut self, side: i32, formation: &Pattern) -> Option<Square> {
        let mark = formation.over(self.body).cycle().nth(self.creatures_placed)?;
        self.creatures_placed += 1;
        // An escort closes half the distance to its leader.
        let mark = Rect::of(mark).twice_centre();
        self.claim(side, self.leader.map_or(mark, |leader| square((mark.x + leader.x) / 2, (mark.y + leader.y) / 2)))
    }

    /// Stands all of them, or none if they would not leave a place for the room's number.
    pub fn stand_all(&mut self, sides: &[i32], formation: &Pattern) -> Option<Vec<Square>> {
        let before = (self.free.clone(), self.creatures_placed);
        let spots: Option<Vec<Square>> = sides.iter().map(|&side| self.stand(side, formation)).collect();
        let spots = spots.filter(|spots| spots.is_empty() || self.free.has_two_by_two());
        if spots.is_none() {
            (self.free, self.creatures_placed) = before;
        }
        spots
    }

    pub(super) fn reserve_number(&mut self) {
        let blocks =
            self.room.squares.iter().map(|&at| Rect::new(at, size(2, 2))).filter(|&block| self.free.covers(block));
        let cost = |&block: &Rect| {
            block.twice_centre().distance(self.body.twice_centre()) + 20 * i32::from(!self.bare.covers(block))
        };
        if let Some(block) = blocks.min_by_key(cost).filter(|_| self.free.count() >= self.spare + 4) {
            self.free.remove(block);
        }
    }

    pub fn trap_floor(&mut self, pattern: &Pattern, most: usize) -> Vec<Square> {
        self.room.water.iter().for_each(|&at| self.free.remove(Rect::of(at)));
        pattern.over(self.body).take(most).filter_map(|mark| self.claim(1, Rect::of(mark).twice_centre())).collect()
    }

    /// Squares of wall that belong to this room alone and have open floor before them.
    pub fn trap_walls(&self, pattern: &Pattern, most: usize) -> Vec<Square> {
        let is_open = |at: Square| self.map.is_open(at);
        let before = self.room.squares.iter().filter(|&&at| self.free.contains(at));
        let mut walls: Vec<Square> = before.flat_map(|at| at.neighbours()).collect();
        walls.retain(|&at| !is_open(at) && at.neighbours().into_iter().filter(|&next| is_open(next)).count() == 1);
        let nearest =
            |mark: Square| Some(walls.swap_remove((0..walls.len()).min_by_key(|&index| walls[index].distance(mark))?));
        pattern.over(self.body).take(most).filter_map(nearest).collect()
    }

    /// The piece most worth trapping.
    pub fn stash(&self) -> Option<Square> {
        let stashes = self
            .pieces
            .iter()
            .filter(|piece| piece.blocks && PIECES.get(&piece.kind).is_some_and(|kind| kind.stash.is_some()));
        stashes.min_by_key(|piece| piece.kind != "chest").map(|piece| piece.at)
    }
}
