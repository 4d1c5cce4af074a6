//! What a GM or a player may do and see, and which dungeon is meant. Every access rule is here,
//! and nothing of Discord.

mod access;
mod campaigns;
mod edits;
mod form;
mod gms;
mod library;
mod naming;
mod restocks;
mod reveals;
mod saved;

pub use self::access::{Access, Which};
pub use self::campaigns::{CampaignPage, DUNGEONS_PER_PAGE};
pub use self::form::{RoomText, Stamps};
pub use self::library::Commission;
pub use self::naming::{Named, Pick, matching, pick_part};
pub use self::reveals::{Hidden, Revealed, Showing};
pub use self::saved::{Loaded, Saved};
use crate::export::ExportError;
use crate::generate::BadRequest;
pub use crate::store::{Campaign, CampaignId, ChannelId, DungeonId, InvitationId, Listing, Post, UserId};
use crate::store::{Store, StoreError};

/// One user, in one channel.
#[derive(Clone)]
pub struct Caller {
    pub store: Store,
    pub user: UserId,
    pub channel: ChannelId,
    /// The channel that a thread is in.
    pub parent: Option<ChannelId>,
}

#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// In plain words for the user, with what to do next.
    #[error("{0}")]
    Refused(String),
    #[error("several dungeons match")]
    WhichDungeon(Vec<Listing>),
    #[error("several rooms match")]
    WhichRoom(Vec<Named>),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<BadRequest> for PlayError {
    fn from(BadRequest(why): BadRequest) -> Self {
        Self::Refused(why)
    }
}

impl From<ExportError> for PlayError {
    fn from(why: ExportError) -> Self {
        Self::Refused(why.to_string())
    }
}

type Result<T, E = PlayError> = std::result::Result<T, E>;

fn refuse<T>(why: impl Into<String>) -> Result<T> {
    Err(PlayError::Refused(why.into()))
}

trait OrRefuse<T> {
    fn or_refuse(self, why: &str) -> Result<T>;
}

impl<T> OrRefuse<T> for Option<T> {
    fn or_refuse(self, why: &str) -> Result<T> {
        self.map_or_else(|| refuse(why), Ok)
    }
}

/// Runs work off the async threads. A panic in it becomes the caller's own.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}
