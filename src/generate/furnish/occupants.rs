//! Squares for creatures and traps, on the same grid as the furniture.

use super::furnisher::Furnisher;
use crate::content::Pattern;
use crate::model::dungeon::Floor;
use crate::util::geometry::{Rect, Square, size, square};

/// A fight may fill so many sevenths of the free floor, which leaves room for the party.
const SEVENTHS_FOR_CREATURES: usize = 2;
const SEVENTHS_FOR_COURT: usize = 4;

pub fn standing_room(room: &Furnisher, is_court: bool) -> u32 {
    (room.grid.free.count()
        * if is_court {
            SEVENTHS_FOR_COURT
        } else {
            SEVENTHS_FOR_CREATURES
        })
    .div_ceil(7) as u32
}

/// Before the piece that the room is arranged toward, or else in its middle.
pub fn stand_at_head(room: &mut Furnisher, side: i32) -> Option<Square> {
    let before = room.head().map_or(room.space.body, |piece| {
        piece.rect().adjoining(piece.facing, size(side, side))
    });
    room.grid.claim(&room.space, side, before.twice_centre())
}

/// A leader that is too big for the floor stands on the furniture.
pub fn enthrone(room: &mut Furnisher, side: i32) -> Square {
    stand_at_head(room, side).unwrap_or_else(|| {
        let body = room.space.body;
        let block = Rect::new(
            body.at() + square((body.w - side) / 2, (body.h - side) / 2),
            size(side, side),
        );
        room.grid.free.remove(block);
        // Or through the walls, if the room itself is too small.
        room.space
            .room
            .squares
            .iter()
            .copied()
            .min_by_key(|at| at.distance(block.at()))
            .unwrap_or(block.at())
    })
}

/// A square toward one side, for somebody or something that is no part of a fight.
pub fn stand_aside(room: &mut Furnisher) -> Option<Square> {
    let side = *room
        .rng
        .pick(&[room.space.heading.left(), room.space.heading.right()]);
    let inner = room.space.body.grown(-1).beyond(side);
    room.grid.claim(&room.space, 1, inner.twice_centre())
}

/// A fight taking its places, mark by mark.
#[derive(Clone)]
pub struct Formation<'a> {
    pattern: &'a Pattern,
    /// The space of the leader, whom the others escort.
    pub leader: Option<Rect>,
    stood: usize,
}

impl<'a> Formation<'a> {
    pub fn new(pattern: &'a Pattern) -> Self {
        Self {
            pattern,
            leader: None,
            stood: 0,
        }
    }

    pub fn stand(&mut self, room: &mut Furnisher, side: i32) -> Option<Square> {
        let mut mark =
            Rect::of(self.pattern.over(room.space.body).cycle().nth(self.stood)?).twice_centre();
        self.stood += 1;
        // An escort closes half the distance to its leader.
        if let Some(leader) = self.leader.map(Rect::twice_centre) {
            mark = square((mark.x + leader.x) / 2, (mark.y + leader.y) / 2);
        }
        room.grid.claim(&room.space, side, mark)
    }

    /// Stands all of them, or none if they would not leave a place for the room's number.
    pub fn stand_all(&mut self, room: &mut Furnisher, sides: &[i32]) -> Option<Vec<Square>> {
        let before = (self.clone(), room.grid.clone());
        let squares: Option<Vec<Square>> =
            sides.iter().map(|&side| self.stand(room, side)).collect();
        let squares =
            squares.filter(|squares| squares.is_empty() || room.grid.free.has_two_by_two());
        if squares.is_none() {
            (*self, room.grid) = before;
        }
        squares
    }
}

pub fn trap_floor(room: &mut Furnisher, pattern: &Pattern, most: usize) -> Vec<Square> {
    for &at in &room.space.room.water {
        room.grid.free.remove(Rect::of(at));
    }
    let mut squares = Vec::new();
    for mark in pattern.over(room.space.body).take(most) {
        squares.extend(
            room.grid
                .claim(&room.space, 1, Rect::of(mark).twice_centre()),
        );
    }
    squares
}

/// Squares of wall that belong to this room alone and have open floor before them.
pub fn trap_walls(room: &Furnisher, floor: &Floor, pattern: &Pattern, most: usize) -> Vec<Square> {
    let before = room
        .space
        .room
        .squares
        .iter()
        .filter(|&&at| room.grid.free.contains(at));
    let mut walls: Vec<Square> = before
        .flat_map(|at| at.neighbours())
        .filter(|&at| !floor.is_open(at))
        .collect();
    walls.retain(|at| {
        at.neighbours()
            .into_iter()
            .filter(|&next| floor.is_open(next))
            .count()
            == 1
    });
    let mut squares = Vec::new();
    for mark in pattern.over(room.space.body).take(most) {
        if let Some(nearest) = (0..walls.len()).min_by_key(|&index| walls[index].distance(mark)) {
            squares.push(walls.swap_remove(nearest));
        }
    }
    squares
}

/// The piece most worth trapping.
pub fn stash(room: &Furnisher) -> Option<Square> {
    let solid = room
        .pieces()
        .filter(|piece| piece.blocks && !piece.built_in);
    let known = solid.filter_map(|piece| Some((piece.at, room.content.pieces.get(&piece.kind)?)));
    known
        .filter(|(_, kind)| kind.stash.is_some())
        .min_by_key(|(_, kind)| !kind.strongbox)
        .map(|(at, _)| at)
}
