//! Traps. One that is noticed is walked round, but must be disarmed before its room is rifled. One that
//! is not shows only its telltale sign, and goes off when the party crosses its room or walks its
//! passage without having searched.

use itertools::Itertools;

use super::Referee;
use crate::content::Phrase;
use crate::model::dungeon::{Mount, Trap};
use crate::model::effect::{Check, Condition, Effect, Skill};
use crate::model::resolve::{Source, Target, resolve};
use crate::model::run::Secret;
use crate::output::key;

/// An effect that has an area catches this many of a party that walks in file.
const CAUGHT_BY_AREA: usize = 2;
/// Outside a fight, friends soon help a character out of any condition but these.
const LASTING_CONDITIONS: [Condition; 3] = [
    Condition::Exhaustion,
    Condition::Petrified,
    Condition::Poisoned,
];

impl Referee<'_> {
    /// Returns whether a trap has been neither sprung nor locked safe.
    fn is_set(&self, trap: &Trap) -> bool {
        !self.run.has_spent(trap.id) && trap.does != Effect::default()
    }

    /// Returns whether a trap is set, and the party has not found it.
    pub(super) fn is_lying_in_wait(&self, trap: &Trap) -> bool {
        self.is_set(trap) && !self.run.shows(Secret::Trap(trap.id))
    }

    /// Tells the sign of each kind of trap in the party's room that it has not found.
    pub(super) fn tell_signs_of_traps(&mut self) {
        for trap in self
            .room()
            .traps
            .clone()
            .iter()
            .unique_by(|trap| trap.name.clone())
        {
            if self.is_lying_in_wait(trap) && !trap.tell.is_empty() {
                self.show(Secret::Tell(trap.id));
                self.tell_of("Something odd:", &trap.tell);
                self.add(Phrase::SearchFirst, "");
            }
        }
    }

    /// Springs the traps in the floor and walls of the party's room that it has not found.
    pub(super) fn cross_room(&mut self) {
        for trap in self.room().traps.clone() {
            if self.is_exploring() && trap.mount != Mount::Object && self.is_lying_in_wait(&trap) {
                self.spring(&trap);
            }
        }
    }

    /// Returns the check to make a trap safe, or to work round one that cannot be disarmed.
    fn check_for(&self, trap: &Trap) -> Check {
        let dc = self.dungeon.options.party().tier().easy_dc;
        let disarming = trap.disarm.and_then(|disarm| disarm.check);
        disarming.unwrap_or(Check::of_skill(Skill::Acrobatics, dc))
    }

    /// Returns the check that it would take to rifle the party's room, if it has found a trap there.
    pub(super) fn check_for_known_trap(&self) -> Option<Check> {
        let mut traps = self.room().traps.iter();
        let known = traps.find(|trap| self.is_set(trap) && !self.is_lying_in_wait(trap))?;
        Some(self.check_for(known))
    }

    /// Plays every trap of the party's room, which it is rifling. It tries to make safe those that it
    /// has found, and springs the rest.
    pub(super) fn disturb_traps(&mut self) {
        for trap in self.room().traps.clone() {
            if !self.is_exploring() || !self.is_set(&trap) {
                continue;
            }
            let check = self.check_for(&trap);
            if self.is_lying_in_wait(&trap) || !self.check(check) {
                self.spring(&trap);
            } else {
                let who = self.best_at(check.kind).name.clone();
                self.say_of(Phrase::TrapDisarmed, &who, &trap.name.to_lowercase());
                self.spend(self.ids_that_go_with(trap.id));
            }
        }
    }

    /// Sets a trap off on whoever is in front.
    pub(super) fn spring(&mut self, trap: &Trap) {
        self.show(Secret::Trap(trap.id));
        self.befall(&trap.does, Phrase::TrapSprings, Some(&trap.name));
        self.spend(self.ids_that_go_with(trap.id));
        self.tend_the_fallen();
    }

    /// Plays an effect on one character at random, or on two if it has an area. It is told with a
    /// `phrase` about the first, and then under its `name` if it has one.
    pub(super) fn befall(&mut self, effect: &Effect, phrase: Phrase, name: Option<&str>) {
        let party = &self.delve.party;
        let mut caught: Vec<usize> = party.iter().positions(|one| one.is_conscious()).collect();
        if caught.is_empty() {
            return;
        }
        let first = (self.die)(caught.len() as u32) as usize - 1;
        caught.rotate_left(first);
        caught.truncate(if effect.area.is_some() {
            CAUGHT_BY_AREA
        } else {
            1
        });
        let targets: Vec<Target> = caught
            .iter()
            .map(|&index| party[index].as_target())
            .collect();

        let who = party[caught[0]].name.clone();
        self.say_of(phrase, &who, "");
        if let Some(name) = name {
            self.tell_of(&format!("{name}!"), "");
        }
        let impacts = resolve(effect, &Source::default(), &targets, &mut self.die).impacts;
        for (index, impact) in caught.into_iter().zip(impacts) {
            let character = &mut self.delve.party[index];
            character.suffer(&impact);
            self.told.push(key::victim(character, effect, &impact));
        }
    }

    /// Looks after those who have been hurt, once the danger has passed: the dying are made stable, and
    /// the player of a dead character takes over a companion. With nobody awake to do it, the party is
    /// beaten.
    pub(super) fn tend_the_fallen(&mut self) {
        if self.awake().next().is_none() {
            return self.be_beaten();
        }
        for index in 0..self.delve.party.len() {
            let party = &mut self.delve.party;
            let health = &mut party[index].health;
            health.stabilise();
            health
                .conditions
                .retain(|condition| LASTING_CONDITIONS.contains(condition));

            if party[index].is_dead()
                && party[index].player.is_some()
                && let Some(heir) = party
                    .iter()
                    .position(|one| one.player.is_none() && !one.is_dead())
            {
                party[heir].player = party[index].player.take();
                let (who, dead) = (party[heir].name.clone(), party[index].name.clone());
                self.say_of(Phrase::TakesOver, &who, &dead);
            }
        }
    }
}
