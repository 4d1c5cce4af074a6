//! A dungeon as one audience sees it. Pictures, and all that players are told, are made from a
//! [`View`] alone, so nothing downstream of [`View::new`] can leak what it left out.

mod fight;
mod handouts;
mod recap;
#[cfg(test)]
mod tests;
mod viewer;

pub use self::fight::{FightView, FighterView};
pub use self::handouts::Handout;
pub use self::recap::Recap;
pub use self::viewer::ViewMode;
use crate::content::{Art, Look};
use crate::model::dungeon::{
    DoorKind, Furniture, FurnitureGroup, Mount, RoomNumber, Stairs, Terrain,
};
use crate::util::geometry::{Direction, Point, Rect, Square};
use crate::util::text;

#[derive(Clone)]
pub struct View {
    pub name: String,
    pub tagline: String,
    pub art: Art,
    pub look: Look,
    /// Walls are rough rock.
    pub is_natural: bool,
    /// The floors on which there is something to see.
    pub floors: Vec<FloorView>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct FloorView {
    /// From 1.
    pub number: u8,
    pub rooms: Vec<RoomView>,
    pub passages: Vec<PassageView>,
    pub terrain: Vec<Terrain>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RoomView {
    pub number: RoomNumber,
    pub name: String,
    pub description: String,
    pub squares: Vec<Square>,
    pub outline: Vec<Point>,
    pub water: Vec<Square>,
    pub furniture: Vec<Furniture>,
    pub stairs: Vec<Stairs>,
    /// Those within it, as of cells.
    pub doors: Vec<DoorView>,
    /// What is in it or in the mouths of its exits.
    pub terrain: Vec<Terrain>,
    pub exits: Vec<ExitView>,
    pub traps: Vec<TrapView>,
    pub creatures: Vec<CreatureView>,
    pub oddity: Option<Square>,
    pub objective: Option<Square>,
    pub progress: Option<Progress>,
    /// What the players have been shown in it.
    pub handouts: Vec<Handout>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ExitView {
    pub side: Direction,
    /// Just the squares that touch the room.
    pub stub: PassageView,
    /// The rooms that it is known to lead to.
    pub to: Vec<RoomNumber>,
}

/// As much of a passage as is known.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PassageView {
    pub squares: Vec<Square>,
    pub doors: Vec<DoorView>,
    pub traps: Vec<TrapView>,
    /// The sides of squares beyond which nothing is shown.
    pub open_ends: Vec<(Square, Direction)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DoorView {
    pub at: Square,
    pub kind: DoorKind,
    /// One walks through it northward or southward.
    pub vertical: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TrapView {
    pub name: String,
    pub mount: Mount,
    pub at: Square,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CreatureView {
    pub name: String,
    pub label: String,
    /// It is its turn.
    pub is_acting: bool,
    pub space: Rect,
    pub token: Token,
}

/// The kinds of disc that stand for somebody.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Token {
    Creature,
    Leader,
    /// Somebody who is not hostile.
    Person,
    Character,
}

/// How far the party has got with a room.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Progress {
    Party,
    Cleared,
    Explored,
}

impl View {
    pub fn rooms(&self) -> impl Iterator<Item = &RoomView> + Clone {
        self.floors.iter().flat_map(|floor| &floor.rooms)
    }

    pub fn room(&self, number: RoomNumber) -> Option<&RoomView> {
        self.rooms().find(|room| room.number == number)
    }

    pub fn floor(&self, number: u8) -> Option<&FloorView> {
        self.floors.iter().find(|floor| floor.number == number)
    }

    /// Whether floors need telling apart, as far as this audience knows.
    pub fn has_several_floors(&self) -> bool {
        self.floors.iter().any(|floor| floor.number > 1)
    }

    /// Alt text for a floor's map.
    pub fn describe(&self, floor: &FloorView) -> String {
        let which = if self.has_several_floors() {
            format!("floor {} of ", floor.number)
        } else {
            String::new()
        };
        format!(
            "A map of {which}{}, showing {}.",
            self.name,
            text::counted(floor.rooms.len(), "room")
        )
    }

    pub fn floor_of(&self, room: RoomNumber) -> Option<&FloorView> {
        self.floors
            .iter()
            .find(|floor| floor.rooms.iter().any(|other| other.number == room))
    }
}

impl FloorView {
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        let rooms = self.rooms.iter().flat_map(|room| &room.squares);
        rooms
            .chain(self.passages.iter().flat_map(|passage| &passage.squares))
            .copied()
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(self.squares())
    }

    pub fn doors(&self) -> impl Iterator<Item = &DoorView> {
        self.passages
            .iter()
            .flat_map(|passage| &passage.doors)
            .chain(self.rooms.iter().flat_map(|room| &room.doors))
    }
}

impl RoomView {
    pub fn bounds(&self) -> Rect {
        Rect::around(self.squares.iter().copied())
    }

    /// As a floor of its own, with the mouths of its exits.
    pub fn alone(&self) -> FloorView {
        let passages = self.exits.iter().map(|exit| exit.stub.clone()).collect();
        FloorView {
            number: 1,
            rooms: vec![self.clone()],
            passages,
            terrain: self.terrain.clone(),
        }
    }

    /// Alt text for its close-up.
    pub fn describe(&self) -> String {
        let furniture = FurnitureGroup::all(&self.furniture);
        let names = furniture
            .iter()
            .map(|group| group.name().to_lowercase())
            .chain(["a grid of squares".into()]);
        format!(
            "A plan of room {}, {}, with {}.",
            self.number,
            self.name,
            text::listed(names, "and")
        )
    }
}

impl DoorView {
    /// The two ways through it.
    pub fn sides(&self) -> [Direction; 2] {
        if self.vertical {
            [Direction::North, Direction::South]
        } else {
            [Direction::West, Direction::East]
        }
    }

    /// From jamb to jamb, across the middle of its square.
    pub fn span(&self) -> [Point; 2] {
        let half = if self.vertical { Point::X } else { Point::Y } / 2.0;
        [self.at.centre() - half, self.at.centre() + half]
    }
}
