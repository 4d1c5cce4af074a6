//! What can be done to the story in a room, as data that a button or a program can choose.

use serde::{Deserialize, Serialize};

use super::{Retreat, Run};
use crate::model::dungeon::{Deed, Dungeon, Id, Lesson, MistakeCost, Person, RoomNumber, Story};

/// One thing that can be done to the story. Each id is the serial of a mechanism, a person or a
/// thing.
///
/// These are written into controls' ids, so a variant's meaning must not change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StoryAction {
    /// Works a mechanism.
    Work(Id),
    /// Works a mechanism back, if it is one that can be.
    PutBack(Id),
    /// Meets a person's want, which gives their boons.
    Satisfy(Id),
    /// Takes a thing, or takes a person into the party's care.
    Take(Id),
    /// Names a suspect as a mystery's culprit.
    Accuse(Id),
    /// Raises a heist's alarm to this stage, counting from 1.
    RaiseAlarm(u8),
    /// Draws a hunt's quarry to the ground on which it can be beaten.
    Lure,
    /// Has a hunt's quarry leave for the next room of its round.
    BreakOff,
    /// Sets one side of a feud on another.
    Incite,

    // The rest take back a GM's mistake.
    UndoWork(Id),
    UndoSatisfy(Id),
    UndoTake(Id),
    UndoAccuse(Id),
    /// Lowers a heist's alarm to this stage.
    LowerAlarm(u8),
    UndoLure,
    UndoIncite,
}

impl StoryAction {
    /// Returns the action that this one takes back, or `None` if it is a move that a party could make.
    pub fn undone(self) -> Option<Self> {
        match self {
            Self::UndoWork(serial) => Some(Self::Work(serial)),
            Self::UndoSatisfy(serial) => Some(Self::Satisfy(serial)),
            Self::UndoTake(serial) => Some(Self::Take(serial)),
            Self::UndoAccuse(serial) => Some(Self::Accuse(serial)),
            Self::LowerAlarm(stage) => Some(Self::RaiseAlarm(stage.saturating_add(1))),
            Self::UndoLure => Some(Self::Lure),
            Self::UndoIncite => Some(Self::Incite),
            _ => None,
        }
    }

    /// Returns the person whose want this action meets, if it meets one.
    pub fn giver(self, story: &Story) -> Option<&Person> {
        match self {
            Self::Satisfy(serial) => story.person_with_serial(serial),
            _ => None,
        }
    }

    /// Returns whether this is a wrong accusation whose cost is a fight.
    pub fn brings_attackers(self, story: &Story) -> bool {
        let (Self::Accuse(serial), Some(mystery)) = (self, &story.mystery) else {
            return false;
        };
        let suspect = story.person_with_serial(serial);
        let is_wrong = suspect.is_some_and(|suspect| suspect.id != mystery.culprit);
        is_wrong && mystery.cost == MistakeCost::Fight
    }

    /// Returns the deeds that a party must have done to earn this action. A GM may overrule them, so
    /// nothing else checks them. A thing with a keeper needs that keeper overcome, as one who is
    /// satisfied hands it over.
    pub fn needs(self, story: &Story) -> Vec<Deed> {
        match self {
            Self::Satisfy(serial) => match story.person_with_serial(serial) {
                Some(person) => person.needs.clone(),
                None => Vec::new(),
            },
            Self::Take(serial) => {
                let keeper = story
                    .thing_with_serial(serial)
                    .and_then(|thing| thing.keeper.clone());
                Vec::from_iter(keeper.map(Deed::Overcame))
            }
            Self::Incite => match &story.feud {
                Some(feud) => feud.needs.clone(),
                None => Vec::new(),
            },
            Self::Lure => {
                for fact in &story.facts {
                    if let Some(Lesson::Ground(exploit)) = &fact.teaches {
                        return [vec![Deed::Knows(fact.id.clone())], exploit.needs.clone()]
                            .concat();
                    }
                }
                Vec::new()
            }
            _ => Vec::new(),
        }
    }
}

