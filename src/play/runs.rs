//! Opening a saved dungeon in a channel, and choosing which of its runs is played there.

use super::{
    Caller, Deferred, DungeonQuery, OwnersRight, PostAs, Refusal, Result, RevealOutcome, Saved,
    Showing,
};
use crate::store::{Db, DungeonId, Listing, RunId, RunListing, VisitKind};

/// The most runs of one dungeon, which is as many as a menu holds.
pub const MAX_RUNS: usize = 25;

/// One run, and the dungeon that it is of.
pub struct FoundRun {
    pub listing: Listing,
    pub run: RunListing,
}

impl Caller {
    /// Opens a dungeon in this channel. With `is_fresh`, the channel and its threads start a new
    /// run, in which nothing is revealed. Posting the players' view makes it the channel's table.
    pub async fn recall(
        &self,
        which: &DungeonQuery,
        is_fresh: bool,
        post: Option<PostAs>,
    ) -> Result<Showing<Deferred<Saved>>> {
        let mut db = self.store.write().await?;
        let listing = match which {
            DungeonQuery::Usual if !is_fresh => self.dungeon_to_recall(&mut db).await?,
            _ => self.find_own_dungeon(&mut db, which).await?,
        };
        let mut new_run = None;
        if is_fresh {
            if db.runs_of(listing.id).await?.len() >= MAX_RUNS {
                return Err(Refusal::TooManyRuns.into());
            }
            new_run = Some(db.start_run(listing.id).await?);
        }
        self.open_here(&mut db, listing.id, new_run).await?;
        let showing = if post == Some(PostAs::PlayersView) {
            let post = self.reveal_progress(&mut db, listing.id, None).await?;
            Showing::Reveal(RevealOutcome::Done(post))
        } else {
            Showing::Own(self.defer_whole(&listing))
        };
        db.commit().await?;
        Ok(showing)
    }

    /// Makes this channel and its threads play another run of a dungeon, and returns the dungeon.
    pub async fn switch_run(&self, id: DungeonId, run: RunId) -> Result<Deferred<Saved>> {
        let mut db = self.store.write().await?;
        let found = self.find_run(&mut db, id, run).await?;
        self.open_here(&mut db, id, Some(run)).await?;
        db.commit().await?;
        Ok(self.defer_whole(&found.listing))
    }

    /// Returns a run that the caller may delete, so that they can be asked whether they are sure.
    pub async fn deletable_run(&self, id: DungeonId, run: RunId) -> Result<FoundRun> {
        let mut db = self.store.read().await?;
        self.find_deletable_run(&mut db, id, run).await
    }

    /// Deletes a run and returns it. A channel that was playing it goes back to the first run.
    pub async fn delete_run(&self, id: DungeonId, run: RunId) -> Result<FoundRun> {
        let mut db = self.store.write().await?;
        let found = self.find_deletable_run(&mut db, id, run).await?;
        db.delete_run(id, run).await?;
        self.open_here(&mut db, id, None).await?;
        db.commit().await?;
        self.store.scrub().await;
        Ok(found)
    }

    /// Returns a run of a dungeon, and refuses a caller who is not the dungeon's GM.
    async fn find_run(&self, db: &mut Db, id: DungeonId, run: RunId) -> Result<FoundRun> {
        let listing = self.require_gm(db, id).await?;
        let runs = db.runs_of(id).await?;
        let run = runs.into_iter().find(|other| other.id == run);
        let run = run.ok_or(Refusal::RunGone)?;
        Ok(FoundRun { listing, run })
    }

    /// Returns a run of a dungeon that the caller owns, unless it is the only one. A dungeon must
    /// always have a run.
    async fn find_deletable_run(&self, db: &mut Db, id: DungeonId, run: RunId) -> Result<FoundRun> {
        let found = self.find_run(db, id, run).await?;
        self.require_owner(&found.listing.campaign, OwnersRight::DeleteRun)?;
        if db.runs_of(id).await?.len() == 1 {
            return Err(Refusal::OnlyRun.into());
        }
        Ok(found)
    }

    /// Makes a dungeon the caller's usual one in this channel. With `new_run`, the channel and its
    /// threads switch to that run.
    async fn open_here(&self, db: &mut Db, id: DungeonId, new_run: Option<RunId>) -> Result<()> {
        let mut run = self.run_here(db, id).await?.run;
        if let Some(new_run) = new_run {
            db.move_visits(self.channel.id(), run, new_run).await?;
            run = new_run;
        }
        self.record_dungeon_use(db, id, run, VisitKind::Opened)
            .await?;
        Ok(db.end_draft(id).await?)
    }
}
