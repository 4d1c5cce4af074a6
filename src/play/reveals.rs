//! Showing the players a room or a part of one, and taking it back.

use super::{Caller, Pick, Result, Which, blocking, pick_part, refuse};
use crate::dungeon::view::View;
use crate::dungeon::{Dungeon, Part, RoomNumber};
use crate::export::ExportError;
use crate::store::{DungeonId, Listing, Post};

/// All that a reveal's post is made from.
pub struct Revealed {
    pub id: DungeonId,
    pub view: View,
    pub room: RoomNumber,
    pub part: Option<Part>,
}

/// A reveal that has been taken back, and the posts that showed it.
pub struct Hidden {
    pub listing: Listing,
    pub room: RoomNumber,
    pub part: Option<Part>,
    pub posts: Vec<Post>,
}

/// What a typed reveal would do to this channel's table.
pub enum Showing {
    Same(Listing),
    /// `own_table` is the table's dungeon, if the caller is its GM too.
    Changes {
        open: Listing,
        table_name: String,
        own_table: Option<Box<Listing>>,
    },
}

impl Caller {
    pub async fn showing(&self) -> Result<Showing> {
        let db = &mut self.store.read().await?;
        let open = self.find(db, &Which::Usual).await?;
        let table = match self.table(db).await? {
            Some((id, _)) if id != open.id => db.listing(id).await?,
            _ => None,
        };
        let Some(table) = table else { return Ok(Showing::Same(open)) };
        Ok(Showing::Changes {
            open,
            own_table: self.mastered(db, table.id).await?.map(Box::new),
            table_name: table.name,
        })
    }

    /// Makes the dungeon this channel's table.
    pub async fn reveal(&self, id: DungeonId, room: Pick, part: Option<String>) -> Result<Revealed> {
        let mut db = self.store.write().await?;
        let (saved, (room, part)) =
            self.change(&mut db, &Which::Id(id), move |dungeon| reveal(dungeon, &room, part.as_deref())).await?;
        db.record_showing(self.user, self.channel, id).await?;
        db.commit().await?;
        Ok(Revealed { id, view: blocking(move || View::for_players(&saved.dungeon)).await, room, part })
    }

    /// Makes the dungeon this channel's table as it stands, or with its entrance revealed if nothing is yet.
    pub async fn show_progress(&self, id: DungeonId, floor: Option<u8>) -> Result<(View, Option<RoomNumber>)> {
        let mut db = self.store.write().await?;
        let open_up = move |dungeon: &mut Dungeon| {
            let fresh = dungeon.floors[0].entrance_room().filter(|_| dungeon.play.revealed_rooms.is_empty());
            dungeon.play.revealed_rooms.extend(fresh);
            let view = View::for_players(dungeon);
            if floor.is_some_and(|number| view.floor(number).is_none()) {
                return Err(ExportError::NothingRevealed.into());
            }
            Ok((view, fresh))
        };
        let (_, shown) = self.change(&mut db, &Which::Id(id), open_up).await?;
        db.record_showing(self.user, self.channel, id).await?;
        db.commit().await?;
        Ok(shown)
    }

    pub async fn record_post(&self, id: DungeonId, room: RoomNumber, part: Option<&Part>, post: &Post) -> Result<()> {
        let mut db = self.store.write().await?;
        db.record_post(id, room, part.map(Part::id).as_deref(), post).await?;
        Ok(db.commit().await?)
    }

    pub async fn unreveal(&self, room: Pick, part: Option<String>) -> Result<Hidden> {
        let mut db = self.store.write().await?;
        let (saved, (room, part)) =
            self.change(&mut db, &Which::Usual, move |dungeon| unreveal(dungeon, &room, part.as_deref())).await?;
        let posts = db.take_posts(saved.listing.id, room, part.as_ref().map(Part::id).as_deref()).await?;
        db.commit().await?;
        Ok(Hidden { listing: saved.listing, room, part, posts })
    }
}

fn reveal(dungeon: &mut Dungeon, room: &Pick, part: Option<&str>) -> Result<(RoomNumber, Option<Part>)> {
    let room = room.in_dungeon(dungeon)?;
    let Some(typed) = part else {
        dungeon.play.revealed_rooms.insert(room);
        return Ok((room, None));
    };
    let part = pick_part(dungeon, room, typed)?;
    if !dungeon.play.revealed_rooms.contains(&room) {
        return refuse(format!("The players have not seen room {room} yet. Reveal the room first, then its parts."));
    } else if dungeon.play.hides_way_to(&part) {
        return refuse("That lies behind a secret door that the players have not found. Reveal the door first.");
    }
    dungeon.play.show(&part);
    Ok((room, Some(part)))
}

fn unreveal(dungeon: &mut Dungeon, room: &Pick, part: Option<&str>) -> Result<(RoomNumber, Option<Part>)> {
    let room = room.in_dungeon(dungeon)?;
    let part = part.map(|typed| pick_part(dungeon, room, typed)).transpose()?;
    let was_shown = match &part {
        Some(part) => dungeon.play.hide(part),
        None => dungeon.play.revealed_rooms.remove(&room),
    };
    match part {
        _ if was_shown => Ok((room, part)),
        Some(part) if part.is_passage() => refuse(
            "That passage was not revealed by itself. If it shows, that is because both its rooms do: unreveal one.",
        ),
        _ => {
            refuse(format!("That has not been revealed in {}, your open dungeon. /recall opens another.", dungeon.name))
        }
    }
}
