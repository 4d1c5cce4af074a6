//! What the players are shown of a delve at one moment, and all that they can choose in it.

use super::Referee;
use super::fights::FightChoice;
use super::job::JobState;
use super::state::{Attempt, DelveResult, Page, Question, Stage};
use crate::model::character::Character;
use crate::model::dungeon::{Deed, Id, Lesson, MINUTES_PER_ROOM, RoomNumber};
use crate::model::run::{Pause, StoryAction};
use crate::output::key::{self, Line, Section};
use crate::util::text::capitalised;
use crate::view::{FightView, Recap, View, ViewMode};

/// No scene has more buttons than this. Any further choices go into a menu.
pub const MOST_BUTTONS: usize = 8;

/// One moment of a delve. It holds nothing that the party does not know.
#[derive(Debug, Clone, PartialEq)]
pub struct Scene {
    pub phase: Phase,
    /// The dungeon's name.
    pub adventure: String,
    pub title: String,
    pub page: Page,
    /// What the party needs to know in order to choose, such as the ways on.
    pub prompt: Vec<Line>,
    pub offers: Vec<Offer>,
    pub party: Vec<Character>,
    /// The level that the adventure is for.
    pub level: u8,
    pub job: JobState,
}

/// How far a delve has got, as its players know it.
#[derive(Debug, Clone, PartialEq)]
pub enum Phase {
    Gathering,
    Exploring,
    /// There are creatures in the way, who must be fought, got past or left.
    Confronted,
    /// The party is outside the entrance, and may go in again.
    Outside,
    Fighting,
    Ended(DelveResult),
}

/// Something that the party can do.
#[derive(Debug, Clone, PartialEq)]
pub enum Choice {
    /// Takes the way to this next room, or tackles the door on it.
    Go(RoomNumber),
    /// Goes back to this room, however far that is.
    Return(RoomNumber),
    /// Looks at the clue with this serial, or listens to it.
    Read(Id),
    /// Studies the mechanism with this serial.
    Study(Id),
    /// Looks at the oddity that shows a puzzle's rule.
    Examine,
    Search,
    /// Gives the room's puzzle the answer with this index.
    Answer(usize),
    /// Approaches the person with this serial.
    Talk(Id),
    Story(StoryAction),
    Sneak,
    Parley,
    /// Uses the way round that the fact with this index teaches.
    UseWay(usize),
    Attack,
    Pause(Pause),
    /// Spends a spell or a potion on whoever is worst hurt.
    Heal,
    Ask(Question),
    /// Leaves the open question unanswered.
    PutAside,
    /// Leaves the dungeon, with the ending that has been earned.
    Leave,
    /// Takes the story's ending with this index.
    End(usize),
    /// Backs out by the entrance, which ends nothing.
    StepOut,
    GoIn,
    /// Saves the life of the leader, who has been struck down.
    Spare,
    GiveUp,
    Fight(FightChoice),
}

/// A choice as it is put to the party.
#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    pub choice: Choice,
    pub label: String,
    pub group: OfferGroup,
    /// Whether what the party has learnt or done points to it.
    pub is_taught: bool,
    /// Whether it is likely to start a fight, or cannot be taken back.
    pub is_risky: bool,
    /// Whether it leads to a way that the party has not tried.
    pub leads_on: bool,
    /// The only player who may choose it, if it is one character's turn.
    pub player: Option<i64>,
}

/// Where in a scene a choice is offered.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OfferGroup {
    Buttons,
    /// The menu of rooms to go back to, or in a fight of where to move.
    Places,
    /// The menu of all else.
    Others,
}

/// What the picture of a scene shows.
pub enum ScenePicture {
    /// The party's room, in the players' view.
    Room(Box<View>, RoomNumber),
    Fight(Box<FightView>),
    /// The whole dungeon with all its secrets, once the delve has ended.
    Map(Box<View>),
}

/// All that a party has been told, for a player who has lost the thread.
pub struct Journal {
    pub sections: Vec<Section>,
    /// The map so far.
    pub view: View,
}

impl Offer {
    /// Returns the offer of a button that any of the party's players may press.
    pub(super) fn new(choice: Choice, label: impl Into<String>) -> Self {
        Self {
            choice,
            label: label.into(),
            group: OfferGroup::Buttons,
            is_taught: false,
            is_risky: false,
            leads_on: false,
            player: None,
        }
    }

    pub(super) fn within(self, group: OfferGroup) -> Self {
        Self { group, ..self }
    }

