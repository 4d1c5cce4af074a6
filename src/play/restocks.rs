//! Restocking a room, and undoing that.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::naming::pick_function;
use super::{Caller, Pick, Result, Saved, Which, refuse};
use crate::dungeon::{Dungeon, Room, RoomNumber, Spot};
use crate::generate;
use crate::store::{Body, DungeonId};

/// What a restock replaced. It is stored, so its fields are a format.
#[derive(Serialize, Deserialize)]
struct Undo {
    room: Room,
    found_traps: BTreeSet<Spot>,
}

impl Caller {
    pub async fn restock(&self, room: Pick, function: Option<String>) -> Result<(Saved, RoomNumber)> {
        let mut db = self.store.write().await?;
        let restock = move |dungeon: &mut Dungeon| {
            let number = room.in_dungeon(dungeon)?;
            let function = function.map(|typed| pick_function(dungeon, &typed)).transpose()?;
            let found = dungeon.play.found_traps.clone();
            let room = generate::restock(dungeon, number, function).expect("the room was just picked");
            Ok((number, Body::pack(&Undo { room, found_traps: &found - &dungeon.play.found_traps })))
        };
        let (mut saved, (number, before)) = self.change(&mut db, &Which::Usual, restock).await?;
        db.keep_undo(saved.listing.id, number, before).await?;
        saved.undoable.push(number);
        db.commit().await?;
        Ok((saved, number))
    }

    /// Puts a room back as it was before restock number `restocks`, keeping any edits made since.
    pub async fn undo_restock(&self, id: DungeonId, number: RoomNumber, restocks: u32) -> Result<Saved> {
        let mut db = self.store.write().await?;
        let kept = db.take_undo(id, number).await?;
        let undo = move |dungeon: &mut Dungeon| {
            let current = dungeon.locate(number).filter(|(_, room)| room.restocks == restocks);
            let (Some(kept), Some((floor, current))) = (kept, current.map(|(floor, room)| (floor, room.clone())))
            else {
                return refuse("That restock has been undone already, or a later one has replaced it.");
            };
            kept.unpack::<Undo>()?.replace(current, floor, dungeon)
        };
        let (saved, ()) = self.change(&mut db, &Which::Id(id), undo).await?;
        db.commit().await?;
        Ok(saved)
    }
}

impl Undo {
    fn replace(self, current: Room, floor_index: usize, dungeon: &mut Dungeon) -> Result<()> {
        // The count never goes back, so the next restock is a new one.
        let mut room = Room { restocks: current.restocks, ..self.room };
        if !dungeon.honours_references(&room) {
            return refuse("That restock cannot be undone now: other rooms have changed in ways that depend on it.");
        }
        if dungeon.play.edited_names.contains(&room.number) {
            room.name = current.name;
        }
        if dungeon.play.edited_descriptions.contains(&room.number) {
            room.description = current.description;
        }
        dungeon.play.forget_traps(floor_index, current.traps.iter().filter(|trap| !room.traps.contains(trap)));
        dungeon.play.found_traps.extend(self.found_traps);
        *dungeon.room_mut(current.number).expect("the room was just found") = room;
        Ok(())
    }
}
