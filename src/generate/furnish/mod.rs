//! One room's occupancy grid, and everything that claims a square of it.

mod at_walls;
mod attendants;
mod fitting;
mod in_middle;
mod lean;
mod occupants;
mod rules;
mod sights;
mod squares;

pub use self::sights::Sight;
use self::squares::Squares;
use super::dice::Dice;
use crate::content::{Body, PIECES, Piece, Place};
use crate::dungeon::{Dungeon, Floor, Furniture, Layout, Placement, Room, body_of};
use crate::geometry::{Direction, Rect, Square, square};

/// Beyond this share of its floor, in percent, a room takes no more furniture.
const MOST_COVER: usize = 46;
/// Sprites turn in steps of this many degrees, so that few versions of each are ever drawn.
const TURN_STEP: f32 = 9.0;

pub fn furniture(kind: &str, rect: Rect, facing: Direction, placement: Placement) -> Furniture {
    let piece = &PIECES[kind];
    Furniture {
        kind: kind.to_owned(),
        name: piece.name.clone(),
        plural: piece.plural.clone(),
        at: rect.at(),
        size: rect.size(),
        facing,
        placement,
        blocks: piece.body == Body::Solid,
        use_in_play: piece.use_in_play.clone(),
        flat: piece.body == Body::Flat,
        tall: piece.tall,
        built_in: false,
        light: piece.light,
        turn: 0,
        nudge: [0, 0],
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Spot {
    rect: Rect,
    facing: Direction,
}

/// A rule being carried out.
#[derive(Clone, Copy)]
struct Job<'a> {
    kind: &'a str,
    piece: &'static Piece,
    place: Place,
    /// The room's description counts on it.
    essential: bool,
    /// It is placed even where the room is then crowded.
    forced: bool,
}

impl<'a> Job<'a> {
    fn new(kind: &'a str, place: Place, essential: bool) -> Self {
        Self { kind, piece: &PIECES[kind], place, essential, forced: false }
    }
}

/// How a piece came to be where it is, for describing it.
struct Origin {
    place: Place,
    /// The piece that it was put next to.
    anchor: Option<usize>,
    /// The opening sentence or the oddity already speaks of it.
    featured: bool,
}

pub struct Furnisher<'a> {
    map: &'a Floor,
    room: &'a Room,
    /// The room's bounds without its flight of steps.
    body: Rect,
    is_cave: bool,
    /// The way that someone coming in is looking.
    heading: Direction,
    /// The room's squares and the mouths of its passages: all that is not wall.
    open: Squares,
    /// Each square with a wall behind it, and the way that it faces.
    wall_squares: Vec<(Square, Direction)>,
    /// The squares that no solid piece blocks.
    walkable: Squares,
    /// The squares with nothing on them but a rug.
    free: Squares,
    /// Before doors, round stairs and under water: free, but not for furniture.
    keep_clear: Squares,
    /// The squares that could still take a flat piece.
    bare: Squares,
    /// The squares before secret doors, facing into the room.
    secret_doors: Vec<Spot>,
    /// How many free squares furniture must leave.
    spare: usize,
    covered: usize,
    creatures_placed: usize,
    /// Where the leader stands, in half squares.
    leader: Option<Square>,
    pieces: Vec<Furniture>,
    origins: Vec<Origin>,
    dice: Dice,
}

