//! Everything that a GM or a player can do, with nothing of Discord.
//!
//! Each thing that a user does is one method of [`Caller`]. The method checks the caller's right,
//! reads in one transaction, decides, writes, and returns an outcome or a [`Refusal`]. Whatever has
//! to be drawn afterwards comes in the outcome as a [`Deferred`].
//!
//! A method that takes a `Db` is a step of such a call, and runs in that call's transaction.

mod access;
mod battlefield;
mod campaigns;
mod channel;
mod deferred;
mod delves;
mod dice;
mod edits;
mod endings;
mod fight_access;
mod fight_boards;
mod fight_tokens;
mod fights;
mod gms;
mod library;
mod log;
mod monsters;
mod naming;
mod party;
mod presses;
mod progress;
mod refusal;
mod reveals;
mod room_form;
mod runs;
mod saved;
mod sequels;
mod story;
mod story_form;
#[cfg(test)]
mod tests;
mod unreveals;
mod usual;
mod viewing;
mod walking;

use std::sync::Arc;

pub use self::access::DungeonQuery;
pub use self::battlefield::Tracker;
pub use self::campaigns::{CampaignPage, DUNGEONS_PER_PAGE, MAX_CAMPAIGNS};
pub use self::channel::Channel;
pub use self::deferred::Deferred;
use self::delves::KeptDelves;
pub use self::delves::{DELVE_ROOMS, DelveOpening, DelveRefusal, DelveScene, NewDelve};
use self::dice::DiceCup;
pub use self::edits::{Alteration, Altered, Edited};
pub use self::endings::{ChosenEnding, Ended, EndingChoices, Epilogue};
pub use self::fight_access::FightQuery;
pub use self::fight_boards::{Board, BoardPlace, BoardView};
pub use self::fight_tokens::{HpChanged, Moved, OwnToken};
pub use self::fights::{EndedFight, FightUpdate, TurnMention};
pub use self::gms::{Invitee, MAX_GMS};
pub use self::library::{MAX_DUNGEONS, NewDungeon};
pub use self::monsters::Added;
pub use self::naming::RoomQuery;
pub use self::party::{
    AimedTrap, CharacterForm, CharacterRequest, ClaimOutcome, Joined, LootKey, LootList,
    PartyRefusal, Rested, Roster, SprungTrap, TrapVictim,
};
pub use self::presses::{Press, PressKind};
pub use self::progress::Waited;
pub use self::refusal::{OwnersRight, PlayError, Refusal};
pub use self::reveals::{RevealChoice, RevealOutcome, RevealPost, RevealQuestion, Revealed};
pub use self::room_form::{FormField, FormHashes, RoomAnswers, RoomText, Unsaved, UnsavedCause};
pub use self::runs::MAX_RUNS;
pub use self::saved::{Loaded, Saved};
pub use self::story::StoryOutcome;
pub use self::story_form::StoryText;
pub use self::unreveals::{Hidden, HiddenThing};
pub use self::viewing::{PostAs, RoomCard, Showing};
pub use self::walking::{JobOffer, RevealWithCard};
use crate::content::Content;
use crate::store::Store;
pub use crate::store::{
    Campaign, CampaignId, ChannelId, DungeonId, EditId, ExpectedPost, FightId, InvitationId,
    KeyedGuard, KeyedLock, Listing, MonsterId, PartyUndoId, Post, PostSubject, RoomName, RunId,
    UserId, blocking,
};

type Result<T, E = PlayError> = std::result::Result<T, E>;

/// What all callers share. A program has one for each database.
pub struct Game {
    pub store: Store,
    pub content: Arc<Content>,
    edit_locks: KeyedLock<DungeonId>,
    dice: DiceCup,
    kept_delves: KeptDelves,
}

impl Game {
    pub fn new(store: Store, content: Arc<Content>) -> Self {
        Self {
            store,
            content,
            edit_locks: KeyedLock::default(),
            dice: DiceCup::fair(),
            kept_delves: KeptDelves::default(),
        }
    }

    /// Returns the means by which a user acts in a channel.
    pub fn caller(&self, user: UserId, channel: Channel) -> Caller {
        Caller {
            store: self.store.for_user(user),
            edit_locks: self.edit_locks.clone(),
            dice: self.dice.clone(),
            kept_delves: self.kept_delves.clone(),
            content: Arc::clone(&self.content),
            user,
            channel,
            press: None,
        }
    }

    /// Erases the presses and the interaction tokens that are too old to be of use.
    pub async fn erase_expired(&self) -> Result<()> {
        let mut db = self.store.write().await?;
        db.delete_expired_presses().await?;
        db.erase_expired_tokens().await?;
        Ok(db.commit().await?)
    }
}

/// Who acts, and where.
#[derive(Clone)]
pub struct Caller {
    store: Store,
    edit_locks: KeyedLock<DungeonId>,
    dice: DiceCup,
    kept_delves: KeptDelves,
    /// The built-in content, without any campaign's own monsters.
    pub content: Arc<Content>,
    pub user: UserId,
    pub channel: Channel,
    /// The button press that asked, if it is one that must not count twice.
    pub press: Option<Press>,
}
