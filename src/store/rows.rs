//! A dungeon taken apart into rows, and those rows written. Packing is slow, so it is done before
//! the one writer is taken.

use sqlx::{QueryBuilder, query, query_scalar};

use super::packed::Packed;
use super::{Db, DungeonId, Result};
use crate::model::dungeon::{Dungeon, Edit, Floor, Pins, Room, RoomNumber};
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
    pub fn of(dungeon: &Dungeon, edit: &Edit) -> Self {
        Self {
            head: Head::of(dungeon),
            plans: edit
                .plans()
                .into_iter()
                .map(|index| (index, Packed::of(&dungeon.floors[index].plan())))
                .collect(),
            rooms: edit
                .rooms()
                .into_iter()
                .filter_map(|number| dungeon.room(number))
                .map(RoomRow::of)
                .collect(),
        }
    }
}

impl Head {
    fn of(dungeon: &Dungeon) -> Self {
        let json = serde_json::to_string(&dungeon.head());
        Self {
            name: dungeon.name.clone(),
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
        let mut rest = room.clone();
        Self {
            number: room.number,
            function: std::mem::take(&mut rest.function),
            name: std::mem::take(&mut rest.name),
            description: std::mem::take(&mut rest.description),
            name_is_pinned: room.pins.name,
            description_is_pinned: room.pins.description,
            notes: std::mem::take(&mut rest.notes),
            contents: Packed::of(&rest),
        }
    }

    pub(super) fn into_room(self) -> Result<Room> {
        let Self {
            number,
            function,
            name,
            description,
            notes,
            ..
        } = self;
        let pins = Pins {
            name: self.name_is_pinned,
            description: self.description_is_pinned,
        };
        Ok(Room {
            number,
            function,
            name,
            description,
            notes,
            pins,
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
            row.push_bind(room.contents);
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
