//! Asking for a delve, and for the one that follows it.
//!
//! As for any dungeon, there are three steps and no transaction is open during the second:
//! [`Caller::open_delve`], [`NewDelve::generate`] and [`Caller::save_new_delve`].

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{DelveRefusal, DelveScene, LoadedDelve};
use crate::content::Content;
use crate::delve::{Delve, LEVELS, SMALLEST_PARTY};
use crate::generate::sequel::{self, Prequel};
use crate::generate::{self, DungeonRequest, Recipe, within};
use crate::model::dungeon::Dungeon;
use crate::model::run::Run;
use crate::play::library::recent_options;
use crate::play::sequels::wishful_requests;
use crate::play::{Caller, MAX_DUNGEONS, Refusal, Result};
use crate::store::{Db, DelveRow, Draft, DungeonId, DungeonRows};

/// How many rooms a delve may have. The menu of rooms to go back to must hold them all.
pub const DELVE_ROOMS: RangeInclusive<u16> = 4..=20;
const USUAL_ROOMS: u16 = 8;
const USUAL_LEVEL: u8 = 2;

/// What comes of asking for a delve.
pub enum DelveOpening {
    /// The caller has one in this channel already.
    UnderWay(Box<DelveScene>),
    New(Box<NewDelve>),
}

/// A request for a delve that has been checked, and can be generated.
pub struct NewDelve {
    content: Arc<Content>,
    recipe: Recipe,
    /// Its party so far, which is empty unless it is a sequel.
    delve: Delve,
    prequel: Option<Prequel>,
    /// The finished delve that it follows.
    follows: Option<DelveRow>,
}

/// A delve that has been generated, packed and ready to be saved.
pub struct UnsavedDelve {
    new: NewDelve,
    dungeon: Dungeon,
    rows: DungeonRows,
}

impl NewDelve {
    pub fn rooms(&self) -> u16 {
        self.recipe.options.rooms
    }

    /// Generates the dungeon. This is slow, so call it off the async threads.
    pub fn generate(self) -> UnsavedDelve {
        let mut dungeon = generate::generate(&self.content, &self.recipe);
        if let Some(prequel) = &self.prequel {
            sequel::continue_story(&self.content, &mut dungeon, prequel);
        }
        UnsavedDelve {
            rows: DungeonRows::of(&dungeon),
            dungeon,
            new: self,
        }
    }
}

impl Caller {
    /// Checks a request for a delve. With no `request`, it brings back the caller's delve in this
    /// channel if they have one, and otherwise asks for the usual kind.
    pub async fn open_delve(&self, request: Option<DungeonRequest>) -> Result<DelveOpening> {
        let mut db = self.store.read().await?;
        if let Some(own) = self.own_delve(&mut db).await? {
            if request.is_none() {
                drop(db);
                return Ok(DelveOpening::UnderWay(Box::new(
                    self.delve_scene(own.dungeon).await?,
                )));
            }
            self.require_replaceable(&own)?;
        }
        let request = self.as_delve(&mut db, request.unwrap_or_default()).await?;
        drop(db);
        Ok(DelveOpening::New(Box::new(NewDelve {
            content: Arc::clone(&self.content),
            recipe: request.resolve(&self.content)?,
            delve: Delve::default(),
            prequel: None,
            follows: None,
        })))
    }

    /// Checks a request for the sequel of a delve that has ended, from one of its players. `version` is
    /// that of its last scene, so that it gets one sequel however many ask.
    pub async fn next_delve(&self, id: DungeonId, version: u32) -> Result<NewDelve> {
        let LoadedDelve {
            row, dungeon, run, ..
        } = self.load_delve(id).await?;
        if !row.delve.has_player(self.user.0) {
            return Err(DelveRefusal::NotInParty.into());
        }
        if !row.delve.is_over() || row.version != version {
            return Err(self
                .refusal_unless_repeated(DelveRefusal::ScenePassed)
                .await);
        }
        let before = &dungeon.options;
        let level = row.delve.next_level(before.party_level);
        let request = DungeonRequest {
            rooms: Some(before.rooms.into()),
            difficulty: Some(before.difficulty),
            party_level: Some(level.into()),
            ..DungeonRequest::default()
        };
        let mut db = self.store.read().await?;
        let mut request = self.as_delve(&mut db, request).await?;
        drop(db);
        request.had.insert(0, before.clone());

        let prequel = Prequel::of(&self.content, &dungeon, &run);
        let mut wishful = prequel
            .iter()
            .flat_map(|prequel| wishful_requests(&request, prequel));
        let recipe = match wishful.find_map(|wishful| wishful.resolve(&self.content).ok()) {
            Some(recipe) => recipe,
            None => request.resolve(&self.content)?,
        };
        Ok(NewDelve {
            content: Arc::clone(&self.content),
            recipe,
            delve: row.delve.sequel(&self.content, level),
            prequel,
            follows: Some(row),
        })
    }