impl<'a> Furnisher<'a> {
    pub fn new(dungeon: &Dungeon, map: &'a Floor, room: &'a Room, dice: Dice) -> Self {
        let mut floor = Squares::new(room.bounds());
        let mut keep_clear = floor.clone();
        room.squares.iter().for_each(|&at| floor.insert(Rect::of(at)));
        let (mut open, mut walkable, mut free, mut bare) = (floor.clone(), floor.clone(), floor.clone(), floor);

        let mut secret_doors = Vec::new();
        let mut way_in = None;
        for (passage, mouth) in map.mouths(room) {
            let is_secret = map.has_secret_door_at(mouth.outside[0]);
            let facing = mouth.side.opposite();
            // The party comes by a door that it can see, from the room nearest the entrance.
            let approach =
                (is_secret, passage.rooms.iter().copied().filter(|&other| other != room.number).min(), facing);
            way_in = Some(way_in.map_or(approach, |best| approach.min(best)));
            for &at in &mouth.outside {
                open.insert(Rect::of(at));
                keep_clear.insert(Rect::of(at.step(facing)));
                secret_doors.extend(is_secret.then_some(Spot { rect: Rect::of(at.step(facing)), facing }));
            }
        }
        let mut wall_squares = Vec::with_capacity(room.squares.len());
        for facing in Direction::ALL {
            let backed = room.squares.iter().filter(|at| !open.contains(at.step(facing.opposite())));
            wall_squares.extend(backed.map(|&at| (at, facing)));
        }
        let mut heading = way_in.map_or(Direction::North, |(_, _, facing)| facing);

        for stairs in map.stairs_in(room) {
            free.remove(stairs.rect());
            bare.remove(stairs.rect());
            if let Some(toward) = stairs.toward {
                keep_clear.insert(stairs.rect().beyond(toward.opposite()));
                heading = toward.opposite();
            }
        }
        for &at in &room.water {
            keep_clear.insert(Rect::of(at));
            bare.remove(Rect::of(at));
        }
        room.furniture.iter().filter(|piece| piece.blocks).for_each(|piece| walkable.remove(piece.rect()));
        let creatures = room.monsters.iter().map(|monster| dungeon.space_of(monster));
        let traps = room.traps.iter().map(|trap| Rect::of(trap.at));
        room.furniture.iter().map(Furniture::rect).chain(creatures).chain(traps).for_each(|rect| free.remove(rect));

        Self {
            map,
            room,
            body: body_of(&room.squares, map.stairs_in(room)),
            is_cave: dungeon.options.layout == Layout::Caves,
            heading,
            open,
            wall_squares,
            walkable,
            free,
            keep_clear,
            bare,
            secret_doors,
            spare: 0,
            covered: 0,
            creatures_placed: 0,
            leader: None,
            pieces: room.furniture.clone(),
            origins: room
                .furniture
                .iter()
                .map(|_| Origin { place: Place::Ranks, anchor: None, featured: false })
                .collect(),
            dice,
        }
    }

    pub fn finish(self) -> (Vec<Furniture>, Vec<Sight>) {
        let sights = self.sights();
        (self.pieces, sights)
    }

    /// The percentage of the floor that is under furniture, rugs aside.
    fn cover(&self) -> usize {
        100 * self.covered / self.room.squares.len()
    }

    fn has_wall(&self, rect: Rect, side: Direction) -> bool {
        !self.open.touches(rect.beyond(side))
    }

    fn touches_wall(&self, rect: Rect) -> bool {
        Direction::ALL.into_iter().any(|side| !self.open.covers(rect.beyond(side)))
    }

    /// Half squares from the room's middle: across the way that `facing` looks, and along it.
    fn off_centre(&self, rect: Rect, facing: Direction) -> (i32, i32) {
        let (offset, ahead) = (rect.twice_centre() - self.body.twice_centre(), facing.unit());
        ((offset.x * ahead.y - offset.y * ahead.x).abs(), offset.x * ahead.x + offset.y * ahead.y)
    }

    /// The spot on the other side of the room's long axis, as seen from the way in.
    fn mirrored(&self, spot: Spot) -> Spot {
        let (Spot { rect, facing }, twice) = (spot, self.body.twice_centre());
        let at = if self.heading.is_vertical() {
            square(twice.x - rect.right(), rect.y)
        } else {
            square(rect.x, twice.y - rect.bottom())
        };
        let is_across = facing.is_vertical() != self.heading.is_vertical();
        Spot { rect: Rect::new(at, rect.size()), facing: if is_across { facing.opposite() } else { facing } }
    }

    /// The piece that the room is arranged toward, such as a throne.
    fn head(&self) -> Option<&Furniture> {
        self.pieces.iter().zip(&self.origins).find(|(_, origin)| origin.place == Place::Head).map(|(piece, _)| piece)
    }
}
