//! Things in one room that change another, such as a sluice that floods the room below.

use serde::{Deserialize, Serialize};

use super::{Furniture, Glimpse, Id, Monster, RoomNumber, Story, Terrain, Text, is_default};
use crate::model::effect::{Check, Effect};
use crate::util::geometry::Square;

/// Something that can be worked in one room to change others.
///
/// The dungeon holds it as it is before anybody has touched it. A run records that it was worked,
/// and `Run::dungeon_as_changed` then applies its `changes`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mechanism {
    /// The id by which the story's deeds name it, as in `worked dam`.
    pub id: String,
    /// The id by which a run records that it was studied or worked.
    pub serial: Id,
    /// The key of its kind in the content, such as `sluice`.
    pub kind: String,
    /// The name with its article: "the sluice".
    pub name: String,
    pub room: RoomNumber,
    /// The square of the furniture that stands for it.
    pub at: Square,
    /// The sprite of that furniture once it has been worked, if it looks different then.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub worked_sprite: String,
    #[serde(flatten)]
    pub glimpse: Glimpse,
    /// What the GM needs to run it.
    pub text: Text,
    /// The check by which the party learns the `hint`.
    #[serde(skip_serializing_if = "is_default")]
    pub study: Option<Check>,
    /// What players are told that it would do. It names no room.
    pub hint: String,
    /// What one does to work it, in words for a button: "haul it open".
    pub action: String,
    /// What one does to put it back. It is empty if the mechanism works only once.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reverse_action: String,
    /// What whoever works it sees and hears, to be read aloud.
    pub report: String,
    /// What it does to everybody in the rooms that it strikes. The effect's `check` is the one
    /// needed to work it, and its `alarm` says that it is loud.
    #[serde(skip_serializing_if = "is_default")]
    pub does: Effect,
    pub changes: Vec<RoomChange>,
}

/// What a mechanism does to one room.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RoomChange {
    pub room: RoomNumber,
    /// What can be seen of the mechanism's workings in the room beforehand.
    #[serde(flatten)]
    pub glimpse: Glimpse,
    /// The sentence that is read aloud afterwards, in place of the glimpse's.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub after: String,
    /// Whether everybody in the room suffers the mechanism's effect.
    #[serde(rename = "struck", skip_serializing_if = "is_default")]
    pub is_struck: bool,
    pub consequences: Vec<Consequence>,
}

/// One way in which a mechanism changes a room.
///
/// None names a creature, a trap or a treasure of the room, so each stays true after a restock.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Consequence {
    /// This terrain appears, such as a flood, rubble or a pit.
    Terrain(Box<Terrain>),
    /// A copy of the piece appears on each of the squares, such as smoke or flames.
    Strew {
        piece: Box<Furniture>,
        squares: Vec<Square>,
    },
    /// The room's water runs away.
    Drain,
    /// The room's lights go out.
    Douse,
    /// Whatever lurks in the room is in plain sight.
    Expose,
    /// The room's loot is lost. Keys, handouts and the story's things are not.
    SpoilLoot,
    /// The room's traps are made safe.
    StillTraps,
    /// The room's monsters go to this other room, except for those who are people of the story.
    Send(RoomNumber),
    /// This creature is let loose in the room.
    Release(Box<Monster>),
    /// A portcullis, which takes this DC to lift, drops in the doorway on these squares.
    Bar { squares: Vec<Square>, dc: u8 },
    /// The door on these squares opens, even if it is locked or secret.
    Open(Vec<Square>),
    /// The bridge on these squares is drawn away, which shuts the passage that it is in.
    Unbridge(Vec<Square>),
}

impl Consequence {
    /// Returns the squares of its room on which nobody can stand afterwards.
    pub fn blocked_squares(&self) -> Vec<Square> {
        match self {
            Self::Terrain(terrain) => terrain.blocked().collect(),
            Self::Strew { piece, squares } if piece.blocks => squares.clone(),
            _ => Vec::new(),
        }
    }

    /// Returns the squares of the doorway or the bridge that this changes. They lie in a passage,
    /// so the change can be seen from more than one room. Other consequences have none.
    pub fn squares_in_passage(&self) -> &[Square] {
        match self {
            Self::Bar { squares, .. } | Self::Open(squares) | Self::Unbridge(squares) => squares,
            _ => &[],
        }
    }
}

/// A move that a mechanism makes a room's guards make.
pub struct March {
    pub from: RoomNumber,
    pub to: RoomNumber,
}

impl Mechanism {
    /// Returns its own room, and then each room that it changes.
    pub fn rooms(&self) -> impl Iterator<Item = RoomNumber> {
        let changed = self.changes.iter().map(|change| change.room);
        [self.room].into_iter().chain(changed)
    }

    /// Returns the moves that it makes guards make.
    pub fn marches(&self) -> impl Iterator<Item = March> {
        self.consequences()
            .filter_map(|(from, consequence)| match *consequence {
                Consequence::Send(to) => Some(March { from, to }),
                _ => None,
            })
    }

    /// Returns each of its consequences, with the room that it befalls.
    pub fn consequences(&self) -> impl Iterator<Item = (RoomNumber, &Consequence)> {
        self.changes.iter().flat_map(|change| {
            let consequences = change.consequences.iter();
            consequences.map(|consequence| (change.room, consequence))
        })
    }

    /// Returns the rooms in which everybody suffers its effect.
    pub fn struck_rooms(&self) -> impl Iterator<Item = RoomNumber> {
        let struck = self.changes.iter().filter(|change| change.is_struck);
        struck.map(|change| change.room)
    }

    /// Returns its own id and that of any creature which it lets loose, so that they can be
    /// assigned.
    pub(super) fn ids_mut(&mut self) -> Vec<&mut Id> {
        let mut ids = vec![&mut self.serial];
        for change in &mut self.changes {
            for consequence in &mut change.consequences {
                if let Consequence::Release(monster) = consequence {
                    ids.push(&mut monster.id);
                }
            }
        }
        ids
    }
}

impl Story {
    pub fn mechanism(&self, id: &str) -> Option<&Mechanism> {
        self.mechanisms.iter().find(|mechanism| mechanism.id == id)
    }

    pub fn mechanism_with_serial(&self, serial: Id) -> Option<&Mechanism> {
        self.mechanisms
            .iter()
            .find(|mechanism| mechanism.serial == serial)
    }

    pub fn mechanisms_in(&self, room: RoomNumber) -> impl Iterator<Item = &Mechanism> + Clone {
        let mechanisms = self.mechanisms.iter();
        mechanisms.filter(move |mechanism| mechanism.room == room)
    }

    /// Returns each change that a mechanism would make to a room, with that mechanism.
    pub fn changes_to(&self, room: RoomNumber) -> impl Iterator<Item = (&Mechanism, &RoomChange)> {
        self.mechanisms.iter().flat_map(move |mechanism| {
            let changes = mechanism.changes.iter();
            let here = changes.filter(move |change| change.room == room);
            here.map(move |change| (mechanism, change))
        })
    }

    /// Returns each creature that a mechanism can let loose, with the room in which it would be.
    pub fn caged_creatures(&self) -> impl Iterator<Item = (RoomNumber, &Monster)> {
        let consequences = self.mechanisms.iter().flat_map(Mechanism::consequences);
        consequences.filter_map(|(room, consequence)| match consequence {
            Consequence::Release(monster) => Some((room, &**monster)),
            _ => None,
        })
    }
}
