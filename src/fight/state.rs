//! A fight as it is stored. Fights are kept until they end, so a new field needs a default.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::LogEntry;
use super::openings::Opening;
use super::outside_harm::OutsideHarm;
use super::undo::UndoStep;
use crate::model::character::CharacterId;
use crate::model::dungeon::{Dungeon, Id, Person, RoomNumber};
use crate::model::effect::{Check, Condition, Save};
use crate::model::run::{Retreat, Wanderer};
use crate::util::geometry::{Rect, Square, size};

/// One fight, which may spread over a whole floor.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fight {
    /// The room in which it began.
    pub room: RoomNumber,
    /// Everyone in the fight, in the order of their turns.
    pub fighters: Vec<Fighter>,
    /// The round, which is 0 until the first turn begins.
    pub round: u32,
    /// The label of the fighter whose turn it is.
    pub turn: Option<String>,
    /// How often the turn has changed hands, forwards or back. It names the present turn.
    pub turn_serial: u32,
    /// What has happened lately, the oldest first.
    pub log: Vec<LogEntry>,
    /// The labels of those whose turn has begun in this round, in that order. Going by this, and
    /// not by places in `fighters`, lets an initiative change without anyone losing a turn.
    pub(super) acted: Vec<String>,
    /// The room that the party was in before `room`.
    pub(super) came_from: Option<RoomNumber>,
    /// The rooms besides `room` whose creatures have been drawn in.
    pub(super) roused_rooms: BTreeSet<RoomNumber>,
    pub(super) help: Vec<Help>,
    /// How many commands have been performed. It numbers the log's entries and the undos.
    pub(super) steps: u32,
    pub(super) undo: Vec<UndoStep>,
    /// The round in which anybody was last hurt, by which a fight that has stalled is known.
    pub(super) last_harm_round: u32,
    /// The doors that the party has tried, and found that it cannot open.
    pub(super) tried_doors: BTreeSet<Id>,
    /// The squares of the doors that somebody has been seen to walk through, and that are drawn open.
    pub passed_doors: BTreeSet<Square>,
    /// How many times mechanisms had been worked when the fight last looked.
    pub(super) known_workings: usize,
    /// The id of the message that was the board as the last round ended, and now tells its story.
    pub last_rounds_board: Option<i64>,
}

/// A creature or a character in a fight.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fighter {
    /// What is written on its token, such as "G1".
    pub label: String,
    /// What the players call it.
    pub name: String,
    pub initiative: i32,
    /// The top left square of its space.
    pub at: Square,
    /// How many squares wide it is.
    pub space: i32,
    /// A creature's figures. A character has none.
    pub foe: Option<Foe>,
    /// The id of the user who plays it. A creature has none, nor has a character that the GM added.
    pub player: Option<i64>,
    /// The member of the table's party that it is. A character who is none is a *guest*, of whom
    /// only the name and the initiative are known.
    pub character: Option<CharacterId>,
    /// A party member's conditions are not here but in its `Character`, where they outlast the fight.
    pub(super) conditions: BTreeSet<Condition>,
    /// The room that it is in or last was in, if that is not the fight's own.
    pub(super) room: Option<RoomNumber>,
    pub(super) afflictions: Vec<Affliction>,
    pub is_concentrating: bool,
    pub is_burning: bool,
    /// Whether it has taken the Dodge action since its turn last began.
    pub is_dodging: bool,
    /// Whether the next attack on it has Advantage.
    pub(super) is_marked: bool,
    pub(super) is_surprised: bool,
    pub(super) spent: TurnSpent,
    /// The Opportunity Attack that it has been left.
    pub(super) opening: Option<Opening>,
}

