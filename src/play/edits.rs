//! A GM's notes and edits.

use super::form::{RoomText, Stamps, Unsaved};
use super::{Caller, Pick, Result, Saved, Which, refuse};
use crate::dungeon::{MAX_NOTES, RoomNumber};
use crate::store::DungeonId;
use crate::text;

impl Caller {
    pub async fn note(&self, room: Pick, note: &str) -> Result<(Saved, RoomNumber)> {
        let note = text::tidy_lines(note);
        self.commit_change(&Which::Usual, move |dungeon| {
            let number = room.in_dungeon(dungeon)?;
            let notes = text::tidy_lines(&format!("{}\n{note}", dungeon.play.notes_on(number)));
            if note.is_empty() {
                return refuse("That note is empty.");
            } else if text::length(&notes) > MAX_NOTES {
                return refuse(format!(
                    "A room's notes hold {MAX_NOTES} characters, and this would make {}. Trim them with /edit.",
                    text::length(&notes)
                ));
            }
            dungeon.play.notes.insert(number, notes);
            Ok(number)
        })
        .await
    }

    pub async fn edit(
        &self,
        id: DungeonId,
        room: RoomNumber,
        opened: Stamps,
        typed: RoomText,
    ) -> Result<(Saved, Vec<Unsaved>)> {
        self.commit_change(&Which::Id(id), move |dungeon| {
            Pick::from(room).in_dungeon(dungeon)?;
            let now = RoomText::of(dungeon, room);
            let (merged, unsaved) = now.merged(opened, typed);
            let play = &mut dungeon.play;
            play.edited_names.extend((merged.name != now.name).then_some(room));
            play.edited_descriptions.extend((merged.description != now.description).then_some(room));
            play.notes.insert(room, merged.notes);
            play.notes.retain(|_, notes| !notes.is_empty());
            if let Some(room) = dungeon.room_mut(room) {
                (room.name, room.description) = (merged.name, merged.description);
            }
            Ok(unsaved)
        })
        .await
    }
}
