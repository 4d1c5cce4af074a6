//! Playing a delve, which is an adventure that the bot referees.
//!
//! Each press takes the delve from memory or reads it, has the referee play it off the async threads, and saves the result
//! only if the delve's version is still the one that was read. So the one writer is never held while a
//! fight is played, and of two presses on one scene only the first counts.
//!
//! Nobody is the GM of a delve's dungeon until it ends, and it is revealed in no channel. Every other
//! call therefore treats it as somebody else's, and only those here show any of it.

mod opening;

use std::sync::Arc;

pub use self::opening::{DELVE_ROOMS, DelveOpening, NewDelve};
use super::campaigns::own_campaign;
use super::saved::{read_dungeon, read_run_of};
use super::{Caller, PlayError, Refusal, Result, blocking};
use crate::content::Content;
use crate::delve::{Journal, Offer, Present, Referee, Scene, ScenePicture};
use crate::edit;
use crate::model::character::Class;
use crate::model::dungeon::Dungeon;
use crate::model::roll::Die;
use crate::model::rules::Party;
use crate::model::run::{Event, Run};
use crate::store::{ChangedRows, ChannelId, Db, DelveRow, DungeonId, Extent, RunInChannel};

/// This many delves are kept in memory.
const DELVES_KEPT: usize = 24;

/// A rule of delves that stopped what a user asked for.
#[derive(Debug, PartialEq)]
pub enum DelveRefusal {
    /// The delve has been deleted, or is another channel's.
    Gone,
    /// The control is on a scene that has passed.
    ScenePassed,
    NotInParty,
    NotYourTurn,
    PartyFull,
    HasSetOut,
    /// The caller asked for a new delve where they are playing one.
    AlreadyUnderWay,
    LevelTooHigh,
}

impl From<DelveRefusal> for PlayError {
    fn from(why: DelveRefusal) -> Self {
        Refusal::Delve(why).into()
    }
}

/// The delves that were played last, as their latest presses left them, so that the next press need not
/// read one or work it out again. Clones share them.
#[derive(Clone)]
pub(super) struct KeptDelves(Arc<quick_cache::sync::Cache<DungeonId, Arc<KeptDelve>>>);

impl Default for KeptDelves {
    fn default() -> Self {
        Self(Arc::new(quick_cache::sync::Cache::new(DELVES_KEPT)))
    }
}

/// A delve that is under way, as it is at one version. Nothing changes its dungeon or its run without
/// raising that.
struct KeptDelve {
    loaded: LoadedDelve,
    offers: Vec<Offer>,
}

/// A delve's present scene, for its channel.
pub struct DelveScene {
    pub id: DungeonId,
    /// The version that a choice from this scene must name.
    pub version: u32,
    pub scene: Scene,
    /// Whether the story has moved on to a new message.
    pub is_new_page: bool,
    loaded: LoadedDelve,
}

/// A delve with its whole dungeon and its run, secrets and all.
#[derive(Clone)]
struct LoadedDelve {
    content: Arc<Content>,
    row: DelveRow,
    dungeon: Arc<Dungeon>,
    run: Run,
    /// This is `None` until a referee has needed it.
    present: Option<Present>,
}

impl LoadedDelve {
    fn referee<'a>(&'a self, die: impl Die + 'a) -> Referee<'a> {
        let present = self.present.clone();
        let present =
            present.unwrap_or_else(|| Present::of(&self.content, &self.dungeon, &self.run));
        Referee::new(
            &self.content,
            &self.dungeon,
            present,
            self.run.clone(),
            self.row.delve.clone(),
            die,
        )
    }

    /// Returns a referee who is only to be asked questions, and so never rolls.
    fn onlooker(&self) -> Referee<'_> {
        self.referee(|_: u32| 1)
    }

    fn into_scene(self) -> DelveScene {
        let scene = self.onlooker().scene();
        self.showing(scene, true)
    }

    fn showing(self, scene: Scene, is_new_page: bool) -> DelveScene {
        DelveScene {
            id: self.row.dungeon,
            version: self.row.version,
            scene,
            is_new_page,
            loaded: self,
        }
    }

    /// Has the referee make a `change`. Returns the scene that follows, and the events to be logged.
    fn play(&self, die: impl Die, change: impl FnOnce(&mut Referee)) -> (DelveScene, Vec<Event>) {
        let mut referee = self.referee(die);
        change(&mut referee);
        let scene = referee.scene();
        let is_new_page = referee.delve.page_number() != self.row.delve.page_number();
        let played = Self {
            content: Arc::clone(&self.content),
            row: DelveRow {
                delve: referee.delve,
                ..self.row
            },
            dungeon: Arc::clone(&self.dungeon),
            run: referee.run,
            present: Some(referee.now),
        };
        (played.showing(scene, is_new_page), referee.events)
    }
}

