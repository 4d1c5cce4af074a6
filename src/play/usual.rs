//! Decides which dungeon a command means when it names none.
//!
//! A GM's *usual dungeon* is the one that they last used in this channel. The channel's *table* is
//! the dungeon that was last revealed in it. The two differ when a GM prepares the next dungeon in
//! the middle of a game.

use super::{Caller, Refusal, Result};
use crate::store::{Campaign, Db, DungeonId, Listing, Scope, Visit};

/// A GM's usual dungeon, and how it was found.
pub(super) struct UsualDungeon {
    pub listing: Listing,
    /// The tick at which it was last used in the place where it was found.
    used: i64,
    /// The scopes that were searched, ending with the one in which it was found.
    searched: Vec<Scope>,
}

/// The dungeon that a reveal which names none would show.
pub(super) struct RevealTarget {
    /// The caller's open dungeon.
    pub open: Listing,
    /// The other dungeon that this channel has been playing, if there is one.
    pub table: Option<OtherTable>,
}

/// A channel's table, when it is not the caller's open dungeon.
pub(super) struct OtherTable {
    pub name: String,
    /// Its listing, if the caller is its GM too.
    pub listing: Option<Listing>,
}

impl Caller {
    /// Returns the campaign that the caller last used in or near this channel, or else the one that
    /// they last used anywhere. It returns `None` if they have no campaign.
    pub(super) async fn open_campaign(&self, db: &mut Db) -> Result<Option<Campaign>> {
        let mut campaigns = db.campaigns_of(self.user).await?.into_iter();
        for scope in self.channel.scopes_to_search() {
            if let Some(seat) = db.seat(self.user, scope).await? {
                return Ok(campaigns.find(|campaign| campaign.id == seat.campaign));
            }
        }
        Ok(campaigns.next())
    }

    /// Returns the dungeon that the caller last made, recalled or revealed in or near this channel.
    /// If there is none, or they have switched campaign there since, it returns the latest dungeon
    /// of their open campaign.
    pub(super) async fn usual_dungeon(&self, db: &mut Db) -> Result<UsualDungeon> {
        let mut searched = Vec::new();
        for scope in self.channel.scopes_to_search() {
            searched.push(scope);
            let seat = db.seat(self.user, scope).await?;
            if let Some(visit) = db.latest_visit_of_gm(scope, self.user).await?
                && let Some(listing) = db.listing(visit.dungeon).await?
            {
                let has_switched_campaign = seat.is_some_and(|seat| {
                    seat.used > visit.used && seat.campaign != listing.campaign.id
                });
                if !has_switched_campaign {
                    let used = visit.used;
                    return Ok(UsualDungeon {
                        listing,
                        used,
                        searched,
                    });
                }
            }
            if seat.is_some() {
                break;
            }
        }
        if let Some(campaign) = self.open_campaign(db).await?
            && let Some(listing) = db.latest_dungeon_in(campaign.id).await?
        {
            let used = listing.used;
            return Ok(UsualDungeon {
                listing,
                used,
                searched,
            });
        }
        // Someone with no dungeon, at another's table, is a player who tried a GM's command.
        if let Some(table) = latest_table(db, &self.channel.scopes_to_search()).await?
            && self.listing_if_gm(db, table.dungeon).await?.is_none()
        {
            return Err(Refusal::GmOnly.into());
        }
        Err(Refusal::NoOpenDungeon.into())
    }

    /// Returns what a bare `/recall` opens: a dungeon that the caller has prepared elsewhere since
    /// they were last here, or else their usual one.
    pub(super) async fn dungeon_to_recall(&self, db: &mut Db) -> Result<Listing> {
        let usual = self.usual_dungeon(db).await?;
        let prepared = prepared_since(db, &usual).await?;
        Ok(prepared.unwrap_or(usual.listing))
    }

    /// Returns the caller's open dungeon, along with this channel's table if that is another one.
    /// A reveal cannot be unseen, so in that case the GM is asked which they mean.
    pub(super) async fn reveal_target(&self, db: &mut Db) -> Result<RevealTarget> {
        let usual = self.usual_dungeon(db).await?;
        if let Some(open) = prepared_since(db, &usual).await? {
            let table = Some(OtherTable {
                name: usual.listing.name.clone(),
                listing: Some(usual.listing),
            });
            return Ok(RevealTarget { open, table });
        }
        let open = usual.listing;
        if let Some(visit) = latest_table(db, &usual.searched).await?
            && visit.dungeon != open.id
            && let Some(other) = db.listing(visit.dungeon).await?
        {
            let table = Some(OtherTable {
                name: other.name,
                listing: self.listing_if_gm(db, other.id).await?,
            });
            return Ok(RevealTarget { open, table });
        }
        Ok(RevealTarget { open, table: None })
    }

    /// Returns this channel's table, which is what a player's command means. It returns `None` if
    /// the caller should be taken for a GM instead, because they have run a game here themselves or
    /// have opened a dungeon of their own here since the last reveal.
    pub(super) async fn dungeon_played_here(&self, db: &mut Db) -> Result<Option<DungeonId>> {
        let mut own_last_used = 0;
        for scope in self.channel.scopes_to_search() {
            if let Some(own) = db.latest_visit_of_gm(scope, self.user).await? {
                if own.was_revealed() || db.has_run_a_game(scope, self.user).await? {
                    return Ok(None);
                }
                own_last_used = own_last_used.max(own.used);
            }
            if let Some(table) = db.latest_revealed(scope).await? {
                return Ok((table.shown > own_last_used).then_some(table.dungeon));
            }
        }
        Ok(None)
    }
}

/// Returns the latest reveal in the first of these scopes that has had one.
async fn latest_table(db: &mut Db, scopes: &[Scope]) -> Result<Option<Visit>> {
    for &scope in scopes {
        if let Some(table) = db.latest_revealed(scope).await? {
            return Ok(Some(table));
        }
    }
    Ok(None)
}

/// Returns a dungeon of the same campaign that has been used since the usual one and that no party
/// has seen. That is what a GM has prepared, perhaps in a DM, for the next game.
async fn prepared_since(db: &mut Db, usual: &UsualDungeon) -> Result<Option<Listing>> {
    let Some(latest) = db.latest_dungeon_in(usual.listing.campaign.id).await? else {
        return Ok(None);
    };
    let is_newer = latest.id != usual.listing.id && latest.used > usual.used;
    Ok((is_newer && latest.revealed == 0).then_some(latest))
}
