//! Opening a saved dungeon in a channel, with the run that it was playing, a fresh one or another.

use super::channel::Use;
use super::{Caller, DungeonQuery, OrRefuse, Result, refuse};
use crate::store::{Db, DungeonId, Listing, RunId, RunListing};

/// A menu holds no more.
const MAX_RUNS: usize = 25;

impl Caller {
    /// With `fresh`, this channel and its threads start again with nothing revealed.
    pub async fn recall(&self, which: &DungeonQuery, fresh: bool) -> Result<Listing> {
        let mut db = self.store.write().await?;
        let listing = match which {
            DungeonQuery::Usual if !fresh => self.latest_prepared(&mut db).await?,
            _ => self.find(&mut db, which).await?,
        };
        let mut run = None;
        if fresh {
            if db.runs_of(listing.id).await?.len() >= MAX_RUNS {
                return refuse(format!(
                    "A dungeon can have {MAX_RUNS} runs. /recall lists them, to delete one."
                ));
            }
            run = Some(db.start_run(listing.id).await?);
        }
        self.open_here(&mut db, listing.id, run).await?;
        db.commit().await?;
        Ok(listing)
    }

    pub async fn switch_run(&self, id: DungeonId, run: RunId) -> Result<Listing> {
        let mut db = self.store.write().await?;
        let (listing, _) = self.find_run(&mut db, id, run).await?;
        self.open_here(&mut db, id, Some(run)).await?;
        db.commit().await?;
        Ok(listing)
    }

    /// The run, if the caller may delete it.
    pub async fn deletable_run(&self, id: DungeonId, run: RunId) -> Result<(Listing, RunListing)> {
        self.find_spare_run(&mut self.store.read().await?, id, run)
            .await
    }

    pub async fn delete_run(&self, id: DungeonId, run: RunId) -> Result<(Listing, RunListing)> {
        let mut db = self.store.write().await?;
        let found = self.find_spare_run(&mut db, id, run).await?;
        db.delete_run(id, run).await?;
        self.open_here(&mut db, id, None).await?;
        db.commit().await?;
        self.store.scrub().await;
        Ok(found)
    }

    async fn find_run(
        &self,
        db: &mut Db,
        id: DungeonId,
        run: RunId,
    ) -> Result<(Listing, RunListing)> {
        let listing = self.find(db, &DungeonQuery::Id(id)).await?;
        let found = db
            .runs_of(id)
            .await?
            .into_iter()
            .find(|other| other.id == run);
        Ok((listing, found.or_refuse("That run has been deleted.")?))
    }

    async fn find_spare_run(
        &self,
        db: &mut Db,
        id: DungeonId,
        run: RunId,
    ) -> Result<(Listing, RunListing)> {
        let found = self.find_run(db, id, run).await?;
        if db.runs_of(id).await?.len() == 1 {
            return refuse("That is this dungeon's only run. /unreveal room:all clears it.");
        }
        Ok(found)
    }

    async fn open_here(&self, db: &mut Db, id: DungeonId, run: Option<RunId>) -> Result<()> {
        let playing = self.run_in_channel(db, id).await?.run;
        if let Some(run) = run {
            db.move_visits(self.channel.id(), playing, run).await?;
        }
        self.record_use(db, id, run.unwrap_or(playing), Use::Opened)
            .await?;
        Ok(db.end_draft(id).await?)
    }
}