impl DelveScene {
    /// Returns what the scene's picture shows. This is slow, so call it off the async threads.
    pub fn picture(&self) -> Option<ScenePicture> {
        self.loaded.onlooker().picture()
    }

    /// Returns all that the party has been told. This is slow, as [`Self::picture`] is.
    pub fn journal(&self) -> Journal {
        self.loaded.onlooker().journal()
    }
}

impl Caller {
    /// Returns the present scene of one of this channel's delves. Anyone here may see it.
    pub async fn delve_scene(&self, id: DungeonId) -> Result<DelveScene> {
        let loaded = self.load_delve(id).await?;
        Ok(blocking(move || loaded.into_scene()).await)
    }

    /// Gives the caller a character of a class in a delve that has not set out.
    pub async fn join_delve(&self, id: DungeonId, class: Class) -> Result<DelveScene> {
        // Several people pick at once, and all must count, so this is read and written in one go.
        let mut db = self.store.write().await?;
        let mut loaded = self.read_delve(&mut db, id).await?;
        if !loaded.row.delve.is_gathering() {
            return Err(DelveRefusal::HasSetOut.into());
        }
        self.take_seat(&mut loaded, Some(class))?;
        db.save_delve(&mut loaded.row).await?;
        db.commit().await?;
        let scene = DelveScene {
            is_new_page: false,
            ..loaded.into_scene()
        };
        self.keep_delve(&scene);
        Ok(scene)
    }

    /// Has a delve's party set out. A caller who has not joined is given a character, and a dungeon is
    /// fitted to a party of more than four.
    pub async fn start_delve(&self, id: DungeonId) -> Result<DelveScene> {
        let mut loaded = self.load_delve(id).await?;
        if !loaded.row.delve.is_gathering() {
            return Err(self.refusal_unless_repeated(DelveRefusal::HasSetOut).await);
        }
        if !loaded.row.delve.has_player(self.user.0) {
            self.take_seat(&mut loaded, None)?;
        }
        let die = self.die();
        let ((scene, events), refitted) = blocking(move || {
            let refitted = fit_to_party(&mut loaded);
            (loaded.play(die, |referee| referee.set_out()), refitted)
        })
        .await;
        self.save_scene(scene, &events, refitted).await
    }

    /// Plays the offer with this `index` in the scene that has this `version`, for one of the party's
    /// players.
    pub async fn choose_in_delve(
        &self,
        id: DungeonId,
        version: u32,
        index: usize,
    ) -> Result<DelveScene> {
        // What is kept may be out of date. If so, saving finds that the version has moved on.
        let kept = match self.kept_delve(id, version) {
            Some(kept) => kept,
            None => {
                let shown = self.delve_scene(id).await?;
                Arc::new(KeptDelve {
                    loaded: shown.loaded,
                    offers: shown.scene.offers,
                })
            }
        };
        let user = self.user.0;
        let row = &kept.loaded.row;
        if !row.delve.has_player(user) {
            return Err(DelveRefusal::NotInParty.into());
        }
        let offer = kept.offers.get(index).filter(|_| row.version == version);
        let Some(offer) = offer.cloned() else {
            return Err(self
                .refusal_unless_repeated(DelveRefusal::ScenePassed)
                .await);
        };
        if offer.player.is_some_and(|player| player != user) {
            return Err(DelveRefusal::NotYourTurn.into());
        }
        let die = self.die();
        let choose = move |referee: &mut Referee| referee.choose(user, &offer.choice);
        let (scene, events) = blocking(move || kept.loaded.play(die, choose)).await;
        self.save_scene(scene, &events, None).await
    }

    /// Gives the caller a character of a class, or of the one that the party needs most.
    fn take_seat(&self, loaded: &mut LoadedDelve, class: Option<Class>) -> Result<()> {
        let level = loaded.dungeon.options.party_level;
        if !loaded
            .row
            .delve
            .join(&self.content, self.user.0, class, level)
        {
            return Err(DelveRefusal::PartyFull.into());
        }
        Ok(())
    }

