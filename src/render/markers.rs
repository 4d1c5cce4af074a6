//! What is written over a painted floor: traps, creatures, secret doors and room numbers.

use super::canvas::Canvas;
use super::cover::{Cover, cover};
use super::lettering::{Face, Label};
use super::painter::Painter;
use super::pose::Pose;
use super::sprites;
use super::walls::Walls;
use crate::content::Art;
use crate::dungeon::{DoorKind, Mount, RoomNumber};
use crate::geometry::{Direction, Grid, Point, Rect, point, size};
use crate::view::{CreatureView, FloorView, RoomView, TrapView};

/// The size of a badge's type for one, two and three digits, as a share of its diameter.
const DIGIT_SIZES: [f32; 3] = [0.84, 0.74, 0.52];
/// A disc this much wider than its block covers only the margins of the squares beside it.
const BADGE_OVERHANG: f32 = 0.15;
/// A number would go so many half squares further from the middle to keep off a square of rug.
const RUG_COST: i32 = 12;

/// A room's number, white on black, `diameter` pixels across.
pub fn badge(canvas: &mut Canvas, art: &Art, number: RoomNumber, at: Point, diameter: f32) {
    canvas.stamp(&sprites::marker(art, "badge", Pose::upright(diameter as i32)), at.round().as_ivec2());
    let digits = number.to_string();
    let size = diameter * DIGIT_SIZES[digits.len().min(DIGIT_SIZES.len()) - 1];
    Label::new(&digits, Face::Bold, size).white().draw_centred(canvas, at.round());
}

impl Painter<'_> {
    /// Creatures bear the letters that `initials` gives them, or else a skull.
    pub fn mark_floor(&mut self, floor: &FloorView, walls: &Walls, initials: impl Fn(&CreatureView) -> Option<String>) {
        for door in floor.doors().filter(|door| door.kind == DoorKind::Secret) {
            // On its stretch of wall; between them, if it has a room and so a stretch on each side.
            let middles = walls.secret.iter().map(|&[from, to]| from.midpoint(to));
            let own = middles.filter(|middle| middle.distance(door.at.centre()) < 0.6);
            if let Some(at) = own.reduce(Point::midpoint) {
                self.mark("secret", at, 1.0);
            }
        }
        for trap in floor.passages.iter().flat_map(|passage| &passage.traps) {
            self.mark("trap", trap.at.centre(), 0.95);
        }
        for room in &floor.rooms {
            for trap in &room.traps {
                self.mark_trap(trap, room);
            }
            if let Some(at) = room.oddity {
                self.mark("oddity", at.corner() + point(0.9, 0.1), 0.8);
            }
            for creature in &room.creatures {
                self.mark_creature(creature, initials(creature));
            }
            for stairs in &room.stairs {
                if let Some(toward) = stairs.toward {
                    let outside = stairs.rect().beyond(toward).centre() + toward.vector() / 4.0;
                    self.mark_facing("way-in", outside, toward.opposite());
                }
            }
        }
    }

    fn mark_creature(&mut self, creature: &CreatureView, initials: Option<String>) {
        let (at, side) = (creature.space.centre(), creature.space.w as f32);
        let side = side - 0.12 * (side - 1.0) + if creature.leader { 0.15 } else { 0.0 };
        self.mark(if creature.leader { "leader" } else { "creature" }, at, side);
        let Some(letters) = initials else { return self.mark("skull", at, side) };
        let at = self.place(at);
        Label::new(&letters, Face::Bold, 0.42 * side * self.scale as f32).white().draw_centred(&mut self.canvas, at);
    }

    fn mark_trap(&mut self, trap: &TrapView, room: &RoomView) {
        let at = trap.at.centre();
        let inward = Direction::ALL.into_iter().find(|&side| room.squares.contains(&trap.at.step(side)));
        match (trap.mount, inward) {
            (Mount::Wall, Some(inward)) => self.mark("trap", at + 0.4 * inward.vector(), 0.85),
            (Mount::Object, _) => self.mark("trap", at + point(0.25, -0.2), 0.7),
            _ => self.mark("trap", at, 0.95),
        }
    }

    /// On the free block nearest the middle, `diameter` squares across if there is space for that.
    pub fn number_room(&mut self, room: &RoomView, diameter: f32) {
        let cover = cover(room);
        let widest = (diameter - BADGE_OVERHANG).ceil() as i32;
        let block = (1..=widest).rev().find_map(|side| free_block(room, &cover, side));
        let block = block.unwrap_or(Rect::of(room.squares[0]));
        let (at, diameter) = (self.place(block.centre()), diameter.min(block.w as f32 + BADGE_OVERHANG));
        badge(&mut self.canvas, &self.view.art, room.number, at, diameter * self.scale as f32);
    }
}

fn free_block(room: &RoomView, cover: &Grid<Cover>, side: i32) -> Option<Rect> {
    let most_hidden = if side < 3 { Cover::Rug } else { Cover::Nothing };
    let middle = room.bounds().twice_centre();
    let blocks = room.squares.iter().map(|&at| Rect::new(at, size(side, side)));
    blocks.filter(|block| block.squares().all(|at| cover.get(at) <= most_hidden)).min_by_key(|block| {
        let rugs = block.squares().filter(|&at| cover.get(at) == Cover::Rug).count() as i32;
        block.twice_centre().distance(middle) + RUG_COST * rugs
    })
}
