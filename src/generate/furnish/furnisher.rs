//! Puts pieces into a room, one at a time, and remembers how each came to be there.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::occupancy::Occupancy;
use super::room_shape::{RoomShape, Spot};
use super::task::{Need, PlacementTask};
use super::wall_alignment::align_with_wall;
use crate::content::{Arrangement, Content, PieceBody, SetPieceStock};
use crate::generate::context::GeneratorContext;
use crate::generate::context::rng::StageRng;
use crate::model::dungeon::{Dungeon, Floor, Furniture, Placement, Room};
use crate::util::geometry::{Direction, Rect, Square, size};

/// The numbers of steps by which a piece that is left askew may be turned. A piece that covers more
/// than one square is turned less, so that it stays on its squares.
const TURNS_FOR_SMALL_PIECE: [i8; 6] = [-2, -1, 0, 0, 1, 2];
const TURNS_FOR_LARGE_PIECE: [i8; 4] = [-1, 0, 0, 1];

/// Returns a piece of a `kind` that covers one square and is part of its room's structure, such as a
/// pillar. Restocking the room leaves it in place.
pub fn built_in(
    content: &Content,
    kind: &str,
    at: Square,
    facing: Direction,
    placement: Placement,
) -> Furniture {
    Furniture {
        built_in: true,
        size: size(1, 1),
        ..content.pieces[kind].standing(kind, at, facing, placement)
    }
}

/// A piece in a room, and how it came to be where it is.
pub(super) struct PlacedPiece {
    pub piece: Furniture,
    pub arrangement: Arrangement,
    /// The index of the piece that it was put next to or under, such as a chair's table.
    pub host: Option<usize>,
    /// Some other sentence of the room's description speaks of it, so it need not be listed.
    pub is_already_described: bool,
}

/// One room while it is being filled: its shape, what is in it so far, and what space is left.
pub struct Furnisher<'a, 'r> {
    pub(super) content: &'a Content,
    pub(super) shape: RoomShape<'r>,
    pub(super) occupancy: Occupancy,
    /// The furniture that the room had, and then each piece in the order in which it was added.
    pub(super) placed: Vec<PlacedPiece>,
    /// One of the story's things has been put on the centrepiece of the room's set piece.
    pub(super) is_centrepiece_laden: bool,
    pub(super) rng: StageRng,
}

impl<'a, 'r> Furnisher<'a, 'r> {
    /// Returns a furnisher that works round all that a room already holds. It changes nothing in the
    /// room itself, so the caller must store the pieces and squares that it finds.
    pub fn new(
        content: &'a Content,
        dungeon: &Dungeon,
        floor: &'r Floor,
        room: &'r Room,
        rng: StageRng,
    ) -> Self {
        let shape = RoomShape::new(floor, room);
        let story_squares = story_and_oddity_squares(dungeon, room);
        let monster_spaces = room
            .monsters
            .iter()
            .map(|monster| content.space_of(dungeon, monster));
        let taken = monster_spaces.chain(story_squares.iter().map(|&at| Rect::of(at)));
        let occupancy = Occupancy::new(floor, &shape, taken);

        // The story's own sentences may speak of any of the pieces that it has put in a room.
        let story_describes_room = dungeon.story().glimpses_in(room.number).next().is_some();
        let stock = content.stock_of(room);
        let centrepiece = stock.map(SetPieceStock::centrepiece);
        let mut placed = Vec::new();
        for piece in &room.furniture {
            let is_minor_prop = stock.is_some_and(|stock| stock.is_minor_prop(&piece.kind));
            // How it was arranged is not stored, so it is described only by where it is.
            let arrangement = if centrepiece == Some(&piece.kind) {
                Arrangement::Head
            } else if is_minor_prop {
                Arrangement::Scatter
            } else {
                Arrangement::Ranks
            };
            let may_be_spoken_of = (story_describes_room || stock.is_some()) && !is_minor_prop;
            placed.push(PlacedPiece {
                piece: piece.clone(),
                arrangement,
                host: None,
                is_already_described: may_be_spoken_of || story_squares.contains(&piece.at),
            });
        }
        Self {
            content,
            shape,
            occupancy,
            placed,
            is_centrepiece_laden: false,
            rng,
        }
    }