    /// Returns a refusal for a press that has come too late. The second half of a double click gets the
    /// one for repeats instead, of which the user is not told.
    async fn refusal_unless_repeated(&self, refusal: DelveRefusal) -> PlayError {
        if let Ok(mut db) = self.store.read().await
            && matches!(self.is_repeated_press(&mut db).await, Ok(true))
        {
            return Refusal::RepeatedPress.into();
        }
        refusal.into()
    }

    /// Saves what a press has done, with any rows of the dungeon that it has `refitted`. A delve that
    /// has ended goes into its starter's campaign.
    async fn save_scene(
        &self,
        mut scene: DelveScene,
        events: &[Event],
        refitted: Option<ChangedRows>,
    ) -> Result<DelveScene> {
        let row = &mut scene.loaded.row;
        let mut db = self.store.write().await?;
        self.count_press(&mut db).await?;
        if !db.save_delve(row).await? {
            return Err(DelveRefusal::ScenePassed.into());
        }
        if let Some(rows) = refitted {
            db.save_changes(row.dungeon, rows, 0).await?;
        }
        db.append(row.dungeon, row.run, None, events).await?;
        if row.delve.is_over() {
            let campaign = own_campaign(&mut db, row.starter).await?;
            db.move_dungeon(row.dungeon, campaign.id).await?;
        }
        db.commit().await?;
        scene.version = row.version;
        self.keep_delve(&scene);
        Ok(scene)
    }

    /// Keeps a scene that has been saved in memory, unless it is the last.
    fn keep_delve(&self, shown: &DelveScene) {
        let cache = &self.kept_delves.0;
        if shown.loaded.row.delve.is_over() {
            cache.remove(&shown.id);
            return;
        }
        let kept = KeptDelve {
            loaded: shown.loaded.clone(),
            offers: shown.scene.offers.clone(),
        };
        cache.insert(shown.id, Arc::new(kept));
    }

    /// Returns what is kept in memory of one of this channel's delves, if that is of this `version`.
    fn kept_delve(&self, id: DungeonId, version: u32) -> Option<Arc<KeptDelve>> {
        let kept = self.kept_delves.0.get(&id)?;
        let row = &kept.loaded.row;
        (row.version == version && row.channel == self.channel.id()).then_some(kept)
    }

    /// Reads one of this channel's delves in a transaction of its own.
    async fn load_delve(&self, id: DungeonId) -> Result<LoadedDelve> {
        let mut db = self.store.read().await?;
        self.read_delve(&mut db, id).await
    }

    /// Reads a delve, and refuses one that is not this channel's.
    async fn read_delve(&self, db: &mut Db, id: DungeonId) -> Result<LoadedDelve> {
        let row = db
            .delve(id)
            .await?
            .filter(|row| row.channel == self.channel.id());
        let row = row.ok_or(DelveRefusal::Gone)?;
        if let Some(kept) = self.kept_delve(id, row.version) {
            return Ok(kept.loaded.clone());
        }
        let dungeon = read_dungeon(db, id, Extent::Whole).await?;
        let place = RunInChannel {
            run: row.run,
            channel: ChannelId::EVERY,
        };
        Ok(LoadedDelve {
            content: Arc::clone(&self.content),
            run: read_run_of(db, &dungeon, place).await?,
            row,
            dungeon: Arc::new(dungeon),
            present: None,
        })
    }
}

/// Fits a delve's dungeon to the number of characters who are setting out, and returns the rows that
/// this has changed. It returns `None`, and the dungeon stays as it is, if that fits already or cannot.
fn fit_to_party(loaded: &mut LoadedDelve) -> Option<ChangedRows> {
    let made_for = loaded.dungeon.options.party();
    let party = Party {
        size: loaded.row.delve.party_size(),
        ..made_for
    };
    if party == made_for {
        return None;
    }
    let change = edit::refit(&loaded.content, &loaded.dungeon, party).ok()?;
    let mut fitted = Dungeon::clone(&loaded.dungeon);
    change.edit.apply(&mut fitted).ok()?;
    let rows = ChangedRows::between(&loaded.dungeon, &fitted);
    loaded.dungeon = Arc::new(fitted);
    loaded.present = None;
    Some(rows)
}
