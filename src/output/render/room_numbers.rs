//! Puts each room's number on a map, where it hides least.
//!
//! A number is drawn on a black disc, its badge, which needs a square block of free squares. The
//! largest block that will do is looked for near the room's middle. A room that is too full has its
//! badge in the rock beside it.

use super::canvas::Canvas;
use super::clutter::{Clutter, clutter_in};
use super::lettering::Label;
use super::painter::Painter;
use super::pose::SpritePose;
use super::sprites;
use crate::content::Art;
use crate::model::dungeon::RoomNumber;
use crate::output::typeset::Face;
use crate::util::geometry::{Grid, Point, Rect, Square, point, size};
use crate::view::{FloorView, RoomView};

/// The font size for one, two, and three or more digits, as a share of the badge's diameter.
const DIGIT_SIZES: [f32; 3] = [0.84, 0.74, 0.52];
/// The width of the symbol of the party's progress in a room, as a share of the badge's diameter.
const PROGRESS_WIDTH: f32 = 0.8;
/// A badge may be this much wider than its block, in squares, as it then covers only the margins of
/// the squares beside it.
const BADGE_OVERHANG: f32 = 0.15;
/// A badge goes this many half squares further from the middle to keep off one square of rug.
const RUG_COST: i32 = 12;
/// Only a block up to this wide may lie on a rug or on terrain.
const WIDEST_BLOCK_ON_RUG: i32 = 2;
/// The width of the block for a badge in the rock beside its room.
const OUTSIDE_BLOCK_WIDTH: i32 = 2;

/// Draws a room's number in white on a black disc. The centre and diameter are in pixels.
pub fn draw_badge(
    canvas: &mut Canvas,
    art: &Art,
    number: RoomNumber,
    centre: Point,
    diameter: f32,
) {
    let centre = centre.round();
    let disc = sprites::marker_stamp(art, "badge", SpritePose::upright(diameter as i32));
    canvas.stamp(&disc, centre.as_ivec2());

    let digits = number.to_string();
    let font_size = diameter * DIGIT_SIZES[digits.len().min(DIGIT_SIZES.len()) - 1];
    Label::new(&digits, Face::Bold, font_size)
        .white()
        .draw_centred(canvas, centre);
}

impl Painter<'_> {
    /// Draws each room's number on a disc, where it hides least, with a symbol beside it for the
    /// party's progress there. A disc is `wanted_diameter` squares across if there is space.
    pub fn number_rooms(&mut self, floor: &FloorView, wanted_diameter: f32) {
        let mut taken = squares_in_use(floor);
        let wanted_block_width = (wanted_diameter - BADGE_OVERHANG).ceil() as i32;
        for room in &floor.rooms {
            let block = choose_badge_block(room, wanted_block_width, &taken);
            taken.set_all(block.squares(), true);

            let diameter = wanted_diameter.min(block.w as f32 + BADGE_OVERHANG);
            self.number_room(room, block.centre(), diameter);
        }
    }

    /// Draws each room's number as [`Self::number_rooms`] does, but always on a disc that is
    /// `diameter` squares across, even if that hides some of the room.
    pub fn number_rooms_at_full_size(&mut self, floor: &FloorView, diameter: f32) {
        let in_use = squares_in_use(floor);
        let mut badges = Vec::new();
        for room in &floor.rooms {
            let block = least_hiding_block(room, diameter.round() as i32, &in_use, &badges);
            badges.push(block);
            self.number_room(room, block.centre(), diameter);
        }
    }

    /// Draws one room's number, and the symbol of the party's progress there. The centre and the
    /// diameter are in squares.
    fn number_room(&mut self, room: &RoomView, centre: Point, diameter: f32) {
        let centre_in_pixels = self.to_canvas(centre);
        let diameter_in_pixels = diameter * self.scale as f32;
        draw_badge(
            &mut self.canvas,
            &self.view.art,
            room.number,
            centre_in_pixels,
            diameter_in_pixels,
        );
        if let Some(progress) = room.progress {
            let top_right = centre + diameter * point(0.5, -0.5);
            self.draw_marker(progress.into(), top_right, PROGRESS_WIDTH * diameter);
        }
    }
}

