//! Everything that can be done in a fight, as data.

use serde::{Deserialize, Serialize};

use super::state::FoeOrigin;
use super::{Aim, BadMove, Battle, Destination, Happening, HpChange, PieceKey, Surprised, Tactic};
use crate::model::dungeon::RoomNumber;
use crate::model::effect::Condition;
use crate::model::resolve::Edge;
use crate::model::roll::Die;
use crate::model::run::{Event, Retreat, Secret};
use crate::util::geometry::Square;

/// One change to a fight. `who` is the label of a token.
#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    NextTurn,
    PreviousTurn,
    /// Plays the action that has this id.
    Act {
        who: String,
        action: u8,
        aim: Aim,
        edge: Edge,
    },
    Move {
        who: String,
        to: Destination,
    },
    /// Plays the stunt with this piece whose first victim is `target`.
    UsePiece {
        who: String,
        piece: PieceKey,
        target: Option<String>,
    },
    Dodge {
        who: String,
    },
    /// Strikes at the foe who has just left this fighter's reach.
    OpportunityAttack {
        who: String,
    },
    /// Tries to escape a hold, or puts out flames.
    BreakFree {
        who: String,
    },
    /// Rolls a death save, or counts the `face` that a player rolled at the table.
    DeathSave {
        who: String,
        face: Option<u32>,
    },
    ChangeHp {
        who: Vec<String>,
        change: HpChange,
    },
    /// Gives a fighter a status, or takes it away if it has it.
    Toggle {
        who: String,
        status: Status,
    },
    SetInitiative {
        who: String,
        initiative: i32,
    },
    /// Has a side roll Initiative with Disadvantage, before the first turn.
    Surprise(Surprised),
    /// Takes creatures out of the fight alive. They count as overcome. One that is down was only knocked
    /// out, and has 1 hit point.
    Retreat {
        who: Vec<String>,
        how: Retreat,
    },
    /// Sends for the creatures of a room, or else for the nearest friends.
    CallForHelp {
        from: Option<RoomNumber>,
    },
    /// Draws in the peaceful person who stands on this square.
    Provoke {
        at: Square,
    },
    /// Plays what is left of this fighter's turn by its own wits, and passes the turn on.
    PlayTurn {
        who: String,
    },
    /// Carries out one of the options that a character has in its turn, on this target or the best.
    Choose {
        who: String,
        tactic: Tactic,
        target: Option<String>,
    },
    /// Takes back the command that had this number.
    Undo {
        step: u32,
    },
}

/// Something that is so or not so of a fighter, and that can be set by hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Condition(Condition),
    Concentrating,
    Burning,
    /// Only a creature can be hidden from the players.
    Hidden,
    /// A creature fights for the party.
    Ally,
    /// A creature has fled or yielded. Taking this away brings it back.
    Retreated,
}

impl Command {
    /// Returns the labels of the fighters who act or are changed, or `None` if the command is about
    /// the fight as a whole.
    pub fn subjects(&self) -> Option<&[String]> {
        match self {
            Self::Act { who, .. }
            | Self::Move { who, .. }
            | Self::UsePiece { who, .. }
            | Self::Dodge { who }
            | Self::OpportunityAttack { who }
            | Self::BreakFree { who }
            | Self::DeathSave { who, .. }
            | Self::Toggle { who, .. }
            | Self::Choose { who, .. }
            | Self::SetInitiative { who, .. } => Some(std::slice::from_ref(who)),
            Self::ChangeHp { who, .. } | Self::Retreat { who, .. } => Some(who),
            Self::NextTurn
            | Self::PreviousTurn
            | Self::Surprise(_)
            | Self::CallForHelp { .. }
            | Self::Provoke { .. }
            | Self::PlayTurn { .. }
            | Self::Undo { .. } => None,
        }
    }
}

