//! A room's bounding box and shape, which decide where a corridor may meet it.

use crate::geometry::{Direction, Rect, Size, Square, square};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Rectangle,
    /// A bite is missing from the corner clockwise of `side`.
    Ell {
        side: Direction,
        bite: Size,
    },
    /// A half circle on the side away from the room that it was reached from.
    Apse {
        radius: i32,
    },
    Round,
    Octagon {
        cut: i32,
    },
    Cave,
}

#[derive(Debug, Clone, Copy)]
pub struct Plot {
    pub rect: Rect,
    pub shape: Shape,
    /// The way that one walks on first entering.
    pub heading: Direction,
}

/// The columns or rows of one side at which a corridor may meet it.
#[derive(Debug, Clone, Copy)]
pub struct Ports {
    pub first: i32,
    pub last: i32,
}

impl Ports {
    pub fn middle(self) -> i32 {
        (self.first + self.last).div_euclid(2)
    }
}

impl Plot {
    /// The part of the box that an ell lacks, or that an apse's half circle spans.
    pub fn cutout(&self) -> Option<Rect> {
        let rect = self.rect;
        match self.shape {
            Shape::Ell { side, bite } => {
                let corner = rect.corners()[side.right() as usize];
                Some(Rect::new(square(corner.x.min(rect.right() - bite.w), corner.y.min(rect.bottom() - bite.h)), bite))
            }
            Shape::Apse { radius } => {
                let rim = rect.beyond(self.heading);
                let inward = |depth| rim.moved(square(0, 0).steps(self.heading.opposite(), depth));
                Some(inward(1).union(inward(radius)))
            }
            _ => None,
        }
    }

    pub fn ports(&self, side: Direction) -> Option<Ports> {
        let span =
            |rect: Rect| if side.is_vertical() { (rect.x, rect.right() - 1) } else { (rect.y, rect.bottom() - 1) };
        let (mut first, mut last) = span(self.rect);
        let edge = self.rect.beyond(side).moved(side.opposite().unit());
        if let Some((from, to)) = self.cutout().filter(|cutout| cutout.overlaps(edge)).map(span) {
            (first, last) = if from == first { (to + 1, last) } else { (first, from - 1) };
        }
        let inset = match self.shape {
            Shape::Round => (last - first) / 2,
            Shape::Octagon { cut } => cut + 1,
            Shape::Cave => (last - first + 2) / 4,
            _ => 1,
        };
        (first + inset <= last - inset).then_some(Ports { first: first + inset, last: last - inset })
    }

    /// The square just outside a side, at a column or row.
    pub fn doorstep(&self, side: Direction, port: i32) -> Square {
        let rim = self.rect.beyond(side);
        if side.is_vertical() { square(port, rim.y) } else { square(rim.x, port) }
    }
}
