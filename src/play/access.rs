//! Which dungeon a caller means, and whether they see it as its GM or as a player.

use itertools::Itertools;

use super::{Caller, OrRefuse, PlayError, Result, refuse};
use crate::model::dungeon::MAX_NAME;
use crate::store::{Campaign, Db, DungeonId, Listing, Scope};
use crate::util::text;

/// The same words whether the dungeon is gone or is someone else's.
pub(super) const NOT_YOURS: &str = "That dungeon has been deleted, or you are not one of its GMs.";
const NONE_OPEN: &str =
    "You have no open dungeon. Make one with /dungeon, or open a saved one with /recall.";
const FOR_THE_GM: &str = "That is for the GM of this table. Players can use /map and /room to look again at what has \
                          been revealed.";
const MOST_MATCHES: u32 = 25;

#[derive(Debug, Clone)]
pub enum DungeonQuery {
    /// Whichever the rules pick when none is named.
    Usual,
    /// A name, a seed, or a suggestion's value.
    Typed(String),
    /// From a button, and trusted no more than typed text.
    Id(DungeonId),
}

impl From<Option<String>> for DungeonQuery {
    fn from(typed: Option<String>) -> Self {
        typed
            .filter(|typed| !typed.trim().is_empty())
            .map_or(Self::Usual, Self::Typed)
    }
}

impl DungeonQuery {
    /// The value of a suggestion, which picks one dungeon among namesakes.
    pub fn token(id: DungeonId) -> String {
        format!("id:{}", id.0)
    }
}

/// A caller's right to one dungeon.
#[derive(Debug, Clone)]
#[expect(
    clippy::large_enum_variant,
    reason = "one is held at a time, and most are a GM's"
)]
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

/// What a typed reveal would do to this channel's table.
pub enum Showing {
    Same(Listing),
    /// `own_table` is the table's dungeon, if the caller is its GM too.
    Changes {
        open: Listing,
        table_name: String,
        own_table: Option<Box<Listing>>,
    },
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Partial,
    ButForAccents,
    Exact,
}

impl Likeness {
    fn of(listing: &Listing, typed: &str) -> Self {
        if [&listing.name, &listing.seed, &listing.label()]
            .map(|text| text::lowered(text))
            .contains(&text::lowered(typed))
        {
            Self::Exact
        } else if text::fold(&listing.name) == text::fold(typed) {
            Self::ButForAccents
        } else {
            Self::Partial
        }
    }
}

/// The dungeon that a typed command means.
struct Meant {
    listing: Listing,
    /// When it was last used where it was found.
    used: i64,
    /// The scopes that were looked in, to the one where it was found.
    looked_in: Vec<Scope>,
}

impl Caller {
    /// The campaign that they last used along this channel's path; else their latest.
    pub(super) async fn open_campaign(&self, db: &mut Db) -> Result<Option<Campaign>> {
        let campaigns = db.campaigns_of(self.user).await?;
        for scope in self.channel.path() {
            if let Some(seat) = db.seat(self.user, scope).await? {
                return Ok(campaigns
                    .into_iter()
                    .find(|campaign| campaign.id == seat.campaign));
            }
        }
        Ok(campaigns.into_iter().next())
    }

    /// Of the caller's dungeons, the last to be made, recalled or revealed along this channel's path;
    /// else their latest. A campaign that they have opened there since brings its own.
    async fn meant(&self, db: &mut Db) -> Result<Meant> {
        let mut looked_in = Vec::new();
        for scope in self.channel.path() {
            looked_in.push(scope);
            let seat = db.seat(self.user, scope).await?;
            if let Some(visit) = db.latest_mastered(scope, self.user, false).await?
                && let Some(listing) = db.listing(visit.dungeon).await?
                && seat.is_none_or(|seat| {
                    seat.used <= visit.used || seat.campaign == listing.campaign.id
                })
            {
                return Ok(Meant {
                    listing,
                    used: visit.used,
                    looked_in,
                });
            } else if seat.is_some() {
                break;
            }
        }
        if let Some(campaign) = self.open_campaign(db).await?
            && let Some(listing) = db.dungeons_in(campaign.id, 0, 1).await?.pop()
        {
            return Ok(Meant {
                used: listing.used,
                listing,
                looked_in,
            });
        }
        match self.table(db).await? {
            Some(table) if self.mastered(db, table.dungeon).await?.is_none() => refuse(FOR_THE_GM),
            _ => refuse(NONE_OPEN),
        }
    }

    /// What a bare `/recall` opens: a dungeon prepared since that no table has seen, or else the one meant.
    pub(super) async fn latest_prepared(&self, db: &mut Db) -> Result<Listing> {
        let meant = self.meant(db).await?;
        Ok(prepared_since(db, &meant).await?.unwrap_or(meant.listing))
    }

