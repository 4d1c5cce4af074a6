//! Springs a trap on the characters whom the GM picks, and takes that back.

use super::PartyRefusal;
use crate::model::character::{Character, CharacterId};
use crate::model::dungeon::{Id, Oddity, RoomNumber, Trap};
use crate::model::effect::Effect;
use crate::model::resolve::{Impact, Source, Target, resolve};
use crate::model::run::{self, Event, Secret};
use crate::play::saved::SavedRoom;
use crate::play::{Caller, Deferred, DungeonQuery, Refusal, Result, RoomCard};
use crate::store::{DungeonId, ExpectedPost, Listing, PartyUndo, PartyUndoId, Post, PostSubject};

/// A trap that is about to be sprung, and those whom it could catch.
pub struct AimedTrap {
    pub listing: Listing,
    pub trap: Trap,
    /// The living characters of the run's party. There are none if the table keeps no party.
    pub candidates: Vec<Character>,
}

/// A trap that has gone off.
pub struct SprungTrap {
    pub listing: Listing,
    pub room: RoomNumber,
    pub trap: Trap,
    pub victims: Vec<TrapVictim>,
    /// If it was sprung on no character, what it does to somebody who fails every save.
    pub at_worst: Option<Impact>,
    pub undo: PartyUndoId,
    /// The record of the post that tells the players. There is one only if some of them were caught,
    /// in a room that this channel has seen.
    pub expected: Option<ExpectedPost>,
}

/// A character as a trap has left it, and what the trap did to it.
pub struct TrapVictim {
    pub character: Character,
    pub impact: Impact,
}

/// A trap whose springing has been taken back.
pub struct UndoneTrap {
    /// The posts that told of it, which are to be deleted.
    pub posts: Vec<Post>,
    pub card: Deferred<RoomCard>,
}

impl Caller {
    /// Returns a trap in or beside a room, with the characters on whom the GM may spring it.
    pub async fn aim_trap(&self, id: DungeonId, room: RoomNumber, trap: Id) -> Result<AimedTrap> {
        let found = self.own_room(&DungeonQuery::Id(id), &room.into()).await?;
        let trap = find_set_trap(&found, trap)?.trap;
        let mut candidates = found.saved.party;
        candidates.retain(|character| !character.is_dead());
        Ok(AimedTrap {
            listing: found.saved.listing,
            trap,
            candidates,
        })
    }

    /// Rolls a trap against the characters in `caught`, hurts them, and marks it as sprung.
    pub async fn spring_trap(
        &self,
        id: DungeonId,
        room: RoomNumber,
        trap: Id,
        caught: &[CharacterId],
    ) -> Result<SprungTrap> {
        let mut db = self.store.write().await?;
        self.count_press(&mut db).await?;
        let found = self
            .read_own_room(&mut db, &DungeonQuery::Id(id), &room.into())
            .await?;
        let set = find_set_trap(&found, trap)?;
        let saved = found.saved;
        let mut characters = saved.party;
        characters.retain(|character| caught.contains(&character.id));
        if characters.is_empty() && !caught.is_empty() {
            return Err(PartyRefusal::CharacterGone.into());
        }

        let mut undo = PartyUndo {
            table: self.table_of_run(&mut db, saved.run_id).await?,
            changes: Vec::new(),
            events: set.marks(room, false),
        };
        let targets: Vec<Target> = characters.iter().map(Character::as_target).collect();
        let impacts = resolve(
            &set.trap.does,
            &Source::default(),
            &targets,
            &mut self.die(),
        )
        .impacts;
        let mut victims = Vec::new();
        for (mut character, impact) in characters.into_iter().zip(impacts) {
            let change = character.record_change(|character| character.suffer(&impact));
            undo.changes.push(change);
            db.save_character(&character).await?;
            victims.push(TrapVictim { character, impact });
        }

        let mut events = set.marks(room, true);
        let is_witnessed = !victims.is_empty() && saved.run.has_seen(room);
        let secret = Secret::Trap(trap);
        // Of several traps alike, only the GM knows which one was trodden on.
        if is_witnessed && set.ids.len() == 1 && !saved.run.shows(secret) {
            events.push(Event::Shown { room, secret });
            undo.events.push(Event::Hidden { room, secret });
        }
        self.append_deeds(&mut db, id, saved.run_id, None, &events)
            .await?;
        db.end_draft(id).await?;
        let undo = db.save_party_undo(saved.run_id, &undo).await?;
        let mut expected = None;
        if is_witnessed {
            let subject = subject_of_post(room, undo);
            let channel = self.channel.id();
            expected = Some(db.expect_post(saved.run_id, &subject, channel).await?);
        }
        db.commit().await?;

        let mut at_worst = None;
        if victims.is_empty() {
            at_worst = self.roll_with_no_save(&set.trap.does);
        }
        Ok(SprungTrap {
            listing: saved.listing,
            room,
            trap: set.trap,
            victims,
            at_worst,
            undo,
            expected,
        })
    }

