//! One kind of piece that is being placed.

use crate::content::{Arrangement, Content, Piece, PieceBody};
use crate::util::geometry::Rect;

/// A flat piece of more squares than this is a rug, which other things may stand on.
const LARGEST_LITTER: i32 = 4;

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub kind: &'a str,
    pub piece: &'a Piece,
    pub arrangement: Arrangement,
    pub need: Need,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Optional,
    /// The room's description counts on it.
    Essential,
    /// It is placed even where the room is then crowded.
    Forced,
}

impl<'a> Task<'a> {
    pub fn new(content: &'a Content, kind: &'a str, arrangement: Arrangement, need: Need) -> Self {
        Self {
            kind,
            piece: &content.pieces[kind],
            arrangement,
            need,
        }
    }

    pub fn is_rug(self, rect: Rect) -> bool {
        self.piece.body == PieceBody::Flat
            && (self.arrangement == Arrangement::Aisle || rect.size().area() > LARGEST_LITTER)
    }

    /// A throne or a chair at its table may, but a row of barrels should not.
    pub fn may_stand_on_rug(self) -> bool {
        use Arrangement::{Colonnade, Heap, Ranks, Row, Scatter, Wall};
        self.need > Need::Optional
            || !matches!(
                self.arrangement,
                Wall | Row | Heap | Ranks | Colonnade | Scatter
            )
    }
}
