//! A dungeon as one audience sees it. Pictures, and all that players are told, are made from a
//! [`View`] alone, so nothing downstream of [`View::new`] can leak what it left out.

mod concealed;
mod creatures;
mod fight;
mod handouts;
mod passages;
mod recap;
mod room_numbers;
mod story_news;
#[cfg(test)]
mod tests;
mod viewer;

pub use self::concealed::{Concealed, ConcealedKind, concealed_in};
pub use self::fight::{DeathSaves, FightGround, FightView, FighterView, TurnChoices};
pub use self::handouts::Handout;
pub use self::recap::Recap;
pub use self::room_numbers::without_unseen_numbers;
pub use self::story_news::story_news;
pub use self::viewer::ViewMode;
use crate::content::{Art, Content, Look, PortraitId};
use crate::model::dungeon::{
    DoorKind, Furniture, FurnitureGroup, Mount, RoomNumber, Stairs, Terrain,
};
use crate::util::geometry::{Direction, Point, Rect, Square};
use crate::util::text;

/// All that one audience may see of a dungeon.
#[derive(Clone)]
pub struct View {
    pub name: String,
    pub tagline: String,
    pub art: Art,
    /// The content from which tokens get their portraits.
    pub content: Box<Content>,
    pub look: Look,
    pub is_for_gm: bool,
    /// The walls are rough rock.
    pub is_natural: bool,
    /// The floors on which there is something to see.
    pub floors: Vec<FloorView>,
}

/// As much of one floor as an audience may see.
#[derive(Debug, Clone, PartialEq)]
pub struct FloorView {
    /// The floor's number, from 1.
    pub number: u8,
    pub rooms: Vec<RoomView>,
    pub passages: Vec<PassageView>,
    pub terrain: Vec<Terrain>,
}

/// As much of one room as an audience may see.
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
    /// The doors that stand within the room, such as those of cells.
    pub doors: Vec<DoorView>,
    /// The terrain in the room and in the mouths of its exits.
    pub terrain: Vec<Terrain>,
    pub exits: Vec<ExitView>,
    pub traps: Vec<TrapView>,
    pub creatures: Vec<CreatureView>,
    /// The creatures that have died in it, where they lie.
    pub dead: Vec<CreatureView>,
    /// The squares of the furniture whose treasure has been taken.
    pub looted: Vec<Square>,
    /// The square of the room's oddity. Only the GM's view has it.
    pub oddity: Option<Square>,
    /// The square of the story's objective, if it is in this room. Only the GM's view has it.
    pub objective: Option<Square>,
    pub progress: Option<Progress>,
    /// What the players have been shown in it.
    pub handouts: Vec<Handout>,
}

/// A passage that can be seen to lead out of a room.
#[derive(Debug, Clone, PartialEq)]
pub struct ExitView {
    pub side: Direction,
    /// The squares of the passage that touch the room, for the room's close-up.
    pub stub: PassageView,
    /// The rooms that it is known to lead to.
    pub to: Vec<RoomNumber>,
}

/// One connected stretch of a passage that an audience may see.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PassageView {
    pub squares: Vec<Square>,
    pub doors: Vec<DoorView>,
    pub traps: Vec<TrapView>,
    /// Each square, with one of its sides, beyond which the floor goes on but is not in this
    /// stretch. No wall is drawn there.
    pub open_ends: Vec<(Square, Direction)>,
}

/// A door as it looks to an audience. To players, a stuck door looks like any other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DoorView {
    pub at: Square,
    pub kind: DoorKind,
    /// One walks through it northward or southward.
    pub vertical: bool,
    pub is_open: bool,
}

/// A trap that an audience knows of.
#[derive(Debug, Clone, PartialEq)]
pub struct TrapView {
    pub name: String,
    pub mount: Mount,
    pub at: Square,
    pub is_sprung: bool,
}

/// The token of a creature or a person on a map.
#[derive(Debug, Clone, PartialEq)]
pub struct CreatureView {
    pub name: String,
    /// The letter or the short code that is written on the token.
    pub label: String,
    /// It is this creature's turn in a fight.
    pub is_acting: bool,
    /// The squares that it fills.
    pub space: Rect,
    pub token: Token,
    pub portrait: PortraitId,
    pub health: Health,
}

