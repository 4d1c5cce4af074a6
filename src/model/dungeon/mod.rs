//! What the GM prepared, as plain data. These types are the public file format: a field may be
//! added, with a default, but never renamed or removed.

mod bad_edit;
mod deed;
mod edit;
mod ending;
mod exits;
mod floor;
mod furniture;
mod ids;
mod labels;
mod lesson;
mod mechanism;
mod names;
mod options;
mod revision;
mod room;
mod shape;
mod stat_block;
mod story;
mod tactics;
mod terrain;
mod text;
mod trap;
mod validate;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::bad_edit::BadEdit;
pub use self::deed::{Boon, Deed};
pub use self::edit::{Edit, Rewording, Wording};
pub use self::ending::{EndingTerms, Follows, Sequel};
pub use self::exits::{Exit, ExitNames, Feature, Mouth, Route, Way};
pub use self::floor::{
    Door, DoorKind, Floor, Leads, Passage, SlotBoard, Stairs, Tile, bounds_without_stairs,
};
pub use self::furniture::{Furniture, FurnitureGroup, Light, LightKind, Placement};
pub use self::ids::Id;
pub use self::labels::{
    column_label, column_name, letters, row_label, square_name, square_name_from, square_named,
    unused_letter,
};
pub use self::lesson::{Collapse, Exploit, Lesson, Puzzle};
pub use self::mechanism::{Consequence, Mechanism, RoomChange};
pub use self::names::{Name, TextField};
pub use self::options::{FLOORS, Layout, Options, ROOMS, Wishes};
pub use self::revision::Revision;
pub use self::room::{
    Monster, Oddity, Pins, Reference, Referent, Room, SetPiece, Slot, Stash, Treasure,
};
pub use self::shape::{
    AlarmHabit, AlarmResponse, AlarmStage, Barrier, Feud, Heist, Hunt, MINUTES_PER_ROOM,
    MistakeCost, Mystery, QuarrySigns, Race, StoryShape, Timetable, VaultWay,
};
pub use self::stat_block::{ABILITIES, StatBlock};
pub use self::story::{Clue, ClueKind, Fact, Glimpse, Mood, Person, Side, Story, Thing, Tone};
pub use self::tactics::{BattlePlan, BreakingPoint, Losses, Morale, Ploy, Prop, Rout};
pub use self::terrain::{Terrain, TerrainKind};
pub use self::text::{Mention, NameForm, Subject, Text};
pub use self::trap::{Mount, Trap};
pub use self::validate::{Flaw, MAX_HOOK, MAX_ROOM_SIDE, MAX_SENTENCE};
use super::is_default;

/// The version of the file format that this program reads and writes.
pub const FORMAT: u32 = 1;

// The longest that each kind of text may be, in characters.
pub const MAX_NAME: usize = 80;
pub const MAX_SEED: usize = 64;
pub const MAX_DESCRIPTION: usize = 1500;
pub const MAX_NOTES: usize = 4000;

/// The number of a room. Rooms count from 1, and the count runs on from one floor to the next.
pub type RoomNumber = u16;

/// A whole dungeon as the GM prepared it. What a party has done there is kept apart, in a `Run`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Dungeon {
    /// The version of the file format.
    pub format: u32,
    /// The version of the generator that made the dungeon.
    pub generator: u32,
    pub name: Text,
    pub seed: String,
    pub options: Options,
    /// The room that the adventure leads to, where the leader is.
    pub goal: RoomNumber,
    /// The line under the map's title.
    #[serde(default)]
    pub tagline: Text,
    /// The job that brings the party here, as the players hear it.
    #[serde(default)]
    pub hook: Text,
    #[serde(default)]
    pub inhabitants: Option<Inhabitants>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub story: Option<Story>,
    /// The table of wandering monsters, with one entry for each face of the die.
    #[serde(default)]
    pub wandering: Vec<Wanderers>,
    /// The dungeon's own figures for creatures, which win over the content's.
    #[serde(default)]
    pub stat_blocks: BTreeMap<String, StatBlock>,
    /// The campaign's figures for creatures, which win over all others. They are filled in whenever
    /// the dungeon is read, and are not stored with it.
    #[serde(skip)]
    pub lent_blocks: BTreeMap<String, StatBlock>,
    /// The highest id that anything in this dungeon has ever had.
    #[serde(default)]
    pub last_id: Id,
    /// Whether this is a copy to which a run's mechanisms and moves have been applied already.
    #[serde(skip)]
    pub is_changed_by_run: bool,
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

