//! Taking a reveal back.

use super::naming::pick_part;
use super::{Caller, DungeonQuery, Refusal, Result, RoomQuery};
use crate::model::dungeon::RoomNumber;
use crate::model::run::{Event, Part};
use crate::store::{Db, DungeonId, Listing, Post, PostSubject};

/// A reveal that has been taken back.
pub struct Hidden {
    pub listing: Listing,
    pub what: HiddenThing,
    /// The posts that showed it, which are now to be deleted.
    pub posts: Vec<Post>,
}

/// What has been hidden again.
pub enum HiddenThing {
    Everything,
    Room(RoomNumber),
    Part(RoomNumber, Part),
}

impl HiddenThing {
    /// Returns the subject under which its posts were recorded.
    fn subject(&self) -> PostSubject {
        match self {
            Self::Everything => PostSubject::Everything,
            Self::Room(room) => PostSubject::Room(*room),
            Self::Part(room, part) => PostSubject::Part(*room, part.token.clone()),
        }
    }
}

impl Caller {
    /// Hides a revealed room of the caller's usual dungeon again, or a revealed part of that room.
    pub async fn unreveal(&self, room: &RoomQuery, part: Option<&str>) -> Result<Hidden> {
        let mut db = self.store.write().await?;
        let found = self
            .read_own_room(&mut db, &DungeonQuery::Usual, room)
            .await?;
        let saved = &found.saved;
        let number = found.number;
        let part = match part {
            Some(typed) => Some(pick_part(&saved.dungeon, number, typed)?),
            None => None,
        };
        let what = match part {
            None if saved.run.has_seen(number) => HiddenThing::Room(number),
            Some(part) if part.is_shown(&saved.run) => HiddenThing::Part(number, part),
            Some(part) if part.is_passage() => return Err(Refusal::PassageNotRevealed.into()),
            _ => {
                let dungeon = saved.listing.name.clone();
                return Err(Refusal::NotRevealed { dungeon }.into());
            }
        };
        let events = match &what {
            HiddenThing::Part(_, part) => part.hide_events(),
            _ => saved.run.events_to_hide(&saved.dungeon, found.room()),
        };
        self.hide(db, found.saved.listing, what, &events).await
    }

    /// Hides all that this channel's run has seen of a dungeon.
    pub async fn unreveal_all(&self, id: DungeonId) -> Result<Hidden> {
        let mut db = self.store.write().await?;
        let listing = self.require_gm(&mut db, id).await?;
        self.hide(db, listing, HiddenThing::Everything, &[Event::AllHidden])
            .await
    }

    /// Logs the `events` that hide something, and commits. They hold in every channel that plays this
    /// run, private ones too.
    async fn hide(
        &self,
        mut db: Db,
        listing: Listing,
        what: HiddenThing,
        events: &[Event],
    ) -> Result<Hidden> {
        let run = self.run_here(&mut db, listing.id).await?.run;
        self.append_deeds(&mut db, listing.id, run, None, events)
            .await?;
        let posts = db.take_posts(run, &what.subject()).await?;
        db.commit().await?;
        Ok(Hidden {
            listing,
            what,
            posts,
        })
    }
}
