//! The job: what is left of it, and getting out with what it was for.

use super::Referee;
use super::scene::{Choice, Offer};
use super::state::Attempt;
use crate::content::Phrase;
use crate::model::dungeon::{Deed, Id, Mood, Person, RoomNumber, Subject};
use crate::model::run::{Event, StoryEvent};
use crate::output::key::{self, Line};
use crate::util::text::{self, capitalised};

/// How the party stands with its job.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum JobState {
    Open,
    /// Every move counts against a deadline.
    Racing,
    Done,
    TooLate,
}

impl Referee<'_> {
    pub(super) fn job_state(&self) -> JobState {
        let story = self.story();
        let mut job = story.job.iter();
        if job.all(|deed| self.run.has_done(self.dungeon, deed)) {
            JobState::Done
        } else if self.lost_charge().is_some()
            || (story.job.contains(&Deed::InTime) && !self.run.is_in_time(story))
        {
            JobState::TooLate
        } else if story.race.is_some() {
            JobState::Racing
        } else {
            JobState::Open
        }
    }

    /// Returns somebody whom the job needs brought out alive, and who has been killed.
    fn lost_charge(&self) -> Option<&Person> {
        let story = self.story();
        story.people.iter().find(|person| {
            let is_alive = Deed::Spared(person.id.clone());
            story.job.contains(&Deed::Holds(person.id.clone()))
                && !self.run.has_done(self.dungeon, &is_alive)
        })
    }

    /// Tells the party when the job is done, or it is too late. A job that is done stops a race's clock, so that the
    /// walk out cannot lose what has been won.
    pub(super) fn mark_the_job(&mut self) {
        let story = self.story();
        let state = self.job_state();
        let is_settled = matches!(state, JobState::Done | JobState::TooLate);
        if !is_settled || !self.delve.tried.insert(Attempt::Job) {
            return;
        }
        if let Some(name) = self.lost_charge().map(|person| self.known_as(person)) {
            self.tell_of(&name, "is dead, and the job dies too.");
        } else if state == JobState::TooLate {
            self.say(Phrase::TimeRunsOut, "");
        } else {
            self.tell_job_done();
            if story.race.is_some() {
                let due = story.clock_steps_due(self.run.minutes);
                let steps = due..story.clock_minutes.len();
                self.log(steps.map(|step| Event::Averted { step }).collect());
            }
        }
    }

    /// Returns the line that says what is left to do.
    pub(super) fn job_line(&self) -> Line {
        match self.job_state() {
            JobState::TooLate => key::labelled("Too late.", "The job cannot be done now."),
            JobState::Done if self.pursuers().is_empty() => {
                let advice = if self.story().heist.is_some() && self.has_guards_to_pass() {
                    "Now get out, past the guards whom you have left behind you."
                } else {
                    "Leave when you like."
                };
                let line = key::labelled("You have what you came for.", advice);
                if self.may_end_better() {
                    return line.plain(" A better ending may be had by winning somebody over.");
                }
                line
            }
            JobState::Done => {
                let leader = self.story().person(Person::LEADER);
                let leader = leader.map_or(String::new(), |leader| self.known_as(leader));
                let warning = format!(
                    "{} will try to stop you on the way out. You could first seek out {leader}, to \
                     make peace or to strike.",
                    capitalised(&leader)
                );
                key::labelled("You have what you came for.", &warning)
            }
            JobState::Open | JobState::Racing => {
                let mut left: Vec<&Deed> = self.story().job.iter().collect();
                left.retain(|deed| !self.run.has_done(self.dungeon, deed));
                let tasks = left.into_iter().filter_map(|deed| self.task_of(deed));
                key::labelled("To do:", &format!("{}.", text::listed(tasks, "and")))
            }
        }
    }

    /// Returns a deed of the job as an order, or `None` if it only says how the rest must be done.
    fn task_of(&self, deed: &Deed) -> Option<String> {
        let story = self.story();
        let name = |id: &str| Some(self.known_as(story.person(id)?));
        Some(match deed {
            Deed::Holds(id) => match story.thing(id) {
                Some(thing) if self.is_in_hook(&Subject::Thing(id.clone())) => {
                    format!("get {}", thing.name)
                }
                Some(_) => "get what you were sent for".to_owned(),
                None => format!("bring out {}", name(id)?),
            },
            Deed::Overcame(id) => format!("deal with {}", name(id)?),
            Deed::Satisfied(id) => format!("win over {}", name(id)?),
            Deed::Accused(_) => "name the culprit".to_owned(),
            Deed::Knows(_) => "find out the truth".to_owned(),
            Deed::Worked(_) => "find what must be set going".to_owned(),
            Deed::Spared(_) | Deed::Unseen | Deed::InTime | Deed::Pays | Deed::Passes(_) => {
                return None;
            }
        })
    }

    /// Returns whether the job, as it was posted, names somebody or something.
    pub(super) fn is_in_hook(&self, subject: &Subject) -> bool {
        let mut mentions = self.dungeon.hook.mentions().iter();
        mentions.any(|mention| mention.subject == *subject)
    }

    /// Returns the choice of leaving, if there is an ending to be had or nothing left to stay for.
    pub(super) fn offer_leaving(&self) -> Option<Offer> {
        let leave = |label| Offer::new(Choice::Leave, label);
        match self.job_state() {
            JobState::TooLate => Some(leave("Leave: it is too late")),
            _ if self.ending_earned().is_none() => None,
            JobState::Done if self.pursuers().is_empty() => {
                let mut offer = leave("Leave: the job is done");
                offer.is_taught = !self.may_end_better();
                Some(offer)
            }
            JobState::Done => Some(leave("Make for the way out")),
            JobState::Open | JobState::Racing => Some(leave("Leave with the job unfinished")),
        }
    }

    /// Returns whether the story's best ending asks the party to win over somebody who is still at large.
    fn may_end_better(&self) -> bool {
        let best = self.story().ending_terms.first();
        let mut needs = best.into_iter().flat_map(|terms| &terms.needs);
        let is_open = |id: &String| {
            let is_offended = self
                .story()
                .person(id)
                .is_none_or(|one| self.run.was_attacked(self.story(), one));
            !is_offended
                && !self.run.story.satisfied.contains(id)
                && !self.run.has_overcome(self.dungeon, id)
        };
        needs.any(|deed| matches!(deed, Deed::Satisfied(id) if is_open(id)))
    }

    /// Returns whether there are foes in any room that the party has been in.
    fn has_guards_to_pass(&self) -> bool {
        let mut rooms = self.now.dungeon.rooms();
        rooms.any(|room| {
            self.delve.visited.contains(&room.number) && self.is_known_to_be_guarded(room.number)
        })
    }

    /// Returns whether the leader has been beaten or won over.
    fn is_leader_dealt_with(&self) -> bool {
        let deed = Deed::Overcame(Person::LEADER.to_owned());
        self.run.has_done(self.dungeon, &deed)
    }

    /// Returns the ids of the leader and their followers, if they would stop the party from carrying
    /// off what it was sent for. A heist's leader knows nothing until the alarm is at its height.
    fn pursuers(&self) -> Vec<Id> {
        let story = self.story();
        let Some(leader) = story.person(Person::LEADER) else {
            return Vec::new();
        };
        let is_unopposed = leader.mood == Mood::Friendly
            || self.is_leader_dealt_with()
            || (story.heist.is_some() && self.run.has_done(self.dungeon, &Deed::Unseen))
            || self.delve.tried.contains(&Attempt::Getaway);
        if is_unopposed || !self.run.holds(story, &story.objective) {
            return Vec::new();
        }
        let Some(room) = self
            .now
            .dungeon
            .rooms()
            .find(|room| room.leader().is_some())
        else {
            return Vec::new();
        };
        let mut ids = vec![leader.serial];
        for monster in &room.monsters {
            if monster.leader && self.delve.passed.contains_key(&monster.id) {
                return Vec::new();
            }
            if monster.state.came_from.unwrap_or(room.number) == leader.room {
                ids.push(monster.id);
            }
        }
        ids
    }

    /// Walks the party to the entrance, and ends the delve if nothing stops it. A leader who would
    /// stop it waits in the last empty room on the way.
    pub(super) fn leave(&mut self) {
        if self.is_outside() {
            return self.end_by_leaving();
        }
        let path = self.path_to(self.entrance()).unwrap_or_default();
        let is_empty = |number: &RoomNumber| {
            let room = self.now.dungeon.room(*number);
            room.is_some_and(|room| room.monsters.is_empty())
        };
        let last_empty = path.iter().rposition(is_empty);
        let here = Some(self.here()).filter(is_empty);
        let (before, after) = path.split_at(last_empty.unwrap_or(0));

        let mut is_out = self.walk_along(before);
        if is_out {
            if let Some(room) = last_empty.map(|index| path[index]).or(here) {
                self.send_pursuers_to(room);
            }
            is_out = !self.is_confronted() && self.walk_along(after);
        }
        if is_out {
            self.end_by_leaving();
        } else if self.is_exploring() {
            self.say(Phrase::WayOutBarred, "");
            self.describe_room(false);
        }
    }

    fn send_pursuers_to(&mut self, room: RoomNumber) {
        let ids = self.pursuers();
        if !ids.is_empty() {
            self.delve.tried.insert(Attempt::Getaway);
            let to = Some(room);
            self.log(vec![StoryEvent::Relocated { ids, to }.into()]);
        }
    }
}
