//! What each square of a fight's floor is like to stand on, to pass and to hide behind.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::dungeon::{
    DoorKind, Floor, Furniture, Id, Passage, Room, RoomNumber, TerrainKind, Tile,
};
use crate::model::effect::CoverDegree;
use crate::model::run::{Run, Secret, UsedPiece};
use crate::util::geometry::{Grid, Rect, Square};

/// How hard a square is to enter, from the easiest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Footing {
    Clear,
    /// Each foot of movement costs two.
    Difficult,
    /// Solid furniture or a drop, which can be seen and flown across.
    Obstacle,
    /// A door that the party has yet to open. Those who live here can pass it.
    ShutDoor,
    /// Rock, or a secret door that has not been found.
    #[default]
    Wall,
}

/// One square of the ground.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Patch {
    pub footing: Footing,
    /// This is `None` in a passage.
    pub room: Option<RoomNumber>,
    /// Whether the party has seen it. Characters walk only where they have.
    pub is_known: bool,
    /// The cover that it gives to whoever is on it or just behind it.
    pub cover: Option<CoverDegree>,
    /// Whether what stands on it gives cover however far behind it one is.
    pub is_tall: bool,
    /// Whether it is on top of a ledge.
    pub is_raised: bool,
    /// Whether what lies on it does harm, so that nobody ends a walk there.
    pub is_harmful: bool,
}

/// Names a square by a room, and by how far it is from that room's top left. The players' controls
/// name squares in this way, as a place on the whole floor would tell them how far the floor extends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomSquare(RoomNumber, Square);

impl RoomSquare {
    pub(super) fn of(room: &Room, at: Square) -> Self {
        Self(room.number, at - room.bounds().at())
    }
}

/// Names a piece of furniture by its top left square, and by how many others there come before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PieceKey(RoomSquare, usize);

/// A piece of furniture, and the room that it is in.
#[derive(Debug, Clone)]
pub(super) struct PlacedPiece {
    pub key: PieceKey,
    pub room: RoomNumber,
    pub furniture: Furniture,
}

/// As much of one floor as was read for a fight.
#[derive(Clone)]
pub(super) struct Ground<'a> {
    pub floor: &'a Floor,
    run: &'a Run,
    seen_rooms: BTreeSet<RoomNumber>,
    /// The doors that have been opened since `floor` was read.
    opened_doors: BTreeSet<Id>,
    /// The furniture, which a fight changes.
    pub pieces: Vec<PlacedPiece>,
    patches: Grid<Patch>,
}

impl<'a> Ground<'a> {
    /// Surveys a floor, which must be as the party of `run` has left it.
    pub fn new(floor: &'a Floor, run: &'a Run) -> Self {
        let in_rooms = floor.rooms.iter().flat_map(|room| &room.squares);
        let in_passages = floor.passages.iter().flat_map(|passage| &passage.squares);
        let mut pieces = Vec::new();
        for room in &floor.rooms {
            for (index, furniture) in room.furniture.iter().enumerate() {
                let earlier = room.furniture[..index].iter();
                let beneath = earlier.filter(|other| other.at == furniture.at).count();
                pieces.push(PlacedPiece {
                    key: PieceKey(RoomSquare::of(room, furniture.at), beneath),
                    room: room.number,
                    furniture: furniture.clone(),
                });
            }
        }
        let mut ground = Self {
            floor,
            run,
            seen_rooms: run.seen_rooms().collect(),
            opened_doors: BTreeSet::new(),
            pieces,
            patches: Grid::new(Rect::around(in_rooms.chain(in_passages).copied())),
        };
        ground.survey();
        ground
    }

    pub fn at(&self, square: Square) -> Patch {
        self.patches.get(square)
    }

    /// Returns whether the edge of a ledge lies between two neighbouring squares.
    pub fn is_edge_between(&self, one: Square, other: Square) -> bool {
        let (one, other) = (self.at(one), self.at(other));
        one.is_raised != other.is_raised && one.room == other.room
    }

    pub fn bounds(&self) -> Rect {
        self.patches.bounds()
    }

