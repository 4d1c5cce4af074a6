//! Acting on the story: working a mechanism, meeting a want, taking a thing, accusing a suspect, and
//! raising the alarm.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::saved::{read_dungeon, read_run_of};
use super::{Caller, Deferred, Refusal, Result, RevealPost, RoomCard};
use crate::content::Casualty;
use crate::fight::Fight;
use crate::model::dungeon::{Boon, Dungeon, Mechanism, RoomNumber};
use crate::model::run::{Event, Meeting, Run, Secret, StoryAction};
use crate::store::{Db, DungeonId, Extent, Listing, Post, PostSubject, RunInChannel};
use crate::view::{story_news, without_unseen_numbers};

/// What came of an action on the story.
pub struct StoryOutcome {
    pub listing: Listing,
    /// The dungeon as it was made. It has only the rooms that the action could touch.
    pub dungeon: Dungeon,
    /// What a mechanism did to each creature and character that it struck, for the GM alone.
    pub casualties: Vec<Casualty>,
    /// The wanderers whom a wrong accusation has brought down on the party.
    pub attackers: Option<Meeting>,
    /// The post that tells the players what they perceive, if they perceive anything.
    pub news: Option<RevealPost>,
    /// The posts that an undo has made untrue, which are now to be deleted.
    pub stale_posts: Vec<Post>,
    /// The card of the room in which it was done.
    pub card: Deferred<RoomCard>,
}

/// The dungeon and the run on which one action is played.
struct Stage {
    place: RunInChannel,
    /// It is as it was made.
    dungeon: Dungeon,
    run: Run,
    /// The fight that is under way, if one is.
    fight: Option<Fight>,
}

impl Caller {
    /// Does one of the things that can be done to the story in a room. It is refused unless
    /// `Run::story_actions` lists it, so a second press of its button changes nothing.
    ///
    /// Any check that it takes, and any deeds that it needs, are for the caller to judge.
    pub async fn act_on_story(
        &self,
        id: DungeonId,
        room: RoomNumber,
        action: StoryAction,
    ) -> Result<StoryOutcome> {
        let mut db = self.store.write().await?;
        self.count_press(&mut db).await?;
        let listing = self.require_gm(&mut db, id).await?;
        let stage = self.read_stage(&mut db, id, room, action).await?;
        let Stage {
            place,
            dungeon,
            run,
            ..
        } = &stage;
        if !run.story_actions(dungeon, room).contains(&action) {
            return Err(Refusal::StoryHasMovedOn.into());
        }

        let casualties = self.affect_bodies(&mut db, &stage, action).await?;
        let harms = casualties
            .iter()
            .map(|casualty| casualty.harm.clone())
            .collect();
        let events = run.events_of_action(dungeon, action, harms);
        let events = events.ok_or(Refusal::StoryHasMovedOn)?;
        self.append_deeds(&mut db, id, place.run, None, &events)
            .await?;
        db.end_draft(id).await?;

        let news = self
            .prepare_news(&mut db, id, &stage, action, &events)
            .await?;
        let mut stale_posts = Vec::new();
        if let Some(undone) = action.undone() {
            stale_posts = db
                .take_posts(place.run, &subject_of(run.party.unwrap_or(room), undone))
                .await?;
        }
        db.commit().await?;

        let mut attackers = None;
        if action.brings_attackers(dungeon.story()) {
            attackers =
                Meeting::roll(dungeon.wandering.len(), &mut self.die()).map(Meeting::made_hostile);
        }
        Ok(StoryOutcome {
            listing,
            dungeon: stage.dungeon,
            casualties,
            attackers,
            news,
            stale_posts,
            card: self.defer_card(id, room),
        })
    }

