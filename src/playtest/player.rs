//! A player made of rules, who sees only a delve's scenes and picks among their offers.

use std::collections::BTreeMap;

use crate::delve::{Choice, FightChoice, JobState, Offer, OfferGroup, Phase, Question, Scene};
use crate::model::dungeon::RoomNumber;
use crate::model::run::{Pause, StoryAction};
use crate::util::geometry::square;

/// A player goes back to one room no more than this many times for each reason, so that it cannot dither.
const MOST_RETURNS: u32 = 3;
/// A player with nothing left to try roams for this many moves, in case its quarry does too.
const MOST_ROAMING: u32 = 24;
/// How a player goes about a delve.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PlayStyle {
    /// It looks at everything, talks to everyone, uses what it learns, and fights when it must. It leaves
    /// as soon as that button is green, or the job is done and somebody is Bloodied.
    Reader,
    /// It reads nothing, talks to nobody, attacks whatever it meets, and guesses at riddles.
    Fighter,
    /// It is a reader who is trying a delve again. The number decides which way it takes when it has no
    /// reason to prefer one, and whether it would rather creep than talk.
    Retrier(u32),
}

/// Why a player goes back to a room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Errand,
    WayOn,
    /// It would rather come back to the person in its way once it has learnt more.
    PuttingOff,
    /// Nothing is left to try but those who are still on guard there.
    Showdown,
}

/// A player, and what it remembers of one delve.
pub struct Player {
    style: PlayStyle,
    returns: BTreeMap<(RoomNumber, Reason), u32>,
    /// The titles of the scenes in which somebody armed could be approached.
    lairs: Vec<String>,
    roaming: u32,
}

/// Returns the index of the first offer of a scene that `is_wanted` picks.
fn find(scene: &Scene, is_wanted: impl Fn(&Offer) -> bool) -> Option<usize> {
    scene.offers.iter().position(is_wanted)
}

fn find_choice(scene: &Scene, choice: &Choice) -> Option<usize> {
    find(scene, |offer| offer.choice == *choice)
}

impl Player {
    pub fn new(style: PlayStyle) -> Self {
        Self {
            style,
            returns: BTreeMap::new(),
            lairs: Vec::new(),
            roaming: 0,
        }
    }

    /// Returns the index of the offer that this player takes, or `None` if the scene has none for it.
    pub fn pick(&mut self, scene: &Scene) -> Option<usize> {
        let is_answer = |offer: &Offer| matches!(offer.choice, Choice::PutAside | Choice::End(_));
        if find(scene, is_answer).is_some() {
            return Some(self.answer(scene));
        }
        match scene.phase {
            Phase::Exploring => self.explore(scene),
            Phase::Confronted => self.confront(scene),
            Phase::Outside => recover_outside(scene),
            Phase::Fighting => take_turn(scene),
            Phase::Gathering | Phase::Ended(_) => None,
        }
    }

    fn reads(&self) -> bool {
        self.style != PlayStyle::Fighter
    }

    /// Answers a question as the clues say, or else with the first answer, which is a guess or a kindness.
    fn answer(&self, scene: &Scene) -> usize {
        find(scene, |offer| self.reads() && offer.is_taught).unwrap_or(0)
    }

    /// Returns whether this player creeps wherever it can, and leaves as soon as it can.
    fn is_furtive(&self) -> bool {
        matches!(self.style, PlayStyle::Retrier(whim) if whim % 2 == 1)
    }

    /// Deals with creatures who are in the way.
    fn confront(&mut self, scene: &Scene) -> Option<usize> {
        let attack = find_choice(scene, &Choice::Attack);
        if !self.reads() {
            return attack;
        }
        let sneak = find_choice(scene, &Choice::Sneak);
        if sneak.is_some() && self.is_furtive() {
            return sneak;
        }
        let talk = find(scene, |offer| matches!(offer.choice, Choice::Talk(_)));
        if talk.is_some() {
            self.lairs.push(scene.title.clone());
        }
        let learnt = find(scene, |offer| match offer.choice {
            Choice::Read(_) | Choice::UseWay(_) => true,
            Choice::Talk(_) => !offer.is_risky,
            Choice::Story(action) => would_do(action, scene),
            _ => false,
        });
        if learnt.is_some() {
            return learnt;
        }
        let has_time = scene.job != JobState::Racing;
        if self.lairs.contains(&scene.title)
            && has_time
            && let Some(elsewhere) = self.go_back(scene, Reason::PuttingOff)
        {
            return Some(elsewhere);
        }
        let sneak = sneak.filter(|_| self.roaming == 0);
        let parley = find_choice(scene, &Choice::Parley).filter(|_| self.roaming == 0);
        talk.or(sneak).or(parley).or(attack)
    }