    /// Returns a furnisher with the random stream by which the generator furnishes this room, so that
    /// whatever fits in a trial fits when the room is stocked.
    pub fn for_room(context: GeneratorContext<'a>, dungeon: &'r Dungeon, room: &'r Room) -> Self {
        let rng = StageRng::new(context.seed, "furniture", room.number.into(), room.restocks);
        Self::new(
            context.content,
            dungeon,
            dungeon.floor_containing(room),
            room,
            rng,
        )
    }

    /// Returns all the room's furniture: what it had before, and then what has been added.
    pub fn into_furniture(self) -> Vec<Furniture> {
        self.placed.into_iter().map(|placed| placed.piece).collect()
    }

    /// Returns the piece that was added most recently, or `None` if the room has no furniture.
    pub fn last_piece(&self) -> Option<&Furniture> {
        self.placed.last().map(|placed| &placed.piece)
    }

    /// Returns all the furniture that is in the room so far.
    pub fn pieces(&self) -> impl Iterator<Item = &Furniture> {
        self.placed.iter().map(|placed| &placed.piece)
    }

    /// Returns the same, so that a piece's state can be changed. It must stay where it is.
    pub fn pieces_mut(&mut self) -> impl Iterator<Item = &mut Furniture> {
        self.placed.iter_mut().map(|placed| &mut placed.piece)
    }

    /// Returns whether the room has the real thing that a `kind` of piece stands in for, and so needs
    /// no such piece. Barred cells make a cage needless, and a track does the same for loose rails.
    pub(super) fn has_real_version_of(&self, kind: &str) -> bool {
        if self.prop_of_kind(kind).is_some() {
            return true;
        }
        if !self.shape.cell_doors.is_empty() && self.content.pieces[kind].walled {
            return true;
        }
        let terrain = self.shape.terrain.iter();
        let mut terrain_rules =
            terrain.filter_map(|terrain| self.content.terrain.get(&terrain.kind));
        terrain_rules.any(|rules| rules.piece.as_deref() == Some(kind))
    }

