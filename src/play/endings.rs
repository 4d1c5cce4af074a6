//! Ending an adventure, taking that back, and reading a finished one for its sequel.

use std::sync::Arc;

use super::saved::{read_dungeon, read_run_of};
use super::{Caller, Deferred, PartyRefusal, Result, blocking};
use crate::content::{EndingId, EndingOffer};
use crate::generate::sequel::Prequel;
use crate::model::character::Character;
use crate::model::dungeon::Dungeon;
use crate::model::english::money::read_sum;
use crate::model::money::Money;
use crate::model::run::{Ending, Event, LONGEST_ENDING, Run};
use crate::store::{
    Db, DungeonId, ExpectedPost, Extent, Listing, PartyUndo, Post, PostSubject, RunId, RunInChannel,
};
use crate::util::text;
use crate::view::{Recap, View};

/// The endings among which a GM may choose.
pub struct EndingChoices {
    pub listing: Listing,
    /// Those that the party has earned come first.
    pub offers: Vec<EndingOffer>,
    /// What an ending pays, if it is one that does.
    pub reward: Money,
}

/// How a GM wants an adventure to end.
pub enum ChosenEnding {
    Offered(EndingId),
    /// The GM's own words, and the pay as it was typed. A blank one is the job's reward.
    Own {
        text: String,
        pay: String,
    },
}

/// An adventure that has just ended.
pub struct Ended {
    pub listing: Listing,
    pub epilogue: Epilogue,
    /// All that the players have seen, for the epilogue's map.
    pub view: Deferred<View>,
    /// The record of the epilogue's post, which goes to [`Caller::settle_post`].
    pub expected: ExpectedPost,
}

/// What the players are told when an adventure ends. It has nothing that they did not find.
pub struct Epilogue {
    pub ending: Ending,
    pub recap: Recap,
    /// The living characters, after they have been paid. A table may have none.
    pub party: Vec<Character>,
    /// Among how many the pay and the XP are shared.
    pub shares: u32,
}

impl Caller {
    /// Returns the endings that this channel's run of one of the caller's dungeons can be given.
    pub async fn ending_choices(&self, id: DungeonId) -> Result<EndingChoices> {
        let mut db = self.store.read().await?;
        let listing = self.require_gm(&mut db, id).await?;
        let place = self.run_here(&mut db, id).await?;
        require_ready_to_end(&mut db, place).await?;
        let head = read_dungeon(&mut db, id, Extent::Head).await?;
        let rooms = head.story().people.iter().map(|person| person.room);
        let dungeon = read_dungeon(&mut db, id, Extent::Around(rooms.collect())).await?;
        let run = read_run_of(&mut db, &dungeon, place).await?;
        Ok(EndingChoices {
            listing,
            offers: run.ending_offers(&dungeon),
            reward: run.reward_due(dungeon.story()),
        })
    }

    /// Ends this channel's run of a dungeon. Its living characters share the pay and the XP, and
    /// take a long rest. A run ends once, however many ask.
    pub async fn end_adventure(&self, id: DungeonId, chosen: ChosenEnding) -> Result<Ended> {
        // A whole dungeon takes too long to read while holding the one writer.
        let mut db = self.store.read().await?;
        self.require_gm(&mut db, id).await?;
        let place = self.run_here(&mut db, id).await?;
        let dungeon = read_dungeon(&mut db, id, Extent::Whole).await?;
        let mut run = read_run_of(&mut db, &dungeon, place).await?;
        drop(db);
        let ending = self.work_out_ending(&dungeon, &run, chosen)?;
        run.ending = Some(ending.clone());
        let recap = Recap::new(&self.content, &dungeon, &run, false);

        let mut db = self.store.write().await?;
        self.count_press(&mut db).await?;
        let listing = self.require_gm(&mut db, id).await?;
        require_ready_to_end(&mut db, place).await?;
        let party = self.pay_party(&mut db, place.run, &ending).await?;
        let ended = Event::Ended(Box::new(ending.clone()));
        db.append(id, place.run, None, &[ended]).await?;
        db.end_draft(id).await?;
        let expected = db
            .expect_post(place.run, &epilogue_subject(), place.channel)
            .await?;
        db.commit().await?;

        let caller = self.clone();
        let view = Deferred::new(id, recap.rooms_seen as u16, async move {
            let db = caller.store.read().await?;
            caller.players_view(db, id, None).await
        });
        let shares = match party.len() {
            0 => recap.characters.max(1),
            living => living as u32,
        };
        let epilogue = Epilogue {
            ending,
            recap,
            party,
            shares,
        };
        Ok(Ended {
            listing,
            epilogue,
            view,
            expected,
        })
    }

