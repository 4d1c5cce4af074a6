//! Rooms from templates, in the slots of a board. `warren` and `descent` both build on this.
//!
//! So that the board shows less, rows are staggered, rooms are shrunk and slid about in their slots,
//! and openings are off centre.

use super::ground::{APPROACH, Cell, Chamber, Ground};
use crate::content::{Content, SLOT, Template};
use crate::generate::context::rng::StageRng;
use crate::generate::furnish::built_in;
use crate::model::dungeon::{Placement, Room, Slot};
use crate::util::geometry::{Direction, Rect, Size, Square, size, square};

/// The most squares by which a row of slots is pushed east.
const STAGGER: u32 = 3;
const SHRINK_CHANCE: u32 = 55;
/// No room is shrunk below this, or below so many squares.
const LEAST_BODY: Size = size(7, 5);
const LEAST_AREA: usize = 35;
/// Wide openings all round would leave a smaller room no floor to furnish.
const AREA_FOR_WIDE_OPENINGS: usize = 45;
const MOST_OFF_CENTRE: i32 = 3;

pub struct Builder<'a> {
    content: &'a Content,
    pub ground: Ground,
    salt: u32,
}

impl<'a> Builder<'a> {
    pub fn new(content: &'a Content, slots: Size, rng: &mut StageRng) -> Self {
        let extent = size((slots.w + 1) * (SLOT.w + 1), slots.h * (SLOT.h + 1));
        Self {
            content,
            ground: Ground::new(Rect::new(square(0, 0), extent).grown(2 * APPROACH)),
            salt: rng.bits(),
        }
    }

    pub fn add_room(
        &mut self,
        debug: Slot,
        template: &Template,
        may_shrink: bool,
        rng: &mut StageRng,
    ) {
        let mut marks: Vec<(Square, u8)> =
            template.marks().filter(|&(_, mark)| mark != b'#').collect();
        for along in [Direction::East, Direction::South] {
            if may_shrink && rng.percent(SHRINK_CHANCE) {
                shrink(&mut marks, along);
            }
        }
        let is_mirrored = rng.percent(50);
        let body = Rect::around(marks.iter().map(|&(at, _)| at));
        let slid = square(
            rng.roll(-body.x.min(1)..=(SLOT.w - body.right()).min(1)),
            rng.roll(-body.y.min(1)..=(SLOT.h - body.bottom()).min(1)),
        );
        let stagger = (square(0, debug.slot.y).noise(self.salt) % (STAGGER + 1)) as i32;
        let origin = square(
            debug.slot.x * (SLOT.w + 1) + stagger,
            debug.slot.y * (SLOT.h + 1),
        );
        let place = |at: Square| {
            origin
                + if is_mirrored {
                    square(SLOT.w - 1 - at.x, at.y)
                } else {
                    at
                }
        };
        let marked = |wanted: &[u8]| -> Vec<Square> {
            marks
                .iter()
                .filter(|(_, mark)| wanted.contains(mark))
                .map(|&(at, _)| place(at + slid))
                .collect()
        };
        let pillars = marked(b"O").into_iter().map(|at| {
            built_in(
                self.content,
                "pillar",
                at,
                Direction::South,
                Placement::Middle,
            )
        });
        let room = Room {
            squares: marked(b".O~"),
            water: marked(b"~"),
            furniture: pillars.collect(),
            debug: Some(debug),
            ..Room::default()
        };
        self.ground.add_chamber(Chamber {
            room,
            slivers: marked(b"/"),
            ..Chamber::default()
        });
    }

    /// A room's last square toward one side, so many squares to the right of its middle line.
    pub fn threshold(&self, room: usize, side: Direction, offset: i32) -> Option<Square> {
        let rim = self
            .ground
            .body(room)
            .adjoining(side, size(1, 1))
            .at()
            .steps(side.right(), offset);
        (1..=SLOT.w / 2)
            .map(|depth| rim.steps(side.opposite(), depth))
            .find(|&at| self.ground.room_at(at) == Some(room))
    }

    /// Opens one room into its neighbour, three squares wide if asked and both walls allow.
    pub fn link(
        &mut self,
        [from, to]: [usize; 2],
        side: Direction,
        is_wide: bool,
        rng: &mut StageRng,
    ) -> Option<()> {
        let is_roomy = [from, to]
            .iter()
            .all(|&room| self.ground.chambers[room].room.squares.len() >= AREA_FOR_WIDE_OPENINGS);
        let openings = |spread: i32| {
            let all = (-MOST_OFF_CENTRE..=MOST_OFF_CENTRE)
                .filter_map(|offset| self.opening([from, to], side, offset, spread));
            all.map(|opening| {
                (
                    opening,
                    (SLOT.w - opening.size().facing(side).h).max(1).pow(3) as u32,
                )
            })
            .collect::<Vec<_>>()
        };
        let wide = if is_wide && is_roomy {
            rng.weighted(openings(1))
        } else {
            None
        };
        let opening = wide.or_else(|| rng.weighted(openings(0)))?;
        self.ground.dig(opening.squares());
        Some(())
    }

    fn opening(
        &self,
        [from, to]: [usize; 2],
        side: Direction,
        offset: i32,
        spread: i32,
    ) -> Option<Rect> {
        let ground = &self.ground;
        let start = self.threshold(from, side, offset)?.step(side);
        let length =
            (0..SLOT.w).find(|&count| ground.cell(start.steps(side, count)) != Cell::Rock)?;
        let opening = Rect::spanning(start, start.steps(side, length - 1)).widened(side, spread);
        let meets = |room: usize, side: Direction| {
            opening
                .beyond(side)
                .squares()
                .all(|at| ground.room_at(at) == Some(room) && !ground.is_taken(at))
        };
        (meets(from, side.opposite())
            && meets(to, side)
            && ground.is_diggable(opening.widened(side, 1)))
        .then_some(opening)
    }
}

/// Takes out two lines that repeat their neighbours, one on each side of the middle, and closes the gaps.
fn shrink(marks: &mut Vec<(Square, u8)>, along: Direction) {
    let line_of = |at: Square| if along.is_vertical() { at.y } else { at.x };
    let (middle, back) = (SLOT.facing(along).h / 2, along.opposite());
    let line = |index: i32| {
        Vec::from_iter(
            marks
                .iter()
                .filter(|(at, _)| line_of(*at) == index)
                .map(|&(at, mark)| (at.steps(back, index), mark)),
        )
    };
    let is_repeat = |&out: &i32| {
        line(middle - out) == line(middle - out + 1) && line(middle + out) == line(middle + out - 1)
    };
    let Some(out) = (1..middle).find(is_repeat) else {
        return;
    };
    let kept = marks
        .iter()
        .filter(|(at, _)| (line_of(*at) - middle).abs() != out);
    let inward = |off: i32| if off.abs() > out { off.signum() } else { 0 };
    let shrunk: Vec<(Square, u8)> = kept
        .map(|&(at, mark)| (at.steps(back, inward(line_of(at) - middle)), mark))
        .collect();
    let body = Rect::around(shrunk.iter().map(|&(at, _)| at));
    if body.w >= LEAST_BODY.w
        && body.h >= LEAST_BODY.h
        && shrunk.iter().filter(|&&(_, mark)| mark == b'.').count() >= LEAST_AREA
    {
        *marks = shrunk;
    }
}