/// What only the GM knows of a creature.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Foe {
    pub stat_block: String,
    pub hp: u16,
    pub most_hp: u16,
    #[serde(default)]
    pub temp_hp: u16,
    /// Whether the players do not know that it is there.
    #[serde(default)]
    pub is_hidden: bool,
    /// Whether it has been hidden from the start, rather than by the GM's word.
    #[serde(default)]
    pub(super) is_lurking: bool,
    /// Whether the story had it at peace with the party when the fight last looked.
    #[serde(default)]
    pub(super) was_at_peace: bool,
    /// Whether it fights for the party.
    #[serde(default)]
    pub is_ally: bool,
    #[serde(default)]
    pub retreat: Option<Retreat>,
    pub(super) origin: FoeOrigin,
    /// The room that it belongs in, if that is not the fight's own.
    #[serde(default)]
    pub(super) home: Option<RoomNumber>,
    /// How often it has used each of its limited actions, by the action's id.
    #[serde(default)]
    pub(super) uses: BTreeMap<u8, u8>,
    /// How many legendary actions it has spent since its turn last began.
    #[serde(default)]
    pub(super) legendary_spent: u8,
    #[serde(default)]
    pub(super) outside_harm: OutsideHarm,
    /// Whether it is the leader, and the party has used its weakness in this fight.
    #[serde(default)]
    pub(super) is_exploited: bool,
    /// Whether it is a hunt's quarry, and has suffered the ground to which it was lured.
    #[serde(default)]
    pub(super) has_met_ground: bool,
    /// Whether it is the leader, and so shaken that its whole side yields once it is Bloodied.
    #[serde(default)]
    pub(super) yields_when_bloodied: bool,
}

/// Which of the dungeon's creatures a foe is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum FoeOrigin {
    /// One of the monsters of its home room.
    Resident(Id),
    Wanderer(Wanderer),
    /// The peaceful person of the story who has this serial.
    Person(Id),
    /// The peaceful person who is its home room's oddity.
    Stranger,
}

/// What a fighter has used of its turn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct TurnSpent {
    pub feet: u16,
    /// The movement that it has gained beyond its speed.
    pub extra_feet: u16,
    pub action: bool,
    pub bonus_action: bool,
    pub reaction: bool,
    /// Whether it has spent a spell slot, of which a turn allows one.
    pub slot: bool,
    /// Whether it has taken aim, which gives its next attack Advantage.
    pub is_aiming: bool,
}

/// Some conditions that one effect gave a fighter, and how they end.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Affliction {
    pub conditions: Vec<Condition>,
    /// Whether the fighter cannot leave its place, as in a cage.
    pub is_trapped: bool,
    /// The label of whoever caused it.
    pub source: String,
    pub timer: Option<Timer>,
    /// The save that is made again as each of the fighter's turns ends.
    pub save: Option<Save>,
    /// The checks, any one of which frees the fighter.
    pub escape: Vec<Check>,
    /// Whether spending an action ends it, with no roll.
    pub ends_by_action: bool,
    pub ends_on_damage: bool,
    /// Whether it ends when the fighter attacks, as hiding does.
    pub ends_on_attack: bool,
    /// Whether failing `save` leaves the fighter asleep, with no more saves.
    pub deepens_to_sleep: bool,
}

/// Counts the starts or the ends of one fighter's turns, down to the end of an affliction.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Timer {
    /// The label of the fighter whose turns are counted.
    pub whose: String,
    pub moment: TurnMoment,
    pub left: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum TurnMoment {
    Start,
    End,
}

/// The creatures of one room, who have been called and are on their way.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Help {
    pub from: RoomNumber,
    /// The round at whose start they arrive.
    pub round: u32,
    /// The square by which they come in.
    pub at: Square,
}

impl Foe {
    /// Returns the person of the story that this creature is, if it is one. The fight keeps no copy
    /// of their name, so that a rename reaches a fight that is under way.
    pub fn person<'a>(&self, dungeon: &'a Dungeon) -> Option<&'a Person> {
        let story = dungeon.story();
        match self.origin {
            FoeOrigin::Resident(id) => {
                let mut monsters = dungeon.rooms().flat_map(|room| &room.monsters);
                let monster = monsters.find(|monster| monster.id == id)?;
                story.person(monster.person.as_ref()?)
            }
            FoeOrigin::Person(serial) => story.people.iter().find(|one| one.serial == serial),
            FoeOrigin::Wanderer(_) | FoeOrigin::Stranger => None,
        }
    }

    /// Returns whether it is down, has fled or has yielded.
    pub fn is_overcome(&self) -> bool {
        self.hp == 0 || self.retreat.is_some()
    }
}

impl Fighter {
    pub fn is_character(&self) -> bool {
        self.foe.is_none()
    }

    /// Returns what the order of turns is sorted by. A character wins a tie with a creature.
    fn rank(&self) -> (Reverse<i32>, bool) {
        (Reverse(self.initiative), self.foe.is_some())
    }

    pub fn is_on_party_side(&self) -> bool {
        self.foe.as_ref().is_none_or(|foe| foe.is_ally)
    }

