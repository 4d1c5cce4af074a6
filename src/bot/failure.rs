//! Everything that can go wrong with an interaction, and what the user is told.

use super::discord::DiscordError;
use super::replies::Reply;
use crate::output::export::ExportError;
use crate::play::PlayError;
use crate::store::StoreError;
use crate::util::text;

pub const MISSING_PERMISSION: &str = "Discord refused the reply for want of a permission. Ask a server admin to give the \
                                      bot Embed Links and Attach Files here, or use it in a DM.";
const MISSING_PERMISSION_CODE: i64 = 50013;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Play(#[from] PlayError),
    #[error(transparent)]
    Discord(#[from] DiscordError),
    #[error("what was being posted was unrevealed")]
    TakenBack,
    #[error("a drawing queue is full, or too slow")]
    Busy,
    #[error("a handler panicked")]
    Panicked,
}

pub type Outcome = Result<(), Failure>;

impl From<ExportError> for Failure {
    fn from(why: ExportError) -> Self {
        Self::Play(why.into())
    }
}

impl Failure {
    pub fn refusal(why: impl Into<String>) -> Self {
        Self::Play(PlayError::Refused(why.into()))
    }

    /// Whether the bot or its host is at fault. Only such failures are logged: the others quote users.
    pub fn is_fault(&self) -> bool {
        !matches!(
            self,
            Self::TakenBack
                | Self::Play(
                    PlayError::Refused(_) | PlayError::WhichDungeon(_) | PlayError::WhichRoom(_)
                )
        )
    }

    pub fn lacks_permission(&self) -> bool {
        matches!(self, Self::Discord(error) if error.code() == Some(MISSING_PERMISSION_CODE))
    }

    /// The reply may be in the channel all the same.
    pub fn may_have_arrived(&self) -> bool {
        matches!(self, Self::Discord(error) if error.may_have_arrived())
    }

    pub fn log(&self) {
        if self.is_fault() {
            tracing::error!(failure = %self, "an interaction failed");
        }
    }

    pub fn reply(&self) -> Reply {
        Reply::notice(&match self {
            Self::Play(PlayError::Refused(why)) => why.clone(),
            Self::Play(PlayError::WhichRoom(rooms)) => {
                several(rooms.iter().map(|room| format!("{}. {}", room.number, room.name)))
            }
            Self::Play(PlayError::WhichDungeon(found)) => {
                several(found.iter().map(|one| format!("{} ({})", one.name, one.campaign.name)))
            }
            Self::Play(PlayError::Store(error)) => database_trouble(error),
            Self::Discord(_) if self.lacks_permission() => {
                format!("{MISSING_PERMISSION} Whatever you changed is saved.")
            }
            Self::TakenBack => "That was unrevealed while it was on its way.".into(),
            Self::Discord(_) => "Discord did not take the reply. What you asked for may be saved all the same: \
                                 check with /recall before you try again."
                .into(),
            Self::Busy => "The bot has too many pictures to draw just now. Try again in a minute.".into(),
            Self::Panicked => {
                "Something went wrong inside the bot, and it has been logged. Your saved dungeons are safe.".into()
            }
        })
    }
}

fn several(names: impl Iterator<Item = String>) -> String {
    format!(
        "That matches {}. Pick one from the suggestions.",
        text::clip(&text::listed(names, "and"), 700)
    )
}

fn database_trouble(error: &StoreError) -> String {
    let cause = match error {
        StoreError::Full => "is full",
        StoreError::Disk => "is on a disk that is full or failing",
        StoreError::Locked => "is locked or very busy",
        StoreError::ReadOnly => "is read-only",
        _ => "has a fault",
    };
    format!(
        "The bot's database {cause}, so that did not go through. Nothing was lost. \
         Try again, and tell whoever hosts the bot if it lasts."
    )
}
