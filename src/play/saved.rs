//! Reading and changing a saved dungeon, as far as the caller's right to it goes.

use super::access::NOT_YOURS;
use super::{Access, Caller, OrRefuse, PlayError, Result, Which, blocking};
use crate::dungeon::view::View;
use crate::dungeon::{Dungeon, RoomNumber};
use crate::store::{Body, Db, DungeonId, Listing};

/// A dungeon in the hands of one of its GMs.
pub struct Saved {
    pub listing: Listing,
    pub dungeon: Dungeon,
    /// The rooms whose latest restock can be undone.
    pub undoable: Vec<RoomNumber>,
}

/// A player never holds the dungeon, only the view.
pub enum Loaded {
    Gm(Box<Saved>),
    Player(View),
}

impl Caller {
    pub async fn load(&self, access: Access) -> Result<Loaded> {
        match access {
            Access::Gm(listing) => Ok(Loaded::Gm(Box::new(self.load_as_gm(listing).await?))),
            Access::Player { id, .. } => {
                let body = body(&mut self.store.read().await?, id).await?;
                blocking(move || Ok(Loaded::Player(View::for_players(&body.unpack()?)))).await
            }
        }
    }

    pub async fn load_as_gm(&self, listing: Listing) -> Result<Saved> {
        let mut db = self.store.read().await?;
        let (body, undoable) = (body(&mut db, listing.id).await?, db.undoable(listing.id).await?);
        drop(db);
        Ok(Saved { listing, dungeon: blocking(move || body.unpack()).await?, undoable })
    }

    /// [`Self::as_gm`], then [`Self::load_as_gm`].
    pub async fn open_as_gm(&self, which: &Which) -> Result<Saved> {
        self.load_as_gm(self.as_gm(which).await?).await
    }

    /// Reads, changes and rewrites a dungeon inside the caller's transaction, so that two GMs at
    /// once each build on the other's work. The right to it is checked in the same transaction.
    pub(super) async fn change<T: Send + 'static>(
        &self,
        db: &mut Db,
        which: &Which,
        edit: impl FnOnce(&mut Dungeon) -> Result<T> + Send + 'static,
    ) -> Result<(Saved, T)> {
        let id = self.find(db, which).await?.id;
        let before = body(db, id).await?;
        let (dungeon, after, outcome) = blocking(move || {
            let mut dungeon: Dungeon = before.unpack()?;
            let outcome = edit(&mut dungeon)?;
            let after = Body::pack(&dungeon);
            Ok::<_, PlayError>((dungeon, after, outcome))
        })
        .await?;
        db.save_dungeon(id, &dungeon, after).await?;
        let (listing, undoable) = (self.find(db, &Which::Id(id)).await?, db.undoable(id).await?);
        Ok((Saved { listing, dungeon, undoable }, outcome))
    }

    /// [`Self::change`] in a transaction of its own.
    pub(super) async fn commit_change<T: Send + 'static>(
        &self,
        which: &Which,
        edit: impl FnOnce(&mut Dungeon) -> Result<T> + Send + 'static,
    ) -> Result<(Saved, T)> {
        let mut db = self.store.write().await?;
        let changed = self.change(&mut db, which, edit).await?;
        db.commit().await?;
        Ok(changed)
    }
}

async fn body(db: &mut Db, id: DungeonId) -> Result<Body> {
    db.body(id).await?.or_refuse(NOT_YOURS)
}
