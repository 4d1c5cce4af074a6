//! Adds a party's deeds to its run's log, along with what they earn.

use std::collections::BTreeSet;

use super::{Caller, Result};
use crate::model::dungeon::RoomNumber;
use crate::model::run::Event;
use crate::store::{ChannelId, Db, DungeonId, Extent, RunId, RunInChannel};

impl Caller {
    /// Appends `deeds` to a run's log, and after them what they earn as the dungeon is now.
    /// If `only_in` names a channel, no other channel will know of them.
    pub(super) async fn append_deeds(
        &self,
        db: &mut Db,
        id: DungeonId,
        run: RunId,
        only_in: Option<ChannelId>,
        deeds: &[Event],
    ) -> Result<()> {
        let mut events = deeds.to_vec();
        if deeds.iter().any(Event::may_earn) {
            let rooms: BTreeSet<RoomNumber> = deeds.iter().filter_map(Event::room).collect();
            let channel = only_in.unwrap_or(ChannelId::EVERY);
            let place = RunInChannel { run, channel };
            let so_far = db.read_run(place, rooms.iter().copied().collect()).await?;
            if let Some(dungeon) = db.excerpt(id, Extent::Around(rooms)).await? {
                events.extend(self.content.earnings(&dungeon, &so_far, deeds));
            }
        }
        Ok(db.append(id, run, only_in, &events).await?)
    }
}