/// Returns the block of `width` by `width` squares, centred in a room, on which its number hides
/// least. It keeps off the `badges` of other rooms if it can. `in_use` has all rooms and passages.
fn least_hiding_block(room: &RoomView, width: i32, in_use: &Grid<bool>, badges: &[Rect]) -> Rect {
    // These are what it costs to hide one square. Being half a square off the middle costs 1.
    const OBJECT_COST: i32 = 3;
    const ROCK_COST: i32 = 4;
    const DOORWAY_COST: i32 = 12;
    const CREATURE_COST: i32 = 12;

    let clutter = clutter_in(room);
    let cost_of_hiding = |at: Square| match clutter.get(at) {
        Clutter::BareFloor | Clutter::Flat => 0,
        Clutter::Object if room.creatures.iter().any(|one| one.space.contains(at)) => CREATURE_COST,
        Clutter::Object => OBJECT_COST,
        Clutter::Wall if in_use.get(at) => DOORWAY_COST,
        Clutter::Wall => ROCK_COST,
    };
    let twice_middle = room.bounds().twice_centre();
    let to_corner = Square {
        x: width / 2,
        y: width / 2,
    };
    let squares = room.squares.iter();
    let blocks = squares.map(|&at| Rect::new(at - to_corner, size(width, width)));
    let best = blocks.min_by_key(|block| {
        let hides_badge = badges.iter().any(|badge| badge.overlaps(*block));
        let hidden: i32 = block.squares().map(cost_of_hiding).sum();
        (
            hides_badge,
            hidden + block.twice_centre().distance(twice_middle),
        )
    });
    best.unwrap_or(room.bounds())
}

/// Returns the squares that a room's number must keep off if it is put outside its room: all rooms
/// and passages, and the arrows at the ends of stairs.
fn squares_in_use(floor: &FloorView) -> Grid<bool> {
    // The grid has a margin, so that it can also record the numbers that are put in the rock.
    let mut taken = Grid::new(floor.bounds().grown(OUTSIDE_BLOCK_WIDTH + 1));
    taken.set_all(floor.squares(), true);
    for stairs in floor.rooms.iter().flat_map(|room| &room.stairs) {
        if let Some(outward) = stairs.toward {
            taken.set_all(stairs.rect().beyond(outward).squares(), true);
        }
    }
    taken
}

/// Returns the block of squares on which to draw a room's number.
///
/// The choices, best first, are the widest free block in the room from `wanted_width` down to two
/// squares, a block in the rock beside it, a single free square, and the room's first square.
fn choose_badge_block(room: &RoomView, wanted_width: i32, taken: &Grid<bool>) -> Rect {
    let clutter = clutter_in(room);
    for width in (2..=wanted_width).rev() {
        if let Some(block) = find_block_inside(room, &clutter, width) {
            return block;
        }
    }
    find_block_outside(room, taken)
        .or_else(|| find_block_inside(room, &clutter, 1))
        .unwrap_or(Rect::of(room.squares[0]))
}

/// Returns the free block of `width` by `width` squares that is nearest to a room's middle, for its
/// number. A small block may lie on a rug, but one on bare floor is preferred.
fn find_block_inside(room: &RoomView, clutter: &Grid<Clutter>, width: i32) -> Option<Rect> {
    let may_hide = if width <= WIDEST_BLOCK_ON_RUG {
        Clutter::Flat
    } else {
        Clutter::BareFloor
    };
    let twice_middle = room.bounds().twice_centre();
    room.squares
        .iter()
        .map(|&corner| Rect::new(corner, size(width, width)))
        .filter(|block| block.squares().all(|at| clutter.get(at) <= may_hide))
        .min_by_key(|block| {
            let rugs = block
                .squares()
                .filter(|&at| clutter.get(at) == Clutter::Flat)
                .count();
            block.twice_centre().distance(twice_middle) + RUG_COST * rugs as i32
        })
}

/// Returns a block of rock that touches a room, for a number that does not fit inside.
///
/// It picks the block that touches the fewest `taken` squares outside the room, so that it is clear
/// whose number it is, and of those the nearest to the room's middle.
fn find_block_outside(room: &RoomView, taken: &Grid<bool>) -> Option<Rect> {
    let in_room = Grid::of(&room.squares);
    let bounds = room.bounds();
    bounds
        .grown(OUTSIDE_BLOCK_WIDTH)
        .squares()
        .map(|corner| Rect::new(corner, size(OUTSIDE_BLOCK_WIDTH, OUTSIDE_BLOCK_WIDTH)))
        .filter(|block| block.squares().all(|at| !taken.get(at)))
        .filter(|block| {
            block
                .squares()
                .flat_map(Square::neighbours)
                .any(|at| in_room.get(at))
        })
        .min_by_key(|block| {
            let nearby = block.grown(1).squares();
            let others_touched = nearby
                .filter(|&at| taken.get(at) && !in_room.get(at))
                .count();
            let distance = block.twice_centre().distance(bounds.twice_centre());
            (others_touched, distance)
        })
}
