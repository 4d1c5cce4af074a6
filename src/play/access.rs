//! Which dungeon a caller means, and whether they see it as its GM or as a player.

use super::{Caller, OrRefuse, PlayError, Result, refuse};
use crate::dungeon::MAX_NAME;
use crate::store::{Campaign, ChannelId, Db, DungeonId, Listing};
use crate::text;

/// The same words whether the dungeon is gone or is someone else's.
pub(super) const NOT_YOURS: &str = "That dungeon has been deleted, or you are not one of its GMs.";
const NONE_OPEN: &str = "You have no open dungeon. Make one with /dungeon, or open a saved one with /recall.";
const MOST_MATCHES: u32 = 25;

#[derive(Debug, Clone)]
pub enum Which {
    /// Whichever the rules pick when none is named.
    Usual,
    /// A name, a seed, or a suggestion's value.
    Typed(String),
    /// From a button, and trusted no more than typed text.
    Id(DungeonId),
}

impl From<Option<String>> for Which {
    fn from(typed: Option<String>) -> Self {
        typed.filter(|typed| !typed.trim().is_empty()).map_or(Self::Usual, Self::Typed)
    }
}

impl Which {
    /// The value of a suggestion, which picks one dungeon among namesakes.
    pub fn token(id: DungeonId) -> String {
        format!("id:{}", id.0)
    }
}

/// A caller's right to one dungeon.
#[derive(Debug, Clone)]
pub enum Access {
    Gm(Listing),
    Player { id: DungeonId, revealed: u16 },
}

impl Access {
    pub fn id(&self) -> DungeonId {
        match self {
            Self::Gm(listing) => listing.id,
            Self::Player { id, .. } => *id,
        }
    }

    /// How many rooms the caller can see.
    pub fn rooms(&self) -> u16 {
        match self {
            Self::Gm(listing) => listing.rooms,
            Self::Player { revealed, .. } => *revealed,
        }
    }
}

impl Caller {
    /// This channel, then a thread's parent.
    fn places(&self) -> impl Iterator<Item = ChannelId> + use<> {
        [self.channel].into_iter().chain(self.parent)
    }

    /// The campaign that they last used here; else in a thread's parent; else their latest.
    pub(super) async fn open_campaign(&self, db: &mut Db) -> Result<Option<Campaign>> {
        let mut campaigns = db.campaigns_of(self.user).await?;
        for channel in self.places() {
            let seat = db.seat(self.user, channel).await?;
            if let Some(index) = campaigns.iter().position(|campaign| Some(campaign.id) == seat.campaign) {
                return Ok(Some(campaigns.swap_remove(index)));
            }
        }
        Ok(campaigns.into_iter().next())
    }

    async fn open_dungeon(&self, db: &mut Db) -> Result<Option<Listing>> {
        let Some(campaign) = self.open_campaign(db).await? else { return Ok(None) };
        Ok(db.dungeons_in(campaign.id, 0, 1).await?.pop())
    }

    /// The dungeon last revealed here, and when. A thread starts with its parent's.
    pub(super) async fn table(&self, db: &mut Db) -> Result<Option<(DungeonId, i64)>> {
        for channel in self.places() {
            if let Some(table) = db.last_shown(channel).await? {
                return Ok(Some(table));
            }
        }
        Ok(None)
    }

    /// The dungeon, if the caller is one of its GMs.
    pub(super) async fn mastered(&self, db: &mut Db, id: DungeonId) -> Result<Option<Listing>> {
        let Some(listing) = db.listing(id).await? else { return Ok(None) };
        Ok(db.gms_of(listing.campaign.id).await?.contains(&self.user).then_some(listing))
    }

    pub(super) async fn find(&self, db: &mut Db, which: &Which) -> Result<Listing> {
        let id = match which {
            Which::Usual => return self.open_dungeon(db).await?.or_refuse(NONE_OPEN),
            Which::Id(id) => *id,
            Which::Typed(typed) => match typed.trim().strip_prefix("id:").and_then(|id| id.parse().ok()) {
                Some(id) => DungeonId(id),
                None => return self.find_by_name(db, typed).await,
            },
        };
        self.mastered(db, id).await?.or_refuse(NOT_YOURS)
    }

    async fn find_by_name(&self, db: &mut Db, typed: &str) -> Result<Listing> {
        let mut found = db.search(self.user, typed, MOST_MATCHES).await?;
        let wanted = text::fold(typed);
        let exact =
            found.iter().take_while(|listing| text::fold(&listing.name) == wanted || listing.seed == wanted).count();
        found.truncate(if exact > 0 { exact } else { found.len() });
        // A namesake in someone else's campaign must never be opened unasked.
        let is_clear =
            found.len() == 1 || exact > 0 && found.iter().all(|listing| listing.campaign.id == found[0].campaign.id);
        match found.len() {
            0 => refuse(format!(
                "None of your dungeons matches \"{}\". /campaign show lists them.",
                text::excerpt(typed, MAX_NAME)
            )),
            _ if is_clear => Ok(found.swap_remove(0)),
            _ => Err(PlayError::WhichDungeon(found)),
        }
    }

    /// For what only a GM may do.
    pub async fn as_gm(&self, which: &Which) -> Result<Listing> {
        self.find(&mut self.store.read().await?, which).await
    }

    /// For `/room`, `/map` and their buttons, which players use too.
    pub async fn access(&self, which: &Which) -> Result<Access> {
        let db = &mut self.store.read().await?;
        let id = match which {
            Which::Id(id) => Some(*id),
            Which::Usual => self.latest_here(db).await?,
            Which::Typed(_) => None,
        };
        let Some(id) = id else { return self.find(db, which).await.map(Access::Gm) };
        if let Some(listing) = self.mastered(db, id).await? {
            return Ok(Access::Gm(listing));
        }
        for channel in self.places() {
            if db.was_shown(channel, id).await? {
                return Ok(Access::Player {
                    id,
                    revealed: db.listing(id).await?.map_or(0, |listing| listing.revealed),
                });
            }
        }
        refuse(NOT_YOURS)
    }

    /// The table's dungeon or the caller's own, whichever came last here. Nothing means their open
    /// dungeon, which is what a GM who has revealed here always gets.
    async fn latest_here(&self, db: &mut Db) -> Result<Option<DungeonId>> {
        let Some(mut latest) = self.table(db).await? else { return Ok(None) };
        for channel in self.places() {
            let seat = db.seat(self.user, channel).await?;
            if seat.has_revealed && self.open_dungeon(db).await?.is_some() {
                return Ok(None);
            }
            if let Some(own) = seat.dungeon.filter(|_| seat.opened > latest.1)
                && self.mastered(db, own).await?.is_some()
            {
                latest = (own, seat.opened);
            }
        }
        Ok(Some(latest.0))
    }

    pub async fn search(&self, typed: &str) -> Result<Vec<Listing>> {
        Ok(self.store.read().await?.search(self.user, typed, MOST_MATCHES).await?)
    }
}
