//! Rooms, parts and functions as people type them.

use super::{Access, Caller, DungeonQuery, PlayError, Result, refuse};
use crate::content::{Content, Function};
use crate::model::dungeon::{Dungeon, MAX_NAME, RoomNumber};
use crate::model::run::{self, Part};
use crate::store::{Db, Listing, RoomName, RoomSearch, RunInChannel};
use crate::util::text;

/// In characters, for the list of rooms that a party has seen.
const LONGEST_HINT: usize = 300;

/// A room as it was asked for.
#[derive(Debug, Clone)]
pub struct RoomQuery(pub String);

impl From<RoomNumber> for RoomQuery {
    fn from(number: RoomNumber) -> Self {
        Self(number.to_string())
    }
}

impl RoomQuery {
    pub const ALL: &str = "all";
    pub const ALL_LABEL: &str = "All of the dungeon";

    pub fn is_all(&self) -> bool {
        text::is_same(Self::ALL, &self.0) || text::is_same(Self::ALL_LABEL, &self.0)
    }
}

/// `3`, `#3` or `room 3`, without the trimmings.
fn digits(typed: &str) -> Option<&str> {
    let digits = typed
        .trim_start_matches("room")
        .trim_start_matches([' ', '#'])
        .trim_end_matches('.');
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

impl Caller {
    /// A player's searches are kept to what their party has seen.
    async fn fog(&self, db: &mut Db, access: &Access) -> Result<Option<RunInChannel>> {
        match access {
            Access::Gm(_) => Ok(None),
            Access::Player { id, .. } => Ok(Some(self.run_in_channel(db, *id).await?)),
        }
    }

    /// The rooms that some typing could be the start of.
    pub async fn suggest_rooms(&self, access: &Access, typed: &str) -> Result<Vec<RoomName>> {
        let (db, typed) = (&mut self.store.read().await?, text::fold(typed));
        let search = digits(&typed).map_or(
            RoomSearch::Words(typed.trim_start_matches('#')),
            RoomSearch::NumberStarting,
        );
        let fog = self.fog(db, access).await?;
        Ok(db.find_rooms(access.id(), search, fog).await?)
    }

    /// A room that is hidden and one that does not exist get the same answer.
    pub async fn pick_room(&self, access: &Access, pick: &RoomQuery) -> Result<RoomNumber> {
        let (db, typed) = (&mut self.store.read().await?, text::fold(&pick.0));
        let searches = match digits(&typed) {
            Some(digits) => [
                RoomSearch::Number(digits.parse().unwrap_or(0)),
                RoomSearch::Name(&typed),
            ],
            None => [
                RoomSearch::Name(&typed),
                RoomSearch::Words(typed.strip_prefix("the ").unwrap_or(&typed)),
            ],
        };
        let fog = self.fog(db, access).await?;
        for search in searches {
            let found = db.find_rooms(access.id(), search, fog).await?;
            match found.as_slice() {
                [] => {}
                [room] => return Ok(room.number),
                _ => return Err(PlayError::WhichRoom(found)),
            }
        }
        let seen = match fog {
            Some(run_in_channel) => text::listed(db.seen_rooms(run_in_channel).await?, "and"),
            None => String::new(),
        };
        let hint = match access {
            Access::Gm(listing) => format!("{} has rooms 1 to {}.", listing.name, listing.rooms),
            Access::Player { .. } if seen.is_empty() => "Nothing has been revealed yet.".into(),
            Access::Player { .. } => {
                format!("The party has seen: {}.", text::clip(&seen, LONGEST_HINT))
            }
        };
        refuse(format!("No room matches that. {hint}"))
    }

    /// A room of a dungeon of which the caller is a GM.
    pub async fn own_room(
        &self,
        which: &DungeonQuery,
        pick: &RoomQuery,
    ) -> Result<(Listing, RoomNumber)> {
        let listing = self.as_gm(which).await?;
        let number = self.pick_room(&Access::Gm(listing.clone()), pick).await?;
        Ok((listing, number))
    }
}

/// One of a room's parts, by its token or by words from its label.
pub fn pick_part(dungeon: &Dungeon, room: RoomNumber, typed: &str) -> Result<Part> {
    let (parts, typed) = (run::parts(dungeon, room), text::fold(typed));
    let mut found: Vec<&Part> = parts
        .iter()
        .filter(|part| part.token == typed || text::fold(&part.label) == typed)
        .collect();
    if found.is_empty() {
        found.extend(
            parts
                .iter()
                .filter(|part| has_every_word(&part.label, &typed)),
        );
    }
    // A clue may happen to speak of a door.
    if found.iter().any(|part| !part.is_handout()) {
        found.retain(|part| !part.is_handout());
    }
    if let [part] = found[..] {
        return Ok(part.clone());
    }
    let labels: Vec<&str> = parts.iter().map(|part| part.label.as_str()).collect();
    refuse(format!(
        "Name one part of room {room}. It has: {}.",
        labels.join("; ")
    ))
}

fn has_every_word(label: &str, typed: &str) -> bool {
    let label = text::fold(label);
    typed
        .split([' ', ','])
        .all(|word| label.contains(word.trim_end_matches('…')))
}

pub fn pick_function<'a>(
    content: &'a Content,
    dungeon: &Dungeon,
    typed: &str,
) -> Result<&'a Function> {
    let (theme, wanted) = (content.theme(&dungeon.options), text::slug(typed));
    let by_name = theme
        .functions
        .iter()
        .find(|function| function.names.iter().any(|name| text::slug(name) == wanted));
    if let Some(function) = theme.function(&wanted).or(by_name) {
        return Ok(function);
    }
    let known = text::listed(theme.functions.iter().map(|function| &function.id), "or");
    refuse(format!(
        "A {} has no \"{}\". Try {known}.",
        dungeon.options.theme,
        text::excerpt(typed, MAX_NAME)
    ))
}
