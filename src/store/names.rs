//! Finds rooms by what is typed, without reading them.

use sqlx::query_as;

use super::{Db, DungeonId, Result, RunInChannel};
use crate::model::dungeon::RoomNumber;

/// A menu holds no more.
const MOST_FOUND: u32 = 25;

#[derive(Debug, Clone, PartialEq, sqlx::FromRow)]
pub struct RoomName {
    pub number: RoomNumber,
    pub name: String,
}

/// Each text is folded.
#[derive(Debug, Clone, Copy)]
pub enum RoomSearch<'a> {
    Number(RoomNumber),
    NumberStarting(&'a str),
    /// The whole name, with or without its number.
    Name(&'a str),
    /// Part of a name or, for a GM, of a function.
    Words(&'a str),
}

macro_rules! rooms_where {
    ($test:literal) => {
        concat!(
            "SELECT number, name FROM rooms INDEXED BY rooms_by_name WHERE dungeon = ?1 AND (",
            $test,
            ") AND (?3 IS NULL OR number IN (SELECT room FROM seen WHERE run = ?3 AND only_in IN (0, ?4)))
             ORDER BY number LIMIT ?5"
        )
    };
}

impl Db {
    /// With `players`, just the rooms that they have seen.
    pub async fn find_rooms(
        &mut self,
        id: DungeonId,
        search: RoomSearch<'_>,
        players: Option<RunInChannel>,
    ) -> Result<Vec<RoomName>> {
        let (sql, typed) = match search {
            RoomSearch::Number(number) => (
                rooms_where!("number = CAST(?2 AS INTEGER)"),
                number.to_string(),
            ),
            RoomSearch::NumberStarting(digits) => {
                (rooms_where!("instr(number, ?2) = 1"), digits.to_owned())
            }
            RoomSearch::Name(name) => (
                rooms_where!("?2 IN (folded, number || '. ' || folded)"),
                name.to_owned(),
            ),
            RoomSearch::Words(words) => (
                rooms_where!(
                    "instr(number || '. ' || folded, ?2) OR ?3 IS NULL AND instr(function, replace(?2, ' ', '-'))"
                ),
                words.to_owned(),
            ),
        };
        let (run, channel) = players
            .map(|run_in_channel| (run_in_channel.run, run_in_channel.channel))
            .unzip();
        let select = query_as(sql)
            .bind(id)
            .bind(typed)
            .bind(run)
            .bind(channel)
            .bind(MOST_FOUND);
        Ok(select.fetch_all(self.sql()).await?)
    }
}
