//! Reading a saved dungeon, as far as the caller's right to it goes.

use super::access::NOT_YOURS;
use super::{Access, Caller, DungeonQuery, OrRefuse, Result, blocking};
use crate::model::dungeon::{Dungeon, RoomNumber};
use crate::model::run::Run;
use crate::store::{Db, DungeonId, EditId, Extent, Listing, RunId, RunInChannel, RunListing};
use crate::view::{View, ViewMode};

/// As much of a dungeon as was asked for, in the hands of one of its GMs.
pub struct Saved {
    pub listing: Listing,
    pub dungeon: Dungeon,
    /// This channel's, in those rooms.
    pub run: Run,
    pub run_id: RunId,
    /// With the whole dungeon come all its runs.
    pub runs: Vec<RunListing>,
    /// With one room's surroundings comes its latest edit, if that can be undone.
    pub undoable: Option<EditId>,
}

/// A player never holds the dungeon, only the view.
pub enum Loaded {
    Gm(Box<Saved>),
    Player(View),
}

impl Caller {
    /// A player's view is of one room's surroundings, or else of all that they have seen.
    pub async fn load(&self, access: Access, room: Option<RoomNumber>) -> Result<Loaded> {
        match access {
            Access::Gm(listing) => {
                let saved = self
                    .load_as_gm(listing, room.map_or(Extent::Whole, Extent::around))
                    .await?;
                Ok(Loaded::Gm(Box::new(saved)))
            }
            Access::Player { id, .. } => Ok(Loaded::Player(self.players_view(id, room).await?)),
        }
    }

    pub async fn players_view(&self, id: DungeonId, room: Option<RoomNumber>) -> Result<View> {
        let mut db = self.store.read().await?;
        let run_in_channel = self.run_in_channel(&mut db, id).await?;
        let extent = match room {
            Some(room) => Extent::around(room),
            None => Extent::Around(db.seen_rooms(run_in_channel).await?),
        };
        let (dungeon, run) = read(&mut db, id, run_in_channel, extent).await?;
        drop(db);
        let content = self.content.clone();
        Ok(blocking(move || View::new(&content, &dungeon, ViewMode::Players(&run))).await)
    }

    pub async fn load_as_gm(&self, listing: Listing, extent: Extent) -> Result<Saved> {
        let (db, id) = (&mut self.store.read().await?, listing.id);
        let (mut runs, mut undoable) = (Vec::new(), None);
        match &extent {
            Extent::Whole => runs = db.runs_of(id).await?,
            Extent::Around(rooms) => {
                for &room in rooms {
                    undoable = db.edits_of(id, room).await?.first().map(|&(edit, _)| edit);
                }
            }
            Extent::Head | Extent::Room(_) => {}
        }
        let run_in_channel = self.run_in_channel(db, id).await?;
        let (dungeon, run) = read(db, id, run_in_channel, extent).await?;
        Ok(Saved {
            listing,
            dungeon,
            run,
            run_id: run_in_channel.run,
            runs,
            undoable,
        })
    }

    /// [`Self::as_gm`], then [`Self::load_as_gm`].
    pub async fn open_as_gm(&self, which: &DungeonQuery, extent: Extent) -> Result<Saved> {
        self.load_as_gm(self.as_gm(which).await?, extent).await
    }
}

pub(super) async fn read(
    db: &mut Db,
    id: DungeonId,
    run_in_channel: RunInChannel,
    extent: Extent,
) -> Result<(Dungeon, Run)> {
    let dungeon = db.excerpt(id, extent).await?.or_refuse(NOT_YOURS)?;
    let rooms: Vec<RoomNumber> = dungeon.rooms().map(|room| room.number).collect();
    Ok((dungeon, db.run_in(run_in_channel, rooms.into_iter()).await?))
}
