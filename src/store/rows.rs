//! A dungeon taken apart into rows, and those rows written. Packing is slow, so it is done before
//! the one writer is taken.

use serde::{Deserialize, Serialize};
use sqlx::{QueryBuilder, query, query_scalar};

use super::packed::Packed;
use super::{Db, DungeonId, Result};
use crate::model::dungeon::{Dungeon, Floor, Mention, Pins, Room, RoomNumber, Text};
use crate::util::text;

pub struct DungeonRows {
    head: Head,
    floors: Vec<(FloorSpan, Packed)>,
    rooms: Vec<RoomRow>,
    weight: i64,
}

/// Those that one edit has changed.
pub struct ChangedRows {
    head: Head,
    plans: Vec<(usize, Packed)>,
    rooms: Vec<RoomRow>,
}

/// All of a dungeon but its floors.
struct Head {
    name: String,
    json: String,
}

/// Which rooms a floor has.
#[derive(Clone, Copy, sqlx::FromRow)]
pub struct FloorSpan {
    pub number: u8,
    pub first_room: RoomNumber,
    pub last_room: RoomNumber,
    pub entrance_room: Option<RoomNumber>,
    pub exit_room: Option<RoomNumber>,
}

#[derive(sqlx::FromRow)]
pub struct RoomRow {
    number: RoomNumber,
    function: String,
    name: String,
    description: String,
    name_is_pinned: bool,
    description_is_pinned: bool,
    notes: String,
    contents: Packed,
    /// A [`RoomMentions`] as JSON, unless all its lists are empty.
    mentions: Option<String>,
}

/// The mentions in those of a room's texts that have columns of their own.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct RoomMentions {
    name: Vec<Mention>,
    description: Vec<Mention>,
    notes: Vec<Mention>,
}

impl DungeonRows {
    pub fn of(dungeon: &Dungeon) -> Self {
        let floors = (1..)
            .zip(&dungeon.floors)
            .map(|(number, floor)| (FloorSpan::of(number, floor), Packed::of(&floor.plan())));
        let rooms = dungeon.rooms().map(RoomRow::of).collect();
        Self {
            head: Head::of(dungeon),
            floors: floors.collect(),
            rooms,
            weight: dungeon.weight() as i64,
        }
    }
}

impl ChangedRows {
    /// Packs what differs in two versions of a dungeon, which have the same floors and rooms.
    pub fn between(before: &Dungeon, after: &Dungeon) -> Self {
        let mut plans = Vec::new();
        for (index, (old, new)) in before.floors.iter().zip(&after.floors).enumerate() {
            if old.doors != new.doors || old.passages != new.passages {
                plans.push((index, Packed::of(&new.plan())));
            }
        }
        let mut rooms = Vec::new();
        for (old, new) in before.rooms().zip(after.rooms()) {
            if old != new {
                rooms.push(RoomRow::of(new));
            }
        }
        Self {
            head: Head::of(after),
            plans,
            rooms,
        }
    }
}

impl Head {
    fn of(dungeon: &Dungeon) -> Self {
        let json = serde_json::to_string(&dungeon.head());
        Self {
            name: dungeon.name.to_string(),
            json: json.expect("a dungeon is plain data"),
        }
    }
}

impl FloorSpan {
    fn of(number: u8, floor: &Floor) -> Self {
        Self {
            number,
            first_room: floor.rooms[0].number,
            last_room: floor.rooms[floor.rooms.len() - 1].number,
            entrance_room: floor.entrance_room(),
            exit_room: floor.exit_room(),
        }
    }

    pub fn has(self, room: RoomNumber) -> bool {
        (self.first_room..=self.last_room).contains(&room)
    }
}

impl RoomRow {
    pub fn of(room: &Room) -> Self {
        let contents = Room {
            function: String::new(),
            name: Text::default(),
            description: Text::default(),
            ..room.clone()
        };
        let mentions = RoomMentions {
            name: room.name.mentions().to_vec(),
            description: room.description.mentions().to_vec(),
            notes: room.notes.mentions().to_vec(),
        };
        let has_mentions = mentions != RoomMentions::default();
        Self {
            number: room.number,
            function: room.function.clone(),
            name: room.name.to_string(),
            description: room.description.to_string(),
            name_is_pinned: room.pins.name,
            description_is_pinned: room.pins.description,
            notes: room.notes.to_string(),
            contents: Packed::of(&contents),
            mentions: has_mentions.then(|| serde_json::json!(mentions).to_string()),
        }
    }

