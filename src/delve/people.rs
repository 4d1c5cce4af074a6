//! The story's people and things: talking, meeting a want, taking, working, luring and accusing.

use itertools::Itertools;

use super::Referee;
use super::creatures::Meddling;
use super::scene::{Choice, Offer, OfferGroup};
use super::state::{Attempt, Question};
use crate::content::Phrase;
use crate::content::headcount::appearances;
use crate::model::dungeon::{Boon, Deed, Fact, Id, Lesson, Mood, Person, RoomNumber};
use crate::model::run::{Event, Meeting, Pause, Secret, StoryAction, StoryEvent, Victim};
use crate::output::key::{self, Line};
use crate::util::text::{self, capitalised};
use crate::view::story_news;

impl<'a> Referee<'a> {
    /// Returns the story's people who are in the party's room and in its sight.
    fn people_here(&self) -> Vec<&'a Person> {
        let story = self.story();
        let present = self.now.dungeon.story().people_in(self.here());
        let mut people: Vec<&Person> = present
            .filter_map(|person| story.person(&person.id))
            .collect();
        people.retain(|person| !self.is_lurking(person));
        people
    }

    fn is_lurking(&self, person: &Person) -> bool {
        self.room().monsters.iter().any(|monster| {
            let is_hidden = monster.lurks && !self.run.shows(Secret::Creature(monster.id));
            is_hidden && monster.person.as_ref() == Some(&person.id)
        })
    }

    /// Returns whether a person is among the monsters of the party's room, and so could fight.
    fn is_armed(&self, person: &Person) -> bool {
        let mut monsters = self.room().monsters.iter();
        monsters.any(|monster| monster.person.as_ref() == Some(&person.id))
    }

    pub(super) fn has_talked_to(&self, person: &Person) -> bool {
        self.delve.tried.contains(&Attempt::Talk(person.serial))
    }

    /// Tells how a person looks, and until the party has talked to them, what they are doing.
    pub(super) fn describe_person(&mut self, person: &Person) {
        if person.id == Person::LEADER && self.delve.tried.contains(&Attempt::Getaway) {
            return self.tell_of(&self.known_as(person), "has come to cut you off.");
        }
        // How somebody is first seen was written for their own room, unless they are known to roam.
        let timetable = self.story().timetable();
        let roams = timetable.is_some_and(|timetable| timetable.person == person.id);
        if self.has_talked_to(person) || (person.room != self.here() && !roams) {
            return self.tell_of(&self.known_as(person), "is here.");
        }
        let sight = if person.glimpse.sight.is_empty() {
            let mut monsters = self.room().monsters.iter();
            let own = monsters.find(|monster| monster.person.as_ref() == Some(&person.id));
            let words = match own {
                Some(own) => format!(
                    "is here: {}.",
                    appearances(self.content, self.dungeon, [&own.stat_block])
                ),
                None => "is here.".to_owned(),
            };
            key::labelled(&capitalised(&self.called(person)), &words)
        } else {
            let glimpses = std::slice::from_ref(&person.glimpse);
            Line::joined(key::paragraphs(&person.glimpse.sight, glimpses), " ")
        };
        self.told.push(sight.plain(" ").italic(&person.doing));
    }

    /// Tells of the peaceful people in the party's room, leaving out those who came with it.
    pub(super) fn describe_bystanders(&mut self) {
        for person in self.people_here() {
            if !self.is_armed(person) && !self.run.is_companion(self.story(), person) {
                self.describe_person(person);
            }
        }
    }

    /// Returns whether the party has earned an action on the story, and knows enough to think of it.
    fn may_attempt(&self, action: StoryAction) -> bool {
        let story = self.story();
        let is_known = match action {
            StoryAction::Satisfy(serial) => {
                let has_failed = self.delve.tried.contains(&Attempt::Persuade(serial));
                let person = story.person_with_serial(serial);
                person.is_some_and(|person| {
                    self.has_talked_to(person)
                        && (!has_failed || self.run.has_overcome(self.dungeon, &person.id))
                })
            }
            // Nobody can be led away while they are still able to fight.
            StoryAction::Take(serial) => story.person_with_serial(serial).is_none_or(|person| {
                let is_content = self.run.story.satisfied.contains(&person.id);
                person.at.is_some() || is_content || self.run.has_overcome(self.dungeon, &person.id)
            }),
            StoryAction::Work(serial) | StoryAction::PutBack(serial) => {
                self.delve.tried.contains(&Attempt::Study(serial))
            }
            StoryAction::Incite => !self.delve.tried.contains(&Attempt::Incite),
            StoryAction::Lure => true,
            _ => false,
        };
        is_known && self.can_meet(&action.needs(story))
    }

    /// Returns a few words on what the party could now do in another room that it has been in, if
    /// there is anything.
    pub(super) fn errand_in(&self, room: RoomNumber) -> Option<String> {
        let story = self.story();
        let mut actions = self.run.story_actions(self.dungeon, room);
        actions.retain(|&action| self.may_attempt(action));
        actions.into_iter().find_map(|action| match action {
            // Where somebody has wandered off to is not for the party to know.
            StoryAction::Satisfy(serial) if !self.run.story.away.contains_key(&serial) => {
                let person = story.person_with_serial(serial)?;
                Some(format!("you can win over {}", person.short_name))
            }
            StoryAction::Take(serial) => match story.thing_with_serial(serial) {
                Some(thing) => Some(format!("the {}", thing.glimpse.noun)),
                None => Some(self.called(story.person_with_serial(serial)?)),
            },
            StoryAction::Lure => Some("set the bait".to_owned()),
            StoryAction::Incite => Some("you can start a battle".to_owned()),
            _ => None,
        })
    }

    /// Returns what the party can do with the story's people, things and mechanisms in its room. While
    /// it `is_confronted`, it can deal only with those who are in its way.
    pub(super) fn offer_story(&self, is_confronted: bool) -> Vec<Offer> {
        let story = self.story();
        let mut offers = Vec::new();
        for person in self.people_here() {
            if !self.has_talked_to(person) && (!is_confronted || self.is_armed(person)) {
                let label = format!("Talk to {}", self.called(person));
                let mut offer = Offer::new(Choice::Talk(person.serial), label);
                if self.is_armed(person) && person.mood == Mood::Hostile {
                    offer.label += " (may attack you)";
                    offer.is_risky = true;
                } else if self.is_armed(person) && self.has_surprise() {
                    offer.label += " (gives you away)";
                }
                offers.push(offer);
            }
        }
        let actions = self.run.story_actions(self.dungeon, self.here());
        for &action in &actions {
            let is_in_reach = !is_confronted
                || matches!(action, StoryAction::Lure | StoryAction::Incite)
                || action.giver(story).is_some();
            if is_in_reach && self.may_attempt(action) {
                offers.extend(self.offer_of(action));
            }
        }
        if !is_confronted
            && actions
                .iter()
                .any(|action| matches!(action, StoryAction::Accuse(_)))
        {
            let offer = Offer::new(Choice::Ask(Question::Accusation), "Name the culprit");
            let suspects = self.suspects_left();
            offers.push(
                match suspects
                    .iter()
                    .filter(|suspect| !self.is_cleared(suspect))
                    .count()
                {
                    1 => offer.taught(),
                    _ => offer.within(OfferGroup::Others),
                },
            );
        }
        offers
    }

    /// Returns the offer of an action that the party may attempt.
    fn offer_of(&self, action: StoryAction) -> Option<Offer> {
        let story = self.story();
        let offer = |label: String| Offer::new(Choice::Story(action), label);
        let price = self.price_of(&self.needs_of(action));
        let risk = match action {
            StoryAction::Take(_) => self.risk(Meddling::Theft),
            _ => self.risk(Meddling::Harmless),
        };
        Some(match action {
            StoryAction::Satisfy(serial) => offer(format!(
                "Win over {}{price}",
                story.person_with_serial(serial)?.short_name
            ))
            .taught(),
            StoryAction::Take(serial) => match story.thing_with_serial(serial) {
                Some(thing) => offer(format!("Take the {}{risk}", thing.glimpse.noun)),
                None => offer(format!(
                    "Take {} with you{risk}",
                    self.called(story.person_with_serial(serial)?)
                )),
            },
            StoryAction::Work(serial) => {
                let mechanism = story.mechanism_with_serial(serial)?;
                offer(format!(
                    "{}: {}{risk}",
                    capitalised(&mechanism.glimpse.noun),
                    mechanism.action
                ))
            }
            StoryAction::PutBack(serial) => {
                let mechanism = story.mechanism_with_serial(serial)?;
                let label = format!(
                    "{}: {}",
                    capitalised(&mechanism.glimpse.noun),
                    mechanism.reverse_action
                );
                offer(label).within(OfferGroup::Others)
            }
            StoryAction::Incite => {
                let (_, victim) = story.feuding_parties()?;
                let name = self.known_as(victim);
                offer(format!(
                    "Set them on {name}, who will not forgive it{price}"
                ))
                .taught()
            }
            StoryAction::Lure => offer(format!("Set the bait, and lie in wait{price}")).taught(),
            _ => return None,
        })
    }

    /// Returns the suspects of a mystery who have not been accused.
    fn suspects_left(&self) -> Vec<&'a Person> {
        let story = self.story();
        let ids = story.mystery.iter().flat_map(|mystery| &mystery.suspects);
        let unaccused = ids.filter(|id| !self.run.story.accused.contains(*id));
        unaccused.filter_map(|id| story.person(id)).collect()
    }

    fn is_cleared(&self, suspect: &Person) -> bool {
        let mystery = self.story().mystery.as_ref();
        let is_innocent = mystery.is_some_and(|mystery| mystery.culprit != suspect.id);
        self.has_learnt(&Lesson::Alibi(suspect.id.clone()))
            || (is_innocent && self.has_learnt(&Lesson::Slip))
    }

    /// Returns the accusations that can be made. The mystery's question is added to `prompt`, with each
    /// alibi that the party has learnt.
    pub(super) fn offer_accusations(&self, prompt: &mut Vec<Line>) -> Vec<Offer> {
        let story = self.story();
        for fact in &story.facts {
            if matches!(fact.teaches, Some(Lesson::Alibi(_) | Lesson::Slip))
                && self.run.knows(story, &fact.id)
            {
                prompt.push(Line::of("You know: ").italic(&fact.text));
            }
        }
        if let Some(mystery) = &story.mystery {
            prompt.push(
                Line::default()
                    .bold(&mystery.question)
                    .plain(" A mistake will cost you."),
            );
        }
        let mut offers = Vec::new();
        for suspect in self.suspects_left() {
            let choice = Choice::Story(StoryAction::Accuse(suspect.serial));
            let mut offer = Offer::new(choice, format!("Accuse {}", suspect.short_name));
            offer.is_taught = !self.is_cleared(suspect);
            offers.push(offer);
        }
        offers
    }

    /// Has the party meet the person with this serial, and hear what they want. Somebody armed and
    /// hostile then attacks, unless the party can give them that.
    pub(super) fn talk(&mut self, serial: Id) {
        let Some(person) = self.story().person_with_serial(serial) else {
            return;
        };
        self.delve.tried.insert(Attempt::Talk(serial));
        self.show(Secret::Person(serial));
        let has_yielded = self.run.has_overcome(self.dungeon, &person.id);
        self.delve.has_shown_itself |= self.is_armed(person);
        if person.wants.is_empty() {
            self.tell_of(&person.name, "asks nothing of you.");
        } else {
            self.tell_of(&person.name, &format!("wants {}.", person.wants));
            if self.holds_gift_of(person) {
                self.add(Phrase::GiftIsHeld, &person.short_name);
            } else if !person.offers.is_empty() {
                let what = format!("{} offers {}", person.short_name, person.offers);
                self.add(Phrase::InReturn, &what);
            }
        }
        if person.mood == Mood::Friendly || has_yielded {
            self.hear_clues_of(person);
        }

        let Some(lacking) = person.needs.iter().find(|deed| !self.can_do(deed)) else {
            if !person.wants.is_empty() {
                self.tell_means(person);
            }
            return;
        };
        self.hint_at(lacking);
        if self.is_armed(person) && person.mood == Mood::Hostile {
            self.be_caught(Phrase::TalkIsOver);
        } else if self.is_armed(person) {
            self.raise_alarm();
        }
    }

    /// Returns whether the party has already taken something that a person would hand over.
    fn holds_gift_of(&self, person: &Person) -> bool {
        let is_held =
            |boon: &Boon| matches!(boon, Boon::Hands(id) if self.run.holds(self.story(), id));
        person.gives.iter().any(is_held)
    }

    /// Returns what an action on the story takes. Somebody who has been beaten needs no convincing.
    fn needs_of(&self, action: StoryAction) -> Vec<Deed> {
        let mut needs = action.needs(self.story());
        let giver = action.giver(self.story());
        if giver.is_some_and(|person| self.run.has_overcome(self.dungeon, &person.id)) {
            needs.retain(|deed| !matches!(deed, Deed::Passes(_)));
        }
        needs
    }

    /// Tells why the party could meet a person's want, and what it would risk by trying.
    fn tell_means(&mut self, person: &Person) {
        let story = self.story();
        let means = person.needs.iter().filter_map(|deed| match deed {
            Deed::Holds(id) => Some(format!("you have {}", self.name_with_id(id))),
            Deed::Satisfied(id) => Some(format!("{} is on your side", self.name_with_id(id))),
            Deed::Overcame(id) => Some(format!("you have dealt with {}", self.name_with_id(id))),
            Deed::Knows(_) => Some("you have found out enough".to_owned()),
            Deed::Accused(_) => Some("you have named the culprit".to_owned()),
            Deed::Pays => Some(format!("you can spare {}", story.fee)),
            _ => None,
        });
        match text::listed(means.unique(), "and").as_str() {
            "" => self.say(Phrase::WantCanBeTried, ""),
            means => self.say(Phrase::WantCanBeMet, means),
        }
        let mut needs = person.needs.iter();
        if self.is_armed(person) && needs.any(|deed| matches!(deed, Deed::Passes(_))) {
            self.add(Phrase::FailureIsAFight, "");
        }
    }

    /// Tells what the party does to win a person over.
    fn tell_winning_over(&mut self, person: &Person) {
        let story = self.story();
        for deed in &person.needs {
            match deed {
                Deed::Holds(id) => self.say(Phrase::ShowsThing, &self.name_with_id(id)),
                Deed::Satisfied(id) => self.say(Phrase::Vouches, &self.name_with_id(id)),
                Deed::Knows(id) => {
                    let fact = story.facts.iter().find(|fact| fact.id == *id);
                    let told = |fact: &Fact| Line::of("You say what you know: ").italic(&fact.text);
                    self.told.extend(fact.map(told));
                }
                _ => {}
            }
        }
    }

    /// Returns the name of the story's person or thing with this id.
    fn name_with_id(&self, id: &str) -> String {
        let story = self.story();
        match story.person(id) {
            Some(person) => person.short_name.clone(),
            None => story
                .thing(id)
                .map_or(String::new(), |one| one.name.to_string()),
        }
    }

    /// Tells what a want still takes. No suspect is named, as that could give a mystery away.
    fn hint_at(&mut self, lacking: &Deed) {
        let story = self.story();
        let suspects = self.suspects_left();
        let name = |id: &str| {
            if suspects.iter().any(|suspect| suspect.id == id) {
                "somebody".to_owned()
            } else if let Some(person) = story.person(id) {
                self.introduced(person)
            } else {
                self.name_with_id(id)
            }
        };
        let (phrase, what) = match lacking {
            Deed::Knows(_) => (Phrase::WantsKnowledge, String::new()),
            Deed::Accused(_) => (Phrase::WantsCulprit, String::new()),
            Deed::Holds(id) => (Phrase::WantsThing, name(id)),
            Deed::Satisfied(id) => (Phrase::WantsFriend, name(id)),
            Deed::Overcame(id) => (Phrase::WantsFoeBeaten, name(id)),
            Deed::Worked(_) => (Phrase::WantsMechanism, String::new()),
            Deed::Pays => (Phrase::WantsMoney, story.fee.to_string()),
            Deed::Spared(_) | Deed::Unseen | Deed::InTime | Deed::Passes(_) => {
                (Phrase::WantsTooLate, String::new())
            }
        };
        self.say(phrase, &what);
    }

    /// Tells each clue that a person has, and that the party has not heard.
    fn hear_clues_of(&mut self, person: &Person) {
        for clue in &self.story().clues {
            let secret = Secret::Clue(clue.serial);
            if clue.by.as_ref() != Some(&person.id) || self.run.shows(secret) {
                continue;
            }
            self.show(secret);
            // A boon may have told these very words a moment ago.
            if self
                .told
                .iter()
                .all(|line| !line.words().contains(clue.text.as_str()))
            {
                self.tell_of(&format!("{}:", person.short_name), &clue.text);
            }
        }
    }

    /// Makes the rolls that an action on the story takes, and does it unless they stop the party.
    pub(super) fn attempt(&mut self, action: StoryAction) {
        let story = self.story();
        let needs = self.needs_of(action);
        let mut is_slow = false;
        match action {
            StoryAction::Satisfy(serial) => {
                is_slow = !self.pass_checks(&needs);
                if is_slow
                    && action
                        .giver(story)
                        .is_some_and(|person| self.is_armed(person))
                {
                    self.delve.tried.insert(Attempt::Persuade(serial));
                    return self.be_caught(Phrase::Rebuffed);
                }
                if is_slow {
                    self.say(Phrase::WonOverSlowly, "");
                }
                if let Some(person) = action.giver(story) {
                    self.tell_winning_over(person);
                    if person.id == Person::LEADER {
                        self.tell_peace(person);
                    }
                }
            }
            StoryAction::Take(_) | StoryAction::Work(_) => {
                let meddling = match action {
                    StoryAction::Take(_) => Meddling::Theft,
                    _ => Meddling::Harmless,
                };
                if !self.go_unseen(meddling) {
                    return;
                }
                self.disturb_traps();
                if !self.is_exploring() {
                    return;
                }
                is_slow = !self.roll_to_work(action);
            }
            StoryAction::Incite => {
                let is_believed = self.pass_checks(&needs);
                if !is_believed {
                    self.delve.tried.insert(Attempt::Incite);
                    if self.is_confronted() {
                        self.be_caught(Phrase::Rebuffed);
                    }
                    return;
                }
            }
            StoryAction::Lure => {
                self.pay_any_fee(&needs);
                is_slow = !self.pass_checks(&needs);
            }
            _ => {}
        }

        let had_prize = self.run.holds(story, &story.objective);
        self.act_on_story(action);
        if !self.is_exploring() {
            return;
        }
        if self.headline.is_some() {
            self.turn_page();
        }
        if story.heist.is_some() && !had_prize && self.run.holds(story, &story.objective) {
            self.lose_cover();
        }
        if action == StoryAction::Lure {
            self.start_fight(None, None);
        } else if action.brings_attackers(story) {
            let meeting = Meeting::roll(self.dungeon.wandering.len(), &mut self.die);
            self.meet_wanderers(meeting.map(Meeting::made_hostile));
        } else if is_slow {
            self.pass_time(Pause::Turn);
        }
    }

    /// Rolls the check to work a mechanism, if the action is that and takes one. Returns false if it
    /// failed, which only makes the work slow: a story may need it done.
    fn roll_to_work(&mut self, action: StoryAction) -> bool {
        if let StoryAction::Work(serial) = action
            && let Some(mechanism) = self.story().mechanism_with_serial(serial)
            && let Some(check) = mechanism.does.check
            && !self.check(check)
        {
            self.say(Phrase::WorkedSlowly, "");
            return false;
        }
        true
    }

    /// Does an action on the story as a GM's button does, and tells what the party perceives of it.
    fn act_on_story(&mut self, action: StoryAction) {
        let party = &mut self.delve.party;
        let casualties =
            self.content
                .apply_to_bodies(self.dungeon, &self.run, action, party, &mut self.die);
        let harms = casualties.iter().map(|one| one.harm.clone()).collect();
        let Some(events) = self.run.events_of_action(self.dungeon, action, harms) else {
            return;
        };

        // The alarm is told when it is logged.
        let mut quiet = events.clone();
        quiet.retain(|event| !matches!(event, Event::Story(StoryEvent::Alarm(_))));
        let news = story_news(self.dungeon, &self.run, action, &quiet);
        if !news.is_empty() {
            self.told.push(Line::of(news.join(" ")));
        }
        for casualty in &casualties {
            if matches!(casualty.harm.victim, Victim::Character(_)) {
                self.told
                    .push(key::casualty(&casualty.name, &casualty.harm));
            }
        }
        self.log(events);
        if let Some(person) = action.giver(self.story()) {
            self.hear_clues_of(person);
        }
        self.tend_the_fallen();
    }

    /// Returns a line for each person whose want the party has heard, and has yet to meet.
    pub(super) fn wants_heard(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for person in &self.story().people {
            let is_settled = self.run.story.satisfied.contains(&person.id)
                || !self
                    .run
                    .has_done(self.dungeon, &Deed::Spared(person.id.clone()));
            if self.has_talked_to(person) && !is_settled && !person.wants.is_empty() {
                lines.push(key::labelled(
                    &capitalised(&person.short_name),
                    &format!("wants {}.", person.wants),
                ));
            }
        }
        lines
    }
}