    pub fn is_hidden(&self) -> bool {
        self.foe.as_ref().is_some_and(|foe| foe.is_hidden)
    }

    /// Returns whether it takes up its squares. A creature that is dead or has fled does not.
    pub fn is_on_floor(&self) -> bool {
        let is_gone = |foe: &Foe| foe.hp == 0 || foe.retreat == Some(Retreat::Fled);
        !self.foe.as_ref().is_some_and(is_gone)
    }

    /// Returns the squares that the fighter's token covers.
    pub fn rect(&self) -> Rect {
        self.rect_at(self.at)
    }

    /// Returns the squares that the token would cover with its top left corner on `at`.
    pub fn rect_at(&self, at: Square) -> Rect {
        Rect::new(at, size(self.space, self.space))
    }
}

impl Fight {
    /// Returns the rooms whose surroundings must be read to play the fight.
    pub fn rooms(&self) -> BTreeSet<RoomNumber> {
        let mut rooms = self.roused_rooms.clone();
        rooms.insert(self.room);
        rooms.extend(self.help.iter().map(|help| help.from));
        for fighter in &self.fighters {
            rooms.extend(fighter.room);
            rooms.extend(fighter.foe.as_ref().and_then(|foe| foe.home));
        }
        rooms
    }

    /// Returns whether the monsters of a room are in the fight.
    pub fn has_roused(&self, room: RoomNumber) -> bool {
        room == self.room || self.roused_rooms.contains(&room)
    }

    /// Returns the room that a member of the party is in, or `None` if it is not in the fight.
    pub fn room_of_character(&self, id: CharacterId) -> Option<RoomNumber> {
        let fighter = self.fighters.iter().find(|one| one.character == Some(id))?;
        Some(fighter.room.unwrap_or(self.room))
    }

    /// Returns the place in `fighters` of the one with this label.
    pub fn index_of(&self, label: &str) -> Option<usize> {
        let mut fighters = self.fighters.iter();
        fighters.position(|fighter| fighter.label == label)
    }

    /// Returns the place in `fighters` of the one whose turn it is, or `None` before the first turn.
    pub fn acting_index(&self) -> Option<usize> {
        self.index_of(self.turn.as_ref()?)
    }

    /// Returns the fighter whose turn it is, or `None` before the first turn.
    pub fn acting(&self) -> Option<&Fighter> {
        self.acting_index().map(|index| &self.fighters[index])
    }

    /// Puts the fighters in the order of their turns.
    pub(super) fn sort_by_initiative(&mut self) {
        self.fighters.sort_by_key(Fighter::rank);
    }

    /// Adds a fighter at the end of the list, and returns its index. One whose initiative has gone by
    /// in this round waits for the next, or it might act last in one and first in the other.
    pub(super) fn add(&mut self, fighter: Fighter) -> usize {
        if self
            .acting()
            .is_some_and(|acting| fighter.rank() < acting.rank())
        {
            self.acted.insert(0, fighter.label.clone());
        }
        self.undo.clear();
        self.fighters.push(fighter);
        self.fighters.len() - 1
    }

    /// Takes some fighters out. If one had the turn, nobody has it until the next is begun. Undo
    /// is lost, as it keeps copies of fighters.
    pub(super) fn remove_fighters(&mut self, is_leaving: impl Fn(&Fighter) -> bool) {
        let before = self.fighters.len();
        self.fighters.retain(|fighter| !is_leaving(fighter));
        if self.fighters.len() < before {
            self.undo.clear();
        }
        if self.acting().is_none() {
            self.turn = None;
        }
    }

    /// Leaves a user's characters in the fight with nobody to play them. Undo is lost, as its copies
    /// of fighters name their players.
    pub fn disown_characters(&mut self, user: i64) {
        for fighter in &mut self.fighters {
            fighter.player.take_if(|player| *player == user);
        }
        self.undo.clear();
    }

    /// Takes a user's characters out of the fight.
    pub fn remove_player(&mut self, player: i64) {
        self.remove_fighters(|fighter| fighter.player == Some(player));
    }

    /// Fills in `acted` for a fight that was stored without it: everyone down to the one whose
    /// turn it is has acted.
    pub(super) fn infer_acted(&mut self) {
        if self.acted.is_empty()
            && let Some(acting) = self.acting_index()
        {
            let so_far = self.fighters[..=acting].iter();
            self.acted = so_far.map(|fighter| fighter.label.clone()).collect();
        }
    }
}
