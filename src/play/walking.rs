//! Leading the party through a dungeon from the GM's card: the job, the entrance, and each next room.

use super::saved::{read_dungeon, read_run_of};
use super::{Caller, Deferred, DungeonQuery, Refusal, Result, RevealPost, RoomCard};
use crate::model::dungeon::{Dungeon, MINUTES_PER_ROOM, RoomNumber};
use crate::model::run::{self, Run};
use crate::store::{Db, DungeonId, Extent, RunInChannel};

/// A reveal that a GM made from a card, and the card that they need next.
pub struct RevealWithCard {
    pub reveal: RevealPost,
    pub card: Deferred<RoomCard>,
}

/// What the party is hired to do, which is all of the story that players may read.
pub struct JobOffer {
    pub dungeon_name: String,
    pub words: String,
}

/// The beginning of an adventure.
pub struct Started {
    /// This is `None` if the dungeon has no job.
    pub job: Option<JobOffer>,
    pub entrance: RevealWithCard,
}

impl Caller {
    /// Reveals the entrance of one of the caller's dungeons, and returns the job to post before it.
    pub async fn start(&self, id: DungeonId) -> Result<Started> {
        let mut db = self.store.write().await?;
        self.count_press(&mut db).await?;
        self.require_gm(&mut db, id).await?;
        let job = read_job(&mut db, id).await?;
        let room = db.entrance_room(id).await?.unwrap_or(1);
        let reveal = self.reveal_room(&mut db, id, room).await?;
        db.commit().await?;
        let card = self.defer_card(id, room);
        let entrance = RevealWithCard { reveal, card };
        Ok(Started { job, entrance })
    }

    /// Reveals a room or a part of it as [`Self::reveal`] does, and also returns the room's card.
    pub async fn reveal_from_card(
        &self,
        id: DungeonId,
        room: RoomNumber,
        part: Option<&str>,
    ) -> Result<RevealWithCard> {
        let reveal = self.reveal(id, &room.into(), part).await?;
        let card = self.defer_card(id, room);
        Ok(RevealWithCard { reveal, card })
    }

    /// Takes the party from one room into the next, and reveals that. It is refused unless the way
    /// is open and the party is at one end of it, so that an old card cannot give a room away.
    pub async fn walk_on(
        &self,
        id: DungeonId,
        from: RoomNumber,
        to: RoomNumber,
    ) -> Result<RevealWithCard> {
        let mut db = self.store.write().await?;
        self.count_press(&mut db).await?;
        let found = self
            .read_own_room(&mut db, &DungeonQuery::Id(id), &from.into())
            .await?;
        let saved = found.saved;
        // The party is already in the next room if this is pressed again after a post was lost.
        let is_party_here = saved.run.party == Some(from) || saved.run.party == Some(to);
        if !is_party_here || !run::open_ways(&saved.dungeon, &saved.run, from).contains(&to) {
            return Err(Refusal::CannotWalkOn { from, to }.into());
        }
        let reveal = self.reveal_room(&mut db, id, to).await?;
        db.commit().await?;
        let card = self.defer_card(id, to);
        Ok(RevealWithCard { reveal, card })
    }
}

/// Reads a dungeon's job, or returns `None` if it has none. It checks no right.
async fn read_job(db: &mut Db, id: DungeonId) -> Result<Option<JobOffer>> {
    let dungeon = read_dungeon(db, id, Extent::Head).await?;
    if dungeon.hook.is_empty() {
        return Ok(None);
    }
    Ok(Some(JobOffer {
        dungeon_name: dungeon.name.to_string(),
        words: dungeon.hook.to_string(),
    }))
}

/// Reads as much of a dungeon and a run as it takes to move the party to a room. The dungeon is as
/// it was made. It checks no right.
pub(super) async fn read_for_walk(
    db: &mut Db,
    id: DungeonId,
    place: RunInChannel,
    to: RoomNumber,
) -> Result<(Dungeon, Run)> {
    let dungeon = read_dungeon(db, id, Extent::around(to)).await?;
    let run = read_run_of(db, &dungeon, place).await?;
    let story = dungeon.story();
    if !story.counts_walking() || run.steps_during(&dungeon, MINUTES_PER_ROOM).is_empty() {
        return Ok((dungeon, run));
    }
    // A step of the clock falls due, and it must know which of the story's people are dead.
    let homes = story.people.iter().map(|person| person.room);
    let dungeon = read_dungeon(db, id, Extent::Around(homes.chain([to]).collect())).await?;
    let run = read_run_of(db, &dungeon, place).await?;
    Ok((dungeon, run))
}
