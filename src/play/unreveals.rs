//! Taking a reveal back.

use super::naming::pick_part;
use super::saved::SavedRoom;
use super::{Caller, DungeonQuery, Refusal, Result, RoomQuery};
use crate::model::dungeon::RoomNumber;
use crate::model::run::{Event, Part, Secret};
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
    /// Returns the events that hide it.
    fn events(&self) -> Vec<Event> {
        match self {
            Self::Everything => vec![Event::AllHidden],
            Self::Room(room) => vec![Event::Hidden {
                room: *room,
                secret: Secret::Room(*room),
            }],
            Self::Part(_, part) => part.hide_events(),
        }
    }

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
        let SavedRoom { saved, number } = self
            .read_own_room(&mut db, &DungeonQuery::Usual, room)
            .await?;
        let part = match part {
            Some(typed) => Some(pick_part(&saved.dungeon, number, typed)?),
            None => None,
        };
        let what = match part {
            None if saved.run.has_seen(number) => HiddenThing::Room(number),
            Some(part) if part.is_shown(&saved.run) => HiddenThing::Part(number, part),
            Some(part) if part.is_passage() => return Err(Refusal::PassageNotRevealed.into()),
            _ => {
                let dungeon = saved.listing.name;
                return Err(Refusal::NotRevealed { dungeon }.into());
            }
        };
        self.hide(db, saved.listing, what).await
    }

    /// Hides all that this channel's run has seen of a dungeon.
    pub async fn unreveal_all(&self, id: DungeonId) -> Result<Hidden> {
        let mut db = self.store.write().await?;
        let listing = self.require_gm(&mut db, id).await?;
        self.hide(db, listing, HiddenThing::Everything).await
    }

    /// Hides something in every channel that plays this run, private ones too, and commits.
    async fn hide(&self, mut db: Db, listing: Listing, what: HiddenThing) -> Result<Hidden> {
        let run = self.run_here(&mut db, listing.id).await?.run;
        self.append_deeds(&mut db, listing.id, run, None, &what.events())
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
