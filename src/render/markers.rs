//! What is written over a painted floor: traps, creatures, secret doors and room numbers.

use super::canvas::Canvas;
use super::lettering::{Face, Label};
use super::painter::Painter;
use super::sprites::{self, Pose};
use super::walls::Walls;
use crate::dungeon::view::{CreatureView, FloorView, RoomView, TrapView};
use crate::dungeon::{DoorKind, Mount, RoomNumber};
use crate::geometry::{Direction, Grid, Point, Rect, size};
use crate::outline;

/// What covers a square, from what a label should least mind hiding.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    Nothing,
    Rug,
    #[default]
    Wall,
    Something,
}

pub fn cover(room: &RoomView) -> Grid<Cover> {
    let mut cover = Grid::new(room.bounds().grown(1));
    room.squares.iter().for_each(|&at| cover.set(at, Cover::Nothing));
    let (rugs, pieces): (Vec<_>, Vec<_>) = room.furniture.iter().partition(|piece| piece.flat);
    rugs.iter().flat_map(|rug| rug.rect().squares()).for_each(|at| cover.set(at, Cover::Rug));
    let things = pieces.iter().map(|piece| piece.rect()).chain(room.stairs.iter().map(|stairs| stairs.rect()));
    let marks =
        room.creatures.iter().map(|creature| creature.space).chain(room.traps.iter().map(|trap| Rect::of(trap.at)));
    things.chain(marks).flat_map(Rect::squares).for_each(|at| cover.set(at, Cover::Something));
    cover
}

/// A room's number, white on black, `diameter` pixels across.
pub fn badge(canvas: &mut Canvas, number: RoomNumber, at: Point, diameter: f32) {
    canvas.stamp(&sprites::marker("badge", Pose::upright(diameter as i32)), at.map(|axis| axis.round() as i32));
    let digits = number.to_string();
    let size = diameter * [0.84, 0.74, 0.52][(digits.len() - 1).min(2)];
    Label::new(&digits, Face::Bold, size).white().draw_centred(canvas, at.map(f32::round));
}

impl Painter {
    /// Creatures bear the letters that `initials` gives them, or else a skull.
    pub fn mark_floor(&mut self, floor: &FloorView, walls: &Walls, initials: impl Fn(&CreatureView) -> Option<String>) {
        for door in floor.doors().filter(|door| door.kind == DoorKind::Secret) {
            // On its stretch of wall; between them, if it has a room and so a stretch on each side.
            let middles = walls.secret.iter().map(|&[from, to]| outline::between(from, to, 0.5));
            let own = middles.filter(|&middle| outline::distance(door.at.centre(), middle) < 0.6);
            if let Some(at) = own.reduce(|one, other| outline::between(one, other, 0.5)) {
                self.mark("secret", at, 1.0);
            }
        }
        for passage in &floor.passages {
            passage.traps.iter().for_each(|trap| self.mark("trap", trap.at.centre(), 0.95));
        }
        for room in &floor.rooms {
            room.traps.iter().for_each(|trap| self.mark_trap(trap, room));
            if let Some(at) = room.oddity {
                self.mark("oddity", [at.x as f32 + 0.9, at.y as f32 + 0.1], 0.8);
            }
            for creature in &room.creatures {
                let (at, side) = (creature.space.centre(), creature.space.w as f32);
                let side = side - 0.12 * (side - 1.0) + if creature.leader { 0.15 } else { 0.0 };
                self.mark(if creature.leader { "leader" } else { "creature" }, at, side);
                match initials(creature) {
                    Some(letters) => {
                        let (label, at) =
                            (Label::new(&letters, Face::Bold, 0.42 * side * self.scale as f32), self.place(at));
                        label.white().draw_centred(&mut self.canvas, at);
                    }
                    None => self.mark("skull", at, side),
                }
            }
            for stairs in &room.stairs {
                if let Some(toward) = stairs.toward {
                    let at = stairs.rect().beyond(toward).centre();
                    let clear = toward.unit().corner().map(|axis| axis * 0.25);
                    self.mark_posed(
                        "way-in",
                        [at[0] + clear[0], at[1] + clear[1]],
                        Pose::upright(self.scale).facing(toward.opposite()),
                    );
                }
            }
        }
    }

    fn mark_trap(&mut self, trap: &TrapView, room: &RoomView) {
        let [x, y] = trap.at.centre();
        let inward = Direction::ALL.into_iter().find(|&side| room.squares.contains(&trap.at.step(side)));
        match (trap.mount, inward.map(|side| side.unit().corner())) {
            (Mount::Wall, Some([dx, dy])) => self.mark("trap", [x + 0.4 * dx, y + 0.4 * dy], 0.85),
            (Mount::Object, _) => self.mark("trap", [x + 0.25, y - 0.2], 0.7),
            _ => self.mark("trap", [x, y], 0.95),
        }
    }

    /// On the free block nearest the middle, `diameter` squares across if there is space for that.
    pub fn number_room(&mut self, room: &RoomView, diameter: f32) {
        let (cover, middle) = (cover(room), room.bounds().twice_centre());
        let best = |side: i32| {
            let blocks = room.squares.iter().map(|&at| Rect::new(at, size(side, side)));
            let free = blocks.filter(|block| {
                block.squares().all(|at| cover.get(at) <= if side < 3 { Cover::Rug } else { Cover::Nothing })
            });
            let hidden = |block: Rect| block.squares().filter(|&at| cover.get(at) == Cover::Rug).count() as i32;
            free.min_by_key(|&block| block.twice_centre().distance(middle) + 12 * hidden(block))
        };
        // A disc a little wider than its block covers only the margins of the squares beside it.
        let mut fitting = [3, 2, 1].into_iter().filter(|&side| side < 3 || diameter > 2.15);
        let block = fitting.find_map(best).unwrap_or(Rect::of(room.squares[0]));
        let diameter = diameter.min(block.w as f32 + 0.15);
        let at = self.place(block.centre());
        badge(&mut self.canvas, room.number, at, diameter * self.scale as f32);
    }
}
