//! What the controls of a fight's board and tracker do.

use serde::{Deserialize, Serialize};

use super::action::MenuEntry;
use crate::fight::{Aim, Command, Destination, HpChange, PieceKey, Status, Surprised, Tactic};
use crate::model::resolve::Edge;
use crate::model::run::Retreat;
use crate::util::geometry::Square;

/// The faces that stand for a death save which a player has passed or failed with their own die.
const PASSING_FACE: u32 = 10;
const FAILING_FACE: u32 = 9;

/// What one control of a fight does. A string is the label of a token, and the first is of whoever
/// acts. The fields have no names, since an id holds only 100 characters.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FightAction {
    /// A button that opens the form for joining. The form submits this action too.
    Join,
    /// A button that passes the turn on. In place of a version, its id has the turn's serial.
    Next,
    /// A button that shows the GM's tracker.
    Track,
    /// A button that starts or stops mentioning its user when their turn comes.
    Mention,
    /// A menu whose values are others of these actions.
    Menu,
    /// A second such menu on one message, which needs an id of its own.
    SecondMenu,
    /// A menu of tokens, which opens the chosen one in the tracker. It names the creature that is
    /// open, whose target a chosen opponent becomes.
    Pick(String),
    /// Turns the tracker to a page about a token.
    Show(String, TrackerPage),

    /// Changes a token's hit points by this much.
    Hp(String, i16),
    /// Opens the form for a token's hit points. The form submits this action too.
    HpForm(String),
    /// Opens the form for a token's initiative. The form submits this action too.
    InitiativeForm(String),
    /// Plays the action with this id at a target, or at nobody.
    Act(String, u8, Option<String>),
    /// Plays an action likewise, with Advantage, or if the flag is false with Disadvantage.
    ActWith(String, u8, Option<String>, bool),
    /// A menu of tokens, which plays the action with this id on all that are chosen.
    ActOn(String, u8),
    Walk(String, Destination),
    /// Uses a piece of furniture, on this first victim.
    Use(String, PieceKey, Option<String>),
    Dodge(String),
    /// Makes an Opportunity Attack.
    React(String),
    /// Has the bot play this token's turn.
    Play(String),
    /// Uses a potion or the leader's weakness, on this target.
    Choose(String, Tactic, String),
    BreakFree(String),
    /// Rolls a death save, or counts one that was passed or failed at the table.
    DeathSave(String, Option<bool>),
    Toggle(String, Status),
    /// Makes creatures flee or yield. Their labels are parted by spaces.
    Retreat(String, Retreat),
    Help,
    Surprise(Surprised),
    /// Draws in the peaceful person on this square.
    Provoke(Square),
    /// Hands the turn back.
    Back,
    /// Takes back the command with this number.
    Undo(u32),

    /// Gives the commands which set this fight up in Avrae.
    Avrae,
    End,
    /// Ends the fight with the whole party in its refuge.
    Flee,
}

/// What the tracker's controls are about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrackerPage {
    /// A creature's attacks, and hit points.
    #[default]
    Main,
    /// A token's moves, and the furniture that it can use.
    Moves,
    Conditions,
    /// The choice of targets for the action with this id.
    Targets(u8),
    StatBlock,
}

/// Whom the tracker has open. What is left out follows from whose turn it is.
#[derive(Debug, Clone, Default)]
pub struct Focus {
    /// The label of the creature whose attacks it offers.
    pub creature: Option<String>,
    /// The label of the token that was last picked or changed.
    pub picked: Option<String>,
    /// The label of the creature's last target.
    pub target: Option<String>,
    pub page: TrackerPage,
}

impl Focus {
    pub fn on(token: &str) -> Self {
        Self {
            picked: Some(token.to_owned()),
            ..Self::default()
        }
    }
}

impl FightAction {
    /// Returns an entry of a [`Self::Menu`] that has this action.
    pub fn entry(&self, label: &str) -> MenuEntry {
        MenuEntry::new(label, &serde_json::json!(self))
    }

    /// Returns the command that this stands for, or `None` if it gives none by itself. `chosen` is
    /// what was picked from its menu, parted by commas.
    pub fn command(self, chosen: Option<&str>) -> Option<Command> {
        let act = |who, action, target: Option<String>, edge| Command::Act {
            who,
            action,
            aim: target.map_or(Aim::Nobody, Aim::At),
            edge,
        };
        Some(match self {
            Self::Hp(who, change) => Command::ChangeHp {
                who: vec![who],
                change: match change {
                    ..0 => HpChange::Damage(change.unsigned_abs(), None),
                    0.. => HpChange::Healing(change.unsigned_abs()),
                },
            },
            Self::Act(who, action, target) => act(who, action, target, Edge::NONE),
            Self::ActWith(who, action, target, true) => act(who, action, target, Edge::ADVANTAGE),
            Self::ActWith(who, action, target, false) => {
                act(who, action, target, Edge::DISADVANTAGE)
            }
            Self::ActOn(who, action) => Command::Act {
                who,
                action,
                aim: Aim::Chosen(chosen?.split(',').map(str::to_owned).collect()),
                edge: Edge::NONE,
            },
            Self::Walk(who, to) => Command::Move { who, to },
            Self::Use(who, piece, target) => Command::UsePiece { who, piece, target },
            Self::Dodge(who) => Command::Dodge { who },
            Self::React(who) => Command::OpportunityAttack { who },
            Self::Play(who) => Command::PlayTurn { who },
            Self::Choose(who, tactic, target) => Command::Choose {
                who,
                tactic,
                target: Some(target),
            },
            Self::BreakFree(who) => Command::BreakFree { who },
            Self::DeathSave(who, has_passed) => Command::DeathSave {
                who,
                face: has_passed.map(|passed| if passed { PASSING_FACE } else { FAILING_FACE }),
            },
            Self::Toggle(who, status) => Command::Toggle { who, status },
            Self::Retreat(labels, how) => Command::Retreat {
                who: labels.split(' ').map(str::to_owned).collect(),
                how,
            },
            Self::Help => Command::CallForHelp { from: None },
            Self::Surprise(side) => Command::Surprise(side),
            Self::Provoke(at) => Command::Provoke { at },
            Self::Back => Command::PreviousTurn,
            Self::Undo(step) => Command::Undo { step },
            _ => return None,
        })
    }

    /// Returns whom the tracker should have open after this action.
    pub fn focus(&self) -> Focus {
        match self {
            Self::Act(who, _, target) | Self::ActWith(who, _, target, _) => Focus {
                target: target.clone(),
                ..Focus::on(who)
            },
            Self::Show(who, page) => Focus {
                page: *page,
                ..Focus::on(who)
            },
            Self::Hp(who, _)
            | Self::ActOn(who, _)
            | Self::Walk(who, _)
            | Self::Use(who, ..)
            | Self::Toggle(who, _) => Focus::on(who),
            _ => Focus::default(),
        }
    }
}