    /// Returns one of the props of a `kind` that the room has as a set piece, if it has any.
    pub(super) fn prop_of_kind(&self, kind: &str) -> Option<&'r Furniture> {
        let room = self.shape.room;
        room.set_piece.as_ref()?;
        let mut furniture = room.furniture.iter();
        furniture.find(|piece| piece.built_in && piece.kind == kind)
    }

    /// Returns the piece that the room is arranged toward, such as a throne, if it has one.
    pub(super) fn head_piece(&self) -> Option<&Furniture> {
        let head = self
            .placed
            .iter()
            .find(|placed| placed.arrangement == Arrangement::Head)?;
        Some(&head.piece)
    }

    /// Returns every spot in the room where a piece fits while it is `facing` one way.
    pub(super) fn spots_facing(&self, task: PlacementTask, facing: Direction) -> Vec<Spot> {
        let footprint = task.piece.size.facing(facing);
        let corners = self.shape.room.squares.iter();
        let spots = corners.map(|&at| Spot {
            rect: Rect::new(at, footprint),
            facing,
        });
        spots.filter(|&spot| self.fits(task, spot)).collect()
    }

    /// Returns every spot where a piece fits with its back to a wall.
    pub(super) fn wall_spots(&self, task: PlacementTask) -> Vec<Spot> {
        let mut spots = Vec::with_capacity(self.shape.against_walls.len());
        for by_wall in &self.shape.against_walls {
            let facing = by_wall.facing;
            let mut top_left = by_wall.rect.at();
            // A piece with its back to the south or east wall has its top left square at its front.
            if matches!(facing, Direction::North | Direction::West) {
                top_left = top_left.steps(facing, task.piece.size.h - 1);
            }
            let spot = Spot {
                rect: Rect::new(top_left, task.piece.size.facing(facing)),
                facing,
            };
            if self.fits(task, spot) && self.shape.has_wall_behind(spot) {
                spots.push(spot);
            }
        }
        spots
    }

    /// Returns whether a piece could physically stand on a spot: its squares are available, it has a
    /// wall if it hangs, and no column passes through it. It may still be in the way there.
    pub(super) fn fits(&self, task: PlacementTask, spot: Spot) -> bool {
        let body = task.piece.body;
        self.occupancy.has_squares_for(task, spot.rect)
            && (body != PieceBody::Hung || self.shape.has_wall_behind(spot))
            && (body == PieceBody::Flat || !self.shape.has_column_within(spot.rect))
    }

    /// Returns whether a piece fits on a spot, and would neither crowd the room nor cut it in two.
    fn allows(&self, task: PlacementTask, spot: Spot) -> bool {
        self.fits(task, spot) && self.occupancy.still_works_with(task, spot.rect)
    }

    /// Puts a piece on the one of `spots` with the lowest `cost` that the room allows, and returns
    /// that spot. Returns `None` if the room allows none. `host` is the piece that it belongs to.
    pub(super) fn put_on_cheapest(
        &mut self,
        task: PlacementTask,
        spots: &[Spot],
        host: Option<usize>,
        cost: impl Fn(&Self, Spot) -> i32,
    ) -> Option<Spot> {
        let mut priced = Vec::with_capacity(spots.len());
        for (index, &spot) in spots.iter().enumerate() {
            if self.fits(task, spot) {
                priced.push(Reverse((cost(self, spot), index)));
            }
        }
        // One of the first few is nearly always allowed, so a heap saves sorting the rest.
        let mut cheapest_first = BinaryHeap::from(priced);
        while let Some(Reverse((_, index))) = cheapest_first.pop() {
            if self.try_put(task, spots[index], host) {
                return Some(spots[index]);
            }
        }
        None
    }

    /// Puts a piece on each of two spots, and returns `true`, if the room allows each by itself. The
    /// second is left out if the room turns out not to allow both together.
    pub(super) fn try_put_pair(
        &mut self,
        task: PlacementTask,
        pair: [Spot; 2],
        host: Option<usize>,
    ) -> bool {
        let [first, second] = pair;
        if !self.allows(task, first) || !self.allows(task, second) {
            return false;
        }
        self.put(task, first, host);
        self.try_put(task, second, host);
        true
    }

    /// Puts a piece on a spot if the room allows it there, and returns whether it did.
    pub(super) fn try_put(&mut self, task: PlacementTask, spot: Spot, host: Option<usize>) -> bool {
        if !self.allows(task, spot) {
            return false;
        }
        self.put(task, spot, host);
        true
    }

    /// Puts a piece on a spot, without checking that it is allowed there. `host` is the index of the
    /// piece that it belongs to, if any. The piece may be turned a little, to look less placed.
    pub(super) fn put(&mut self, task: PlacementTask, spot: Spot, host: Option<usize>) {
        self.occupancy.occupy(task, spot.rect);
        let placement = if host.is_some() {
            Placement::Beside
        } else {
            self.placement_of(spot.rect)
        };
        let mut piece = task
            .piece
            .standing(task.kind, spot.rect.at(), spot.facing, placement);
        // A runner is stretched to its spot, which may be longer than its kind's own size.
        piece.size = spot.rect.size();

        let is_shallow = !piece.flat && !piece.tall && task.piece.size.h == 1;
        if task.piece.askew {
            piece.turn = self.random_turn(spot.rect);
        } else if is_shallow && self.shape.has_wall_behind(spot) {
            align_with_wall(&mut piece, &self.shape.room.outline);
        }
        self.placed.push(PlacedPiece {
            piece,
            arrangement: task.arrangement,
            host,
            is_already_described: task.need > Need::Optional,
        });
    }

    /// Returns whether a piece that covers `rect` counts as at the room's side or in its middle.
    pub(super) fn placement_of(&self, rect: Rect) -> Placement {
        if self.shape.touches_wall(rect) {
            Placement::Side
        } else {
            Placement::Middle
        }
    }

    /// Returns a small random angle, in degrees, for a piece that covers `rect` and is left askew.
    fn random_turn(&mut self, rect: Rect) -> i8 {
        let turns: &[i8] = if rect.size().area() == 1 {
            &TURNS_FOR_SMALL_PIECE
        } else {
            &TURNS_FOR_LARGE_PIECE
        };
        self.rng.pick(turns) * Furniture::TURN_STEP
    }
}

/// Returns the squares of a room on which the story's people and things stand, and its oddity.
fn story_and_oddity_squares(dungeon: &Dungeon, room: &Room) -> Vec<Square> {
    let story = dungeon.story();
    let mut squares = Vec::new();
    squares.extend(story.people_in(room.number).filter_map(|person| person.at));
    squares.extend(story.things_in(room.number).filter_map(|thing| thing.at));
    squares.extend(room.oddity.as_ref().and_then(|oddity| oddity.at));
    squares
}
