//! Recording what the party has done and how long it took, and telling it back.

use super::saved::read;
use super::{Access, Caller, DungeonQuery, OrRefuse, Result, RoomQuery, Saved, blocking, refuse};
use crate::model::dungeon::{Id, RoomNumber};
use crate::model::run::{self, Event, Mark, Pause};
use crate::model::time::Minutes;
use crate::store::{DungeonId, Extent, Listing};
use crate::view::Recap;

impl Caller {
    pub async fn mark(
        &self,
        which: &DungeonQuery,
        room: &RoomQuery,
        mark: Mark,
    ) -> Result<(Listing, RoomNumber)> {
        let (saved, number, _) = self.open_part(which, room, None).await?;
        let events = mark.events(
            &saved.dungeon,
            saved
                .dungeon
                .room(number)
                .or_refuse("This dungeon has no such room.")?,
        );
        self.record(saved.listing.id, &events).await?;
        Ok((saved.listing, number))
    }

    /// Marks the door or trap that has this id among a room's, or takes that back.
    pub async fn tally(
        &self,
        id: DungeonId,
        room: RoomNumber,
        thing: Id,
        is_spent: bool,
    ) -> Result<Listing> {
        let (saved, ..) = self
            .open_part(&DungeonQuery::Id(id), &room.into(), None)
            .await?;
        let mut tallies = saved
            .dungeon
            .room(room)
            .into_iter()
            .flat_map(|room| run::tallies(&saved.dungeon, room));
        let ids = tallies
            .find(|tally| tally.ids.contains(&thing))
            .or_refuse("That is no longer in the room.")?
            .ids;
        self.record(
            id,
            &Vec::from_iter(
                ids.into_iter()
                    .map(|id| Event::Marked { room, id, is_spent }),
            ),
        )
        .await?;
        Ok(saved.listing)
    }

    /// Gives the run as it was. A menu says what time it showed, `seen_at`, so that picking twice waits once.
    pub async fn wait(
        &self,
        which: &DungeonQuery,
        pause: Pause,
        seen_at: Option<Minutes>,
    ) -> Result<Saved> {
        let id = self.as_gm(which).await?.id;
        let _turn = self.store.turns.take(id).await;
        let saved = self.open_as_gm(&DungeonQuery::Id(id), Extent::Head).await?;
        if seen_at.is_some_and(|minutes| minutes != saved.run.minutes) {
            return refuse(
                "Time has passed since that card was drawn, so no more was added. Use /wait, or open the room again.",
            );
        }
        self.record(
            id,
            &[Event::Waited {
                minutes: pause.minutes(),
            }],
        )
        .await?;
        Ok(saved)
    }

    /// It is true of the whole run, wherever the GM says it.
    async fn record(&self, id: DungeonId, events: &[Event]) -> Result<()> {
        let mut db = self.store.write().await?;
        self.find(&mut db, &DungeonQuery::Id(id)).await?;
        let run = self.run_in_channel(&mut db, id).await?.run;
        self.append_deeds(&mut db, id, run, None, events).await?;
        db.end_draft(id).await?;
        Ok(db.commit().await?)
    }

    /// A GM's is the players' too, if it is `for_players`.
    pub async fn recap(&self, access: &Access, for_players: bool) -> Result<Recap> {
        let mut db = self.store.read().await?;
        let run_in_channel = self.run_in_channel(&mut db, access.id()).await?;
        let (dungeon, run) = read(&mut db, access.id(), run_in_channel, Extent::Whole).await?;
        drop(db);
        let (content, is_gm) = (
            self.content.clone(),
            matches!(access, Access::Gm(_)) && !for_players,
        );
        Ok(blocking(move || Recap::new(&content, &dungeon, &run, is_gm)).await)
    }
}
