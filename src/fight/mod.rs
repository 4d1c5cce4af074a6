//! Plays one fight on the floor of a dungeon: who stands where, whose turn it is, what each can do,
//! and what comes of it.
//!
//! A [`Fight`] is what is stored. A [`Battle`] is that fight together with its ground and its party.
//! It lists a fighter's legal choices, and changes only by [`Battle::perform`], which takes a
//! [`Command`] and a die. Nothing here reads a clock or a database, and who may give a command is
//! for the caller to decide.

mod actions;
mod battle;
mod command;
mod doors;
mod exploits;
mod getaway;
mod grapples;
mod ground;
mod harm;
mod hazards;
mod help;
mod log;
mod movement;
mod muster;
mod openings;
mod outside_harm;
mod paths;
mod placing;
mod potions;
mod reminders;
mod sight;
mod state;
mod story_changes;
mod strikes;
mod stunts;
mod surprise;
#[cfg(test)]
mod tests;
mod turns;
mod typed;
mod undo;
mod wits;

pub use self::actions::{ActionKind, AttackOption, CombatAction};
pub use self::battle::{Battle, HitPoints, Wounds};
pub use self::command::{Command, Status};
pub use self::getaway::Refuge;
pub use self::ground::PieceKey;
pub use self::harm::HpChange;
pub use self::hazards::Mishap;
pub use self::log::{Blow, Goal, Happening, LogEntry};
pub use self::movement::{Destination, MoveOption};
pub use self::reminders::Reminder;
pub use self::state::{Fight, Fighter, Foe};
pub use self::strikes::Aim;
pub use self::stunts::{Manner, Stunt};
pub use self::surprise::Surprised;
pub use self::typed::{listed_names, read_initiative};
pub use self::wits::{Tactic, TurnOption, TurnTarget};
pub use crate::model::character::{LONGEST_NAME, MOST_CHARACTERS};
use crate::model::dungeon::RoomNumber;
pub use crate::model::effect::Condition;

/// No wanderers can be called into a fight of this many. Nothing else could make one grow for ever.
pub const MOST_FIGHTERS: usize = 60;

/// Why a fight cannot be begun or changed as was asked.
#[derive(Debug, PartialEq)]
pub enum BadMove {
    NobodyToFight {
        room: RoomNumber,
    },
    RoomGone,
    /// A character's name is too long, or has no letter or digit.
    BadName,
    /// An initiative is neither a total nor a bonus.
    BadInitiative,
    TooManyCharacters,
    /// Wanderers were called into a fight that has [`MOST_FIGHTERS`] already.
    TooManyFighters,
    /// No fighter goes by what was typed. `labels` are those that the typist may know of.
    NoSuchToken {
        typed: String,
        labels: Vec<String>,
    },
    /// A change of hit points is not a number with a sign.
    BadHpChange,
    /// The character is not one of the table's party, so no hit points are kept for it.
    HpNotKept {
        name: String,
    },
    /// What was typed is not a square of the board. `example` is the one that the token is on.
    NoSuchSquare {
        typed: String,
        example: String,
    },
    /// Somebody stands there, or a large creature would not fit.
    SquareTaken,
    /// No way leads there, or the fighter is held fast.
    CannotGetThere,
    /// The action, piece of furniture or person that a button names is no longer to be had.
    NoLongerPossible,
    /// The action has been used, and has not come back yet.
    NotRecharged,
    /// The fighter is down, has left the fight or is Incapacitated.
    CannotAct,
    OutOfTurn,
    /// The fighter has spent that part of its turn.
    AlreadyActed,
    OutOfReach,
    NobodyInEarshot,
    /// A later change has touched the same fighters.
    TooLateToUndo,
}
