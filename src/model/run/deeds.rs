//! Answers what a story asks of a run: whether the party has done a deed, and what that has won it.

use super::{Run, Secret};
use crate::model::dungeon::{
    AlarmResponse, Boon, Deed, Dungeon, Id, MistakeCost, Person, RoomNumber, Story,
};
use crate::model::money::Money;

impl Run {
    /// Returns whether the party has done a deed. One that is done on the spot, such as paying, is
    /// never in the record, and gives `false`.
    ///
    /// `dungeon` must be as it was made, and have the rooms of the story's people.
    pub fn has_done(&self, dungeon: &Dungeon, deed: &Deed) -> bool {
        let story = dungeon.story();
        match deed {
            Deed::Knows(fact) => self.knows(story, fact),
            Deed::Holds(id) => self.holds(story, id),
            Deed::Overcame(person) => {
                let is_peace = person == Person::LEADER && self.story.satisfied.contains(person);
                is_peace || self.has_overcome(dungeon, person)
            }
            Deed::Spared(person) => {
                let ids = dungeon.ids_of_person(person);
                !ids.into_iter().any(|id| self.has_killed(id))
            }
            Deed::Satisfied(person) => self.story.satisfied.contains(person),
            Deed::Worked(mechanism) => self.story.is_worked(mechanism),
            Deed::Accused(person) => self.story.accused.contains(person),
            Deed::Unseen => match &story.heist {
                Some(heist) => usize::from(self.story.alarm) < heist.alarm.len().max(1),
                None => true,
            },
            Deed::InTime => self.is_in_time(story),
            Deed::Pays | Deed::Passes(_) => false,
        }
    }

    /// Returns whether the party has killed the story's person with this id, driven them off or
    /// made them yield. That person's room must be among those that were read.
    pub fn has_overcome(&self, dungeon: &Dungeon, person: &str) -> bool {
        let ids = dungeon.ids_of_person(person);
        ids.into_iter().any(|id| self.has_spent(id))
    }

    /// Returns whether the party has been shown a clue to the fact with this id, or been told it.
    pub fn knows(&self, story: &Story, fact: &str) -> bool {
        let mut clues = story.clues.iter().filter(|clue| clue.fact == fact);
        clues.any(|clue| self.shows(Secret::Clue(clue.serial)))
            || self.has_boon(story, &Boon::Tells(fact.to_owned()))
    }

    /// Returns whether the party has the thing with this id, or the care of that person. Somebody
    /// who has joined the party is in its care.
    pub fn holds(&self, story: &Story, id: &str) -> bool {
        let is_lost = story
            .person(id)
            .is_some_and(|person| self.has_killed(person.serial));
        let is_handed = self.has_boon(story, &Boon::Hands(id.to_owned()));
        let has_joined = self
            .satisfied_people(story)
            .any(|person| person.id == id && person.gives.contains(&Boon::Joins));
        !is_lost && (is_handed || has_joined || self.story.held.contains(id))
    }

    /// Returns whether anybody whose want has been met gives this boon.
    pub fn has_boon(&self, story: &Story, boon: &Boon) -> bool {
        self.satisfied_people(story)
            .any(|person| person.gives.contains(boon))
    }

    fn satisfied_people<'a>(&self, story: &'a Story) -> impl Iterator<Item = &'a Person> {
        let people = story.people.iter();
        people.filter(|person| self.story.satisfied.contains(&person.id))
    }

    /// Returns whether a person goes where the party goes, having joined it or being in its care.
    pub fn is_companion(&self, story: &Story, person: &Person) -> bool {
        !self.has_spent(person.serial) && self.holds(story, &person.id)
    }

    /// Returns whether the side that holds a room lets the party by, because somebody has granted
    /// it passage, peace has been made with the leader, or they have fought a feud's battle.
    pub fn has_passage_through(&self, story: &Story, room: RoomNumber) -> bool {
        if self.has_incited(story, room) {
            return true;
        }
        let Some(side) = story.side_in(room) else {
            return false;
        };
        self.satisfied_people(story).any(|person| {
            let grants_passage =
                person.id == Person::LEADER || person.gives.contains(&Boon::Passage);
            grants_passage && person.side.unwrap_or(Story::LEADERS_SIDE) == side
        })
    }

    /// Returns whether a heist's alarm has reached a stage at which the guards respond like this.
    pub fn has_provoked(&self, story: &Story, response: AlarmResponse) -> bool {
        let stages = story.heist.iter().flat_map(|heist| &heist.alarm);
        let mut reached = stages.take(self.story.alarm.into());
        reached.any(|stage| stage.response == response)
    }

    /// Returns what the job pays, after a race's bonus or any wrong accusations that each halve it.
    pub fn reward_due(&self, story: &Story) -> Money {
        let mut reward = story.reward;
        let bonus_step = story.race.as_ref().and_then(|race| race.bonus_step);
        if bonus_step.is_some_and(|step| self.is_ahead_of(story, step)) {
            reward = reward.times(2);
        }
        if let Some(mystery) = &story.mystery
            && mystery.cost == MistakeCost::Reward
        {
            for accused in &self.story.accused {
                if *accused != mystery.culprit {
                    reward = reward.divided_by(2);
                }
            }
        }
        reward
    }

    /// Returns whether the last step of the story's clock has yet to come, or never will.
    pub fn is_in_time(&self, story: &Story) -> bool {
        let Some(last_step) = story.clock_minutes.len().checked_sub(1) else {
            return true;
        };
        self.is_ahead_of(story, last_step)
    }

    /// Returns whether the step of the story's clock with this index has yet to come, or never will.
    pub fn is_ahead_of(&self, story: &Story, step: usize) -> bool {
        story.clock_steps_due(self.minutes) <= step || self.averted.contains(&step)
    }
}

impl Dungeon {
    /// Returns the ids under which a run may record the story's person with this id: their serial,
    /// and the id of their monster if they are hostile.
    pub(super) fn ids_of_person(&self, person: &str) -> Vec<Id> {
        let mut ids = Vec::from_iter(self.story().person(person).map(|person| person.serial));
        for monster in self.rooms().flat_map(|room| &room.monsters) {
            if monster.person.as_deref() == Some(person) {
                ids.push(monster.id);
            }
        }
        ids
    }
}
