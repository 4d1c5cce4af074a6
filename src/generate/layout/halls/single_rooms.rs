//! Draws the plan of a room that belongs to no motif, sized for its function and shaped in its
//! theme's way.

use crate::content::{Function, MarkKind, Masonry, MotifMark, MotifPart, RoomSize, Sketch};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::functions::least_area;
use crate::generate::layout::ground::{Chamber, Ground, WallStyle};
use crate::util::geometry::{Direction, Rect, Size, Square, size, square};

/// The sizes of rooms, as seen from the way in. Their widths are odd, so that a door, a throne or an
/// aisle can sit in the very middle.
const SMALL_SIZES: [Size; 5] = [size(3, 4), size(3, 5), size(3, 8), size(5, 4), size(5, 5)];
const MEDIUM_SIZES: [Size; 5] = [size(5, 6), size(5, 7), size(7, 5), size(7, 6), size(3, 10)];
const LARGE_SIZES: [Size; 3] = [size(7, 8), size(9, 7), size(5, 13)];
const ENTRANCE_SIZES: [Size; 2] = [size(7, 6), size(7, 7)];
const LARGEST_SIZE: Size = size(9, 10);
/// The size of the steps that lead into the entrance. Any other room is entered by a doorway.
const ENTRANCE_STEPS: Size = size(3, 2);
const DOORWAY: Size = size(1, 1);
/// A rounded corner is cut back by one square for every this many of the room's width.
const WIDTH_PER_SQUARE_CUT: i32 = 3;

/// Returns the plan of one room that plays a `part` in its floor. It has a random size of those that
/// are usual for it, or a larger one if its function's furniture needs that.
pub fn sketch(
    context: GeneratorContext,
    part: MotifPart,
    function: &Function,
    rng: &mut StageRng,
) -> Sketch {
    let way_in = if part == MotifPart::Gate {
        ENTRANCE_STEPS
    } else {
        DOORWAY
    };
    let masonry = context.theme.masonry;
    let needed_area = least_area(context.content, function);

    let usual_sizes = usual_sizes(part, function);
    let first_choice = rng.index(usual_sizes.len());
    let sizes_to_try = usual_sizes[first_choice..]
        .iter()
        .chain(&MEDIUM_SIZES)
        .chain(&LARGE_SIZES);
    for &room_size in sizes_to_try {
        let sketch = sketch_of_size(room_size, way_in, masonry);
        let floor = sketch
            .marks
            .iter()
            .filter(|mark| mark.kind == MarkKind::Floor);
        if floor.count() >= needed_area {
            return sketch;
        }
    }
    sketch_of_size(LARGEST_SIZE, way_in, masonry)
}

/// Digs a room of `room_size`, shaped in the theme's way, as a floor's only room. Steps from outside lead
/// `inward` through the middle of one wall.
pub fn dig_single_hall(
    context: GeneratorContext,
    ground: &mut Ground,
    room_size: Size,
    inward: Direction,
) {
    let masonry = context.theme.masonry;
    let mut chamber = Chamber::default();
    let mut steps = Vec::new();
    for mark in sketch_of_size(room_size, ENTRANCE_STEPS, masonry).marks {
        // The sketch lies north of its way in, and is turned to lie `inward` of it.
        let at = square(0, 0)
            .steps(inward.right(), mark.at.x)
            .steps(inward, -mark.at.y);
        match mark.kind {
            MarkKind::Entry => steps.push(at),
            MarkKind::Sliver => chamber.slivers.push(at),
            MarkKind::Curve => {
                chamber.slivers.push(at);
                chamber.wall_style = WallStyle::Curved;
            }
            _ => chamber.room.squares.push(at),
        }
    }
    if masonry == Masonry::Rough {
        chamber.wall_style = WallStyle::Rough;
    }
    let room = ground.add_chamber(chamber);
    ground.add_steps_outside(room, Rect::around(steps), inward.opposite());
}

/// Returns the sizes that a single room usually has. The entrance has its own, and
/// any other room has those that its function prefers.
fn usual_sizes(part: MotifPart, function: &Function) -> &'static [Size] {
    match (part, function.size) {
        (MotifPart::Gate, _) => &ENTRANCE_SIZES,
        (_, Some(RoomSize::Small)) => &SMALL_SIZES,
        (_, Some(RoomSize::Medium) | None) => &MEDIUM_SIZES,
        (_, Some(RoomSize::Large)) => &LARGE_SIZES,
    }
}

/// Returns the plan of a room with a way in at the middle of its south wall, and with its corners
/// shaped by `masonry`. A round room is made as wide as it is deep.
fn sketch_of_size(mut room_size: Size, way_in: Size, masonry: Masonry) -> Sketch {
    if masonry == Masonry::Round {
        // Setting the lowest bit makes the diameter odd.
        let diameter = ((room_size.w + room_size.h) / 2) | 1;
        room_size = size(diameter, diameter);
    }
    let entry = Rect::new(square(0, 1 - way_in.h), way_in);
    let body = entry.adjoining(Direction::North, room_size);

    let mut marks = Vec::new();
    for at in body.squares() {
        let kind = floor_or_cut_corner(at, body, masonry);
        marks.push(MotifMark { at, kind, room: 0 });
    }
    for at in entry.squares() {
        marks.push(MotifMark {
            at,
            kind: MarkKind::Entry,
            room: 0,
        });
    }
    Sketch {
        marks,
        width: entry.w,
    }
}

/// Returns whether a square within a room's `body` is floor, or is rock because the style of
/// `masonry` cuts off or rounds that corner. The room is entered from the south.
fn floor_or_cut_corner(at: Square, body: Rect, masonry: Masonry) -> MarkKind {
    let from_side_wall = (at.x - body.x).min(body.right() - 1 - at.x);
    let from_far_corner = from_side_wall + at.y - body.y;
    let from_near_corner = from_side_wall + body.bottom() - 1 - at.y;
    let from_any_corner = from_far_corner.min(from_near_corner);
    let cut_depth = ((body.w - 1) / WIDTH_PER_SQUARE_CUT).min((body.h - 1) / 2);
    match masonry {
        Masonry::Chamfered | Masonry::Rough if from_any_corner < cut_depth.min(1) => {
            MarkKind::Sliver
        }
        Masonry::Apsed if from_far_corner < cut_depth => MarkKind::Curve,
        Masonry::Round if from_any_corner < cut_depth => MarkKind::Curve,
        _ => MarkKind::Floor,
    }
}
