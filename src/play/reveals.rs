//! Showing the players a room, a part of one or everything, and taking it back.

use super::channel::Use;
use super::{Caller, DungeonQuery, Result, RoomQuery, Saved, pick_part, refuse};
use crate::model::dungeon::RoomNumber;
use crate::model::run::{self, Event, Part, Secret};
use crate::output::export::ExportError;
use crate::store::{DungeonId, ExpectedPost, Extent, Listing, Post, Subject};

/// What a reveal's post is to show of the players' view.
pub struct Revealed {
    pub id: DungeonId,
    /// How many the players have seen.
    pub rooms: u16,
    /// None if nothing is new, and the map so far was asked for.
    pub subject: Option<Subject>,
    /// There is one for any subject.
    pub expected: Option<ExpectedPost>,
    /// What to say of a part.
    pub news: String,
    /// All that the part was.
    pub secrets: Vec<Secret>,
}

/// A reveal that has been taken back, and the posts that showed it.
pub struct Hidden {
    pub listing: Listing,
    /// "Room 3"
    pub what: String,
    pub posts: Vec<Post>,
}

impl Caller {
    /// Makes the dungeon this channel's table.
    pub async fn reveal(
        &self,
        id: DungeonId,
        room: &RoomQuery,
        part: Option<&str>,
    ) -> Result<Revealed> {
        let (saved, room, part) = self.open_part(&DungeonQuery::Id(id), room, part).await?;
        let Some(part) = part else {
            return self
                .show(
                    &saved,
                    Some(Subject::Room(room)),
                    &[Event::room_shown(room), Event::Moved(room)],
                )
                .await;
        };
        if !saved.run.has_seen(room) {
            return refuse(format!(
                "The players have not seen room {room} yet. Reveal the room first, then its parts."
            ));
        } else if part.is_out_of_reach(&saved.run) {
            return refuse(
                "That lies behind a secret door that the players have not found. Reveal the door first.",
            );
        }
        let revealed = self
            .show(
                &saved,
                Some(Subject::Part(room, part.token.clone())),
                &part.showing(),
            )
            .await?;
        Ok(Revealed {
            news: part.news,
            secrets: part.secrets,
            ..revealed
        })
    }

    pub async fn reveal_all(&self, id: DungeonId) -> Result<Revealed> {
        let saved = self
            .open_as_gm(&DungeonQuery::Id(id), Extent::Whole)
            .await?;
        let secrets = run::secrets(&saved.dungeon)
            .into_iter()
            .filter(|(_, secret)| !secret.is_handout());
        let events: Vec<Event> = secrets
            .map(|(room, secret)| Event::Shown { room, secret })
            .collect();
        self.show(&saved, Some(Subject::Everything), &events).await
    }

    /// Makes the dungeon this channel's table as it stands, or with its entrance revealed if nothing is yet.
    pub async fn show_progress(&self, id: DungeonId, floor: Option<u8>) -> Result<Revealed> {
        let saved = self
            .open_as_gm(&DungeonQuery::Id(id), Extent::Whole)
            .await?;
        let floors = &saved.dungeon.floors;
        let entrance = floors[0]
            .entrance_room()
            .filter(|_| saved.run.seen_rooms().next().is_none());
        let known = saved
            .run
            .seen_rooms()
            .chain(entrance)
            .filter_map(|room| saved.dungeon.locate(room));
        let known_floors: Vec<usize> = known.map(|(index, _)| index + 1).collect();
        if floor.is_some_and(|number| !known_floors.contains(&number.into())) {
            return Err(ExportError::NothingRevealed.into());
        }
        self.show(
            &saved,
            entrance.map(Subject::Room),
            &Vec::from_iter(
                entrance
                    .into_iter()
                    .flat_map(|room| [Event::room_shown(room), Event::Moved(room)]),
            ),
        )
        .await
    }

    async fn show(
        &self,
        saved: &Saved,
        subject: Option<Subject>,
        events: &[Event],
    ) -> Result<Revealed> {
        let id = saved.listing.id;
        let mut db = self.store.write().await?;
        self.find(&mut db, &DungeonQuery::Id(id)).await?;
        let run_in_channel = self.run_in_channel(&mut db, id).await?;
        let run = run_in_channel.run;
        let side_room = self.side_room(&mut db, id, run).await?;
        self.append_deeds(&mut db, id, run, side_room, events)
            .await?;
        db.end_draft(id).await?;
        self.record_use(&mut db, id, run, Use::Shown).await?;
        let expected = match &subject {
            Some(subject) => Some(db.expect_post(run, subject, self.channel.id()).await?),
            None => None,
        };
        let rooms = db.seen_rooms(run_in_channel).await?.len() as u16;
        db.commit().await?;
        Ok(Revealed {
            id,
            rooms,
            subject,
            expected,
            news: String::new(),
            secrets: Vec::new(),
        })
    }

    /// With the post, if one was made. Says whether what it shows is still revealed.
    pub async fn settle_post(&self, expected: ExpectedPost, post: Option<&Post>) -> Result<bool> {
        let mut db = self.store.write().await?;
        let is_wanted = db.settle_post(expected, post).await?;
        db.commit().await?;
        Ok(is_wanted)
    }

    pub async fn unreveal(&self, room: &RoomQuery, part: Option<&str>) -> Result<Hidden> {
        let (saved, room, part) = self.open_part(&DungeonQuery::Usual, room, part).await?;
        match part {
            None if saved.run.has_seen(room) => {
                let events = [Event::Hidden {
                    room,
                    secret: Secret::Room(room),
                }];
                self.hide(
                    saved.listing.id,
                    format!("Room {room}"),
                    Subject::Room(room),
                    &events,
                )
                .await
            }
            Some(part) if part.is_shown(&saved.run) => {
                let what = format!("Room {room}'s \"{}\"", part.label);
                self.hide(
                    saved.listing.id,
                    what,
                    Subject::Part(room, part.token.clone()),
                    &part.hiding(),
                )
                .await
            }
            Some(part) if part.is_passage() => refuse(
                "That passage was not revealed by itself. If it shows, that is because both its rooms do: unreveal one.",
            ),
            _ => refuse(format!(
                "That has not been revealed here in {}, your open dungeon. /recall opens another.",
                saved.listing.name
            )),
        }
    }

    pub async fn unreveal_all(&self, id: DungeonId) -> Result<Hidden> {
        self.hide(
            id,
            "Everything".into(),
            Subject::Everything,
            &[Event::AllHidden],
        )
        .await
    }

    /// It is hidden from side rooms too.
    async fn hide(
        &self,
        id: DungeonId,
        what: String,
        subject: Subject,
        events: &[Event],
    ) -> Result<Hidden> {
        let mut db = self.store.write().await?;
        let listing = self.find(&mut db, &DungeonQuery::Id(id)).await?;
        let run = self.run_in_channel(&mut db, id).await?.run;
        self.append_deeds(&mut db, id, run, None, events).await?;
        let posts = db.take_posts(run, &subject).await?;
        db.commit().await?;
        Ok(Hidden {
            listing,
            what,
            posts,
        })
    }

    /// One of the caller's rooms with its surroundings, and the part of it that was typed.
    pub async fn open_part(
        &self,
        which: &DungeonQuery,
        room: &RoomQuery,
        part: Option<&str>,
    ) -> Result<(Saved, RoomNumber, Option<Part>)> {
        let (listing, room) = self.own_room(which, room).await?;
        let saved = self.load_as_gm(listing, Extent::around(room)).await?;
        let part = part
            .map(|typed| pick_part(&saved.dungeon, room, typed))
            .transpose()?;
        Ok((saved, room, part))
    }
}
