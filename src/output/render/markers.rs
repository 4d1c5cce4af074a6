//! What is written over a painted floor: traps, creatures, secret doors and room numbers.

use super::canvas::Canvas;
use super::cover::{Cover, cover};
use super::lettering::Label;
use super::painter::Painter;
use super::pose::SpritePose;
use super::sprites;
use crate::content::Art;
use crate::model::dungeon::{DoorKind, Leads, Mount, RoomNumber};
use crate::output::typeset::Face;
use crate::util::geometry::{Direction, Grid, Point, Rect, Square, point, size};
use crate::view::{CreatureView, FloorView, RoomView, Token, TrapView};

/// The size of a badge's type for one, two and three digits, as a share of its diameter.
const DIGIT_SIZES: [f32; 3] = [0.84, 0.74, 0.52];
const LETTER_SIZES: [f32; 3] = [0.68, 0.52, 0.4];
const ACTING_RIM: f32 = 0.3;
/// The mark of a room's progress, as a share of its badge.
const PROGRESS_SIZE: f32 = 0.8;
/// A disc this much wider than its block covers only the margins of the squares beside it.
const BADGE_OVERHANG: f32 = 0.15;
/// A number would go so many half squares further from the middle to keep off a square of rug.
const RUG_COST: i32 = 12;

/// A room's number, white on black, `diameter` pixels across.
pub fn badge(canvas: &mut Canvas, art: &Art, number: RoomNumber, at: Point, diameter: f32) {
    canvas.stamp(
        &sprites::marker(art, "badge", SpritePose::upright(diameter as i32)),
        at.round().as_ivec2(),
    );
    let digits = number.to_string();
    let size = diameter * DIGIT_SIZES[digits.len().min(DIGIT_SIZES.len()) - 1];
    Label::new(&digits, Face::Bold, size)
        .white()
        .draw_centred(canvas, at.round());
}

impl Painter<'_> {
    pub fn mark_floor(&mut self, floor: &FloorView) {
        for door in floor.doors().filter(|door| door.kind == DoorKind::Secret) {
            self.mark("secret", door.at.centre(), 1.0);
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
                self.mark_creature(creature);
            }
            if let Some(at) = room.objective {
                self.mark("objective", at.corner() + point(0.95, 0.05), 1.1);
            }
            for stairs in &room.stairs {
                if let Some(toward) = stairs.toward {
                    let outside = stairs.rect().beyond(toward).centre() + toward.vector() / 4.0;
                    self.mark_facing(
                        "way-in",
                        outside,
                        if stairs.leads == Leads::Down {
                            toward
                        } else {
                            toward.opposite()
                        },
                    );
                }
            }
        }
    }

    fn mark_creature(&mut self, creature: &CreatureView) {
        let (at, side) = (creature.space.centre(), creature.space.w as f32);
        let side = side - 0.12 * (side - 1.0)
            + if creature.token == Token::Leader {
                0.15
            } else {
                0.0
            };
        if creature.is_acting {
            self.mark("acting", at, side + ACTING_RIM);
        }
        self.mark(creature.token.into(), at, side);
        let at = self.place(at);
        Label::new(
            &creature.label,
            Face::Bold,
            LETTER_SIZES[(creature.label.chars().count() - 1).min(2)] * side * self.scale as f32,
        )
        .white()
        .draw_centred(&mut self.canvas, at);
    }

    fn mark_trap(&mut self, trap: &TrapView, room: &RoomView) {
        let at = trap.at.centre();
        let inward = Direction::ALL
            .into_iter()
            .find(|&side| room.squares.contains(&trap.at.step(side)));
        match (trap.mount, inward) {
            (Mount::Wall, Some(inward)) => self.mark("trap", at + 0.4 * inward.vector(), 0.85),
            (Mount::Object, _) => self.mark("trap", at + point(0.25, -0.2), 0.7),
            _ => self.mark("trap", at, 0.95),
        }
    }

    /// Each on the free block nearest its room's middle, `diameter` squares across if there is space
    /// for that. A room with no space has its number beside it, in the rock.
    pub fn number_rooms(&mut self, floor: &FloorView, diameter: f32) {
        let mut taken = Grid::new(floor.bounds().grown(3));
        taken.set_all(floor.squares(), true);
        let flights = floor.rooms.iter().flat_map(|room| &room.stairs);
        taken.set_all(
            flights
                .filter_map(|stairs| Some(stairs.rect().beyond(stairs.toward?)))
                .flat_map(Rect::squares),
            true,
        );
        let widest = (diameter - BADGE_OVERHANG).ceil() as i32;
        for room in &floor.rooms {
            let cover = cover(room);
            let block = (2..=widest)
                .rev()
                .find_map(|side| free_block(room, &cover, side));
            let block = block
                .or_else(|| block_beside(room, &taken))
                .or_else(|| free_block(room, &cover, 1));
            let block = block.unwrap_or(Rect::of(room.squares[0]));
            taken.set_all(block.squares(), true);
            let (at, diameter) = (
                self.place(block.centre()),
                diameter.min(block.w as f32 + BADGE_OVERHANG),
            );
            badge(
                &mut self.canvas,
                &self.view.art,
                room.number,
                at,
                diameter * self.scale as f32,
            );
            if let Some(progress) = room.progress {
                self.mark(
                    progress.into(),
                    block.centre() + diameter * point(0.5, -0.5),
                    PROGRESS_SIZE * diameter,
                );
            }
        }
    }
}

/// Two squares by two that touch this room, and as little else as can be.
fn block_beside(room: &RoomView, taken: &Grid<bool>) -> Option<Rect> {
    let (own, bounds) = (Grid::of(&room.squares), room.bounds());
    let mut blocks: Vec<Rect> = bounds
        .grown(2)
        .squares()
        .map(|at| Rect::new(at, size(2, 2)))
        .collect();
    blocks.retain(|block| block.squares().all(|at| !taken.get(at)));
    blocks.retain(|block| {
        block
            .squares()
            .flat_map(Square::neighbours)
            .any(|at| own.get(at))
    });
    blocks.into_iter().min_by_key(|block| {
        let others = block
            .grown(1)
            .squares()
            .filter(|&at| taken.get(at) && !own.get(at))
            .count();
        (others, block.twice_centre().distance(bounds.twice_centre()))
    })
}

fn free_block(room: &RoomView, cover: &Grid<Cover>, side: i32) -> Option<Rect> {
    let most_hidden = if side < 3 { Cover::Rug } else { Cover::Nothing };
    let middle = room.bounds().twice_centre();
    let blocks = room
        .squares
        .iter()
        .map(|&at| Rect::new(at, size(side, side)));
    blocks
        .filter(|block| block.squares().all(|at| cover.get(at) <= most_hidden))
        .min_by_key(|block| {
            let rugs = block
                .squares()
                .filter(|&at| cover.get(at) == Cover::Rug)
                .count() as i32;
            block.twice_centre().distance(middle) + RUG_COST * rugs
        })
}
