//! The referee itself: it plays a choice, logs what comes of it, and tells the party.

use super::present::Present;
use super::scene::Choice;
use super::state::{Delve, Page, Question, Stage};
use crate::content::{Content, Phrase};
use crate::model::character::Character;
use crate::model::dungeon::{Dungeon, Id, Room, RoomNumber, Story};
use crate::model::roll::Die;
use crate::model::run::{Event, Run, Secret, StoryEvent};
use crate::output::key::{self, Line};
use crate::util::geometry::square;
use crate::util::text::{self, capitalised};

/// Once a message has told this many characters under its picture, the story moves on to a new one.
const FULL_PAGE: usize = 1400;

/// A delve that can be played.
pub struct Referee<'a> {
    pub(super) content: &'a Content,
    /// The whole dungeon, as it was made.
    pub(super) dungeon: &'a Dungeon,
    pub now: Present,
    pub run: Run,
    pub delve: Delve,
    /// What has been added to the run. The caller must log it.
    pub events: Vec<Event>,
    pub(super) die: Box<dyn FnMut(u32) -> u32 + 'a>,
    /// The lines that the present choice has brought so far.
    pub(super) told: Vec<Line>,
    /// If the present choice starts a new message, how many of those lines go above its picture.
    opening_lines: Option<usize>,
    /// The title of that message, if it tells one of the story's great moments.
    pub(super) headline: Option<String>,
}

impl<'a> Referee<'a> {
    /// Takes up a delve where it was left. `dungeon` must be whole, and as it was made.
    pub fn new(
        content: &'a Content,
        dungeon: &'a Dungeon,
        now: Present,
        run: Run,
        delve: Delve,
        die: impl Die + 'a,
    ) -> Self {
        Self {
            content,
            dungeon,
            now,
            run,
            delve,
            events: Vec::new(),
            die: Box::new(die),
            told: Vec::new(),
            opening_lines: None,
            headline: None,
        }
    }

    /// Makes up the party with companions, and walks it into the first room.
    pub fn set_out(&mut self) {
        self.delve
            .close_ranks(self.content, self.dungeon.options.party_level);
        self.delve.stage = Stage::Exploring;
        self.delve.pack_potions(self.dungeon.options.difficulty);
        self.say(Phrase::SetOut, "");
        self.enter(self.entrance());
        self.describe_room(true);
        if !self.delve.is_sequel && self.is_exploring() {
            let advice = self.wording(Phrase::FirstAdvice, "", "");
            self.told.push(Line::default().italic(advice));
        }
        self.finish_choice();
    }

    /// Plays a choice for the player `user`. It must be one that the present scene offers them.
    pub fn choose(&mut self, user: i64, choice: &Choice) {
        self.delve.absent.remove(&user);
        self.delve.question = None;
        match *choice {
            Choice::Go(to) => self.take_way(to),
            Choice::Return(to) => self.travel(to),
            Choice::Read(clue) => self.read_clue(clue),
            Choice::Study(mechanism) => self.study(mechanism),
            Choice::Examine => self.examine_lesson(),
            Choice::Search => self.search(),
            Choice::Answer(index) => self.answer_puzzle(index),
            Choice::Talk(person) => self.talk(person),
            Choice::Story(action) => self.attempt(action),
            Choice::Sneak => self.sneak(),
            Choice::Parley => self.parley(),
            Choice::UseWay(fact) => self.use_way(fact),
            Choice::Attack => self.attack(),
            Choice::Pause(pause) => self.pause(pause),
            Choice::Heal => self.heal(),
            Choice::Ask(question) => self.delve.question = Some(question),
            Choice::PutAside => {}
            Choice::Leave => self.leave(),
            Choice::End(index) => self.end_with(index),
            Choice::StepOut => self.step_out(Phrase::SteppedOut),
            Choice::GoIn => self.go_in(),
            Choice::Spare => self.spare_leader(),
            Choice::GiveUp => self.lose(Phrase::GaveUp),
            Choice::Fight(ref choice) => self.choose_in_fight(user, choice),
        }
        self.finish_choice();
    }

    /// Lets whoever is now with the party show themselves, and writes all that was told onto the page.
    fn finish_choice(&mut self) {
        if self.is_exploring() && self.delve.question != Some(Question::Mercy) {
            self.mark_the_job();
            self.meet_creatures(Phrase::CreaturesCome);
        }
        let mut told = std::mem::take(&mut self.told);
        let page = &mut self.delve.page;
        let lines = page.earlier.iter().chain(&page.latest).chain(&told);
        let is_full = !told.is_empty() && lines.map(Line::length).sum::<usize>() > FULL_PAGE;

        if let Some(count) = self.opening_lines.take().or(is_full.then_some(0)) {
            *page = Page {
                number: page.number + 1,
                headline: self.headline.take(),
                latest: told.split_off(count),
                opening: told,
                earlier: Vec::new(),
            };
        } else if !told.is_empty() {
            page.earlier.append(&mut page.latest);
            page.latest = told;
        }
    }

