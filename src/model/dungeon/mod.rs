//! What the GM prepared, as plain data. These types are the public file format: a field may be added,
//! with a default, but never renamed or removed.

mod edit;
mod exits;
mod floor;
mod furniture;
mod ids;
mod labels;
mod names;
mod options;
mod revision;
mod room;
mod stat_block;
mod story;
mod terrain;
mod text;
mod trap;
mod validate;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::edit::{BadEdit, Edit, Rewording, Wording};
pub use self::exits::{Exit, Feature, Mouth, Route, Way};
pub use self::floor::{Board, Door, DoorKind, Floor, Leads, Passage, Stairs, Tile, body_of};
pub use self::furniture::{Furniture, FurnitureGroup, Light, LightKind, Placement};
pub use self::ids::Id;
pub use self::labels::{column_name, letters, square_name, square_named};
pub use self::names::{Name, TextField};
pub use self::options::{FLOORS, Layout, Options, ROOMS, Wishes};
pub use self::revision::Revision;
pub use self::room::{Monster, Oddity, Pins, Reference, Referent, Room, Slot, Stash, Treasure};
pub use self::stat_block::{ABILITIES, Attack, StatBlock};
pub use self::story::{Clue, ClueKind, Fact, Glimpse, Person, Side, Story, Thing, Tone};
pub use self::terrain::{Terrain, TerrainKind};
pub use self::text::{Mention, NameForm, Subject, Text};
pub use self::trap::{Mount, Trap};
pub use self::validate::{MAX_HOOK, MAX_ROOM_SIDE, MAX_SENTENCE};

pub const FORMAT: u32 = 1;
pub const MAX_NAME: usize = 80;
pub const MAX_SEED: usize = 64;
pub const MAX_DESCRIPTION: usize = 1500;
pub const MAX_NOTES: usize = 4000;

/// Rooms count from 1, straight through the floors.
pub type RoomNumber = u16;

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Dungeon {
    pub format: u32,
    pub generator: u32,
    pub name: Text,
    pub seed: String,
    pub options: Options,
    pub goal: RoomNumber,
    /// The line under the map's title.
    #[serde(default)]
    pub tagline: Text,
    #[serde(default)]
    pub hook: Text,
    #[serde(default)]
    pub inhabitants: Option<Inhabitants>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub story: Option<Story>,
    /// One entry for each face of the die.
    #[serde(default)]
    pub wandering: Vec<Wanderers>,
    /// The dungeon's own figures for creatures, which win over the content's.
    #[serde(default)]
    pub stat_blocks: BTreeMap<String, StatBlock>,
    /// Its campaign's figures, which win over both. They are lent whenever it is read, and are not stored with it.
    #[serde(skip)]
    pub lent_blocks: BTreeMap<String, StatBlock>,
    /// The highest that any thing has had.
    #[serde(default)]
    pub last_id: Id,
    pub floors: Vec<Floor>,
}

/// A summary of who lives in the dungeon. The story says all this and more, but format 1 has it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Inhabitants {
    pub faction: String,
    pub band: Text,
    pub leader: Text,
    pub title: String,
    pub want: Text,
    pub weakness: Text,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wanderers {
    /// One stat block's name for each creature.
    pub creatures: Vec<String>,
    pub doing: Text,
}

impl Dungeon {
    pub fn rooms(&self) -> impl Iterator<Item = &Room> + Clone {
        self.floors.iter().flat_map(|floor| &floor.rooms)
    }

    pub fn rooms_mut(&mut self) -> impl Iterator<Item = &mut Room> {
        self.floors.iter_mut().flat_map(|floor| &mut floor.rooms)
    }

    /// Returns the story, or an empty one if the dungeon has none.
    pub fn story(&self) -> &Story {
        self.story.as_ref().unwrap_or(&story::UNTOLD)
    }

    pub fn room_count(&self) -> usize {
        self.floors.iter().map(|floor| floor.rooms.len()).sum()
    }

    /// A room, and the index of its floor.
    pub fn locate(&self, number: RoomNumber) -> Option<(usize, &Room)> {
        let mut floors = self.floors.iter().enumerate();
        floors.find_map(|(index, floor)| {
            Some((
                index,
                floor.rooms.iter().find(|room| room.number == number)?,
            ))
        })
    }

    pub fn room(&self, number: RoomNumber) -> Option<&Room> {
        self.locate(number).map(|(_, room)| room)
    }

    pub fn room_mut(&mut self, number: RoomNumber) -> Option<&mut Room> {
        self.floors
            .iter_mut()
            .flat_map(|floor| &mut floor.rooms)
            .find(|room| room.number == number)
    }

    /// Every stat block's name that rooms, people and wanderers use, with repeats.
    pub fn creature_names(&self) -> impl Iterator<Item = &String> {
        let resident = self
            .rooms()
            .flat_map(|room| &room.monsters)
            .map(|monster| &monster.stat_block);
        let people = self
            .story()
            .people
            .iter()
            .flat_map(|person| &person.stat_block);
        resident
            .chain(people)
            .chain(self.wandering.iter().flat_map(|entry| &entry.creatures))
    }

    /// About the bytes that it takes in a file.
    pub fn weight(&self) -> usize {
        let notes = Vec::from_iter(self.rooms().map(|room| &room.notes));
        serde_json::to_vec(&(self, notes))
            .expect("a dungeon is plain data")
            .len()
    }

    /// All but its floors.
    pub fn head(&self) -> Self {
        Self {
            floors: Vec::new(),
            lent_blocks: BTreeMap::new(),
            ..self.clone()
        }
    }

    /// Whether replacing a room would make untrue something that it says of others, or they of it.
    fn would_break_references(&self, before: &Room, after: &Room) -> bool {
        let mut claims = after
            .refers_to
            .iter()
            .filter(|reference| !before.refers_to.contains(reference));
        let mut relied_on = self
            .references_to(after.number)
            .filter(|&referent| before.has(referent));
        claims.any(|claim| !self.bears_out(*claim))
            || relied_on.any(|referent| !after.has(referent))
    }

    pub fn bears_out(&self, reference: Reference) -> bool {
        self.room(reference.room)
            .is_some_and(|room| room.has(reference.to))
    }

    /// What other rooms' texts count on finding in one.
    pub fn references_to(&self, number: RoomNumber) -> impl Iterator<Item = Referent> {
        let references = self.rooms().flat_map(|room| &room.refers_to);
        references
            .filter(move |reference| reference.room == number)
            .map(|reference| reference.to)
    }
}