impl Run {
    /// Returns all that can be done to the story in a room now. `dungeon` must be as it was made.
    pub fn story_actions(&self, dungeon: &Dungeon, room: RoomNumber) -> Vec<StoryAction> {
        let story = dungeon.story();
        let mut actions = Vec::new();
        for mechanism in story.mechanisms_in(room) {
            let serial = mechanism.serial;
            if !self.story.is_worked(&mechanism.id) {
                actions.push(StoryAction::Work(serial));
                continue;
            }
            if !mechanism.reverse_action.is_empty() {
                actions.push(StoryAction::PutBack(serial));
            }
            actions.push(StoryAction::UndoWork(serial));
        }
        for person in &story.people {
            if self.story.room_of(person.serial, person.room) == room {
                actions.extend(self.actions_with_person(dungeon, person));
            }
        }
        for thing in story.things_in(room) {
            if self.story.held.contains(&thing.id) {
                actions.push(StoryAction::UndoTake(thing.serial));
            } else if !self.holds(story, &thing.id) {
                actions.push(StoryAction::Take(thing.serial));
            }
        }
        actions.extend(self.accusations(story));
        actions.extend(self.alarm_actions(story));
        actions.extend(self.hunt_actions(dungeon, room));
        actions.extend(self.feud_action(dungeon, room));
        actions
    }

    /// Returns what can be done with a person, which is nothing once they are dead or have fled.
    fn actions_with_person(&self, dungeon: &Dungeon, person: &Person) -> Vec<StoryAction> {
        let story = dungeon.story();
        let mut ids = dungeon.ids_of_person(&person.id).into_iter();
        if ids.any(|id| self.has_spent(id) && self.retreat_of(id) != Some(Retreat::Yielded)) {
            return Vec::new();
        }
        let mut actions = Vec::new();
        let has_bargain = !person.wants.is_empty() || !person.gives.is_empty();
        if self.story.satisfied.contains(&person.id) {
            actions.push(StoryAction::UndoSatisfy(person.serial));
        } else if has_bargain && !self.was_attacked(story, person) {
            actions.push(StoryAction::Satisfy(person.serial));
        }
        if self.story.held.contains(&person.id) {
            actions.push(StoryAction::UndoTake(person.serial));
        } else if story.asks_to_hold(&person.id) && !self.holds(story, &person.id) {
            actions.push(StoryAction::Take(person.serial));
        }
        actions
    }

    /// Returns the accusations that can be made or taken back. None can be made once the culprit has
    /// been named.
    fn accusations(&self, story: &Story) -> Vec<StoryAction> {
        let Some(mystery) = &story.mystery else {
            return Vec::new();
        };
        let is_solved = self.story.accused.contains(&mystery.culprit);
        let mut actions = Vec::new();
        for suspect in mystery.suspects.iter().filter_map(|id| story.person(id)) {
            if self.story.accused.contains(&suspect.id) {
                actions.push(StoryAction::UndoAccuse(suspect.serial));
            } else if !is_solved {
                actions.push(StoryAction::Accuse(suspect.serial));
            }
        }
        actions
    }

    /// Returns the actions that raise and lower a heist's alarm by one stage, as far as it can go.
    fn alarm_actions(&self, story: &Story) -> Vec<StoryAction> {
        let mut actions = Vec::from_iter(self.next_alarm_stage(story).map(StoryAction::RaiseAlarm));
        if story.heist.is_some() {
            actions.extend(self.story.alarm.checked_sub(1).map(StoryAction::LowerAlarm));
        }
        actions
    }

    /// Returns the stage that a noise would raise the alarm to, or `None` if it can go no higher or
    /// the story is no heist.
    pub fn next_alarm_stage(&self, story: &Story) -> Option<u8> {
        let stages = story.heist.as_ref()?.alarm.len();
        (usize::from(self.story.alarm) < stages).then(|| self.story.alarm + 1)
    }

    /// Returns what can be done about a hunt's quarry in a room. It can be lured to its ground, and
    /// it can break off anywhere but there and in its lair.
    fn hunt_actions(&self, dungeon: &Dungeon, room: RoomNumber) -> Option<StoryAction> {
        let hunt = dungeon.story().hunt.as_ref()?;
        let quarry = self.roamers(dungeon)?;
        if room == hunt.ground && self.story.is_quarry_lured {
            Some(StoryAction::UndoLure)
        } else if room == hunt.ground {
            Some(StoryAction::Lure)
        } else if room == quarry.room && room != dungeon.goal {
            Some(StoryAction::BreakOff)
        } else {
            None
        }
    }
}

impl Story {
    /// Returns whether the person with this id is somebody to be taken into the party's care: the
    /// objective, or somebody whom the job, a want or an ending needs it to hold.
    fn asks_to_hold(&self, person: &str) -> bool {
        let of_people = self.people.iter().flat_map(|person| &person.needs);
        let of_endings = self.ending_terms.iter().flat_map(|terms| &terms.needs);
        let mut deeds = self.job.iter().chain(of_people).chain(of_endings);
        let is_objective = self.objective == person && person != Person::LEADER;
        is_objective || deeds.any(|deed| matches!(deed, Deed::Holds(id) if id == person))
    }
}
