//! Describes a bare room for furnishing: its walls, its middle, and the way that it is entered.

use super::square_set::SquareSet;
use crate::model::dungeon::{
    Floor, MAX_ROOM_SIDE, Room, RoomNumber, Terrain, bounds_without_stairs,
};
use crate::util::geometry::{Direction, Grid, Rect, Square, pieces_of, square};

/// Floor that is shut off by bars counts as a cell only if it has no more squares than this.
const LARGEST_CELL: usize = 9;

/// Where a piece could stand, and the way that it would face.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub rect: Rect,
    pub facing: Direction,
}

impl Spot {
    /// Returns the spot that covers one square.
    pub fn on_square(at: Square, facing: Direction) -> Self {
        Self {
            rect: Rect::of(at),
            facing,
        }
    }

    /// Returns the squares directly in front of the spot.
    pub fn front(self) -> Rect {
        self.rect.beyond(self.facing)
    }

    /// Returns a random-looking cost, from 0 to just below `limit`, that depends only on the spot's
    /// position and `salt`. It is added to real costs so that rooms alike are not furnished alike.
    pub fn jitter(self, salt: u32, limit: u32) -> i32 {
        (self.rect.at().noise(salt) % limit) as i32
    }
}

/// How far something is from the middle of a room, in half squares, for someone who faces one way.
#[derive(Clone, Copy)]
pub struct OffsetFromMiddle {
    /// The distance to the left or the right, which is never negative.
    pub sideways: i32,
    /// The distance ahead of the middle, which is negative if it is behind.
    pub ahead: i32,
}

/// A doorway into a room. The one by which the party most likely arrives sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WayIn {
    is_secret: bool,
    /// The lowest number of the rooms that it leads from, which is the one nearest the entrance.
    from_room: Option<RoomNumber>,
    /// The way that someone who comes in by it is looking.
    heading: Direction,
}

/// What stays the same about a room while it is furnished.
pub struct RoomShape<'a> {
    pub room: &'a Room,
    /// The room's bounds, without any steps that lead outside.
    pub body: Rect,
    /// The direction from the room's foot to its head, along which it is arranged. At first it is
    /// the way that someone who comes in is looking.
    pub heading: Direction,
    /// Each square that is next to a wall, facing away from it. A corner is listed for both walls.
    pub against_walls: Vec<Spot>,
    /// The squares just inside each doorway, facing into the room.
    pub thresholds: Vec<Spot>,
    /// Those of the thresholds that are before a secret door.
    pub secret_thresholds: Vec<Spot>,
    pub terrain: Vec<&'a Terrain>,
    /// The barred doors inside the room.
    pub cell_doors: Vec<Square>,
    /// The squares that have a column at their south-east corner, as on some imported maps.
    columns: Vec<Square>,
    /// The floor of the cells behind the `cell_doors`.
    cells: SquareSet,
    /// The room's squares and its doorways. Any other square next to the room is wall.
    open: SquareSet,
}

impl<'a> RoomShape<'a> {
    /// Works out the walls, doorways and cells of one of a floor's rooms.
    pub fn new(floor: &'a Floor, room: &'a Room) -> Self {
        let inside = Grid::of(&room.squares);
        let mut open = SquareSet::of(room);
        let mut thresholds = Vec::new();
        let mut secret_thresholds = Vec::new();
        let mut ways_in = Vec::new();
        for (passage, mouth) in floor.mouths(room) {
            let is_secret = floor.has_secret_door_at(mouth.outside[0]);
            for (at, facing) in mouth.thresholds(&inside) {
                let threshold = Spot::on_square(at, facing);
                thresholds.push(threshold);
                if is_secret {
                    secret_thresholds.push(threshold);
                }
            }
            open.insert_squares(mouth.outside.iter().copied());
            let other_rooms = passage.rooms.iter().filter(|&&other| other != room.number);
            ways_in.push(WayIn {
                is_secret,
                from_room: other_rooms.min().copied(),
                heading: mouth.side.opposite(),
            });
        }

        let cell_doors: Vec<Square> = floor.doors_on(&room.squares).map(|door| door.at).collect();
        let columns = room
            .furniture
            .iter()
            .filter(|piece| piece.is_between_squares());
        Self {
            room,
            body: bounds_without_stairs(&room.squares, floor.stairs_in(room)),
            heading: heading_on_arrival(floor, room, &ways_in),
            against_walls: squares_against_walls(room, &open),
            cells: cell_squares(room, &cell_doors, &thresholds),
            thresholds,
            secret_thresholds,
            terrain: floor.terrain_in(&room.squares).collect(),
            cell_doors,
            columns: columns.map(|column| column.at).collect(),
            open,
        }
    }

    /// Returns the number of squares in the room.
    pub fn area(&self) -> usize {
        self.room.squares.len()
    }

    /// Returns whether a line through `rect`, running both ways `along` a direction, would lead
    /// straight to a secret door. A carpet that did so would give the door away.
    pub fn points_at_secret_door(&self, rect: Rect, along: Direction) -> bool {
        let line = rect.widened(along.right(), MAX_ROOM_SIDE);
        self.secret_thresholds.iter().any(|threshold| {
            let is_in_end_wall = threshold.facing.is_vertical() == along.is_vertical();
            is_in_end_wall && line.overlaps(threshold.rect)
        })
    }

