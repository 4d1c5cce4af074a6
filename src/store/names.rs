//! Finds rooms by what a user has typed, without reading their contents.

use sqlx::query_as;

use super::{Db, DungeonId, Result, RunInChannel};
use crate::model::dungeon::RoomNumber;

/// A search returns no more rooms than a menu holds.
const MOST_FOUND: u32 = 25;

#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct RoomName {
    pub number: RoomNumber,
    pub name: String,
}

/// A way to look for rooms. Each text must have been through `text::fold`.
#[derive(Debug, Clone, Copy)]
pub enum RoomSearch<'a> {
    Number(RoomNumber),
    /// The first digits of a room's number.
    NumberStarting(&'a str),
    /// A room's whole name, with or without its number in front.
    Name(&'a str),
    /// Part of a room's name. For a GM, part of its function matches too.
    Words(&'a str),
}

/// Builds a query for the rooms of dungeon `?1` that pass a test against the typed text `?2`.
/// Unless run `?3` is null, only rooms that it has seen in channel `?4` are returned.
macro_rules! rooms_where {
    ($test:literal) => {
        concat!(
            "SELECT number, name FROM rooms INDEXED BY rooms_by_name WHERE dungeon = ?1 AND (",
            $test,
            ") AND (?3 IS NULL
                    OR number IN (SELECT room FROM seen WHERE run = ?3 AND only_in IN (0, ?4)))
             ORDER BY number LIMIT ?5"
        )
    };
}

impl Db {
    /// Returns the rooms of a dungeon that match a search, in order of number. For a player, pass
    /// their run as `seen_by`, which leaves out every room that they have not seen.
    pub async fn find_rooms(
        &mut self,
        id: DungeonId,
        search: RoomSearch<'_>,
        seen_by: Option<RunInChannel>,
    ) -> Result<Vec<RoomName>> {
        let sql = match search {
            RoomSearch::Number(_) => rooms_where!("number = CAST(?2 AS INTEGER)"),
            RoomSearch::NumberStarting(_) => rooms_where!("instr(number, ?2) = 1"),
            RoomSearch::Name(_) => rooms_where!("?2 IN (folded, number || '. ' || folded)"),
            RoomSearch::Words(_) => rooms_where!(
                "instr(number || '. ' || folded, ?2)
                 OR ?3 IS NULL AND instr(function, replace(?2, ' ', '-'))"
            ),
        };
        let typed = match search {
            RoomSearch::Number(number) => number.to_string(),
            RoomSearch::NumberStarting(text) | RoomSearch::Name(text) | RoomSearch::Words(text) => {
                text.to_owned()
            }
        };
        let select = query_as(sql)
            .bind(id)
            .bind(typed)
            .bind(seen_by.map(|players| players.run))
            .bind(seen_by.map(|players| players.channel))
            .bind(MOST_FOUND);
        Ok(select.fetch_all(self.sql()).await?)
    }
}