    /// Takes back the ending of this channel's run, with its pay and its XP. Returns the posts of its
    /// epilogue, which are to be deleted.
    pub async fn undo_ending(&self, id: DungeonId) -> Result<Vec<Post>> {
        let mut db = self.store.write().await?;
        self.count_press(&mut db).await?;
        self.require_gm(&mut db, id).await?;
        let place = self.run_here(&mut db, id).await?;
        if db.read_run(place, Vec::new()).await?.ending.is_none() {
            return Err(PartyRefusal::AlreadyUndone.into());
        }
        // A run that was imported after its end has paid nobody here.
        let undo = db.take_party_undo(place.run, None).await?;
        let undo = undo.unwrap_or_else(undo_of_unpaid_ending);
        self.apply_party_undo(&mut db, id, place.run, &undo).await?;
        let posts = db.take_posts(place.run, &epilogue_subject()).await?;
        db.commit().await?;
        Ok(posts)
    }

    /// Reads a finished run for its sequel, and refuses one that has not ended. It checks no right.
    pub(super) async fn read_prequel(
        &self,
        db: &mut Db,
        id: DungeonId,
        run: RunId,
    ) -> Result<Prequel> {
        let channel = self.channel.id();
        let dungeon = read_dungeon(db, id, Extent::Whole).await?;
        let run = read_run_of(db, &dungeon, RunInChannel { run, channel }).await?;
        let not_ended = PartyRefusal::NotEnded {
            dungeon: dungeon.name.to_string(),
        };
        let content = Arc::clone(&self.content);
        let prequel = blocking(move || Prequel::of(&content, &dungeon, &run)).await;
        Ok(prequel.ok_or(not_ended)?)
    }

    /// Returns what a chosen ending says and earns, and refuses one that cannot be read.
    fn work_out_ending(
        &self,
        dungeon: &Dungeon,
        run: &Run,
        chosen: ChosenEnding,
    ) -> Result<Ending> {
        match chosen {
            ChosenEnding::Offered(id) => {
                let mut offers = run.ending_offers(dungeon).into_iter();
                let offer = offers.find(|offer| offer.id == id);
                let offer = offer.ok_or(PartyRefusal::NoSuchEnding)?;
                Ok(self.content.ending_of(dungeon, run, offer))
            }
            ChosenEnding::Own { text, pay } => {
                let words = text::tidy_lines(&text);
                if !text::is_name(&words) || text::length(&words) > LONGEST_ENDING {
                    return Err(PartyRefusal::BadEnding.into());
                }
                let paid = if pay.trim().is_empty() {
                    run.reward_due(dungeon.story())
                } else {
                    read_sum(&pay).ok_or(PartyRefusal::BadPay { typed: pay })?
                };
                Ok(self.content.own_ending(dungeon, run, words, paid))
            }
        }
    }

    /// Shares an ending's pay and XP among a run's living characters, rests them, and keeps the
    /// means to undo that. Returns those characters.
    async fn pay_party(&self, db: &mut Db, run: RunId, ending: &Ending) -> Result<Vec<Character>> {
        let mut living = self.party_of_run(db, run).await?;
        living.retain(|character| !character.is_dead());
        let xp_each = ending.xp() / living.len().max(1) as u32;
        let shares = ending.paid.shares(living.len());

        let mut undo = undo_of_unpaid_ending();
        undo.table = self.table_of_run(db, run).await?;
        for (character, share) in living.iter_mut().zip(shares) {
            let change = character.record_change(|character| character.come_home(xp_each, share));
            undo.changes.push(change);
            db.save_character(character).await?;
        }
        db.save_party_undo(run, &undo).await?;
        Ok(living)
    }
}

/// Refuses a run that has ended already, or whose fight has yet to put its foes on record.
async fn require_ready_to_end(db: &mut Db, place: RunInChannel) -> Result<()> {
    if db.read_run(place, Vec::new()).await?.ending.is_some() {
        return Err(PartyRefusal::AlreadyEnded.into());
    }
    if db.fight_in(place.run, place.channel).await?.is_some() {
        return Err(PartyRefusal::FightStillOn.into());
    }
    Ok(())
}

fn undo_of_unpaid_ending() -> PartyUndo {
    PartyUndo {
        table: None,
        changes: Vec::new(),
        events: vec![Event::Reopened],
    }
}

/// Returns what an epilogue's post is filed under. No room has its number.
fn epilogue_subject() -> PostSubject {
    PostSubject::Part(0, "epilogue".to_owned())
}
