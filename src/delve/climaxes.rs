//! The story's great moments, each of which gets a message and a headline of its own: meeting the
//! leader, making peace, beating them, and doing the job.

use super::Referee;
use super::scene::{Choice, Offer};
use super::state::{Attempt, Question};
use crate::content::Phrase;
use crate::model::dungeon::{Deed, Person};
use crate::model::run::{Event, Retreat, Secret};
use crate::output::key::{self, Line};
use crate::util::text::capitalised;

impl<'a> Referee<'a> {
    /// Returns the story's leader, if they are among the monsters in sight in the party's room.
    pub(super) fn leader_here(&self) -> Option<&'a Person> {
        let monster = self.room().leader()?;
        let leader = self.story().person(Person::LEADER)?;
        self.is_in_sight(monster).then_some(leader)
    }

    /// Tells the party that it has found the leader, unless it has met them before. They are known by
    /// name from then on.
    pub(super) fn begin_showdown(&mut self) {
        let Some(leader) = self.story().person(Person::LEADER) else {
            return;
        };
        if !self.delve.tried.insert(Attempt::Showdown) {
            return;
        }
        self.show(Secret::Person(leader.serial));
        let herald = self.wording(Phrase::LeaderFound, "", &leader.name);
        self.told.push(Line::default().bold(herald));
        self.headline = Some(format!("Face to face with {}", leader.short_name));
    }

    /// Returns what the party has to go on while the leader is in its way, and nothing otherwise.
    pub(super) fn showdown_lines(&self) -> Vec<Line> {
        let Some(leader) = self.leader_here() else {
            return Vec::new();
        };
        let story = self.story();
        let mut lines = Vec::new();
        if let Some(weakness) = story.weakness()
            && self.run.knows(story, &weakness.id)
        {
            lines.push(
                Line::default()
                    .bold("You know a weakness.")
                    .plain(" ")
                    .italic(&weakness.text),
            );
        }
        if !self.has_talked_to(leader) && !self.run.was_attacked(story, leader) {
            let phrase = if self.can_meet(&leader.needs) {
                Phrase::PeaceIsOpen
            } else {
                Phrase::PeaceIsFarOff
            };
            lines.push(Line::of(self.wording(phrase, "", &leader.short_name)));
        }
        lines
    }

    /// Tells how the leader is won over, in the story's own words.
    pub(super) fn tell_peace(&mut self, leader: &Person) {
        let peace = &self.story().peace;
        if !peace.is_empty() {
            let plan = self.wording(Phrase::PlanWorks, "", "");
            self.told.push(Line::of(format!("{plan} ")).italic(peace));
        }
        if !self.run.has_overcome(self.dungeon, &leader.id) {
            self.say(Phrase::PeaceMade, &leader.short_name);
        }
        self.headline = Some(format!("Peace with {}", leader.short_name));
    }

    /// Tells what has become of the leader in a fight that the party has won. `victor` is the name of
    /// whoever struck them down, if that is known.
    pub(super) fn tell_fall_of(&mut self, leader: &Person, victor: Option<String>) {
        if !self.run.has_overcome(self.dungeon, &leader.id) {
            return self.say(Phrase::LeaderEscapes, &leader.short_name);
        }
        let phrase = match self.retreat_of(leader) {
            Some(Retreat::Yielded) => Phrase::LeaderYields,
            Some(Retreat::Fled) => Phrase::LeaderFlees,
            None => {
                self.delve.question = Some(Question::Mercy);
                Phrase::LeaderFalls
            }
        };
        let words = self.wording(phrase, "", &leader.name);
        let mut line = Line::default().bold(words);
        if let Some(victor) = victor {
            line = line.plain(format!(" {}", self.wording(Phrase::LastBlow, &victor, "")));
        }
        self.told.push(line);
        self.headline = Some(format!("{} is beaten", capitalised(&leader.short_name)));
    }

    /// Returns the choice of whether the leader lives, which is put in `prompt`.
    pub(super) fn offer_mercy(&self, prompt: &mut Vec<Line>) -> Vec<Offer> {
        let leader = self.story().person(Person::LEADER);
        let name = leader.map_or("", |leader| &leader.short_name);
        prompt.push(Line::default().bold(self.wording(Phrase::AtYourMercy, "", name)));
        vec![
            Offer::new(Choice::Spare, format!("Spare {name}")),
            Offer::new(Choice::PutAside, format!("Kill {name}")).risky(),
        ]
    }

    /// Has the leader turn out to be only knocked out, and so to have yielded.
    pub(super) fn spare_leader(&mut self) {
        let Some(leader) = self.story().person(Person::LEADER) else {
            return;
        };
        let monsters = self.dungeon.rooms().flat_map(|room| &room.monsters);
        let (room, how) = (leader.room, Retreat::Yielded);
        let own = monsters.filter(|monster| monster.leader);
        self.log(
            own.map(|monster| Event::Spared {
                room,
                id: monster.id,
                how,
            })
            .collect(),
        );
        self.say(Phrase::LeaderSpared, &leader.short_name);
    }

    /// Tells the party that it has done what it was hired for.
    pub(super) fn tell_job_done(&mut self) {
        let words = self.wording(Phrase::JobDone, "", &self.story().reward.to_string());
        self.told.push(Line::default().bold(words));
        if self.headline.is_none() {
            self.headline = Some("What you came for".to_owned());
            self.turn_page();
        }
    }

    fn retreat_of(&self, person: &Person) -> Option<Retreat> {
        let monsters = self.dungeon.rooms().flat_map(|room| &room.monsters);
        let own = monsters.filter(|monster| monster.person.as_ref() == Some(&person.id));
        let mut ids = own.map(|monster| monster.id).chain([person.serial]);
        ids.find_map(|id| self.run.retreat_of(id))
    }

    /// Returns a line on what has become of the people whose lives the party has changed, if there are any.
    pub(super) fn fates(&self) -> Option<Line> {
        let story = self.story();
        let mut fates = Vec::new();
        for person in &story.people {
            let fate = if !self
                .run
                .has_done(self.dungeon, &Deed::Spared(person.id.clone()))
            {
                "is dead"
            } else if self.run.holds(story, &person.id) {
                "was brought out"
            } else if self.run.is_companion(story, person) {
                "threw in with you"
            } else if self.run.story.satisfied.contains(&person.id) {
                "was won over"
            } else {
                match self.retreat_of(person) {
                    Some(Retreat::Fled) => "ran from you",
                    Some(Retreat::Yielded) => "was beaten, and spared",
                    None => continue,
                }
            };
            fates.push(format!("{} {fate}.", capitalised(&person.short_name)));
        }
        (!fates.is_empty()).then(|| key::labelled("Because of you:", &fates.join(" ")))
    }
}