    pub(super) fn into_room(self) -> Result<Room> {
        let mentions: RoomMentions = match &self.mentions {
            Some(json) => serde_json::from_str(json)?,
            None => RoomMentions::default(),
        };
        Ok(Room {
            number: self.number,
            function: self.function,
            name: Text::with_mentions(self.name, mentions.name),
            description: Text::with_mentions(self.description, mentions.description),
            notes: Text::with_mentions(self.notes, mentions.notes),
            pins: Pins {
                name: self.name_is_pinned,
                description: self.description_is_pinned,
            },
            ..self.contents.unpack()?
        })
    }
}

impl Db {
    pub(super) async fn insert_rows(&mut self, id: DungeonId, rows: DungeonRows) -> Result<()> {
        query("INSERT INTO heads VALUES (?, ?, ?)")
            .bind(id)
            .bind(rows.weight)
            .bind(rows.head.json)
            .execute(self.sql())
            .await?;
        let mut insert = QueryBuilder::new("INSERT INTO floors ");
        insert.push_values(rows.floors, |mut row, (span, plan)| {
            row.push_bind(id)
                .push_bind(span.number)
                .push_bind(span.first_room)
                .push_bind(span.last_room);
            row.push_bind(span.entrance_room)
                .push_bind(span.exit_room)
                .push_bind(plan);
        });
        insert.build().execute(self.sql()).await?;
        self.insert_rooms(id, rows.rooms).await
    }

    async fn insert_rooms(&mut self, id: DungeonId, rooms: Vec<RoomRow>) -> Result<()> {
        for room in rooms.iter().filter(|room| !room.notes.is_empty()) {
            let insert = query("INSERT INTO notes VALUES (?, ?, ?)");
            insert
                .bind(id)
                .bind(room.number)
                .bind(&room.notes)
                .execute(self.sql())
                .await?;
        }
        let mut insert = QueryBuilder::new("INSERT OR REPLACE INTO rooms ");
        insert.push_values(rooms, |mut row, room| {
            let folded = text::fold(&room.name);
            row.push_bind(id)
                .push_bind(room.number)
                .push_bind(room.function)
                .push_bind(room.name)
                .push_bind(folded);
            row.push_bind(room.description)
                .push_bind(room.name_is_pinned)
                .push_bind(room.description_is_pinned);
            row.push_bind(room.contents).push_bind(room.mentions);
        });
        insert.build().execute(self.sql()).await?;
        Ok(())
    }

    /// Gives the dungeon's weight, which has changed by `growth`.
    pub async fn save_changes(
        &mut self,
        id: DungeonId,
        rows: ChangedRows,
        growth: i64,
    ) -> Result<i64> {
        for room in rows.rooms {
            query("DELETE FROM notes WHERE dungeon = ? AND room = ?")
                .bind(id)
                .bind(room.number)
                .execute(self.sql())
                .await?;
            self.insert_rooms(id, vec![room]).await?;
        }
        for (index, plan) in rows.plans {
            let update = query("UPDATE floors SET plan = ? WHERE dungeon = ? AND number = ?");
            update
                .bind(plan)
                .bind(id)
                .bind(index as i64 + 1)
                .execute(self.sql())
                .await?;
        }
        let update = query("UPDATE dungeons SET name = ?, folded = ? WHERE id = ?");
        update
            .bind(&rows.head.name)
            .bind(text::fold(&rows.head.name))
            .bind(id)
            .execute(self.sql())
            .await?;
        let update = query_scalar(
            "UPDATE heads SET json = ?, weight = weight + ? WHERE dungeon = ? RETURNING weight",
        );
        Ok(update
            .bind(rows.head.json)
            .bind(growth)
            .bind(id)
            .fetch_one(self.sql())
            .await?)
    }
}