    pub async fn showing(&self) -> Result<Showing> {
        let db = &mut self.store.read().await?;
        let meant = self.meant(db).await?;
        if let Some(open) = prepared_since(db, &meant).await? {
            let table_name = meant.listing.name.clone();
            return Ok(Showing::Changes {
                open,
                table_name,
                own_table: Some(Box::new(meant.listing)),
            });
        }
        for scope in meant.looked_in {
            let Some(table) = db.latest_shown(scope).await? else {
                continue;
            };
            if let Some(other) = db
                .listing(table.dungeon)
                .await?
                .filter(|table| table.id != meant.listing.id)
            {
                let own_table = self.mastered(db, other.id).await?.map(Box::new);
                return Ok(Showing::Changes {
                    open: meant.listing,
                    table_name: other.name,
                    own_table,
                });
            }
            break;
        }
        Ok(Showing::Same(meant.listing))
    }

    /// The dungeon, if the caller is one of its GMs.
    pub(super) async fn mastered(&self, db: &mut Db, id: DungeonId) -> Result<Option<Listing>> {
        let Some(listing) = db.listing(id).await? else {
            return Ok(None);
        };
        Ok(db
            .gms_of(listing.campaign.id)
            .await?
            .contains(&self.user)
            .then_some(listing))
    }

    pub(super) async fn find(&self, db: &mut Db, which: &DungeonQuery) -> Result<Listing> {
        let id = match which {
            DungeonQuery::Usual => return Ok(self.meant(db).await?.listing),
            DungeonQuery::Id(id) => *id,
            DungeonQuery::Typed(typed) => match typed
                .trim()
                .strip_prefix("id:")
                .and_then(|id| id.parse().ok())
            {
                Some(id) => DungeonId(id),
                None => return self.find_by_name(db, typed).await,
            },
        };
        self.mastered(db, id).await?.or_refuse(NOT_YOURS)
    }

    async fn find_by_name(&self, db: &mut Db, typed: &str) -> Result<Listing> {
        let found = db.search(self.user, typed, MOST_MATCHES).await?;
        let mut found = found
            .into_iter()
            .max_set_by_key(|listing| Likeness::of(listing, typed));
        let is_named = found
            .iter()
            .any(|listing| Likeness::of(listing, typed) > Likeness::Partial);
        // A namesake in someone else's campaign must never be opened unasked.
        let is_clear = found.len() == 1
            || is_named
                && found
                    .iter()
                    .all(|listing| listing.campaign.id == found[0].campaign.id);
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
    pub async fn as_gm(&self, which: &DungeonQuery) -> Result<Listing> {
        self.find(&mut self.store.read().await?, which).await
    }

    /// For `/room`, `/map` and their buttons, which players use too.
    pub async fn access(&self, which: &DungeonQuery) -> Result<Access> {
        let db = &mut self.store.read().await?;
        let id = match which {
            DungeonQuery::Id(id) => Some(*id),
            DungeonQuery::Usual => self.table_as_player(db).await?,
            DungeonQuery::Typed(_) => None,
        };
        let Some(id) = id else {
            return self.find(db, which).await.map(Access::Gm);
        };
        if let Some(listing) = self.mastered(db, id).await? {
            return Ok(Access::Gm(listing));
        }
        for scope in self.channel.path() {
            if db
                .visit(scope, id)
                .await?
                .is_some_and(|visit| visit.shown > 0)
            {
                let revealed = db.listing(id).await?.map_or(0, |listing| listing.revealed);
                return Ok(Access::Player { id, revealed });
            }
        }
        refuse(NOT_YOURS)
    }

    /// The table's dungeon, unless the caller has run a game of their own there, or has opened one there since.
    async fn table_as_player(&self, db: &mut Db) -> Result<Option<DungeonId>> {
        let mut own_latest = 0;
        for scope in self.channel.path() {
            if let Some(own) = db.latest_mastered(scope, self.user, false).await? {
                if own.shown > 0 || db.latest_mastered(scope, self.user, true).await?.is_some() {
                    return Ok(None);
                }
                own_latest = own_latest.max(own.used);
            }
            if let Some(table) = db.latest_shown(scope).await? {
                return Ok((table.shown > own_latest).then_some(table.dungeon));
            }
        }
        Ok(None)
    }

    pub async fn search(&self, typed: &str) -> Result<Vec<Listing>> {
        Ok(self
            .store
            .read()
            .await?
            .search(self.user, typed, MOST_MATCHES)
            .await?)
    }
}

async fn prepared_since(db: &mut Db, meant: &Meant) -> Result<Option<Listing>> {
    let latest = db.dungeons_in(meant.listing.campaign.id, 0, 1).await?.pop();
    Ok(latest.filter(|latest| {
        latest.id != meant.listing.id && latest.used > meant.used && latest.revealed == 0
    }))
}
