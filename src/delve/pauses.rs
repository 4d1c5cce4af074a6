//! Waiting, resting and healing, and the wanderers who come by meanwhile.

use super::Referee;
use super::scene::{Choice, Offer, OfferGroup};
use super::state::Attempt;
use crate::content::Phrase;
use crate::content::headcount::appearances;
use crate::model::character::{ActionTarget, Character, CharacterAction, potions_for, take_potion};
use crate::model::dungeon::Person;
use crate::model::run::{Meeting, Pause};
use crate::output::key;

/// A way to heal somebody outside a fight.
enum Remedy {
    /// An action of the character with this index.
    Action(usize, Box<CharacterAction>),
    Potion,
}

impl Referee<'_> {
    /// Returns the choices of healing, resting and waiting that would do any good. They are buttons
    /// while somebody is badly hurt, or the party is outside.
    pub(super) fn offer_pauses(&self) -> Vec<Offer> {
        let party = &self.delve.party;
        let is_urgent = self.is_outside()
            || party
                .iter()
                .any(|one| !one.is_dead() && one.health.is_bloodied());
        let group = if is_urgent {
            OfferGroup::Buttons
        } else {
            OfferGroup::Others
        };
        let mut offers = Vec::new();
        if let Some(patient) = self.worst_hurt()
            && let Some(remedy) = self.remedy_for(patient)
        {
            let means = match &remedy {
                Remedy::Action(_, action) => action.name.as_str(),
                Remedy::Potion => "a potion",
            };
            let label = format!("Heal {}: {means}", party[patient].name);
            offers.push(Offer::new(Choice::Heal, label).within(group));
        }

        let would_help = |pause: Pause| {
            party.iter().any(|character| {
                let mut rested = character.clone();
                pause.refresh(&mut rested, &mut |_: u32| 1);
                rested != *character
            })
        };
        let mut tried = self.delve.tried.iter();
        let would_calm = self.is_outside() && tried.any(|one| matches!(one, Attempt::Fight(_)));
        if !self.is_watched() && (would_calm || would_help(Pause::ShortRest)) {
            offers.push(
                Offer::new(Choice::Pause(Pause::ShortRest), "Rest for an hour").within(group),
            );
        }
        if !self.is_watched()
            && !self.delve.tried.contains(&Attempt::LongRest)
            && would_help(Pause::LongRest)
        {
            let offer = Offer::new(
                Choice::Pause(Pause::LongRest),
                "Sleep for eight hours (only once)",
            );
            offers.push(if self.is_outside() {
                offer
            } else {
                offer.within(OfferGroup::Others)
            });
        }
        if self.run.roamers(self.dungeon).is_some() {
            let offer = Offer::new(Choice::Pause(Pause::Turn), "Wait ten minutes");
            offers.push(offer.within(OfferGroup::Others));
        }
        offers
    }

    /// Returns the index of the living character who has lost the greatest share of its hit points, if
    /// any has lost some.
    fn worst_hurt(&self) -> Option<usize> {
        let party = &self.delve.party;
        let is_hurt = |one: &Character| !one.is_dead() && one.health.hp < one.health.most_hp;
        let percent_left =
            |one: &Character| 100 * u32::from(one.health.hp) / u32::from(one.health.most_hp);
        let hurt = (0..party.len()).filter(|&index| is_hurt(&party[index]));
        hurt.min_by_key(|&index| percent_left(&party[index]))
    }

    /// Returns the best way to heal the character with this index: the strongest action that anyone has
    /// a use of, or else a potion.
    fn remedy_for(&self, patient: usize) -> Option<Remedy> {
        let party = &self.delve.party;
        let mut actions = Vec::new();
        for (index, healer) in party.iter().enumerate() {
            for action in self.content.actions_of(healer) {
                let reaches = action.target == ActionTarget::Ally || index == patient;
                if let Some(healing) = action.effect.healing
                    && reaches
                    && healer.is_conscious()
                    && healer.can_use(&action)
                {
                    actions.push((healing.average(), Remedy::Action(index, Box::new(action))));
                }
            }
        }
        let strongest = actions.into_iter().max_by_key(|(average, _)| *average);
        let potion = (!potions_for(party, patient).is_empty()).then_some(Remedy::Potion);
        strongest.map(|(_, remedy)| remedy).or(potion)
    }

    /// Spends the best remedy on whoever is worst hurt.
    pub(super) fn heal(&mut self) {
        let Some(patient) = self.worst_hurt() else {
            return;
        };
        let remedy = self.remedy_for(patient);
        let party = &mut self.delve.party;
        let (means, healing) = match remedy {
            Some(Remedy::Action(healer, action)) => {
                party[healer].pay_for(&action);
                (action.name, action.effect.healing)
            }
            Some(Remedy::Potion) => match take_potion(party, patient) {
                Some(potion) => (potion.name, Some(potion.healing)),
                None => return,
            },
            None => return,
        };
        let character = &mut party[patient];
        let regained = character
            .health
            .heal(healing.map_or(0, |dice| dice.roll(&mut self.die)));
        let words = format!(
            "{} regains {regained}, and has {}.",
            character.name,
            key::health_in_words(character)
        );
        self.tell_of(&format!("{means}:"), &words);
    }

    /// Has the party wait or rest where it is. During a rest, those whom it has fought drop their guard.
    pub(super) fn pause(&mut self, pause: Pause) {
        let phrase = match pause {
            Pause::Turn => Phrase::Waited,
            Pause::ShortRest => Phrase::ShortRest,
            Pause::LongRest => {
                self.delve.tried.insert(Attempt::LongRest);
                Phrase::LongRest
            }
        };
        self.say(phrase, "");
        if pause != Pause::Turn {
            self.delve
                .tried
                .retain(|attempt| !matches!(attempt, Attempt::Fight(_)));
        }
        let mut gains = Vec::new();
        for character in &mut self.delve.party {
            if let Some(recovery) = pause.refresh(character, &mut self.die)
                && recovery.hp > 0
            {
                gains.push(format!("{} {}", character.name, recovery.hp));
            }
        }
        let mut living = self.delve.party.iter().filter(|one| !one.is_dead());
        if !gains.is_empty() {
            self.tell_of("Hit points regained:", &format!("{}.", gains.join(", ")));
        } else if pause == Pause::ShortRest && living.any(|one| one.health.hp < one.health.most_hp)
        {
            self.add(Phrase::RestHealsNobody, "");
        }
        self.pass_time(pause);
    }

    /// Moves the clock, and whoever goes by it, and rolls for wanderers. None trouble a party that has
    /// company already, or has made peace.
    pub(super) fn pass_time(&mut self, pause: Pause) {
        self.log(self.run.events_of_pause(self.dungeon, pause));
        let is_at_peace = self.run.story.satisfied.contains(Person::LEADER);
        if self.is_exploring() && self.room().monsters.is_empty() && !is_at_peace {
            let meeting = Meeting::during(pause, self.dungeon.wandering.len(), &mut self.die);
            self.meet_wanderers(meeting);
        }
    }

    /// Plays a meeting with wanderers, if there is one. The hostile attack, and the rest go by.
    pub(super) fn meet_wanderers(&mut self, meeting: Option<Meeting>) {
        let Some(meeting) = meeting else {
            return;
        };
        let creatures = &self.dungeon.wandering[usize::from(meeting.face)].creatures;
        let looks = appearances(self.content, self.dungeon, creatures);
        if meeting.is_hostile() {
            self.say(Phrase::WanderersAttack, &looks);
            self.start_fight(Some(meeting.face), None);
        } else {
            self.say(Phrase::WanderersPass, &looks);
        }
    }
}