/// As much of a creature's health as everyone can see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Health {
    Unhurt,
    Bloodied,
    /// It has no hit points, but is alive.
    Down,
    Dead,
}

/// The kinds of disc that stand for somebody.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Token {
    Creature,
    Leader,
    /// Somebody who is not hostile.
    Person,
    /// A player's character.
    Character,
}

/// How far the party has got with a room.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum Progress {
    /// The party is in the room.
    Party,
    /// The room's monsters have all been overcome.
    Cleared,
    /// The room has been revealed.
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

    /// Returns whether this audience knows of a floor below the first, so that floors need their
    /// numbers. Numbering a lone first floor would tell players that there are more.
    pub fn has_several_floors(&self) -> bool {
        self.floors.iter().any(|floor| floor.number > 1)
    }

    /// Returns the alt text for the map of one floor.
    pub fn describe(&self, floor: &FloorView) -> String {
        let name = &self.name;
        let rooms = text::counted(floor.rooms.len(), "room");
        if self.has_several_floors() {
            format!(
                "A map of floor {} of {name}, showing {rooms}.",
                floor.number
            )
        } else {
            format!("A map of {name}, showing {rooms}.")
        }
    }

    /// Returns the floor that a room is on, or `None` if this audience cannot see the room.
    pub fn floor_of(&self, room: RoomNumber) -> Option<&FloorView> {
        self.floors
            .iter()
            .find(|floor| floor.rooms.iter().any(|other| other.number == room))
    }
}

impl FloorView {
    /// Returns every square of the floor's visible rooms and passages.
    pub fn squares(&self) -> impl Iterator<Item = Square> {
        let in_rooms = self.rooms.iter().flat_map(|room| &room.squares);
        let in_passages = self.passages.iter().flat_map(|passage| &passage.squares);
        in_rooms.chain(in_passages).copied()
    }

    /// Returns the smallest rectangle that holds all that is visible of the floor.
    pub fn bounds(&self) -> Rect {
        Rect::around(self.squares())
    }

    /// Returns every visible door of the floor: those in passages, and then those within rooms.
    pub fn doors(&self) -> impl Iterator<Item = &DoorView> {
        let in_passages = self.passages.iter().flat_map(|passage| &passage.doors);
        let in_rooms = self.rooms.iter().flat_map(|room| &room.doors);
        in_passages.chain(in_rooms)
    }
}

impl RoomView {
    pub fn bounds(&self) -> Rect {
        Rect::around(self.squares.iter().copied())
    }

    /// Returns a floor that has only this room and the mouths of its exits, so that a close-up can
    /// be drawn as a map is.
    pub fn as_own_floor(&self) -> FloorView {
        let passages = self.exits.iter().map(|exit| exit.stub.clone()).collect();
        FloorView {
            number: 1,
            rooms: vec![self.clone()],
            passages,
            terrain: self.terrain.clone(),
        }
    }

    /// Returns the alt text for the room's close-up, which lists its furniture.
    pub fn describe(&self) -> String {
        let mut things = Vec::new();
        for group in FurnitureGroup::all(&self.furniture) {
            things.push(group.name().to_lowercase());
        }
        things.push("a grid of squares".to_owned());
        let things = text::listed(things, "and");
        format!(
            "A plan of room {}, {}, with {things}.",
            self.number, self.name
        )
    }
}

impl DoorView {
    /// Returns the two directions in which one can walk through the door.
    pub fn sides(&self) -> [Direction; 2] {
        if self.vertical {
            [Direction::North, Direction::South]
        } else {
            [Direction::West, Direction::East]
        }
    }

    /// Returns the ends of the line that the closed door makes: from jamb to jamb, across the
    /// middle of its square.
    pub fn span(&self) -> [Point; 2] {
        let along_the_wall = if self.vertical { Point::X } else { Point::Y };
        let half = along_the_wall / 2.0;
        [self.at.centre() - half, self.at.centre() + half]
    }
}
