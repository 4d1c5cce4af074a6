//! Decides how much of each passage an audience sees.
//!
//! Players see the mouth of a passage from a room that they have been in. They see the rest when it
//! is revealed, or when they have seen the rooms at its ends. A secret door that they have not
//! found looks like a wall.

use itertools::Itertools;

use super::viewer::FloorViewer;
use super::{ExitView, PassageView};
use crate::model::dungeon::{DoorKind, Mouth, Passage, RoomNumber, Tile, Trap};
use crate::model::run::Secret;
use crate::util::geometry::{Direction, Grid, Square, Walk, pieces_of};

/// What an audience knows of one passage.
pub struct KnownPassage<'a> {
    traps: &'a [Trap],
    /// The visible squares, in groups that are connected to each other.
    stretches: Vec<Vec<Square>>,
    /// The places where the passage can be seen to open off a room that has been seen.
    openings: Vec<PassageEnd>,
}

/// A place where a passage meets one of its rooms.
#[derive(Clone)]
struct PassageEnd {
    room: RoomNumber,
    mouth: Mouth,
}

impl KnownPassage<'_> {
    /// Returns the other rooms that the audience can see to be joined to the room at one `opening`,
    /// because their own openings are on the same visible stretch.
    fn rooms_joined_to(&self, opening: &PassageEnd) -> Vec<RoomNumber> {
        let start = opening.mouth.outside[0];
        let Some(stretch) = self
            .stretches
            .iter()
            .find(|stretch| stretch.contains(&start))
        else {
            return Vec::new();
        };
        self.openings
            .iter()
            .filter(|other| other.room != opening.room)
            .filter(|other| stretch.contains(&other.mouth.outside[0]))
            .map(|other| other.room)
            .dedup()
            .collect()
    }
}

