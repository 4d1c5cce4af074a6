//! Why a call did nothing. These are facts, which `bot/replies/refusals.rs` puts into words.

use super::{DelveRefusal, PartyRefusal};
use crate::fight::BadMove;
use crate::generate::BadRequest;
use crate::model::dungeon::{BadEdit, RoomNumber};
use crate::output::export::ExportError;
use crate::store::{DungeonId, Listing, RoomName, StoreError};

/// Why a call failed. In both cases it has changed nothing.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// The message leaves the refusal out, since that may quote a user and errors are logged.
    #[error("the request was refused")]
    Refused(Refusal),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// A rule that stopped what a user asked for.
#[derive(Debug)]
pub enum Refusal {
    /// The same press has counted already.
    RepeatedPress,

    // Finding a dungeon.
    /// The dungeon is gone or is someone else's. One refusal serves for both, so that nobody learns
    /// which dungeons exist.
    NotYourDungeon,
    NoOpenDungeon,
    /// Someone with no dungeon asked to see one, in a channel where nothing has been revealed.
    NothingRevealedYet,
    /// The party has left the room `from`, or the way on from it is shut.
    CannotWalkOn {
        from: RoomNumber,
        to: RoomNumber,
    },
    /// A player asked for something that only the GM of their table may do.
    GmOnly,
    NoDungeonMatches {
        typed: String,
    },
    WhichDungeon(Vec<Listing>),

    // Finding a room, or something in one.
    /// No room of a GM's dungeon matches what they typed.
    NoRoomMatches {
        dungeon: String,
        rooms: u16,
    },
    /// No room that a player has seen matches. Whether a hidden room does is not told.
    NoSeenRoomMatches {
        seen: Vec<RoomNumber>,
    },
    WhichRoom {
        dungeon: DungeonId,
        rooms: Vec<RoomName>,
    },
    NoSuchRoom,
    /// What was typed names none of a room's parts, or several. `labels` are those of them all.
    WhichPart {
        room: RoomNumber,
        labels: Vec<String>,
    },
    NoSuchFunction {
        theme: String,
        typed: String,
        known: Vec<String>,
    },

    // Campaigns and their GMs.
    /// A command needs an open campaign, and the caller has none.
    NoOpenCampaign,
    NoCampaignsToList,
    /// The campaign is gone or is someone else's.
    NotYourCampaign,
    NoCampaignMatches {
        typed: String,
    },
    WhichCampaign {
        typed: String,
    },
    CampaignNameTaken {
        name: String,
    },
    TooManyCampaigns,
    OwnerOnly {
        campaign: String,
        right: OwnersRight,
    },
    BotAsGm,
    AlreadyGm {
        campaign: String,
    },
    NotAGm {
        campaign: String,
    },
    OwnerCannotLeave {
        campaign: String,
    },
    TooManyGms,
    InvitationClosed,
    /// The button that erases a user's data was pressed by another user.
    NotYourData,
    MonsterGone,
    /// `total` is how many monsters the campaign would have had.
    TooManyMonsters {
        total: usize,
    },

    // Making and changing dungeons.
    BadRequest(BadRequest),
    TooManyDungeons,
    BadEdit(BadEdit),
    EmptyNote,
    DungeonTooLarge,
    CannotUndo,

    // Runs.
    TooManyRuns,
    RunGone,
    OnlyRun,
    /// The door or trap to be marked has been taken out of its room.
    ThingGone,
    /// An action on the story has been done already, or can be done no more.
    StoryHasMovedOn,
    /// The caller has waited already from this card, which still shows the time before that.
    TimeHasPassed,
    NoWanderingTable,

    // Showing things to the players.
    BadExport(ExportError),
    /// A part of a room was to be revealed before the room itself.
    RoomNotSeen {
        room: RoomNumber,
    },
    BehindSecretDoor,
    /// The players' map of the caller's open dungeon was asked for at another dungeon's table.
    TablePlaysAnother {
        open: String,
    },
    NotRevealed {
        dungeon: String,
    },
    /// A passage to be hidden was never revealed by itself.
    PassageNotRevealed,

    /// Something about the party or an ending.
    Party(PartyRefusal),
    Delve(DelveRefusal),

    // Fights.
    BadMove(BadMove),
    PartyInNoRoom,
    /// A run has one fight at a time, and there is one in this other room.
    FightStillOn {
        room: RoomNumber,
    },
    NoFightHere,
    /// Hit points were to change at a table that has neither a fight nor a party.
    NobodyToHurt,
    FightOver,
    /// The fight is another table's. It is worded like [`Self::FightOver`].
    FightElsewhere,
    /// The button is on an old post of a fight that has been posted again since.
    BoardReplaced,
    FightRoomHidden,
    /// A player asked for something in a fight that only the GM may do.
    FightGmOnly,
    NotYourTurn,
    NotYourToken,
}

/// Something that a campaign's owner may do, and its other GMs may not.
#[derive(Debug, Clone, Copy)]
pub enum OwnersRight {
    AddGm,
    RemoveGm,
    DeleteCampaign,
    DeleteDungeon,
    DeleteRun,
}

impl From<Refusal> for PlayError {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<BadRequest> for PlayError {
    fn from(why: BadRequest) -> Self {
        Refusal::BadRequest(why).into()
    }
}

impl From<BadEdit> for PlayError {
    fn from(why: BadEdit) -> Self {
        Refusal::BadEdit(why).into()
    }
}

impl From<BadMove> for PlayError {
    fn from(why: BadMove) -> Self {
        Refusal::BadMove(why).into()
    }
}

impl From<ExportError> for PlayError {
    fn from(why: ExportError) -> Self {
        Refusal::BadExport(why).into()
    }
}

/// Turns a refusal into `None`, for a step that can do without. A database error stays an error.
pub(super) fn unless_refused<T>(result: Result<T, PlayError>) -> Result<Option<T>, PlayError> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(PlayError::Refused(_)) => Ok(None),
        Err(error) => Err(error),
    }
}
