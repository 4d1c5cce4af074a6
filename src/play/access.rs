//! Finds the dungeon that a caller names, and decides whether they are its GM or a player in it.

use itertools::Itertools;

use super::{Caller, Channel, PlayError, Refusal, Result};
use crate::store::{Db, DungeonId, Listing};
use crate::util::text;

/// A search finds no more dungeons than a menu holds.
const MOST_MATCHES: u32 = 25;
/// What a suggestion's value has before the id of its dungeon or campaign.
pub(super) const ID_PREFIX: &str = "id:";

/// A dungeon as it was asked for.
#[derive(Debug, Clone)]
pub enum DungeonQuery {
    /// None was named, so the rules in `usual.rs` pick one.
    Usual,
    /// A name, a seed, or a suggestion's value.
    Typed(String),
    /// An id from a button. It proves no right, since anyone can send any id.
    Id(DungeonId),
}

impl From<Option<String>> for DungeonQuery {
    /// Reads a command's `dungeon` option, which may have been left out or left blank.
    fn from(typed: Option<String>) -> Self {
        match typed {
            Some(typed) if !typed.trim().is_empty() => Self::Typed(typed),
            _ => Self::Usual,
        }
    }
}

impl DungeonQuery {
    /// Returns the value for a suggestion, which picks one dungeon even if others have its name.
    pub fn token(id: DungeonId) -> String {
        format!("{ID_PREFIX}{}", id.0)
    }
}

/// A caller's right to one dungeon.
pub(super) enum Access {
    /// They may see and change all of it.
    Gm(Box<Listing>),
    /// They may see what has been revealed. `revealed` is how many rooms any party has seen.
    Player { id: DungeonId, revealed: u16 },
}

impl Access {
    pub fn id(&self) -> DungeonId {
        match self {
            Self::Gm(listing) => listing.id,
            Self::Player { id, .. } => *id,
        }
    }

    /// Returns the most rooms that the caller could be shown.
    pub fn rooms(&self) -> u16 {
        match self {
            Self::Gm(listing) => listing.rooms,
            Self::Player { revealed, .. } => *revealed,
        }
    }
}

/// How well a dungeon matches what was typed, from worst to best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Partial,
    ButForAccents,
    Exact,
}

impl Likeness {
    /// Compares typed text with a dungeon's name, seed and label, ignoring case.
    fn of(listing: &Listing, typed: &str) -> Self {
        let is_typed = |known: &str| text::lowered(known) == text::lowered(typed);
        if is_typed(&listing.name) || is_typed(&listing.seed) || is_typed(&listing.label()) {
            Self::Exact
        } else if text::fold(&listing.name) == text::fold(typed) {
            Self::ButForAccents
        } else {
            Self::Partial
        }
    }
}

impl Caller {
    /// Returns the listing of one of the caller's dungeons.
    pub async fn listing(&self, which: &DungeonQuery) -> Result<Listing> {
        let mut db = self.store.read().await?;
        self.find_own_dungeon(&mut db, which).await
    }

    /// Returns those of the caller's dungeons that match some typing, the best first.
    pub async fn suggest_dungeons(&self, typed: &str) -> Result<Vec<Listing>> {
        let mut db = self.store.read().await?;
        Ok(db.search_dungeons(self.user, typed, MOST_MATCHES).await?)
    }

    /// Returns a dungeon's listing if the caller is one of its GMs. Every check of a GM's right to
    /// a dungeon that is named by its id comes here.
    pub(super) async fn listing_if_gm(
        &self,
        db: &mut Db,
        id: DungeonId,
    ) -> Result<Option<Listing>> {
        let Some(listing) = db.listing(id).await? else {
            return Ok(None);
        };
        let gms = db.gms_of(listing.campaign.id).await?;
        Ok(gms.contains(&self.user).then_some(listing))
    }

    /// Returns a dungeon's listing, and refuses a caller who is not one of its GMs.
    pub(super) async fn require_gm(&self, db: &mut Db, id: DungeonId) -> Result<Listing> {
        let listing = self.listing_if_gm(db, id).await?;
        Ok(listing.ok_or(Refusal::NotYourDungeon)?)
    }

    /// Returns the dungeon that a query means, among those of which the caller is a GM.
    pub(super) async fn find_own_dungeon(
        &self,
        db: &mut Db,
        which: &DungeonQuery,
    ) -> Result<Listing> {
        match which {
            DungeonQuery::Usual => Ok(self.usual_dungeon(db).await?.listing),
            DungeonQuery::Id(id) => self.require_gm(db, *id).await,
            DungeonQuery::Typed(typed) => match id_in_token(typed) {
                Some(id) => self.require_gm(db, id).await,
                None => self.find_by_name(db, typed).await,
            },
        }
    }

    /// Returns the one of the caller's dungeons that best matches a typed name or seed. If several
    /// in one campaign have that very name or seed, it returns the one that was used last.
    async fn find_by_name(&self, db: &mut Db, typed: &str) -> Result<Listing> {
        let found = db.search_dungeons(self.user, typed, MOST_MATCHES).await?;
        let mut best = found
            .into_iter()
            .max_set_by_key(|listing| Likeness::of(listing, typed));
        let Some(first) = best.first() else {
            let typed = typed.to_owned();
            return Err(Refusal::NoDungeonMatches { typed }.into());
        };
        let is_named_in_full = Likeness::of(first, typed) > Likeness::Partial;
        // A namesake in someone else's campaign must never be opened unasked.
        let is_one_campaign = best
            .iter()
            .all(|other| other.campaign.id == first.campaign.id);
        if best.len() == 1 || (is_named_in_full && is_one_campaign) {
            return Ok(best.swap_remove(0));
        }
        Err(Refusal::WhichDungeon(best).into())
    }

    /// Returns the dungeon that a query means, for the calls that players may make too. A player is
    /// anyone in a channel where the dungeon has been revealed, or in a thread of that channel.
    pub(super) async fn find_access(&self, db: &mut Db, which: &DungeonQuery) -> Result<Access> {
        let playable = match which {
            DungeonQuery::Id(id) => Some(*id),
            DungeonQuery::Usual => self.dungeon_played_here(db).await?,
            DungeonQuery::Typed(_) => None,
        };
        let Some(id) = playable else {
            return match self.find_own_dungeon(db, which).await {
                Ok(listing) => Ok(Access::Gm(Box::new(listing))),
                // In a shared channel, this is most likely a player who is early.
                Err(PlayError::Refused(Refusal::NoOpenDungeon))
                    if !matches!(self.channel, Channel::Direct(_)) =>
                {
                    Err(Refusal::NothingRevealedYet.into())
                }
                Err(error) => Err(error),
            };
        };
        if let Some(listing) = self.listing_if_gm(db, id).await? {
            return Ok(Access::Gm(Box::new(listing)));
        }
        for scope in self.channel.scopes_to_search() {
            if let Some(visit) = db.visit(scope, id).await?
                && visit.was_revealed()
                && let Some(listing) = db.listing(id).await?
            {
                let revealed = listing.revealed;
                return Ok(Access::Player { id, revealed });
            }
        }
        Err(Refusal::NotYourDungeon.into())
    }
}

/// Returns the id in a value made by [`DungeonQuery::token`], or `None` for any other text.
fn id_in_token(typed: &str) -> Option<DungeonId> {
    let digits = typed.trim().strip_prefix(ID_PREFIX)?;
    digits.parse().ok().map(DungeonId)
}
