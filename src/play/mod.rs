//! What a GM or a player may do and see, and which dungeon is meant. Every access rule is here,
//! and nothing of Discord.

mod access;
mod campaigns;
mod channel;
mod edits;
mod fights;
mod form;
mod gms;
mod library;
mod log;
mod monsters;
mod naming;
mod progress;
mod reveals;
mod runs;
mod saved;
mod story_form;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use self::access::{Access, DungeonQuery, Showing};
pub use self::campaigns::{CampaignPage, DUNGEONS_PER_PAGE};
pub use self::channel::Channel;
pub use self::edits::{Alteration, Edited};
pub use self::fights::FightAccess;
pub use self::form::{FormHashes, RoomText, Unsaved};
pub use self::library::NewDungeon;
pub use self::monsters::Added;
pub use self::naming::{RoomQuery, pick_part};
pub use self::reveals::{Hidden, Revealed};
pub use self::saved::{Loaded, Saved};
pub use self::story_form::StoryText;
use crate::content::Content;
use crate::fight::BadMove;
use crate::generate::BadRequest;
use crate::model::dungeon::BadEdit;
use crate::output::export::ExportError;
pub use crate::store::{
    Campaign, CampaignId, ChannelId, DungeonId, EditId, ExpectedPost, Extent, FightId, FightRow,
    InvitationId, KeyedLock, Listing, MonsterId, Post, RoomName, RunId, Subject, UserId, blocking,
};
use crate::store::{Store, StoreError};

/// One user, in one channel.
#[derive(Clone)]
pub struct Caller {
    pub store: Store,
    pub content: Arc<Content>,
    pub user: UserId,
    pub channel: Channel,
}

#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// In plain words for the user, with what to do next.
    #[error("{0}")]
    Refused(String),
    #[error("several dungeons match")]
    WhichDungeon(Vec<Listing>),
    #[error("several rooms match")]
    WhichRoom(Vec<RoomName>),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl From<BadRequest> for PlayError {
    fn from(BadRequest(why): BadRequest) -> Self {
        Self::Refused(why)
    }
}

impl From<BadEdit> for PlayError {
    fn from(why: BadEdit) -> Self {
        Self::Refused(why.to_string())
    }
}

impl From<BadMove> for PlayError {
    fn from(BadMove(why): BadMove) -> Self {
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
