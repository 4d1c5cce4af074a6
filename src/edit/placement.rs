//! Finds where in a room something that the GM adds or moves can go.

use super::editor::{EditResult, RoomEditor};
use crate::generate::context::rng::StageRng;
use crate::generate::furnish::{self, Furnisher};
use crate::model::dungeon::{BadEdit, Mount, square_name, square_named};
use crate::util::geometry::{Size, Square};

impl RoomEditor<'_> {
    /// Returns the name that one of the room's squares has on its picture, such as "C4".
    pub fn square_name(&self, at: Square) -> String {
        square_name(self.room.bounds(), at)
    }

    /// Returns the square of the room that the GM means by a name such as "C4". The refusal gives
    /// an example of a name that would do.
    pub fn parse_square(&self, typed: &str) -> EditResult<Square> {
        let squares = &self.room.squares;
        if let Some(at) = square_named(self.room.bounds(), typed)
            && squares.contains(&at)
        {
            return Ok(at);
        }
        Err(BadEdit::NoSuchSquare {
            room: self.room.number,
            typed: typed.to_owned(),
            example: self.square_name(squares[squares.len() / 2]),
        })
    }

    /// Calls `search` with a furnisher that knows which squares of the room are free at present,
    /// and returns its result. Whatever `search` places is not added to the room.
    pub fn with_furnisher<T>(&mut self, search: impl FnOnce(&mut Furnisher) -> T) -> T {
        // Things may stand on flat pieces such as rugs, so the furnisher is not told of those.
        let mut room = self.room.clone();
        room.furniture.retain(|piece| !piece.flat);
        let rng = StageRng::new(
            self.context.seed,
            "space",
            room.number.into(),
            self.rng.bits(),
        );
        let content = self.context.content;
        let mut furnisher = Furnisher::new(content, &self.dungeon, self.floor(), &room, rng);
        search(&mut furnisher)
    }

    /// Returns the refusal for something of this size that does not fit. If the GM asked for a
    /// square and there is space elsewhere, the refusal names the nearest free square.
    pub fn no_space_for(&mut self, what: &str, size: Size, wanted: Option<Square>) -> BadEdit {
        let side = size.w.max(size.h);
        let nearest_free = self.with_furnisher(|room| furnish::stand_near(room, side, wanted));
        let what = what.to_owned();
        match (wanted, nearest_free) {
            (Some(wanted), Some(nearest_free)) => BadEdit::DoesNotFit {
                what,
                square: self.square_name(wanted),
                nearest_free: self.square_name(nearest_free),
            },
            _ => BadEdit::RoomIsFull {
                room: self.room.number,
                what,
            },
        }
    }

    /// Returns a free square for something that is `side` squares wide, or refuses if there is
    /// none. It is the `wanted` square if the GM named one, or else one `near` another, or near the
    /// middle.
    pub fn place_to_stand(
        &mut self,
        what: &str,
        side: i32,
        wanted: Option<Square>,
        near: Option<Square>,
    ) -> EditResult<Square> {
        let found = self.with_furnisher(|room| match wanted {
            Some(at) => furnish::stand_on(room, side, at).then_some(at),
            None => furnish::stand_near(room, side, near),
        });
        found.ok_or_else(|| self.no_space_for(what, Size { w: side, h: side }, wanted))
    }

    /// Returns a square for a trap, or refuses if there is none. A floor trap goes on the `wanted`
    /// square, a wall trap in the wall beside it, and an object's trap on the furniture there. If
    /// the GM named no square, any of the room's will do.
    pub fn place_for_trap(
        &mut self,
        name: &str,
        mount: Mount,
        wanted: Option<Square>,
    ) -> EditResult<Square> {
        let mut squares = self.room.squares.clone();
        if let Some(wanted) = wanted {
            squares.retain(|&at| at == wanted);
        }
        let mut places = match mount {
            Mount::Floor => return self.place_to_stand(name, 1, wanted, None),
            Mount::Wall => self.walls_beside(&squares),
            Mount::Object => self.furniture_on(&squares),
        };
        places.retain(|&place| self.room.traps.iter().all(|trap| trap.at != place));
        self.rng.any(places).ok_or_else(|| BadEdit::NoPlaceForTrap {
            trap: name.to_owned(),
            mount,
        })
    }

    /// Returns the squares of rock that are next to any of `squares`.
    fn walls_beside(&self, squares: &[Square]) -> Vec<Square> {
        let floor = self.floor();
        let neighbours = squares.iter().flat_map(|at| at.neighbours());
        neighbours.filter(|&at| !floor.is_open(at)).collect()
    }

    /// Returns, for each of `squares` that has furniture on it, the top left square of that piece.
    /// Flat pieces such as rugs do not count.
    fn furniture_on(&self, squares: &[Square]) -> Vec<Square> {
        let mut corners = Vec::new();
        for &at in squares {
            let mut upright = self.room.furniture.iter().filter(|piece| !piece.flat);
            if let Some(piece) = upright.find(|piece| piece.rect().contains(at)) {
                corners.push(piece.at);
            }
        }
        corners
    }
}
