//! Reads as much of a dungeon as a job needs, so that a click costs what it touches.

use std::collections::BTreeSet;

use serde_json::json;
use sqlx::{query_as, query_scalar};

use super::packed::Packed;
use super::rows::{FloorSpan, RoomRow};
use super::{Db, DungeonId, Result, StoreError, blocking};
use crate::model::dungeon::{Dungeon, Floor, RoomNumber};

#[derive(Debug, Clone)]
pub enum Extent {
    /// No floors.
    Head,
    /// One room, on a floor with no plan.
    Room(RoomNumber),
    /// These rooms, their passages and stairs, and the rooms that those lead to. Other floors are blank.
    Around(BTreeSet<RoomNumber>),
    Whole,
}

impl Extent {
    pub fn around(room: RoomNumber) -> Self {
        Self::Around([room].into())
    }
}

impl Db {
    /// Nothing if the dungeon has been deleted.
    pub async fn excerpt(&mut self, id: DungeonId, extent: Extent) -> Result<Option<Dungeon>> {
        let sql = "SELECT json FROM dungeons LEFT JOIN heads ON dungeon = id WHERE id = ?";
        let head: Option<Option<String>> = query_scalar(sql)
            .bind(id)
            .fetch_optional(self.sql())
            .await?;
        let Some(head) = head else { return Ok(None) };
        let mut dungeon: Dungeon = serde_json::from_str(&head.ok_or(StoreError::Damaged)?)?;
        dungeon.floors = match extent {
            Extent::Head => Vec::new(),
            Extent::Room(number) => {
                let rows = self.room_rows(id, &[number].into()).await?;
                let rooms = rows
                    .into_iter()
                    .map(RoomRow::into_room)
                    .collect::<Result<_>>()?;
                vec![Floor {
                    rooms,
                    ..Floor::default()
                }]
            }
            Extent::Around(rooms) => self.floors(id, Some(rooms)).await?,
            Extent::Whole => self.floors(id, None).await?,
        };
        self.lend_monsters(id, &mut dungeon).await?;
        Ok(Some(dungeon))
    }

    async fn floors(
        &mut self,
        id: DungeonId,
        around: Option<BTreeSet<RoomNumber>>,
    ) -> Result<Vec<Floor>> {
        let sql = "SELECT number, first_room, last_room, entrance_room, exit_room FROM floors
                   WHERE dungeon = ? ORDER BY number";
        let spans: Vec<FloorSpan> = query_as(sql).bind(id).fetch_all(self.sql()).await?;
        let around = around.unwrap_or_else(|| {
            spans
                .iter()
                .flat_map(|span| span.first_room..=span.last_room)
                .collect()
        });
        let mut wanted = with_other_ends_of_stairs(&spans, &around);

        let mut floors = vec![Floor::default(); spans.len()];
        for (span, floor) in spans.iter().zip(&mut floors) {
            if wanted.iter().any(|&room| span.has(room)) {
                let select =
                    query_scalar("SELECT plan FROM floors WHERE dungeon = ? AND number = ?");
                let plan: Packed = select
                    .bind(id)
                    .bind(span.number)
                    .fetch_one(self.sql())
                    .await?;
                *floor = plan.unpack()?;
                floor
                    .passages
                    .retain(|passage| passage.rooms.iter().any(|room| around.contains(room)));
                wanted.extend(floor.passages.iter().flat_map(|passage| &passage.rooms));
            }
        }
        let rows = self.room_rows(id, &wanted).await?;
        blocking(move || {
            for row in rows {
                let room = row.into_room()?;
                let index = spans
                    .iter()
                    .position(|span| span.has(room.number))
                    .ok_or(StoreError::Damaged)?;
                floors[index].rooms.push(room);
            }
            Ok(floors)
        })
        .await
    }

    async fn room_rows(
        &mut self,
        id: DungeonId,
        numbers: &BTreeSet<RoomNumber>,
    ) -> Result<Vec<RoomRow>> {
        let sql = "SELECT number, function, name, description, name_is_pinned, description_is_pinned, contents,
                          mentions, coalesce(n.text, '') AS notes
                   FROM rooms r LEFT JOIN notes n ON n.dungeon = r.dungeon AND n.room = number
                   WHERE r.dungeon = ? AND number IN (SELECT value FROM json_each(?)) ORDER BY number";
        Ok(query_as(sql)
            .bind(id)
            .bind(json!(numbers).to_string())
            .fetch_all(self.sql())
            .await?)
    }
}

fn with_other_ends_of_stairs(
    spans: &[FloorSpan],
    rooms: &BTreeSet<RoomNumber>,
) -> BTreeSet<RoomNumber> {
    let mut all = rooms.clone();
    for pair in spans.windows(2) {
        let ends = [pair[0].exit_room, pair[1].entrance_room];
        if ends.iter().flatten().any(|end| rooms.contains(end)) {
            all.extend(ends.iter().flatten());
        }
    }
    all
}