    pub(super) fn risky(self) -> Self {
        Self {
            is_risky: true,
            ..self
        }
    }

    pub(super) fn taught(self) -> Self {
        Self {
            is_taught: true,
            ..self
        }
    }
}

impl Referee<'_> {
    /// Returns the present scene.
    pub fn scene(&self) -> Scene {
        let mut prompt = Vec::new();
        let offers = self.offers(&mut prompt);
        let adventure = self.dungeon.name.to_string();
        let mut page = self.delve.page.clone();
        page.unbold(&self.idle_nouns(&offers));
        let mut place = format!("{}. {}", self.here(), self.room().name);
        if let Some(headline) = &page.headline {
            place = format!("{headline} · {place}");
        }
        let (phase, title) = match &self.delve.stage {
            Stage::Gathering => {
                page.opening = vec![Line::of(&self.dungeon.hook)];
                (Phase::Gathering, adventure.clone())
            }
            Stage::Exploring if self.is_confronted() => (Phase::Confronted, place),
            Stage::Exploring => (Phase::Exploring, place),
            Stage::Outside => (Phase::Outside, "Outside".to_owned()),
            Stage::Fighting(fight) => (Phase::Fighting, format!("Round {} · {place}", fight.round)),
            Stage::Ended(result) => {
                let verdict = if result.is_won {
                    "the job is done"
                } else {
                    "the end"
                };
                (
                    Phase::Ended(result.clone()),
                    format!("{adventure}: {verdict}"),
                )
            }
        };
        Scene {
            phase,
            adventure,
            title,
            page,
            prompt,
            offers,
            party: self.delve.party.clone(),
            level: self.dungeon.options.party_level,
            job: self.job_state(),
        }
    }

    /// Returns all that the party can do now, and adds to `prompt` what it needs to know to choose.
    fn offers(&self, prompt: &mut Vec<Line>) -> Vec<Offer> {
        let mut offers = match (&self.delve.stage, self.delve.question) {
            (Stage::Gathering | Stage::Ended(_), _) => return Vec::new(),
            (_, Some(question)) => return self.offer_answers_to(question, prompt),
            (Stage::Fighting(fight), None) => self.offer_turn(fight, prompt),
            (Stage::Exploring, None) => self.offer_exploring(prompt),
            (Stage::Outside, None) => self.offer_outside(prompt),
        };
        let give_up = Offer::new(Choice::Ask(Question::GivingUp), "Give up");
        offers.push(give_up.within(OfferGroup::Others));
        if offers
            .iter()
            .all(|offer| offer.group != OfferGroup::Buttons)
        {
            prompt.push(Line::of(
                "No way is left untried. The journal has all that you have been told.",
            ));
            for offer in &mut offers {
                if offer.group == OfferGroup::Others {
                    offer.group = OfferGroup::Buttons;
                }
            }
        }
        keep_to_most_buttons(&mut offers);
        offers
    }

    fn offer_answers_to(&self, question: Question, prompt: &mut Vec<Line>) -> Vec<Offer> {
        let mut offers = match question {
            Question::Puzzle => self.offer_answers(prompt),
            Question::Accusation => self.offer_accusations(prompt),
            Question::Ending => return self.offer_endings(prompt),
            Question::Mercy => return self.offer_mercy(prompt),
            Question::GivingUp => {
                prompt.push(
                    Line::default()
                        .bold("Give up?")
                        .plain(" That ends the adventure for everyone, unpaid."),
                );
                vec![Offer::new(Choice::GiveUp, "Yes, give up").risky()]
            }
        };
        offers.push(Offer::new(Choice::PutAside, "Not yet"));
        offers
    }

    fn offer_exploring(&self, prompt: &mut Vec<Line>) -> Vec<Offer> {
        let is_confronted = self.is_confronted();
        let mut offers = Vec::new();
        if !is_confronted {
            offers.extend(self.offer_leaving());
        }
        offers.extend(self.offer_story(is_confronted));
        if !is_confronted {
            offers.extend(self.offer_finds());
            offers.extend(self.offer_pauses());
        }
        offers.extend(self.offer_dealings());
        offers.extend(self.offer_ways(prompt));
        if is_confronted {
            prompt.extend(self.showdown_lines());
            prompt.push(self.odds_line());
        } else {
            prompt.push(self.job_line());
        }
        prompt.extend(self.pressures());
        offers
    }

    /// Returns a line on each thing that presses on the party: the clock, the alarm, and whoever is on
    /// the move if it has learnt their timetable.
    pub(super) fn pressures(&self) -> Vec<Line> {
        let story = self.story();
        let mut lines = Vec::new();
        let mut needs = story.ending_terms.iter().flat_map(|terms| &terms.needs);
        if needs.any(|deed| *deed == Deed::InTime)
            && self.job_state() != JobState::Done
            && let Some(&deadline) = story.clock_minutes.last()
            && deadline > self.run.minutes
        {
            let left = key::duration(deadline - self.run.minutes);
            let pace = if story.counts_walking() {
                " Each move or search takes ten minutes."
            } else {
                ""
            };
            lines.push(key::labelled("Time left:", &format!("{left}.{pace}")));
        }
        if let Some(heist) = &story.heist {
            let stage = format!(
                "{} of {}. Noise and fighting raise it.",
                self.run.story.alarm,
                heist.alarm.len()
            );
            lines.push(key::labelled("Alarm:", &stage));
        }
        if self.has_learnt(&Lesson::Timetable)
            && let Some(roamers) = self.run.roamers(self.dungeon)
            && roamers.room != self.here()
        {
            let next = self.run.next_room_of(story, &roamers, MINUTES_PER_ROOM);
            let place = |room| format!("{} ({room})", self.name_of_room(room));
            let words = if next == roamers.room {
                format!("should be in {} now, and will stay a while.", place(next))
            } else {
                let (now, next) = (place(roamers.room), place(next));
                format!("should be in {now} now, and goes to {next} next.")
            };
            lines.push(key::labelled(
                &capitalised(&self.introduced(roamers.person)),
                &words,
            ));
        }
        lines
    }

    /// Returns what the present scene's picture shows. The job has none.
    pub fn picture(&self) -> Option<ScenePicture> {
        let view = |mode| View::new(self.content, self.dungeon, mode);
        match &self.delve.stage {
            Stage::Gathering | Stage::Outside => None,
            Stage::Exploring => Some(ScenePicture::Room(
                Box::new(view(ViewMode::Players(&self.run))),
                self.here(),
            )),
            Stage::Fighting(fight) => {
                let fight_view =
                    FightView::new(view(ViewMode::Players(&self.run)), &self.battle(fight)?)?;
                Some(ScenePicture::Fight(Box::new(fight_view)))
            }
            Stage::Ended(_) => Some(ScenePicture::Map(Box::new(view(ViewMode::Running(
                &self.run,
            ))))),
        }
    }

    /// Returns the job, the party, what people want, what has been learnt, and the map so far.
    pub fn journal(&self) -> Journal {
        let story = self.story();
        let recap = Recap::of_delve(self.content, self.dungeon, &self.run);
        let mut learnt: Vec<Line> = recap.learnt.iter().map(key::handout).collect();
        for room in self.dungeon.rooms() {
            if let Some(oddity) = &room.oddity
                && self.delve.tried.contains(&Attempt::Lesson(room.number))
            {
                learnt.push(key::labelled(
                    &format!("{}:", capitalised(&oddity.glimpse.noun)),
                    &oddity.text,
                ));
            }
        }
        let held = story
            .things
            .iter()
            .filter(|thing| self.run.holds(story, &thing.id));
        let sections = [
            Section::new("The job", [Line::of(&self.dungeon.hook)]),
            Section::new(
                "You have",
                held.map(|thing| Line::of(capitalised(&thing.name))),
            ),
            Section::new("People", self.wants_heard()),
            Section::new("Learnt", learnt),
            Section::new(
                "The party",
                self.delve.party.iter().flat_map(key::character_lines),
            ),
        ];
        Journal {
            sections: sections.into_iter().flatten().collect(),
            view: View::new(self.content, self.dungeon, ViewMode::Players(&self.run)),
        }
    }
}

/// Moves buttons into the menu until no more than [`MOST_BUTTONS`] are left. The last go first, but the
/// ways on stay for as long as anything else can go.
fn keep_to_most_buttons(offers: &mut [Offer]) {
    let mut buttons: Vec<&mut Offer> = offers.iter_mut().collect();
    buttons.retain(|offer| offer.group == OfferGroup::Buttons);
    buttons.sort_by_key(|offer| !offer.leads_on);
    for offer in buttons.into_iter().skip(MOST_BUTTONS) {
        offer.group = OfferGroup::Others;
    }
}