    /// Does the most pressing thing in a room with nobody in the way.
    fn explore(&mut self, scene: &Scene) -> Option<usize> {
        let is_button = |offer: &Offer| offer.group == OfferGroup::Buttons;
        let has_time = scene.job != JobState::Racing;
        let is_battered = scene.party.iter().any(|one| one.health.is_bloodied());
        let is_time_to_go = |offer: &Offer| {
            let is_over = scene.job == JobState::TooLate;
            let is_impatient =
                (!self.reads() || self.is_furtive() || is_battered) && scene.job == JobState::Done;
            offer.choice == Choice::Leave && (offer.is_taught || is_over || is_impatient)
        };
        let is_recovery = |offer: &Offer| match offer.choice {
            Choice::Heal => is_button(offer),
            Choice::Pause(Pause::ShortRest) => is_button(offer) && has_time,
            Choice::Pause(Pause::LongRest) => is_spent(scene) && has_time,
            _ => false,
        };
        let is_worth_doing = |offer: &Offer| match offer.choice {
            Choice::Read(_) | Choice::Study(_) | Choice::Examine | Choice::Talk(_) => self.reads(),
            Choice::Story(action) => would_do(action, scene),
            Choice::Ask(Question::Accusation) => offer.is_taught,
            Choice::Ask(Question::Puzzle) => true,
            Choice::Search => !offer.is_risky && has_time,
            _ => false,
        };
        let here = find(scene, is_recovery)
            .or_else(|| find(scene, is_worth_doing))
            .or_else(|| find(scene, is_time_to_go));
        if here.is_some() {
            return here;
        }
        let way_on = self.way_on(scene);
        way_on
            .filter(|_| !has_time)
            .or_else(|| self.go_back(scene, Reason::Errand))
            .or(way_on)
            .or_else(|| self.go_back(scene, Reason::WayOn))
            .or_else(|| self.last_resort(scene))
    }

    /// Returns a way to somewhere new, which is one that the clues point to if there is one.
    fn way_on(&self, scene: &Scene) -> Option<usize> {
        let mut ways: Vec<usize> = (0..scene.offers.len()).collect();
        ways.retain(|&index| matches!(scene.offers[index].choice, Choice::Go(_)));
        if self.reads() && ways.iter().any(|&index| scene.offers[index].is_taught) {
            ways.retain(|&index| scene.offers[index].is_taught);
        }
        let whim = match self.style {
            PlayStyle::Retrier(whim) => square(scene.page.number as i32, 0).noise(whim) as usize,
            PlayStyle::Reader | PlayStyle::Fighter => 0,
        };
        ways.get(whim % ways.len().max(1)).copied()
    }

    /// Returns the offer of the nearest room that is worth going back to for a `reason`.
    fn go_back(&mut self, scene: &Scene, reason: Reason) -> Option<usize> {
        for (index, offer) in scene.offers.iter().enumerate() {
            let Choice::Return(room) = offer.choice else {
                continue;
            };
            let is_worth_it = match reason {
                Reason::Errand => offer.is_taught,
                Reason::WayOn => offer.leads_on && !offer.is_risky,
                Reason::PuttingOff => (offer.is_taught || offer.leads_on) && !offer.is_risky,
                Reason::Showdown => offer.is_risky,
            };
            let returns = self.returns.entry((room, reason)).or_default();
            if is_worth_it && *returns < MOST_RETURNS {
                *returns += 1;
                return Some(index);
            }
        }
        None
    }

    /// Returns what a player does when it has been everywhere: it leaves if the job is done, or else
    /// faces whoever is on guard, guesses the culprit, attacks whoever is left, and roams. After that it
    /// takes any ending that it has earned, or gives up.
    fn last_resort(&mut self, scene: &Scene) -> Option<usize> {
        let leave = find_choice(scene, &Choice::Leave);
        if scene.job == JobState::Done && leave.is_some() {
            return leave;
        }
        if let Some(guarded) = self.go_back(scene, Reason::Showdown) {
            return Some(guarded);
        }
        let desperate = [
            Choice::Ask(Question::Accusation),
            Choice::Attack,
            Choice::Search,
        ];
        if let Some(index) = desperate
            .iter()
            .find_map(|choice| find_choice(scene, choice))
        {
            return Some(index);
        }
        let offers = 0..scene.offers.len();
        let places: Vec<usize> = offers
            .filter(|&index| matches!(scene.offers[index].choice, Choice::Return(_)))
            .collect();
        if self.roaming < MOST_ROAMING && !places.is_empty() {
            self.roaming += 1;
            return Some(places[self.roaming as usize % places.len()]);
        }
        leave.or(find_choice(scene, &Choice::Ask(Question::GivingUp)))
    }
}

/// Returns whether a player would ever take an action on the story.
fn would_do(action: StoryAction, scene: &Scene) -> bool {
    match action {
        StoryAction::PutBack(_) => false,
        StoryAction::Work(_) => scene.job != JobState::Racing,
        _ => true,
    }
}

/// Takes whatever rest is to be had outside, the longest first, and then goes back in.
fn recover_outside(scene: &Scene) -> Option<usize> {
    let long_rest = find_choice(scene, &Choice::Pause(Pause::LongRest)).filter(|_| is_spent(scene));
    let rest = long_rest.or(find_choice(scene, &Choice::Pause(Pause::ShortRest)));
    let rest = rest.filter(|_| scene.job != JobState::Racing);
    rest.or(find_choice(scene, &Choice::GoIn))
}

/// Takes a turn in a fight: it uses the weakness if it can, and otherwise plays as a companion would.
fn take_turn(scene: &Scene) -> Option<usize> {
    let finish = find_choice(scene, &Choice::Fight(FightChoice::Finish));
    let learnt = find(scene, |offer| offer.is_taught);
    finish
        .or(learnt)
        .or(find_choice(scene, &Choice::Fight(FightChoice::StandIn)))
}

/// Returns whether the party has less than half of its hit points.
fn is_spent(scene: &Scene) -> bool {
    let living = scene.party.iter().filter(|one| !one.is_dead());
    let left: u16 = living.clone().map(|one| one.health.hp).sum();
    let most: u16 = living.map(|one| one.health.most_hp).sum();
    2 * left < most
}