    /// Sets a sprung trap again, and gives its victims back what it took.
    pub async fn undo_trap(
        &self,
        id: DungeonId,
        room: RoomNumber,
        undo_id: PartyUndoId,
    ) -> Result<UndoneTrap> {
        let mut db = self.store.write().await?;
        self.count_press(&mut db).await?;
        self.require_gm(&mut db, id).await?;
        let run = self.run_here(&mut db, id).await?.run;
        let undo = db.take_party_undo(run, Some(undo_id)).await?;
        let undo = undo.ok_or(PartyRefusal::AlreadyUndone)?;
        self.apply_party_undo(&mut db, id, run, &undo).await?;
        let posts = db.take_posts(run, &subject_of_post(room, undo_id)).await?;
        db.commit().await?;
        let card = self.defer_card(id, room);
        Ok(UndoneTrap { posts, card })
    }

    /// Rolls an effect on somebody unknown who does not resist it, for a table that keeps its own
    /// hit points.
    fn roll_with_no_save(&self, effect: &Effect) -> Option<Impact> {
        let unresisted = Effect {
            save: None,
            attack_bonus: None,
            ..effect.clone()
        };
        let anyone = [Target::default()];
        let resolution = resolve(&unresisted, &Source::default(), &anyone, &mut self.die());
        resolution.impacts.into_iter().next()
    }
}

/// A trap that has not gone off, with the ids of all the room's traps of its kind. Those are marked
/// together, as a card has one entry for them. A puzzle's trap has none, and so stays set.
struct SetTrap {
    trap: Trap,
    ids: Vec<Id>,
}

impl SetTrap {
    /// Returns the events that mark these traps as sprung, or with `false` as set.
    fn marks(&self, room: RoomNumber, is_spent: bool) -> Vec<Event> {
        let ids = self.ids.iter();
        ids.map(|&id| Event::Marked { room, id, is_spent })
            .collect()
    }
}

/// Returns the trap with this id in or beside a room, and refuses if it is gone or has been sprung.
fn find_set_trap(found: &SavedRoom, id: Id) -> Result<SetTrap> {
    let oddity = found.room().oddity.as_ref();
    if let Some(trap) = oddity.and_then(Oddity::as_trap)
        && trap.id == id
    {
        let ids = Vec::new();
        return Ok(SetTrap { trap, ids });
    }
    let dungeon = &found.saved.dungeon;
    let mut entries = run::doors_and_traps(dungeon, found.room()).into_iter();
    let entry = entries.find(|entry| entry.ids.contains(&id));
    let mut traps = dungeon.floor_containing(found.room()).traps();
    let (Some(entry), Some(trap)) = (entry, traps.find(|trap| trap.id == id)) else {
        return Err(Refusal::ThingGone.into());
    };
    if found.saved.run.has_spent(id) {
        return Err(PartyRefusal::AlreadySprung.into());
    }
    Ok(SetTrap {
        trap: trap.clone(),
        ids: entry.ids,
    })
}

/// Returns what the post of one springing is filed under, so that its Undo can delete it.
fn subject_of_post(room: RoomNumber, undo: PartyUndoId) -> PostSubject {
    PostSubject::Part(room, format!("sprung.{}", undo.0))
}
