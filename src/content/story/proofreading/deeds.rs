//! Checks that every want of a story can be met, and that every ending can be reached.

use itertools::Itertools;

use super::Proofreader;
use crate::content::{EndingTemplate, HEADS_OF_SIDES, PersonTemplate};
use crate::model::dungeon::{Boon, Deed, Person, StoryShape};

const MOST_DEEDS_IN_LIST: usize = 3;
/// Needs that lead from one person to another more often than this are taken to go in a circle.
const LONGEST_CHAIN: usize = 6;

impl Proofreader<'_> {
    pub(super) fn check_deeds(&mut self) {
        let story = self.story;
        self.check_outcome("job", &story.job);
        self.require(!story.job.is_empty(), "job", "it needs a deed");
        if let Some(mystery) = &story.mystery {
            let solved = Deed::Accused(mystery.culprit.clone());
            self.require(
                story.job.contains(&solved),
                "job",
                format!("it must have \"{solved}\""),
            );
        }
        let is_timed = story.shape != StoryShape::Race || story.job.contains(&Deed::InTime);
        self.require(is_timed, "job", "a race's must have \"in-time\"");

        for (id, person) in &story.people {
            self.check_bargain(id, person);
        }
        for fact in &story.facts {
            let field = &format!("fact {}.needs", fact.id());
            self.check_list(field, &fact.needs);
            self.check_possible_before_leader(field, &fact.needs);
        }
        for (id, thing) in &story.things {
            let handing = Boon::Hands(id.clone());
            if let Some(keeper) = thing.keeper.as_ref().and_then(|id| story.people.get(id)) {
                let fault = format!("its keeper's `gives` must have \"{handing}\"");
                self.require(
                    keeper.conduct.gives.contains(&handing),
                    &format!("things.{id}"),
                    fault,
                );
            }
            let holding = Deed::Holds(id.clone());
            let of_endings = story.endings.iter().flat_map(|ending| &ending.needs);
            let mut deeds = story
                .needs_along_the_way()
                .chain(&story.job)
                .chain(of_endings);
            let fault = format!("nothing needs \"{holding}\", so it does nothing");
            self.require(deeds.contains(&holding), &format!("things.{id}"), fault);
        }
        self.check_feud();
        self.check_endings();
    }

    /// Checks that a feud's battle can be started, and leaves the job still possible.
    fn check_feud(&mut self) {
        let story = self.story;
        let Some(feud) = &story.feud else { return };
        let heads_side = |id: &String| HEADS_OF_SIDES.contains(&id.as_str()) && story.has_part(id);
        let are_heads = heads_side(&feud.attacker) && heads_side(&feud.victim);
        let fault = "`attacker` and `victim` are the heads of two sides";
        self.require(are_heads && feud.attacker != feud.victim, "feud", fault);

        self.check_list("feud.needs", &feud.needs);
        self.check_possible_before_leader("feud.needs", &feud.needs);
        let fault = "they must include something that is found or done in the dungeon";
        self.require(feud.needs.iter().any(takes_effort), "feud.needs", fault);
        for deed in &feud.needs {
            if let Deed::Passes(skill) = deed {
                let check = format!("{skill} {{dc}}");
                let fault = format!("it must say \"{check}\", as `needs` does");
                self.require(feud.spark.contains(&check), "feud.spark", fault);
            }
        }
        let peace = Deed::Satisfied(feud.victim.clone());
        let spoils_job = self.implied_by(&story.job).contains(&peace);
        self.require(!spoils_job, "feud.victim", "the job needs them won over");
    }

    /// Checks what a person needs and gives.
    fn check_bargain(&mut self, id: &str, person: &PersonTemplate) {
        let story = self.story;
        let conduct = &person.conduct;
        let field = &format!("people.{id}.needs");
        self.require(
            !conduct.needs.is_empty(),
            field,
            "say which deeds meet the want",
        );
        self.check_list(field, &conduct.needs);
        if id == Person::LEADER {
            self.check_possible_before_leader(field, &conduct.needs);
            let fault = "the peace must need something that is found or done in the dungeon";
            self.require(conduct.needs.iter().any(takes_effort), field, fault);
        } else {
            let is_circular = self.is_circular(&conduct.needs, 0);
            self.require(
                !is_circular,
                field,
                "they go in a circle, so the want cannot be met",
            );
        }

        let field = &format!("people.{id}.gives");
        let least = usize::from(id != Person::LEADER);
        self.require_count(field, conduct.gives.len(), least, MOST_DEEDS_IN_LIST);
        for boon in &conduct.gives {
            let exists = match boon {
                Boon::Tells(fact) => story.facts.iter().any(|known| known.id() == fact),
                Boon::Hands(part) => story.has_part(part),
                _ => true,
            };
            self.require(
                exists,
                field,
                format!("\"{boon}\" names nothing in this story"),
            );
        }
        let offers_gold = conduct.offers.contains("{gold}");
        let fault = "it has \"pays\" if `offers` has {gold}, and not otherwise";
        self.require(
            offers_gold == conduct.gives.contains(&Boon::Pays),
            field,
            fault,
        );
        let fault = "it has \"pays\", so `wants` must say {gold}";
        let asks_gold = conduct.wants.contains("{gold}");
        self.require(
            asks_gold || !conduct.needs.contains(&Deed::Pays),
            &format!("people.{id}.needs"),
            fault,
        );
    }

    /// Checks that a list of deeds is short, and that each names something in the story.
    fn check_list(&mut self, field: &str, deeds: &[Deed]) {
        self.require_count(field, deeds.len(), 0, MOST_DEEDS_IN_LIST);
        for deed in deeds {
            if let Some(fault) = self.why_meaningless(deed) {
                self.note(field, format!("\"{deed}\" cannot be done: {fault}"));
            }
        }
    }

    /// Checks a list of deeds by which the whole adventure is judged, after it is over.
    fn check_outcome(&mut self, field: &str, deeds: &[Deed]) {
        self.check_list(field, deeds);
        for deed in deeds.iter().filter(|deed| deed.is_done_on_the_spot()) {
            self.note(
                field,
                format!("\"{deed}\" leaves no record: use \"satisfied PERSON\""),
            );
        }
        let is_earned = deeds.is_empty() || deeds.iter().any(takes_effort);
        self.require(
            is_earned,
            field,
            "a party that walks straight out again has done all of this",
        );
    }

    /// Returns why a deed means nothing in this story, or `None` if it is sound.
    fn why_meaningless(&self, deed: &Deed) -> Option<String> {
        let story = self.story;
        let (exists, what, id) = match deed {
            Deed::Knows(id) => (story.facts.iter().any(|fact| fact.id() == id), "fact", id),
            Deed::Holds(id) => (story.has_part(id), "thing or person", id),
            Deed::Overcame(id) | Deed::Spared(id) | Deed::Satisfied(id) => {
                (story.people.contains_key(id), "person", id)
            }
            Deed::Worked(id) => (
                story.mechanisms.iter().any(|order| order.id == *id),
                "mechanism",
                id,
            ),
            Deed::Accused(id) => {
                let mut suspects = story.mystery.iter().flat_map(|mystery| &mystery.suspects);
                (suspects.contains(id), "suspect", id)
            }
            Deed::Unseen if story.heist.is_none() => {
                return Some("only a heist has an alarm".to_owned());
            }
            Deed::Unseen | Deed::InTime | Deed::Pays | Deed::Passes(_) => return None,
        };
        let is_fighter = story
            .people
            .get(id)
            .is_some_and(|person| !person.conduct.yields.is_empty());
        if is_fighter && matches!(deed, Deed::Holds(_)) {
            return Some("somebody who fights is overcame or satisfied, not held".to_owned());
        }
        (!exists).then(|| format!("there is no {what} called {id}"))
    }

    /// Returns whether meeting these needs takes a chain of people that never ends.
    fn is_circular(&self, needs: &[Deed], depth: usize) -> bool {
        if depth > LONGEST_CHAIN {
            return true;
        }
        needs.iter().any(|deed| {
            let person = match deed {
                Deed::Satisfied(id) => Some(id),
                Deed::Holds(id) => self
                    .story
                    .things
                    .get(id)
                    .and_then(|thing| thing.keeper.as_ref()),
                _ => None,
            };
            let person = person.and_then(|id| self.story.people.get(id));
            person.is_some_and(|person| self.is_circular(&person.conduct.needs, depth + 1))
        })
    }

    fn check_possible_before_leader(&mut self, field: &str, deeds: &[Deed]) {
        for deed in deeds {
            let fault = format!(
                "\"{deed}\" cannot be done before the leader is dealt with: it needs the leader, or \
                 something in the leader's room"
            );
            self.require(self.is_possible_before_leader(deed, 0), field, fault);
        }
    }

    /// Returns whether a deed can be done while the leader is still unbeaten and unreconciled.
    fn is_possible_before_leader(&self, deed: &Deed, depth: usize) -> bool {
        let story = self.story;
        match deed {
            _ if depth > LONGEST_CHAIN => false,
            Deed::Holds(id) | Deed::Overcame(id) => !self.is_in_goal(id),
            Deed::Satisfied(id) => {
                let person = story.people.get(id);
                let mut needs = person.into_iter().flat_map(|person| &person.conduct.needs);
                !self.is_in_goal(id)
                    && needs.all(|need| self.is_possible_before_leader(need, depth + 1))
            }
            Deed::Worked(id) => {
                let order = story.mechanisms.iter().find(|order| order.id == *id);
                order.is_none_or(|order| !self.is_in_goal(&order.room))
            }
            _ => true,
        }
    }

    /// Returns some deeds, and all others that a party must have done in order to do them.
    fn implied_by(&self, deeds: &[Deed]) -> Vec<Deed> {
        let mut implied = deeds.to_vec();
        // The list is also a queue, and `next` is its head.
        let mut next = 0;
        while let Some(deed) = implied.get(next).cloned() {
            next += 1;
            let Deed::Satisfied(id) = deed else { continue };
            let Some(person) = self.story.people.get(&id) else {
                continue;
            };
            // The clock and the alarm may run out afterwards, and anybody may yet be killed.
            let mut more: Vec<Deed> = person.conduct.needs.clone();
            more.retain(takes_effort);
            for boon in &person.conduct.gives {
                match boon {
                    Boon::Tells(fact) => more.push(Deed::Knows(fact.clone())),
                    Boon::Hands(part) => more.push(Deed::Holds(part.clone())),
                    _ => {}
                }
            }
            if id == Person::LEADER {
                more.push(Deed::Overcame(id));
            }
            more.retain(|deed| !implied.contains(deed));
            implied.extend(more);
        }
        implied
    }

    fn check_endings(&mut self) {
        let story = self.story;
        let endings = &story.endings;
        self.require_count("ending", endings.len(), 3, 5);
        let has_loss = endings
            .last()
            .is_some_and(|last| last.needs.is_empty() && !last.is_paid);
        self.require(
            has_loss,
            "ending",
            "the last must be the loss, with needs = [] and paid = false",
        );
        let job_done = self.implied_by(&story.job);
        let plain = endings.iter().find(|ending| is_met(ending, &job_done));
        let job = story.job.iter().join("\", \"");
        let fault =
            format!("a party that does just the job ([\"{job}\"]) must get an ending that is paid");
        self.require(plain.is_some_and(|ending| ending.is_paid), "ending", fault);
        let are_distinct = endings.iter().map(|ending| &ending.label).all_unique();
        self.require(are_distinct, "ending", "two have the same label");

        for (index, ending) in endings.iter().enumerate() {
            let field = &format!("ending \"{}\"", ending.label);
            self.check_outcome(field, &ending.needs);
            let done = self.implied_by(&ending.needs);
            if let Some(earlier) = endings[..index]
                .iter()
                .find(|earlier| is_met(earlier, &done))
            {
                let label = &earlier.label;
                self.note(
                    field,
                    format!("it is never reached, as whoever earns it earns \"{label}\" first"),
                );
            }
            self.check_sequel(field, ending);
        }
    }

    fn check_sequel(&mut self, field: &str, ending: &EndingTemplate) {
        let Some(sequel) = &ending.sequel else {
            self.note(field, "it needs a `next`");
            return;
        };
        let fault = format!("there is no plot called {}", sequel.plot);
        self.require(self.content.plots.contains_key(&sequel.plot), field, fault);
        for id in sequel.friend.iter().chain(&sequel.foe) {
            let fault = format!("there is no person called {id}");
            self.require(self.story.people.contains_key(id), field, fault);
        }
        let has_return = sequel.friend != sequel.foe || self.story.shape == StoryShape::Ruin;
        self.require(
            has_return,
            field,
            "`next` needs a `friend`, a `foe`, or one of each",
        );
    }
}

/// Returns whether a deed is on the run's record, and is not yet done when the party walks in.
fn takes_effort(deed: &Deed) -> bool {
    let is_true_at_start = matches!(deed, Deed::Spared(_) | Deed::Unseen | Deed::InTime);
    !is_true_at_start && !deed.is_done_on_the_spot()
}

fn is_met(ending: &EndingTemplate, done: &[Deed]) -> bool {
    ending.needs.iter().all(|deed| done.contains(deed))
}
