//! The shape of a bare room: its walls, its middle, and the way that it is entered.

use super::square_set::SquareSet;
use crate::model::dungeon::{Floor, MAX_ROOM_SIDE, Room, Terrain, body_of};
use crate::util::geometry::{Direction, Grid, Rect, Square, pieces_of, square};

const LARGEST_CELL: usize = 9;

/// Where a piece could stand, and the way that it would face.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spot {
    pub rect: Rect,
    pub facing: Direction,
}

impl Spot {
    /// A small cost, below `range`, that breaks ties differently for each `salt`.
    pub fn whim(self, salt: u32, range: u32) -> i32 {
        (self.rect.at().noise(salt) % range) as i32
    }
}

pub struct Space<'a> {
    pub room: &'a Room,
    /// The room's bounds without its flight of steps.
    pub body: Rect,
    /// The way that the room is arranged to be seen: at first, the way that someone coming in is looking.
    pub heading: Direction,
    /// Each square with a wall behind it, and the way that it faces.
    pub wall_squares: Vec<(Square, Direction)>,
    /// The squares just inside each way in, facing into the room.
    pub thresholds: Vec<Spot>,
    /// Those of them that are before a secret door.
    pub secret_thresholds: Vec<Spot>,
    pub terrain: Vec<&'a Terrain>,
    pub cell_doors: Vec<Square>,
    /// The squares that have a column at their south-east corner.
    columns: Vec<Square>,
    /// The floor behind those that lead nowhere else.
    cells: SquareSet,
    /// The room's squares and the mouths of its passages: all that is not wall.
    open: SquareSet,
}

impl<'a> Space<'a> {
    pub fn new(floor: &'a Floor, room: &'a Room) -> Self {
        let (mut open, inside) = (SquareSet::of(room), Grid::of(&room.squares));
        let (mut thresholds, mut secret_thresholds) = (Vec::new(), Vec::new());
        let mut approaches = Vec::new();
        for (passage, mouth) in floor.mouths(room) {
            let spots = mouth.thresholds(&inside).map(|(at, facing)| Spot {
                rect: Rect::of(at),
                facing,
            });
            let spots: Vec<Spot> = spots.collect();
            if floor.has_secret_door_at(mouth.outside[0]) {
                secret_thresholds.extend(&spots);
            }
            let nearest_room = passage
                .rooms
                .iter()
                .copied()
                .filter(|&other| other != room.number)
                .min();
            approaches.push((
                floor.has_secret_door_at(mouth.outside[0]),
                nearest_room,
                mouth.side.opposite(),
            ));
            mouth
                .outside
                .iter()
                .for_each(|&at| open.insert(Rect::of(at)));
            thresholds.extend(spots);
        }
        // The party comes down the steps, or else by a door that it can see, from the room nearest the entrance.
        let down_steps = floor
            .stairs_in(room)
            .find_map(|stairs| stairs.toward)
            .map(Direction::opposite);
        let by_door = approaches.into_iter().min().map(|(_, _, facing)| facing);

        let mut wall_squares = Vec::with_capacity(room.squares.len());
        for facing in Direction::ALL {
            let backed = room
                .squares
                .iter()
                .filter(|at| !open.contains(at.step(facing.opposite())));
            wall_squares.extend(backed.map(|&at| (at, facing)));
        }
        let cell_doors: Vec<Square> = floor.doors_on(&room.squares).map(|door| door.at).collect();
        let mut cells = SquareSet::new(room.bounds());
        if !cell_doors.is_empty() {
            let pieces = pieces_of(&Vec::from_iter(
                room.squares
                    .iter()
                    .copied()
                    .filter(|at| !cell_doors.contains(at)),
            ));
            let is_blind = |piece: &&Vec<Square>| {
                piece.len() <= LARGEST_CELL
                    && !thresholds
                        .iter()
                        .any(|spot| piece.contains(&spot.rect.at()))
            };
            pieces
                .iter()
                .filter(is_blind)
                .flatten()
                .for_each(|&at| cells.insert(Rect::of(at)));
        }
        Self {
            room,
            body: body_of(&room.squares, floor.stairs_in(room)),
            heading: down_steps.or(by_door).unwrap_or(Direction::North),
            wall_squares,
            thresholds,
            secret_thresholds,
            terrain: floor.terrain_in(&room.squares).collect(),
            cell_doors,
            columns: room
                .furniture
                .iter()
                .filter(|piece| piece.is_between_squares())
                .map(|piece| piece.at)
                .collect(),
            cells,
            open,
        }
    }

    pub fn area(&self) -> usize {
        self.room.squares.len()
    }

    /// Whether a line drawn on from some squares would come to a secret door.
    pub fn points_at_secret(&self, rect: Rect, along: Direction) -> bool {
        let line = rect.widened(along.right(), MAX_ROOM_SIDE);
        self.secret_thresholds.iter().any(|door| {
            door.facing.is_vertical() == along.is_vertical() && line.overlaps(door.rect)
        })
    }

    pub fn encloses_column(&self, rect: Rect) -> bool {
        let corners = Rect {
            w: rect.w - 1,
            h: rect.h - 1,
            ..rect
        };
        self.columns.iter().any(|&at| corners.contains(at))
    }

    pub fn is_in_cell(&self, rect: Rect) -> bool {
        self.cells.touches(rect)
    }

    pub fn has_wall(&self, rect: Rect, side: Direction) -> bool {
        !self.open.touches(rect.beyond(side))
    }

    pub fn has_wall_behind(&self, spot: Spot) -> bool {
        self.has_wall(spot.rect, spot.facing.opposite())
    }

    pub fn touches_wall(&self, rect: Rect) -> bool {
        Direction::ALL
            .into_iter()
            .any(|side| !self.open.covers(rect.beyond(side)))
    }

    /// Half squares from the room's middle: across the way that `facing` looks, and along it.
    pub fn off_centre(&self, rect: Rect, facing: Direction) -> (i32, i32) {
        let (offset, ahead) = (
            rect.twice_centre() - self.body.twice_centre(),
            facing.unit(),
        );
        (
            (offset.x * ahead.y - offset.y * ahead.x).abs(),
            offset.x * ahead.x + offset.y * ahead.y,
        )
    }

    /// Whether no other side of the room is closer. On a curve, a piece's back may be to a wall that is not its own.
    pub fn is_nearest_side(&self, rect: Rect, side: Direction) -> bool {
        let gap = |side: Direction| {
            let slack = if side.is_vertical() {
                self.body.h - rect.h
            } else {
                self.body.w - rect.w
            };
            slack - self.off_centre(rect, side).1
        };
        Direction::ALL
            .into_iter()
            .all(|other| gap(side) <= gap(other))
    }

    /// Round rooms and caves have none, and other rooms may have some cut off.
    pub fn has_corner(&self, corner: Square) -> bool {
        self.room.outline.is_empty() || self.room.outline.contains(&corner.corner())
    }

    /// The spot on the other side of the room's long axis, as seen from the way in.
    pub fn mirrored(&self, Spot { rect, facing }: Spot) -> Spot {
        let twice = self.body.twice_centre();
        let at = if self.heading.is_vertical() {
            square(twice.x - rect.right(), rect.y)
        } else {
            square(rect.x, twice.y - rect.bottom())
        };
        let is_across = facing.is_vertical() != self.heading.is_vertical();
        Spot {
            rect: Rect::new(at, rect.size()),
            facing: if is_across { facing.opposite() } else { facing },
        }
    }
}
