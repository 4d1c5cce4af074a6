//! The battle that a party can start between two sides of a feud. Every function here needs the
//! dungeon as it was made, with the feud's camps and the rooms of its people.

use super::{Run, StoryAction};
use crate::model::dungeon::{Dungeon, Monster, Person, RoomNumber, Story};

impl Run {
    /// Returns what can be done about a feud in a room. Its battle can be started in any camp that is
    /// still manned, while both heads are at large and the victim has not been won over.
    pub(super) fn feud_action(&self, dungeon: &Dungeon, room: RoomNumber) -> Option<StoryAction> {
        let story = dungeon.story();
        story.feuding_parties()?;
        let feud = story.feud.as_ref()?;
        if !feud.camps.contains(&room) {
            return None;
        }
        if self.story.battle.is_some() {
            return Some(StoryAction::UndoIncite);
        }
        let is_settled = self.story.satisfied.contains(&feud.victim)
            || self.has_overcome(dungeon, &feud.victim)
            || self.has_overcome(dungeon, &feud.attacker);
        let mut monsters = dungeon.room(room)?.monsters.iter();
        let is_manned = monsters.any(|monster| !self.has_spent(monster.id));
        (is_manned && !is_settled).then_some(StoryAction::Incite)
    }

    /// Returns the followers who would fall if a feud's battle were fought now: half of the attackers,
    /// rounded up, and all who are with the victim.
    pub fn losses_in_battle<'a>(&self, dungeon: &'a Dungeon) -> Vec<&'a Monster> {
        let story = dungeon.story();
        let (Some(feud), Some((_, victim))) = (&story.feud, story.feuding_parties()) else {
            return Vec::new();
        };
        let mut attackers = Vec::new();
        for &camp in &feud.camps {
            attackers.extend(self.followers_at_home(dungeon, camp));
        }
        // Taking every other one spreads the losses over the camps.
        let mut fallen: Vec<&Monster> = attackers.into_iter().step_by(2).collect();
        fallen.extend(self.followers_at_home(dungeon, victim.room));
        fallen
    }

    /// Returns whether the party has set another side on this person, who will not forgive it.
    pub fn was_attacked(&self, story: &Story, person: &Person) -> bool {
        let feud = story.feud.as_ref();
        self.story.battle.is_some() && feud.is_some_and(|feud| feud.victim == person.id)
    }

    /// Returns whether the party has set the creatures of this room on another side.
    pub fn has_incited(&self, story: &Story, room: RoomNumber) -> bool {
        let feud = story.feud.as_ref();
        self.story.battle.is_some() && feud.is_some_and(|feud| feud.camps.contains(&room))
    }
}