    /// Starts a new message, with what has been told so far above its picture.
    pub(super) fn turn_page(&mut self) {
        self.opening_lines = Some(self.told.len());
    }

    /// Adds deeds to the run, with all that follows from them and all that they earn.
    pub(super) fn log(&mut self, deeds: Vec<Event>) {
        let events = self
            .content
            .with_consequences(self.dungeon, &self.run, deeds);
        self.run.extend(events.iter().cloned());
        self.now
            .update(self.content, self.dungeon, &self.run, &events);
        for event in &events {
            if let Event::Story(StoryEvent::Alarm(number)) = *event
                && let Some(stage) = self.story().alarm_stage(number)
            {
                self.tell_of("The alarm spreads.", &stage.text);
                self.delve.passed.clear();
            }
        }
        self.events.extend(events);
    }

    /// Logs that the party has been shown something in or beside its room.
    pub(super) fn show(&mut self, secret: Secret) {
        let room = self.here();
        self.log(vec![Event::Shown { room, secret }]);
    }

    /// Logs that these doors are open, these traps sprung or these treasures taken.
    pub(super) fn spend(&mut self, ids: impl IntoIterator<Item = Id>) {
        let room = self.here();
        let is_spent = true;
        self.log(
            ids.into_iter()
                .map(|id| Event::Marked { room, id, is_spent })
                .collect(),
        );
    }

    /// Raises a heist's alarm by one stage. Any other story takes no notice.
    pub(super) fn raise_alarm(&mut self) {
        if let Some(stage) = self.run.next_alarm_stage(self.story()) {
            self.log(vec![StoryEvent::Alarm(stage).into()]);
        }
    }

    /// Tells a line that has a bold `label` before its `words`.
    pub(super) fn tell_of(&mut self, label: &str, words: &str) {
        self.told.push(key::labelled(&capitalised(label), words));
    }

    /// Tells a phrase about `what`, in which any character who is awake may figure.
    pub(super) fn say(&mut self, phrase: Phrase, what: &str) {
        let awake: Vec<&Character> = self.awake().collect();
        let who = awake.get(self.variety() % awake.len().max(1));
        let who = who.map_or(String::new(), |character| character.name.clone());
        self.say_of(phrase, &who, what);
    }

    /// Tells a phrase about the character called `who`, and about `what`.
    pub(super) fn say_of(&mut self, phrase: Phrase, who: &str, what: &str) {
        self.told.push(Line::of(self.wording(phrase, who, what)));
    }

    /// Tells a phrase about `what` on the end of the last line that was told.
    pub(super) fn add(&mut self, phrase: Phrase, what: &str) {
        let words = self.wording(phrase, "", what);
        let line = match self.told.pop() {
            Some(last) => last.plain(format!(" {words}")),
            None => Line::of(words),
        };
        self.told.push(line);
    }

    /// Returns one of the wordings of a phrase, about `who` and `what`.
    pub(super) fn wording(&self, phrase: Phrase, who: &str, what: &str) -> String {
        let wordings = self.content.narration.wordings(phrase);
        let wording = &wordings[self.variety() / 7 % wordings.len()];
        let words = text::fill(wording, |name| {
            Some(if name == "who" { who } else { what }.to_owned())
        });
        capitalised(&words)
    }

    /// Returns a number by which to pick a wording. It spends no die, so words never change a roll.
    fn variety(&self) -> usize {
        let page = &self.delve.page;
        let lines = page.earlier.len() + page.latest.len() + self.told.len();
        square(page.number as i32, lines as i32).noise(self.here().into()) as usize
    }

    pub(super) fn story(&self) -> &'a Story {
        self.dungeon.story()
    }

    pub(super) fn entrance(&self) -> RoomNumber {
        self.dungeon.floors[0].entrance_room().unwrap_or(1)
    }

    /// Returns the number of the party's room.
    pub(super) fn here(&self) -> RoomNumber {
        self.run.party.unwrap_or_else(|| self.entrance())
    }

    /// Returns the party's room as it is now.
    pub(super) fn room(&self) -> &Room {
        self.now
            .dungeon
            .room(self.here())
            .expect("the party is in one of the dungeon's rooms")
    }

    /// Returns the characters who are conscious.
    pub(super) fn awake(&self) -> impl Iterator<Item = &Character> {
        self.delve.party.iter().filter(|one| one.is_conscious())
    }

    /// Returns whether the party is still free to carry on with what it was doing: no fight has
    /// broken out, and the delve has not ended.
    pub(super) fn is_exploring(&self) -> bool {
        matches!(self.delve.stage, Stage::Exploring)
    }
}
