//! Everything that can go wrong with an interaction. `replies/refusals.rs` words it for the user.

use super::discord::DiscordError;
use crate::file::FileError;
use crate::output::export::ExportError;
use crate::play::{PlayError, Refusal};

/// Discord's error code for "Missing Permissions".
const MISSING_PERMISSION_CODE: i64 = 50013;

/// Why an interaction did not get the answer that it asked for.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Play(#[from] PlayError),
    #[error("the bot could not do what was asked")]
    Obstacle(Obstacle),
    #[error(transparent)]
    Discord(#[from] DiscordError),
    #[error("a drawing queue is full, or too slow")]
    Busy,
    #[error("a handler panicked")]
    Panicked,
}

/// Something that stops a request and is neither a fault nor a rule of play: input that cannot be
/// read, or a limit of Discord's or of the bot's.
#[derive(Debug)]
pub enum Obstacle {
    UnknownCommand,
    /// A button, menu or form has an id or a value that this version does not know.
    UnknownControl,
    UnreadableForm,
    /// A dice expression could not be read. The text is the parser's own explanation.
    BadDice(String),
    /// Nothing has the name that was looked up. The text is the index's own, with near misses.
    NoSuchRule(String),
    /// A room has nothing for the page of rules or furniture that was asked for.
    EmptyReferencePage {
        room: u16,
    },
    BadFile {
        name: String,
        why: FileError,
    },
    FileNotFetched {
        name: String,
    },
    BadPastedMonster(FileError),
    RateLimited,
    /// The user has `most` jobs of this kind waiting or under way.
    TooManyJobs {
        most: usize,
    },
    FormTooLate,
    UploadTooLarge {
        name: String,
    },
    TooManyMessages,
    /// What was being posted was unrevealed on its way.
    TakenBack,
    /// A reveal was saved, but posting it failed.
    RevealNotPosted {
        may_have_arrived: bool,
        lacks_permission: bool,
    },
    /// A change to a fight was saved, but its board is in a channel that the bot cannot reach.
    BoardOutOfReach,
}

pub type Outcome = Result<(), Failure>;

impl From<Obstacle> for Failure {
    fn from(obstacle: Obstacle) -> Self {
        Self::Obstacle(obstacle)
    }
}

impl From<ExportError> for Failure {
    fn from(why: ExportError) -> Self {
        Self::Play(why.into())
    }
}

impl Failure {
    /// Returns the rule of play that stopped the request, if that is what happened.
    pub fn refusal(&self) -> Option<&Refusal> {
        match self {
            Self::Play(PlayError::Refused(refusal)) => Some(refusal),
            _ => None,
        }
    }

    /// Returns whether the bot, its host or Discord is at fault, and not the request.
    pub fn is_fault(&self) -> bool {
        !matches!(self, Self::Obstacle(_) | Self::Play(PlayError::Refused(_)))
    }

    /// Returns whether Discord refused a message because the bot lacks a permission in the channel.
    pub fn lacks_permission(&self) -> bool {
        matches!(self, Self::Discord(error) if error.code() == Some(MISSING_PERMISSION_CODE))
    }

    /// Returns whether a message that seemed to fail may be in the channel all the same.
    pub fn may_have_arrived(&self) -> bool {
        matches!(self, Self::Discord(error) if error.may_have_arrived())
    }

    /// Logs a fault. Other failures are everyday events, and may quote users.
    pub fn log(&self) {
        if self.is_fault() {
            tracing::error!(failure = %self, "an interaction failed");
        }
    }
}