/// One entry of the table of wandering monsters: a group that the party may run into.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Wanderers {
    /// The name of each creature's stat block. Three wolves are listed three times.
    pub creatures: Vec<String>,
    pub doing: Text,
}

impl Dungeon {
    /// Returns the number of the room that the story calls by this handle, such as `bath`.
    pub fn set_piece_room(&self, id: &str) -> Option<RoomNumber> {
        let is_it = |room: &&Room| room.set_piece.as_ref().is_some_and(|piece| piece.id == id);
        Some(self.rooms().find(is_it)?.number)
    }

    /// Returns the rooms of every floor, in the order of their numbers.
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

    /// Returns the index of the floor that has the room with this number, and the room itself.
    pub fn locate(&self, number: RoomNumber) -> Option<(usize, &Room)> {
        for (floor_index, floor) in self.floors.iter().enumerate() {
            if let Some(room) = floor.rooms.iter().find(|room| room.number == number) {
                return Some((floor_index, room));
            }
        }
        None
    }

    /// Returns the floor that a room is on. A room that is not this dungeon's gives the first
    /// floor.
    pub fn floor_containing(&self, room: &Room) -> &Floor {
        match self.locate(room.number) {
            Some((floor_index, _)) => &self.floors[floor_index],
            None => &self.floors[0],
        }
    }

    pub fn room(&self, number: RoomNumber) -> Option<&Room> {
        self.locate(number).map(|(_, room)| room)
    }

    pub fn room_mut(&mut self, number: RoomNumber) -> Option<&mut Room> {
        self.rooms_mut().find(|room| room.number == number)
    }

    /// Returns the name of the stat block of every monster, person and wanderer, with repeats.
    pub fn creature_names(&self) -> impl Iterator<Item = &String> {
        let monsters = self.rooms().flat_map(|room| &room.monsters);
        let of_monsters = monsters.map(|monster| &monster.stat_block);
        let people = &self.story().people;
        let of_people = people.iter().flat_map(|person| &person.stat_block);
        let of_wanderers = self.wandering.iter().flat_map(|entry| &entry.creatures);
        let caged = self.story().caged_creatures();
        let of_caged = caged.map(|(_, monster)| &monster.stat_block);
        of_monsters
            .chain(of_people)
            .chain(of_wanderers)
            .chain(of_caged)
    }

    /// Returns roughly how many bytes the dungeon takes as JSON, so that its size can be limited.
    pub fn size_in_bytes(&self) -> usize {
        // A room does not serialize its notes, so they are counted separately.
        let notes: Vec<&Text> = self.rooms().map(|room| &room.notes).collect();
        let json = serde_json::to_vec(&(self, notes)).expect("a dungeon is plain data");
        json.len()
    }

    /// Returns a copy of the dungeon without its floors or its campaign's stat blocks. What is left
    /// (the name, options, story and so on) is stored and edited apart from the floors.
    pub fn without_floors(&self) -> Self {
        Self {
            floors: Vec::new(),
            lent_blocks: BTreeMap::new(),
            ..self.clone()
        }
    }

    /// Returns whether replacing the room `before` with `after` would leave some room's text
    /// speaking of something that is not there, such as guards next door who are gone.
    fn would_break_references(&self, before: &Room, after: &Room) -> bool {
        for &reference in &after.refers_to {
            let is_new = !before.refers_to.contains(&reference);
            if is_new && !self.is_reference_true(reference) {
                return true;
            }
        }
        self.references_to(after.number)
            .any(|referent| before.has(referent) && !after.has(referent))
    }

    /// Returns whether the room that a reference points to exists, and has what is referred to.
    pub fn is_reference_true(&self, reference: Reference) -> bool {
        self.room(reference.room)
            .is_some_and(|room| room.has(reference.to))
    }

    /// Returns the kinds of thing that other rooms' texts expect to find in the room with this
    /// number. A restock must keep those.
    pub fn references_to(&self, number: RoomNumber) -> impl Iterator<Item = Referent> {
        let changes = self.story().changes_to(number);
        let mut consequences = changes.flat_map(|(_, change)| &change.consequences);
        let has_stillable_traps = consequences.any(|one| *one == Consequence::StillTraps);
        let references = self.rooms().flat_map(|room| &room.refers_to);
        references
            .filter(move |reference| reference.room == number)
            .map(|reference| reference.to)
            .chain(has_stillable_traps.then_some(Referent::Traps))
    }
}
