//! What has happened in a fight, as data. Fighters are named by their labels.

use serde::{Deserialize, Serialize};

use super::{Battle, Manner, Mishap, Surprised};
use crate::model::character::DeathSave;
use crate::model::effect::{Ability, Condition, MovementKind};
use crate::model::resolve::{AttackResult, DamageTaken, TestResult};
use crate::model::run::Retreat;
use crate::util::geometry::Direction;

/// The log keeps no more entries than this.
const LONGEST_LOG: usize = 40;

/// One entry of a fight's log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LogEntry {
    /// The number of the command that caused it, by which an undo finds it.
    pub step: u32,
    pub round: u32,
    /// Whether only the GM may know of it.
    pub is_secret: bool,
    pub happening: Happening,
}

/// Something that happened in a fight.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Happening {
    Moved {
        who: String,
        goal: Goal,
        feet: u16,
        /// Whether it got all the way.
        has_arrived: bool,
    },
    /// A fighter went to leave by a door, and it would not open.
    FoundShut {
        who: String,
        side: Direction,
    },
    /// A fighter opened a locked door with its key.
    Unlocked {
        who: String,
        side: Direction,
    },
    /// An attack, a spell or another action was played.
    Acted {
        who: String,
        action: String,
        /// The check that the action took, as hiding does.
        check: Option<TestResult>,
        blows: Vec<Blow>,
    },
    /// A piece of furniture was used, or with a failed `check` was tried.
    UsedPiece {
        who: String,
        /// The key of the piece's kind, and its name.
        kind: String,
        name: String,
        manner: Manner,
        check: Option<TestResult>,
        blows: Vec<Blow>,
    },
    /// The piece that was just used has left difficult terrain.
    FloorStrewn,
    /// The words of a rule say more than was played. This is always secret.
    RuleToRead {
        who: String,
        /// Those on whom it was played.
        victims: Vec<String>,
        name: String,
        words: String,
    },
    /// A fighter dropped to 0 hit points by a change that was typed.
    WentDown {
        who: String,
    },
    Burned {
        blow: Blow,
    },
    /// A fighter met the terrain or the piece of this name, and suffered its effect or saved.
    MetHazard {
        mishap: Mishap,
        name: String,
        blow: Blow,
    },
    /// A fighter took damage while concentrating, and must make a Constitution save.
    ConcentrationDue {
        who: String,
        dc: u32,
    },
    FellAsleep {
        who: String,
    },
    /// A burning fighter rolled on the floor, and put the flames out.
    Doused {
        who: String,
    },
    /// A fighter tried to end some conditions, or with no `test` they ran out.
    Recovery {
        who: String,
        conditions: Vec<Condition>,
        test: Option<TestResult>,
    },
    DeathSave {
        who: String,
        result: DeathSave,
        /// This is `None` if it was rolled at the table.
        roll: Option<u32>,
    },
    Dodged {
        who: String,
    },
    /// A creature has an action back. This is always secret.
    Recharged {
        who: String,
        action: String,
    },
    Retreated {
        who: Vec<String>,
        how: Retreat,
    },
    /// The story has made peace between the party and these creatures.
    WonOver {
        who: Vec<String>,
    },
    Arrived {
        who: Vec<String>,
    },
    /// A hidden creature showed itself.
    Appeared {
        who: String,
    },
    CalledForHelp,
    Surprised {
        side: Surprised,
    },
    /// A character used the leader's weakness, or with no `who` a quarry came onto its ground.
    Exploited {
        who: Option<String>,
        leader: String,
        blow: Option<Blow>,
    },
}

/// Where a fighter was going.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    Square,
    /// The fighter with this label.
    Fighter(String),
    /// The piece of furniture of this name.
    Cover(String),
    /// The way out on this side of the room.
    Exit(Direction),
}

/// What an effect did to one target.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Blow {
    /// This is `None` for an attack that was rolled at nobody.
    pub target: Option<String>,
    pub attack: Option<AttackResult>,
    /// The save that was rolled against the effect, or else against one of its riders.
    pub save: Option<TestResult>,
    /// Whether the target's figures are unknown, so that this is only what a hit or a failed save
    /// would do, and the table must judge it.
    pub is_unjudged: bool,
    /// The ability with which such a target must save. The DC is for the GM alone.
    pub save_due: Option<Ability>,
    pub damage: Vec<DamageTaken>,
    /// What to call damage that has no type of the SRD's.
    pub unusual_damage_type: Option<String>,
    pub healing: u32,
    pub conditions: Vec<Condition>,
    /// Whether the effect cannot touch such a target, so that nothing was rolled.
    pub is_immune: bool,
    pub is_set_alight: bool,
    pub is_trapped: bool,
    pub forced_move: Option<MovementKind>,
    /// Whether it left the target with no hit points.
    pub is_felling: bool,
}

impl Battle<'_> {
    /// Logs something that everyone may know.
    pub(super) fn tell(&mut self, happening: Happening) {
        self.log(happening, false);
    }

    /// Logs something that only the GM may know.
    pub(super) fn whisper(&mut self, happening: Happening) {
        self.log(happening, true);
    }

    /// Logs something about a fighter, which the players know of only if they can see it.
    pub(super) fn tell_of(&mut self, index: usize, happening: Happening) {
        self.log(happening, !self.is_in_view(index));
    }

    fn log(&mut self, happening: Happening, is_secret: bool) {
        let fight = &mut self.fight;
        if fight.log.len() >= LONGEST_LOG {
            fight.log.remove(0);
        }
        fight.log.push(LogEntry {
            step: fight.steps,
            round: fight.round,
            is_secret,
            happening,
        });
    }
}