impl<'a> FloorViewer<'a> {
    /// Returns what the audience knows of each passage that leads from a room that they have seen.
    pub fn known_passages(&self) -> Vec<KnownPassage<'a>> {
        let mut known = Vec::new();
        for passage in &self.floor.passages {
            if !passage.rooms.iter().any(|&room| self.sees_room(room)) {
                continue;
            }
            let ends = self.unhidden_ends(passage);
            let mut openings = ends.clone();
            openings.retain(|end| self.sees_room(end.room));
            let mut squares = self.visible_squares(passage, &ends, &openings);
            squares.sort();
            known.push(KnownPassage {
                traps: &passage.traps,
                stretches: pieces_of(&squares),
                openings,
            });
        }
        known
    }

    /// Returns the places where a passage meets its rooms, except those that are closed by a secret
    /// door that the audience has not found.
    fn unhidden_ends(&self, passage: &Passage) -> Vec<PassageEnd> {
        let mut ends = Vec::new();
        for (room, mouth) in self.floor.ends(passage) {
            if !self.is_hidden_door(mouth.outside[0]) {
                ends.push(PassageEnd { room, mouth });
            }
        }
        ends
    }

    /// Returns the squares of a passage that the audience sees, perhaps with repeats.
    ///
    /// `ends` are all those that no secret door hides, and `openings` are those of them whose rooms
    /// have been seen. The mouths of the openings are always visible.
    fn visible_squares(
        &self,
        passage: &Passage,
        ends: &[PassageEnd],
        openings: &[PassageEnd],
    ) -> Vec<Square> {
        let mut walkable = passage.squares.clone();
        walkable.retain(|&at| !self.is_hidden_door(at));
        let mut squares = Vec::new();
        for opening in openings {
            squares.extend(&opening.mouth.outside);
        }

        if self.mode.sees(Secret::Passage(passage.id)) || self.is_explored(passage, ends) {
            return Grid::of(&walkable).drain_from(squares);
        }
        // Of a junction, the ways between the ends that were reached show. Its other arms stay
        // dark.
        if passage.is_junction() {
            for (from, to) in itertools::iproduct!(openings, ends) {
                if from.room != to.room && self.has_reached(passage, to) {
                    squares.extend(way_between(&walkable, &from.mouth, &to.mouth));
                }
            }
        }
        squares
    }

    /// Returns whether the party has reached every one of a passage's unhidden `ends`, so that the
    /// passage is shown without being revealed itself. A plain passage with a secret door across it
    /// never is, as that would give the door away.
    fn is_explored(&self, passage: &Passage, ends: &[PassageEnd]) -> bool {
        if ends.len() < 2 || !ends.iter().all(|end| self.has_reached(passage, end)) {
            return false;
        }
        passage.is_junction() || !passage.squares.iter().any(|&at| self.is_hidden_door(at))
    }

    /// Returns whether the party has got to one end of a passage: they have seen the room there, or
    /// the arm of the junction that leads to it.
    fn has_reached(&self, passage: &Passage, end: &PassageEnd) -> bool {
        self.sees_room(end.room) || self.mode.sees(Secret::Arm(passage.id, end.room))
    }

    /// Returns whether a square has a secret door that the audience has not found, and so must look
    /// like a wall.
    fn is_hidden_door(&self, at: Square) -> bool {
        // Looking at the tile first spares most squares a search through the doors.
        if self.floor.tile(at) != Tile::Doorway {
            return false;
        }
        let Some(door) = self.floor.door_at(at) else {
            return false;
        };
        door.kind == DoorKind::Secret && !self.mode.sees(Secret::Door(door.id))
    }

    /// Returns a view of each visible stretch of the floor's passages, sorted by position.
    pub fn passage_views(&self, passages: &[KnownPassage]) -> Vec<PassageView> {
        let mut views = Vec::new();
        for passage in passages {
            for stretch in &passage.stretches {
                views.push(self.stretch_view(stretch.clone(), passage.traps));
            }
        }
        // The order of the dungeon's own list would tell of passages that are not shown.
        views.sort_by_key(|view| view.squares[0]);
        views
    }

    /// Returns the view of some `squares` of a passage, with their doors, those of the passage's
    /// `traps` that are known, and the sides on which the floor can be seen to go on.
    fn stretch_view(&self, mut squares: Vec<Square>, traps: &[Trap]) -> PassageView {
        squares.sort();
        let mut open_ends = Vec::new();
        for (&at, side) in itertools::iproduct!(&squares, Direction::ALL) {
            let next = at.step(side);
            let looks_open = self.floor.is_open(next) && !self.is_hidden_door(next);
            if looks_open && squares.binary_search(&next).is_err() {
                open_ends.push((at, side));
            }
        }
        PassageView {
            doors: self.doors_on(&squares),
            traps: self.known_traps_on(traps, &squares),
            open_ends,
            squares,
        }
    }

    /// Returns the passages that the audience can see to lead out of a room, clockwise from the
    /// north.
    pub fn exit_views(&self, room: RoomNumber, passages: &[KnownPassage]) -> Vec<ExitView> {
        let mut exits = Vec::new();
        for passage in passages {
            for opening in passage.openings.iter().filter(|end| end.room == room) {
                exits.push(ExitView {
                    side: opening.mouth.side,
                    stub: self.stretch_view(opening.mouth.outside.clone(), &[]),
                    to: passage.rooms_joined_to(opening),
                });
            }
        }
        exits.sort_by_key(|exit| (exit.side, exit.stub.squares[0]));
        exits
    }
}

/// Returns the squares that are seen in walking through a junction from one mouth to another: the
/// shortest path, and each square beside it, which gives the corridor's width and the start of each
/// turning. It returns none if the `walkable` squares do not join the mouths.
fn way_between(walkable: &[Square], from: &Mouth, to: &Mouth) -> Vec<Square> {
    let path = Walk::new(walkable, &from.outside).path_to(&to.outside);
    if path.is_empty() {
        return Vec::new();
    }
    let mut squares = walkable.to_vec();
    squares.retain(|&at| path.iter().any(|step| step.distance(at) <= 1));
    squares.extend(&to.outside);
    squares
}
