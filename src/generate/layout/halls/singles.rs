//! A room that belongs to no motif: sized by its function, and finished in its theme's way.

use crate::content::{Function, MarkKind, Masonry, MotifMark, MotifPart, RoomSize, Sketch};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::generate::functions::census::least_area;
use crate::util::geometry::{Direction, Rect, Size, Square, size, square};

/// Across and deep. Widths are odd, so that a door, a throne or an aisle can sit in the very middle.
const SMALL: [Size; 4] = [size(3, 4), size(3, 5), size(5, 4), size(5, 5)];
const MEDIUM: [Size; 4] = [size(5, 6), size(5, 7), size(7, 5), size(7, 6)];
const LARGE: [Size; 3] = [size(7, 8), size(9, 7), size(5, 13)];
const ENTRANCE: [Size; 2] = [size(7, 6), size(7, 7)];
const GOAL: [Size; 2] = [size(9, 10), size(9, 11)];
const FLIGHT: Size = size(3, 2);
/// A corner is cut back by one square for each so many of the room's width.
const WIDTH_PER_CUT: i32 = 3;

pub fn sketch(
    context: GeneratorContext,
    part: MotifPart,
    function: &Function,
    rng: &mut StageRng,
) -> Sketch {
    let usual: &[Size] = match (part, function.size) {
        (MotifPart::Gate, _) => &ENTRANCE,
        (MotifPart::Heart, _) => &GOAL,
        (_, Some(RoomSize::Small)) => &SMALL,
        (_, Some(RoomSize::Medium) | None) => &MEDIUM,
        (_, Some(RoomSize::Large)) => &LARGE,
    };
    let entry = if part == MotifPart::Gate {
        FLIGHT
    } else {
        size(1, 1)
    };
    let entry = Rect::new(square(0, 1 - entry.h), entry);
    let drawn = |extent: &Size| marks(entry, *extent, context.theme.masonry);
    let is_roomy = |marks: &Vec<MotifMark>| {
        marks
            .iter()
            .filter(|mark| mark.kind == MarkKind::Floor)
            .count()
            >= least_area(context.content, function)
    };
    let first = rng.index(usual.len());
    let marks = usual[first..]
        .iter()
        .chain(&MEDIUM)
        .chain(&LARGE)
        .map(drawn)
        .find(is_roomy);
    Sketch {
        marks: marks.unwrap_or_else(|| drawn(&GOAL[0])),
        width: entry.w,
    }
}

fn marks(entry: Rect, mut extent: Size, masonry: Masonry) -> Vec<MotifMark> {
    if masonry == Masonry::Round {
        let side = ((extent.w + extent.h) / 2) | 1;
        extent = size(side, side);
    }
    let body = entry.adjoining(Direction::North, extent);
    let cut = ((extent.w - 1) / WIDTH_PER_CUT).min((extent.h - 1) / 2);
    let kind_of = |at: Square| {
        let from_side = (at.x - body.x).min(body.right() - 1 - at.x);
        let (from_far, from_near) = (
            from_side + at.y - body.y,
            from_side + body.bottom() - 1 - at.y,
        );
        match masonry {
            Masonry::Chamfered | Masonry::Rough if from_far.min(from_near) < cut.min(1) => {
                MarkKind::Sliver
            }
            Masonry::Apsed if from_far < cut => MarkKind::Curve,
            Masonry::Round if from_far.min(from_near) < cut => MarkKind::Curve,
            _ => MarkKind::Floor,
        }
    };
    let room = body.squares().map(|at| MotifMark {
        at,
        kind: kind_of(at),
        room: 0,
    });
    room.chain(entry.squares().map(|at| MotifMark {
        at,
        kind: MarkKind::Entry,
        room: 0,
    }))
    .collect()
}