impl Battle<'_> {
    /// Performs a command, and keeps what it takes to undo it. After an error the battle may be half
    /// changed, and must be dropped. So must it after an undo, whose furniture only a new one sees.
    ///
    /// This holds nobody to their turn, their reach or their one action, as a GM may overrule those.
    /// [`Self::check_legal`] does.
    pub fn perform(&mut self, command: &Command, die: &mut impl Die) -> Result<(), BadMove> {
        match *command {
            Command::Undo { step } => return self.undo(step),
            // Undoing the pass also takes back the fire and the saves that came with it.
            Command::PreviousTurn => {
                if let Some(step) = self.step_that_passed_the_turn() {
                    return self.undo(step);
                }
            }
            _ => {}
        }
        let before = self.snapshot();
        self.fight.steps += 1;
        self.carry_out(command, die)?;
        self.spring_ground(die);
        self.play_hazards(die);
        self.heed_collapse()?;
        self.loosen_grapples();
        self.witness_changes();
        self.make_way_for_the_unwitting();
        self.keep_undo(before, *command == Command::NextTurn);
        Ok(())
    }

    fn carry_out(&mut self, command: &Command, die: &mut impl Die) -> Result<(), BadMove> {
        match command {
            Command::NextTurn => self.next_turn(die),
            Command::PreviousTurn => self.previous_turn(),
            Command::Act {
                who,
                action,
                aim,
                edge,
            } => self.act(self.index_of(who)?, *action, aim, *edge, die)?,
            Command::Move { who, to } => self.move_to(self.index_of(who)?, to, die)?,
            Command::UsePiece { who, piece, target } => {
                self.use_piece(self.index_of(who)?, *piece, target.as_ref(), die)?;
            }
            Command::Dodge { who } => self.dodge(self.index_of(who)?),
            Command::OpportunityAttack { who } => {
                self.take_opportunity(self.index_of(who)?, die)?
            }
            Command::BreakFree { who } => self.break_free(self.index_of(who)?, die)?,
            Command::DeathSave { who, face } => {
                self.make_death_save(self.index_of(who)?, *face, die)?;
            }
            Command::ChangeHp { who, change } => {
                for label in who {
                    self.change_hp(self.index_of(label)?, *change)?;
                }
            }
            Command::Toggle { who, status } => self.toggle(self.index_of(who)?, *status),
            Command::SetInitiative { who, initiative } => {
                let index = self.index_of(who)?;
                self.fight.fighters[index].initiative = *initiative;
                self.fight.sort_by_initiative();
            }
            Command::Surprise(side) => self.surprise(*side, die)?,
            Command::Retreat { who, how } => self.retreat(who, *how)?,
            Command::CallForHelp { from } => self.call_for_help(*from)?,
            Command::Provoke { at } => self.provoke(*at, die)?,
            Command::PlayTurn { who } => self.play_rest_of_turn(who, die)?,
            Command::Choose {
                who,
                tactic,
                target,
            } => {
                self.use_tactic(self.index_of(who)?, *tactic, target.as_ref(), die)?;
            }
            Command::Undo { step } => self.undo(*step)?,
        }
        Ok(())
    }

    /// Refuses a command that the rules do not allow its fighter now: it is not its turn, it has
    /// spent its action, or the target is out of reach. A token may always be set down on a square.
    pub fn check_legal(&self, command: &Command) -> Result<(), BadMove> {
        let who = match command {
            Command::Move {
                to: Destination::Square(_),
                ..
            } => return Ok(()),
            Command::Act { who, .. }
            | Command::Move { who, .. }
            | Command::UsePiece { who, .. }
            | Command::Dodge { who }
            | Command::BreakFree { who }
            | Command::DeathSave { who, .. } => who,
            _ => return Ok(()),
        };
        let index = self.index_of(who)?;
        if !self.has_turn(index) {
            return Err(BadMove::OutOfTurn);
        }
        let is_allowed = match command {
            Command::DeathSave { .. } => self.owes_death_save(index),
            Command::Move { .. } => self.feet_left(index) > 0 || self.has_action(index),
            _ if !self.can_act(index) => return Err(BadMove::CannotAct),
            Command::Act { action, aim, .. } => return self.check_attack(index, *action, aim),
            _ => self.has_action(index),
        };
        if !is_allowed {
            return Err(BadMove::AlreadyActed);
        }
        Ok(())
    }

    /// Refuses an action and an aim that are not among a fighter's legal attacks.
    fn check_attack(&self, index: usize, id: u8, aim: &Aim) -> Result<(), BadMove> {
        let mut actions = self.actions(index).into_iter();
        if !actions.any(|action| action.id == id && self.may_take(index, &action)) {
            return Err(BadMove::AlreadyActed);
        }
        let mut attacks = self.attacks(index).into_iter();
        if !attacks.any(|attack| attack.action == id && *aim == Aim::At(attack.target)) {
            return Err(BadMove::OutOfReach);
        }
        Ok(())
    }

    pub(super) fn dodge(&mut self, index: usize) {
        let fighter = &mut self.fight.fighters[index];
        fighter.is_dodging = true;
        fighter.spent.action = true;
        let who = self.label(index);
        self.tell_of(index, Happening::Dodged { who });
    }

    /// Returns whether a fighter has a status.
    pub fn has_status(&self, index: usize, status: Status) -> bool {
        let fighter = self.fighter(index);
        let foe = fighter.foe.as_ref();
        match status {
            Status::Condition(condition) => self.conditions(index).contains(&condition),
            Status::Concentrating => fighter.is_concentrating,
            Status::Burning => fighter.is_burning,
            Status::Hidden => fighter.is_hidden(),
            Status::Ally => foe.is_some_and(|foe| foe.is_ally),
            Status::Retreated => foe.is_some_and(|foe| foe.retreat.is_some()),
        }
    }

    /// Returns what is worth saying beside a fighter's name: its conditions, and then the rest.
    pub fn statuses(&self, index: usize) -> Vec<Status> {
        let conditions = self.conditions(index).iter().copied();
        let mut statuses: Vec<Status> = conditions.map(Status::Condition).collect();
        for status in [
            Status::Burning,
            Status::Concentrating,
            Status::Hidden,
            Status::Ally,
        ] {
            if self.has_status(index, status) {
                statuses.push(status);
            }
        }
        statuses
    }

    fn toggle(&mut self, index: usize, status: Status) {
        let is_gaining = !self.has_status(index, status);
        let fighter = &mut self.fight.fighters[index];
        match (status, &mut fighter.foe) {
            (Status::Condition(condition), _) if is_gaining => {
                self.conditions_mut(index).insert(condition);
            }
            (Status::Condition(condition), _) => {
                self.end_afflictions(index, |one| one.conditions.contains(&condition));
                self.conditions_mut(index).remove(&condition);
            }
            (Status::Concentrating, _) => fighter.is_concentrating = is_gaining,
            (Status::Burning, _) => fighter.is_burning = is_gaining,
            (Status::Hidden, Some(foe)) if is_gaining => foe.is_hidden = true,
            (Status::Hidden, _) => self.come_out_of_hiding(index),
            (Status::Ally, Some(foe)) => foe.is_ally = is_gaining,
            (Status::Retreated, Some(foe)) => {
                foe.retreat = is_gaining.then_some(Retreat::Yielded);
                self.find_room_to_rise(index);
            }
            (Status::Ally | Status::Retreated, None) => {}
        }
    }

    /// Shows a hidden creature to the players, here and on their maps.
    pub(super) fn come_out_of_hiding(&mut self, index: usize) {
        let own_room = self.fight.room;
        let Some(foe) = &mut self.fight.fighters[index].foe else {
            return;
        };
        foe.is_lurking = false;
        if !std::mem::take(&mut foe.is_hidden) {
            return;
        }
        if let FoeOrigin::Resident(id) = foe.origin {
            self.events.push(Event::Shown {
                room: foe.home.unwrap_or(own_room),
                secret: Secret::Creature(id),
            });
        }
        let who = self.label(index);
        self.tell_of(index, Happening::Appeared { who });
    }

    pub(super) fn retreat(&mut self, labels: &[String], how: Retreat) -> Result<(), BadMove> {
        let mut in_view = Vec::new();
        for label in labels {
            let index = self.index_of(label)?;
            let foe = self.fight.fighters[index].foe.as_mut();
            let foe = foe.ok_or(BadMove::NoLongerPossible)?;
            foe.retreat = Some(how);
            if foe.hp == 0 {
                foe.hp = 1;
                self.find_room_to_rise(index);
            }
            self.take_out(index);
            if self.is_in_view(index) {
                in_view.push(label.clone());
            }
        }
        if !in_view.is_empty() {
            self.tell(Happening::Retreated { who: in_view, how });
        }
        Ok(())
    }
}
