//! Describes one kind of piece that is being placed: what it is, where it goes, and how badly the
//! room needs it.

use crate::content::{Arrangement, Content, Piece, PieceBody};
use crate::util::geometry::Rect;

/// A flat piece with more squares than this is a rug. A smaller one is litter, such as bones.
const LARGEST_LITTER: i32 = 4;

/// A kind of furniture that is to be placed in a room, and how.
#[derive(Clone, Copy)]
pub struct PlacementTask<'a> {
    /// The id of the kind of piece, such as `table`.
    pub kind: &'a str,
    pub piece: &'a Piece,
    pub arrangement: Arrangement,
    pub need: Need,
}

/// How badly a room needs a piece, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    Optional,
    /// The room's description speaks of the piece.
    Essential,
    /// The piece is essential, and is placed even if the room is then crowded.
    Forced,
}

impl<'a> PlacementTask<'a> {
    /// Returns the task of placing pieces of a `kind`, which must be one that the content has.
    pub fn new(content: &'a Content, kind: &'a str, arrangement: Arrangement, need: Need) -> Self {
        Self {
            kind,
            piece: &content.pieces[kind],
            arrangement,
            need,
        }
    }

    /// Returns whether the piece, if it covered `rect`, would be a rug or a runner. Creatures and
    /// some furniture may stand on those, but not on smaller flat things.
    pub fn is_rug(self, rect: Rect) -> bool {
        let is_runner = self.arrangement == Arrangement::Aisle;
        self.piece.body == PieceBody::Flat && (is_runner || rect.size().area() > LARGEST_LITTER)
    }

    /// Returns whether the piece may be placed on a rug. A throne, or a chair at its table, looks
    /// right there, but a row of barrels does not.
    pub fn may_stand_on_rug(self) -> bool {
        use Arrangement::{Colonnade, Heap, Ranks, Row, Scatter, Wall};
        let fills_space = matches!(
            self.arrangement,
            Wall | Row | Heap | Ranks | Colonnade | Scatter
        );
        self.need > Need::Optional || !fills_space
    }
}