    /// Returns whether a column that stands on a corner between squares would pass through a piece
    /// that covered `rect`.
    pub fn has_column_within(&self, rect: Rect) -> bool {
        // These are the squares whose south-east corners are inside the rectangle.
        let inner_corners = Rect {
            w: rect.w - 1,
            h: rect.h - 1,
            ..rect
        };
        self.columns.iter().any(|&at| inner_corners.contains(at))
    }

    /// Returns whether any part of a rectangle is in a barred cell.
    pub fn is_in_cell(&self, rect: Rect) -> bool {
        self.cells.overlaps(rect)
    }

    /// Returns whether there is unbroken wall along the whole of one `side` of a rectangle.
    pub fn has_wall(&self, rect: Rect, side: Direction) -> bool {
        !self.open.overlaps(rect.beyond(side))
    }

    /// Returns whether a piece on a spot would have its whole back against a wall.
    pub fn has_wall_behind(&self, spot: Spot) -> bool {
        self.has_wall(spot.rect, spot.facing.opposite())
    }

    /// Returns whether any square directly beside a rectangle is wall.
    pub fn touches_wall(&self, rect: Rect) -> bool {
        Direction::ALL
            .into_iter()
            .any(|side| !self.open.covers(rect.beyond(side)))
    }

    /// Returns how far the centre of a rectangle is from the room's middle, as seen by someone who is
    /// `facing` one way.
    pub fn offset_from_middle(&self, rect: Rect, facing: Direction) -> OffsetFromMiddle {
        let offset = rect.twice_centre() - self.body.twice_centre();
        let forward = facing.unit();
        OffsetFromMiddle {
            sideways: (offset.x * forward.y - offset.y * forward.x).abs(),
            ahead: offset.x * forward.x + offset.y * forward.y,
        }
    }

    /// Returns whether a rectangle is at least as near to one `side` of the room as to any other. On
    /// a curve, a piece may have its back to the north and yet be on the room's east side.
    pub fn is_nearest_side(&self, rect: Rect, side: Direction) -> bool {
        let gap = self.gap_to_side(rect, side);
        Direction::ALL
            .into_iter()
            .all(|other| gap <= self.gap_to_side(rect, other))
    }

    /// Returns the distance in half squares from a rectangle to one `side` of the room's bounds.
    fn gap_to_side(&self, rect: Rect, side: Direction) -> i32 {
        let gap_if_centred = self.body.size().facing(side).h - rect.size().facing(side).h;
        gap_if_centred - self.offset_from_middle(rect, side).ahead
    }

    /// Returns whether the room's wall really turns at one `corner` of its bounds. It does not in a
    /// round room or a cave, or where that corner is cut off.
    pub fn has_corner(&self, corner: Square) -> bool {
        self.room.outline.is_empty() || self.room.outline.contains(&corner.corner())
    }

    /// Returns the mirror image of a spot, across the line that runs from the room's foot to its head.
    pub fn mirrored(&self, spot: Spot) -> Spot {
        let Spot { rect, facing } = spot;
        let twice_middle = self.body.twice_centre();
        let top_left = if self.heading.is_vertical() {
            square(twice_middle.x - rect.right(), rect.y)
        } else {
            square(rect.x, twice_middle.y - rect.bottom())
        };
        let faces_across = facing.is_vertical() != self.heading.is_vertical();
        Spot {
            rect: Rect::new(top_left, rect.size()),
            facing: if faces_across {
                facing.opposite()
            } else {
                facing
            },
        }
    }
}

/// Returns the way that the party is most likely looking as it enters a room. It comes down the steps
/// from outside if there are any, or else by a visible door from the room nearest the entrance.
fn heading_on_arrival(floor: &Floor, room: &Room, ways_in: &[WayIn]) -> Direction {
    if let Some(outward) = floor.stairs_in(room).find_map(|stairs| stairs.toward) {
        return outward.opposite();
    }
    match ways_in.iter().min() {
        Some(likeliest) => likeliest.heading,
        None => Direction::North,
    }
}

/// Returns a spot for each square of a room that has a wall behind it, facing away from that wall.
/// `open` holds the squares that are not wall.
fn squares_against_walls(room: &Room, open: &SquareSet) -> Vec<Spot> {
    let mut spots = Vec::with_capacity(room.squares.len());
    for facing in Direction::ALL {
        for &at in &room.squares {
            if !open.contains(at.step(facing.opposite())) {
                spots.push(Spot::on_square(at, facing));
            }
        }
    }
    spots
}

/// Returns the floor of a room's cells, which are the small parts that the `cell_doors` shut off and
/// that no doorway leads into.
fn cell_squares(room: &Room, cell_doors: &[Square], thresholds: &[Spot]) -> SquareSet {
    let mut cells = SquareSet::empty(room.bounds());
    if cell_doors.is_empty() {
        return cells;
    }
    let mut floor = room.squares.clone();
    floor.retain(|at| !cell_doors.contains(at));
    for part in pieces_of(&floor) {
        let has_doorway = thresholds
            .iter()
            .any(|threshold| part.contains(&threshold.rect.at()));
        if part.len() <= LARGEST_CELL && !has_doorway {
            cells.insert_squares(part);
        }
    }
    cells
}