    /// Saves a generated delve in this channel, in place of any that the caller has yet to set out on,
    /// and returns its job.
    pub async fn save_new_delve(&self, unsaved: UnsavedDelve) -> Result<DelveScene> {
        let UnsavedDelve { new, dungeon, rows } = unsaved;
        let mut db = self.store.write().await?;
        self.count_press(&mut db).await?;
        if let Some(mut earlier) = new.follows
            && !db.save_delve(&mut earlier).await?
        {
            return Err(DelveRefusal::ScenePassed.into());
        }
        if let Some(own) = self.own_delve(&mut db).await? {
            self.require_replaceable(&own)?;
            db.delete_dungeon(own.dungeon).await?;
        }
        if db.count_dungeons_owned_by(self.user).await? >= MAX_DUNGEONS {
            return Err(Refusal::TooManyDungeons.into());
        }

        let campaign = db.sealed_campaign(self.user).await?;
        let id = db
            .insert_dungeon(campaign, &dungeon, rows, Draft::default())
            .await?;
        let row = DelveRow {
            dungeon: id,
            run: db.start_run(id).await?,
            channel: self.channel.id(),
            starter: self.user,
            version: 0,
            delve: new.delve,
        };
        db.insert_delve(&row).await?;
        db.commit().await?;
        let loaded = LoadedDelve {
            content: new.content,
            row,
            dungeon: Arc::new(dungeon),
            run: Run::default(),
            present: None,
        };
        let job = loaded.into_scene();
        self.keep_delve(&job);
        Ok(job)
    }

    /// Returns the latest delve in this channel that the caller plays in, or has asked for and not yet
    /// seen set out.
    async fn own_delve(&self, db: &mut Db) -> Result<Option<DelveRow>> {
        let mut rows = db.delves_under_way(self.channel.id()).await?.into_iter();
        Ok(rows.find(|row| {
            row.delve.has_player(self.user.0)
                || (row.starter == self.user && row.delve.is_gathering())
        }))
    }

    /// Refuses to put a new delve in place of the caller's `own`, unless they asked for that one, it has
    /// not set out, and it has no veterans to be lost.
    fn require_replaceable(&self, own: &DelveRow) -> Result<()> {
        if own.starter != self.user || !own.delve.is_gathering() || own.delve.is_sequel() {
            return Err(DelveRefusal::AlreadyUnderWay.into());
        }
        Ok(())
    }

    /// Returns a request as a delve needs it: on one floor, for four, with nothing in it that takes a
    /// GM, and unlike what the caller has had lately.
    async fn as_delve(&self, db: &mut Db, request: DungeonRequest) -> Result<DungeonRequest> {
        if request
            .party_level
            .is_some_and(|level| level > i64::from(*LEVELS.end()))
        {
            return Err(DelveRefusal::LevelTooHigh.into());
        }
        let level = within("party-level", request.party_level, LEVELS)?;
        let rooms = within("rooms", request.rooms, DELVE_ROOMS)?;
        let mut had = Vec::new();
        if request.seed.is_none()
            && let Some(campaign) = self.open_campaign(db).await?
        {
            had = recent_options(db, campaign.id).await?;
        }
        Ok(DungeonRequest {
            rooms: Some(rooms.unwrap_or(USUAL_ROOMS).into()),
            floors: None,
            party_level: Some(level.unwrap_or(USUAL_LEVEL).into()),
            party_size: Some(SMALLEST_PARTY.into()),
            data_only: true,
            had,
            ..request
        })
    }
}
