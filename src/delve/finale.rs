//! How a delve ends, and the last post, which tells the truth.

use super::Referee;
use super::scene::{Choice, Offer};
use super::state::{Attempt, DelveResult, Question, Stage};
use crate::content::{EndingId, EndingOffer, Phrase};
use crate::model::dungeon::{Deed, Person};
use crate::model::money::Money;
use crate::model::run::{Ending, Event};
use crate::output::key::{self, Line};
use crate::util::text::{self, capitalised};

/// The last post gives no more than this many of the facts that the party never learnt.
const MOST_FACTS_MISSED: usize = 3;

impl Referee<'_> {
    /// Returns the ending that the party would get by leaving now, or `None` if that is only the loss.
    pub(super) fn ending_earned(&self) -> Option<EndingOffer> {
        let story = self.story();
        let index = story.earned_ending(|deed| self.run.has_done(self.dungeon, deed))?;
        if story.ending_terms[index].needs.is_empty() {
            return None;
        }
        self.written_ending(index)
    }

    fn written_ending(&self, index: usize) -> Option<EndingOffer> {
        let mut offers = self.run.ending_offers(self.dungeon).into_iter();
        offers.find(|offer| offer.id == EndingId::Written(index))
    }

    /// Ends the delve with the ending that the party's deeds have earned, or asks which it will have.
    pub(super) fn end_by_leaving(&mut self) {
        let Some(offer) = self.ending_earned() else {
            return self.lose(Phrase::Left);
        };
        self.say(Phrase::Left, "");
        if self.dilemma().is_some() {
            self.delve.stage = Stage::Outside;
            self.delve.question = Some(Question::Ending);
            return self.turn_page();
        }
        self.end(self.content.ending_of(self.dungeon, &self.run, offer));
    }

    /// Returns the indices of two endings that the party has earned, if the better keeps faith with somebody
    /// whom it has won over and only the other is paid.
    fn dilemma(&self) -> Option<[usize; 2]> {
        let mut earned = self
            .story()
            .ending_terms
            .iter()
            .enumerate()
            .filter(|(_, terms)| {
                terms
                    .needs
                    .iter()
                    .all(|deed| self.run.has_done(self.dungeon, deed))
            });
        let (faithful, best) = earned.next()?;
        let (paid, _) = earned.find(|(_, terms)| terms.is_paid)?;
        let is_promised = best
            .needs
            .iter()
            .any(|deed| matches!(deed, Deed::Satisfied(_)));
        (is_promised && !best.is_paid).then_some([faithful, paid])
    }

    /// Returns the two endings of a dilemma, which is put in `prompt`.
    pub(super) fn offer_endings(&self, prompt: &mut Vec<Line>) -> Vec<Offer> {
        let Some([faithful, paid]) = self.dilemma() else {
            return Vec::new();
        };
        let story = self.story();
        let mut friends_won = Vec::new();
        for deed in &story.ending_terms[faithful].needs {
            if let Deed::Satisfied(id) = deed {
                friends_won.extend(story.person(id));
            }
        }
        let friends = text::listed(friends_won.iter().map(|person| &person.short_name), "and");
        prompt.push(Line::default().bold(self.wording(Phrase::Dilemma, "", &friends)));
        for person in friends_won {
            prompt.push(key::labelled(
                &capitalised(&person.short_name),
                &format!("wanted {}.", person.wants),
            ));
        }
        prompt.push(key::labelled("The job was:", &self.dungeon.hook));
        let reward = self.run.reward_due(story);
        vec![
            Offer::new(Choice::End(faithful), format!("Stand by {friends}, unpaid")),
            Offer::new(
                Choice::End(paid),
                format!("Do as you were hired, for {reward}"),
            ),
        ]
    }

    /// Ends the delve with the story's ending that has this index.
    pub(super) fn end_with(&mut self, index: usize) {
        if let Some(offer) = self.written_ending(index) {
            self.end(self.content.ending_of(self.dungeon, &self.run, offer));
        }
    }

    /// Ends the delve with the story's last ending, whatever the party holds. `how` tells of it.
    pub(super) fn lose(&mut self, how: Phrase) {
        self.say(how, "");
        let last = self.story().endings.len().saturating_sub(1);
        let mut ending = match self.written_ending(last) {
            Some(offer) => self.content.ending_of(self.dungeon, &self.run, offer),
            None => Ending::default(),
        };
        ending.is_job_done = false;
        ending.objective_xp = 0;
        ending.paid = Money::ZERO;
        self.end(ending);
    }

    /// Logs an ending, pays the party, and writes the last post.
    fn end(&mut self, ending: Ending) {
        let story = self.story();
        let label = ending
            .terms(story)
            .map_or("The end", |terms| terms.label.as_str());
        self.told.push(Line::default());
        self.told.push(Line::default().bold(format!("{label}.")));
        self.told.push(Line::default().italic(&ending.text));
        self.told.push(Line::default());
        self.told.extend(self.fates());
        self.tell_score(&ending);
        self.pay(&ending);
        self.headline = Some(label.to_owned());
        self.turn_page();
        self.tell_of(
            "The truth, as things stood when you came:",
            &without_advice(&story.truth),
        );
        self.tell_what_was_missed();

        let leader_lives = Deed::Spared(Person::LEADER.to_owned());
        self.delve.stage = Stage::Ended(DelveResult {
            is_won: ending.is_job_done,
            is_leader_alive: self.run.has_done(self.dungeon, &leader_lives),
            fight_rounds: self.delve.fight_rounds.clone(),
        });
        self.log(vec![Event::Ended(Box::new(ending))]);

        let level = self.dungeon.options.party_level;
        let next_level = self.delve.next_level(level);
        if next_level > level {
            let words = format!("Your next adventure is at level {next_level}.");
            self.tell_of("You gain a level!", &words);
        }
    }

    /// Tells which of the story's endings this is, and how much the party saw and did.
    fn tell_score(&mut self, ending: &Ending) {
        let story = self.story();
        let known = story
            .facts
            .iter()
            .filter(|fact| self.run.knows(story, &fact.id));
        let mut words = format!(
            "{} of {} rooms, {} of {} secrets, and {}.",
            self.delve.visited.len(),
            self.dungeon.rooms().count(),
            known.count(),
            story.facts.len(),
            text::counted(self.delve.fight_rounds.len(), "fight"),
        );
        let endings = story.endings.len();
        if ending.index == Some(0) {
            words += &format!(" This is the hardest won of {endings} endings.");
        } else if endings > 1 {
            words += &format!(" This story has {endings} endings.");
        }
        self.tell_of("Your tale:", &words);
    }

    /// Shares an ending's pay and XP among the living, and tells of it. They rest only before a sequel,
    /// so that the last post shows them as they ended.
    fn pay(&mut self, ending: &Ending) {
        let mut living: Vec<_> = self.delve.party.iter_mut().collect();
        living.retain(|character| !character.is_dead());
        let xp_each = ending.xp() / living.len().max(1) as u32;
        let shares = ending.paid.shares(living.len());
        for (character, share) in living.into_iter().zip(shares) {
            character.xp = character.xp.saturating_add(xp_each);
            character.gold = character.gold.plus(share);
        }
        let pay = if ending.paid > Money::ZERO {
            ending.paid.to_string()
        } else {
            "no pay".to_owned()
        };
        self.tell_of("Earned:", &format!("{pay}, and {xp_each} XP each."));
    }

    /// Tells the peace that was not made, the facts that were not learnt, and the treasure that was
    /// not found.
    fn tell_what_was_missed(&mut self) {
        let story = self.story();
        if !self.run.story.satisfied.contains(Person::LEADER) && !story.peace.is_empty() {
            self.tell_of("There was another way:", &story.peace);
        }
        let mut unknown: Vec<_> = story.facts.iter().collect();
        unknown.retain(|fact| !self.run.knows(story, &fact.id));
        for fact in unknown.into_iter().take(MOST_FACTS_MISSED) {
            self.tell_of("You never learnt:", &fact.text);
        }

        let treasure = self.dungeon.rooms().flat_map(|room| &room.treasure);
        let left: Money = treasure
            .filter(|one| !self.run.has_spent(one.id))
            .map(|one| one.worth)
            .sum();
        let strangers = story
            .people
            .iter()
            .filter(|one| !self.delve.tried.contains(&Attempt::Talk(one.serial)));
        let strangers = text::listed(strangers.map(|person| &person.short_name), "or");
        if left > Money::ZERO {
            self.tell_of("You missed", &format!("treasure worth {left}."));
        }
        if !strangers.is_empty() {
            self.told
                .push(Line::of(format!("You never spoke to {strangers}.")));
        }
    }
}

/// Returns a story's truth without its last words, which tell a GM what a party might do.
pub(super) fn without_advice(truth: &str) -> String {
    for advice in [". The party can ", ", so the party can "] {
        if let Some((what_was_so, _)) = truth.split_once(advice) {
            return format!("{what_was_so}.");
        }
    }
    truth.to_owned()
}