    /// Reads the rooms that an action in `room` can touch, and this channel's run. Those are few, however
    /// large the dungeon is, unless somebody hands over a map.
    async fn read_stage(
        &self,
        db: &mut Db,
        id: DungeonId,
        room: RoomNumber,
        action: StoryAction,
    ) -> Result<Stage> {
        let place = self.run_here(db, id).await?;
        let head = read_dungeon(db, id, Extent::Head).await?;
        let story = head.story();
        let mut rooms = BTreeSet::from([room, head.goal]);
        rooms.extend(db.read_run(place, Vec::new()).await?.party);
        rooms.extend(story.people.iter().map(|person| person.room));
        rooms.extend(story.mechanisms_in(room).flat_map(Mechanism::rooms));
        rooms.extend(story.feud.iter().flat_map(|feud| &feud.camps));

        let is_map_given = action
            .giver(story)
            .is_some_and(|person| person.gives.contains(&Boon::Map));
        let extent = if is_map_given {
            Extent::Whole
        } else {
            Extent::Around(rooms)
        };
        let dungeon = read_dungeon(db, id, extent).await?;
        let mut run = read_run_of(db, &dungeon, place).await?;
        let fight = db
            .fight_in(place.run, place.channel)
            .await?
            .map(|row| row.fight);
        // A party that is fighting sees what is done in, or to, any room to which its fight has spread.
        if let Some(fight) = &fight {
            let mut touched = vec![room];
            if let StoryAction::Work(serial) = action {
                let mechanism = story.mechanism_with_serial(serial);
                touched.extend(mechanism.into_iter().flat_map(Mechanism::rooms));
            }
            touched.retain(|&room| fight.has_roused(room) && run.has_seen(room));
            run.party = touched.first().copied().or(run.party);
        }
        Ok(Stage {
            place,
            dungeon,
            run,
            fight,
        })
    }

    /// Hurts, heals, pays or charges whoever an action does, and saves the party. Returns those whom a
    /// mechanism struck. The run's log is left to the caller.
    async fn affect_bodies(
        &self,
        db: &mut Db,
        stage: &Stage,
        action: StoryAction,
    ) -> Result<Vec<Casualty>> {
        let party_before = self.party_of_run(db, stage.place.run).await?;
        let mut party = party_before.clone();
        let (dungeon, mut run) = (&stage.dungeon, Cow::Borrowed(&stage.run));
        // In a fight, a mechanism strikes only those whose tokens are in its rooms.
        if let (Some(fight), StoryAction::Work(serial)) = (&stage.fight, action)
            && let Some(mechanism) = dungeon.story().mechanism_with_serial(serial)
        {
            party.retain(|character| {
                let room = fight.room_of_character(character.id);
                mechanism.struck_rooms().any(|struck| Some(struck) == room)
            });
            run.to_mut().party = mechanism.struck_rooms().next();
        }
        let casualties =
            self.content
                .apply_to_bodies(dungeon, &run, action, &mut party, &mut self.die());
        for character in party.iter().filter(|one| !party_before.contains(one)) {
            db.save_character(character).await?;
        }
        Ok(casualties)
    }

    /// Records that a post is on its way with what the players perceive of an action, and returns it.
    /// There is none if they perceive nothing, or are in no room that they have been shown.
    async fn prepare_news(
        &self,
        db: &mut Db,
        id: DungeonId,
        stage: &Stage,
        action: StoryAction,
        events: &[Event],
    ) -> Result<Option<RevealPost>> {
        let Some(party) = stage.run.party.filter(|&room| stage.run.has_seen(room)) else {
            return Ok(None);
        };
        let mut sentences = story_news(&stage.dungeon, &stage.run, action, events);
        if sentences.is_empty() {
            return Ok(None);
        }
        // The first sentence says that the person is satisfied, and the rest what that does in play.
        if let Some(giver) = action.giver(stage.dungeon.story())
            && !giver.offers.is_empty()
        {
            sentences.insert(1, format!("The offer stands: {}.", giver.offers));
        }
        let mut post = self
            .save_reveal(db, id, Some(subject_of(party, action)), &[])
            .await?;
        post.revealed.news = without_unseen_numbers(&sentences.join(" "), &stage.run);
        for event in events {
            if let Event::Shown { secret, .. } = *event
                && !matches!(secret, Secret::Person(_))
            {
                post.revealed.secrets.push(secret);
            }
        }
        Ok(Some(post))
    }
}

/// Returns the subject under which the news of an action is posted, while the party is in a room.
fn subject_of(party: RoomNumber, action: StoryAction) -> PostSubject {
    PostSubject::Part(party, serde_json::json!(action).to_string())
}
