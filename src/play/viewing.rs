//! Looking at a dungeon: a room, the map, the story, the recap, or all of it to export.

use std::sync::Arc;

use super::access::Access;
use super::reveals::require_seen_floor;
use super::saved::{SavedRoom, read_dungeon, read_run_of};
use super::{
    Caller, Deferred, DungeonQuery, Loaded, Refusal, Result, RevealOutcome, RoomQuery, Saved,
    StoryText, blocking,
};
use crate::model::dungeon::RoomNumber;
use crate::output::export::ExportError;
use crate::store::{Db, DungeonId, Extent};
use crate::util::choices::choices;
use crate::view::Recap;

choices! {
    /// What to post for the whole channel.
    PostAs { #[default] PlayersView, WithSpoilers }
}

/// The outcome of a call that can be asked to post its answer.
pub enum Showing<T> {
    /// What the caller may see themselves.
    Own(T),
    /// A GM asked to post the players' view, which is a reveal.
    Reveal(RevealOutcome),
}

/// One room with its surroundings, as its reader may see them.
pub struct RoomCard {
    pub number: RoomNumber,
    pub loaded: Loaded,
}

impl Caller {
    /// Returns a room's card, as GM or as player. A GM who posts the players' view reveals the
    /// room.
    pub async fn room(
        &self,
        which: &DungeonQuery,
        room: &RoomQuery,
        post: Option<PostAs>,
    ) -> Result<Showing<Deferred<RoomCard>>> {
        let mut db = self.begin_showing(post).await?;
        let access = self.find_access(&mut db, which).await?;
        let number = self.pick_room(&mut db, &access, room).await?;
        let is_reveal = post == Some(PostAs::PlayersView) && matches!(access, Access::Gm(_));
        if !is_reveal {
            self.keep_if_posted(db, &access, post.is_some()).await?;
            return Ok(Showing::Own(self.defer_card(access.id(), number)));
        }
        let outcome = if matches!(which, DungeonQuery::Usual) {
            self.reveal_or_ask(&mut db, room, None).await?
        } else {
            RevealOutcome::Done(self.reveal_in(&mut db, access.id(), room, None).await?)
        };
        db.commit().await?;
        Ok(Showing::Reveal(outcome))
    }

    /// Returns the dungeon from which to draw a map, once it has checked that the caller may see
    /// `floor`. A GM who posts the players' view makes the dungeon this channel's table.
    pub async fn map(
        &self,
        which: &DungeonQuery,
        floor: Option<u8>,
        post: Option<PostAs>,
    ) -> Result<Showing<Deferred<Loaded>>> {
        let mut db = self.begin_showing(post).await?;
        let access = self.find_access(&mut db, which).await?;
        let id = access.id();
        if post == Some(PostAs::PlayersView) && matches!(access, Access::Gm(_)) {
            if matches!(which, DungeonQuery::Usual) {
                self.require_no_other_table(&mut db, id).await?;
            }
            let post = self.reveal_progress(&mut db, id, floor).await?;
            db.commit().await?;
            return Ok(Showing::Reveal(RevealOutcome::Done(post)));
        }
        if let Some(floor) = floor {
            self.require_visible_floor(&mut db, &access, floor).await?;
        }
        self.keep_if_posted(db, &access, post.is_some()).await?;
        let caller = self.clone();
        let read = async move { caller.load(id, None).await };
        Ok(Showing::Own(Deferred::new(id, access.rooms(), read)))
    }

    /// Returns the whole of one of the caller's dungeons, for its overview or its story.
    pub async fn whole_dungeon(&self, which: &DungeonQuery) -> Result<Deferred<Saved>> {
        let listing = self.listing(which).await?;
        Ok(self.defer_whole(&listing))
    }

    /// Returns the whole of one of the caller's dungeons, to be exported. A dungeon that has been
    /// exported is in use, so "Try another" will not replace it.
    pub async fn export(&self, which: &DungeonQuery) -> Result<Deferred<Saved>> {
        let listing = self.listing(which).await?;
        // Nothing is written unless it must be, so that a GM can take a backup from a full disk.
        if listing.draft.draft_of.is_some() || self.press.is_some() {
            let mut db = self.store.write().await?;
            self.count_press(&mut db).await?;
            db.end_draft(listing.id).await?;
            db.commit().await?;
        }
        Ok(self.defer_whole(&listing))
    }

    /// Returns a room of one of the caller's dungeons at once, for an answer that needs no picture.
    pub async fn own_room(&self, which: &DungeonQuery, room: &RoomQuery) -> Result<SavedRoom> {
        let mut db = self.store.read().await?;
        self.read_own_room(&mut db, which, room).await
    }

    /// Returns the texts with which the story's form opens.
    pub async fn story_text(&self, id: DungeonId) -> Result<StoryText> {
        let mut db = self.store.read().await?;
        self.require_gm(&mut db, id).await?;
        let dungeon = read_dungeon(&mut db, id, Extent::Head).await?;
        Ok(StoryText::of(&dungeon))
    }

    /// Returns the story so far. A GM's has their secrets in it, unless it `is_for_players`.
    pub async fn recap(
        &self,
        which: &DungeonQuery,
        is_for_players: bool,
    ) -> Result<Deferred<Recap>> {
        let mut db = self.store.read().await?;
        let access = self.find_access(&mut db, which).await?;
        let id = access.id();
        self.keep_if_posted(db, &access, is_for_players).await?;
        let caller = self.clone();
        let read = async move { caller.load_recap(id, is_for_players).await };
        Ok(Deferred::new(id, access.rooms(), read))
    }

    /// Reads a dungeon and this channel's run in a transaction of its own, and sums the run up.
    async fn load_recap(&self, id: DungeonId, is_for_players: bool) -> Result<Recap> {
        let mut db = self.store.read().await?;
        let access = self.find_access(&mut db, &DungeonQuery::Id(id)).await?;
        let place = self.run_here(&mut db, id).await?;
        let dungeon = read_dungeon(&mut db, id, Extent::Whole).await?;
        let run = read_run_of(&mut db, &dungeon, place).await?;
        drop(db);

        let has_secrets = matches!(access, Access::Gm(_)) && !is_for_players;
        let content = Arc::clone(&self.content);
        Ok(blocking(move || Recap::new(&content, &dungeon, &run, has_secrets)).await)
    }

    /// Returns the card of a room that the caller may see, to be read later.
    pub(super) fn defer_card(&self, id: DungeonId, number: RoomNumber) -> Deferred<RoomCard> {
        let caller = self.clone();
        Deferred::new(id, 1, async move {
            let loaded = caller.load(id, Some(number)).await?;
            Ok(RoomCard { number, loaded })
        })
    }

    /// Begins the transaction of a call that only reads, unless it posts the players' view.
    async fn begin_showing(&self, post: Option<PostAs>) -> Result<Db> {
        if post == Some(PostAs::PlayersView) {
            Ok(self.store.write().await?)
        } else {
            Ok(self.store.read().await?)
        }
    }

    /// Refuses if `id` is the caller's open dungeon and this channel has been playing another. The
    /// GM named no dungeon, and may well have meant that other one.
    async fn require_no_other_table(&self, db: &mut Db, id: DungeonId) -> Result<()> {
        let target = self.reveal_target(db).await?;
        if target.table.is_some() && target.open.id == id {
            let open = target.open.name;
            return Err(Refusal::TablePlaysAnother { open }.into());
        }
        Ok(())
    }

    /// Refuses a floor that the dungeon lacks, or of which a player has seen nothing.
    async fn require_visible_floor(&self, db: &mut Db, access: &Access, floor: u8) -> Result<()> {
        match access {
            Access::Gm(listing) if (1..=listing.floors).contains(&floor) => Ok(()),
            Access::Gm(listing) => Err(ExportError::NoSuchFloor(listing.floors.into()).into()),
            Access::Player { id, .. } => {
                let players = self.run_here(db, *id).await?;
                let seen = db.seen_rooms(players).await?;
                require_seen_floor(db, *id, floor, &seen).await
            }
        }
    }
}