    pub fn room(&self, number: RoomNumber) -> Option<&'a Room> {
        self.floor.rooms.iter().find(|room| room.number == number)
    }

    pub fn has_seen(&self, room: RoomNumber) -> bool {
        self.seen_rooms.contains(&room)
    }

    /// Lets the party know a room, and the ways to it from those that they know.
    pub fn reveal(&mut self, room: RoomNumber) {
        self.seen_rooms.insert(room);
        self.survey();
    }

    pub fn open_doors(&mut self, ids: &[Id]) {
        self.opened_doors.extend(ids);
        self.survey();
    }

    /// Leaves the piece at this index in `pieces` as it is after its use.
    pub fn use_up(&mut self, index: usize, used: &UsedPiece) {
        if self.pieces[index].furniture.is_lost_when_used() {
            self.pieces.remove(index);
        } else {
            self.pieces[index].furniture.leave_used(used.toward);
        }
        self.survey();
    }

    /// Works out every square afresh.
    fn survey(&mut self) {
        self.patches = Grid::new(self.bounds());
        let floor = self.floor;
        for room in &floor.rooms {
            let patch = Patch {
                footing: Footing::Clear,
                room: Some(room.number),
                is_known: self.has_seen(room.number),
                ..Patch::default()
            };
            self.patches.set_all(room.squares.iter().copied(), patch);
        }
        for passage in &floor.passages {
            self.lay_passage(passage);
        }
        self.hang_doors();
        self.lay_terrain();
        for piece in &self.pieces {
            place_furniture(&mut self.patches, &piece.furniture);
        }
    }

    /// Adds a passage. The party knows its mouths from the rooms that they have seen, and the rest
    /// once it is revealed or joins two such rooms.
    fn lay_passage(&mut self, passage: &Passage) {
        let mut rooms = passage.rooms.iter();
        let seen_ends = rooms.clone().filter(|&&room| self.has_seen(room)).count();
        let is_revealed = self.run.shows(Secret::Passage(passage.id))
            || rooms.any(|&room| self.run.shows(Secret::Arm(passage.id, room)));
        let is_walked = is_revealed || seen_ends >= 2;
        for &at in &passage.squares {
            let is_mouth = at.neighbours().into_iter().any(|next| {
                let beside = self.at(next);
                beside.room.is_some() && beside.is_known
            });
            let patch = Patch {
                footing: Footing::Clear,
                is_known: is_walked || is_mouth,
                ..Patch::default()
            };
            self.patches.set(at, patch);
        }
    }

    fn hang_doors(&mut self) {
        for door in &self.floor.doors {
            let footing = match door.kind {
                DoorKind::Secret if !self.run.shows(Secret::Door(door.id)) => Footing::Wall,
                _ if self.opened_doors.contains(&door.id) => continue,
                DoorKind::Locked | DoorKind::Stuck | DoorKind::Portcullis => Footing::ShutDoor,
                _ => continue,
            };
            if self.floor.tile(door.at) == Tile::Doorway {
                worsen(&mut self.patches, door.at, footing, None);
            }
        }
    }

    fn lay_terrain(&mut self) {
        for terrain in &self.floor.terrain {
            if terrain.kind == TerrainKind::Ledge {
                for &at in &terrain.squares {
                    let mut patch = self.patches.get(at);
                    patch.is_raised = true;
                    self.patches.set(at, patch);
                }
            }
            let footing = if terrain.blocks {
                Footing::Obstacle
            } else if terrain.does.difficult_terrain {
                Footing::Difficult
            } else {
                continue;
            };
            for &at in &terrain.squares {
                if !terrain.crossings.contains(&at) {
                    worsen(&mut self.patches, at, footing, terrain.does.cover);
                }
            }
        }
    }
}

/// Marks the squares that a piece bars, hampers or gives cover on.
fn place_furniture(patches: &mut Grid<Patch>, piece: &Furniture) {
    if piece.harms_underfoot() {
        for at in piece.rect().squares() {
            let mut patch = patches.get(at);
            patch.is_harmful = true;
            patches.set(at, patch);
        }
    }
    if piece.blocks {
        let usual = if piece.tall {
            CoverDegree::ThreeQuarters
        } else {
            CoverDegree::Half
        };
        // Total cover is for one who climbs inside, and not for one who stands behind.
        let cover = match piece.does.cover {
            Some(CoverDegree::Total) | None => usual,
            Some(cover) => cover,
        };
        for at in piece.rect().squares() {
            worsen(patches, at, Footing::Obstacle, Some(cover));
            let mut patch = patches.get(at);
            patch.is_tall |= piece.tall;
            patches.set(at, patch);
        }
        return;
    }
    let covered = match piece.fallen_toward {
        Some(toward) => piece.rect().union(piece.squares_under_fall(toward)),
        None if piece.does.difficult_terrain && piece.does.aftermath.is_none() => piece.rect(),
        None => return,
    };
    for at in covered.squares() {
        worsen(patches, at, Footing::Difficult, piece.does.cover);
    }
}

/// Makes a square at least as hard to enter as `footing`, and gives it any `cover`.
fn worsen(patches: &mut Grid<Patch>, at: Square, footing: Footing, cover: Option<CoverDegree>) {
    let mut patch = patches.get(at);
    patch.footing = patch.footing.max(footing);
    patch.cover = patch.cover.max(cover);
    patches.set(at, patch);
}
